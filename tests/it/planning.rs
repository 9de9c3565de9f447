//! `start`, `plan`, `usage` and `pool`. The figures are those that Zaratan's centre publishes.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_contains, assert_lacks, root, run_in};

fn run(line: &str) -> Run {
    run_in(root(), &line.split_whitespace().collect::<Vec<_>>())
}

fn plan(options: &str) -> Value {
    run(&format!("plan zaratan --json {options}")).json()
}

#[test]
fn a_job_waits_until_the_balance_covers_it_and_every_running_job() {
    let start = |running| run(&format!("start zaratan --json --balance 5kSU --rate 96 --time 50h --running {running}"));
    let five = start("5x50x3h").expect_status(1).json();
    assert_eq!([&five["verdict"], &five["needed"], &five["shortfall"]], [&json!("waits"), &json!(5550), &json!(550)]);
    // 4,250 SU at 96 an hour.
    assert_eq!(five["longest_time_min"], 44 * 60 + 16);
    let one = start("1x50x3h").expect_status(0).json();
    assert_eq!([&one["verdict"], &one["needed"]], [&json!("starts"), &json!(4950)]);
}

#[test]
fn a_quarterly_account_is_charged_before_the_committee_s() {
    let accounts = "--account lab-aac --granted 2025-01-15 --other name=lab-paid,balance=9,000";
    let answer = run(&format!("start zaratan --today 2025-03-31 --balance 40k --rate 96 --time 50h {accounts}"));
    assert_contains(
        &answer.stdout,
        "Charge lab-paid: of those that cover the job, its balance vanishes first, on 2025-04-01",
    );
}

#[test]
fn a_departmental_year_is_four_quarters_that_do_not_roll_over() {
    let answer = plan("--job count=800,time=10h,cpus=100,mem=4G,when=4 --held kind=departmental,compute=800kSU");
    let compute = &answer["resources"][0];
    assert_eq!([&compute["need"], &compute["held"], &compute["unused"]], [800_000, 200_000, 600_000]);
    assert_contains(&answer["working"].to_string(), "800 kSU a year is 200 kSU a quarter, and does not roll over");
}

#[test]
fn the_committee_is_asked_only_for_what_is_not_held() {
    let answer = plan("--need 450kSU --held kind=departmental,compute=100kSU,per=quarter");
    assert_eq!((&answer["resources"][0]["apply"], &answer["price"]), (&json!(50_000), &json!(0)));
}

#[test]
fn each_tier_covers_what_is_published_and_no_more() {
    for (need, scratch, shell, tier, buys) in [
        ("50k", "0.1TB", "1TB", "developmental", false),
        ("50001", "0.1TB", "1TB", "larger", false),
        ("50k", "101GB", "1TB", "larger", false),
        ("50k", "0.1TB", "1.001TB", "larger", false),
        ("550k", "10TB", "50TB", "larger", false),
        ("550001", "10TB", "50TB", "larger", true),
        ("550k", "10.001TB", "50TB", "larger", true),
        ("550k", "10TB", "50.001TB", "larger", true),
    ] {
        let answer = plan(&format!("--need {need} --storage scratch={scratch},shell={shell}"));
        assert_eq!((&answer["tier"], answer["price"] != 0), (&json!(tier), buys), "{need} {scratch} {shell}");
    }
    assert_eq!(plan("--need 600k --held kind=aac,compute=50k")["resources"][0]["apply"], 500_000);
}

#[test]
fn the_yearly_price_buys_a_unit_in_each_quarter() {
    for (need, product, quarter, year) in [
        ("--need 4kSU", "compute", 2.32, 9.28),
        ("--storage scratch=1TB", "scratch", 8.28, 33.12),
        ("--storage shell=1TB", "shell", 5.57, 22.28),
        ("--need 4kSU --storage scratch=15.8GB,shell=73GB", "combo", 2.86, 11.44),
    ] {
        let answer = plan(&format!("--tier none {need}"));
        let purchases = answer["purchases"].as_array().unwrap();
        assert_eq!((purchases.len(), &answer["price"]), (4, &json!(year)), "{need}");
        assert!(purchases.iter().all(|it| it["price"] == quarter && it["items"][0]["product"] == product), "{need}");
    }
}

#[test]
fn a_class_is_set_against_the_usual_award() {
    // 1 kSU a student.
    let class = |students| plan(&format!("--students {students} --job count=25,time=5h,cpus=8,mem=32G"));
    assert_eq!(
        [50, 51, 100, 101].map(|students| class(students)["verdict"].clone()),
        ["usual", "justify", "justify", "beyond"]
    );
    assert_eq!(class(10)["max_students"], 50);
}

#[test]
fn a_justification_is_exported_with_its_jobs_priced() {
    let line = "plan zaratan --job name==train,count=100,time=10h,cpus=24,mem=360G,gpus=2,gpu=a100";
    assert_contains(&run(&format!("{line} --markdown")).stdout, "| =train | 100 | 960 SU | 96 kSU |");
    let csv = run(&format!("{line} --csv")).stdout;
    assert_contains(&csv, "\"'=train\"");
    assert_contains(&csv, ",100,960,96000,\"SU\"\r\n");
}

#[test]
fn a_job_type_with_no_price_stops_the_plan() {
    let answer = run("plan zaratan --job count=1,time=1h,gpus=1,gpu=a10").expect_status(1);
    assert_contains(&answer.stderr, "cannot be priced");
    assert_contains(&answer.stderr, "a100");
}

