//! The text form of SSA, which `--emit ssa` writes and tests are written in.
//!
//! ```text
//! data list = nil | cons(w32, list)
//!
//! fun sum -> (w32) {
//!   entry(items: list):
//!     goto head(items, 0:w32)
//!   head(rest: list, total: w32):
//!     case rest [nil => done, cons => more]
//!   more:
//!     item: w32 = field.cons.0(rest)
//!     tail: list = field.cons.1(rest)
//!     next: w32 = add.w32(total, item)
//!     goto head(tail, next)
//!   done:
//!     return(total)
//! }
//! ```
//!
//! Names may be used before they are declared, and `#` starts a comment. The printer makes a name unique with a
//! suffix such as `'12`. Source positions are left out. `docs/ssa.md` lists every form.

mod opcodes;
mod parse;
mod print;
mod simd;
mod tokens;

pub use parse::parse;
pub use print::Printer;
pub use tokens::ParseError;
