//! Storage and allocation plans on small cluster files, with every date passed in.
#![allow(clippy::unwrap_used)]

mod calendar;
mod mix;
mod sacct;
mod start;
mod storage;
mod year;

use clusterbook_core::Cluster;
use clusterbook_core::units::{Date, Exact};
use proptest::test_runner::{Config, RngSeed};

/// A made-up centre: its year starts in July, it refills by the month and sells by the half-year.
const LAB: &str = r#"
    default_partition = "cpu"
    partitions.cpu.tariff = "cpu"
    tariffs.cpu = { currency = "credits", sum_of = [{ resource = "cpus", rate = 1 }] }
    storage.work.quota = "1 TB"
    storage.tape.charge = { rate = 0.002, currency = "EUR", per = "GB-month", free = "500 GB" }

    [funding]
    money = "EUR"
    first_month = 7
    sold_by = "half-year"
    kinds.monthly = { refill = "month" }
    kinds.saver = { refill = "quarter", rolls_over = true, suffix = "-saver" }
    kinds.quarterly = { refill = "quarter", suffix = "-q" }
    kinds.grant = { term_days = 365, suffix = "-grant" }
    kinds.course = { restricted = true, suffix = "-course" }
    tiers.small = { kind = "grant", compute = { credits = 1000 } }
    tiers.large = { kind = "grant", compute = { credits = 6000 }, storage = { work = "2 TB" } }
    products.credits = { price = 1, compute = { credits = 100 }, step = 5 }
    products.disk = { price = 40, storage = { work = "1 TB" }, step = 0.5 }
"#;

fn cluster(text: &str) -> Cluster {
    let mut cluster: Cluster = toml::from_str(text).unwrap();
    cluster.apply_defaults("lab");
    cluster
}

fn date(text: &str) -> Date {
    text.parse().unwrap()
}

fn exact(text: &str) -> Exact {
    text.parse().unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
