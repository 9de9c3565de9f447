use clusterbook_wasm::{Inputs, Screen};

use crate::support::{EXAMPLES, after_each_button, assert_says, cluster, render, show};

fn check(id: &str, script: &str, share: &str) -> Screen {
    let mut inputs = Inputs::default();
    inputs.set("script", script);
    inputs.set("share", share);
    render("script", &[cluster(id)], &inputs)
}

#[test]
fn the_example_shows_two_slips_on_every_cluster() {
    for id in EXAMPLES {
        let example = &after_each_button(&show("script", id, ""), "")[0];
        assert_says(&show("script", id, example), &["means 1 minute", "Ignored", "Corrected script"]);
    }
}

#[test]
fn a_wrong_queue_brings_those_that_fit() {
    let screen = check("zaratan", "#!/bin/bash\n#SBATCH -p standard --gres=gpu:a100:1 -t 2:00:00\nrun\n", "");
    assert_says(&screen, &["Rejected", "Queues that fit gpu Fits 96 SU", "#SBATCH --partition=gpu"]);
}

#[test]
fn when_no_queue_fits_the_smallest_changes_are_named() {
    let screen = check("cml", "#!/bin/bash\n#SBATCH -p dpart --gres=gpu:2 -t 4-00:00:00\nrun\n", "");
    assert_says(&screen, &["No queue takes it", "3 days on dpart / medium"]);
}

#[test]
fn a_script_is_shared_only_if_asked_and_short() {
    let is_shared = |script: &str, share| check("nexus", script, share).shared.get("script").is_some();
    assert!(is_shared("#!/bin/bash\n", "1"));
    assert!(!is_shared("#!/bin/bash\n", ""));
    assert!(!is_shared(&"#!/bin/bash\n".repeat(5000), "1"));
}
