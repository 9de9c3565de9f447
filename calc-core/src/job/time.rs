//! A job's time limit: the one it gets if it asks for none, and the limits on it.

use super::findings::Findings;
use super::queue::Queue;
use super::rules::{Cap, Holder, Rules};
use super::sizing::Sizing;
use super::{Reason, Request, TimeRequest, Verdict};
use crate::model::{Enforced, Limit, QosFlag};
use crate::units::Duration;

pub(super) struct Choice {
    pub minutes: Limit<u64>,
    /// True if only the partition's limit bounds the job. Slurm sets that last, so budgets see a job without end.
    pub is_open_ended: bool,
}

/// The job's time limit. If it asks for none, the default comes first;
/// failing that what the QoS or account allows, even above the partition's limit; then the partition's.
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
        findings.skip("the default time limit is not published");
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
    let gets = minutes.map_or("no time limit".into(), |minutes| Duration::from_minutes(minutes).to_string());
    findings.warn(Reason::new("default-time", format!("With no --time, the job gets {gets}.")).about("time"));
    let is_open_ended = default.or(queue.partition.1.defaults.time).is_none() && allowed.is_none();
    Choice { minutes: minutes.map_or(Limit::Unlimited, Limit::Value), is_open_ended }
}

/// Checks a time limit, and gives the one that the job then has.
pub(super) fn check(
    queue: &Queue,
    rules: &Rules,
    request: &Request,
    mut minutes: Limit<u64>,
    nodes: u64,
    findings: &mut Findings,
) -> Limit<u64> {
    if !rules.holders().any(|holder| holder.limits.max_time_for(nodes).is_published()) {
        findings.skip("the time limit is not published");
    }
    let lifted = queue.qos_has(QosFlag::PartitionTimeLimit);
    let of_partition = rules.partition.limits.max_time_for(nodes).map(Duration::minutes);
    if request.time_min.is_some_and(|least| !lifted && Limit::Value(least.minutes()) > minutes.min(of_partition)) {
        let message = "--time-min is longer than the job's time limit may be.";
        findings.reject(Reason::new("conflicting-options", message).about("time-min"));
    }
    let exceeds =
        |minutes: Limit<u64>, allowed: Duration| minutes.is_published() && minutes > Limit::Value(allowed.minutes());
    for (holder, allowed) in rules.binding(|limits| limits.max_time_for(nodes)) {
        let by_size = holder.limits.max_time_by_size.iter().any(|step| step.from_nodes <= nodes);
        let key = if by_size { ("max_time_by_size", " for a job of this size") } else { ("max_time", "") };
        let counted =
            if holder.is_partition() { minutes } else { minutes.map(|minutes| queue.counted_minutes(minutes)) };
        match (holder.is_partition(), holder.refuses) {
            (true, _) if lifted => {}
            (true, Some(false)) if request.time_min.is_some() && exceeds(minutes, allowed) => {
                let mut reason = too_long(holder, key, minutes, allowed, findings);
                reason.message += " It starts only if backfill shortens it towards --time-min.";
                findings.add(Verdict::Depends, reason);
                minutes = Limit::Value(allowed.minutes());
            }
            (_, None | Some(true)) if exceeds(minutes, allowed) => {
                findings.over_limit(holder.refuses, too_long(holder, key, minutes, allowed, findings));
            }
            _ if exceeds(counted, allowed) => {
                findings.add(Verdict::NeverStarts, too_long(holder, key, counted, allowed, findings))
            }
            _ => {}
        }
    }
    for (holder, allowed) in
        rules.binding(|limits| limits.budget_time).filter(|(_, allowed)| exceeds(minutes, *allowed))
    {
        if holder.refuses != Some(false) || allowed.seconds() == 0 || queue.cluster.scheduler.enforces(Enforced::Safe) {
            findings.over_limit(
                holder.refuses,
                too_long(holder, ("budget_time", " in its whole budget"), minutes, allowed, findings),
            );
        }
    }
    minutes
}

fn too_long(
    holder: &Holder,
    (key, scope): (&str, &str),
    minutes: Limit<u64>,
    allowed: Duration,
    findings: &Findings,
) -> Reason {
    let asked = || match minutes {
        Limit::Value(minutes) => {
            let over = Duration::from_minutes(minutes - allowed.minutes());
            format!("{}, which is {over} too long", Duration::from_minutes(minutes))
        }
        _ => "unlimited time".into(),
    };
    let message = match findings.is_terse {
        true => String::new(),
        false => format!("{} allows {allowed}{scope}; the job asks for {}.", holder.label(), asked()),
    };
    let reason = Reason::new("over-time-limit", message).about("time");
    let reason = reason.breaking(holder.path(key), 0.into(), allowed.minutes().into(), "minutes");
    Reason { asked: Some(minutes.map(Into::into)), ..reason }
}
