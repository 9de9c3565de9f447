use super::{Limit, Named};
use crate::units::{Duration, Exact, Memory};

table! {
    /// A bound on each of several resources.
    pub struct Caps {
        pub cpus: Limit<u64>,
        pub mem: Limit<Memory>,
        pub nodes: Limit<u64>,
        pub gpus: Limit<u64>,
        /// Slurm's `billing`: the hourly rate.
        pub billing: Limit<u64>,
        /// Bounds on one type of GPU or another resource: `{ "gpu:a100" = 2, nvme = 100, "license:matlab" = 4 }`.
        pub other: Named<u64>,
    }
}

impl Caps {
    /// Each bound that has a value, by the name of its resource. Memory is in MiB.
    pub fn values(&self) -> Vec<(&str, u64)> {
        let fixed = [
            ("cpus", self.cpus),
            ("mem", self.mem.map(Memory::mib)),
            ("nodes", self.nodes),
            ("billing", self.billing),
            ("gpus", self.gpus),
        ];
        let fixed = fixed.into_iter().filter_map(|(name, limit)| Some((name, limit.value()?)));
        fixed.chain(self.other.iter().map(|(name, bound)| (name, *bound))).collect()
    }

    /// A quick way to tell that [`Self::values`] is empty. It names every field, so that a new one cannot be missed.
    pub(crate) fn has_values(&self) -> bool {
        let Self { cpus, mem, nodes, gpus, billing, other } = self;
        let is_set = |limit: &Limit<u64>| matches!(limit, Limit::Value(_));
        is_set(cpus) || is_set(nodes) || is_set(gpus) || is_set(billing) || mem.value().is_some() || !other.is_empty()
    }

    /// Whether any bound is stated, even as unlimited.
    pub fn is_published(&self) -> bool {
        [self.cpus, self.nodes, self.gpus].iter().any(Limit::is_published) || self.mem.is_published()
    }

    pub(super) fn lift_omitted(&mut self) {
        for limit in [&mut self.cpus, &mut self.nodes, &mut self.gpus, &mut self.billing] {
            limit.lift_if_omitted();
        }
        self.mem.lift_if_omitted();
    }
}

table! {
    /// A time limit for jobs of at least some size.
    pub struct TimeBySize {
        pub from_nodes: u64,
        pub max_time: Duration,
    }
}

table! {
    /// A multiplier on the charge, for jobs of at least some size.
    pub struct FactorBySize {
        pub from_nodes: u64,
        pub factor: Exact,
    }
}

/// What a set of caps bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    PerJob,
    PerNode,
    PerUser,
    PerAccount,
    Total,
    Minimum,
    MinutesPerJob,
    RunningMinutes,
    BudgetMinutes,
}

impl Scope {
    pub const ALL: [Self; 9] = [
        Self::PerJob,
        Self::PerNode,
        Self::PerUser,
        Self::PerAccount,
        Self::Total,
        Self::Minimum,
        Self::MinutesPerJob,
        Self::RunningMinutes,
        Self::BudgetMinutes,
    ];

    /// The key in a cluster file.
    pub fn key(self) -> &'static str {
        self.names().0
    }

    /// Words to follow an amount: "36 GPUs per user".
    pub fn label(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::PerJob => ("per_job", "per job"),
            Self::PerNode => ("per_node", "per node"),
            Self::PerUser => ("per_user", "per user"),
            Self::PerAccount => ("per_account", "per account"),
            Self::Total => ("total", "over all jobs"),
            Self::Minimum => ("minimum", "at least"),
            Self::MinutesPerJob => ("minutes_per_job", "per job"),
            Self::RunningMinutes => ("running_minutes", "over all running jobs"),
            Self::BudgetMinutes => ("budget_minutes", "in its whole budget"),
        }
    }

    /// Whether the caps bound a resource times the job's minutes.
    pub fn counts_minutes(self) -> bool {
        matches!(self, Self::MinutesPerJob | Self::RunningMinutes | Self::BudgetMinutes)
    }
}

/// The limits of a partition, a QoS or an account.
#[derive(Debug, Clone, Copy)]
pub struct Limits<'a> {
    pub max_time: Limit<Duration>,
    pub max_time_by_size: &'a [TimeBySize],
    pub budget_time: Limit<Duration>,
    pub max_jobs: Limit<u64>,
    pub max_submitted: Limit<u64>,
    pub max_jobs_per_account: Limit<u64>,
    pub max_submitted_per_account: Limit<u64>,
    pub max_jobs_total: Limit<u64>,
    pub max_submitted_total: Limit<u64>,
    pub(super) caps: [&'a Caps; Scope::ALL.len()],
}

