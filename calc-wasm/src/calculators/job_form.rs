//! The fields that describe a job, which several calculators share.

use clusterbook_core::Cluster;
use clusterbook_core::job::{Array, MemoryRequest, Request, Shape, TimeRequest};
use clusterbook_core::model::RequiredOption;
use clusterbook_core::sbatch::{Mismatch, Parallelism};
use clusterbook_core::text::{counted, grouped};
use clusterbook_core::units::{Duration, Memory};

use crate::{Form, Inputs};

const PROGRAMS: [(&str, &str); 4] =
    [("", "One process"), ("threads", "Threads (OpenMP)"), ("mpi", "MPI"), ("hybrid", "MPI + threads")];

/// Size and time, for a job on any of `clusters`. A field that they have no use for appears only if a link fills it.
pub fn job(clusters: &[Cluster], form: &mut Form) -> Option<(Request, Parallelism)> {
    let program = form.field("program", "Program").choice(&PROGRAMS);
    let nodes = form.field("nodes", "Nodes").initial("1").optional::<u32>();
    let cpus = form.field("cpus", "CPUs per node").initial("1").placeholder("default").optional::<u32>();
    let parallelism = match program.as_str() {
        "threads" => Parallelism::Threads,
        "mpi" => Parallelism::Mpi,
        "hybrid" => Parallelism::Hybrid(form.field("threads", "Threads per rank").initial("1").required().unwrap_or(1)),
        _ => Parallelism::Process,
    };
    let mem = form.field("mem", "Memory per node").initial("4G").placeholder("default").optional::<Memory>();
    let mut shape = Shape { nodes, cpus, mem, ..Shape::default() };
    if clusters.iter().any(Cluster::may_have_gpus) || form.given("gpus").is_some() {
        let mandatory = clusters.iter().all(|cluster| cluster.scheduler.required.contains(&RequiredOption::Gpus));
        let field = form.field("gpus", "GPUs per node").initial(if mandatory { "1" } else { "0" });
        shape.gpus = field.optional().unwrap_or(0);
    }
    shape.gpu_type = choose(form, "gpu", "GPU type", "Any", &gpu_types(clusters, form.given("gpu")));
    shape.time = form.field("time", "Time limit").initial("1h").placeholder("default").optional::<Duration>();
    let tasks = form.field("array", "Jobs in an array").placeholder("no array").optional::<u64>();

    for (name, count) in [("nodes", nodes.map(u64::from)), ("cpus", cpus.map(u64::from)), ("array", tasks)] {
        if count == Some(0) {
            form.reject(name, "Enter 1 or more");
        }
    }
    annotate(form, &shape);
    let request = parallelism.request(shape).map_err(|mismatch| match mismatch {
        Mismatch::ThreadsOverNodes => {
            form.reject("nodes", "Threads cannot span nodes. Enter 1, or choose MPI + threads")
        }
        _ => form.reject("threads", "The CPUs per node must be a multiple of this"),
    });
    let request = request.ok()?;
    match (parallelism, request.ntasks_per_node) {
        (Parallelism::Process, Some(_)) => form.annotate("program", "One on each node"),
        (_, Some(ranks)) => form.annotate("program", counted(ranks.into(), "rank") + " on each node"),
        _ => {}
    }
    Some((Request { array: tasks.filter(|tasks| *tasks > 1).map(Array::of), ..request }, parallelism))
}

/// Says what zero means to Slurm, and gives totals over several nodes.
fn annotate(form: &mut Form, shape: &Shape) {
    if shape.nodes.is_some_and(|nodes| nodes > 1) {
        for (name, each) in [("cpus", shape.cpus.unwrap_or(0)), ("gpus", shape.gpus)] {
            if each > 0 {
                form.annotate(name, format!("{} in all", grouped(shape.in_all(each.into()))));
            }
        }
        if let Some(each) = shape.mem {
            form.annotate("mem", format!("= {each}; {} in all", Memory::from_mib(shape.in_all(each.mib()))));
        }
    }
    if shape.mem == Some(Memory::default()) {
        form.annotate("mem", "= all of a node's memory");
    }
    if shape.time == Some(Duration::default()) {
        form.annotate("time", "= no time limit");
    }
    if shape.gpu_type.is_some() && shape.gpus == 0 {
        form.annotate("gpu", "Unused: the job has no GPUs");
    }
}

