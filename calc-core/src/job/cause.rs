//! Why an answer is what it is, as data. `words.rs` alone puts these into English.

use crate::model::{Limit, PartitionState, Preemption, Release, RequiredOption, Scope};
use crate::units::{Duration, Memory};

/// A rule that a job breaks, or what its verdict depends on. Memory is in MiB, and time in minutes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    Conflict(Conflict),
    /// By one of the centre's own rules.
    Refused(Box<super::Refusal>),
    /// A rule sends the job from the queue that was asked about to another.
    Diverted(Box<super::Action>),
    /// In the queue that was asked about, a rule leaves the job less than it needs.
    Cut(super::Cut),
    MissingOption {
        option: RequiredOption,
        cluster: String,
    },
    OtherCluster {
        asked: String,
        own: String,
    },
    UnknownName {
        kind: NameKind,
        typed: String,
        known: Vec<String>,
    },
    /// `--gres=a100:1`, with the type.
    GpuTypeAsGres(String),
    BadConstraint(String),
    NoDefaultPartition,
    DefaultPartitionUnknown,
    DefaultQosUnknown,
    AccountNeeded {
        partition: Owner,
        allowed: Vec<String>,
    },
    PartitionClosed {
        partition: Owner,
        state: PartitionState,
    },
    QosNotInPartition {
        partition: Owner,
        qos: String,
        allowed: Vec<String>,
    },
    QosNotInAccount {
        account: String,
        qos: String,
    },
    AccountNotInPartition {
        partition: Owner,
        account: String,
    },
    NoAssociation {
        account: String,
        partition: String,
    },
    NeedsReservation,
    Restricted(Restriction),
    /// `amount` is `u64::MAX` for the resource-minutes of a job with no time limit.
    OverCap {
        owner: Owner,
        scope: Scope,
        resource: String,
        /// Whose running jobs share a cap of `Scope::RunningMinutes`.
        whose: JobCount,
        is_other: bool,
        bound: u64,
        amount: u64,
        stage: Stage,
    },
    /// `may_shrink` is true if backfill can shorten the job towards `--time-min`.
    OverTime {
        owner: Owner,
        bound: TimeBound,
        asked: Limit<u64>,
        allowed: Duration,
        may_shrink: bool,
    },
    TooManyJobs {
        owner: Owner,
        count: JobCount,
        asked: u64,
        allowed: u64,
    },
    NoJobRuns {
        owner: Owner,
        count: JobCount,
    },
    TooManyLicences {
        name: String,
        asked: u64,
        count: u64,
    },
    ArrayTooLarge {
        index: u64,
        highest: u64,
    },
    /// MaxMemPerNode: the partition's own, or else the scheduler's.
    OverNodeMemory {
        partition: Owner,
        is_own: bool,
        asked: u64,
        allowed: u64,
    },
    UnequalMinimums {
        partition: String,
        nodes: u64,
    },
    TooFewGpusForNodes {
        partition: Owner,
        nodes: u64,
    },
    PartitionTooSmall {
        partition: Owner,
        resource: &'static str,
        asked: u64,
        has: u64,
    },
    NoNodeWithFeatures(Owner),
    TooFewNodes {
        partition: Owner,
        asked: u64,
        has: u64,
        counts_suitable: bool,
    },
    /// `also_needs` is the default memory per CPU, which a job that asks for memory per GPU must find too.
    NodeTooSmall {
        partition: Owner,
        bound: NodeBound,
        resource: String,
        needs: u64,
        has: u64,
        also_needs: Option<Memory>,
    },
    NeedsMoreNodes {
        needs: u64,
        most: u64,
    },
    TooFewSuitableNodes {
        partition: Owner,
        asked: Vec<(&'static str, u64)>,
    },
    NoSuitableNode(Owner),
    NodeSizeUnknown {
        owner: Owner,
        resource: String,
        bound: u64,
    },
    UnknownNode {
        name: String,
        is_excluded: bool,
    },
    NodeNotInPartition {
        partition: Owner,
        name: String,
    },
    AllNodesExcluded(Owner),
    /// `--sockets-per-node`, `--cores-per-socket` or `--threads-per-core` is more than any node has.
    NoNodeOfShape(Owner),
    TooFewTasksForNodes {
        partition: Owner,
        nodes: u64,
    },
    TooManyArrayTasks {
        asked: u64,
        allowed: u64,
    },
    QosOnlyForPartition(String),
    /// The cluster counts GPUs only on each node.
    GpusOnlyPerNode,
    /// sbatch takes the job, and the scheduler then cannot lay it out: on any nodes, or on some that it may choose.
    Stuck {
        snag: Snag,
        is_certain: bool,
    },
    /// A setting that the cluster file names under `not_checked`, in its words.
    RestsOn(String),
    /// An option, as typed, that is not modelled and for which Slurm often refuses a job.
    MayBeRefused(String),
}

/// Why a job that passes sbatch's test of the nodes does not start on them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Snag {
    Tasks,
    UnevenTasks,
    Cores,
    Memory,
    Gpus,
    Shards,
    GpusPerSocket,
    /// The first QoS or partition of a list holds the job, and with it the nodes that it names.
    NamedNodes,
}

