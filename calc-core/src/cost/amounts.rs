use crate::model::{Named, UNTYPED_GPU};
use crate::text::{counted, grouped};
use crate::units::Memory;

/// How much of each resource a job has, by the names that tariffs and caps use. Memory and disk are in MiB.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Amounts(Named<u64>);

impl Amounts {
    pub fn get(&self, resource: &str) -> u64 {
        self.known(resource).unwrap_or(0)
    }

    pub fn known(&self, resource: &str) -> Option<u64> {
        self.0.get(resource).copied()
    }

    #[must_use]
    pub fn with(mut self, resource: &str, amount: u64) -> Self {
        self.0.insert(resource, amount);
        self
    }

    pub fn add(&mut self, resource: &str, amount: u64) {
        self.0.insert(resource, self.get(resource).saturating_add(amount));
    }

    /// Counts GPUs both in `gpus` and under their type, as Slurm does.
    pub fn add_gpus(&mut self, kind: Option<&str>, count: u64) {
        if count > 0 {
            self.add("gpus", count);
            if let Some(kind) = kind.filter(|kind| *kind != UNTYPED_GPU) {
                self.add(&gpu_resource(kind), count);
            }
        }
    }

    pub fn gpu_types(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().filter_map(|(name, count)| Some((name.strip_prefix("gpu:")?, *count)))
    }
}

pub(crate) fn gpu_resource(kind: &str) -> String {
    ["gpu:", kind].concat()
}

/// The name of a resource, and how to speak of it.
#[derive(Clone, Copy)]
pub(crate) struct Resource<'a>(pub &'a str);

impl Resource<'_> {
    fn is_in_mib(self) -> bool {
        matches!(self.0, "mem" | "tmp_disk")
    }

    pub fn is_gpu(self) -> bool {
        self.0 == "gpus" || self.0.starts_with("gpu:")
    }

    /// Tariffs count memory and disk in GiB.
    pub fn charged_unit(self) -> u64 {
        if self.is_in_mib() { 1024 } else { 1 }
    }

    /// The bare amount, with a unit only where a number alone would not do: "64 GiB", "8".
    pub fn quantity(self, amount: u64) -> String {
        if self.is_in_mib() { Memory::from_mib(amount).to_string() } else { grouped(amount) }
    }

    /// "8 CPUs", "64 GiB of memory", "2 a100 GPUs".
    pub fn amount(self, amount: u64) -> String {
        let quantity = self.quantity(amount);
        match (self.0, self.0.split_once(':')) {
            ("cpus", _) => counted(amount, "CPU"),
            ("nodes", _) => counted(amount, "node"),
            ("gpus", _) => counted(amount, "GPU"),
            ("mem", _) => quantity + " of memory",
            ("tmp_disk", _) => quantity + " of local disk",
            ("billing", _) => format!("a billing rate of {quantity}"),
            (_, Some(("gpu", kind))) => counted(amount, &format!("{kind} GPU")),
            (_, Some(("license", name))) => counted(amount, &format!("{name} licence")),
            (name, _) => format!("{quantity} {name}"),
        }
    }

    pub fn unit(self) -> &'static str {
        match self.0 {
            "cpus" => "CPUs",
            "nodes" => "nodes",
            "billing" => "billing",
            _ if self.is_in_mib() => "MiB",
            _ if self.is_gpu() => "GPUs",
            _ => "units",
        }
    }

    /// The sbatch option that asks for it.
    pub fn option(self) -> &'static str {
        match self.0 {
            "cpus" | "billing" => "cpus-per-task",
            "mem" => "mem",
            "nodes" => "nodes",
            "tmp_disk" => "tmp",
            name if name.starts_with("license:") => "licenses",
            _ => "gres",
        }
    }
}
