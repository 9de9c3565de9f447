//! `clusterbook job` on the example clusters. The figures are those that the centres publish.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_contains, root, run_in};

fn job(line: &str) -> Run {
    run_in(root(), &[&["job"], &line.split(' ').collect::<Vec<_>>()[..]].concat())
}

fn answer(cluster: &str, options: &str) -> Value {
    job(&format!("{cluster} --json -- {options}")).json()
}

fn price_setters(answer: &Value) -> Vec<&str> {
    let terms = answer["pricing"]["terms"].as_array().unwrap().iter();
    terms.filter(|term| term["sets_price"] == true).map(|term| term["resource"].as_str().unwrap()).collect()
}

#[test]
fn json_has_the_documented_fields() {
    let answer = job("zaratan --json -- -p gpu --gres=gpu:a100:2 -c 24 --mem=360G -t 50:00:00").expect_status(0).json();
    assert_eq!(answer["verdict"], "fits");
    assert_eq!((&answer["reasons"], &answer["warnings"]), (&json!([]), &json!([])));
    assert!(answer["unchecked"].as_array().unwrap().contains(&json!("node size is not published")));
    assert_eq!((&answer["partition"], &answer["qos"]), (&json!("gpu"), &Value::Null));
    for (key, value) in [("nodes", 1), ("cpus", 24), ("mem_mib", 368_640), ("gpus", 2), ("time_limit_min", 3000)] {
        assert_eq!(answer["allocation"][key], value, "{key}");
    }
    assert_eq!(answer["rate"], json!({"min": 96, "max": 96}));
    assert_eq!(answer["cost"], json!({"min": 4800, "max": 4800, "unit": "SU"}));
    assert_eq!(price_setters(&answer), ["gpu:a100"]);
}

#[test]
fn rates_are_the_published_ones() {
    for (options, rate) in [
        ("-p gpu --gres=gpu:a100:2 -c 24 --mem=400G", 100.0),
        ("-c 1 --mem=7G", 1.75),
        ("-p bigmem -c 1 --mem=1024G", 64.0),
        ("-p standard -c 1 --mem=1024G", 256.0),
        ("-p gpu --gres=gpu:h100:1 --mem=4G", 144.0),
        ("-p gpu --gres=gpu:a100_1g.5gb:1 --mem=4G", 7.0),
        ("-p scavenger --gres=gpu:h100:4 -c 64 --mem=500G", 0.0),
    ] {
        let answer = answer("zaratan", options);
        assert_eq!(
            (answer["rate"]["min"].as_f64(), answer["rate"]["max"].as_f64()),
            (Some(rate), Some(rate)),
            "{options}"
        );
    }
    assert_eq!(price_setters(&answer("zaratan", "-p gpu --gres=gpu:a100:2 -c 24 --mem=400G")), ["mem"]);
}

#[test]
fn the_time_used_is_charged_and_the_time_limit_must_be_available() {
    let options = "-p gpu --gres=gpu:a100:2 -c 24 --mem=360G -t 15:00:00";
    assert_contains(&job(&format!("zaratan --used 02:13:37 -- {options}")).stdout, "213.79 SU");
    let answer = job(&format!("zaratan --json --used 10h -- {options}")).json();
    assert_eq!((&answer["cost"]["max"], &answer["requested_cost"]["max"]), (&json!(960), &json!(1440)));
}

#[test]
fn an_array_costs_each_of_its_tasks() {
    assert_eq!(answer("zaratan", "-c 4 --mem=4G -t 60 --array=1-10")["cost"]["max"], 40);
}

#[test]
fn an_untyped_gpu_has_a_range_of_prices() {
    assert_eq!(answer("zaratan", "-p gpu --gres=gpu:1 --mem=4G -t 60")["rate"], json!({"min": 7, "max": 144}));
}

#[test]
fn an_unknown_gpu_type_gets_the_nearest_name_and_no_price() {
    let answer = job("zaratan --json -- -p gpu --gres=gpu:a10O:1 --mem=4G -t 60").expect_status(1).json();
    assert_contains(answer["reasons"][0]["message"].as_str().unwrap(), "did you mean `a100`?");
    assert_eq!((&answer["rate"], &answer["cost"]), (&Value::Null, &Value::Null));
}

