//! A year's need: what is held already, what to apply for, and what is left to buy.

mod class;
mod cover;
mod export;
mod purchase;
mod report;
mod work;

use serde::Serialize;

pub use class::{Class, ClassVerdict, class, class_on};
pub use cover::{Coverage, Slot};
pub use purchase::{Item, Purchase};
pub use work::{JobType, PricedJob, Unpriced, Work};

use super::Resource;
use crate::calendar::Periods;
use crate::model::{Award, Cluster, Named, System};
use crate::units::{Exact, Period, Size};

/// An allocation that the group has for the coming year.
#[derive(Debug, Clone)]
pub struct Held {
    /// A key of `[funding.kinds]`. With none, it lasts the year.
    pub kind: Option<String>,
    /// By currency, for each `per`.
    pub compute: Named<Exact>,
    pub per: Period,
    pub storage: Named<Size>,
}

/// Which tiers the group can apply for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Apply {
    #[default]
    Any,
    /// A key of `[funding.tiers]`, or any before it.
    UpTo(String),
    Nothing,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Plan {
    pub headline: String,
    pub jobs: Vec<PricedJob>,
    pub resources: Vec<Coverage>,
    /// The key of the tier to apply for.
    pub tier: Option<String>,
    pub requires: Vec<String>,
    /// One for each period of sale in which something is bought.
    pub purchases: Vec<Purchase>,
    /// What the year costs in money: the purchases and any metered storage.
    pub price: Exact,
    pub money: Option<String>,
    pub working: Vec<String>,
    pub warnings: Vec<String>,
}

/// The parts into which the year is cut: quarters, unless something is refilled or sold by the month.
pub fn slot_period(cluster: &Cluster) -> Period {
    let refills = cluster.funding.kinds.values().filter_map(|kind| kind.refill);
    refills.chain(cluster.funding.sold_by).fold(Period::Quarter, Period::min)
}

/// The months of each slot of the year.
pub fn slot_labels(cluster: &Cluster) -> Vec<String> {
    let period = slot_period(cluster);
    (0..period.in_a_year()).map(|index| Periods::new(&cluster.funding, period).label(index)).collect()
}

pub fn plan(cluster: &Cluster, work: &Work, held: &[Held], apply: &Apply) -> Result<Plan, Unpriced> {
    plan_on(&cluster.into(), work, held, apply)
}

/// As [`plan`], with all that the cluster's file says.
pub fn plan_on(cluster: &System, work: &Work, held: &[Held], apply: &Apply) -> Result<Plan, Unpriced> {
    let funding = &cluster.funding;
    let need = work.need(cluster)?;
    let resources = Resource::all(cluster);
    let mut covered: Vec<Coverage> = resources.iter().map(|each| Coverage::new(cluster, *each, &need, held)).collect();
    let tier = choose_tier(cluster, &resources, &covered, held, apply);
    for (resource, coverage) in resources.iter().zip(&mut covered) {
        coverage.share_out(cluster, *resource, tier.map(|(_, award)| award), held);
    }
    let tier = tier.filter(|_| covered.iter().any(|coverage| coverage.apply > Exact::ZERO));
    let purchases = purchase::for_year(cluster, &resources, &covered);
    let mut plan = Plan {
        headline: String::new(),
        jobs: need.jobs,
        resources: covered,
        tier: tier.map(|(key, _)| key.into()),
        requires: tier.map(|(_, award)| award.requires.clone()).unwrap_or_default(),
        price: purchases.iter().map(|purchase| purchase.price).sum::<Exact>() + need.metered_money,
        money: funding.money.clone(),
        purchases,
        working: Vec::new(),
        warnings: need.warnings,
    };
    plan.explain(cluster, held, need.metered_money);
    Ok(plan)
}

/// The first tier that covers as much as any would.
fn choose_tier<'a>(
    cluster: &'a Cluster,
    resources: &[Resource],
    covered: &[Coverage],
    held: &[Held],
    apply: &Apply,
) -> Option<(&'a str, &'a Award)> {
    let tiers = &cluster.funding.tiers;
    let open = match apply {
        Apply::Any => tiers.len(),
        Apply::UpTo(last) => tiers.iter().position(|(key, _)| key == last).map_or(0, |at| at + 1),
        Apply::Nothing => 0,
    };
    let share_covered = |award: &Award| -> Exact {
        let each = resources.iter().zip(covered);
        each.map(|(resource, coverage)| coverage.grantable(cluster, *resource, award, held) / coverage.need).sum()
    };
    let open: Vec<_> = tiers.iter().take(open).filter(|(key, _)| !is_had(cluster, key, held)).collect();
    open.into_iter().rev().max_by_key(|(_, award)| share_covered(award))
}

/// The first of a kind's several tiers is granted once a year. Whoever holds that kind asks for more in a later one.
fn is_had(cluster: &Cluster, key: &str, held: &[Held]) -> bool {
    let tiers = &cluster.funding.tiers;
    let Some(kind) = tiers.get(key).and_then(|tier| tier.kind.as_ref()) else { return false };
    let mut of_kind = tiers.iter().filter(|(_, tier)| tier.kind.as_ref() == Some(kind));
    of_kind.next().is_some_and(|(first, _)| first == key)
        && of_kind.next().is_some()
        && held.iter().any(|held| held.kind.as_ref() == Some(kind))
}

impl Held {
    /// Compute in a whole year, or storage at any time.
    fn yearly(&self, resource: Resource) -> Exact {
        let amount = resource.among(&self.compute, &self.storage);
        if matches!(resource, Resource::Compute(_)) { amount * self.per.in_a_year().into() } else { amount }
    }
}

impl Plan {
    /// False if part of the need can be neither applied for nor bought.
    pub fn is_covered(&self) -> bool {
        self.resources.iter().all(|coverage| coverage.uncovered == Exact::ZERO)
    }
}
