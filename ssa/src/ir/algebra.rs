//! Algebraic properties of the operators.

use super::{BinaryOp, Comparison};

impl BinaryOp {
    /// Whether the second operand is a count of bits.
    pub fn is_shift(self) -> bool {
        use BinaryOp::*;
        matches!(self, ShiftLeft | ShiftRightSigned | ShiftRightUnsigned | RotateLeft | RotateRight)
    }

    pub fn is_division(self) -> bool {
        use BinaryOp::*;
        matches!(self, QuotSigned | QuotUnsigned | RemSigned | RemUnsigned)
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | MulHighSigned | MulHighUnsigned | And | Or | Xor)
    }
}

impl Comparison {
    /// The comparison that, with its operands exchanged, gives the opposite answer.
    pub fn negated_and_swapped(self) -> Comparison {
        use Comparison::*;
        match self {
            Equal => NotEqual,
            NotEqual => Equal,
            LessSigned => LessEqualSigned,
            LessEqualSigned => LessSigned,
            LessUnsigned => LessEqualUnsigned,
            LessEqualUnsigned => LessUnsigned,
        }
    }
}
