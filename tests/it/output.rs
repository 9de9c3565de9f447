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

#[cfg(unix)]
#[test]
fn no_link_lets_a_build_write_over_a_source_or_remove_one() {
    use std::os::unix::fs::symlink;
    const PAGE: &str = "---\ntitle: Page\n---\n{{ 1 + 1 }} {# notes #}\n";
    // Where the page really is, and each link with its target.
    let layouts: [(&str, &[(&str, &str)]); 4] = [
        ("content/guide/a.md", &[("public/guide", "../content/guide")]),
        ("public/guide/a.md", &[("content/guide/a.md", "../../public/guide/a.md")]),
        ("public/guide/a.md", &[("content/guide", "../public/guide")]),
        ("notes/a.md", &[("content/guide", "../notes"), ("public/guide", "../notes")]),
    ];
    for (file, links) in layouts {
        let site = Folder::site(&[("content/index.md", "# Home\n"), (file, PAGE)]);
        for (link, target) in links {
            fs::create_dir_all(site.join(link).parent().unwrap()).unwrap();
            symlink(target, site.join(link)).unwrap();
        }
        // As an earlier release would have listed them.
        site.write("public/.clusterbook-files", "guide/a.md\nguide/old.md\n");
        site.write("content/guide/old.md", "---\ndraft: true\n---\n");
        let before = site.files_in("content/guide/");
        let run = site.run(&["build"]).expect_status(0);
        assert_contains(&run.stderr, "would change its sources: ./public/guide/a.md");
        assert_eq!(site.read(file), PAGE);
        assert_eq!(site.files_in("content/guide/"), before, "{links:?}");
    }
}

/// A link stands in for a disk that ignores case: two names lead to one file, and removing the old one loses both.
#[cfg(unix)]
#[test]
fn a_file_that_is_renamed_only_in_case_is_not_lost() {
    let site = Folder::site(&[("content/Logo.PNG", "logo"), ("content/Notes.md", "# Old\n")]).built();
    for (old, new) in [("Logo.PNG", "logo.png"), ("Notes.md", "notes.md")] {
        fs::rename(site.join("content").join(old), site.join("content").join(new)).unwrap();
        if !site.join("public").join(new).exists() {
            std::os::unix::fs::symlink(old, site.join("public").join(new)).unwrap();
        }
    }
    site.write("content/notes.md", "# New\n");
    assert_eq!(site.run(&["build"]).expect_status(0).stderr, "");
    site.run(&["build", "--out", "fresh"]).expect_status(0);
    assert!(site.files_in("public") == site.files_in("fresh"));
}

#[test]
fn an_included_file_in_the_output_folder_is_a_source() {
    let site = Folder::site(&[("content/index.md", "--8<-- \"public/llms.txt\"\n"), ("public/llms.txt", "Mine\n")]);
    assert_contains(&site.run(&["build"]).expect_status(0).stderr, "would change its sources: ./public/llms.txt");
    assert_eq!(site.read("public/llms.txt"), "Mine\n");
}

#[test]
fn a_persons_markdown_stays_and_any_other_file_is_kept_as_a_copy() {
    let site = site();
    site.write("notes/b.md", "Half an hour of writing");
    site.write("notes/old/a.md", "# A\n");
    for (round, copy) in [("first", "index.html"), ("second", "index.html.2")] {
        site.write("notes/index.html", round);
        let run = site.run(&["build", "--out", "notes", "--deny", "warnings"]).expect_status(0);
        assert_contains(&run.stderr, "is left as it is, and served in place of the page's own: notes/b.md");
        assert_contains(&run.stderr, "were replaced: notes/index.html");
        assert_eq!(site.read(&format!("notes/.clusterbook-replaced/{copy}")), round);
        assert_contains(&site.read("notes/index.html"), "Home");
    }

    // Neither the files that were there nor one that was edited since goes with its page.
    site.write("notes/b/index.html", "Edited");
    fs::remove_file(site.join("content/b.md")).unwrap();
    fs::remove_file(site.join("content/old/a.md")).unwrap();
    assert_eq!(site.run(&["build", "--out", "notes"]).expect_status(0).stderr, "");
    let kept = ["b.md", "old/a.md", "b/index.html"].map(|path| site.read(&format!("notes/{path}")));
    assert_eq!(kept, ["Half an hour of writing", "# A\n", "Edited"]);
    assert!(!site.join("notes/old/a/index.html").exists());
}

#[test]
fn the_output_of_an_earlier_release_is_brought_up_to_date_without_a_word() {
    let site = site().built();
    let list = site.read("public/.clusterbook-files");
    site.write("public/.clusterbook-files", list.split_once("/checksums").unwrap().0);
    site.write("content/index.md", "# Changed\n");
    fs::remove_file(site.join("content/b.md")).unwrap();
    assert_eq!(site.run(&["build"]).expect_status(0).stderr, "");
    site.run(&["build", "--out", "fresh"]).expect_status(0);
    assert!(site.files_in("public") == site.files_in("fresh"));
}

#[test]
fn widgets_only_leaves_a_built_guide_and_the_next_build_still_knows_it() {
    let site = site();
    site.write("content/oak/cluster.toml", cluster_file("Oak"));
    let site = site.built();
    let before = site.files_in("public");
    site.run(&["build", "--widgets-only"]).expect_status(0);
    assert!(site.files_in("public") == before);

    site.write("static/calculators/own.css", "p { color: red }");
    site.run(&["build", "--widgets-only"]).expect_status(0);
    assert!(before.keys().all(|path| site.join("public").join(path).exists()));
    fs::remove_file(site.join("content/b.md")).unwrap();
    assert_eq!(site.run(&["build"]).expect_status(0).stderr, "");
    site.run(&["build", "--out", "fresh"]).expect_status(0);
    assert!(site.files_in("public") == site.files_in("fresh"));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let site = Folder::site(&[("content/oak/cluster.toml", &cluster_file("Oak"))]);
    let commands =
        ["schema", "table oak partitions", "job oak --json -- -p main", "check", "completions bash", "--help"];
    for command in commands {
        let args: Vec<&str> = command.split(' ').collect();
        site.run(&args).expect_status(0);
        let full = fs::File::create("/dev/full").unwrap();
        let output = crate::support::clusterbook(site.path()).args(args).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}");
        assert_contains(&String::from_utf8_lossy(&output.stderr), "cannot write to standard output");
    }
}

#[test]
fn a_mistyped_cluster_is_wrong_usage_in_every_command() {
    let site = Folder::site(&[("content/oak/cluster.toml", &cluster_file("Oak"))]);
    for command in [
        "job oka -- -t 10",
        "fit oka -- -t 10",
        "table oka partitions",
        "embed oka qos --for html",
        "plan oka --need 1",
    ] {
        assert_contains(
            &site.run(&command.split(' ').collect::<Vec<_>>()).expect_status(2).stderr,
            "did you mean `oak`?",
        );
    }
}