impl<'a> Limits<'a> {
    pub fn caps(&self, scope: Scope) -> &'a Caps {
        self.caps[scope as usize]
    }

    /// The time limit of a job on so many nodes.
    pub fn max_time_for(&self, nodes: u64) -> Limit<Duration> {
        let step =
            self.max_time_by_size.iter().filter(|step| step.from_nodes <= nodes).max_by_key(|step| step.from_nodes);
        step.map_or(self.max_time, |step| Limit::Value(step.max_time))
    }
}

/// Declares a table that has the limit keys beside its own. Serde's `flatten` would spoil error messages.
macro_rules! table_with_limits {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }) => {
        table! {
            $(#[$meta])*
            pub struct $name {
                $($own)*
                /// The longest time limit that a job may have.
                pub max_time: super::Limit<crate::units::Duration>,
                /// Replaces `max_time` for larger jobs.
                pub max_time_by_size: Vec<super::TimeBySize>,
                /// The run time of all jobs ever (GrpWall).
                pub budget_time: super::Limit<crate::units::Duration>,
                /// Jobs that one user may run at once.
                pub max_jobs: super::Limit<u64>,
                /// Jobs that one user may have running or waiting.
                pub max_submitted: super::Limit<u64>,
                pub max_jobs_per_account: super::Limit<u64>,
                pub max_submitted_per_account: super::Limit<u64>,
                pub max_jobs_total: super::Limit<u64>,
                pub max_submitted_total: super::Limit<u64>,
                /// The most that one job may have (MaxTRES; a partition's MaxNodes).
                pub per_job: super::Caps,
                /// The most that a job may have on each node (MaxTRESPerNode; MaxCPUsPerNode, MaxMemPerNode).
                pub per_node: super::Caps,
                /// The most that one user's running jobs may hold (MaxTRESPU).
                pub per_user: super::Caps,
                /// The most that one account's running jobs may hold (MaxTRESPA).
                pub per_account: super::Caps,
                /// The most that all running jobs may hold (GrpTRES).
                pub total: super::Caps,
                /// The least that a job must ask for (MinTRES; a partition's MinNodes).
                pub minimum: super::Caps,
                /// Resources times minutes, for one job (MaxTRESMins).
                pub minutes_per_job: super::Caps,
                /// Resources times minutes left, for all running jobs (GrpTRESRunMins).
                pub running_minutes: super::Caps,
                /// Resources times minutes, for all jobs ever (GrpTRESMins).
                pub budget_minutes: super::Caps,
            }
        }

        impl $name {
            pub fn limits(&self) -> super::Limits<'_> {
                super::Limits {
                    max_time: self.max_time,
                    max_time_by_size: &self.max_time_by_size,
                    budget_time: self.budget_time,
                    max_jobs: self.max_jobs,
                    max_submitted: self.max_submitted,
                    max_jobs_per_account: self.max_jobs_per_account,
                    max_submitted_per_account: self.max_submitted_per_account,
                    max_jobs_total: self.max_jobs_total,
                    max_submitted_total: self.max_submitted_total,
                    caps: [
                        &self.per_job,
                        &self.per_node,
                        &self.per_user,
                        &self.per_account,
                        &self.total,
                        &self.minimum,
                        &self.minutes_per_job,
                        &self.running_minutes,
                        &self.budget_minutes,
                    ],
                }
            }

            pub(super) fn lift_omitted_limits(&mut self) {
                self.max_time.lift_if_omitted();
                self.budget_time.lift_if_omitted();
                for count in [
                    &mut self.max_jobs,
                    &mut self.max_submitted,
                    &mut self.max_jobs_per_account,
                    &mut self.max_submitted_per_account,
                    &mut self.max_jobs_total,
                    &mut self.max_submitted_total,
                ] {
                    count.lift_if_omitted();
                }
                for caps in [
                    &mut self.per_job,
                    &mut self.per_node,
                    &mut self.per_user,
                    &mut self.per_account,
                    &mut self.total,
                    &mut self.minimum,
                    &mut self.minutes_per_job,
                    &mut self.running_minutes,
                    &mut self.budget_minutes,
                ] {
                    caps.lift_omitted();
                }
            }
        }
    };
}
