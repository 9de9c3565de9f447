//! How one resource's need is met through the year.

use serde::Serialize;

use super::super::Resource;
use super::work::Need;
use super::{Held, slot_labels, slot_period};
use crate::model::{Award, Cluster};
use crate::units::{Exact, Period};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Coverage {
    /// A currency, or a key of `[storage]`.
    pub resource: String,
    pub unit: String,
    pub need: Exact,
    /// The part of the need that allocations already held meet.
    pub held: Exact,
    /// What those allocations give that is not used in time.
    pub unused: Exact,
    pub apply: Exact,
    pub buy: Exact,
    /// What can be neither applied for nor bought.
    pub uncovered: Exact,
    /// Compute by part of the year. Storage is the same all year, and has none.
    pub periods: Vec<Slot>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Slot {
    pub months: String,
    pub need: Exact,
    pub held: Exact,
    pub apply: Exact,
    /// What is bought, or uncovered if it is not on sale.
    pub rest: Exact,
}

/// How many slots lie between two refills of a kind of allocation, and whether its balance outlives a refill.
fn window(cluster: &Cluster, kind: Option<&str>) -> (usize, bool) {
    let kind = kind.and_then(|kind| cluster.funding.kinds.get(kind));
    let refill = kind.and_then(|kind| kind.refill).unwrap_or(Period::Year);
    ((refill.months() / slot_period(cluster).months()) as usize, kind.is_some_and(|kind| kind.rolls_over))
}

impl Coverage {
    /// Meets the need from what is held, spending first what vanishes first.
    pub(super) fn new(cluster: &Cluster, resource: Resource, need: &Need, held: &[Held]) -> Self {
        let mut given: Exact = held.iter().map(|held| held.yearly(resource)).sum();
        let (key, unit, total) = (resource.key().into(), resource.unit().into(), need.total(resource));
        let mut coverage = Self { resource: key, unit, need: total, ..Self::default() };
        if let Resource::Storage(key) = resource {
            let quota = cluster.storage.get(key).and_then(|tier| tier.quota.value());
            given = given + quota.unwrap_or_default().bytes().into();
            coverage.held = given.min(total);
        } else {
            coverage.periods = spend(cluster, resource, need, held);
            coverage.held = coverage.periods.iter().map(|slot| slot.held).sum();
        }
        coverage.unused = given - coverage.held;
        coverage
    }

    /// As much of the rest as `award` has room for. What is held of its own kind counts towards its limit.
    pub(super) fn grantable(&self, cluster: &Cluster, resource: Resource, award: &Award, held: &[Held]) -> Exact {
        let same_kind = held.iter().filter(|held| held.kind.is_some() && held.kind == award.kind);
        let room = resource.among(&award.compute, &award.storage) - same_kind.map(|held| held.yearly(resource)).sum();
        // An award that is refilled in equal parts must be large enough for the busiest.
        let windows = self.periods.chunks(window(cluster, award.kind.as_deref()).0);
        let busiest = windows.clone().map(|slots| slots.iter().map(|slot| slot.need - slot.held).sum::<Exact>()).max();
        room.min(busiest.map_or(self.need - self.held, |busiest| busiest * (windows.len() as u64).into()))
    }

    /// Divides what is not held between the award and purchases.
    pub(super) fn share_out(&mut self, cluster: &Cluster, resource: Resource, award: Option<&Award>, held: &[Held]) {
        self.apply = award.map_or(Exact::ZERO, |award| self.grantable(cluster, resource, award, held));
        let products = cluster.funding.products.values();
        let steps = products.map(|product| resource.among(&product.compute, &product.storage) * product.step());
        let step = steps.filter(|step| *step > Exact::ZERO).min();
        let windows = self.periods.chunks_mut(window(cluster, award.and_then(|award| award.kind.as_deref())).0);
        let each = self.apply / (windows.len() as u64).into();
        windows.for_each(|slots| level(slots, each, step.unwrap_or(Exact::ONE)));
        let rest = match resource {
            Resource::Compute(_) => self.periods.iter().map(|slot| slot.rest).sum(),
            Resource::Storage(_) => self.need - self.held - self.apply,
        };
        let metered = |key| cluster.storage.get(key).is_some_and(|tier| tier.charge.is_some());
        match resource {
            // The need has its charge already.
            Resource::Storage(key) if metered(key) => {}
            _ if step.is_some() => self.buy = rest,
            _ => self.uncovered = rest,
        }
    }
}

fn spend(cluster: &Cluster, resource: Resource, need: &Need, held: &[Held]) -> Vec<Slot> {
    let labels = slot_labels(cluster);
    let slots = labels.len();
    let mut purses: Vec<_> =
        held.iter().map(|held| (window(cluster, held.kind.as_deref()), held, Exact::ZERO)).collect();
    purses.sort_unstable_by_key(|((length, rolls_over), ..)| (*rolls_over, *length));
    let slot = |(index, months): (usize, String)| {
        let mut slot = Slot { months, need: need.in_slot(resource, index, slots), ..Slot::default() };
        for ((length, rolls_over), held, balance) in &mut purses {
            if index % *length == 0 {
                let refill = held.yearly(resource) * Exact::ratio(*length as u64, slots as u64);
                *balance = if *rolls_over { *balance + refill } else { refill };
            }
            let spent = (*balance).min(slot.need - slot.held);
            (*balance, slot.held) = (*balance - spent, slot.held + spent);
        }
        slot
    };
    labels.into_iter().enumerate().map(slot).collect()
}

/// Spends `award` on the peaks, so that the rest is as even as whole `step`s allow.
fn level(slots: &mut [Slot], award: Exact, step: Exact) {
    let mut order: Vec<&mut Slot> = slots.iter_mut().collect();
    order.sort_by_key(|slot| slot.need - slot.held);
    let mut rest = order.iter().map(|slot| slot.need - slot.held).sum::<Exact>() - award;
    let sharers = (1..=order.len() as u64).rev();
    for (slot, sharers) in order.into_iter().zip(sharers) {
        let even = Exact::from((rest / sharers.into() / step).ceil()) * step;
        slot.rest = even.min(rest).min(slot.need - slot.held);
        slot.apply = slot.need - slot.held - slot.rest;
        rest = rest - slot.rest;
    }
}
