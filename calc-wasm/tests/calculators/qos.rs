use clusterbook_core::job::{self, Verdict};
use clusterbook_core::sbatch;

use crate::support::{EXAMPLES, after_each_button, assert_says, cluster, show, words};

#[test]
fn the_best_queue_comes_first_and_each_refusal_says_by_how_much() {
    let screen = show("qos", "nexus", "cpus=8&mem=64G&gpus=2&time=2d");
    assert!(screen.summary.starts_with("Use tron / medium."), "{}", screen.summary);
    assert_says(&screen, &["scavenger Fits Preemptible", "QoS high allows 1 day", "1 day too long", "2 such jobs"]);
}

#[test]
fn when_nothing_fits_each_offered_change_does() {
    let fragment = "gpus=2&time=4d";
    let screen = show("qos", "cml", fragment);
    assert_says(&screen, &["Nothing fits", "1 GPU on dpart / default", "3 days on dpart / medium"]);
    let changed = after_each_button(&screen, fragment);
    assert!(changed.len() >= 2);
    for fragment in changed {
        assert!(show("qos", "cml", &fragment).summary.starts_with("Use "), "{fragment}");
    }
}

#[test]
fn a_contributors_queue_is_marked_and_recommended_only_to_them() {
    let job = "cpus=4&time=1h";
    let others = show("qos", "chip-cpu", job);
    assert_says(&others, &["Not open to you", "contributors only"]);
    assert!(!others.summary.starts_with("Use pi_"), "{}", others.summary);
    let theirs = show("qos", "chip-cpu", &format!("{job}&role=contributor"));
    assert!(!words(&theirs.result).contains("Not open to you"));
}

#[test]
fn the_script_to_copy_fits_when_it_is_read_back() {
    for id in EXAMPLES {
        let html = show("qos", id, "cpus=2&mem=8G&time=1h").result;
        let start = html.as_str().find("#!/bin/bash").unwrap();
        let script = html.as_str()[start..].split('<').next().unwrap();
        let reading = sbatch::read(Some(&script.replace("YOUR_ACCOUNT", "lab")), &[] as &[&str]);
        assert_eq!(job::judge(&cluster(id), &reading.request).verdict, Verdict::Fits, "{id}:\n{script}");
    }
}

#[test]
fn a_job_name_stays_text() {
    let screen = show("qos", "nexus", "job_name=%3Cimg%20src%3Dx%3E");
    assert!(!screen.result.as_str().contains("<img"));
    assert_says(&screen, &["'<img src=x>'"]);
}

#[test]
fn each_kind_of_program_gets_a_whole_script() {
    for (fragment, lines) in [
        ("cpus=8", &["--cpus-per-task=8", "./my_program"][..]),
        ("program=threads&cpus=8", &["--cpus-per-task=8", "export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK"]),
        ("program=mpi&nodes=2&cpus=8", &["--nodes=2", "--ntasks-per-node=8", "OMP_NUM_THREADS=1", "srun ./my_program"]),
        (
            "program=hybrid&nodes=2&cpus=8&threads=4",
            &["--ntasks-per-node=2", "--cpus-per-task=4", "srun --cpus-per-task=$SLURM_CPUS_PER_TASK ./my_program"],
        ),
    ] {
        let screen = show("qos", "zaratan", fragment);
        assert_says(&screen, lines);
        let html = screen.result.as_str();
        let script = html[html.find("#!/bin/bash").unwrap()..].split('<').next().unwrap();
        let audit = sbatch::audit(&cluster("zaratan").into(), script, &[""; 0], None, None);
        assert_eq!(audit.assessment.faults, [], "{script}");
        let cpus = if fragment.contains("nodes=2") { 16 } else { 8 };
        assert_eq!(audit.assessment.judgement.allocation.unwrap().cpus, cpus, "{script}");
    }
}

#[test]
fn a_program_that_cannot_use_the_job_gets_a_message_at_its_field() {
    assert_eq!(show("qos", "zaratan", "program=threads&nodes=2").errors[0].0, "nodes");
    assert_eq!(show("qos", "zaratan", "program=hybrid&cpus=6&threads=4").errors[0].0, "threads");
}
