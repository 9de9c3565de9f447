//! The nodes of a cluster.

use clusterbook_core::System;
use clusterbook_core::model::NodeGroup;
use clusterbook_core::text::grouped;

use crate::guide::table::{Builder, Cell, Table};
use crate::guide::words;

const CPUS: &str = "CPUs each";
const MEMORY: &str = "Memory each";

pub fn hardware(cluster: &System) -> Table {
    let groups: Vec<(&str, &NodeGroup)> = cluster.nodes.iter().collect();
    let figure = |name: &str, key: &str, value: Option<String>| {
        Cell::published(value).assuming(words::assumption(cluster, &format!("nodes.{name}.{key}")))
    };
    let has_threads = groups.iter().any(|(_, group)| group.threads_per_core.is_some_and(|threads| threads > 1));
    Builder::new(format!("Nodes of {}", cluster.name), &groups)
        .text("Nodes", |(name, group)| {
            let cell = words::node_names(group).map_or_else(|| Cell::plain(name), Cell::code);
            cell.assuming(words::assumption(cluster, &format!("nodes.{name}")))
        })
        .text("About", |(_, group)| Cell::plain(group.description.as_deref().unwrap_or_default()))
        .number("Count", |(name, group)| figure(name, "count", group.count.map(grouped)))
        .number(CPUS, |(name, group)| figure(name, "cpus", group.cpus.map(grouped)))
        .or_note(CPUS, Some("CPUs per node"))
        .number("Threads per core", |(_, group)| Cell::published(group.threads_per_core.filter(|_| has_threads)))
        .number(MEMORY, |(name, group)| figure(name, "mem", group.mem.map(|mem| mem.whole_gib().to_string())))
        .or_note(MEMORY, Some("memory per node"))
        .text("GPUs each", |(name, group)| {
            let gpus = group.gpus.iter().map(|(kind, count)| format!("{count} × {}", words::gpu_label(cluster, kind)));
            let gpus = gpus.collect::<Vec<_>>().join(", ");
            if gpus.is_empty() { Cell::muted("none") } else { figure(name, "gpus", Some(gpus)) }
        })
        .text("Also", |(_, group)| {
            let disk = group.tmp_disk.filter(|disk| disk.mib() > 0).map(|disk| ("tmp_disk", disk.whole_gib().mib()));
            let others = group.gres.iter().map(|(name, count)| (name, *count)).chain(disk);
            Cell::plain(others.map(|(name, count)| words::amount(name, count)).collect::<Vec<_>>().join(", "))
        })
        .text("Features", |(_, group)| Cell::code(group.features.as_deref().unwrap_or_default().join(", ")))
        .text("Partitions", |(name, _)| {
            let holders = cluster
                .partitions
                .iter()
                .filter(|(_, partition)| !partition.unnamed && partition.nodes.iter().any(|group| group == name));
            Cell::code(holders.map(|(name, _)| name).collect::<Vec<_>>().join(", "))
        })
        .finish()
}
