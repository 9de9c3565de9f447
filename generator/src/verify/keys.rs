//! The key or rule of the cluster file to look at for a disagreement.

use clusterbook_core::System;
use clusterbook_core::job::{Cause, Judgement, NameKind};
use clusterbook_core::model::rules::Target;

use super::Job;
use super::compare::Difference;
use super::reply::{Complaint, Reply};

/// Stands for a rule that the file lacks, or whose conditions are too narrow.
pub const RULES: &str = "[[rules]]";

pub fn rule(number: usize) -> String {
    format!("rule {number}")
}

pub fn suspect(cluster: &System, job: &Job, ours: &Judgement, reply: &Reply, difference: Difference) -> String {
    let last_to_change = |is_meant: fn(Target) -> bool| {
        let actions = ours.actions().filter(|action| action.deeds.iter().any(|deed| is_meant(deed.target)));
        actions.last().map(|action| rule(action.rule.number))
    };
    let has_filter = !cluster.scheduler.submit_filters.is_empty() || !cluster.extras.rules.is_empty();
    let or_rules = |key: String| if has_filter { format!("{RULES} or {key}") } else { key };
    match (difference, reply) {
        (_, Reply::Refuses { complaint, .. }) => {
            let key = of_complaint(cluster, job, ours, complaint);
            // A rule that sends a job to the wrong place shows as that place's limit.
            let chooser = last_to_change(|target| matches!(target, Target::Partition | Target::Qos));
            chooser.filter(|_| !complaint.is_of_any_queue()).map_or(key.clone(), |rule| format!("{key} or {rule}"))
        }
        (Difference::Partition, _) => match last_to_change(|target| target == Target::Partition) {
            Some(rule) => format!("{rule}, or a rule that is missing before it"),
            None => or_rules("default_partition".into()),
        },
        (Difference::Cpus, _) => last_to_change(|target| target == Target::Amount)
            .unwrap_or_else(|| or_rules(of_partition(ours, "defaults.cpus_per_gpu"))),
        _ => ours.reasons.first().map_or_else(|| RULES.into(), |cause| of_cause(ours, cause)),
    }
}

fn of_partition(ours: &Judgement, key: &str) -> String {
    format!("partitions.{}.{key}", ours.partition.as_deref().unwrap_or("*"))
}

/// The key behind one of our own reasons.
pub fn of_cause(ours: &Judgement, cause: &Cause) -> String {
    match cause {
        Cause::Refused(refusal) => rule(refusal.rule.number),
        Cause::MissingOption { .. } => format!("scheduler.required or {}", of_partition(ours, "required")),
        Cause::QosNotInPartition { .. } => of_partition(ours, "allow_qos or deny_qos"),
        Cause::AccountNotInPartition { .. } => of_partition(ours, "allow_accounts or deny_accounts"),
        Cause::PartitionClosed { .. } => of_partition(ours, "state"),
        Cause::QosNotInAccount { account, .. } => format!("accounts.{account}.qos"),
        Cause::NoAssociation { account, .. } => format!("accounts.{account}.partitions"),
        Cause::NoDefaultPartition => "default_partition".into(),
        Cause::UnknownName { kind: NameKind::Partition, .. } => "partitions".into(),
        Cause::UnknownName { kind: NameKind::Qos, .. } => "qos".into(),
        Cause::UnknownName { kind: NameKind::Account, .. } => "accounts".into(),
        _ => cause.limit().unwrap_or_else(|| of_partition(ours, "nodes")),
    }
}

fn of_complaint(cluster: &System, job: &Job, ours: &Judgement, complaint: &Complaint) -> String {
    let partition = ours.partition.as_deref().and_then(|name| cluster.partition(name)).map(|(_, partition)| partition);
    let of_nodes = |key: &str| -> String {
        let groups = partition.into_iter().flat_map(|partition| &partition.nodes);
        let keys: Vec<String> = groups.take(3).map(|group| format!("nodes.{group}{key}")).collect();
        if keys.is_empty() { of_partition(ours, "nodes") } else { keys.join(" or ") }
    };
    let account = ours.account.as_deref().unwrap_or("*");
    // Slurm does not say what its nodes lack, and the smallest job gives little else.
    let lacking = job.options().filter_map(|(option, _)| match option {
        "mem" | "mem-per-cpu" | "mem-per-gpu" => Some(".mem"),
        "gres" | "gpus" | "gpus-per-node" | "gpus-per-task" => Some(".gpus"),
        "ntasks" | "ntasks-per-node" | "cpus-per-task" | "cpus-per-gpu" => Some(".cpus"),
        "constraint" => Some(".features"),
        "tmp" => Some(".tmp_disk"),
        _ => None,
    });
    let lacking: Vec<String> = lacking.map(of_nodes).collect();
    match complaint {
        Complaint::Accounting(policy) if policy.is_of_qos => {
            let holders = partition.and_then(|partition| partition.partition_qos.as_deref()).into_iter();
            let keys: Vec<_> = holders
                .chain([ours.qos.as_deref().unwrap_or("*")])
                .map(|qos| format!("qos.{qos}.{}", policy.key))
                .collect();
            keys.join(" or ")
        }
        Complaint::Accounting(policy) => format!("accounts.{account}.{}", policy.key),
        Complaint::NodeCpus => format!("{} or {}", of_nodes(".cpus"), of_partition(ours, "per_node.cpus")),
        Complaint::Memory => format!("{} or {}", of_nodes(".mem"), of_partition(ours, "per_node.mem")),
        Complaint::NodeDisk => of_nodes(".tmp_disk"),
        Complaint::NodeCount => format!("{} or {}", of_partition(ours, "per_job.nodes"), of_nodes(".count")),
        Complaint::Time => of_partition(ours, "max_time"),
        Complaint::Account => format!("{} or accounts.{account}", of_partition(ours, "allow_accounts")),
        Complaint::Qos => format!("{} or accounts.{account}.qos", of_partition(ours, "allow_qos")),
        Complaint::Partition => of_partition(ours, "state"),
        Complaint::Feature => of_nodes(".features"),
        Complaint::Gres => of_nodes(".gpus"),
        Complaint::NoNodes if lacking.is_empty() => of_nodes(""),
        Complaint::NoNodes => lacking.join(" or "),
        Complaint::Array => "scheduler.max_array_size".into(),
        Complaint::Licence => "scheduler.licenses".into(),
        Complaint::Other => RULES.into(),
    }
}
