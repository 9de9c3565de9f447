//! What a job is allocated on the nodes that were chosen for it: tasks first, and then whole cores for them.

use super::demand::{Demand, total};
use super::node::{BOUNDLESS, Node, is_part_of_gpu, largest};
use super::placement::{Run, node_count};
use super::{MemoryRequest, Snag};
use crate::cost::Amounts;
use crate::model::{AllocationUnit, Change};

pub(super) fn allot(runs: &[Run], demand: &Demand) -> Result<Amounts, Snag> {
    let nodes = node_count(runs);
    let in_all = total(&demand.request.gpus_per_job);
    let is_on_every_node = in_all > 0 && demand.release.has(Change::GpuOnEveryNode);
    let mut gpus = GpuDealer::new(if is_on_every_node { in_all.max(nodes) } else { in_all }, nodes);
    let mut amounts = Amounts::default();
    for (run, tasks) in deal_tasks(runs, demand, nodes)? {
        let (node, cpus, mut left) = (run.node, cpus(&run, demand, tasks)?, run.count);
        let before = node.tariff.map(|tariff| (tariff, amounts.clone()));
        while left > 0 {
            let (share, count) = gpus.deal(run.share.gpus, left);
            let own = node.gpus_for(demand, tasks, share);
            if run.share.gpus
                > demand
                    .request
                    .gpus()
                    .fold(0, |sum: u64, gpus| sum.saturating_add(node.gpu_count(gpus.kind.as_deref())))
            {
                return Err(Snag::Gpus);
            }
            amounts.add("cpus", cpus.saturating_mul(count));
            amounts.add("cores", cpus.div_ceil(node.threads).saturating_mul(count));
            if let Some(mem) = node.mem_for(demand, cpus, own) {
                // The last check of `_job_test`, which sbatch's own test does not reach.
                if matches!(demand.memory, Some(MemoryRequest::PerCpu(_))) && mem > node.mem.unwrap_or(BOUNDLESS) {
                    return Err(Snag::Memory);
                }
                amounts.add("mem", mem.saturating_mul(count));
            }
            add_gpus(&mut amounts, node, demand, own, count);
            add_whole_gres(&mut amounts, node, demand, count);
            left -= count;
        }
        if let Some((tariff, before)) = before {
            amounts.note_share(tariff, &before, run.count);
        }
    }
    demand.add_other_resources(&mut amounts, nodes);
    for name in runs.iter().filter_map(|run| run.node.extras).flat_map(|extras| &extras.not_consumed) {
        amounts = amounts.with(name, 0);
    }
    Ok(amounts)
}

/// Without a count of tasks, Slurm makes as many as fill the CPUs that the job needs (`_job_test`, `_get_task_count`).
fn task_count(demand: &Demand, nodes: u64) -> u64 {
    let on_each = demand.tasks_per_node.map(|each| each.saturating_mul(nodes));
    let for_gpus = demand.gpu_count_on(nodes).saturating_mul(demand.cpus_per_gpu);
    let cpus = demand.least_cpus.max(nodes.saturating_mul(demand.node_cpus)).max(for_gpus).max(on_each.unwrap_or(0));
    let cpus = demand.tasks.filter(|_| demand.layout.overcommits).unwrap_or(cpus);
    let given = if demand.release.has(Change::TasksPerNodeWins) {
        on_each.or(demand.tasks)
    } else if demand.release.has(Change::TasksAreCounted) {
        demand.request.ntasks.map(u64::from).or(on_each).or(demand.tasks)
    } else if demand.layout.overcommits {
        Some(cpus)
    } else {
        on_each.filter(|_| demand.cpus_per_task > 1)
    };
    given.unwrap_or(cpus / demand.cpus_per_task).max(1)
}

