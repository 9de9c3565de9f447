//! How GPUs, and the CPUs and memory that go with each, bound what a node offers (`gres_filter_sock_core`).

use super::demand::{Demand, total};
use super::node::{BOUNDLESS, Node};
use super::offer::Offer;
use crate::model::{Change, distinct};

impl Node<'_> {
    /// `least` is the fewest tasks that the node may have, and `nodes` the fewest nodes that the job may.
    pub(super) fn offer_with_gpus(&self, demand: &Demand, offer: Offer, least: u64, nodes: u64) -> Option<Offer> {
        let (request, each, has) = (demand.request, demand.cpus_per_task, |change| demand.release.has(change));
        let (per_node, per_task) = (total(&request.gpus_per_node), total(&request.gpus_per_task));
        let tasks_per_gpu = request.ntasks_per_gpu.filter(|tasks| *tasks > 0).map(u64::from);
        let cpus_per_gpu = cpus_per_gpu(demand).filter(|_| request.wants_gpus());

        let mut gpus = self.usable_gpus(demand, offer, cpus_per_gpu, nodes)?;
        let mut tasks = offer.tasks;
        if let Some(cpus) = cpus_per_gpu.filter(|_| has(Change::CpusPerGpuBoundTasks)) {
            let cpus = cpus.saturating_mul(gpus);
            let are_too_few = cpus < least.saturating_mul(each).max(demand.node_cpus);
            tasks = if are_too_few { least } else { tasks.min(cpus / each) };
        }
        for asked in request.gpus_per_task.iter().filter(|asked| asked.count > 0) {
            tasks = tasks.min(gpus / per_task).min(self.gpu_count(asked.kind.as_deref()) / u64::from(asked.count));
        }
        tasks = tasks.min(tasks_per_gpu.map_or(BOUNDLESS, |each| each.saturating_mul(gpus)));
        tasks -= tasks % least;

        let threads = self.asked_threads(demand);
        let has_own_cores =
            demand.tasks_per_core == Some(1) || demand.one_task_per_core && demand.tasks_per_core.is_none();
        let task_cpus = if has_own_cores { each.div_ceil(threads).saturating_mul(threads) } else { each };
        tasks = Some(tasks.min(offer.cores.saturating_mul(threads) / task_cpus)).filter(|tasks| *tasks > 0)?;
        if per_node == 0 && per_task > 0 {
            gpus = gpus.min(tasks.saturating_mul(per_task));
        }
        let gpu_cpus = cpus_per_gpu.map_or(0, |cpus| cpus.saturating_mul(if per_node > 0 { per_node } else { gpus }));
        let gpu_cores = gpu_cpus.div_ceil(if has(Change::CpusPerGpuBoundTasks) { threads } else { self.threads });
        let mut cores = tasks.saturating_mul(task_cpus).div_ceil(threads).max(gpu_cores);
        if demand.layout.binds_gpus && request.wants_gpus() {
            cores = cores.max(self.sockets.unwrap_or(1));
        }
        if cores > offer.cores || demand.layout.binds_gpus && cores.saturating_mul(threads) > offer.cpus {
            return None;
        }
        if cpus_per_gpu.is_some() {
            tasks = tasks.min(gpu_cpus);
        }

        let has_cpus = demand.cpus_per_gpu > 0;
        let keeps_cores = demand.layout.binds_gpus || has_cpus && has(Change::CpusPerGpuBoundTasks);
        let kept = if keeps_cores { cores } else { 0 };
        let mut cpus = offer.cpus.min(cores.saturating_mul(threads));
        if !has_cpus && (each > 1 || !demand.one_task_per_core) {
            cpus = cpus.min(tasks.saturating_mul(each).max(kept.saturating_mul(threads)));
        }
        let open_cpus = offer.cpus.min(cores.saturating_mul(self.threads));
        Some(Offer { cpus, open_cpus, cores, tasks, gpus, gpu_cpus: kept.saturating_mul(self.used_threads(demand)) })
    }

    /// The GPUs that have their memory and CPUs here, and that the job can use (`_foreach_remove_unusable`).
    fn usable_gpus(&self, demand: &Demand, offer: Offer, cpus_per_gpu: Option<u64>, nodes: u64) -> Option<u64> {
        let request = demand.request;
        if !request.wants_gpus() {
            return Some(0);
        }
        let kinds = distinct(request.gpus().map(|gpus| gpus.kind.as_deref()));
        let present =
            kinds.iter().fold(0, |sum: u64, kind| sum.saturating_add(self.gpu_count(*kind))).min(self.gpu_count(None));
        let with_memory = demand.mem_per_gpu.zip(self.mem).filter(|_| self.reserves_memory);
        let with_memory = with_memory.and_then(|(each, mem)| mem.checked_div(each.mib())).unwrap_or(BOUNDLESS);
        let per_node = total(&request.gpus_per_node);
        let per_task = total(&request.gpus_per_task).saturating_mul(demand.tasks_per_node.unwrap_or(1));
        let with_cpus = |cpus: u64| cpus_per_gpu.map_or(BOUNDLESS, |each| cpus / each);
        if demand.exclusive && self.group.is_some() {
            let has_cpus =
                demand.cpus_per_gpu == 0 || offer.cores.saturating_mul(self.threads) / demand.cpus_per_gpu >= present;
            if with_memory < present || !has_cpus {
                return None;
            }
        }
        let for_others = if demand.release.has(Change::GpuOnEveryNode) { nodes - 1 } else { 0 };
        let wanted = if per_node > 0 { per_node } else { demand.gpus_per_job().saturating_sub(for_others) };
        let gpus = present.min(with_memory).min(with_cpus(offer.cpus)).min(wanted);
        (gpus >= per_node.max(per_task).max(1)).then_some(gpus)
    }
}

fn cpus_per_gpu(demand: &Demand) -> Option<u64> {
    let by_tasks = demand.request.ntasks_per_gpu.map(|tasks| demand.cpus_per_task.saturating_mul(tasks.into()));
    let given = demand.request.cpus_per_gpu.map(u64::from);
    given.or(by_tasks).or(Some(demand.cpus_per_gpu.max(demand.even_cpus_per_gpu))).filter(|cpus| *cpus > 0)
}

impl Demand<'_> {
    /// Slurm first tries to give each GPU of `--gpus` the same CPUs, where they divide evenly
    /// (`_estimate_cpus_per_gres`).
    pub(super) fn with_even_gpus(&self) -> Option<Self> {
        let (tasks, gpus, each) = (self.tasks?, self.gpus_per_job(), self.cpus_per_task);
        let is_open = gpus > 0 && cpus_per_gpu(self).is_none() && self.release.has(Change::CpusPerGpuBoundTasks);
        let is_even = is_open && (tasks % gpus == 0 || gpus % tasks == 0 && each % (gpus / tasks) == 0);
        is_even.then(|| Self { even_cpus_per_gpu: tasks.saturating_mul(each) / gpus, ..self.clone() })
    }
}
