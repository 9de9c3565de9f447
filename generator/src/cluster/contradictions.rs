//! Rules that are each valid, and make no sense together.

use clusterbook_core::Cluster;
use clusterbook_core::model::{Limits, NodeGroup, Partition, Scope};
use clusterbook_core::units::Memory;

use super::Findings;
use crate::diagnostic::Diagnostic;

pub fn check(cluster: &Cluster, findings: &mut Findings) {
    default_qos(cluster, findings);
    for (name, partition) in cluster.partitions.iter() {
        let path = ["partitions", name];
        impossible_minimum(cluster, &path, partition.limits(), findings);
        unreachable_limits(cluster, &path, partition.limits(), &[partition], findings);
    }
    for (name, qos) in cluster.qos.iter() {
        let path = ["qos", name];
        let takes =
            |partition: &&Partition| partition.admits_qos(name) || partition.partition_qos.as_deref() == Some(name);
        let partitions: Vec<&Partition> = cluster.partitions.values().filter(takes).collect();
        // Slurm has `normal` whether or not a centre uses it.
        let is_slurms_own = cluster.complete && name == "normal";
        if partitions.is_empty() && !cluster.partitions.is_empty() && !is_slurms_own {
            let unused =
                contradiction(cluster, "unusable-qos", format!("no job can use QoS `{name}`: no partition allows it"));
            findings.add(&path, unused.hint("add it to a partition's `allow_qos`, or remove it"));
        }
        impossible_minimum(cluster, &path, qos.limits(), findings);
        unreachable_limits(cluster, &path, qos.limits(), &partitions, findings);
    }
}

/// An import tells how Slurm really is set up, so there a contradiction must not stop the guide.
fn contradiction(cluster: &Cluster, code: &'static str, message: String) -> Diagnostic {
    if cluster.complete { Diagnostic::warning(code, message) } else { Diagnostic::error(code, message) }
}

fn default_qos(cluster: &Cluster, findings: &mut Findings) {
    let of_account = cluster.default_account.as_deref().and_then(|name| {
        let qos = cluster.accounts.get(name)?.default_qos.as_deref()?;
        Some((qos, vec!["accounts", name, "default_qos"]))
    });
    let default = of_account.or_else(|| Some((cluster.default_qos.as_deref()?, vec!["default_qos"])));
    let partition = cluster.implied_partition().and_then(|name| cluster.partition(name));
    if let Some(((qos, path), (name, partition))) = default.zip(partition)
        && cluster.qos.get(qos).is_some()
        && !partition.admits_qos(qos)
    {
        let message = format!("the default QoS `{qos}` is not allowed in the default partition `{name}`");
        let hint = format!("a job with no options would fail: allow it in `{name}`, or choose another default");
        findings.add(&path, contradiction(cluster, "forbidden-default", message).hint(hint));
    }
}

fn impossible_minimum(cluster: &Cluster, path: &[&str], limits: Limits, findings: &mut Findings) {
    for (resource, least) in limits.caps(Scope::Minimum).values() {
        let is_below =
            |scope: &Scope| limits.caps(*scope).values().iter().any(|cap| cap.0 == resource && cap.1 < least);
        if let Some(scope) = [Scope::PerJob, Scope::PerUser, Scope::PerAccount, Scope::Total].into_iter().find(is_below)
        {
            let message =
                format!("no job can use `{}`: its `minimum` of {resource} is above its `{}`", path[1], scope.key());
            let code = if path[0] == "qos" { "unusable-qos" } else { "unusable-partition" };
            let impossible = contradiction(cluster, code, message).hint("lower the minimum, or raise the limit");
            findings.add(&[path, &["minimum", resource]].concat(), impossible);
        }
    }
}

/// Only published sizes can show that a limit is out of reach.
fn unreachable_limits(
    cluster: &Cluster,
    path: &[&str],
    limits: Limits,
    partitions: &[&Partition],
    findings: &mut Findings,
) {
    for scope in [Scope::PerJob, Scope::PerNode] {
        for (resource, bound) in limits.caps(scope).values() {
            let offers: Option<Vec<u64>> =
                partitions.iter().map(|partition| offer(cluster, partition, scope, resource)).collect();
            let Some(most) = offers.and_then(|offers| offers.into_iter().max()).filter(|most| *most < bound) else {
                continue;
            };
            let shown =
                |amount: u64| if resource == "mem" { Memory::from_mib(amount).to_string() } else { amount.to_string() };
            let message = format!(
                "no job can reach this limit of {}: the nodes offer {} {}",
                shown(bound),
                shown(most),
                scope.label()
            );
            let unreachable =
                Diagnostic::warning("unreachable-limit", message).hint("check the limit and the sizes of the nodes");
            findings.add(&[path, &[scope.key(), resource]].concat(), unreachable);
        }
    }
}

/// The most of a resource that a partition has on one node, or on all together.
fn offer(cluster: &Cluster, partition: &Partition, scope: Scope, resource: &str) -> Option<u64> {
    let size = |group: &NodeGroup| match resource {
        "cpus" => group.cpus.map(u64::from),
        "mem" => group.mem.map(Memory::mib),
        "gpus" => Some(group.gpus.values().map(|count| u64::from(*count)).sum()),
        "nodes" => Some(1),
        _ => None,
    };
    let mut groups = cluster.nodes_of(partition).map(|(_, group)| group).peekable();
    groups.peek()?;
    groups.try_fold(0, |so_far: u64, group| match scope {
        Scope::PerNode => Some(so_far.max(size(group)?)),
        _ => Some(so_far.saturating_add(size(group)?.saturating_mul(group.count?.into()))),
    })
}
