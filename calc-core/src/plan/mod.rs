//! The arithmetic of allocations: whether a job starts, what to apply for, where it went, and how a pool divides.

mod lifetime;
pub mod mix;
mod payer;
pub mod pool;
mod resource;
mod sheet;
pub mod start;
pub mod usage;
pub mod year;

pub use lifetime::{Dates, Lifetime};
pub use resource::Resource;
pub use sheet::Sheet;

use crate::units::Exact;

/// "37.5%".
pub fn percent(part: Exact, whole: Exact) -> String {
    (part / whole * 100.into()).rounded(1) + "%"
}
