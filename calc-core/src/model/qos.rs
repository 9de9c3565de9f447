use super::{FactorBySize, MeantFor, Named, Preemption};
use crate::units::Exact;

table_with_limits! {
    /// A quality of service. Its limits replace the account's, limit by limit.
    pub struct Qos {
        pub description: Option<String>,
        /// True if the name is not published, so that commands and answers leave it out.
        pub unnamed: bool,
        /// Slurm's flags. Omitted, it is not published whether a job over a limit is refused or waits.
        pub flags: Option<Vec<QosFlag>>,
        /// Keys of `[roles]`. With none, the QoS is open to all.
        pub roles: Vec<String>,
        pub preemption: Vec<Preemption>,
        pub meant_for: MeantFor,
        /// Multiplies the charge (UsageFactor).
        pub factor: Option<Exact>,
        /// Multiplies the account's `per_job` and `total` (LimitFactor).
        pub limit_factor: Option<Exact>,
        /// Replaces `factor` for larger jobs.
        pub factor_by_size: Vec<FactorBySize>,
    }
}

/// The flags of a QoS that bear on a verdict, spelled as Slurm spells them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum QosFlag {
    DenyOnLimit,
    #[serde(rename = "OverPartQOS")]
    OverPartQos,
    PartitionTimeLimit,
    PartitionMinNodes,
    PartitionMaxNodes,
    RequiresReservation,
    UsageFactorSafe,
}

impl Qos {
    pub fn has(&self, flag: QosFlag) -> bool {
        self.flags.as_ref().is_some_and(|flags| flags.contains(&flag))
    }
}

table_with_limits! {
    /// A typical user's association with an account.
    pub struct Account {
        pub description: Option<String>,
        /// The only QoS that the account may use. Omitted, it may use any.
        pub qos: Option<Vec<String>>,
        pub default_qos: Option<String>,
        /// Associations with single partitions, each of which replaces this one there.
        pub partitions: Named<Account>,
        /// True if the account can use no partition but those under `partitions`.
        pub only_listed_partitions: bool,
    }
}

impl Account {
    pub fn admits_qos(&self, qos: &str) -> bool {
        self.qos.as_ref().is_none_or(|names| names.iter().any(|name| name.eq_ignore_ascii_case(qos)))
    }

    /// The association that applies in a partition, if the account can use it.
    pub fn in_partition(&self, partition: &str) -> Option<&Self> {
        self.partitions.get(partition).or((!self.only_listed_partitions).then_some(self))
    }
}
