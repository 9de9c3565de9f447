//! A run's cost, and the part of it that bought nothing.

use crate::units::Exact;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Price<'a> {
    pub cost: Exact,
    /// What would have been saved with only the CPUs and memory that were used, in whole CPUs and GiB.
    pub unused: Exact,
    pub unit: &'a str,
    pub(super) basis: Basis,
}

/// Why what was unused may have cost nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    Free,
    Gpus,
    Other,
}

impl Price<'_> {
    pub(super) fn plus(self, other: Self) -> Self {
        Self { cost: self.cost + other.cost, unused: self.unused + other.unused, ..self }
    }
}
