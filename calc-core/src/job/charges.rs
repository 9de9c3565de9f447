//! From a job's hourly rate to what it is charged.

use super::queue::Queue;
use super::sizing::Sizing;
use super::{Answer, Cost, Pricing, Range, Usage};
use crate::cost;
use crate::units::{Duration, Exact};

pub(super) fn add(
    answer: &mut Answer,
    queue: &Queue,
    sizing: &Sizing,
    limit: Option<Duration>,
    used: Option<Duration>,
    is_terse: bool,
) {
    let jobs = Exact::from(answer.array_tasks);
    answer.usage = used.or(limit).filter(|_| !is_terse).map(|time| {
        let hours = |resource| Exact::from(sizing.likely.get(resource)) * time.hours() * jobs;
        Usage { core_hours: hours("cpus"), gpu_hours: hours("gpus") }
    });
    let Some((tariff, rate)) = queue.cluster.tariff_of(queue.partition.1).zip(sizing.rate) else { return };
    let factor = cost::factor(queue.partition.1, queue.qos.map(|(_, qos)| qos), sizing.likely.get("nodes"));
    let cost_for = |time| {
        let charge = |rate| cost::charge(tariff, rate, time, factor) * jobs;
        let Range { min, max } = rate;
        let least = charge(min);
        Cost { min: least, max: if min == max { least } else { charge(max) }, unit: tariff.currency.clone() }
    };
    answer.rate = Some(rate);
    answer.requested_cost = limit.or(tariff.is_free().then(Duration::default)).map(cost_for);
    answer.cost = used.map(cost_for).or_else(|| answer.requested_cost.clone());
    answer.pricing = sizing.pricing.as_ref().map(|pricing| {
        let terms = if is_terse { Vec::new() } else { pricing.terms.clone() };
        Pricing { currency: pricing.currency.clone(), terms, factor, ..*pricing }
    });
}
