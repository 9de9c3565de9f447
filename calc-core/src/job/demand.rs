//! A request with the partition's defaults filled in, and its totals as sbatch counts them.

use super::findings::Findings;
use super::{Gpus, MemoryRequest, Reason, Request};
use crate::cost::{Amounts, Resource};
use crate::model::{AllocationUnit, Cluster, Defaults, Partition};
use crate::text::counted;
use crate::units::Memory;

#[derive(Debug, Clone)]
pub(super) struct Demand<'a> {
    pub request: &'a Request,
    pub min_nodes: u64,
    pub max_nodes: Option<u64>,
    /// `None` is one task on each node, or `tasks_per_node`, however many nodes that makes.
    pub tasks: Option<u64>,
    pub tasks_per_node: Option<u64>,
    pub cpus_per_task: u64,
    pub cpus_per_gpu: u64,
    pub min_cpus_per_node: u64,
    /// Slurm rounds a node's least CPUs down to whole tasks, unless it knows the tasks per node.
    pub rounds_floor_down: bool,
    /// `None` if the job relies on a default that is not published.
    pub memory: Option<MemoryRequest>,
    /// The default per CPU or per node.
    pub plain_default: Option<MemoryRequest>,
    pub exclusive: bool,
    /// True if tasks do not share a core, unless the job says otherwise.
    pub one_task_per_core: bool,
    /// The cap on memory per CPU, which adds CPUs to a job that asks for memory per node.
    pub max_mem_per_cpu: Option<Memory>,
    /// By how much that cap multiplied the CPUs of a job that asks for memory per CPU.
    pub cpu_multiplier: u64,
}

pub(super) fn total(gpus: &[Gpus]) -> u64 {
    gpus.iter().map(|gpus| u64::from(gpus.count)).sum()
}

impl<'a> Demand<'a> {
    pub fn new(cluster: &Cluster, partition: &Partition, request: &'a Request, findings: &mut Findings) -> Self {
        let positive = |count: Option<u32>| count.filter(|count| *count > 0).map(u64::from);
        let defaults = [&partition.defaults, &cluster.scheduler.defaults];
        let mut demand = Self {
            request,
            min_nodes: request.nodes.map_or(1, |nodes| u64::from(nodes.min).max(1)),
            max_nodes: request.nodes.map(|nodes| u64::from(nodes.max.max(nodes.min)).max(1)),
            tasks: positive(request.ntasks),
            tasks_per_node: positive(request.ntasks_per_node),
            cpus_per_task: positive(request.cpus_per_task).unwrap_or(1),
            cpus_per_gpu: positive(request.cpus_per_gpu).unwrap_or(0),
            min_cpus_per_node: positive(request.min_cpus_per_node).unwrap_or(1),
            rounds_floor_down: request.ntasks_per_node.is_none(),
            memory: request.memory.or_else(|| {
                (!cluster.scheduler.ignores_memory).then(|| default_memory(defaults, request, findings))?
            }),
            plain_default: plain_default(defaults),
            exclusive: request.exclusive
                || partition.exclusive
                || cluster.allocation_unit(partition) == AllocationUnit::Nodes,
            one_task_per_core: cluster.scheduler.one_task_per_core,
            max_mem_per_cpu: partition
                .max_mem_per_cpu
                .or(cluster.scheduler.max_mem_per_cpu.filter(|_| partition.per_node.mem.value().is_none()))
                .filter(|cap| cap.mib() > 0),
            cpu_multiplier: 1,
        };
        if request.wants_gpus()
            && request.cpus_per_task.is_none()
            && request.cpus_per_gpu.is_none()
            && let Some(cpus) = defaults.iter().find_map(|defaults| defaults.cpus_per_gpu)
        {
            demand.cpus_per_gpu = cpus.into();
            let message =
                format!("With no --cpus-per-task, the job gets {} for each GPU.", counted(cpus.into(), "CPU"));
            findings.warn(Reason::new("default-cpus", message).about("cpus-per-task"));
        }
        demand.count_tasks_and_nodes(findings);
        demand.cap_memory_per_cpu();
        demand
    }

    fn count_tasks_and_nodes(&mut self, findings: &mut Findings) {
        if self.tasks.is_none() && self.max_nodes.is_none_or(|max| max == self.min_nodes) {
            let threads = self.request.threads_per_core.filter(|_| self.max_nodes.is_some()).map(u64::from);
            self.tasks = self.tasks_per_node.or(threads).map(|each| each.max(1).saturating_mul(self.min_nodes));
        }
        let Some(tasks) = self.tasks else { return };
        if tasks < self.min_nodes {
            let message = format!(
                "{} cannot run on {}: the job gets {tasks}.",
                counted(tasks, "task"),
                counted(self.min_nodes, "node")
            );
            findings.warn(Reason::new("fewer-nodes", message).about("nodes"));
            self.min_nodes = tasks;
        }
        self.max_nodes = self.max_nodes.map(|max| max.min(tasks));
    }

    /// Slurm gives a job more CPUs rather than refuse it more memory per CPU.
    fn cap_memory_per_cpu(&mut self) {
        if let (Some(MemoryRequest::PerCpu(asked)), Some(cap)) = (self.memory, self.max_mem_per_cpu)
            && asked > cap
        {
            self.cpu_multiplier = asked.mib().div_ceil(cap.mib());
            self.cpus_per_task = self.cpus_per_task.saturating_mul(self.cpu_multiplier);
            self.memory = Some(MemoryRequest::PerCpu(Memory::from_mib(asked.mib().div_ceil(self.cpu_multiplier))));
        }
    }

