//! Judges a job in every queue, and puts the queues in order.

use super::candidate::Candidate;
use super::offer::{self, Offer};
use super::queues::{QueueName, in_queue};
use super::rank::Rank;
use super::suit::Purpose;
use crate::job::{Cost, Judge, Request, Verdict};
use crate::model::System;

/// With more pairs than this, a list has one item for each partition.
pub const LISTED_IN_FULL: usize = 12;

/// Every queue's judgement of a job.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// Best first: fits, open to this user, safest from preemption, meant for such a job, cheapest, smallest.
    /// Those that do not take the job come last, the nearest miss first.
    pub candidates: Vec<Candidate>,
    /// The indices of each partition's candidates, in the same order.
    pub by_partition: Vec<Vec<usize>>,
    /// The largest jobs that would fit. Empty if this one does.
    pub offers: Vec<Offer>,
    pub passed_over: Option<PassedOver>,
}

impl Advice {
    /// The queue to use, or else the nearest miss. It is never one that this user cannot enter.
    pub fn best(&self) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.open && !candidate.is_shut)
    }
}

/// The cheapest queue that takes the job, where another is recommended.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PassedOver {
    pub label: String,
    pub cost: Option<Cost>,
    pub drawback: Drawback,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drawback {
    /// With those whom it is kept for.
    Restricted(String),
    Preemption,
    MeantForOthers,
    /// The centre's rules send the job elsewhere unless it names this queue.
    NotChosen,
}

/// Judges a job in each of `pairs`, whichever queue it names. `role` is a key of the cluster's roles.
///
/// Warnings, usage and the terms of the price are worked out only for the first `detailed` candidates, and for the
/// best of each of the first `detailed` partitions: a large cluster has a thousand pairs.
pub fn advise(
    cluster: &System,
    request: &Request,
    role: Option<&str>,
    pairs: &[(&str, Option<&str>)],
    detailed: usize,
) -> Advice {
    let mut judge = Judge::new(cluster, role);
    judge.is_terse = detailed < pairs.len();
    let (mut ranks, mut judged) = (Vec::with_capacity(pairs.len()), Vec::with_capacity(pairs.len()));
    rank_each(cluster, &mut judge, request, role, pairs, &mut |rank, candidate| {
        ranks.push(rank);
        judged.push(Some(candidate));
    });
    let mut order: Vec<usize> = (0..pairs.len()).collect();
    order.sort_unstable_by(|one, other| ranks[*one].cmp(&ranks[*other]).then(one.cmp(other)));
    let queues: Vec<QueueName> = order.iter().map(|index| pairs[*index]).collect();
    let mut candidates = Vec::with_capacity(pairs.len());
    candidates.extend(order.iter().filter_map(|index| judged[*index].take()));

    let by_partition = group(&queues);
    if std::mem::take(&mut judge.is_terse) {
        let leaders = by_partition.iter().take(detailed).map(|group| group[0]).filter(|index| *index >= detailed);
        for index in (0..detailed).chain(leaders) {
            // A job that a rule stops has no more details.
            if candidates[index].judgement.allocation.is_some() || cluster.extras.rules.is_empty() {
                candidates[index].judgement = judge.judge(&candidates[index].request);
            }
        }
    }
    let ranks: Vec<&Rank> = order.iter().map(|index| &ranks[*index]).collect();
    let (passed_over, offers) = match candidates.first() {
        Some(best) if best.usable() => (passed_over(&candidates, &ranks), Vec::new()),
        _ => (None, offer::largest_that_fit(cluster, &candidates, &queues, role)),
    };
    Advice { candidates, by_partition, offers, passed_over }
}

/// The first usable candidate of [`advise`], without the cost of sorting the rest or of seeking offers.
pub fn best_of(
    cluster: &System,
    request: &Request,
    role: Option<&str>,
    pairs: &[(&str, Option<&str>)],
) -> Option<Candidate> {
    let mut judge = Judge::new(cluster, role);
    judge.is_terse = true;
    let mut best: Option<(Rank, Candidate)> = None;
    rank_each(cluster, &mut judge, request, role, pairs, &mut |rank, candidate| {
        if candidate.usable() && best.as_ref().is_none_or(|(best, _)| rank < *best) {
            best = Some((rank, candidate));
        }
    });
    let (_, best) = best?;
    judge.is_terse = false;
    Some(Candidate { judgement: judge.judge(&best.request), ..best })
}

fn rank_each(
    cluster: &System,
    judge: &mut Judge,
    request: &Request,
    role: Option<&str>,
    pairs: &[QueueName],
    take: &mut dyn FnMut(Rank, Candidate),
) {
    for of_partition in pairs.chunk_by(|one, next| one.0 == next.0) {
        let purpose = Purpose::of(cluster, of_partition[0].0);
        for &queue in of_partition {
            let candidate = Candidate::new(cluster, judge, in_queue(cluster, request, queue), queue, &purpose, role);
            take(Rank::of(cluster, &candidate, &purpose, queue.1), candidate);
        }
    }
}

fn group(queues: &[QueueName]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, (partition, _)) in queues.iter().enumerate() {
        match groups.iter_mut().rfind(|group| queues[group[0]].0 == *partition) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// The first candidate is the one recommended.
fn passed_over(candidates: &[Candidate], ranks: &[&Rank]) -> Option<PassedOver> {
    let is_cheaper = |(candidate, rank): &(&Candidate, &&Rank)| {
        candidate.judgement.verdict == Verdict::Fits && rank.is_cheaper_than(ranks[0])
    };
    let cheaper = candidates.iter().zip(ranks).filter(is_cheaper);
    let (cheapest, _) = cheaper.min_by_key(|(candidate, rank)| (!candidate.open, rank.cost))?;
    let drawback = match &cheapest.restricted_to {
        Some(holders) if !cheapest.open => Drawback::Restricted(holders.clone()),
        _ if candidates[0].is_chosen => Drawback::NotChosen,
        _ if cheapest.judgement.exposure > candidates[0].judgement.exposure => Drawback::Preemption,
        _ => Drawback::MeantForOthers,
    };
    Some(PassedOver { label: cheapest.label.clone(), cost: cheapest.judgement.cost.clone(), drawback })
}
