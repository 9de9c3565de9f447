//! The smallest changes that make a job fit when no queue takes it as it is.

use super::{Choice, Purpose, QueueName, Suggestion, choose};
use crate::job::{Array, Gpus, Judge, MemoryRequest, NodeRange, Reason, Request, TimeRequest};
use crate::model::{Cluster, Limit};
use crate::text::{counted, listed};
use crate::units::{Duration, Exact, Memory};

const MAX_SUGGESTIONS: usize = 3;
/// Only the nearest misses are worked on, so that a cluster with many queues still answers at once.
const MAX_ATTEMPTS: usize = 12;
/// Each round mends one limit.
const MAX_ROUNDS: usize = 8;

/// How far a job is from fitting a queue, lowest first.
pub(super) type Distance = (usize, bool, bool, u64);

/// `near` is in the order of the options, and `refusal` gives a queue's answer to the job as it is.
pub(super) fn smallest_changes<'a>(
    cluster: &Cluster,
    mut near: Vec<(Distance, QueueName<'a>)>,
    mut refusal: impl FnMut(QueueName<'a>) -> Choice,
    role: Option<&str>,
) -> Vec<Suggestion> {
    let mut suggestions: Vec<Suggestion> = Vec::new();
    let mut offered: Vec<Vec<String>> = Vec::new();
    for _ in 0..MAX_ATTEMPTS {
        let Some((index, _)) = near.iter().enumerate().min_by_key(|(_, (distance, ..))| *distance) else { break };
        let (_, queue) = near.remove(index);
        let refused = refusal(queue);
        let Some(choice) = mend(cluster, &refused, queue, role) else { continue };
        let changes = changes(&refused.request, &choice.request);
        if !offered.contains(&changes) && suggestions.len() < MAX_SUGGESTIONS {
            suggestions.push(Suggestion {
                message: format!("Ask for {} on {}.", listed(&changes, "and"), choice.label),
                choice,
            });
            offered.push(changes);
        }
    }
    suggestions
}

/// `None` if asking for another amount cannot make the queue usable.
pub(super) fn distance(choice: &Choice) -> Option<Distance> {
    if !choice.open {
        return None;
    }
    let mut options = Vec::new();
    let mut loss = 0;
    for reason in &choice.answer.reasons {
        loss += match amounts(reason) {
            Some((_, 0)) => return None,
            Some((asked, allowed)) => {
                1000 - (Exact::ratio(asked.min(allowed), asked.max(allowed)) * 1000.into()).floor()
            }
            None if lacks_gpu(reason) => 0,
            None => return None,
        };
        options.push(reason.option);
    }
    Some((crate::model::distinct(options).len(), choice.answer.preemptible, !choice.meant_for_job, loss))
}

fn amounts(reason: &Reason) -> Option<(u64, u64)> {
    let asked = match reason.asked? {
        Limit::Value(asked) => asked.floor(),
        _ => u64::MAX,
    };
    Some((asked, reason.allowed?.value()?.floor()))
}

fn lacks_gpu(reason: &Reason) -> bool {
    reason.code == "missing-option" && reason.option == Some("gres")
}

fn mend(cluster: &Cluster, refused: &Choice, queue: QueueName, role: Option<&str>) -> Option<Choice> {
    let (mut choice, purpose) = (refused.clone(), Purpose::of(cluster, queue.0));
    for _ in 0..MAX_ROUNDS {
        // Fewer nodes often mends the totals too, so that comes first.
        let reasons = &choice.answer.reasons;
        let reason = reasons.iter().find(|reason| reason.option == Some("nodes")).or(reasons.first())?;
        let request = adjusted(&choice, reason).filter(|request| *request != choice.request)?;
        choice = choose(cluster, &mut Judge::new(cluster, role), request, queue, &purpose, role);
        if choice.usable() {
            return Some(choice);
        }
    }
    None
}

/// The request with what `reason` is about scaled to what is allowed.
fn adjusted(choice: &Choice, reason: &Reason) -> Option<Request> {
    let mut request = choice.request.clone();
    let (asked, allowed) = if lacks_gpu(reason) { (0, 1) } else { amounts(reason)? };
    let scale = |amount: u64| {
        let exact = Exact::from(amount) * Exact::ratio(allowed, asked);
        if allowed > asked { exact.ceil() } else { exact.floor() }
    };
    let scale_count = |count: u32| u32::try_from(scale(count.into())).unwrap_or(u32::MAX).max(1);
    match reason.option? {
        "time" => {
            let minutes = if reason.unit == Some("minutes") {
                allowed
            } else {
                scale(choice.answer.time_limit().value()?.minutes())
            };
            request.time = Some(TimeRequest::Limited(Duration::from_minutes(minutes.max(1))));
        }
        "mem" => {
            let allocation = choice.answer.allocation.as_ref()?;
            let scaled = |mib: u64| Memory::from_mib(scale(mib).max(1)).whole_gib();
            request.memory = Some(match request.memory {
                Some(MemoryRequest::PerCpu(each)) if each.mib() > 0 => MemoryRequest::PerCpu(scaled(each.mib())),
                Some(MemoryRequest::PerGpu(each)) => MemoryRequest::PerGpu(scaled(each.mib())),
                _ => MemoryRequest::PerNode(scaled(allocation.mem_mib? / allocation.nodes.max(1))),
            });
        }
        "gres" if !request.wants_gpus() => {
            request.gpus_per_node = vec![Gpus { kind: None, count: allowed.try_into().ok()? }]
        }
        "gres" => {
            let lists = [&mut request.gpus_per_node, &mut request.gpus_per_job, &mut request.gpus_per_task];
            lists.into_iter().flatten().for_each(|gpus| gpus.count = scale_count(gpus.count));
        }
        "cpus-per-task" => {
            let counts = [request.ntasks_per_node.as_mut(), request.ntasks.as_mut(), request.cpus_per_gpu.as_mut()];
            let spread = request.nodes.map_or(1, |nodes| nodes.min);
            match counts
                .into_iter()
                .flatten()
                .max()
                .filter(|count| **count > spread && request.cpus_per_task.is_none_or(|cpus| cpus < **count))
            {
                Some(count) => *count = scale_count(*count),
                None => request.cpus_per_task = Some(scale_count(request.cpus_per_task.unwrap_or(1))),
            }
        }
        "nodes" => {
            request.ntasks = request.ntasks.map(scale_count);
            request.nodes = Some(NodeRange::exactly(allowed.try_into().ok()?));
        }
        "array" => request.array = Some(Array::of(if reason.unit == Some("index") { allowed + 1 } else { allowed })),
        _ => return None,
    }
    Some(request)
}

/// What `after` asks for that `before` does not, in words.
fn changes(before: &Request, after: &Request) -> Vec<String> {
    let unchanged = sizes(before);
    sizes(after).into_iter().filter(|size| !unchanged.contains(size)).collect()
}

fn sizes(request: &Request) -> Vec<String> {
    let each_node = if request.nodes.is_some_and(|nodes| nodes.max > 1) { " per node" } else { "" };
    let tasks = request.ntasks.or(request.ntasks_per_node).unwrap_or(1);
    let mut sizes = Vec::new();
    let mut add =
        |count: Option<u32>, noun, per: &str| sizes.extend(count.map(|count| counted(count.into(), noun) + per));
    add(request.nodes.map(|nodes| nodes.min), "node", "");
    add(request.ntasks, "task", "");
    add(request.ntasks_per_node, "task", " per node");
    add(request.cpus_per_task, "CPU", if tasks > 1 { " per task" } else { each_node });
    add(request.cpus_per_gpu, "CPU", " per GPU");
    for (gpus, per) in
        [(&request.gpus_per_node, each_node), (&request.gpus_per_job, ""), (&request.gpus_per_task, " per task")]
    {
        add(gpus.first().map(|gpus| gpus.count), "GPU", per);
    }
    sizes.extend(request.memory.map(|memory| match memory {
        MemoryRequest::PerNode(amount) => format!("{amount} of memory{each_node}"),
        MemoryRequest::PerCpu(amount) => format!("{amount} per CPU"),
        MemoryRequest::PerGpu(amount) => format!("{amount} per GPU"),
    }));
    if let Some(TimeRequest::Limited(time)) = request.time {
        sizes.push(time.to_string());
    }
    sizes.extend(request.array.map(|array| counted(array.tasks, "array task")));
    sizes
}
