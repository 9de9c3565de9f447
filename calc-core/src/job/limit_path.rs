//! Which limit of the cluster file a job breaks.

use super::cause::{Cause, JobCount, NodeBound, Owner, OwnerKind, TimeBound};
use crate::cost::Resource;

/// A path such as `qos.high.per_job.cpus`, in pieces that can be compared without joining them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct LimitPath<'a> {
    resource: &'a str,
    key: &'a str,
    ending: &'a str,
    table: &'a str,
    name: &'a str,
    is_other: bool,
}

impl Cause {
    /// The path of the broken limit in the cluster file: `qos.high.max_time`.
    pub fn limit(&self) -> Option<String> {
        match self {
            Self::Refused(refusal) => return Some(format!("rules.{}", refusal.rule.number)),
            Self::Cut(cut) => return Some(format!("rules.{}", cut.rule)),
            _ => {}
        }
        let LimitPath { resource, key, ending, table, name, is_other } = self.limit_path()?;
        let key = [key, ending].concat();
        let mut steps = vec![table, name, &key, if is_other { "other" } else { "" }, resource];
        steps.retain(|step| !step.is_empty());
        Some(steps.join("."))
    }

    /// Of Slurm's own limits only.
    pub(super) fn limit_path(&self) -> Option<LimitPath<'_>> {
        let of_scheduler = |key| LimitPath { table: "scheduler", key, ..LimitPath::default() };
        Some(match self {
            Self::OverCap { owner, scope, resource, whose, is_other, .. } => {
                LimitPath { resource, ending: whose.minutes_ending(), is_other: *is_other, ..owner.path(scope.key()) }
            }
            Self::OverTime { owner, bound, .. } => owner.path(match bound {
                TimeBound::MaxTime => "max_time",
                TimeBound::BySize => "max_time_by_size",
                TimeBound::Budget => "budget_time",
            }),
            Self::TooManyJobs { owner, count, .. } => {
                LimitPath { ending: count.key_ending(), ..owner.path("max_submitted") }
            }
            Self::NoJobRuns { owner, count } => LimitPath { ending: count.key_ending(), ..owner.path("max_jobs") },
            Self::TooManyLicences { name, .. } => LimitPath { resource: name, ..of_scheduler("licenses") },
            Self::TooManyArrayTasks { .. } => of_scheduler("max_array_tasks"),
            Self::ArrayTooLarge { .. } => of_scheduler("max_array_size"),
            Self::OverNodeMemory { partition, is_own: true, .. } => {
                LimitPath { resource: "mem", ..partition.path("per_node") }
            }
            Self::OverNodeMemory { .. } => of_scheduler("max_mem_per_node"),
            Self::PartitionTooSmall { partition, .. } | Self::TooFewNodes { partition, .. } => partition.path("nodes"),
            Self::NodeTooSmall { partition, bound, resource, .. } => {
                let key = if Resource(resource).is_gpu() { "gpus" } else { resource };
                match bound {
                    NodeBound::CpuCap => LimitPath { resource: "cpus", ..partition.path("per_node") },
                    NodeBound::SocketCap => partition.path("max_cpus_per_socket"),
                    NodeBound::Group(name) => LimitPath { table: "nodes", name, key, ..LimitPath::default() },
                    NodeBound::Partition => partition.path(key),
                }
            }
            _ => return None,
        })
    }
}

impl Owner {
    fn path<'a>(&'a self, key: &'a str) -> LimitPath<'a> {
        let table = match self.kind {
            OwnerKind::Partition => "partitions",
            OwnerKind::Qos => "qos",
            OwnerKind::Account => "accounts",
        };
        LimitPath { table, name: &self.name, key, ..LimitPath::default() }
    }
}

impl JobCount {
    fn minutes_ending(self) -> &'static str {
        if self == Self::PerUser {
            "_per_user"
        } else if self == Self::Total {
            ""
        } else {
            "_per_account"
        }
    }

    fn key_ending(self) -> &'static str {
        match self {
            Self::PerUser => "",
            Self::PerAccount => "_per_account",
            Self::Total => "_total",
        }
    }
}
