use crate::model::Named;
use crate::units::{Duration, Memory};

/// What a job asks for, field by field as sbatch's options do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    pub job_name: Option<String>,
    pub cluster: Option<String>,
    pub partitions: Vec<String>,
    pub qos: Option<String>,
    pub account: Option<String>,
    pub nodes: Option<NodeRange>,
    pub ntasks: Option<u32>,
    pub ntasks_per_node: Option<u32>,
    pub ntasks_per_core: Option<u32>,
    pub ntasks_per_gpu: Option<u32>,
    pub cpus_per_task: Option<u32>,
    pub cpus_per_gpu: Option<u32>,
    /// `--mincpus`.
    pub min_cpus_per_node: Option<u32>,
    /// `--hint=nomultithread` sets this to 1.
    pub threads_per_core: Option<u32>,
    pub memory: Option<MemoryRequest>,
    /// `--gres=gpu` or `--gpus-per-node`.
    pub gpus_per_node: Vec<Gpus>,
    /// `--gpus`.
    pub gpus_per_job: Vec<Gpus>,
    pub gpus_per_task: Vec<Gpus>,
    /// The rest of `--gres`, per node.
    pub gres: Named<u64>,
    /// `--tmp`.
    pub tmp_disk: Option<Memory>,
    pub licenses: Named<u64>,
    pub constraint: Option<String>,
    pub exclusive: bool,
    pub time: Option<TimeRequest>,
    pub time_min: Option<Duration>,
    pub array: Option<Array>,
    /// `--array` as typed, so that a command written from this request keeps its indices.
    pub array_indices: Option<String>,
    /// Options, as typed, that may change the verdict and have no field here. An answer names those that it passed over.
    pub unmodelled: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NodeRange {
    pub min: u32,
    pub max: u32,
}

impl NodeRange {
    pub fn exactly(count: u32) -> Self {
        Self { min: count, max: count }
    }
}

/// The three memory options. An amount of zero is all of each node's memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemoryRequest {
    PerNode(Memory),
    PerCpu(Memory),
    PerGpu(Memory),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gpus {
    /// The type, or `None` for any.
    pub kind: Option<String>,
    pub count: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeRequest {
    Limited(Duration),
    Unlimited,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Array {
    pub tasks: u64,
    pub max_index: u64,
    /// The `%` of `--array=1-100%10`.
    pub at_once: Option<u64>,
}

impl Array {
    /// Indices from 0, which leaves the most room under MaxArraySize.
    pub fn of(tasks: u64) -> Self {
        Self { tasks, max_index: tasks.saturating_sub(1), at_once: None }
    }
}

/// A job as a form describes it: so much on each of so many nodes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shape {
    pub nodes: Option<u32>,
    pub cpus: Option<u32>,
    pub mem: Option<Memory>,
    pub gpus: u32,
    pub gpu_type: Option<String>,
    pub time: Option<Duration>,
}

impl Shape {
    /// An amount on each node, over all of them.
    pub fn in_all(&self, each: u64) -> u64 {
        each.saturating_mul(self.nodes.unwrap_or(1).into())
    }
}

impl From<Shape> for Request {
    /// One task on each node.
    fn from(shape: Shape) -> Self {
        let several = shape.nodes.filter(|nodes| *nodes != 1);
        let gpus = (shape.gpus > 0).then_some(Gpus { kind: shape.gpu_type, count: shape.gpus });
        Self {
            nodes: several.map(NodeRange::exactly),
            ntasks_per_node: several.map(|_| 1),
            cpus_per_task: shape.cpus,
            memory: shape.mem.map(MemoryRequest::PerNode),
            gpus_per_node: gpus.into_iter().collect(),
            time: shape
                .time
                .map(|time| if time.seconds() == 0 { TimeRequest::Unlimited } else { TimeRequest::Limited(time) }),
            ..Self::default()
        }
    }
}

impl Request {
    /// Every request for GPUs, however it is counted.
    pub fn gpus(&self) -> impl Iterator<Item = &Gpus> {
        self.gpus_per_node.iter().chain(&self.gpus_per_job).chain(&self.gpus_per_task).filter(|gpus| gpus.count > 0)
    }

    pub fn wants_gpus(&self) -> bool {
        self.gpus().next().is_some()
    }
}
