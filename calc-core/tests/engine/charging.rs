//! Other centres' charging as data, against the results that they publish.

use crate::{cluster, judge};

#[track_caller]
fn assert_costs(file: &str, cases: &[(&str, &str)]) {
    let cluster = cluster(file);
    for (options, cost) in cases {
        assert_eq!(judge(&cluster, options).cost.unwrap().to_string(), *cost, "{options}");
    }
}

#[test]
fn lumi_charges_slices_of_memory_and_whole_nodes() {
    assert_costs(
        include_str!("../fixtures/charging/lumi.toml"),
        &[
            ("-p small -c 4 --mem=4G -t 24:00:00", "96 core-hours"),
            ("-p small -c 4 --mem=32G -t 24:00:00", "384 core-hours"),
            ("-p standard -N 16 -t 12:00:00", "24,576 core-hours"),
            ("-p standard-g -N 4 -t 24:00:00", "384 GPU-hours"),
            ("-p small-g --gpus-per-node=2 --mem=64G -t 24:00:00", "24 GPU-hours"),
            ("-p small-g --gpus-per-node=1 --mem=128G -t 24:00:00", "24 GPU-hours"),
        ],
    );
}

#[test]
fn roihu_adds_a_sum_to_a_maximum() {
    assert_costs(
        include_str!("../fixtures/charging/roihu.toml"),
        &[
            ("-p small -c 4 --mem=16G -t 2:00:00", "12 CPU BU"),
            ("-p gpu --gres=gpu:2 -t 5:00:00", "2,000 GPU BU"),
            // By the published formula: (6 + 100 x 0.02) x 2.
            ("-p small -c 4 --mem=16G --tmp=100G -t 2:00:00", "16 CPU BU"),
        ],
    );
}

/// For the last, TACC's page says 0.5 where its own formula gives 1.
#[test]
fn tacc_charges_a_minimum_time_at_each_queues_rate() {
    assert_costs(
        include_str!("../fixtures/charging/tacc.toml"),
        &[("-p rate3 -N 4 -t 5", "3 SU"), ("-p rate2 -N 4 -t 5", "2 SU"), ("-p rate1 -N 4 -t 5", "1 SU")],
    );
}

#[test]
fn factors_by_size_a_minimum_charge_and_fractions_combine() {
    let file = r#"
        partitions.a = { tariff = "t", factor_by_size = [{ from_nodes = 10, factor = 0.5 }] }
        qos.premium = { factor = 2 }
        [tariffs.t]
        currency = "SU"
        minimum_charge = 1
        sum_of = [{ resource = "mem", rate = "48/382" }]
    "#;
    assert_costs(
        file,
        &[
            ("--mem=382G -t 60", "96 SU"),
            ("--mem=382G -N 9 -t 60", "864 SU"),
            ("--mem=382G -N 10 -t 60", "480 SU"),
            ("--mem=1G -t 1 --array=1-3", "3 SU"),
        ],
    );
}

#[test]
fn what_more_would_cost_nothing_is_told() {
    let cluster = cluster(include_str!("../fixtures/charging/lumi.toml"));
    let pricing = judge(&cluster, "-p small-g --gpus-per-node=2 -c 3 --mem=10G -t 60").pricing.unwrap();
    assert_eq!((pricing.free_cpus, pricing.free_mem_mib), (Some(13), Some(118 * 1024)));
}
