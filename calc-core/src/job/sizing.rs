//! What a job gets in one partition and what that costs an hour: the part of an answer that every QoS shares.

use super::demand::Demand;
use super::findings::Findings;
use super::node::{Node, nodes_of};
use super::placement::{Span, place};
use super::queue::Queue;
use super::rules::Cap;
use super::{MemoryRequest, Pricing, Range, Reason, misfit, partition_size};
use crate::cost::{self, Amounts, gpu_resource};
use crate::model::{Limit, QosFlag, Scope, Tariff, distinct};
use crate::text::counted;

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
    pub rate: Option<Range>,
    pub pricing: Option<Pricing>,
}

/// The most nodes that a QoS or account lets one job have.
pub(super) fn node_ceiling(caps: &[Cap]) -> u64 {
    let bounds = |cap: &&Cap| matches!(cap.scope, Scope::PerJob | Scope::PerUser | Scope::PerAccount | Scope::Total);
    let ceilings = caps.iter().filter(|cap| cap.resource == "nodes" && !cap.holder.is_partition()).filter(bounds);
    ceilings.map(|cap| cap.bound).min().unwrap_or(u64::MAX)
}

/// The numbers of nodes that the request and the caps leave open.
pub(super) fn span(queue: &Queue, demand: &Demand, caps: &[Cap]) -> Span {
    let partition = queue.partition.1;
    // PartitionMinNodes and PartitionMaxNodes lift these only for a job that gives --nodes.
    let own =
        |limit: Limit<u64>, flag| limit.value().filter(|_| demand.request.nodes.is_none() || !queue.qos_has(flag));
    let floor = own(partition.minimum.nodes, QosFlag::PartitionMinNodes).unwrap_or(1);
    let least = demand.min_nodes.max(floor.min(demand.max_nodes.unwrap_or(u64::MAX)));
    let spread = demand.max_nodes.or(demand.tasks).unwrap_or(u64::MAX);
    let ceiling = own(partition.per_job.nodes, QosFlag::PartitionMaxNodes).unwrap_or(u64::MAX).min(node_ceiling(caps));
    // A job that names too many nodes is placed all the same, so that the limit is what it is refused for.
    let most = spread.min(ceiling).max(least);
    // Slurm takes the top of a range, unless the job counts its GPUs in all, or asks only for a task on each node.
    let request = demand.request;
    let one_each = request.ntasks_per_node == Some(1) && request.ntasks.is_none();
    let takes_top = request.gpus_per_job.is_empty() && request.gpus_per_task.is_empty() && !one_each;
    Span { least, wanted: demand.max_nodes.filter(|_| takes_top).unwrap_or(least).clamp(least, most), most }
}

impl Sizing {
    pub fn new(queue: &Queue, demand: &Demand, span: Span) -> Self {
        let (cluster, partition) = (queue.cluster, queue.partition.1);
        let mut findings = Findings::default();
        let nodes = nodes_of(cluster, partition);
        let asked = demand.asked(span.least, nodes.first().and_then(|node| node.mem));
        let outcomes = place(&nodes, demand, span);
        if outcomes.is_empty() {
            misfit::explain(queue, &nodes, demand, span).into_iter().for_each(|reason| findings.reject(reason));
        }
        let of_request = partition_size::check(queue, &nodes, demand, &asked);
        let is_plainly_too_large = outcomes.is_empty() && !nodes.iter().any(|node| node.passes_first_look(demand));
        let likely = outcomes.first().unwrap_or(&asked).clone();
        let unknown = note_unpublished(&nodes, demand, likely.get("nodes"), &mut findings);
        note_growth(demand, &asked, &likely, &mut findings);

        let tariff = cluster.tariff_of(partition);
        let priced = if outcomes.is_empty() { with_each_gpu_type(&asked, &nodes) } else { outcomes.clone() };
        let can_price = |tariff: &&Tariff| {
            let charges_gpu_types = tariff.terms().any(|term| term.resource.starts_with("gpu:"));
            let types_known = |amounts: &Amounts| {
                let typed = amounts.gpu_types().filter(|(kind, _)| cluster.has_gpu_type(kind));
                typed.fold(0, |sum: u64, (_, count)| sum.saturating_add(count)) == amounts.get("gpus")
            };
            asked.gpu_types().all(|(kind, _)| cluster.has_gpu_type(kind) || cluster.gpu_types().is_empty())
                && (!charges_gpu_types || cluster.complete || priced.iter().all(types_known))
                && !tariff.terms().any(|term| unknown.contains(&term.resource.as_str()))
        };
        let rate = tariff.filter(can_price).and_then(|tariff| {
            let rates = priced.iter().map(|amounts| cost::rate(tariff, amounts));
            Some(Range { min: rates.clone().min()?, max: rates.max()? })
        });
        if rate.is_some_and(|rate| rate.min != rate.max) {
            findings.warn(price_varies(&priced));
        }
        let pricing = tariff
            .zip(priced.first())
            .filter(|_| rate.is_some())
            .map(|(tariff, amounts)| cost::breakdown(tariff, amounts));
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
            unknown,
            rate,
            pricing,
        }
    }
}

