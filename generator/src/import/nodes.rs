//! `scontrol show node`, gathered into groups of like nodes. A node's state is passing, and is left out.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use clusterbook_core::System;
use clusterbook_core::model::{Named, NodeExtras, NodeGroup, UNTYPED_GPU};
use clusterbook_core::units::Memory;

use super::records::{Field, Record};
use super::{Part, hostlist, partitions};
use crate::diagnostic::Diagnostic;

/// Like nodes report memory that differs by this much, with their firmware and kernel.
const ALIKE_WITHIN_MIB: u64 = 64;

struct Group<'a> {
    hardware: NodeGroup,
    extras: NodeExtras,
    /// For each partition, whether it has these nodes.
    membership: Vec<bool>,
    names: Vec<&'a str>,
}

/// Gives false if a partition has nodes that `nodes` does not describe.
pub fn update(
    cluster: &mut System,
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

    let extras = |(key, group): (&String, &Group)| {
        let mut extras = cluster.extras.nodes.get(key).cloned().unwrap_or_default();
        (extras.reserved_cpus, extras.not_consumed) = (group.extras.reserved_cpus, group.extras.not_consumed.clone());
        extras.reserved_mem = group.extras.reserved_mem;
        (key.clone(), extras)
    };
    let says_something = |(_, extras): &(String, NodeExtras)| *extras != NodeExtras::default();
    cluster.extras.nodes = keys.iter().zip(&groups).map(extras).filter(says_something).collect();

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

/// Nodes that differ only by a little memory are one group, at the least size.
fn gather<'a>(nodes: &[Record<'a>], members: &[HashSet<String>]) -> Result<Vec<Group<'a>>, Diagnostic> {
    let mut kinds: Vec<(Group, Vec<(u64, &str)>)> = Vec::new();
    let mut index_of = HashMap::new();
    for node in nodes {
        let name = node.head().text;
        let membership: Vec<bool> = members.iter().map(|names| names.contains(name)).collect();
        if !membership.contains(&true) || node.text("State").contains("FUTURE") {
            continue;
        }
        let (mut hardware, extras) = hardware(node)?;
        let mib = hardware.mem.take().map_or(0, Memory::mib);
        let index = *index_of
            .entry((serde_json::to_string(&(&hardware, &extras)).ok(), membership.clone()))
            .or_insert(kinds.len());
        if index == kinds.len() {
            kinds.push((Group { hardware, extras, membership, names: Vec::new() }, Vec::new()));
        }
        kinds[index].1.push((mib, name));
    }
    let mut groups = Vec::new();
    for (Group { hardware, extras, membership, .. }, mut sizes) in kinds {
        sizes.sort_by_key(|(mib, _)| *mib);
        let mut rest = &sizes[..];
        let alike = std::iter::from_fn(|| {
            let least = rest.first()?.0;
            let steps = rest.windows(2).take_while(|pair| pair[1].0 - pair[0].0 <= ALIKE_WITHIN_MIB);
            // Many small steps must not add up to a real difference.
            let count = 1 + steps.take_while(|pair| pair[1].0 - least <= ALIKE_WITHIN_MIB.max(least / 100)).count();
            rest.split_off(..count)
        });
        groups.extend(alike.map(|alike| Group {
            hardware: NodeGroup { mem: Some(Memory::from_mib(alike[0].0)), ..hardware.clone() },
            extras: extras.clone(),
            membership: membership.clone(),
            names: alike.iter().map(|(_, name)| *name).collect(),
        }));
    }
    // Slurm's own order decides which node `--mem=0` is measured by.
    let place: HashMap<&str, usize> = nodes.iter().map(|node| node.head().text).zip(0..).collect();
    groups.iter_mut().for_each(|group| group.names.sort_by_key(|name| place[name]));
    groups.sort_by_key(|group| place[group.names[0]]);
    Ok(groups)
}

pub fn hardware(node: &Record) -> Result<(NodeGroup, NodeExtras), Diagnostic> {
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
    let mut extras = NodeExtras::default();
    extras.reserved_cpus = total.saturating_sub(group.cpus.unwrap_or(total));
    extras.reserved_mem = node.count("MemSpecLimit")?.filter(|mib| *mib > 0).map(Memory::from_mib);
    let lasting = hostlist::split(node.text("Gres")).filter(|item| item.contains(":no_consume"));
    extras.not_consumed = lasting.filter_map(|item| item.split(':').next()).map(String::from).collect();
    Ok((group, extras))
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
    let group_of: HashMap<&str, usize> =
        groups.iter().zip(0..).flat_map(|(group, index)| group.names.iter().map(move |name| (*name, index))).collect();
    for (key, old) in existing.iter() {
        let mut likeness: HashMap<usize, usize> = HashMap::new();
        let names = old.names.as_deref().and_then(hostlist::expand).unwrap_or_default();
        names
            .iter()
            .filter_map(|name| group_of.get(name.as_str()))
            .for_each(|at| *likeness.entry(*at).or_default() += 1);
        if old.names.is_none() {
            let hardware = groups.iter().map(|group| &group.hardware).enumerate();
            let same_size = hardware.filter(|(_, new)| (old.cpus, &old.gpus) == (new.cpus, &new.gpus));
            likeness.extend(same_size.map(|(index, new)| (index, 1 + usize::from(old.mem == new.mem))));
        }
        let free = likeness.into_iter().filter(|(index, _)| keys[*index].is_none());
        if let Some((index, _)) = free.max_by_key(|(index, likeness)| (*likeness, Reverse(*index))) {
            keys[index] = Some(key.into());
        }
    }
    let mut taken: HashSet<String> = existing.iter().map(|(key, _)| key.into()).collect();
    let mut unused = HashMap::new();
    for (group, slot) in groups.iter().zip(&mut keys).filter(|(_, slot)| slot.is_none()) {
        let stem = hostlist::stem_and_number(group.names[0]).0.trim_end_matches(['-', '_', '.']);
        let stem = if stem.is_empty() { "nodes" } else { stem };
        *slot = unused.entry(stem).or_insert_with(|| keys_from(stem)).find(|key| taken.insert(key.clone()));
    }
    keys.into_iter().flatten().collect()
}

/// `stem`, then `stem-2`, `stem-3` and so on.
pub fn keys_from(stem: &str) -> impl Iterator<Item = String> {
    std::iter::once(stem.to_owned()).chain((2..).map(move |number: u64| format!("{stem}-{number}")))
}
