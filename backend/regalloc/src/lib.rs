//! The register allocator of the smelt compiler. It knows nothing of the target but its [`Machine`].

mod allocation;
mod function;
mod machine;

pub use allocation::{Allocation, Location, Move, Roots, Slot, Stats};
pub use function::{Block, Constraint, Edge, Function, Inst, InstKind, Operand, Role, VReg, ValueInfo, ValueKind};
pub use machine::{Class, Machine, Reg, RegSet};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether a range that finds no register waits for a second try before it is spilled.
    pub defer_spills: bool,
}

/// Always succeeds, provided that no single instruction needs more registers than the machine has.
pub fn allocate(_function: &Function, _machine: &Machine, _options: Options) -> Allocation {
    todo!()
}

/// Confirms an allocation by following values through it, and describes the first fault.
pub fn check(_function: &Function, _machine: &Machine, _allocation: &Allocation) -> Result<(), String> {
    todo!()
}