/// One task goes to each node, and then a core's worth to each in turn (`_dist_tasks_compute_c_b`).
fn deal_tasks<'a>(runs: &[Run<'a>], demand: &Demand, nodes: u64) -> Result<Vec<(Run<'a>, u64)>, Snag> {
    let (each, wanted) = (demand.cpus_per_task, task_count(demand, nodes));
    let is_per_task = total(&demand.request.gpus_per_task) > 0;
    let is_bound_by_gpus = is_per_task || demand.has_gres() && demand.release.has(Change::CpusPerGpuBoundTasks);
    let has_task_resources =
        is_per_task || demand.request.cpus_per_task.is_some() && demand.release.has(Change::CpusAreTresPerTask);
    let shares_cpus = demand.layout.overcommits && !has_task_resources && !demand.exclusive;
    let sum = |of: &dyn Fn(&Run) -> u64| {
        runs.iter().fold(0, |sum: u64, run| sum.saturating_add(of(run).saturating_mul(run.count)))
    };
    let by_cpus = |run: &Run| match run.node.cpus.filter(|_| demand.exclusive) {
        Some(cpus) => cpus / run.node.threads * run.node.asked_threads(demand) / each,
        None => run.share.open_cpus / each,
    };
    // Each bound but that of the CPUs gives way, if the tasks would not fit otherwise.
    let by_options = |run: &Run| by_cpus(run).min(demand.tasks_per_node.unwrap_or(BOUNDLESS)).max(1);
    let by_gpus = |run: &Run| by_options(run).min(if is_bound_by_gpus { run.share.tasks } else { BOUNDLESS }).max(1);
    // The job has GPUs only for `--ntasks`, and more tasks than that are to be placed (the recording `uneven`).
    let is_overfull = demand.request.ntasks.is_some_and(|tasks| wanted > tasks.into());
    if is_per_task && is_overfull && !demand.exclusive && demand.release.has(Change::TasksPerNodeWins) {
        return Err(Snag::UnevenTasks);
    }
    if sum(&by_gpus) < wanted && !shares_cpus && !demand.release.has(Change::TasksMustFit) {
        return Ok(overfill(runs, &by_gpus, wanted - sum(&by_gpus), is_per_task));
    }
    let room: &dyn Fn(&Run) -> u64 = match () {
        _ if shares_cpus || sum(&by_gpus) >= wanted => &by_gpus,
        _ if sum(&by_options) >= wanted && (!is_per_task || demand.exclusive) => &by_options,
        _ => return Err(Snag::Tasks),
    };
    // Round 1 fills the core that the first task began.
    let after = |run: &Run, round: u64| {
        let threads = run.node.threads;
        let first = if round > 0 { each % threads / each } else { 0 };
        round.saturating_sub(1).saturating_mul((threads / each).max(1)).saturating_add(1 + first).min(room(run))
    };
    let last = if shares_cpus { 1 } else { wanted.saturating_add(1) };
    let round = largest(0, last, &|round| sum(&|run| after(run, round)) <= wanted);
    let mut spare = if round < last { wanted.saturating_sub(sum(&|run| after(run, round))) } else { 0 };
    let mut dealt = Vec::new();
    for run in runs {
        let (tasks, more) = (after(run, round), after(run, round.saturating_add(1)) - after(run, round));
        let full = spare.checked_div(more).unwrap_or(0).min(run.count);
        spare -= full * more;
        let rest = if more > 0 && full < run.count { std::mem::take(&mut spare) } else { 0 };
        let parts = [(full, tasks + more), (rest.min(1), tasks + rest), (run.count - full - rest.min(1), tasks)];
        dealt.extend(
            parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, tasks)| (Run { count, ..*run }, tasks)),
        );
    }
    Ok(dealt)
}

/// Older releases deal the `spare` tasks that fit nowhere to every node in turn, where they take any CPUs left.
fn overfill<'a>(runs: &[Run<'a>], fitting: &dyn Fn(&Run) -> u64, spare: u64, is_per_task: bool) -> Vec<(Run<'a>, u64)> {
    let (nodes, spare) = (node_count(runs), if is_per_task { 0 } else { spare });
    let mut fuller = spare % nodes;
    let mut dealt = Vec::new();
    for run in runs {
        let (tasks, count) = (fitting(run).saturating_add(spare / nodes), fuller.min(run.count));
        fuller -= count;
        dealt.extend([
            (Run { count, ..*run }, tasks.saturating_add(1)),
            (Run { count: run.count - count, ..*run }, tasks),
        ]);
    }
    dealt.retain(|(run, _)| run.count > 0);
    dealt
}

