//! Checks of the request that need no nodes: mandatory options, names, and options that exclude each other.

use super::constraint::Constraint;
use super::findings::Findings;
use super::layout::Layout;
use super::queue::{account_placeholder, unknown};
use super::{Cause, Conflict, Gap, MemoryRequest, NameKind, NodeRange, Request};
use crate::model::{Cluster, Partition, RequiredOption, System, distinct, family};

pub(super) fn check(cluster: &System, request: &Request, layout: &Layout, findings: &mut Findings) {
    let name = slurm_name(cluster);
    let names_this = |asked: &str| asked == "all" || asked.split(',').any(|asked| asked.eq_ignore_ascii_case(name));
    if let Some(asked) = request.cluster.as_ref().filter(|asked| !names_this(asked)) {
        findings.reject(Cause::OtherCluster { asked: asked.clone(), own: name.into() });
    }
    require(cluster, &cluster.scheduler.required, request, findings);
    task_counts(request, findings);
    licenses(cluster, request, layout, findings);
    gpu_counting(cluster, request, layout, findings);
    gpu_types(cluster, request, findings);
    features(cluster, request, findings);
    array(cluster, request, findings);
    for filter in &cluster.scheduler.submit_filters {
        findings.skip(Gap::SubmitFilter(filter.clone()));
    }
}

fn slurm_name(cluster: &Cluster) -> &str {
    cluster.scheduler.cluster_name.as_deref().unwrap_or(&cluster.id)
}

/// What squeue, sacct and scontrol need where jobs must name their cluster, with a space before it.
pub(crate) fn clusters_option(cluster: &Cluster) -> String {
    match cluster.scheduler.required.contains(&RequiredOption::Cluster) {
        true => format!(" --clusters={}", slurm_name(cluster)),
        false => String::new(),
    }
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
        findings.over_limit(None, Cause::MissingOption { option: *required, cluster: slurm_name(cluster).into() });
    }
}

/// Adds the mandatory options that say nothing of the job's size, with placeholders for the reader's own names.
pub fn complete(cluster: &Cluster, request: &Request) -> Request {
    let mut request = request.clone();
    complete_in_place(cluster, &mut request);
    request
}

/// What a command gives where it must name an account.
pub(crate) fn usual_account(cluster: &Cluster) -> &str {
    cluster.default_account.as_deref().unwrap_or(account_placeholder(cluster))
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
        request.account = Some(usual_account(cluster).into());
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
        findings.reject(Cause::Conflict(Conflict::TasksOverNodes));
    }
}

/// Every licence of a choice must exist in the number asked for (`license_validate`).
fn licenses(cluster: &System, request: &Request, layout: &Layout, findings: &mut Findings) {
    let known = cluster.scheduler.licenses.names();
    let choices = layout.licence_choices.iter().map(|(name, count)| (name.as_str(), count));
    for (name, asked) in request.licenses.iter().chain(choices) {
        match cluster.scheduler.licenses.get(name) {
            Some(count) if asked > count => {
                findings.reject(Cause::TooManyLicences { name: name.into(), asked: *asked, count: *count });
            }
            Some(_) => {}
            // Those that the database holds have a server in their name.
            None if cluster.extras.scheduler.lists_all_licenses || !known.is_empty() && !name.contains('@') => {
                findings.reject(unknown(NameKind::Licence, name, &known))
            }
            None => findings.skip(Gap::Licence(name.into())),
        }
    }
}

/// Only select/cons_tres counts anything per GPU, or GPUs otherwise than on each node (`gres_job_state_validate`).
fn gpu_counting(cluster: &System, request: &Request, layout: &Layout, findings: &mut Findings) {
    let counts_otherwise = !request.gpus_per_job.is_empty()
        || !request.gpus_per_task.is_empty()
        || layout.gpus_per_socket.is_some()
        || request.cpus_per_gpu.is_some()
        || matches!(request.memory, Some(MemoryRequest::PerGpu(_)));
    if counts_otherwise && cluster.extras.scheduler.only_gpus_per_node {
        findings.reject(Cause::GpusOnlyPerNode);
    }
}

fn gpu_types(cluster: &Cluster, request: &Request, findings: &mut Findings) {
    let is_gres = |name| cluster.nodes.values().any(|group| group.gres.get(name).is_some());
    for name in request.gres.names().into_iter().filter(|name| cluster.has_gpu_type(name) && !is_gres(*name)) {
        findings.reject(Cause::GpuTypeAsGres(name.into()));
    }
    for kind in request.gpus().filter_map(|gpus| gpus.kind.as_deref()) {
        if cluster.has_gpu_type(kind) {
            continue;
        }
        let known = cluster.gpu_types();
        if cluster.partitions.values().all(|partition| cluster.gpus_of(partition).is_some()) {
            findings.reject(unknown(NameKind::GpuType, kind, &known));
        } else {
            findings.skip(Gap::GpuType(kind.into()));
        }
    }
}

fn features(cluster: &Cluster, request: &Request, findings: &mut Findings) {
    let Some(text) = request.constraint.as_deref().filter(|text| !text.is_empty()) else { return };
    let Some(constraint) = Constraint::parse(text) else {
        return findings.reject(Cause::BadConstraint(text.into()));
    };
    let listed = !cluster.nodes.is_empty() && cluster.nodes.values().all(|group| group.features.is_some());
    if !listed {
        return findings.skip(Gap::Features);
    }
    let known = distinct(cluster.nodes.values().flat_map(|group| group.features.iter().flatten()).map(String::as_str));
    for (name, count) in constraint.features() {
        if !known.contains(&name) {
            findings.reject(unknown(NameKind::Feature, name, &known));
        } else if count.is_some() {
            findings.skip(Gap::FeatureCounts);
        }
    }
}

/// `_valid_array_inx`.
fn array(cluster: &System, request: &Request, findings: &mut Findings) {
    let Some(array) = request.array else { return };
    if let Some(allowed) = cluster.extras.scheduler.max_array_tasks.filter(|allowed| array.tasks > *allowed) {
        findings.reject(Cause::TooManyArrayTasks { asked: array.tasks, allowed });
    }
    match cluster.scheduler.max_array_size {
        Some(size) if array.max_index >= size => {
            findings.reject(Cause::ArrayTooLarge { index: array.max_index, highest: size.saturating_sub(1) });
        }
        Some(_) => {}
        None => findings.skip(Gap::LargestArray),
    }
}
