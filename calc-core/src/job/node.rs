//! How much of a job one node can hold.

use super::Gpus;
use super::demand::{Demand, total};
use crate::model::{AllocationUnit, Cluster, NodeGroup, Partition, UNTYPED_GPU};

/// Stands for a size that is not published: it holds any job.
pub(super) const BOUNDLESS: u64 = u64::MAX;

/// A group of like nodes as one partition offers it.
#[derive(Debug, Clone)]
pub(super) struct Node<'a> {
    pub name: Option<&'a str>,
    pub group: Option<&'a NodeGroup>,
    pub count: Option<u64>,
    pub cpus: Option<u64>,
    /// The CPUs that the partition lets a job have.
    pub usable_cpus: u64,
    pub mem: Option<u64>,
    /// Each type with its count. A type of `None` is not published, and matches any.
    pub gpus: Vec<(Option<&'a str>, u64)>,
    pub threads: u64,
    /// CPUs are handed out in multiples of this.
    pub step: u64,
    /// False where single CPUs are handed out, so that a job is not given the threads that it leaves idle.
    pub gives_idle_threads: bool,
    pub reserves_memory: bool,
}

/// What one node of a group can take of a job.
#[derive(Debug, Clone, Copy)]
pub(super) struct Room {
    pub tasks: u64,
    /// Of the type that `--gpus` asks for.
    pub gpus: u64,
}

/// A partition whose nodes are not published has one boundless group for each type of GPU.
pub(super) fn nodes_of<'a>(cluster: &'a Cluster, partition: &'a Partition) -> Vec<Node<'a>> {
    let boundless = Node {
        name: None,
        group: None,
        count: None,
        cpus: None,
        usable_cpus: partition.per_node.cpus.value().unwrap_or(BOUNDLESS),
        mem: None,
        gpus: Vec::new(),
        threads: 1,
        step: 1,
        gives_idle_threads: cluster.allocation_unit(partition) != AllocationUnit::Cpus,
        reserves_memory: !cluster.scheduler.ignores_memory,
    };
    if partition.nodes.is_empty() {
        let with = |kind| Node { gpus: vec![(kind, BOUNDLESS)], ..boundless.clone() };
        return match partition.gpus.as_deref() {
            None => vec![with(None)],
            Some([]) => vec![boundless],
            Some(types) => types.iter().map(|kind| with(Some(kind))).collect(),
        };
    }
    let described = |(name, group): (&'a str, &'a NodeGroup)| {
        let cpus = group.cpus.map(u64::from);
        let threads = u64::from(group.threads_per_core.unwrap_or(1)).max(1);
        let step = match cluster.allocation_unit(partition) {
            AllocationUnit::Cpus => 1,
            AllocationUnit::Sockets => cpus.and_then(|cpus| cpus.checked_div(group.sockets?.into())).unwrap_or(threads),
            AllocationUnit::Cores | AllocationUnit::Nodes => threads,
        };
        Node {
            name: Some(name),
            group: Some(group),
            count: group.count.map(u64::from),
            cpus,
            usable_cpus: boundless.usable_cpus.min(cpus.unwrap_or(BOUNDLESS)),
            mem: group.mem.map(|mem| mem.mib()),
            gpus: group.gpus.iter().map(|(kind, count)| (Some(kind), u64::from(*count))).collect(),
            threads,
            step: step.max(1),
            gives_idle_threads: boundless.gives_idle_threads,
            reserves_memory: boundless.reserves_memory,
        }
    };
    cluster.nodes_of(partition).map(described).collect()
}

impl<'a> Node<'a> {
    pub fn weight(&self) -> u32 {
        self.group.map_or(0, |group| group.weight)
    }

    pub fn available(&self) -> u64 {
        self.count.unwrap_or(BOUNDLESS)
    }

    /// The node's types of GPU that a request for `kind` can get.
    pub fn gpus_matching(&self, kind: Option<&str>) -> impl Iterator<Item = (Option<&'a str>, u64)> {
        let matches =
            move |own: Option<&str>| kind.is_none() || own.is_none() || (own == kind && own != Some(UNTYPED_GPU));
        self.gpus.iter().copied().filter(move |(own, _)| matches(*own))
    }

