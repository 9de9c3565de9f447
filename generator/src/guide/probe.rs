//! Learns what a cluster allows by putting jobs to the engine, so that no rule is stated a second time.

use std::cmp::Reverse;

use clusterbook_core::System;
use clusterbook_core::fit::{self, Candidate, Interactive};
use clusterbook_core::job::{Request, Shape, TimeRequest};
use clusterbook_core::model::{Limit, RequiredOption};
use clusterbook_core::sbatch::Program;
use clusterbook_core::units::{Duration, Memory};

/// In minutes.
const YEAR: u64 = 366 * 24 * 60;

/// A short, small job that anyone can run, in the default queue unless another is safer or better suited.
pub fn small_job(cluster: &System, with_gpu: bool, program: Program) -> Option<Request> {
    let is_accepted = |candidate: &Candidate| {
        candidate.usable() && !Interactive::of(cluster, &candidate.request, None, program.name()).is_refused()
    };
    let with_gpu = with_gpu || cluster.scheduler.required.contains(&RequiredOption::Gpus);
    if with_gpu && !cluster.may_have_gpus() {
        return None;
    }
    let shapes = [(60, Some(4096)), (10, Some(1024)), (10, None)].map(|(minutes, mib)| Shape {
        cpus: Some(1),
        mem: mib.map(Memory::from_mib),
        gpus: with_gpu.into(),
        time: Some(Duration::from_minutes(minutes)),
        ..Shape::default()
    });
    let oddness = |candidate: &Candidate| {
        let (judgement, qos) = (&candidate.judgement, cluster.default_qos.as_deref());
        let in_default_partition = judgement.partition.as_deref() == cluster.implied_partition();
        let is_misplaced = (!candidate.meant_for_job, candidate.is_gpu_partition != with_gpu);
        // Of several partitions with GPUs, the small or short ones are for special work, such as visualisation.
        let size = judgement.partition.as_deref().filter(|_| with_gpu).map(|name| Reverse(extent(cluster, name)));
        (judgement.exposure, is_misplaced, !in_default_partition, size, judgement.qos.as_deref() != qos)
    };
    let (queues, mut changed) = (fit::queues(cluster), None);
    for shape in shapes {
        let advice = fit::advise(cluster, &shape.into(), None, &queues, 0);
        if let Some(candidate) = advice.candidates.into_iter().filter(is_accepted).min_by_key(oddness) {
            return Some(candidate.request);
        }
        let mut suggested =
            advice.offers.into_iter().map(|offer| offer.candidate).filter(is_accepted).map(|it| it.request);
        changed = changed.or_else(|| suggested.find(|request| request.wants_gpus() || !with_gpu));
    }
    changed
}

/// A partition's nodes and its time limit.
fn extent(cluster: &System, name: &str) -> Option<(u64, Duration)> {
    let (_, partition) = cluster.partition(name)?;
    let nodes = cluster.nodes_of(partition).filter_map(|(_, group)| group.count).map(u64::from).sum();
    Some((nodes, partition.max_time.value().unwrap_or(Duration::MAX)))
}

/// The longest time limit that a small job can have in any queue that is open to all.
pub fn longest_time(cluster: &System) -> Limit<Duration> {
    let Some(small) = small_job(cluster, false, Program::Sbatch) else { return Limit::NotPublished };
    let anywhere = Request { partitions: Vec::new(), qos: None, account: None, ..small };
    let queues = fit::queues(cluster);
    let allows = |time| {
        let request = Request { time: Some(time), ..anywhere.clone() };
        fit::best_of(cluster, &request, None, &queues).is_some()
    };
    if allows(TimeRequest::Unlimited) {
        let is_stated = cluster.complete || stated_times(cluster).all(|limit| limit.is_published());
        return if is_stated { Limit::Unlimited } else { Limit::NotPublished };
    }
    let mut times: Vec<Duration> = stated_times(cluster).filter_map(Limit::value).collect();
    times.sort_unstable();
    times.dedup();
    let allowed = times.partition_point(|time| allows(TimeRequest::Limited(*time)));
    let stated = times[..allowed].last().copied();
    if cluster.extras.rules.is_empty() {
        return stated.map_or(Limit::NotPublished, Limit::Value);
    }
    // A rule may draw the line anywhere below the next limit.
    let (mut least, mut refused) =
        (stated.map_or(0, Duration::minutes), times.get(allowed).map_or(YEAR, |it| it.minutes()));
    while least + 1 < refused {
        let middle = least.midpoint(refused);
        if allows(TimeRequest::Limited(Duration::from_minutes(middle))) { least = middle } else { refused = middle }
    }
    if (1..YEAR - 1).contains(&least) {
        Limit::Value(Duration::from_minutes(least))
    } else {
        stated.map_or(Limit::NotPublished, Limit::Value)
    }
}

fn stated_times(cluster: &System) -> impl Iterator<Item = Limit<Duration>> {
    let partitions = cluster.partitions.values().map(|partition| partition.max_time);
    let accounts = cluster.accounts.values().flat_map(|account| account.partitions.values().chain([account]));
    partitions.chain(cluster.qos.values().map(|qos| qos.max_time)).chain(accounts.map(|account| account.max_time))
}
