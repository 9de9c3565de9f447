//! The rules of a cluster that an example certainly breaks.

use clusterbook_core::System;
use clusterbook_core::fit;
use clusterbook_core::job::{Cause, Judgement, Request, Subject, Verdict};
use clusterbook_core::sbatch::{self, Fault, Submitted};

use super::extract::{Example, Extent};
use super::spelling::Spelling;
use super::{placeholders, steps};

pub struct Judged {
    pub faults: Vec<Fault>,
    /// Present if the example is enough of a job to have a verdict.
    pub job: Option<Job>,
}

pub struct Job {
    pub request: Request,
    pub judgement: Judgement,
}

impl Job {
    fn on(cluster: &System, submitted: &Submitted, request: Request) -> Self {
        Self { judgement: submitted.decide(cluster, &request, None, None), request }
    }

    fn breaks(&self, is_it: impl Fn(&Cause) -> bool) -> bool {
        self.judgement.reasons.iter().any(is_it)
    }

    fn reasons(&self, is_it: impl Fn(&Cause) -> bool) -> Vec<Cause> {
        self.judgement.reasons.iter().filter(|cause| is_it(cause)).cloned().collect()
    }
}

pub fn example(cluster: &System, example: &Example, spelling: &Spelling) -> Judged {
    let mut submitted = example.submitted.clone();
    let has_blanks = placeholders::remove_names(cluster, &mut submitted) || spelling.has_blanks;

    let job = as_written(cluster, &submitted);
    // The centre may have that cluster without describing it, and this one's limits say nothing of it.
    if let [elsewhere] = &job.reasons(|cause| matches!(cause, Cause::OtherCluster { .. }))[..] {
        let mut fault = sbatch::blame(&submitted, elsewhere);
        fault.severity = sbatch::Severity::Warning;
        return Judged { faults: vec![fault], job: None };
    }
    let has_blanks = has_blanks || needs_another_account(&submitted, &job);
    let lacks_option = job.breaks(|cause| match cause {
        Cause::Refused(refusal) => refusal.option.is_some() && submitted.source_of(cause).is_none(),
        _ => matches!(cause, Cause::MissingOption { .. }),
    });
    let is_whole = (example.extent == Extent::Job || example.extent == Extent::Run && !lacks_option) && !has_blanks;
    let unknown_names = job.reasons(|cause| matches!(cause, Cause::UnknownName { .. }));
    let causes = match job.judgement.verdict {
        _ if spelling.is_unread() || spelling.is_list || !unknown_names.is_empty() => unknown_names,
        Verdict::Fits => Vec::new(),
        Verdict::Depends if is_whole && !job.breaks(is_about_the_queue) => Vec::new(),
        // What is merely not published is no fault of the example's.
        Verdict::Rejected | Verdict::NeverStarts if is_whole => job.reasons(|cause| !cause.is_undecided()),
        _ if matches!(example.extent, Extent::Arguments | Extent::Run) && !has_blanks && settles_queue(&job) => {
            broken_bounds(&submitted, &job)
        }
        _ => in_no_queue(cluster, &submitted, &job),
    };
    let mut faults: Vec<Fault> = causes.iter().map(|cause| sbatch::blame(&submitted, cause)).collect();
    if is_whole && !spelling.is_unread() && causes.is_empty() {
        faults.extend(steps::too_large(cluster, &submitted, &job.judgement));
    }
    if (is_whole || settles_queue(&job)) && !spelling.is_unread() && !spelling.is_list && causes.is_empty() {
        let cut = job.judgement.cut().map(|cut| sbatch::blame(&submitted, &Cause::Cut(cut)));
        faults.extend(cut.map(|mut fault| {
            fault.severity = sbatch::Severity::Warning;
            fault
        }));
    }

    let is_enough = matches!(example.extent, Extent::Arguments | Extent::Fragment)
        && !has_blanks
        && !spelling.is_list
        && names_queue(&job.request);
    let has_verdict = is_whole || is_enough && (job.judgement.verdict == Verdict::Fits || !causes.is_empty());
    let job = if spelling.is_refused() { Job { judgement: Judgement::unread(), ..job } } else { job };
    Judged { job: has_verdict.then_some(job), faults }
}

