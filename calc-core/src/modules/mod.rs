//! Follows `module` commands through a script, as Lmod or Environment Modules would.
//!
//! A load is called wrong only if nothing that the script or the data leaves open could make it work.

mod commands;
mod find;
mod outcome;
mod review;
mod session;
mod words;

pub use find::{Module, version_order};
pub use outcome::{Doubt, Fault, Load, Outcome, Problem, Skip};
pub use review::{Review, Start, follow, review};
