//! Which partition, account and QoS a job lands in, and whether it may use them
//! (`_determine_and_validate_qos`, `part_policy_valid_qos`, `part_policy_valid_acct`).

use super::findings::Findings;
use super::{Cause, Caution, Gap, NameKind, Owner, OwnerKind, Request, Verdict};
use crate::model::{
    Account, Change, Cluster, Effect, EnforcePartitionLimits, Enforced, NotChecked, Partition, PartitionState, Qos,
    QosFlag, Release, System,
};

/// An entry of the cluster's data with its key.
pub(super) type Entry<'a, T> = (&'a str, &'a T);

pub(super) struct Queue<'a> {
    pub cluster: &'a System,
    pub partition: Entry<'a, Partition>,
    pub account: Option<Entry<'a, Account>>,
    pub qos: Option<Entry<'a, Qos>>,
}

impl<'a> Queue<'a> {
    pub fn enter(
        cluster: &'a System,
        partition: Entry<'a, Partition>,
        request: &Request,
        release: Release,
        findings: &mut Findings,
    ) -> Self {
        let account = account(cluster, partition.0, request, findings);
        let queue = Self { cluster, partition, account, qos: qos(cluster, account, request, findings) };
        queue.check_state(findings);
        queue.check_access(request, release, findings);
        queue
    }

    pub fn qos_extras(&self) -> Option<&'a crate::model::QosExtras> {
        self.cluster.extras.qos.get(self.qos?.0)
    }

    pub fn qos_tariff(&self) -> Option<&'a str> {
        self.qos_extras()?.tariff.as_deref()
    }

    pub fn qos_has(&self, flag: QosFlag) -> bool {
        self.qos.is_some_and(|(_, qos)| qos.has(flag))
    }

    /// Whether sbatch refuses a job over the partition's limits, where that is published.
    pub fn partition_refuses(&self) -> Option<bool> {
        self.cluster.scheduler.enforce_partition_limits.map(|enforce| enforce != EnforcePartitionLimits::No)
    }

    /// A time limit as the scheduler holds it against limits: UsageFactorSafe scales it.
    pub fn counted_minutes(&self, minutes: u64) -> u64 {
        let factor = self.qos.and_then(|(_, qos)| qos.factor).filter(|_| self.qos_has(QosFlag::UsageFactorSafe));
        factor.map_or(minutes, |factor| (factor * minutes.into()).floor())
    }

    pub fn partition_owner(&self) -> Owner {
        Owner { kind: OwnerKind::Partition, name: self.partition.0.into(), is_unnamed: self.partition.1.unnamed }
    }

    fn check_state(&self, findings: &mut Findings) {
        let state = self.partition.1.state;
        let verdict = match state {
            PartitionState::Up => return,
            PartitionState::Down => Verdict::NeverStarts,
            PartitionState::Drain | PartitionState::Inactive => Verdict::Rejected,
        };
        findings.add(verdict, Cause::PartitionClosed { partition: self.partition_owner(), state });
    }

    fn check_access(&self, request: &Request, release: Release, findings: &mut Findings) {
        let partition = self.partition.1;
        if let Some((name, _)) = self.qos.filter(|(name, _)| !partition.admits_qos(name)) {
            let allowed = partition.allow_qos.clone().unwrap_or_default();
            let cause = Cause::QosNotInPartition { partition: self.partition_owner(), qos: name.into(), allowed };
            findings.over_limit(self.partition_refuses(), cause);
        }
        let is_kept = |name: &&str| self.cluster.extras.qos.get(name).is_some_and(|extras| extras.only_for_partition);
        if let Some(name) = self.qos.map(|(name, _)| name).filter(is_kept) {
            findings.reject(Cause::QosOnlyForPartition(name.into()));
        }
        if self.qos_has(QosFlag::RequiresReservation) {
            let reserved = request.unmodelled.iter().any(|option| option.starts_with("--reservation"));
            findings.add(if reserved { Verdict::Depends } else { Verdict::Rejected }, Cause::NeedsReservation);
        }
        if !self.cluster.scheduler.enforces(Enforced::Associations) && release.has(Change::AccountListsUseAssociations)
        {
            return;
        }
        let may_cover = |setting: &&NotChecked| {
            setting.effect == Effect::CoversAccounts && setting.partitions.iter().any(|name| name == self.partition.0)
        };
        let listed = partition.allow_accounts.as_ref().unwrap_or(&partition.deny_accounts);
        if let Some(setting) = self.cluster.extras.not_checked.values().find(may_cover)
            && account_name(self.cluster, request)
                .is_some_and(|own| !listed.iter().any(|name| name.eq_ignore_ascii_case(own)))
        {
            return findings.add(Verdict::Depends, Cause::RestsOn(setting.what.clone()));
        }
        match (account_name(self.cluster, request), &partition.allow_accounts) {
            (Some(name), _) if !partition.admits_account(name) => {
                let cause = Cause::AccountNotInPartition { partition: self.partition_owner(), account: name.into() };
                findings.over_limit(self.partition_refuses(), cause);
            }
            (None, Some(allowed)) => {
                let cause = Cause::AccountNeeded { partition: self.partition_owner(), allowed: allowed.clone() };
                findings.add(Verdict::Depends, cause);
            }
            (None, None) if !partition.deny_accounts.is_empty() => findings.skip(Gap::AccountAccess),
            _ => {}
        }
    }
}

