//! What is certainly wrong with an example.

use clusterbook_core::Cluster;
use clusterbook_core::fit;
use clusterbook_core::job::{self, Answer, Reason, Request, Verdict};
use clusterbook_core::sbatch::{self, Finding, Origin, Reading, Severity};

use super::extract::{Example, Extent};
use super::placeholders;

/// What a page may show on purpose.
const HARMLESS: [&str; 3] = ["placeholder", "commented-directive", "foreign-directive"];

/// The rules that no further option can mend, so that part of a job can break them.
const UPPER_BOUNDS: [&str; 8] = [
    "over-limit",
    "over-time-limit",
    "node-too-small",
    "no-such-node",
    "too-few-nodes",
    "array-too-large",
    "too-many-jobs",
    "partition-closed",
];

/// Options whose value has no bearing on the verdict, or that is dealt with by name.
const WITHOUT_SIZE: [&str; 14] = [
    "job-name",
    "output",
    "error",
    "input",
    "comment",
    "mail-user",
    "mail-type",
    "chdir",
    "export",
    "dependency",
    "account",
    "partition",
    "qos",
    "reservation",
];

pub struct Judged {
    pub findings: Vec<Finding>,
    /// Present if the example is enough of a job to have a verdict.
    pub job: Option<Job>,
}

pub struct Job {
    pub request: Request,
    pub answer: Answer,
}

/// Without a cluster, only the spelling is checked.
pub fn example(cluster: Option<&Cluster>, example: &Example) -> Judged {
    let mut reading = example.reading.clone();
    let Spelling { mut findings, mut has_blanks, is_list } = spelling(&reading, example.extent);
    if let Extent::Step(nodes) = example.extent {
        findings.extend(nodes.and_then(|nodes| too_wide(&reading, nodes)));
        return Judged { findings, job: None };
    }
    let Some(cluster) = cluster.filter(|cluster| !cluster.partitions.is_empty()) else {
        return Judged { findings, job: None };
    };
    has_blanks |= placeholders::remove_names(cluster, &mut reading);

    let job = as_written(cluster, &reading);
    // The centre may have that cluster without describing it, and this one's limits say nothing of it.
    if let Some(elsewhere) = job.answer.reasons.iter().find(|reason| reason.code == "other-cluster") {
        let fix = Some("describe that cluster too, or mark the block `check=skip`".into());
        findings.push(Finding { severity: Severity::Warning, fix, ..fault(cluster, &reading, elsewhere) });
        return Judged { findings, job: None };
    }
    has_blanks |= needs_another_account(&reading, &job);
    let is_unread = findings.iter().any(Finding::is_error);
    let lacks_option = job.answer.reasons.iter().any(|reason| reason.code == "missing-option");
    let is_whole = (example.extent == Extent::Job || example.extent == Extent::Run && !lacks_option) && !has_blanks;
    let is_name = |reason: &&Reason| reason.code.starts_with("unknown-");
    let unknown_names: Vec<Reason> = job.answer.reasons.iter().filter(is_name).cloned().collect();
    let reasons = match job.answer.verdict {
        _ if is_unread || is_list || !unknown_names.is_empty() => unknown_names,
        Verdict::Fits => Vec::new(),
        Verdict::Depends if is_whole && !job.answer.reasons.iter().any(is_about_the_queue) => Vec::new(),
        Verdict::Rejected | Verdict::NeverStarts if is_whole => {
            // What is merely not published is no fault of the example's.
            job.answer.reasons.iter().filter(|reason| !reason.code.ends_with("-unknown")).cloned().collect()
        }
        _ if matches!(example.extent, Extent::Arguments | Extent::Run) && !has_blanks && settles_queue(&job) => {
            broken_bounds(&reading, &job.answer)
        }
        _ => in_no_queue(cluster, &reading, &job),
    };
    findings.extend(reasons.iter().map(|reason| fault(cluster, &reading, reason)));

    let is_enough = matches!(example.extent, Extent::Arguments | Extent::Fragment)
        && !has_blanks
        && !is_list
        && names_queue(&job.request);
    let has_verdict = is_whole || is_enough && (job.answer.verdict == Verdict::Fits || !reasons.is_empty());
    let job = if is_unread { Job { answer: Answer::refused(Vec::new()), ..job } } else { job };
    Judged { job: has_verdict.then_some(job), findings }
}

/// What reading an example shows, before any cluster is asked.
struct Spelling {
    findings: Vec<Finding>,
    /// Some size is left for the reader to fill in.
    has_blanks: bool,
    /// A fragment that gives an option twice is a list of alternatives.
    is_list: bool,
}

