//! The nodes that a job may get on an idle cluster.

use super::constraint::Constraint;
use super::demand::{Demand, total};
use super::node::{Node, largest};
use super::offer::{Attempt, Offer};
use crate::model::{Change, distinct};

/// How many nodes a job may have, once the partition and QoS have had their say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Span {
    pub least: u64,
    /// Slurm takes this many if it can: the top of a range such as `--nodes=1-8`.
    pub wanted: u64,
    pub most: u64,
}

type Candidate<'a> = (&'a Node<'a>, Offer);

/// So many nodes of one group, each with the same part of its offer set aside for the job.
#[derive(Debug, Clone, Copy)]
pub(super) struct Run<'a> {
    pub node: &'a Node<'a>,
    pub share: Offer,
    pub count: u64,
}

impl PartialEq for Run<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.node, other.node) && (self.share, self.count) == (other.share, other.count)
    }
}

/// Each set of nodes that the job may get, the most likely first. Empty if no nodes can hold it.
pub(super) fn place<'a>(nodes: &'a [Node], demand: &Demand, span: Span, attempt: Attempt) -> Vec<Vec<Run<'a>>> {
    let constraint = demand.request.constraint.as_deref().and_then(Constraint::parse);
    let on_alternative = |alternative, span: Span, demand: &Demand| {
        let offer = |node| {
            let is_admitted = has_features(node, constraint.as_ref(), alternative);
            is_admitted.then(|| Some((node, node.offer(demand, span.least, attempt)?)))?
        };
        let candidates: Vec<Candidate> = nodes.iter().filter_map(offer).collect();
        let has_required = nodes.iter().all(|node| !node.is_required || offer(node).is_some());
        let choices = || match adding_up_gpus(&candidates, demand, span) {
            Some(run) => vec![vec![run]],
            None => place_by_weight(&candidates, demand, span),
        };
        has_required.then(choices).filter(|choices| !choices.is_empty())
    };
    let alternatives = constraint.as_ref().map_or(1, Constraint::alternatives);
    let even = demand.with_even_gpus();
    let within = |span| {
        (0..alternatives)
            .find_map(|choice| even.iter().chain([demand]).find_map(|demand| on_alternative(choice, span, demand)))
    };
    if demand.layout.node_counts.is_empty() {
        return within(span).unwrap_or_default();
    }
    // Of a list of counts, the largest that works (`_job_test`).
    let all = nodes.iter().fold(0, |sum: u64, node| sum.saturating_add(node.available()));
    let counts =
        demand.layout.node_counts.iter().rev().filter(|count| (span.least..=span.most.min(all)).contains(count));
    counts.copied().find_map(|count| within(Span { least: count, wanted: count, most: count })).unwrap_or_default()
}

pub(super) fn has_features(node: &Node, constraint: Option<&Constraint>, alternative: usize) -> bool {
    let features = node.group.and_then(|group| group.features.as_deref());
    constraint.zip(features).is_none_or(|(constraint, features)| constraint.admits(features, alternative))
}

/// The nodes that a job must have come first, then the lightest.
fn rank((node, _): &Candidate) -> (bool, u32) {
    (!node.is_required, if node.is_required { 0 } else { node.weight() })
}

/// For a job of one node, Slurm counts the GPUs of every node that it has tried, and settles on the one at which they
/// add up, whatever that one has (`_get_one_res`). `None` if the first is enough, or all are too few.
fn adding_up_gpus<'a>(candidates: &[Candidate<'a>], demand: &Demand, span: Span) -> Option<Run<'a>> {
    let wanted = Some(demand.gpus_per_job()).filter(|gpus| *gpus > 0 && span.most == 1)?;
    let is_named = candidates.iter().any(|(node, _)| node.is_required);
    let mut order: Vec<_> = candidates.iter().filter(|(node, _)| node.is_required == is_named).collect();
    order.sort_by_key(|candidate| rank(candidate));
    order.first().filter(|(_, first)| first.gpus < wanted && demand.release.has(Change::GpusAddUpOverTries))?;
    let mut counted: u64 = 0;
    let &(node, offer) = order.into_iter().find(|(node, offer)| {
        counted = counted.saturating_add(offer.gpus.saturating_mul(node.available()));
        counted >= wanted && offer.cpus >= demand.least_cpus
    })?;
    let cpus = offer.cpus.min(demand.least_cpus.max(demand.node_cpus).max(offer.gpu_cpus));
    Some(Run { node, share: Offer { cpus, open_cpus: cpus, gpus: wanted, ..offer }, count: 1 })
}

