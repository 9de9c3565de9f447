//! What a cluster's data says on the subject of a reason.

use super::Job;
use crate::model::{Caps, Cluster, Limits, Partition, Qos, QosFlag, Scope, StartRule, System};
use crate::text::{counted, grouped, listed};

/// Who sets a limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Qos,
    Account,
}

impl Holder {
    /// The limits that may bind the job, each with its owner's name. The one that overrides comes first.
    pub fn limits<'a>(self, cluster: &'a Cluster, job: &Job) -> Vec<(String, Limits<'a>)> {
        let mut found = Vec::new();
        if self == Self::Account {
            let known = job.account.filter(|name| cluster.accounts.get(name).is_some());
            for (name, account) in cluster.accounts.iter().filter(|(name, _)| known.is_none_or(|own| own == *name)) {
                let there = account.partitions.iter().filter(|(key, _)| job.partition.is_none_or(|own| own == *key));
                found.extend(there.map(|(key, there)| (format!("Account `{name}` in `{key}`"), there.limits())));
                found.push((format!("Account `{name}`"), account.limits()));
            }
            return found;
        }
        for (name, qos) in qos_of(cluster, job) {
            found.push((if qos.unnamed { "The QoS".into() } else { format!("QoS `{name}`") }, qos.limits()));
        }
        // A centre's page may give as a partition's limit what Slurm keeps in a QoS.
        found.extend(partitions(cluster, job).filter(|_| !cluster.complete).map(|(name, it)| (name, it.limits())));
        found
    }

    /// Whether the text tells which of them the job has.
    pub fn is_known(self, cluster: &Cluster, job: &Job) -> bool {
        match self {
            Self::Qos => job.qos.is_some(),
            Self::Account => job.account.is_some_and(|name| cluster.accounts.get(name).is_some()),
        }
    }

    pub fn nothing_known(self, cluster: &Cluster) -> String {
        let command = if self == Self::Qos { "sacctmgr show qos" } else { "sacctmgr show associations" };
        format!("No such limit is published for {}. `{command}` shows it.", cluster.name)
    }
}

/// The job's partition, or all that take jobs if that is not known.
fn partitions<'a>(cluster: &'a Cluster, job: &Job) -> impl Iterator<Item = (String, &'a Partition)> + use<'a> {
    let own = job.partition.and_then(|name| cluster.partition(name)).map(|(key, _)| key);
    let wanted = cluster.partitions.iter().filter(move |(key, it)| own.map_or(it.takes_jobs(), |own| own == *key));
    wanted.map(|(key, it)| (if it.unnamed { "The partition".into() } else { format!("Partition `{key}`") }, it))
}

pub(super) fn time_bounds(limits: &Limits) -> Vec<String> {
    let steps = limits.max_time_by_size.iter();
    let steps = steps.map(|step| format!("{} from {}", step.max_time, counted(step.from_nodes, "node")));
    limits.max_time.value().map(|time| format!("{time} per job")).into_iter().chain(steps).collect()
}

pub(super) fn asked_time(job: &Job) -> Option<String> {
    job.time.map(|time| format!("The job asks for {time}."))
}

fn asked_amounts(job: &Job) -> Option<String> {
    let amounts = job.amounts.as_ref()?;
    let amount = |name| Some(crate::cost::Resource(name).amount(amounts.known(name)?));
    let parts: Vec<String> = ["nodes", "cpus", "mem", "gpus"].into_iter().filter_map(amount).collect();
    (!parts.is_empty()).then(|| format!("In all, the job asks for {}.", listed(&parts, "and")))
}

/// A QoS's caps on the minutes of one user's or one account's running jobs.
pub(super) fn running_minutes<'a>(cluster: &'a System, job: &Job, of: Scope) -> Vec<(String, &'a Caps)> {
    let caps = |name: &str| {
        let qos = cluster.extras.qos.get(name)?;
        let caps = if of == Scope::PerUser { &qos.running_minutes_per_user } else { &qos.running_minutes_per_account };
        Some((format!("QoS `{name}`"), caps))
    };
    qos_of(cluster, job).into_iter().filter_map(|(name, _)| caps(name)).collect()
}

/// The QoS that may bind the job. The one that overrides comes first.
fn qos_of<'a>(cluster: &'a Cluster, job: &Job) -> Vec<(&'a str, &'a Qos)> {
    let partition = job.partition.and_then(|name| cluster.partition(name)).map(|(_, partition)| partition);
    let of_partition = partition.and_then(|partition| partition.partition_qos.as_deref());
    let may_have = |name: &&str| match job.qos {
        Some(own) => own.eq_ignore_ascii_case(name),
        None => partition.is_none_or(|partition| partition.admits_qos(name)),
    };
    let own = cluster.qos.names().into_iter().filter(may_have).filter(|name| Some(*name) != of_partition);
    let names = of_partition.into_iter().chain(own);
    let mut found: Vec<_> = names.filter_map(|name| cluster.qos.get_ignoring_case(name)).collect();
    if job.qos.and_then(|own| cluster.qos.get(own)).is_some_and(|qos| qos.has(QosFlag::OverPartQos)) {
        found.reverse();
    }
    found
}

pub(super) fn balance(cluster: &Cluster) -> Vec<String> {
    let rule = cluster.funding.start_rule.map(|rule| match rule {
        StartRule::AllJobs => "The balance must cover this job and all running ones, each to its time limit.",
        StartRule::NewJob => "The balance must cover the job's whole time limit.",
        StartRule::AnyBalance => "The balance must be above zero.",
    });
    let command = cluster.funding.balance_command.as_ref().map(|command| format!("`{command}` shows what is left."));
    rule.map(String::from).into_iter().chain(command).collect()
}

