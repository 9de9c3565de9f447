//! Every calculator shows all that the engine says. The expected values are those that the centres publish.

use clusterbook_wasm::{Inputs, Screen};

use crate::support::{EXAMPLES, assert_lacks, assert_says, cluster, render, show};

fn script(id: &str, options: &str) -> Screen {
    let mut inputs = Inputs::default();
    inputs.set("script", &format!("#!/bin/bash\n#SBATCH {options}\n./run\n"));
    render("script", &[cluster(id)], &inputs)
}

fn clusters(fragment: &str) -> Screen {
    render("clusters", &EXAMPLES.map(cluster), &Inputs::parse(fragment))
}

#[test]
fn a_script_for_a_contributors_partition_is_no_green_pass() {
    let screen = script("chip-cpu", "--cluster=chip-cpu --account=pi_x -p contrib --mem=32G --time=60");
    assert!(screen.summary.starts_with("Only for contributors"), "{}", screen.summary);
    assert_says(&screen, &["preempt"]);
    assert!(!screen.result.as_str().contains("cb-banner cb-ok"));
}

#[test]
fn a_script_that_can_be_preempted_is_told_so() {
    assert_says(&script("ada", "--gres=gpu:1 --mem=4G --time=5-0"), &["preempt", "3 days"]);
    assert_lacks(&script("ada", "--gres=gpu:1 --mem=4G --time=2-0"), "preempt");
    for (id, queue) in [("cml", "--qos=scavenger"), ("nexus", "--qos=scavenger -A scavenger"), ("zaratan", "")] {
        assert_says(&script(id, &format!("-p scavenger {queue} --mem=4G --time=60")), &["preempt"]);
    }
}

#[test]
fn a_script_gets_core_hours_where_nothing_is_charged() {
    assert_says(&script("nexus", "-c 4 --mem=4G --time=10:00:00"), &["Core-hours 40", "No charge is published"]);
}

#[test]
fn a_script_with_no_cost_is_told_why() {
    assert_says(&script("zaratan", "--exclusive -c 4 --time=60"), &["At least 4 SU", "because", "node"]);
    assert_says(&script("zaratan", "-c 4 --mem=4G"), &["No cost can be given, because", "time"]);
}

#[test]
fn a_gpu_type_is_not_promised_where_types_are_not_published() {
    let screen = clusters("gpus=1&gpu=h100");
    for id in ["nexus", "ada", "chip-gpu"] {
        let item = screen.result.as_str().split(&format!("-on-{id}\"")).nth(1).unwrap().split("</a>").next().unwrap();
        assert!(item.contains("Not known") && item.contains("GPU type h100: the types are not published"), "{item}");
        let link = item.split("qos.html#").nth(1).unwrap().split('"').next().unwrap().replace("&amp;", "&");
        let opened = show("qos", id, &link);
        assert_eq!(opened.errors, [], "{id}: {link}");
        assert_says(&opened, &["GPU type h100: the types are not published"]);
    }
}

#[test]
fn no_cluster_is_said_to_take_a_job_whose_limits_could_not_be_checked() {
    let screen = clusters("gpus=500&time=300d");
    assert!(!screen.summary.contains("can take"), "{}", screen.summary);
    assert_says(&screen, &["could not be checked", "Not checked:", "the time limit is not published"]);
}

#[test]
fn whole_nodes_of_unknown_size_cost_at_least_what_was_asked() {
    let screen = show("su", "zaratan", "partition=gpu&cpus=24&mem=360G&gpus=2&gpu=a100&time=50h&exclusive=1");
    assert_says(&screen, &["Cost At least 4,800 SU", "Core-hours At least 1,200"]);
}

#[test]
fn the_job_calculators_give_one_job_the_same_warnings_and_gaps() {
    let fragment = "gpus=1&mem=4G&time=5d";
    let answers = [
        show("su", "ada", fragment),
        show("qos", "ada", fragment),
        script("ada", "--gres=gpu:1 --mem=4G --time=5-0"),
        render("clusters", &[cluster("ada")], &Inputs::parse(fragment)),
    ];
    for screen in &answers {
        assert_says(screen, &["preempt", "No charge is published", "Not checked:", "120"]);
    }
}

#[test]
fn a_link_keeps_the_inputs_of_a_view_that_is_not_shown() {
    let (clusters, plan) = ([cluster("zaratan")], clusterbook_wasm::calculators::named("plan").unwrap());
    let context = clusterbook_wasm::Context::new(&clusters, "2026-01-15".parse().unwrap());
    let research = plan.render(&context, &Inputs::parse("need=900k"));
    let class = plan.render_after(
        &[cluster("zaratan").into()],
        &context,
        &Inputs::parse("need=900k&for=class"),
        &research.shared,
    );
    assert_eq!((class.values.get("need"), class.shared.get("need")), (None, Some("900k")));
}