/// Something to know of a job that does not change its verdict.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Caution {
    /// One of the centre's own rules changed the job, or warns of it.
    Rule(Box<super::Action>),
    Cut(super::Cut),
    Preemptible(Preemption),
    Restricted(Restriction),
    MayPend,
    DefaultPartition(String),
    DefaultQos(String),
    DefaultTime(Option<Duration>),
    DefaultMemory(super::MemoryRequest),
    DefaultCpusPerGpu(u64),
    FewerNodes {
        tasks: u64,
        nodes: u64,
    },
    MoreCpus {
        asked: u64,
        given: u64,
        because: Growth,
    },
    TooManyTasks {
        tasks: u64,
        allowed: u64,
    },
    /// With a type of GPU that would fix the rate, if that is what it depends on.
    RateVaries(Option<String>),
    UsedOverLimit {
        used: Duration,
        limit: Duration,
    },
    /// A closed partition's jobs go to its alternate.
    SentOn {
        from: String,
        to: String,
    },
    /// The cluster's release is older or newer than all that the engine knows.
    OtherRelease {
        release: Release,
        judged_as: Release,
    },
    /// The cluster's release is not published, and these would give another answer.
    ReleasesDiffer {
        releases: Vec<Release>,
        verdict: super::Verdict,
        rate: Option<super::Range>,
    },
}

/// What was not checked, because it is not published or not modelled.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gap {
    DefaultMemory,
    DefaultTime,
    TimeLimit,
    SizeLimits,
    NodeSize,
    NodeMemory,
    NodeCount,
    OtherResources,
    LocalDisk,
    LargestArray,
    Features,
    FeatureCounts,
    GpuType(String),
    Licence(String),
    PartitionName(String),
    QosName(String),
    AccountAccess,
    AccountLimits,
    /// The number of a rule that asks for the account, which is not known.
    RuleOnAccount(usize),
    /// An option, as typed.
    Unmodelled(String),
    SubmitFilter(String),
    /// A setting that the cluster file names under `not_checked`, in its words.
    Setting(String),
    Sockets,
    NodeName(String),
}

impl Gap {
    /// True if the job names something that the cluster may not have at all.
    pub fn may_not_exist(&self) -> bool {
        matches!(self, Self::GpuType(_) | Self::Licence(_) | Self::Features | Self::OtherResources)
    }
}

/// Why a job has no cost, or only a least one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unpriced {
    NoTariff,
    NoQueue,
    NoTimeLimit,
    DefaultTimeUnknown,
    NodeSizeUnknown,
    GpuTypeUnknown,
    /// The partition's nodes have tariffs of their own, and no one of them is certain.
    DependsOnNodes,
    /// Part of the request could not be read.
    Unread,
}

/// A partition, QoS or account that sets a limit.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Owner {
    pub kind: OwnerKind,
    pub name: String,
    pub is_unnamed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum OwnerKind {
    Partition,
    Qos,
    Account,
}

/// A queue that is kept for `holders`: "contributors".
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restriction {
    pub by: OwnerKind,
    pub holders: String,
    /// True if the user is known to be among them.
    pub is_held: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    Partition,
    Qos,
    Account,
    GpuType,
    Feature,
    Licence,
}

/// Options that exclude each other, or whose counts disagree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conflict {
    CpusPerGpuAndPerTask,
    MemoryPerGpuWithoutGpus,
    CpusPerGpuWithoutGpus,
    GpusAndGpusPerNode,
    FewerGpusThanNodes,
    TasksPerGpuAndOthers,
    TasksOverTasksPerGpu,
    TasksPerGpuWithoutCount,
    GpusAndGpusPerTask,
    GpusPerTaskWithoutTasks,
    GpusPerNodeAndPerTask,
    TasksOverNodes,
    TimeMinOverLimit,
    TasksOverThreads,
    NodeNamedAndExcluded,
    MoreNamedThanNodes,
    GpusPerSocketWithoutSockets,
    ShardsAndGpus,
    TypedAndUntypedGpus,
}

/// When a cap is found to be broken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    Request,
    EveryPlacement,
    SomePlacements,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeBound {
    MaxTime,
    BySize,
    Budget,
}

/// Whose jobs a limit on their number counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum JobCount {
    PerUser,
    PerAccount,
    Total,
}

/// What bounds a job on one node.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeBound {
    /// The size of the nodes of this group.
    Group(String),
    /// What the partition says of nodes that are not described.
    Partition,
    /// MaxCPUsPerNode.
    CpuCap,
    /// MaxCPUsPerSocket.
    SocketCap,
}

/// Why a job gets more CPUs than it asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Growth {
    WholeNodes,
    MemoryPerCpu(Memory),
    TasksPerNode,
    OneOnEachNode,
    WholeCores,
}

/// The tightest bound on how many such jobs run at once.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concurrency {
    Jobs { owner: Owner, count: JobCount, counts_waiting: bool },
    Cap { owner: Owner, scope: Scope, resource: String, bound: u64 },
    ArrayThrottle,
}
