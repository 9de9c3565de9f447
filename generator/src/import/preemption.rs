//! Which jobs can be stopped for others, by whom, and what becomes of them.

use clusterbook_core::System;
use clusterbook_core::model::{Preemption, PreemptionOutcome};
use clusterbook_core::text::listed;
use clusterbook_core::units::Duration;

use super::partitions;
use super::records::Record;
use crate::diagnostic::Diagnostic;

pub fn update(
    cluster: &mut System,
    partitions: &[Record],
    qos: Option<&[Record]>,
    config: Option<&Record>,
) -> Result<(), Diagnostic> {
    let uses = |plugin| config.is_none_or(|config| config.text("PreemptType").ends_with(plugin));
    let exempt = config.map(|config| config.time("PreemptExemptTime")).transpose()?.flatten();
    let members = partitions.iter().map(partitions::members).collect::<Result<Vec<_>, _>>()?;
    let tiers = partitions.iter().map(|record| record.count::<u32>("PriorityTier")).collect::<Result<Vec<_>, _>>()?;
    for (index, record) in partitions.iter().enumerate() {
        let outranks = |other: &usize| tiers[*other] > tiers[index] && !members[*other].is_disjoint(&members[index]);
        let by: Vec<&str> = (0..partitions.len()).filter(outranks).map(|other| partitions[other].head().text).collect();
        let grace = record.count("GraceTime")?.map(Duration::from_seconds);
        let outcome = outcome(record).filter(|_| uses("partition_prio") && !by.is_empty());
        let found = outcome.map(|outcome| rule("jobs in", "partition", &by, exempt, grace, Some(outcome)));
        partitions::change(cluster, record, |partition| replace(&mut partition.preemption, found));
    }
    let rows = qos.unwrap_or_default();
    for row in rows.iter().filter(|row| row.raw("Preempt").is_some()) {
        let name = row.text("Name");
        let by: Vec<&str> = rows.iter().filter(|row| row.lists("Preempt", name)).map(|row| row.text("Name")).collect();
        let outcome = outcome(row).or_else(|| outcome(config?));
        let can_happen = uses("qos") && !by.is_empty() && (outcome.is_some() || config.is_none());
        let (after, grace) = (row.time("PreemptExemptTime")?.or(exempt), row.time("GraceTime")?);
        let mut qos = cluster.qos.get(name).cloned().unwrap_or_default();
        replace(&mut qos.preemption, can_happen.then(|| rule("jobs with", "QoS", &by, after, grace, outcome)));
        cluster.qos.insert(name, qos);
    }
    Ok(())
}

fn outcome(record: &Record) -> Option<PreemptionOutcome> {
    use PreemptionOutcome::{Cancel, Requeue, Suspend};
    let modes = [("cancel", Cancel), ("requeue", Requeue), ("suspend", Suspend)];
    modes.into_iter().find(|(word, _)| record.lists("PreemptMode", word)).map(|(_, outcome)| outcome)
}

fn rule(
    jobs: &str,
    kind: &str,
    by: &[&str],
    after: Option<Duration>,
    grace: Option<Duration>,
    outcome: Option<PreemptionOutcome>,
) -> Preemption {
    let by = match by.len() {
        ..=4 => format!("{jobs} the {} {kind}", listed(by, "or")),
        _ => format!("{jobs} a {kind} of higher priority"),
    };
    // Neither delay applies to a job that is only suspended.
    let delay =
        |time: Option<Duration>| time.filter(|time| time.seconds() > 0 && outcome != Some(PreemptionOutcome::Suspend));
    Preemption { by: Some(by), after: delay(after), grace: delay(grace), outcome }
}

/// Keeps the author's own words for who preempts.
fn replace(rules: &mut Vec<Preemption>, found: Option<Preemption>) {
    let is_ours = |by: &String| {
        by.starts_with("jobs ") && [" partition", " QoS", " priority"].iter().any(|end| by.ends_with(end))
    };
    let authors = rules.first().and_then(|rule| rule.by.clone()).filter(|by| !is_ours(by));
    *rules = found.map(|rule| Preemption { by: authors.or(rule.by), ..rule }).into_iter().collect();
}
