//! What sbatch holds against a partition's size and its limits on one node, before any node is chosen.

use super::demand::Demand;
use super::findings::Findings;
use super::node::Node;
use super::queue::Queue;
use super::{MemoryRequest, Reason};
use crate::cost::{Amounts, Resource};
use crate::text::{counted, grouped};
use crate::units::Memory;

pub(super) fn check(queue: &Queue, nodes: &[Node], demand: &Demand, asked: &Amounts) -> Findings {
    let mut findings = Findings::default();
    let (label, name) = (queue.partition_label(), queue.partition.0);
    let sum = |each: &dyn Fn(&Node) -> u64| nodes.iter().fold(0, |sum: u64, node| sum.saturating_add(each(node)));
    let all_nodes = sum(&|node| node.available());
    let all_cpus = sum(&|node| node.available().saturating_mul(node.usable_cpus));
    let short = [("nodes", "node", "nodes", all_nodes), ("cpus", "CPU", "cpus-per-task", all_cpus)];
    if let Some((resource, noun, option, has)) =
        short.into_iter().find(|(resource, .., has)| asked.get(resource) > *has)
    {
        let wants = asked.get(resource);
        let message = format!("{label} has {} in all; the job asks for {}.", counted(has, noun), grouped(wants));
        let reason = Reason::new("too-few-nodes", message).about(option);
        let limit = format!("partitions.{name}.nodes");
        findings.over_limit(
            queue.partition_refuses(),
            reason.breaking(limit, wants.into(), has.into(), Resource(resource).unit()),
        );
    }
    if (1..asked.get("nodes")).contains(&asked.get("gpus")) && asked.get("nodes") > demand.min_nodes {
        let message = format!("{label} gives a job at least {} nodes, and each needs a GPU.", asked.get("nodes"));
        findings.reject(Reason::new("under-minimum", message).about("gres"));
    }
    let scheduler = &queue.cluster.scheduler;
    if let Some((tasks, allowed)) =
        demand.tasks_per_node.zip(scheduler.max_tasks_per_node).filter(|(tasks, allowed)| tasks > allowed)
    {
        let message = format!("Slurm takes the job, but srun starts at most {allowed} tasks on a node, not {tasks}.");
        findings.warn(Reason::new("too-many-tasks", message).about("ntasks-per-node"));
    }
    let partition = queue.partition.1;
    let own = partition.per_node.mem.value();
    let cap = own.or(scheduler.max_mem_per_node.filter(|_| partition.max_mem_per_cpu.is_none()));
    if let Some((cap, mem)) =
        cap.zip(nodes.first().and_then(|node| mem_per_node(node, demand))).filter(|(cap, mem)| *mem > cap.mib())
    {
        let limit =
            if own.is_some() { format!("partitions.{name}.per_node.mem") } else { "scheduler.max_mem_per_node".into() };
        findings.over_limit(queue.partition_refuses(), over_memory_cap(&label, &limit, mem, cap.mib()));
    }
    findings
}

/// What MaxMemPerNode counts: the tasks that a node must hold, on the partition's first node. Memory per GPU escapes it.
fn mem_per_node(node: &Node, demand: &Demand) -> Option<u64> {
    let cpus = demand.tasks_on_fullest_node().saturating_mul(demand.cpus_per_task).max(demand.min_cpus_per_node);
    match demand.request.memory.filter(|memory| !matches!(memory, MemoryRequest::PerGpu(_))).or(demand.plain_default)? {
        _ if demand.wants_all_memory() => node.mem,
        MemoryRequest::PerNode(each) => Some(each.mib()),
        MemoryRequest::PerCpu(each) => {
            Some(each.mib().saturating_mul(node.cpus.filter(|_| demand.exclusive).unwrap_or(cpus)))
        }
        MemoryRequest::PerGpu(_) => None,
    }
}

fn over_memory_cap(label: &str, limit: &str, asked: u64, allowed: u64) -> Reason {
    let [bound, wants, over] = [allowed, asked, asked - allowed].map(Memory::from_mib);
    let message =
        format!("{label} allows {bound} of memory per node; the job asks for {wants}, which is {over} too much.");
    Reason::new("over-limit", message).about("mem").breaking(limit, asked.into(), allowed.into(), "MiB")
}
