//! How many more CPUs, and how much more memory, a job could really have at the same price.

use super::size::{Dimension, bisect};
use crate::job::{Allocation, Judge, Judgement, Request, Verdict};
use crate::model::System;

/// Lowers what the tariff leaves free to what the job gets, at the same rate, by raising the option that it has.
pub fn bound_headroom(cluster: &System, request: &Request, role: Option<&str>, judgement: &mut Judgement) {
    let (Some(pricing), Some(own)) = (&judgement.pricing, &judgement.allocation) else { return };
    let allocation_with = |dimension: Dimension, amount| {
        let mut larger = request.clone();
        dimension.set(&mut larger, amount);
        let mut judge = Judge::new(cluster, role);
        judge.is_terse = true;
        let other = judge.judge(&larger);
        let is_alike = (other.verdict, other.rate, &other.partition, &other.qos, other.cut())
            == (judgement.verdict, judgement.rate, &judgement.partition, &judgement.qos, None);
        other.allocation.filter(|other| is_alike && other.nodes == own.nodes && judgement.verdict <= Verdict::Depends)
    };
    // A binary search for the option's value, from the top.
    let most_added = |free: u64, dimension: Dimension, total: fn(&Allocation) -> Option<u64>| {
        let before = total(own)?;
        let shares = if dimension == Dimension::Tasks { 1 } else { own.nodes.max(1) };
        let (most, mut after) = (before.saturating_add(free) / shares, before);
        bisect(dimension.of(request).unwrap_or(0), most, most, &mut |amount| {
            allocation_with(dimension, amount).as_ref().and_then(total).map(|total| after = total).is_some()
        });
        Some(after.saturating_sub(before).min(free))
    };
    let free_cpus = pricing.free_cpus.and_then(|free| most_added(free, cpu_option(request), |all| Some(all.cpus)));
    let free_mem_mib = pricing.free_mem_mib.and_then(|free| most_added(free, Dimension::Memory, |all| all.mem_mib));
    if let Some(pricing) = &mut judgement.pricing {
        (pricing.free_cpus, pricing.free_mem_mib) = (free_cpus, free_mem_mib);
    }
}

/// A job of several tasks adds tasks, and a job of one adds threads.
fn cpu_option(request: &Request) -> Dimension {
    let has_threads = request.cpus_per_task.is_some_and(|cpus| cpus > 1);
    match (request.ntasks, request.ntasks_per_node) {
        _ if request.cpus_per_gpu.is_some() => Dimension::CpusPerGpu,
        (Some(tasks), _) if tasks > 1 => Dimension::Tasks,
        (None, Some(each)) if each > 1 || request.cpus_per_task.is_some() && !has_threads => Dimension::TasksPerNode,
        _ => Dimension::CpusPerTask,
    }
}
