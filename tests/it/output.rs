//! What `build` does to its output folder.

use std::fs;

use crate::support::{Folder, assert_contains, cluster_file, root};

fn site() -> Folder {
    Folder::site(&[("content/index.md", "# Home\n"), ("content/old/a.md", "# A\n"), ("content/b.md", "# B\n")])
}

#[test]
fn removed_pages_go_and_other_peoples_files_stay() {
    let site = site();
    site.write("public/notes.txt", "mine");
    site.write("public/.git/HEAD", "ref");
    let site = site.built();
    site.write("public/b/mine.txt", "mine");
    fs::remove_dir_all(site.join("content/old")).unwrap();
    fs::remove_file(site.join("content/b.md")).unwrap();
    let site = site.built();
    assert_eq!([site.read("public/notes.txt"), site.read("public/.git/HEAD")], ["mine", "ref"]);
    assert_eq!(site.files_in("public/b").into_keys().collect::<Vec<_>>(), ["mine.txt"]);
    assert!(!site.join("public/old").exists());
}

#[test]
fn an_output_folder_among_the_sources_is_refused() {
    let site = site();
    let before = site.files_in("");
    for out in [".", "..", "content", "content/new/deep", "static", "templates", "new/../content"] {
        assert_contains(&site.run(&["build", "--out", out]).expect_status(2).stderr, "overlaps the site's sources");
    }
    assert_eq!(site.files_in(""), before);
}

#[test]
fn a_failed_build_leaves_the_previous_output_whole() {
    let site = site().built();
    let before = site.files_in("public");
    site.write("content/index.md", "# Changed\n");
    site.write("content/b.md", "[gone](gone.md)\n");
    assert_contains(&site.run(&["build"]).expect_status(1).stderr, "Nothing was written");
    assert_eq!(site.files_in("public"), before);
}

#[test]
fn unchanged_files_are_not_written_again() {
    let site = site();
    site.write("content/map.png", "png");
    let site = site.built();
    let times = || {
        ["public/b/index.html", "public/map.png"].map(|path| site.join(path).metadata().unwrap().modified().unwrap())
    };
    let before = times();
    site.write("content/index.md", "# Home\n\nMore.\n");
    site.run(&["build"]).expect_status(0);
    assert_eq!(times(), before);
    assert_contains(&site.article(""), "More.");
}

#[test]
fn two_builds_of_the_example_site_are_identical() {
    let out = Folder::with(&[]);
    for name in ["first", "second"] {
        out.run(&["build", root().to_str().unwrap(), "--out", name]).expect_status(0);
    }
    let (first, second) = (out.files_in("first"), out.files_in("second"));
    assert!(first.contains_key("nexus/index.html"));
    assert_eq!(first.keys().collect::<Vec<_>>(), second.keys().collect::<Vec<_>>());
    assert_eq!(first.iter().find(|(path, bytes)| second[*path] != **bytes).map(|(path, _)| path), None);
}

#[test]
fn widgets_only_writes_the_embed_folder_of_a_full_build_and_reads_no_page() {
    let site = site();
    assert_contains(&site.run(&["build", "--widgets-only"]).expect_status(1).stderr, "no cluster file");
    site.write("content/oak/cluster.toml", cluster_file("Oak"));
    site.write("content/oak/index.md", "# Oak\n");
    let site = site.built();
    site.write("content/b.md", "{{ broken }}");
    site.run(&["build", "--widgets-only", "--out", "wiki"]).expect_status(0);
    assert!(site.join("wiki/embed/v1/loader.js").exists());
    assert!(site.files_in("wiki/embed") == site.files_in("public/embed"));
    assert!(site.files_in("wiki").keys().all(|path| path.starts_with("embed/") || path == ".clusterbook-files"));
}

#[test]
fn a_tampered_list_of_files_cannot_remove_anything_outside() {
    let site = site().built();
    site.write("public/.clusterbook-files", format!("../content/b.md\n{}\n", site.join("clusterbook.toml").display()));
    let site = site.built();
    assert!(site.join("content/b.md").exists() && site.join("clusterbook.toml").exists());
}

/// The shell's limit on file size stands in for a full disk, or, where its signal is not ignored, for a kill.
#[cfg(unix)]
#[test]
fn a_build_that_is_cut_short_damages_nothing_and_the_next_mends_it() {
    for (trap, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let site = site().built();
        let before = site.files_in("public");
        site.write("content/index.md", "# Changed\n");
        site.write("content/b.md", "A long page. ".repeat(20_000));
        fs::remove_dir_all(site.join("content/old")).unwrap();
        let sources = site.files_in("content");

        let script = format!("{trap} ulimit -c 0; ulimit -f 100; exec \"$0\" build");
        let mut shell = std::process::Command::new("sh");
        let cut_short =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_clusterbook")]).current_dir(site.path()).output().unwrap();
        assert_eq!(cut_short.status.code(), status);
        let mut after = site.files_in("public");
        if status.is_some() {
            assert_contains(&String::from_utf8_lossy(&cut_short.stderr), "cannot write ");
        } else {
            after.retain(|path, _| !path.starts_with(".clusterbook-staging/"));
        }
        assert!(after == before && site.files_in("content") == sources);

        let site = site.built();
        site.run(&["build", "--out", "fresh"]).expect_status(0);
        assert!(site.files_in("public") == site.files_in("fresh"));
    }
}
