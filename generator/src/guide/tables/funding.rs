//! What allocations there are, what can be applied for, and what can be bought.

use clusterbook_core::System;
use clusterbook_core::model::{AllocationKind, Award, Named, Product};
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::{Exact, Period, Size};

use crate::guide::table::{Builder, Cell, Table};
use crate::guide::words;

pub fn prices(cluster: &System) -> Table {
    let funding = &cluster.funding;
    let products: Vec<(&str, &Product)> = funding.products.iter().collect();
    let period = funding.sale_period();
    let price = |name: &str, price| {
        let assumption = words::assumption(cluster, &format!("funding.products.{name}.price"));
        Cell::plain(funding.price(price)).assuming(assumption)
    };
    let mut builder = Builder::new(format!("Prices on {}", cluster.name), &products)
        .text("Product", |(name, product)| Cell::plain(product.name.as_deref().unwrap_or(name)))
        .text("One unit is", |(_, product)| Cell::plain(contents(cluster, &product.compute, &product.storage)))
        .number(&format!("Per {}", period.name()), |(name, product)| price(name, product.price));
    if period != Period::Year {
        let (times, name) = (period.in_a_year(), period.name());
        builder = builder
            .number("Per year", |(name, product)| price(name, product.price * Exact::from(times)))
            .notes([format!("The yearly price buys one unit in each {name} of the year.")]);
    }
    let step = products.iter().find_map(|(name, _)| cluster.assumed.get(&format!("funding.products.{name}.step")));
    builder.notes(step.cloned()).finish()
}

fn contents(cluster: &System, compute: &Named<Exact>, storage: &Named<Size>) -> String {
    let compute = compute.iter().map(|(currency, amount)| cluster.funding.quote(*amount, currency));
    let storage = storage.iter().map(|(tier, size)| format!("{size} of {}", cluster.storage_name(tier)));
    listed(&compute.chain(storage).collect::<Vec<_>>(), "and")
}

pub fn allocations(cluster: &System) -> Table {
    let kinds: Vec<(&str, &AllocationKind)> = cluster.funding.kinds.iter().collect();
    Builder::new(format!("Kinds of allocation on {}", cluster.name), &kinds)
        .text("Kind", |(name, kind)| {
            let assumption = words::assumption(cluster, &format!("funding.kinds.{name}"));
            Cell::plain(kind.name.as_deref().unwrap_or(name)).assuming(assumption)
        })
        .text("Name ends in", |(_, kind)| Cell::code(kind.suffix.as_deref().unwrap_or_default()))
        .text("About", |(_, kind)| Cell::plain(kind.description.as_deref().unwrap_or_default()))
        .text("Compute is given", |(_, kind)| Cell::plain(schedule(kind)))
        .finish()
}

fn schedule(kind: &AllocationKind) -> String {
    let term = kind.term_days.map(|days| format!(", for {}", counted(days, "day"))).unwrap_or_default();
    match kind.refill {
        Some(period) if kind.rolls_over => format!("each {}{term}; what is unused is kept", period.name()),
        Some(period) => format!("each {}{term}; what is unused is lost", period.name()),
        None => format!("once{term}"),
    }
}

pub fn tiers(cluster: &System) -> Table {
    let tiers: Vec<(&str, &Award)> = cluster.funding.tiers.iter().collect();
    let mut builder = Builder::new(format!("The most that each tier grants on {}", cluster.name), &tiers)
        .text("Tier", |(name, award)| {
            let assumption = words::assumption(cluster, &format!("funding.tiers.{name}"));
            Cell::plain(award.name.as_deref().unwrap_or(name)).assuming(assumption)
        })
        .text("About", |(_, award)| Cell::plain(award.description.as_deref().unwrap_or_default()))
        .number("Compute a year", |(_, award)| Cell::plain(contents(cluster, &award.compute, &Named::default())));
    for name in cluster.storage.names() {
        builder = builder.number(cluster.storage_name(name), |(_, award)| Cell::published(award.storage.get(name)));
    }
    builder.notes((tiers.len() > 1).then(|| "Each tier's compute includes that of the one before.".to_owned())).finish()
}
