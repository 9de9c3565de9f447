use std::fmt;

use serde::Serialize;

use super::reason::Reason;
use crate::cost::Pricing;
use crate::model::{Limit, Named};
use crate::units::{Duration, Exact};

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every published rule is met on an idle cluster.
    Fits,
    /// The data cannot decide.
    Depends,
    /// sbatch takes the job, and it pends for ever.
    NeverStarts,
    Rejected,
}

impl Verdict {
    /// The word that JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fits => "fits",
            Self::Depends => "depends",
            Self::NeverStarts => "never-starts",
            Self::Rejected => "rejected",
        }
    }

    pub(crate) fn headline(self, is_all_checked: bool) -> &'static str {
        match self {
            Self::Fits if is_all_checked => "Fits",
            Self::Fits => "No published limit is broken",
            Self::Depends => "It depends",
            Self::NeverStarts => "Accepted, but never starts",
            Self::Rejected => "Rejected",
        }
    }
}

/// What Slurm does with a job, and what the job costs.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Answer {
    pub verdict: Verdict,
    /// Every rule that is broken, or what the verdict depends on.
    pub reasons: Vec<Reason>,
    /// Preemption, defaults that the job relies on, and other things to know.
    pub warnings: Vec<Reason>,
    /// What is not published or not modelled.
    pub unchecked: Vec<String>,
    pub partition: Option<String>,
    pub qos: Option<String>,
    pub account: Option<String>,
    /// One job's totals on the most likely nodes; what it asks for if no nodes can hold it.
    pub allocation: Option<Allocation>,
    /// One job's hourly rate, before any factor.
    pub rate: Option<Range>,
    /// The charge for the whole array: for the time used if that is given, otherwise for the time limit.
    pub cost: Option<Cost>,
    /// The charge for the time limit, which the account must hold for the job to start.
    pub requested_cost: Option<Cost>,
    /// How the rate comes about, on the most likely nodes.
    pub pricing: Option<Pricing>,
    /// What the array consumes, over the same time as `cost`.
    pub usage: Option<Usage>,
    pub array_tasks: u64,
    pub preemptible: bool,
    /// How many such jobs one user can run at once, where the data bounds that.
    pub at_once: Option<AtOnce>,
}

impl Answer {
    /// The verdict in a few words. It promises a start only if nothing is unchecked.
    pub fn headline(&self) -> &'static str {
        self.verdict.headline(self.unchecked.is_empty())
    }

    pub fn time_limit(&self) -> Limit<Duration> {
        self.allocation.as_ref().map_or(Limit::NotPublished, Allocation::time_limit)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Allocation {
    pub nodes: u64,
    pub cpus: u64,
    /// `None` if the job relies on a default that is not published.
    pub mem_mib: Option<u64>,
    pub gpus: u64,
    pub gpu_types: Named<u64>,
    pub time_limit_min: Limit<u64>,
}

impl Allocation {
    pub(super) fn time_limit(&self) -> Limit<Duration> {
        self.time_limit_min.map(Duration::from_minutes)
    }
}

impl fmt::Display for Allocation {
    /// "1 node, 24 CPUs, 360 GiB, 2 GPUs for 50 hours".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::text::counted;
        write!(f, "{}, {}", counted(self.nodes, "node"), counted(self.cpus, "CPU"))?;
        if let Some(mib) = self.mem_mib {
            write!(f, ", {}", crate::units::Memory::from_mib(mib))?;
        }
        if self.gpus > 0 {
            write!(f, ", {}", counted(self.gpus, "GPU"))?;
        }
        match self.time_limit_min {
            Limit::Value(minutes) => write!(f, " for {}", Duration::from_minutes(minutes)),
            Limit::Unlimited => f.write_str(" with no time limit"),
            Limit::NotPublished => Ok(()),
        }
    }
}

/// The two ends differ only where placement decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Range {
    pub min: Exact,
    pub max: Exact,
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min == self.max { self.min.fmt(f) } else { write!(f, "{} to {}", self.min, self.max) }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Cost {
    pub min: Exact,
    pub max: Exact,
    pub unit: String,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::units::with_unit(Range { min: self.min, max: self.max }, &self.unit))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Usage {
    pub core_hours: Exact,
    pub gpu_hours: Exact,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AtOnce {
    pub jobs: u64,
    /// What bounds it, in words: "QoS scavenger allows 36 GPUs per user".
    pub because: String,
}