/// Slurm turns to heavier nodes only when the lighter ones cannot hold the job (`_eval_nodes_consec`).
fn place_by_weight<'a>(candidates: &[Candidate<'a>], demand: &Demand, span: Span) -> Vec<Vec<Run<'a>>> {
    let mut pool: Vec<Candidate> = Vec::new();
    let mut lighter = None;
    while let Some(next) = candidates.iter().map(rank).filter(|rank| Some(*rank) > lighter).min() {
        lighter = Some(next);
        pool.extend(candidates.iter().filter(|candidate| rank(candidate) == next));
        let enough = pool.iter().fold(0, |sum: u64, (node, _)| sum.saturating_add(node.available())) >= span.wanted;
        if enough || pool.len() == candidates.len() {
            let choices = place_in_pool(&pool, demand, span);
            if !choices.is_empty() {
                return choices;
            }
        }
    }
    Vec::new()
}

/// Among nodes of one weight Slurm's choice rests on their order and state, so each group is tried first in turn.
/// If that takes too many nodes, the smallest are left out, down to as few as the job needs (`common_topo_choose_nodes`).
fn place_in_pool<'a>(pool: &[Candidate<'a>], demand: &Demand, span: Span) -> Vec<Vec<Run<'a>>> {
    let mut pool = pool.to_vec();
    let mut left_out: Vec<Candidate> = Vec::new();
    loop {
        let led_by = |leader: usize| {
            let mut order = pool.clone();
            let start = pool.iter().position(|candidate| rank(candidate) == rank(&pool[leader]))?;
            if !pool[leader].0.is_required {
                order[start..=leader].rotate_right(1);
            }
            order.extend(left_out.iter().rev());
            pick(&order, demand, span)
        };
        // Groups that differ only in what the job does not see, such as features, would give the same.
        let kind = |(node, offer): &Candidate<'a>| {
            (rank(&(node, *offer)), *offer, node.cpus, node.threads, node.mem, &node.gpus)
        };
        let leaders =
            distinct(pool.iter().map(kind)).into_iter().filter_map(|own| pool.iter().position(|one| kind(one) == own));
        let mut choices = distinct(leaders.filter_map(led_by));
        // Slurm prefers the group that needs the fewest nodes.
        if let Some(fewest) = (0..choices.len()).min_by_key(|index| node_count(&choices[*index])) {
            choices[..=fewest].rotate_right(1);
        }
        let size = |(node, offer): &Candidate| (!node.is_required).then_some((offer.cpus, offer.gpus));
        match pool.iter().filter_map(size).min() {
            smallest @ Some(_) if choices.is_empty() => {
                left_out.extend(pool.extract_if(.., |one| size(one) == smallest))
            }
            _ => return choices,
        }
    }
}

pub(super) fn node_count(runs: &[Run]) -> u64 {
    runs.iter().fold(0, |sum, run| sum.saturating_add(run.count))
}

/// What a job has yet to find.
#[derive(Clone, Copy)]
struct Need {
    nodes: Span,
    cpus: u64,
    /// The CPUs that the job may still take. Those that go with its GPUs can make it more than `cpus`.
    spare_cpus: u64,
    gpus: u64,
}

impl Need {
    fn is_met(&self) -> bool {
        self.nodes.wanted == 0 && self.cpus == 0 && self.gpus == 0
    }

    fn after(self, share: Offer, count: u64) -> Self {
        let less = |amount: u64, each: u64| amount.saturating_sub(each.saturating_mul(count));
        let Span { least, wanted, most } = self.nodes;
        Self {
            nodes: Span { least: less(least, 1), wanted: less(wanted, 1), most: less(most, 1) },
            cpus: less(self.cpus, share.cpus),
            spare_cpus: less(self.spare_cpus, share.cpus),
            gpus: less(self.gpus, share.gpus),
        }
    }

