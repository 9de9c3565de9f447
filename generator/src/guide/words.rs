//! The data in the words that facts, tables and diagrams share.

use clusterbook_core::model::{NodeGroup, Partition, PartitionState, Preemption, StorageTier, UNTYPED_GPU};
use clusterbook_core::text::{counted, grouped};
use clusterbook_core::units::Memory;
use clusterbook_core::{System, fit};

use super::table::NOT_PUBLISHED;

/// Why the value at `path` is assumed, if it or a table that holds it is.
pub fn assumption<'a>(cluster: &'a System, path: &str) -> Option<&'a str> {
    let covers = |key: &str| path.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let nearest = cluster.assumed.iter().filter(|(key, _)| covers(key)).max_by_key(|(key, _)| key.len());
    nearest.map(|(_, reason)| reason.as_str())
}

pub fn gpu_label<'a>(cluster: &'a System, kind: &'a str) -> &'a str {
    let label = cluster.gpus.get(kind).and_then(|gpu| gpu.name.as_deref());
    label.unwrap_or(if kind == UNTYPED_GPU { "GPU" } else { kind })
}

/// "4 CPUs", "32 GiB" or "2 a100 GPUs". Memory is in MiB.
pub fn amount(resource: &str, count: u64) -> String {
    match (resource, resource.split_once(':')) {
        ("cpus", _) => counted(count, "CPU"),
        ("gpus", _) => counted(count, "GPU"),
        ("nodes", _) => counted(count, "node"),
        ("billing", _) => counted(count, "billing unit"),
        ("mem", _) => Memory::from_mib(count).to_string(),
        ("tmp_disk", _) => format!("{} of local disk", Memory::from_mib(count)),
        (_, Some(("gpu", kind))) => counted(count, &format!("{kind} GPU")),
        (_, Some(("license", name))) => counted(count, &format!("{name} licence")),
        _ => format!("{} {resource}", grouped(count)),
    }
}

/// An amount of a resource times minutes: "600 CPU-minutes".
pub fn minutes_of(resource: &str, count: u64) -> String {
    let unit = match resource {
        "cpus" => "CPU",
        "gpus" => "GPU",
        "nodes" => "node",
        "mem" => "MiB",
        other => other,
    };
    counted(count, &format!("{unit}-minute"))
}

/// "contributors only", for what not everyone may use.
pub fn restriction(cluster: &System, roles: &[String]) -> Option<String> {
    (!roles.is_empty()).then(|| format!("{} only", cluster.holders_of(roles)))
}

/// What keeps a user from a partition: its state, or whom it is kept for.
pub fn partition_restriction(cluster: &System, partition: &Partition) -> Option<String> {
    match partition.state {
        PartitionState::Down => Some("starts no jobs".into()),
        PartitionState::Drain | PartitionState::Inactive => Some("takes no jobs".into()),
        PartitionState::Up => restriction(cluster, &partition.roles)
            .or_else(|| partition.allow_accounts.as_ref().map(|_| "some accounts only".into())),
    }
}

/// "preemptible", or "preemptible after 3 days" if a job is safe at first.
pub fn preemptible<'a>(rules: impl IntoIterator<Item = &'a Preemption>) -> Option<String> {
    Some(match rules.into_iter().map(|rule| rule.after).min()? {
        Some(safe_for) => format!("preemptible after {safe_for}"),
        None => "preemptible".into(),
    })
}

/// Each partition that takes jobs, with each QoS that some account can use there.
pub struct Queues<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Queues<'a> {
    pub fn of(cluster: &'a System) -> Self {
        let is_open = |name: &str, qos: &str| {
            let Some(partition) = cluster.partitions.get(name).filter(|partition| partition.takes_jobs()) else {
                return false;
            };
            let mut accounts = cluster.accounts.iter().filter(|(account, _)| partition.admits_account(account));
            cluster.accounts.is_empty()
                || accounts.any(|(_, account)| account.in_partition(name).is_some_and(|here| here.admits_qos(qos)))
        };
        let pairs = fit::queues(cluster).into_iter().filter_map(|(partition, qos)| Some((partition, qos?)));
        Self(pairs.filter(|(partition, qos)| is_open(partition, qos)).collect())
    }

    pub fn qos_in(&self, partition: &str) -> Vec<&'a str> {
        self.0.iter().filter(|(name, _)| *name == partition).map(|(_, qos)| *qos).collect()
    }

    pub fn offers(&self, qos: &str) -> bool {
        self.0.iter().any(|(_, name)| *name == qos)
    }
}

/// How much a user can have on a storage tier, if that is published.
pub fn space(cluster: &System, name: &str, tier: &StorageTier) -> Option<String> {
    let funding = &cluster.funding;
    let granted = funding.tiers.values().map(|award| &award.storage);
    let mut given = granted.chain(funding.products.values().map(|product| &product.storage));
    let from_allocations =
        || given.any(|sizes| sizes.get(name).is_some()).then(|| "set by your allocations".to_owned());
    Some(tier.allowance()).filter(|allowance| allowance != NOT_PUBLISHED).or_else(from_allocations)
}

/// The names of a group's nodes, unless the list is so long that it would crowd out all else.
pub fn node_names(group: &NodeGroup) -> Option<&str> {
    const LONGEST: usize = 28;
    group.names.as_deref().filter(|names| names.len() <= LONGEST)
}
