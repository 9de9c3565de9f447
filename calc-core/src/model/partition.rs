use super::{AllocationUnit, Defaults, FactorBySize, RequiredOption};
use crate::units::{Duration, Exact, Memory};

table_with_limits! {
    /// A queue of nodes. Its own limits hold whatever the job's QoS, unless a flag of the QoS lifts them.
    pub struct Partition {
        pub description: Option<String>,
        /// True if the name is not published, so that commands and answers leave it out.
        pub unnamed: bool,
        pub state: PartitionState,
        /// Keys of `[nodes]`. With none, node sizes are not published.
        pub nodes: Vec<String>,
        /// GPU types on offer where `nodes` cannot say: `[]` for none.
        pub gpus: Option<Vec<String>>,
        /// Keys of `[roles]`. With none, the partition is open to all.
        pub roles: Vec<String>,
        /// The only QoS that jobs may use here. Omitted, any may be used.
        pub allow_qos: Option<Vec<String>>,
        pub deny_qos: Vec<String>,
        pub allow_accounts: Option<Vec<String>>,
        pub deny_accounts: Vec<String>,
        /// A QoS whose limits replace those of the job's own, limit by limit.
        pub partition_qos: Option<String>,
        /// Options that jobs here must give, besides those that the scheduler requires.
        pub required: Vec<RequiredOption>,
        /// True if every job gets whole nodes.
        pub exclusive: bool,
        /// Replaces the scheduler's unit of allocation.
        pub allocates: Option<AllocationUnit>,
        /// These replace the scheduler's defaults.
        pub defaults: Defaults,
        /// A job that asks for more memory per CPU is given more CPUs.
        pub max_mem_per_cpu: Option<Memory>,
        /// Of several partitions that a job names, the highest tier is tried first.
        pub priority_tier: u32,
        pub preemption: Vec<Preemption>,
        pub meant_for: MeantFor,
        /// A key of `[tariffs]`. Omitted, no charge is published.
        pub tariff: Option<String>,
        /// Multiplies the charge.
        pub factor: Option<Exact>,
        /// Replaces `factor` for larger jobs.
        pub factor_by_size: Vec<FactorBySize>,
    }
}

choice! {
    #[derive(Default)]
    pub enum PartitionState {
        #[default]
        Up,
        /// Takes jobs and starts none.
        Down,
        /// Takes no jobs while it empties.
        Drain,
        /// Takes no jobs.
        Inactive,
    }
}

table! {
    /// One way in which a running job can be stopped to make room for another.
    pub struct Preemption {
        /// Who can stop it: "the nodes' owners".
        pub by: Option<String>,
        /// A job is safe for this long.
        pub after: Option<Duration>,
        /// The time between being chosen and being stopped.
        pub grace: Option<Duration>,
        pub outcome: Option<PreemptionOutcome>,
    }
}

choice! {
    pub enum PreemptionOutcome {
        Cancel,
        Requeue,
        Suspend,
    }
}

table! {
    /// Advice, not a rule: a job outside these bounds may run here, but other queues are recommended first.
    pub struct MeantFor {
        /// Memory per node.
        pub min_mem: Option<Memory>,
        pub min_nodes: Option<u64>,
        pub max_time: Option<Duration>,
    }
}

/// Splits a family's name, such as `pi_<name>`, into prefix, placeholder and suffix.
pub fn family(name: &str) -> Option<(&str, &str, &str)> {
    let (prefix, rest) = name.split_once('<')?;
    let (placeholder, suffix) = rest.split_once('>')?;
    Some((prefix, placeholder, suffix))
}

impl Partition {
    pub fn takes_jobs(&self) -> bool {
        matches!(self.state, PartitionState::Up | PartitionState::Down)
    }

    pub fn admits_qos(&self, qos: &str) -> bool {
        admits(self.allow_qos.as_deref(), &self.deny_qos, qos)
    }

    pub fn admits_account(&self, account: &str) -> bool {
        admits(self.allow_accounts.as_deref(), &self.deny_accounts, account)
    }
}

/// Slurm ignores the deny list where there is an allow list.
fn admits(allowed: Option<&[String]>, denied: &[String], name: &str) -> bool {
    let holds = |names: &[String]| names.iter().any(|listed| listed.eq_ignore_ascii_case(name));
    allowed.map_or_else(|| !holds(denied), holds)
}
