//! How many more CPUs, and how much more memory, a job could really have at the same price.

use crate::job::{Allocation, Judge, Judgement, MemoryRequest, NodeRange, Request, Verdict};
use crate::model::System;
use crate::units::Memory;

/// Lowers what the tariff leaves free to what the nodes, the limits and the centre's rules accept.
pub fn bound_headroom(cluster: &System, request: &Request, role: Option<&str>, judgement: &mut Judgement) {
    let (Some(pricing), Some(own)) = (&judgement.pricing, &judgement.allocation) else { return };
    let nodes = own.nodes.max(1);
    let allocation_of = |larger: &Request| {
        let mut judge = Judge::new(cluster, role);
        judge.is_terse = true;
        let other = judge.judge(larger);
        let is_alike = (other.verdict, other.rate, &other.partition, &other.qos)
            == (judgement.verdict, judgement.rate, &judgement.partition, &judgement.qos);
        other.allocation.filter(|other| is_alike && other.nodes == nodes && judgement.verdict <= Verdict::Depends)
    };
    let per_node = |mib| MemoryRequest::PerNode(Memory::from_mib(mib));
    let with_cpus = |each: u64| {
        let has_nodes = request.nodes.is_some() || nodes > 1;
        let larger = Request {
            nodes: has_nodes.then_some(NodeRange::exactly(nodes.try_into().ok()?)),
            ntasks: request.ntasks.and(nodes.try_into().ok()),
            ntasks_per_node: request.ntasks_per_node.and(Some(1)),
            cpus_per_task: Some(each.try_into().ok()?),
            cpus_per_gpu: None,
            memory: own.mem_mib.map(|mib| per_node(mib.div_ceil(nodes))),
            ..request.clone()
        };
        allocation_of(&larger).map(|Allocation { cpus, .. }| cpus)
    };
    let with_mem = |each| allocation_of(&Request { memory: Some(per_node(each)), ..request.clone() })?.mem_mib;
    let free_cpus = pricing.free_cpus.map(|free| most_added(own.cpus, free, nodes, &with_cpus));
    let free_mem_mib = pricing.free_mem_mib.zip(own.mem_mib).map(|(free, own)| most_added(own, free, nodes, &with_mem));
    if let Some(pricing) = &mut judgement.pricing {
        (pricing.free_cpus, pricing.free_mem_mib) = (free_cpus, free_mem_mib);
    }
}

/// A binary search from the top. `total` gives what a job gets in all if it asks for so much on each node.
fn most_added(own: u64, free: u64, nodes: u64, total: &dyn Fn(u64) -> Option<u64>) -> u64 {
    let (mut least, mut most, mut added) = (own / nodes, own.saturating_add(free) / nodes, 0);
    let mut each = most;
    while least < most {
        match total(each) {
            Some(total) => (least, added) = (each, total.saturating_sub(own)),
            None => most = each - 1,
        }
        each = most - (most - least) / 2;
    }
    added.min(free)
}
