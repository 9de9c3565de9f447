//! Sources that are too large, loop, or reach outside the site.

use crate::support::{Folder, assert_contains};

#[test]
fn a_page_that_is_too_large_or_not_text_is_refused_by_name() {
    let site = Folder::site(&[("content/index.md", "[a](huge.md) [b](latin.md)\n")]);
    std::fs::File::create(site.join("content/huge.md")).unwrap().set_len(9 << 20).unwrap();
    site.write("content/latin.md", b"caf\xe9\n");
    site.assert_findings(&["error … content/huge.md is larger than 8 MiB", "error … content/latin.md is not UTF-8"]);
}

#[test]
fn endless_templates_are_stopped() {
    let loops = |list: &str| format!("{{% for a in {list} %}}").repeat(3) + &"{% endfor %}".repeat(3);
    Folder::site(&[
        ("content/a.md", &loops("range(end=90000)")),
        ("content/b.md", &format!("{{% set all = range(end=90000) %}}{}", loops("all"))),
        ("content/c.md", "{% component again() %}{{ <again /> }}{% endcomponent again %}{{ <again /> }}"),
        ("content/d.md", "--8<-- \"d.md\"\n"),
    ])
    .assert_findings(&[
        "error content/a.md:1 … 100000 numbers",
        "error content/b.md:1 … more than 32 MiB",
        "error content/c.md:1 … recursion",
        "error content/d.md:1 … includes itself",
    ]);
}

#[test]
fn deep_nesting_is_refused() {
    let deep = format!("{}1{}", "[".repeat(50_000), "]".repeat(50_000));
    let site = Folder::with(&[
        ("clusterbook.toml", &format!("schema = 1\nextra = {deep}\n")),
        ("content/a.md", &format!("---\nextra: {deep}\n---\n")),
        (&format!("content/{}b.md", "a/".repeat(40)), "B"),
    ]);
    site.assert_findings(&["error … 32 folders deep", "error clusterbook.toml:2", "error content/a.md:2"]);
}

#[test]
fn an_include_cannot_leave_the_site() {
    let folder = Folder::with(&[("secret.txt", "hunter2"), ("site/clusterbook.toml", "schema = 1\n")]);
    for path in ["../secret.txt", "../../secret.txt", folder.join("secret.txt").to_str().unwrap()] {
        folder.write("site/content/index.md", format!("--8<-- \"{path}\"\n"));
        assert_contains(&folder.run(&["build", "site"]).expect_status(1).stderr, "site/content/index.md:1");
        assert!(!folder.join("site/public").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_name_with_a_line_break_is_left_out() {
    Folder::site(&[("content/a\nb.md", "A")]).assert_findings(&["warning … has a line break"]);
}

#[cfg(unix)]
mod symlinks {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_linked_page_is_rendered_and_editors_leavings_are_ignored() {
        let site = Folder::site(&[("NEWS.md", "# News\n"), ("content/a.md~", "old"), ("content/#a.md#", "old")]);
        symlink("../NEWS.md", site.join("content/news.md")).unwrap();
        symlink("nobody@host.123", site.join("content/.#a.md")).unwrap();
        site.assert_findings(&[]);
        let site = site.built();
        assert_contains(&site.article("news/"), "News");
        assert!(site.files_in("public").keys().all(|path| !path.contains("a.md")));
    }

    #[test]
    fn a_loop_or_a_dangling_link_is_reported() {
        let site = Folder::site(&[("content/a/index.md", "A")]);
        symlink("..", site.join("content/a/loop")).unwrap();
        site.assert_findings(&["error … content/a/loop links to a folder that holds it"]);
        std::fs::remove_file(site.join("content/a/loop")).unwrap();
        symlink("nowhere.md", site.join("content/b.md")).unwrap();
        site.assert_findings(&["error … cannot read content/b.md"]);
    }

    #[test]
    fn a_link_that_leaves_the_site_is_reported_and_nothing_is_published() {
        let outside = Folder::with(&[("secret.md", "hunter2")]);
        for (link, target) in
            [("content/a.md", "secret.md"), ("content/a", ""), ("static", ""), ("part.md", "secret.md")]
        {
            let site = Folder::site(&[("content/index.md", if link == "part.md" { "--8<-- \"part.md\"" } else { "" })]);
            symlink(outside.join(target), site.join(link)).unwrap();
            assert_contains(&site.run(&["build"]).expect_status(1).stderr, "leads outside the site");
            assert!(!site.join("public").exists());
        }
    }
}
