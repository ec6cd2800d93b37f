//! The core language: expressions, patterns, types and declarations.

use super::{Broken, Ident, LongId, Node};
use num_bigint::BigInt;
use smelt_sml_core::{Label, Span, Symbol};

pub type Exp = Node<ExpKind>;
pub type Pat = Node<PatKind>;
pub type Ty = Node<TyKind>;
pub type Dec = Node<DecKind>;

#[derive(Clone, Debug)]
pub enum Literal {
    Int(BigInt),
    Word(BigInt),
    /// In the syntax of Rust's `parse`.
    Real(Box<str>),
    Char(u32),
    /// Character codes, which exceed 255 only through `\u` and `\U` escapes.
    String(Box<[u32]>),
}

/// One field of a record expression, pattern or type. A pun such as `{x}` is written out as `{x = x}`.
#[derive(Clone, Debug)]
pub struct Field<T> {
    pub label: Label,
    pub label_span: Span,
    pub value: T,
}

#[derive(Clone, Debug)]
pub enum ExpKind {
    Literal(Literal),
    /// A variable or constructor, `=` included. It is no infix operator if it has `op` before it, as a
    /// pun is taken to, or stands alone in parentheses.
    Var {
        name: LongId,
        op: bool,
        parenthesized: bool,
    },
    /// Two or more atomic expressions: applications and infix operators, yet to be resolved.
    /// One nested directly in another was written in parentheses.
    Flat(Vec<Exp>),
    Record(Vec<Field<Exp>>),
    Selector(Label),
    /// `()`, or two or more components.
    Tuple(Vec<Exp>),
    List(Vec<Exp>),
    Vector(Vec<Exp>),
    /// Two or more expressions, in parentheses or as the body of a `let`.
    Sequence(Vec<Exp>),
    Let(Vec<Dec>, Box<Exp>),
    Typed(Box<Exp>, Box<Ty>),
    AndAlso(Box<Exp>, Box<Exp>),
    OrElse(Box<Exp>, Box<Exp>),
    Handle(Box<Exp>, Vec<Rule>),
    Raise(Box<Exp>),
    If(Box<Exp>, Box<Exp>, Box<Exp>),
    While(Box<Exp>, Box<Exp>),
    Case(Box<Exp>, Vec<Rule>),
    Fn(Vec<Rule>),
    Foreign(Box<Foreign>),
    /// Stands for text whose error has been reported; it has any type.
    Error,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub pat: Pat,
    pub body: Exp,
}

/// `_import "name" attributes : ty;` and its like.
#[derive(Clone, Debug)]
pub struct Foreign {
    pub kind: ForeignKind,
    /// The quoted name, or `None` for `*`.
    pub name: Option<Ident>,
    pub attributes: Vec<Ident>,
    pub ty: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForeignKind {
    Prim,
    Import,
    Export,
    Symbol,
    Address,
}

#[derive(Clone, Debug)]
pub enum PatKind {
    Wild,
    Literal(Literal),
    /// A variable or constructor, with flags as in [`ExpKind::Var`].
    Var {
        name: LongId,
        op: bool,
        parenthesized: bool,
    },
    /// Two or more atomic patterns, as in [`ExpKind::Flat`].
    Flat(Vec<Pat>),
    Record {
        fields: Vec<Field<Pat>>,
        /// Whether it ends in `...`.
        flexible: bool,
    },
    /// `()`, or two or more components.
    Tuple(Vec<Pat>),
    List(Vec<Pat>),
    Vector(Vec<Pat>),
    Typed(Box<Pat>, Box<Ty>),
    /// `left as right`. The elaborator checks that `left` is a variable, perhaps with a type.
    Layered(Box<Pat>, Box<Pat>),
    /// Two or more alternatives.
    Or(Vec<Pat>),
    /// Stands for text whose error has been reported; it has any type.
    Error,
}

#[derive(Clone, Debug)]
pub enum TyKind {
    Var(Symbol),
    Apply(Vec<Ty>, LongId),
    Record(Vec<Field<Ty>>),
    /// Two or more components.
    Tuple(Vec<Ty>),
    Arrow(Box<Ty>, Box<Ty>),
}

#[derive(Clone, Debug)]
pub enum DecKind {
    /// In `val p = e and rec f = g and h = i`, the bindings from the first `rec` on are `recursive`.
    Val {
        tyvars: Vec<Ident>,
        plain: Vec<ValBind>,
        recursive: Vec<ValBind>,
    },
    /// Each function is a list of one or more clauses.
    Fun {
        tyvars: Vec<Ident>,
        functions: Vec<Vec<Clause>>,
    },
    Type(Vec<TypeBind>),
    Datatype(Datatypes),
    /// `datatype t = datatype u`.
    Replicate(Ident, LongId),
    Abstype(Datatypes, Vec<Dec>),
    Exception(Vec<ExnBind>),
    Local(Vec<Dec>, Vec<Dec>),
    Open(Vec<LongId>),
    Fixity(Fixity, Vec<Ident>),
    Do(Exp),
    Error(Box<Broken>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Left(u8),
    Right(u8),
    Nonfix,
}

#[derive(Clone, Debug)]
pub struct ValBind {
    pub pat: Pat,
    pub exp: Exp,
}

/// `head : result = body`.
#[derive(Clone, Debug)]
pub struct Clause {
    /// One or more atomic patterns, the function's name among them: `f x y`, `x + y` or `(x + y) z`.
    pub head: Vec<Pat>,
    pub result: Option<Ty>,
    pub body: Exp,
}

#[derive(Clone, Debug)]
pub struct TypeBind {
    pub params: Vec<Ident>,
    pub name: Ident,
    pub ty: Ty,
}

#[derive(Clone, Debug)]
pub struct Datatypes {
    pub binds: Vec<DataBind>,
    pub withtype: Vec<TypeBind>,
}

#[derive(Clone, Debug)]
pub struct DataBind {
    pub params: Vec<Ident>,
    pub name: Ident,
    pub cons: Vec<ConBind>,
}

/// A constructor of a datatype, or an exception.
#[derive(Clone, Debug)]
pub struct ConBind {
    pub name: Ident,
    pub arg: Option<Ty>,
}

#[derive(Clone, Debug)]
pub enum ExnBind {
    New(ConBind),
    /// `exception A = B`.
    Alias(Ident, LongId),
}
