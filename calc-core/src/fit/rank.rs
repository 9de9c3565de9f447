//! How well a queue suits a job.

use super::candidate::Candidate;
use super::suit::Purpose;
use crate::job::{Breach, Cause, Exposure, Verdict};
use crate::model::{Cluster, Partition, Qos, RequiredOption};
use crate::units::{Duration, Exact, Memory};

/// Lower is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// A job that never starts is no nearer to running than one that is refused.
    verdict: Verdict,
    closed: bool,
    is_shut: bool,
    miss: Miss,
    is_not_chosen: bool,
    exposure: Exposure,
    meant_for_others: bool,
    /// Currencies cannot be compared, so each keeps to itself, in the order of the tariffs.
    currency: Option<usize>,
    pub cost: Option<Exact>,
    /// The queue's caps on GPUs, CPUs, memory, nodes and time.
    size: [u64; 5],
    not_default: bool,
}

/// How far a job is from fitting a queue.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Miss {
    /// Broken rules that asking for another amount cannot mend.
    pub hopeless: usize,
    /// The thousandths of each amount that must go, added up.
    loss: u64,
}

/// Adding a GPU that the job does not need counts as much as halving something that it does.
const LOSS_FOR_A_GPU: u64 = 500;

impl Miss {
    pub fn of(causes: &[Cause]) -> Self {
        let mut miss = Self::default();
        for cause in causes {
            match (cause, cause.breach()) {
                (_, Some(Breach { asked, allowed })) if allowed > 0 => {
                    let kept = u128::from(asked.min(allowed)) * 1000 / u128::from(asked.max(allowed));
                    miss.loss += 1000 - kept as u64;
                }
                (Cause::MissingOption { option: RequiredOption::Gpus, .. }, _) => miss.loss += LOSS_FOR_A_GPU,
                _ => miss.hopeless += 1,
            }
        }
        miss
    }
}

impl Rank {
    pub fn is_cheaper_than(&self, other: &Self) -> bool {
        self.currency == other.currency && self.cost.is_some() && self.cost < other.cost
    }

    pub fn of(cluster: &Cluster, candidate: &Candidate, purpose: &Purpose, qos: Option<&str>) -> Self {
        let judgement = &candidate.judgement;
        let of_partition = purpose.partition.map(Partition::limits);
        let holders = [of_partition, qos.and_then(|qos| cluster.qos.get(qos)).map(Qos::limits)];
        let mut size = [u64::MAX; 5];
        for limits in holders.iter().flatten() {
            let caps = limits.caps(crate::model::Scope::PerJob);
            let own =
                [caps.gpus, caps.cpus, caps.mem.map(Memory::mib), caps.nodes, limits.max_time.map(Duration::minutes)];
            for (smallest, cap) in size.iter_mut().zip(own) {
                *smallest = cap.value().unwrap_or(u64::MAX).min(*smallest);
            }
        }
        let pricing = judgement.pricing.as_ref();
        let hourly = judgement.rate.zip(pricing).map(|(rate, pricing)| rate.max * pricing.factor);
        Self {
            verdict: judgement.verdict.min(Verdict::NeverStarts),
            closed: !candidate.open,
            is_shut: candidate.is_shut,
            miss: Miss::of(&judgement.reasons),
            is_not_chosen: !candidate.is_chosen,
            exposure: judgement.exposure,
            meant_for_others: !candidate.meant_for_job,
            currency: pricing
                .and_then(|pricing| cluster.tariffs.values().position(|tariff| tariff.currency == pricing.currency)),
            // Without --time each queue gives its own default, so only rates compare.
            cost: judgement.cost.as_ref().filter(|_| candidate.request.time.is_some()).map(|cost| cost.max).or(hourly),
            size,
            not_default: !purpose.is_default,
        }
    }
}
