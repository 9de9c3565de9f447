//! Checks of the request that need no nodes: mandatory options, names, and options that exclude each other.

use super::constraint::Constraint;
use super::findings::Findings;
use super::queue::unknown;
use super::{NodeRange, Reason, Request};
use crate::model::{Cluster, Partition, RequiredOption, distinct, family};
use crate::text::{counted, grouped};

pub(super) fn check(cluster: &Cluster, request: &Request, findings: &mut Findings) {
    let name = slurm_name(cluster);
    let names_this = |asked: &str| asked == "all" || asked.split(',').any(|asked| asked.eq_ignore_ascii_case(name));
    if let Some(asked) = request.cluster.as_ref().filter(|asked| !names_this(asked)) {
        let message = format!("The job is sent to cluster `{asked}`, and this is {name}.");
        findings.reject(Reason::new("other-cluster", message).about("cluster"));
    }
    require(cluster, &cluster.scheduler.required, request, findings);
    task_counts(request, findings);
    licenses(cluster, request, findings);
    gpu_types(cluster, request, findings);
    features(cluster, request, findings);
    array(cluster, request, findings);
    for option in &request.unmodelled {
        findings.skip(format!("{option} is not modelled"));
    }
    for filter in &cluster.scheduler.submit_filters {
        findings.skip(format!("the submit filter {filter} may change or refuse the job"));
    }
}

fn slurm_name(cluster: &Cluster) -> &str {
    cluster.scheduler.cluster_name.as_deref().unwrap_or(&cluster.id)
}

fn gives(request: &Request, option: RequiredOption) -> bool {
    match option {
        RequiredOption::Cluster => request.cluster.is_some(),
        RequiredOption::Account => request.account.is_some(),
        RequiredOption::Partition => !request.partitions.is_empty(),
        RequiredOption::Qos => request.qos.is_some(),
        RequiredOption::Time => request.time.is_some(),
        RequiredOption::Mem => request.memory.is_some(),
        RequiredOption::Gpus => request.wants_gpus(),
        RequiredOption::Nodes => request.nodes.is_some(),
    }
}

pub(super) fn require(cluster: &Cluster, options: &[RequiredOption], request: &Request, findings: &mut Findings) {
    for required in options.iter().filter(|option| !gives(request, **option)) {
        let message = match required {
            RequiredOption::Cluster => format!("The job must give --cluster={}.", slurm_name(cluster)),
            RequiredOption::Gpus => "The job must ask for at least one GPU, as with --gres=gpu:1.".into(),
            other => format!("The job must give --{}.", other.option()),
        };
        findings.over_limit(None, Reason::new("missing-option", message).about(required.option()));
    }
}

/// Adds the mandatory options that say nothing of the job's size, with placeholders for the reader's own names.
pub fn complete(cluster: &Cluster, request: &Request) -> Request {
    let mut request = request.clone();
    complete_in_place(cluster, &mut request);
    request
}

pub(crate) fn complete_in_place(cluster: &Cluster, request: &mut Request) {
    let name = request.partitions.first().map(String::as_str).or(cluster.implied_partition());
    let entry = name.and_then(|name| cluster.partition(name));
    let partition: Option<&Partition> = entry.map(|(_, partition)| partition);
    let requires = |option| {
        cluster.scheduler.required.contains(&option)
            || partition.is_some_and(|partition| partition.required.contains(&option))
    };
    if requires(RequiredOption::Cluster) && request.cluster.is_none() {
        request.cluster = Some(slurm_name(cluster).into());
    }
    if requires(RequiredOption::Account) && request.account.is_none() {
        let known = cluster.default_account.as_deref().or(cluster.scheduler.account_placeholder.as_deref());
        request.account = Some(known.unwrap_or("YOUR_ACCOUNT").into());
    }
    if requires(RequiredOption::Partition) && request.partitions.is_empty() {
        request.partitions.extend(entry.map(|(key, _)| key.into()));
    }
    if requires(RequiredOption::Qos) && request.qos.is_none() {
        request.qos.clone_from(&cluster.default_qos);
    }
    if requires(RequiredOption::Nodes) && request.nodes.is_none() && request.ntasks.is_none() {
        request.nodes = Some(NodeRange::exactly(1));
    }
    // A group's partition has the name of its account. Angle brackets would be redirections in a shell.
    for name in &mut request.partitions {
        if let Some((prefix, placeholder, suffix)) = family(name) {
            let own = request
                .account
                .as_ref()
                .filter(|account| cluster.partition(account).is_some_and(|(key, _)| key == name));
            *name = own.cloned().unwrap_or_else(|| [prefix, &placeholder.to_ascii_uppercase(), suffix].concat());
        }
    }
}

