//! Sites as users stored them under each released format. The fixtures are frozen: mend the code, never them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clusterbook_core::Cluster;
use clusterbook_wasm::{Context, Inputs, calculators};
use serde_json::Value;

use crate::guide::text;
use crate::support::{Folder, assert_contains, root, run_in};

fn first_format() -> PathBuf {
    root().join("tests/fixtures/released/schema-1")
}

#[test]
fn a_site_of_the_first_format_builds_with_every_address_that_it_had() {
    let out = Folder::with(&[]);
    run_in(&first_format(), &["build", "--out", out.join("public").to_str().unwrap()]).expect_status(0);
    let addresses = std::fs::read_to_string(first_format().join("addresses.txt")).unwrap();
    let lost: Vec<&str> = addresses.lines().filter(|address| !out.join("public").join(address).is_file()).collect();
    assert_eq!(lost, [""; 0]);
    assert_contains(&out.article("zaratan/cost/"), "4,800 SU");
}

#[test]
fn its_cluster_files_give_the_published_answers() {
    let json = |line: &str| run_in(&first_format(), &line.split(' ').collect::<Vec<_>>()).expect_status(0).json();
    assert_eq!(
        json("job zaratan --json -- -p gpu --gres=gpu:a100:2 -c 24 --mem=360G -t 50:00:00")["cost"]["max"],
        4800
    );
    assert_eq!(json("fit nexus --json -- -c 8 --mem=64G --gres=gpu:2 -t 2-0")["options"][0]["qos"], "medium");
    assert_eq!(json("storage nexus --json --size 7TB")["max_days"], 38);
}

/// What the first release answered from that site.
fn first_answers(name: &str) -> Value {
    let path = root().join("tests/fixtures/released/schema-1-answers").join(name);
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap())
}

/// Each field's path and type, as in `/options/*/verdict string`.
fn add_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(members) => {
            return members.iter().for_each(|(key, member)| add_fields(member, &format!("{path}/{key}"), fields));
        }
        Value::Array(items) => {
            items.iter().for_each(|item| add_fields(item, &format!("{path}/*"), fields));
            "array"
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    fields.insert(format!("{path} {kind}"));
}

fn lost_fields<'a>(released: &'a Value, today: &Value) -> Vec<&'a str> {
    let mut fields = BTreeSet::new();
    add_fields(today, "", &mut fields);
    // A field that was null may have gained a value.
    let is_filled = |path: &str| {
        fields.iter().any(|field| field.strip_prefix(path).is_some_and(|rest| rest.starts_with([' ', '/'])))
    };
    texts(released)
        .filter(|field| !fields.contains(*field) && !field.strip_suffix(" null").is_some_and(is_filled))
        .collect()
}

#[test]
fn json_keeps_every_field_of_the_first_release_with_its_type() {
    let released = first_answers("json-fields.json");
    for (command, answer) in released["commands"].as_object().unwrap() {
        let run = run_in(&first_format(), &command.split(' ').collect::<Vec<_>>());
        assert_eq!(answer["status"], run.status, "{command}");
        assert_eq!(lost_fields(&answer["fields"], &run.json()), [""; 0], "{command}");
    }
    let out = Folder::with(&[]);
    run_in(&first_format(), &["build", "--widgets-only", "--out", out.path().to_str().unwrap()]).expect_status(0);
    for (file, fields) in released["files"].as_object().unwrap() {
        assert_eq!(lost_fields(fields, &serde_json::from_str(&out.read(file)).unwrap()), [""; 0], "{file}");
    }
}

#[test]
fn a_link_that_the_first_release_gave_opens_with_its_entries_and_figures() {
    let cluster = |id: &str| {
        let text = std::fs::read_to_string(first_format().join("content").join(id).join("cluster.toml")).unwrap();
        clusterbook::read_cluster(&text, id).unwrap().cluster
    };
    for shared in first_answers("links.json").as_array().unwrap() {
        let link = shared["link"].as_str().unwrap();
        let (page, fragment) = link.split_once(".html#").unwrap();
        let (folder, name) = page.split_once('/').unwrap();
        let ids = if folder == "all" { &["cml", "nexus", "chip-cpu", "zaratan"][..] } else { &[folder] };
        let clusters: Vec<Cluster> = ids.iter().copied().map(cluster).collect();
        let context = Context::new(&clusters, "2026-01-15".parse().unwrap());
        let screen = calculators::named(name).unwrap().render(&context, &Inputs::parse(fragment));
        assert_eq!(screen.errors, [], "{link}");
        for entry in texts(&shared["entries"]) {
            assert!(screen.values.iter().any(|(_, value)| value == entry), "{link} loses {entry}: {}", screen.values);
        }
        for figure in texts(&shared["figures"]) {
            assert_contains(&text(screen.result.as_str()), figure);
        }
    }
}

#[test]
fn a_link_to_a_built_in_heading_that_has_been_reworded_still_leads_there() {
    let page = "[Caps](../oak/pending.md#qosmaxgresperuser-qosmaxcpuperuserlimit-qosgrpcpulimit)\n";
    let cluster = "schema = 1\n[partitions.main]\nmax_time = \"1d\"\n";
    Folder::site(&[("content/oak/cluster.toml", cluster), ("content/help/caps.md", page)]).assert_findings(&[]);
}