/// Limits count a job's GPUs as it asked for them, so an untyped request escapes typed caps and weights.
/// A job that takes whole nodes is held to all that they have.
fn as_checked(allocated: &Amounts, demand: &Demand) -> Amounts {
    if demand.exclusive {
        return allocated.clone();
    }
    let nodes = allocated.get("nodes");
    let mut amounts = Amounts::default().with("cpus", allocated.get("cpus"));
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

fn price_varies(outcomes: &[Amounts]) -> Reason {
    let types = distinct(outcomes.iter().flat_map(Amounts::gpu_types).map(|(kind, _)| kind));
    match types.first().filter(|_| types.len() > 1) {
        Some(kind) => {
            let message =
                format!("The rate depends on which GPUs the job gets. Name a type, such as {kind}, to fix it.");
            Reason::new("rate-varies", message).about("gres")
        }
        None => {
            Reason::new("rate-varies", "The rate depends on which nodes the job gets, and on how Slurm spreads it.")
        }
    }
}

fn note_unpublished(nodes: &[Node], demand: &Demand, count: u64, findings: &mut Findings) -> Vec<&'static str> {
    let (no_cpus, no_mem) = (nodes.iter().any(|node| node.cpus.is_none()), nodes.iter().any(|node| node.mem.is_none()));
    match (no_cpus, no_mem) {
        (true, _) => findings.skip("node size is not published"),
        (false, true) => findings.skip("node memory is not published"),
        (false, false) => {}
    }
    if count > 1 && nodes.iter().any(|node| node.count.is_none()) {
        findings.skip("the number of nodes is not published");
    }
    if !demand.request.gres.is_empty() && nodes.iter().any(|node| node.group.is_none()) {
        findings.skip("generic resources other than GPUs are not published");
    }
    if demand.request.tmp_disk.is_some()
        && nodes.iter().any(|node| node.group.is_none_or(|group| group.tmp_disk.is_none()))
    {
        findings.skip("local disk size is not published");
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
        && demand.min_cpus_per_node == 1
    {
        let why = match demand.max_mem_per_cpu {
            _ if demand.exclusive => "it takes whole nodes".into(),
            Some(cap) if demand.cpu_multiplier > 1 || given.get("mem") > cap.mib().saturating_mul(wanted) => {
                format!("each CPU comes with at most {cap}")
            }
            _ if demand
                .tasks_per_node
                .is_some_and(|each| each.saturating_mul(given.get("nodes")) > demand.tasks_on(given.get("nodes"))) =>
            {
                "--ntasks-per-node holds on every node".into()
            }
            _ if given.get("nodes") > demand.min_nodes => "it has one on each of its nodes".into(),
            _ => "Slurm hands out whole cores".into(),
        };
        let message = format!("The job gets {}, not {wanted}, because {why}.", counted(cpus, "CPU"));
        findings.warn(Reason::new("more-cpus", message).about("cpus-per-task"));
    }
}
