//! What is typed in the planning calculators keeps its meaning, also in links of the first release.

use clusterbook_wasm::{Inputs, Screen};

use crate::support::{after_each_button, assert_says, cluster, render, show, words};

/// Zaratan's calculator, opened at `link`, after each control has been changed in turn.
fn after(name: &str, link: &str, changes: &[(&str, &str)]) -> Screen {
    let (clusters, mut inputs) = ([cluster("zaratan")], Inputs::parse(link));
    for (control, value) in changes {
        let screen = render(name, &clusters, &inputs);
        assert!(screen.values.get(control).is_some(), "no {control} in {}", screen.values);
        inputs.update(&screen.change(control, value));
    }
    render(name, &clusters, &inputs)
}

#[test]
fn each_resource_of_a_pool_keeps_its_own_shares() {
    let typed = [
        ("shares:0:0", "Ann"),
        ("resource", "scratch"),
        ("quotas_scratch:0:0", "Bo"),
        ("resource", "shell"),
        ("quotas_shell:0:0", "Cy"),
        ("space_shell", "40 TB"),
    ];
    for (resource, row, pool) in [("SU", "Ann", "100 kSU"), ("scratch", "Bo", "10 TB"), ("shell", "Cy", "40 TB")] {
        assert_says(&after("pool", "", &[&typed[..], &[("resource", resource)]].concat()), &[row, pool]);
    }
}

#[test]
fn an_older_link_to_a_pool_of_storage_opens_the_same() {
    let screen = show("pool", "zaratan", "resource=shell&space=20TB&quotas=Labx8TBx3TB");
    assert_says(&screen, &["Every share is covered, with 12 TB still", "Lab 8 TB 3 TB 5 TB"]);
}

#[test]
fn a_research_plan_outlives_a_look_at_a_class() {
    let changes = [("jobs:0:1", "77"), ("for", "class"), ("coursework:0:1", "5"), ("for", "research")];
    assert_says(&after("plan", "need=9k/quarter", &changes), &["Job type 1 77 ", "36 kSU besides"]);
}

#[test]
fn a_model_of_gpu_with_no_gpus_is_marked() {
    let screen = after("plan", "", &[("jobs:0:7", "h100")]);
    assert_eq!(screen.errors, [("gpus".into(), "Enter 1 or more, or set GPU type to Any".into())]);
}

#[test]
fn a_date_keeps_its_meaning_when_the_kind_changes() {
    let screen = after("start", "accounts=labx9k", &[("accounts:0:5", "2026-02-01"), ("accounts:0:3", "aac")]);
    assert_says(&screen, &["lab 9,000 2,304 2026-02-01"]);
    let screen = after("start", "account=lab&accounts=bx9k", &[("ends", "2026-02-01"), ("kind", "aac")]);
    assert_says(&screen, &["lab 5,000 2,304 2026-02-01"]);
}

#[test]
fn the_one_date_in_an_older_row_is_read_as_it_was() {
    let screen = show("start", "zaratan", "accounts=a-aacx9kxxx2025-09-01,bx9kxxpaidx2026-02-01,cx9kxxx2026-03-01");
    assert_says(&screen, &["a-aac 9,000 2,304 2026-09-01", "b 9,000 2,304 2026-02-01", "c 9,000 2,304 2026-03-01"]);
    assert!(words(&screen.form).contains("AAC, by its name"));
}

#[test]
fn fields_take_their_own_units() {
    assert_says(&show("start", "zaratan", "time=50h&running=5x50 SU/hx3h"), &["Needed 5,550 SU"]);
    let screen = show("storage", "nexus", "size=1TB&days=180days&others=1TBx2 weeks&start=2026-03-01");
    assert_says(&screen, &["1 TB for 180 days", "other projects take 14", "First day: 2026-03-01"]);
}

#[test]
fn a_description_may_have_several_lines() {
    let screen = show("storage", "nexus", "request_description=One%0ATwo");
    assert!(screen.form.as_str().contains("<textarea") && screen.result.as_str().contains("Description: One\n  Two\n"));
}

#[test]
fn made_up_jobs_are_recent_and_leave_a_typed_balance_alone() {
    let tried = &after_each_button(&show("usage", "zaratan", "balance=777"), "balance=777")[0];
    let screen = show("usage", "zaratan", tried);
    assert_says(&screen, &["so 777 SU lasts", "14 days, from the first job on 2026-01-01 to today"]);
    assert!(words(&screen.form).contains("14 days, from the text"));
}
