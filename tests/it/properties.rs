//! Seeded properties of the engine, on every recorded and example cluster.

use std::sync::LazyLock;

use clusterbook_core::job::{Request, Shape, Verdict};
use clusterbook_core::sbatch::{self, write};
use clusterbook_core::units::{Duration, Memory};
use clusterbook_core::{Cluster, System, fit, job};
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

/// Directives as people mistype them.
const SLIPS: [&str; 16] = [
    "--cpus-per-node=4",
    "--cores-per-task=4",
    "--mem-per-node=8G",
    "--memory=1G",
    "--mem=1GB",
    "--mem-per-gpu=40G",
    "--mail=someone@example.org",
    "--exclusive user",
    "--gres=gpu:v100:1",
    "--ntask=2",
    "--node=1",
    "--walltime=1:00:00",
    "--time=2h",
    "\u{2013}time=30",
    "-time=30",
    "--job-name = run",
];

fn form_job() -> impl Strategy<Value = Shape> {
    (1..6u32, 1..200u32, 1..900u64, 0..10u32, 1..400u64).prop_map(|(nodes, cpus, gib, gpus, hours)| Shape {
        nodes: Some(nodes),
        cpus: Some(cpus),
        mem: Some(Memory::from_mib(gib * 1024)),
        gpus,
        time: Some(Duration::from_minutes(hours * 60)),
        ..Shape::default()
    })
}

fn amounts(request: &Request) -> [u64; 5] {
    let Some(job::MemoryRequest::PerNode(mem)) = request.memory else { panic!("{request:?}") };
    let Some(job::TimeRequest::Limited(time)) = request.time else { panic!("{request:?}") };
    let gpus = request.gpus_per_node.first().map_or(0, |gpus| gpus.count);
    [
        request.nodes.map_or(1, |nodes| nodes.max).into(),
        request.cpus_per_task.unwrap().into(),
        gpus.into(),
        mem.mib(),
        time.minutes(),
    ]
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn a_correction_keeps_every_valid_request(
        cluster in any::<Index>(),
        valid in options(1..9u64),
        slips in prop::collection::vec((select(&SLIPS[..]), any::<Index>()), 1..4),
    ) {
        let mut lines: Vec<String> = valid.iter().map(|option| write::quoted(option).to_string()).collect();
        let script_of = |lines: &[String]| format!("#!/bin/bash\n#SBATCH {}\n./run\n", lines.join("\n#SBATCH "));
        prop_assume!(!lines.is_empty() && !sbatch::parse(Some(&script_of(&lines)), &[""; 0]).is_refused());
        for (slip, place) in slips {
            lines.insert(place.index(lines.len() + 1), slip.into());
        }
        let script = script_of(&lines);
        let Some(correction) = sbatch::audit(&cluster.get(&CLUSTERS).into(), &script, &[""; 0], None, None).correction else {
            return Ok(());
        };
        let (before, after) = (sbatch::parse(Some(&script), &[""; 0]), sbatch::parse(Some(&correction.script), &[""; 0]));
        for option in &valid {
            let (name, value) = option[2..].split_once('=').map_or((&option[2..], None), |(name, value)| (name, Some(value)));
            let holds = |read: &sbatch::Submitted| read.given(name).is_some_and(|given| given.value.as_deref() == value);
            prop_assert!(!holds(&before) || holds(&after), "{option} is lost:\n{script}\n{}", correction.script);
        }
    }

    #[test]
    fn no_offer_cuts_more_in_every_way_than_another_job_that_fits(cluster in any::<Index>(), shape in form_job()) {
        let (cluster, request) = (&System::from(cluster.get(&CLUSTERS)), Request::from(shape));
        let queues = fit::queues(cluster);
        let offers = fit::advise(cluster, &request, None, &queues, 0).offers;
        let cuts = |offered: &Request| -> Vec<u64> {
            amounts(&request).into_iter().zip(amounts(offered)).map(|(asked, offered)| asked.abs_diff(offered)).collect()
        };
        for (index, offer) in offers.iter().enumerate() {
            let own = &offer.candidate.request;
            for other in offers.iter().take(index).chain(offers.iter().skip(index + 1)) {
                let others = cuts(&other.candidate.request);
                prop_assert!(cuts(own).iter().zip(others).any(|(own, other)| *own < other), "{offer} {other}");
            }
            // One more of anything that was cut must not fit in the same queue.
            let (offered, asked) = (amounts(own), amounts(&request));
            for cut in (0..3).filter(|kind| offered[*kind] < asked[*kind]) {
                let (mut larger, count) = (own.clone(), offered[cut] as u32 + 1);
                match cut {
                    0 => larger.nodes = Some(job::NodeRange::exactly(count)),
                    1 => larger.cpus_per_task = Some(count),
                    _ => larger.gpus_per_node[0].count = count,
                }
                prop_assert_ne!(job::decide(cluster, &larger, None, None).verdict, Verdict::Fits, "{}", offer);
            }
        }
    }
}
