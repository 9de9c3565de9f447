//! Which partition and QoS suit a job.

mod suggest;
mod suit;

use serde::Serialize;

use self::suggest::Distance;
use self::suit::{Purpose, Rank};
use crate::job::{self, Answer, Judge, Request, Verdict};
use crate::model::{Cluster, Partition};

/// Every queue's answer to a job.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// Best first: fits, open to this user, not preemptible, meant for such a job, cheapest, smallest.
    pub options: Vec<Choice>,
    /// The smallest changes that would make the job fit. Empty if it already does.
    pub suggestions: Vec<Suggestion>,
}

/// One partition and QoS pair.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Choice {
    #[serde(flatten)]
    pub answer: Answer,
    /// The job as it must be submitted to this queue, with every mandatory option.
    #[serde(skip)]
    pub request: Request,
    /// "dpart / medium".
    pub label: String,
    /// False if the queue is kept for a role that the user lacks.
    pub open: bool,
    /// Who the queue is kept for: "contributors".
    pub restricted_to: Option<String>,
    /// False if the job may run here but belongs elsewhere, as a small job does on large-memory nodes.
    pub meant_for_job: bool,
}

impl Choice {
    pub fn usable(&self) -> bool {
        self.answer.verdict == Verdict::Fits && self.open
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    /// "Ask for 1 GPU on dpart / default."
    pub message: String,
    pub choice: Choice,
}

/// Every partition with each QoS that it admits and that some user can ask for.
pub fn queues(cluster: &Cluster) -> Vec<(&str, Option<&str>)> {
    let selectable: Vec<&str> = cluster.qos.names().into_iter().filter(|qos| is_selectable(cluster, qos)).collect();
    let mut pairs = Vec::new();
    for (name, partition) in cluster.partitions.iter() {
        let before = pairs.len();
        pairs.extend(selectable.iter().filter(|qos| partition.admits_qos(qos)).map(|qos| (name, Some(*qos))));
        if pairs.len() == before {
            pairs.push((name, None));
        }
    }
    pairs
}

/// Without accounts to say so, a QoS that only carries a partition's limits is taken not to be on offer.
fn is_selectable(cluster: &Cluster, qos: &str) -> bool {
    if !cluster.accounts.is_empty() {
        let mut associations =
            cluster.accounts.values().flat_map(|account| account.partitions.values().chain([account]));
        return associations.any(|account| account.admits_qos(qos));
    }
    let any = |holds: &dyn Fn(&Partition) -> bool| cluster.partitions.values().any(holds);
    !any(&|partition| partition.partition_qos.as_deref() == Some(qos))
        || any(&|partition| partition.allow_qos.is_some() && partition.admits_qos(qos))
        || cluster.default_qos.as_deref() == Some(qos)
}

/// Judges a job in every queue, whichever it names. `role` is a key of the cluster's roles.
pub fn fit(cluster: &Cluster, request: &Request, role: Option<&str>) -> Fit {
    fit_among(cluster, request, role, queues(cluster))
}

/// As [`fit`], in only some of the [`queues`].
pub fn fit_among(cluster: &Cluster, request: &Request, role: Option<&str>, pairs: Vec<(&str, Option<&str>)>) -> Fit {
    best_among(cluster, request, role, &pairs, usize::MAX)
}

/// As [`fit_among`], with only the first `count` options. Every queue is judged, but only these are put into words.
pub fn best_among(
    cluster: &Cluster,
    request: &Request,
    role: Option<&str>,
    pairs: &[(&str, Option<&str>)],
    count: usize,
) -> Fit {
    let keeps_all = count >= pairs.len();
    let mut judge = Judge::new(cluster, role);
    judge.is_terse = !keeps_all;
    let mut standings = Vec::with_capacity(pairs.len());
    let mut any_usable = false;
    rank_each(cluster, &mut judge, request, role, pairs, &mut |rank, queue, choice| {
        any_usable |= choice.usable();
        let distance = if any_usable { None } else { suggest::distance(&choice) };
        standings.push(Standing { rank, distance, queue, choice: keeps_all.then(|| Box::new(choice)) });
    });
    let mut order: Vec<usize> = (0..standings.len()).collect();
    order.sort_unstable_by(|one, other| standings[*one].rank.cmp(&standings[*other].rank).then(one.cmp(other)));

    judge.is_terse = false;
    let mut in_words = |queue: QueueName| {
        choose(cluster, &mut judge, in_queue(cluster, request, queue), queue, &Purpose::of(cluster, queue.0), role)
    };
    let mut options = Vec::new();
    for index in order.iter().take(count) {
        let standing = &mut standings[*index];
        options.push(standing.choice.take().map_or_else(|| in_words(standing.queue), |choice| *choice));
    }
    let misses = order.iter().filter_map(|index| Some((standings[*index].distance?, standings[*index].queue)));
    let suggestions = match any_usable {
        true => Vec::new(),
        false => suggest::smallest_changes(cluster, misses.collect(), &mut in_words, role),
    };
    Fit { options, suggestions }
}

/// The first usable option of [`fit_among`], without the cost of sorting the rest or of seeking suggestions.
pub fn best_usable(
    cluster: &Cluster,
    request: &Request,
    role: Option<&str>,
    pairs: &[(&str, Option<&str>)],
) -> Option<Choice> {
    let mut judge = Judge::new(cluster, role);
    judge.is_terse = true;
    let mut best: Option<(Rank, QueueName)> = None;
    rank_each(cluster, &mut judge, request, role, pairs, &mut |rank, queue, choice| {
        if choice.usable() && best.is_none_or(|(best, _)| rank < best) {
            best = Some((rank, queue));
        }
    });
    best_among(cluster, request, role, &[best?.1], 1).options.pop()
}

fn rank_each<'a>(
    cluster: &Cluster,
    judge: &mut Judge,
    request: &Request,
    role: Option<&str>,
    pairs: &[QueueName<'a>],
    take: &mut dyn FnMut(Rank, QueueName<'a>, Choice),
) {
    for of_partition in pairs.chunk_by(|one, next| one.0 == next.0) {
        let purpose = Purpose::of(cluster, of_partition[0].0);
        for &queue in of_partition {
            let choice = choose(cluster, judge, in_queue(cluster, request, queue), queue, &purpose, role);
            take(suit::rank(cluster, &choice, &purpose, queue.1), queue, choice);
        }
    }
}

/// What is kept of a queue's answer until the order is known.
struct Standing<'a> {
    rank: Rank,
    distance: Option<Distance>,
    queue: QueueName<'a>,
    choice: Option<Box<Choice>>,
}

type QueueName<'a> = (&'a str, Option<&'a str>);

/// The job sent to one queue, under an account that may use it.
fn in_queue(cluster: &Cluster, request: &Request, (name, qos): QueueName) -> Request {
    let partition = cluster.partitions.get(name);
    let mut request = request.clone();
    // A member of a family that the user named stands for the family.
    request.partitions.retain(|typed| cluster.partition(typed).is_some_and(|(key, _)| key == name));
    request.partitions.truncate(1);
    if request.partitions.is_empty() && partition.is_some_and(|partition| !partition.unnamed) {
        request.partitions.push(name.into());
    }
    request.qos = qos.filter(|qos| cluster.qos.get(qos).is_some_and(|qos| !qos.unnamed)).map(Into::into);
    let serves = |account: &&str| {
        let association = cluster.accounts.get(account).and_then(|account| account.in_partition(name));
        association.is_some_and(|association| qos.is_none_or(|qos| association.admits_qos(qos)))
            && partition.is_some_and(|partition| partition.admits_account(account))
    };
    if request.account.is_none() && cluster.default_account.as_deref().is_some_and(|default| !serves(&default)) {
        request.account = cluster.accounts.names().into_iter().find(serves).map(Into::into);
    }
    job::complete_in_place(cluster, &mut request);
    request
}

fn choose(
    cluster: &Cluster,
    judge: &mut Judge,
    request: Request,
    (name, qos): QueueName,
    purpose: &Purpose,
    role: Option<&str>,
) -> Choice {
    let answer = judge.judge(&request);
    let partition = purpose.partition;
    let qos = qos.and_then(|qos| cluster.qos.get(qos));
    let roles = partition.map(|partition| &partition.roles).into_iter().chain(qos.map(|qos| &qos.roles));
    let mut restrictions = roles.filter(|roles| !roles.is_empty());
    let names: Vec<&str> = answer.partition.as_ref().map(|_| name).into_iter().chain(answer.qos.as_deref()).collect();
    Choice {
        label: if names.is_empty() { cluster.name.clone() } else { names.join(" / ") },
        open: restrictions.clone().all(|roles| roles.iter().any(|needed| Some(needed.as_str()) == role)),
        restricted_to: restrictions.next().map(|roles| cluster.holders_of(roles)),
        meant_for_job: purpose.suits(qos, &request, &answer),
        answer,
        request,
    }
}
