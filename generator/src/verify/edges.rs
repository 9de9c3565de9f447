//! Finds the limits and thresholds of a cluster by putting ever larger jobs to the engine, so none is listed twice.

use clusterbook_core::System;
use clusterbook_core::job::{Gap, Judgement, Verdict};
use clusterbook_core::model::rules::Question;
use clusterbook_core::model::{Partition, UNTYPED_GPU};

use super::job::Axis;
use super::report::rules_of;
use super::{Job, Judge, keys};

const MOST_MINUTES: u64 = 365 * 24 * 60;
const MOST_MIB: u64 = 1 << 26;
/// Slurm holds some counts in 16 bits.
const MOST_ITEMS: u64 = 1 << 15;
const MOST_ARRAY_INDEX: u64 = 4_000_001;

/// Where our answer changes as one amount grows.
pub struct Edge {
    /// The limit or rules that make the change.
    pub key: String,
    /// The job on the side that is not stopped.
    pub at: Job,
    /// The job on the other side. `None` where no limit is ever reached.
    pub past: Option<Job>,
}

/// All of an answer that a question to Slurm could bear on.
#[derive(PartialEq)]
struct Outline {
    verdict: Verdict,
    queue: (Option<String>, Option<String>),
    rules: Vec<usize>,
    stopped_by: Option<String>,
}

impl Outline {
    fn of(ours: &Judgement) -> Self {
        Self {
            verdict: ours.verdict,
            queue: (ours.partition.clone(), ours.qos.clone()),
            rules: rules_of(ours).collect(),
            stopped_by: ours
                .reasons
                .first()
                .map(|cause| format!("{} {:?}", keys::of_cause(ours, cause), cause.subject())),
        }
    }
}

/// Each amount worth varying in a job, with the most to try.
fn axes(cluster: &System, job: &Job, partition: Option<&Partition>) -> Vec<(Axis, u64)> {
    let count = |option: &str, lead: &str| (Axis::new(option, lead, ""), MOST_ITEMS);
    let memory = |option| (Axis::new(option, "", "M"), MOST_MIB);
    let mut axes = vec![(Axis::new("time", "", ""), MOST_MINUTES), count("nodes", ""), memory("mem")];
    axes.extend([count("cpus-per-task", ""), count("ntasks-per-node", ""), count("ntasks", ""), memory("mem-per-cpu")]);
    axes.push((Axis::new("array", "0-", ""), MOST_ARRAY_INDEX));
    if cluster.may_have_gpus() {
        axes.push(count(
            if job.value("gpus").is_some() { "gpus" } else { "gres" },
            if job.value("gpus").is_some() { "" } else { "gpu:" },
        ));
    }
    let types = partition.and_then(|partition| cluster.gpus_of(partition)).unwrap_or_default();
    axes.extend(types.iter().filter(|kind| **kind != UNTYPED_GPU).map(|kind| count("gres", &format!("gpu:{kind}:"))));
    axes.extend(cluster.scheduler.licenses.names().iter().map(|name| count("licenses", &format!("{name}:"))));
    for (_, group) in partition.into_iter().flat_map(|partition| cluster.nodes_of(partition)) {
        axes.extend(group.tmp_disk.filter(|disk| disk.mib() > 0).map(|_| memory("tmp")));
    }
    // A rule's own job may give an amount that no other does.
    axes.extend(job.amounts().map(|(axis, _)| (axis, MOST_MIB)));
    let mut distinct: Vec<(Axis, u64)> = Vec::new();
    for axis in axes {
        distinct.extend((!distinct.iter().any(|known| known.0 == axis.0)).then_some(axis));
    }
    distinct
}

/// Powers of two, and the numbers that rules name, between which a narrow band could hide.
fn samples(cluster: &System, most: u64) -> Vec<u64> {
    let clauses = cluster.extras.rules.iter().flat_map(|rule| rule.when.iter().chain(&rule.unless));
    let bounds = clauses.flat_map(|clause| &clause.tests).flat_map(|test| match &test.question {
        Question::Amount(_, _, bounds) => &bounds[..],
        _ => &[],
    });
    let mut samples: Vec<u64> =
        (0..u64::BITS).map(|power| 1 << power).chain(bounds.map(|bound| bound.factor.floor())).collect();
    samples.retain(|amount| (2..most).contains(amount));
    samples.push(most);
    samples.sort_unstable();
    samples.dedup();
    samples
}

pub fn around(judge: Judge, job: &Job) -> Vec<Edge> {
    let own = judge.judge(job);
    let partition =
        own.partition.as_deref().and_then(|name| judge.cluster.partition(name)).map(|(_, partition)| partition);
    let along = |(axis, most): (Axis, u64)| {
        let outline = |amount| Outline::of(&judge.judge(&axis.at(job, amount)));
        let mut edges = Vec::new();
        let (mut below, mut before) = (1, outline(1));
        for above in samples(judge.cluster, most) {
            let last = outline(above);
            // A rule about multiples changes at every step, and a few show it.
            while before != last && edges.len() < 8 {
                let mut changed = above;
                while below + 1 < changed {
                    let middle = below.midpoint(changed);
                    *if outline(middle) == before { &mut below } else { &mut changed } = middle;
                }
                let after = outline(changed);
                edges.extend(edge([(&before, axis.at(job, below)), (&after, axis.at(job, changed))]));
                (below, before) = (changed, after);
            }
            (below, before) = (above, last);
        }
        let largest = axis.at(job, most);
        let ours = judge.judge(&largest);
        if ours.verdict == Verdict::Fits && ours.unchecked.iter().all(|gap| matches!(gap, Gap::SubmitFilter(_))) {
            edges.push(Edge {
                key: format!("{:?} {}", (ours.partition, ours.qos), axis.option),
                at: largest,
                past: None,
            });
        }
        edges
    };
    axes(judge.cluster, job, partition).into_iter().flat_map(along).collect()
}

/// `None` if Slurm would refuse both jobs, which shows nothing.
fn edge(mut sides: [(&Outline, Job); 2]) -> Option<Edge> {
    sides.sort_by_key(|(outline, _)| outline.verdict);
    let [(milder, at), (harsher, past)] = sides;
    let key = harsher.stopped_by.clone().unwrap_or_else(|| format!("{:?} to {:?}", milder.rules, harsher.rules));
    (milder.verdict != Verdict::Rejected && milder.verdict != Verdict::Depends).then_some(Edge {
        key,
        at,
        past: Some(past),
    })
}
