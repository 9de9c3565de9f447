//! What one of a centre's own rules did to a job, as data.

use crate::model::rules::{Label, Quantity, Target};

/// A rule that applied, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleRef {
    /// Its place among the cluster's rules, from 1.
    pub number: usize,
    /// Empty for a rule that applies to every job.
    pub because: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    pub rule: RuleRef,
    pub deeds: Vec<Deed>,
    /// The centre's own words.
    pub warning: Option<String>,
}

/// A total of which a rule leaves a job less than it asks for. Memory is in MiB, and time in minutes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cut {
    pub rule: usize,
    pub quantity: Quantity,
    /// `u64::MAX` for no time limit.
    pub asked: u64,
    pub given: u64,
}

/// One option that a rule changed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deed {
    pub target: Target,
    pub option: String,
    /// `None` if the option was removed.
    pub value: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    pub rule: RuleRef,
    /// The centre's own words.
    pub message: String,
    /// The long name of the option that is refused whatever its amount, or that is missing.
    pub option: Option<String>,
    /// What the rule compares, or else the kind of name that it asks for.
    pub quantity: Option<Quantity>,
    pub label: Option<Label>,
    /// What is asked, and the nearest whole amount that would pass.
    pub amounts: Option<(u64, u64)>,
    /// True if no further option could mend it.
    pub is_final: bool,
    /// False if it turns on an account that is not known.
    pub is_certain: bool,
}