#[test]
fn a_cluster_with_no_published_charge_gives_usage_instead() {
    let options = "--qos=medium -c 8 --mem=64G --gres=gpu:2 -t 10:00:00";
    assert_eq!(answer("nexus", options)["cost"], Value::Null);
    assert_contains(&job(&format!("nexus -- {options}")).stdout, "Core-hours   80 for 10 hours\n  GPU-hours    20 for");
}

#[test]
fn every_broken_limit_is_named_with_both_amounts() {
    let answer = job("cml --json -- -c 5 --mem=33G --gres=gpu:2 -t 8-0").expect_status(1).json();
    assert_eq!(answer["verdict"], "rejected");
    let reasons = answer["reasons"].as_array().unwrap().iter();
    let broken: Vec<_> = reasons.map(|reason| json!([reason["limit"], reason["asked"], reason["allowed"]])).collect();
    let expected = json!([
        ["qos.default.max_time", 11_520, 10_080],
        ["qos.default.per_job.cpus", 5, 4],
        ["qos.default.per_job.mem", 33_792, 32_768],
        ["qos.default.per_job.gpus", 2, 1],
    ]);
    assert_eq!(json!(broken), expected);
    assert!(answer["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == "may-pend"));
}

#[test]
fn a_start_is_not_promised_where_limits_are_not_published() {
    assert_contains(&job("zaratan -- -c 1 --mem=1G -t 10").stdout, "No published limit is broken");
}

#[test]
fn mandatory_options_are_each_named() {
    let answer = answer("chip-cpu", "-p general");
    let options: Vec<_> = answer["reasons"].as_array().unwrap().iter().map(|reason| &reason["option"]).collect();
    assert_eq!(json!(options), json!(["cluster", "account", "time", "mem"]));
}

#[test]
fn a_long_job_on_ada_is_warned_and_not_refused() {
    let preemptible = |time| {
        let answer = job(&format!("ada --json -- --gres=gpu:1 --mem=4G -t {time}")).expect_status(0).json();
        answer["preemptible"].as_bool().unwrap()
    };
    assert_eq!([preemptible("3-0"), preemptible("3-0:1")], [false, true]);
}

#[test]
fn an_option_that_is_not_modelled_is_named() {
    assert_contains(&answer("cml", "--reservation=course --mem=1G")["unchecked"].to_string(), "--reservation");
    // This cluster's nodes have no published names.
    assert_contains(&answer("nexus", "--nodelist=tron00 --mem=1G")["unchecked"].to_string(), "--nodelist");
}

#[test]
fn the_command_line_wins_over_the_script() {
    let folder = Folder::with(&[("job.sh", "#!/bin/bash\n#SBATCH --mem=64G\n#SBATCH -t 10\nhostname\n")]);
    let site = root().to_str().unwrap();
    folder.run(&["job", "cml", "--site", site, "--script", "job.sh"]).expect_status(1);
    folder.run(&["job", "cml", "--site", site, "--script", "job.sh", "--", "--qos=medium"]).expect_status(0);
}

#[test]
fn a_script_is_explained_line_by_line_and_corrected() {
    let script = "#!/bin/bash\n#SBATCH --time=4:00\n#SBATCH --partition=dprat\n#SBATCH --gres=gpu:2\nhostname\n";
    let (folder, site) = (Folder::with(&[("job.sh", script)]), root().to_str().unwrap());
    let text = folder.run(&["job", "cml", "--site", site, "--script", "job.sh"]).expect_status(1).stdout;
    for part in
        ["4 minutes", "job.sh:3:", "3 | #SBATCH --partition=dprat", "#SBATCH --partition=dpart", "dpart / medium"]
    {
        assert_contains(&text, part);
    }
    let report = folder.run(&["job", "cml", "--site", site, "--script", "job.sh", "--json"]).json();
    assert_eq!(report["verdict"], "rejected");
    assert!(
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["code"] == "unknown-partition" && finding["line"] == 3)
    );
}

#[test]
fn a_wrong_cluster_or_time_is_explained() {
    assert_contains(&job("zartan -- -c 1").stderr, "did you mean `zaratan`?");
    assert_contains(&job("zaratan --used soon").expect_status(2).stderr, "soon");
}
