//! Where an inferred type came from.
//!
//! Each unknown remembers the phrase that was being checked when it got its shape, so that a message
//! can point at the use that a clashing one contradicts.

use super::{Kind, Types};
use smelt_sml_core::{Exp, Pat, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Exp(Exp),
    Pat(Pat),
    /// The end of the scope of an overloaded operator or literal.
    Default,
}

/// An `Option<Cause>` in the room that a node has to spare.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PackedCause(u32);

impl PackedCause {
    pub const NONE: PackedCause = PackedCause(u32::MAX);
    const DEFAULT: PackedCause = PackedCause(u32::MAX - 1);

    #[inline]
    pub fn new(cause: Cause) -> Self {
        match cause {
            Cause::Exp(exp) => PackedCause(exp.as_u32() << 1),
            Cause::Pat(pat) => PackedCause(pat.as_u32() << 1 | 1),
            Cause::Default => Self::DEFAULT,
        }
    }

    fn get(self) -> Option<Cause> {
        match self {
            Self::NONE => None,
            Self::DEFAULT => Some(Cause::Default),
            PackedCause(bits) if bits & 1 == 0 => Some(Cause::Exp(Exp::from_u32(bits >> 1))),
            PackedCause(bits) => Some(Cause::Pat(Pat::from_u32(bits >> 1))),
        }
    }
}

impl Types {
    /// What gave `ty` its shape, if it was inferred.
    pub fn cause(&self, ty: Type) -> Option<Cause> {
        self.earliest_cause(ty, PackedCause::NONE).get()
    }

    /// Notes that `unknown` takes its shape from `ty`, whose own cause counts if it has one.
    #[inline]
    pub(super) fn note_cause(&mut self, unknown: Type, ty: Type) {
        self.nodes[unknown].cause = self.earliest_cause(ty, self.cause);
    }

    #[inline]
    pub(super) fn earliest_cause(&self, mut ty: Type, mut cause: PackedCause) -> PackedCause {
        loop {
            let node = &self.nodes[ty];
            if node.cause != PackedCause::NONE {
                cause = node.cause;
            }
            let Kind::Link(next) = node.kind else { return cause };
            ty = next;
        }
    }
}
