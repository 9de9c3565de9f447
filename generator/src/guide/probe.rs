//! Learns what a cluster allows by putting jobs to the engine, so that no rule is stated a second time.

use clusterbook_core::Cluster;
use clusterbook_core::fit::{self, Choice};
use clusterbook_core::job::{Request, Shape, TimeRequest};
use clusterbook_core::model::{Limit, RequiredOption};
use clusterbook_core::units::{Duration, Memory};

/// A short, small job that anyone can run, in the default queue if that takes it.
pub fn small_job(cluster: &Cluster, with_gpu: bool) -> Option<Request> {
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
    let is_plain = |choice: &Choice| {
        let (answer, qos) = (&choice.answer, cluster.default_qos.as_deref());
        let in_default_partition = answer.partition.as_deref() == cluster.implied_partition();
        (!in_default_partition, answer.qos.as_deref() != qos)
    };
    let mut changed = None;
    for shape in shapes {
        let found = fit::fit(cluster, &shape.into(), None);
        if let Some(choice) = found.options.into_iter().filter(Choice::usable).min_by_key(is_plain) {
            return Some(choice.request);
        }
        let mut suggested = found.suggestions.into_iter().map(|suggestion| suggestion.choice.request);
        changed = changed.or_else(|| suggested.find(|request| request.wants_gpus() || !with_gpu));
    }
    changed
}

/// The longest time limit that a small job can have in any queue that is open to all.
pub fn longest_time(cluster: &Cluster) -> Limit<Duration> {
    let Some(small) = small_job(cluster, false) else { return Limit::NotPublished };
    let anywhere = Request { partitions: Vec::new(), qos: None, account: None, ..small };
    let queues = fit::queues(cluster);
    let allows = |time| {
        let request = Request { time: Some(time), ..anywhere.clone() };
        fit::best_usable(cluster, &request, None, &queues).is_some()
    };
    if allows(TimeRequest::Unlimited) {
        let is_stated = cluster.complete || stated_times(cluster).all(|limit| limit.is_published());
        return if is_stated { Limit::Unlimited } else { Limit::NotPublished };
    }
    let mut times: Vec<Duration> = stated_times(cluster).filter_map(Limit::value).collect();
    times.sort_unstable();
    times.dedup();
    let allowed = times.partition_point(|time| allows(TimeRequest::Limited(*time)));
    times[..allowed].last().copied().map_or(Limit::NotPublished, Limit::Value)
}

fn stated_times(cluster: &Cluster) -> impl Iterator<Item = Limit<Duration>> {
    let partitions = cluster.partitions.values().map(|partition| partition.max_time);
    let accounts = cluster.accounts.values().flat_map(|account| account.partitions.values().chain([account]));
    partitions.chain(cluster.qos.values().map(|qos| qos.max_time)).chain(accounts.map(|account| account.max_time))
}
