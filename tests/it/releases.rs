//! `scheduler.version` selects the options and rules of that release of Slurm.

use clusterbook_core::job::{self, Verdict};
use clusterbook_core::{fit, sbatch};

use crate::import_gaps::Campus;
use crate::recordings;
use crate::support::{assert_contains, assert_lacks, root};

/// `campus` as if it ran another release, or one that is not published.
fn on(version: &str) -> Campus {
    let site = Campus::new();
    site.set("SLURM_VERSION", version);
    site.import();
    site
}

/// From Slurm's changelog and slurm_opt.c.
#[test]
fn an_option_holds_from_the_release_that_added_it_to_the_one_that_dropped_it() {
    let series = ["22.05.8", "23.02.7", "23.11.10", "24.05.5", "24.11.5", "25.05.3", "25.11.3", "26.05.5"];
    let sites = series.map(on);
    for (options, first, last) in [
        ("--nodes=1,2,4", "23.02", "26.05"),
        ("-p gpu --gres=gres/gpu:1", "23.11", "26.05"),
        ("--stepmgr", "24.05", "26.05"),
        ("--qos=normal,short", "24.11", "26.05"),
        ("--licenses=matlab|ansys", "25.05", "26.05"),
        ("--exclusive=allocation", "26.05", "26.05"),
        ("--exclusive --oversubscribe", "22.05", "22.05"),
        ("--ntasks-per-core=2 --threads-per-core=1", "22.05", "22.05"),
        ("--power=level", "22.05", "23.11"),
        ("--get-user-env=L", "22.05", "24.11"),
        ("-p gpu --gres=gpu:1 --gpus-per-node=1", "22.05", "25.11"),
    ] {
        for (version, site) in series.iter().zip(&sites) {
            let expected = if (first..=last).contains(&&version[..5]) { "fits" } else { "rejected" };
            assert_eq!(site.verdict(options), expected, "{options} on {version}");
        }
    }
    let refusal = sites[0].0.run(&["fit", "hpc", "--", "--stepmgr"]).expect_status(1).stderr;
    assert_contains(&refusal, "`--stepmgr` needs at least Slurm 24.05, and this cluster has 22.05");
}

#[test]
fn with_no_version_the_newest_prices_a_job_and_the_answer_says_where_others_differ() {
    let [unknown, newest, oldest] = ["(null)", "26.05.5", "22.05.8"].map(on);
    let job = "-p flat -n 1 --mincpus=8";
    assert_ne!(newest.answer(job)["rate"], oldest.answer(job)["rate"]);
    assert_eq!(unknown.answer(job)["rate"], newest.answer(job)["rate"]);
    assert_contains(&unknown.answer(job)["warnings"].to_string(), "Slurm 22.05 would give this job an hourly rate of");
    assert_lacks(&unknown.answer("-c 2")["warnings"].to_string(), "version");
    for options in ["--stepmgr", "--power=level", "--ntasks-per-core=2 --threads-per-core=1"] {
        assert_eq!(unknown.verdict(options), "fits");
        assert_contains(&unknown.answer(options)["warnings"].to_string(), "is not published");
    }
}

#[test]
fn a_newer_release_is_judged_as_the_newest_with_a_note() {
    let site = on("27.11.1");
    assert_eq!(["--exclusive=allocation", "--power=level"].map(|options| site.verdict(options)), ["fits", "rejected"]);
    assert_contains(&site.answer("-c 1")["warnings"].to_string(), "has Slurm 27.11; the job is judged as 26.05");
}

#[test]
fn a_job_whose_size_is_not_read_in_full_gets_no_price() {
    let site = on("26.05.5");
    for options in ["-n 1 : -p gpu --gpus=4", "-p viz -n 2 --tres-per-task=gres/shard=2", "--nodefile=hosts"] {
        let answer = site.answer(options);
        assert!(answer["rate"].is_null() && answer["cost"].is_null(), "{options}: {answer}");
    }
}

#[test]
fn the_commands_that_fit_writes_keep_the_options_that_a_request_carries_as_typed() {
    let site = on("26.05.5");
    let options = ["--nodes=2,4", "--exclude=c01", "--licenses=matlab|ansys", "--hint=memory_bound"];
    let answer = site.0.run(&[&["fit", "hpc", "--json", "--"], &options[..]].concat()).json();
    let command = answer["options"][0]["command"].as_str().unwrap().replace('\'', "");
    options.iter().for_each(|option| assert_contains(&command, option));
    assert_eq!(command.matches("--nodes").count(), 1);
}

/// A long list of queues asks the older releases only where they could differ.
#[test]
fn with_no_version_a_list_of_queues_starts_a_job_wherever_some_release_does() {
    let mut refusals = 0;
    for name in recordings::names_in("slurm-26.05") {
        let folder = root().join("tests/fixtures/slurm-26.05").join(&name);
        let (_site, mut cluster) = recordings::import_from(&folder, &name);
        cluster.cluster.scheduler.version = None;
        let queues = fit::queues(&cluster);
        for recorded in recordings::jobs_in(&folder).iter().step_by(5) {
            let request = sbatch::read(None, &recorded.args).request;
            for listed in fit::advise(&cluster, &request, None, &queues, 0).candidates {
                if listed.judgement.verdict > Verdict::Depends && listed.judgement.allocation.is_some() {
                    let alone = job::decide(&cluster, &listed.request, None, None);
                    assert!(alone.verdict > Verdict::Depends, "{name}, {}: {:?}", listed.label, recorded.args);
                    refusals += 1;
                }
            }
        }
    }
    assert!(refusals > 1000, "{refusals}");
}
