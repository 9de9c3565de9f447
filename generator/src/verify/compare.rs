//! Whether a reply to `--test-only` agrees with our answer, differs from it, or cannot tell.
//!
//! `--test-only` is not Slurm's verdict. It skips the limits that are applied as a job starts, tries nodes more
//! leniently than a real submission, and looks at the cluster as it is now. docs/verify.md lists the cases.

use std::fmt;

use clusterbook_core::System;
use clusterbook_core::job::{Cause, Caution, Judgement, NodeBound, OwnerKind, Stage, Verdict};
use clusterbook_core::model::{AllocationUnit, Partition, Scope};

use super::Job;
use super::reply::{Complaint, Reply};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Agrees,
    Differs(Difference),
    CannotTell(Doubt),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    SlurmRefuses,
    SlurmTakes,
    Partition,
    Cpus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    WouldWait,
    NodesNotTried,
    NodesMayBeDown,
    NodeLimitLifted,
    OtherJobs,
    NotYourAccount,
    NotPublished,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::WouldWait => "--test-only does not show whether a job would wait for ever",
            Self::NodesNotTried => "--test-only is more lenient with nodes and default times than a real submission",
            Self::NodesMayBeDown => "nodes that the job needs may be down or drained",
            Self::NodeLimitLifted => "--test-only ignores a QoS that lifts the partition's limit on nodes",
            Self::OtherJobs => "your other jobs, or what you have spent, count towards the limit",
            Self::NotYourAccount => "you have no association with the account",
            Self::NotPublished => "the file leaves the verdict open",
        })
    }
}

pub fn compare(cluster: &System, job: &Job, ours: &Judgement, reply: &Reply) -> Comparison {
    use Comparison::{Agrees, CannotTell, Differs};
    let partition = ours.partition.as_deref().and_then(|name| cluster.partition(name)).map(|(_, partition)| partition);
    let is_counted = ours.reasons.iter().any(|cause| match cause {
        Cause::OverCap { scope, .. } => scope.counts_minutes(),
        _ => matches!(cause, Cause::TooManyJobs { .. }),
    });
    match (ours.verdict, reply) {
        (Verdict::Depends, _) => CannotTell(Doubt::NotPublished),
        // A full queue or a spent budget refuses every job, whatever the file says.
        (_, Reply::Refuses { complaint: Complaint::Accounting(policy), .. })
            if policy.counts_other_jobs && !is_counted =>
        {
            CannotTell(Doubt::OtherJobs)
        }
        (Verdict::Rejected, Reply::Refuses { .. }) => Agrees,
        (_, Reply::Refuses { complaint, .. }) => {
            excuse_refusal(ours, partition, complaint).map_or(Differs(Difference::SlurmRefuses), CannotTell)
        }
        (Verdict::Rejected, _) if ours.reasons.iter().any(|cause| matches!(cause, Cause::Refused(_))) => {
            Differs(Difference::SlurmTakes)
        }
        (_, Reply::Passes { partition: Some(name), .. }) if !may_run_in(job, ours, name) => {
            Differs(Difference::Partition)
        }
        (Verdict::Fits, Reply::Passes { cpus, .. }) => match cpus.zip(certain_cpus(cluster, ours, partition)) {
            Some((slurms, own)) if slurms != own => Differs(Difference::Cpus),
            _ => Agrees,
        },
        (Verdict::NeverStarts, _) => CannotTell(Doubt::WouldWait),
        _ if ours.warnings.contains(&Caution::MayPend) => CannotTell(Doubt::WouldWait),
        _ if ours.reasons.iter().any(|cause| is_tested(cause, job)) => Differs(Difference::SlurmTakes),
        _ => CannotTell(Doubt::NodesNotTried),
    }
}

