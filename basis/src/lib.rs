//! The Standard ML Basis Library of the smelt compiler.
