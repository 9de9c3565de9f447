//! `sacctmgr show qos`.

use std::collections::BTreeSet;

use clusterbook_core::model::{Caps, Effect, Named, NotChecked, Qos, QosExtras};
use clusterbook_core::units::Exact;
use clusterbook_core::{Cluster, System};

use super::limits::caps;
use super::records::{Field, Record};
use super::relative::Totals;
use super::{LeftOut, Part};
use crate::diagnostic::Diagnostic;

const LIMIT_COLUMNS: [&str; 7] = ["Flags", "MaxWall", "MaxTRES", "MaxTRESPerNode", "MaxTRESPU", "GrpTRES", "MinTRES"];

/// Rarer limits, which `sacctmgr` prints unless it is told otherwise, or only if it is asked.
const OTHER_COLUMNS: [&str; 14] = [
    "UsageFactor",
    "LimitFactor",
    "GrpTRESMins",
    "GrpTRESRunMins|GrpTRESRunMin",
    "GrpJobs",
    "GrpSubmit",
    "GrpWall",
    "MaxTRESMins",
    "MaxJobsPU",
    "MaxSubmitPU",
    "MaxTRESPA",
    "MaxSubmitPA",
    "MaxTRESRunMinsPU",
    "MaxTRESRunMinsPA",
];

pub fn update(
    cluster: &mut System,
    rows: &[Record],
    partitions: &[Record],
    nodes: Option<&[Record]>,
    left_out: &mut LeftOut,
) -> Result<(), Diagnostic> {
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
        let mut extras = cluster.extras.qos.get(name).cloned().unwrap_or_default();
        if row.raw("Priority").is_some() {
            extras.priority = row.count("Priority")?.unwrap_or(0);
        }
        let relative = row.get("Flags").filter(|_| row.lists("Flags", "Relative"));
        let own = partitions.iter().find(|partition| partition.text("QoS").eq_ignore_ascii_case(name));
        extras.only_for_partition = relative.is_some() && own.is_some();
        let narrow = |entry: &mut NotChecked| match own {
            Some(partition) => entry.partitions.push(partition.head().text.into()),
            None => entry.qos.push(name.into()),
        };
        match (relative, nodes) {
            // Its limits are percentages, which would be wrong as counts.
            (Some(flags), None) => {
                let what = format!("the limits of QoS {name}, which are shares of the hardware");
                left_out.add(&format!("relative-{name}"), &what, Some(flags), narrow);
            }
            (Some(flags), Some(nodes)) => {
                // Starting afresh keeps a column that the dump lacks from being taken for a percentage again.
                every_caps(&mut qos, &mut extras).into_iter().for_each(|caps| *caps = Default::default());
                set_limits(&mut qos, &mut extras, row)?;
                let totals = Totals::of(nodes, own, &cluster.scheduler.licenses)?;
                // A controller takes the figures for amounts until it next starts, and no output says whether it has
                // (`assoc_mgr_update_qos`; the recordings of `campus`).
                if let Some(above) = totals.in_doubt(qos.limits()) {
                    let what = format!(
                        "whether Slurm has restarted since QoS {name} became Relative, before which its limits are not percentages"
                    );
                    left_out.add(&format!("relative-{name}"), &what, Some(flags), |entry| {
                        (entry.above, entry.effect) = (above, Effect::Decides);
                        narrow(entry);
                    });
                }
                every_caps(&mut qos, &mut extras).into_iter().for_each(|caps| totals.resolve(caps));
            }
            (None, _) => set_limits(&mut qos, &mut extras, row)?,
        }
        cluster.extras.qos.insert(name, extras);
        all.insert(name, qos);
    }
    cluster.qos = all;
    Ok(())
}

fn set_limits(qos: &mut Qos, extras: &mut QosExtras, row: &Record) -> Result<(), Diagnostic> {
    set_limits!(qos, row, &[]);
    let shared = [
        (&mut extras.running_minutes_per_user, "MaxTRESRunMinsPU"),
        (&mut extras.running_minutes_per_account, "MaxTRESRunMinsPA"),
    ];
    for (slot, column) in shared.into_iter().filter(|(_, column)| row.raw(column).is_some()) {
        *slot = caps(&[row], column)?;
    }
    Ok(())
}

fn every_caps<'a>(qos: &'a mut Qos, extras: &'a mut QosExtras) -> [&'a mut Caps; 11] {
    [
        &mut qos.per_job,
        &mut qos.per_node,
        &mut qos.per_user,
        &mut qos.per_account,
        &mut qos.total,
        &mut qos.minimum,
        &mut qos.minutes_per_job,
        &mut qos.running_minutes,
        &mut qos.budget_minutes,
        &mut extras.running_minutes_per_user,
        &mut extras.running_minutes_per_account,
    ]
}

/// False if the table was saved with a `format=` that leaves the usual limits out. A rarer one is only warned of.
pub fn has_every_limit(rows: &[Record], warnings: &mut Vec<Diagnostic>, left_out: &mut LeftOut) -> bool {
    let Some(row) = rows.first() else { return false };
    let is_missing = |column: &&str| row.raw(column).is_none();
    let missing: Vec<&str> = LIMIT_COLUMNS.into_iter().chain(OTHER_COLUMNS).filter(is_missing).collect();
    let names: Vec<&str> = missing.iter().filter_map(|column| column.split('|').next()).collect();
    if !missing.is_empty() {
        let message = format!("the table of QoS lacks columns: {}", names.join(", "));
        warnings.push(Diagnostic::warning("missing-dump", message).hint(Part::Qos.how_to_save()));
    }
    let has_usual = !missing.iter().any(|column| LIMIT_COLUMNS.contains(column));
    // Few centres set those that the plain command leaves out, so the author is told, and not every reader.
    if has_usual && names.iter().any(|name| *name != "LimitFactor" && !name.starts_with("MaxTRESRunMins")) {
        left_out.add("qos-columns", "some limits of the QoS", None, |_| {});
    }
    has_usual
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
