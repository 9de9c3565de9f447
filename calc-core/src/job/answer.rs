use std::fmt;

use serde::Serialize;

use super::Reason;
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
        match self.verdict {
            Verdict::Fits if self.unchecked.is_empty() => "Fits",
            Verdict::Fits => "No published limit is broken",
            Verdict::Depends => "It depends",
            Verdict::NeverStarts => "Accepted, but never starts",
            Verdict::Rejected => "Rejected",
        }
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
        write!(f, "{} {}", Range { min: self.min, max: self.max }, self.unit)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pricing {
    pub currency: String,
    pub terms: Vec<PricedTerm>,
    /// The partition's factor times the QoS's.
    pub factor: Exact,
    /// CPUs that could be added to the job at no extra charge.
    pub free_cpus: Option<u64>,
    /// Memory that could be added to the job at no extra charge.
    pub free_mem_mib: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PricedTerm {
    /// As the tariff names it: `cpus`, `mem`, `gpu:a100`.
    pub resource: String,
    /// What is allocated, in words: "360 GiB of memory".
    pub label: String,
    /// This term's hourly rate.
    pub rate: Exact,
    /// True if the term is added to the rate, false if it competes to be the largest.
    pub added: bool,
    /// True if the term is part of the rate: it is added, or it is the largest.
    pub sets_price: bool,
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
