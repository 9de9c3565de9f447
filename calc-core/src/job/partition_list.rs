//! The partitions that a job names, and which of them decides its answer.

use super::findings::Findings;
use super::queue::{self, Entry};
use super::{Answer, Reason, Request, Verdict};
use crate::model::{Cluster, EnforcePartitionLimits, Partition};

/// A partition as it was typed, and as the data has it.
pub(super) type Listed<'r, 'a> = (&'r str, Entry<'a, Partition>);

/// Each partition named, or the default.
pub(super) fn find<'r, 'a: 'r>(
    cluster: &'a Cluster,
    request: &'r Request,
    findings: &mut Findings,
) -> Vec<Listed<'r, 'a>> {
    if request.partitions.is_empty() {
        return default(cluster, findings).into_iter().collect();
    }
    let unnamed = cluster.partitions.iter().find(|(_, partition)| partition.unnamed);
    let mut found = Vec::new();
    for name in &request.partitions {
        if let Some(entry) = cluster.partition(name) {
            found.push((name.as_str(), entry));
        } else if let Some(entry) = unnamed {
            findings.skip(format!("--partition={name}: the partition's name is not published"));
            found.push((name.as_str(), entry));
        } else {
            let unknown = queue::unknown("unknown-partition", "partition", name, &cluster.partitions.names());
            findings.reject(unknown.about("partition"));
        }
    }
    // Slurm drops closed partitions from a list.
    if found.iter().any(|(_, (_, partition))| partition.takes_jobs()) {
        found.retain(|(_, (_, partition))| partition.takes_jobs());
    }
    if request.nodes.is_none() && binds_every_partition(cluster) {
        unequal_minimums(&found, findings);
    }
    found
}

fn binds_every_partition(cluster: &Cluster) -> bool {
    matches!(cluster.scheduler.enforce_partition_limits, None | Some(EnforcePartitionLimits::All))
}

/// A job with no --nodes takes the lowest MinNodes of its partitions, which is too few for the others.
fn unequal_minimums(partitions: &[Listed], findings: &mut Findings) {
    let minimums =
        partitions.iter().map(|(name, (_, partition))| (partition.minimum.nodes.value().unwrap_or(1).max(1), name));
    if let Some(((lowest, _), (highest, name))) = minimums.clone().min().zip(minimums.max())
        && lowest < highest
    {
        let message = format!("Partition {name} needs at least {highest} nodes: give --nodes.");
        findings.reject(Reason::new("under-minimum", message).about("nodes"));
    }
}

fn default<'a>(cluster: &'a Cluster, findings: &mut Findings) -> Option<Listed<'a, 'a>> {
    let Some(entry) = cluster.implied_partition().and_then(|name| cluster.partition(name)) else {
        let (verdict, message) = match cluster.complete {
            true => (Verdict::Rejected, "There is no default partition: give --partition."),
            false => (Verdict::Depends, "The default partition is not published: give --partition."),
        };
        findings.add(verdict, Reason::new("partition-unknown", message).about("partition"));
        return None;
    };
    if cluster.partitions.len() > 1 {
        let message = format!("With no --partition, the job goes to {}.", entry.0);
        findings.warn(Reason::new("default-partition", message).about("partition"));
    }
    Some((entry.0, entry))
}

/// One partition's answer, and what sbatch holds against the job there before it looks at nodes.
pub(super) struct Outcome {
    pub answer: Answer,
    pub priority_tier: u32,
    pub refused_by_partition: bool,
    pub refused_by_accounting: bool,
    pub reaches_nodes: bool,
}

/// Every partition's QoS must take the job, and with EnforcePartLimits=ALL every partition too.
/// After that one is enough: the highest tier, then the first listed.
pub(super) fn decide(cluster: &Cluster, outcomes: impl Iterator<Item = Outcome>) -> Option<Answer> {
    let every = binds_every_partition(cluster);
    let rank = |outcome: &Outcome| {
        let vetoes = outcome.refused_by_accounting || (every && outcome.refused_by_partition);
        (!vetoes, outcome.answer.verdict, u32::MAX - outcome.priority_tier)
    };
    outcomes.min_by_key(rank).map(|outcome| outcome.answer)
}
