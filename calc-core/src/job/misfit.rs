//! Says why no nodes can hold a job.

use super::constraint::Constraint;
use super::demand::{Demand, total};
use super::node::Node;
use super::placement::{Span, has_features, place};
use super::queue::Queue;
use super::{MemoryRequest, Reason};
use crate::cost::{Resource, gpu_resource};
use crate::text::{counted, listed};
use crate::units::Memory;

pub(super) fn explain(queue: &Queue, nodes: &[Node], demand: &Demand, span: Span) -> Vec<Reason> {
    let place_name = queue.partition_label();
    let constraint = demand.request.constraint.as_deref().and_then(Constraint::parse);
    let alternatives = constraint.as_ref().map_or(1, Constraint::alternatives);
    let admitted = |node: &&Node| (0..alternatives).any(|choice| has_features(node, constraint.as_ref(), choice));
    let candidates: Vec<&Node> = nodes.iter().filter(admitted).collect();
    if candidates.is_empty() {
        let message = format!("{place_name} has no node with the features asked for.");
        return vec![Reason::new("no-such-node", message).about("constraint")];
    }
    let mut reasons = too_large_for_a_node(queue, &candidates, demand);
    let usable = candidates.iter().filter(|node| node.room(demand).is_some());
    let available = usable.clone().fold(0, |sum: u64, node| sum.saturating_add(node.available()));
    let all = nodes.iter().fold(0, |sum: u64, node| sum.saturating_add(node.available()));
    if span.least > all || (span.least > available && available > 0) {
        let has = if available > 0 { available } else { all };
        let which = if has < all { " that can hold this job" } else { "" };
        let message = format!("{place_name} has {}{which}; the job asks for {}.", counted(has, "node"), span.least);
        let limit = format!("partitions.{}.nodes", queue.partition.0);
        reasons.push(Reason::new("too-few-nodes", message).about("nodes").breaking(
            limit,
            span.least.into(),
            has.into(),
            "nodes",
        ));
    }
    if let (Some(MemoryRequest::PerGpu(_)), Some(MemoryRequest::PerCpu(each))) = (demand.memory, demand.plain_default) {
        for reason in reasons.iter_mut().filter(|reason| reason.option == Some("mem")) {
            reason.message +=
                &format!(" A node must also have the default {each} for each CPU, unless the job gives --mem.");
        }
    }
    if reasons.is_empty() {
        reasons.push(too_large_in_all(queue, nodes, demand, span, available));
    }
    reasons
}

/// Each resource of which the job needs more on one node than any node has.
fn too_large_for_a_node(queue: &Queue, nodes: &[&Node], demand: &Demand) -> Vec<Reason> {
    let request = demand.request;
    let tasks = demand.tasks_on_fullest_node();
    let most_nodes = demand.max_nodes.or(demand.tasks).unwrap_or(u64::MAX);
    let share = total(&request.gpus_per_job).div_ceil(most_nodes);
    let mut reasons = Vec::new();
    // `sizes` gives what the job needs of a node and what that node has; the nearest miss is named.
    let mut check = |resource: &str, sizes: &dyn Fn(&Node) -> (u64, u64)| {
        let measured = nodes.iter().map(|node| (*node, sizes(node)));
        let nearest = measured.min_by_key(|(_, (needs, has))| needs.saturating_sub(*has));
        if let Some((node, (needs, has))) = nearest.filter(|(_, (needs, has))| needs > has) {
            reasons.push(too_small(queue, node, Resource(resource), needs, has));
        }
    };
    let gpus = |node: &Node| node.gpus_for(demand, tasks, share);
    check("cpus", &|node| node.cpus_needed_and_open(demand, tasks, gpus(node)));
    check("mem", &|node| (node.mem_needed(demand, tasks, gpus(node)), node.mem.unwrap_or(u64::MAX)));
    let per_node = request.gpus_per_node.iter().map(|gpus| (gpus, u64::from(gpus.count)));
    let per_task = request.gpus_per_task.iter().map(|gpus| (gpus, u64::from(gpus.count).saturating_mul(tasks)));
    let per_job = request.gpus_per_job.iter().map(|gpus| (gpus, u64::from(gpus.count).div_ceil(most_nodes)));
    for (gpus, needs) in per_node.chain(per_task).chain(per_job) {
        let kind = gpus.kind.as_deref();
        check(&kind.map_or("gpus".into(), gpu_resource), &|node| (needs, node.gpu_count(kind)));
    }
    for (name, needs) in request.gres.iter() {
        check(name, &|node| (*needs, node.group.map_or(u64::MAX, |group| group.gres.get(name).copied().unwrap_or(0))));
    }
    if let Some(needs) = request.tmp_disk {
        check("tmp_disk", &|node| {
            (needs.mib(), node.group.and_then(|group| group.tmp_disk).map_or(u64::MAX, Memory::mib))
        });
    }
    reasons
}

fn too_small(queue: &Queue, node: &Node, resource: Resource, needs: u64, has: u64) -> Reason {
    let place_name = queue.partition_label();
    let message = match has {
        0 if resource.is_gpu() => {
            let kind = resource.0.strip_prefix("gpu:").map(|kind| format!("{kind} ")).unwrap_or_default();
            format!("{place_name} has no {kind}GPUs.")
        }
        _ => format!(
            "{place_name} offers at most {} on one node; the job needs {}, which is {} too {}.",
            resource.amount(has),
            resource.quantity(needs),
            resource.quantity(needs - has),
            if resource.unit() == "MiB" { "much" } else { "many" },
        ),
    };
    let key = if resource.is_gpu() { "gpus" } else { resource.0 };
    let limit = match node.name {
        _ if key == "cpus" && Some(has) != node.cpus => format!("partitions.{}.per_node.cpus", queue.partition.0),
        Some(name) => format!("nodes.{name}.{key}"),
        None => format!("partitions.{}.{key}", queue.partition.0),
    };
    Reason::new("node-too-small", message).about(resource.option()).breaking(
        limit,
        needs.into(),
        has.into(),
        resource.unit(),
    )
}

/// Each amount fits some node, but not all of them together or not on the nodes allowed.
fn too_large_in_all(queue: &Queue, nodes: &[Node], demand: &Demand, span: Span, available: u64) -> Reason {
    let place_name = queue.partition_label();
    let unbounded = place(nodes, demand, Span { most: u64::MAX, ..span });
    if let Some(needs) = unbounded.iter().map(|amounts| amounts.get("nodes")).min() {
        let message = format!("The job needs {} here, and may have at most {}.", counted(needs, "node"), span.most);
        return Reason::new("needs-more-nodes", message).about("nodes");
    }
    if available > 0 {
        let asked = demand.asked(span.least, None);
        let resources = ["cpus", "mem", "gpus"].into_iter().filter(|resource| asked.get(resource) > 0);
        let resources = resources
            .filter(|resource| *resource != "mem" || !matches!(demand.memory, Some(MemoryRequest::PerNode(_))));
        let amounts: Vec<_> = resources.map(|resource| Resource(resource).amount(asked.get(resource))).collect();
        let message = format!("{place_name} has too few suitable nodes for {}.", listed(&amounts, "and"));
        return Reason::new("too-few-nodes", message).about("ntasks");
    }
    Reason::new("no-such-node", format!("{place_name} has no node with all that the job needs together."))
        .about("partition")
}
