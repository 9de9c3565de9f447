//! Projects written for MkDocs. `tests/mkdocs/compare.py` holds the sites in `tests/mkdocs/sites` against MkDocs itself.

use std::path::Path;

use crate::support::{
    Folder, archer2_corpus, assert_contains, assert_lacks, between, cluster_file, clusterbook, root, run_in,
};

pub fn project(settings: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[&[("docs/index.md", "# Home\n")], files].concat());
    folder.write("mkdocs.yml", format!("site_name: Docs\n{settings}"));
    folder
}

/// Builds a project that lies elsewhere into `public` of a new folder.
fn built(site: &Path) -> Folder {
    let out = Folder::with(&[]);
    run_in(site, &["build", "--out", out.join("public").to_str().unwrap()]).expect_status(0);
    out
}

fn sample(name: &str) -> Folder {
    built(&root().join("tests/mkdocs/sites").join(name))
}

/// The titles in the sidebar of a built page.
pub fn sidebar(site: &Folder, file: &str) -> Vec<String> {
    let html = site.read(&format!("public/{file}"));
    let (_, list) = between(&html, "<nav class=\"sidebar\"", "</nav>").split_once("<ul>").unwrap();
    let texts = list.split('>').map(|part| part.split('<').next().unwrap().trim());
    texts.filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

#[test]
fn both_tables_of_contents_list_the_levels_of_toc_depth() {
    let page = "# One\n\n[TOC]\n\n## Two\n\n### Three\n\n#### Four\n";
    for (depth, listed) in [("2", [true, false, false]), ("3-4", [false, true, true])] {
        let settings = format!("markdown_extensions:\n  - toc:\n      toc_depth: {depth}\n");
        let html = project(&settings, &[("docs/a.md", page)]).built().read("public/a/index.html");
        for (title, is_listed) in ["Two", "Three", "Four"].into_iter().zip(listed) {
            let links = html.matches(&format!("\">{title}</a>")).count();
            assert!(if is_listed { links >= 2 } else { links == 0 }, "{title} at {depth}: {links}");
        }
    }
}

#[test]
fn settings_are_inherited_and_python_tags_and_repeated_keys_are_taken() {
    let site = sample("material");
    let home = site.read("public/index.html");
    for part in [
        "Example &amp; Co",
        "brand/logo.svg",
        "brand/colours.css",
        "{{ name }} and {% raw %}",
        "href=\"jobs/#ref-limits\"",
    ] {
        assert_contains(&home, part);
    }
    assert_eq!(sidebar(&site, "jobs/index.html"), ["Home", "Jobs", "Größe &amp; more", "No title", "Status"]);
    assert_contains(&site.article("jobs/"), "id=\"limits--costs-batch-job\"");
    assert_contains(&site.read("public/old/queues/index.html"), "url=../../jobs/#limits--costs");
    for (path, is_published) in
        [("keep.tmp", true), ("a.tmp", false), ("private", false), ("draft", false), ("unlisted", true)]
    {
        assert_eq!(site.join("public").join(path).exists(), is_published, "{path}");
    }
}

#[test]
fn lines_in_quotes_and_brackets_need_no_indentation() {
    let site = project("copyright: 'The\ncentre'\nextra:\n  list: [\n1, # one\n2\n]\n", &[]).built();
    assert_contains(&site.read("public/index.html"), "The centre");
}

#[test]
fn other_lines_need_their_indentation() {
    let site = project("copyright:\n  'The\ncentre'\nextra: {\n'a': 1,\n'b': [\n]\n}\n", &[]).built();
    assert_contains(&site.read("public/index.html"), "The centre");
    for settings in ["copyright: The\ncentre\nextra: {}\n", "copyright:\n'The centre'\nextra: {}\n"] {
        project(settings, &[]).assert_findings(&["error mkdocs.yml: … not valid YAML"]);
    }
}

#[test]
fn the_environment_fills_in_settings() {
    let site = project("copyright: !ENV [UNSET_IN_THIS_TEST, OWNER, Nobody]\n", &[]);
    assert!(clusterbook(site.path()).env("OWNER", "The centre").arg("build").output().unwrap().status.success());
    assert_contains(&site.read("public/index.html"), "The centre");
}

#[test]
fn each_plugin_for_the_sidebar_arranges_it() {
    let pages = ["Using Example", "Zebra first", "User guide", "B", "A", "Only", "News", "Elsewhere"];
    assert_eq!(sidebar(&sample("macros"), "guide/a.html"), pages);
    let nav = ["Start", "B9", "B10", "Data transfer", "Last", "Batch", "Why"];
    assert_eq!(sidebar(&sample("awesome-nav"), "FAQs/why/index.html"), nav);
    let literate = ["Home", "Access", "Software", "Z", "A", "Storage", "The rest"];
    assert_eq!(sidebar(&sample("literate-nav"), "software/a/index.html"), literate);

    let files = [("docs/a/x.md", "# X\n"), ("docs/a/y.md", "# Y\n"), ("docs/b.md", "# B\n")];
    let site =
        project("plugins: [awesome-pages]\nnav: [index.md, ..., {Flat: ['... | flat | a/*']}]\n", &files).built();
    assert_eq!(sidebar(&site, "a/x/index.html"), ["Home", "B", "Flat", "X", "Y"]);
}

#[test]
fn the_edit_link_is_made_as_mkdocs_makes_it() {
    for (settings, link) in [
        ("repo_url: https://github.com/a/b\n", "https://github.com/a/b/edit/master/docs/index.md"),
        (
            "repo_url: https://git.example/a/\nedit_uri: -/edit/main/docs\n",
            "https://git.example/a/-/edit/main/docs/index.md",
        ),
        ("edit_uri: https://git.example/edit/\n", "https://git.example/edit/index.md"),
        ("repo_url: https://git.example/a\nedit_uri_template: 'src/{path}'\n", "https://git.example/a/src/index.md"),
    ] {
        assert_contains(&project(settings, &[]).built().read("public/index.html"), &format!("href=\"{link}\""));
    }
    let site = project("repo_url: https://github.com/a/b\nedit_uri: ''\n", &[]).built();
    assert_lacks(&site.read("public/index.html"), "Edit this page");
}

#[test]
fn the_address_of_a_blog_post_leads_to_it() {
    let post = "---\ndate: 2026-01-09\n---\n\n# New GPUs: H100\n";
    let site = project("plugins: [blog]\n", &[("docs/blog/posts/gpus.md", post)]).built();
    assert_contains(&site.read("public/blog/2026/01/09/new-gpus-h100/index.html"), "url=../../../../posts/gpus/");
}

#[test]
fn what_mkdocs_lets_pass_is_a_warning() {
    let site = project(
        "nav: [index.md, gone.md]\n",
        &[("docs/a.md", "[a](indx.md) [b](index.md#no) ![c](c.png) [d](/other/)\n")],
    );
    site.assert_findings(&[
        "warning docs/a.md:1 … `indx.md` leads to no page … index.md",
        "warning docs/a.md:1 broken-anchor",
        "warning docs/a.md:1 … `c.png`",
        "warning mkdocs.yml:2 … there is no page `gone.md`",
    ]);
    site.built();
}

#[test]
fn each_missing_plugin_and_syntax_is_named_once() {
    let settings = "plugins: [search, tags, {blog: {enabled: false}}]\nhooks: [a.py]\n\
                    markdown_extensions: [wikilinks, pymdownx.emoji]\n";
    let page = "[[Page]] :material-rocket: starts\n\n::: module.name\n";
    let site = project(settings, &[("docs/a.md", page), ("docs/b.md", page)]);
    site.assert_findings(&[
        "a.md:1 … icons",
        "a.md:3 … `:::`",
        "yml:2 … plugin `tags`",
        "yml:3 … `a.py`",
        "yml:4 … `wikilinks`",
    ]);
    assert_contains(&site.built().article("b/"), "[[Page]]");
}

#[test]
fn nothing_outside_the_site_is_published() {
    let outer = Folder::with(&[
        ("secret.txt", "SECRET"),
        (
            "site/mkdocs.yml",
            "site_name: Docs\nplugins: [include-markdown, macros]\nmarkdown_extensions: [pymdownx.snippets]\n",
        ),
    ]);
    let secret = outer.join("secret.txt").display().to_string();
    let page = format!(
        "--8<-- \"../secret.txt\"\n\n--8<-- \"{secret}\"\n\n--8<-- \"docs/link.txt\"\n\n\
         {{% include-markdown \"../../secret.txt\" %}}\n\n{{%- include \"../../secret.txt\" %}}\n"
    );
    outer.write("site/docs/index.md", page);
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, outer.join("site/docs/link.txt")).unwrap();
    let run = outer.run(&["build", "site"]).expect_status(0);
    assert_eq!(run.stderr.matches("cannot include").count(), 4, "{}", run.stderr);
    for (name, bytes) in outer.files_in("site/public") {
        assert!(!String::from_utf8_lossy(&bytes).contains("SECRET"), "{name}");
    }
}

