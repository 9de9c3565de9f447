//! What a user should know of a queue besides its verdict: preemption, who may use it, and how many jobs run at once.

use super::caps::{RUNNING, SUBMITTED};
use super::findings::Findings;
use super::queue::Queue;
use super::rules::{Cap, Rules};
use super::{Array, AtOnce, Reason, Verdict};
use crate::cost::{Amounts, Resource};
use crate::model::{Limit, Preemption, PreemptionOutcome, Scope, WithoutRole};
use crate::text::counted;

/// Warns of each way in which a job this long can be preempted, and says whether there is any.
pub(super) fn preemption(queue: &Queue, minutes: Limit<u64>, findings: &mut Findings) -> bool {
    let of_qos = queue.qos.map_or(&[][..], |(_, qos)| &qos.preemption);
    let outlasts = |rule: &&Preemption| rule.after.is_none_or(|after| minutes > Limit::Value(after.minutes()));
    let mut preemptible = false;
    for rule in queue.partition.1.preemption.iter().chain(of_qos).filter(outlasts) {
        let mut message = String::from("The job can be preempted");
        message.extend(rule.by.iter().map(|by| format!(" by {by}")));
        message.extend(rule.after.map(|after| format!(" once it has run for {after}")));
        message.extend(rule.outcome.map(|outcome| match outcome {
            PreemptionOutcome::Cancel => "; it is then cancelled",
            PreemptionOutcome::Requeue => "; it is then queued again from the start",
            PreemptionOutcome::Suspend => "; it is then suspended",
        }));
        message.extend(rule.grace.filter(|grace| grace.seconds() > 0).map(|grace| format!(", with {grace} of grace")));
        findings.warn(Reason::new("preemptible", message + "."));
        preemptible = true;
    }
    preemptible
}

pub(super) fn restrictions(queue: &Queue, role: Option<&str>, findings: &mut Findings) {
    let of_qos = queue.qos.map(|(_, qos)| ("qos", "QoS", &qos.roles));
    for (option, kind, roles) in [("partition", "partition", &queue.partition.1.roles)].into_iter().chain(of_qos) {
        let verdict = |key: &String| match queue.cluster.roles.get(key).map(|needed| needed.otherwise) {
            Some(WithoutRole::Depends) if role != Some(key) => Verdict::Depends,
            Some(WithoutRole::Rejected) if role != Some(key) => Verdict::Rejected,
            _ => Verdict::Fits,
        };
        let Some(verdict) = roles.iter().map(verdict).min() else { continue };
        let reason = Reason::new("restricted", format!("This {kind} is only for {}.", queue.cluster.holders_of(roles)))
            .about(option);
        if verdict == Verdict::Fits { findings.warn(reason) } else { findings.add(verdict, reason) }
    }
}

/// The tightest published bound on how many such jobs run at once.
pub(super) fn at_once(rules: &Rules, caps: &[Cap], amounts: &Amounts, array: Option<Array>) -> Option<AtOnce> {
    let mut tightest: Option<AtOnce> = None;
    let mut bound = |jobs: u64, because: &dyn Fn() -> String| {
        if tightest.as_ref().is_none_or(|known| jobs < known.jobs) {
            tightest = Some(AtOnce { jobs, because: because() });
        }
    };
    for (noun, counts) in [("running job", RUNNING), ("submitted job", SUBMITTED)] {
        for (_, scope, count) in counts {
            for (holder, jobs) in rules.binding(count) {
                bound(jobs, &|| format!("{} allows {} {scope}", holder.label(), counted(jobs, noun)));
            }
        }
    }
    for cap in caps.iter().filter(|cap| matches!(cap.scope, Scope::PerUser | Scope::PerAccount | Scope::Total)) {
        if let Some(jobs) = cap.bound.checked_div(amounts.get(cap.resource)) {
            let amount = || Resource(cap.resource).amount(cap.bound);
            bound(jobs, &|| format!("{} allows {} {}", cap.holder.label(), amount(), cap.scope.label()));
        }
    }
    if let Some(jobs) = array.and_then(|array| array.at_once).filter(|jobs| *jobs > 0) {
        bound(jobs, &|| format!("The array is limited by %{jobs}"));
    }
    tightest
}
