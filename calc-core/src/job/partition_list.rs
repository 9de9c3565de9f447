//! The partitions that a job names, and which of them decides its answer.

use super::findings::Findings;
use super::queue::{self, Entry};
use super::waiting::Reach;
use super::{Cause, Caution, Gap, Judgement, NameKind, Request, Snag, Verdict};
use crate::model::{Cluster, EnforcePartitionLimits, Partition, System};
use crate::units::Duration;

/// A partition as it was typed, and as the data has it.
pub(super) type Listed<'r, 'a> = (&'r str, Entry<'a, Partition>);

/// Each partition named, or the default.
pub(super) fn find<'r, 'a: 'r>(
    cluster: &'a System,
    request: &'r Request,
    findings: &mut Findings,
) -> Vec<Listed<'r, 'a>> {
    if request.partitions.is_empty() {
        return default(cluster, findings).map(|listed| or_alternate(cluster, listed, findings)).into_iter().collect();
    }
    let unnamed = cluster.partitions.iter().find(|(_, partition)| partition.unnamed);
    let mut found = Vec::new();
    for name in &request.partitions {
        if let Some(entry) = cluster.partition(name) {
            found.push(or_alternate(cluster, (name, entry), findings));
        } else if let Some(entry) = unnamed {
            findings.skip(Gap::PartitionName(name.clone()));
            found.push((name.as_str(), entry));
        } else {
            findings.reject(queue::unknown(NameKind::Partition, name, &cluster.partitions.names()));
        }
    }
    // Slurm drops closed partitions from a list (`_get_job_parts`).
    if found.iter().any(|(_, (_, partition))| partition.takes_jobs()) {
        found.retain(|(_, (_, partition))| partition.takes_jobs());
    }
    if request.nodes.is_none() && binds_every_partition(cluster) {
        unequal_minimums(&found, findings);
    }
    found
}

/// A closed partition sends its jobs to the first open one in its chain of alternates (`_alt_part_test`).
fn or_alternate<'r, 'a: 'r>(cluster: &'a System, listed: Listed<'r, 'a>, findings: &mut Findings) -> Listed<'r, 'a> {
    let next =
        |(key, _): &Entry<'a, Partition>| cluster.partition(cluster.extras.partitions.get(key)?.alternate.as_deref()?);
    let mut chain = std::iter::successors(Some(listed.1), next).take(cluster.partitions.len());
    let Some(open) = chain.find(|(_, partition)| partition.takes_jobs()).filter(|(key, _)| *key != listed.1.0) else {
        return listed;
    };
    findings.warn(Caution::SentOn { from: listed.0.into(), to: open.0.into() });
    (open.0, open)
}

pub(super) fn binds_every_partition(cluster: &Cluster) -> bool {
    matches!(cluster.scheduler.enforce_partition_limits, None | Some(EnforcePartitionLimits::All))
}

/// A job with no --nodes takes the lowest MinNodes of its partitions, which is too few for the others
/// (`_valid_job_part`).
fn unequal_minimums(partitions: &[Listed], findings: &mut Findings) {
    let minimums =
        partitions.iter().map(|(name, (_, partition))| (partition.minimum.nodes.value().unwrap_or(1).max(1), name));
    if let Some(((lowest, _), (highest, name))) = minimums.clone().min().zip(minimums.max())
        && lowest < highest
    {
        findings.reject(Cause::UnequalMinimums { partition: (*name).into(), nodes: highest });
    }
}

fn default<'a>(cluster: &'a Cluster, findings: &mut Findings) -> Option<Listed<'a, 'a>> {
    let Some(entry) = cluster.implied_partition().and_then(|name| cluster.partition(name)) else {
        match cluster.complete {
            true => findings.reject(Cause::NoDefaultPartition),
            false => findings.add(Verdict::Depends, Cause::DefaultPartitionUnknown),
        }
        return None;
    };
    if cluster.partitions.len() > 1 {
        findings.warn(Caution::DefaultPartition(entry.0.into()));
    }
    Some((entry.0, entry))
}

/// One partition's answer, and what sbatch holds against the job there before it looks at nodes.
pub(super) struct Outcome {
    /// Boxed, since the wasm would spend a tenth of its time on moving it.
    pub judgement: Box<Judgement>,
    /// The time limit that the job has before any partition's own applies.
    pub set_time: Option<Duration>,
    pub refused_by_partition: bool,
    pub refused_by_accounting: bool,
    pub reach: Reach,
}

/// Every QoS of a list must be open to the job (`_qos_part_check`), and only the first one's limits can refuse it.
pub(super) fn among_qos(mut outcomes: Vec<Outcome>, names_nodes: bool) -> Option<Outcome> {
    let may_refuse = outcomes.first()?.judgement.reasons.iter().any(|cause| matches!(cause, Cause::RestsOn(_)));
    outcomes.truncate(if may_refuse { 1 } else { usize::MAX });
    choose(outcomes, names_nodes, |outcome| outcome.refused_by_partition)
}

/// The main scheduler sets aside the named nodes of a job that it could not start, so that only backfill may start
/// it in a later queue (`_schedule`; the recordings of `options` and `r204`).
fn doubt_named_nodes(judgement: &mut Judgement) {
    if judgement.verdict == Verdict::Fits {
        judgement.verdict = Verdict::Depends;
        judgement.reasons.push(Cause::Stuck { snag: Snag::NamedNodes, is_certain: false });
    }
}

/// Every partition's QoS must take the job, and with EnforcePartLimits=ALL every partition too.
pub(super) fn decide(cluster: &Cluster, outcomes: Vec<Outcome>, names_nodes: bool) -> Option<Box<Judgement>> {
    let every = binds_every_partition(cluster);
    let vetoes = |outcome: &Outcome| outcome.refused_by_accounting || (every && outcome.refused_by_partition);
    choose(outcomes, names_nodes, vetoes).map(|outcome| outcome.judgement)
}

/// Without a veto, the first queue that runs the job, or that leaves it waiting for good reason, is enough. Failing
/// that, sbatch gives the answer of the last whose nodes it looked at (`_select_nodes_parts`).
fn choose(outcomes: Vec<Outcome>, names_nodes: bool, vetoes: impl Fn(&Outcome) -> bool) -> Option<Outcome> {
    let is_first_held = outcomes.first()?.judgement.verdict >= Verdict::NeverStarts;
    let last = outcomes.iter().rev().find(|outcome| outcome.reach != Reach::Limits).map(|last| last.judgement.verdict);
    let rank = |outcome: &Outcome| {
        let verdict = outcome.judgement.verdict;
        let is_passed_over = matches!(outcome.reach, Reach::Limits | Reach::Access) && verdict == Verdict::NeverStarts;
        (!vetoes(outcome), is_passed_over && last == Some(Verdict::Rejected), verdict)
    };
    let mut best = outcomes.into_iter().min_by_key(rank)?;
    if is_first_held && names_nodes {
        doubt_named_nodes(&mut best.judgement);
    }
    Some(best)
}
