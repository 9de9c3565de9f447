//! The price of a job whose queue may be left open.

use super::advice::best_of;
use super::candidate::Candidate;
use super::headroom::bound_headroom;
use super::queues::{QueueName, queues};
use super::route::spelled_to_pass;
use crate::job::{self, Judgement, Request, Verdict};
use crate::model::{Qos, QosExtras, System};
use crate::units::Duration;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Quote {
    pub judgement: Judgement,
    /// The best queue, if the one that is priced refuses the job or charges more for it at no gain.
    pub better: Option<Candidate>,
}

/// Prices a job where it is sent. One that names no partition, and that the default refuses, is priced where it can run.
pub fn quote(cluster: &System, request: &Request, role: Option<&str>, used: Option<Duration>) -> Quote {
    let mut priced = job::complete(cluster, request);
    if !cluster.extras.rules.is_empty() {
        (priced, _) = spelled_to_pass(cluster, priced, role);
    }
    let mut judgement = job::decide(cluster, &priced, role, used);
    let mut pairs = rivals(cluster, &judgement);
    let anywhere = Request { partitions: Vec::new(), qos: None, ..request.clone() };
    let best = best_of(cluster, &anywhere, role, &pairs);
    if request.partitions.is_empty() && judgement.verdict > Verdict::Depends {
        let has_chosen_qos = |queue: &Candidate| request.qos.is_none() || queue.judgement.qos == request.qos;
        let best_in_chosen_qos = || {
            pairs.retain(|(_, qos)| qos.is_some() && *qos == request.qos.as_deref());
            best_of(cluster, &anywhere, role, &pairs)
        };
        if let Some(queue) = best.clone().filter(has_chosen_qos).or_else(best_in_chosen_qos) {
            priced = queue.request;
            judgement = job::decide(cluster, &priced, role, used);
        }
    }
    bound_headroom(cluster, &priced, role, &mut judgement);
    Quote { better: best.filter(|best| improves_on(best, &judgement)), judgement }
}

/// A job that fits can only be offered a cheaper queue, and a QoS with no factor does not make one.
fn rivals<'a>(cluster: &'a System, judgement: &Judgement) -> Vec<QueueName<'a>> {
    let mut pairs = queues(cluster);
    let has_factor = |qos: &Qos| qos.factor.is_some() || !qos.factor_by_size.is_empty();
    if judgement.is_granted()
        && !cluster.qos.values().any(has_factor)
        && !cluster.extras.qos.values().any(QosExtras::changes_price)
    {
        let own = judgement.qos.as_deref();
        let admitting: Vec<&str> = pairs.iter().filter(|(_, qos)| *qos == own).map(|(name, _)| *name).collect();
        pairs.retain(|(name, qos)| *qos == own || !admitting.contains(name));
    }
    pairs
}

fn improves_on(best: &Candidate, priced: &Judgement) -> bool {
    let costs = best.judgement.cost.as_ref().zip(priced.requested_cost.as_ref());
    let is_cheaper = costs.is_some_and(|(there, here)| there.unit == here.unit && there.max < here.min);
    let is_as_good = best.meant_for_job && best.judgement.exposure <= priced.exposure;
    priced.verdict > Verdict::Depends || priced.cut().is_some() || is_cheaper && is_as_good
}