fn spelling(reading: &Reading, extent: Extent) -> Spelling {
    let is_blank = |finding: &Finding| match finding.reason.code {
        "invalid-value" => {
            let given = reading.options.iter().find(|given| Some(&given.place) == finding.place.as_ref());
            given.is_some_and(placeholders::stands_for_a_value)
        }
        // `sbatch -N #` or a lone `#SBATCH --time` shows the option, and is not meant to be run.
        "missing-value" => {
            extent == Extent::Fragment
                || finding.place.as_ref().is_some_and(|place| place.origin == Origin::CommandLine)
        }
        _ => false,
    };
    let has_blanks = reading.findings.iter().any(is_blank)
        || reading.options.iter().any(|given| given.is_placeholder && !WITHOUT_SIZE.contains(&given.name));
    let is_list = extent == Extent::Fragment && has_alternatives(reading);
    let is_fault = |finding: &&Finding| match finding.reason.code {
        "memory-conflict" => !is_list,
        // A table of options has a description after each.
        "stray-word" => extent != Extent::Fragment || !has_blanks,
        code => !is_blank(finding) && finding.severity != Severity::Note && !HARMLESS.contains(&code),
    };
    Spelling { findings: reading.findings.iter().filter(is_fault).cloned().collect(), has_blanks, is_list }
}

fn has_alternatives(reading: &Reading) -> bool {
    let kind = |name: &'static str| if name.starts_with("mem-per-") { "mem" } else { name };
    let options = &reading.options;
    options
        .iter()
        .enumerate()
        .any(|(index, given)| options[..index].iter().any(|other| kind(other.name) == kind(given.name)))
}

fn too_wide(reading: &Reading, nodes: u32) -> Option<Finding> {
    let asked = reading.request.nodes.filter(|asked| asked.min > nodes)?.min;
    let message = format!("this step asks for {asked} nodes, and its job has {nodes}");
    Some(Finding {
        severity: Severity::Error,
        reason: Reason::new("step-too-large", message),
        place: reading.given("nodes").map(|given| given.place.clone()),
        fix: Some("give the job more nodes, or the step fewer".into()),
        edits: Vec::new(),
    })
}

/// The job under whichever account suits it best, if the example leaves that open.
fn as_written(cluster: &Cluster, reading: &Reading) -> Job {
    let mut best: Option<Job> = None;
    for account in placeholders::accounts(cluster, reading) {
        let request = Request { account: account.map(String::from), ..reading.request.clone() };
        let answer = job::judge(cluster, &request);
        let rank = |answer: &Answer| (answer.verdict, answer.reasons.len());
        if best.as_ref().is_none_or(|best| rank(&answer) < rank(&best.answer)) {
            best = Some(Job { request, answer });
        }
        if best.as_ref().is_some_and(|best| best.answer.verdict == Verdict::Fits) {
            break;
        }
    }
    best.unwrap_or_else(|| Job { request: reading.request.clone(), answer: job::judge(cluster, &reading.request) })
}

/// True if the example's account is not in the data, and may have the access that those tried in its place lack.
fn needs_another_account(reading: &Reading, job: &Job) -> bool {
    let is_the_accounts = |reason: &Reason| match reason.code {
        "qos-not-allowed" => reading.request.qos.is_some() && !is_the_partitions(reason),
        code => code == "account-not-allowed",
    };
    job.request.account != reading.request.account && job.answer.reasons.iter().any(is_the_accounts)
}

/// Tells a QoS that the partition forbids from one that the account lacks.
fn is_the_partitions(reason: &Reason) -> bool {
    reason.message.starts_with("Partition")
}

fn names_queue(request: &Request) -> bool {
    !request.partitions.is_empty() || request.qos.is_some()
}

fn is_about_the_queue(reason: &Reason) -> bool {
    matches!(reason.option, Some("partition" | "qos" | "account"))
}

/// True if the example names a queue that takes jobs as it stands.
fn settles_queue(job: &Job) -> bool {
    names_queue(&job.request) && !job.answer.reasons.iter().any(is_about_the_queue)
}

/// The upper bounds that the example's own options break, whatever the rest of the job is.
fn broken_bounds(reading: &Reading, answer: &Answer) -> Vec<Reason> {
    let request = &reading.request;
    let is_certain = |reason: &&Reason| match reason.code {
        "qos-not-allowed" => request.qos.is_some() && !request.partitions.is_empty() && is_the_partitions(reason),
        code => UPPER_BOUNDS.contains(&code) && reading.cause_of(reason).is_some(),
    };
    answer.reasons.iter().filter(is_certain).cloned().collect()
}

/// The bounds that part of a job breaks, if it breaks one in every queue that the rest could choose.
fn in_no_queue(cluster: &Cluster, reading: &Reading, written: &Job) -> Vec<Reason> {
    let asked = &written.request;
    let as_written = broken_bounds(reading, &written.answer);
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
            let answer =
                job::judge(cluster, &Request { partitions: vec![partition.into()], qos, account, ..asked.clone() });
            let broken = broken_bounds(reading, &answer);
            if broken.is_empty()
                && answer
                    .reasons
                    .iter()
                    .all(|reason| !reason.code.ends_with("-not-allowed") && reason.code != "partition-closed")
            {
                return broken;
            }
            if fewest.is_empty() || !broken.is_empty() && broken.len() < fewest.len() {
                fewest = broken;
            }
        }
    }
    if as_written.is_empty() { fewest } else { as_written }
}

fn fault(cluster: &Cluster, reading: &Reading, reason: &Reason) -> Finding {
    let mut finding = sbatch::explain(cluster, reading, reason);
    match (&mut finding.fix, &reason.limit) {
        (Some(fix), Some(limit)) => fix.extend(["; the limit is `", limit, "` in the cluster file"]),
        _ if reason.code == "unknown-account" => finding.fix = None,
        _ => {}
    }
    finding
}
