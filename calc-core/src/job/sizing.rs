//! What a job gets in one partition and what that costs an hour: the part of an answer that every QoS shares.

use super::demand::Demand;
use super::findings::Findings;
use super::node::{Node, nodes_of};
use super::placement::Span;
use super::queue::Queue;
use super::rating::Rating;
use super::rules::Cap;
use super::{Caution, Gap, Growth, MemoryRequest};
use super::{node_list, outcomes, partition_size};
use crate::cost::{self, Amounts, Resource, gpu_resource};
use crate::model::{Change, Limit, QosFlag, Scope, distinct};

pub(super) struct Sizing {
    /// What is found before any node is chosen.
    pub of_request: Findings,
    /// What is found on choosing nodes.
    pub of_nodes: Findings,
    /// True if no node has the CPUs, memory or disk that the job names for one node.
    pub is_plainly_too_large: bool,
    /// The totals that sbatch checks.
    pub asked: Amounts,
    /// What the job is given, most likely first; what it asks for if no nodes can hold it.
    pub likely: Amounts,
    /// Each possible allocation as the scheduler's limits see it. Empty if no nodes can hold the job.
    pub checked: Vec<Amounts>,
    /// Resources of which the job takes a whole node's worth, where that is not published.
    pub unknown: Vec<&'static str>,
    /// True if the job takes all of some resource of a node whose size is not published.
    pub gets_more: bool,
    pub rating: Rating,
}

/// The most nodes that a QoS or account lets one job have.
pub(super) fn node_ceiling(caps: &[Cap]) -> u64 {
    let bounds = |cap: &&Cap| matches!(cap.scope, Scope::PerJob | Scope::PerUser | Scope::PerAccount | Scope::Total);
    let ceilings = caps.iter().filter(|cap| cap.resource == "nodes" && !cap.holder.is_partition()).filter(bounds);
    ceilings.map(|cap| cap.bound).min().unwrap_or(u64::MAX)
}

/// The numbers of nodes that the request and the caps leave open (`get_node_cnts`).
pub(super) fn span(queue: &Queue, demand: &Demand, caps: &[Cap]) -> Span {
    let partition = queue.partition.1;
    // PartitionMinNodes and PartitionMaxNodes lift these only for a job that gives --nodes.
    let own =
        |limit: Limit<u64>, flag| limit.value().filter(|_| demand.request.nodes.is_none() || !queue.qos_has(flag));
    let floor = own(partition.minimum.nodes, QosFlag::PartitionMinNodes).unwrap_or(1);
    let least = demand.min_nodes.max(floor.min(demand.max_nodes.unwrap_or(u64::MAX)));
    // With tasks per node, the releases between these two do not keep a job to a node for each task.
    let may_spread = demand.release.has(Change::ControllerCountsTasks) && !demand.release.has(Change::NodesWithinTasks);
    let is_open = may_spread && demand.tasks_per_node.is_some() && !demand.layout.spreads;
    let spread = demand.max_nodes.or(demand.tasks.filter(|_| !is_open)).unwrap_or(u64::MAX);
    let ceiling = own(partition.per_job.nodes, QosFlag::PartitionMaxNodes).unwrap_or(u64::MAX).min(node_ceiling(caps));
    // A job that names too many nodes is placed all the same, so that the limit is what it is refused for.
    let most = spread.min(ceiling).max(least);
    // Slurm takes the top of a range, unless the job counts its GPUs in all. 22.05 also takes the bottom for a job
    // that asks only for a task on each node (the recordings of the random clusters).
    let request = demand.request;
    let one_each = request.ntasks_per_node == Some(1)
        && request.ntasks.is_none()
        && !demand.release.has(Change::ControllerCountsTasks);
    let takes_top = demand.gpus_per_job() == 0 && !one_each && !demand.layout.takes_fewest_nodes;
    let top = demand.max_nodes.or(demand.tasks.filter(|_| demand.layout.spreads));
    Span { least, wanted: top.filter(|_| takes_top).unwrap_or(least).clamp(least, most), most }
}

impl Sizing {
    /// The most of each resource over the possible allocations, less those that are not known.
    pub fn largest(&self) -> Option<Amounts> {
        let most = |resource| self.checked.iter().filter_map(|amounts| amounts.known(resource)).max();
        let known = ["nodes", "cpus", "mem", "gpus"].into_iter().filter(|resource| !self.unknown.contains(resource));
        let amounts = known.filter_map(|resource| Some((resource, most(resource)?)));
        (!self.checked.is_empty())
            .then(|| amounts.fold(Amounts::default(), |all, (name, amount)| all.with(name, amount)))
    }

    pub fn new(queue: &Queue, demand: &Demand, span: Span) -> Self {
        let (cluster, partition) = (queue.cluster, queue.partition.1);
        let mut findings = Findings::default();
        let all = nodes_of(cluster, queue.partition);
        let asked = demand.asked(span.least, all.first().and_then(|node| node.mem));
        let asked = asked.with_cores(all.first().map_or(1, |node| node.threads));
        let of_request = partition_size::check(queue, &all, demand, &asked);
        let nodes = node_list::apply(&all, demand);
        let outcomes = outcomes::of(queue, &nodes, demand, span, &mut findings);
        let is_plainly_too_large = outcomes.is_empty() && !nodes.iter().any(|node| node.passes_first_look(demand));
        let likely = outcomes.first().unwrap_or(&asked).clone();
        let unknown = note_unpublished(&nodes, demand, likely.get("nodes"), &mut findings);
        note_growth(demand, &asked, &likely, &mut findings);

        let tariff = cluster.tariff_of(partition);
        let priced = if outcomes.is_empty() { with_each_gpu_type(&asked, &nodes) } else { outcomes.clone() };
        let whole_gpus = demand.exclusive && nodes.iter().any(|node| node.group.is_none() && !node.gpus.is_empty());
        let is_unknown = |resource: &str| {
            unknown.contains(&if resource == "cores" { "cpus" } else { resource })
                || whole_gpus && Resource(resource).is_gpu()
        };
        let rating = Rating::new(queue, &asked, &priced, !outcomes.is_empty(), &is_unknown);
        if rating.rate.is_ok_and(|rate| rate.min != rate.max) {
            findings.warn(price_varies(&priced));
        }
        // Slurm's own `billing`, which limits count, knows only the partition's weights.
        let billed = |amounts: Amounts| match tariff {
            Some(tariff) => {
                let billing = cost::rate(tariff, &amounts).floor();
                amounts.with("billing", billing)
            }
            None => amounts,
        };
        let checked = distinct(outcomes.iter().map(|amounts| billed(as_checked(amounts, demand))));
        Self {
            of_request,
            of_nodes: findings,
            is_plainly_too_large,
            asked: billed(asked),
            likely,
            checked,
            gets_more: !unknown.is_empty(),
            unknown,
            rating,
        }
    }
}

