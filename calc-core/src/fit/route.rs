//! What a user must type to reach a queue, where a centre's rules have a say.

use super::queues::QueueName;
use crate::job::filter::{self, Filtered, Submitter};
use crate::job::{self, Cause, Gpus, MemoryRequest, NodeRange, Request, Subject};
use crate::model::System;
use crate::model::rules::{Quantity, Target};
use crate::units::Memory;

/// The account, memory, GPUs, CPUs and tasks may each have to be spelled in another way.
const MOST_RESPELLINGS: usize = 5;

pub(super) struct Route {
    pub request: Request,
    /// True if the rules send the job here when it names no queue at all.
    pub is_chosen: bool,
    /// Why the job ends up in another queue, whatever it names.
    pub diversion: Option<Cause>,
}

/// `named` gives the queue's partition and QoS. Each is left out if the rules choose it, or refuse a job that names it.
pub(super) fn route(cluster: &System, named: Request, queue: QueueName, role: Option<&str>) -> Route {
    let mut best: Option<(u8, Route)> = None;
    let mut diversion = None;
    for (drops_partition, drops_qos) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut request = named.clone();
        request.partitions.retain(|_| !drops_partition);
        request.qos.take_if(|_| drops_qos);
        let (request, filtered) = spelled_to_pass(cluster, request, role);
        let (partition, qos) = (filtered.chooser_of(Target::Partition), filtered.chooser_of(Target::Qos));
        let (is_in_partition, has_qos) = arrives(cluster, &filtered.request, queue);
        if !(is_in_partition && has_qos) {
            let action = if is_in_partition { qos } else { partition };
            diversion = action.map(|action| Cause::Diverted(action.clone().into()));
            continue;
        }
        let relies_on_default =
            (drops_partition && partition.is_none()) || (drops_qos && qos.is_none() && named.qos.is_some());
        let is_refused = filtered.refusal.as_ref().map_or(0, |refusal| match refusal.option.as_deref() {
            _ if refusal.amounts.is_some() => 2,
            // A name that was added here is not what is wrong with the user's job.
            Some("partition") if !drops_partition => 6,
            Some("qos") if !drops_qos => 6,
            _ => 4,
        });
        // A job that a rule places needs no names. Otherwise the command says where it goes.
        let rank = is_refused + u8::from(relies_on_default && !(drops_partition && partition.is_some() && drops_qos));
        if best.as_ref().is_none_or(|(lowest, _)| rank < *lowest) {
            let is_chosen = drops_partition && drops_qos && partition.or(qos).is_some();
            best = Some((rank, Route { request, is_chosen, diversion: None }));
        }
    }
    best.map_or(Route { request: named, is_chosen: false, diversion }, |(_, route)| route)
}

/// Whether a job that has passed the rules is in the queue's partition, and whether it has its QoS.
fn arrives(cluster: &System, request: &Request, (partition, qos): QueueName) -> (bool, bool) {
    let is_own = |name: &str| cluster.partition(name).is_some_and(|(key, _)| key == partition);
    let is_in_partition = match &request.partitions[..] {
        [] => {
            cluster.implied_partition().is_some_and(is_own)
                || cluster.partitions.get(partition).is_some_and(|own| own.unnamed)
        }
        names => names.iter().any(|name| is_own(name)),
    };
    let own = request.qos.as_deref().or_else(|| job::implied_qos(cluster, request));
    let is_unnamed = |qos| cluster.qos.get(qos).is_some_and(|qos| qos.unnamed);
    (is_in_partition, qos.is_none_or(|qos| is_unnamed(qos) || own.is_some_and(|own| own.eq_ignore_ascii_case(qos))))
}

/// The same job in the options that the rules accept, where they refuse it only for how it is spelled.
pub(super) fn spelled_to_pass(cluster: &System, mut request: Request, role: Option<&str>) -> (Request, Filtered) {
    let apply = |request: &Request| filter::apply(cluster, request, Submitter { role, ..Submitter::default() });
    let mut filtered = apply(&request);
    for _ in 0..MOST_RESPELLINGS {
        let Some(refusal) = filtered.refusal.as_ref().filter(|refusal| refusal.amounts.is_none()) else { break };
        let other = match refusal.option.as_deref() {
            Some("account") if request.account.is_none() => {
                Some(Request { account: Some(job::usual_account(cluster).into()), ..request.clone() })
            }
            _ => refusal.subject().and_then(|subject| respelled(&request, subject)),
        };
        let Some(other) = other else { break };
        let next = apply(&other);
        if next.refusal.as_ref().is_some_and(|again| again.rule == refusal.rule && again.subject() == refusal.subject())
        {
            break;
        }
        (request, filtered) = (other, next);
    }
    (request, filtered)
}

fn respelled(request: &Request, subject: Subject) -> Option<Request> {
    let amount = |quantity| filter::amount(quantity, request);
    let count = |quantity| u32::try_from(amount(quantity).filter(|count| count.is_whole())?.floor()).ok();
    let mut other = request.clone();
    // Without --nodes, Slurm may spread tasks, and then an amount for each node is not one for the job.
    let has_known_nodes =
        request.nodes.map_or(request.ntasks.is_none_or(|tasks| tasks == 1), |nodes| nodes.min == nodes.max);
    match subject {
        _ if !has_known_nodes => return None,
        Subject::Memory => {
            let (each, option): (_, fn(_) -> _) = match request.memory? {
                MemoryRequest::PerCpu(_) => (Quantity::MemPerNode, MemoryRequest::PerNode),
                _ => (Quantity::MemPerCpu, MemoryRequest::PerCpu),
            };
            other.memory = Some(option(Memory::from_mib(amount(each)?.ceil())));
        }
        Subject::Gres => {
            let [kind] = request.gpus().map(|gpus| gpus.kind.clone()).collect::<Vec<_>>().try_into().ok()?;
            (other.gpus_per_node, other.gpus_per_job, other.gpus_per_task) = Default::default();
            match request.gpus_per_node.is_empty() {
                true => other.gpus_per_node.push(Gpus { kind, count: count(Quantity::GpusPerNode)? }),
                false => other.gpus_per_job.push(Gpus { kind, count: count(Quantity::Gpus)? }),
            }
        }
        Subject::Cpus => other.cpus_per_task = request.cpus_per_task.filter(|cpus| *cpus > 1),
        Subject::Nodes => other.nodes = request.nodes.or(Some(NodeRange::exactly(1))),
        Subject::Tasks => other.ntasks = Some(count(Quantity::Tasks)?),
        Subject::TasksPerNode => other.ntasks_per_node = Some(count(Quantity::TasksPerNode)?),
        _ => return None,
    }
    Some(other)
}
