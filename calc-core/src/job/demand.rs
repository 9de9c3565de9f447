//! A request as Slurm's controller records it, with the partition's defaults filled in.

use super::findings::Findings;
use super::layout::Layout;
use super::{Caution, Gap, Gpus, MemoryRequest, Request};
use crate::cost::Amounts;
use crate::model::{AllocationUnit, Change, Cluster, Defaults, Partition, Release};
use crate::units::Memory;

#[derive(Debug, Clone)]
pub(super) struct Demand<'a> {
    pub request: &'a Request,
    pub layout: &'a Layout,
    pub release: Release,
    pub min_nodes: u64,
    pub max_nodes: Option<u64>,
    /// `None` is one task on each node, or `tasks_per_node`, however many nodes that makes.
    pub tasks: Option<u64>,
    pub tasks_per_node: Option<u64>,
    pub tasks_per_core: Option<u64>,
    pub cpus_per_task: u64,
    pub cpus_per_gpu: u64,
    /// What Slurm tries first for a job that sets no CPUs per GPU.
    pub even_cpus_per_gpu: u64,
    /// The CPUs in all that sbatch counts.
    pub asked_cpus: u64,
    /// The CPUs in all that the chosen nodes must offer.
    pub least_cpus: u64,
    /// The CPUs that every node must offer.
    pub node_cpus: u64,
    /// True if the cap on memory per CPU has raised `node_cpus`.
    pub has_cpus_for_memory: bool,
    /// `None` if the job relies on a default that is not published.
    pub memory: Option<MemoryRequest>,
    /// What the job has per CPU or per node, even if memory per GPU replaces it later.
    pub plain_memory: Option<MemoryRequest>,
    /// The default per CPU or per node.
    pub plain_default: Option<MemoryRequest>,
    /// Bounds the GPUs on a node, even where the job gives its memory in another way (`_foreach_remove_unusable`).
    pub mem_per_gpu: Option<Memory>,
    pub exclusive: bool,
    /// CR_ONE_TASK_PER_CORE.
    pub one_task_per_core: bool,
    pub max_mem_per_cpu: Option<Memory>,
}

pub(super) fn total(gpus: &[Gpus]) -> u64 {
    gpus.iter().map(|gpus| u64::from(gpus.count)).sum()
}

fn positive(count: Option<u32>) -> Option<u64> {
    count.filter(|count| *count > 0).map(u64::from)
}

impl<'a> Demand<'a> {
    pub fn new(
        cluster: &Cluster,
        partition: &Partition,
        (request, layout, release): (&'a Request, &'a Layout, Release),
        findings: &mut Findings,
    ) -> Self {
        let defaults = [&partition.defaults, &cluster.scheduler.defaults];
        let plain_default = defaults.iter().find_map(|defaults| plain(defaults));
        let default_per_gpu = default_per_gpu(defaults, release).filter(|_| request.wants_gpus());
        let default = default_per_gpu.map(MemoryRequest::PerGpu).or(plain_default);
        if request.memory.is_none() && !cluster.scheduler.ignores_memory {
            match default {
                Some(memory) => findings.warn(Caution::DefaultMemory(memory)),
                None => findings.skip(Gap::DefaultMemory),
            }
        }
        let memory = request.memory.or(default.filter(|_| !cluster.scheduler.ignores_memory));
        let one_task_per_core = cluster.scheduler.one_task_per_core;
        let mut demand = Self {
            request,
            layout,
            release,
            min_nodes: request.nodes.map_or(1, |nodes| u64::from(nodes.min).max(1)),
            max_nodes: request.nodes.map(|nodes| u64::from(nodes.max.max(nodes.min)).max(1)),
            tasks: positive(request.ntasks),
            tasks_per_node: positive(request.ntasks_per_node),
            tasks_per_core: positive(request.ntasks_per_core)
                .or((one_task_per_core && !layout.shares_cores).then_some(1)),
            cpus_per_task: positive(request.cpus_per_task).unwrap_or(1),
            cpus_per_gpu: positive(request.cpus_per_gpu).unwrap_or(0),
            even_cpus_per_gpu: 0,
            asked_cpus: 1,
            least_cpus: 1,
            node_cpus: positive(request.min_cpus_per_node).unwrap_or(1),
            has_cpus_for_memory: false,
            memory,
            plain_memory: request.memory.filter(|memory| !matches!(memory, MemoryRequest::PerGpu(_))).or(plain_default),
            plain_default,
            mem_per_gpu: match request.memory {
                Some(MemoryRequest::PerGpu(each)) => Some(each),
                _ => default_per_gpu,
            },
            exclusive: request.exclusive
                || partition.exclusive
                || cluster.allocation_unit(partition) == AllocationUnit::Nodes,
            one_task_per_core,
            max_mem_per_cpu: partition
                .max_mem_per_cpu
                .or(cluster.scheduler.max_mem_per_cpu.filter(|_| partition.per_node.mem.value().is_none()))
                .filter(|cap| cap.mib() > 0),
        };
        demand.count_nodes_and_tasks(findings);
        demand.count_cpus();
        demand.cap_memory_per_cpu(cluster, partition);
        // `_set_gpu_defaults`.
        if request.wants_gpus()
            && request.cpus_per_task.is_none()
            && request.cpus_per_gpu.is_none()
            && let Some(cpus) = defaults.iter().find_map(|defaults| defaults.cpus_per_gpu)
        {
            demand.cpus_per_gpu = cpus.into();
            demand.cpus_per_task = demand.cpus_per_task.max(total(&request.gpus_per_task).saturating_mul(cpus.into()));
            findings.warn(Caution::DefaultCpusPerGpu(cpus.into()));
        }
        demand
    }

