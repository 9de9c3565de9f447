use super::Named;
use crate::units::Memory;

/// The name under which GPUs with no type in Slurm are listed.
pub const UNTYPED_GPU: &str = "gpu";

table! {
    /// Nodes that are alike and belong to the same partitions. An omitted size is not published.
    pub struct NodeGroup {
        pub description: Option<String>,
        /// The nodes' names, as Slurm lists them: `gpu[01-10]`.
        pub names: Option<String>,
        pub count: Option<u32>,
        /// CPUs on each node as Slurm counts them, so threads where a core has several.
        pub cpus: Option<u32>,
        pub threads_per_core: Option<u32>,
        pub sockets: Option<u32>,
        /// Memory that jobs can use on each node.
        pub mem: Option<Memory>,
        /// GPUs on each node, by type: `{ a100 = 4 }`, or `{ gpu = 4 }` if they have no type.
        pub gpus: Named<u32>,
        /// Other generic resources on each node: `{ nvme = 3600 }`.
        pub gres: Named<u64>,
        /// What `--tmp` can ask for.
        pub tmp_disk: Option<Memory>,
        /// What `--constraint` can ask for.
        pub features: Option<Vec<String>>,
        /// Slurm fills the nodes of lowest weight first.
        pub weight: u32,
    }
}

table! {
    pub struct GpuType {
        /// The name that readers know: "NVIDIA A100".
        pub name: Option<String>,
        pub description: Option<String>,
    }
}
