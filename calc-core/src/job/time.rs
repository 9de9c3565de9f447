//! A job's time limit: the one it gets if it asks for none, and the limits on it.

use super::findings::Findings;
use super::queue::Queue;
use super::rules::{Cap, Rules};
use super::sizing::Sizing;
use super::{Cause, Caution, Conflict, Gap, Request, TimeBound, TimeRequest, Verdict};
use crate::model::{Enforced, Limit, QosFlag};
use crate::units::Duration;

pub(super) struct Choice {
    pub minutes: Limit<u64>,
    /// True if only the partition's limit bounds the job. Slurm sets that last, so budgets see a job without end.
    pub is_open_ended: bool,
}

/// The job's time limit. If it asks for none, the default comes first;
/// failing that what the QoS or account allows, even above the partition's limit; then the partition's
/// (`_valid_job_part`, `_set_time_limit`; the recordings of `qoslab`).
pub(super) fn choose(
    queue: &Queue,
    rules: &Rules,
    caps: &[Cap],
    request: &Request,
    default: Option<Duration>,
    sizing: &Sizing,
    findings: &mut Findings,
) -> Choice {
    let settled = |minutes| Choice { minutes, is_open_ended: false };
    match request.time {
        Some(TimeRequest::Limited(time)) if time.seconds() > 0 => return settled(Limit::Value(time.minutes())),
        Some(_) => return settled(Limit::Unlimited),
        None => {}
    }
    let default = default.or(queue.cluster.scheduler.defaults.time);
    if default.is_none() && !queue.cluster.complete {
        findings.skip(Gap::DefaultTime);
        return settled(Limit::NotPublished);
    }
    let nodes = sizing.likely.get("nodes");
    let walls = [rules.first(|limits| limits.max_time_for(nodes)), rules.first(|limits| limits.budget_time)];
    let budgets = caps.iter().filter(|cap| cap.scope.counts_minutes() && cap.holder.refuses == Some(true));
    let affordable = budgets.filter_map(|cap| cap.bound.checked_div(sizing.asked.get(cap.resource)));
    let allowed = walls.into_iter().flatten().map(|(_, time)| time.minutes()).chain(affordable).min();
    let of_partition = [queue.partition.1.defaults.time, rules.partition.limits.max_time_for(nodes).value()];
    let minutes =
        default.map(Duration::minutes).or(allowed).or(of_partition.into_iter().flatten().next().map(Duration::minutes));
    findings.warn(Caution::DefaultTime(minutes.map(Duration::from_minutes)));
    let is_open_ended = default.or(queue.partition.1.defaults.time).is_none() && allowed.is_none();
    Choice { minutes: minutes.map_or(Limit::Unlimited, Limit::Value), is_open_ended }
}

/// Checks a time limit, and gives the one that the job then has (`_qos_part_check`, `_qos_policy_validate`,
/// `acct_policy_job_runnable_pre_select`).
pub(super) fn check(
    queue: &Queue,
    rules: &Rules,
    request: &Request,
    mut minutes: Limit<u64>,
    nodes: u64,
    findings: &mut Findings,
) -> Limit<u64> {
    if !rules.holders().any(|holder| holder.limits.max_time_for(nodes).is_published()) {
        findings.skip(Gap::TimeLimit);
    }
    let lifted = queue.qos_has(QosFlag::PartitionTimeLimit);
    let of_partition = rules.partition.limits.max_time_for(nodes).map(Duration::minutes);
    if request.time_min.is_some_and(|least| !lifted && Limit::Value(least.minutes()) > minutes.min(of_partition)) {
        findings.reject(Cause::Conflict(Conflict::TimeMinOverLimit));
    }
    let exceeds =
        |minutes: Limit<u64>, allowed: Duration| minutes.is_published() && minutes > Limit::Value(allowed.minutes());
    for (holder, allowed) in rules.binding(|limits| limits.max_time_for(nodes)) {
        let by_size = holder.limits.max_time_by_size.iter().any(|step| step.from_nodes <= nodes);
        let bound = if by_size { TimeBound::BySize } else { TimeBound::MaxTime };
        let too_long = |asked, may_shrink| Cause::OverTime { owner: holder.owner(), bound, asked, allowed, may_shrink };
        let counted =
            if holder.is_partition() { minutes } else { minutes.map(|minutes| queue.counted_minutes(minutes)) };
        match (holder.is_partition(), holder.refuses) {
            (true, _) if lifted => {}
            (true, Some(false)) if request.time_min.is_some() && exceeds(minutes, allowed) => {
                findings.add(Verdict::Depends, too_long(minutes, true));
                minutes = Limit::Value(allowed.minutes());
            }
            (_, None | Some(true)) if exceeds(minutes, allowed) => {
                findings.over_limit(holder.refuses, too_long(minutes, false));
            }
            _ if exceeds(counted, allowed) => findings.add(Verdict::NeverStarts, too_long(counted, false)),
            _ => {}
        }
    }
    for (holder, allowed) in
        rules.binding(|limits| limits.budget_time).filter(|(_, allowed)| exceeds(minutes, *allowed))
    {
        if holder.refuses != Some(false) || allowed.seconds() == 0 || queue.cluster.scheduler.enforces(Enforced::Safe) {
            let (owner, bound) = (holder.owner(), TimeBound::Budget);
            findings.over_limit(
                holder.refuses,
                Cause::OverTime { owner, bound, asked: minutes, allowed, may_shrink: false },
            );
        }
    }
    minutes
}
