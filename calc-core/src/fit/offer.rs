//! The largest jobs that fit, when no queue takes a job as it is.
//!
//! In each queue the job is first scaled down to every limit that it breaks. Each amount that was cut then grows back
//! as far as it can, because one cut often mends another limit too.

use std::fmt;

use super::candidate::Candidate;
use super::queues::QueueName;
use super::rank::Miss;
use super::size::{Dimension, bisect};
use super::suit::Purpose;
use crate::cost::Resource;
use crate::job::{Breach, Cause, Judge, Request, Subject};
use crate::model::{RequiredOption, System};
use crate::text::listed;
use crate::units::Duration;

const MAX_OFFERS: usize = 3;
/// Only the nearest misses are worked on, so that a cluster with many queues still answers at once.
const MAX_ATTEMPTS: usize = 24;
/// A rule's refusal hides a QoS's own limits, so that each QoS must be tried.
const MAX_ATTEMPTS_UNDER_RULES: usize = 4 * MAX_ATTEMPTS;
/// Each round mends one limit.
const MAX_ROUNDS: usize = 8;

/// A changed job that fits. No other offer is nearer to the original in every amount.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    pub candidate: Candidate,
    /// By how much each of [`Dimension::ALL`] differs from what was asked.
    changes: [u64; Dimension::ALL.len()],
}

impl fmt::Display for Offer {
    /// "Ask for 1 GPU on dpart / default."
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let changed = Dimension::ALL.into_iter().zip(self.changes).filter(|(_, change)| *change > 0);
        let amounts: Vec<_> =
            changed.filter_map(|(dimension, _)| dimension.in_words(&self.candidate.request)).collect();
        write!(f, "Ask for {} on {}.", listed(&amounts, "and"), self.candidate.label)
    }
}

impl Offer {
    /// Of two offers of one size, the safer queue is better.
    fn outdoes(&self, other: &Self) -> bool {
        let drawbacks = |offer: &Self| (offer.candidate.judgement.exposure, !offer.candidate.meant_for_job);
        self.changes.iter().zip(other.changes).all(|(own, other)| *own <= other)
            && (self.changes != other.changes || drawbacks(self) <= drawbacks(other))
    }
}

/// `refusals` are in order of rank, and `queues` names each.
pub(super) fn largest_that_fit(
    cluster: &System,
    refusals: &[Candidate],
    queues: &[QueueName],
    role: Option<&str>,
) -> Vec<Offer> {
    let mut offers: Vec<Offer> = Vec::new();
    let mut tried = Vec::new();
    for (refused, &queue) in refusals.iter().zip(queues) {
        let causes = &refused.judgement.reasons;
        // Many QoS of a partition miss by the same amounts.
        let is_by_rule = causes.iter().any(|cause| matches!(cause, Cause::Refused(_) | Cause::Cut(_)));
        let miss = (queue.0, queue.1.filter(|_| is_by_rule), causes.iter().map(Cause::breach).collect::<Vec<_>>());
        if !refused.open || Miss::of(causes).hopeless > 0 || tried.contains(&miss) {
            continue;
        }
        let fitting = Fitting { cluster, queue, purpose: Purpose::of(cluster, queue.0), role };
        if let Some(offer) = fitting.offer(refused).filter(|offer| !offers.iter().any(|other| other.outdoes(offer))) {
            offers.retain(|other| !offer.outdoes(other));
            offers.push(offer);
        }
        tried.push(miss);
        if tried.len() >= if is_by_rule { MAX_ATTEMPTS_UNDER_RULES } else { MAX_ATTEMPTS } {
            break;
        }
    }
    offers.truncate(MAX_OFFERS);
    for Offer { candidate, .. } in &mut offers {
        candidate.judgement = Judge::new(cluster, role).judge(&candidate.request);
    }
    offers
}

struct Fitting<'a> {
    cluster: &'a System,
    queue: QueueName<'a>,
    purpose: Purpose<'a>,
    role: Option<&'a str>,
}

