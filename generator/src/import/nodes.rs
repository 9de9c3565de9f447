//! `scontrol show node`, gathered into groups of like nodes. A node's state is passing, and is left out.

use std::collections::HashSet;

use clusterbook_core::Cluster;
use clusterbook_core::model::{Named, NodeGroup, UNTYPED_GPU};
use clusterbook_core::units::Memory;

use super::records::{Field, Record};
use super::{Part, hostlist, partitions};
use crate::diagnostic::Diagnostic;

struct Group<'a> {
    hardware: NodeGroup,
    /// For each partition, whether it has these nodes.
    membership: Vec<bool>,
    names: Vec<&'a str>,
}

/// Gives false if a partition has nodes that `nodes` does not describe.
pub fn update(
    cluster: &mut Cluster,
    nodes: &[Record],
    partitions: &[Record],
    warnings: &mut Vec<Diagnostic>,
) -> Result<bool, Diagnostic> {
    let members = partitions.iter().map(partitions::members).collect::<Result<Vec<_>, _>>()?;
    let groups = gather(nodes, &members)?;
    let keys = keys(&groups, &cluster.nodes);
    let describe = |(key, group): (&String, &Group)| {
        let description = cluster.nodes.get(key).and_then(|old| old.description.clone());
        let (names, count) = (Some(hostlist::compress(&group.names)), group.names.len().try_into().ok());
        (key.clone(), NodeGroup { description, names, count, ..group.hardware.clone() })
    };
    cluster.nodes = keys.iter().zip(&groups).map(describe).collect();

    let described: HashSet<&str> = nodes.iter().map(|node| node.head().text).collect();
    let mut has_all = true;
    for (index, record) in partitions.iter().enumerate() {
        let held = keys.iter().zip(&groups).filter(|(_, group)| group.membership[index]);
        partitions::change(cluster, record, |partition| partition.nodes = held.map(|(key, _)| key.clone()).collect());
        let absent: Vec<&str> =
            members[index].iter().map(String::as_str).filter(|name| !described.contains(name)).collect();
        if !absent.is_empty() {
            let (name, absent) = (record.head().text, hostlist::compress(&absent));
            let message = format!("partition `{name}` has nodes that are not in the list of nodes: {absent}");
            warnings.push(Diagnostic::warning("missing-dump", message).hint(Part::Nodes.how_to_save()));
            has_all = false;
        }
    }
    Ok(has_all)
}

fn gather<'a>(nodes: &[Record<'a>], members: &[HashSet<String>]) -> Result<Vec<Group<'a>>, Diagnostic> {
    let mut groups: Vec<Group> = Vec::new();
    let mut seen = HashSet::new();
    for node in nodes {
        let name = node.head().text;
        let membership: Vec<bool> = members.iter().map(|names| names.contains(name)).collect();
        if !membership.contains(&true) || node.text("State").contains("FUTURE") || !seen.insert(name) {
            continue;
        }
        let hardware = hardware(node)?;
        match groups.iter_mut().find(|group| group.membership == membership && group.hardware == hardware) {
            Some(group) => group.names.push(name),
            None => groups.push(Group { hardware, membership, names: vec![name] }),
        }
    }
    Ok(groups)
}

