//! What an author means to hide is in no file of the built site: no page, Markdown copy, list or search index.

use crate::mkdocs::project;
use crate::support::{Folder, assert_contains, assert_lacks, cluster_file};

const BODY: &str = "\n# Zzyzx\n\nzzyzx\n";

#[track_caller]
fn assert_unpublished(site: &Folder) -> String {
    let run = site.run(&["build"]).expect_status(0);
    for (path, bytes) in site.files_in("public") {
        assert!(!String::from_utf8_lossy(&bytes).to_lowercase().contains("zzyzx"), "{path}\n{}", run.stderr);
    }
    run.stderr
}

#[test]
fn a_draft_whose_front_matter_is_nearly_right_is_held_back_with_a_warning() {
    for front in [
        " ---\ndraft: true\n---\n",
        "---\ndraft = true\n---\n",
        "----\ntitle: A\ndraft: true\n----\n",
        "--\ndraft: yes\n--\n",
        "—\ndraft: true\n—\n",
        "--- yaml\ndraft: true\n---\n",
        "\u{a0}---\r\n  Draft: \"true\"\r\n---\r\n",
        "<!-- A note -->\n---\ndraft: true\n---\n",
        "# Zzyzx\n\n---\ndraft: true\n---\n",
        "title: A\ndraft: true\n---\n",
        "draft: true\n",
    ] {
        let site = Folder::site(&[("content/index.md", "[Soon](a.md)\n"), ("content/a.md", &format!("{front}{BODY}"))]);
        let warnings = assert_unpublished(&site);
        assert_contains(&warnings, "the page is held back as a draft");
        assert_contains(&warnings, "`a.md` leads to a file that is not published");
    }
}

#[test]
fn other_front_matter_that_is_nearly_right_is_warned_of_and_text_like_it_is_not() {
    Folder::site(&[("content/a.md", " ---\ntitle: A\n---\n")])
        .assert_findings(&["warning content/a.md:2 front-matter"]);
    for page in ["---\n\nA rule opens this page.\n", "# A\n\n```yaml\n---\ndraft: true\n---\n```\n", "- draft: true\n"]
    {
        Folder::site(&[("content/a.md", page)]).assert_findings(&[]);
    }
}

#[test]
fn a_draft_under_a_name_that_is_no_pages_is_held_back_with_a_warning() {
    for name in ["a.md.bak", "a.md.orig", "a.mdx"] {
        let draft = format!("---\ndraft: true\n---\n{BODY}");
        let site = Folder::site(&[(&format!("content/{name}"), &draft), ("content/b.mdx", "A download")]);
        assert_contains(&assert_unpublished(&site), &format!("content/{name}:2"));
        assert!(site.join("public/b.mdx").exists());
    }
}

#[test]
fn a_blogs_drafts_are_left_out() {
    let post = |front: &str| format!("---\n{front}\n---\n{BODY}");
    for (plugins, front) in [
        ("[blog]", "date: 2026-01-09\ndraft: true"),
        ("[material/blog, awesome-pages, autorefs]", "date: {created: 2026-01-09}\ndraft: yes"),
        ("[blog]", "title: a: b\ndraft: true"),
        ("[{blog: {draft_if_future_date: true}}]", "date: 2999-01-01"),
        ("[{group: {enabled: true, plugins: [blog]}}]", "draft: true"),
    ] {
        assert_unpublished(&project(&format!("plugins: {plugins}\n"), &[("docs/blog/posts/a.md", &post(front))]));
    }
    let (draft, done) = (post("date: 2026-01-09"), "---\ndate: 2026-01-09\ndraft: false\n---\n# Done\n");
    let files =
        [("docs/news/x/.meta.yml", "draft: true\n"), ("docs/news/x/y/a.md", &draft), ("docs/news/x/b.md", done)];
    let site = project("plugins: [meta, {blog: {post_dir: news}}]\n", &files);
    assert_unpublished(&site);
    assert_contains(&site.article("news/x/b/"), "Done");
}

#[test]
fn a_draft_that_mkdocs_publishes_is_published_with_a_warning() {
    let site = project("", &[("docs/a.md", "---\ndraft: true\n---\n# A\n")]);
    site.assert_findings(&["warning docs/a.md:2 … this page is published … `draft_docs`"]);
}

#[test]
fn a_page_under_encryptcontent_is_left_out() {
    let open = ("docs/index.md", "---\npassword: ''\n---\n# Open\n");
    for (options, front) in [
        ("{}", "---\npassword: zzyzx\n---\n"),
        ("{}", "password: zzyzx\n"),
        ("{}", "---\n\"password\": [zzyzx\n---\n"),
        ("{password_inventory: {staff: zzyzx}}", "---\nlevel: staff\n---\n"),
        ("{}", "---\nuse_secret: NAME\n---\n"),
        ("{global_password: zzyzx}", ""),
        ("{global_password: !ENV UNSET_IN_THIS_TEST}", ""),
        ("{password_inventory: {_global: zzyzx}}", ""),
        ("{password_file: missing.yml}", ""),
    ] {
        let settings =
            format!("plugins: [{{encryptcontent: {options}}}]\nnav: [index.md, {{Staff: [{{Zzyzx: a.md}}]}}]\n");
        let site = project(&settings, &[open, ("docs/a.md", &format!("{front}{BODY}"))]);
        assert_contains(&assert_unpublished(&site), "this page needs a password, so it is left out");
        assert_contains(&site.article(""), "Open");
    }
    let site = project("plugins: [{encryptcontent: {global_password: zzyzx}}]\n", &[("docs/index.md", BODY)]);
    assert_unpublished(&site);
}

#[test]
fn a_misnamed_cluster_file_is_warned_of_and_not_published() {
    let text = cluster_file("Zzyzx");
    for name in ["Cluster.toml", "cluster.toml.txt", "clutser.toml", "cluster (1).toml", "oak.toml", "a/cluster.toml"] {
        let site = Folder::site(&[("content/index.md", "# Home\n"), (&format!("content/oak/{name}"), &text)]);
        assert_contains(&assert_unpublished(&site), &format!("content/oak/{name} is neither read"));
    }
    project("", &[("Cluster.toml", &text)]).assert_findings(&["warning … Cluster.toml is neither read"]);
    let downloads = [("content/cluster.yaml", "Region: eu\n"), ("content/cluster-config.toml", "workers = 4\n")];
    let site = Folder::site(&downloads).built();
    assert!(site.join("public/cluster.yaml").exists() && site.join("public/cluster-config.toml").exists());
}

#[test]
fn a_redirect_replaces_a_retired_page_as_in_mkdocs() {
    let settings = "site_url: https://example.org/\nplugins: [{redirects: {redirect_maps: {old.md: new.md}}}]\n";
    let site = project(settings, &[("docs/old.md", BODY), ("docs/new.md", "# New\n\n[Before](old.md)\n")]);
    assert_eq!(assert_unpublished(&site), "");
    assert_contains(&site.read("public/old/index.html"), "url=../new/");
    assert_contains(&site.article("new/"), "href=\"../old/\"");
    assert_lacks(&site.read("public/sitemap.xml"), "old");

    // A page is not given up for a redirect that leads nowhere, or back to it.
    for new in ["gone.md", "a.md"] {
        let settings = format!("plugins: [{{redirects: {{redirect_maps: {{a.md: {new}}}}}}}]\n");
        let site = project(&settings, &[("docs/a.md", "# Kept\n")]);
        site.assert_findings(&["warning mkdocs.yml:2 redirect"]);
        assert_contains(&site.built().article("a/"), "Kept");
    }
}
