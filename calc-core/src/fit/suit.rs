//! What kind of job a partition is for.

use crate::job::{Judgement, Request};
use crate::model::{Cluster, Limit, MeantFor, NodeGroup, Partition, Qos};
use crate::units::Memory;

/// What a partition is for, whatever the job and its QoS.
pub(super) struct Purpose<'a> {
    pub partition: Option<&'a Partition>,
    pub is_default: bool,
    pub is_for_gpus: bool,
    /// Jobs with up to this much memory on a node belong in the default partition instead.
    ordinary_memory: Option<Memory>,
}

impl<'a> Purpose<'a> {
    pub fn of(cluster: &'a Cluster, name: &str) -> Self {
        let partition = cluster.partitions.get(name);
        Self {
            partition,
            is_default: cluster.default_partition.as_deref() == Some(name),
            is_for_gpus: partition.is_some_and(|partition| is_for_gpus(cluster, partition)),
            ordinary_memory: partition
                .filter(|partition| partition.meant_for.min_mem.is_none())
                .and_then(|partition| outsized_memory(cluster, partition)),
        }
    }

    pub fn suits(&self, qos: Option<&Qos>, request: &Request, judgement: &Judgement) -> bool {
        let Some((allocation, partition)) = judgement.allocation.as_ref().zip(self.partition) else { return true };
        let mem = Memory::from_mib(allocation.mem_mib.unwrap_or(0) / allocation.nodes.max(1));
        let within = |advice: &MeantFor| {
            advice.min_mem.is_none_or(|least| mem >= least)
                && advice.min_nodes.is_none_or(|least| allocation.nodes >= least)
                && advice.max_time.is_none_or(|most| judgement.time_limit() <= Limit::Value(most))
        };
        within(&partition.meant_for)
            && qos.is_none_or(|qos| within(&qos.meant_for))
            && (request.wants_gpus() || !self.is_for_gpus)
            && self.ordinary_memory.is_none_or(|ordinary| mem > ordinary || request.wants_gpus() && self.is_for_gpus)
    }
}

/// Whether all of a partition's nodes have GPUs, on a cluster where another partition has none.
fn is_for_gpus(cluster: &Cluster, partition: &Partition) -> bool {
    let all_gpus = |partition: &Partition| match &partition.gpus {
        Some(types) => !types.is_empty(),
        None => !partition.nodes.is_empty() && cluster.nodes_of(partition).all(|(_, group)| !group.gpus.is_empty()),
    };
    all_gpus(partition) && !cluster.partitions.values().all(all_gpus)
}

/// The memory of the default partition's largest node, if all of this partition's have twice as much.
fn outsized_memory(cluster: &Cluster, partition: &Partition) -> Option<Memory> {
    let size = |(_, group): (&str, &NodeGroup)| group.mem;
    let default = cluster.default_partition.as_deref().and_then(|name| cluster.partitions.get(name));
    let ordinary = default.and_then(|default| cluster.nodes_of(default).filter_map(size).max());
    let smallest = cluster.nodes_of(partition).filter_map(size).min();
    ordinary.filter(|ordinary| smallest.is_some_and(|smallest| smallest.mib() / 2 >= ordinary.mib()))
}
