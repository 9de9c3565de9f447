//! MaxMemPerCPU: Slurm gives a job more CPUs rather than refuse it the memory (`_valid_pn_min_mem`).

use super::MemoryRequest;
use super::demand::Demand;
use crate::model::{Change, Cluster, Partition};
use crate::units::Memory;

impl Demand<'_> {
    pub(super) fn cap_memory_per_cpu(&mut self, cluster: &Cluster, partition: &Partition) {
        let Some(cap) = self.max_mem_per_cpu.map(Memory::mib) else { return };
        let before = self.node_cpus;
        match self.plain_memory {
            Some(MemoryRequest::PerCpu(each)) if each.mib() > cap => {
                self.split_over_cpus(each, each.mib().div_ceil(cap))
            }
            Some(MemoryRequest::PerCpu(each)) if each.mib() > 0 => {}
            Some(MemoryRequest::PerNode(each) | MemoryRequest::PerCpu(each)) => {
                // `--mem=0` is measured by the partition's first node.
                let all = || cluster.nodes_of(partition).next()?.1.mem;
                let each = if each.mib() == 0 { all().unwrap_or(each) } else { each };
                let nodes = self.min_nodes.max(partition.minimum.nodes.value().unwrap_or(1));
                self.raise_node_cpus(each.mib().div_ceil(cap), nodes);
            }
            _ => {}
        }
        self.has_cpus_for_memory = self.node_cpus > before;
    }

    /// Each task gets so many times its CPUs, with that much less memory for each.
    fn split_over_cpus(&mut self, each: Memory, times: u64) {
        let split = Some(MemoryRequest::PerCpu(Memory::from_mib(each.mib().div_ceil(times))));
        if self.memory == self.plain_memory {
            self.memory = split;
        }
        self.plain_memory = split;
        self.cpus_per_task = self.cpus_per_task.saturating_mul(times);
        match self.tasks {
            Some(tasks) => self.least_cpus = tasks.saturating_mul(self.cpus_per_task),
            None => self.node_cpus = self.cpus_per_task,
        }
    }

    /// Newer releases share the CPUs out among the tasks, which replaces `--cpus-per-task` even by less.
    fn raise_node_cpus(&mut self, cpus: u64, nodes: u64) {
        if cpus <= self.node_cpus {
            return;
        }
        self.node_cpus = cpus;
        if let Some(tasks) = self.tasks_per_node {
            self.cpus_per_task = cpus.div_ceil(tasks);
        }
        if !self.release.has(Change::MemoryRaisesTaskCpus) {
            return;
        }
        self.least_cpus = self.least_cpus.max(cpus);
        match (self.tasks_per_node, self.tasks) {
            (Some(tasks), _) => self.node_cpus = self.cpus_per_task.saturating_mul(tasks),
            (None, Some(tasks)) => {
                self.cpus_per_task = cpus.saturating_mul(nodes).div_ceil(tasks);
                self.node_cpus = self.cpus_per_task.saturating_mul(tasks) / nodes;
                self.least_cpus = self.node_cpus;
            }
            (None, None) => self.cpus_per_task = cpus,
        }
    }
}