impl Fitting<'_> {
    fn judge(&self, request: Request) -> Candidate {
        let mut judge = Judge::new(self.cluster, self.role);
        judge.is_terse = true;
        Candidate::new(self.cluster, &mut judge, request, self.queue, &self.purpose, self.role)
    }

    fn offer(&self, refused: &Candidate) -> Option<Offer> {
        let mut candidate = self.scale_down(refused)?;
        let mut changes = [0; Dimension::ALL.len()];
        for (dimension, change) in Dimension::ALL.into_iter().zip(&mut changes) {
            let is_renumbered = dimension == Dimension::ArrayTasks && candidate.request.array != refused.request.array;
            if dimension.of(&candidate.request) != dimension.of(&refused.request) || is_renumbered {
                let wanted = wanted(dimension, refused);
                candidate = self.grow(candidate, dimension, wanted);
                let amount = dimension.of(&candidate.request)?;
                let differs = Some(amount) != dimension.of(&refused.request) || is_renumbered;
                *change = amount.abs_diff(wanted).max(differs.into());
            }
        }
        Some(Offer { candidate, changes })
    }

    fn scale_down(&self, refused: &Candidate) -> Option<Candidate> {
        let mut candidate = refused.clone();
        for _ in 0..MAX_ROUNDS {
            // Fewer nodes often mends the totals too, so that comes first.
            let causes = &candidate.judgement.reasons;
            let cause = causes.iter().find(|cause| cause.subject() == Some(Subject::Nodes)).or(causes.first())?;
            candidate = self.judge(scaled(&candidate, cause).filter(|request| *request != candidate.request)?);
            if candidate.usable() {
                return Some(candidate);
            }
        }
        None
    }

    /// A binary search that tries one more first, since an amount is mostly at its limit already.
    fn grow(&self, mut fitting: Candidate, dimension: Dimension, most: u64) -> Candidate {
        let least = dimension.of(&fitting.request).unwrap_or(most);
        bisect(least, most, least.saturating_add(1), &mut |amount| {
            let mut request = fitting.request.clone();
            dimension.set(&mut request, amount);
            Some(self.judge(request)).filter(Candidate::usable).map(|larger| fitting = larger).is_some()
        });
        fitting
    }
}

/// The amount that the job asks for, or would get if it names none.
fn wanted(dimension: Dimension, refused: &Candidate) -> u64 {
    let allocation = refused.judgement.allocation.as_ref();
    dimension.of(&refused.request).unwrap_or_else(|| match dimension {
        Dimension::Time => refused.judgement.time_limit().value().unwrap_or(Duration::MAX).minutes(),
        Dimension::Memory => allocation.and_then(|all| all.mem_mib?.checked_div(all.nodes)).unwrap_or(0),
        _ => 0,
    })
}

/// The request with what `cause` is about scaled to what is allowed.
fn scaled(candidate: &Candidate, cause: &Cause) -> Option<Request> {
    let mut request = candidate.request.clone();
    let Breach { asked, allowed } = match cause {
        Cause::MissingOption { option: RequiredOption::Gpus, .. } => Breach { asked: 0, allowed: 1 },
        _ => cause.breach()?,
    };
    let scale = |amount: u64| {
        let (product, asked) = (u128::from(amount) * u128::from(allowed), u128::from(asked.max(1)));
        u64::try_from(if u128::from(allowed) > asked { product.div_ceil(asked) } else { product / asked }).ok()
    };
    let largest = |dimensions: &[Dimension]| {
        let amounts = dimensions.iter().filter_map(|dimension| Some((*dimension, dimension.of(&candidate.request)?)));
        amounts.max_by_key(|(_, amount)| *amount)
    };
    let (dimension, amount) = match (cause, cause.subject()?) {
        (Cause::OverTime { .. }, _) => (Dimension::Time, allowed),
        (Cause::Refused(_) | Cause::Cut(_), Subject::Time) if asked == u64::MAX => (Dimension::Time, allowed),
        (Cause::Refused(_), Subject::Memory) if request.memory.is_none() => (Dimension::Memory, allowed),
        (Cause::Refused(_), Subject::TasksPerNode) if request.ntasks_per_node.is_some() => {
            (Dimension::TasksPerNode, allowed)
        }
        (Cause::Refused(_), Subject::Tasks) if request.ntasks.is_some() => (Dimension::Tasks, allowed),
        (Cause::ArrayTooLarge { .. }, _) => (Dimension::ArrayTasks, request.array?.tasks.min(allowed + 1)),
        (_, Subject::Array) => (Dimension::ArrayTasks, allowed),
        (_, Subject::Time) => (Dimension::Time, scale(wanted(Dimension::Time, candidate))?),
        (_, Subject::Memory) => (Dimension::Memory, scale(wanted(Dimension::Memory, candidate))?),
        (Cause::OverCap { resource, .. } | Cause::NodeTooSmall { resource, .. }, Subject::Gres)
            if !Resource(resource).is_gpu() =>
        {
            return None;
        }
        (_, Subject::Gres) => match largest(&[Dimension::GpusPerTask, Dimension::GpusPerNode, Dimension::Gpus]) {
            Some((dimension, count)) if request.wants_gpus() => (dimension, scale(count)?),
            _ => (Dimension::GpusPerNode, allowed),
        },
        (_, Subject::Cpus) => {
            let counts = [Dimension::Tasks, Dimension::TasksPerNode, Dimension::CpusPerGpu, Dimension::CpusPerTask];
            let (dimension, count) =
                largest(&counts).filter(|(_, count)| *count > 1).unwrap_or((Dimension::CpusPerTask, 1));
            (dimension, scale(count)?)
        }
        (_, Subject::Nodes) => {
            if let Some((dimension, tasks)) = largest(&[Dimension::Tasks]) {
                dimension.set(&mut request, scale(tasks)?);
            }
            (Dimension::Nodes, allowed)
        }
        _ => return None,
    };
    dimension.set(&mut request, amount);
    Some(request)
}
