//! The Standard ML and ML Basis parsers of the smelt compiler.

pub mod ast;
