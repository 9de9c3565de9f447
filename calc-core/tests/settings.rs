//! Values that do not bear on a job's size, against sbatch 22.05 and 26.05: `tests/live-slurm/clusters/settings.toml`.
#![allow(clippy::unwrap_used)]

use clusterbook_core::job::Verdict;
use clusterbook_core::{Cluster, System, sbatch};

/// The options that sbatch takes and we refuse, and those that it refuses and we pass in silence.
fn misses(release: &str) -> Vec<String> {
    let mut cluster: Cluster = toml::from_str(include_str!("fixtures/spellings.toml")).unwrap();
    cluster.apply_defaults("settings");
    cluster.scheduler.version = Some(release.into());
    let system = System::from(cluster);
    let miss = |line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let option = case["option"].as_str().unwrap();
        let submitted = sbatch::parse(None, &[option]);
        let is_refused = sbatch::weigh(&system, &submitted, None, None).judgement.verdict == Verdict::Rejected;
        let is_right = match case[release].as_bool().unwrap() {
            true => !is_refused,
            false => is_refused || !submitted.request.unmodelled.is_empty(),
        };
        (!is_right).then(|| option.to_owned())
    };
    include_str!("fixtures/settings.jsonl").lines().filter_map(miss).collect()
}

#[test]
fn a_value_that_sbatch_refuses_is_refused_or_said_to_be_unchecked() {
    assert_eq!(misses("26.05"), [""; 0]);
    // That release takes these, though neither has the meaning that it seems to have.
    assert_eq!(misses("22.05"), ["--cpu-freq=2.5GHz", "--gpu-bind=near"]);
}