/// The part of the data that bears on a reason.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fact {
    None,
    Partitions,
    Time,
    NodeCount,
    NodeSizes,
    MemoryCaps,
    Qos,
    Accounts,
    GpuTypes,
    Features,
    Licenses,
    ArraySize,
    Required,
    Help,
}

impl Fact {
    pub fn about(self, cluster: &System, job: &Job) -> Vec<String> {
        let names =
            |label: &str, names: Vec<&str>| Vec::from_iter(quoted(&names).map(|names| format!("{label}: {names}.")));
        let each = |say: &dyn Fn(&Partition) -> Vec<String>| -> Vec<String> {
            let said = partitions(cluster, job).map(|(name, partition)| (name, say(partition)));
            said.filter(|(_, parts)| !parts.is_empty())
                .map(|(name, parts)| format!("{name}: {}.", parts.join("; ")))
                .collect()
        };
        let scheduler = &cluster.scheduler;
        let (mut found, subject) = match self {
            Self::None => return Vec::new(),
            Self::Help => return Vec::from_iter(cluster.email.as_ref().map(|to| format!("Write to {to}."))),
            Self::Required => {
                return names("Every job must give", scheduler.required.iter().map(|it| it.option()).collect());
            }
            Self::Partitions => {
                let open = cluster.partitions.iter().filter(|(_, it)| it.takes_jobs() && !it.unnamed);
                (names("Partitions that take jobs", open.map(|(key, _)| key).collect()), "partition's name")
            }
            Self::Time => (each(&|partition| time_bounds(&partition.limits())), "time limit of a partition"),
            Self::NodeCount => (each(&|partition| node_counts(cluster, partition)), "number of nodes"),
            Self::NodeSizes => (each(&|partition| node_sizes(cluster, partition)), "size of a node"),
            Self::MemoryCaps => (each(&|partition| memory_caps(cluster, partition)), "such limit"),
            Self::Qos => {
                let offered = crate::fit::queues(cluster);
                let admitted = |partition: &Partition| {
                    let is_offered = |name: &&str| offered.iter().any(|(_, qos)| *qos == Some(*name));
                    let named = cluster.qos.iter().filter(|(name, qos)| !qos.unnamed && partition.admits_qos(name));
                    let names: Vec<&str> = named.map(|(name, _)| name).filter(is_offered).collect();
                    Vec::from_iter(quoted(&names).map(|names| format!("QoS {names}")))
                };
                (each(&admitted), "QoS")
            }
            Self::Accounts => (names("A typical user's accounts", cluster.accounts.names()), "list of accounts"),
            Self::GpuTypes => (names("GPU types", cluster.gpu_types()), "GPU type"),
            Self::Features => {
                let all = cluster.nodes.values().flat_map(|group| group.features.iter().flatten());
                (names("Features", crate::model::distinct(all.map(String::as_str))), "feature")
            }
            Self::Licenses => {
                let counts =
                    scheduler.licenses.iter().map(|(name, count)| format!("`{name}`: {}.", counted(*count, "licence")));
                (counts.collect(), "licence")
            }
            Self::ArraySize => {
                let bound = scheduler.max_array_size.map(|size| format!("Indices must be below {}.", grouped(size)));
                let tasks = cluster.extras.scheduler.max_array_tasks;
                let tasks = tasks.map(|most| format!("An array may have {}.", counted(most, "task")));
                (bound.into_iter().chain(tasks).collect(), "limit on arrays")
            }
        };
        if found.is_empty() {
            found.push(format!("No {subject} is published for {}.", cluster.name));
        }
        found.extend(match self {
            Self::Time => asked_time(job),
            Self::NodeCount | Self::NodeSizes | Self::MemoryCaps => asked_amounts(job),
            _ => None,
        });
        found
    }
}

fn quoted(names: &[&str]) -> Option<String> {
    let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| listed(&names, "and"))
}

fn node_counts(cluster: &Cluster, partition: &Partition) -> Vec<String> {
    let all = cluster.nodes_of(partition).map(|(_, group)| group.count.map(u64::from)).sum::<Option<u64>>();
    let cap = |scope| partition.limits().caps(scope).nodes.value().filter(|count| *count > 0);
    let parts = [
        all.filter(|count| *count > 0).map(|count| format!("{} in all", counted(count, "node"))),
        cap(Scope::PerJob).map(|count| format!("at most {} per job", counted(count, "node"))),
        cap(Scope::Minimum).map(|count| format!("at least {} per job", counted(count, "node"))),
    ];
    parts.into_iter().flatten().collect()
}

fn node_sizes(cluster: &Cluster, partition: &Partition) -> Vec<String> {
    let size = |(_, group): (&str, &crate::model::NodeGroup)| {
        let mut parts = Vec::from_iter(group.cpus.map(|cpus| counted(cpus.into(), "CPU")));
        parts.extend(group.mem.map(|mem| mem.whole_gib().to_string()));
        parts.extend(group.gpus.iter().map(|(kind, count)| format!("{count} × `{kind}`")));
        (!parts.is_empty()).then(|| format!("nodes of {}", listed(&parts, "and")))
    };
    crate::model::distinct(cluster.nodes_of(partition).filter_map(size))
}

fn memory_caps(cluster: &Cluster, partition: &Partition) -> Vec<String> {
    let per_cpu = partition.max_mem_per_cpu.or(cluster.scheduler.max_mem_per_cpu);
    let per_node = partition.per_node.mem.value().or(cluster.scheduler.max_mem_per_node);
    let caps = [(per_cpu, "CPU"), (per_node, "node")].into_iter();
    caps.filter_map(|(cap, unit)| Some(format!("{} per {unit}", cap?))).collect()
}
