//! The nodes of a partition, in groups of like ones.

use super::MemoryRequest;
use super::demand::{Demand, total};
use crate::model::{AllocationUnit, Change, NodeExtras, NodeGroup, Partition, System, UNTYPED_GPU, hostlist};

/// Stands for a size that is not published: it holds any job.
pub(super) const BOUNDLESS: u64 = u64::MAX;

/// A group of like nodes as one partition offers it.
#[derive(Debug, Clone)]
pub(super) struct Node<'a> {
    /// Its place in Slurm's order of nodes.
    pub index: usize,
    pub name: Option<&'a str>,
    pub group: Option<&'a NodeGroup>,
    pub extras: Option<&'a NodeExtras>,
    /// The key of a tariff that the partition has for these nodes.
    pub tariff: Option<&'a str>,
    pub count: Option<u64>,
    /// True if `--nodelist` makes the job take these.
    pub is_required: bool,
    pub cpus: Option<u64>,
    /// MaxCPUsPerNode and MaxCPUsPerSocket.
    pub node_cap: u64,
    pub socket_cap: u64,
    pub mem: Option<u64>,
    /// Each type with its count. A type of `None` is not published, and matches any.
    pub gpus: Vec<(Option<&'a str>, u64)>,
    pub threads: u64,
    pub sockets: Option<u64>,
    pub unit: AllocationUnit,
    pub reserves_memory: bool,
    pub shards_span_gpus: bool,
}

