//! Which term sets the price, and what more would cost nothing.

use serde::Serialize;

use super::{Amounts, Resource, rate, slice, term_rate};
use crate::model::{Tariff, Term};
use crate::units::Exact;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pricing {
    pub currency: String,
    pub terms: Vec<PricedTerm>,
    /// The partition's factor times the QoS's.
    pub factor: Exact,
    /// CPUs that could be added to the job at no extra charge.
    pub free_cpus: Option<u64>,
    /// Memory that could be added to the job at no extra charge.
    pub free_mem_mib: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PricedTerm {
    /// As the tariff names it: `cpus`, `mem`, `gpu:a100`.
    pub resource: String,
    /// What is allocated, in words: "360 GiB of memory".
    pub label: String,
    /// This term's hourly rate.
    pub rate: Exact,
    /// True if the term is added to the rate, false if it competes to be the largest.
    pub added: bool,
    /// True if the term is part of the rate: it is added, or it is the largest.
    pub sets_price: bool,
}

pub fn breakdown(tariff: &Tariff, amounts: &Amounts) -> Pricing {
    let largest = tariff.largest_of.iter().map(|term| term_rate(term, amounts)).max().unwrap_or_default();
    let priced = |term: &Term, added: bool| {
        let amount = amounts.get(&term.resource);
        (amount > 0).then(|| {
            let rate = term_rate(term, amounts);
            PricedTerm {
                resource: term.resource.clone(),
                label: Resource(&term.resource).amount(amount),
                rate,
                added,
                sets_price: rate > Exact::ZERO && (added || rate == largest),
            }
        })
    };
    let competing = tariff.largest_of.iter().filter_map(|term| priced(term, false));
    Pricing {
        currency: tariff.currency.clone(),
        terms: competing.chain(tariff.sum_of.iter().filter_map(|term| priced(term, true))).collect(),
        factor: Exact::ONE,
        free_cpus: headroom(tariff, amounts, "cpus", largest),
        free_mem_mib: headroom(tariff, amounts, "mem", largest),
    }
}

/// How much more of a resource leaves the rate as it is. `None` if no term charges for it.
fn headroom(tariff: &Tariff, amounts: &Amounts, resource: &str, largest: Exact) -> Option<u64> {
    let charges = |term: &&Term| term.resource == resource && term.rate > Exact::ZERO;
    let most = |term: &Term, budget: Exact| {
        let slices = budget / term.rate;
        (if term.round_up { slices.floor().into() } else { slices } * slice(term)).floor()
    };
    let competing = tariff.largest_of.iter().filter(charges).map(|term| most(term, largest));
    let added = tariff.sum_of.iter().filter(charges).map(|term| most(term, term_rate(term, amounts)));
    let most = competing.chain(added).min()?;
    // Floating point can tip a truncated rate at the very edge.
    let holds = !tariff.truncate || rate(tariff, &amounts.clone().with(resource, most)) == rate(tariff, amounts);
    Some(most.saturating_sub(amounts.known(resource)?).saturating_sub(u64::from(!holds)))
}
