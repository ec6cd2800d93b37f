//! The C runtime of programs that smelt compiles, and the contract between the two.

pub mod abi;

/// The static library that every program is linked with. It defines `main`.
pub const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libsmelt_runtime.a"));
