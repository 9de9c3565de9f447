//! What one idle node offers a job. Slurm works this out before it chooses any, and charges for no more.

use super::MemoryRequest;
use super::demand::Demand;
use super::node::{BOUNDLESS, Node};
use crate::model::{AllocationUnit, Change};

/// Slurm first tries to start a job. If that fails, it tests whether the job could ever run, and refuses it if not
/// (`_pick_best_nodes`). The two differ in the memory that they count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempt {
    Start,
    Test,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Offer {
    /// What counts towards the job's CPUs. Threads that the job leaves idle do not.
    pub cpus: u64,
    /// What tasks may be put on. It can be a little more, where GPUs bound the tasks.
    pub open_cpus: u64,
    pub cores: u64,
    pub tasks: u64,
    pub gpus: u64,
    /// The CPUs that go with the GPUs, however few the tasks.
    pub gpu_cpus: u64,
}

impl Node<'_> {
    /// `None` if the node cannot serve a job of at least `nodes` nodes at all.
    pub fn offer(&self, demand: &Demand, nodes: u64, attempt: Attempt) -> Option<Offer> {
        if !self.passes_first_look(demand)
            || !self.is_equipped(demand)
            || attempt == Attempt::Start && !self.can_give_shards(demand)
        {
            return None;
        }
        let (all_cpus, cores) = self.free_cpus_and_cores(demand)?;
        let cpus = self.cpus_with_memory(demand, all_cpus, attempt).filter(|cpus| *cpus > 0)?;
        let (least, mut most) = self.task_range(demand, nodes);
        if !demand.layout.overcommits {
            most = most.min(Some(cpus / demand.cpus_per_task).filter(|tasks| *tasks >= least)?);
        }
        if demand.release.has(Change::NodeTasksWithinJob) {
            most = most.min(demand.tasks.unwrap_or(BOUNDLESS));
        }
        let offer = Offer { cpus, open_cpus: cpus, cores, tasks: most, gpus: 0, gpu_cpus: 0 };
        if demand.has_gres() { self.offer_with_gpus(demand, offer, least, nodes) } else { Some(offer) }
    }

    fn is_equipped(&self, demand: &Demand) -> bool {
        let request = demand.request;
        request.gpus().all(|gpus| self.gpu_count(gpus.kind.as_deref()) > 0)
            && request.gpus_per_node.iter().all(|gpus| u64::from(gpus.count) <= self.gpu_count(gpus.kind.as_deref()))
            && request.gres.iter().all(|(name, count)| self.gres_count(name) >= *count)
            // --cpus-per-gpu keeps a job to nodes with GPUs even if it asks for none (`gres_job_state_validate` of 22.05).
            && (request.cpus_per_gpu.is_none() || self.group.is_none() || !self.gpus.is_empty())
    }

    /// The CPUs within the job's and the partition's bounds on sockets, cores and threads (`_allocate_sc`).
    fn free_cpus_and_cores(&self, demand: &Demand) -> Option<(u64, u64)> {
        let (layout, each, threads) = (demand.layout, demand.cpus_per_task, self.used_threads(demand));
        let is_known = self.sockets.is_some();
        let per_socket = layout.tasks_per_socket.filter(|_| is_known);
        let open = self.open_sockets();
        let sum = |of: &dyn Fn(u64) -> u64| {
            let large = open.iter().filter(|(_, cores)| *cores >= layout.cores_per_socket.unwrap_or(1));
            large.fold(0, |sum: u64, (sockets, cores)| sum.saturating_add(sockets.saturating_mul(of(*cores))))
        };
        let all = sum(&|cores| cores.saturating_mul(threads));
        let socket_size = self.all_cpus() / self.sockets.unwrap_or(1);
        let is_capped = self.cpus.is_some() && sum(&|cores| cores.saturating_mul(self.threads)) > self.cpu_cap(demand);
        if all < demand.node_cpus
            || is_known && sum(&|_| 1) < layout.sockets.unwrap_or(1)
            || per_socket.is_some_and(|tasks| tasks > socket_size)
            || demand.exclusive && is_capped
        {
            return None;
        }

        let mut tasks = sum(&|cores| cores.saturating_mul(threads).min(per_socket.unwrap_or(BOUNDLESS)));
        if !demand.exclusive && demand.cpus_per_gpu == 0 {
            tasks = tasks.min(demand.tasks_per_node.unwrap_or(BOUNDLESS));
        }
        if !layout.overcommits && tasks < demand.tasks_per_node.unwrap_or(1) {
            return None;
        }
        let has_own_cores = demand.tasks_per_core == Some(1) && each > threads;
        let by_tasks = match has_own_cores {
            true => (all / threads / each.div_ceil(threads)).saturating_mul(each),
            false => tasks.min(all / each).saturating_mul(each),
        };
        let counts_tasks = !demand.has_gres() && demand.release.has(Change::NodeOffersItsTasks);
        let cpus = if counts_tasks { by_tasks } else { all };
        let cpus = if demand.has_cpus_for_memory { cpus.max(demand.node_cpus) } else { cpus };
        let socket_cores = per_socket.map_or(BOUNDLESS, |tasks| tasks.saturating_mul(each).div_ceil(threads));
        let cores = sum(&|cores| cores.min(socket_cores));
        let in_cores = match has_own_cores && !(demand.one_task_per_core && demand.cpus_per_gpu > 0) {
            true => {
                let own = each.div_ceil(threads);
                (cores / own).saturating_mul(each).saturating_add(cores % own * threads)
            }
            false => cores.saturating_mul(threads),
        };
        let offered = cpus.min(in_cores).min(self.cpu_cap(demand));

        // `_can_job_run_on_node`.
        let alone = demand.tasks.filter(|_| demand.max_nodes == Some(1) && !layout.overcommits);
        let needed = demand.tasks_per_node.or(alone).unwrap_or(1).saturating_mul(each);
        (cpus >= demand.node_cpus && offered >= needed).then_some((offered, cores))
    }

    /// As many of `cpus` as have their memory (`_can_job_run_on_node`, `_verify_node_state`).
    fn cpus_with_memory(&self, demand: &Demand, cpus: u64, attempt: Attempt) -> Option<u64> {
        let is_per_gpu = matches!(demand.memory, Some(MemoryRequest::PerGpu(_)));
        let is_replaced = is_per_gpu && attempt == Attempt::Start && demand.release.has(Change::MemoryPerGpuAlone);
        if self.reserves_memory && demand.named_memory() > self.mem.unwrap_or(BOUNDLESS) && !is_replaced {
            return None;
        }
        let whole_tasks = |cpus: u64| cpus - cpus % demand.cpus_per_task;
        let (each, mem) = match (demand.plain_memory, self.mem) {
            (Some(MemoryRequest::PerCpu(each)), Some(mem)) => (each, mem),
            (Some(MemoryRequest::PerNode(_)), _) => return Some(cpus),
            // A default that is not published is most often per CPU.
            _ => return Some(whole_tasks(cpus)),
        };
        let Some(most) = mem.checked_div(each.mib()).filter(|_| self.reserves_memory && !is_replaced) else {
            return Some(cpus);
        };
        let least = demand.node_cpus.max(demand.cpus_per_task).max(demand.tasks_per_node.unwrap_or(1));
        if attempt == Attempt::Start && !is_per_gpu && least > most
            || demand.exclusive && self.cpus.is_some() && cpus > most
        {
            return None;
        }
        let hands_out_cores = self.unit != AllocationUnit::Cpus;
        let cpus = if hands_out_cores && demand.tasks_per_core == Some(1) && demand.cpus_per_task == 1 {
            cpus.min(most / self.threads)
        } else {
            let step = if hands_out_cores { self.used_threads(demand) } else { 1 };
            cpus.saturating_sub(cpus.saturating_sub(most).div_ceil(step).saturating_mul(step))
        };
        Some(whole_tasks(cpus)).filter(|cpus| *cpus >= demand.tasks_per_node.unwrap_or(1))
    }

    /// The fewest and the most tasks on a node. The first option that says anything decides
    /// (`eval_nodes_select_cores`).
    fn task_range(&self, demand: &Demand, nodes: u64) -> (u64, u64) {
        let on_each = |tasks: u64, units: u64| (tasks, tasks.saturating_mul(units));
        let cores = self.cpus.unwrap_or(BOUNDLESS).div_ceil(self.threads);
        let per_socket = demand.layout.tasks_per_socket.zip(self.sockets);
        let per_core = demand.tasks_per_core.or(demand.one_task_per_core.then_some(1));
        let is_fixed = demand.max_nodes == Some(demand.min_nodes);
        let by_option = (demand.tasks_per_node.map(|tasks| on_each(tasks, 1)))
            .or(per_socket.map(|(tasks, sockets)| on_each(tasks, sockets)))
            .or(per_core.map(|tasks| on_each(tasks, cores)));
        by_option.unwrap_or(match (demand.tasks, demand.request.ntasks_per_gpu.filter(|each| *each > 0)) {
            (Some(tasks), Some(_)) if is_fixed => on_each((tasks / nodes).max(1), 1),
            (Some(tasks), Some(each)) => (each.into(), tasks),
            (Some(tasks), None) if demand.max_nodes == Some(1) => (tasks, tasks),
            (Some(tasks), None) if tasks == 1 || is_fixed && tasks == demand.min_nodes => (1, 1),
            _ => (1, BOUNDLESS),
        })
    }
}
