//! Core's types. They form a shared graph: walked as trees, they can be exponentially large.

use crate::Symbol;

crate::ids! {
    /// A node of the type graph.
    Type = "t",
    TyCon = "tycon",
    /// A datatype's constructor.
    Con = "con",
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    /// The same type as another node.
    Link(Type),
    /// A type variable, identified by its node. One that no instantiation binds stands for `unit`.
    Var,
    Apply(TyCon, Box<[Type]>),
    /// Fields are sorted by label. `unit` is the empty record.
    Record(Box<[(Label, Type)]>),
    Arrow(Type, Type),
}

/// Numeric labels sort first and by value, so a tuple's fields are in their written order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Label {
    Number(u32),
    Name(Symbol),
}

#[derive(Clone, Debug)]
pub struct TyConInfo {
    pub name: Symbol,
    /// Nodes that are [`TypeKind::Var`].
    pub params: Box<[Type]>,
    pub def: TyConDef,
}

#[derive(Clone, Debug)]
pub enum TyConDef {
    Prim(PrimType),
    /// `captured` lists the type variables of enclosing functions that the constructors mention,
    /// directly or through other local datatypes.
    Data {
        cons: Box<[Con]>,
        captured: Box<[Type]>,
    },
    /// An abbreviation, or the realisation of an opaque type, in terms of the parameters.
    Alias(Type),
    /// A signature's or functor parameter's type, which no term of the program mentions.
    Formal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PrimType {
    /// Of 1 to 32, or 64, bits; kept sign-extended in the least of 8, 16, 32 and 64 bits that holds it.
    Int(u8),
    /// Of 1 to 32, or 64, bits; kept zero-extended likewise.
    Word(u8),
    /// Of 8, 16 or 32 bits. A string is a vector of characters.
    Char(u8),
    /// Of 32 or 64 bits.
    Real(u8),
    Simd128,
    Simd256,
    IntInf,
    /// An address outside the ML heap.
    Pointer,
    Exn,
    Ref,
    Array,
    Vector,
    Weak,
    /// Captured stack frames: the stuff of threads and continuations.
    Stack,
}

#[derive(Clone, Debug)]
pub struct ConInfo {
    pub name: Symbol,
    pub tycon: TyCon,
    /// The position among its datatype's constructors. `false` is 0 and `true` is 1; `nil` is 0 and `::` is 1.
    pub index: u32,
    /// In terms of the datatype's parameters.
    pub arg: Option<Type>,
}
