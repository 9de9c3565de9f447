//! Our answers beside a real Slurm's. `cargo test agreement -- --nocapture` prints the figures and each miss.

use clusterbook_core::job::{Answer, Verdict};
use clusterbook_core::units::Exact;

use crate::recordings::{self, Job};

#[derive(Debug, Default)]
struct Tally {
    jobs: u32,
    same_verdict: u32,
    false_fits: u32,
    ran: u32,
    billing_in_range: u32,
    billing_exact: u32,
    same_allocation: u32,
}

impl Tally {
    fn add(&mut self, cluster: &str, job: &Job, answer: &Answer) {
        let miss = |what: &str, ours: &dyn std::fmt::Debug| {
            println!("{cluster}: {what}: {} => {job:?}\n    ours: {ours:?}", job.args.join(" "))
        };
        self.jobs += 1;
        self.false_fits += u32::from(answer.verdict == Verdict::Fits && job.verdict != "fits");
        if answer.verdict.name() == job.verdict {
            self.same_verdict += 1;
        } else {
            miss("verdict", &(answer.verdict, answer.reasons.iter().map(|reason| &reason.message).collect::<Vec<_>>()));
        }
        let Some(billing) = job.billing.map(Exact::from) else { return };
        self.ran += 1;
        match answer.rate.filter(|rate| (rate.min..=rate.max).contains(&billing)) {
            Some(rate) => {
                self.billing_in_range += 1;
                self.billing_exact += u32::from(rate.min == rate.max);
            }
            None => miss("billing", &answer.rate.map(|rate| rate.to_string())),
        }
        let ours = answer
            .allocation
            .as_ref()
            .map(|a| [Some(a.nodes), Some(a.cpus), a.mem_mib, Some(a.gpus), a.time_limit_min.value()]);
        if ours == Some([job.nodes, job.cpus, job.mem_mib, job.gpus, job.time_limit_min]) {
            self.same_allocation += 1;
        } else {
            miss("allocation", &ours);
        }
    }
}

fn tally(set: &str) -> Tally {
    let mut tally = Tally::default();
    for name in recordings::names_in(set) {
        let (_site, cluster) = recordings::import(&name);
        for job in recordings::jobs(&name) {
            tally.add(&name, &job, &recordings::judge(&cluster, &job.args));
        }
    }
    println!("{set}: {tally:#?}");
    tally
}

#[track_caller]
fn assert_agreement(tally: &Tally, least: f64, known_false_fits: u32) {
    let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole);
    assert_eq!(tally.false_fits, known_false_fits);
    assert!(share(tally.same_verdict, tally.jobs) >= least);
    assert!(share(tally.billing_in_range, tally.ran) >= least);
    assert!(share(tally.billing_exact, tally.ran) >= 0.93);
    assert!(share(tally.same_allocation, tally.ran) >= 0.97);
}

#[test]
fn imported_clusters_answer_as_slurm_did() {
    let tally = tally(recordings::REFERENCE);
    assert_eq!(tally.jobs, 2358);
    assert_agreement(&tally, 0.995, 0);
}

#[test]
fn so_do_clusters_with_random_settings() {
    assert_agreement(&tally(recordings::STUDIED), 0.99, 0);
    // Slurm itself put one job on hold; docs/slurm.md has it.
    assert_agreement(&tally(recordings::HELD_OUT), 0.99, 1);
}

#[test]
fn the_job_command_gives_the_engines_answers() {
    for name in recordings::names() {
        let (site, cluster) = recordings::import(&name);
        for job in recordings::jobs(&name).iter().step_by(25) {
            let args = job.args.iter().map(String::as_str);
            let run = site.run(&["job", &name, "--json", "--"].into_iter().chain(args).collect::<Vec<_>>());
            let expected = serde_json::to_value(recordings::judge(&cluster, &job.args)).unwrap();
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
