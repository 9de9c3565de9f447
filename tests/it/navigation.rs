//! Sidebars, neighbours, the cluster switcher and the lists of pages.

use crate::support::{Folder, assert_contains, assert_lacks, between, cluster_file};

const SETTINGS: &str = r#"schema = 1
title = "Test site"
description = "Two trees"
clusters = ["oak", "elm"]
sections = ["Start", "Run"]
edit_url = "https://git.example.org/edit/main/content"
"#;

fn site() -> Folder {
    Folder::with(&[
        ("clusterbook.toml", SETTINGS),
        ("content/index.md", "# Welcome\n"),
        ("content/elm/cluster.toml", &cluster_file("Elm")),
        ("content/elm/index.md", "# Elm\n"),
        ("content/elm/queues.md", "---\ntopic: jobs\n---\n# Queues\n"),
        ("content/oak/cluster.toml", &cluster_file("Oak")),
        ("content/oak/index.md", "# Oak\n"),
        ("content/oak/jobs.md", "---\nsection: Run\norder: 1\n---\n# Jobs\n\nSubmit {{ 1 + 1 }} jobs.\n"),
        ("content/oak/login.md", "---\nsection: Start\norder: 3\nnav_title: Log in\n---\n# Logging in\n"),
        ("content/oak/tools/index.md", "---\nsection: Run\norder: 5\n---\n# Tools\n"),
        ("content/oak/tools/mpi.md", "# MPI\n"),
        ("content/_shared/account.md", "---\nsection: Start\norder: 2\ndescription: Who may ask\n---\n# Account\n"),
    ])
}

fn page(site: &Folder, url: &str) -> String {
    site.read(&format!("public/{url}index.html"))
}

/// The words of the sidebar, in order.
fn sidebar(html: &str) -> Vec<&str> {
    let list = between(html, "aria-label=\"Pages\"", "</nav>").split_once("<ul").unwrap().1;
    list.split('<').filter_map(|tag| Some(tag.split_once('>')?.1.trim())).filter(|text| !text.is_empty()).collect()
}

#[test]
fn the_sidebar_follows_sections_and_order_and_shows_only_the_open_branch() {
    let site = site().built();
    let closed = ["Oak", "Start", "Account", "Log in", "Run", "Jobs", "Tools"];
    assert_eq!(sidebar(&page(&site, "oak/jobs/")), closed);
    assert_eq!(sidebar(&page(&site, "oak/tools/mpi/")), [&closed[..], &["MPI"]].concat());
    assert_eq!(sidebar(&page(&site, "")), ["Welcome", "Clusters", "Oak", "Elm"]);
}

#[test]
fn neighbours_and_breadcrumbs_follow_the_sidebar_and_stay_in_the_cluster() {
    let site = site().built();
    let jobs = page(&site, "oak/jobs/");
    assert_contains(between(&jobs, "rel=\"prev\"", "</a>"), "../../oak/login/");
    assert_contains(between(&jobs, "rel=\"next\"", "</a>"), "../../oak/tools/");
    let last = page(&site, "oak/tools/mpi/");
    assert_lacks(&last, "rel=\"next\"");
    let crumbs = between(&last, "aria-label=\"Breadcrumbs\"", "</nav>");
    for crumb in ["\"../../../\">Home<", "\"../../../oak/\">Oak<", "\"../../../oak/tools/\">Tools<"] {
        assert_contains(crumbs, crumb);
    }
}

#[test]
fn the_switcher_stays_on_the_topic_where_the_other_cluster_has_it() {
    let site = site().built();
    for (from, to) in [("oak/account/", "elm/account/"), ("oak/jobs/", "elm/queues/"), ("oak/login/", "elm/")] {
        assert_contains(
            between(&page(&site, from), "class=\"switcher\"", "</details>"),
            &format!("\"../../{to}\">Elm<"),
        );
    }
}

#[test]
fn a_page_links_to_the_file_that_it_came_from_and_dates_its_data() {
    let site = site().built();
    assert_contains(&page(&site, "oak/jobs/"), "https://git.example.org/edit/main/content/oak/jobs.md");
    assert_contains(&page(&site, "oak/account/"), "https://git.example.org/edit/main/content/_shared/account.md");
    assert_contains(&page(&site, "oak/jobs/"), "2026-01-10");
}

#[test]
fn a_page_is_described_by_its_front_matter_or_its_first_words() {
    let site = site().built();
    assert_contains(&page(&site, "oak/account/"), "name=\"description\" content=\"Who may ask\"");
    assert_contains(&page(&site, "oak/jobs/"), "name=\"description\" content=\"Submit 2 jobs.\"");
}

#[test]
fn a_base_url_gives_canonical_links_a_sitemap_and_a_404_page_for_any_depth() {
    let site = site();
    site.run(&["build", "--base-url", "https://example.edu/~hpc/docs"]).expect_status(0);
    let address = "https://example.edu/~hpc/docs/oak/jobs/";
    assert_contains(&page(&site, "oak/jobs/"), &format!("rel=\"canonical\" href=\"{address}\""));
    let sitemap = site.read("public/sitemap.xml");
    assert_contains(&sitemap, &format!("<loc>{address}</loc>"));
    assert_eq!(sitemap.matches("<loc>").count(), 10);
    assert_contains(&site.read("public/404.html"), "href=\"/~hpc/docs/theme/theme.css?v=");
    site.run(&["build", "--base-url", "example.edu"]).expect_status(2);
}

#[test]
fn llms_txt_leads_to_each_pages_expanded_markdown() {
    let site = site().built();
    let llms = site.read("public/llms.txt");
    assert!(llms.starts_with("# Test site\n\n> Two trees\n"), "{llms}");
    assert_contains(&llms, "## Oak\n\n- [Oak](oak/index.md)\n- [Account](oak/account.md): Who may ask\n");
    assert_eq!(site.read("public/oak/jobs.md"), "# Jobs\n\nSubmit 2 jobs.\n");
}

#[test]
fn a_page_grows_little_with_the_pages_in_its_folder_or_its_groups() {
    for front in [|_| String::new(), |n: usize| format!("---\nsection: Group {}\n---\n", n / 100)] {
        let site = Folder::site(&[]);
        (0..1200).for_each(|n| site.write(&format!("content/p{n:04}.md"), format!("{}# P{n}\n", front(n))));
        let html = page(&site.built(), "p0700/");
        assert!(sidebar(&html).contains(&"P700") && sidebar(&html).len() < 120, "{:?}", sidebar(&html));
        assert_lacks(between(&html, "aria-label=\"Breadcrumbs\"", "</nav>"), "–");
        assert_contains(between(&html, "rel=\"next\"", "</a>"), "P701");
    }
}
