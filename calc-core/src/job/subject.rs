//! What a cause is about: the option to change, and by how much.

use super::Refusal;
use super::cause::{Cause, Caution, Conflict, NameKind, OwnerKind, Snag};
use crate::model::rules::{Label, Quantity};
use crate::model::{Limit, RequiredOption};

/// A part of a request. `Memory`, `Gres` and `Cpus` stand for every way to ask for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    Cluster,
    Partition,
    Qos,
    Account,
    Time,
    TimeMin,
    Nodes,
    Tasks,
    TasksPerNode,
    TasksPerGpu,
    Cpus,
    CpusPerGpu,
    Memory,
    Gres,
    GpusPerTask,
    Disk,
    Licences,
    Constraint,
    Array,
    NodeList,
    Exclude,
    Sockets,
    TasksPerCore,
}

impl Subject {
    /// The long name of the sbatch option.
    pub fn option(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Partition => "partition",
            Self::Qos => "qos",
            Self::Account => "account",
            Self::Time => "time",
            Self::TimeMin => "time-min",
            Self::Nodes => "nodes",
            Self::Tasks => "ntasks",
            Self::TasksPerNode => "ntasks-per-node",
            Self::TasksPerGpu => "ntasks-per-gpu",
            Self::Cpus => "cpus-per-task",
            Self::CpusPerGpu => "cpus-per-gpu",
            Self::Memory => "mem",
            Self::Gres => "gres",
            Self::GpusPerTask => "gpus-per-task",
            Self::Disk => "tmp",
            Self::Licences => "licenses",
            Self::Constraint => "constraint",
            Self::Array => "array",
            Self::NodeList => "nodelist",
            Self::Exclude => "exclude",
            Self::Sockets => "sockets-per-node",
            Self::TasksPerCore => "ntasks-per-core",
        }
    }

    pub fn is_queue(self) -> bool {
        matches!(self, Self::Partition | Self::Qos | Self::Account)
    }

    fn of_resource(resource: &str) -> Self {
        match resource {
            "cpus" | "billing" => Self::Cpus,
            "mem" => Self::Memory,
            "nodes" => Self::Nodes,
            "tmp_disk" => Self::Disk,
            name if name.starts_with("license:") => Self::Licences,
            _ => Self::Gres,
        }
    }

    fn of_owner(kind: OwnerKind) -> Self {
        match kind {
            OwnerKind::Partition => Self::Partition,
            OwnerKind::Qos => Self::Qos,
            OwnerKind::Account => Self::Account,
        }
    }
}

/// What was asked and what a limit allows, in one unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breach {
    /// `u64::MAX` if it is unlimited.
    pub asked: u64,
    pub allowed: u64,
}

