//! `clusterbook storage` on the example clusters, and mistakes in the storage and funding tables.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_contains, root, run_in};

fn storage(line: &str) -> Run {
    run_in(root(), &[&["storage", "--today", "2025-01-01"], &line.split(' ').collect::<Vec<_>>()[..]].concat())
}

fn codes(answer: &Value) -> Vec<&str> {
    answer["reasons"].as_array().unwrap().iter().map(|reason| reason["code"].as_str().unwrap()).collect()
}

#[test]
fn nexus_trades_size_for_days() {
    for (size, days) in [("1TB", 270), ("3TB", 90), ("7TB", 38)] {
        let answer = storage(&format!("nexus --json --size {size}")).expect_status(0).json();
        assert_eq!(
            (&answer["verdict"], &answer["reasons"], &answer["max_days"]),
            (&json!("fits"), &json!([]), &json!(days))
        );
    }
    assert_contains(&storage("nexus --days 90").stdout, "up to 3 TB for 90 days");
    assert_contains(&storage("nexus --size 3TB --days 91").expect_status(1).stdout, "3 TB-days over the budget");
}

#[test]
fn projects_share_one_budget_and_a_sponsor_has_a_cap() {
    assert_eq!(storage("nexus --json --size 2TB --other 1TBx90 --other 2TBx30").json()["max_days"], 60);
    storage("nexus --size 3TB --sponsored 17TB").expect_status(0);
    let answer = storage("nexus --json --size 3TB --days 90 --sponsored 17TB --other 1TBx1").expect_status(1).json();
    assert_eq!(codes(&answer), ["storage-sponsor-cap", "storage-budget"]);
    assert_eq!(answer["request"], Value::Null);
}

#[test]
fn cml_has_two_caps_and_not_a_product() {
    assert_eq!(storage("cml --json --size 0.5TB").expect_status(0).json()["max_days"], 120);
    storage("cml --size 1TB --days 120").expect_status(0);
    assert_eq!(codes(&storage("cml --json --size 0.5TB --days 121").expect_status(1).json()), ["storage-days"]);
    let large = storage("cml --json --size 2TB --days 1").expect_status(1).json();
    assert_eq!((codes(&large), &large["max_days"]), (vec!["storage-size"], &json!(0)));
}

#[test]
fn zaratan_sells_whole_terabytes() {
    for (tier, quarter, year) in [("scratch", 8.28, 33.12), ("shell", 5.57, 22.28)] {
        let answer = storage(&format!("zaratan --json --size 0.4TB --tier {tier}")).expect_status(0).json();
        assert_eq!((&answer["cost"]["amount"], &answer["cost"]["per_year"]), (&json!(quarter), &json!(year)));
        assert_eq!(answer["max_days"], "not-published");
    }
}

#[test]
fn the_request_has_the_fields_that_the_centre_asks_for() {
    let answer = storage("nexus --json --size 3TB --field name=corpus --field description=Crawl").json();
    let fields = "Project name (short): corpus\nDescription: Crawl\nSize: 3 TB\nLength in days: 90\n";
    assert_contains(answer["request"]["body"].as_str().unwrap(), fields);
    assert_eq!((&answer["request"]["to"], &answer["end"]), (&json!("staff@umiacs.umd.edu"), &json!("2025-04-01")));
}

#[test]
fn what_is_not_published_is_not_promised() {
    let answer = storage("chip-cpu --json --size 1TB").expect_status(1).json();
    assert_eq!((&answer["verdict"], &answer["max_days"]), (&json!("depends"), &json!("not-published")));
}

#[test]
fn wrong_usage_is_named() {
    for (line, part) in [
        ("nexus --size 3", "with its unit"),
        ("nexus --size 0", "more than 0"),
        ("nexus --size 1TB --days 0", "1 or more"),
        ("nexus --size 1TB --tier projct", "did you mean `project`?"),
        ("nexus --size 1TB --field nmae=a", "did you mean `name`?"),
    ] {
        assert_contains(&storage(line).expect_status(2).stderr, part);
    }
}

#[test]
fn mistakes_in_storage_and_funding_are_all_reported_at_their_lines() {
    let file = r#"schema = 1
tariffs.all.currency = "SU"
storage.work = { quota = "2 TB", max_size = "1 TB" }
storage.project = { budget = "270 TB", request = {} }
[funding]
first_month = 13
tiers.small = { kind = "grant", compute = { SUs = 5 }, storage = { wrok = "1 TB" } }
products.air = { price = 1, step = 0 }
tiers.tiny.compute.SUs = 1
"#;
    let findings = Folder::site(&[("content/lab/cluster.toml", file)]).findings().join("\n");
    for (line, part) in [
        (3, "less than `quota`"),
        (4, "270 TB-days"),
        (4, "no address"),
        (6, "no such month"),
        (7, "`grant`"),
        (7, "`SUs`"),
        (7, "`wrok`"),
        (8, "in no currency"),
        (8, "more than 0"),
        (8, "step cannot be 0"),
        (9, "less than the one before"),
    ] {
        let found = |finding: &str| finding.contains(&format!("cluster.toml:{line} ")) && finding.contains(part);
        assert!(findings.lines().any(found), "{line} {part}:\n{findings}");
    }
}
