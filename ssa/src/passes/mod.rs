//! The optimiser: a table of passes, and the runner that gives each its timing, statistics and off switch.

mod contify;
pub mod dead_functions;
mod inline;
mod program;
mod runner;
pub mod simplify;
mod tail_loops;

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

const fn on_program(name: &'static str, run: fn(&mut Program, &mut Stats), summary: &'static str) -> Pass {
    Pass { name, summary, run: Run::Program(run) }
}

const fn on_func(name: &'static str, run: fn(&mut Func, &Context, &mut Stats) -> bool, summary: &'static str) -> Pass {
    Pass { name, summary, run: Run::Func(run) }
}

/// Every pass, once.
pub const PASSES: &[Pass] = &[
    on_program("dead-functions", dead_functions::run, "remove functions that nothing calls"),
    on_program("simplify", simplify::run, "fold, share, thread jumps and remove dead code"),
    on_program("tail-loops", tail_loops::run, "turn a function's tail calls to itself into jumps"),
    on_program("contify", contify::run, "move functions that return to one place into their callers"),
    on_program("inline-small", inline::run_small, "inline functions that are no larger than a call"),
    on_program("split-types", program::split_types::run, "give each flow class a type of its own"),
    on_program("globals", program::globals::run, "forward globals within a function, and make simple refs static"),
    on_program("constants", program::constants::run, "propagate constants through calls and the heap into static data"),
    on_program("unused", program::unused::run, "remove parameters, results and fields that nothing needs"),
    on_program("sums", program::sums::run, "turn small datatypes into a tag and fields, for flattening"),
    on_program("flatten", program::flatten::run, "hold the fields of tuples in place of pointers to them"),
    on_program("embed-refs", program::embed_refs::run, "move refs into the objects that hold them"),
    on_program("release-globals", program::release::run, "stop globals from being roots after their last use"),
    on_program("inline", inline::run_full, "inline where the cost model says that it pays"),
];

/// The order of the passes.
#[rustfmt::skip]
const OPTIMISED: &[&str] = &[
    // Loops and primitives first, so that the whole-program passes see a small program.
    "tail-loops", "simplify", "contify", "inline-small", "contify",
    // Flattening exposes the closures and tuples that make inlining pay.
    "globals", "constants", "unused", "flatten",
    "inline", "contify",
    "split-types", "globals", "constants", "unused", "sums", "flatten", "unused", "embed-refs",
    "release-globals",
];

/// The same under `-O0`.
const MINIMAL: &[&str] = &["dead-functions", "release-globals"];
