//! What holds for every calculator on every cluster.

use clusterbook_core::Cluster;
use clusterbook_core::model::Unpack;
use clusterbook_wasm::{Inputs, calculators};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::support::{EXAMPLES, cluster, render, words};

const TYPED: [&str; 16] = [
    "",
    "0",
    "1",
    "3",
    "-1",
    "1.5",
    "1,5",
    "4294967295",
    "99999999999999999999",
    "1e99",
    "12h",
    "999999d",
    "999999T",
    "2 GB",
    "<i>é",
    "9999-12-31",
];

#[test]
fn every_calculator_opens_with_no_error() {
    for clusters in EXAMPLES.map(|id| [cluster(id)]) {
        for calculator in calculators::all().filter(|calculator| (calculator.applies)(&clusters[0])) {
            let screen = render(calculator.name, &clusters, &Inputs::default());
            assert_eq!(screen.errors, [], "{} on {}", calculator.name, clusters[0].id);
            assert!(screen.shared.is_empty());
        }
    }
}

#[test]
fn whatever_is_typed_gives_an_answer_or_a_message_and_stays_text() {
    let config = ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    for clusters in EXAMPLES.map(|id| [cluster(id)]) {
        for calculator in calculators::all().filter(|calculator| (calculator.applies)(&clusters[0])) {
            let keystrokes = prop::collection::vec((any::<Index>(), select(&TYPED[..])), 1..4);
            let outcome = TestRunner::new(config.clone()).run(&keystrokes, |keystrokes| {
                let mut inputs = Inputs::default();
                let mut screen = render(calculator.name, &clusters, &inputs);
                for (control, text) in keystrokes {
                    inputs.update(&screen.change(&control.get(screen.values.pairs()).0, text));
                    screen = render(calculator.name, &clusters, &inputs);
                    let html = [&screen.form, &screen.result, &screen.footer].map(|html| html.as_str()).concat();
                    prop_assert!(!html.contains("<i>") && !html.contains("NaN"), "{html}");
                    prop_assert!(!words(&screen.result).contains(". . "), "{html}");
                    prop_assert_eq!(screen.errors.is_empty(), !screen.result.as_str().contains("No answer yet"));
                }
                Ok(())
            });
            outcome.unwrap_or_else(|error| panic!("{} on {}: {error}", calculator.name, clusters[0].id));
        }
    }
}

#[test]
fn the_wasm_unpacks_what_the_generator_packs() {
    let clusters: Vec<Cluster> = EXAMPLES.into_iter().chain(["lumi", "roihu", "tacc"]).map(cluster).collect();
    let packed = postcard::to_allocvec(&clusters).unwrap();
    let mut rest = packed.as_slice();
    assert_eq!(Vec::<Cluster>::unpack(&mut rest), clusters);
    assert!(rest.is_empty());
}
