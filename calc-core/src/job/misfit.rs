//! Says why no nodes can hold a job.

use super::constraint::Constraint;
use super::demand::{Demand, total};
use super::node::Node;
use super::offer::Attempt;
use super::placement::{Span, has_features, node_count, place};
use super::queue::Queue;
use super::{Cause, MemoryRequest, NodeBound};
use crate::cost::gpu_resource;
use crate::units::Memory;

pub(super) fn explain(queue: &Queue, nodes: &[Node], demand: &Demand, span: Span) -> Vec<Cause> {
    if nodes.is_empty() {
        return vec![Cause::AllNodesExcluded(queue.partition_owner())];
    }
    let constraint = demand.request.constraint.as_deref().and_then(Constraint::parse);
    let alternatives = constraint.as_ref().map_or(1, Constraint::alternatives);
    let admitted = |node: &&Node| (0..alternatives).any(|choice| has_features(node, constraint.as_ref(), choice));
    let candidates: Vec<&Node> = nodes.iter().filter(admitted).collect();
    if candidates.is_empty() || nodes.iter().any(|node| node.is_required && !admitted(&node)) {
        return vec![Cause::NoNodeWithFeatures(queue.partition_owner())];
    }
    if !candidates.iter().any(|node| node.has_shape(demand)) {
        return vec![Cause::NoNodeOfShape(queue.partition_owner())];
    }
    let serves = |node: &Node| node.offer(demand, span.least, Attempt::Test).is_some();
    let mut reasons = match candidates.iter().find(|node| node.is_required && !serves(node)) {
        Some(named) => too_large_for_a_node(queue, &[named], demand),
        None => too_large_for_a_node(queue, &candidates, demand),
    };
    let usable = candidates.iter().filter(|node| serves(node));
    let available = usable.clone().fold(0, |sum: u64, node| sum.saturating_add(node.available()));
    let all = nodes.iter().fold(0, |sum: u64, node| sum.saturating_add(node.available()));
    if span.least > all || (span.least > available && available > 0) {
        let has = if available > 0 { available } else { all };
        let partition = queue.partition_owner();
        reasons.push(Cause::TooFewNodes { partition, asked: span.least, has, counts_suitable: has < all });
    }
    if reasons.is_empty() {
        reasons.push(too_large_in_all(queue, nodes, demand, span, available));
    }
    reasons
}

/// Each resource of which the job needs more on one node than any node has.
fn too_large_for_a_node(queue: &Queue, nodes: &[&Node], demand: &Demand) -> Vec<Cause> {
    let request = demand.request;
    let tasks = if demand.layout.overcommits { 1 } else { demand.tasks_on_fullest_node() };
    let most_nodes = demand.max_nodes.or(demand.tasks).unwrap_or(u64::MAX);
    let share = total(&request.gpus_per_job).div_ceil(most_nodes);
    let mut reasons = Vec::new();
    // `sizes` gives what the job needs of a node and what that node has; the nearest miss is named.
    let mut check = |resource: &str, sizes: &dyn Fn(&Node) -> (u64, u64)| {
        let measured = nodes.iter().map(|node| (*node, sizes(node)));
        let nearest = measured.min_by_key(|(_, (needs, has))| needs.saturating_sub(*has));
        if let Some((node, (needs, has))) = nearest.filter(|(_, (needs, has))| needs > has) {
            reasons.push(too_small(queue, node, demand, resource, needs, has));
        }
    };
    let gpus = |node: &Node| node.gpus_for(demand, tasks, share);
    check("cpus", &|node| (cpus_needed(node, demand, tasks, gpus(node)), node.usable_cpus(demand)));
    check("mem", &|node| (mem_needed(node, demand, tasks, gpus(node)), node.mem.unwrap_or(u64::MAX)));
    let per_node = request.gpus_per_node.iter().map(|gpus| (gpus, u64::from(gpus.count)));
    let per_task = request.gpus_per_task.iter().map(|gpus| (gpus, u64::from(gpus.count).saturating_mul(tasks)));
    let per_job = request.gpus_per_job.iter().map(|gpus| (gpus, u64::from(gpus.count).div_ceil(most_nodes)));
    for (gpus, needs) in per_node.chain(per_task).chain(per_job) {
        let kind = gpus.kind.as_deref();
        check(&kind.map_or("gpus".into(), gpu_resource), &|node| (needs, node.gpu_count(kind)));
    }
    for (name, needs) in request.gres.iter() {
        check(name, &|node| (*needs, node.gres_count(name)));
    }
    if let Some(needs) = request.tmp_disk {
        check("tmp_disk", &|node| {
            (needs.mib(), node.group.and_then(|group| group.tmp_disk).map_or(u64::MAX, Memory::mib))
        });
    }
    reasons
}

