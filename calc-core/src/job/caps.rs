//! Holds a job against the caps on its resources: first as asked for, then as allocated.

use super::findings::Findings;
use super::queue::Queue;
use super::rules::{Cap, Rules};
use super::{Array, Cause, JobCount, Stage, Verdict};
use crate::cost::Amounts;
use crate::model::{Enforced, Limit, Limits, QosFlag, Scope};

/// The resource-minutes of a job with no time limit.
const WITHOUT_END: u64 = u64::MAX;

/// The caps that concern a job's totals. A partition's caps on one node shape the placement instead.
pub(super) fn applicable<'a>(queue: &Queue, rules: &'a Rules) -> Vec<Cap<'a>> {
    let mut caps = rules.caps();
    caps.retain(|cap| match (cap.holder.is_partition(), cap.scope, cap.resource) {
        (true, Scope::PerNode, "cpus" | "mem") => false,
        (true, Scope::PerJob, "nodes") => !queue.qos_has(QosFlag::PartitionMaxNodes),
        (true, Scope::Minimum, "nodes") => !queue.qos_has(QosFlag::PartitionMinNodes),
        _ => true,
    });
    caps
}

/// What a cap counts of a job, if that breaks it.
fn excess(cap: &Cap, amounts: &Amounts, minutes: Limit<u64>) -> Option<u64> {
    let amount = if cap.resource == "mem" { amounts.known("mem")? } else { amounts.get(cap.resource) };
    let counted = match (cap.scope, minutes) {
        (Scope::Minimum, _) => return (amount < cap.bound).then_some(amount),
        (Scope::PerNode, _) => amount / amounts.get("nodes").max(1),
        (scope, _) if !scope.counts_minutes() => amount,
        (_, Limit::Value(minutes)) => amount.saturating_mul(minutes),
        (_, Limit::Unlimited) => amount.saturating_mul(WITHOUT_END),
        (_, Limit::NotPublished) => return None,
    };
    (counted > cap.bound).then_some(counted)
}

/// What sbatch checks (`acct_policy_validate`).
/// `least` and `most` are the job's numbers of nodes, where Slurm takes it to give them.
/// A job with several partitions is `raised` only to the lowest of their MinNodes (`_valid_job_part`).
pub(super) fn check_request(
    caps: &[Cap],
    asked: &Amounts,
    minutes: Limit<u64>,
    (least, most): (Option<u64>, Option<u64>),
    raised: Option<u64>,
    findings: &mut Findings,
) {
    for cap in caps {
        let refuses = cap.holder.refuses;
        let amount = match (cap.holder.is_partition(), cap.scope, cap.resource) {
            // A partition looks at both ends of a range. One that does not refuse raises the bottom instead.
            (true, Scope::PerJob, "nodes") => most.or(least).filter(|count| *count > cap.bound),
            (true, Scope::Minimum, "nodes") => [if refuses == Some(false) { most } else { least }, raised]
                .into_iter()
                .flatten()
                .find(|count| *count < cap.bound),
            _ => excess(cap, asked, minutes).filter(|_| refuses != Some(false)),
        };
        if let Some(amount) = amount {
            findings.over_limit(refuses, cap.broken(amount, Stage::Request));
        }
    }
}

/// What the scheduler checks once it has chosen nodes. The job is already accepted, so it waits
/// (`acct_policy_job_runnable_post_select`).
pub(super) fn check_allocations(
    queue: &Queue,
    caps: &[Cap],
    outcomes: &[Amounts],
    minutes: Limit<u64>,
    findings: &mut Findings,
) {
    let safe = queue.cluster.scheduler.enforces(Enforced::Safe);
    let mut undecided = Vec::new();
    let minutes = minutes.map(|minutes| queue.counted_minutes(minutes));
    for cap in caps.iter().filter(|cap| safe || cap.scope != Scope::BudgetMinutes || cap.bound == 0) {
        let mut excesses = outcomes.iter().map(|amounts| excess(cap, amounts, minutes));
        let Some(amount) = excesses.clone().flatten().next() else { continue };
        let is_certain = excesses.all(|excess| excess.is_some());
        let cause = cap.broken(amount, if is_certain { Stage::EveryPlacement } else { Stage::SomePlacements });
        if is_certain { findings.add(Verdict::NeverStarts, cause) } else { undecided.push(cause) }
    }
    if findings.verdict < Verdict::NeverStarts {
        undecided.into_iter().for_each(|reason| findings.add(Verdict::Depends, reason));
    }
}

pub(super) type Count = fn(&Limits) -> Limit<u64>;

pub(super) const RUNNING: [(JobCount, Count); 3] = [
    (JobCount::PerUser, |limits| limits.max_jobs),
    (JobCount::PerAccount, |limits| limits.max_jobs_per_account),
    (JobCount::Total, |limits| limits.max_jobs_total),
];

pub(super) const SUBMITTED: [(JobCount, Count); 3] = [
    (JobCount::PerUser, |limits| limits.max_submitted),
    (JobCount::PerAccount, |limits| limits.max_submitted_per_account),
    (JobCount::Total, |limits| limits.max_submitted_total),
];

/// Every task of an array counts as a submitted job, and sbatch refuses too many whatever the QoS's flags
/// (`_qos_policy_validate`).
pub(super) fn check_job_counts(rules: &Rules, array: Option<Array>, findings: &mut Findings) {
    let asked = array.map_or(1, |array| array.tasks);
    for (count, limit) in SUBMITTED {
        for (holder, allowed) in rules.binding(limit).filter(|(_, allowed)| asked > *allowed) {
            findings.reject(Cause::TooManyJobs { owner: holder.owner(), count, asked, allowed });
        }
    }
    for (count, limit) in RUNNING {
        for (holder, _) in rules.binding(limit).filter(|(_, allowed)| *allowed == 0) {
            findings.add(Verdict::NeverStarts, Cause::NoJobRuns { owner: holder.owner(), count });
        }
    }
}
