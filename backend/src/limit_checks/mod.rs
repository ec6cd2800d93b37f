//! Decides where a function checks the heap limit, and for how many bytes.

use smelt_sml_ssa::ir::{BlockId, Func, FuncId, Inst};

/// What an instruction does to the room that the last check guaranteed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapUse {
    None,
    /// Bumps the allocation pointer by this many bytes, unchecked.
    Fixed(u32),
    /// Leaves no room guaranteed: it may collect, or it allocates under a check of its own.
    Collects,
}

/// What the rest of the program means for one function's checks.
pub trait Heap {
    fn used_by(&self, inst: &Inst) -> HeapUse;
    /// Whether a call may allocate, poll or collect, transitively.
    fn may_collect(&self, callee: FuncId) -> bool;
    /// Whether the function must poll for signals in each of its loops.
    fn polls_in_loops(&self) -> bool;
    /// Whether it must poll on entry, because it may be on a cycle of calls.
    fn polls_on_entry(&self) -> bool;
}

/// A check to emit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub block: BlockId,
    /// It stands before the instruction at this index, or before the exit if that is the body's length.
    pub before: u32,
    /// The room that it must guarantee; 0 only for a poll.
    pub bytes: u32,
}

/// The checks of one function.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// Ordered by block, then by place.
    checks: Vec<Check>,
}

impl Checks {
    /// In the order of their places.
    pub fn in_block(&self, block: BlockId) -> &[Check] {
        let rest = &self.checks[self.checks.partition_point(|check| check.block < block)..];
        &rest[..rest.partition_point(|check| check.block == block)]
    }
}

pub fn plan(_func: &Func, _heap: &impl Heap) -> Checks {
    todo!()
}

/// Confirms that the checks cover every allocation.
pub fn verify(_func: &Func, _heap: &impl Heap, _checks: &Checks) -> Result<(), String> {
    todo!()
}