/// A partition whose nodes are not published has one boundless group for each type of GPU.
pub(super) fn nodes_of<'a>(cluster: &'a System, (key, partition): (&str, &'a Partition)) -> Vec<Node<'a>> {
    let socket_cap = cluster.extras.partitions.get(key).and_then(|extras| extras.max_cpus_per_socket);
    let boundless = Node {
        index: 0,
        name: None,
        group: None,
        extras: None,
        tariff: None,
        count: None,
        is_required: false,
        cpus: None,
        node_cap: partition.per_node.cpus.value().unwrap_or(BOUNDLESS),
        socket_cap: BOUNDLESS,
        mem: None,
        gpus: Vec::new(),
        threads: 1,
        sockets: None,
        unit: cluster.allocation_unit(partition),
        reserves_memory: !cluster.scheduler.ignores_memory,
        shards_span_gpus: cluster.extras.scheduler.shards_span_gpus,
    };
    if partition.nodes.is_empty() {
        let with = |kind| Node { gpus: vec![(kind, BOUNDLESS)], ..boundless.clone() };
        return match partition.gpus.as_deref() {
            None => vec![with(None)],
            Some([]) => vec![boundless],
            Some(types) => types.iter().map(|kind| with(Some(kind))).collect(),
        };
    }
    let described = |(index, (name, group)): (usize, (&'a str, &'a NodeGroup))| Node {
        index,
        name: Some(name),
        group: Some(group),
        extras: cluster.extras.nodes.get(name),
        tariff: cluster.extras.partitions.get(key).and_then(|own| own.node_tariffs.get(name)).map(String::as_str),
        count: group.count.map(u64::from),
        cpus: group.cpus.map(u64::from),
        socket_cap: socket_cap.filter(|_| group.sockets.is_some()).map_or(BOUNDLESS, u64::from),
        mem: group.mem.map(|mem| mem.mib()),
        gpus: group.gpus.iter().map(|(kind, count)| (Some(kind), u64::from(*count))).collect(),
        threads: u64::from(group.threads_per_core.unwrap_or(1)).max(1),
        sockets: group.sockets.filter(|sockets| *sockets > 0 && group.cpus.is_some()).map(u64::from),
        ..boundless.clone()
    };
    cluster.nodes_of(partition).enumerate().map(described).collect()
}

/// The names of a group's nodes, if the data has them.
pub(super) fn names_of(group: &NodeGroup) -> Option<Vec<String>> {
    hostlist::expand(group.names.as_deref()?)
}

impl<'a> Node<'a> {
    pub fn weight(&self) -> u32 {
        self.group.map_or(0, |group| group.weight)
    }

    pub fn available(&self) -> u64 {
        self.count.unwrap_or(BOUNDLESS)
    }

    /// CPUs that are kept for the system, besides `cpus`.
    pub fn reserved_cpus(&self) -> u64 {
        self.extras.map_or(0, |extras| extras.reserved_cpus.into())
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

    /// How much the node has of another generic resource.
    pub fn gres_count(&self, name: &str) -> u64 {
        self.group.map_or(BOUNDLESS, |group| group.gres.get(name).copied().unwrap_or(0))
    }

    /// A job's shards come from one GPU, and a job that takes the whole node wants them all (`_pick_shared_gres`).
    pub fn can_give_shards(&self, demand: &Demand) -> bool {
        let fits = |(name, asked): (&str, &u64)| {
            let all = self.gres_count(name);
            (if demand.exclusive { all } else { *asked }) <= all.div_ceil(self.gpu_count(None).max(1))
        };
        self.shards_span_gpus
            || self.group.is_none()
            || demand.request.gres.iter().filter(|(name, asked)| is_part_of_gpu(name) && **asked > 0).all(fits)
    }

    /// The threads of each core that the job's tasks use (`job_mgr_determine_cpus_per_core`).
    pub fn used_threads(&self, demand: &Demand) -> u64 {
        if demand.one_task_per_core && demand.cpus_per_gpu > 0 {
            return self.threads;
        }
        let by_tasks = demand.tasks_per_core.map_or(BOUNDLESS, |tasks| tasks.saturating_mul(demand.cpus_per_task));
        self.asked_threads(demand).min(by_tasks)
    }

    pub fn asked_threads(&self, demand: &Demand) -> u64 {
        demand.layout.threads.map_or(self.threads, |asked| asked.clamp(1, self.threads))
    }

    /// So many sockets with so many cores open to a job. Cores for the system are taken from the sockets in turn.
    pub fn open_sockets(&self) -> [(u64, u64); 2] {
        let (cores, sockets) = (self.cpus.unwrap_or(BOUNDLESS).div_ceil(self.threads), self.sockets.unwrap_or(1));
        let (each, fuller) = (cores / sockets, cores % sockets);
        [(fuller, each.saturating_add(1)), (sockets - fuller, each)]
            .map(|(sockets, cores)| (sockets, cores.min(self.socket_cap / self.threads)))
    }

    /// What MaxCPUsPerNode leaves for the job.
    pub fn cpu_cap(&self, demand: &Demand) -> u64 {
        let has = |change| demand.release.has(change);
        let counts_reserved = has(Change::ReservedCoresCount) && !has(Change::ReservedCoresCountNoMore);
        self.node_cap.saturating_sub(if counts_reserved { self.reserved_cpus() } else { 0 })
    }

    /// The CPUs that the partition lets a job have.
    pub fn usable_cpus(&self, demand: &Demand) -> u64 {
        let cpus = |(sockets, cores): (u64, u64)| sockets.saturating_mul(cores).saturating_mul(self.threads);
        let [fuller, other] = self.open_sockets().map(cpus);
        fuller.saturating_add(other).min(self.cpus.unwrap_or(BOUNDLESS)).min(self.cpu_cap(demand))
    }

    /// Slurm's first look at a node takes the request's figures as they stand, and leaves GPUs for later
    /// (`_build_node_list`).
    pub fn passes_first_look(&self, demand: &Demand) -> bool {
        let disk = demand.request.tmp_disk.zip(self.group.and_then(|group| group.tmp_disk));
        demand.node_cpus <= self.all_cpus()
            && demand.named_memory() <= self.all_memory()
            && disk.is_none_or(|(asked, has)| asked <= has)
            && self.has_shape(demand)
    }

    pub fn has_shape(&self, demand: &Demand) -> bool {
        let layout = demand.layout;
        let has_sockets = |sockets| {
            layout.sockets.is_none_or(|asked| asked <= sockets)
                && layout.cores_per_socket.is_none_or(|asked| asked <= self.all_cpus() / self.threads / sockets)
        };
        layout.threads.zip(self.cpus).is_none_or(|(asked, _)| asked <= self.threads)
            && self.sockets.is_none_or(has_sockets)
    }

    /// With those that are kept for the system.
    pub fn all_cpus(&self) -> u64 {
        self.cpus.unwrap_or(BOUNDLESS).saturating_add(self.reserved_cpus())
    }

    pub fn all_memory(&self) -> u64 {
        let reserved = self.extras.and_then(|extras| extras.reserved_mem).map_or(0, |mem| mem.mib());
        self.mem.unwrap_or(BOUNDLESS).saturating_add(reserved)
    }

    /// The GPUs that a job is given here, where `share` is this node's part of `--gpus`.
    pub fn gpus_for(&self, demand: &Demand, tasks: u64, share: u64) -> u64 {
        let request = demand.request;
        let asked = total(&request.gpus_per_node).max(total(&request.gpus_per_task).saturating_mul(tasks)).max(share);
        let takes_shards = request.gres.names().into_iter().any(is_part_of_gpu);
        if demand.exclusive && self.group.is_some() && !takes_shards { asked.max(self.gpu_count(None)) } else { asked }
    }

    /// The CPUs that a job is given for so many cores: each with its idle threads, in whole sockets where those are
    /// the unit.
    pub fn cpus_of(&self, cores: u64) -> u64 {
        let socket = self.cpus.zip(self.sockets).map(|(cpus, sockets)| cpus / sockets);
        let step = socket.filter(|_| self.unit == AllocationUnit::Sockets).unwrap_or(1).max(1);
        cores.saturating_mul(self.threads).div_ceil(step).saturating_mul(step)
    }

    /// The memory that goes with so many CPUs and GPUs, if it is known. Threads that `--threads-per-core` leaves idle
    /// get none (`job_resources_get_node_cpu_cnt`).
    pub fn mem_for(&self, demand: &Demand, cpus: u64, gpus: u64) -> Option<u64> {
        match demand.memory.filter(|_| self.reserves_memory)? {
            _ if demand.wants_all_memory() => self.mem,
            MemoryRequest::PerNode(each) => Some(each.mib()),
            MemoryRequest::PerCpu(each) => {
                let has_idle_threads = self.unit != AllocationUnit::Cpus || demand.exclusive;
                let used = cpus.div_ceil(self.threads).saturating_mul(self.asked_threads(demand));
                Some(each.mib().saturating_mul(if has_idle_threads { used.min(cpus) } else { cpus }))
            }
            MemoryRequest::PerGpu(each) => Some(each.mib().saturating_mul(gpus)),
        }
    }
}

/// Shards and MPS are parts of a GPU, which a job cannot have beside whole ones.
pub(super) fn is_part_of_gpu(gres: &str) -> bool {
    matches!(gres, "shard" | "mps")
}

/// The largest number up to `high` that `holds`, given that `low` does.
pub(super) fn largest(mut low: u64, mut high: u64, holds: &dyn Fn(u64) -> bool) -> u64 {
    while low < high {
        let middle = high - (high - low) / 2;
        if holds(middle) { low = middle } else { high = middle - 1 }
    }
    low
}
