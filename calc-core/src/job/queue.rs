//! Which partition, account and QoS a job lands in, and whether it may use them.

use super::findings::Findings;
use super::{Reason, Request, Verdict};
use crate::model::{Account, Cluster, EnforcePartitionLimits, Enforced, Partition, PartitionState, Qos, QosFlag};
use crate::text::{listed, name_hint};

/// An entry of the cluster's data with its key.
pub(super) type Entry<'a, T> = (&'a str, &'a T);

pub(super) struct Queue<'a> {
    pub cluster: &'a Cluster,
    pub partition: Entry<'a, Partition>,
    pub account: Option<Entry<'a, Account>>,
    pub qos: Option<Entry<'a, Qos>>,
}

impl<'a> Queue<'a> {
    pub fn enter(
        cluster: &'a Cluster,
        partition: Entry<'a, Partition>,
        request: &Request,
        findings: &mut Findings,
    ) -> Self {
        let account = account(cluster, partition.0, request, findings);
        let queue = Self { cluster, partition, account, qos: qos(cluster, account, request, findings) };
        queue.check_state(findings);
        queue.check_access(request, findings);
        queue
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

    pub fn partition_label(&self) -> String {
        partition_label(self.partition)
    }

    fn check_state(&self, findings: &mut Findings) {
        let (verdict, state) = match self.partition.1.state {
            PartitionState::Up => return,
            PartitionState::Down => (Verdict::NeverStarts, "is down: it takes jobs and starts none"),
            PartitionState::Drain | PartitionState::Inactive => (Verdict::Rejected, "takes no jobs"),
        };
        let message = format!("{} {state}.", self.partition_label());
        findings.add(verdict, Reason::new("partition-closed", message).about("partition"));
    }

    fn check_access(&self, request: &Request, findings: &mut Findings) {
        let partition = self.partition.1;
        if let Some((name, _)) = self.qos.filter(|(name, _)| !partition.admits_qos(name)) {
            let mut message = format!("{} does not allow QoS {name}", self.partition_label());
            if let Some(allowed) = partition.allow_qos.as_ref().filter(|allowed| !allowed.is_empty()) {
                message += &format!(": use {}", listed(allowed, "or"));
            }
            findings.over_limit(self.partition_refuses(), Reason::new("qos-not-allowed", message + ".").about("qos"));
        }
        if self.qos_has(QosFlag::RequiresReservation) {
            let message = "This QoS is only for jobs in a reservation, which the data does not describe.";
            let reserved = request.unmodelled.iter().any(|option| option.starts_with("--reservation"));
            let verdict = if reserved { Verdict::Depends } else { Verdict::Rejected };
            findings.add(verdict, Reason::new("needs-reservation", message).about("qos"));
        }
        match account_name(self.cluster, request) {
            Some(name) if !partition.admits_account(name) => {
                let message = format!("{} does not allow account {name}.", self.partition_label());
                findings
                    .over_limit(self.partition_refuses(), Reason::new("account-not-allowed", message).about("account"));
            }
            None if partition.allow_accounts.is_some() => {
                let allowed = listed(partition.allow_accounts.as_deref().unwrap_or_default(), "or");
                let message = format!("{} is only for account {allowed}: give --account.", self.partition_label());
                findings.add(Verdict::Depends, Reason::new("account-unknown", message).about("account"));
            }
            None if !partition.deny_accounts.is_empty() => findings.skip("whether your account may use the partition"),
            _ => {}
        }
    }
}

pub(super) fn partition_label((name, partition): Entry<Partition>) -> String {
    if partition.unnamed { "The partition".into() } else { format!("Partition {name}") }
}

pub(super) fn qos_label((name, qos): Entry<Qos>) -> String {
    if qos.unnamed { "The QoS".into() } else { format!("QoS {name}") }
}

/// The reason for a name that is not among `known`, with the nearest that is.
pub(super) fn unknown(code: &'static str, kind: &str, name: &str, known: &[&str]) -> Reason {
    let hint = name_hint(name, known);
    Reason::new(code, format!("There is no {kind} `{name}`: {hint}{}", if hint.ends_with('?') { "" } else { "." }))
}

pub(super) fn account_name<'a>(cluster: &'a Cluster, request: &'a Request) -> Option<&'a str> {
    request.account.as_deref().or(cluster.default_account.as_deref())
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
        findings.skip("your account's limits: no account is given");
        return None;
    };
    let enforced = cluster.scheduler.enforces(Enforced::Associations);
    let Some((name, account)) = cluster.accounts.get_ignoring_case(name) else {
        if enforced {
            findings.reject(unknown("unknown-account", "account", name, &cluster.accounts.names()).about("account"));
        }
        return None;
    };
    let association = account.in_partition(partition);
    if association.is_none() && enforced {
        let message = format!("Account {name} cannot use partition {partition}.");
        findings.reject(Reason::new("account-not-allowed", message).about("account"));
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
            findings.skip(format!("--qos={name}: the names of QoS are not published"));
        }
        return cluster.qos.iter().next();
    }
    let Some(name) = request.qos.as_deref().or_else(|| default_qos(cluster, account)) else {
        let message = "The default QoS is not published: give --qos.";
        findings.add(Verdict::Depends, Reason::new("qos-unknown", message).about("qos"));
        return None;
    };
    let Some((name, qos)) = cluster.qos.get_ignoring_case(name) else {
        findings.reject(unknown("unknown-qos", "QoS", name, &cluster.qos.names()).about("qos"));
        return None;
    };
    if request.qos.is_none() && cluster.qos.len() > 1 {
        findings.warn(Reason::new("default-qos", format!("With no --qos, the job gets QoS {name}.")).about("qos"));
    }
    if let Some((account, _)) = account.filter(|(_, account)| !account.admits_qos(name))
        && cluster.scheduler.enforces(Enforced::Qos)
    {
        findings
            .reject(Reason::new("qos-not-allowed", format!("Account {account} may not use QoS {name}.")).about("qos"));
    }
    Some((name, qos))
}

/// Slurm does not look at the partition when it picks a QoS.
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
