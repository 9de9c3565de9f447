//! Which files are read.

use super::{docs, places};
use crate::support::{Folder, assert_contains};

const WRONG: &str = "```\nsalloc --tiem=5\n```\n";

#[test]
fn output_and_excluded_files_are_left_out_and_nothing_is_written() {
    let names = ["a.md", "_build/a.md", ".git/a.md", "html/a.md", "html/.buildinfo", "x/old/a.md"];
    let folder = Folder::with(&names.map(|name| (name, WRONG)));
    let before = folder.files_in("");
    assert_eq!(places(&folder, &["lint", ".", "./a.md", "--exclude", "old"]), ["a.md:2 unknown-option"]);
    assert_eq!(places(&folder, &["lint", "_build"]), ["_build/a.md:2 unknown-option"]);
    assert_eq!(folder.files_in(""), before);
}

#[test]
fn a_run_that_can_read_nothing_says_so() {
    let folder = Folder::with(&[("a.docx", WRONG)]);
    assert_contains(&folder.run(&["lint", "."]).expect_status(1).stderr, "no page and no job script");
    assert_contains(&folder.run(&["lint", "a.docx"]).expect_status(1).stderr, "its format is not known");
    assert_contains(&folder.run(&["lint", "gone"]).expect_status(2).stderr, "cannot read gone");
    assert_contains(&folder.run(&["lint", ".", "--site", "."]).expect_status(1).stderr, "has no clusterbook.toml");
}

#[test]
fn a_page_in_another_encoding_is_read_or_named() {
    let folder = Folder::with(&[]);
    folder.write("latin.md", [b"Gr\xf6\xdfe\n", WRONG.as_bytes()].concat());
    folder.write("wide.md", format!("\u{feff}{WRONG}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(places(&folder, &["lint", "."]), [":null encoding", "latin.md:3 unknown-option"]);
}

#[test]
fn the_folders_above_the_docs_name_no_cluster() {
    let (site, folder) = (docs("", &[]), Folder::with(&[("beta/docs/a.md", "```\nsalloc -t 120\n```\n")]));
    site.run(&["lint", folder.join("beta/docs").to_str().unwrap()]).expect_status(0);
    site.run(&["lint", folder.join("beta").to_str().unwrap()]).expect_status(1);
}

#[test]
#[cfg(unix)]
fn a_link_to_a_folder_is_followed_once() {
    let folder = Folder::with(&[("docs/index.md", ""), ("shared/a.md", WRONG)]);
    for (link, target) in [("docs/one", "../shared"), ("docs/two", "../shared"), ("docs/loop", ".")] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    assert_eq!(places(&folder, &["lint", "docs"]), ["docs/one/a.md:2 unknown-option"]);
}

#[test]
fn the_clusters_folders_may_stand_at_the_top_of_the_site() {
    let files = [("clusters/beta/cluster.toml", super::BETA), ("docs/a.md", "```\nsalloc -t 120\n```\n")];
    let found = places(&Folder::with(&files), &["lint", "docs", "--site", "clusters"]);
    assert_eq!(found, ["docs/a.md:2 over-time-limit"]);
}
