//! Judges one example against each cluster that it may be meant for. One that takes it is enough.

use std::borrow::Cow;

use clusterbook_core::System;
use clusterbook_core::job::{Cause, Verdict};
use clusterbook_core::sbatch::{Fault, Submitted};

use super::extract::{Example, Extent};
use super::judge::{self, Job};
use super::options;
use super::spelling::Spelling;

/// What one cluster makes of an example.
pub struct Trial<'a> {
    pub cluster: &'a System,
    /// The rules that the example breaks as it stands.
    pub faults: Vec<Fault>,
    /// Those that only a part of it was seen to break.
    pub faults_of_parts: Vec<Fault>,
    pub job: Option<Job>,
}

impl Trial<'_> {
    pub fn fault_count(&self) -> usize {
        self.faults.len() + self.faults_of_parts.len()
    }
}

/// The cluster that takes the example, or else the one that comes nearest.
pub fn best<'a>(clusters: &[&'a System], example: &Example, spelling: &Spelling) -> Option<Trial<'a>> {
    let rank = |trial: &Trial| {
        let verdict = trial.job.as_ref().map_or(Verdict::Depends, |job| job.judgement.verdict);
        (trial.fault_count(), trial.cluster.partitions.is_empty(), verdict)
    };
    clusters.iter().map(|cluster| on(cluster, example, spelling)).min_by_key(rank)
}

fn on<'a>(cluster: &'a System, example: &Example, spelling: &Spelling) -> Trial<'a> {
    if cluster.partitions.is_empty() {
        return Trial { cluster, faults: Vec::new(), faults_of_parts: Vec::new(), job: None };
    }
    let example = sent_to(cluster, example);
    let judged = judge::example(cluster, &example, spelling);
    let dated = spelling.dated_faults(&example.submitted, cluster.release());
    // A badge must not say that a job fits whose options the cluster cannot read.
    let job = judged.job.filter(|_| !dated.iter().any(Fault::is_error));
    let mut faults: Vec<Fault> = judged.faults.into_iter().filter(|fault| !spelling.faults.contains(fault)).collect();
    let mut faults_of_parts: Vec<Fault> = Vec::new();
    let mut parts = parts(&example, spelling);
    // One stale name must not hide what else is wrong.
    if faults.iter().any(|fault| matches!(fault.cause(), Some(Cause::UnknownName { .. }))) {
        parts.push(options::without(&example.submitted, &faults));
    }
    for mut submitted in parts {
        submitted.faults.clear();
        let part = Example { extent: Extent::Fragment, submitted, ..Example::clone(&example) };
        for fault in judge::example(cluster, &part, &Spelling::of(&part)).faults {
            let span = |fault: &Fault| fault.place.as_ref().map(|place| place.span.clone());
            if !faults.iter().chain(&faults_of_parts).any(|known| span(known) == span(&fault)) {
                faults_of_parts.push(fault);
            }
        }
    }
    faults.extend(dated);
    Trial { cluster, faults, faults_of_parts, job }
}

/// The pieces that are still held to the limits when the whole cannot be.
fn parts(example: &Example, spelling: &Spelling) -> Vec<Submitted> {
    let is_unread = spelling.is_unread();
    match options::alternatives(&example.submitted) {
        _ if !is_unread && example.extent != Extent::Fragment => Vec::new(),
        none if is_unread && none.is_empty() => vec![example.submitted.clone()],
        alternatives => alternatives,
    }
}

/// A job that names this cluster among others, or by an alias where its name in Slurm is not known, goes to it.
fn sent_to<'e>(cluster: &System, example: &'e Example) -> Cow<'e, Example> {
    let own = cluster.scheduler.cluster_name.as_ref();
    match &example.submitted.request.cluster {
        Some(typed) if own.is_none() || typed == "all" || typed.contains(',') => {
            let mut example = example.clone();
            example.submitted.request.cluster = Some(own.unwrap_or(&cluster.id).clone());
            Cow::Owned(example)
        }
        _ => Cow::Borrowed(example),
    }
}
