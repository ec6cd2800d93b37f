//! Elaboration and diagnostics for the smelt compiler.

pub mod diagnostic;
pub mod project;
