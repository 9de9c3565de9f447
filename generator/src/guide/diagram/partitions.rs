//! The partitions, by who may use them, with their nodes and time limits.

use clusterbook_core::System;
use clusterbook_core::model::{Limit, NodeGroup, Partition, PartitionState};
use clusterbook_core::text::counted;
use clusterbook_core::units::Duration;

use super::{Bar, Card, Diagram};
use crate::guide::words::{self, Queues};

const OPEN: &str = "Open to every user";
const TONES: [&str; 3] = ["ok", "info", "plain"];

pub fn draw(cluster: &System) -> Diagram {
    let queues = Queues::of(cluster);
    let all_times =
        cluster.partitions.iter().flat_map(|(name, partition)| times(cluster, &queues.qos_in(name), partition));
    let longest = all_times.map(|(_, time)| time.seconds()).max().unwrap_or(1).max(1);
    let mut diagram = Diagram::default();
    for (name, partition) in cluster.partitions.iter() {
        let bar = |(label, time): (String, Duration)| Bar {
            label,
            value: time.to_string(),
            share: Some(time.seconds() as f64 / longest as f64),
        };
        let preemptible = words::preemptible(&partition.preemption);
        let is_default = cluster.default_partition.as_deref() == Some(name);
        let default =
            if words::assumption(cluster, "default_partition").is_some() { "assumed default" } else { "default" };
        let card = Card {
            title: if partition.unnamed { "The only partition" } else { name }.to_owned(),
            title_is_code: !partition.unnamed,
            dashed: preemptible.is_some(),
            tags: is_default.then(|| default.to_owned()).into_iter().chain(preemptible).collect(),
            description: partition.description.clone(),
            chips: nodes(cluster, partition),
            bars: times(cluster, &queues.qos_in(name), partition).into_iter().map(bar).collect(),
        };
        match words::partition_restriction(cluster, partition) {
            None => diagram.add(OPEN, "ok", card),
            Some(restriction) => diagram.add(
                &capitalised(&restriction),
                if partition.state == PartitionState::Up { "info" } else { "plain" },
                card,
            ),
        }
    }
    diagram.lanes.sort_by_key(|lane| TONES.iter().position(|tone| *tone == lane.tone));
    diagram.caption = format!("The partitions of {}, by who may use them.", cluster.name);
    if let [only] = &mut diagram.lanes[..]
        && only.title == OPEN
    {
        // Data that names no restriction does not show that there is none.
        only.title.clone_from(&cluster.name);
        diagram.caption = format!("The partitions of {}.", cluster.name);
    }
    if diagram.keep_comparable_bars() {
        diagram.caption += " Bars are time limits, to one scale.";
    }
    if diagram.cards().any(|card| card.dashed) {
        diagram.caption += " A dashed border means that jobs can be preempted.";
    }
    diagram
}

/// The partition's own time limit or, if it has none, that of each QoS which can be used in it.
fn times(cluster: &System, usable: &[&str], partition: &Partition) -> Vec<(String, Duration)> {
    if partition.state != PartitionState::Up {
        return Vec::new();
    }
    let attached = partition.partition_qos.as_deref().and_then(|qos| cluster.qos.get(qos)?.max_time.value());
    let own = partition.max_time.value().into_iter().chain(attached).min();
    if let Some(time) = own {
        return vec![("Time limit".to_owned(), time)];
    }
    let usable = cluster.qos.iter().filter(|(name, _)| usable.contains(name));
    usable
        .filter_map(|(name, qos)| match qos.max_time {
            Limit::Value(time) if qos.unnamed => Some(("Time limit".to_owned(), time)),
            Limit::Value(time) => Some((format!("QoS {name}"), time)),
            _ => None,
        })
        .collect()
}

/// Each group of nodes, or only their total where there are too many groups to take in.
fn nodes(cluster: &System, partition: &Partition) -> Vec<String> {
    const MOST_GROUPS: usize = 3;
    let groups: Vec<(&str, &NodeGroup)> = cluster.nodes_of(partition).collect();
    if groups.len() > MOST_GROUPS {
        let total = groups.iter().map(|(_, group)| group.count.map(u64::from)).sum::<Option<u64>>();
        return vec![total.map_or_else(|| format!("{} groups of nodes", groups.len()), |total| counted(total, "node"))];
    }
    let chip = |(name, group): (&str, &NodeGroup)| match (words::node_names(group), group.count) {
        (Some(names), Some(1) | None) => names.to_owned(),
        (names, Some(count)) => format!("{}: {}", names.unwrap_or(name), counted(count.into(), "node")),
        (None, None) => name.to_owned(),
    };
    groups.into_iter().map(chip).collect()
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
