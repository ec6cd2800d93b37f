//! Facts about a function or a program. Each is a value computed from the IR and never stored in it.
//!
//! [`Cfg`], [`Dominators`], [`LoopForest`] and [`Frequencies`] work on any graph with dense indices, so the
//! back end uses them on machine code too.

mod calls;
mod cfg;
mod dominators;
mod effects;
mod frequency;
mod loops;

pub use calls::CallGraph;
pub use cfg::{Adjacency, Cfg};
pub use dominators::Dominators;
pub use effects::{Effects, Location, Locations, Summaries};
pub use frequency::Frequencies;
pub use loops::{Loop, LoopForest, LoopId};
