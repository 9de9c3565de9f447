//! Holds a job against the caps on its resources: first as asked for, then as allocated.

use super::findings::Findings;
use super::queue::Queue;
use super::rules::{Cap, Rules};
use super::{Array, Reason, Verdict};
use crate::cost::{Amounts, Resource};
use crate::model::{Enforced, Limit, Limits, QosFlag, Scope};
use crate::text::{counted, grouped};
use crate::units::Exact;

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

/// What sbatch checks. `nodes` is the range that the job gives as `--nodes`.
pub(super) fn check_request(
    caps: &[Cap],
    asked: &Amounts,
    minutes: Limit<u64>,
    nodes: Option<(u64, u64)>,
    findings: &mut Findings,
) {
    for cap in caps {
        let refuses = cap.holder.refuses;
        let amount = match (cap.holder.is_partition(), cap.scope, cap.resource, nodes) {
            // A partition looks at both ends of a range. One that does not refuse raises the bottom instead.
            (true, Scope::PerJob, "nodes", Some((_, most))) => (most > cap.bound).then_some(most),
            (true, Scope::Minimum, "nodes", _) => nodes
                .map(|(least, most)| if refuses == Some(false) { most } else { least })
                .filter(|count| *count < cap.bound),
            _ => excess(cap, asked, minutes).filter(|_| refuses != Some(false)),
        };
        if let Some(amount) = amount {
            findings.over_limit(refuses, broken(cap, amount, "asks for", findings));
        }
    }
}

/// What the scheduler checks once it has chosen nodes. The job is already accepted, so it waits.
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
        if findings.verdict == Verdict::Rejected && findings.names(&cap.path()) {
            continue;
        }
        if excesses.all(|excess| excess.is_some()) {
            findings.add(Verdict::NeverStarts, broken(cap, amount, "would get", findings));
        } else {
            undecided.push(broken(cap, amount, "may get, depending on its nodes,", findings));
        }
    }
    if findings.verdict < Verdict::NeverStarts {
        undecided.into_iter().for_each(|reason| findings.add(Verdict::Depends, reason));
    }
}

fn broken(cap: &Cap, amount: u64, verb: &str, findings: &Findings) -> Reason {
    let resource = Resource(cap.resource);
    let (code, unit, option) = match cap.scope {
        scope if scope.counts_minutes() => ("over-budget", "resource-minutes", "time"),
        Scope::Minimum => ("under-minimum", resource.unit(), resource.option()),
        _ => ("over-limit", resource.unit(), resource.option()),
    };
    let message = if findings.is_terse { String::new() } else { in_words(cap, amount, verb) };
    let reason = Reason::new(code, message).about(option).breaking(cap.path(), amount.into(), cap.bound.into(), unit);
    if amount == WITHOUT_END { Reason { asked: Some(Limit::Unlimited), ..reason } } else { reason }
}

fn in_words(cap: &Cap, amount: u64, verb: &str) -> String {
    let (holder, resource, scope) = (cap.holder.label(), Resource(cap.resource), cap.scope.label());
    let gap = amount.abs_diff(cap.bound);
    if cap.scope.counts_minutes() {
        let hours = |minutes| Exact::ratio(minutes, 60 * resource.charged_unit());
        let unit = if resource.unit() == "MiB" { "GiB" } else { resource.unit().trim_end_matches('s') };
        let (allowed, asked) = (hours(cap.bound), hours(amount));
        return match amount {
            WITHOUT_END => {
                format!("{holder} allows {allowed} {unit}-hours {scope}, so the job must give a finite --time.")
            }
            _ => format!(
                "{holder} allows {allowed} {unit}-hours {scope}; the job {verb} {asked}, which is {} too many.",
                hours(gap)
            ),
        };
    }
    let (bound, asked, gap) = (resource.amount(cap.bound), resource.quantity(amount), resource.quantity(gap));
    let (less, more) = if resource.unit() == "MiB" { ("little", "much") } else { ("few", "many") };
    match cap.scope {
        Scope::Minimum => {
            format!("{holder} needs at least {bound}; the job {verb} {asked}, which is {gap} too {less}.")
        }
        _ => format!("{holder} allows {bound} {scope}; the job {verb} {asked}, which is {gap} too {more}."),
    }
}

pub(super) type Count = fn(&Limits) -> Limit<u64>;

/// The limits on running jobs: key, words and value.
pub(super) const RUNNING: [(&str, &str, Count); 3] = [
    ("max_jobs", "per user", |limits| limits.max_jobs),
    ("max_jobs_per_account", "per account", |limits| limits.max_jobs_per_account),
    ("max_jobs_total", "in all", |limits| limits.max_jobs_total),
];

pub(super) const SUBMITTED: [(&str, &str, Count); 3] = [
    ("max_submitted", "per user", |limits| limits.max_submitted),
    ("max_submitted_per_account", "per account", |limits| limits.max_submitted_per_account),
    ("max_submitted_total", "in all", |limits| limits.max_submitted_total),
];

/// Every task of an array counts as a submitted job, and sbatch refuses too many whatever the QoS's flags.
pub(super) fn check_job_counts(rules: &Rules, array: Option<Array>, findings: &mut Findings) {
    let jobs = array.map_or(1, |array| array.tasks);
    for (key, scope, count) in SUBMITTED {
        for (holder, allowed) in rules.binding(count).filter(|(_, allowed)| jobs > *allowed) {
            let bound = counted(allowed, "submitted job");
            let message = format!("{} allows {bound} {scope}; this is {}.", holder.label(), grouped(jobs));
            let reason = Reason::new("too-many-jobs", message).about("array");
            findings.reject(reason.breaking(holder.path(key), jobs.into(), allowed.into(), "jobs"));
        }
    }
    for (key, _, count) in RUNNING {
        for (holder, _) in rules.binding(count).filter(|(_, allowed)| *allowed == 0) {
            let reason = Reason::new("too-many-jobs", format!("{} lets no job run.", holder.label()));
            findings.add(Verdict::NeverStarts, reason.breaking(holder.path(key), Exact::ONE, Exact::ZERO, "jobs"));
        }
    }
}
