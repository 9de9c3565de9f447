//! Seeded properties of the engine, on every recorded and example cluster.

use std::sync::LazyLock;

use clusterbook_core::job::Verdict;
use clusterbook_core::sbatch::{self, write};
use clusterbook_core::{Cluster, fit, job};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::recordings;

static CLUSTERS: LazyLock<Vec<Cluster>> = LazyLock::new(|| {
    let recorded = recordings::names().into_iter().map(|name| recordings::import(&name).1);
    recorded.chain(["cml", "nexus", "ada", "chip-cpu", "chip-gpu", "zaratan"].map(recordings::shipped)).collect()
});

const COUNTED: [&str; 16] = [
    "--nodes=",
    "--nodes=1-",
    "--ntasks=",
    "--ntasks-per-node=",
    "--ntasks-per-core=",
    "--ntasks-per-gpu=",
    "--cpus-per-task=",
    "--cpus-per-gpu=",
    "--mincpus=",
    "--threads-per-core=",
    "--gres=gpu:",
    "--gres=gpu:a100:",
    "--gpus=",
    "--gpus-per-task=",
    "--array=0-",
    "--time=",
];

fn options(count: impl Strategy<Value = u64> + Clone + 'static) -> impl Strategy<Value = Vec<String>> {
    let sized = select(&["--mem=", "--mem-per-cpu=", "--mem-per-gpu=", "--tmp="][..]);
    let plain = [
        "--exclusive",
        "--hint=nomultithread",
        "--constraint=amd|fat",
        "--time=UNLIMITED",
        "--job-name=a\"; b <img src=x>",
    ];
    let option = prop_oneof![
        5 => (select(&COUNTED[..]), count.clone()).prop_map(|(option, count)| format!("{option}{count}")),
        2 => (sized, count, select(&["", "G", "T"][..])).prop_map(|(option, count, unit)| format!("{option}{count}{unit}")),
        1 => select(plain.to_vec()).prop_map(String::from),
    ];
    prop::collection::vec(option, 0..7)
}

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn no_request_panics_or_overflows(
        cluster in any::<Index>(),
        options in options(prop_oneof![0..70u64, select(&[65_533, 65_535, 2_147_483_647, 4_294_967_295, 1 << 53, u64::MAX][..])]),
    ) {
        let request = sbatch::read(None, &options).request;
        for choice in fit::fit(cluster.get(&CLUSTERS), &request, None).options {
            let answer = choice.answer;
            prop_assert_eq!(answer.verdict == Verdict::Fits, answer.reasons.is_empty());
            prop_assert!(answer.rate.is_none_or(|rate| rate.min <= rate.max));
        }
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn every_generated_script_reads_back_to_the_same_answer(cluster in any::<Index>(), options in options(1..40u64)) {
        let (cluster, reading) = (cluster.get(&CLUSTERS), sbatch::read(None, &options));
        prop_assume!(!reading.is_refused());
        let fit = fit::fit(cluster, &reading.request, None);
        prop_assert!(fit.suggestions.iter().all(|change| change.choice.usable()));
        for choice in fit.options.iter().chain(fit.suggestions.iter().map(|change| &change.choice)) {
            let script = write::script(&choice.request, "hostname");
            for again in [sbatch::read(Some(&script), &[""; 0]), sbatch::read(None, &write::options(&choice.request))] {
                prop_assert!(!again.is_refused(), "{script}{:?}", again.findings);
                prop_assert_eq!(&again.request.job_name, &reading.request.job_name);
                let answer = job::judge(cluster, &again.request);
                prop_assert_eq!((answer.verdict, &answer.cost), (choice.answer.verdict, &choice.answer.cost), "{}", script);
            }
        }
    }

    #[test]
    fn the_best_few_queues_are_the_first_of_all(cluster in any::<Index>(), options in options(1..200u64), count in 1..4usize) {
        let (cluster, request) = (cluster.get(&CLUSTERS), sbatch::read(None, &options).request);
        let mut expected = fit::fit(cluster, &request, None);
        let (queues, usable) = (fit::queues(cluster), expected.options.iter().find(|choice| choice.usable()).cloned());
        expected.options.truncate(count);
        prop_assert_eq!(fit::best_among(cluster, &request, None, &queues, count), expected);
        prop_assert_eq!(fit::best_usable(cluster, &request, None, &queues), usable);
    }
}