/// The CPUs that one node gives for its tasks (`_cyclic_sync_core_bitmap`).
fn cpus(Run { node, share, .. }: &Run, demand: &Demand, tasks: u64) -> Result<u64, Snag> {
    let (each, threads) = (demand.cpus_per_task, node.used_threads(demand));
    let cpus = tasks.saturating_mul(each).max(share.gpu_cpus).min(share.open_cpus);
    if demand.exclusive {
        let for_gpus = total(&demand.request.gpus_per_node).saturating_mul(demand.cpus_per_gpu);
        return Ok(node.cpus.unwrap_or(cpus.max(for_gpus)));
    }
    if node.unit == AllocationUnit::Cpus {
        return Ok(cpus);
    }
    let packed = cpus.div_ceil(threads);
    if packed > share.cores && !demand.layout.overcommits {
        return Err(Snag::Cores);
    }
    let own = (cpus / each).saturating_mul(each.div_ceil(threads)).saturating_add((cpus % each).div_ceil(threads));
    Ok(node.cpus_of(if demand.tasks_per_core == Some(1) { own } else { packed }.min(share.cores)))
}

/// Deals out `--gpus`: one to each node while they last, then filling each node in turn.
struct GpuDealer {
    /// The nodes that have yet to get their one.
    waiting: u64,
    spare: u64,
}

impl GpuDealer {
    fn new(gpus: u64, nodes: u64) -> Self {
        Self { waiting: gpus.min(nodes), spare: gpus.saturating_sub(nodes) }
    }

    /// What the next node gets, and how many of the next `nodes` get the same.
    fn deal(&mut self, room: u64, nodes: u64) -> (u64, u64) {
        if self.waiting == 0 {
            return (0, nodes);
        }
        let extra = room.saturating_sub(1).min(self.spare);
        let count = self.spare.checked_div(extra).unwrap_or(nodes).min(nodes).min(self.waiting);
        (self.waiting, self.spare) = (self.waiting - count, self.spare - extra * count);
        (1 + extra, count)
    }
}

/// Gives types to the `gpus` that the job has on each of `count` nodes.
fn add_gpus(amounts: &mut Amounts, node: &Node, demand: &Demand, mut gpus: u64, count: u64) {
    let whole = demand.exclusive && node.group.is_some();
    let kinds: Vec<_> =
        if whole { vec![None] } else { demand.request.gpus().map(|gpus| gpus.kind.as_deref()).collect() };
    for (index, kind) in kinds.iter().enumerate() {
        // With several types asked for, each takes its own count and the last takes the rest.
        let own = demand.request.gpus().nth(index).filter(|_| index + 1 < kinds.len());
        let mut wanted = own.map_or(gpus, |asked| gpus.min(asked.count.into()));
        for (own_kind, available) in node.gpus_matching(*kind) {
            let taken = wanted.min(available);
            amounts.add_gpus(own_kind.or(*kind), taken.saturating_mul(count));
            wanted -= taken;
            gpus -= taken;
        }
    }
}

/// A whole node comes with the rest of every generic resource, but shards only if the job asks for some
/// (`gres_stepmgr_job_select_whole_node`).
fn add_whole_gres(amounts: &mut Amounts, node: &Node, demand: &Demand, count: u64) {
    for (name, all) in node.group.filter(|_| demand.exclusive).iter().flat_map(|group| group.gres.iter()) {
        let asked = demand.request.gres.get(name).copied().unwrap_or(0);
        if asked > 0 || !is_part_of_gpu(name) {
            amounts.add(name, all.saturating_sub(asked).saturating_mul(count));
        }
    }
}