    /// What the job takes of the next node, if it takes the node. It leaves a core for each node that it still needs
    /// (`eval_nodes_cpus_to_use`).
    fn share(&self, (node, offer): Candidate, demand: &Demand) -> Option<Offer> {
        let is_last_and_short = self.nodes.most == 1 && offer.cpus < self.cpus;
        if self.nodes.most == 0 || !node.is_required && (self.is_met() || is_last_and_short) {
            return None;
        }
        let mut share = offer;
        let for_others = self.nodes.least.saturating_sub(1).saturating_mul(node.used_threads(demand));
        let room = self.spare_cpus.saturating_sub(for_others);
        if offer.cpus > room && !demand.exclusive && !demand.layout.spreads {
            let for_gpus = if offer.gpu_cpus > 0 && demand.release.has(Change::CpusPerGpuBoundTasks) {
                offer.gpu_cpus
            } else {
                gpu_cpus_on_each_node(demand)
            };
            share.cpus = room.max(demand.node_cpus).max(for_gpus);
            share.open_cpus = share.cpus.min(offer.cores.saturating_mul(node.threads));
        }
        // `gres_sched_add`.
        if demand.gpus_per_job() > 0 {
            if let Some(each) = demand.request.cpus_per_gpu.filter(|each| *each > 0).map(u64::from) {
                share.gpus = share.gpus.min(share.cpus / each).max(1);
                let for_tasks = share.tasks.min(demand.tasks.unwrap_or(1)).saturating_mul(demand.cpus_per_task);
                if share.gpus.saturating_mul(each) > for_tasks.max(demand.node_cpus) {
                    share.cpus = share.cpus.min(share.gpus.saturating_mul(each));
                }
            }
            if demand.release.has(Change::GpuOnEveryNode) {
                share.open_cpus = Some(share.cpus).filter(|cpus| *cpus >= demand.node_cpus)?;
            }
        }
        Some(share)
    }
}

/// `gres_select_util_job_min_cpu_node`.
fn gpu_cpus_on_each_node(demand: &Demand) -> u64 {
    let gpus = match (total(&demand.request.gpus_per_node), total(&demand.request.gpus_per_task)) {
        (0, 0) => 1,
        (0, each) => each.saturating_mul(demand.tasks_per_node.unwrap_or(0)),
        (gpus, _) => gpus,
    };
    gpus.saturating_mul(demand.cpus_per_gpu)
}

/// Takes nodes in order until the job has its nodes, CPUs and GPUs.
fn pick<'a>(order: &[Candidate<'a>], demand: &Demand, span: Span) -> Option<Vec<Run<'a>>> {
    let by_tasks = demand.tasks.zip(demand.tasks_per_node).map_or(1, |(tasks, each)| tasks.div_ceil(each));
    let nodes = Span { least: span.least.max(by_tasks), wanted: span.wanted.max(by_tasks), ..span };
    let for_gpus = demand.gpu_count_on(span.least).saturating_mul(demand.cpus_per_gpu);
    let spare_cpus = demand.least_cpus.max(for_gpus).max(gpu_cpus_on_each_node(demand).saturating_mul(nodes.wanted));
    let mut need = Need { nodes, cpus: demand.least_cpus, spare_cpus, gpus: demand.gpus_per_job() };
    let mut runs = Vec::new();
    for &candidate @ (node, _) in order {
        let mut left = node.available();
        while let Some(share) = need.share(candidate, demand).filter(|_| left > 0) {
            let count = largest(1, left, &|count| need.after(share, count - 1).share(candidate, demand) == Some(share));
            (need, left) = (need.after(share, count), left - count);
            runs.push(Run { node, share, count });
        }
        if node.is_required && left > 0 {
            return None;
        }
    }
    runs.sort_by_key(|run| run.node.index);
    (need.nodes.least == 0 && need.cpus == 0 && need.gpus == 0).then_some(runs)
}