#[test]
fn a_mistake_in_the_settings_is_shown_at_its_line() {
    for (settings, finding) in [
        ("nav:\n  - a: b: c\n", "error mkdocs.yml:3 yaml"),
        ("docs_dir: pages\n", "error mkdocs.yml:2 … no folder `pages`"),
        ("docs_dir: ../docs\n", "error mkdocs.yml:2 outside-site"),
        ("INHERIT: mkdocs.yml\n", "error mkdocs.yml:2 … circle"),
        ("INHERIT: base.yml\n", "error mkdocs.yml:2 … cannot read base.yml"),
        ("use_directory_urls: maybe\n", "error mkdocs.yml:2 … true or false"),
        ("site_author:\u{a0}Us\n", "error mkdocs.yml:2 … no-break space"),
        ("extra_ccs: [a.css]\n", "warning mkdocs.yml:2 … did you mean `extra_css`"),
        ("site_url: example.org\n", "warning mkdocs.yml:2 … `site_url` is ignored"),
    ] {
        project(settings, &[]).assert_findings(&[finding]);
    }
    Folder::with(&[("mkdocs.yml", "")]).assert_findings(&["error … holds no settings"]);
}

#[test]
fn a_macro_that_needs_python_stays_as_typed_and_the_rest_of_its_page_is_expanded() {
    let page = "{{ table(a) }} on {{ hpc }}\n\n{{ table(b) }} {{ missing }}\n\n{% for n in [1, 2] %}\n{{ n }}\n{% endfor %}\n\n[x](x.md)\n";
    let site = project("plugins: [macros]\nextra: {hpc: Example}\n", &[("docs/a.md", page)]);
    site.assert_findings(&["a.md:1 … table", "a.md:3 … `missing`", "a.md:9 … `x.md`"]);
    let article = site.built().article("a/");
    assert_contains(&article, "{{ table(a) }} on Example");
    assert_contains(&article, "{{ table(b) }} {{ missing }}");
    assert_contains(&article, "<p>2</p>");
}

