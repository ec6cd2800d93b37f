//! A flow graph in compact form: successors, predecessors and reverse postorder.
//!
//! Nodes that the entry does not reach have no edges here, so nothing built on this looks at them.

use crate::ir::{BlockId, Func};
use cranelift_entity::EntityRef;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Cfg<N = BlockId> {
    successors: Adjacency<N>,
    predecessors: Adjacency<N>,
    rpo: Vec<N>,
    rpo_index: Vec<u32>,
    /// Each node in depth-first preorder, with the position of its parent in this list.
    pub(super) search_tree: Vec<(N, u32)>,
    has_cycle: bool,
}

impl Cfg {
    pub fn new(func: &Func) -> Cfg {
        Cfg::of_graph(func.blocks.len(), func.entry, |block| func.blocks[block].exit.successors())
    }
}

impl<N: EntityRef> Cfg<N> {
    /// Of any graph whose nodes are numbered below `node_count`.
    pub fn of_graph<I: IntoIterator<Item = N>>(
        node_count: usize,
        entry: N,
        mut successors: impl FnMut(N) -> I,
    ) -> Self {
        let mut edges = Adjacency { spans: vec![(0, 0); node_count], items: Vec::with_capacity(node_count * 2) };
        let mut rpo = Vec::with_capacity(node_count);
        let mut rpo_index = vec![UNREACHED; node_count];
        let mut search_tree = Vec::with_capacity(node_count);
        // A node, its place in the search tree, and the end of its edges that are still to be followed.
        let mut stack: Vec<(N, u32, u32)> = Vec::with_capacity(node_count.min(64));
        let mut discovered = Some((entry, 0));
        loop {
            if let Some((node, parent)) = discovered.take() {
                let start = edges.items.len() as u32;
                edges.items.extend(successors(node));
                edges.spans[node.index()] = (start, edges.items.len() as u32);
                rpo_index[node.index()] = 0;
                stack.push((node, search_tree.len() as u32, edges.items.len() as u32));
                search_tree.push((node, parent));
            }
            let Some((node, place, remaining)) = stack.last_mut() else { break };
            if *remaining == edges.spans[node.index()].0 {
                rpo.push(*node);
                stack.pop();
                continue;
            }
            // Last edge first, so that a node's first successor follows it in reverse postorder.
            *remaining -= 1;
            let next = edges.items[*remaining as usize];
            if rpo_index[next.index()] == UNREACHED {
                discovered = Some((next, *place));
            }
        }
        rpo.reverse();
        for (index, node) in rpo.iter().enumerate() {
            rpo_index[node.index()] = index as u32;
        }
        let reversed = rpo.iter().flat_map(|&from| edges.get(from.index()).iter().map(move |to| (to.index(), from)));
        let has_cycle = reversed.clone().any(|(to, from)| rpo_index[to] <= rpo_index[from.index()]);
        let predecessors = Adjacency::group(node_count, reversed);
        Cfg { successors: edges, predecessors, rpo, rpo_index, search_tree, has_cycle }
    }

    pub fn entry(&self) -> N {
        self.rpo[0]
    }

    /// One more than the greatest index, reachable or not.
    pub fn node_count(&self) -> usize {
        self.rpo_index.len()
    }

    /// The reachable nodes in reverse postorder: each comes after its dominators.
    pub fn rpo(&self) -> &[N] {
        &self.rpo
    }

    /// The position of a reachable node in [`Cfg::rpo`].
    pub fn rpo_index(&self, node: N) -> usize {
        self.rpo_index[node.index()] as usize
    }

    pub fn is_reachable(&self, node: N) -> bool {
        self.rpo_index[node.index()] != UNREACHED
    }

    /// One item per edge.
    pub fn successors(&self, node: N) -> &[N] {
        self.successors.get(node.index())
    }

    /// One item per edge from a reachable node, in reverse postorder.
    pub fn predecessors(&self, node: N) -> &[N] {
        self.predecessors.get(node.index())
    }

    /// Whether an edge goes backwards in reverse postorder. Every cycle has such an edge.
    pub fn is_retreating(&self, from: N, to: N) -> bool {
        self.rpo_index[to.index()] <= self.rpo_index[from.index()]
    }

    pub fn has_cycle(&self) -> bool {
        self.has_cycle
    }
}

/// A list for each dense index, all in one allocation.
#[derive(Clone, Debug)]
pub struct Adjacency<T> {
    spans: Vec<(u32, u32)>,
    items: Vec<T>,
}

impl<T: Copy> Adjacency<T> {
    /// Groups items by their keys, which are below `key_count`, and keeps their order.
    pub fn group(key_count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut spans = vec![(0, 0); key_count];
        let mut any = None;
        pairs.clone().for_each(|(key, item)| {
            spans[key].1 += 1;
            any = Some(item);
        });
        let mut total = 0;
        for span in &mut spans {
            let count = span.1;
            *span = (total, total);
            total += count;
        }
        let mut items = any.map_or_else(Vec::new, |item| vec![item; total as usize]);
        pairs.for_each(|(key, item)| {
            items[spans[key].1 as usize] = item;
            spans[key].1 += 1;
        });
        Adjacency { spans, items }
    }

    pub fn get(&self, key: usize) -> &[T] {
        let (start, end) = self.spans[key];
        &self.items[start as usize..end as usize]
    }
}