/// Limits count a job's GPUs as it asked for them, so an untyped request escapes typed caps and weights.
/// A job that takes whole nodes is held to all that they have (`select_nodes`; the recordings of `budget`).
fn as_checked(allocated: &Amounts, demand: &Demand) -> Amounts {
    if demand.exclusive {
        return allocated.clone();
    }
    let nodes = allocated.get("nodes");
    let mut amounts = Amounts::default().with("cpus", allocated.get("cpus")).with("cores", allocated.get("cores"));
    if let Some(mem) = allocated.known("mem") {
        amounts.add("mem", mem);
    }
    demand.gpus_on(nodes).for_each(|(kind, count)| amounts.add_gpus(kind, count));
    demand.add_other_resources(&mut amounts, nodes);
    amounts
}

/// A job that no nodes can hold is still priced, for each type that its untyped GPUs might have.
fn with_each_gpu_type(asked: &Amounts, nodes: &[Node]) -> Vec<Amounts> {
    let types = distinct(nodes.iter().flat_map(|node| &node.gpus).filter_map(|(kind, _)| *kind));
    if asked.get("gpus") == 0 || asked.gpu_types().next().is_some() || types.is_empty() {
        return vec![asked.clone()];
    }
    types.iter().map(|kind| asked.clone().with(&gpu_resource(kind), asked.get("gpus"))).collect()
}

fn price_varies(outcomes: &[Amounts]) -> Caution {
    let types = distinct(outcomes.iter().flat_map(Amounts::gpu_types).map(|(kind, _)| kind));
    Caution::RateVaries(types.first().filter(|_| types.len() > 1).map(|kind| (*kind).into()))
}

fn note_unpublished(nodes: &[Node], demand: &Demand, count: u64, findings: &mut Findings) -> Vec<&'static str> {
    let (no_cpus, no_mem) = (nodes.iter().any(|node| node.cpus.is_none()), nodes.iter().any(|node| node.mem.is_none()));
    match (no_cpus, no_mem) {
        (true, _) => findings.skip(Gap::NodeSize),
        (false, true) => findings.skip(Gap::NodeMemory),
        (false, false) => {}
    }
    if count > 1 && nodes.iter().any(|node| node.count.is_none()) {
        findings.skip(Gap::NodeCount);
    }
    let layout = demand.layout;
    let names_sockets = layout.sockets.or(layout.cores_per_socket).or(layout.tasks_per_socket).is_some();
    if names_sockets && nodes.iter().any(|node| node.sockets.is_none()) {
        findings.skip(Gap::Sockets);
    }
    if !demand.request.gres.is_empty() && nodes.iter().any(|node| node.group.is_none()) {
        findings.skip(Gap::OtherResources);
    }
    if demand.request.tmp_disk.is_some()
        && nodes.iter().any(|node| node.group.is_none_or(|group| group.tmp_disk.is_none()))
    {
        findings.skip(Gap::LocalDisk);
    }
    let whole_cpus = demand.exclusive && no_cpus;
    let follows_cpus = whole_cpus && matches!(demand.memory, Some(MemoryRequest::PerCpu(_)));
    let whole_mem = follows_cpus || (demand.wants_all_memory() && no_mem);
    [("cpus", whole_cpus), ("mem", whole_mem)]
        .into_iter()
        .filter(|(_, unknown)| *unknown)
        .map(|(name, _)| name)
        .collect()
}

/// A job is charged and limited for what it gets, so it should know when that is more than it asked for.
fn note_growth(demand: &Demand, asked: &Amounts, given: &Amounts, findings: &mut Findings) {
    let (wanted, cpus) = (asked.get("cpus"), given.get("cpus"));
    if cpus > wanted
        && given.get("nodes") == asked.get("nodes")
        && demand.cpus_per_gpu == 0
        && demand.request.min_cpus_per_node.is_none()
    {
        let because = match demand.max_mem_per_cpu {
            _ if demand.exclusive => Growth::WholeNodes,
            Some(cap)
                if demand.memory != demand.request.memory.or(demand.memory)
                    || asked.get("mem") > cap.mib().saturating_mul(wanted) =>
            {
                Growth::MemoryPerCpu(cap)
            }
            _ if demand
                .tasks_per_node
                .is_some_and(|each| each.saturating_mul(given.get("nodes")) > demand.tasks_on(given.get("nodes"))) =>
            {
                Growth::TasksPerNode
            }
            _ if given.get("nodes") > demand.min_nodes => Growth::OneOnEachNode,
            _ => Growth::WholeCores,
        };
        findings.warn(Caution::MoreCpus { asked: wanted, given: cpus, because });
    }
}