/// Why `--test-only` may refuse a job that a real submission would take.
fn excuse_refusal(ours: &Judgement, partition: Option<&Partition>, complaint: &Complaint) -> Option<Doubt> {
    let nodes = ours.allocation.as_ref().map_or(1, |allocation| allocation.nodes);
    let is_outside = |partition: &Partition| {
        partition.per_job.nodes.value().is_some_and(|most| nodes > most)
            || partition.minimum.nodes.value().is_some_and(|least| nodes < least)
    };
    let is_about_nodes = matches!(complaint, Complaint::NoNodes | Complaint::NodeCount | Complaint::Partition);
    match complaint {
        _ if is_about_nodes && ours.verdict == Verdict::NeverStarts => Some(Doubt::WouldWait),
        _ if is_about_nodes && partition.is_some_and(is_outside) => Some(Doubt::NodeLimitLifted),
        Complaint::NoNodes if nodes > 1 => Some(Doubt::NodesMayBeDown),
        _ => None,
    }
}

/// Of several partitions, Slurm names the one where the job would start soonest.
fn may_run_in(job: &Job, ours: &Judgement, name: &str) -> bool {
    let of_rules = ours.actions().flat_map(|action| &action.deeds).filter(|deed| deed.option == "partition").last();
    let listed = of_rules.map_or(job.value("partition"), |deed| deed.value.as_deref()).unwrap_or_default();
    ours.partition.as_deref().is_none_or(|own| own == name)
        || (listed.contains(',') && listed.split(',').any(|own| own == name))
}

/// `--test-only` counts CPUs before Slurm rounds them to cores or nodes, or adds some for memory.
fn certain_cpus(cluster: &System, ours: &Judgement, partition: Option<&Partition>) -> Option<u64> {
    let (allocation, partition) = ours.allocation.as_ref().zip(partition)?;
    let is_plain = cluster.complete
        && allocation.nodes == 1
        && !ours.has_whole_nodes
        && matches!(cluster.allocation_unit(partition), AllocationUnit::Cpus | AllocationUnit::Cores)
        && partition.max_mem_per_cpu.or(cluster.scheduler.max_mem_per_cpu).is_none()
        && cluster.nodes_of(partition).all(|(_, group)| group.threads_per_core.unwrap_or(1) == 1)
        && !ours.warnings.iter().any(|warning| matches!(warning, Caution::MoreCpus { .. }));
    is_plain.then_some(allocation.cpus)
}

/// Whether `--test-only` refuses a job for this cause, as a real submission does.
fn is_tested(cause: &Cause, job: &Job) -> bool {
    let named = |options: &[&str]| {
        let amounts = job.amounts().filter(|(axis, _)| options.contains(&axis.option.as_str()));
        amounts.fold(1, |product: u64, (_, amount)| product.saturating_mul(amount))
    };
    match cause {
        // It takes the figures of the request as they stand, and adds no CPUs for memory and no memory for CPUs.
        Cause::NodeTooSmall { resource, has, bound, .. } => match resource.as_str() {
            "cpus" if *bound == NodeBound::CpuCap => false,
            "cpus" => named(&["cpus-per-task", "ntasks-per-node"]) > *has,
            "mem" => named(&["mem", "mem-per-cpu"]) > *has,
            _ => true,
        },
        Cause::OverCap { owner, scope: Scope::PerNode, .. } if owner.kind == OwnerKind::Partition => false,
        // It does not hold a time that comes from the QoS against the partition (recorded on `qoslab`).
        Cause::OverTime { .. } => job.value("time").is_some(),
        Cause::OverCap { stage, .. } => *stage == Stage::Request,
        Cause::TooFewNodes { counts_suitable, .. } => !counts_suitable,
        Cause::NoSuitableNode(_) | Cause::TooFewSuitableNodes { .. } | Cause::NeedsMoreNodes { .. } => false,
        Cause::NoNodeWithFeatures(_) => job.value("partition").is_none_or(|names| !names.contains(',')),
        Cause::TooFewGpusForNodes { .. } | Cause::Restricted(_) => false,
        _ => true,
    }
}