/// A type that a link gives is on offer too, where the types are not all published. The answer then says so.
fn gpu_types<'a>(clusters: &'a [Cluster], given: Option<&'a str>) -> Vec<(&'a str, &'a str)> {
    let mut types: Vec<(&str, &str)> = Vec::new();
    for cluster in clusters {
        for key in cluster.gpu_types() {
            if types.iter().all(|(listed, _)| *listed != key) {
                types.push((key, cluster.gpus.get(key).and_then(|gpu| gpu.name.as_deref()).unwrap_or(key)));
            }
        }
    }
    let is_open =
        clusters.iter().any(|cluster| cluster.partitions.values().any(|each| cluster.gpus_of(each).is_none()));
    let is_new = |given: &&str| !given.is_empty() && types.iter().all(|(key, _)| !key.eq_ignore_ascii_case(given));
    let unlisted = given.map(str::trim).filter(|given| is_open && is_new(given));
    types.extend(unlisted.map(|given| (given, given)));
    types
}

/// A choice that may be left at `neither`, and that is not shown if there is nothing to choose.
pub fn choose(form: &mut Form, name: &str, label: &str, neither: &str, options: &[(&str, &str)]) -> Option<String> {
    if options.is_empty() && form.given(name).is_none_or(str::is_empty) {
        return None;
    }
    let options = [&[("", neither)], options].concat();
    Some(form.field(name, label).choice(&options)).filter(|value| !value.is_empty())
}

pub fn account(cluster: &Cluster, form: &mut Form) -> Option<String> {
    if cluster.accounts.is_empty() {
        let wanted = cluster.scheduler.required.contains(&RequiredOption::Account) || form.given("account").is_some();
        return wanted.then(|| form.field("account", "Account").placeholder("yours").optional()).flatten();
    }
    let names: Vec<_> = cluster.accounts.iter().map(|(name, _)| (name, name)).collect();
    choose(form, "account", "Account", "Default", &names)
}

pub fn role(clusters: &[Cluster], form: &mut Form) -> Option<String> {
    let mut roles: Vec<(&str, &str)> = Vec::new();
    for (key, role) in clusters.iter().flat_map(|cluster| cluster.roles.iter()) {
        if roles.iter().all(|(listed, _)| *listed != key) {
            roles.push((key, role.name.as_deref().unwrap_or(key)));
        }
    }
    choose(form, "role", "You are among", "ordinary users", &roles)
}

/// The inputs that make `job` give this request's size and time again.
pub fn inputs_of(request: &Request, parallelism: Parallelism) -> Inputs {
    let gpus = request.gpus_per_node.first();
    let mem = match request.memory {
        Some(MemoryRequest::PerNode(mem)) => Some(mem.spelled()),
        _ => None,
    };
    let time = request.time.map(|time| match time {
        TimeRequest::Limited(time) => time.to_string(),
        TimeRequest::Unlimited => "0".into(),
    });
    let mut inputs = Inputs::default();
    for (name, value) in [
        ("nodes", Some(request.nodes.map_or(1, |nodes| nodes.min).to_string())),
        (
            "cpus",
            request.cpus_per_task.map(|cpus| cpus.saturating_mul(request.ntasks_per_node.unwrap_or(1)).to_string()),
        ),
        ("mem", mem),
        ("gpus", Some(gpus.map_or(0, |gpus| gpus.count).to_string())),
        ("gpu", gpus.and_then(|gpus| gpus.kind.clone())),
        ("time", time),
        ("array", request.array.map(|array| array.tasks.to_string())),
    ] {
        inputs.set(name, &value.unwrap_or_default());
    }
    match parallelism {
        Parallelism::Threads => inputs.set("program", "threads"),
        Parallelism::Mpi => inputs.set("program", "mpi"),
        Parallelism::Hybrid(_) => {
            inputs.set("program", "hybrid");
            inputs.set("threads", &request.cpus_per_task.unwrap_or(1).to_string());
        }
        _ => {}
    }
    inputs
}
