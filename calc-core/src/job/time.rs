//! A job's time limit: the one it gets if it asks for none, and the limits on it.

use super::findings::Findings;
use super::queue::Queue;
use super::rules::{Cap, Holder, Rules};
use super::{Reason, Request, TimeRequest};
use crate::cost::Amounts;
use crate::model::{Limit, QosFlag};
use crate::units::Duration;

/// The job's time limit in minutes, after checking it.
pub(super) fn settle(
    queue: &Queue,
    rules: &Rules,
    caps: &[Cap],
    request: &Request,
    asked: &Amounts,
    nodes: u64,
    findings: &mut Findings,
) -> Limit<u64> {
    let mut minutes = match request.time {
        Some(TimeRequest::Limited(time)) if time.seconds() > 0 => Limit::Value(time.minutes()),
        Some(_) => Limit::Unlimited,
        None => default_minutes(queue, rules, caps, asked, nodes, findings),
    };
    if !rules.holders().any(|holder| holder.limits.max_time_for(nodes).is_published()) {
        findings.skip("the time limit is not published");
    }
    let lifted = queue.qos_has(QosFlag::PartitionTimeLimit);
    for (holder, allowed) in rules.binding(|limits| limits.max_time_for(nodes)) {
        if (lifted && holder.is_partition())
            || minutes == Limit::NotPublished
            || minutes <= Limit::Value(allowed.minutes())
        {
            continue;
        }
        // The scheduler shortens a job towards its --time-min, but sbatch does not.
        if holder.refuses == Some(false) && request.time_min.is_some_and(|least| least <= allowed) {
            minutes = Limit::Value(allowed.minutes());
        } else {
            findings.over_limit(holder.refuses, too_long(holder, minutes, allowed, nodes));
        }
    }
    minutes
}

fn too_long(holder: &Holder, minutes: Limit<u64>, allowed: Duration, nodes: u64) -> Reason {
    let asked = match minutes {
        Limit::Value(minutes) => {
            let over = Duration::from_minutes(minutes - allowed.minutes());
            format!("{}, which is {over} too long", Duration::from_minutes(minutes))
        }
        _ => "unlimited time".into(),
    };
    let by_size = holder.limits.max_time_by_size.iter().any(|step| step.from_nodes <= nodes);
    let (key, size) = if by_size { ("max_time_by_size", " for a job of this size") } else { ("max_time", "") };
    let reason =
        Reason::new("over-time-limit", format!("{} allows {allowed}{size}; the job asks for {asked}.", holder.label()));
    let reason = reason.about("time").breaking(holder.path(key), 0.into(), allowed.minutes().into(), "minutes");
    Reason { asked: Some(minutes.map(Into::into)), ..reason }
}

/// The default time comes first. Failing that, the QoS's limit, even above the partition's; then the partition's.
fn default_minutes(
    queue: &Queue,
    rules: &Rules,
    caps: &[Cap],
    asked: &Amounts,
    nodes: u64,
    findings: &mut Findings,
) -> Limit<u64> {
    let default = queue.partition.1.defaults.time.or(queue.cluster.scheduler.defaults.time);
    if default.is_none() && !queue.cluster.complete {
        findings.skip("the default time limit is not published");
        return Limit::NotPublished;
    }
    let of_qos = rules.first(|limits| limits.max_time_for(nodes)).map(|(_, time)| time.minutes());
    let budgets = caps.iter().filter(|cap| cap.scope.counts_minutes() && cap.holder.refuses == Some(true));
    let affordable = budgets.filter_map(|cap| cap.bound.checked_div(asked.get(cap.resource))).min();
    let of_partition = rules.partition.limits.max_time_for(nodes).value().map(Duration::minutes);
    let derived = match affordable {
        Some(affordable) => Some(affordable.min(of_qos.or(of_partition).unwrap_or(u64::MAX))),
        None => of_qos.or(of_partition),
    };
    let minutes = default.map(Duration::minutes).or(derived);
    let gets = minutes.map_or("no time limit".into(), |minutes| Duration::from_minutes(minutes).to_string());
    findings.warn(Reason::new("default-time", format!("With no --time, the job gets {gets}.")).about("time"));
    minutes.map_or(Limit::Unlimited, Limit::Value)
}
