//! Generated commands and worked examples.

use super::{html, shipped, site, text};
use crate::support::{Folder, assert_contains, assert_lacks};

const TWO_A100: &str = "options=\"-p gpu -c 24 --mem=360G --gres=gpu:a100:2 -t 50:00:00\"";

#[track_caller]
fn shown(id: &str, call: &str) -> String {
    text(&html(&shipped(id), &format!("{{{{ {call} }}}}\n"))).replace(" \\ ", " ")
}

#[test]
fn a_command_goes_to_the_best_queue_with_every_required_option() {
    assert_contains(
        &shown("nexus", "command(options=\"-c 8 --mem=64G --gres=gpu:2 -t 2-0\", form=\"sbatch\")"),
        "sbatch --partition=tron --qos=medium --cpus-per-task=8 --mem=64G --gres=gpu:2 --time=2-00:00:00 job.sh",
    );
    assert_contains(
        &shown("chip-gpu", "command(options=\"-p pi_<name> --mem=1G --gres=gpu:1 -t 5\")"),
        "srun --pty --cluster=oak --account='pi_<group>' --partition='pi_<group>' --mem=1G",
    );
    assert_contains(
        &shown("nexus", "command(options=\"-p scavenger -t 5\", form=\"script\", run=\"./a\")"),
        "#!/bin/bash #SBATCH --partition=scavenger #SBATCH --qos=scavenger #SBATCH --time=00:05:00 ./a",
    );
    let ada = shown("ada", "command()");
    assert_contains(&ada, "--gres=gpu:1");
    assert_lacks(&ada, "--partition");
}

#[test]
fn a_command_that_does_not_fit_fails_at_its_line() {
    let page = "{{ command(options=\"--qos=high -t 2-0\") }}\n\n{{ command(options=\"--gres=gpu:40 -t 9-0\") }}\n\n\
                {{ command(options=\"-p dprat\") }}\n\n{{ command(options=\"--nprocs=4\") }}\n\n\
                {{ command(options=\"--array=1-4\") }}\n\n{{ command(form=\"scrpt\") }}\n\n{{ command(options=\"-J 'a\") }}\n";
    site(&shipped("cml"), page).assert_findings(&[
        "error content/oak/page.md:1 … does not fit … 36 hours … it fits dpart",
        "page.md:3 … does not fit",
        "page.md:5 … dprat … dpart",
        "page.md:7 … --nprocs",
        "page.md:9 … only a batch job",
        "page.md:11 … did you mean `script`?",
        "page.md:13 … never closed",
    ]);
}

#[test]
fn a_queue_that_is_kept_for_some_is_not_chosen_for_all() {
    let cluster =
        "schema = 1\n[roles.owner]\n[partitions.short]\nmax_time = \"1h\"\n[partitions.own]\nroles = [\"owner\"]\n";
    site(cluster, "{{ command(options=\"-t 120\") }}\n").assert_findings(&["page.md:1 … error"]);
    assert_contains(&text(&html(cluster, "{{ command(options=\"-t 120\", role=\"owner\") }}\n")), "--partition=own");
}

#[test]
fn a_command_for_another_cluster_is_judged_by_that_one_in_either_dialect() {
    let page = "---\ntemplates: true\n---\n{{ command(cluster=\"nexus\", options=\"--qos=normal -t 60\") }}\n\n\
                {{ example(options=\"--qos=high -t 2-0\", expect_verdict=\"rejected\") }}\n";
    let native = site(&shipped("cml"), page);
    let mkdocs =
        Folder::with(&[("mkdocs.yml", "site_name: Test\ndocs_dir: content\n"), ("content/index.md", "# Home\n")]);
    mkdocs.write("content/oak/cluster.toml", shipped("cml"));
    mkdocs.write("content/oak/page.md", page);
    for site in [native, mkdocs] {
        site.write("content/nexus/cluster.toml", shipped("nexus"));
        site.assert_findings(&[]);
        let html = site.built().article("oak/page/");
        assert_eq!(html.matches("<pre").count(), 2, "{html}");
        assert_contains(&text(&html), "--partition=tron");
    }
}

#[test]
fn a_worked_example_shows_each_term_and_the_charge() {
    let working = shown("zaratan", &format!("example({TWO_A100}, used=\"02:13:37\")"));
    assert_contains(&working, "24 CPUs 24 360 GiB of memory 90 2 a100 GPUs largest 96");
    assert_contains(&working, "The rate is 96 SU an hour");
    assert_contains(&working, "costs 213.79 SU; its whole time limit would have cost 4,800 SU.");
    assert_contains(&shown("zaratan", &format!("example({TWO_A100}, show=\"gpu_hours\")")), "100 GPU-hours");
}

#[test]
fn a_worked_example_with_a_wrong_result_fails_and_shows_both_values() {
    let call = |expectation: &str| format!("{{{{ example({TWO_A100}, {expectation}) }}}}\n\n");
    let right = ["expect_cost=4800", "expect_cost=\"4,800 SU\"", "used=\"02:13:37\", expect_cost=213.79"];
    site(&shipped("zaratan"), &right.map(call).concat()).assert_findings(&[]);
    let wrong =
        ["expect_rate=90", "used=\"02:13:37\", expect_cost=214", "expect_verdict=\"rejected\"", "expect_cots=1"];
    site(&shipped("zaratan"), &wrong.map(call).concat()).assert_findings(&[
        "error content/oak/page.md:1 … rate to be 90 … gives 96 SU",
        "page.md:3 … 214 … 213.79 SU",
        "page.md:5 … rejected … fits",
        "page.md:7 … did you mean `expect_cost`?",
    ]);
}

#[test]
fn a_changed_limit_changes_prose_and_tables_and_fails_the_examples_that_it_breaks() {
    let cluster = |limit| format!("schema = 1\n[partitions.main]\n[qos.short]\nmax_time = \"{limit}\"\n");
    let prose = "Up to {{ fact(of=\"qos.short.max_time\") }}.\n\n{{ table(name=\"qos\") }}\n";
    assert_contains(&text(&html(&cluster("4h"), prose)), "Up to 4 hours. QoS Time limit short 4 hours");
    assert_contains(&text(&html(&cluster("1h"), prose)), "Up to 1 hour. QoS Time limit short 1 hour");
    let examples = "{{ command(options=\"-q short -t 120\") }}\n\n{{ example(options=\"-q short -t 120\") }}\n";
    site(&cluster("4h"), examples).assert_findings(&[]);
    site(&cluster("1h"), examples).assert_findings(&["page.md:1 … 1 hour", "page.md:3 … 1 hour"]);
}

#[test]
fn a_calculators_answer_can_stand_in_prose_and_be_held_to_a_result() {
    let call = |expected| {
        format!(
            "answer(calculator=\"start\", balance=5000, rate=96, time=\"50h\", running=\"5x50x3h\", expect=\"{expected}\")"
        )
    };
    assert_contains(&shown("zaratan", &call("5,550 SU")), "5,550 SU");
    let page = format!("{{{{ {} }}}}\n\n{{{{ answer(calculator=\"start\", balanse=1) }}}}\n", call("5,550 kSU"));
    site(&shipped("zaratan"), &page)
        .assert_findings(&["page.md:1 … expects \"5,550 kSU\" … 5,550 SU", "page.md:3 … did you mean `balance`?"]);
}
