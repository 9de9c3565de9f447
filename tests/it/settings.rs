//! `clusterbook.toml`, and the options of `check`.

use crate::support::{Folder, assert_contains, assert_lacks, cluster_file, clusterbook};

#[test]
fn every_mistake_in_the_settings_is_reported_in_one_run() {
    let settings = "schema = 2\ntitel = \"A\"\nbase_url = \"example.edu\"\nclusters = [\"oka\"]\nlogo = \"gone.svg\"\n\
        sections = \"Start\"\n[check]\nmax_data_age = 3\ntyped_limits = \"yes\"\n";
    let site = Folder::with(&[("clusterbook.toml", settings), ("content/oak/cluster.toml", &cluster_file("Oak"))]);
    site.assert_findings(&[
        "error clusterbook.toml:1 … has schema 2",
        "error clusterbook.toml:2 unknown-key … did you mean `title`?",
        "error clusterbook.toml:3 … https://",
        "error clusterbook.toml:4 unknown-cluster … did you mean `oak`?",
        "error clusterbook.toml:5 … gone.svg",
        "error clusterbook.toml:6 … write a list",
        "error clusterbook.toml:8 unknown-key … max_data_age_days",
        "error clusterbook.toml:9 … write true or false",
    ]);
    assert_contains(&site.run(&["check"]).expect_status(1).stderr, "2 | titel = \"A\"");
}

#[test]
fn a_folder_that_is_no_site_says_how_to_start_one() {
    let empty = Folder::with(&[]);
    for command in ["build", "check", "serve"] {
        assert_contains(&empty.run(&[command]).expect_status(1).stderr, "clusterbook init");
        assert_contains(&empty.run(&[command, "missing"]).expect_status(1).stderr, "missing");
    }
    assert!(!empty.join("public").exists());
}

#[test]
fn old_data_is_a_warning_that_a_site_opts_into_and_ci_can_deny() {
    let site = Folder::site(&[("content/oak/cluster.toml", &cluster_file("Oak"))]);
    let check =
        |today, status| site.run(&["check", "--json", "--deny", "warnings", "--today", today]).expect_status(status);
    check("2036-01-01", 0);
    site.write("clusterbook.toml", "schema = 1\n[check]\nmax_data_age_days = 30\n");
    check("2026-02-09", 0);
    let report = check("2026-02-10", 1).json();
    assert_eq!((&report["ok"], &report["errors"], &report["warnings"]), (&false.into(), &0.into(), &1.into()));
    let warning = &report["diagnostics"][0];
    assert_eq!((&warning["file"], &warning["line"]), (&"content/oak/cluster.toml".into(), &5.into()));
    assert_contains(warning["message"].as_str().unwrap(), "31 days old");
    site.run(&["check", "--today", "2026-02-10"]).expect_status(0);
    site.run(&["check", "--today", "yesterday"]).expect_status(2);
    assert!(!site.join("public").exists());
}

#[test]
fn no_color_turns_colour_off() {
    let site = Folder::site(&[("content/index.md", "{{ nope }}")]);
    let errors = |no_color: &str| {
        let mut check = clusterbook(site.path());
        let output = check.arg("check").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert_contains(&errors(""), "\x1b[");
    assert_lacks(&errors("1"), "\x1b[");
}
