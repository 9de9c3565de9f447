//! Whether sbatch refuses a job that no nodes can hold, or lets it wait because it never looks at the nodes.

use super::findings::Findings;
use super::queue::Queue;
use super::rules::Cap;
use super::sizing::{self, Sizing};
use super::{Cause, OwnerKind, Subject, Verdict};
use crate::model::{Change, PartitionState, Release};

/// How far sbatch gets with a job in one partition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// The partition's own limits hold the job, so that it passes on to the next partition (`_select_nodes_base`).
    Limits,
    /// A limit of its QoS or account holds it (`select_nodes`).
    Policy,
    /// The partition does not admit its QoS or account.
    Access,
    Nodes,
}

/// `is_listed` is whether the job names other partitions too.
pub(super) fn reach(queue: &Queue, release: Release, is_listed: bool, findings: &Findings) -> Reach {
    let tries_nodes = is_listed || release.has(Change::NodesTriedOverLimits);
    let unless = |is_tried: bool| if is_tried { Reach::Nodes } else { Reach::Limits };
    let of_cause = |cause: &Cause| match cause {
        Cause::OverTime { owner, .. } if owner.kind == OwnerKind::Partition => unless(tries_nodes),
        Cause::OverTime { .. } => Reach::Policy,
        _ if findings.verdict < Verdict::NeverStarts => Reach::Nodes,
        Cause::OverNodeMemory { .. } => unless(tries_nodes),
        Cause::PartitionTooSmall { resource: "cpus", .. } => {
            unless(tries_nodes && !release.has(Change::TooManyCpusWait))
        }
        Cause::PartitionTooSmall { .. } => unless(tries_nodes && !release.has(Change::TooManyNodesWait)),
        Cause::OverCap { owner, .. } if owner.kind == OwnerKind::Partition => {
            unless(tries_nodes && !release.has(Change::TooManyNodesWait))
        }
        Cause::QosNotInPartition { .. } | Cause::AccountNotInPartition { .. } => Reach::Access,
        _ => Reach::Policy,
    };
    let is_up = queue.partition.1.state == PartitionState::Up;
    findings.reasons.iter().map(of_cause).min().filter(|_| is_up).unwrap_or(Reach::Nodes)
}

/// A job that names more nodes than it may have waits, once it has passed Slurm's first look at the nodes
/// (`get_node_cnts`).
pub(super) fn worst_from_nodes(caps: &[Cap], sizing: &Sizing, findings: &Findings) -> Verdict {
    let too_many_nodes = sizing::node_ceiling(caps) < sizing.asked.get("nodes") || is_over_partition(findings);
    let lacks_features = sizing.of_nodes.reasons.iter().any(|cause| cause.subject() == Some(Subject::Constraint));
    if too_many_nodes && !lacks_features && !sizing.is_plainly_too_large {
        Verdict::NeverStarts
    } else {
        Verdict::Rejected
    }
}

pub(super) fn is_over_partition(findings: &Findings) -> bool {
    findings.reasons.iter().any(|cause| {
        matches!(cause, Cause::OverCap { owner, resource, .. } if owner.kind == OwnerKind::Partition && resource == "nodes")
    })
}