pub(super) fn unknown(kind: NameKind, typed: &str, known: &[&str]) -> Cause {
    Cause::UnknownName { kind, typed: typed.into(), known: known.iter().map(|name| (*name).into()).collect() }
}

/// What generated commands show for an account that the reader must fill in.
pub fn account_placeholder(cluster: &Cluster) -> &str {
    cluster.scheduler.account_placeholder.as_deref().unwrap_or("YOUR_ACCOUNT")
}

/// `None` if the account is not known, as it is not behind our own placeholder.
pub(super) fn account_name<'a>(cluster: &'a Cluster, request: &'a Request) -> Option<&'a str> {
    match request.account.as_deref() {
        Some(name) if name == account_placeholder(cluster) && cluster.accounts.get(name).is_none() => None,
        given => given.or(cluster.default_account.as_deref()),
    }
}

fn account<'a>(
    cluster: &'a Cluster,
    partition: &str,
    request: &Request,
    findings: &mut Findings,
) -> Option<Entry<'a, Account>> {
    if cluster.accounts.is_empty() {
        return None;
    }
    let Some(name) = account_name(cluster, request) else {
        findings.skip(Gap::AccountLimits);
        return None;
    };
    let enforced = cluster.scheduler.enforces(Enforced::Associations);
    let Some((name, account)) = cluster.accounts.get_ignoring_case(name) else {
        if enforced {
            findings.reject(unknown(NameKind::Account, name, &cluster.accounts.names()));
        }
        return None;
    };
    let association = account.in_partition(partition);
    if association.is_none() && enforced {
        findings.reject(Cause::NoAssociation { account: name.into(), partition: partition.into() });
    }
    Some((name, association.unwrap_or(account)))
}

fn qos<'a>(
    cluster: &'a Cluster,
    account: Option<Entry<'a, Account>>,
    request: &Request,
    findings: &mut Findings,
) -> Option<Entry<'a, Qos>> {
    if cluster.qos.values().all(|qos| qos.unnamed) {
        if let Some(name) = &request.qos {
            findings.skip(Gap::QosName(name.clone()));
        }
        return cluster.qos.iter().next();
    }
    let Some(name) = request.qos.as_deref().or_else(|| default_qos(cluster, account)) else {
        findings.add(Verdict::Depends, Cause::DefaultQosUnknown);
        return None;
    };
    let Some((name, qos)) = cluster.qos.get_ignoring_case(name) else {
        findings.reject(unknown(NameKind::Qos, name, &cluster.qos.names()));
        return None;
    };
    if request.qos.is_none() && cluster.qos.len() > 1 {
        findings.warn(Caution::DefaultQos(name.into()));
    }
    if let Some((account, _)) = account.filter(|(_, account)| !account.admits_qos(name))
        && cluster.scheduler.enforces(Enforced::Qos)
    {
        findings.reject(Cause::QosNotInAccount { account: account.into(), qos: name.into() });
    }
    Some((name, qos))
}

/// The QoS of a job that names none.
pub(crate) fn implied_qos<'a>(cluster: &'a Cluster, request: &Request) -> Option<&'a str> {
    default_qos(cluster, account_name(cluster, request).and_then(|name| cluster.accounts.get_ignoring_case(name)))
}

/// Slurm does not look at the partition when it picks a QoS (the recordings of `nexus`).
fn default_qos<'a>(cluster: &'a Cluster, account: Option<Entry<'a, Account>>) -> Option<&'a str> {
    let of_account = account.and_then(|(_, account)| match account.qos.as_deref() {
        _ if account.default_qos.is_some() => account.default_qos.as_deref(),
        Some([only]) => Some(only.as_str()),
        _ => None,
    });
    let only = || cluster.qos.iter().next().filter(|_| cluster.qos.len() == 1).map(|(name, _)| name);
    let slurms_own = || (cluster.complete && cluster.qos.get("normal").is_some()).then_some("normal");
    of_account.or(cluster.default_qos.as_deref()).or_else(only).or_else(slurms_own)
}

/// Each QoS of `--qos=a,b`, in the order in which Slurm tries them (`_get_qos_ptr_list`). Empty for a single one.
pub(super) fn qos_list<'r>(cluster: &System, request: &'r Request) -> Vec<&'r str> {
    let list = request.qos.as_deref().filter(|list| list.contains(',')).unwrap_or_default();
    let mut names = crate::model::distinct(list.split(',').filter(|name| !name.is_empty()));
    let priority = |name: &str| cluster.extras.qos.get_ignoring_case(name).map_or(0, |(_, extras)| extras.priority);
    names.sort_by_key(|name| std::cmp::Reverse(priority(name)));
    // Slurm takes a list of one for a slip, and so does the search for its name.
    if names.len() > 1 { names } else { Vec::new() }
}
