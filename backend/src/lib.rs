//! The code generator of the smelt compiler.

pub mod limit_checks;
