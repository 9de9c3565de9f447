//! The nodes that a job may get on an idle cluster, and what it is allocated on them.

use super::MemoryRequest;
use super::constraint::Constraint;
use super::demand::{Demand, total};
use super::node::{Node, Room};
use crate::cost::Amounts;
use crate::model::distinct;

/// How many nodes a job may have, once the partition and QoS have had their say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Span {
    pub least: u64,
    /// Slurm takes this many if it can: the top of a range such as `--nodes=1-8`.
    pub wanted: u64,
    pub most: u64,
}

type Offer<'a> = (&'a Node<'a>, Room);

/// So many nodes of one group.
type Run<'a> = (Offer<'a>, u64);

/// Each allocation that the job may get, the most likely first. Empty if no nodes can hold it.
pub(super) fn place(nodes: &[Node], demand: &Demand, span: Span) -> Vec<Amounts> {
    let constraint = demand.request.constraint.as_deref().and_then(Constraint::parse);
    let alternatives = constraint.as_ref().map_or(1, Constraint::alternatives);
    let on_alternative = |alternative| {
        let admitted = nodes.iter().filter(|node| has_features(node, constraint.as_ref(), alternative));
        let offers: Vec<Offer> = admitted.filter_map(|node| Some((node, node.room(demand)?))).collect();
        Some(place_by_weight(&offers, demand, span)).filter(|outcomes| !outcomes.is_empty())
    };
    (0..alternatives).find_map(on_alternative).unwrap_or_default()
}

pub(super) fn has_features(node: &Node, constraint: Option<&Constraint>, alternative: usize) -> bool {
    let features = node.group.and_then(|group| group.features.as_deref());
    constraint.zip(features).is_none_or(|(constraint, features)| constraint.admits(features, alternative))
}

/// Slurm turns to heavier nodes only when the lighter ones cannot hold the job.
fn place_by_weight(offers: &[Offer], demand: &Demand, span: Span) -> Vec<Amounts> {
    let mut pool: Vec<Offer> = Vec::new();
    let mut lighter = None;
    while let Some(weight) = offers.iter().map(|(node, _)| node.weight()).filter(|weight| Some(*weight) > lighter).min()
    {
        lighter = Some(weight);
        pool.extend(offers.iter().filter(|(node, _)| node.weight() == weight));
        let enough = pool.iter().fold(0, |sum: u64, (node, _)| sum.saturating_add(node.available())) >= span.wanted;
        if enough || pool.len() == offers.len() {
            let outcomes = place_in_pool(&pool, demand, span);
            if !outcomes.is_empty() {
                return outcomes;
            }
        }
    }
    Vec::new()
}

/// Among nodes of one weight Slurm's choice is not predictable, so each group is tried first in turn.
/// If that takes too many nodes, the smallest are left out, down to as few as the job needs.
fn place_in_pool(pool: &[Offer], demand: &Demand, span: Span) -> Vec<Amounts> {
    let mut pool = pool.to_vec();
    let mut left_out: Vec<Offer> = Vec::new();
    loop {
        let led_by = |leader: usize| {
            let mut order = pool.clone();
            let start = pool.iter().position(|(node, _)| node.weight() == pool[leader].0.weight())?;
            order[start..=leader].rotate_right(1);
            order.extend(left_out.iter().rev());
            pick(&order, demand, span)
        };
        let mut outcomes = distinct((0..pool.len()).filter_map(led_by).flat_map(|runs| allocations(&runs, demand)));
        // Slurm prefers the group that needs the fewest nodes.
        if let Some(fewest) = (0..outcomes.len()).min_by_key(|index| outcomes[*index].get("nodes")) {
            outcomes[..=fewest].rotate_right(1);
        }
        let size = |(_, room): &Offer| (room.tasks, room.gpus);
        match pool.iter().map(size).min() {
            Some(smallest) if outcomes.is_empty() => {
                left_out.extend(pool.extract_if(.., |offer| size(offer) == smallest))
            }
            _ => return outcomes,
        }
    }
}

