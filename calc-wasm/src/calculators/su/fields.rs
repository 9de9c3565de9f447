use clusterbook_core::Cluster;
use clusterbook_core::job::{Request, TimeRequest};
use clusterbook_core::units::Duration;

use crate::calculators::job_form;
use crate::{Context, Form};

/// The job, and the time that it used if that is less than its limit.
pub fn read(context: &Context, form: &mut Form) -> Option<(Request, Option<Duration>)> {
    let cluster = context.cluster();
    let mut partitions = Vec::new();
    // A link may name one of a family, as `pi_smith` is of `pi_<name>`.
    let member = form.given("partition").and_then(|given| Some((cluster.partition(given)?.0, given)));
    for (key, _) in cluster.partitions.iter().filter(|(_, partition)| !partition.unnamed) {
        let name = member.filter(|(family, _)| *family == key).map_or(key, |(_, given)| given);
        partitions.push((name, name));
    }
    let partition = job_form::choose(form, "partition", "Partition", "Automatic", &partitions);
    let levels: Vec<_> = cluster.qos.iter().filter(|(_, qos)| !qos.unnamed).map(|(name, _)| (name, name)).collect();
    let qos = job_form::choose(form, "qos", "QoS", "Automatic", &levels);

    let job = job_form::job(context.clusters, form);
    let is_read = job.is_some();
    let (mut request, _) = job.unwrap_or_default();
    let used = form.field("used", "Time used").placeholder("all of it").optional::<Duration>();
    if matches!((used, request.time), (Some(used), Some(TimeRequest::Limited(limit))) if used > limit) {
        form.reject("used", "Slurm stops a job at its time limit");
    }
    other_charged_resources(cluster, form, &mut request);
    if !cluster.accounts.is_empty() {
        request.account = job_form::account(cluster, form);
    }
    request.exclusive = form.field("exclusive", "Whole nodes").checkbox();
    is_read.then_some((Request { partitions: partition.into_iter().collect(), qos, ..request }, used))
}

/// A field for each resource that has a price and is not part of every job's form.
fn other_charged_resources(cluster: &Cluster, form: &mut Form, request: &mut Request) {
    let mut seen = vec!["cpus", "cores", "mem", "nodes", "gpus"];
    for tariff in cluster.tariffs.values() {
        for resource in tariff.terms().map(|term| term.resource.as_str()) {
            if seen.contains(&resource) || resource.starts_with("gpu:") {
                continue;
            }
            seen.push(resource);
            if resource == "tmp_disk" {
                request.tmp_disk = form.field("tmp_disk", "Disk per node").placeholder("none").optional();
                continue;
            }
            let (amounts, prefix, name, noun) = match resource.strip_prefix("license:") {
                Some(name) => (&mut request.licenses, "license_", name, " licences"),
                None => (&mut request.gres, "gres_", resource, " per node"),
            };
            // Dots and colons have a meaning in an input's name.
            let input = [prefix, &name.replace(['.', ':'], "_")].concat();
            let field = form.field(&input, &[name, noun].concat()).placeholder("none");
            if let Some(amount) = field.optional().filter(|amount| *amount > 0) {
                amounts.insert(name, amount);
            }
        }
    }
}