/// The job under whichever account suits it best, if the example leaves that open.
fn as_written(cluster: &System, submitted: &Submitted) -> Job {
    let rank = |job: &Job| (job.judgement.verdict, job.judgement.reasons.len());
    let mut best: Option<Job> = None;
    for account in placeholders::accounts(cluster, submitted) {
        let job =
            Job::on(cluster, submitted, Request { account: account.map(String::from), ..submitted.request.clone() });
        if job.judgement.verdict == Verdict::Fits {
            return job;
        }
        best = best.filter(|best| rank(best) <= rank(&job)).or(Some(job));
    }
    best.unwrap_or_else(|| Job::on(cluster, submitted, submitted.request.clone()))
}

/// True if the example's account is not in the data, and may have the access that those tried in its place lack.
fn needs_another_account(submitted: &Submitted, job: &Job) -> bool {
    let is_the_accounts = |cause: &Cause| match cause {
        Cause::QosNotInAccount { .. } => submitted.request.qos.is_some(),
        _ => matches!(cause, Cause::AccountNotInPartition { .. } | Cause::NoAssociation { .. }),
    };
    job.request.account != submitted.request.account && job.breaks(is_the_accounts)
}

fn names_queue(request: &Request) -> bool {
    !request.partitions.is_empty() || request.qos.is_some()
}

fn is_about_the_queue(cause: &Cause) -> bool {
    cause.subject().is_some_and(Subject::is_queue)
}

/// True if the example names a queue that takes jobs as it stands.
fn settles_queue(job: &Job) -> bool {
    names_queue(&job.request) && !job.breaks(is_about_the_queue)
}

/// The upper bounds that the example's own options break, whatever the rest of the job is.
fn broken_bounds(submitted: &Submitted, job: &Job) -> Vec<Cause> {
    let request = &submitted.request;
    job.reasons(|cause| match cause {
        Cause::QosNotInPartition { .. } => request.qos.is_some() && !request.partitions.is_empty(),
        _ => cause.is_upper_bound() && submitted.source_of(cause).is_some(),
    })
}

/// The bounds that part of a job breaks, if it breaks one in every queue that the rest could choose.
fn in_no_queue(cluster: &System, submitted: &Submitted, written: &Job) -> Vec<Cause> {
    let asked = &written.request;
    let as_written = broken_bounds(submitted, written);
    let is_named = |(partition, qos): &(&str, Option<&str>)| {
        let is_it = |name: &String| cluster.partition(name).is_some_and(|(key, _)| key == *partition);
        (asked.partitions.is_empty() || asked.partitions.iter().any(is_it))
            && asked.qos.as_ref().zip(*qos).is_none_or(|(asked, qos)| asked.eq_ignore_ascii_case(qos))
    };
    let accounts = if asked.account.is_some() { Vec::new() } else { cluster.accounts.names() };
    let mut fewest = Vec::new();
    for (partition, qos) in fit::queues(cluster).into_iter().filter(is_named) {
        for account in accounts.iter().map(|name| Some(*name)).chain([asked.account.as_deref()]) {
            let (qos, account) = (qos.map(String::from).or_else(|| asked.qos.clone()), account.map(String::from));
            let job = Job::on(
                cluster,
                submitted,
                Request { partitions: vec![partition.into()], qos, account, ..asked.clone() },
            );
            let broken = broken_bounds(submitted, &job);
            if broken.is_empty() && !job.breaks(Cause::bars_the_queue) {
                return broken;
            }
            if fewest.is_empty() || !broken.is_empty() && broken.len() < fewest.len() {
                fewest = broken;
            }
        }
    }
    if as_written.is_empty() { fewest } else { as_written }
}
