//! The optimiser: a table of passes, and the runner that gives each its timing, statistics and off switch.

mod runner;

pub use runner::{Context, Failure, Options, PassReport, Stats, optimise, run_named};

use crate::ir::{Func, Program};

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    run: Run,
}

enum Run {
    Program(fn(&mut Program, &mut Stats)),
    /// Runs on all functions in parallel, and says whether it changed one, which is then simplified.
    Func(fn(&mut Func, &Context, &mut Stats) -> bool),
}

/// Every pass, once.
pub const PASSES: &[Pass] = &[];

/// The order of the passes.
const OPTIMISED: &[&str] = &[];

/// The same under `-O0`.
const MINIMAL: &[&str] = &[];