    /// The memory that sbatch counts, before the default per GPU and the cap per CPU change it.
    pub fn submitted_memory(&self) -> Option<MemoryRequest> {
        self.request.memory.or(self.plain_default)
    }

    pub fn wants_all_memory(&self) -> bool {
        matches!(self.memory, Some(MemoryRequest::PerNode(amount) | MemoryRequest::PerCpu(amount)) if amount.mib() == 0)
    }

    /// The figure given for memory per node or per CPU, which a node must have even where memory is not reserved.
    pub fn named_memory(&self) -> u64 {
        match self.memory {
            Some(MemoryRequest::PerNode(amount) | MemoryRequest::PerCpu(amount)) => amount.mib(),
            _ => 0,
        }
    }

    pub fn tasks_on(&self, nodes: u64) -> u64 {
        self.tasks.unwrap_or(nodes.saturating_mul(self.tasks_per_node.unwrap_or(1)))
    }

    /// The tasks that every node must hold. `--ntasks-per-node` holds even where `--ntasks` is less, unless that is 1.
    pub fn least_tasks_per_node(&self) -> u64 {
        self.tasks_per_node.filter(|_| self.tasks != Some(1)).unwrap_or(1)
    }

    /// A job with GPUs whose tasks on each node follow from `--ntasks` gets CPUs for those alone.
    pub fn is_pinned_by_gpus(&self) -> bool {
        let is_known = |tasks| {
            tasks == 1 || self.max_nodes == Some(1) || (self.max_nodes == Some(tasks) && self.min_nodes == tasks)
        };
        self.request.wants_gpus() && self.tasks_per_node.is_none() && self.tasks.is_some_and(is_known)
    }

    /// The tasks on the fullest node, if they are spread as evenly as the request allows.
    pub fn tasks_on_fullest_node(&self) -> u64 {
        let spread = self.tasks.zip(self.max_nodes).map_or(1, |(tasks, nodes)| tasks.div_ceil(nodes));
        spread.max(self.least_tasks_per_node())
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

    /// Adds what does not depend on which nodes the job gets.
    pub fn add_other_resources(&self, amounts: &mut Amounts, nodes: u64) {
        amounts.add("nodes", nodes);
        for (name, count) in self.request.gres.iter() {
            amounts.add(name, count.saturating_mul(nodes));
        }
        for (name, count) in self.request.licenses.iter() {
            amounts.add(&["license:", name].concat(), *count);
        }
        if let Some(disk) = self.request.tmp_disk {
            amounts.add("tmp_disk", disk.mib().saturating_mul(nodes));
        }
    }

    /// The totals that sbatch checks, before any node is chosen. `node_mem` is what `--mem=0` stands for.
    pub fn asked(&self, nodes: u64, node_mem: Option<u64>) -> Amounts {
        let cpus = self.tasks_on(self.min_nodes).saturating_mul(self.cpus_per_task / self.cpu_multiplier);
        let mut amounts = Amounts::default().with("cpus", cpus);
        self.gpus_on(nodes).for_each(|(kind, count)| amounts.add_gpus(kind, count));
        let mem = self.submitted_memory().and_then(|memory| match memory {
            MemoryRequest::PerNode(all) | MemoryRequest::PerCpu(all) if all.mib() == 0 => {
                Some(node_mem?.saturating_mul(nodes))
            }
            MemoryRequest::PerNode(each) => Some(each.mib().saturating_mul(nodes)),
            MemoryRequest::PerCpu(each) => Some(each.mib().saturating_mul(cpus)),
            MemoryRequest::PerGpu(each) => Some(each.mib().saturating_mul(amounts.get("gpus"))),
        });
        if let Some(mem) = mem {
            amounts.add("mem", mem);
        }
        self.add_other_resources(&mut amounts, nodes);
        amounts
    }
}

fn plain_default(defaults: [&Defaults; 2]) -> Option<MemoryRequest> {
    defaults.iter().find_map(|defaults| {
        defaults.mem_per_cpu.map(MemoryRequest::PerCpu).or(defaults.mem_per_node.map(MemoryRequest::PerNode))
    })
}

fn default_memory(defaults: [&Defaults; 2], request: &Request, findings: &mut Findings) -> Option<MemoryRequest> {
    let per_gpu = defaults.iter().find_map(|defaults| defaults.mem_per_gpu).filter(|_| request.wants_gpus());
    let Some(memory) = per_gpu.map(MemoryRequest::PerGpu).or_else(|| plain_default(defaults)) else {
        findings.skip("the default memory is not published");
        return None;
    };
    let (amount, each) = match memory {
        MemoryRequest::PerNode(amount) => (amount, "node"),
        MemoryRequest::PerCpu(amount) => (amount, "CPU"),
        MemoryRequest::PerGpu(amount) => (amount, "GPU"),
    };
    let gets = match amount.mib() {
        0 => "all of each node's memory".into(),
        mib => format!("{} for each {each}", Resource("mem").amount(mib)),
    };
    findings.warn(Reason::new("default-memory", format!("With no --mem, the job gets {gets}.")).about("mem"));
    Some(memory)
}
