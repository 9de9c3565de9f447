//! What to buy in each period of sale.

use serde::Serialize;

use super::super::Resource;
use super::super::mix::{self, Offer};
use super::{Coverage, slot_period};
use crate::calendar::Periods;
use crate::model::{Cluster, Product};
use crate::units::Exact;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Purchase {
    pub months: String,
    pub items: Vec<Item>,
    pub price: Exact,
    /// False if the search was cut short, so that a slightly cheaper mix may exist.
    pub proven_cheapest: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Item {
    /// A key of `[funding.products]`.
    pub product: String,
    pub name: String,
    pub units: Exact,
    pub price: Exact,
}

pub(super) fn for_year(cluster: &Cluster, resources: &[Resource], covered: &[Coverage]) -> Vec<Purchase> {
    let (funding, period) = (&cluster.funding, cluster.funding.sale_period());
    let slots = (period.months() / slot_period(cluster).months()) as usize;
    let mut purchases: Vec<(Vec<Exact>, Purchase)> = Vec::new();
    for index in 0..period.in_a_year() {
        let lacking = |coverage: &Coverage| match coverage.periods.chunks(slots).nth(index as usize) {
            Some(slots) => slots.iter().map(|slot| slot.rest).sum(),
            None => coverage.buy,
        };
        let need: Vec<Exact> = covered.iter().map(lacking).collect();
        let earlier = purchases.iter().find(|(same, _)| *same == need).map(|(_, purchase)| purchase.clone());
        let purchase = earlier.unwrap_or_else(|| buy(cluster, resources, &need));
        purchases.push((need, Purchase { months: Periods::new(funding, period).label(index), ..purchase }));
    }
    purchases.into_iter().map(|(_, purchase)| purchase).filter(|purchase| !purchase.items.is_empty()).collect()
}

fn buy(cluster: &Cluster, resources: &[Resource], need: &[Exact]) -> Purchase {
    let products = &cluster.funding.products;
    let offer = |product: &Product| Offer {
        price: product.price * product.step(),
        gives: resources.iter().map(|each| each.among(&product.compute, &product.storage) * product.step()).collect(),
    };
    let mix = mix::cheapest(&products.values().map(offer).collect::<Vec<_>>(), need);
    let items = products.iter().zip(mix.counts).filter(|(_, steps)| *steps > 0).map(|((key, product), steps)| {
        let units = product.step() * steps.into();
        Item {
            product: key.into(),
            name: product.name.clone().unwrap_or(key.into()),
            units,
            price: units * product.price,
        }
    });
    Purchase { months: String::new(), items: items.collect(), price: mix.price, proven_cheapest: mix.proven }
}
