//! The jobs to put to Slurm, the most telling first.

use std::collections::HashSet;

use clusterbook_core::fit;
use clusterbook_core::job::{self, Request, TimeRequest, Verdict};
use clusterbook_core::model::{Partition, family};
use clusterbook_core::units::Duration;

use super::report::rules_of;
use super::{Job, Judge, edges, variants};

const MINUTES: u64 = 10;

/// `account` stands in every job that names none. `examples` are the jobs of the guide's pages.
pub fn questions(judge: Judge, account: Option<&str>, examples: &[Request]) -> Vec<Job> {
    let cluster = judge.cluster;
    let time = Some(TimeRequest::Limited(Duration::from_minutes(MINUTES)));
    let small = Request { time, account: account.map(Into::into), ..Request::default() };
    let bare = Job::of(&job::complete(cluster, &small));
    let with_gpu = cluster.may_have_gpus().then(|| bare.with("gres", "gpu:1"));
    let in_queues = small_jobs(judge, &small);
    let mut starts: Vec<Job> = [&bare].into_iter().chain(&with_gpu).chain(&in_queues).cloned().collect();
    let of_rules = meeting_rules(judge, &starts);
    starts.extend(of_rules.iter().cloned());

    // A limit that several queues share is asked about once before any is asked about twice.
    let (mut limits, mut maxima, mut repeats, mut seen) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
    for edge in starts.iter().flat_map(|job| edges::around(judge, job)) {
        let partition = judge.judge(&edge.at).partition;
        if seen.insert((edge.key.clone(), None)) {
            limits.extend([Some(edge.at), edge.past].into_iter().flatten());
        } else if seen.insert((edge.key, Some((partition, edge.at.options().count())))) {
            maxima.push(edge.at);
            repeats.extend(edge.past);
        }
    }

    let has_gpus = |job: &&Job| job.value("gres").or(job.value("gpus")).is_some();
    let fitting = || starts.iter().filter(|job| judge.judge(job).verdict == Verdict::Fits);
    let typical = fitting().filter(|job| !has_gpus(job)).min_by_key(|job| job.size()).into_iter();
    let typical = typical.chain(fitting().filter(has_gpus).min_by_key(|job| job.size()));
    let mut options: Vec<Job> = typical.flat_map(variants::of_options).collect();
    // Filters often treat one account, or a job of several nodes, in a way of its own.
    let accounts =
        cluster.accounts.names().into_iter().filter(|name| Some(*name) != cluster.default_account.as_deref());
    let others = accounts.map(|name| bare.with("account", name)).chain([bare.with("nodes", 2)]);
    let of_others = in_turns(others.map(|job| (variants::of_options(&job), 1)).collect());
    options.extend(variants::of_hardware(cluster, &bare));

    let partitions = cluster.partitions.iter().filter(|(name, partition)| can_name(judge, name, partition));
    let mut access: Vec<Job> = partitions.map(|(name, _)| bare.with("partition", name)).collect();
    access.extend(cluster.qos.iter().filter(|(_, qos)| !qos.unnamed).map(|(name, _)| bare.with("qos", name)));
    for job in &in_queues {
        access.extend(cluster.accounts.names().iter().map(|name| job.with("account", name)));
    }
    for job in &in_queues {
        repeats.extend(cluster.qos.iter().filter(|(_, qos)| !qos.unnamed).map(|(name, _)| job.with("qos", name)));
        repeats.extend(variants::of_options(job));
    }

    let own_account = |request: &Request| Request {
        account: request.account.clone().filter(|name| cluster.accounts.get(name).is_some()).or(small.account.clone()),
        ..request.clone()
    };
    let examples =
        examples.iter().filter(|request| request.unmodelled.is_empty()).map(|request| Job::of(&own_account(request)));
    let lists =
        vec![(starts, 2), (limits, 4), (examples.collect(), 1), (options, 2), (access, 2), (of_others, 2), (maxima, 1)];
    let mut asked = HashSet::new();
    let placeholder = job::account_placeholder(cluster);
    let tells = |job: &Job| job.value("account") != Some(placeholder) && judge.judge(job).verdict != Verdict::Depends;
    in_turns(lists).into_iter().chain(repeats).filter(|job| asked.insert(job.clone()) && tells(job)).collect()
}

fn can_name(judge: Judge, name: &str, partition: &Partition) -> bool {
    let is_open = partition.roles.is_empty() || partition.roles.iter().any(|role| judge.role == Some(role));
    is_open && !partition.unnamed && family(name).is_none()
}

/// A small job that fits, for each partition and for each QoS.
fn small_jobs(judge: Judge, small: &Request) -> Vec<Job> {
    let cluster = judge.cluster;
    let mut queues = fit::queues(cluster);
    queues.retain(|(name, _)| {
        cluster.partitions.get(name).is_some_and(|each| each.unnamed || can_name(judge, name, each))
    });
    queues.sort_by_key(|(_, qos)| *qos != cluster.default_qos.as_deref());
    let (mut jobs, mut covered) = (Vec::new(), HashSet::new());
    for queue @ (partition, qos) in queues {
        if covered.contains(&(Some(partition), None)) && covered.contains(&(None, qos)) {
            continue;
        }
        let advice = fit::advise(cluster, small, judge.role, &[queue], 0);
        let mut candidates = advice.candidates.iter().chain(advice.offers.iter().map(|offer| &offer.candidate));
        let Some(usable) = candidates.find(|candidate| candidate.usable()) else { continue };
        // The partition is named where that is allowed, so that its own limits are reached.
        let job = Job::of(&usable.request);
        let named = usable.judgement.partition.as_ref().map(|name| job.with("partition", name));
        jobs.push(named.filter(|named| judge.judge(named).verdict == Verdict::Fits).unwrap_or(job));
        covered.extend([(Some(partition), None), (None, qos)]);
    }
    jobs
}

/// For each way into each rule, a job that the rule acts on, or else one that is near to that.
fn meeting_rules(judge: Judge, starts: &[Job]) -> Vec<Job> {
    let mut jobs = Vec::new();
    for (rule, number) in judge.cluster.extras.rules.iter().zip(1..) {
        for clause in &rule.when {
            let tried = starts.iter().map(|job| variants::meeting(judge.cluster, clause, job));
            let rank = |job: &Job| {
                let ours = judge.judge(job);
                (!rules_of(&ours).any(|acted| acted == number), ours.verdict, job.size())
            };
            jobs.extend(tried.min_by_key(rank));
        }
    }
    jobs
}

/// Takes so many from each list in turn, so that a short run has some of every kind.
fn in_turns(lists: Vec<(Vec<Job>, usize)>) -> Vec<Job> {
    let turns = lists
        .into_iter()
        .flat_map(|(jobs, each)| jobs.into_iter().enumerate().map(move |(index, job)| (index / each, job)));
    let mut turns: Vec<(usize, Job)> = turns.collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, job)| job).collect()
}
