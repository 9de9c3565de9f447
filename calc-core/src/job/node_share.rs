//! The CPUs and memory that a job is given on one node.

use super::MemoryRequest;
use super::demand::Demand;
use super::node::{BOUNDLESS, Node, largest};

impl Node<'_> {
    /// The threads of each core that the job's tasks use.
    fn used_threads(&self, demand: &Demand) -> u64 {
        demand.request.threads_per_core.map_or(self.threads, |asked| u64::from(asked).clamp(1, self.threads))
    }

    /// The CPUs that a job is given here for so many tasks and GPUs.
    pub fn cpus_for(&self, demand: &Demand, tasks: u64, gpus: u64) -> u64 {
        match self.gives_idle_threads || demand.exclusive {
            true => self.cpus_occupied(demand, tasks, gpus),
            false => self.cpus_wanted(demand, tasks, gpus),
        }
    }

    fn cpus_wanted(&self, demand: &Demand, tasks: u64, gpus: u64) -> u64 {
        let floor = if demand.is_pinned_by_gpus() { 0 } else { self.least_cpus(demand) };
        let floor = if demand.rounds_floor_down { floor - floor % demand.cpus_per_task } else { floor };
        tasks.saturating_mul(demand.cpus_per_task).max(gpus.saturating_mul(demand.cpus_per_gpu)).max(floor)
    }

    /// The CPUs wanted, with the threads that they leave idle and the rest of each core, socket or node.
    fn cpus_occupied(&self, demand: &Demand, tasks: u64, gpus: u64) -> u64 {
        let mut wanted = self.cpus_wanted(demand, tasks, gpus);
        let per_core =
            demand.request.ntasks_per_core.filter(|each| *each > 0).or(demand.one_task_per_core.then_some(1));
        if let Some(each) = per_core {
            wanted = wanted.max(tasks.div_ceil(each.into()).saturating_mul(self.used_threads(demand)));
        }
        let used = self.used_threads(demand);
        if used < self.threads {
            wanted = wanted.div_ceil(used).saturating_mul(self.threads);
        }
        let given = wanted.div_ceil(self.step).saturating_mul(self.step);
        if demand.exclusive { given.max(self.cpus.unwrap_or(0)) } else { given }
    }

    /// The CPUs that a cap on memory per CPU makes a job take for its memory per node.
    fn cpus_needed_for_memory(&self, demand: &Demand) -> u64 {
        match (demand.memory, demand.max_mem_per_cpu) {
            (Some(MemoryRequest::PerNode(_)), Some(cap)) => self.mem_for(demand, 0, 0).unwrap_or(0).div_ceil(cap.mib()),
            _ => 0,
        }
    }

    /// The CPUs that a node must have for the job, whatever its tasks.
    pub fn least_cpus(&self, demand: &Demand) -> u64 {
        self.cpus_needed_for_memory(demand).max(demand.min_cpus_per_node)
    }

    /// The CPUs that a job needs on a node, and those open to it. The partition's cap does not hold back the CPUs
    /// added for memory, unless Slurm knows the tasks per node and so adds them to each task.
    pub fn cpus_needed_and_open(&self, demand: &Demand, tasks: u64, gpus: u64) -> (u64, u64) {
        let (occupied, all) = (self.cpus_occupied(demand, tasks, gpus), self.cpus.unwrap_or(BOUNDLESS));
        let for_memory = self.cpus_needed_for_memory(demand);
        match demand.tasks_per_node {
            _ if self.least_cpus(demand) > all => (self.least_cpus(demand), all),
            Some(each) => (occupied.max(for_memory.next_multiple_of(each)), self.usable_cpus),
            None => (occupied, self.usable_cpus.max(for_memory.next_multiple_of(self.step)).min(all)),
        }
    }

    /// The fewest and most CPUs on so many of these nodes, if memory alone sets them. The nodes' remainders add up to
    /// further tasks, each of which gets at least one node's remainder.
    pub fn cpus_at_floor(&self, demand: &Demand, nodes: u64) -> Option<[u64; 2]> {
        let (floor, each) = (self.cpus_needed_for_memory(demand), demand.cpus_per_task);
        let (tasks, remainder) = ((floor / each).checked_mul(nodes)?, floor % each);
        let is_plain = self.step == 1 && self.threads == 1 && demand.rounds_floor_down && demand.cpus_per_gpu == 0;
        if !is_plain || demand.is_pinned_by_gpus() || floor < demand.min_cpus_per_node || demand.tasks_on(nodes) > tasks
        {
            return None;
        }
        let further = remainder.checked_mul(nodes)? / each;
        Some([remainder, each].map(|cpus| tasks.saturating_mul(each).saturating_add(further.saturating_mul(cpus))))
    }

    /// The tasks that fit in the CPUs which the job gets here in any case.
    pub fn tasks_in_floor(&self, demand: &Demand) -> u64 {
        let least = demand.least_tasks_per_node();
        if demand.exclusive || demand.tasks_per_node.is_some() || !demand.request.gpus_per_task.is_empty() {
            return least;
        }
        let floor = self.cpus_for(demand, least, self.gpus_for(demand, least, 0));
        let fits = |tasks| self.cpus_for(demand, tasks, 0) <= floor;
        largest(least, demand.tasks.unwrap_or(least).max(least), &fits)
    }

    /// The memory that goes with so many CPUs and GPUs, if it is known.
    pub fn mem_for(&self, demand: &Demand, cpus: u64, gpus: u64) -> Option<u64> {
        match demand.memory.filter(|_| self.reserves_memory)? {
            _ if demand.wants_all_memory() => self.mem,
            MemoryRequest::PerNode(each) => Some(each.mib()),
            MemoryRequest::PerCpu(each) => {
                let used = self.used_threads(demand);
                let counted =
                    if used < self.threads && self.gives_idle_threads { cpus / self.threads * used } else { cpus };
                Some(each.mib().saturating_mul(counted))
            }
            MemoryRequest::PerGpu(each) => Some(each.mib().saturating_mul(gpus)),
        }
    }

    /// The memory that a node must have. Memory per GPU replaces the default per CPU only once nodes are chosen.
    pub fn mem_needed(&self, demand: &Demand, tasks: u64, gpus: u64) -> u64 {
        let cpus = self.cpus_for(demand, tasks, gpus).max(self.least_cpus(demand));
        let by_default = match (demand.memory, demand.plain_default) {
            (Some(MemoryRequest::PerGpu(_)), Some(MemoryRequest::PerCpu(each))) if self.reserves_memory => {
                each.mib().saturating_mul(cpus)
            }
            _ => 0,
        };
        self.mem_for(demand, cpus, gpus).unwrap_or(0).max(demand.named_memory()).max(by_default)
    }
}
