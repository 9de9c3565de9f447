//! Which cluster an example is held to. `check` and `lint` must agree on it.

use super::{ALPHA, docs, last_line, places};
use crate::support::{Folder, assert_contains};

const LONG: &str = "```bash\nsalloc -t 120\n```\n";

fn tabs(tabs: &[(&str, &str)]) -> String {
    tabs.iter().map(|(label, code)| format!("=== \"{label}\"\n\n    ```\n    {code}\n    ```\n\n")).collect()
}

/// Asserts that both commands give one finding with these words, or none if there are none.
#[track_caller]
fn assert_finding(settings: &str, path: &str, page: &str, words: &str) {
    let folder = docs(settings, &[(&format!("content/{path}"), page)]);
    for command in [&["check", "--json"][..], &["lint", "content", "--json"]] {
        let report = folder.run(command).json();
        let found = report["diagnostics"].as_array().unwrap();
        assert_eq!(found.len(), usize::from(!words.is_empty()), "{command:?} on {page}: {found:#?}");
        found.iter().for_each(|found| assert_contains(found["message"].as_str().unwrap(), words));
    }
}

#[test]
fn a_finding_says_which_cluster_was_used_and_why() {
    let block = |code| format!("```\n{code}\n```\n");
    for (path, page, why) in [
        (
            "a.md",
            tabs(&[("Alpha", "salloc -t 120"), ("Beta (MPI)", "salloc -t 120")]),
            "the tab is labelled \"Beta (MPI)\"",
        ),
        ("a.md", format!("# Alpha\n\n## On Beta\n\n### MPI\n\n{LONG}"), "the heading is \"On Beta\""),
        ("a.md", "!!! example \"On Beta\"\n    ```\n    salloc -t 120\n    ```\n".into(), "the caption is \"On Beta\""),
        ("a.md", format!("---\ncluster: beta\n---\n# Alpha's sister\n\n{LONG}"), "the front matter names it"),
        ("a.md", format!("---\ntitle: Using Beta\n---\n{LONG}"), "the page's title is \"Using Beta\""),
        ("a.md", format!("# Using Beta\n\n{LONG}"), "the page's title is \"Using Beta\""),
        ("apps/gromacs-beta.md", LONG.into(), "the page's path names it"),
        ("a.md", block("[me@beta-login2 ~]$ salloc -t 120"), "the prompt has the host `beta-login2`"),
        ("alpha.md", block("(env) me@beta01:~> ls\n$ salloc -t 120"), "the prompt has the host `beta01`"),
        ("a.md", block("salloc -p tiny -t 120"), "no other cluster has the partition `tiny`"),
        ("a.md", block("salloc -M beta -t 120"), "`--clusters` names it"),
        ("a.md", format!("<!-- clusterbook: cluster=beta -->\n\n{LONG}"), "the block's mark names it"),
    ] {
        assert_finding("", path, &page, &format!("(judged on Beta, because {why})"));
    }
    assert_finding("", "a.md", &block("me@gate2:~$ salloc -t 3-0"), "judged on Alpha, because the prompt");
}

#[test]
fn settings_give_aliases_and_map_paths() {
    assert_finding("aliases.beta = [\"Big Iron\"]", "a.md", &format!("## On big-iron\n\n{LONG}"), "judged on Beta");
    let paths = "paths = { apps = \"alpha\", \"apps/g*\" = \"beta\" }";
    assert_finding(paths, "apps/gpu/a.md", LONG, "`check.paths` maps `apps/g*` to it");
    assert_finding(paths, "apps/beta.md", LONG, "");
    let wrong = docs("aliases.bta = [\"B\"]\npaths.old = \"gamma\"", &[("content/a.md", "")]);
    assert_eq!(
        places(&wrong, &["check"]),
        ["clusterbook.toml:4 unknown-cluster", "clusterbook.toml:5 unknown-cluster"]
    );
    assert_contains(&wrong.run(&["lint", "."]).expect_status(1).stderr, "no cluster `bta`");
}

#[test]
fn an_example_with_no_cluster_fails_only_if_none_takes_it() {
    assert_finding("", "a.md", LONG, "");
    assert_finding("", "a.md", &LONG.replace("120", "3-0"), "judged on Alpha and Beta, and none takes it");
    assert_finding("", "a.md", &LONG.replace("-t 120", "-p retired"), "no partition `retired`");
}

#[test]
fn a_name_that_may_not_be_meant_raises_no_alarm() {
    for page in [
        "## On Beta\n\n## Others",
        "## Moving from Beta",
        "## Alpha and Beta",
        "# Beta\n\nOn Alpha, run:",
        "## Betamax",
    ] {
        assert_finding("", "a.md", &format!("{page}\n\n{LONG}"), "");
    }
}

#[test]
fn an_example_for_an_undescribed_cluster_is_skipped_but_spelled() {
    let job = "salloc -p huge -t 9-0";
    for (settings, page) in [
        ("", tabs(&[("Gamma", job), ("Beta", "ls")])),
        ("", format!("```\n{job} -M gamma\n```\n")),
        ("other_clusters = [\"Gamma\"]", format!("## On Gamma\n\n```\n{job}\n```\n")),
        ("other_clusters = [\"Gamma\"]", format!("Gamma is large.\n\n## Jobs\n\n```\n{job}\n```\n")),
        ("other_clusters = [\"Gamma\"]\npaths.content = \"Gamma\"", format!("```\n{job}\n```\n")),
    ] {
        assert_finding(settings, "a.md", &page, "");
        assert_finding(settings, "a.md", &page.replace("-p", "--tiem=5 -p"), "no option `--tiem`");
        let coverage = last_line(&docs(settings, &[("content/a.md", &page)]), &["check"]);
        assert_eq!(coverage, "1 example: 0 judged, 0 spelling only, 1 skipped");
    }
    assert_finding("", "a.md", &tabs(&[("Serial", "salloc -t 3-0"), ("Beta", "ls")]), "none takes it");
}

