//! Orders the nodes so that the frequent edges fall through, after Pettis and Hansen, "Profile Guided Code
//! Positioning" (PLDI 1990).
//!
//! Edges are taken from the most frequent down, and each joins two chains if it leads from the end of one to
//! the start of another. A jump wins a tie with a branch, as it vanishes altogether. That rotates loops: the
//! jump back to the test falls through, and the test branches to the body. Cold chains go last.

use super::{Flow, NodeId};
use cranelift_entity::SecondaryMap;

const JUMP_BONUS: f32 = 1.01;
/// How often, for each call, the start of a loop must run to be worth its padding.
const ALIGNED_FREQUENCY: f32 = 3.0;

pub fn arrange(flow: &mut Flow) {
    let mut next: SecondaryMap<NodeId, Option<NodeId>> = SecondaryMap::with_capacity(flow.nodes.len());
    let mut previous = next.clone();
    // For the first and last node of each chain, the one at its other end.
    let mut other_end = next.clone();
    for (_, from, to) in candidates(flow) {
        let (first, last) = (other_end[from].unwrap_or(from), other_end[to].unwrap_or(to));
        if next[from].is_none() && previous[to].is_none() && first != to {
            (next[from], previous[to]) = (Some(to), Some(from));
            (other_end[first], other_end[last]) = (Some(last), Some(first));
        }
    }
    let mut by_rank = std::mem::take(&mut flow.order);
    by_rank[1..].sort_by_key(|&node| flow.nodes[node].facts.is_cold);
    let mut is_placed = SecondaryMap::<NodeId, bool>::with_capacity(flow.nodes.len());
    for member in by_rank {
        if is_placed[member] {
            continue;
        }
        let first = std::iter::successors(Some(member), |&node| previous[node]).last();
        for node in std::iter::successors(first, |&node| next[node]) {
            is_placed[node] = true;
            flow.order.push(node);
        }
    }
    align_loops(flow);
}

/// The edges that may fall through, the best first.
fn candidates(flow: &Flow) -> Vec<(f32, NodeId, NodeId)> {
    let mut edges = Vec::with_capacity(2 * flow.order.len());
    for &from in &flow.order {
        let node = &flow.nodes[from];
        for (position, &to) in node.successors.iter().enumerate() {
            let target = &flow.nodes[to].facts;
            let weight = match node.successors.len() {
                _ if target.is_cold != node.facts.is_cold => continue,
                1 => JUMP_BONUS * node.frequency,
                // A branch that closes a loop is where it should be.
                2 if (target.rank, to) > (node.facts.rank, from) => flow.edge_frequency(from, position),
                _ => continue,
            };
            edges.push((weight, from, to));
        }
    }
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));
    edges
}

/// Marks the targets of frequent backward edges that start a stretch of code with no other such target in it.
fn align_loops(flow: &mut Flow) {
    let mut places = SecondaryMap::<NodeId, Option<usize>>::with_capacity(flow.nodes.len());
    let mut last_aligned = None;
    for (place, &from) in flow.order.iter().enumerate() {
        places[from] = Some(place);
        for position in 0..flow.nodes[from].successors.len() {
            let to = flow.nodes[from].successors[position];
            let is_hot = !flow.nodes[from].facts.is_cold && flow.edge_frequency(from, position) >= ALIGNED_FREQUENCY;
            if is_hot && places[to] > last_aligned {
                flow.nodes[to].is_aligned = true;
                last_aligned = places[to];
            }
        }
    }
}
