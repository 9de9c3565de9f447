use clusterbook_wasm::{Inputs, Screen};

use crate::support::{EXAMPLES, assert_lacks, assert_says, cluster, render};

fn everywhere(fragment: &str) -> Screen {
    render("clusters", &EXAMPLES.map(cluster), &Inputs::parse(fragment))
}

#[test]
fn clusters_that_take_the_job_are_named_and_the_others_say_why_not() {
    let screen = everywhere("gpus=2&time=4d");
    assert!(screen.summary.contains("ada, chip-gpu and Zaratan"), "{}", screen.summary);
    assert_says(&screen, &["3 of 6 clusters", "has no GPUs", "Ask for 2 days on tron / medium"]);
    assert!(screen.result.as_str().contains("zaratan/qos.html#nodes=1&amp;cpus=1&amp;mem=4G&amp;gpus=2"));
}

#[test]
fn a_cluster_that_refuses_shows_its_nearest_miss() {
    let screen = render("clusters", &[cluster("cml")], &Inputs::parse("gpus=9"));
    assert_says(&screen, &["CML scavenger / scavenger", "Ask for 8 GPUs on scavenger"]);
}

#[test]
fn a_partition_that_is_closed_or_kept_for_others_is_never_the_best() {
    for fragment in ["gpus=0", "gpus=1&time=400d", "cpus=4000&time=400d"] {
        let screen = everywhere(fragment);
        for queue in ["chip-gpu gpu-contrib", "chip-gpu pi_", "chip-cpu pi_", "chip-cpu contrib", "chip-cpu match"] {
            assert_lacks(&screen, queue);
        }
    }
}