    /// sbatch's `_opt_verify`: without `--ntasks`, a job has a task for each socket, core and thread that it names.
    fn count_nodes_and_tasks(&mut self, findings: &mut Findings) {
        let (layout, named) = (self.layout, self.layout.named.len() as u64);
        let gives_nodes = self.max_nodes.is_some() || named > 0;
        if self.max_nodes.is_none() || !self.release.has(Change::NodeListIsChoice) {
            self.min_nodes = self.min_nodes.max(named);
        }
        if self.tasks.is_none() && self.max_nodes.is_none_or(|max| max == self.min_nodes) {
            let shape = [layout.sockets, layout.cores_per_socket, layout.threads].into_iter().flatten();
            let by_shape = shape.reduce(u64::saturating_mul).filter(|_| gives_nodes || layout.has_node_shape);
            self.tasks = self.tasks_per_node.or(by_shape).map(|each| each.max(1).saturating_mul(self.min_nodes));
        }
        let Some(tasks) = self.tasks else { return };
        self.max_nodes = self.max_nodes.map(|max| max.min(tasks));
        if tasks < self.min_nodes {
            findings.warn(Caution::FewerNodes { tasks, nodes: self.min_nodes });
            (self.min_nodes, self.max_nodes) = (tasks, Some(tasks));
        }
        if let Some(each) = self.tasks_per_node.filter(|_| !gives_nodes && self.release.has(Change::NodesFromTasks)) {
            self.min_nodes = tasks.div_ceil(each);
        }
    }

    /// `slurm_opt_create_job_desc`, `gres_job_state_validate` and `_copy_job_desc_to_job_record`.
    fn count_cpus(&mut self) {
        let (request, overcommits) = (self.request, self.layout.overcommits);
        self.cpus_per_task = self.cpus_per_task.max(self.cpus_per_gpu.saturating_mul(total(&request.gpus_per_task)));
        let counts_tasks = !overcommits
            || self.has_gres()
                && self.tasks.is_some()
                && request.cpus_per_task.is_some()
                && self.release.has(Change::GpuJobsCountTasks);
        let for_tasks = self.tasks_on(self.min_nodes).saturating_mul(self.cpus_per_task);
        let for_gpus = match self.release.has(Change::CpusPerGpuAreAsked) {
            true => self.gpu_count_on(self.min_nodes).saturating_mul(self.cpus_per_gpu),
            false => 0,
        };
        self.asked_cpus = for_gpus.max(if counts_tasks { for_tasks } else { self.min_nodes });
        self.least_cpus = self.asked_cpus;
        let tasks = self.tasks_per_node.filter(|_| !overcommits && self.tasks != Some(1)).unwrap_or(1);
        self.node_cpus = self.node_cpus.max(tasks.saturating_mul(self.cpus_per_task));
    }

    /// The fewest and most nodes that a partition's limits take the job to ask for. With `--spread-job` the most is
    /// a node for each task (`_copy_job_desc_to_job_record`).
    pub fn stated_nodes(&self, cluster: &Cluster) -> (Option<u64>, Option<u64>) {
        let is_stated = self.max_nodes.is_some()
            || !self.layout.named.is_empty()
            || self.release.has(Change::ControllerCountsTasks);
        let all = || cluster.nodes.values().map(|group| group.count.map(u64::from)).sum::<Option<u64>>();
        let spread = self.tasks.filter(|_| self.layout.spreads).and_then(|tasks| Some(tasks.min(all()?)));
        (is_stated.then_some(self.min_nodes), self.max_nodes.or(spread))
    }

    pub fn has_gres(&self) -> bool {
        self.request.wants_gpus() || self.request.gres.values().any(|count| *count > 0)
    }

    /// The GPUs that are counted over the whole job rather than on each node.
    pub fn gpus_per_job(&self) -> u64 {
        let per_task = total(&self.request.gpus_per_task).saturating_mul(self.tasks.unwrap_or(0));
        total(&self.request.gpus_per_job).max(per_task)
    }

