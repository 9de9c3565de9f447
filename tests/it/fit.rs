//! `clusterbook fit` on the example clusters.

use serde_json::Value;

use crate::support::{Run, assert_contains, root, run_in};

fn fit(line: &str) -> Run {
    run_in(root(), &[&["fit", "--json"], &line.split(' ').collect::<Vec<_>>()[..]].concat())
}

fn options(report: &Value) -> &[Value] {
    report["options"].as_array().unwrap()
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

#[test]
fn medium_comes_first_then_scavenger_and_high_fails_on_time() {
    let report = fit("nexus -- -c 8 --mem=64G --gres=gpu:2 -t 2-0").expect_status(0).json();
    let [best, second, ..] = options(&report) else { panic!("{report}") };
    assert_eq!((text(best, "qos"), text(best, "verdict"), &best["preemptible"]), ("medium", "fits", &false.into()));
    assert_eq!(best["at_once"]["jobs"], 2);
    assert_eq!(
        (text(second, "qos"), text(second, "verdict"), &second["preemptible"]),
        ("scavenger", "fits", &true.into())
    );
    let high = options(&report).iter().find(|option| option["qos"] == "high").unwrap();
    let limits: Vec<_> = high["reasons"].as_array().unwrap().iter().map(|reason| text(reason, "limit")).collect();
    assert_eq!(limits, ["qos.high.max_time"]);
}

#[test]
fn when_nothing_fits_the_smallest_changes_are_offered() {
    let report = fit("cml -- --gres=gpu:2 -t 4-0").expect_status(1).json();
    assert!(options(&report).iter().all(|option| option["verdict"] == "rejected"));
    let changes: Vec<_> =
        report["suggestions"].as_array().unwrap().iter().map(|change| text(change, "message")).collect();
    assert_eq!(changes[..2], ["Ask for 3 days on dpart / medium.", "Ask for 1 GPU on dpart / default."]);
}

#[test]
fn a_cap_per_user_bounds_how_many_run_at_once() {
    let report = fit("cml -- --gres=gpu:8 -t 60").json();
    assert_eq!((text(&options(&report)[0], "qos"), &options(&report)[0]["at_once"]["jobs"]), ("scavenger", &4.into()));
}

#[test]
fn large_memory_nodes_are_not_for_small_jobs_even_if_cheaper() {
    let best = |mem| options(&fit(&format!("zaratan -- -c 1 --mem={mem} -t 60")).json())[0]["partition"].clone();
    assert_eq!([best("64G"), best("1024G")], ["standard", "bigmem"]);
}

#[test]
fn a_partition_for_contributors_is_marked_and_never_recommended_to_others() {
    let open = |role: &str| {
        let report = fit(&format!("chip-cpu{role} -- -c 16 --mem=8G -t 2:00:00")).json();
        let usable = options(&report).iter().take_while(|option| option["verdict"] == "fits" && option["open"] == true);
        let matched = options(&report).iter().find(|option| option["partition"] == "match").unwrap();
        assert_eq!(matched["restricted_to"], "contributors");
        usable.map(|option| text(option, "label").to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(open(""), ["general"]);
    assert_eq!(open(" --role contributor"), ["general", "match", "pi_<name>", "contrib"]);
    assert_contains(&fit("chip-cpu --role contributer").expect_status(2).stderr, "did you mean `contributor`?");
}

#[test]
fn every_command_reads_back_to_the_same_answer() {
    for cluster in ["cml", "nexus", "ada", "chip-cpu", "chip-gpu", "zaratan"] {
        let gpus = if cluster == "chip-cpu" { "" } else { " --gres=gpu:1" };
        let report = fit(&format!("{cluster} -- -c 2 --mem=8G -t 60{gpus}")).expect_status(0).json();
        for option in options(&report) {
            let words: Vec<String> = text(option, "command").split(' ').map(|word| word.replace('\'', "")).collect();
            let given: Vec<&str> = words[1..words.len() - 1].iter().map(String::as_str).collect();
            let again = run_in(root(), &[&["job", cluster, "--json", "--"], &given[..]].concat()).json();
            for key in ["verdict", "cost", "allocation", "qos"] {
                assert_eq!(again[key], option[key], "{key} of {}", option["command"]);
            }
        }
    }
}

#[test]
fn options_that_sbatch_refuses_are_shown_in_place() {
    let run = run_in(root(), &["fit", "cml", "--", "-c", "2", "--mem=1.5G"]).expect_status(1);
    assert_contains(&run.stderr, "-c 2 --mem=1.5G");
}
