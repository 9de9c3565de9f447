use super::{docs, places};
use crate::support::assert_contains;

const OLD: &str = "```\nsalloc -t 120\n```\n";

#[test]
fn old_findings_are_accepted_wherever_they_move_and_new_ones_fail() {
    for command in [&["check"][..], &["build"], &["lint", "content"]] {
        let folder = docs("", &[("content/beta/a.md", OLD)]);
        let command = [command, &["--baseline", "old.json"]].concat();
        assert_contains(&folder.run(&command).expect_status(0).stderr, "Wrote old.json, which accepts 1 finding");
        let written = folder.read("old.json");

        folder.write("content/beta/a.md", format!("# New\n\n- Text\n\n  {}", OLD.replace('\n', "\r\n  ")));
        folder.run(&command).expect_status(0);
        for page in [OLD.repeat(2), OLD.replace("120", "180")] {
            folder.write("content/beta/a.md", page);
            assert_eq!(folder.run(&command).expect_status(1).stderr.matches("error[").count(), 1);
        }
        assert_eq!(folder.read("old.json"), written);

        folder.run(&[&command[..], &["--update-baseline"]].concat()).expect_status(0);
        folder.write("content/beta/a.md", "Mended");
        assert_contains(&folder.run(&command).expect_status(0).stderr, "lists 1 finding not seen");
    }
}

#[test]
fn a_baseline_holds_from_any_folder_and_for_both_commands() {
    let folder = docs("", &[("content/beta/a.md", &format!("[Gone](gone.md)\n\n{OLD}"))]);
    folder.run(&["check", "--baseline", "old.json"]).expect_status(0);
    let (top, elsewhere) = (folder.path().to_str().unwrap(), folder.join("content"));
    for command in [&["check", top][..], &["check", ".."], &["lint", "beta", "--site", ".."]] {
        crate::support::run_in(&elsewhere, &[command, &["--baseline", "../old.json"]].concat()).expect_status(0);
    }
}

#[test]
fn an_error_that_leaves_a_page_unbuilt_is_never_accepted() {
    let folder = docs("", &[("content/a.md", "{{ nothing }}\n")]);
    assert_eq!(places(&folder, &["check", "--baseline", "old.json"]).len(), 1);
    folder.run(&["build", "--baseline", "old.json"]).expect_status(1);
    assert!(!folder.join("old.json").exists() && !folder.join("public").exists());
}

#[test]
fn a_file_that_is_no_baseline_is_refused_and_kept() {
    let folder = docs("", &[("a.md", OLD)]);
    let run = folder.run(&["lint", ".", "--baseline", "a.md", "--update-baseline"]).expect_status(1);
    assert_contains(&run.stderr, "a.md is not a baseline");
    assert_eq!(folder.read("a.md"), OLD);
}
