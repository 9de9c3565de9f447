//! The expected figures are those that the centres publish.

use crate::support::{after_each_button, assert_says, show, words};

const GPU_JOB: &str = "partition=gpu&cpus=24&mem=360G&gpus=2&gpu=a100&time=50h";

#[test]
fn the_largest_term_sets_the_price_and_the_others_have_room() {
    let screen = show("su", "zaratan", GPU_JOB);
    assert_eq!(screen.summary, "The job costs 4,800 SU.");
    assert_says(&screen, &["Rate 96 SU/h", "set by 2 a100 GPUs", "Up to 72 more CPUs or 24 GiB more memory"]);
    let screen = show("su", "zaratan", &format!("{GPU_JOB}&mem=400G"));
    assert_says(&screen, &["Rate 100 SU/h", "set by 400 GiB of memory"]);
}

#[test]
fn a_cost_is_also_money_and_a_share_of_an_allocation() {
    assert_says(&show("su", "zaratan", GPU_JOB), &["Price $11.14", "Share 9.6% of 50 kSU"]);
    assert_says(&show("su", "zaratan", "cpus=1&time=1h"), &["Price < $0.01", "Share < 0.01%"]);
}

#[test]
fn the_time_used_is_charged_and_the_time_limit_is_needed_to_start() {
    assert_says(&show("su", "zaratan", &format!("{GPU_JOB}&used=02:13:37")), &["Cost 213.79 SU"]);
    let screen = show("su", "zaratan", &format!("{GPU_JOB}&time=15h&used=10h"));
    assert_says(&screen, &["Cost 960 SU", "Needed to start 1,440 SU"]);
    assert_eq!(show("su", "zaratan", "time=1h&used=2h").errors[0].0, "used");
}

#[test]
fn an_array_costs_each_of_its_jobs() {
    assert_says(&show("su", "zaratan", "cpus=1&mem=7G&time=2h&array=100"), &["Rate 1.75 SU/h", "Cost 350 SU"]);
}

#[test]
fn with_no_partition_chosen_a_job_is_priced_where_it_can_run() {
    let screen = show("su", "zaratan", "gpus=1&gpu=h100");
    assert_eq!(screen.summary, "The job costs 144 SU.");
    assert!(words(&screen.form).contains("= gpu"));
}

#[test]
fn a_refusal_comes_with_a_queue_that_takes_the_job() {
    let fragment = "partition=standard&gpus=1&gpu=h100";
    let screen = show("su", "zaratan", fragment);
    assert!(screen.summary.starts_with("Rejected"), "{}", screen.summary);
    assert_eq!(show("su", "zaratan", &after_each_button(&screen, fragment)[0]).summary, "The job costs 144 SU.");
}

#[test]
fn an_unknown_gpu_is_an_error_with_the_nearest_name_and_no_cost() {
    let screen = show("su", "zaratan", "partition=gpu&gpus=1&gpu=a1000");
    assert_eq!(screen.errors, [("gpu".into(), "There is no `a1000`: did you mean `a100`?".into())]);
    assert!(!words(&screen.result).contains("SU"));
}

#[test]
fn other_centres_charging_gives_their_published_results() {
    for (id, fragment, cost) in [
        ("lumi", "partition=small&cpus=4&mem=32G&time=24h", "Cost 384"),
        ("lumi", "partition=standard&nodes=16&time=12h", "Cost 24,576"),
        ("lumi", "partition=small-g&gpus=1&mem=128G&time=24h", "Cost 24 "),
        ("roihu", "partition=small&cpus=4&mem=16G&time=2h", "Cost 12 CPU BU"),
        ("roihu", "partition=small&cpus=4&mem=16G&time=2h&tmp_disk=100G", "Cost 16 CPU BU"),
        ("tacc", "partition=rate3&nodes=4&time=5min", "Cost 3 SU"),
    ] {
        assert_says(&show("su", id, fragment), &[cost]);
    }
}

#[test]
fn a_cluster_that_publishes_no_charge_shows_usage() {
    assert_says(&show("su", "nexus", "cpus=4&gpus=1&time=10h"), &["Core-hours 40", "GPU-hours 10", "No charge"]);
}
