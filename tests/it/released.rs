//! Sites as users stored them under each released format. The fixtures are frozen: mend the code, never them.

use std::path::PathBuf;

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
