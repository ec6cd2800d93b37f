//! Operations. Each is listed with its operands; what it may read or write follows from it alone.
//!
//! No operation checks anything. Where one has a precondition, a branch before it established that, so
//! it may not be moved above a branch unless the precondition is proved again.

use super::{CFuncId, CSymbolId, ConId, GlobalId, Precision, SeqId, Shape, SimdOp, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `(a, b)`, wrapping.
    Binary(BinaryOp, Width),
    /// `(a)`
    Unary(UnaryOp, Width),
    /// `(a, b) -> bool`
    Compare(Comparison, Width),
    /// `(a, b) -> bool`: whether the signed `Add`, `Sub` or `Mul` would wrap.
    Overflows(BinaryOp, Width),
    /// `(a)`: extends to a wider word, or truncates to a narrower one.
    Resize {
        from: Width,
        to: Width,
        signed: bool,
    },
    /// `(cond, a, b)`: `a` if `cond`, otherwise `b`.
    Select,

    /// `(a)` or `(a, b)`, by [`RealOp::arity`].
    Real(RealOp, Precision, FloatEnv),
    /// `(a, b) -> bool`
    RealCompare(RealComparison, Precision),
    /// `(a)`: from a signed word of 32 or 64 bits.
    WordToReal(Width, Precision, FloatEnv),
    /// `(a)`: to a signed word of 32 or 64 bits, towards zero. Out of range or NaN gives the least word.
    RealToWord(Precision, Width),
    /// `(a)`: to this precision from the other.
    RealToReal(Precision, FloatEnv),
    /// `(a)`: the IEEE bits, as a word of the same size.
    RealToBits(Precision),
    /// `(bits)`
    RealFromBits(Precision),

    /// `(fields...)`. Never of a nullary constructor.
    New(ConId),
    /// `(object)`: an immutable field. The object must have been made by this constructor.
    Field(ConId, u32),
    /// `(object)`: a mutable field.
    Load(ConId, u32),
    /// `(object, value)`: a mutable field.
    Store(ConId, u32),
    /// `(object, value)`: completes an immutable field that `New` left null, before anything reads it.
    Fill(ConId, u32),
    /// `(a, b) -> bool`: whether two traced values are the same bits. Exact for sequences, for types
    /// with identity, and if either is nullary, small or null; otherwise equal values may differ.
    Same,

    /// `(length)`: traced fields are null, the others unspecified. The length is below 2^31.
    SeqNew(SeqId),
    /// `(seq) -> index`
    SeqLength,
    /// `(array, index)`: one field of an element, in bounds.
    SeqLoad(SeqId, u32),
    /// `(vector, index)`: the same, of a sequence that came from `SeqFreeze` or is a frozen static.
    SeqGet(SeqId, u32),
    /// `(array, index, value)`
    SeqStore(SeqId, u32),
    /// `(to, to_index, from, from_index, count)`; the ranges may overlap.
    SeqCopy(SeqId),
    /// `(array) -> vector`: the same object, which is not written again. Stays after the stores to it.
    SeqFreeze,
    /// `(array, length) -> vector`: `SeqFreeze` of a prefix, in place. The elements are untraced, and the
    /// array is not used again.
    SeqFreezePrefix(SeqId),
    /// `(seq, byte_offset)`: an unaligned little-endian word from a sequence of one untraced field.
    BytesLoad(SeqId, Width),
    /// `(array, byte_offset, word)`
    BytesStore(SeqId, Width),

    Simd(SimdOp, Shape),
    /// `(seq, index, offset)`: neighbouring elements of a sequence of lanes, from `index + offset`. They are in bounds,
    /// the index is not negative, and the offset is a small signed constant.
    SimdLoad(SeqId, Shape),
    /// `(array, index, offset, vector)`
    SimdStore(SeqId, Shape),

    /// `(int_inf) -> word64`: the raw bits, of which the low three are zero exactly if it is small.
    /// Nothing else about a large one's bits may be relied on.
    IntInfToBits,
    /// `(word64)`, whose low three bits are zero.
    IntInfFromBits,
    /// `(int_inf) -> vector`, of a large one.
    IntInfToLimbs(SeqId),
    /// `(vector)`
    IntInfFromLimbs,

    /// `()`. Comes after the global's `GlobalSet` in every run.
    GlobalGet(GlobalId),
    /// `(value)`. Runs at most once.
    GlobalSet(GlobalId),
    /// `()`: nothing reads the global again, so it stops being a root.
    GlobalRelease(GlobalId),

    /// `(args...)`, after the function's address if it has no name. A sequence is passed as the address
    /// of its elements, and an object as the address of its only field.
    CCall(CFuncId),
    /// `() -> address`
    CAddress(CSymbolId),
    /// `(address)`: a word or real outside the heap, of the result's type.
    Peek,
    /// `(address, value)`
    Poke,

    /// `(object) -> weak`
    WeakNew,
    /// `(weak) -> object`, or null once the object has been collected.
    WeakGet,
    /// `(value)`: keeps it alive until here.
    Touch,
    /// `() -> stack`: the frames of this and every calling function. Returns again, with null, each time
    /// that they are resumed.
    StackCapture,
    /// `(stack)`: replaces all frames, and so does not return.
    StackResume,
    /// `()`: runs the signal handler now if a signal is pending.
    Poll,
}

/// A shift or rotation count is a 32-bit word below the width. A divisor is not zero, and a signed
/// division does not overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    MulHighSigned,
    MulHighUnsigned,
    QuotSigned,
    QuotUnsigned,
    RemSigned,
    RemUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRightSigned,
    ShiftRightUnsigned,
    RotateLeft,
    RotateRight,
}

/// The result has the operand's width. Zero has as many leading and trailing zeros as it has bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
    LeadingZeros,
    TrailingZeros,
    PopCount,
    ByteSwap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    LessSigned,
    LessEqualSigned,
    LessUnsigned,
    LessEqualUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RealOp {
    Add,
    Sub,
    Mul,
    Div,
    Sqrt,
    Neg,
    Abs,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest integer, ties to even.
    Round,
}

impl RealOp {
    pub fn arity(self) -> usize {
        match self {
            RealOp::Add | RealOp::Sub | RealOp::Mul | RealOp::Div => 2,
            _ => 1,
        }
    }
}

/// Each is false if an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RealComparison {
    Equal,
    Less,
    LessEqual,
}

/// How an operation depends on the floating-point status. Part of the opcode, so no pass can drop it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatEnv {
    /// Rounds to nearest, and is pure. Only in a program that cannot change the rounding mode.
    Relaxed,
    /// Reads the rounding mode.
    ReadsMode,
    /// Reads the rounding mode and writes the exception flags.
    WritesFlags,
}
