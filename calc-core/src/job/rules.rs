//! The limits that bind a job, in Slurm's order of precedence (`acct_policy_set_qos_order`, `_acct_policy_validate`;
//! the recordings of `qoslab`).

use super::findings::Findings;
use super::queue::Queue;
use super::{Cause, JobCount, Owner, OwnerKind, Stage};
use crate::model::{Enforced, Limit, Limits, QosExtras, QosFlag, Scope};
use crate::units::Exact;

/// A partition, QoS or account, as a holder of limits.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    kind: OwnerKind,
    name: &'a str,
    unnamed: bool,
    pub limits: Limits<'a>,
    extras: Option<&'a QosExtras>,
    /// Whether sbatch refuses a job over these limits, where that is published.
    pub refuses: Option<bool>,
}

impl Holder<'_> {
    pub fn is_partition(&self) -> bool {
        self.kind == OwnerKind::Partition
    }

    pub fn owner(&self) -> Owner {
        Owner { kind: self.kind, name: self.name.into(), is_unnamed: self.unnamed }
    }
}

/// One bound on one resource.
#[derive(Clone, Copy)]
pub(super) struct Cap<'a> {
    pub holder: &'a Holder<'a>,
    pub scope: Scope,
    whose: JobCount,
    is_other: bool,
    pub resource: &'a str,
    pub bound: u64,
}

impl Cap<'_> {
    pub fn broken(&self, amount: u64, stage: Stage) -> Cause {
        let Self { holder, scope, whose, is_other, resource, bound } = *self;
        Cause::OverCap {
            owner: holder.owner(),
            scope,
            resource: resource.into(),
            whose,
            is_other,
            bound,
            amount,
            stage,
        }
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
    /// sbatch holds a job only to the first QoS of a list, so the limits of a later one never refuse it.
    pub fn new(queue: &Queue<'a>, is_later_qos: bool) -> Self {
        let (name, partition) = queue.partition;
        let own = Holder {
            kind: OwnerKind::Partition,
            name,
            unnamed: partition.unnamed,
            limits: partition.limits(),
            extras: None,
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
            _ if is_later_qos => Some(false),
            false if order.clone().all(|(_, qos)| qos.flags.is_some()) && order.clone().count() > 0 => Some(false),
            denies => denies.then_some(true),
        };
        let limit_factor = order.clone().find_map(|(_, qos)| qos.limit_factor);
        let holder = |kind, name, unnamed, limits| {
            let extras = queue.cluster.extras.qos.get(name).filter(|_| kind == OwnerKind::Qos);
            Holder { kind, name, unnamed, limits, extras, refuses }
        };
        let qos = order.map(|(name, qos)| holder(OwnerKind::Qos, *name, qos.unnamed, qos.limits()));
        let account = queue.account.map(|(name, account)| holder(OwnerKind::Account, name, false, account.limits()));
        Self { partition: own, ranked: qos.chain(account).collect(), limit_factor }
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder<'a>> {
        std::iter::once(&self.partition).chain(&self.ranked)
    }

    /// Whether sbatch refuses the job for a limit of a QoS or account.
    pub fn refuse_for(&self, findings: &Findings) -> bool {
        let refuses = self.ranked.iter().any(|holder| holder.refuses != Some(false));
        findings.reasons.iter().any(|cause| match cause {
            Cause::TooManyJobs { owner, .. } => owner.kind != OwnerKind::Partition,
            Cause::OverCap { owner, .. } | Cause::OverTime { owner, .. } | Cause::NoJobRuns { owner, .. } => {
                refuses && owner.kind != OwnerKind::Partition
            }
            _ => false,
        })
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
        let shared = [JobCount::PerUser, JobCount::PerAccount].map(|whose| (Scope::RunningMinutes, whose));
        for (scope, whose) in Scope::ALL.map(|scope| (scope, JobCount::Total)).into_iter().chain(shared) {
            for &holder in &holders {
                let own = match whose {
                    JobCount::Total => Some(holder.limits.caps(scope)),
                    JobCount::PerUser => holder.extras.map(|extras| &extras.running_minutes_per_user),
                    JobCount::PerAccount => holder.extras.map(|extras| &extras.running_minutes_per_account),
                };
                let Some(own) = own.filter(|own| own.has_values()) else { continue };
                for (resource, bound) in own.values() {
                    let replaces = |cap: &Cap| {
                        (cap.scope, cap.whose, cap.resource) == (scope, whose, resource) && !cap.holder.is_partition()
                    };
                    if !caps.iter().any(replaces) {
                        let scales = holder.kind == OwnerKind::Account && matches!(scope, Scope::PerJob | Scope::Total);
                        let factor = self.limit_factor.filter(|factor| scales && *factor > Exact::ZERO);
                        let bound = factor.map_or(bound, |factor| (factor * bound.into()).floor());
                        let is_other = own.other.get(resource).is_some();
                        caps.push(Cap { holder, scope, whose, is_other, resource, bound });
                    }
                }
            }
        }
        caps
    }
}
