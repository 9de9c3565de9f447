//! Keys of the cluster file that the released types have no field for. Each table here lies over the one of its name.

use super::{Caps, Named};
use crate::units::Memory;

table! {
    #[non_exhaustive]
    pub struct Extras {
        pub scheduler: SchedulerExtras,
        pub nodes: Named<NodeExtras>,
        pub partitions: Named<PartitionExtras>,
        pub qos: Named<QosExtras>,
        /// Settings that may change an answer and that the file cannot describe.
        pub not_checked: Named<NotChecked>,
        /// The centre's own submit rules. A cluster file has them in another form.
        #[cfg_attr(feature = "schema", schemars(skip))]
        pub rules: Vec<super::rules::Rule>,
        pub verified: Option<Verified>,
    }
}

table! {
    /// The last result of `clusterbook verify --record`.
    #[non_exhaustive]
    pub struct Verified {
        pub date: Option<crate::units::Date>,
        /// On so many of `jobs`, the cluster's own Slurm answered as this file does.
        pub agree: u32,
        pub jobs: u32,
        /// Of the data that was checked. With other data, the result is not shown.
        pub checksum: String,
    }
}

table! {
    #[non_exhaustive]
    pub struct SchedulerExtras {
        /// The most tasks in one array (max_array_tasks, or MaxJobCount if that is less).
        pub max_array_tasks: Option<u64>,
        /// True if GPUs can be asked for only on each node, as with select/linear and select/cons_res.
        pub only_gpus_per_node: bool,
        /// True if `licenses` lists those that the database holds too.
        pub lists_all_licenses: bool,
        /// The `submit_filters` that `[[rules]]` describe in full, which answers then do not name as not checked.
        pub rules_cover: Vec<String>,
        /// True if one job's shards may come from several GPUs of a node (MULTIPLE_SHARING_GRES_PJ).
        pub shards_span_gpus: bool,
        /// True if sbatch takes a job whose `--prefer` no node meets (ignore_prefer_validation).
        pub takes_any_preference: bool,
    }
}

table! {
    #[non_exhaustive]
    pub struct NodeExtras {
        /// CPUs that are kept for the system, besides `cpus` (CoreSpecCount, CpuSpecList).
        pub reserved_cpus: u32,
        /// Memory that is kept for the system, besides `mem` (MemSpecLimit).
        pub reserved_mem: Option<Memory>,
        /// Keys of `gres` that jobs do not use up, and are not charged for (no_consume).
        pub not_consumed: Vec<String>,
    }
}

table! {
    #[non_exhaustive]
    pub struct PartitionExtras {
        /// The most CPUs that jobs may have on each socket (MaxCPUsPerSocket).
        pub max_cpus_per_socket: Option<u32>,
        /// The partition that takes this one's jobs while it is drained or inactive.
        pub alternate: Option<String>,
        /// Tariffs that replace `tariff` on some of its node groups: `{ fat = "large-memory" }`.
        pub node_tariffs: Named<String>,
    }
}

table! {
    #[non_exhaustive]
    pub struct QosExtras {
        /// Of several QoS that a job names, the highest is tried first.
        pub priority: u32,
        /// True if no job may ask for it, as with a partition's QoS that is Relative.
        pub only_for_partition: bool,
        /// Resources times minutes left, for one user's running jobs (MaxTRESRunMinsPU).
        pub running_minutes_per_user: Caps,
        /// The same for one account's (MaxTRESRunMinsPA).
        pub running_minutes_per_account: Caps,
        /// A key of `[tariffs]`, which replaces that of the partition and its nodes.
        pub tariff: Option<String>,
        /// Replaces the tariff's: a shorter job is charged for this long.
        pub minimum_time: Option<crate::units::Duration>,
    }
}

impl QosExtras {
    pub fn changes_price(&self) -> bool {
        self.tariff.is_some() || self.minimum_time.is_some()
    }
}

table! {
    /// Something that answers must admit to, for the jobs that meet every condition given.
    #[non_exhaustive]
    pub struct NotChecked {
        /// What readers see after "Not checked".
        pub what: String,
        pub partitions: Vec<String>,
        pub qos: Vec<String>,
        pub accounts: Vec<String>,
        /// The job gets more than any one of these amounts: `{ gpus = 0 }`, `{ nodes = 1 }`. Memory is in MiB.
        pub above: Named<u64>,
        pub effect: Effect,
    }
}

choice! {
    /// What a setting that is not checked can do to a job.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Effect {
        /// It can only stop a job, so it is named where the job would otherwise run.
        #[default]
        MayStop,
        /// It can also let a job through, so it is named on every answer.
        MayChange,
        /// The verdict depends on it.
        Decides,
        /// The partition's lists of accounts may cover an account that they do not name, so the verdict of one depends.
        CoversAccounts,
        /// It is known not to matter.
        Nothing,
    }
}
