//! Examples are found in any centre's docs, each is held to its own cluster, and all are counted.

mod baseline;
mod clusters;
mod coverage;
mod false_alarms;
mod formats;
mod services;
mod tree;

use crate::support::Folder;

/// Two hours fit Alpha and not Beta, and three days fit neither.
const ALPHA: &str = "schema = 1\nname = \"Alpha\"\nlogin = [\"gate1.example.edu\"]\ndefault_partition = \"main\"\n\
                     partitions = { main = { max_time = \"1 day\" }, wide = { max_time = \"1h\" } }\n";
const BETA: &str = "schema = 1\nname = \"Beta\"\ndefault_partition = \"main\"\n\
                    partitions = { main = { max_time = \"1h\" }, tiny = { max_time = \"1h\" } }\n";

/// Some files beside the two clusters, with `check` as the body of that table of the settings.
fn docs(check: &str, files: &[(&str, &str)]) -> Folder {
    let settings = format!("schema = 1\nbuiltin_pages = false\n[check]\n{check}\n");
    let site =
        [("clusterbook.toml", &*settings), ("content/alpha/cluster.toml", ALPHA), ("content/beta/cluster.toml", BETA)];
    Folder::with(&[&site, files].concat())
}

/// Each finding of a command as `file:line code`.
#[track_caller]
fn places(folder: &Folder, command: &[&str]) -> Vec<String> {
    let report = folder.run(&[command, &["--json"]].concat()).json();
    let place = |found: &serde_json::Value| {
        format!("{}:{} {}", found["file"].as_str().unwrap_or_default(), found["line"], found["code"].as_str().unwrap())
    };
    report["diagnostics"].as_array().unwrap().iter().map(place).collect()
}

/// Asserts that the findings are those of the lines that ask for two hours (`-t 120`), and gives the coverage.
#[track_caller]
fn assert_only_long_jobs_fail(files: &[(&str, &str)]) -> String {
    let folder = docs("", files);
    let mut expected = Vec::new();
    for (name, text) in files {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains("-t 120"));
        expected.extend(lines.map(|(number, _)| format!("{name}:{number} over-time-limit")));
    }
    let mut found = places(&folder, &["lint", "."]);
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
    last_line(&folder, &["lint", "."])
}

fn last_line(folder: &Folder, command: &[&str]) -> String {
    folder.run(command).stdout.lines().last().unwrap_or_default().to_owned()
}
