//! `sacctmgr show qos`.

use std::collections::BTreeSet;

use clusterbook_core::Cluster;
use clusterbook_core::model::{Named, Qos};
use clusterbook_core::units::Exact;

use super::records::{Field, Record};
use super::{Part, not_modelled};
use crate::diagnostic::Diagnostic;

const LIMIT_COLUMNS: [&str; 7] = ["Flags", "MaxWall", "MaxTRES", "MaxTRESPerNode", "MaxTRESPU", "GrpTRES", "MinTRES"];
const NOT_MODELLED: [&str; 2] = ["MaxTRESRunMinsPU", "MaxTRESRunMinsPA"];

pub fn update(cluster: &mut Cluster, rows: &[Record], warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    let mut all = Named::default();
    for row in rows {
        let name = row.text("Name");
        if name.is_empty() || name.contains(char::is_control) {
            return Err(row.raw("Name").unwrap_or(row.head()).unreadable("the name of a QoS"));
        }
        let mut qos = cluster.qos.get(name).cloned().unwrap_or_default();
        if let Some(flags) = row.raw("Flags") {
            let mut known: Vec<_> = flags.items().filter_map(|flag| serde_json::from_value(flag.into()).ok()).collect();
            known.sort_by_key(|flag| qos.flags.iter().flatten().position(|old| old == flag));
            qos.flags = Some(known);
        }
        if let Some(field) = row.get("UsageFactor") {
            let factor = field.number()?;
            qos.factor = (factor != Exact::ONE || qos.factor == Some(factor)).then_some(factor);
        }
        if row.raw("LimitFactor").is_some() {
            qos.limit_factor = row.get("LimitFactor").map(Field::number).transpose()?;
        }
        match row.get("Flags").filter(|_| row.lists("Flags", "Relative")) {
            // Its limits are percentages, which would be wrong as counts.
            Some(flags) => {
                let message = format!("the limits of QoS `{name}` are relative, and are not imported");
                warnings.push(flags.place(Diagnostic::warning("not-imported", message)));
            }
            None => set_limits!(qos, row, &[]),
        }
        let left_out = NOT_MODELLED.iter().filter_map(|column| row.get(column));
        warnings.extend(left_out.map(|field| not_modelled(field, &format!("QoS `{name}`"))));
        all.insert(name, qos);
    }
    cluster.qos = all;
    Ok(())
}

/// False if the table was saved with a `format=` that leaves limits out.
pub fn has_every_limit(rows: &[Record], warnings: &mut Vec<Diagnostic>) -> bool {
    let Some(row) = rows.first() else { return false };
    let missing: Vec<&str> = LIMIT_COLUMNS.into_iter().filter(|column| row.raw(column).is_none()).collect();
    if !missing.is_empty() {
        let message = format!("the table of QoS lacks columns: {}", missing.join(", "));
        warnings.push(Diagnostic::warning("missing-dump", message).hint(Part::Qos.how_to_save()));
    }
    missing.is_empty() && !rows.iter().any(|row| row.lists("Flags", "Relative"))
}

/// slurm.conf may still list a QoS that the database no longer has. Kept, it would seem to be one without limits.
pub fn drop_deleted(cluster: &mut Cluster, warnings: &mut Vec<Diagnostic>) {
    let mut deleted = BTreeSet::new();
    for partition in cluster.partitions.values_mut() {
        for list in partition.allow_qos.iter_mut().chain([&mut partition.deny_qos]) {
            deleted.extend(list.extract_if(.., |name| cluster.qos.get_ignoring_case(name).is_none()));
        }
    }
    warnings.extend(deleted.iter().map(|name| {
        let message = format!("a partition lists the QoS `{name}`, which is not in the table of QoS and is left out");
        Diagnostic::warning("not-imported", message)
    }));
}

/// Lists each QoS that is named and not described, so that its limits read as not published.
pub fn add_missing(cluster: &mut Cluster) {
    let in_partitions = cluster.partitions.values().flat_map(|partition| {
        partition.allow_qos.iter().flatten().chain(&partition.deny_qos).chain(&partition.partition_qos)
    });
    let accounts = cluster.accounts.values().flat_map(|account| account.partitions.values().chain([account]));
    let in_accounts = accounts.flat_map(|account| account.qos.iter().flatten().chain(&account.default_qos));
    for name in in_partitions.chain(in_accounts).chain(&cluster.default_qos) {
        if cluster.qos.get(name).is_none() {
            cluster.qos.insert(name, Qos::default());
        }
    }
}
