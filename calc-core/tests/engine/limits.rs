//! The edges at which similar tools have given wrong answers.

use clusterbook_core::job::Verdict;

use crate::{cluster, judge};

const LAB: &str = r#"
    default_partition = "main"
    nodes.small = { count = 4, cpus = 48, mem = "382000M" }
    nodes.thin = { count = 2, cpus = 48, mem = "251G" }
    nodes.fat = { count = 1, cpus = 48, mem = "2014G" }
    partitions.main = { nodes = ["small"], max_time = "24h", tariff = "cores" }
    partitions.mixed = { nodes = ["thin", "fat"] }
    tariffs.cores = { currency = "SU", sum_of = [{ resource = "cpus", rate = 1 }] }
"#;

fn verdicts<const N: usize>(file: &str, jobs: [&str; N]) -> [Verdict; N] {
    jobs.map(|options| judge(&cluster(file), options).verdict)
}

#[test]
fn a_limit_is_inclusive_to_the_second() {
    assert_eq!(verdicts(LAB, ["-t 24:00:00", "-t 24:00:01"]), [Verdict::Fits, Verdict::Rejected]);
}

#[test]
fn a_node_holds_only_its_whole_gibibytes() {
    assert_eq!(verdicts(LAB, ["--mem=373G", "--mem=374G"]), [Verdict::Fits, Verdict::Rejected]);
}

#[test]
fn a_large_job_fits_only_the_large_nodes_of_a_mixed_partition() {
    assert_eq!(
        verdicts(LAB, ["-p mixed --mem=1000G", "-p mixed --mem=1000G -N 2"]),
        [Verdict::Fits, Verdict::Rejected]
    );
}

#[test]
fn memory_is_per_node_or_per_cpu() {
    let gib = |options| judge(&cluster(LAB), options).allocation.unwrap().mem_mib.unwrap() / 1024;
    assert_eq!(["-c 4 --mem=8G", "-c 4 --mem-per-cpu=8G", "-c 4 --mem=8G -N 2"].map(gib), [8, 32, 16]);
}

#[test]
fn a_value_over_the_limit_is_priced_as_asked_and_never_clamped() {
    let answer = judge(&cluster(LAB), "-c 50 -t 48:00:00");
    assert_eq!((answer.verdict, answer.cost.unwrap().to_string()), (Verdict::Rejected, "2,400 SU".into()));
}

#[test]
fn limits_per_job_user_and_account_are_labelled_apart() {
    let file = "partitions.a = {}\nqos.q = { per_job.cpus = 4, per_user.cpus = 5, per_account.cpus = 6 }";
    let reasons = judge(&cluster(file), "-c 7").reasons;
    assert_eq!(reasons.len(), 3);
    for (reason, words) in reasons.iter().zip(["4 CPUs per job", "5 CPUs per user", "6 CPUs per account"]) {
        assert!(reason.message.contains(words), "{}", reason.message);
    }
}

#[test]
fn a_time_limit_can_depend_on_size_and_a_limit_can_be_a_minimum() {
    let file = r#"partitions.a = { max_time = "2h", minimum.nodes = 2, max_time_by_size = [{ from_nodes = 10, max_time = "12h" }] }"#;
    let expected = [Verdict::Rejected, Verdict::Fits, Verdict::Rejected, Verdict::Fits];
    assert_eq!(verdicts(file, ["-N 9 -t 3:00:00", "-N 10 -t 12:00:00", "-N 1 -t 10", "-N 2 -t 10"]), expected);
}

#[test]
fn a_whole_node_of_unpublished_size_under_a_cap_depends() {
    assert_eq!(verdicts("partitions.a = {}\nqos.q.per_job.cpus = 16", ["--exclusive"]), [Verdict::Depends]);
}

#[test]
fn a_partition_kept_for_a_group_or_for_administrators_is_never_promised() {
    let file = r#"
        roles = { lab.otherwise = "depends", root.otherwise = "rejected", owners = {} }
        partitions = { a.roles = ["lab"], b.roles = ["root"], c.roles = ["owners"] }
    "#;
    assert_eq!(verdicts(file, ["-p a", "-p b", "-p c"]), [Verdict::Depends, Verdict::Rejected, Verdict::Fits]);
    let fit = clusterbook_core::fit::fit(&cluster(file), &Default::default(), Some("lab"));
    assert_eq!(
        fit.options.iter().filter(|choice| choice.usable()).map(|choice| &choice.label).collect::<Vec<_>>(),
        ["a"]
    );
}

#[test]
fn a_job_is_told_which_defaults_it_got() {
    let file = r#"partitions.a.defaults = { time = "30 min", mem_per_cpu = "2G" }"#;
    let warnings: Vec<_> = judge(&cluster(file), "-c 2").warnings.into_iter().map(|warning| warning.message).collect();
    assert_eq!(
        warnings,
        ["With no --mem, the job gets 2 GiB of memory for each CPU.", "With no --time, the job gets 30 minutes."]
    );
}
