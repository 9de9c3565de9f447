//! What a user should know of a queue besides its verdict: preemption, who may use it, and how many jobs run at once.

use super::caps::{RUNNING, SUBMITTED};
use super::findings::Findings;
use super::queue::Queue;
use super::rules::{Cap, Rules};
use super::{Array, Cause, Caution, Concurrency, Exposure, OwnerKind, Restriction, Verdict};
use crate::cost::Amounts;
use crate::model::{Limit, Preemption, Scope, WithoutRole};

/// Warns of each way in which a job this long can be preempted.
pub(super) fn preemption(queue: &Queue, minutes: Limit<u64>, findings: &mut Findings) -> Exposure {
    let of_qos = queue.qos.map_or(&[][..], |(_, qos)| &qos.preemption);
    let outlasts = |rule: &&Preemption| rule.after.is_none_or(|after| minutes > Limit::Value(after.minutes()));
    let mut exposure = Exposure::default();
    for rule in queue.partition.1.preemption.iter().chain(of_qos).filter(outlasts) {
        findings.warn(Caution::Preemptible(rule.clone()));
        exposure = exposure.with(rule);
    }
    exposure
}

pub(super) fn restrictions(queue: &Queue, role: Option<&str>, findings: &mut Findings) {
    let of_qos = queue.qos.map(|(_, qos)| (OwnerKind::Qos, &qos.roles));
    for (by, roles) in [(OwnerKind::Partition, &queue.partition.1.roles)].into_iter().chain(of_qos) {
        let verdict = |key: &String| match queue.cluster.roles.get(key).map(|needed| needed.otherwise) {
            Some(WithoutRole::Depends) if role != Some(key) => Verdict::Depends,
            Some(WithoutRole::Rejected) if role != Some(key) => Verdict::Rejected,
            _ => Verdict::Fits,
        };
        let Some(verdict) = roles.iter().map(verdict).min() else { continue };
        let is_held = roles.iter().any(|key| role == Some(key));
        let restriction = Restriction { by, holders: queue.cluster.holders_of(roles), is_held };
        match verdict {
            Verdict::Fits => findings.warn(Caution::Restricted(restriction)),
            _ => findings.add(verdict, Cause::Restricted(restriction)),
        }
    }
}

/// The tightest published bound on how many such jobs run at once.
pub(super) fn at_once(
    rules: &Rules,
    caps: &[Cap],
    amounts: &Amounts,
    array: Option<Array>,
) -> Option<(u64, Concurrency)> {
    let mut bounds = Vec::new();
    for (counts_waiting, counts) in [(false, RUNNING), (true, SUBMITTED)] {
        for (count, limit) in counts {
            for (holder, jobs) in rules.binding(limit) {
                bounds.push((jobs, Concurrency::Jobs { owner: holder.owner(), count, counts_waiting }));
            }
        }
    }
    for cap in caps.iter().filter(|cap| matches!(cap.scope, Scope::PerUser | Scope::PerAccount | Scope::Total)) {
        let (owner, resource) = (cap.holder.owner(), cap.resource.into());
        let bound = Concurrency::Cap { owner, scope: cap.scope, resource, bound: cap.bound };
        bounds.extend(cap.bound.checked_div(amounts.get(cap.resource)).map(|jobs| (jobs, bound)));
    }
    let throttle = array.and_then(|array| array.at_once).filter(|jobs| *jobs > 0);
    bounds.extend(throttle.map(|jobs| (jobs, Concurrency::ArrayThrottle)));
    bounds.into_iter().min_by_key(|(jobs, _)| *jobs)
}
