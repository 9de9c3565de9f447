//! Puts a judgement into English, and into the stable codes of the JSON output. No other code of the engine does.

mod causes;
mod cautions;
mod rules;

use std::fmt;

use super::answer::{Answer, AtOnce};
use super::cause::{Concurrency, Gap, JobCount, Owner, OwnerKind, Restriction, Unpriced};
use super::judgement::Judgement;
use crate::cost::Resource;
use crate::text::counted;

impl Judgement {
    /// The same in words, as JSON has it.
    pub fn answer(&self) -> Answer {
        Answer {
            verdict: self.verdict,
            reasons: self.reasons.iter().map(|cause| cause.reason()).collect(),
            warnings: self.warnings.iter().map(|caution| caution.reason()).collect(),
            unchecked: self.unchecked.iter().map(Gap::to_string).collect(),
            partition: self.partition.clone(),
            qos: self.qos.clone(),
            account: self.account.clone(),
            allocation: self.allocation.clone(),
            rate: self.rate,
            cost: self.cost.clone(),
            requested_cost: self.requested_cost.clone(),
            pricing: self.pricing.clone(),
            usage: self.usage,
            array_tasks: self.array_tasks,
            preemptible: self.exposure.is_preemptible(),
            at_once: self.at_once(),
        }
    }

    pub fn at_once(&self) -> Option<AtOnce> {
        let (jobs, bound) = self.concurrency.as_ref()?;
        let because = match bound {
            Concurrency::Jobs { owner, count, counts_waiting } => {
                let noun = if *counts_waiting { "submitted job" } else { "running job" };
                format!("{owner} allows {} {count}", counted(*jobs, noun))
            }
            Concurrency::Cap { owner, scope, resource, bound } => {
                format!("{owner} allows {} {}", Resource(resource).amount(*bound), scope.label())
            }
            Concurrency::ArrayThrottle => format!("The array is limited by %{jobs}"),
        };
        Some(AtOnce { jobs: *jobs, because })
    }
}

impl fmt::Display for Owner {
    /// As the start of a sentence.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.kind, self.is_unnamed) {
            (OwnerKind::Partition, true) => f.write_str("The partition"),
            (OwnerKind::Qos, true) => f.write_str("The QoS"),
            (OwnerKind::Partition, _) => write!(f, "Partition {}", self.name),
            (OwnerKind::Qos, _) => write!(f, "QoS {}", self.name),
            (OwnerKind::Account, _) => write!(f, "Account {}", self.name),
        }
    }
}

impl fmt::Display for Restriction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.by == OwnerKind::Qos { "QoS" } else { "partition" };
        write!(f, "This {kind} is only for {}.", self.holders)
    }
}

impl fmt::Display for JobCount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::PerUser => "per user",
            Self::PerAccount => "per account",
            Self::Total => "in all",
        })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (before, name, after): (_, &str, _) = match self {
            Self::DefaultMemory => ("the default memory is not published", "", ""),
            Self::DefaultTime => ("the default time limit is not published", "", ""),
            Self::TimeLimit => ("the time limit is not published", "", ""),
            Self::SizeLimits => ("limits on a job's size are not published", "", ""),
            Self::NodeSize => ("node size is not published", "", ""),
            Self::NodeMemory => ("node memory is not published", "", ""),
            Self::NodeCount => ("the number of nodes is not published", "", ""),
            Self::OtherResources => ("generic resources other than GPUs are not published", "", ""),
            Self::LocalDisk => ("local disk size is not published", "", ""),
            Self::LargestArray => ("the largest array is not published", "", ""),
            Self::Features => ("--constraint: node features are not published", "", ""),
            Self::FeatureCounts => ("counts of nodes in --constraint are not modelled", "", ""),
            Self::GpuType(kind) => ("GPU type ", kind, ": the types are not published"),
            Self::Licence(name) => ("whether the licence ", name, " exists is not published"),
            Self::PartitionName(name) => ("--partition=", name, ": the partition's name is not published"),
            Self::QosName(name) => ("--qos=", name, ": the names of QoS are not published"),
            Self::RuleOnAccount(number) => return write!(f, "submit rule {number}, which depends on your account"),
            Self::AccountAccess => ("whether your account may use the partition", "", ""),
            Self::AccountLimits => ("your account's limits: no account is given", "", ""),
            Self::NodeName(name) => ("whether the node ", name, " exists is not published"),
            Self::Setting(what) => ("", what, ""),
            Self::Sockets => ("the nodes' sockets are not published", "", ""),
            Self::Unmodelled(option) => ("", option, " is not modelled"),
            Self::SubmitFilter(name) => ("the submit filter ", name, " may change or refuse the job"),
        };
        write!(f, "{before}{name}{after}")
    }
}

impl fmt::Display for Unpriced {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NoTariff => "no charge is published for this partition",
            Self::NoQueue => "the job's partition is not known",
            Self::NoTimeLimit => "the job has no time limit",
            Self::DefaultTimeUnknown => "the job gives no --time, and the default time limit is not published",
            Self::NodeSizeUnknown => "the job takes all that a node has, and node size is not published",
            Self::DependsOnNodes => "the tariff depends on which nodes the job gets",
            Self::GpuTypeUnknown => "no rate is published for the GPUs that the job may get",
            Self::Unread => "part of the request could not be read",
        })
    }
}
