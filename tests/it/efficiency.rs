//! `efficiency`, on jobs of known use that a real Slurm ran and on made-up ones.

use std::collections::HashMap;

use clusterbook_core::job::Verdict;
use clusterbook_core::{System, efficiency};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::recordings;
use crate::support::{Folder, Run, assert_contains, assert_lacks, root, run_in};

const HEADER: &str = "JobID|JobName|Partition|State|AllocTRES|NNodes|NTasks|Timelimit|Elapsed|TotalCPU|MaxRSS\n";

/// 1 of 64 cores and 2 of 256 GB, for 2 of 24 hours.
const WASTEFUL: &str = "7|sim|standard|COMPLETED|billing=64,cpu=64,mem=256G,node=1|1||1-00:00:00|02:00:00|01:59:00|
7.batch|batch||COMPLETED|cpu=64,mem=256G,node=1|1|1||02:00:00|01:59:00|2097152K
";

fn ask(cluster: &str, rows: &str, script: &str, options: &[&str]) -> Run {
    let text = if rows.starts_with("Job") { rows.into() } else { format!("{HEADER}{rows}") };
    let folder = Folder::with(&[("jobs.txt", &text), ("job.sh", script)]);
    let line = ["efficiency", cluster, "jobs.txt", "--script", "job.sh", "--site", root().to_str().unwrap()];
    folder.run(&[&line, options].concat())
}

fn first_job(cluster: &str, rows: &str) -> Value {
    ask(cluster, rows, "", &["--json"]).json()["jobs"][0].take()
}

