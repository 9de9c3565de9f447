//! Where data can be kept, and the links that lead there.

use clusterbook_core::System;
use clusterbook_core::model::{StorageTier, money};
use clusterbook_core::text::{counted, grouped};

use crate::guide::table::{Builder, Cell, Table};
use crate::guide::words;

const BACKED_UP: &str = "Backed up";

pub fn storage(cluster: &System) -> Table {
    let tiers: Vec<(&str, &StorageTier)> = cluster.storage.iter().collect();
    let assumption = |name: &str, keys: &[&str]| {
        keys.iter().find_map(|key| words::assumption(cluster, &format!("storage.{name}.{key}")))
    };
    let yes_or_no = |answer: Option<bool>| Cell::published(answer.map(|yes| if yes { "yes" } else { "no" }));
    Builder::new(format!("Storage on {}", cluster.name), &tiers)
        .text("Storage", |(name, _)| {
            Cell::plain(cluster.storage_name(name)).assuming(words::assumption(cluster, &format!("storage.{name}")))
        })
        .text("Path", |(name, tier)| {
            let paths = Some(tier.paths.join(", ")).filter(|paths| !paths.is_empty());
            paths.map_or_else(Cell::not_published, Cell::code).assuming(assumption(name, &["paths"]))
        })
        .or_note("Path", Some("paths"))
        .text("Space", |(name, tier)| {
            let space = Cell::published(words::space(cluster, name, tier));
            let space = space.tagged(tier.per.as_ref().map(|holder| format!("per {holder}")));
            space.assuming(assumption(name, &["quota", "max_size", "max_days", "budget"]))
        })
        .number("Files", |(_, tier)| Cell::published(tier.max_files.map(grouped)))
        .text("Deleted when unused for", |(_, tier)| {
            Cell::plain(tier.purge_days.map(|days| counted(days, "day")).unwrap_or_default())
        })
        .text(BACKED_UP, |(name, tier)| yes_or_no(tier.backed_up).assuming(assumption(name, &["backed_up"])))
        .or_note(BACKED_UP, Some("backups"))
        .text("Snapshots", |(name, tier)| yes_or_no(tier.snapshots).assuming(assumption(name, &["snapshots"])))
        .text("Charge", |(_, tier)| Cell::plain(charge(tier).unwrap_or_default()))
        .notes(tiers.iter().filter_map(|(name, tier)| {
            Some(format!("{}: at most {} at a time under one sponsor.", cluster.storage_name(name), tier.sponsor_cap?))
        }))
        .finish()
}

fn charge(tier: &StorageTier) -> Option<String> {
    let charge = tier.charge.as_ref()?;
    let free = if charge.free.bytes() > 0 { format!(", beyond the first {}", charge.free) } else { String::new() };
    Some(format!("{} per {}{free}", money(charge.rate, &charge.currency), charge.per.as_divisor()))
}

pub fn links(cluster: &System) -> Table {
    let links: Vec<(&str, &String)> = cluster.storage.values().flat_map(|tier| tier.links.iter()).collect();
    Builder::new(format!("Symbolic links on {}", cluster.name), &links)
        .text("Link", |(link, _)| Cell::code(link))
        .text("Leads to", |(_, target)| Cell::code(target))
        .finish()
}
