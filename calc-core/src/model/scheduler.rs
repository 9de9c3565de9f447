use super::Named;
use crate::units::{Duration, Memory};

table! {
    /// Settings of the whole cluster, mostly from `slurm.conf`.
    pub struct Scheduler {
        pub version: Option<String>,
        /// What `--cluster` takes. It defaults to the cluster's id.
        pub cluster_name: Option<String>,
        /// Options that every job must give.
        pub required: Vec<RequiredOption>,
        /// What generated commands show for an account that the reader must fill in.
        pub account_placeholder: Option<String>,
        pub defaults: Defaults,
        /// A job that asks for more memory per CPU is given more CPUs.
        pub max_mem_per_cpu: Option<Memory>,
        pub max_mem_per_node: Option<Memory>,
        /// Array indices must be below this.
        pub max_array_size: Option<u64>,
        pub max_tasks_per_node: Option<u64>,
        /// The unit in which CPUs are handed out (SelectTypeParameters).
        pub allocates: AllocationUnit,
        /// True if each task has a core to itself (CR_ONE_TASK_PER_CORE).
        pub one_task_per_core: bool,
        /// How many there are of each licence.
        pub licenses: Named<u64>,
        /// True if jobs do not reserve memory, as with CR_Core.
        pub ignores_memory: bool,
        /// Whether sbatch refuses a job over a partition's limits (EnforcePartLimits). Omitted, it is not published.
        pub enforce_partition_limits: Option<EnforcePartitionLimits>,
        /// What accounting enforces (AccountingStorageEnforce). Omitted, everything.
        pub enforce: Option<Vec<Enforced>>,
        /// Submit filters (JobSubmitPlugins), whose rules only the author can add.
        pub submit_filters: Vec<String>,
    }
}

table! {
    /// What a job gets when it does not ask.
    pub struct Defaults {
        pub time: Option<Duration>,
        pub mem_per_cpu: Option<Memory>,
        /// "0" is all of a node's memory.
        pub mem_per_node: Option<Memory>,
        pub mem_per_gpu: Option<Memory>,
        pub cpus_per_gpu: Option<u32>,
    }
}

choice! {
    pub enum RequiredOption {
        Cluster,
        Account,
        Partition,
        Qos,
        Time,
        Mem,
        Gpus,
        Nodes,
    }
}

impl RequiredOption {
    /// The long name of the sbatch option.
    pub fn option(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Account => "account",
            Self::Partition => "partition",
            Self::Qos => "qos",
            Self::Time => "time",
            Self::Mem => "mem",
            Self::Gpus => "gres",
            Self::Nodes => "nodes",
        }
    }
}

choice! {
    #[derive(Default)]
    pub enum AllocationUnit {
        Cpus,
        #[default]
        Cores,
        Sockets,
        Nodes,
    }
}

choice! {
    pub enum EnforcePartitionLimits {
        All,
        Any,
        No,
    }
}

choice! {
    pub enum Enforced {
        Associations,
        Limits,
        Qos,
        Safe,
    }
}

impl Scheduler {
    /// Each level of enforcement brings those below it, as in Slurm.
    pub fn enforces(&self, what: Enforced) -> bool {
        self.enforce.as_ref().is_none_or(|levels| match what {
            Enforced::Associations => !levels.is_empty(),
            Enforced::Limits => levels.contains(&what) || levels.contains(&Enforced::Safe),
            Enforced::Qos | Enforced::Safe => levels.contains(&what),
        })
    }
}
