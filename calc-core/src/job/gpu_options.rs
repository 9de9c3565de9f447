//! The ways to count GPUs, which must agree with each other and can imply nodes, tasks and CPUs.

use std::borrow::Cow;

use super::demand::total;
use super::findings::Findings;
use super::{Gpus, MemoryRequest, NodeRange, Reason, Request};

/// The option at fault, and what is wrong.
type Conflict = (&'static str, &'static str);

/// The request with what its GPU options imply filled in.
pub(super) fn settle<'r>(request: &'r Request, findings: &mut Findings) -> Cow<'r, Request> {
    let mut settled = Cow::Borrowed(request);
    if let Err((option, message)) = imply(&mut settled) {
        findings.reject(Reason::new("conflicting-options", message).about(option));
    }
    settled
}

fn imply(request: &mut Cow<Request>) -> Result<(), Conflict> {
    if request.cpus_per_gpu.is_some() && request.cpus_per_task.is_some() {
        return Err(("cpus-per-gpu", "--cpus-per-gpu and --cpus-per-task cannot be used together."));
    }
    if let Some(each) = request.ntasks_per_gpu.filter(|each| *each > 0) {
        tasks_per_gpu(request.to_mut(), each)?;
    }
    if matches!(request.memory, Some(MemoryRequest::PerGpu(_))) && !request.wants_gpus() {
        return Err(("mem", "--mem-per-gpu is given, but the job asks for no GPU."));
    }
    if count(&request.gpus_per_task) > 0 {
        gpus_per_task(request.to_mut())?;
    }
    let (per_job, per_node) = (count(&request.gpus_per_job), count(&request.gpus_per_node));
    if per_job > 0 && per_node > 0 {
        let fits = |nodes: &u32| request.nodes.is_none_or(|range| (range.min..=range.max).contains(nodes));
        let nodes = divided(per_job, per_node).filter(fits);
        let conflict = ("gres", "--gpus must be the GPUs per node times the number of nodes.");
        request.to_mut().nodes = Some(NodeRange::exactly(nodes.ok_or(conflict)?));
    }
    match request.nodes.filter(|_| per_job > 0) {
        Some(nodes) if nodes.min > per_job => {
            Err(("gres", "--gpus is less than --nodes: each node needs at least one GPU."))
        }
        Some(nodes) if nodes.max > per_job => {
            request.to_mut().nodes = Some(NodeRange { max: per_job, ..nodes });
            Ok(())
        }
        _ => Ok(()),
    }
}

fn count(gpus: &[Gpus]) -> u32 {
    total(gpus).try_into().unwrap_or(u32::MAX)
}

fn divided(whole: u32, part: u32) -> Option<u32> {
    whole.is_multiple_of(part).then(|| whole / part)
}

/// Sets a count that another option implies, unless the request gives a different one.
fn agree(given: &mut Option<u32>, implied: Option<u32>, conflict: Conflict) -> Result<(), Conflict> {
    *given = Some(implied.filter(|implied| given.is_none_or(|given| given == *implied)).ok_or(conflict)?);
    Ok(())
}

fn tasks_per_gpu(request: &mut Request, each: u32) -> Result<(), Conflict> {
    if !request.gpus_per_task.is_empty() || request.ntasks_per_node.is_some() {
        return Err(("ntasks-per-gpu", "--ntasks-per-gpu cannot be used with --gpus-per-task or --ntasks-per-node."));
    }
    let nodes = request.nodes.map(|nodes| nodes.min);
    let gpus = count(&request.gpus_per_job).max(count(&request.gpus_per_node).saturating_mul(nodes.unwrap_or(1)));
    if gpus > 0 {
        let tasks = gpus.saturating_mul(each);
        if request.ntasks.is_some_and(|given| given > tasks) {
            return Err(("ntasks-per-gpu", "--ntasks is more than the GPUs times --ntasks-per-gpu."));
        }
        // Slurm does not spread such a job unless it is told to.
        (request.ntasks, request.nodes) = (Some(tasks), request.nodes.or(Some(NodeRange::exactly(1))));
        return Ok(());
    }
    let tasks = request.ntasks.or(nodes.map(|nodes| nodes.saturating_mul(each)));
    let conflict = ("ntasks-per-gpu", "--ntasks-per-gpu needs a number of GPUs, or an --ntasks that it divides.");
    let count = tasks.and_then(|tasks| divided(tasks, each)).ok_or(conflict)?;
    (request.ntasks, request.gpus_per_job) = (tasks, vec![Gpus { kind: None, count }]);
    Ok(())
}

fn gpus_per_task(request: &mut Request) -> Result<(), Conflict> {
    let each = count(&request.gpus_per_task);
    let nodes = request.nodes.filter(|nodes| nodes.min == nodes.max).map(|nodes| nodes.min);
    if request.ntasks.is_none() {
        request.ntasks = match request.ntasks_per_node {
            Some(tasks) if request.nodes.is_none() || nodes.is_some() => Some(tasks.saturating_mul(nodes.unwrap_or(1))),
            _ => nodes.filter(|_| request.cpus_per_task.is_none()),
        };
    }
    if let per_job @ 1.. = count(&request.gpus_per_job) {
        let conflict = ("gpus-per-task", "--gpus must be --gpus-per-task times the number of tasks.");
        agree(&mut request.ntasks, divided(per_job, each), conflict)?;
    }
    if request.ntasks.is_none() {
        return Err(("gpus-per-task", "--gpus-per-task needs --ntasks or --gpus."));
    }
    if let per_node @ 1.. = count(&request.gpus_per_node) {
        let conflict = ("gpus-per-task", "The GPUs per node must be --gpus-per-task times the tasks per node.");
        agree(&mut request.ntasks_per_node, divided(per_node, each), conflict)?;
    }
    Ok(())
}
