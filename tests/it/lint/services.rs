use serde_json::{Value, json};

use super::docs;
use crate::support::{Folder, assert_contains};

const NAME: &str = "content/beta/50%, or so.md";

fn folder(above: &str) -> Folder {
    docs("", &[(NAME, &format!("{above}```\nsalloc -t 120\nsalloc -t 120\nsalloc -t 4:00\n```\n"))])
}

fn report(folder: &Folder, format: &str) -> Value {
    let [of_lint, of_check] =
        ["lint", "check"].map(|command| folder.run(&[command, ".", "--format", format]).expect_status(1));
    assert_contains(&of_check.stderr, "3 examples");
    assert_eq!(of_check.stdout.lines().count(), of_lint.stdout.lines().count());
    of_lint.json()
}

#[test]
fn github_gets_a_workflow_command_for_each_finding() {
    let folder = folder("");
    let run = folder.run(&["lint", folder.path().canonicalize().unwrap().to_str().unwrap(), "--format", "github"]);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(
        lines[0].starts_with("::warning file=content/beta/50%25%2C or so.md,line=4,col=8,title=minutes-not-hours::")
    );
    assert!(lines[1].starts_with("::error ") && lines[1].contains("%0Ahelp: "));
    assert_eq!((lines.len(), run.status), (5, 1));
}

#[test]
fn gitlab_gets_fingerprints_that_differ_and_survive_moved_lines() {
    let (before, after) = (report(&folder(""), "gitlab"), report(&folder("\n\n"), "gitlab"));
    assert_eq!(before[1]["location"], json!({ "path": NAME, "lines": { "begin": 2 } }));
    assert_eq!(
        [&before[0]["severity"], &before[1]["severity"], &before[1]["check_name"]],
        ["minor", "major", "over-time-limit"]
    );
    assert_ne!(before[1]["fingerprint"], before[2]["fingerprint"]);
    assert_eq!(before[2]["fingerprint"], after[2]["fingerprint"]);
}

#[test]
fn sarif_has_rules_and_results_at_encoded_addresses() {
    let run = &report(&folder(""), "sarif")["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"], json!([{ "id": "minutes-not-hours" }, { "id": "over-time-limit" }]));
    assert_eq!(run["results"][1]["level"], "error");
    let place = json!({
        "artifactLocation": { "uri": "content/beta/50%25%2C%20or%20so.md" },
        "region": { "startLine": 2, "startColumn": 8 },
    });
    assert_eq!(run["results"][1]["locations"][0]["physicalLocation"], place);
}
