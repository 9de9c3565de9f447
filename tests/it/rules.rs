//! A centre's own submit rules, against what real filters did.

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Folder, assert_contains, assert_lacks, root};

/// A site with a recorded cluster imported, and the rules for its filter added.
pub fn with_filter(name: &str) -> Folder {
    let site = Folder::site(&[]);
    import(&site, name);
    let rules = std::fs::read_to_string(recording(name).join("rules.toml")).unwrap();
    let path = format!("content/{name}/cluster.toml");
    site.write(&path, format!("{}\n{rules}", site.read(&path)));
    site
}

pub fn recording(name: &str) -> std::path::PathBuf {
    root().join("tests/fixtures/slurm-filters").join(name)
}

pub fn import(site: &Folder, name: &str) {
    site.run(&["import", "slurm", recording(name).to_str().unwrap(), "--id", name, "--user", "daemon"])
        .expect_status(0);
}

fn ask(site: &Folder, command: &str, cluster: &str, options: &str) -> Value {
    site.run(&[&[command, cluster, "--json", "--"], &options.split_whitespace().collect::<Vec<_>>()[..]].concat())
        .json()
}

/// The recorded jobs on which we differ from Slurm in verdict, queue, size or billing.
fn misses(name: &str, count: usize) -> Vec<String> {
    let site = with_filter(name);
    let text = std::fs::read_to_string(recording(name).join("verdicts.jsonl")).unwrap();
    let jobs: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(jobs.len(), count);
    let miss = |job: &Value| {
        let args: Vec<&str> = job["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        let ours = ask(&site, "job", name, &args.join(" "));
        let is_billed_alike = ours["rate"]["min"] == job["billing"] && ours["rate"]["max"] == job["billing"];
        let runs_alike = ["partition", "qos"].iter().all(|key| ours[key] == job[key])
            && ["nodes", "cpus", "mem_mib", "gpus", "time_limit_min"]
                .iter()
                .all(|key| ours["allocation"][key] == job[key]);
        let agrees = ours["verdict"] == job["verdict"] && (job["verdict"] != "fits" || (is_billed_alike && runs_alike));
        (!agrees).then(|| {
            format!("{job}\n  ours: {} {} {} {}", ours["verdict"], ours["allocation"], ours["rate"], ours["reasons"])
        })
    };
    jobs.par_iter().filter_map(miss).collect()
}

#[test]
fn rules_answer_as_a_filter_that_refuses_jobs_did() {
    assert_eq!(misses("filtered", 280).join("\n"), "");
}

#[test]
fn rules_answer_as_a_filter_that_changes_jobs_did() {
    assert_eq!(misses("rewritten", 273).join("\n"), "");
}

#[test]
fn an_answer_names_the_rule_that_acted() {
    let site = with_filter("filtered");
    let sent = site.run(&["job", "filtered", "--", "-t", "3-0"]).expect_status(0).stdout;
    assert_contains(&sent, "Submit rule 8 sends the job to long, because it asks for more than 2 days.");
    assert_lacks(&sent, "Not checked");
    let reason = &ask(&site, "job", "filtered", "-t 60 --gres=gpu:2 --mem=180001")["reasons"][0];
    assert_eq!(
        reason["message"],
        "At most 90000M for each GPU. Submit rule 12 refuses the job, because its partition is gpu and its --mem is more \
         than 90,000 MiB × the number of GPUs per node."
    );
    assert_eq!([&reason["code"], &reason["limit"]], ["refused-by-rule", "rules.12"]);
    assert_eq!([&reason["asked"], &reason["allowed"]], [180_001, 180_000]);
}

#[test]
fn a_filter_stays_not_checked_until_the_rules_are_said_to_cover_it() {
    let (site, path) = (with_filter("filtered"), "content/filtered/cluster.toml");
    site.write(path, site.read(path).replace("rules_cover = [\"lua\"]", ""));
    assert_contains(&ask(&site, "job", "filtered", "-t 60")["unchecked"].to_string(), "the submit filter lua");
}

#[test]
fn a_new_import_keeps_the_rules() {
    let (site, path) = (with_filter("rewritten"), "content/rewritten/cluster.toml");
    let whole = site.read(path);
    site.write(path, whole.replace("max_time = \"7-00:00:00\"", "max_time = \"6-00:00:00\""));
    assert_ne!(site.read(path), whole);
    import(&site, "rewritten");
    assert_eq!(site.read(path), whole);
    site.assert_findings(&[]);
}

#[test]
fn fit_leaves_out_what_the_centre_chooses() {
    let site = with_filter("filtered");
    let best = |options| ask(&site, "fit", "filtered", options)["options"][0].clone();
    assert_eq!(best("-t 3-0")["command"], "sbatch --time=3-00:00:00 job.sh");
    assert_eq!(best("-t 30 --mem=100G")["label"], "short / normal");
    assert_eq!(best("-t 30 --gpus=2")["command"], "sbatch --gres=gpu:2 --time=00:30:00 job.sh");
    let too_much = ask(&site, "fit", "filtered", "-t 2:00:00 --gres=gpu:1 --mem=100G");
    assert_eq!(too_much["suggestions"][0]["command"], "sbatch --mem=90000M --gres=gpu:1 --time=02:00:00 job.sh");
}

#[test]
fn every_command_that_fit_writes_reaches_its_queue() {
    for name in ["filtered", "rewritten"] {
        let (site, mut usable) = (with_filter(name), 0);
        for options in ["-t 3-0", "-t 60 -N 2", "-t 60 --gres=gpu:1", "-t 60 --mem=500G", "-t 5:00:00 -n 4 --mem=8G"] {
            for queue in ask(&site, "fit", name, options)["options"].as_array().unwrap() {
                if queue["verdict"] == "fits" {
                    let command = queue["command"].as_str().unwrap();
                    let typed =
                        ask(&site, "job", name, command.trim_start_matches("sbatch").trim_end_matches("job.sh"));
                    usable += 1;
                    assert_eq!(
                        format!("{} / {}", typed["partition"], typed["qos"]).replace('"', ""),
                        queue["label"],
                        "{command}"
                    );
                    assert_eq!([&typed["verdict"], &typed["cost"]], [&queue["verdict"], &queue["cost"]], "{command}");
                }
            }
        }
        assert!(usable >= 5, "{name}: {usable}");
    }
}

#[test]
fn fit_says_when_a_rule_sends_the_job_elsewhere() {
    let found = ask(&with_filter("rewritten"), "fit", "rewritten", "-t 60 -N 2");
    let serial = found["options"].as_array().unwrap().iter().find(|queue| queue["label"] == "serial / normal").unwrap();
    assert_eq!([&serial["verdict"], &serial["reasons"][0]["code"]], ["rejected", "sent-elsewhere"]);
}

#[test]
fn the_guide_lists_the_rules_and_checks_examples_against_them() {
    let site = with_filter("filtered");
    let site = site.built();
    let page = site.article("filtered/queues/");
    assert_contains(&page, "If it asks for more than 2 days");
    assert_contains(&page, "If it gives no --partition, it goes to long.");
    site.write(
        "content/filtered/gpus.md",
        "# GPUs\n\n```bash\nsbatch -t 60 --gpus=1 job.sh\nsbatch -t 60 --gpus-per-node=1 job.sh\n```\n",
    );
    site.assert_findings(&["gpus.md:4 … Ask for GPUs with --gres or --gpus-per-node."]);
}

const LAB: &str = r#"schema = 1
complete = true
default_partition = "main"
[roles.staff]
[nodes.all]
count = 8
cpus = 64
mem = "512G"
gpus = { a100 = 4 }
gres = { nvme = 100 }
features = ["ib", "fat"]
[partitions.main]
nodes = ["all"]
[partitions.other]
nodes = ["all"]
[scheduler.defaults]
mem_per_cpu = "1G"
"#;

fn lab(rules: &str) -> Folder {
    Folder::site(&[(
        "content/lab/cluster.toml",
        &format!("{LAB}[[rules]]\n{}\n", rules.replace(" ; ", "\n").replace(" | ", "\n[[rules]]\n")),
    )])
}

#[test]
fn each_condition_holds_for_the_jobs_that_the_manual_says() {
    // The condition, jobs that meet it, and jobs that do not.
    let cases = [
        (
            "cpus_per_gpu = '> 16'",
            "-c 17 --gres=gpu:1, -n 33 -G 2, --cpus-per-gpu=17 -G 1",
            "-c 64, -N 2 -c 16 --gres=gpu:1",
        ),
        (
            "mem_per_gpu = '> 90000M'",
            "--mem=90001 -G 1, -c 2 --mem-per-cpu=45001 -G 1",
            "--mem=180000 -G 2, -G 1, --mem=400G",
        ),
        ("mem_per_node = '> 4G'", "-n 2 --mem-per-cpu=2049, --mem=4097", "-N 2 -n 2 --mem-per-cpu=4G, --mem=0, -c 8"),
        ("--mem = '> 4G'", "--mem=4097", "--mem-per-cpu=8G, -c 1"),
        ("--mem = 0", "--mem=0", "--mem=1, -c 1"),
        ("time = '> 1h and <= 2h'", "-t 60:01, -t 120", "-t 60, -t 121, -c 1"),
        ("time = 'unlimited'", "-t 0", "-t 365-0"),
        ("nodes = [2, 4]", "-N 2, -n 8 --ntasks-per-node=2", "-N 3, -n 200"),
        ("max_nodes = '> 2'", "-N 1-3", "-N 2"),
        ("'--cpus-per-task * --ntasks-per-node' = '>= 8'", "-c 8, -c 2 --ntasks-per-node=4", "-n 8"),
        ("gpus = 4", "-N 2 --gres=gpu:2, -n 4 --gpus-per-task=1, -n 8 --ntasks-per-gpu=2", "--gres=gpu:2"),
        ("partition = 'main'", "-c 1, -p other,main", "-p other"),
        ("--partition = 'main'", "-p main", "-c 1, -p other,main"),
        ("feature = 'fat'", "-C ib&fat", "-C ib"),
        ("gpu_type = { not = '*' }, gpus = '> 0'", "-G 1", "-G a100:1, -c 1"),
        ("--job-name = '*jupyter*'", "-J my-jupyter-1", "-J lab, -c 1"),
        ("given = '--mail-user'", "--mail-user=me", "-c 1"),
        ("given = '--gres'", "--gres=gpu:1", "--gpus-per-node=1"),
        ("'gres:nvme' = '> 10'", "--gres=nvme:11", "--gres=nvme:10, -c 1"),
        ("array_tasks = '> 3'", "--array=0-3", "--array=0-6:3, -c 1"),
        ("command = 'sbatch', role = { not = 'staff' }, --exclusive = true", "--exclusive", "-c 1"),
    ];
    cases.par_iter().for_each(|(condition, meeting, others)| {
        let site = lab(&format!("when = {{ {condition} }} ; refuse = 'No.'"));
        for (jobs, is_met) in [(meeting, true), (others, false)] {
            for job in jobs.split(", ") {
                let answer = ask(&site, "job", "lab", job);
                assert_eq!(answer["reasons"][0]["code"] == "refused-by-rule", is_met, "{condition}: {job}: {answer}");
            }
        }
    });
}

#[test]
fn each_effect_changes_the_job() {
    let cases = [
        ("when = { gpus = '> 0' } ; default = { --cpus-per-gpu = 8 }", "-G 2", "/allocation/cpus", "16"),
        ("when = { gpus = '> 0' } ; default = { --cpus-per-gpu = 8 }", "-G 2 -c 3", "/allocation/cpus", "3"),
        ("default = { --mem = '8G' }", "--mem-per-cpu=2G", "/allocation/mem_mib", "2048"),
        ("set = { --mem = '8G' }", "--mem-per-cpu=2G", "/allocation/mem_mib", "8192"),
        ("set = { --cpus-per-task = 'mem / 4G' }", "--mem=9G", "/allocation/cpus", "3"),
        ("set = { --cpus-per-task = 'mem / 4G' }", "-c 2", "/allocation/cpus", "2"),
        ("remove = '--mem'", "--mem=9G", "/allocation/mem_mib", "1024"),
        ("default = { --gres = 'gpu:a100:2' }", "-c 1", "/allocation/gpu_types/a100", "2"),
        ("set = { gpu_type = 'a100' }", "-G h100:1", "/verdict", "\"fits\""),
        ("set = { partition = 'other' }", "-p main", "/partition", "\"other\""),
        (
            "add = { --partition = 'other' }",
            "-p main",
            "/warnings/0/message",
            "\"Submit rule 1 sends the job to main,other.\"",
        ),
        ("stop = true | refuse = 'No.' ; when = { cpus = 1 }", "-c 1", "/verdict", "\"fits\""),
        (
            "warn = 'Mind' ; because = 'we say so'",
            "-c 1",
            "/warnings/0/message",
            "\"Mind. Submit rule 1 warns of this, because we say so.\"",
        ),
    ];
    cases.par_iter().for_each(|(rules, job, pointer, expected)| {
        let answer = ask(&lab(rules), "job", "lab", job);
        assert_eq!(answer.pointer(pointer).unwrap().to_string(), *expected, "{rules}: {job}: {answer}");
    });
}

#[test]
fn a_rule_about_an_unknown_account_is_admitted() {
    let barred = ask(&lab("when = { account = 'course' } ; refuse = 'No.'"), "job", "lab", "-c 1");
    assert_eq!([&barred["verdict"], &barred["unchecked"][0]], ["fits", "submit rule 1, which depends on your account"]);
    let site = lab("unless = { account = 'paid*' } ; refuse = 'No.'");
    let verdicts = ["-c 1", "-A PAID1", "-A free"].map(|job| ask(&site, "job", "lab", job)["verdict"].clone());
    assert_eq!(verdicts, ["depends", "fits", "rejected"]);
}

#[test]
fn check_finds_each_mistake_in_a_rule() {
    let cases = [
        ("when = { cpu = '> 1' } ; stop = true", "error … cluster.toml:19 … did you mean `cpus`?"),
        ("when = { cpus = '> 4G' } ; stop = true", "error … cannot read `4G`"),
        ("when = { mem = '> time' } ; stop = true", "error … another kind of amount"),
        ("when = { cpus = '> gpus + 1' } ; stop = true", "error … only be multiplied"),
        ("when = { time = ['> 1h', '< 2h'] } ; stop = true", "error … for a range"),
        ("when = { partition = '!= main' } ; stop = true", "error … { not = "),
        ("when = { given = '--tme' } ; stop = true", "error … did you mean `--time`?"),
        ("partition = 'main' ; stop = true", "error … goes inside `when"),
        ("when = { gpus = 1 }", "error … this rule does nothing"),
        ("otherwise = true ; stop = true", "error … no rule before it"),
        ("set = { --qos = '{user}' }", "error … cannot fill in"),
        (
            "when = { partition = 'mian' } ; refuse = 'No.'",
            "warning … no partition named `mian` … did you mean `main`?",
        ),
        ("set = { --partition = 'long' }", "warning … no partition named `long`"),
        ("when = { feature = 'opa', role = 'staff' } ; refuse = 'No.'", "warning … no feature named `opa`"),
        ("when = { gpu_type = 'v100' } ; refuse = 'No.'", "warning … no GPU type named `v100`"),
        ("when = { time = '> 2h and < 1h' } ; stop = true", "warning … rule 1 can never apply: no job meets"),
        ("when = { nodes = '< 1' } ; stop = true", "warning … no job meets"),
        ("when = { cpus = '> 8' } ; unless = { cpus = '> 4' } ; stop = true", "warning … `unless` exempts"),
        (
            "when = { cpus = '> 4' } ; refuse = 'No.' | when = { cpus = '> 8', gpus = 1 } ; warn = 'Hm.'",
            "warning … rule 1 refuses every such job",
        ),
        (
            "when = { cpus = '> 4' } ; warn = 'Hm.' | otherwise = true ; when = { cpus = 8 } ; stop = true",
            "warning … rule 1 comes first",
        ),
        (
            "when = { time = '<= 2d' } ; default = { --partition = 'main' } | when = { time = '<= 4h' } ; default = { --partition = 'other' }",
            "warning … rule 2 can never apply: rule 1 has already filled that in",
        ),
    ];
    cases.par_iter().for_each(|(rules, expected)| lab(rules).assert_findings(&[expected]));
}

#[test]
fn check_leaves_sound_rules_alone() {
    lab("when = { partition = 'retired' } ; set = { --partition = 'main' } | \
         when = { cpus = '> 60' } ; refuse = 'No.' | \
         when = { gpus = 4 } ; set = { --cpus-per-task = 64 } | \
         when = { cpus = '> 62' } ; warn = 'That is a whole node.'")
    .assert_findings(&[]);
}
