//! The queue for the next run: the one that the job had, unless another is better or that one is too small.

use super::run::Run;
use crate::fit::{self, Candidate};
use crate::job::{self, Exposure, Request};
use crate::model::System;

type Queue<'a> = (&'a str, Option<&'a str>);

/// Which queues may take a request.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// The job's own.
    Own,
    /// The job's own, even if the cluster's data leaves its verdict open.
    OwnInDoubt,
    Any,
}

pub(super) struct Queues<'a> {
    cluster: &'a System,
    all: Vec<Queue<'a>>,
    /// The job's own, or those of its partition if its QoS is not known.
    own: Vec<Queue<'a>>,
    /// Whoever ran there has the role that it is kept for.
    role: Option<&'a str>,
}

impl<'a> Queues<'a> {
    pub fn of(cluster: &'a System, run: &Run) -> Self {
        let all = fit::queues(cluster);
        let partition = run.partition.and_then(|name| cluster.partition(name));
        let only = cluster.partitions.iter().next().filter(|_| cluster.partitions.len() == 1);
        let partition = partition.or(only);
        let qos = run.qos.and_then(|name| cluster.qos.get_ignoring_case(name));
        let mut own: Vec<Queue> =
            all.iter().copied().filter(|queue| Some(queue.0) == partition.map(|it| it.0)).collect();
        if let Some(exact) = own.iter().copied().find(|queue| qos.is_some_and(|(name, _)| queue.1 == Some(name))) {
            own = vec![exact];
        }
        let roles = partition.map(|(_, it)| &it.roles).into_iter().chain(qos.map(|(_, it)| &it.roles));
        Self { cluster, all, own, role: roles.flatten().next().map(String::as_str) }
    }

    pub fn find(&self, request: &Request, reach: Reach) -> Option<Candidate> {
        match reach {
            Reach::Own => fit::best_of(self.cluster, request, self.role, &self.own),
            Reach::OwnInDoubt => self.at_home(request).into_iter().find(Candidate::is_worth_trying),
            Reach::Any => self.best(request),
        }
    }

    fn at_home(&self, request: &Request) -> Vec<Candidate> {
        fit::advise(self.cluster, request, self.role, &self.own, usize::MAX).candidates
    }

    /// Nobody is moved to where preemption is a greater risk, or without need to a dearer queue.
    fn best(&self, request: &Request) -> Option<Candidate> {
        let best = fit::best_of(self.cluster, request, self.role, &self.all)?;
        let exposure = best.judgement.exposure;
        if let Some(own) = self.find(request, Reach::Own) {
            return Some(if exposure <= own.judgement.exposure && is_better(&best, &own) { best } else { own });
        }
        let at_home = || self.at_home(request).iter().map(|own| own.judgement.exposure).min();
        (exposure == Exposure::default() || Some(exposure) <= at_home()).then_some(best)
    }

    /// Leaves out what the job gets anyway: a QoS, or a partition that its `script` does not name. Lines that go into
    /// an unseen script name all that differs from the last run, since they must override what stands there.
    pub fn plainest(&self, script: Option<&Request>, like: &Run, choice: &Candidate) -> Request {
        let (mut request, chosen) = (choice.request.clone(), &choice.judgement);
        let changes_nothing = |shorter: &Request| {
            let it = job::decide(self.cluster, shorter, self.role, None);
            (it.verdict, &it.partition, &it.qos) == (chosen.verdict, &chosen.partition, &chosen.qos)
        };
        let stays = like.partition == chosen.partition.as_deref()
            && like.qos.is_none_or(|it| Some(it) == chosen.qos.as_deref());
        // The rules may choose the new partition, and then only where the script names none.
        let named = Request { partitions: chosen.partition.iter().cloned().collect(), ..request.clone() };
        if script.is_none() && !stays && request.partitions.is_empty() && changes_nothing(&named) {
            request = named;
        }
        let shorter = Request { qos: None, ..request.clone() };
        if script.map_or(stays, |script| script.qos.is_none()) && changes_nothing(&shorter) {
            request = shorter;
        }
        let as_before = script.map(|script| Request { partitions: script.partitions.clone(), ..request.clone() });
        as_before.filter(changes_nothing).unwrap_or(request)
    }
}

fn is_better(best: &Candidate, own: &Candidate) -> bool {
    let (is_cheaper, is_no_dearer) = match (&best.judgement.cost, &own.judgement.cost) {
        (Some(best), Some(own)) if best.unit == own.unit => (best.max < own.max, best.max <= own.max),
        (best, own) => (false, best.is_none() && own.is_none()),
    };
    if best.judgement.partition == own.judgement.partition {
        return is_no_dearer;
    }
    // Another partition may have slower GPUs, or smaller ones.
    let same_gpus = best.request.gpus().all(|gpus| gpus.kind.is_some());
    same_gpus && best.meant_for_job && (is_cheaper || is_no_dearer && !own.meant_for_job)
}
