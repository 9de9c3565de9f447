//! Settings that the cluster file has no key for. Each is written down, so that the answers it could change admit to it.

use clusterbook_core::System;
use clusterbook_core::model::{Effect, Named, NotChecked};

use super::records::{Field, Record};
use crate::diagnostic::Diagnostic;

/// Entries whose keys start so come from Slurm. Any other is the author's.
const FROM_SLURM: &str = "slurm-";

/// What this import could not carry over.
#[derive(Default)]
pub struct LeftOut {
    entries: Named<NotChecked>,
    pub warnings: Vec<Diagnostic>,
}

impl LeftOut {
    /// `what` is for the reader, and `narrow` says which jobs it concerns.
    pub fn add(&mut self, key: &str, what: &str, field: Option<Field>, narrow: impl FnOnce(&mut NotChecked)) {
        let key = format!("{FROM_SLURM}{key}");
        let mut entry = self.entries.get(&key).cloned().unwrap_or_default();
        if let Some(field) = field.filter(|_| entry.what.is_empty()) {
            let message =
                format!("`{}` is not imported: answers that it could change say \"Not checked: {what}\"", field.key);
            let hint =
                format!("if it does not matter, set `effect = \"nothing\"` under `[overrides.not_checked.{key}]`");
            self.warnings.push(field.place(Diagnostic::warning("not-imported", message).hint(hint)));
        }
        entry.what = what.into();
        narrow(&mut entry);
        self.entries.insert(key, entry);
    }

    /// Replaces those of the last import. Without every part of the dump, none is known to be gone.
    pub fn write(self, cluster: &mut System, is_whole_dump: bool) -> Vec<Diagnostic> {
        let is_kept = |key: &str| !key.starts_with(FROM_SLURM) || !is_whole_dump || self.entries.get(key).is_some();
        let kept = cluster.extras.not_checked.iter().filter(|(key, _)| is_kept(key));
        let mut all: Named<NotChecked> = kept.map(|(key, entry)| (key, entry.clone())).collect();
        self.entries.iter().for_each(|(key, entry)| all.insert(key, entry.clone()));
        cluster.extras.not_checked = all;
        self.warnings
    }

    pub fn read_config(&mut self, config: &Record) {
        let listing = |key, word| config.get(key).filter(|_| config.lists(key, word));
        if let Some(field) = config.get("CliFilterPlugins") {
            let what = "a filter in sbatch itself may change or refuse the job";
            self.add("cli-filter", what, Some(field), |entry| entry.effect = Effect::MayChange);
        }
        if let Some(field) = listing("SelectTypeParameters", "ENFORCE_BINDING_GRES") {
            let what = "whether the job's CPUs fit on the sockets of its GPUs";
            self.add("gpu-binding", what, Some(field), |entry| entry.above.insert("gpus", 0));
        }
        if let Some(field) =
            listing("AccountingStorageEnforce", "wckeys").or(listing("AccountingStorageEnforce", "all"))
        {
            self.add("wckeys", "whether you have a valid --wckey, or a default one", Some(field), |_| {});
        }
        let is_flat = |field: &Field| ["none", "default", "flat"].iter().any(|flat| field.text.ends_with(flat));
        if let Some(field) = config.get("TopologyPlugin").filter(|field| !is_flat(field)) {
            self.add("topology", TOPOLOGY, Some(field), |entry| entry.above.insert("nodes", 1));
        }
    }

    pub fn read_partition(&mut self, record: &Record) {
        let name = record.head().text;
        if let Some(field) = record.get("AllocNodes").filter(|field| field.text != "ALL") {
            let what = "whether the partition takes jobs from the host that you are on";
            self.add("submit-hosts", what, Some(field), |entry| entry.partitions.push(name.into()));
        }
        let is_named_already = self.entries.get(&format!("{FROM_SLURM}topology")).is_some();
        if let Some(field) = record.get("Topology").filter(|_| !is_named_already) {
            self.add("partition-topology", TOPOLOGY, Some(field), |entry| {
                entry.above.insert("nodes", 1);
                entry.partitions.push(name.into());
            });
        }
    }

    pub fn read_node(&mut self, record: &Record) {
        let Some(field) = record.get("RestrictedCoresPerGPU").filter(|field| !field.text.starts_with('0')) else {
            return;
        };
        self.add("gpu-cores", "some cores of the GPU nodes are kept for each GPU", Some(field), |entry| {
            let partitions = record.list("Partitions").into_iter().map(String::from);
            let new: Vec<String> = partitions.filter(|name| !entry.partitions.contains(name)).collect();
            entry.partitions.extend(new);
        });
    }
}

const TOPOLOGY: &str = "whether the network joins enough of these nodes for one job";
