//! The amounts of a request that an offer may change, one at a time.

use crate::job::{Array, Gpus, MemoryRequest, NodeRange, Request, TimeRequest};
use crate::text::counted;
use crate::units::{Duration, Memory};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dimension {
    Nodes,
    Tasks,
    TasksPerNode,
    CpusPerTask,
    CpusPerGpu,
    GpusPerNode,
    Gpus,
    GpusPerTask,
    /// In MiB, of whichever memory option the job gives.
    Memory,
    /// In minutes.
    Time,
    ArrayTasks,
}

impl Dimension {
    pub const ALL: [Self; 11] = [
        Self::Nodes,
        Self::Tasks,
        Self::TasksPerNode,
        Self::CpusPerTask,
        Self::CpusPerGpu,
        Self::GpusPerNode,
        Self::Gpus,
        Self::GpusPerTask,
        Self::Memory,
        Self::Time,
        Self::ArrayTasks,
    ];

    /// `None` if the job names no amount: it takes a default, all that there is, or none.
    pub fn of(self, request: &Request) -> Option<u64> {
        let first = |gpus: &[Gpus]| gpus.first().map(|gpus| gpus.count);
        let count = match self {
            Self::Nodes => request.nodes.map(|nodes| nodes.max),
            Self::Tasks => request.ntasks,
            Self::TasksPerNode => request.ntasks_per_node,
            Self::CpusPerTask => request.cpus_per_task,
            Self::CpusPerGpu => request.cpus_per_gpu,
            Self::GpusPerNode => first(&request.gpus_per_node),
            Self::Gpus => first(&request.gpus_per_job),
            Self::GpusPerTask => first(&request.gpus_per_task),
            Self::Memory => {
                let (MemoryRequest::PerNode(each) | MemoryRequest::PerCpu(each) | MemoryRequest::PerGpu(each)) =
                    request.memory?;
                return Some(each.mib()).filter(|mib| *mib > 0);
            }
            Self::Time => {
                let TimeRequest::Limited(time) = request.time? else { return None };
                return Some(time.minutes());
            }
            Self::ArrayTasks => return request.array.map(|array| array.tasks),
        };
        count.map(u64::from)
    }

    pub fn set(self, request: &mut Request, amount: u64) {
        let amount = amount.max(1);
        let count = u32::try_from(amount).unwrap_or(u32::MAX);
        let first = |gpus: &mut Vec<Gpus>| match gpus.first_mut() {
            Some(gpus) => gpus.count = count,
            None => gpus.push(Gpus { kind: None, count }),
        };
        match self {
            Self::Nodes => request.nodes = Some(NodeRange::exactly(count)),
            Self::Tasks => request.ntasks = Some(count),
            Self::TasksPerNode => request.ntasks_per_node = Some(count),
            Self::CpusPerTask => request.cpus_per_task = Some(count),
            Self::CpusPerGpu => request.cpus_per_gpu = Some(count),
            Self::GpusPerNode => first(&mut request.gpus_per_node),
            Self::Gpus => first(&mut request.gpus_per_job),
            Self::GpusPerTask => first(&mut request.gpus_per_task),
            Self::Memory => {
                let kind = match request.memory {
                    Some(MemoryRequest::PerCpu(each)) if each.mib() > 0 => MemoryRequest::PerCpu,
                    Some(MemoryRequest::PerGpu(_)) => MemoryRequest::PerGpu,
                    _ => MemoryRequest::PerNode,
                };
                request.memory = Some(kind(Memory::from_mib(amount)));
            }
            Self::Time => request.time = Some(TimeRequest::Limited(Duration::from_minutes(amount))),
            Self::ArrayTasks => {
                let at_once = request.array.and_then(|array| array.at_once);
                (request.array, request.array_indices) = (Some(Array { at_once, ..Array::of(amount) }), None);
            }
        }
    }

    /// "8 GPUs per node".
    pub fn in_words(self, request: &Request) -> Option<String> {
        let amount = self.of(request)?;
        let each_node = if request.nodes.is_some_and(|nodes| nodes.max > 1) { " per node" } else { "" };
        let has_tasks = request.ntasks.or(request.ntasks_per_node).is_some_and(|tasks| tasks > 1);
        let (noun, per) = match self {
            Self::Nodes => ("node", ""),
            Self::Tasks => ("task", ""),
            Self::TasksPerNode => ("task", " per node"),
            Self::CpusPerTask => ("CPU", if has_tasks { " per task" } else { each_node }),
            Self::CpusPerGpu => ("CPU", " per GPU"),
            Self::GpusPerNode => ("GPU", each_node),
            Self::Gpus => ("GPU", ""),
            Self::GpusPerTask => ("GPU", " per task"),
            Self::ArrayTasks => ("array task", " numbered from 0"),
            Self::Time => return Some(Duration::from_minutes(amount).to_string()),
            Self::Memory => {
                return Some(match request.memory? {
                    MemoryRequest::PerNode(amount) => format!("{amount} of memory{each_node}"),
                    MemoryRequest::PerCpu(amount) => format!("{amount} per CPU"),
                    MemoryRequest::PerGpu(amount) => format!("{amount} per GPU"),
                });
            }
        };
        Some(counted(amount, noun) + per)
    }
}

/// Offers amounts above `least` and up to `most`, starting with `first`. The last one taken is the largest that can be.
pub(super) fn bisect(mut least: u64, mut most: u64, first: u64, takes: &mut dyn FnMut(u64) -> bool) {
    let mut amount = first;
    while least < most {
        if takes(amount) {
            least = amount
        } else {
            most = amount - 1
        }
        amount = most - (most - least) / 2;
    }
}
