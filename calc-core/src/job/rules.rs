//! The limits that bind a job, in Slurm's order of precedence.

use super::Reason;
use super::findings::Findings;
use super::queue::{Queue, qos_label};
use crate::model::{Enforced, Limit, Limits, Qos, QosFlag, Scope};
use crate::units::Exact;

/// A partition, QoS or account, as a holder of limits.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    table: &'static str,
    name: &'a str,
    qos: Option<&'a Qos>,
    unnamed: bool,
    pub limits: Limits<'a>,
    /// Whether sbatch refuses a job over these limits, where that is published.
    pub refuses: Option<bool>,
}

impl Holder<'_> {
    pub fn is_partition(&self) -> bool {
        self.table == "partitions"
    }

    pub fn label(&self) -> String {
        match self.qos {
            Some(qos) => qos_label((self.name, qos)),
            None if self.unnamed => "The partition".into(),
            None if self.is_partition() => ["Partition ", self.name].concat(),
            None => ["Account ", self.name].concat(),
        }
    }

    /// The path of one of its keys in the cluster file.
    pub fn path(&self, key: &str) -> String {
        [self.table, self.name, key].join(".")
    }
}

/// One bound on one resource.
#[derive(Clone, Copy)]
pub(super) struct Cap<'a> {
    pub holder: &'a Holder<'a>,
    pub scope: Scope,
    pub resource: &'a str,
    pub bound: u64,
}

impl Cap<'_> {
    pub fn path(&self) -> String {
        let is_other = self.holder.limits.caps(self.scope).other.get(self.resource).is_some();
        self.holder.path(&[self.scope.key(), if is_other { ".other." } else { "." }, self.resource].concat())
    }
}

pub(super) struct Rules<'a> {
    /// Its limits always hold.
    pub partition: Holder<'a>,
    /// The partition's QoS, the job's QoS and the account. Of each limit, only the first that is set holds.
    pub ranked: Vec<Holder<'a>>,
    /// Multiplies the account's caps on a job and on all its jobs.
    limit_factor: Option<Exact>,
}

impl<'a> Rules<'a> {
    pub fn new(queue: &Queue<'a>) -> Self {
        let (name, partition) = queue.partition;
        let own = Holder {
            table: "partitions",
            name,
            qos: None,
            unnamed: partition.unnamed,
            limits: partition.limits(),
            refuses: queue.partition_refuses(),
        };
        if !queue.cluster.scheduler.enforces(Enforced::Limits) {
            return Self { partition: own, ranked: Vec::new(), limit_factor: None };
        }
        let of_partition =
            partition.partition_qos.as_deref().and_then(|name| queue.cluster.qos.get_ignoring_case(name));
        let order =
            if queue.qos_has(QosFlag::OverPartQos) { [queue.qos, of_partition] } else { [of_partition, queue.qos] };
        let order = order.iter().flatten();
        // DenyOnLimit on either QoS covers every limit, the account's too.
        let refuses = match order.clone().any(|(_, qos)| qos.has(QosFlag::DenyOnLimit)) {
            false if order.clone().all(|(_, qos)| qos.flags.is_some()) && order.clone().count() > 0 => Some(false),
            denies => denies.then_some(true),
        };
        let limit_factor = order.clone().find_map(|(_, qos)| qos.limit_factor);
        let holder = |table, name, qos, limits| Holder { table, name, qos, unnamed: false, limits, refuses };
        let qos = order.map(|(name, qos)| holder("qos", *name, Some(*qos), qos.limits()));
        let account = queue.account.map(|(name, account)| holder("accounts", name, None, account.limits()));
        Self { partition: own, ranked: qos.chain(account).collect(), limit_factor }
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder<'a>> {
        std::iter::once(&self.partition).chain(&self.ranked)
    }

    /// Whether sbatch refuses the job for a limit of a QoS or account.
    pub fn refuse_for(&self, findings: &Findings) -> bool {
        let refuses = |reason: &Reason, holder: &Holder| {
            (holder.refuses != Some(false) || reason.option == Some("array"))
                && reason.limit.as_ref().is_some_and(|limit| limit.starts_with(holder.table))
        };
        findings.reasons.iter().any(|reason| self.ranked.iter().any(|holder| refuses(reason, holder)))
    }

    /// The first QoS or account that sets a limit, with its value.
    pub fn first<T>(&self, limit: impl Fn(&Limits<'a>) -> Limit<T>) -> Option<(&Holder<'a>, T)> {
        self.ranked.iter().find_map(|holder| Some((holder, limit(&holder.limits).value()?)))
    }

    /// The holders of a limit that bind: the partition, and the first of the rest.
    pub fn binding<T>(&self, limit: impl Fn(&Limits<'a>) -> Limit<T>) -> impl Iterator<Item = (&Holder<'a>, T)> {
        let own = limit(&self.partition.limits).value().map(|value| (&self.partition, value));
        own.into_iter().chain(self.first(limit))
    }

    /// Every cap that binds.
    pub fn caps(&self) -> Vec<Cap<'_>> {
        let mut caps: Vec<Cap> = Vec::new();
        let holders: Vec<&Holder> = self.holders().collect();
        for scope in Scope::ALL {
            for &holder in &holders {
                if !holder.limits.caps(scope).has_values() {
                    continue;
                }
                for (resource, bound) in holder.limits.caps(scope).values() {
                    let replaces =
                        |cap: &Cap| cap.scope == scope && cap.resource == resource && !cap.holder.is_partition();
                    if !caps.iter().any(replaces) {
                        let scales = holder.table == "accounts" && matches!(scope, Scope::PerJob | Scope::Total);
                        let factor = self.limit_factor.filter(|factor| scales && *factor > Exact::ZERO);
                        let bound = factor.map_or(bound, |factor| (factor * bound.into()).floor());
                        caps.push(Cap { holder, scope, resource, bound });
                    }
                }
            }
        }
        caps
    }
}
