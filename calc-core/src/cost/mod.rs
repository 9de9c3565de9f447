//! What an allocation is charged.
//!
//! ```text
//! term   = rate x (allocated amount / slice), the quotient optionally rounded up
//! rate   = the largest of one group of terms + the sum of the other, optionally truncated
//! charge = max(rate x max(hours, minimum time) x factors, minimum charge)
//! ```

mod amounts;
mod breakdown;

pub use amounts::Amounts;
pub(crate) use amounts::{Resource, gpu_resource};
pub(crate) use breakdown::breakdown;
pub use breakdown::{PricedTerm, Pricing};

use crate::model::{FactorBySize, Partition, Qos, Tariff, Term};
use crate::units::{Duration, Exact};

/// The hourly rate of an allocation, before any factor.
pub fn rate(tariff: &Tariff, amounts: &Amounts) -> Exact {
    if tariff.truncate {
        return slurm_billing(tariff, amounts).into();
    }
    let largest = tariff.largest_of.iter().map(|term| term_rate(term, amounts)).max().unwrap_or_default();
    largest + tariff.sum_of.iter().map(|term| term_rate(term, amounts)).sum()
}

/// The charge for one job that runs for `time`.
pub fn charge(tariff: &Tariff, rate: Exact, time: Duration, factor: Exact) -> Exact {
    charge_from(tariff.minimum_time, tariff, rate, time, factor)
}

/// As [`charge`], with the minimum time that holds in the job's QoS.
pub(crate) fn charge_from(
    least: Option<Duration>,
    tariff: &Tariff,
    rate: Exact,
    time: Duration,
    factor: Exact,
) -> Exact {
    let hours = time.max(least.unwrap_or_default()).hours();
    (rate * hours * factor).max(tariff.minimum_charge.unwrap_or_default())
}

/// The partition's factor times the QoS's, for a job on so many nodes.
pub fn factor(partition: &Partition, qos: Option<&Qos>, nodes: u64) -> Exact {
    let pick = |base: Option<Exact>, steps: &[FactorBySize]| {
        let step = steps.iter().filter(|step| step.from_nodes <= nodes).max_by_key(|step| step.from_nodes);
        step.map(|step| step.factor).or(base).unwrap_or(Exact::ONE)
    };
    pick(partition.factor, &partition.factor_by_size)
        * qos.map_or(Exact::ONE, |qos| pick(qos.factor, &qos.factor_by_size))
}

/// A slice in the unit in which its resource is counted.
fn slice(term: &Term) -> Exact {
    term.per.unwrap_or(Exact::ONE) * Resource(&term.resource).charged_unit().into()
}

fn term_rate(term: &Term, amounts: &Amounts) -> Exact {
    let amount = amounts.get(&term.resource);
    if amount == 0 {
        return Exact::ZERO;
    }
    let slices = Exact::from(amount) / slice(term);
    term.rate * if term.round_up { slices.ceil().into() } else { slices }
}

/// Slurm adds doubles and truncates, so that 3 x 0.3 + 0.1 is 0. Its order of operations is kept.
fn slurm_billing(tariff: &Tariff, amounts: &Amounts) -> u64 {
    let value = |term: &Term| match amounts.get(&term.resource) {
        0 => 0.0,
        _ if term.round_up => term_rate(term, amounts).to_f64(),
        amount => term.rate.to_f64() / slice(term).to_f64() * amount as f64,
    };
    let largest = tariff.largest_of.iter().map(value).fold(0.0, f64::max);
    (largest + tariff.sum_of.iter().map(value).fold(0.0, |sum, term| sum + term)) as u64
}
