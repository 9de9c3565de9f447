//! What is recommended on a cluster with submit rules is what those rules accept, and what the job asked for.

use clusterbook_wasm::{Context, Inputs, calculators};
use serde_json::Value;

use crate::import_gaps::Campus;
use crate::support::{Folder, assert_contains, assert_lacks};

const FILE: &str = "content/hpc/cluster.toml";
const TIMED_OUT: &str = "\
JobID|JobName|Partition|State|AllocTRES|NNodes|NTasks|Timelimit|Elapsed|TotalCPU|MaxRSS
101|to|flat|TIMEOUT|billing=4,cpu=4,mem=8G,node=1|1||08:00:00|08:00:10|1-07:00:00|
101.batch|batch||CANCELLED|cpu=4,mem=8G,node=1|1|1||08:00:10|1-07:00:00|6000M
";

fn campus(rules: &[&str]) -> Folder {
    let campus = Campus::new();
    campus.import();
    let rules: String = rules.iter().map(|rule| format!("\n[[rules]]\n{}\n", rule.replace(" ; ", "\n"))).collect();
    campus.0.write(FILE, campus.0.read(FILE) + &rules);
    campus.0
}

fn ask(site: &Folder, command: &str, options: &str) -> Value {
    site.run(&[&[command, "hpc", "--json", "--"], &options.split(' ').collect::<Vec<_>>()[..]].concat()).json()
}

fn calculator(site: &Folder, name: &str, inputs: &str) -> String {
    let system = clusterbook::read_cluster(&site.read(FILE), "hpc").unwrap();
    let clusters = [system.cluster.clone()];
    let context = Context { clusters: &clusters, today: "2026-01-01".parse().unwrap(), id: name, base: "" };
    let calculator = calculators::all().find(|calculator| calculator.name == name).unwrap();
    calculator.render_after(&[system], &context, &Inputs::parse(inputs), &Inputs::default()).html().as_str().to_owned()
}

#[test]
fn a_queue_that_cuts_the_job_short_is_not_recommended_for_its_price() {
    let site = campus(&["when = { partition = 'flat', time = '> 8h' } ; set = { --time = '8h' }"]);
    let advice = ask(&site, "fit", "-c 4 -t 36:00:00");
    assert_eq!(advice["options"][0]["allocation"]["time_limit_min"], 36 * 60);
    assert_lacks(&advice["passed_over"].to_string(), "flat");
    assert_lacks(&calculator(&site, "su", "cpus=4&time=36h"), "Use flat");
}

#[test]
fn a_job_that_only_a_cut_would_let_in_is_offered_the_most_that_it_can_have() {
    let site = campus(&["when = { partition = 'flat', time = '> 8h' } ; set = { --time = '8h' }"]);
    // smt allows 3 days.
    let advice = ask(&site, "fit", "-c 4 -t 5-0");
    assert_contains(advice["suggestions"][0]["message"].as_str().unwrap(), "Ask for 3 days on smt");
    assert_lacks(&calculator(&site, "su", "partition=smt&cpus=4&time=5-0"), "Use flat");
    assert_contains(&calculator(&site, "qos", "cpus=4&time=5-0"), "Nothing fits");

    let cut = ask(&site, "job", "-p flat -c 4 -t 36:00:00");
    assert_eq!(cut["verdict"], "fits");
    assert_contains(&cut["warnings"].to_string(), "submit rule 1 leaves it 8 hours");
    let plan = site.run(&["plan", "hpc", "--job", "count=9,time=36h,cpus=4,mem=8G,partition=flat"]);
    assert_contains(&(plan.stdout + &plan.stderr), "submit rule 1 leaves it 8 hours");

    let moving = campus(&["when = { time = '> 1h' } ; set = { --partition = 'flat' }"]);
    let plan = moving.run(&["plan", "hpc", "--job", "count=9,time=2h,cpus=4,partition=smt"]);
    assert_contains(&(plan.stdout + &plan.stderr), "sends the job to flat");

    site.write("content/hpc/index.md", "```bash\nsbatch -p flat -t 36:00:00 job.sh\n```\n");
    site.assert_findings(&["warning … index.md:2 … leaves it 8 hours"]);
    site.write("content/hpc/index.md", "{{ command(options='-p flat -t 36:00:00', form='sbatch') }}\n");
    site.assert_findings(&["error … index.md:1 … leaves it 8 hours"]);
}

