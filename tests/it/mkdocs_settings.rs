//! The settings of `mkdocs.yml` that change how a project is built, and those that are only named.

use crate::mkdocs::{project, sidebar};
use crate::support::{Folder, assert_contains, assert_lacks};

#[test]
fn a_module_is_loaded_as_one() {
    let settings = "extra_javascript: [a.mjs, {path: b.js, type: module}, c.js]\n";
    let site = project(settings, &[("docs/a.mjs", ""), ("docs/b.js", ""), ("docs/c.js", "")]).built();
    for tag in ["type=\"module\" src=\"./a.mjs\"", "type=\"module\" src=\"./b.js\"", "defer src=\"./c.js\""] {
        assert_contains(&site.read("public/index.html"), tag);
    }
}

/// Each status is that of `mkdocs build`.
#[test]
fn strict_stops_at_what_mkdocs_warns_of_and_at_nothing_else() {
    for (settings, page, status) in [
        ("", "[a](gone.md)", 1),
        ("", "![a](gone.png)", 1),
        ("nav: [index.md, gone.md]\n", "", 1),
        ("extra_ccs: []\n", "", 1),
        ("plugins: [{redirects: {redirect_maps: {x.md: gone.md}}}]\n", "", 1),
        ("validation: {anchors: warn}\n", "[a](index.md#gone)", 1),
        ("validation: {links: {unrecognized_links: warn}}\n", "[a](gone/)", 1),
        ("", "[a](index.md#gone) [b](gone/) <a href=\"gone.md\">c</a>", 0),
        ("validation: {links: {not_found: info}}\n", "[a](gone.md)", 0),
        ("site_author: Us\nextra_css: [gone.css]\n", "", 0),
    ] {
        let run = |strict| project(&format!("strict: {strict}\n{settings}"), &[("docs/a.md", page)]).run(&["build"]);
        assert_eq!((run(false).status, run(true).status), (0, status), "{settings}{page}");
    }
}

/// What is published is what `mkdocs build` publishes, and `.htaccess`.
#[test]
fn exclude_docs_can_bring_files_back() {
    let settings = "exclude_docs: |\n  !.assets\n  !/templates/\n  *.tmp\n  !keep/\n  drafts/\n  !drafts/done.md\n";
    let files = [
        (".assets/a.css", true),
        (".env", false),
        (".git/config", false),
        (".assets/.secret", false),
        (".htaccess", true),
        ("templates/a.txt", true),
        ("keep/a.tmp", false),
        ("keep/.secret", false),
        ("drafts/a.md", false),
        ("drafts/done.md", true),
    ];
    let site = project(settings, &[]);
    files.iter().for_each(|(path, _)| site.write(&format!("docs/{path}"), "x"));
    let site = site.built();
    assert_eq!(files.map(|(path, _)| (path, site.join("public").join(path).exists())), files);
}

#[test]
fn a_group_of_plugins_counts_only_when_it_is_enabled() {
    for (enabled, is_on) in [("enabled: true, ", true), ("enabled: !ENV UNSET_IN_THIS_TEST, ", false), ("", false)] {
        let site = project(&format!("plugins: [{{group: {{{enabled}plugins: [offline]}}}}]\n"), &[("docs/a.md", "A")]);
        site.assert_findings(&[]);
        assert_eq!(site.built().join("public/a.html").exists(), is_on, "{enabled}");
    }
}

#[test]
fn social_links_are_in_the_footer() {
    let settings = "extra:\n  social:\n    - {icon: a/github, link: 'https://github.com/a'}\n    \
                    - {icon: a/b, link: 'mailto:a@example.org', name: <Mail>}\n";
    let html = project(settings, &[]).built().read("public/index.html");
    assert_contains(&html, "<a href=\"https://github.com/a\" rel=\"me\">github.com</a>");
    assert_contains(&html, "<a href=\"mailto:a@example.org\" rel=\"me\">&lt;Mail&gt;</a>");
}

