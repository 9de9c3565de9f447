//! Job scripts as users bring them.
#![allow(clippy::unwrap_used)]

use clusterbook_core::Cluster;
use clusterbook_core::job::Verdict;
use clusterbook_core::sbatch::{self, Review, Severity};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLUSTER: &str = r#"
schema = 1
complete = true
default_partition = "small"
default_qos = "normal"
scheduler = { defaults = { time = "10", mem_per_cpu = "1G" }, enforce_partition_limits = "all" }
nodes.cpu = { count = 4, cpus = 32, mem = "128G" }
nodes.gpu = { count = 1, cpus = 32, mem = "128G", gpus = { a100 = 4 } }
partitions.small = { nodes = ["cpu"], max_time = "8h", allow_qos = ["normal"] }
partitions.long = { nodes = ["cpu"], max_time = "7 days", allow_qos = ["normal"] }
partitions.gpu = { nodes = ["gpu"], max_time = "8h", allow_qos = ["gpu"], required = ["account"] }
qos = { normal = {}, gpu = {} }
"#;

fn review_with(script: &str, args: &[&str]) -> Review {
    let mut cluster: Cluster = toml::from_str(CLUSTER).unwrap();
    cluster.apply_defaults("test");
    sbatch::review(&cluster, script, args, None)
}

fn review(directives: &str) -> Review {
    review_with(&format!("#!/bin/bash\n{directives}\n./run\n"), &[])
}

fn codes_by_line(review: &Review) -> Vec<(usize, &str)> {
    let on_lines = review.lines.iter().flat_map(|line| line.findings.iter().map(|index| (line.number, *index)));
    on_lines.map(|(number, index)| (number, review.findings[index].reason.code)).collect()
}

#[test]
fn a_good_script_has_each_line_explained_and_nothing_to_mend() {
    let review = review("#SBATCH -t 5\n#SBATCH -N 2 --mem=4G\n#SBATCH --time=1:30:00");
    let meanings: Vec<_> = review.lines.iter().map(|line| line.meaning.as_deref().unwrap()).collect();
    assert_eq!(
        meanings,
        ["replaced by another `--time`", "2 nodes; 4 GiB of memory on each node", "stopped after 90 minutes"]
    );
    assert_eq!((review.answer.verdict, review.findings.len(), review.corrected), (Verdict::Fits, 0, None));
}

#[test]
fn each_fault_is_found_at_its_line_and_mended() {
    for (typed, code, mended) in [
        ("#SBATCH --partition=smalll", "unknown-partition", "#SBATCH --partition=small"),
        ("#SBATCH -p long,smalll", "unknown-partition", "#SBATCH -p long,small"),
        ("#SBATCH --nprocs=4", "unknown-option", "#SBATCH --ntasks=4"),
        ("#SBATCH --time=4:00", "minutes-not-hours", ""),
        ("#SBATCH --time=2h", "invalid-value", "#SBATCH --time=02:00:00"),
        ("#SBATCH\u{a0}--mem=1G", "no-break-space", "#SBATCH --mem=1G"),
        ("#SBATCH –mem=1G", "typeset-dash", "#SBATCH --mem=1G"),
        ("  #SBATCH --mem=1G", "ignored-directive", "#SBATCH --mem=1G"),
        ("#SBATCH --qos=gpu", "qos-not-allowed", ""),
    ] {
        let review = review(typed);
        assert_eq!(codes_by_line(&review), [(2, code)], "{typed}");
        assert!(review.findings[0].fix.is_some(), "{typed}");
        let expected = (!mended.is_empty()).then(|| (format!("#!/bin/bash\n{mended}\n./run\n"), Verdict::Fits));
        assert_eq!(review.corrected.map(|corrected| (corrected.script, corrected.answer.verdict)), expected);
    }
}

#[test]
fn faults_that_hide_each_other_are_all_mended() {
    let script = "\u{feff}#!/bin/bash\r\n#SBATCH –partiton=gpuu\r\nset -e\r\n#SBATCH --gres=gpu:A100:1\r\n./run\r\n";
    let corrected = review_with(script, &[]).corrected.unwrap();
    let directives =
        "#SBATCH --account=YOUR_ACCOUNT\n#SBATCH --qos=gpu\n#SBATCH --partition=gpu\n#SBATCH --gres=gpu:a100:1";
    assert_eq!(corrected.script, format!("#!/bin/bash\n{directives}\nset -e\n./run\n"));
    assert_eq!(corrected.answer.verdict, Verdict::Fits);
}

#[test]
fn a_job_in_the_wrong_queue_is_shown_those_that_fit_and_is_not_cut_down() {
    let review = review("#SBATCH --partition=small\n#SBATCH --time=2-0");
    assert_eq!(codes_by_line(&review), [(3, "over-time-limit")]);
    assert_eq!(review.alternatives.iter().map(|choice| &choice.label).collect::<Vec<_>>(), ["long / normal"]);
    assert_eq!(review.corrected, None);
}

#[test]
fn a_placeholder_is_to_be_replaced() {
    for value in ["<project>", "[budget code]", "$ACCOUNT"] {
        let review = review(&format!("#SBATCH --account={value}"));
        assert_eq!(codes_by_line(&review), [(2, "placeholder")], "{value}");
        assert!(review.findings[0].fix.as_ref().unwrap().starts_with("replace this"));
    }
    let review = review("#SBATCH --partition=<partition>");
    assert_eq!(review.findings.iter().map(|finding| finding.severity).collect::<Vec<_>>(), [Severity::Error]);
}

#[test]
fn the_command_line_wins_and_its_faults_leave_the_script_alone() {
    let review = review_with("#!/bin/bash\n#SBATCH --time=9-0\n", &["--time=1:00:00", "--partition=smalll"]);
    assert_eq!(review.lines[0].meaning.as_deref(), Some("replaced on the command line"));
    assert_eq!((codes_by_line(&review).len(), review.findings.len()), (0, 1));
    assert_eq!(review.corrected, None);
}

#[test]
fn a_megabyte_of_prose_is_no_script() {
    let review = review_with(&"It was the best of times.\n".repeat(40_000), &[]);
    assert_eq!((review.is_script, review.answer.verdict, review.corrected), (false, Verdict::Rejected, None));
}

const PIECES: [&str; 30] = [
    "#!/bin/bash",
    "\n",
    "\n#SBATCH ",
    "\n#SBATCH ",
    "\r\n",
    "\n#PBS -l ",
    " ",
    "\u{a0}",
    "–",
    "--",
    "-",
    "=",
    "time",
    "mem",
    "--partition=",
    "--gres=gpu:",
    "-p",
    "-N",
    "gpu",
    "smalll",
    "4:00",
    "1.5G",
    "0",
    "<",
    "\"",
    "\\",
    "#",
    "é",
    "\u{feff}",
    "echo",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_reviewed_and_a_correction_has_the_verdict_given_for_it(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24)) {
        let script = pieces.concat();
        let review = review_with(&script, &[]);
        for place in review.findings.iter().filter_map(|finding| finding.place.as_ref()) {
            prop_assert!(script.get(place.span.clone()).is_some());
        }
        if let Some(corrected) = review.corrected {
            prop_assert_eq!(review_with(&corrected.script, &[]).answer, corrected.answer);
        }
    }
}