#[track_caller]
fn options(job: &Value) -> String {
    let options = job["suggested"]["options"].as_array().unwrap_or_else(|| panic!("no suggestion: {job:#}"));
    options.iter().map(|option| option.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn recorded(release: &str, file: &str) -> HashMap<String, Value> {
    let line = ["efficiency", "zaratan", &format!("tests/fixtures/sacct/{release}/{file}.txt"), "--json"];
    by_id(&run_in(root(), &line).expect_status(0).json())
}

fn by_id(answer: &Value) -> HashMap<String, Value> {
    answer["jobs"].as_array().unwrap().iter().map(|job| (job["id"].as_str().unwrap().into(), job.clone())).collect()
}

fn fixture(release: &str, file: &str) -> String {
    std::fs::read_to_string(root().join(format!("tests/fixtures/sacct/{release}/{file}.txt"))).unwrap()
}

fn percent(job: &Value, key: &str) -> f64 {
    job[key].as_f64().unwrap_or(0.0) * 100.0
}

/// The recorded jobs, from the columns that reportseff reads.
fn by_max_rss(release: &str) -> HashMap<String, Value> {
    let text = fixture(release, "efficiency").replace("TRESUsageInTot", "Unused");
    by_id(&ask("zaratan", &text, "", &["--json"]).expect_status(0).json())
}

#[test]
fn efficiencies_equal_those_of_reportseff_but_for_the_milliseconds_that_it_drops() {
    for release in ["22.05", "26.05"] {
        let (ours, theirs) = (by_max_rss(release), fixture(release, "reportseff"));
        assert_eq!((ours.len(), theirs.lines().count()), (13, 14));
        for row in theirs.lines().skip(1) {
            let [id, _, cpu, mem] = row.split('|').collect::<Vec<_>>()[..] else { panic!("{row}") };
            let job = &ours[id];
            assert_eq!(format!("{:.1}", percent(job, "mem_efficiency")), mem, "{release} {id}");
            // reportseff cuts TotalCPU to whole seconds, and prints `---` for 0.
            let sacct = fixture(release, "efficiency");
            let total = sacct.lines().find(|line| line.starts_with(&format!("{id}|"))).unwrap().split('|').nth(12);
            let (minutes, seconds) = total.unwrap().split_once(':').unwrap();
            let seconds = minutes.parse::<f64>().unwrap() * 60.0 + seconds.parse::<f64>().unwrap();
            let cut = percent(job, "cpu_efficiency") * seconds.floor() / seconds;
            assert_eq!(format!("{cut:.1}"), cpu.replace("---", "0.0"), "{release} {id}");
        }
    }
}

#[test]
fn memory_equals_that_of_seff_26_05_which_adds_up_the_peaks_of_the_tasks() {
    let differing = |release, sacct: HashMap<String, Value>| {
        let seff = recorded(release, "seff");
        assert_eq!(seff.len(), 11);
        let gap = |id: &String| percent(&sacct[id], "mem_efficiency") - percent(&seff[id], "mem_efficiency");
        seff.keys().filter(|id| gap(id).abs() > 0.05).map(|id| sacct[id]["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(differing("26.05", recorded("26.05", "efficiency")), [""; 0]);
    assert_eq!(differing("26.05", by_max_rss("26.05")), ["uneven"]);
    // 22.05 multiplies MaxRSS too, but takes the step with the largest task, though another holds more.
    assert_eq!(differing("22.05", by_max_rss("22.05")), ["steps"]);
}

#[test]
fn seff_s_own_percentages_come_out_of_its_output() {
    for release in ["22.05", "26.05"] {
        let (ours, text) = (recorded(release, "seff"), fixture(release, "seff"));
        let printed =
            |key| text.lines().filter_map(move |line| line.strip_prefix(key)?.split('%').next()?.parse().ok());
        for (key, line) in [("cpu_efficiency", "CPU Efficiency: "), ("mem_efficiency", "Memory Efficiency: ")] {
            let (mut ours, mut theirs): (Vec<f64>, Vec<f64>) =
                (ours.values().map(|job| percent(job, key)).collect(), printed(line).collect());
            [&mut ours, &mut theirs].into_iter().for_each(|list| list.sort_by(f64::total_cmp));
            assert!(ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 0.01), "{key}");
        }
    }
}

#[test]
fn real_jobs_get_the_advice_that_their_known_use_calls_for() {
    for release in ["22.05", "26.05"] {
        let jobs = recorded(release, "efficiency");
        // One thread and 500 MiB; four tasks of 200 MiB on two nodes; an array of 100 to 300 MiB; a timeout.
        assert_contains(&options(&jobs["3"]), "--ntasks=1 --cpus-per-task=1 --mem=768M --time=00:05:00");
        assert_contains(&jobs["3"]["suggested"]["notes"].to_string(), "may not run in parallel");
        assert_contains(&options(&jobs["4"]), "--nodes=2 --ntasks=4 --ntasks-per-node=2 --cpus-per-task=1 --mem=512M");
        assert!(["7_1", "7_2", "7_3"].iter().all(|id| options(&jobs[*id]).contains("--mem=512M")));
        assert_contains(&options(&jobs["8"]), "--cpus-per-task=2 --mem=2G --time=00:05:00");
        assert_contains(&options(&jobs["11"]), "--gres=gpu:a100:1");
        assert_eq!([&jobs["11"]["unused_cost"], &jobs["11"]["gpu_efficiency"]], [&json!(0), &Value::Null]);
        for (id, reason) in [("9", "It failed"), ("10", "less than a minute")] {
            assert!(jobs[id]["suggested"].is_null());
            assert_contains(jobs[id]["no_advice"].as_str().unwrap(), reason);
        }
        let runs = ask("zaratan", &fixture(release, "duplicates"), "", &["--json"]).json()["jobs"].take();
        assert_eq!([runs[0]["suggested"].is_null(), runs[1]["suggested"].is_null()], [true, false]);
    }
}

#[test]
fn the_unused_part_and_the_saving_are_priced_by_the_tariff() {
    let job = first_job("zaratan", WASTEFUL);
    assert_eq!([&job["cost"], &job["unused_cost"], &job["suggested"]["saving"]["after"]], [128, 126, 2]);
    assert_eq!(first_job("zaratan", &WASTEFUL.replace("billing=64", "billing=32"))["unused_cost"], 63);
    assert_eq!(options(&job), "--partition=standard --nodes=1 --ntasks=1 --cpus-per-task=1 --mem=3G --time=03:00:00");
    assert_contains(&ask("zaratan", WASTEFUL, "", &[]).stdout, "20% more memory than the peak, 50% more time");
    assert_contains(&ask("zaratan", &WASTEFUL.replace("standard", "scavenger"), "", &[]).stdout, "free of charge");
    assert_contains(&ask("cml", &WASTEFUL.replace("standard", "dpart"), "", &[]).stdout, "126.02 core-hours idle");
}

#[test]
fn cpus_beside_a_gpu_cost_nothing_and_recorded_gpu_use_is_shown() {
    let rows = "JobID|Partition|State|AllocTRES|NTasks|Timelimit|Elapsed|TotalCPU|MaxRSS|TRESUsageInTot
7|gpu|COMPLETED|cpu=24,gres/gpu:a100=2,gres/gpu=2,mem=360G,node=1||04:00:00|01:00:00|02:00:00||
7.batch||COMPLETED|cpu=24,node=1|1||01:00:00|02:00:00|9G|gres/gpumem=900M,gres/gpuutil=60,mem=9G";
    let text = ask("zaratan", rows, "", &[]).stdout;
    for part in ["It cost 96 SU. Unused CPUs and memory cost nothing", "2 GPUs (30%)", "no JobName column"] {
        assert_contains(&text, part);
    }
}

#[test]
fn a_cheaper_or_smaller_queue_is_named_but_never_a_preemptible_one() {
    let large =
        WASTEFUL.replace("billing=64,cpu=64,mem=256G", "billing=200,cpu=1,mem=800G").replace("2097152K", "600G");
    assert_contains(&options(&first_job("zaratan", &large)), "--partition=bigmem");
    let high = "JobID|Partition|QOS|State|AllocTRES|NTasks|Timelimit|Elapsed|TotalCPU|MaxRSS
7|dpart|high|COMPLETED|cpu=16,mem=128G,node=1||1-00:00:00|01:00:00|01:00:00|
7.batch|||COMPLETED||1||01:00:00|01:00:00|1G";
    assert_contains(&options(&first_job("cml", high)), "--qos=default");
    assert_contains(&options(&first_job("zaratan", &WASTEFUL.replace("standard", "retired"))), "--partition=standard");
}

#[test]
fn a_job_that_hit_a_limit_is_told_to_ask_for_more_and_no_less() {
    let after = |state: &str| options(&first_job("zaratan", &WASTEFUL.replacen("COMPLETED", state, 1)));
    assert_contains(&after("OUT_OF_MEMORY"), "--cpus-per-task=64 --mem=512G --time=1-00:00:00");
    assert_contains(&after("TIMEOUT"), "--cpus-per-task=64 --mem=256G --time=2-00:00:00");
    let step_ran_out = WASTEFUL.replace("||COMPLETED", "||OUT_OF_MEMORY");
    assert_contains(&options(&first_job("zaratan", &step_ran_out)), "--mem=512G");
    // CML's longest QoS allows 7 days.
    let timeout =
        |days| first_job("cml", &format!("7|a|dpart|TIMEOUT|cpu=1,mem=1G,node=1|1||{days}-00:00:00|{days}-00:00:09||"));
    assert_contains(&options(&timeout(5)), "--time=7-00:00:00");
    assert_contains(timeout(7)["no_advice"].as_str().unwrap(), "checkpoints");
}

#[test]
fn what_was_not_seen_is_not_cut() {
    let job = first_job("zaratan", WASTEFUL.lines().next().unwrap());
    assert!(job["suggested"].is_null() && job["mem_efficiency"].is_null());
    assert_contains(job["no_advice"].as_str().unwrap(), "`sacct -X`");
    let odd = first_job("zaratan", &WASTEFUL.replacen("COMPLETED", "done", 1));
    assert_contains(odd["no_advice"].as_str().unwrap(), "not one of Slurm's");
    let step = |number, peak| format!("7.{number}|x||COMPLETED|cpu=1,node=1|1|1||02:00:00|00:10:00|{peak}\n");
    let side_by_side = [WASTEFUL, &step(0, "50G"), &step(1, "50G")].concat();
    assert_contains(&options(&first_job("zaratan", &side_by_side)), "--mem=120G");
    let damaged = ask("zaratan", &[WASTEFUL, &step(0, "lots")].concat(), "", &["--json"]).expect_status(1).json();
    assert!(damaged["jobs"][0]["suggested"].is_null());
    assert_contains(&damaged["warnings"].to_string(), "line 4: `lots` is not a MaxRSS");
    let mpirun = WASTEFUL.replacen("node=1|1", "node=2|2", 1);
    assert_contains(&options(&first_job("zaratan", &mpirun)), "--ntasks-per-node=32 --cpus-per-task=1 --mem=128G");
}

#[test]
fn a_script_comes_back_with_only_its_request_changed() {
    let changed = |directives: &str, body: &str| {
        let script = format!("#!/bin/bash\n{directives}\n\n{body}\n");
        let answer = ask("zaratan", WASTEFUL, &script, &["--json"]).json();
        let text = answer["jobs"][0]["suggested"]["script"].as_str().unwrap().to_owned();
        crate::support::between(&text, "#!/bin/bash\n", &format!("\n\n{body}\n")).to_owned()
    };
    assert_eq!(
        changed("#SBATCH -J sim -c 64 # cores\n#SBATCH --mem 256G\n#SBATCH -t1-0\n#SBATCH -o out", "./sim --mem=9"),
        "#SBATCH -J sim --cpus-per-task=1 # cores\n#SBATCH --mem=3G\n#SBATCH --time=03:00:00\n#SBATCH -o out"
    );
    let tasks = "#SBATCH -n 64\n#SBATCH --mem-per-cpu=4G";
    assert_eq!(changed(tasks, "./sim"), "#SBATCH --ntasks=1\n#SBATCH --mem-per-cpu=3G\n#SBATCH --time=03:00:00");
    assert_eq!(
        changed(tasks, "mpirun ./sim"),
        "#SBATCH -n 64\n#SBATCH --mem-per-cpu=48M\n#SBATCH --nodes=1\n#SBATCH --time=03:00:00"
    );
    let whole = "#SBATCH -c 64\n#SBATCH --mem=256G\n#SBATCH --time=03:00:00";
    assert_eq!(changed(whole, "srun -c 64 --mem=200G ./sim"), whole);
    assert_eq!(changed(whole, "srun -n 8 ./sim"), whole.replace("-c 64", "--cpus-per-task=8").replace("256G", "3G"));
    assert_contains(&changed("#SBATCH --time-min=20:00:00", "./sim"), "--time-min=03:00:00");
}

#[test]
fn a_script_that_asks_for_less_than_its_job_used_is_raised() {
    let busy = WASTEFUL.replace("01:59:00", "1-16:00:00");
    let job = ask("zaratan", &busy, "#!/bin/bash\n./sim\n", &["--json"]).json()["jobs"][0].take();
    // 20 CPUs were busy. On 24, the same work takes at most 19/24 longer.
    assert_contains(&options(&job), "--cpus-per-task=24 --mem=3G --time=03:45:00");
}

#[test]
fn a_script_keeps_the_tasks_that_its_program_may_start_and_is_told_what_else_to_change() {
    let suggested = |rows: &str, script: &str| {
        ask("zaratan", rows, &format!("#!/bin/bash\n{script}\n"), &["--json"]).json()["jobs"][0].take()
    };
    for body in ["$MPIRUN -np 64 ./a", "orca in.inp"] {
        let job = suggested(&WASTEFUL.replace("01:59:00", "1-08:00:00"), &format!("#SBATCH -N1 -n 64\n{body}"));
        assert_contains(&options(&job), "--ntasks=64");
    }
    let body = "export OMP_NUM_THREADS=64\nmodule load java/17\njava -Xms1g -jar a.jar\njava -Xmx120g -jar b.jar";
    let job = suggested(WASTEFUL, &format!("#SBATCH -J other -c 64 --mincpus=64 --mem=256G\n{body}"));
    assert_contains(&options(&job), "--cpus-per-task=1 --mincpus=1");
    let notes = &job["suggested"]["notes"];
    let expected = ["Line 3, `export OMP_NUM_THREADS=64`", "Line 6, `java -Xmx120g", "another job name"];
    expected.iter().enumerate().for_each(|(at, part)| assert_contains(notes[at].as_str().unwrap(), part));
}

#[test]
fn one_large_task_among_small_ones_does_not_inflate_the_request() {
    let step = "7.0|mpi||COMPLETED||1|64||02:00:00|01:59:00|50G";
    assert_contains(
        &options(&first_job("zaratan", &format!("{WASTEFUL}{step}"))),
        "standard --nodes=1 --ntasks=64 --cpus-per-task=1 --mem=256G",
    );
    let with_sum = format!("{HEADER}{WASTEFUL}").replacen('\n', "|TRESUsageInTot\n", 1).replace("|\n", "||\n");
    let with_sum = format!("{}{step}|mem=60G", with_sum.replace("K\n", "K|\n"));
    assert_contains(&options(&first_job("zaratan", &with_sum)), "--mem=72G");
}

#[test]
fn what_the_request_leaves_out_or_cannot_promise_is_said() {
    let notes = |rows: &str| first_job("zaratan", rows)["suggested"]["notes"].to_string();
    assert_contains(&notes(&WASTEFUL.replacen("COMPLETED", "TIMEOUT", 1)), "may not run in parallel");
    assert_contains(&notes(&WASTEFUL.replace("billing=64", "license/ansys=4")), "also held 4 ansys licences");
    assert_contains(&notes(&WASTEFUL.replace("standard", "scavenger")), "preempt");
}

#[test]
fn a_group_s_kinds_of_job_are_listed_by_their_waste_with_their_spread() {
    let text = ask("zaratan", &fixture("26.05", "efficiency"), "", &["--top", "20"]).stdout;
    let table = crate::support::between(&text, "waste most\n", "\n\n");
    assert!(table.lines().nth(1).unwrap().trim_start().starts_with("thread"), "{table}");
    assert_contains(&text, "3 runs used 00:01:06 to 00:01:16 of run time, 112 MiB to 312 MiB of memory");
}

#[test]
fn a_missing_column_is_named_with_the_command_and_usage_points_here() {
    let stderr = ask("zaratan", &fixture("26.05", "usage"), "", &[]).expect_status(1).stderr;
    assert_contains(&stderr, "no NTasks, Timelimit, TotalCPU or MaxRSS column");
    assert_contains(&stderr, &format!("sacct -P -D -S now-7days -o {}", efficiency::COLUMNS));
    assert_contains(&ask("chip-gpu", "JobID|State\n", "", &[]).stderr, "sacct --clusters=chip-gpu -P");
    assert_eq!(efficiency::COLUMNS, fixture("26.05", "efficiency").lines().next().unwrap().replace('|', ","));
    let usage = |file| run_in(root(), &["usage", "zaratan", &format!("tests/fixtures/sacct/26.05/{file}.txt")]).stdout;
    assert_contains(&usage("efficiency"), "clusterbook efficiency zaratan");
    assert_lacks(&usage("usage"), "clusterbook efficiency");
}

#[test]
fn a_suggestion_fits_and_covers_the_largest_use_seen() {
    let imported = ["zaratan", "nexus", "qoslab"].map(|name| recordings::import(name).1);
    let shipped = ["zaratan", "cml", "nexus", "ada", "chip-cpu"].map(recordings::shipped);
    let config =
        ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() };
    for cluster in &imported.into_iter().chain(shipped).map(System::from).collect::<Vec<_>>() {
        let states = select(&["COMPLETED", "COMPLETED", "COMPLETED", "TIMEOUT", "OUT_OF_MEMORY", "FAILED"][..]);
        // Each run's state, and the percentages of its CPUs, memory and time that it used.
        let runs = prop::collection::vec((states, 0..=100u64, 1..=100u64, 1..=100u64), 1..4);
        let shapes = (
            (any::<Index>(), prop::bool::weighted(0.4)),
            select(&[1, 1, 1, 2u64][..]),
            1..3u64,
            1..5u64,
            1..30u64,
            2..24u64,
            runs,
        );
        let advised = std::cell::Cell::new(0);
        let outcome =
            TestRunner::new(config.clone()).run(&shapes, |((partition, has_gpus), nodes, each, width, gib, hours, runs)| {
                let (partition, tasks) = (*partition.get(&cluster.partitions.names()), nodes * each);
                let (cpus, mib, minutes) = (tasks * width, nodes * gib * 1024, hours * 60);
                let clock = |seconds| clusterbook_core::units::Duration::from_seconds(seconds).spelled();
                let mut text = String::from(HEADER);
                for (id, (state, cpu, mem, time)) in runs.iter().enumerate() {
                    let seconds = minutes * 60 * time / 100;
                    let times = format!("{}|{}", clock(seconds), clock(seconds * cpus * cpu / 100));
                    let (limit, peak) = (clock(minutes * 60), mib * 1024 * mem / 100 / tasks);
                    let gpus = if has_gpus { format!(",gres/gpu={nodes}") } else { String::new() };
                    text += &format!(
                        "{id}|a|{partition}|{state}|cpu={cpus},mem={mib}M,node={nodes}{gpus}|{nodes}||{limit}|{times}|\n"
                    );
                    text += &format!("{id}.0|a||COMPLETED||{nodes}|{tasks}||{times}|{peak}K\n");
                }
                let report = efficiency::report(cluster, &text, None).unwrap();
                let Ok(suggestion) = report.advise(&report.kinds[0], false) else { return Ok(()) };
                advised.set(advised.get() + 1);
                let answer = recordings::judge(cluster, &suggestion.options);
                prop_assert_eq!(answer.verdict, Verdict::Fits, "{:?}", suggestion.options);
                let given = answer.allocation.unwrap();
                let [has_cpus, has_mib, has_minutes] =
                    [given.cpus, given.mem_mib.unwrap(), given.time_limit_min.value().unwrap()];
                for (state, cpu, mem, time) in runs {
                    prop_assert!(has_mib * 100 >= mib * mem && has_minutes * 100 >= minutes * time, "{given}");
                    prop_assert!(has_cpus * 100 >= cpus * cpu, "{given}");
                    let more = [("OUT_OF_MEMORY", has_mib > mib), ("TIMEOUT", has_minutes > minutes)];
                    if let Some((_, is_more)) = more.into_iter().find(|(name, _)| *name == state) {
                        prop_assert!(
                            is_more && has_cpus >= cpus && has_mib >= mib && has_minutes >= minutes,
                            "{given}"
                        );
                    }
                }
                Ok(())
            });
        outcome.unwrap_or_else(|error| panic!("{}: {error}", cluster.id));
        assert!(advised.get() >= 10, "{}: only {} suggestions", cluster.id, advised.get());
    }
}
