//! The code generator of the smelt compiler.