impl Cause {
    pub fn subject(&self) -> Option<Subject> {
        Some(match self {
            Self::Conflict(conflict) => conflict.subject(),
            Self::Refused(refusal) => refusal.subject()?,
            Self::Diverted(_) => Subject::Partition,
            Self::Cut(cut) => subject_of(cut.quantity),
            Self::MissingOption { option, .. } => match option {
                RequiredOption::Cluster => Subject::Cluster,
                RequiredOption::Account => Subject::Account,
                RequiredOption::Partition => Subject::Partition,
                RequiredOption::Qos => Subject::Qos,
                RequiredOption::Time => Subject::Time,
                RequiredOption::Mem => Subject::Memory,
                RequiredOption::Gpus => Subject::Gres,
                RequiredOption::Nodes => Subject::Nodes,
            },
            Self::UnknownName { kind, .. } => match kind {
                NameKind::Partition => Subject::Partition,
                NameKind::Qos => Subject::Qos,
                NameKind::Account => Subject::Account,
                NameKind::GpuType => Subject::Gres,
                NameKind::Feature => Subject::Constraint,
                NameKind::Licence => Subject::Licences,
            },
            Self::OtherCluster { .. } => Subject::Cluster,
            Self::BadConstraint(_) | Self::NoNodeWithFeatures(_) => Subject::Constraint,
            Self::NoDefaultPartition
            | Self::DefaultPartitionUnknown
            | Self::PartitionClosed { .. }
            | Self::NoSuitableNode(_) => Subject::Partition,
            Self::DefaultQosUnknown
            | Self::QosNotInPartition { .. }
            | Self::QosNotInAccount { .. }
            | Self::NeedsReservation => Subject::Qos,
            Self::AccountNeeded { .. } | Self::AccountNotInPartition { .. } | Self::NoAssociation { .. } => {
                Subject::Account
            }
            Self::Restricted(restriction) => Subject::of_owner(restriction.by),
            Self::OverCap { scope, .. } if scope.counts_minutes() => Subject::Time,
            Self::OverCap { resource, .. }
            | Self::NodeTooSmall { resource, .. }
            | Self::NodeSizeUnknown { resource, .. } => Subject::of_resource(resource),
            Self::PartitionTooSmall { resource, .. } => Subject::of_resource(resource),
            Self::OverTime { .. } => Subject::Time,
            Self::TooManyJobs { .. } | Self::ArrayTooLarge { .. } => Subject::Array,
            Self::NoJobRuns { .. } => return None,
            Self::TooManyLicences { .. } => Subject::Licences,
            Self::OverNodeMemory { .. } => Subject::Memory,
            Self::UnequalMinimums { .. } | Self::TooFewNodes { .. } | Self::NeedsMoreNodes { .. } => Subject::Nodes,
            Self::TooFewGpusForNodes { .. } | Self::GpuTypeAsGres(_) => Subject::Gres,
            Self::TooFewSuitableNodes { .. } | Self::TooFewTasksForNodes { .. } => Subject::Tasks,
            Self::UnknownNode { is_excluded: true, .. } | Self::AllNodesExcluded(_) => Subject::Exclude,
            Self::UnknownNode { .. } | Self::NodeNotInPartition { .. } => Subject::NodeList,
            Self::NoNodeOfShape(_) => Subject::Sockets,
            Self::TooManyArrayTasks { .. } => Subject::Array,
            Self::QosOnlyForPartition(_) => Subject::Qos,
            Self::GpusOnlyPerNode | Self::Stuck { snag: Snag::Gpus | Snag::Shards | Snag::GpusPerSocket, .. } => {
                Subject::Gres
            }
            Self::Stuck { snag: Snag::Memory, .. } => Subject::Memory,
            Self::Stuck { snag: Snag::NamedNodes, .. } => Subject::NodeList,
            Self::Stuck { .. } => Subject::Cpus,
            Self::RestsOn(_) | Self::MayBeRefused(_) => return None,
        })
    }

    /// Present where [`Self::limit`] is, unless that is a rule which compares no amount.
    pub fn breach(&self) -> Option<Breach> {
        let (asked, allowed) = match *self {
            Self::Refused(ref refusal) => refusal.amounts?,
            Self::Cut(cut) => (cut.asked, cut.given),
            Self::OverCap { amount, bound, .. } => (amount, bound),
            Self::OverTime { asked: Limit::Value(asked), allowed, .. } => (asked, allowed.minutes()),
            Self::OverTime { allowed, .. } => (u64::MAX, allowed.minutes()),
            Self::TooManyJobs { asked, allowed, .. } | Self::OverNodeMemory { asked, allowed, .. } => (asked, allowed),
            Self::TooManyArrayTasks { asked, allowed } => (asked, allowed),
            Self::NoJobRuns { .. } => (1, 0),
            Self::TooManyLicences { asked, count, .. } => (asked, count),
            Self::ArrayTooLarge { index, highest } => (index, highest),
            Self::PartitionTooSmall { asked, has, .. } | Self::TooFewNodes { asked, has, .. } => (asked, has),
            Self::NodeTooSmall { needs, has, .. } => (needs, has),
            _ => return None,
        };
        Some(Breach { asked, allowed })
    }

    /// True if asking for more, of anything, cannot mend it. Part of a job can break such a rule.
    pub fn is_upper_bound(&self) -> bool {
        match self {
            Self::Refused(refusal) => refusal.is_final,
            Self::OverCap { scope, .. } => *scope != crate::model::Scope::Minimum && !scope.counts_minutes(),
            Self::PartitionClosed { .. }
            | Self::NoNodeWithFeatures(_)
            | Self::NoSuitableNode(_)
            | Self::TooFewSuitableNodes { .. } => true,
            _ => self.breach().is_some(),
        }
    }

    /// True if it says only that the data cannot decide.
    pub fn is_undecided(&self) -> bool {
        if let Self::Refused(refusal) = self {
            return !refusal.is_certain;
        }
        matches!(
            self,
            Self::DefaultPartitionUnknown
                | Self::DefaultQosUnknown
                | Self::AccountNeeded { .. }
                | Self::NodeSizeUnknown { .. }
                | Self::RestsOn(_)
                | Self::MayBeRefused(_)
        )
    }

