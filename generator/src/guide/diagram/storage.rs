//! The storage tiers, by whether they are backed up, with their sizes.

use clusterbook_core::System;
use clusterbook_core::model::StorageTier;
use clusterbook_core::units::Size;

use super::{Bar, Card, Diagram};
use crate::guide::table::NOT_PUBLISHED;
use crate::guide::words;

const LANES: [(Option<bool>, &str, &str); 3] =
    [(Some(true), "Backed up", "ok"), (Some(false), "Not backed up", "warn"), (None, "Backups not published", "plain")];

pub fn draw(cluster: &System) -> Diagram {
    let largest = cluster.storage.values().filter_map(size).max();
    let mut diagram = Diagram::default();
    for (backed_up, title, tone) in LANES {
        for (name, tier) in cluster.storage.iter().filter(|(_, tier)| tier.backed_up == backed_up) {
            let bar = Bar {
                label: tier.per.as_ref().map_or_else(|| "Space".to_owned(), |holder| format!("Per {holder}")),
                value: words::space(cluster, name, tier).unwrap_or_else(|| NOT_PUBLISHED.to_owned()),
                share: size(tier).zip(largest).map(|(size, largest)| size.per(largest).to_f64()),
            };
            let card = Card {
                title: cluster.storage_name(name).to_owned(),
                tags: Vec::from_iter((tier.snapshots == Some(true)).then(|| "snapshots".to_owned())),
                description: tier.description.clone(),
                chips: tier.paths.clone(),
                bars: vec![bar],
                dashed: tier.max_days.value().is_some() || tier.budget.is_some() || tier.purge_days.is_some(),
                ..Card::default()
            };
            diagram.add(title, tone, card);
        }
    }
    diagram.caption = format!("Storage on {}, by how it is protected.", cluster.name);
    if diagram.keep_comparable_bars() {
        diagram.caption += " Bars are sizes, to one scale.";
    }
    if diagram.cards().any(|card| card.dashed) {
        diagram.caption += " A dashed border means that data is kept for a limited time.";
    }
    diagram
}

fn size(tier: &StorageTier) -> Option<Size> {
    tier.quota.value().or(tier.max_size.value())
}
