//! What sbatch holds against a partition's size and its limits on one node, before any node is chosen
//! (`_part_access_check`, `_valid_pn_min_mem`).

use super::demand::Demand;
use super::findings::Findings;
use super::node::Node;
use super::queue::Queue;
use super::{Cause, Caution, MemoryRequest, node_list};
use crate::cost::Amounts;
use crate::model::Change;

pub(super) fn check(queue: &Queue, nodes: &[Node], demand: &Demand, asked: &Amounts) -> Findings {
    let mut findings = Findings::default();
    let sum = |each: &dyn Fn(&Node) -> u64| nodes.iter().fold(0, |sum: u64, node| sum.saturating_add(each(node)));
    let all_nodes = sum(&|node| node.available());
    let all_cpus = sum(&|node| node.available().saturating_mul(node.all_cpus()))
        .min(sum(&|node| node.available().saturating_mul(node.node_cap)));
    let short = [("nodes", all_nodes), ("cpus", all_cpus)];
    if let Some((resource, has)) = short.into_iter().find(|(resource, has)| asked.get(resource) > *has) {
        let cause =
            Cause::PartitionTooSmall { partition: queue.partition_owner(), resource, asked: asked.get(resource), has };
        findings.over_limit(queue.partition_refuses(), cause);
    }
    if (1..asked.get("nodes")).contains(&asked.get("gpus")) && asked.get("nodes") > demand.min_nodes {
        findings.reject(Cause::TooFewGpusForNodes { partition: queue.partition_owner(), nodes: asked.get("nodes") });
    }
    if demand.tasks.is_some_and(|tasks| tasks < asked.get("nodes")) && demand.release.has(Change::ControllerCountsTasks)
    {
        findings.reject(Cause::TooFewTasksForNodes { partition: queue.partition_owner(), nodes: asked.get("nodes") });
    }
    if let Some(name) = node_list::outside(nodes, demand) {
        findings.reject(Cause::NodeNotInPartition { partition: queue.partition_owner(), name: name.into() });
    }
    let scheduler = &queue.cluster.scheduler;
    if let Some((tasks, allowed)) =
        demand.tasks_per_node.zip(scheduler.max_tasks_per_node).filter(|(tasks, allowed)| tasks > allowed)
    {
        findings.warn(Caution::TooManyTasks { tasks, allowed });
    }
    let partition = queue.partition.1;
    let own = partition.per_node.mem.value();
    let cap = own.or(scheduler.max_mem_per_node.filter(|_| partition.max_mem_per_cpu.is_none()));
    if let Some((cap, mem)) = cap.zip(mem_per_node(nodes, demand)).filter(|(cap, mem)| *mem > cap.mib()) {
        let (partition, is_own) = (queue.partition_owner(), own.is_some());
        let cause = Cause::OverNodeMemory { partition, is_own, asked: mem, allowed: cap.mib() };
        findings.over_limit(queue.partition_refuses(), cause);
    }
    findings
}

/// What MaxMemPerNode counts: the tasks that a node must hold. `--mem=0` is the partition's first node, and memory per
/// GPU escapes it.
fn mem_per_node(nodes: &[Node], demand: &Demand) -> Option<u64> {
    let cpus = demand.tasks_on_fullest_node().saturating_mul(demand.cpus_per_task).max(demand.node_cpus);
    let whole = nodes.iter().filter_map(|node| node.cpus).max().filter(|_| demand.exclusive);
    match demand.plain_memory? {
        MemoryRequest::PerNode(all) | MemoryRequest::PerCpu(all) if all.mib() == 0 => nodes.first()?.mem,
        MemoryRequest::PerNode(each) => Some(each.mib()),
        MemoryRequest::PerCpu(each) => Some(each.mib().saturating_mul(whole.unwrap_or(cpus))),
        MemoryRequest::PerGpu(_) => None,
    }
}
