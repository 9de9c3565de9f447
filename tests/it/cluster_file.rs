//! What an author is told about a wrong cluster file.

use crate::support::{Folder, assert_contains, between, root};

fn site(cluster: &str) -> Folder {
    let page = "# Guide\n";
    Folder::site(&[("content/index.md", page), ("content/lab/index.md", page), ("content/lab/cluster.toml", cluster)])
}

const NODES: &str = "[nodes.a]\ncount = 2\ncpus = 32\nmem = \"64G\"\n";

#[test]
fn wrong_keys_units_and_references_are_all_reported_in_one_run() {
    let site = site(
        "schema = 1\ndefault_partition = \"mian\"\n\n[partitions.main]\nmax_tim = \"1:00:00\"\n\
         per_job = { mem = \"64 GG\", cpus = \"4\" }\n\n[qos.short]\nmax_time = 60\n",
    );
    site.assert_findings(&[
        "error content/lab/cluster.toml:2 … did you mean `main`?",
        "error content/lab/cluster.toml:5 … did you mean `max_time`?",
        "error content/lab/cluster.toml:6 … 64 GG",
        "error content/lab/cluster.toml:6 … a whole number",
        "error content/lab/cluster.toml:9 … a time in quotes",
    ]);
    assert_contains(&site.run(&["check"]).expect_status(1).stderr, "5 | max_tim = \"1:00:00\"");
}

#[test]
fn syntax_errors_name_their_cause() {
    site("schema = 1\nname = “Lab”\n[partitions.main]\nmax_time = 1-00:00:00\n")
        .assert_findings(&["cluster.toml:2 … curly quotes", "cluster.toml:4 … go in quotes"]);
}

#[test]
fn a_missing_or_newer_schema_is_refused() {
    site("[partitions.main]\n").assert_findings(&["error … schema = 1"]);
    site("schema = 2\nnovelty = true\n").assert_findings(&["error … upgrade clusterbook"]);
}

#[test]
fn a_misspelt_resource_does_not_become_free() {
    site(
        "schema = 1\n[partitions.main]\n[tariffs.t]\ncurrency = \"SU\"\nsum_of = [{ resource = \"cpu\", rate = 1 }]\n",
    )
    .assert_findings(&["error content/lab/cluster.toml:5 … did you mean `cpus`?"]);
}

#[test]
fn a_default_qos_that_its_partition_forbids_is_an_error() {
    site(
        "schema = 1\ndefault_partition = \"a\"\ndefault_qos = \"low\"\n[partitions.a]\nallow_qos = [\"high\"]\n\
         [partitions.b]\n[qos.low]\n[qos.high]\n",
    )
    .assert_findings(&["error content/lab/cluster.toml:3 forbidden-default … `low` … `a`"]);
}

#[test]
fn a_qos_that_no_job_can_use_is_an_error() {
    site("schema = 1\n[partitions.a]\nallow_qos = [\"high\"]\n[qos.high]\nminimum.cpus = 8\nper_job.cpus = 4\n[qos.low]\n")
        .assert_findings(&["error content/lab/cluster.toml:5 unusable-qos … `high`", "error content/lab/cluster.toml:7 unusable-qos … `low`"]);
}

#[test]
fn an_imported_contradiction_is_only_a_warning() {
    site("schema = 1\ncomplete = true\n[partitions.a]\nallow_qos = [\"high\"]\n[qos.high]\n[qos.low]\n[qos.normal]\n")
        .assert_findings(&["warning … unusable-qos"]);
}

#[test]
fn a_limit_that_no_node_can_reach_is_a_warning() {
    let with = |limits| site(&format!("schema = 1\n{NODES}[partitions.a]\nnodes = [\"a\"]\n[qos.big]\n{limits}\n"));
    with("per_job.cpus = 64\nper_node.mem = \"64G\"").assert_findings(&[]);
    with("per_job.cpus = 65\nper_node.mem = \"128G\"").assert_findings(&[
        "warning content/lab/cluster.toml:9 unreachable-limit … 65 … 64 per job",
        "warning content/lab/cluster.toml:10 unreachable-limit … 128 GiB … 64 GiB per node",
    ]);
}

#[test]
fn not_published_never_turns_into_unlimited() {
    site("schema = 1\ncomplete = true\n[partitions.a]\nmax_time = \"not-published\"\n")
        .assert_findings(&["error content/lab/cluster.toml:4 … complete"]);
}

#[test]
fn overrides_win_over_the_rest_of_the_file() {
    let site =
        site("schema = 1\n[partitions.a]\nmax_time = \"4 days\"\n[overrides.partitions.a]\nmax_time = \"24h\"\n");
    site.run(&["job", "lab", "--", "-t", "24:00:00"]).expect_status(0);
    site.run(&["job", "lab", "--", "-t", "48:00:00"]).expect_status(1);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = format!("schema = 1\n{NODES}[partitions.a]\nnodes = [\"a\"]\n");
    let answer = |text: &str| site(text).run(&["job", "lab", "--json", "--", "-n", "33"]).expect_status(0).json();
    assert_eq!(answer(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), answer(&text));
}

#[test]
fn the_manuals_example_is_a_valid_file() {
    let manual = std::fs::read_to_string(root().join("docs/cluster-file.md")).unwrap();
    site(between(&manual, "```toml\n", "```")).assert_findings(&[]);
}
