//! Holds the fields of a tuple in place of a pointer to it: in parameters, results, constructors, refs,
//! arrays and globals alike.
//!
//! `(string * int) list` becomes a list whose cells hold a string and an integer; `complex array` becomes
//! an array of pairs of reals; a datatype of one constructor and one field vanishes.
//!
//! A *product* is a type of one constructor and no identity, so nothing can tell its objects from their
//! fields. A slot is made flat only if no value ever goes from it to a place that needs the object. The
//! pass therefore never adds an allocation, and each allocation whose object is no longer needed dies.

mod choose;
mod rewrite;

use crate::ir::Program;
use crate::passes::Stats;
use crate::passes::slots::Slots;

pub fn run(program: &mut Program, stats: &mut Stats) {
    let slots = Slots::new(program);
    let choose::Choice { flat, indivisible } = choose::choose(program, &slots);
    for data in indivisible {
        program.decls.types.datas[data].indivisible = true;
    }
    stats.count("slots flattened", flat.iter().count());
    if !flat.is_empty() {
        rewrite::rewrite(program, &slots, &flat);
    }
}
