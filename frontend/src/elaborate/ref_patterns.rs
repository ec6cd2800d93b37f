//! The `ref` patterns of a polymorphic `val`.
//!
//! Such a binding is evaluated again for each use of its variables, by when a ref may hold something else. So
//! `val (f, ref x) = e` becomes `val (f, part) = e val ref x = part`, and the second is evaluated once.

use super::Elaborator;
use crate::types::GENERIC;
use smelt_sml_core::{Const, Dec, Exp, ExpKind, Node, Pat, PatKind, PrimType, Rule, Var};

impl Elaborator<'_> {
    pub(super) fn push_generic_binding(&mut self, pat: Pat, exp: Exp) {
        let mut reads = Vec::new();
        let pat = self.without_reads(pat, &mut reads);
        self.terms.decs.push(binding(pat, exp, true));
        self.terms.decs.append(&mut reads);
    }

    /// `pat` with a variable for each part that depends on a ref; `reads` gets their bindings. The original stays
    /// as it is, to be checked for missing cases.
    fn without_reads(&mut self, pat: Pat, reads: &mut Vec<Dec>) -> Pat {
        if !self.reads_ref(pat) {
            return pat;
        }
        let Node { ref kind, ty, span } = self.terms.pats[pat];
        let is_polymorphic = self.binds_polymorphic(pat);
        if is_polymorphic && !matches!(kind, PatKind::Or(_)) {
            return self.with_parts(pat, |this, part| this.without_reads(part, reads));
        }
        let part = self.new_var("part".into(), ty);
        let exp = self.new_exp(ExpKind::Var(part), ty, span);
        if is_polymorphic {
            reads.extend(self.choose_once(pat, exp));
        } else {
            reads.push(binding(pat, exp, false));
        }
        self.new_pat(PatKind::Var(part), ty, span)
    }

    /// Binds an or-pattern whose choice depends on a ref. The polymorphic variables go by the number of the
    /// alternative that matched at first.
    fn choose_once(&mut self, pat: Pat, subject: Exp) -> [Dec; 3] {
        let (span, int) = (self.terms.pats[pat].span, self.types.prim(PrimType::Int(32), &[]));
        let (mut rules, mut numbered) = (Vec::new(), Vec::new());
        for (number, alternative) in self.choices(pat).into_iter().enumerate() {
            rules.push(Rule {
                pats: [self.keeping(alternative, Keep::Tests)].into(),
                body: self.new_exp(ExpKind::Const(Const::Int(number.into())), int, span),
            });
            let number = self.new_pat(PatKind::Const(Const::Int(number.into())), int, span);
            let alternative = self.keeping(alternative, Keep::Polymorphic);
            numbered.push(self.tuple_pattern(&[number, alternative], span));
        }
        let choice = self.new_var("choice".into(), int);
        let choose = self.new_exp(ExpKind::Case(subject, rules.into()), int, span);
        let chosen = self.new_exp(ExpKind::Var(choice), int, span);
        let pair = self.tuple(&[chosen, subject], span);
        let numbered = self.new_pat(PatKind::Or(numbered.into()), self.terms.exps[pair].ty, span);
        [
            binding(self.keeping(pat, Keep::Monomorphic), subject, false),
            binding(self.new_pat(PatKind::Var(choice), int, span), choose, false),
            binding(numbered, pair, true),
        ]
    }

    /// Patterns that match what `pat` does, in its order, and have no or-pattern that reads a ref.
    fn choices(&mut self, pat: Pat) -> Vec<Pat> {
        if !self.reads_ref(pat) {
            return vec![pat];
        }
        if let PatKind::Or(alternatives) = self.terms.pats[pat].kind.clone() {
            return alternatives.iter().flat_map(|&each| self.choices(each)).collect();
        }
        let mut wholes = vec![pat];
        self.with_parts(pat, |this, part| {
            let choices = this.choices(part);
            for whole in std::mem::take(&mut wholes) {
                for &choice in &choices {
                    wholes.push(this.with_parts(whole, |_, old| if old == part { choice } else { old }));
                }
            }
            part
        });
        wholes
    }

    fn keeping(&mut self, pat: Pat, keep: Keep) -> Pat {
        let Node { ref kind, ty, span } = self.terms.pats[pat];
        let is_dropped = |var| match keep {
            Keep::Tests => true,
            Keep::Monomorphic => self.is_polymorphic(var),
            Keep::Polymorphic => !self.is_polymorphic(var),
        };
        match *kind {
            PatKind::Var(var) if is_dropped(var) => self.new_pat(PatKind::Wild, ty, span),
            PatKind::Layered(var, inner) if is_dropped(var) => self.keeping(inner, keep),
            PatKind::Ref(_) if keep == Keep::Polymorphic && !self.binds_polymorphic(pat) => {
                self.new_pat(PatKind::Wild, ty, span)
            }
            _ => self.with_parts(pat, |this, part| this.keeping(part, keep)),
        }
    }

    /// A copy of `pat`, with each pattern just inside it replaced.
    fn with_parts(&mut self, pat: Pat, mut replace: impl FnMut(&mut Self, Pat) -> Pat) -> Pat {
        use PatKind::*;
        let Node { mut kind, ty, span } = self.terms.pats[pat].clone();
        let mut rewrite = |part: &mut Pat| *part = replace(self, *part);
        match &mut kind {
            Wild | Var(_) | Const(_) | Con(_, None) | Exn(_, None) => {}
            Layered(_, inner) | Con(_, Some(inner)) | Exn(_, Some(inner)) | Ref(inner) => rewrite(inner),
            Record(fields) => fields.iter_mut().for_each(|(_, field)| rewrite(field)),
            List(items) | Vector(items) | Or(items) => items.iter_mut().for_each(rewrite),
        }
        self.new_pat(kind, ty, span)
    }

    fn reads_ref(&self, pat: Pat) -> bool {
        self.terms.any_subpattern(pat, &|kind| matches!(kind, PatKind::Ref(_)))
    }

    fn binds_polymorphic(&self, pat: Pat) -> bool {
        self.terms.any_subpattern(pat, &|kind| match *kind {
            PatKind::Var(var) | PatKind::Layered(var, _) => self.is_polymorphic(var),
            _ => false,
        })
    }

    fn is_polymorphic(&self, var: Var) -> bool {
        self.types.time(self.terms.vars[var].ty) == GENERIC
    }
}

/// What a copy of a pattern is for.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Tests,
    /// The tests, and the variables that have one type.
    Monomorphic,
    /// The other variables, and no test of a ref.
    Polymorphic,
}

fn binding(pat: Pat, exp: Exp, generic: bool) -> Dec {
    Dec::Val { pat, exp, generic }
}
