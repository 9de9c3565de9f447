//! `clusterbook init`, and the guide that a cluster file gives by itself.

use crate::support::{Folder, assert_contains, cluster_file, root};

#[test]
fn a_new_site_passes_its_checks_and_builds() {
    let folder = Folder::with(&[]);
    folder.run(&["init", "new site"]).expect_status(0);
    folder.run(&["check", "new site", "--deny", "warnings"]).expect_status(0);
    folder.run(&["build", "new site"]).expect_status(0);
    assert_contains(&folder.read("new site/public/index.html"), "href=\"example/\"");
    for workflow in [".github/workflows/pages.yml", ".gitlab-ci.yml"] {
        assert_contains(&folder.read(&format!("new site/{workflow}")), "SITE: \".\"\n");
    }
}

/// `tests/installation/workflows.py` runs the workflows.
#[test]
fn in_a_repository_the_workflows_go_to_its_root_and_spare_its_own() {
    let folder = Folder::with(&[(".git", "gitdir: elsewhere"), (".gitlab-ci.yml", "mine"), ("docs/a.txt", "")]);
    let run = crate::support::run_in(&folder.join("docs"), &["init", "a: $b"]).expect_status(0);
    assert_contains(&folder.read(".github/workflows/pages.yml"), "SITE: \"./docs/a: $b\"\n");
    assert!(!folder.join("docs/a: $b/.github").exists());
    assert_eq!(folder.read(".gitlab-ci.yml"), "mine");
    assert_contains(&folder.read("docs/a: $b/gitlab-pages.yml"), "SITE: \"./docs/a: $$b\"\n");
    assert_contains(&run.stdout, "gitlab-pages.yml\n      To publish the site, copy its jobs into");
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::with(&[("content/index.md", "Mine"), (".gitignore", "mine")]);
    assert_contains(&folder.run(&["init", "."]).expect_status(0).stdout, "Kept");
    assert_eq!([folder.read("content/index.md"), folder.read(".gitignore")], ["Mine", "mine"]);
    assert_contains(&folder.run(&["init", "."]).expect_status(1).stderr, "clusterbook.toml exists already");
}

#[test]
fn a_cluster_file_alone_gives_a_guide_in_an_empty_folder_or_a_new_site() {
    let started = Folder::with(&[]);
    started.run(&["init", "."]).expect_status(0);
    std::fs::remove_dir_all(started.join("content/example")).unwrap();
    for site in [Folder::with(&[]), started] {
        site.write("content/oak/cluster.toml", cluster_file("Oak"));
        site.assert_findings(&[]);
        let site = site.built();
        assert_contains(&site.article(""), "href=\"oak/\">Oak<");
        let guide: Vec<String> = site.files_in("public/oak").into_values().flat_map(String::from_utf8).collect();
        assert!(guide.iter().any(|page| page.contains("<table") && page.contains("main")));
    }
}

#[test]
fn a_new_site_with_an_imported_cluster_is_a_whole_guide() {
    let site = Folder::with(&[]);
    site.run(&["init", "."]).expect_status(0);
    let dump = root().join("tests/fixtures/slurm/zaratan");
    site.run(&["import", "slurm", dump.to_str().unwrap(), "--id", "ours"]).expect_status(0);
    std::fs::remove_dir_all(site.join("content/example")).unwrap();
    site.run(&["build", "--deny", "warnings"]).expect_status(0);
    assert_contains(&site.article(""), "href=\"ours/\"");
    assert_contains(&site.article("ours/first-job/"), "#SBATCH");
    assert_contains(&site.article("ours/queues/"), "data-calculator=\"qos\"");
    assert_contains(&site.article("ours/queues/"), "bigmem");
    assert_contains(&site.article("ours/cost/"), "data-calculator=\"su\"");
}

#[test]
fn a_guide_needs_no_index_page_and_the_site_no_home_page() {
    let site = Folder::site(&[("content/oak/cluster.toml", &cluster_file("Oak")), ("content/oak/jobs.md", "# Jobs\n")]);
    assert_contains(&site.built().read("public/index.html"), "oak/jobs/\">Oak<");
}