#[test]
fn an_option_that_a_rule_removes_is_a_cut_unless_the_job_gets_as_much() {
    let site = campus(&["when = { partition = ['smt', 'whole'] } ; remove = ['--mem']"]);
    let codes = |options| ask(&site, "job", options)["warnings"].to_string();
    assert_contains(&codes("-p smt -c 4 --mem=100G -t 60"), "cut-by-rule");
    assert_lacks(&codes("-p smt -c 4 --mem=1G -t 60"), "cut-by-rule");
    assert_lacks(&codes("-p whole --mem=100G -t 60"), "cut-by-rule");
    assert!(
        ask(&site, "fit", "-c 4 --mem=100G -t 60")["options"][0]["allocation"]["mem_mib"].as_u64() >= Some(102_400)
    );
}

#[test]
fn the_next_request_is_not_cut_back_to_what_ran_out() {
    let site = campus(&["when = { partition = 'flat', time = '> 8h' } ; set = { --time = '8h' }"]);
    site.write("sacct.txt", TIMED_OUT);
    let advice = site.run(&["efficiency", "hpc", "sacct.txt"]).stdout;
    assert_contains(&advice, "--time=16:00:00");
    assert_lacks(&advice, "--partition=flat");
}

#[test]
fn a_rule_that_refuses_costs_the_job_no_more_than_it_must() {
    let site = campus(&["when = { time = '> 12h' } ; refuse = 'Twelve hours.'"]);
    assert_contains(ask(&site, "fit", "-c 4 -t 20:00:00")["suggestions"][0]["message"].as_str().unwrap(), "12 hours");
    site.write("content/index.md", "{{ comparison() }}\n");
    site.run(&["build"]).expect_status(0);
    assert_contains(&site.article(""), "12 hours");
}

#[test]
fn a_script_is_told_all_that_it_must_change() {
    let site = campus(&[
        "when = { not_given = '--account' } ; refuse = 'Name an account.'",
        "when = { given = '--mem' } ; refuse = 'Ask for each CPU.'",
    ]);
    let page = calculator(&site, "script", "script=%23!/bin/sh%0A%23SBATCH%20-c%202%20--mem%3D4G%20-t%2060%0Atrue");
    for change in ["#SBATCH --account=proj", "--mem-per-cpu=2G", "Take --mem out"] {
        assert_contains(&page, change);
    }
}

#[test]
fn a_generated_command_follows_its_role_and_its_program() {
    let site = campus(&[
        "when = { time = '> 4h' } ; unless = { role = 'staff' } ; refuse = 'Four hours.'",
        "when = { command = 'srun', partition = { not = 'viz' } } ; refuse = 'Only on viz.'",
    ]);
    site.write(FILE, site.read(FILE) + "[roles.staff]\n");
    let page = "{{ command(options='-t 10:00:00', role='staff', form='sbatch') }}\n\n{{ command(options='-t 60') }}\n";
    site.write("content/hpc/index.md", page);
    site.run(&["build"]).expect_status(0);
    assert_contains(&site.read("public/hpc/index.md"), "srun --pty --partition=viz");
}

#[test]
fn an_interactive_command_that_a_rule_refuses_gives_way_to_the_reason() {
    let site = campus(&["when = { command = ['srun', 'salloc'], time = '> 30m' } ; refuse = 'Half an hour at most.'"]);
    let long = &ask(&site, "fit", "-t 31")["options"][0];
    assert_eq!((&long["verdict"], &long["srun"]), (&"fits".into(), &Value::Null));
    assert_contains(long["srun_notes"][0].as_str().unwrap(), "Half an hour at most.");
    assert_contains(ask(&site, "fit", "-t 30")["options"][0]["srun"].as_str().unwrap(), "srun --pty");
    let page = calculator(&site, "qos", "time=31m");
    assert_contains(&page, "Half an hour at most.");
    assert_lacks(&page, "srun --pty");

    site.run(&["build", "--deny", "warnings"]).expect_status(0);
    assert_contains(&site.read("public/hpc/first-job.md"), "--time=00:10:00 bash");
}

