//! Every limit of a partition, a QoS or an account, each labelled with what it bounds.

use clusterbook_core::System;
use clusterbook_core::model::{Limit, Limits, Scope};
use clusterbook_core::text::counted;

use super::grouped_by;
use crate::guide::table::{Builder, Cell, Table};
use crate::guide::words;

/// What a limit bounds, which decides what Slurm says of a job that meets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Time,
    /// The resources of one job.
    Size,
    /// The number of jobs.
    Jobs,
    /// The resources of several jobs together.
    Shared,
    /// Resources times minutes.
    Minutes,
}

impl Kind {
    pub const NAMED: [(&str, Self); 5] = [
        ("time", Self::Time),
        ("size", Self::Size),
        ("jobs", Self::Jobs),
        ("shared", Self::Shared),
        ("minutes", Self::Minutes),
    ];
}

/// One limit that has a value.
pub struct Bound {
    pub kind: Kind,
    pub scope: Scope,
    /// Its path from the table that sets it: `per_job.cpus`.
    pub key: String,
    /// "4 CPUs".
    pub amount: String,
}

impl Bound {
    /// "4 CPUs per job".
    pub fn labelled(&self) -> String {
        labelled(&self.amount, self.scope)
    }
}

fn labelled(amounts: &str, scope: Scope) -> String {
    if scope == Scope::Minimum {
        format!("{} {amounts}", scope.label())
    } else {
        format!("{amounts} {}", scope.label())
    }
}

pub fn bounds(limits: &Limits) -> Vec<Bound> {
    let time = |key: &str, amount| Bound { kind: Kind::Time, scope: Scope::PerJob, key: key.into(), amount };
    let mut bounds = Vec::from_iter(limits.max_time.value().map(|limit| time("max_time", limit.to_string())));
    for step in limits.max_time_by_size {
        bounds.push(time("max_time_by_size", format!("{} from {}", step.max_time, counted(step.from_nodes, "node"))));
    }
    for (limit, key, scope, noun) in [
        (limits.max_jobs, "max_jobs", Scope::PerUser, "running job"),
        (limits.max_submitted, "max_submitted", Scope::PerUser, "submitted job"),
        (limits.max_jobs_per_account, "max_jobs_per_account", Scope::PerAccount, "running job"),
        (limits.max_submitted_per_account, "max_submitted_per_account", Scope::PerAccount, "submitted job"),
        (limits.max_jobs_total, "max_jobs_total", Scope::Total, "running job"),
        (limits.max_submitted_total, "max_submitted_total", Scope::Total, "submitted job"),
    ] {
        if let Limit::Value(count) = limit {
            bounds.push(Bound { kind: Kind::Jobs, scope, key: key.into(), amount: counted(count, noun) });
        }
    }
    for scope in Scope::ALL {
        let kind = match scope {
            _ if scope.counts_minutes() => Kind::Minutes,
            Scope::PerUser | Scope::PerAccount | Scope::Total => Kind::Shared,
            _ => Kind::Size,
        };
        let in_words = if kind == Kind::Minutes { words::minutes_of } else { words::amount };
        for (resource, count) in limits.caps(scope).values() {
            bounds.push(Bound {
                kind,
                scope,
                key: format!("{}.{resource}", scope.key()),
                amount: in_words(resource, count),
            });
        }
    }
    bounds
}

/// Something that sets limits.
pub struct Owner<'a> {
    /// Its path in the data: `qos.high`.
    pub path: String,
    pub name: Cell,
    pub limits: Limits<'a>,
}

impl Owner<'_> {
    pub fn assumption<'a>(&self, cluster: &'a System, key: &str) -> Option<&'a str> {
        words::assumption(cluster, &format!("{}.{key}", self.path))
    }

    /// The amounts of the limits that `wanted` picks, or that there are none.
    pub fn amounts(&self, cluster: &System, wanted: impl Fn(&Bound) -> bool) -> Cell {
        match self.cell(cluster, wanted, |bound| bound.amount.clone()) {
            cell if !cell.text.is_empty() => cell,
            _ if cluster.complete => Cell::muted("no limit"),
            _ => Cell::not_published(),
        }
    }

    /// The limits that `wanted` picks, in one cell.
    pub fn cell(&self, cluster: &System, wanted: impl Fn(&Bound) -> bool, format: fn(&Bound) -> String) -> Cell {
        let picked: Vec<Bound> = bounds(&self.limits).into_iter().filter(wanted).collect();
        let assumption = picked.iter().find_map(|bound| self.assumption(cluster, &bound.key));
        Cell::plain(picked.iter().map(format).collect::<Vec<_>>().join(", ")).assuming(assumption)
    }
}

pub fn limits(cluster: &System) -> Table {
    limits_of_kind(cluster, None)
}

pub fn limits_of_kind(cluster: &System, kind: Option<Kind>) -> Table {
    let mut owners = Vec::new();
    let mut add = |sort: &'static str, table: &str, name: &str, unnamed: bool, limits| {
        let cell = if unnamed { Cell::muted("unnamed") } else { Cell::code(name) };
        owners.push((sort, Owner { path: format!("{table}.{name}"), name: cell, limits }));
    };
    for (name, partition) in cluster.partitions.iter().filter(|(_, partition)| partition.takes_jobs()) {
        add("Partition", "partitions", name, partition.unnamed, partition.limits());
    }
    cluster.qos.iter().for_each(|(name, qos)| add("QoS", "qos", name, qos.unnamed, qos.limits()));
    for (name, account) in cluster.accounts.iter() {
        add("Account", "accounts", name, false, account.limits());
        for (partition, there) in account.partitions.iter() {
            add("Account, in one partition", "accounts", &format!("{name}, {partition}"), false, there.limits());
        }
    }
    let mut rows = Vec::new();
    for (sort, owner) in &owners {
        let wanted = bounds(&owner.limits).into_iter().filter(|bound| kind.is_none_or(|kind| kind == bound.kind));
        for (scope, bounds) in grouped_by(wanted.map(|bound| (bound.scope, bound))) {
            let amounts: Vec<&str> = bounds.iter().map(|bound| bound.amount.as_str()).collect();
            let assumption = bounds.iter().find_map(|bound| owner.assumption(cluster, &bound.key));
            rows.push((sort, &owner.name, Cell::plain(labelled(&amounts.join(", "), scope)).assuming(assumption)));
        }
    }
    Builder::new(format!("Limits on {}", cluster.name), &rows)
        .text("Set by", |(sort, ..)| Cell::plain(sort))
        .text("Name", |(_, name, _)| Cell::clone(name))
        .text("Limit", |(.., limit)| limit.clone())
        .finish()
}