    pub fn gpu_count(&self, kind: Option<&str>) -> u64 {
        self.gpus_matching(kind).fold(0, |sum, (_, count)| sum.saturating_add(count))
    }

    /// Slurm's first look at a node takes the request's figures as they stand, and leaves GPUs for later.
    pub fn passes_first_look(&self, demand: &Demand) -> bool {
        let cpus = demand.least_tasks_per_node().saturating_mul(demand.cpus_per_task);
        cpus.max(self.least_cpus(demand)) <= self.cpus.unwrap_or(BOUNDLESS)
            && demand.named_memory() <= self.mem.unwrap_or(BOUNDLESS)
            && self.has_disk(demand)
    }

    fn has_disk(&self, demand: &Demand) -> bool {
        demand.request.tmp_disk.zip(self.group.and_then(|group| group.tmp_disk)).is_none_or(|(asked, has)| asked <= has)
    }

    /// The GPUs that a job is given here, where `share` is this node's part of `--gpus`.
    pub fn gpus_for(&self, demand: &Demand, tasks: u64, share: u64) -> u64 {
        let request = demand.request;
        let asked = total(&request.gpus_per_node).max(total(&request.gpus_per_task).saturating_mul(tasks)).max(share);
        if demand.exclusive && self.group.is_some() { asked.max(self.gpu_count(None)) } else { asked }
    }

    fn holds(&self, demand: &Demand, tasks: u64, share: u64) -> bool {
        let has = |gpus: &Gpus, times: u64| {
            u64::from(gpus.count).saturating_mul(times) <= self.gpu_count(gpus.kind.as_deref())
        };
        let gpus = self.gpus_for(demand, tasks, share);
        let (needed, open) = self.cpus_needed_and_open(demand, tasks, gpus);
        needed <= open
            && self.mem_needed(demand, tasks, gpus) <= self.mem.unwrap_or(BOUNDLESS)
            && gpus <= self.gpu_count(None)
            && demand.request.gpus_per_node.iter().all(|gpus| has(gpus, 1))
            && demand.request.gpus_per_task.iter().all(|gpus| has(gpus, tasks))
    }

    /// Whether the node has what a job needs of every node, whatever its tasks.
    fn is_equipped(&self, demand: &Demand) -> bool {
        let request = demand.request;
        let Some(group) = self.group else {
            return request.gpus_per_job.iter().all(|gpus| gpus.count == 0 || self.gpu_count(gpus.kind.as_deref()) > 0);
        };
        request.gpus_per_job.iter().all(|gpus| gpus.count == 0 || self.gpu_count(gpus.kind.as_deref()) > 0)
            && request.gres.iter().all(|(name, count)| group.gres.get(name).copied().unwrap_or(0) >= *count)
            && self.has_disk(demand)
            // --cpus-per-gpu keeps a job to nodes with GPUs even if it asks for none.
            && (request.cpus_per_gpu.is_none() || !self.gpus.is_empty())
            && request.threads_per_core.zip(group.cpus).is_none_or(|(asked, _)| u64::from(asked) <= self.threads)
    }

    /// `None` if the node cannot serve the job at all.
    pub fn room(&self, demand: &Demand) -> Option<Room> {
        let per_job = total(&demand.request.gpus_per_job);
        let (least_tasks, least_share) = (demand.least_tasks_per_node(), per_job.min(1));
        if !self.is_equipped(demand) || !self.holds(demand, least_tasks, least_share) {
            return None;
        }
        let most_tasks = demand.tasks_per_node.or(demand.tasks).unwrap_or(1).max(least_tasks);
        let of_type = demand.request.gpus_per_job.iter().map(|gpus| self.gpu_count(gpus.kind.as_deref()));
        let most_gpus = of_type.fold(0, u64::saturating_add).min(per_job);
        Some(Room {
            tasks: largest(least_tasks, most_tasks, &|tasks| self.holds(demand, tasks, least_share)),
            gpus: largest(least_share, most_gpus, &|share| self.holds(demand, least_tasks, share)),
        })
    }
}

/// The largest number up to `high` that `holds`, given that `low` does.
pub(super) fn largest(mut low: u64, mut high: u64, holds: &dyn Fn(u64) -> bool) -> u64 {
    while low < high {
        let middle = high - (high - low) / 2;
        if holds(middle) { low = middle } else { high = middle - 1 }
    }
    low
}
