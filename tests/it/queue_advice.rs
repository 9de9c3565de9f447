//! Which queue is recommended, and what is offered when none takes a job.

use serde_json::Value;

use crate::recordings;
use crate::support::{Folder, assert_contains, assert_lacks, root, run_in};

fn fit(line: &str) -> Value {
    run_in(root(), &[&["fit", "--json"], &line.split(' ').collect::<Vec<_>>()[..]].concat()).json()
}

fn imported(name: &str) -> Folder {
    recordings::import_from(&root().join("tests/fixtures/slurm-26.05").join(name), name).0
}

#[test]
fn the_queue_with_fewer_ways_to_be_preempted_comes_first() {
    for time in ["1-0", "5-0"] {
        let report = fit(&format!("chip-gpu -- --gres=gpu:1 --mem=4G -t {time}"));
        assert_eq!(report["options"][0]["partition"], "gpu-general", "{time}");
    }
}

#[test]
fn an_offer_cuts_no_more_than_it_must() {
    let report = fit("cml -- --nodes=1 --gres=gpu:9 -t 60");
    let offers: Vec<&Value> = report["suggestions"].as_array().unwrap().iter().map(|offer| &offer["message"]).collect();
    assert_eq!(offers, ["Ask for 8 GPUs on scavenger / scavenger."]);
}

#[test]
fn a_cheaper_queue_that_is_passed_over_is_named_with_the_reason() {
    let report = fit("zaratan -- -c 4 --mem=4G -t 60");
    assert_eq!(report["options"][0]["partition"], "standard");
    assert_eq!(
        report["passed_over"],
        "The job would cost less in scavenger (0 SU), but is more open to preemption there."
    );
}

#[test]
fn an_imported_guides_gpu_example_goes_to_the_gpu_partition() {
    for name in ["zaratan", "campus"] {
        let site = imported(name).built();
        let pages = site.files_in(&format!("public/{name}"));
        let texts =
            pages.iter().filter(|(path, _)| path.ends_with(".md")).map(|(_, text)| String::from_utf8_lossy(text));
        let text: String = texts.collect();
        let examples: Vec<&str> = text.split("```").skip(1).step_by(2).filter(|code| code.contains("gpu:")).collect();
        assert!(!examples.is_empty(), "{name}");
        for example in examples {
            assert_contains(example, "--partition=gpu");
        }
    }
}

#[test]
fn gpu_nodes_are_meant_for_a_small_gpu_job_however_much_memory_they_have() {
    let run = imported("campus").run(&["fit", "campus", "--json", "--", "--gres=gpu:1", "--mem=4G", "-t", "60"]);
    let report = run.json();
    let in_gpu = report["options"].as_array().unwrap().iter().find(|option| option["partition"] == "gpu").unwrap();
    assert_eq!(in_gpu["meant_for_job"], true);
}

#[test]
fn many_qos_are_grouped_by_partition() {
    let site = imported("campus");
    let listed = |flags: &[&str]| {
        let text = site.run(&[&["fit", "campus"], flags, &["--", "-c", "2", "-t", "30"]].concat()).stdout;
        let items = text.lines().filter(|line| !line.starts_with(' ') && line.contains(" / "));
        items.filter_map(|line| Some(line.split_once(" / ")?.0.to_owned())).collect::<Vec<_>>()
    };
    let (grouped, mut all) = (listed(&[]), listed(&["--all"]));
    assert!(all.len() > 20, "{all:?}");
    all.sort();
    all.dedup();
    assert_eq!(grouped.len(), all.len(), "{grouped:?}");
}

#[test]
fn the_terminal_says_whom_a_partition_is_kept_for() {
    let job = |role: &[&str]| {
        let options = ["--", "--cluster=chip-cpu", "--account=pi_x", "-p", "contrib", "--mem=32G", "--time=60"];
        run_in(root(), &[&["job", "chip-cpu"], role, &options].concat()).stdout
    };
    assert!(job(&[]).starts_with("Only for contributors"), "{}", job(&[]));
    assert_contains(&job(&[]), "preempt");
    assert_lacks(&job(&["--role", "contributor"]), "Only for");
}
