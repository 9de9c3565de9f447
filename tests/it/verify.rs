//! `clusterbook verify`: runs saved on a real Slurm 26.05, and a stand-in for sbatch.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::rules::{import, recording, with_filter};
use crate::support::{Folder, Run, assert_contains, assert_lacks, clusterbook};

const FILE: &str = "content/filtered/cluster.toml";

fn replay(site: &Folder, name: &str, options: &[&str]) -> Run {
    site.run(&[&["verify", name, "--replay", recording(name).join("run.json").to_str().unwrap()], options].concat())
}

#[test]
fn a_saved_run_agrees_with_the_right_file() {
    for name in ["filtered", "rewritten"] {
        let report = replay(&with_filter(name), name, &["--json"]).expect_status(0).json();
        assert_eq!([&report["asked"], &report["disagree"]], [200, 0], "{report:#}");
        assert!(report["agree"].as_u64().unwrap() >= 170, "{report:#}");
        assert_eq!(report["untested_rules"], json!([]));
    }
}

#[test]
fn a_saved_run_shows_a_changed_limit_and_a_missing_rule() {
    let site = with_filter("filtered");
    let barred =
        "[[rules]]\nwhen = { partition = \"long\", account = \"course\" }\nrefuse = \"Courses cannot use long.\"";
    site.write(FILE, site.read(FILE).replace("max_time = \"01:00:00\"", "max_time = \"00:30:00\"").replace(barred, ""));
    let text = replay(&site, "filtered", &[]).expect_status(1).stdout;
    assert_contains(&text, "Slurm:    refuses it: Courses cannot use long.");
    assert_contains(&text, "Look at:  [[rules]]");
    assert_contains(
        &text,
        "--time=60 --wrap=true\n  Slurm:    takes it in debug, with 1 CPU\n  The file: rejected in debug.",
    );
    assert_contains(&text, "Look at:  partitions.debug.max_time");
    assert_contains(&text, ": 2 disagreements.");
}

#[test]
fn the_guide_shows_a_recorded_result_until_the_data_changes() {
    let site = with_filter("filtered");
    let report = replay(&site, "filtered", &["--record", "--json"]).expect_status(0).json();
    let run: Value =
        serde_json::from_str(&std::fs::read_to_string(recording("filtered").join("run.json")).unwrap()).unwrap();
    let claim = format!("{}</time>: {1} of {1} jobs agree.", run["date"].as_str().unwrap(), report["agree"]);
    let page = || {
        site.run(&["build"]).expect_status(0);
        site.read("public/filtered/queues/index.html")
    };
    import(&site, "filtered");
    site.write(
        FILE,
        site.read(FILE)
            .replace("[partitions.long]", "# Slow.\n[partitions.long]\ndescription = \"Slow.\"")
            .replace('\n', "\r\n"),
    );
    assert_contains(&page(), &claim);
    site.write(FILE, site.read(FILE).replace("\"<= 4h\"", "\"<= 3h\""));
    assert_lacks(&page(), "jobs agree");
}

/// Runs `verify` with `script` as sbatch, which logs its arguments to `asked`.
fn with_sbatch(site: &Folder, cluster: &str, script: &str, options: &[&str]) -> Run {
    site.write("bin/sbatch", format!("#!/bin/sh\necho \"$SBATCH_ACCOUNT$*\" >>asked\n{script}\n"));
    std::fs::set_permissions(site.join("bin/sbatch"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = clusterbook(site.path());
    command.args(["verify", cluster, "--rate=1000"]).args(options).env("SBATCH_ACCOUNT", "mine");
    let output = command.env("PATH", format!("{}:/usr/bin:/bin", site.join("bin").display())).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

fn lab() -> Folder {
    let file = "schema = 1\ncomplete = true\n[scheduler]\nenforce_partition_limits = \"all\"\ndefaults.mem_per_cpu = \"1G\"\n\
                [nodes.all]\ncount = 4\ncpus = 8\nmem = \"64G\"\n[partitions.main]\nnodes = [\"all\"]\nmax_time = \"1 day\"\n";
    Folder::site(&[("content/lab/cluster.toml", file)])
}

#[test]
fn every_question_is_a_test_and_there_are_no_more_than_allowed() {
    let site = lab();
    site.write("content/lab/mine.md", "# Mine\n\n```bash\n#!/bin/bash\n#SBATCH --time=77 --ntasks=7\nhostname\n```\n");
    let planned = site.run(&["verify", "lab", "--dry-run"]).expect_status(0).stdout;
    assert_contains(&planned, "sbatch --test-only --ntasks=7 --time=77 --wrap=true\n");
    assert_contains(&planned, "--time=1440 --wrap=true\nsbatch --test-only --time=1441 ");
    assert!(!site.join("asked").exists());
    with_sbatch(&site, "lab", "exit 0", &["--max=12", "--save=run.json"]).expect_status(1);
    let asked = site.read("asked");
    assert_eq!(asked.lines().count(), 12);
    assert!(asked.lines().all(|line| line.starts_with("--test-only --") && line.ends_with(" --wrap=true")), "{asked}");
    site.run(&["verify", "lab", "--replay", "run.json"]).expect_status(1);
}

#[test]
fn a_disagreement_is_shrunk_to_the_smallest_job() {
    let script = "for word; do case $word in --time=*) [ ${word#*=} -gt 600 ] && \
                  { echo 'allocation failure: Requested time limit is invalid' >&2; exit 1; };; esac; done; exit 0";
    let report = with_sbatch(&lab(), "lab", script, &["--json"]).expect_status(1).json();
    let found =
        report["disagreements"].as_array().unwrap().iter().find(|each| each["look_at"] == "partitions.main.max_time");
    assert_eq!(found.unwrap()["args"], json!(["--time=601"]), "{report:#}");
}

#[test]
fn a_controller_that_is_down_or_slow_is_an_error() {
    let cases = [
        (
            "echo 'allocation failure: Unable to contact slurm controller (connect failure)' >&2; exit 1",
            "gave no verdict",
        ),
        ("echo 'sbatch: fatal: Could not establish a configuration source' >&2; exit 1", "gave no verdict"),
        ("exec sleep 20", "did not answer in 1 s"),
        ("echo 'Submitted batch job 7'", "ignores --test-only"),
    ];
    for (script, message) in cases {
        let site = lab();
        let run = with_sbatch(&site, "lab", script, &["--timeout=1", "--record"]).expect_status(2);
        assert_contains(&run.stderr, message);
        assert_eq!((run.stdout.as_str(), site.read("asked").lines().count()), ("", 1));
        assert_lacks(&site.read("content/lab/cluster.toml"), "verified");
    }
}

#[test]
fn a_run_that_was_cut_short_or_tells_nothing_is_no_result() {
    let site = lab();
    let script =
        "[ $(wc -l <asked) -lt 2 ] || { echo 'allocation failure: Socket timed out on send/recv operation'; exit 1; }";
    with_sbatch(&site, "lab", script, &["--save=run.json"]).expect_status(2);
    assert_contains(&site.run(&["verify", "lab", "--replay=run.json"]).expect_status(2).stderr, "was cut short");
    let full = "echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit'; echo 'allocation failure: Job violates accounting/QOS policy'; exit 1";
    assert_contains(&with_sbatch(&site, "lab", full, &[]).expect_status(2).stderr, "none of Slurm's answers tells");
}
