//! The ways to count GPUs, which must agree with each other and can imply nodes, tasks and CPUs
//! (`gres_job_state_validate`).

use std::borrow::Cow;

use super::demand::total;
use super::findings::Findings;
use super::layout::Layout;
use super::node::is_part_of_gpu;
use super::{Cause, Conflict, Gpus, MemoryRequest, NodeRange, Request};
use crate::model::{Change, Release};

/// The request with what its GPU options imply filled in.
pub(super) fn settle<'r>(
    request: &'r Request,
    layout: &Layout,
    release: Release,
    findings: &mut Findings,
) -> Cow<'r, Request> {
    let mut settled = Cow::Borrowed(request);
    if let Err(conflict) = imply(&mut settled, layout, release) {
        findings.reject(Cause::Conflict(conflict));
    }
    settled
}

fn imply(request: &mut Cow<Request>, layout: &Layout, release: Release) -> Result<(), Conflict> {
    if let Some(gpus) = layout.gpus_per_socket.as_ref().filter(|gpus| gpus.count > 0) {
        let sockets = layout.sockets.ok_or(Conflict::GpusPerSocketWithoutSockets)?;
        let count = gpus.count.saturating_mul(sockets.try_into().unwrap_or(u32::MAX));
        request.to_mut().gpus_per_node = vec![Gpus { count, ..gpus.clone() }];
    }
    if request.gpus().any(|gpus| gpus.kind.is_some()) && request.gpus().any(|gpus| gpus.kind.is_none()) {
        return Err(Conflict::TypedAndUntypedGpus);
    }
    if request.wants_gpus() && request.gres.names().into_iter().any(is_part_of_gpu) {
        return Err(Conflict::ShardsAndGpus);
    }
    if request.cpus_per_gpu.is_some() && request.cpus_per_task.is_some() {
        return Err(Conflict::CpusPerGpuAndPerTask);
    }
    if let Some(each) = request.ntasks_per_gpu.filter(|each| *each > 0) {
        tasks_per_gpu(request.to_mut(), each, release)?;
    }
    if matches!(request.memory, Some(MemoryRequest::PerGpu(_))) && !request.wants_gpus() {
        return Err(Conflict::MemoryPerGpuWithoutGpus);
    }
    if request.cpus_per_gpu.is_some() && !request.wants_gpus() && release.has(Change::CpusPerGpuNeedsGpus) {
        return Err(Conflict::CpusPerGpuWithoutGpus);
    }
    if count(&request.gpus_per_task) > 0 {
        gpus_per_task(request.to_mut(), layout, release)?;
    }
    let (per_job, per_node) = (count(&request.gpus_per_job), count(&request.gpus_per_node));
    if per_job > 0 && per_node > 0 {
        let fits = |nodes: &u32| request.nodes.is_none_or(|range| (range.min..=range.max).contains(nodes));
        let nodes = divided(per_job, per_node).filter(fits);
        let conflict = Conflict::GpusAndGpusPerNode;
        request.to_mut().nodes = Some(NodeRange::exactly(nodes.ok_or(conflict)?));
    }
    match request.nodes.filter(|_| per_job > 0) {
        Some(nodes) if nodes.min > per_job => Err(Conflict::FewerGpusThanNodes),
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

fn tasks_per_gpu(request: &mut Request, each: u32, release: Release) -> Result<(), Conflict> {
    if !request.gpus_per_task.is_empty() || request.ntasks_per_node.is_some() {
        return Err(Conflict::TasksPerGpuAndOthers);
    }
    let nodes = request.nodes.map(|nodes| nodes.min);
    let gpus = count(&request.gpus_per_job).max(count(&request.gpus_per_node).saturating_mul(nodes.unwrap_or(1)));
    if gpus > 0 {
        let tasks = gpus.saturating_mul(each);
        if request.ntasks.is_some_and(|given| given > tasks) && !release.has(Change::CpusPerGpuBoundTasks) {
            return Err(Conflict::TasksOverTasksPerGpu);
        }
        let one = (!release.has(Change::CpusPerGpuBoundTasks)).then(|| NodeRange::exactly(1));
        (request.ntasks, request.nodes) = (Some(tasks), request.nodes.or(one));
        return Ok(());
    }
    let tasks = request.ntasks.or(nodes.map(|nodes| nodes.saturating_mul(each)));
    let conflict = Conflict::TasksPerGpuWithoutCount;
    let count = tasks.and_then(|tasks| divided(tasks, each)).ok_or(conflict)?;
    (request.ntasks, request.gpus_per_job) = (tasks, vec![Gpus { kind: None, count }]);
    Ok(())
}

fn gpus_per_task(request: &mut Request, layout: &Layout, release: Release) -> Result<(), Conflict> {
    let each = count(&request.gpus_per_task);
    let nodes = request.nodes.filter(|nodes| nodes.min == nodes.max).map(|nodes| nodes.min);
    if request.ntasks.is_none() {
        let shape =
            [layout.sockets, layout.cores_per_socket, layout.threads].into_iter().flatten().reduce(u64::saturating_mul);
        let by_shape = shape.and_then(|tasks| u32::try_from(tasks).ok());
        let implied = (request.nodes.is_none() && !release.has(Change::TasksPerNodeIsNoCount)).then_some(1);
        request.ntasks = match request.ntasks_per_node {
            Some(tasks) => nodes.or(implied).map(|nodes| tasks.saturating_mul(nodes)),
            None => nodes
                .zip(by_shape.or(request.cpus_per_task.is_none().then_some(1)))
                .map(|(nodes, tasks)| tasks.saturating_mul(nodes)),
        };
    }
    if let per_job @ 1.. = count(&request.gpus_per_job) {
        let conflict = Conflict::GpusAndGpusPerTask;
        agree(&mut request.ntasks, divided(per_job, each), conflict)?;
    }
    if request.ntasks.is_none() {
        return Err(Conflict::GpusPerTaskWithoutTasks);
    }
    if let per_node @ 1.. = count(&request.gpus_per_node) {
        let conflict = Conflict::GpusPerNodeAndPerTask;
        agree(&mut request.ntasks_per_node, divided(per_node, each), conflict)?;
    }
    Ok(())
}
