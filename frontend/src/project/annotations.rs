//! ML Basis annotations: the switches under which a source file is parsed and elaborated.

use crate::diagnostic::Severity;

/// How a doubtful construct is reported; `None` is `ignore`.
pub type Report = Option<Severity>;

/// The smallest enclosing form at whose end overloading and flexible records must be resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResolveScope {
    Dec,
    StrDec,
    TopDec,
    Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Annotations {
    pub nonexhaustive_bind: Report,
    pub nonexhaustive_match: Report,
    pub nonexhaustive_raise: Report,
    /// Whether a `val` that misses only exceptions is let off; likewise the next two.
    pub ignore_exn_bind: bool,
    pub ignore_exn_match: bool,
    pub ignore_exn_raise: bool,
    pub redundant_bind: Report,
    pub redundant_match: Report,
    pub redundant_raise: Report,
    pub resolve_scope: ResolveScope,
    pub sequence_non_unit: Report,
    pub valrec_constr: Report,
    pub warn_unused: bool,
}

impl Default for Annotations {
    fn default() -> Self {
        let warn = Some(Severity::Warning);
        Annotations {
            nonexhaustive_bind: warn,
            nonexhaustive_match: warn,
            nonexhaustive_raise: None,
            ignore_exn_bind: false,
            ignore_exn_match: false,
            ignore_exn_raise: true,
            redundant_bind: warn,
            redundant_match: warn,
            redundant_raise: warn,
            resolve_scope: ResolveScope::StrDec,
            sequence_non_unit: None,
            valrec_constr: warn,
            warn_unused: false,
        }
    }
}
