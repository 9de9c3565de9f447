use crate::model::{Named, UNTYPED_GPU};
use crate::text::{counted, grouped};
use crate::units::Memory;

/// How much of each resource a job has, by the names that tariffs and caps use. Memory and disk are in MiB.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Amounts(Named<u64>, Vec<(String, Amounts)>);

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

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, amount)| (name, *amount))
    }

    /// Notes that what was added since `before` is on so many nodes that have a tariff of their own.
    pub(crate) fn note_share(&mut self, tariff: &str, before: &Self, nodes: u64) {
        let index = self.1.iter().position(|(known, _)| known == tariff).unwrap_or_else(|| {
            self.1.push((tariff.into(), Self::default()));
            self.1.len() - 1
        });
        let share = &mut self.1[index].1;
        self.0.iter().for_each(|(name, amount)| share.add(name, amount.saturating_sub(before.get(name))));
        share.add("nodes", nodes);
    }

    /// The amounts under each tariff of the nodes, and under `None` the rest, if that is on any node.
    pub(crate) fn by_tariff(&self) -> Vec<(Option<&str>, Self)> {
        let mut parts: Vec<_> = self.1.iter().map(|(tariff, share)| (Some(tariff.as_str()), share.clone())).collect();
        let left = |(name, amount): (&str, &u64)| {
            (String::from(name), self.1.iter().fold(*amount, |left, (_, share)| left.saturating_sub(share.get(name))))
        };
        let rest = Self(self.0.iter().map(left).collect(), Vec::new());
        match parts.first_mut() {
            // Licences and disk are counted for the whole job.
            Some((_, first)) if rest.get("nodes") == 0 => rest.0.iter().for_each(|(name, left)| first.add(name, *left)),
            _ => parts.push((None, rest)),
        }
        parts
    }

    /// With the cores that its CPUs are, on nodes with so many threads to a core.
    #[must_use]
    pub(crate) fn with_cores(self, threads: u64) -> Self {
        let cores = self.get("cpus").div_ceil(threads.max(1));
        self.with("cores", cores)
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
    pub fn is_in_mib(self) -> bool {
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
            ("cores", _) => counted(amount, "core"),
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
}
