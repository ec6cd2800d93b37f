//! Elaboration and diagnostics for the smelt compiler.
