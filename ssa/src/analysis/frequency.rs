//! Estimates of how often each block runs, and which blocks are cold.
//!
//! An edge is unlikely if it leads to a handler, follows an overflow, or commits to raising when another edge
//! of the same branch does not. A block is cold if every path to it has an unlikely edge. Other branches
//! split evenly, and a loop runs `TRIPS` times.

use super::{Cfg, LoopForest};
use crate::ir::{Block, BlockId, Decls, Exit, Func, Op, Type};
use cranelift_entity::EntityRef;
use std::marker::PhantomData;

const TRIPS: f32 = 8.0;
const UNLIKELY: f32 = 1.0 / 4096.0;
/// However many branches lead to a block that is not cold, it stays well above the cold ones.
const LEAST_WARM_SHARE: f32 = 1.0 / 128.0;

#[derive(Clone, Debug)]
pub struct Frequencies<N = BlockId> {
    frequency: Vec<f32>,
    cold: Vec<bool>,
    nodes: PhantomData<N>,
}

impl Frequencies {
    pub fn new(func: &Func, decls: &Decls, cfg: &Cfg, loops: &LoopForest) -> Frequencies {
        let prospects = prospects(func, decls, cfg);
        Frequencies::of_graph(cfg, loops, |from, to| is_unlikely(func, &prospects, from, to))
    }

    /// Only the cold blocks, by index, which needs no loop forest. Unreachable blocks are cold.
    pub fn cold_blocks(func: &Func, decls: &Decls, cfg: &Cfg) -> Vec<bool> {
        let prospects = prospects(func, decls, cfg);
        cold_nodes(cfg, |from, to| is_unlikely(func, &prospects, from, to))
    }
}

impl<N: EntityRef> Frequencies<N> {
    /// Of any graph, given which of its edges are unlikely.
    pub fn of_graph(cfg: &Cfg<N>, loops: &LoopForest<N>, is_unlikely: impl Fn(N, N) -> bool) -> Self {
        let cold = cold_nodes(cfg, &is_unlikely);
        let is_rare = |from: N, to: N| is_unlikely(from, to) && !cold[from.index()];
        let exit_counts: Vec<usize> = loops
            .loops
            .keys()
            .map(|id| loops.exits(cfg, id).filter(|&(from, to)| !is_unlikely(from, to)).count())
            .collect();
        // The chance of reaching each node in one trip of each loop around it.
        let mut share = vec![0.0f32; cfg.node_count()];
        share[cfg.entry().index()] = 1.0;
        for &from in cfg.rpo() {
            let least = if cold[from.index()] { UNLIKELY * UNLIKELY } else { LEAST_WARM_SHARE };
            let own = share[from.index()].clamp(least, 1.0);
            share[from.index()] = own;
            let targets = cfg.successors(from);
            let ways = targets.iter().filter(|&&to| !is_rare(from, to) && loops.left_by(from, to).is_none()).count();
            for &to in targets.iter().filter(|&&to| !cfg.is_retreating(from, to)) {
                share[to.index()] += match loops.left_by(from, to) {
                    _ if is_rare(from, to) => own * UNLIKELY,
                    Some(id) if cold[from.index()] == cold[loops.loops[id].headers[0].index()] => {
                        share[loops.loops[id].headers[0].index()] / exit_counts[id.index()].max(1) as f32
                    }
                    _ => own / ways.max(1) as f32,
                };
            }
        }
        for &node in cfg.rpo() {
            share[node.index()] *= TRIPS.powi(loops.depth(node) as i32);
        }
        Frequencies { frequency: share, cold, nodes: PhantomData }
    }

    /// Runs for each run of the entry.
    pub fn get(&self, node: N) -> f32 {
        self.frequency[node.index()]
    }

    pub fn is_cold(&self, node: N) -> bool {
        self.cold[node.index()]
    }
}

fn cold_nodes<N: EntityRef>(cfg: &Cfg<N>, is_unlikely: impl Fn(N, N) -> bool) -> Vec<bool> {
    let mut cold = vec![true; cfg.node_count()];
    cold[cfg.entry().index()] = false;
    let mut pending = vec![cfg.entry()];
    while let Some(from) = pending.pop() {
        for &to in cfg.successors(from) {
            if cold[to.index()] && !is_unlikely(from, to) {
                cold[to.index()] = false;
                pending.push(to);
            }
        }
    }
    cold
}

/// The best that can come of entering a block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Raises,
    /// Calls a function first. The top level, which never returns, is like this throughout.
    NeverReturns,
    Continues,
}

fn prospects(func: &Func, decls: &Decls, cfg: &Cfg) -> Vec<Prospect> {
    // The target of a retreating edge is still at its initial value when read, so loops continue.
    let mut prospects = vec![Prospect::Continues; cfg.node_count()];
    for &block in cfg.rpo().iter().rev() {
        prospects[block.index()] = match &func.blocks[block].exit {
            _ if func.blocks[block].is_unlikely || raises_locally(func, block, decls) => Prospect::Raises,
            Exit::Return(_) | Exit::TailCall { .. } => Prospect::Continues,
            Exit::Call { ret: None, handler: Some(handler), .. } => {
                Prospect::NeverReturns.max(prospects[handler.index()])
            }
            Exit::Call { ret, .. } => {
                Prospect::NeverReturns.max(ret.map_or(Prospect::Raises, |ret| prospects[ret.index()]))
            }
            _ => cfg.successors(block).iter().map(|to| prospects[to.index()]).max().unwrap_or(Prospect::Raises),
        };
    }
    prospects
}

/// Whether the block passes an exception to a handler of its own function.
pub fn raises_locally(func: &Func, block: BlockId, decls: &Decls) -> bool {
    matches!(&func.blocks[block].exit, Exit::Goto { args, .. } if args.len() == 1 && decls.type_of(func, args[0]) == Type::Data(decls.exn))
}

fn is_unlikely(func: &Func, prospects: &[Prospect], from: BlockId, to: BlockId) -> bool {
    let block = &func.blocks[from];
    match block.exit {
        Exit::Call { ret, .. } => ret.is_some_and(|ret| ret != to),
        Exit::Goto { .. } => false,
        Exit::If { then, otherwise, .. } if then != otherwise && tests_overflow(block) => to == then,
        _ => prospects[to.index()] < prospects[from.index()],
    }
}

fn tests_overflow(block: &Block) -> bool {
    let cond = block.exit.operands()[0].as_var();
    block.body.iter().rev().take(2).any(|inst| inst.dest == cond && matches!(inst.op, Op::Overflows(..)))
}