#[test]
fn a_cluster_without_interactive_jobs_still_has_a_first_job() {
    let site = campus(&["when = { command = ['srun', 'salloc'] } ; refuse = 'Batch jobs only.'"]);
    site.run(&["build", "--deny", "warnings"]).expect_status(0);
    let page = site.read("public/hpc/first-job.md");
    assert_lacks(&page, "srun");
    assert_contains(&page, "#SBATCH --gres=gpu:1");
}

#[test]
fn a_rule_that_sends_interactive_jobs_elsewhere_is_named() {
    let site = campus(&["when = { command = 'srun' } ; set = { --partition = 'viz' }"]);
    let short = &ask(&site, "fit", "-t 60")["options"][0];
    assert!(short["srun"].is_string());
    assert_contains(short["srun_notes"][0].as_str().unwrap(), "viz");
    // viz allows 8 hours.
    assert_eq!(ask(&site, "fit", "-t 20:00:00")["options"][0]["srun"], Value::Null);
}

#[test]
fn an_account_that_a_rule_demands_is_named() {
    let site = campus(&["when = { not_given = '--account' } ; refuse = 'Name an account.'"]);
    let best = &ask(&site, "fit", "-t 60")["options"][0];
    assert_eq!(best["verdict"], "fits");
    assert_contains(best["command"].as_str().unwrap(), "--account=proj");
}

#[test]
fn a_refusal_is_not_for_a_name_that_the_user_never_gave() {
    let site = campus(&[
        "when = { given = '--qos' } ; refuse = 'Name no QoS.'",
        "when = { not_given = '--time' } ; refuse = 'Give a time.'",
    ]);
    let advice = ask(&site, "fit", "-c 2");
    let is_default = |option: &&Value| option["label"] == "smt / normal";
    let default = advice["options"].as_array().unwrap().iter().find(is_default).unwrap();
    assert_contains(&default["reasons"].to_string(), "Give a time.");
}

#[test]
fn what_would_cost_nothing_more_is_also_accepted() {
    let site = campus(&["when = { cpus_per_gpu = '> 12' } ; refuse = 'Twelve CPUs for each GPU.'"]);
    let free = |options: &str, key: &str| ask(&site, "job", options)["pricing"][key].as_u64().unwrap();
    assert_eq!(free("-p gpu --gres=gpu:1 -c 8 --mem=4G -t 60", "free_cpus"), 4);
    // flat has MaxCPUsPerSocket=24 on two sockets, and gpu has RealMemory=380000.
    assert_eq!(free("-p flat --mem=200G -t 60", "free_cpus"), 47);
    assert_eq!(free("-p gpu --gres=gpu:4 -c 8 --mem=100000M -t 60", "free_mem_mib"), 280_000);
    // Each CPU brings more of the memory that sets the price.
    assert_eq!(free("-p flat -c 2 --mem-per-cpu=16G -t 60", "free_cpus"), 0);
    let site = campus(&["when = { tasks_per_gpu = '> 8' } ; refuse = 'Eight ranks for each GPU.'"]);
    assert_eq!(
        ask(&site, "job", "-p gpu --gres=gpu:1 -N 1 --ntasks-per-node=4 -c 1 --mem=4G")["pricing"]["free_cpus"],
        4
    );
    assert_contains(
        &calculator(&site, "su", "partition=gpu&program=mpi&gpus=1&cpus=4&mem=4G&time=1h"),
        "Up to 4 more CPUs",
    );
}

#[test]
fn a_second_thread_is_not_put_down_to_memory() {
    let site = campus(&[]);
    assert_contains(&ask(&site, "job", "-t 60")["warnings"].to_string(), "whole cores");
    assert_contains(&ask(&site, "job", "-t 60 --mem=20G")["warnings"].to_string(), "at most 2,900 MiB");
    assert_lacks(&site.run(&["job", "hpc", "--", "-t", "30-0"]).expect_status(1).stdout, "to check");
}
