//! From a job's hourly rate to what it is charged.

use super::queue::Queue;
use super::sizing::Sizing;
use super::{Cost, Judgement, Pricing, Range, Unpriced, Usage};
use crate::cost;
use crate::model::Limit;
use crate::units::{Duration, Exact};

pub(super) fn add(judgement: &mut Judgement, queue: &Queue, sizing: &Sizing, is_terse: bool) {
    let (jobs, limit) = (Exact::from(judgement.array_tasks), judgement.time_limit());
    judgement.usage = judgement.used.or(limit.value()).filter(|_| !is_terse).map(|time| {
        let hours = |resource| Exact::from(sizing.likely.get(resource)) * time.hours() * jobs;
        Usage { core_hours: hours("cores"), gpu_hours: hours("gpus") }
    });
    let Some(tariff) = sizing.rating.tariff.as_deref().and_then(|key| queue.cluster.tariffs.get(key)) else {
        judgement.unpriced = sizing.rating.rate.err();
        return;
    };
    let minimum_time = queue.qos_extras().and_then(|qos| qos.minimum_time).or(tariff.minimum_time);
    judgement.minimum_time = minimum_time;
    judgement.tariff = sizing.rating.tariff.as_ref().filter(|_| !is_terse).cloned();
    let factor = cost::factor(queue.partition.1, queue.qos.map(|(_, qos)| qos), sizing.likely.get("nodes"));
    let cost_for = |Range { min, max }, time| {
        let charge = |rate| cost::charge_from(minimum_time, tariff, rate, time, factor) * jobs;
        let least = charge(min);
        Cost { min: least, max: if min == max { least } else { charge(max) }, unit: tariff.currency.clone() }
    };
    let requested =
        limit.value().or((tariff.is_free() && sizing.rating.rate.map_or(true, |rate| rate.max == Exact::ZERO))
            .then(Duration::default));
    let charged = judgement.used.or(requested);
    let rate = match sizing.rating.rate {
        Ok(rate) => rate,
        Err(why) => {
            judgement.least_cost =
                sizing.rating.least_rate.zip(charged).map(|(min, time)| cost_for(Range { min, max: min }, time));
            judgement.unpriced = Some(why);
            return;
        }
    };
    judgement.rate = Some(rate);
    judgement.requested_cost = requested.map(|time| cost_for(rate, time));
    judgement.cost = judgement.used.map(|time| cost_for(rate, time)).or_else(|| judgement.requested_cost.clone());
    judgement.unpriced = match limit {
        _ if charged.is_some() => None,
        Limit::Unlimited => Some(Unpriced::NoTimeLimit),
        _ => Some(Unpriced::DefaultTimeUnknown),
    };
    judgement.pricing = sizing.rating.pricing.as_ref().map(|pricing| {
        let terms = if is_terse { Vec::new() } else { pricing.terms.clone() };
        Pricing { currency: pricing.currency.clone(), terms, factor, ..*pricing }
    });
}
