//! The limit columns that QoS and associations share.

use clusterbook_core::model::{Caps, Limit, Named};

use super::records::Record;
use crate::diagnostic::Diagnostic;

pub fn limit<T>(value: Option<T>) -> Limit<T> {
    value.map_or(Limit::Unlimited, Limit::Value)
}

/// What a cluster file calls one of Slurm's trackable resources, unless a job cannot ask for it.
pub fn resource(tres: &str) -> Option<String> {
    let (kind, name) = tres.split_once('/').unwrap_or((tres, ""));
    Some(match (kind.to_ascii_lowercase().as_str(), name) {
        ("cpu", _) => "cpus".into(),
        ("node", _) => "nodes".into(),
        ("gres", "gpu") => "gpus".into(),
        ("gres", name) => name.into(),
        ("license", name) => format!("license:{name}"),
        (kind @ ("mem" | "billing"), _) => kind.into(),
        _ => return None,
    })
}

/// The least bound that any of `rows` puts on each resource.
pub fn caps(rows: &[&Record], column: &str) -> Result<Caps, Diagnostic> {
    let mut caps = Caps {
        cpus: Limit::Unlimited,
        mem: Limit::Unlimited,
        nodes: Limit::Unlimited,
        gpus: Limit::Unlimited,
        billing: Limit::Unlimited,
        other: Named::default(),
    };
    for row in rows {
        for (tres, value) in row.pairs(column)? {
            let slot = match resource(tres).as_deref() {
                Some("cpus") => &mut caps.cpus,
                Some("nodes") => &mut caps.nodes,
                Some("gpus") => &mut caps.gpus,
                Some("billing") => &mut caps.billing,
                Some("mem") => {
                    caps.mem = caps.mem.min(Limit::Value(value.memory()?));
                    continue;
                }
                Some(name) => {
                    let bound: u64 = value.count()?;
                    caps.other.insert(name, caps.other.get(name).map_or(bound, |other| bound.min(*other)));
                    continue;
                }
                None => continue,
            };
            *slot = (*slot).min(Limit::Value(value.count()?));
        }
    }
    Ok(caps)
}

pub fn least<T: Ord>(
    rows: &[&Record],
    read: impl Fn(&Record) -> Result<Option<T>, Diagnostic>,
) -> Result<Limit<T>, Diagnostic> {
    rows.iter().try_fold(Limit::Unlimited, |least, row| Ok(least.min(limit(read(row)?))))
}

/// Sets the limits of a QoS or an account from the columns that `$row` has.
///
/// Group limits also come from `$above`, the accounts over an association. The others it has inherited already.
macro_rules! set_limits {
    ($target:expr, $row:expr, $above:expr) => {{
        use $crate::import::limits::{caps, least, limit};
        let own = [$row];
        let group = [&own[..], $above].concat();
        if $row.raw("MaxWall").is_some() {
            $target.max_time = limit($row.time("MaxWall")?);
        }
        if $row.raw("GrpWall").is_some() {
            $target.budget_time = least(&group, |row| row.time("GrpWall"))?;
        }
        for (slot, rows, column) in [
            (&mut $target.max_jobs, &own[..], "MaxJobsPU|MaxJobs"),
            (&mut $target.max_submitted, &own, "MaxSubmitPU|MaxSubmit"),
            (&mut $target.max_jobs_per_account, &own, "MaxJobsPA"),
            (&mut $target.max_submitted_per_account, &own, "MaxSubmitPA"),
            (&mut $target.max_jobs_total, &group, "GrpJobs"),
            (&mut $target.max_submitted_total, &group, "GrpSubmit"),
        ] {
            if $row.raw(column).is_some() {
                *slot = least(rows, |row| row.count(column))?;
            }
        }
        for (slot, rows, column) in [
            (&mut $target.per_job, &own[..], "MaxTRES|MaxTRESPerJob"),
            (&mut $target.per_node, &own, "MaxTRESPerNode|MaxTRESPN"),
            (&mut $target.per_user, &own, "MaxTRESPU|MaxTRESPerUser"),
            (&mut $target.per_account, &own, "MaxTRESPA|MaxTRESPerAccount"),
            (&mut $target.minimum, &own, "MinTRES|MinTRESPerJob"),
            (&mut $target.minutes_per_job, &own, "MaxTRESMins|MaxTRESMinsPerJob"),
            (&mut $target.total, &group, "GrpTRES"),
            (&mut $target.running_minutes, &group, "GrpTRESRunMins|GrpTRESRunMin"),
            (&mut $target.budget_minutes, &group, "GrpTRESMins"),
        ] {
            if $row.raw(column).is_some() {
                *slot = caps(rows, column)?;
            }
        }
    }};
}
