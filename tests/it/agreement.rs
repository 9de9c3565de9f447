//! Our answers beside a real Slurm's. `cargo test agreement -- --nocapture` prints the figures and each miss.

use clusterbook_core::job::{Answer, Verdict};
use clusterbook_core::model::Effect;
use clusterbook_core::units::Exact;
use clusterbook_core::{System, sbatch};

use crate::recordings::{self, Job};
use crate::support::root;

#[derive(Debug, Default)]
struct Tally {
    jobs: u32,
    same_verdict: u32,
    false_fits: u32,
    ran: u32,
    billing_in_range: u32,
    billing_exact: u32,
    same_allocation: u32,
    /// A line for each job whose verdict or billing differs.
    misses: Vec<String>,
}

impl Tally {
    fn add(&mut self, cluster: &str, job: &Job, answer: &Answer) {
        let mut miss = |slurm: &str, ours: &str| {
            self.misses.push(format!("{cluster}: {} => Slurm {slurm}, ours {ours}", job.args.join(" ")));
        };
        self.jobs += 1;
        self.false_fits += u32::from(answer.verdict == Verdict::Fits && job.verdict != "fits");
        if answer.verdict.name() == job.verdict {
            self.same_verdict += 1;
        } else {
            miss(&job.verdict, answer.verdict.name());
        }
        let Some(billing) = job.billing.map(Exact::from) else { return };
        self.ran += 1;
        match answer.rate {
            Some(rate) if (rate.min..=rate.max).contains(&billing) => {
                self.billing_in_range += 1;
                self.billing_exact += u32::from(rate.min == rate.max);
            }
            rate => miss(&format!("bills {billing}"), &rate.map_or("nothing".into(), |rate| rate.to_string())),
        }
        // Where memory is not a resource, Slurm records none.
        self.same_allocation += u32::from(answer.allocation.as_ref().is_some_and(|ours| {
            let mem = ours.mem_mib.filter(|_| job.mem_mib.is_some_and(|mib| mib > 0)).or(job.mem_mib);
            [Some(ours.nodes), Some(ours.cpus), mem, Some(ours.gpus), ours.time_limit_min.value()]
                == [job.nodes, job.cpus, job.mem_mib, job.gpus, job.time_limit_min]
        }));
    }
}

/// What `clusterbook job` answers.
fn judge(cluster: &System, job: &Job) -> Answer {
    sbatch::weigh(cluster, &sbatch::parse(None, &job.args), None, None).answer()
}

/// Holds a set to the list in its `misses.txt`, so that a new miss cannot hide behind one that was mended.
#[track_caller]
fn assert_agreement(set: &str, jobs: u32, prepare: impl Fn(&mut System)) -> Tally {
    let (folder, mut tally) = (root().join("tests/fixtures").join(set), Tally::default());
    // `filtered` has a submit filter, whose rules no import can see.
    for name in recordings::names_in(set).into_iter().filter(|name| name != "filtered") {
        let (_site, mut cluster) = recordings::import_from(&folder.join(&name), &name);
        prepare(&mut cluster);
        for job in recordings::jobs_in(&folder.join(&name)) {
            tally.add(&name, &job, &judge(&cluster, &job));
        }
    }
    println!("{set}: {tally:#?}");
    let known = std::fs::read_to_string(folder.join("misses.txt")).unwrap();
    assert_eq!(tally.misses, known.lines().collect::<Vec<_>>());
    assert_eq!(tally.jobs, jobs);
    let share = |part: u32| f64::from(part) / f64::from(tally.ran);
    assert!(share(tally.billing_exact) >= 0.93, "a wide range would hold any billing");
    assert!(share(tally.same_allocation) >= 0.96);
    tally
}

#[test]
fn imported_clusters_answer_as_slurm_22_05_did() {
    for (set, jobs) in [(recordings::REFERENCE, 2358), (recordings::STUDIED, 1765), (recordings::HELD_OUT, 1560)] {
        assert_eq!(assert_agreement(set, jobs, |_| {}).false_fits, 0);
    }
}

#[test]
fn imported_clusters_answer_as_slurm_24_11_did() {
    assert_eq!(assert_agreement("slurm-24.11", 2792, |_| {}).false_fits, 0);
}

#[test]
fn imported_clusters_answer_as_slurm_26_05_did() {
    assert_eq!(assert_agreement("slurm-26.05", 2792, |_| {}).false_fits, 0);
}

#[test]
fn rare_options_are_judged_as_slurm_did_or_left_undecided() {
    assert_eq!(assert_agreement("slurm-26.05-options", 174, |_| {}).false_fits, 0);
}

/// The recorder restarts a random cluster's controller, so an admin would answer the import's doubt of a Relative QoS.
fn confirm_restart(cluster: &mut System) {
    let doubts = cluster.extras.not_checked.values_mut().filter(|setting| setting.what.contains("Relative"));
    doubts.for_each(|setting| setting.effect = Effect::Nothing);
}

#[test]
fn so_do_clusters_with_random_settings() {
    assert_eq!(assert_agreement("slurm-22.05-studied", 240, confirm_restart).false_fits, 0);
    assert_eq!(assert_agreement("slurm-26.05-studied", 960, confirm_restart).false_fits, 0);
}

/// These were recorded when the engine was done. Do not change it for them without recording others.
#[test]
fn and_clusters_that_the_engine_was_not_written_against() {
    assert_eq!(assert_agreement("slurm-26.05-fresh", 1440, confirm_restart).false_fits, 0);
}

#[test]
fn the_job_command_gives_the_engines_answers() {
    for name in recordings::names() {
        let (site, cluster) = recordings::import_from(&root().join("tests/fixtures/slurm").join(&name), &name);
        for job in recordings::jobs(&name).iter().step_by(25) {
            let args = job.args.iter().map(String::as_str);
            let run = site.run(&["job", &name, "--json", "--"].into_iter().chain(args).collect::<Vec<_>>());
            let expected = serde_json::to_value(judge(&cluster, job)).unwrap();
            let answer = run.expect_status(i32::from(expected["verdict"] != "fits")).json();
            for key in ["verdict", "allocation", "rate", "cost"] {
                assert_eq!(answer[key], expected[key], "{name}: {:?}", job.args);
            }
        }
    }
}

/// The recorder had to invent what the pages leave out: node sizes, accounts, and whether a job over a limit waits.
#[test]
fn the_example_clusters_agree_wherever_their_pages_decide() {
    for name in ["cml", "nexus"] {
        let cluster = recordings::shipped(name);
        let mut undecided = 0;
        for job in recordings::jobs(name) {
            let answer = recordings::judge(&cluster, &job.args);
            let may_pend = answer.warnings.iter().any(|warning| warning.code == "may-pend");
            if answer.verdict == Verdict::Depends
                || job.why.as_ref().is_some_and(|why| why.starts_with("Invalid account"))
            {
                undecided += 1;
            } else {
                assert!(
                    answer.verdict.name() == job.verdict || (may_pend && job.verdict == "never-starts"),
                    "{job:?}: {answer:#?}"
                );
            }
        }
        assert!(undecided <= 3, "{name}: {undecided} jobs are left undecided");
    }
}
