//! The tables that a cluster's data gives.

mod comparison;
mod funding;
mod hardware;
mod limits;
mod queues;
mod rates;
mod storage;
mod submission;

use clusterbook_core::System;
use clusterbook_core::model::Limit;

pub use comparison::comparison;
pub(super) use limits::{Kind, limits_of_kind};

use super::table::{Builder, Cell, Table};

type Maker = fn(&System) -> Table;

const TABLES: [(&str, Maker); 16] = [
    ("partitions", queues::partitions),
    ("qos", queues::qos),
    ("accounts", queues::accounts),
    ("options", submission::options),
    ("defaults", submission::defaults),
    ("rules", submission::rules),
    ("preemption", queues::preemption),
    ("limits", limits::limits),
    ("hardware", hardware::hardware),
    ("storage", storage::storage),
    ("links", storage::links),
    ("rates", rates::rates),
    ("prices", funding::prices),
    ("allocations", funding::allocations),
    ("tiers", funding::tiers),
    ("assumptions", assumptions),
];

pub fn names() -> Vec<&'static str> {
    TABLES.iter().map(|(name, _)| *name).collect()
}

/// The table is empty if the data has nothing for it.
pub fn named(cluster: &System, name: &str) -> Option<Table> {
    TABLES.iter().find(|(known, _)| *known == name).map(|(_, make)| make(cluster))
}

/// What to tell someone who asks for a table that does not exist.
pub fn hint(typed: &str) -> String {
    clusterbook_core::text::name_hint(typed, &names())
}

/// What the data supposes, with the keys that share a reason on one row.
fn assumptions(cluster: &System) -> Table {
    let reasons = grouped_by(cluster.assumed.iter().map(|(path, reason)| (reason, path)));
    Builder::new(format!("What is assumed about {}", cluster.name), &reasons)
        .text("Why it is assumed", |(reason, _)| Cell::plain(reason))
        .text("Keys in the data", |(_, paths)| Cell::code(paths.join(", ")))
        .finish()
}

fn limit_cell<T: ToString>(limit: Limit<T>) -> Cell {
    match limit {
        Limit::Value(value) => Cell::plain(value),
        Limit::Unlimited => Cell::muted("no limit"),
        Limit::NotPublished => Cell::not_published(),
    }
}

/// Gathers the values of equal keys, in the order in which the keys first come.
fn grouped_by<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}
