//! `scontrol show partition`: limits, defaults, and who may use each.

use std::collections::HashSet;

use clusterbook_core::System;
use clusterbook_core::model::{Change, Limit, Named, Partition, PartitionState, Release, Role, WithoutRole, family};

use super::limits::limit;
use super::records::Record;
use super::{Part, scheduler};
use crate::diagnostic::Diagnostic;

/// Roles whose keys start so come from Slurm. Any other is the author's.
const GROUP_ROLE: &str = "group-";
const PERSONAL_GROUP: &str = "group-of-owner";
const ADMINISTRATORS: &str = "slurm-administrators";
const RESERVATION_HOLDERS: &str = "reservation-holders";

pub fn update(cluster: &mut System, records: &[Record], people: &HashSet<&str>) -> Result<(), Diagnostic> {
    let mut all = Named::default();
    for record in records {
        record.require(&["MaxTime", "Nodes", "State"], Part::Partitions)?;
        let name = record.head().text;
        let mut partition = cluster.partitions.get(name).cloned().unwrap_or_default();
        set_limits(&mut partition, record, cluster.release())?;
        set_access(&mut partition, record, people, cluster);
        let mut extras = cluster.extras.partitions.get(name).cloned().unwrap_or_default();
        extras.max_cpus_per_socket = record.count("MaxCPUsPerSocket")?;
        let is_listed = |name: &&str| records.iter().any(|record| record.head().text == *name);
        extras.alternate = Some(record.text("Alternate")).filter(is_listed).map(String::from);
        cluster.extras.partitions.insert(name, extras);
        all.insert(name, partition);
    }
    for (name, partition) in cluster.partitions.iter().filter(|(name, _)| family(name).is_some()) {
        all.insert(name, partition.clone());
    }
    cluster.partitions = all;
    let default = records.iter().find(|record| record.text("Default") == "YES");
    cluster.default_partition = default.map(|record| record.head().text.into());
    Ok(())
}

fn set_limits(partition: &mut Partition, record: &Record, release: Option<Release>) -> Result<(), Diagnostic> {
    partition.state = match record.text("State") {
        // An empty list of nodes would read as sizes that are not published.
        _ if record.get("Nodes").is_none() => PartitionState::Inactive,
        "DOWN" => PartitionState::Down,
        "DRAIN" => PartitionState::Drain,
        "INACTIVE" => PartitionState::Inactive,
        _ => PartitionState::Up,
    };
    partition.max_time = limit(record.time("MaxTime")?);
    partition.per_job.nodes = limit(record.count("MaxNodes")?);
    partition.minimum.nodes =
        record.count("MinNodes")?.filter(|nodes| *nodes > 1).map_or(Limit::Unlimited, Limit::Value);
    partition.per_node.cpus = limit(record.count("MaxCPUsPerNode")?);
    partition.per_node.mem = limit(record.memory("MaxMemPerNode")?);
    partition.max_mem_per_cpu = record.memory("MaxMemPerCPU")?;
    partition.defaults = scheduler::defaults(record)?;
    let keeps_topology = record.text("ExclusiveTopo") == "YES" || record.text("Exclusive") == "TOPO";
    partition.exclusive = record.text("OverSubscribe|Shared") == "EXCLUSIVE"
        || record.text("Exclusive") == "NODE"
        || keeps_topology && release.is_none_or(|release| release.has(Change::TopologyTakesWholeNodes));
    partition.allocates = scheduler::allocation_unit(record);
    partition.priority_tier = record.count("PriorityTier")?.unwrap_or_default();
    Ok(())
}

fn set_access(partition: &mut Partition, record: &Record, people: &HashSet<&str>, cluster: &mut System) {
    // Slurm keeps the names of QoS and accounts in lower case, however slurm.conf spells them.
    let names = |key| record.list(key).into_iter().map(str::to_lowercase).collect::<Vec<_>>();
    let allowed = |key| record.get(key).filter(|field| field.text != "ALL").map(|_| names(key));
    partition.allow_qos = allowed("AllowQos");
    partition.deny_qos = names("DenyQos");
    partition.allow_accounts = allowed("AllowAccounts");
    partition.deny_accounts = names("DenyAccounts");
    partition.partition_qos = names("QoS").pop();

    let administrators = (ADMINISTRATORS.to_owned(), "administrators".to_owned());
    let roles = if record.text("RootOnly") == "YES" {
        vec![administrators]
    } else if record.text("ReqResv") == "YES" {
        vec![(RESERVATION_HOLDERS.into(), "holders of a reservation".into())]
    } else {
        let role = |group| match group {
            "root" => administrators.clone(),
            _ if people.contains(group) => (PERSONAL_GROUP.into(), "members of the owner's group".into()),
            _ => (format!("{GROUP_ROLE}{group}"), format!("members of the group {group}")),
        };
        record.list("AllowGroups").into_iter().filter(|group| *group != "ALL").map(role).collect()
    };
    let from_slurm = |key: &str| key.starts_with(GROUP_ROLE) || [ADMINISTRATORS, RESERVATION_HOLDERS].contains(&key);
    partition.roles.retain(|key| !from_slurm(key) || roles.iter().any(|(role, _)| role == key));
    for (key, name) in roles {
        if cluster.roles.get(&key).is_none() {
            let otherwise = if key.starts_with(GROUP_ROLE) { WithoutRole::Depends } else { WithoutRole::Rejected };
            cluster.roles.insert(&key, Role { name: Some(name), description: None, otherwise });
        }
        if !partition.roles.contains(&key) {
            partition.roles.push(key);
        }
    }
}

/// Changes the partition that `record` describes.
pub fn change(cluster: &mut System, record: &Record, change: impl FnOnce(&mut Partition)) {
    let mut partition = cluster.partitions.get(record.head().text).cloned().unwrap_or_default();
    change(&mut partition);
    cluster.partitions.insert(record.head().text, partition);
}

/// The names of a partition's nodes.
pub fn members(record: &Record) -> Result<HashSet<String>, Diagnostic> {
    let Some(field) = record.get("Nodes") else { return Ok(Default::default()) };
    Ok(super::hostlist::expand(field.text).ok_or_else(|| field.unreadable("a list of nodes"))?.into_iter().collect())
}