fn task_counts(request: &Request, findings: &mut Findings) {
    if let (Some(nodes), Some(tasks), Some(each)) = (request.nodes, request.ntasks, request.ntasks_per_node)
        && u64::from(nodes.max) * u64::from(each) < u64::from(tasks)
    {
        let message = "--ntasks is more than --nodes times --ntasks-per-node.";
        findings.reject(Reason::new("conflicting-options", message).about("ntasks"));
    }
}

fn licenses(cluster: &Cluster, request: &Request, findings: &mut Findings) {
    let known = cluster.scheduler.licenses.names();
    for (name, asked) in request.licenses.iter() {
        match cluster.scheduler.licenses.get(name) {
            Some(count) if asked > count => {
                let message = format!(
                    "There are {} in all; the job asks for {asked}.",
                    counted(*count, &format!("{name} licence"))
                );
                let reason = Reason::new("over-limit", message).about("licenses");
                findings.reject(reason.breaking(
                    format!("scheduler.licenses.{name}"),
                    (*asked).into(),
                    (*count).into(),
                    "units",
                ));
            }
            Some(_) => {}
            None if !known.is_empty() => {
                findings.reject(unknown("unknown-licence", "licence", name, &known).about("licenses"))
            }
            None => findings.skip(format!("whether the licence {name} exists is not published")),
        }
    }
}

fn gpu_types(cluster: &Cluster, request: &Request, findings: &mut Findings) {
    for kind in request.gpus().filter_map(|gpus| gpus.kind.as_deref()) {
        if cluster.has_gpu_type(kind) {
            continue;
        }
        let known = cluster.gpu_types();
        if cluster.partitions.values().all(|partition| cluster.gpus_of(partition).is_some()) {
            findings.reject(unknown("unknown-gpu", "GPU type", kind, &known).about("gres"));
        } else {
            findings.skip(format!("GPU type {kind}: the types are not published"));
        }
    }
}

fn features(cluster: &Cluster, request: &Request, findings: &mut Findings) {
    let Some(text) = request.constraint.as_deref().filter(|text| !text.is_empty()) else { return };
    let Some(constraint) = Constraint::parse(text) else {
        let message = format!("`{text}` is not a constraint: join features with & or |.");
        return findings.reject(Reason::new("bad-constraint", message).about("constraint"));
    };
    let listed = !cluster.nodes.is_empty() && cluster.nodes.values().all(|group| group.features.is_some());
    if !listed {
        return findings.skip("--constraint: node features are not published");
    }
    let known = distinct(cluster.nodes.values().flat_map(|group| group.features.iter().flatten()).map(String::as_str));
    for (name, count) in constraint.features() {
        if !known.contains(&name) {
            findings.reject(unknown("unknown-feature", "node feature", name, &known).about("constraint"));
        } else if count.is_some() {
            findings.skip("counts of nodes in --constraint are not modelled");
        }
    }
}

fn array(cluster: &Cluster, request: &Request, findings: &mut Findings) {
    let Some(array) = request.array else { return };
    match cluster.scheduler.max_array_size {
        Some(size) if array.max_index >= size => {
            let highest = size.saturating_sub(1);
            let message =
                format!("Array indices go up to {}; the job asks for {}.", grouped(highest), grouped(array.max_index));
            let reason = Reason::new("array-too-large", message).about("array");
            findings.reject(reason.breaking(
                "scheduler.max_array_size",
                array.max_index.into(),
                highest.into(),
                "index",
            ));
        }
        Some(_) => {}
        None => findings.skip("the largest array is not published"),
    }
}
