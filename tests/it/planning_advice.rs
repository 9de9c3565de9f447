//! Planning advice that would cost money or a job if it were wrong. The figures are from the centres' policies.

use clusterbook_core::job::Shape;
use clusterbook_core::plan::year::{self, Apply, JobType, Work};
use clusterbook_core::units::{Duration, Memory};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::recordings;
use crate::support::{Folder, Run, assert_contains, assert_lacks, root, run_in};

fn run(line: &str) -> Run {
    run_in(root(), &line.split_whitespace().collect::<Vec<_>>())
}

#[test]
fn a_job_is_planned_in_the_partition_that_it_names() {
    let line = "plan zaratan --job count=1000,time=10h,cpus=16,mem=400G,partition=bigmem";
    let plan = run(&format!("{line} --json")).json();
    assert_eq!([&plan["jobs"][0]["total"], &plan["price"]], [250_000, 0]);
    for format in ["", "--markdown", "--csv"] {
        assert_contains(&run(&format!("{line} {format}")).stdout, "for 10 hours, in bigmem");
    }
}

#[test]
fn a_planned_job_costs_what_job_says_in_the_same_partition() {
    let imported = ["zaratan", "budget", "sumlab", "qoslab"].map(|name| recordings::import(name).1);
    let config = ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let compared = std::cell::Cell::new(0);
    for cluster in imported.iter().chain([&recordings::shipped("zaratan")]) {
        let jobs = (any::<Index>(), any::<bool>(), 1..3u32, 1..20u32, 1..200u64, 0..2u32, 1..600u64);
        let compare = |(partition, is_named, nodes, cpus, gib, gpus, minutes): (Index, _, _, _, u64, _, _)| {
            let named = Some(partition.get(&cluster.partitions.names()).to_string()).filter(|_| is_named);
            let (mem, time) = (Some(Memory::from_mib(gib << 10)), Some(Duration::from_minutes(minutes)));
            let shape = Shape { nodes: Some(nodes), cpus: Some(cpus), mem, gpus, gpu_type: None, time };
            let jobs = vec![JobType { count: 1, partition: named.clone(), shape, ..JobType::default() }];
            let Ok(plan) = year::plan(cluster, &Work { jobs, ..Work::default() }, &[], &Apply::Any) else {
                return Ok(());
            };
            let planned = &plan.jobs[0];
            prop_assert!(named.is_none() || planned.partition == named);
            let mut options = format!("-c{cpus} --mem={gib}G -t{minutes}");
            options.extend((nodes > 1).then(|| format!(" -N{nodes} --ntasks-per-node=1")));
            options.extend((gpus > 0).then(|| format!(" --gres=gpu:{gpus}")));
            options.extend(planned.partition.as_ref().map(|partition| format!(" -p{partition}")));
            options.extend(planned.qos.as_ref().map(|qos| format!(" -q{qos}")));
            let answer = recordings::judge(cluster, &options.split(' ').map(String::from).collect::<Vec<_>>());
            prop_assert_eq!(answer.cost.map(|cost| cost.max), Some(planned.each), "{}", options);
            compared.set(compared.get() + 1);
            Ok(())
        };
        TestRunner::new(config.clone()).run(&jobs, compare).unwrap_or_else(|error| panic!("{}: {error}", cluster.id));
    }
    assert!(compared.get() > 300, "only {} jobs had a price", compared.get());
}

#[test]
fn a_plan_names_the_model_of_gpu_and_refuses_a_model_with_no_gpus() {
    let line = "plan zaratan --job count=10,time=1h,cpus=4,mem=8G";
    for format in ["", "--markdown", "--csv"] {
        assert_contains(&run(&format!("{line},gpus=2,gpu=a100 {format}")).stdout, "2 GPUs (A100)");
    }
    assert_contains(&run(&format!("{line},gpus=0,gpu=h100")).expect_status(1).stderr, "the H100 and has 0 GPUs");
}

#[test]
fn there_is_one_developmental_grant_in_a_year() {
    let plan = run("plan zaratan --json --need 45k --held kind=aac,compute=20k").json();
    assert_eq!((&plan["tier"], &plan["resources"][0]["apply"]), (&json!("larger"), &json!(25_000)));
    assert_contains(&plan["working"].to_string(), "Developmental award, so no second one");
}

#[test]
fn a_department_s_account_is_known_by_its_name_and_charged_first() {
    let accounts = "--account smith-prj-aac --granted 2026-09-01 --other name=smith-prj-engr,balance=9k";
    let answer = run(&format!("start zaratan --today 2026-12-15 --balance 40k --rate 96 --time 5h {accounts}"));
    assert_contains(&answer.stdout, "Charge smith-prj-engr");
    assert_contains(&answer.stdout, "smith-prj-engr is taken to be Departmental");
}