fn hardware(node: &Record) -> Result<NodeGroup, Diagnostic> {
    node.require(&["CPUTot", "RealMemory", "ThreadsPerCore"], Part::Nodes)?;
    let count = |key| node.count::<u32>(key).map(Option::unwrap_or_default);
    let mib = |key| node.count::<u64>(key).map(Option::unwrap_or_default);
    let (total, sockets) = (count("CPUTot")?, count("Sockets")?);
    // A site may count only the cores of a node that has several threads in each.
    let counts_cores = total == sockets.saturating_mul(count("CoresPerSocket")?);
    let threads = if counts_cores { 1 } else { count("ThreadsPerCore")? };
    let reserved = count("CoreSpecCount")?.saturating_mul(threads);
    let mut features: Vec<String> = node.list("AvailableFeatures|Features").into_iter().map(String::from).collect();
    features.sort();
    let mut group = NodeGroup {
        cpus: Some(node.count("CPUEfctv")?.unwrap_or(total.saturating_sub(reserved))),
        threads_per_core: Some(threads.max(1)),
        sockets: (sockets > 0).then_some(sockets),
        mem: Some(Memory::from_mib(mib("RealMemory")?.saturating_sub(mib("MemSpecLimit")?))),
        tmp_disk: Some(Memory::from_mib(mib("TmpDisk")?)),
        features: Some(features),
        weight: count("Weight")?,
        ..NodeGroup::default()
    };
    if let Some(field) = node.get("Gres") {
        hostlist::split(field.text).try_for_each(|item| add_gres(&mut group, field.part(item)))?;
    }
    Ok(group)
}

/// Reads `NAME[:TYPE][:no_consume][:COUNT][(S:0-1)]`.
fn add_gres(group: &mut NodeGroup, item: Field) -> Result<(), Diagnostic> {
    let bare = item.text.split('(').next().unwrap_or_default();
    let mut parts: Vec<&str> = bare.split(':').filter(|part| *part != "no_consume").collect();
    let count: Option<u64> = parts.last().and_then(|last| item.part(last).count().ok());
    parts.truncate(parts.len() - usize::from(count.is_some()));
    let count = count.unwrap_or(1);
    match parts[..] {
        ["gpu"] | ["gpu", _] if count > 0 => {
            let kind = parts.get(1).copied().unwrap_or(UNTYPED_GPU);
            let count = u32::try_from(count).map_err(|_| item.unreadable("a number of GPUs"))?;
            group.gpus.insert(kind, count.saturating_add(group.gpus.get(kind).copied().unwrap_or(0)));
        }
        ["gpu"] | ["gpu", _] => {}
        [name] | [name, _] => group.gres.insert(name, count.saturating_add(group.gres.get(name).copied().unwrap_or(0))),
        _ => return Err(item.unreadable("a resource such as gpu:a100:4")),
    }
    Ok(())
}

/// Names the groups. One that the file has already keeps its key, and with it the author's description and overrides.
fn keys(groups: &[Group], existing: &Named<NodeGroup>) -> Vec<String> {
    let mut keys: Vec<Option<String>> = vec![None; groups.len()];
    for (key, old) in existing.iter() {
        let names: HashSet<String> = old.names.as_deref().and_then(hostlist::expand).into_iter().flatten().collect();
        let likeness = |group: &Group| {
            let same_size = old.names.is_none() && (old.cpus, &old.gpus) == (group.hardware.cpus, &group.hardware.gpus);
            let same_memory = same_size && old.mem == group.hardware.mem;
            group.names.iter().filter(|name| names.contains(**name)).count()
                + usize::from(same_size)
                + usize::from(same_memory)
        };
        let free = groups.iter().zip(&mut keys).filter(|(_, key)| key.is_none());
        let best = free.map(|(group, slot)| (likeness(group), slot)).rev().max_by_key(|(likeness, _)| *likeness);
        if let Some((1.., slot)) = best {
            *slot = Some(key.into());
        }
    }
    for (index, group) in groups.iter().enumerate() {
        if keys[index].is_none() {
            let stem = hostlist::stem_and_number(group.names[0]).0.trim_end_matches(['-', '_', '.']);
            let taken = |key: &str| existing.get(key).is_some() || keys.iter().flatten().any(|other| other == key);
            keys[index] = Some(unused_key(if stem.is_empty() { "nodes" } else { stem }, taken));
        }
    }
    keys.into_iter().flatten().collect()
}

/// `stem`, or else `stem-2`, `stem-3` and so on.
pub fn unused_key(stem: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number: u64| format!("{stem}-{number}"));
    std::iter::once(stem.to_owned()).chain(numbered).find(|key| !taken(key)).unwrap_or_default()
}