#[test]
fn a_second_config_file_builds_a_second_site() {
    let second = "INHERIT: mkdocs.yml\nsite_name: Ohjeet\ndocs_dir: fi\nsite_dir: site/fi\n";
    let nested = "site_name: Anvisningar\ndocs_dir: ../../fi\n";
    let site = project("", &[("mkdocs_fi.yml", second), ("config/sv/mkdocs.yml", nested), ("fi/index.md", "# Koti\n")]);
    let site = site.built();
    site.run(&["build", "-f", "mkdocs_fi.yml", "--deny", "warnings"]).expect_status(0);
    assert_contains(&site.read("site/fi/index.html"), "Koti · Ohjeet");
    assert_contains(&site.read("public/index.html"), "Home · Docs");

    site.run(&["build", "--config-file", "config/sv/mkdocs.yml", "--out", "sv"]).expect_status(0);
    assert_contains(&site.read("sv/index.html"), "Koti · Anvisningar");
    let elsewhere = Folder::with(&[]);
    elsewhere.run(&["check", site.join("mkdocs_fi.yml").to_str().unwrap()]).expect_status(0);
    elsewhere.run(&["check", site.path().to_str().unwrap(), "-f", "mkdocs_fi.yml"]).expect_status(0);
    assert_contains(&site.run(&["check", "-f", "mkdocs_de.yml"]).expect_status(1).stderr, "cannot read mkdocs_de.yml");
}

#[test]
fn each_ignored_setting_is_named_once() {
    let settings = "theme:\n  name: material\n  palette: {primary: red}\n  features: [navigation.tabs, navigation.expand]\n\
                    extra: {analytics: {provider: google}, own: 1}\nplugins: [{search: {lang: fi}}]\n\
                    markdown_extensions: [attr_list, md_in_html, {toc: {permalink: true, title: Here}}]\nrepo_name: a/b\n";
    let page = "---\nstatus: new\nicon: a/b\nown: 1\n---\n## A { data-search-exclude }\n\n\
                [B](index.md){ data-preview }\n\n<div class=\"annotate\">C</div>\n";
    project(settings, &[("docs/a.md", page), ("docs/b.md", page)]).assert_findings(&[
        "warning docs/a.md:2 … `status`",
        "warning docs/a.md:3 … `icon`",
        "warning docs/a.md:6 … `data-search-exclude`",
        "warning docs/a.md:8 … `data-preview`",
        "warning docs/a.md:10 … `annotate`",
        "warning mkdocs.yml:4 … `theme.palette`",
        "warning mkdocs.yml:5 … `navigation.expand`",
        "warning mkdocs.yml:6 … `extra.analytics`",
        "warning mkdocs.yml:7 … `lang` of `search`",
        "warning mkdocs.yml:8 … `title` of `toc`",
        "warning mkdocs.yml:9 … `repo_name`",
    ]);
}

#[test]
fn an_anchor_in_nav_leads_to_its_section_and_is_checked() {
    let settings = "nav: [index.md, {Limits: 'a b.md#limits'}, {Gone: 'a b.md#limit'}, 'b.md#x']\n";
    let site = project(settings, &[("docs/a b.md", "# A\n\n## Limits\n")]);
    site.assert_findings(&["mkdocs.yml:2 broken-anchor … did you mean `limits`?", "mkdocs.yml:2 … no page `b.md#x`"]);
    assert_contains(&site.built().read("public/index.html"), "<a href=\"./a%20b/#limits\">Limits</a>");

    let files = [("docs/x/.pages", "nav: [{Limits: 'a.md#limits'}, a.md]\n"), ("docs/x/a.md", "# A\n\n## Limits\n")];
    let site = project("plugins: [awesome-pages]\n", &files).built();
    assert_eq!(sidebar(&site, "x/a/index.html"), ["Home", "X", "Limits", "A"]);
    assert_contains(&site.read("public/x/a/index.html"), "href=\"../../x/a/#limits\"");
}

#[test]
fn only_a_page_with_a_diagram_loads_mermaid() {
    let site = Folder::site(&[("content/index.md", "# Home\n\n`<p class=\"mermaid\">`\n")]).built();
    assert!(!site.join("public/mermaid").exists());
    site.write("content/a.md", "```mermaid\ngraph TD\n  A --> B\n```\n");
    site.assert_findings(&[]);
    let site = site.built();
    assert_contains(&site.read("public/a/index.html"), "mermaid/draw.js");
    assert_lacks(&site.read("public/index.html"), "mermaid/");
}