#[test]
fn the_six_published_sacct_rows_cost_218_24_su() {
    let line = "usage zaratan tests/fixtures/sacct/zaratan.txt --today 2024-12-01 --balance 100";
    let answer = run(&format!("{line} --json")).expect_status(0).json();
    assert_eq!((&answer["total"], &answer["days"]), (&json!(218.24), &json!(30)));
    assert_eq!((answer["jobs"].as_array().unwrap().len(), &answer["failed"]["jobs"]), (6, &json!(3)));
    assert_contains(&run(line).stdout, "8148416  213.79  02:13:37");
    // The command above the rows names an account of the committee's, which is never refilled.
    assert_contains(&run(line).stdout, "runs out on 2024-12-14\n");
    assert_contains(&run(&format!("{line} --kind paid")).stdout, "2024-12-14, 18 days before the refill on 2025-01-01");
}

#[test]
fn a_missing_column_is_named_with_the_command_to_run() {
    let folder = Folder::with(&[("jobs.txt", "$ sacct -P\nJobID|State|Elapsed\n7|FAILED|00:00:25\n")]);
    let answer =
        folder.run(&["usage", "zaratan", "jobs.txt", "--today", "2025-05-10", "--site", root().to_str().unwrap()]);
    let stderr = answer.expect_status(1).stderr;
    for part in ["no AllocTRES column", "jobs.txt:2", "sacct -P -X -D", "JobID,Account", "-S 2025-04-01"] {
        assert_contains(&stderr, part);
    }
}

#[test]
fn a_job_s_name_cannot_steer_the_terminal() {
    let folder = Folder::with(&[("jobs.txt", "JobID|JobName|AllocTRES|Elapsed\n7|a\u{1b}[2Jb|billing=1|01:00:00\n")]);
    let mut command = crate::support::clusterbook(folder.path());
    command
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .args(["usage", "zaratan", "jobs.txt", "--site"])
        .arg(root());
    let stdout = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert_contains(&stdout, "a [2Jb");
    assert_lacks(&stdout, "\u{1b}[2J");
}

#[test]
fn a_share_is_limited_by_what_others_leave_of_the_pool() {
    let answer =
        run("pool zaratan --json --pool 100kSU --share name=A,limit=75k,used=75k --share name=B,limit=75k").json();
    assert_eq!(
        [&answer["shares"][0]["can_use"], &answer["shares"][1]["can_use"], &answer["oversubscribed"]],
        [0, 25_000, 50_000]
    );
}

#[test]
fn an_expired_allocation_s_storage_falls_on_the_others() {
    let line = "pool zaratan --stored 2.9TB --allocation a=1TB --allocation b=1TB --allocation c=1TB";
    run(line).expect_status(0);
    let answer = run(&format!("{line} --expires a --json")).expect_status(1).json();
    assert_eq!(answer["over_bytes"], 900_000_000_000u64);
    let counted = [0, 1, 2].map(|at| answer["allocations"][at]["counted_bytes"].clone());
    assert_eq!(counted, [0, 1_450_000_000_000u64, 1_450_000_000_000]);
}

#[test]
fn wrong_usage_is_named() {
    for (line, status, part) in [
        ("start zaratan --balance lots --rate 1 --time 1h", 2, "--balance: `lots` is not an amount"),
        ("start zaratan --balance 1 --rate 1 --time 1h --running 5x50", 2, "5x50x3h"),
        ("start zaratan --balance 1 --rate 1 --time 1h --kind payed", 2, "did you mean `paid`?"),
        ("start cml --balance 1 --rate 1 --time 1h", 1, "publishes no charge"),
        ("plan zaratan --job count=1,tmie=1h", 2, "did you mean `time`?"),
        ("plan zaratan --job count=1", 2, "has no `time`"),
        ("plan zaratan --job count=1,time=1h,when=5", 2, "give 1 to 4"),
        ("plan zaratan --need 1 --held compute=5k", 2, "has no `kind`"),
        ("pool zaratan --stored 1TB --allocation aac=1TB --expires acc", 2, "did you mean `aac`?"),
    ] {
        assert_contains(&run(line).expect_status(status).stderr, part);
    }
}

#[test]
fn a_rate_is_read_as_answers_show_it_and_a_time_limit_as_slurm_keeps_it() {
    let start = run("start zaratan --json --balance 60.5 --rate 60SU/h --time 1:00:01").expect_status(1).json();
    assert_eq!([&start["needed"], &start["shortfall"]], [&json!(61), &json!(0.5)]);
}

#[test]
fn what_has_no_one_answer_is_refused_with_its_cause() {
    for (line, cause) in [
        ("start zaratan --balance -20 --rate 1 --time 1h", "`-20` is below zero"),
        ("pool zaratan --stored 1TB --allocation a=1TB --allocation a=2TB --expires a", "several allocations"),
        ("storage zaratan --days 92", "depends on the size"),
    ] {
        assert_contains(&run(line).expect_status(2).stderr, cause);
    }
}

#[test]
fn an_empty_pool_has_no_percentage() {
    let pool = run("pool zaratan --json --pool 0 --share limit=5").json();
    assert_eq!(pool["headline"], "Oversubscribed by 5 SU: the pool is empty");
}

#[test]
fn a_plan_tells_jobs_from_other_need_and_warns_of_a_class_allocation() {
    let plan = plan("--need 450k --job count=100,time=10h,cpus=2 --held kind=class,compute=50k");
    assert_eq!(plan["working"][1], "That is 2 kSU for the jobs listed, and 450 kSU besides.");
    assert_contains(plan["warnings"][0].as_str().unwrap(), "The Class allocation may pay only for");
}
