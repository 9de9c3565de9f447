//! Partitions, QoS and accounts side by side, and how each can be preempted.

use clusterbook_core::System;
use clusterbook_core::model::{Caps, Limit, Partition, Preemption, PreemptionOutcome, Qos, Scope};
use clusterbook_core::text::{grouped, listed};

use super::limit_cell;
use super::limits::{Bound, Kind, Owner};
use crate::guide::table::{Builder, Cell, Table};
use crate::guide::words::{self, Queues};

const TIME: &str = "Time limit";
/// The sizes that have a column each in the table of QoS.
const SIZE_KEYS: [&str; 4] = ["per_job.cpus", "per_job.mem", "per_job.gpus", "per_job.nodes"];

pub fn partitions(cluster: &System) -> Table {
    let rows: Vec<_> = cluster
        .partitions
        .iter()
        .map(|(name, partition)| (partition_owner(cluster, name, partition), name, partition))
        .collect();
    let qos_sets_time = cluster.qos.values().any(|qos| qos.max_time.is_published());
    let queues = Queues::of(cluster);
    let offered: Vec<&str> = cluster.qos.names().into_iter().filter(|qos| queues.offers(qos)).collect();
    let qos_cell = |name| {
        let assumption = words::assumption(cluster, &format!("partitions.{name}.allow_qos"));
        names_among(&queues.qos_in(name), &offered).assuming(assumption)
    };
    let builder = Builder::new(format!("Partitions of {}", cluster.name), &rows)
        .text("Partition", |(owner, ..)| owner.name.clone())
        .text("About", |(.., partition)| about(partition))
        .text("GPUs", |(_, name, partition)| gpus(cluster, name, partition))
        .number(TIME, |(owner, ..)| time(cluster, owner))
        .or_note(TIME, (!cluster.complete && !qos_sets_time).then_some("time limits"))
        .text("Per job", |(owner, ..)| owner.amounts(cluster, is_job_size));
    shared_columns(builder, cluster, |(owner, ..)| owner, is_job_size)
        .text("QoS", |(_, name, _)| qos_cell(name))
        .text("Also limited by QoS", |(.., partition)| {
            Cell::code(partition.partition_qos.as_deref().unwrap_or_default())
        })
        .finish()
}

pub fn qos(cluster: &System) -> Table {
    let queues = Queues::of(cluster);
    let rows: Vec<_> =
        cluster.qos.iter().map(|(name, qos)| (qos_owner(cluster, name, qos, queues.offers(name)), name, qos)).collect();
    let size = |owner: &Owner, key, read: fn(&Caps) -> Limit<String>| {
        limit_cell(read(owner.limits.caps(Scope::PerJob))).assuming(owner.assumption(cluster, key))
    };
    let [cpus, mem, gpus, nodes] = SIZE_KEYS;
    let builder = Builder::new(format!("Qualities of service on {}", cluster.name), &rows)
        .text("QoS", |(owner, ..)| owner.name.clone())
        .text("About", |(.., qos)| Cell::plain(qos.description.as_deref().unwrap_or_default()))
        .number(TIME, |(owner, ..)| time(cluster, owner))
        .or_note(TIME, (!cluster.complete).then_some("time limits"))
        .number("CPUs per job", |(owner, ..)| size(owner, cpus, |caps| caps.cpus.map(grouped)))
        .number("Memory per job", |(owner, ..)| size(owner, mem, |caps| caps.mem.map(|mem| mem.to_string())))
        .number("GPUs per job", |(owner, ..)| size(owner, gpus, |caps| caps.gpus.map(grouped)))
        .number("Nodes per job", |(owner, ..)| size(owner, nodes, |caps| caps.nodes.map(grouped)));
    shared_columns(builder, cluster, |(owner, ..)| owner, |bound| SIZE_KEYS.contains(&bound.key.as_str())).finish()
}

pub fn accounts(cluster: &System) -> Table {
    let mut rows = Vec::new();
    for (name, account) in cluster.accounts.iter() {
        let cell = Cell::code(name).tagged((cluster.default_account.as_deref() == Some(name)).then_some("default"));
        let path = format!("accounts.{name}");
        if !account.only_listed_partitions {
            rows.push((Owner { path: path.clone(), name: cell.clone(), limits: account.limits() }, None, account));
        }
        for (partition, there) in account.partitions.iter() {
            let owner =
                Owner { path: format!("{path}.partitions.{partition}"), name: cell.clone(), limits: there.limits() };
            rows.push((owner, Some(partition), there));
        }
    }
    let builder = Builder::new(format!("Accounts on {}", cluster.name), &rows)
        .text("Account", |(owner, ..)| owner.name.clone())
        .text("Partition", |(_, partition, _)| partition.map_or_else(|| Cell::muted("any"), Cell::code))
        .text("QoS", |(.., account)| {
            account.qos.as_ref().map_or_else(|| Cell::muted("any"), |qos| Cell::code(qos.join(", ")))
        })
        .text("Default QoS", |(.., account)| Cell::code(account.default_qos.as_deref().unwrap_or_default()))
        .number(TIME, |(owner, ..)| time(cluster, owner))
        .text("Per job", |(owner, ..)| owner.amounts(cluster, is_job_size));
    shared_columns(builder, cluster, |(owner, ..)| owner, is_job_size).finish()
}