    /// The memory that sbatch counts, before the cap per CPU changes it (`job_get_tres_mem`).
    fn submitted_memory(&self) -> Option<MemoryRequest> {
        let per_gpu = self.mem_per_gpu.filter(|_| self.release.has(Change::DefaultGpuMemoryIsAsked));
        self.request.memory.or(per_gpu.map(MemoryRequest::PerGpu)).or(self.plain_default)
    }

    pub fn wants_all_memory(&self) -> bool {
        matches!(self.memory, Some(MemoryRequest::PerNode(amount) | MemoryRequest::PerCpu(amount)) if amount.mib() == 0)
    }

    /// The figure given for memory per node or per CPU, which a node must have even where memory is not reserved
    /// (`_build_node_list`).
    pub fn named_memory(&self) -> u64 {
        match self.plain_memory {
            Some(MemoryRequest::PerNode(amount) | MemoryRequest::PerCpu(amount)) => amount.mib(),
            _ => 0,
        }
    }

    pub fn tasks_on(&self, nodes: u64) -> u64 {
        self.tasks.unwrap_or(nodes.saturating_mul(self.tasks_per_node.unwrap_or(1)))
    }

    /// The tasks on the fullest node, if they are spread as evenly as the request allows.
    pub fn tasks_on_fullest_node(&self) -> u64 {
        let spread = self.tasks.zip(self.max_nodes).map_or(1, |(tasks, nodes)| tasks.div_ceil(nodes));
        spread.max(self.tasks_per_node.unwrap_or(1))
    }

    /// The GPUs asked for, on so many nodes.
    pub fn gpus_on(&self, nodes: u64) -> impl Iterator<Item = (Option<&'a str>, u64)> {
        let request = self.request;
        let (gpus, times) = match total(&request.gpus_per_job) {
            0 if total(&request.gpus_per_node) > 0 => (&request.gpus_per_node, nodes),
            0 => (&request.gpus_per_task, self.tasks_on(nodes)),
            _ => (&request.gpus_per_job, 1),
        };
        gpus.iter().map(move |gpus| (gpus.kind.as_deref(), u64::from(gpus.count).saturating_mul(times)))
    }

    pub fn gpu_count_on(&self, nodes: u64) -> u64 {
        self.gpus_on(nodes).fold(0, |sum, (_, count)| sum.saturating_add(count))
    }

    /// Adds what does not depend on which nodes the job gets.
    pub fn add_other_resources(&self, amounts: &mut Amounts, nodes: u64) {
        amounts.add("nodes", nodes);
        for (name, count) in self.request.gres.iter() {
            amounts.add(name, count.saturating_mul(nodes));
        }
        // Of a choice, a job gets the first that is free.
        let chosen = self.layout.licence_choices.first().map(|(name, count)| (name.as_str(), count));
        for (name, count) in self.request.licenses.iter().chain(chosen) {
            amounts.add(&["license:", name].concat(), *count);
        }
        if let Some(disk) = self.request.tmp_disk {
            amounts.add("tmp_disk", disk.mib().saturating_mul(nodes));
        }
    }

    /// The totals that sbatch checks, before any node is chosen. `node_mem` is what `--mem=0` stands for.
    pub fn asked(&self, nodes: u64, node_mem: Option<u64>) -> Amounts {
        let mut amounts = Amounts::default().with("cpus", self.asked_cpus);
        self.gpus_on(nodes).for_each(|(kind, count)| amounts.add_gpus(kind, count));
        let mem = self.submitted_memory().and_then(|memory| match memory {
            MemoryRequest::PerNode(all) | MemoryRequest::PerCpu(all) if all.mib() == 0 => {
                Some(node_mem?.saturating_mul(nodes))
            }
            MemoryRequest::PerNode(each) => Some(each.mib().saturating_mul(nodes)),
            MemoryRequest::PerCpu(each) => Some(each.mib().saturating_mul(self.asked_cpus)),
            MemoryRequest::PerGpu(each) => Some(each.mib().saturating_mul(amounts.get("gpus"))),
        });
        if let Some(mem) = mem {
            amounts.add("mem", mem);
        }
        self.add_other_resources(&mut amounts, nodes);
        amounts
    }
}

fn plain(defaults: &Defaults) -> Option<MemoryRequest> {
    defaults.mem_per_cpu.map(MemoryRequest::PerCpu).or(defaults.mem_per_node.map(MemoryRequest::PerNode))
}

fn default_per_gpu([partition, cluster]: [&Defaults; 2], release: Release) -> Option<Memory> {
    let is_beaten = plain(partition).is_some() && release.has(Change::PartitionMemoryBeatsGpuDefault);
    partition.mem_per_gpu.or(cluster.mem_per_gpu.filter(|_| !is_beaten))
}
