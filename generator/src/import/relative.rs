//! The limits of a `Relative` QoS, which are percentages, as amounts (`assoc_mgr_set_qos_tres_relative_cnt`).

use std::collections::HashMap;

use clusterbook_core::model::{Caps, Limit, Limits, Named, Scope};
use clusterbook_core::units::Memory;

use super::limits::resource;
use super::records::Record;
use super::{nodes, partitions};
use crate::diagnostic::Diagnostic;

/// How much there is of each resource, by the names of the cluster file. Memory is in MiB.
pub struct Totals(HashMap<String, u64>);

impl Totals {
    /// Of the nodes of `partition`, or of all.
    pub fn of(all: &[Record], partition: Option<&Record>, licenses: &Named<u64>) -> Result<Self, Diagnostic> {
        let members = partition.map(partitions::members).transpose()?;
        let mut totals = HashMap::new();
        let mut add = |name: &str, amount: u64| {
            let sum: &mut u64 = totals.entry(name.to_owned()).or_default();
            *sum = sum.saturating_add(amount);
        };
        let billing = |record: &Record, key| {
            let pairs = record.pairs(key)?;
            let found = pairs.iter().find(|(name, _)| resource(name).as_deref() == Some("billing"));
            found.map_or(Ok(0), |(_, value)| value.count())
        };
        for node in all.iter().filter(|node| members.as_ref().is_none_or(|names| names.contains(node.head().text))) {
            let (group, _) = nodes::hardware(node)?;
            add("nodes", 1);
            add("cpus", group.cpus.unwrap_or(0).into());
            add("mem", node.count("RealMemory")?.unwrap_or(0));
            add("billing", if partition.is_none() { billing(node, "CfgTRES")? } else { 0 });
            group.gres.iter().for_each(|(name, count)| add(name, *count));
            for (kind, count) in group.gpus.iter() {
                add("gpus", (*count).into());
                add(&format!("gpu:{kind}"), (*count).into());
            }
        }
        add("billing", partition.map_or(Ok(0), |partition| billing(partition, "TRES"))?);
        licenses.iter().for_each(|(name, count)| add(&format!("license:{name}"), *count));
        Ok(Self(totals))
    }

    fn share(&self, name: &str, percent: u64) -> u64 {
        self.0.get(name).map_or(0, |all| all.saturating_mul(percent.min(100)) / 100)
    }

    /// The amounts above which a job breaks `limits` if they are not read as percentages: none named if any job may.
    pub fn in_doubt(&self, limits: Limits) -> Option<Named<u64>> {
        let mut above: Named<u64> = Named::default();
        for scope in Scope::ALL {
            for (name, figure) in limits.caps(scope).values() {
                if scope.counts_minutes() || scope == Scope::Minimum || name == "billing" {
                    return Some(Named::default());
                } else if figure < self.share(name, figure) {
                    above.insert(name, above.get(name).map_or(figure, |other| figure.min(*other)));
                }
            }
        }
        (!above.is_empty()).then_some(above)
    }

    pub fn resolve(&self, caps: &mut Caps) {
        let share = |name: &str, percent| self.share(name, percent);
        let Caps { cpus, mem, nodes, gpus, billing, other } = caps;
        for (name, limit) in [("cpus", cpus), ("nodes", nodes), ("gpus", gpus), ("billing", billing)] {
            *limit = Limit::map(*limit, |percent| share(name, percent));
        }
        *mem = mem.map(|percent| Memory::from_mib(share("mem", percent.mib())));
        *other = other.iter().map(|(name, percent)| (name, share(name, *percent))).collect();
    }
}
