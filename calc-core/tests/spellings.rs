//! 358 ways to write options and scripts, against what sbatch 22.05.8, 24.11.5 and 26.05.5 made of each.
#![allow(clippy::unwrap_used)]

use clusterbook_core::Cluster;
use clusterbook_core::job::{Answer, Verdict};
use clusterbook_core::sbatch::{self, Finding, Reading};
use serde::Deserialize;

/// The jobs were submitted held, so the totals are what was asked for and not what would be allocated.
#[derive(Debug, Deserialize)]
struct Case {
    script: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    accepted: bool,
    /// Recorded again without `--hold`, which skips the check against the nodes.
    #[serde(default)]
    refused_unless_held: bool,
    time_limit_min: Option<u64>,
    cpus: Option<u64>,
    mem_mib: Option<u64>,
    nodes: Option<u64>,
    gpus: Option<u64>,
    name: Option<String>,
    partition: Option<String>,
}

struct Outcome {
    case: Case,
    reading: Reading,
    answer: Answer,
    findings: Vec<Finding>,
}

/// Each release, with the cases that it read otherwise than 22.05 did.
const RELEASES: [(&str, &str); 3] = [
    ("22.05.8", ""),
    ("24.11.5", include_str!("fixtures/spellings-24.11.jsonl")),
    ("26.05.5", include_str!("fixtures/spellings-26.05.jsonl")),
];

fn cases(changed: &str) -> Vec<Case> {
    let read = |text: &str| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Case>>();
    let mut cases = read(include_str!("fixtures/spellings.jsonl"));
    for new in read(changed) {
        let old = cases.iter_mut().find(|old| (&old.script, &old.args) == (&new.script, &new.args)).unwrap();
        *old = new;
    }
    cases
}

fn outcome(version: Option<&str>, case: Case) -> Outcome {
    let mut cluster: Cluster = toml::from_str(include_str!("fixtures/spellings.toml")).unwrap();
    cluster.apply_defaults("spellings");
    cluster.scheduler.version = version.map(String::from);
    let reading = sbatch::read(case.script.as_deref(), &case.args);
    let (answer, findings) = sbatch::assess(&cluster, &reading, None);
    Outcome { case, reading, answer, findings }
}

fn outcomes() -> Vec<Outcome> {
    let of_release = |(version, changed)| cases(changed).into_iter().map(move |case| outcome(Some(version), case));
    RELEASES.into_iter().flat_map(of_release).collect()
}

impl Outcome {
    fn warns(&self, code: &str) -> bool {
        self.findings.iter().any(|finding| finding.reason.code == code)
    }

    fn runs(&self) -> bool {
        self.case.accepted && !self.case.refused_unless_held
    }
}

#[test]
fn every_spelling_is_accepted_or_refused_as_sbatch_did() {
    let outcomes = outcomes();
    assert_eq!(outcomes.len(), 3 * 358);
    for outcome in outcomes {
        let expected = if outcome.runs() { Verdict::Fits } else { Verdict::Rejected };
        assert_eq!(outcome.answer.verdict, expected, "{:?}\n{:#?}", outcome.case, outcome.findings);
    }
}

#[test]
fn with_no_version_a_spelling_that_some_release_takes_is_accepted_with_a_warning() {
    let [old, middle, new] = RELEASES.map(|(_, changed)| cases(changed));
    for ((old, middle), new) in old.into_iter().zip(middle).zip(new) {
        let runs = [&old, &middle, &new].map(|case| case.accepted && !case.refused_unless_held);
        let Outcome { case, answer, .. } = outcome(None, old);
        assert_eq!(answer.verdict == Verdict::Fits, runs.contains(&true), "{case:?}");
        let says_so = answer.warnings.iter().any(|warning| warning.message.contains("is not published"));
        assert!(says_so || runs == [runs[0]; 3], "{case:?}");
    }
}

#[test]
fn an_accepted_spelling_gives_the_time_name_and_partition_that_slurm_read() {
    for outcome in outcomes().iter().filter(|outcome| outcome.runs()) {
        let Outcome { case, reading, answer, .. } = outcome;
        let is_garbage = case.time_limit_min.is_some_and(|minutes| minutes > 1 << 31);
        assert_eq!(outcome.warns("garbage-value"), is_garbage, "{case:?}");
        let minutes = answer.allocation.as_ref().unwrap().time_limit_min.value();
        assert_eq!(minutes, case.time_limit_min.filter(|_| !is_garbage), "{case:?}");
        assert_eq!(answer.partition, case.partition, "{case:?}");
        let file_name = if case.script.is_some() { "case.sh" } else { "job.sh" };
        assert_eq!(reading.request.job_name.as_deref().or(Some(file_name)), case.name.as_deref(), "{case:?}");
    }
}

#[test]
fn an_accepted_spelling_gives_the_size_that_slurm_read() {
    // Slurm works these out only when it places the job.
    let waits_for_placement = [
        "--nodes=2-4",
        "-N 2 -n 3 --ntasks-per-node=2",
        "-n 8 --ntasks-per-node=2",
        "--gpus=2 --gres=gpu:1",
        "--gpus-per-node=2 --gres=gpu:1",
        "--gpus=2 --cpus-per-gpu=3",
        "--gpus-per-task=1 -N 2",
        "--exclusive",
        "--exclusi",
    ];
    for Outcome { case, answer, .. } in outcomes().iter().filter(|outcome| outcome.runs()) {
        if !waits_for_placement.contains(&case.args.join(" ").as_str()) {
            let ours = answer.allocation.as_ref().unwrap();
            let ours = [Some(ours.nodes), Some(ours.cpus), ours.mem_mib, Some(ours.gpus)];
            assert_eq!(ours, [case.nodes, case.cpus, case.mem_mib, case.gpus], "{case:?}");
        }
    }
}

#[test]
fn a_directive_that_slurm_silently_ignored_gets_a_warning() {
    let was_ignored = |case: &Case| {
        let has = |text| case.script.as_ref().is_some_and(|script| script.contains(text));
        let is_lost = (has("--time=10") || has("h_rt=")) && case.time_limit_min == Some(7);
        // `##SBATCH` is switched off on purpose.
        (is_lost || has("-c 2") && case.cpus == Some(1)) && !has("##SBATCH")
    };
    let ignored: Vec<Outcome> = outcomes().into_iter().filter(|outcome| was_ignored(&outcome.case)).collect();
    assert!(ignored.len() >= 3 * 14, "{}", ignored.len());
    for outcome in ignored {
        assert!(
            outcome.answer.warnings.iter().any(|warning| warning.message.starts_with("ignored")),
            "{:?}",
            outcome.case
        );
    }
}
