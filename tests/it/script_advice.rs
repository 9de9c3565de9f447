//! `job --script` reads a script whole, and corrects it only where the meaning is clear.

use serde_json::Value;

use crate::support::{Folder, assert_contains, assert_lacks};

const CLUSTER: &str = r#"
schema = 1
complete = true
default_partition = "main"
scheduler = { defaults = { time = "1h", mem_per_cpu = "2G" } }
nodes.small = { count = 4, cpus = 32, mem = "128G", gpus = { a100 = 4 } }
nodes.large = { count = 1, cpus = 32, mem = "128G", gpus = { h100 = 4 } }
partitions.main = { nodes = ["small", "large"], max_time = "2 days", tariff = "su" }
tariffs.su = { currency = "SU", largest_of = [{ resource = "cpus", rate = 1 }] }
"#;

fn lab() -> Folder {
    Folder::site(&[("content/lab/cluster.toml", CLUSTER)])
}

/// The answer to a script of these lines, which start at line 2.
fn review(site: &Folder, lines: &str) -> Value {
    site.write("job.sh", format!("#!/bin/bash\n{lines}\n./model\n"));
    site.run(&["job", "lab", "--script", "job.sh", "--json"]).json()
}

fn findings(answer: &Value) -> Vec<String> {
    let describe = |found: &Value| format!("{} {}", found["line"], found["code"].as_str().unwrap());
    answer["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn an_option_is_corrected_by_its_meaning() {
    let site = lab();
    for (typed, meant) in [
        ("--mem-per-node=8G", "--mem=8G"),
        ("--cores-per-task=4", "--cpus-per-task=4"),
        ("--mail=someone@example.org", "--mail-user=someone@example.org"),
        ("--exclusive user", "--exclusive=user"),
        ("--gres=a100:1", "--gres=gpu:a100:1"),
        ("--array=1:100", "--array=1-100"),
        ("--ntask-per-node=2", "--ntasks-per-node=2"),
    ] {
        let corrected = &review(&site, &format!("#SBATCH {typed}"))["corrected_script"];
        assert_eq!(*corrected, format!("#!/bin/bash\n#SBATCH {meant}\n./model\n"), "{typed}");
    }
}

#[test]
fn where_there_is_a_choice_it_is_offered_and_nothing_is_changed() {
    let site = lab();
    for (typed, choices) in [
        ("--cpus-per-node=4", ["--ntasks-per-node", "--cpus-per-task"]),
        ("--gpus=1 --mem=4G --mem-per-gpu=40G", ["--mem`", "--mem-per-gpu"]),
        ("-c 8 --mem=8G --mem-per-cpu=4G", ["--mem`", "--mem-per-cpu"]),
        ("--gres=gpu:v100:1", ["a100", "h100"]),
    ] {
        let answer = review(&site, &format!("#SBATCH {typed}"));
        assert_eq!((&answer["verdict"], &answer["corrected_script"]), (&"rejected".into(), &Value::Null), "{typed}");
        let said = answer["findings"].to_string();
        choices.iter().for_each(|choice| assert_contains(&said, choice));
        assert_lacks(&said, "--gpus-per-node");
    }
}

#[test]
fn a_corrected_script_comes_with_its_cost() {
    let site = lab();
    let answer = review(&site, "#SBATCH --cores-per-task=4 --time=2:00:00");
    assert_eq!((&answer["cost"], &answer["corrected_answer"]["cost"]["max"]), (&Value::Null, &8.into()));
    assert_contains(
        site.run(&["job", "lab", "--script", "job.sh"]).stdout.split("As corrected").nth(1).unwrap(),
        "8 SU",
    );
}

#[test]
fn our_own_placeholder_for_an_account_is_not_refused() {
    let cluster = "schema = 1\ndefault_partition = \"main\"\nscheduler.required = [\"account\"]\n\
                   partitions.main.max_time = \"1 day\"\n[accounts.lab]\n";
    let site = Folder::site(&[("content/lab/cluster.toml", cluster)]);
    site.run(&["fit", "lab", "--", "-t", "10"]).expect_status(0);
    assert_eq!(review(&site, "#SBATCH -t 10")["corrected_answer"]["verdict"], "fits");
}

#[test]
fn a_step_is_held_against_each_resource_of_its_job() {
    let site = lab();
    let job = "#SBATCH --nodes=1 --ntasks=2 --mem=8G --gres=gpu:1";
    for step in ["-N 2", "-n 4", "-n 2 -c 2", "--mem=9G", "--gres=gpu:2", "--gpus=2"] {
        assert_eq!(findings(&review(&site, &format!("{job}\nsrun {step} ./model"))), ["3 step-too-large"], "{step}");
        site.run(&["job", "lab", "--script", "job.sh"]).expect_status(1);
    }
    for step in ["", "-n 2", "-n 1 -c 2", "--mem=8G", "--gpus=1", "-n $TASKS", "-n 8 --overcommit"] {
        assert_eq!(findings(&review(&site, &format!("{job}\nsrun {step} ./model"))), [""; 0], "{step}");
    }
}

#[test]
fn a_step_is_found_behind_a_wrapper_and_held_to_the_jobs_type_of_gpu() {
    let site = lab();
    let with = |step: &str| review(&site, &format!("#SBATCH -n 2 --gres=gpu:a100:2\n{step} ./model"));
    assert_eq!(findings(&with("timeout 1h srun -n 12")), ["3 step-too-large"]);
    assert_contains(&with("srun --gres=gpu:h100:1")["findings"].to_string(), "asks for 1 h100 GPU");
    assert_eq!(findings(&with("srun --gres=gpu:a100:1")), [""; 0]);
}

#[test]
fn a_heterogeneous_job_has_no_price_and_its_later_options_are_spelt_out() {
    let answer = review(&lab(), "#SBATCH -n 4\n#SBATCH hetjob\n#SBATCH -n 2\n#SBATCH hetjob\n#SBATCH --tiem=60");
    assert_eq!((findings(&answer), &answer["cost"]), (vec!["6 unknown-option".into()], &Value::Null));
}

/// sbatch refuses each of the first, and takes each of the second.
#[test]
fn a_value_that_does_not_affect_size_is_read_too() {
    let site = lab();
    for (refused, taken) in [
        ("--requeue=0", "--requeue"),
        ("--signal=USR@60", "--signal=B:USR1@60"),
        ("--kill-on-invalid-dep=true", "--kill-on-invalid-dep=yes"),
        ("--wait-all-nodes=yes", "--wait-all-nodes=1"),
        ("--mem-bind=near", "--mem-bind=local"),
        ("--cpu-freq=fast", "--cpu-freq=high"),
        ("--profile=cpu", "--profile=task"),
        ("--propagate=foo", "--propagate=STACK"),
    ] {
        assert_eq!(review(&site, &format!("#SBATCH {refused}"))["verdict"], "rejected", "{refused}");
        assert_eq!(findings(&review(&site, &format!("#SBATCH {taken}"))), [""; 0], "{taken}");
    }
}

#[test]
fn what_sbatch_takes_in_another_sense_than_was_meant_is_warned_of() {
    let site = lab();
    for (line, code) in [
        ("#SBATCH --output=~/out.txt", "not-expanded"),
        ("#SBATCH --output=$HOME/out.txt", "placeholder"),
        ("#SBATCH --job-name=run-`date`", "placeholder"),
        ("#SBATCH --job-name=a\u{200b}b", "invisible-character"),
        ("#SBATCH --mem=16", "memory-without-unit"),
        ("#SBATCH --time=10:00", "minutes-not-hours"),
    ] {
        assert_eq!(findings(&review(&site, line)), [format!("2 {code}")], "{line}");
    }
    assert_eq!(findings(&review(&site, "##SBATCH --mem=16")), [""; 0]);
}

#[test]
fn pbs_lines_are_priced_as_sbatch_obeys_them_or_not_at_all() {
    let site = lab();
    assert_eq!(review(&site, "#SBATCH --time=1:00:00\n#PBS -l walltime=5:00:00")["cost"]["max"], 5);
    let unread = review(&site, "#SBATCH --time=1:00:00\n#PBS -l select=2:ncpus=8:mpiprocs=8");
    assert!(unread["cost"].is_null() && unread["no_cost_because"].is_string(), "{unread}");
    assert_eq!(review(&site, "#SBATCH --time=1:00:00 --ignore-pbs\n#PBS -l walltime=5:00:00")["cost"]["max"], 1);
}
