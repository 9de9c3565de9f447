//! Small changes to a job that fits, of the kinds that submit filters act on.

use clusterbook_core::System;
use clusterbook_core::model::rules::{Clause, Label, Measure, Quantity, Question, Relation};

use super::Job;

/// A value for each option that a filter is likely to look at, and that means the same on any cluster.
const PLAIN: [(&str, &str); 8] = [
    ("cpus-per-task", "2"),
    ("ntasks", "2"),
    ("ntasks-per-node", "3"),
    ("nodes", "2"),
    ("mem", "1024M"),
    ("mem-per-cpu", "1024M"),
    ("exclusive", ""),
    ("array", "0-1"),
];

const FOR_GPUS: [(&str, &str); 5] =
    [("gres", "gpu:1"), ("gpus", "1"), ("gpus-per-node", "1"), ("mem-per-gpu", "1024M"), ("cpus-per-gpu", "2")];

/// The job with each option left out in turn, and with each common option added.
pub fn of_options(job: &Job) -> Vec<Job> {
    let names: Vec<&str> = job.options().map(|(name, _)| name).filter(|name| *name != "cluster").collect();
    let mut variants: Vec<Job> = names.iter().map(|name| job.without(name)).collect();
    if job.value("gres").or(job.value("gpus")).is_some() {
        variants.extend(FOR_GPUS.iter().map(|(option, value)| job.with(option, value)));
        variants.push(job.with("gpus-per-task", 1).with("ntasks", 1));
    }
    variants.extend(PLAIN.iter().map(|(option, value)| job.with(option, value)));
    variants
}

/// The job with each feature of the cluster, and each type of GPU.
pub fn of_hardware(cluster: &System, job: &Job) -> Vec<Job> {
    let features = cluster.nodes.values().flat_map(|group| group.features.iter().flatten());
    let types = cluster.gpu_types().into_iter().map(|kind| job.with("gres", format!("gpu:{kind}:1")));
    types.chain(features.map(|feature| job.with("constraint", feature))).collect()
}

/// The job changed so that it may meet a rule's clause.
pub fn meeting(cluster: &System, clause: &Clause, job: &Job) -> Job {
    let instance = |patterns: &[String], known: Vec<&str>| {
        let is_meant =
            |name: &&str| patterns.iter().any(|pattern| clusterbook_core::model::rules::matches(pattern, name));
        known.into_iter().find(is_meant).map_or_else(|| patterns[0].replace('*', ""), String::from)
    };
    let named = |job: &Job, option: &str, patterns| {
        let known = match option {
            "partition" => cluster.partitions.names(),
            "qos" => cluster.qos.names(),
            "account" => cluster.accounts.names(),
            _ => Vec::new(),
        };
        job.with(option, instance(patterns, known))
    };
    clause.tests.iter().fold(job.clone(), |job, test| match (&test.question, test.is_negated) {
        (Question::Gives(options), true) => options.iter().fold(job, |job, option| job.without(option)),
        (_, true) => job,
        (Question::Gives(options), _) => {
            let sample = PLAIN.iter().chain(&FOR_GPUS).find(|(name, _)| options.iter().any(|option| option == name));
            sample.map_or(job.clone(), |(option, value)| job.with(option, value))
        }
        (Question::Text(option, patterns), _) => named(&job, option, patterns),
        (Question::Name(Label::Partition, patterns), _) => named(&job, "partition", patterns),
        (Question::Name(Label::Qos, patterns), _) => named(&job, "qos", patterns),
        (Question::Name(Label::Account, patterns), _) => named(&job, "account", patterns),
        (Question::Name(Label::Feature, patterns), _) => named(&job, "constraint", patterns),
        (Question::Name(Label::GpuType, patterns), _) => {
            job.with("gres", format!("gpu:{}:1", instance(patterns, cluster.gpu_types())))
        }
        (Question::Amount(left, relation @ (Relation::Above | Relation::AtLeast | Relation::Equal), right), _) => {
            let amount = right[0].factor.floor().saturating_add((*relation == Relation::Above).into());
            left.times.first().filter(|_| amount > 0).map_or(job.clone(), |measure| asking(&job, measure, amount))
        }
        _ => job,
    })
}

fn asking(job: &Job, measure: &Measure, amount: u64) -> Job {
    match measure.quantity {
        Quantity::Gpus | Quantity::GpusPerNode => job.with("gres", format!("gpu:{amount}")),
        Quantity::Gres => job.with("gres", format!("{}:{amount}", measure.name)),
        Quantity::Licence => job.with("licenses", format!("{}:{amount}", measure.name)),
        Quantity::ArrayTasks => job.with("array", format!("1-{amount}")),
        Quantity::Mem => job.with("mem", format!("{amount}M")),
        Quantity::Cpus | Quantity::CpusPerNode => job.with("ntasks-per-node", amount),
        quantity => job.with(
            quantity.option().unwrap_or("nodes"),
            format!("{amount}{}", if quantity.is_memory() { "M" } else { "" }),
        ),
    }
}
