//! The C runtime of programs that smelt compiles.