/// Takes nodes in order until the job has its nodes, tasks and GPUs.
fn pick<'a>(order: &[Offer<'a>], demand: &Demand, span: Span) -> Option<Vec<Run<'a>>> {
    let (mut tasks, mut gpus) = (demand.tasks.unwrap_or(0), total(&demand.request.gpus_per_job));
    let mut taken: u64 = 0;
    let mut runs = Vec::new();
    for &(node, room) in order {
        let needed =
            tasks.div_ceil(room.tasks).max(gpus.div_ceil(room.gpus.max(1))).max(span.wanted.saturating_sub(taken));
        let count = needed.min(node.available());
        if count > 0 {
            tasks = tasks.saturating_sub(count.saturating_mul(room.tasks));
            gpus = gpus.saturating_sub(count.saturating_mul(room.gpus));
            taken = taken.saturating_add(count);
            runs.push(((node, room), count));
        }
    }
    (tasks == 0 && gpus == 0 && (span.least..=span.most).contains(&taken)).then_some(runs)
}

/// Deals out tasks or GPUs: the least to each node while they last, then filling each node in turn.
struct Dealer {
    least: u64,
    /// The nodes that have yet to get the least.
    waiting: u64,
    spare: u64,
}

impl Dealer {
    fn new(total: u64, nodes: u64, least: u64) -> Self {
        Self { least, waiting: total.min(nodes), spare: total.saturating_sub(nodes.saturating_mul(least)) }
    }

    /// What the next node gets, and how many nodes in a row get the same.
    fn peek(&self, room: u64) -> (u64, u64) {
        let extra = room.saturating_sub(self.least).min(self.spare);
        match (self.waiting, extra) {
            (0, _) => (0, u64::MAX),
            (waiting, 0) => (self.least, waiting),
            _ => (self.least + extra, self.spare / extra),
        }
    }

    fn deal(&mut self, each: u64, nodes: u64) {
        self.waiting = self.waiting.saturating_sub(nodes);
        self.spare = self.spare.saturating_sub(each.saturating_sub(self.least).saturating_mul(nodes));
    }
}

/// Across nodes, the CPUs that Slurm adds for memory are irregular, so both extremes are given.
fn allocations(runs: &[Run], demand: &Demand) -> Vec<Amounts> {
    let full = allocate(runs, demand);
    let later_nodes = full.get("nodes").saturating_sub(1);
    let other = match demand.memory {
        _ if later_nodes == 0 || demand.exclusive => None,
        // The first node takes its fill, which can leave each later one only the CPUs that it was asked for.
        Some(MemoryRequest::PerCpu(each)) if demand.cpu_multiplier > 1 && demand.tasks.is_some() => {
            let added = demand.cpus_per_task - demand.cpus_per_task / demand.cpu_multiplier;
            let lost = added.saturating_mul(demand.least_tasks_per_node()).saturating_mul(later_nodes);
            let (cpus, mem) = (
                full.get("cpus").saturating_sub(lost),
                full.get("mem").saturating_sub(lost.saturating_mul(each.mib())),
            );
            Some(full.clone().with("cpus", cpus).with("mem", mem))
        }
        _ if demand.cpus_per_task > 1 => {
            let unrounded = allocate(runs, &Demand { rounds_floor_down: false, ..demand.clone() });
            if let [((node, _), nodes)] = runs
                && let Some(cpus) = node.cpus_at_floor(demand, *nodes)
            {
                return cpus.map(|cpus| full.clone().with("cpus", cpus)).into();
            }
            Some(unrounded)
        }
        _ => None,
    };
    std::iter::once(full).chain(other).collect()
}

fn allocate(runs: &[Run], demand: &Demand) -> Amounts {
    let nodes = runs.iter().fold(0, |sum: u64, (_, count)| sum.saturating_add(*count));
    let least = runs.iter().map(|((node, room), _)| node.tasks_in_floor(demand).min(room.tasks)).min().unwrap_or(1);
    let mut tasks = Dealer::new(demand.tasks_on(nodes).max(nodes), nodes, least);
    let mut shares = Dealer::new(total(&demand.request.gpus_per_job), nodes, 1);
    let mut amounts = Amounts::default();
    for &((node, room), mut left) in runs {
        while left > 0 {
            let ((own_tasks, same_tasks), (share, same_share)) = (tasks.peek(room.tasks), shares.peek(room.gpus));
            let count = left.min(same_tasks).min(same_share);
            let gpus = node.gpus_for(demand, own_tasks, share);
            let cpus = node.cpus_for(demand, own_tasks, gpus);
            amounts.add("cpus", cpus.saturating_mul(count));
            if let Some(mem) = node.mem_for(demand, cpus, gpus) {
                amounts.add("mem", mem.saturating_mul(count));
            }
            add_gpus(&mut amounts, node, demand, gpus, count);
            tasks.deal(own_tasks, count);
            shares.deal(share, count);
            left -= count;
        }
    }
    demand.add_other_resources(&mut amounts, nodes);
    amounts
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
