//! The register allocator of the smelt compiler.
