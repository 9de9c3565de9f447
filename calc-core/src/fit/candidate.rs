use super::queues::{QueueName, in_queue};
use super::route::{Route, route};
use super::suit::Purpose;
use crate::job::{Cause, Judge, Judgement, Request, Verdict};
use crate::model::{PartitionState, System};

/// A job in one partition and QoS.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    pub judgement: Judgement,
    /// The job as it must be submitted to this queue, with every mandatory option.
    pub request: Request,
    /// "dpart / medium".
    pub label: String,
    /// False if the queue is kept for a role that the user lacks.
    pub open: bool,
    /// True if the partition starts no jobs at all.
    pub is_shut: bool,
    /// Who the queue is kept for: "contributors".
    pub restricted_to: Option<String>,
    /// False if the job may run here but belongs elsewhere, as a small job does on large-memory nodes.
    pub meant_for_job: bool,
    /// True if all of the partition's nodes have GPUs, and those of another do not.
    pub is_gpu_partition: bool,
    /// True if the centre's rules send the job here when it names no queue.
    pub is_chosen: bool,
}

impl Candidate {
    pub fn usable(&self) -> bool {
        self.judgement.verdict == Verdict::Fits && self.open
    }

    /// True if nothing is known to keep this user's job out.
    pub fn is_worth_trying(&self) -> bool {
        self.judgement.verdict <= Verdict::Depends && self.open
    }

    pub(super) fn new(
        cluster: &System,
        judge: &mut Judge,
        request: Request,
        (name, qos): QueueName,
        purpose: &Purpose,
        role: Option<&str>,
    ) -> Self {
        let Route { request, is_chosen, diversion } = match cluster.extras.rules.is_empty() {
            true => Route { request, is_chosen: false, diversion: None },
            false => route(cluster, in_queue(cluster, &request, (name, qos)), (name, qos), role),
        };
        let mut judgement =
            diversion.map_or_else(|| judge.judge(&request), |cause| Judgement::stopped(cause, &request));
        if let Some(cut) = judgement.cut() {
            let reasons = std::mem::take(&mut judgement.reasons);
            judgement = Judgement::stopped(Cause::Cut(cut), &request);
            judgement.reasons.extend(reasons);
        }
        if judgement.allocation.is_none() && !cluster.extras.rules.is_empty() {
            (judgement.partition, judgement.qos) = (Some(name.into()), qos.map(Into::into));
        }
        let partition = purpose.partition;
        let qos = qos.and_then(|qos| cluster.qos.get(qos));
        let roles = partition.map(|partition| &partition.roles).into_iter().chain(qos.map(|qos| &qos.roles));
        let mut restrictions = roles.filter(|roles| !roles.is_empty());
        let names: Vec<&str> =
            judgement.partition.as_ref().map(|_| name).into_iter().chain(judgement.qos.as_deref()).collect();
        Self {
            label: if names.is_empty() { cluster.name.clone() } else { names.join(" / ") },
            open: restrictions.clone().all(|roles| roles.iter().any(|needed| Some(needed.as_str()) == role)),
            is_shut: partition.is_some_and(|partition| partition.state != PartitionState::Up),
            restricted_to: restrictions.next().map(|roles| cluster.holders_of(roles)),
            is_gpu_partition: purpose.is_for_gpus,
            meant_for_job: is_chosen || purpose.suits(qos, &request, &judgement),
            is_chosen,
            judgement,
            request,
        }
    }
}