#[test]
fn a_cluster_that_other_pages_tabs_name_excuses_a_foreign_partition_but_no_slip() {
    let with_tabs = tabs(&[("Beta", "ls"), ("Gamma-G", "salloc -p huge")]);
    let page = "It is on Gamma too.\n\n## Jobs\n\n```\nsalloc -p huge\n```\n\n## More\n\n```\nsalloc -p tinny\n```\n";
    let folder = docs("", &[("content/a.md", &with_tabs), ("content/b.md", &with_tabs), ("content/c.md", page)]);
    for command in [&["check"][..], &["lint", "."]] {
        assert_eq!(places(&folder, command), ["content/c.md:12 unknown-partition"]);
    }
}

#[test]
fn a_site_that_built_gets_warnings_until_it_opts_in() {
    let repeated = "```\n#SBATCH --time=1:00:00\n#SBATCH --time=98-0\n```\n";
    let plugin = "```\nsalloc --uenv=gnu -t 3-0\n```\n";
    for (path, page) in [("beta.md", LONG), ("alpha/a.md", repeated), ("alpha/a.md", plugin)] {
        let folder =
            |strict| docs(&format!("{strict}\nextra_options = [\"uenv\"]"), &[(&format!("content/{path}"), page)]);
        assert_contains(&folder("").run(&["build"]).expect_status(0).stderr, "warning[over-time-limit]");
        folder("").run(&["lint", "."]).expect_status(1);
        folder("strict = true").run(&["build"]).expect_status(1);
    }
    let new = Folder::with(&[]);
    new.run(&["init", "."]).expect_status(0);
    new.write("content/example/a.md", repeated);
    new.assert_findings(&["error content/example/a.md:3 over-time-limit"]);
}

#[test]
fn a_wrapper_is_judged_with_the_options_that_it_implies() {
    let settings = "[check.wrappers.sinteractive]\nimplies = [\"-p wide\", \"--mem=1G\"]\n\
                    options = { --hours = \"--time=0-\", --cores = \"--cpus-per-task\", --shell = \"\" }";
    for (options, words) in [
        ("-t 120", "wide"),
        ("--shell zsh --cores 2 --hours 2", "wide"),
        ("-p main -t 120 --mem-per-cpu=1G", ""),
        ("--cores=many2", "`--cpus-per-task` takes"),
        ("--tiem=5", "no option `--tiem`"),
    ] {
        assert_finding(settings, "a.md", &format!("```\n$ sinteractive {options}\n```\n"), words);
    }
    let wrong = docs("wrappers.si.implies = [\"--partiton=wide\"]", &[]).run(&["check"]).expect_status(1);
    assert_contains(&wrong.stderr, "one option of srun");
}

#[test]
fn an_srun_after_an_earlier_blocks_salloc_is_a_step() {
    let page = |between| format!("## A\n\n```\nsalloc -t 5\n```\n\n{between}\n\n```\nsrun -p main -t 3-0 ./a\n```\n");
    assert_finding("", "a.md", &page("### Then"), "");
    assert_finding("", "a.md", &page("```\n$ exit\n```"), "none takes it");
    assert_finding("", "a.md", &page("## Without an allocation"), "none takes it");
}

#[test]
fn a_list_of_ways_to_write_an_option_is_no_fault() {
    let lists =
        "#SBATCH --<resource>=<amount>\n#SBATCH -o <file> or --output=<file>\n#SBATCH -p wide\nor\n#SBATCH -p main";
    assert_finding("", "a.md", &format!("```\n{lists}\n```\n"), "");
}

#[test]
fn a_built_in_guide_takes_no_address_that_the_site_uses_or_redirects() {
    let settings = "site_name: T\nplugins:\n- redirects:\n    redirect_maps:\n      alpha/queues.md: index.md\n";
    let site = Folder::with(&[
        ("mkdocs.yml", settings),
        ("cluster.toml", ALPHA),
        ("docs/index.md", "# Home\n"),
        ("docs/alpha.md", "# Our own\n"),
        ("docs/alpha/first-job/index.html", "Kept"),
    ]);
    site.assert_findings(&[]);
    let site = site.built();
    assert_contains(&site.read("public/alpha/queues/index.html"), "This page has moved");
    assert_contains(&site.article("alpha/"), "Our own");
    assert_eq!(site.read("public/alpha/first-job/index.html"), "Kept");
    assert_contains(&site.article("alpha/guide/first-job/"), "href=\"../queues/\"");
}

#[test]
fn a_calculator_in_a_page_without_templates_gets_a_warning() {
    let page = "`{{ calculator(name=\"su\") }}` gives\n\n{{ calculator(name=\"qos\") }}\n\n{{ other() }}\n";
    let site = Folder::with(&[("mkdocs.yml", "site_name: T\n"), ("cluster.toml", ALPHA), ("docs/index.md", page)]);
    site.assert_findings(&["warning docs/index.md:3 templates-off … `templates: true`"]);
    site.write("docs/index.md", format!("---\ntemplates: false\n---\n{page}"));
    site.assert_findings(&[]);
}