    /// True if the queue does not admit the job, whatever its size.
    pub fn bars_the_queue(&self) -> bool {
        matches!(
            self,
            Self::Diverted(_)
                | Self::QosNotInPartition { .. }
                | Self::QosNotInAccount { .. }
                | Self::QosOnlyForPartition(_)
                | Self::AccountNotInPartition { .. }
                | Self::NoAssociation { .. }
                | Self::PartitionClosed { .. }
        )
    }
}

impl Caution {
    pub fn subject(&self) -> Option<Subject> {
        Some(match self {
            Self::Restricted(restriction) => Subject::of_owner(restriction.by),
            Self::DefaultPartition(_) | Self::SentOn { .. } => Subject::Partition,
            Self::DefaultQos(_) => Subject::Qos,
            Self::DefaultTime(_) | Self::UsedOverLimit { .. } => Subject::Time,
            Self::DefaultMemory(_) => Subject::Memory,
            Self::DefaultCpusPerGpu(_) | Self::MoreCpus { .. } => Subject::Cpus,
            Self::FewerNodes { .. } => Subject::Nodes,
            Self::TooManyTasks { .. } => Subject::TasksPerNode,
            Self::RateVaries(Some(_)) => Subject::Gres,
            Self::RateVaries(None) | Self::Preemptible(_) | Self::MayPend | Self::Rule(_) => return None,
            Self::Cut(cut) => subject_of(cut.quantity),
            Self::OtherRelease { .. } | Self::ReleasesDiffer { .. } => return None,
        })
    }
}

impl Conflict {
    fn subject(self) -> Subject {
        match self {
            Self::CpusPerGpuAndPerTask | Self::CpusPerGpuWithoutGpus => Subject::CpusPerGpu,
            Self::MemoryPerGpuWithoutGpus => Subject::Memory,
            Self::GpusAndGpusPerNode | Self::FewerGpusThanNodes => Subject::Gres,
            Self::TasksPerGpuAndOthers | Self::TasksOverTasksPerGpu | Self::TasksPerGpuWithoutCount => {
                Subject::TasksPerGpu
            }
            Self::GpusAndGpusPerTask | Self::GpusPerTaskWithoutTasks | Self::GpusPerNodeAndPerTask => {
                Subject::GpusPerTask
            }
            Self::TasksOverNodes => Subject::Tasks,
            Self::TimeMinOverLimit => Subject::TimeMin,
            Self::TasksOverThreads => Subject::TasksPerCore,
            Self::NodeNamedAndExcluded | Self::MoreNamedThanNodes => Subject::NodeList,
            Self::GpusPerSocketWithoutSockets | Self::ShardsAndGpus | Self::TypedAndUntypedGpus => Subject::Gres,
        }
    }
}

impl Refusal {
    pub fn subject(&self) -> Option<Subject> {
        let of_option = self
            .option
            .as_deref()
            .and_then(|name| if name == "gres" { Some(Quantity::GpusPerNode) } else { Quantity::of_option(name) });
        self.quantity.or(of_option).map(subject_of).or(match self.label {
            Some(Label::Partition) => Some(Subject::Partition),
            Some(Label::Qos) => Some(Subject::Qos),
            Some(Label::Account) => Some(Subject::Account),
            Some(Label::Feature) => Some(Subject::Constraint),
            Some(Label::GpuType) => Some(Subject::Gres),
            _ => None,
        })
    }
}

fn subject_of(quantity: Quantity) -> Subject {
    use Quantity::*;
    match quantity {
        Time => Subject::Time,
        TimeMin => Subject::TimeMin,
        Nodes | MaxNodes => Subject::Nodes,
        Tasks | TasksPerCore => Subject::Tasks,
        TasksPerNode => Subject::TasksPerNode,
        TasksPerGpu => Subject::TasksPerGpu,
        Cpus | CpusPerNode | CpusPerTask | CpusPerGpu | ThreadsPerCore => Subject::Cpus,
        Mem | MemPerNode | MemPerCpu | MemPerGpu => Subject::Memory,
        Gpus | GpusPerNode | GpusPerTask | Gres => Subject::Gres,
        Disk => Subject::Disk,
        ArrayTasks => Subject::Array,
        Licence => Subject::Licences,
    }
}