#[test]
fn endless_includes_macros_and_aliases_are_refused() {
    let aliases: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    project(&format!("a0: &a0 x\n{aliases}"), &[]).assert_findings(&["error mkdocs.yml … limit"]);
    let twice = "{% include-markdown \"./a.md\" %}\n{% include-markdown \"./a.md\" %}\n";
    project("plugins: [include-markdown]\n", &[("docs/a.md", twice)]).assert_findings(&["error docs/a.md:1 limit"]);
    let loops = format!(
        "{{% for a in range(9999) %}}{{% for b in range(9999) %}}{}{{% endfor %}}{{% endfor %}}",
        "x".repeat(999)
    );
    project("plugins: [macros]\n", &[("docs/a.md", &loops)]).assert_findings(&["error docs/a.md … limit"]);
}

#[test]
fn one_cluster_file_brings_facts_checked_examples_and_calculators() {
    let opted_in = "---\ntemplates: true\n---\n# Queues\n\nUp to {{ fact(of=\"partitions.main.max_time\") }}.\n\n\
                    {{ calculator(name=\"qos\") }}\n";
    let script = "```bash\n#!/bin/bash\n#SBATCH --partition=main\n#SBATCH --time=12:00:00\n```\n\n{{ as typed }}\n";
    let files = [("cluster.toml", &*cluster_file("Big Iron")), ("docs/queues.md", opted_in), ("docs/job.md", script)];
    let site = project("nav: [index.md, queues.md, job.md]\n", &files).built();
    assert_contains(&site.article("queues/"), "1 day");
    assert_contains(&site.article("queues/"), "cb-calc");
    assert_contains(&site.article("job/"), "{{ as typed }}");
    assert_eq!(sidebar(&site, "index.html"), ["Home", "Queues", "Job", "Big Iron"]);
    assert!(site.join("public/embed/v1/big-iron/qos.html").exists());

    site.write("cluster.toml", cluster_file("Big Iron").replace("1-00:00:00", "6:00:00"));
    site.assert_findings(&["error docs/job.md:4"]);
}

/// The figures are those of `mkdocs build` with Material on the ARCHER2 User Documentation.
#[test]
fn the_archer2_site_has_as_many_of_everything_as_under_mkdocs() {
    let Some(corpus) = archer2_corpus() else { return };
    let files = built(&corpus).files_in("public");
    let pages = files.iter().filter(|(name, _)| name.ends_with("index.html"));
    let articles: Vec<String> =
        pages.map(|(_, html)| between(str::from_utf8(html).unwrap(), "<article", "</article>").to_owned()).collect();
    let count = |parts: &[&str]| {
        parts.iter().flat_map(|part| articles.iter().map(move |html| html.matches(part).count())).sum::<usize>()
    };
    assert_eq!(articles.len(), 138);
    assert_eq!(count(&["class=\"headerlink\""]), 1034);
    assert_eq!(count(&["<div class=\"admonition ", "<details"]), 324);
    assert_eq!(count(&["name=\"__tabbed_"]), 89);
    assert_eq!(count(&["<table"]), 52);
    assert_eq!(count(&["<pre"]), 750);
}