/// With the threads that the job leaves idle, and the rest of each core or node.
fn cpus_needed(node: &Node, demand: &Demand, tasks: u64, gpus: u64) -> u64 {
    let for_gpus = if demand.request.wants_gpus() { gpus.saturating_mul(demand.cpus_per_gpu) } else { 0 };
    let cpus = tasks.saturating_mul(demand.cpus_per_task).max(for_gpus).max(demand.node_cpus);
    let with_idle = match node.used_threads(demand) {
        used if used < node.threads => cpus.div_ceil(used).saturating_mul(node.threads),
        _ => cpus,
    };
    with_idle.max(node.cpus.filter(|_| demand.exclusive).unwrap_or(0))
}

/// Memory per GPU replaces the default per CPU only as a job starts.
fn mem_needed(node: &Node, demand: &Demand, tasks: u64, gpus: u64) -> u64 {
    let cpus = cpus_needed(node, demand, tasks, gpus).div_ceil(node.threads).saturating_mul(node.threads);
    let plain = Demand { memory: demand.plain_memory, ..demand.clone() };
    let [own, plain] = [demand, &plain].map(|demand| node.mem_for(demand, cpus, gpus).unwrap_or(0));
    let with_gpus =
        demand.mem_per_gpu.filter(|_| node.reserves_memory).map_or(0, |each| each.mib().saturating_mul(gpus));
    own.max(plain).max(with_gpus).max(demand.named_memory())
}

fn too_small(queue: &Queue, node: &Node, demand: &Demand, resource: &str, needs: u64, has: u64) -> Cause {
    let bound = match node.name {
        _ if resource == "cpus" && Some(has) != node.cpus => {
            if has == node.cpu_cap(demand) {
                NodeBound::CpuCap
            } else {
                NodeBound::SocketCap
            }
        }
        Some(name) => NodeBound::Group(name.into()),
        None => NodeBound::Partition,
    };
    let also_needs = match (resource, demand.memory, demand.plain_default) {
        ("mem", Some(MemoryRequest::PerGpu(_)), Some(MemoryRequest::PerCpu(each))) => Some(each),
        _ => None,
    };
    Cause::NodeTooSmall { partition: queue.partition_owner(), bound, resource: resource.into(), needs, has, also_needs }
}

/// Each amount fits some node, but not all of them together or not on the nodes allowed.
fn too_large_in_all(queue: &Queue, nodes: &[Node], demand: &Demand, span: Span, available: u64) -> Cause {
    let unbounded = place(nodes, demand, Span { most: u64::MAX, ..span }, Attempt::Test);
    if let Some(needs) = unbounded.iter().map(|runs| node_count(runs)).min() {
        return Cause::NeedsMoreNodes { needs, most: span.most };
    }
    if available > 0 {
        let asked = demand.asked(span.least, None);
        let resources = ["cpus", "mem", "gpus"].into_iter().filter(|resource| asked.get(resource) > 0);
        let resources = resources
            .filter(|resource| *resource != "mem" || !matches!(demand.memory, Some(MemoryRequest::PerNode(_))));
        let asked = resources.map(|resource| (resource, asked.get(resource))).collect();
        return Cause::TooFewSuitableNodes { partition: queue.partition_owner(), asked };
    }
    Cause::NoSuitableNode(queue.partition_owner())
}
