//! `clusterbook embed`. The browser tests paste what it prints into each host.

use crate::support::{Folder, Run, assert_contains, cluster_file, root, run_in};

const SITE: &str = "https://example.edu/~hpc/";

fn embed(args: &[&str]) -> Run {
    run_in(root(), &[&["embed", "--base-url", SITE], args].concat())
}

#[test]
fn it_prints_the_snippet_and_the_administrators_step() {
    let run = embed(&["zaratan", "su", "--for", "MediaWiki", "gpus=2", "time=2 days", "theme=dark"]).expect_status(0);
    assert_contains(&run.stdout, &format!("\n[{SITE}embed/v1/zaratan/su.html#gpus=2&time=2%20days&theme=dark "));
    assert_contains(&run.stdout, "MediaWiki:Common.js");
    assert_contains(&run.stdout, &format!("\nmw.loader.load('{SITE}embed/v1/loader.js');\n"));
    assert_eq!(run.stderr, "");
}

#[test]
fn every_page_that_a_build_writes_can_be_embedded() {
    let out = Folder::with(&[]);
    run_in(root(), &["build", "--widgets-only", "--out", out.path().to_str().unwrap()]).expect_status(0);
    let files = out.files_in("embed/v1");
    let pages = files.keys().filter_map(|path| path.strip_suffix(".html")?.split_once('/'));
    let pages: Vec<_> = pages.filter(|(folder, _)| ["zaratan", "all"].contains(folder)).collect();
    assert!(pages.contains(&("all", "clusters")) && pages.contains(&("zaratan", "su")), "{pages:?}");
    for (folder, name) in pages {
        let answer = embed(&[folder, name, "--for", "html", "--json"]).expect_status(0).json();
        assert_eq!(answer["url"], format!("{SITE}embed/v1/{folder}/{name}.html"));
    }
}

#[test]
fn the_address_comes_from_the_settings_or_else_is_an_announced_placeholder() {
    let site = Folder::with(&[("content/a/cluster.toml", &cluster_file("A"))]);
    let args = ["embed", "a", "qos", "--for", "confluence"];
    assert_contains(&site.run(&args).expect_status(0).stderr, "--base-url");

    site.write("clusterbook.toml", format!("schema = 1\nbase_url = \"{SITE}\"\n"));
    let run = site.run(&args).expect_status(0);
    assert_contains(&run.stdout, &format!("\n{SITE}embed/v1/a/qos.html\n"));
    assert_eq!(run.stderr, "");
}

#[test]
fn a_snippet_that_would_not_work_is_refused_with_a_hint() {
    for (args, hint) in [
        (&["zaratn", "su"][..], "zaratan"),
        (&["zaratan", "qoss"], "`qos`"),
        (&["zaratan", "su", "cpu=4"], "`cpus`"),
        (&["zaratan", "su", "mem=lots"], "`mem` is wrong"),
        (&["zaratan", "su", "gpus"], "NAME=VALUE"),
        (&["zaratan", "su", "theme=pink"], "theme=dark"),
    ] {
        let run = embed(&[args, &["--for", "html"]].concat()).expect_status(2);
        assert_contains(&run.stderr, hint);
        assert_eq!(run.stdout, "");
    }
}
