//! Runs passes in order. A pass that panics or breaks the IR is reported by name.

use super::simplify::simplify;
use super::{MINIMAL, OPTIMISED, PASSES, Pass, Run};
use crate::analysis::{CallGraph, Effects, Nulls, Summaries};
use crate::ir::{BlockId, Decls, Func, FuncId, Program, SimdSize, VectorUnit};
use crate::verify::verify;
use cranelift_entity::EntityRef;
use rayon::prelude::*;
use smelt_sml_core::Span;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-O0`: only the passes that are needed.
    pub minimal: bool,
    /// Check the IR before the first pass and after each.
    pub verify: bool,
    /// Names that are not in [`PASSES`] are ignored: they may be the back end's.
    pub disabled: Vec<String>,
    /// Stop after so many steps of the schedule, to look at the IR there or to bisect a fault.
    pub step_limit: Option<usize>,
    pub vectors: VectorUnit,
    /// Whether passes explain their decisions, through [`Stats::remark`].
    pub remarks: bool,
}

/// The total over all runs of one pass.
#[derive(Clone, Debug)]
pub struct PassReport {
    pub name: &'static str,
    pub time: Duration,
    pub stats: Stats,
}

/// A fault of the compiler's own.
#[derive(Clone, Debug)]
pub struct Failure {
    pub pass: &'static str,
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "pass `{}` failed: {}", self.pass, self.message)
    }
}

impl std::error::Error for Failure {}

/// Reports come in the order of the passes' first runs.
pub fn optimise(program: &mut Program, options: &Options) -> Result<Vec<PassReport>, Failure> {
    run_named(program, if options.minimal { MINIMAL } else { OPTIMISED }, options)
}

/// Runs just these passes.
pub fn run_named(program: &mut Program, names: &[&str], options: &Options) -> Result<Vec<PassReport>, Failure> {
    let check = |program: &Program, pass| match options.verify {
        true => guard(pass, || verify(program))?.map_err(|message| Failure { pass, message }),
        false => Ok(()),
    };
    check(program, "lower")?;
    if options.vectors.widest < SimdSize::V256 {
        super::simd::halve::run(program);
    }
    let mut reports: Vec<PassReport> = Vec::new();
    let mut summaries = None;
    for name in names.iter().take(options.step_limit.unwrap_or(usize::MAX)) {
        let unknown = || Failure { pass: "schedule", message: format!("no pass is called {name}") };
        let pass = PASSES.iter().find(|pass| pass.name == *name).ok_or_else(unknown)?;
        if options.disabled.iter().any(|disabled| disabled == name) {
            continue;
        }
        let start = Instant::now();
        let stats = guard(pass.name, || run(pass, program, options, &mut summaries))?;
        match reports.iter_mut().find(|report| report.name == pass.name) {
            Some(report) => {
                report.time += start.elapsed();
                report.stats.merge(stats);
            }
            None => reports.push(PassReport { name: pass.name, time: start.elapsed(), stats }),
        }
        check(program, pass.name)?;
    }
    Ok(reports)
}

fn guard<T>(pass: &'static str, work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Failure { pass, message: text.unwrap_or("it panicked").into() }
    })
}

/// A pass over one function adds no effects to it, so summaries last until a pass over the program.
fn run(pass: &Pass, program: &mut Program, options: &Options, summaries: &mut Option<(Summaries, Nulls)>) -> Stats {
    let mut stats = Stats::default();
    match pass.run {
        Run::Program(run) => {
            *summaries = None;
            run(program, &mut stats);
        }
        Run::Func(run) => {
            let (summaries, nulls) = &*summaries
                .get_or_insert_with(|| (Summaries::new(program, &CallGraph::new(program)), Nulls::new(program)));
            let decls = &program.decls;
            let funcs = program.funcs.values_mut().into_slice().par_iter_mut().enumerate();
            let each = funcs.fold(Stats::default, |mut stats, (index, func)| {
                if run(func, &Context { id: FuncId::new(index), decls, summaries, nulls, options }, &mut stats) {
                    simplify(func, decls);
                }
                stats
            });
            each.collect::<Vec<_>>().into_iter().for_each(|part| stats.merge(part));
        }
    }
    stats
}

/// What a pass over one function knows of the rest of the program.
pub struct Context<'a> {
    pub id: FuncId,
    pub decls: &'a Decls,
    pub summaries: &'a Summaries,
    pub options: &'a Options,
    pub nulls: &'a Nulls,
}

impl Context<'_> {
    /// Of the blocks' instructions and calls, and of the polls among them.
    pub fn effects_of_loop(&self, func: &Func, blocks: &[BlockId]) -> Effects {
        let mut effects = self.summaries.of_poll;
        for block in blocks.iter().map(|&id| &func.blocks[id]) {
            block.body.iter().for_each(|inst| effects |= Effects::of(inst, func, self.decls));
            block.exit.callee().into_iter().for_each(|callee| effects |= *self.summaries.get(callee));
        }
        effects
    }
}

/// Counts of what a pass did, sorted by their descriptions.
#[derive(Clone, Debug, Default)]
pub struct Stats(Vec<(std::borrow::Cow<'static, str>, usize)>, Vec<(Vec<Span>, String)>);

impl Stats {
    pub fn count(&mut self, what: impl Into<std::borrow::Cow<'static, str>>, how_many: usize) {
        if how_many == 0 {
            return;
        }
        let what = what.into();
        match self.0.binary_search_by(|entry| entry.0.cmp(&what)) {
            Ok(index) => self.0[index].1 += how_many,
            Err(index) => self.0.insert(index, (what, how_many)),
        }
    }

    /// Says something of a part of the program, which is best shown at the first of `places` that the user wrote.
    pub fn remark(&mut self, places: Vec<Span>, text: String) {
        self.1.push((places, text));
    }

    pub fn remarks(&self) -> &[(Vec<Span>, String)] {
        &self.1
    }

    pub fn merge(&mut self, other: Stats) {
        self.1.extend(other.1);
        other.0.into_iter().for_each(|(what, how_many)| self.count(what, how_many));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(what, how_many)| (what.as_ref(), *how_many))
    }
}