pub fn preemption(cluster: &System) -> Table {
    let partitions =
        cluster.partitions.iter().map(|(name, partition)| (partition_name(name, partition), &partition.preemption));
    let qos = cluster.qos.iter().map(|(name, qos)| (Cell::code(name).tagged(Some("QoS")), &qos.preemption));
    let rows: Vec<(Cell, &Preemption)> =
        partitions.chain(qos).flat_map(|(name, rules)| rules.iter().map(move |rule| (name.clone(), rule))).collect();
    let outcome = |outcome| match outcome {
        PreemptionOutcome::Cancel => "cancelled",
        PreemptionOutcome::Requeue => "queued again",
        PreemptionOutcome::Suspend => "suspended",
    };
    Builder::new(format!("Preemption on {}", cluster.name), &rows)
        .text("A job in", |(name, _)| name.clone())
        .text("Can be stopped", |(_, rule)| {
            Cell::plain(rule.after.map_or("at any time".into(), |safe| format!("after {safe}")))
        })
        .text("By", |(_, rule)| Cell::published(rule.by.as_ref()))
        .number("Grace period", |(_, rule)| Cell::published(rule.grace))
        .or_note("Grace period", (!cluster.complete).then_some("the grace period"))
        .text("It is then", |(_, rule)| Cell::published(rule.outcome.map(outcome)))
        .or_note("It is then", Some("what becomes of the job"))
        .finish()
}

fn is_job_size(bound: &Bound) -> bool {
    bound.scope == Scope::PerJob && bound.kind == Kind::Size
}

/// Adds the limits on a user's and an account's jobs together, then every other limit that is not yet `shown`.
fn shared_columns<'a, T>(
    builder: Builder<'a, T>,
    cluster: &System,
    owner: impl Fn(&T) -> &Owner<'_>,
    shown: fn(&Bound) -> bool,
) -> Builder<'a, T> {
    let within = |row: &T, scope| owner(row).amounts(cluster, |bound| bound.scope == scope);
    let is_other = |bound: &Bound| {
        !shown(bound) && bound.key != "max_time" && !matches!(bound.scope, Scope::PerUser | Scope::PerAccount)
    };
    builder
        .text("Per user", |row| within(row, Scope::PerUser))
        .text("Per account", |row| within(row, Scope::PerAccount))
        .text("Other limits", |row| owner(row).cell(cluster, is_other, Bound::labelled))
}

fn time(cluster: &System, owner: &Owner) -> Cell {
    limit_cell(owner.limits.max_time).assuming(owner.assumption(cluster, "max_time"))
}

pub(super) fn partition_name(name: &str, partition: &Partition) -> Cell {
    if partition.unnamed { Cell::plain("The only partition") } else { Cell::code(name) }
}

fn partition_owner<'a>(cluster: &System, name: &str, partition: &'a Partition) -> Owner<'a> {
    let path = format!("partitions.{name}");
    let cell = partition_name(name, partition).assuming(words::assumption(cluster, &path));
    let cell = marked_default(cluster, cell, "default_partition", cluster.default_partition.as_deref() == Some(name))
        .tagged(words::partition_restriction(cluster, partition))
        .tagged(words::preemptible(&partition.preemption).map(|_| "preemptible"))
        .tagged(partition.exclusive.then_some("whole nodes"));
    Owner { path, name: cell, limits: partition.limits() }
}

fn qos_owner<'a>(cluster: &System, name: &str, qos: &'a Qos, is_usable: bool) -> Owner<'a> {
    let path = format!("qos.{name}");
    let cell = if qos.unnamed { Cell::plain("The only QoS") } else { Cell::code(name) };
    let is_attached = cluster.partitions.values().any(|partition| partition.partition_qos.as_deref() == Some(name));
    let closed = if is_attached { "set by a partition" } else { "not open to you" };
    let cell = cell.assuming(words::assumption(cluster, &path));
    let cell = marked_default(cluster, cell, "default_qos", cluster.default_qos.as_deref() == Some(name))
        .tagged(words::restriction(cluster, &qos.roles))
        .tagged((!is_usable).then_some(closed))
        .tagged(words::preemptible(&qos.preemption).map(|_| "preemptible"));
    Owner { path, name: cell, limits: qos.limits() }
}

fn marked_default(cluster: &System, cell: Cell, key: &str, is_default: bool) -> Cell {
    if !is_default {
        return cell;
    }
    // The note must give both reasons where the name is assumed too.
    let reasons: Vec<&str> = cell.assumed.as_deref().into_iter().chain(words::assumption(cluster, key)).collect();
    let assumed = (!reasons.is_empty()).then(|| reasons.join(" "));
    Cell { assumed, ..cell }.tagged(Some("default"))
}

fn about(partition: &Partition) -> Cell {
    let accounts = partition.allow_accounts.as_ref().map(|accounts| format!("For accounts {}.", accounts.join(", ")));
    Cell::plain(partition.description.iter().chain(&accounts).map(String::as_str).collect::<Vec<_>>().join(" "))
}

fn gpus(cluster: &System, name: &str, partition: &Partition) -> Cell {
    let cell = match cluster.gpus_of(partition) {
        None => Cell::not_published(),
        Some(kinds) if kinds.is_empty() => Cell::muted("none"),
        Some(kinds) => {
            Cell::plain(kinds.iter().map(|kind| words::gpu_label(cluster, kind)).collect::<Vec<_>>().join(", "))
        }
    };
    cell.assuming(words::assumption(cluster, &format!("partitions.{name}.gpus")).filter(|_| partition.gpus.is_some()))
}

/// The names, or those that are missing from `all` if that is much shorter.
fn names_among(names: &[&str], all: &[&str]) -> Cell {
    let missing: Vec<&str> = all.iter().copied().filter(|name| !names.contains(name)).collect();
    match (names.len(), missing.len()) {
        (0, _) => Cell::default(),
        (_, 0) => Cell::muted("any"),
        (count, lacking) if count > 3 * lacking => Cell::plain(format!("any but {}", listed(&missing, "and"))),
        _ => Cell::code(names.join(", ")),
    }
}