#[test]
fn a_running_job_s_rate_may_have_its_unit() {
    let answer = run("start zaratan --json --balance 5k --rate 96 --time 50h --running 5x50SU/hx3h").json();
    assert_eq!(answer["needed"], 5550);
}

#[test]
fn idle_days_count_towards_the_pace() {
    let rows = "JobID|AllocTRES|Elapsed|Start|End\n1|billing=85|20:00:00|2026-10-05T01:00:00|2026-10-05T21:00:00\n\
                2|billing=85|20:00:00|2026-10-08T01:00:00|2026-10-08T21:00:00\n";
    let folder = Folder::with(&[("jobs.txt", rows)]);
    let line = format!("usage zaratan {} --balance 400 --today 2026-12-29", folder.join("jobs.txt").display());
    assert_contains(&run(&line).stdout, "85 days, from the first job on 2026-10-05 to today");
    assert_contains(&run(&line).stdout, "runs out on 2027-01-08");
    assert_contains(&run(&format!("{line} --days 17days")).stdout, "runs out on 2026-12-31");
}

#[test]
fn real_records_with_an_array_and_a_requeued_job_cost_their_billing_times_their_seconds() {
    let raw = std::fs::read_to_string(root().join("tests/fixtures/sacct/26.05/usage-raw.txt")).unwrap();
    let billed = |row: &str| {
        let billing: f64 = row.split_once("billing=")?.1.split(',').next()?.parse().ok()?;
        Some(billing * row.rsplit('|').next()?.parse::<f64>().ok()? / 3600.0)
    };
    let usage = run("usage zaratan tests/fixtures/sacct/26.05/usage.txt --json --balance 9 --today 2026-12-29");
    let usage = usage.expect_status(0).json();
    assert!((usage["total"].as_f64().unwrap() - raw.lines().filter_map(billed).sum::<f64>()).abs() < 1e-9);
    let runs = |id: &str| usage["jobs"].as_array().unwrap().iter().filter(|job| job["id"] == id).count();
    assert_eq!(["12", "7_1", "7_2", "7_3"].map(runs), [2, 1, 1, 1]);
    assert_contains(&usage["working"].to_string(), "2 jobs had not ended");
    assert!(usage["forecast"]["refills"].is_null());
}

#[test]
fn what_one_project_overspends_is_missing_for_the_others() {
    let pool = |shares: &str| run(&format!("pool zaratan --json --pool 100k --share name=A,{shares}")).json();
    let short = pool("limit=50k,used=80k --share name=B,limit=50k");
    assert_eq!(short["headline"], "B is limited to 20 kSU: the pool has no more");
    let several = pool("limit=50k,used=60k --share limit=25k --share limit=25k");
    assert_eq!(several["headline"], "The pool is 10 kSU short of what is left of the shares");
    let enough = pool("limit=20k,used=30k --share limit=50k");
    assert_eq!(enough["headline"], "Every share is covered, with 20 kSU still to give out");
}

#[test]
fn storage_has_one_price_from_today_and_says_when_it_is_cheaper() {
    for start in ["", "--start 2026-12-29"] {
        let answer = run(&format!("storage zaratan --size 3TB --days 30 --today 2026-12-29 {start}")).stdout;
        assert_contains(&answer, "costs $49.68");
        assert_contains(&answer, "From 2027-01-01 it would be 1 quarter");
    }
}

#[test]
fn a_chosen_first_day_is_in_the_request() {
    let line = "storage nexus --size 1TB --days 180days";
    assert_contains(&run(&format!("{line} --start 2027-02-01")).stdout, "days: 180\n  First day: 2027-02-01");
    assert_lacks(&run(line).stdout, "First day");
}

#[test]
fn minutes_that_look_like_hours_and_memory_with_no_unit_are_warned_of() {
    let plan = |job: &str| run(&format!("plan zaratan --csv --job count=1000,cpus=16,{job}")).stderr;
    assert_contains(&plan("time=10:00,mem=400G"), "`10:00` means 10 minutes");
    assert_contains(&plan("time=10h,mem=400"), "`400` means 400 MiB");
    assert_eq!(plan("time=10:00:00,mem=400M"), "");
    assert_contains(&run("start zaratan --balance 5k --rate 96 --time 50:00").stderr, "`50:00` means 50 minutes");
}
