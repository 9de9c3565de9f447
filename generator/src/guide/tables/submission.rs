//! What a job must say, and what it gets when it says nothing.

use clusterbook_core::System;
use clusterbook_core::job::{self, Request};
use clusterbook_core::model::{Defaults, RequiredOption};
use clusterbook_core::text::counted;

use super::grouped_by;
use crate::guide::table::{Builder, Cell, Table};
use crate::guide::words;

pub fn options(cluster: &System) -> Table {
    let everywhere = &cluster.scheduler.required;
    let in_partitions = cluster.partitions.iter().flat_map(|(name, partition)| {
        partition.required.iter().filter(|option| !everywhere.contains(option)).map(move |option| (*option, name))
    });
    let mut rows: Vec<_> = everywhere.iter().map(|option| (*option, Vec::new())).collect();
    rows.extend(grouped_by(in_partitions));
    let slurm_name = job::complete(cluster, &Request::default()).cluster.unwrap_or_else(|| cluster.id.clone());
    Builder::new(format!("Options that jobs on {} must give", cluster.name), &rows)
        .text("Option", |(option, _)| Cell::code(format!("--{}", option.option())))
        .text("What to give", |(option, _)| Cell::plain(meaning(*option, &slurm_name)))
        .text("Needed in", |(_, partitions)| {
            if partitions.is_empty() { Cell::muted("every partition") } else { Cell::code(partitions.join(", ")) }
        })
        .finish()
}

pub fn rules(cluster: &System) -> Table {
    let rules = crate::cluster::rules::words::described(cluster);
    let filters = &cluster.scheduler.submit_filters;
    let is_partial = filters.iter().any(|name| !cluster.extras.scheduler.rules_cover.contains(name));
    Builder::new(format!("What {} does with a job as it is submitted", cluster.name), &rules)
        .text("Rule", |rule| Cell::plain(rule.number))
        .text("Which job", |rule| Cell::plain(&rule.when))
        .text("What happens", |rule| Cell::plain(&rule.then))
        .notes(is_partial.then(|| "The submit filter may have other rules too.".into()))
        .finish()
}

fn meaning(option: RequiredOption, slurm_name: &str) -> String {
    match option {
        RequiredOption::Cluster => return format!("The cluster's name: {slurm_name}"),
        RequiredOption::Account => "The account that the job runs under",
        RequiredOption::Partition => "The partition to run in",
        RequiredOption::Qos => "The quality of service",
        RequiredOption::Time => "The time limit, in minutes or as days-hours:minutes:seconds",
        RequiredOption::Mem => "Memory for each node, in megabytes unless a unit such as G follows",
        RequiredOption::Gpus => "GPUs for each node, as gpu:COUNT",
        RequiredOption::Nodes => "The number of nodes",
    }
    .to_owned()
}

pub fn defaults(cluster: &System) -> Table {
    let mut rows = Vec::new();
    let mut add = |option: &str, value: Cell, partition| rows.push(((Cell::code(option), value), partition));
    let queue = [
        ("--partition", "default_partition", &cluster.default_partition),
        ("--qos", "default_qos", &cluster.default_qos),
        ("--account", "default_account", &cluster.default_account),
    ];
    for (option, key, name) in queue {
        name.iter().for_each(|name| add(option, Cell::code(name).assuming(words::assumption(cluster, key)), None));
    }
    let of_partitions = cluster.partitions.iter().map(|(name, partition)| (Some(name), &partition.defaults));
    for (partition, defaults) in [(None, &cluster.scheduler.defaults)].into_iter().chain(of_partitions) {
        sizes(defaults).for_each(|(option, value)| add(option, Cell::plain(value), partition));
    }
    let mut rows = grouped_by(rows);
    let options: Vec<String> = rows.iter().map(|((option, _), _)| option.text.clone()).collect();
    rows.sort_by_key(|((option, _), _)| options.iter().position(|first| *first == option.text));
    Builder::new(format!("Defaults on {}", cluster.name), &rows)
        .text("Without", |((option, _), _)| option.clone())
        .text("A job gets", |((_, value), _)| value.clone())
        .text("In", |((option, _), partitions)| match partitions.iter().copied().collect::<Option<Vec<&str>>>() {
            Some(names) => Cell::code(names.join(", ")),
            None if options.iter().filter(|other| **other == option.text).count() > 1 => {
                Cell::muted("other partitions")
            }
            None => Cell::default(),
        })
        .finish()
}

fn sizes(defaults: &Defaults) -> impl Iterator<Item = (&'static str, String)> {
    let per_node = defaults.mem_per_node.map(|mem| match mem.mib() {
        0 => "all of each node's memory".to_owned(),
        _ => format!("{mem} per node"),
    });
    [
        ("--time", defaults.time.map(|time| time.to_string())),
        ("--mem", defaults.mem_per_cpu.map(|mem| format!("{mem} per CPU"))),
        ("--mem", per_node),
        ("--mem", defaults.mem_per_gpu.map(|mem| format!("{mem} per GPU"))),
        ("--cpus-per-task", defaults.cpus_per_gpu.map(|cpus| format!("{} per GPU", counted(cpus.into(), "CPU")))),
    ]
    .into_iter()
    .filter_map(|(option, value)| Some((option, value?)))
}
