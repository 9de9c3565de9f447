use clusterbook_wasm::Inputs;

use crate::support::{EXAMPLES, assert_says, cluster, render};

#[test]
fn clusters_that_take_the_job_are_named_and_the_others_say_why_not() {
    let screen = render("clusters", &EXAMPLES.map(cluster), &Inputs::parse("gpus=2&time=4d"));
    assert!(screen.summary.ends_with("ada, chip-gpu or Zaratan."), "{}", screen.summary);
    assert_says(&screen, &["3 of 6 clusters", "has no GPUs", "Ask for 2 days on tron / medium"]);
    assert!(screen.result.as_str().contains("zaratan/qos.html#nodes=1&amp;cpus=1&amp;mem=4G&amp;gpus=2"));
}
