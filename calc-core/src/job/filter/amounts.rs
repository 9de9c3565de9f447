//! How much a job asks for. A filter runs before Slurm fills in defaults or picks nodes, so only the options count.

use crate::job::{Gpus, MemoryRequest, Request, TimeRequest};
use crate::model::rules::{Formula, Measure, Quantity};
use crate::units::Exact;

/// `None` if the job gives no time or memory that the formula needs, or if it divides by 0.
pub(super) fn value(formula: &Formula, request: &Request) -> Option<Exact> {
    let mut value = formula.factor;
    for measure in &formula.times {
        value = value * measured(measure, request)?;
    }
    for measure in &formula.over {
        value = value / measured(measure, request).filter(|divisor| *divisor > Exact::ZERO)?;
    }
    Some(value)
}

/// The value of a quantity's own option. An unlimited time is `u64::MAX`.
pub(super) fn given(quantity: Quantity, name: &str, request: &Request) -> Option<u64> {
    let gpus = |gpus: &[Gpus]| (!gpus.is_empty()).then(|| gpus.iter().map(|gpus| u64::from(gpus.count)).sum());
    let count = match (quantity, request.memory) {
        (Quantity::Nodes, _) => request.nodes.map(|nodes| nodes.min),
        (Quantity::MaxNodes, _) => request.nodes.map(|nodes| nodes.max),
        (Quantity::Tasks, _) => request.ntasks,
        (Quantity::TasksPerNode, _) => request.ntasks_per_node,
        (Quantity::TasksPerCore, _) => request.ntasks_per_core,
        (Quantity::TasksPerGpu, _) => request.ntasks_per_gpu,
        (Quantity::CpusPerNode, _) => request.min_cpus_per_node,
        (Quantity::CpusPerTask, _) => request.cpus_per_task,
        (Quantity::CpusPerGpu, _) => request.cpus_per_gpu,
        (Quantity::ThreadsPerCore, _) => request.threads_per_core,
        (Quantity::MemPerNode, Some(MemoryRequest::PerNode(amount)))
        | (Quantity::MemPerCpu, Some(MemoryRequest::PerCpu(amount)))
        | (Quantity::MemPerGpu, Some(MemoryRequest::PerGpu(amount))) => return Some(amount.mib()),
        (Quantity::Time, _) => {
            return Some(if let TimeRequest::Limited(time) = request.time? { time.minutes() } else { u64::MAX });
        }
        (Quantity::TimeMin, _) => return Some(request.time_min?.minutes()),
        (Quantity::Gpus, _) => return gpus(&request.gpus_per_job),
        (Quantity::GpusPerNode, _) => return gpus(&request.gpus_per_node),
        (Quantity::GpusPerTask, _) => return gpus(&request.gpus_per_task),
        (Quantity::Disk, _) => return Some(request.tmp_disk?.mib()),
        (Quantity::ArrayTasks, _) => return Some(request.array?.tasks),
        (Quantity::Gres, _) => return request.gres.get(name).copied(),
        (Quantity::Licence, _) => return request.licenses.get(name).copied(),
        _ => None,
    };
    count.map(u64::from)
}

/// What an option that is not given counts as.
fn when_absent(quantity: Quantity) -> Option<u64> {
    use Quantity::*;
    match quantity {
        Nodes | MaxNodes | Tasks | TasksPerNode | CpusPerTask | CpusPerNode | ArrayTasks => Some(1),
        Gpus | GpusPerNode | GpusPerTask | Gres | Licence => Some(0),
        _ => None,
    }
}

fn own(quantity: Quantity, name: &str, request: &Request) -> Option<Exact> {
    given(quantity, name, request).or(when_absent(quantity)).map(Exact::from)
}

fn measured(Measure { quantity, is_option, name }: &Measure, request: &Request) -> Option<Exact> {
    if *is_option { own(*quantity, name, request) } else { amount(*quantity, request) }
}

/// What all of a job's options come to, with its tasks spread evenly over the fewest nodes that it names.
pub(crate) fn amount(quantity: Quantity, request: &Request) -> Option<Exact> {
    let count = |quantity| own(quantity, "", request).unwrap_or_default();
    let each = |whole: Exact, parts: Exact| (parts > Exact::ZERO).then(|| whole / parts);
    let ratio = |whole, part| {
        let (whole, part) = (given(whole, "", request)?, given(part, "", request).filter(|part| *part > 0)?);
        Some(Exact::from(whole.div_ceil(part)))
    };
    let implied_nodes = ratio(Quantity::Tasks, Quantity::TasksPerNode).or(ratio(Quantity::Gpus, Quantity::GpusPerNode));
    let nodes = implied_nodes.filter(|_| request.nodes.is_none()).unwrap_or(count(Quantity::Nodes));
    let counted_gpus = count(Quantity::Gpus).max(count(Quantity::GpusPerNode) * nodes);
    let tasks = match request.ntasks {
        Some(_) => count(Quantity::Tasks),
        None => (nodes * count(Quantity::TasksPerNode))
            .max(counted_gpus * count(Quantity::TasksPerGpu))
            .max(ratio(Quantity::Gpus, Quantity::GpusPerTask).unwrap_or_default()),
    };
    let for_tasks = ratio(Quantity::Tasks, Quantity::TasksPerGpu).unwrap_or(count(Quantity::GpusPerTask) * tasks);
    let gpus = counted_gpus.max(for_tasks);
    let cpus = (tasks * count(Quantity::CpusPerTask))
        .max(gpus * count(Quantity::CpusPerGpu))
        .max(nodes * count(Quantity::CpusPerNode));
    let mem = request.memory.map(|memory| match memory {
        MemoryRequest::PerNode(each) => nodes * each.mib().into(),
        MemoryRequest::PerCpu(each) => cpus * each.mib().into(),
        MemoryRequest::PerGpu(each) => gpus * each.mib().into(),
    });
    match quantity {
        Quantity::Nodes => Some(nodes),
        Quantity::MaxNodes => Some(nodes.max(count(Quantity::MaxNodes))),
        Quantity::Tasks => Some(tasks),
        Quantity::TasksPerNode if request.ntasks_per_node.is_none() => each(tasks, nodes),
        Quantity::TasksPerGpu => each(tasks, gpus),
        Quantity::Cpus => Some(cpus),
        Quantity::CpusPerNode => each(cpus, nodes),
        Quantity::CpusPerTask => each(cpus, tasks),
        Quantity::CpusPerGpu => each(cpus, gpus),
        Quantity::Mem => mem,
        Quantity::MemPerNode => each(mem?, nodes),
        Quantity::MemPerCpu => each(mem?, cpus),
        Quantity::MemPerGpu => each(mem?, gpus),
        Quantity::Gpus => Some(gpus),
        Quantity::GpusPerNode => each(gpus, nodes),
        Quantity::GpusPerTask => each(gpus, tasks),
        _ => own(quantity, "", request),
    }
}
