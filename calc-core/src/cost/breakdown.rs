//! Which term sets the price, and what more would cost nothing.

use super::{Amounts, Resource, rate, slice, term_rate};
use crate::job::{PricedTerm, Pricing};
use crate::model::{Tariff, Term};
use crate::units::Exact;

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
