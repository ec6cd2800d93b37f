//! The front end of the smelt compiler: from `.mlb` and `.sml` files to typed, module-free Core.
//!
//! [`project`] finds the files and has [`parse`] read them. `elaborate` checks them, with the types of
//! `types` and the environments of `env`, and [`matches`] looks for missing and redundant cases.

pub mod diagnostic;
mod elaborate;
mod env;
pub mod matches;
pub mod parse;
pub mod project;
mod types;

use diagnostic::Diagnostic;
use elaborate::{Elaborated, ParsedBasis};
use project::Options;
use smelt_sml_core::{Program, Sources};

pub struct Compilation {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Present if there is no error, and the options asked for more than a check.
    pub program: Option<Program>,
}

/// Compiles the project that `options` names. This recurses as deep as the program nests, so it needs
/// a large stack.
pub fn compile(options: &Options) -> Compilation {
    let (mut sources, mut diagnostics) = (Sources::new(), Vec::new());
    let program = translate(options, &mut sources, &mut diagnostics);
    let is_complete = !options.check_only && !diagnostics.iter().any(Diagnostic::is_error);
    Compilation { sources, diagnostics, program: program.filter(|_| is_complete) }
}

fn translate(options: &Options, sources: &mut Sources, diagnostics: &mut Vec<Diagnostic>) -> Option<Program> {
    let project = project::load(options, sources, diagnostics)?;
    let basis = ParsedBasis::from_env().map_err(|error| diagnostics.push(error)).ok()?;
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    let Elaborated { program, diagnostics: found, sites } =
        elaborate::elaborate(&project, &basis, options, sources, has_errors);
    diagnostics.extend(found);
    diagnostics.extend(matches::check(&program, &sites));
    Some(program)
}
