//! Charging by core, by QoS and by kind of node.

use serde_json::Value;

use crate::support::{Folder, assert_contains};

const CLUSTER: &str = r#"schema = 1
complete = true
default_partition = "smt"
default_qos = "normal"
scheduler.defaults.mem_per_cpu = "1G"
nodes.smt = { count = 4, cpus = 128, threads_per_core = 2, sockets = 2, mem = "256G", features = [] }
nodes.thin = { count = 1, cpus = 8, mem = "32G", features = ["thin"] }
nodes.fat = { count = 1, cpus = 8, mem = "512G", features = ["fat"] }
partitions.smt = { nodes = ["smt"], tariff = "core" }
partitions.mixed = { nodes = ["thin", "fat"], tariff = "core", node_tariffs = { fat = "triple" } }
qos.normal = {}
qos.urgent = { tariff = "triple" }
qos.debug = { minimum_time = "30 min" }
tariffs.core = { currency = "core-hours", sum_of = [{ resource = "cores", rate = 1 }] }
tariffs.triple = { currency = "core-hours", sum_of = [{ resource = "cores", rate = 3 }] }
"#;

fn site(text: &str) -> Folder {
    Folder::site(&[("content/lab/cluster.toml", text)])
}

fn job(site: &Folder, options: &str) -> Value {
    site.run(&[&["job", "lab", "--json", "--"], &options.split(' ').collect::<Vec<_>>()[..]].concat()).json()
}

#[test]
fn a_job_is_charged_by_the_tariff_of_its_qos_nodes_or_partition() {
    let site = site(CLUSTER);
    let cases = [
        ("-n 32 --hint=nomultithread -t 120", [64, 64]),
        ("-n 32 -t 120", [32, 32]),
        ("-n 32 -t 120 -q urgent", [96, 96]),
        ("-n 32 -t 1 -q debug", [8, 8]),
        ("-p mixed -c 4 -t 60 -C thin", [4, 4]),
        ("-p mixed -c 4 -t 60 --mem=100G", [12, 12]),
        ("-p mixed -c 4 -t 60", [4, 12]),
        ("-p mixed -N 2 -c 4 -t 60", [16, 16]),
        ("-p mixed -N 2 -c 4 -t 60 -q urgent", [24, 24]),
    ];
    for (options, expected) in cases {
        let cost = &job(&site, options)["cost"];
        assert_eq!([&cost["min"], &cost["max"]], expected, "{options}");
    }
    assert_eq!(job(&site, "-n 32 --hint=nomultithread -t 120")["usage"]["core_hours"], 64);
    let rates = site.run(&["table", "lab", "rates"]).expect_status(0).stdout;
    for part in
        ["Per core", "mixed, on fat nodes", "any, with QoS urgent", "QoS debug is charged for at least 30 minutes"]
    {
        assert_contains(&rates, part);
    }
}

#[test]
fn nodes_in_two_currencies_give_a_price_only_once_the_kind_is_certain() {
    let site = site(&CLUSTER.replace("triple = { currency = \"core-hours\"", "triple = { currency = \"credits\""));
    assert_eq!(job(&site, "-p mixed -t 60")["no_cost_because"], "the tariff depends on which nodes the job gets");
    assert_eq!(job(&site, "-p mixed -t 60 -C fat")["cost"]["unit"], "credits");
}

#[test]
fn finished_jobs_are_priced_in_the_same_way_or_left_out() {
    let site = site(CLUSTER);
    let rows = "JobID|Partition|QOS|AllocTRES|Elapsed\n1|smt|normal|cpu=64,node=1|02:00:00\n2|smt|urgent|cpu=2,node=1|01:00:00\n\
                3|smt|debug|cpu=4,node=1|00:01:00\n4|mixed|normal|cpu=4,node=1|01:00:00\n";
    site.write("jobs.txt", rows);
    let text = site.run(&["usage", "lab", "jobs.txt"]);
    assert_contains(&text.stdout, "3 jobs cost 68 core-hours");
    assert_contains(&(text.stdout + &text.stderr), "depends on which of the partition's nodes");
}

#[test]
fn a_tariff_or_node_group_that_does_not_exist_is_an_error() {
    let wrong = CLUSTER
        .replace("{ fat = \"triple\" }", "{ smt = \"triple\" }")
        .replace("{ tariff = \"triple\" }", "{ tariff = \"tripel\" }");
    site(&wrong).assert_findings(&["no node group of this partition named `smt`", "did you mean `triple`?"]);
}
