//! Elaboration and diagnostics for the smelt compiler.

pub mod diagnostic;
pub mod matches;
pub mod parse;
pub mod project;
