//! Front matter, templates and shared pages.

use crate::support::{Folder, assert_contains, assert_lacks, cluster_file};

fn two_clusters(files: &[(&str, &str)]) -> Folder {
    let site = Folder::site(files);
    site.write("clusterbook.toml", "schema = 1\ntitle = \"Test site\"\nbuiltin_pages = false\n");
    for (id, name) in [("elm", "Elm"), ("oak", "Oak")] {
        site.write(&format!("content/{id}/cluster.toml"), cluster_file(name));
        site.write(&format!("content/{id}/index.md"), "# {{ cluster.name }}\n");
    }
    site
}

#[test]
fn every_way_of_saving_a_page_gives_the_same_page() {
    let body = "# Quotas\n\nAsk for more.\n\n```\nls\n```\n";
    let yaml = format!("---\ntitle: Quotas\n---\n{body}");
    let spellings = [
        format!("\u{feff}{yaml}"),
        yaml.replace('\n', "\r\n"),
        yaml.replace('\n', "\r"),
        format!("---  \ntitle: Quotas\n--- \t\n{body}"),
        format!("\n{yaml}"),
        format!("---\n---\n{body}"),
        format!("+++\ntitle = \"Quotas\"\n+++\n{body}"),
        format!("+++\r\ntitle = \"Quotas\"\r\n+++\r\n{body}"),
        body.to_owned(),
        body.trim_end().to_owned(),
    ];
    let page = |text: &str| Folder::site(&[("content/a.md", text)]).built().read("public/a/index.html");
    let expected = page(&yaml);
    assert_contains(&expected, "<title>Quotas · Test site</title>");
    for spelling in spellings {
        assert_eq!(page(&spelling), expected, "{spelling:?}");
    }
}

#[test]
fn a_rule_is_not_taken_for_front_matter() {
    let site = Folder::site(&[
        ("content/top.md", "---\nFirst words\n\n---\nLast words\n"),
        ("content/middle.md", "Opening\n\n---\nFirst words\n\n---\nLast words\n"),
    ])
    .built();
    for url in ["top/", "middle/"] {
        assert_contains(&site.article(url), "First words");
        assert_contains(&site.article(url), "Last words");
    }
}

#[test]
fn code_and_prose_come_out_as_typed_on_a_page_with_templates() {
    let page = "## A {#a}\n\n{{ site.title }} takes --gres, $HOME/$USER and ssh <username>@host.\n\n\
        `{{.Id}}`\n\n```\n${#a[@]} {% for %} {%}\n```\n\n## Use ${SCRATCH}\n";
    let article = Folder::site(&[("content/a.md", page)]).built().article("a/");
    assert_contains(&article, "<h2 id=\"a\">A<");
    assert_contains(&article, "Test site takes --gres, $HOME/$USER and ssh &lt;username&gt;@host.");
    assert_contains(&article, "<code>{{.Id}}</code>");
    assert_contains(&article, "${#a[@]} {% for %} {%}");
    assert_contains(&article, "Use ${SCRATCH}<");
}

#[test]
fn front_matter_mistakes_are_all_reported_at_their_lines() {
    Folder::site(&[
        ("content/a.md", "---\ntitel: A\norder: first\n---\n"),
        ("content/b.md", "+++\ntitle = \"B\"\nlayout = \"hoem\"\nhide = [\"tco\"]\n+++\n"),
        ("content/c.md", "---\ntitle: C\n\nText\n"),
        ("content/d.md", "+++\ntitle = D\n+++\n"),
        ("content/e.md", "---\ntitle:E\n---\n"),
    ])
    .assert_findings(&[
        "error content/a.md:2 unknown-key … did you mean `title`?",
        "error content/a.md:3 bad-value … write a whole number",
        "error content/b.md:3 … did you mean `home`?",
        "error content/b.md:4 … `tco`",
        "error content/c.md:1 … never closed",
        "error content/d.md:2 toml",
        "error content/e.md:2 front-matter … space after each colon",
    ]);
}

#[test]
fn template_mistakes_are_all_reported_at_the_authors_lines() {
    let page = "---\r\ntitle: A\r\n---\r\n```\r\n{{ é }}\r\n```\r\n{{ nope }}\r\n\r\n{{ rnage(end=2) }}\r\n{{ site.titel }}\r\n";
    Folder::site(&[("content/a.md", page), ("content/b.md", "# B\n\n{% if %}\n")]).assert_findings(&[
        "error content/a.md:7 template … `nope`",
        "error content/a.md:9 template … did you mean `range`?",
        "error content/a.md:10 template … `titel`",
        "error content/b.md:3 template … backticks",
    ]);
}

#[test]
fn a_link_after_a_loop_is_reported_at_the_authors_line() {
    let page = "{% for n in range(end=5) %}\n- {{ n }}\n{% endfor %}\n\n[gone](gone.md)\n";
    Folder::site(&[("content/a.md", page)]).assert_findings(&["error content/a.md:5 broken-link"]);
}

#[test]
fn data_and_titles_stay_text() {
    let site = two_clusters(&[(
        "content/elm/a.md",
        "---\ntitle: \"</title><img src=x>\"\n---\nOn {{ cluster.name }}.\n\n```text template\n{{ cluster.name }}\n```\n",
    )]);
    site.write("content/elm/cluster.toml", cluster_file("<script>*a*</script> [b](c) &amp;"));
    let site = site.built();
    let shown = "&lt;script&gt;*a*&lt;/script&gt; [b](c) &amp;amp;";
    assert_contains(&site.article("elm/a/"), &format!("<p>On {shown}.</p>"));
    assert_contains(&site.article("elm/a/"), &format!("<code>{shown}\n"));
    for (_, html) in site.files_in("public").into_iter().filter(|(path, _)| path.ends_with(".html")) {
        let html = String::from_utf8(html).unwrap();
        assert_lacks(&html, "<img src=x>");
        assert_lacks(&html, "<script>*a*");
    }
}

#[test]
fn a_shared_page_renders_for_each_cluster_unless_it_has_its_own() {
    let site = two_clusters(&[
        ("content/_shared/jobs.md", "---\ntitle: Jobs on {{ cluster.name }}\n---\n![Map](map.png) [Help](help.md)\n"),
        ("content/_shared/map.png", "png"),
        ("content/_shared/help.md", "Shared help\n"),
        ("content/oak/help.md", "Own help\n"),
    ])
    .built();
    assert_contains(&site.article("elm/jobs/"), "<h1>Jobs on Elm</h1>");
    assert_contains(&site.article("oak/jobs/"), "<h1>Jobs on Oak</h1>");
    assert_contains(&site.article("oak/jobs/"), "src=\"../map.png\"");
    assert_contains(&site.article("oak/jobs/"), "href=\"../help/\"");
    assert_eq!(site.read("public/oak/map.png"), "png");
    assert_contains(&site.article("elm/help/"), "Shared help");
    assert_contains(&site.article("oak/help/"), "Own help");
    assert!(!site.join("public/_shared").exists());
}

#[test]
fn a_shared_page_chooses_its_clusters_by_id_or_by_their_data() {
    let site = two_clusters(&[
        ("content/_shared/listed.md", "---\nclusters: [elm]\n---\nText\n"),
        ("content/_shared/tested.md", "---\nwhen: cluster.name == \"Oak\"\n---\nText\n"),
    ])
    .built();
    let exists =
        ["elm/listed", "oak/listed", "elm/tested", "oak/tested"].map(|url| site.join("public").join(url).exists());
    assert_eq!(exists, [true, false, false, true]);
}

#[test]
fn a_mistake_in_a_shared_page_is_reported_once_with_its_clusters() {
    two_clusters(&[
        ("content/_shared/a.md", "# A\n\n{{ nope }}\n"),
        ("content/_shared/b.md", "---\nclusters: [oka]\n---\n"),
        ("content/_shared/c.md", "---\ntitle: C\nwhen: cluster.name ==\n---\n"),
    ])
    .assert_findings(&[
        "content/_shared/a.md:3 … (for elm, oak)",
        "content/_shared/b.md:2 unknown-cluster … did you mean `oak`?",
        "content/_shared/c.md:3 template",
    ]);
}

#[test]
fn a_broken_cluster_file_does_not_hide_other_errors_or_echo_through_its_pages() {
    let site = two_clusters(&[("content/index.md", "[Elm](elm/index.md#any) [gone](gone.md)\n")]);
    site.write("content/elm/cluster.toml", "schema = 1\nname = \n");
    site.assert_findings(&["error content/elm/cluster.toml:2", "error content/index.md:1 … gone.md"]);
}

#[test]
fn an_included_part_is_expanded_for_the_page_that_includes_it() {
    let site = two_clusters(&[
        ("content/_parts/help.md", "Ask the {{ cluster.name }} desk.\n"),
        ("content/elm/a.md", "--8<-- \"_parts/help.md\"\n"),
    ])
    .built();
    assert_contains(&site.article("elm/a/"), "Ask the Elm desk.");
    assert!(!site.join("public/_parts").exists());
}

#[test]
fn drafts_are_left_out_and_a_page_can_turn_templates_off() {
    let site = Folder::site(&[
        ("content/draft.md", "---\ndraft: true\n---\n"),
        ("content/plain.md", "---\ntemplates: false\n---\n{{ plain }}\n"),
    ])
    .built();
    assert!(!site.join("public/draft").exists());
    assert_contains(&site.article("plain/"), "{{ plain }}");
}

#[test]
fn a_sites_templates_and_static_files_win_by_path() {
    let site = Folder::site(&[
        ("content/index.md", "{{ <shout word=\"hey\" /> }}\n"),
        ("templates/components/shout.html", "{% component shout(word) %}<b>{{ word }}!</b>{% endcomponent shout %}"),
        ("templates/partials/footer.html", "<footer>Our own footer</footer>"),
        ("static/theme/favicon.svg", "<svg/>"),
        ("static/css/zz.css", ".ours{}"),
    ])
    .built();
    assert_contains(&site.article(""), "<b>hey!</b>");
    assert_contains(&site.read("public/index.html"), "Our own footer");
    assert_eq!(site.read("public/theme/favicon.svg"), "<svg/>");
    assert!(site.read("public/theme/theme.css").ends_with(".ours{}"));
}

#[test]
fn a_mistake_in_a_layout_is_reported_once_at_its_line() {
    let pages = [("content/a.md", "A"), ("content/b.md", "B")];
    for (footer, expected) in [("\n{{ nope }}", "`nope`"), ("\n{{ nope() }}", "Unknown function"), ("\n{% if %}", "")] {
        let site = Folder::site(&pages);
        site.write("templates/partials/footer.html", footer);
        let findings = site.findings();
        assert!(findings.len() <= 2, "one for the pages and one for the 404 page: {findings:#?}");
        assert_contains(&findings[0], "error templates/partials/footer.html:2 template");
        assert_contains(&findings[0], expected);
    }
}

#[test]
fn yaml_text_that_looks_like_a_number_or_a_boolean_stays_text() {
    let page = "---\ntitle: 1.10\nsection: No\norder: 2\ndescription:\nextra: {cores: 64, since: 2024-01-31}\n---\n\
        {{ page.extra.cores * 2 }} since {{ page.extra.since }}\n";
    let site = Folder::site(&[("content/a.md", page)]).built();
    assert_contains(&site.article("a/"), "<h1>1.10</h1>");
    assert_contains(&site.article("a/"), "128 since 2024-01-31");
    assert_contains(&site.read("public/a/index.html"), ">No<");
}

#[test]
fn a_word_processors_characters_in_an_expression_are_named() {
    Folder::site(&[("content/a.md", "{{\u{a0}site.title }}"), ("content/b.md", "{{ “b” }}")])
        .assert_findings(&["error content/a.md:1 … no-break space", "error content/b.md:1 … curly quotes"]);
}

#[test]
fn heading_ids_are_readable_distinct_and_outlast_reordering() {
    for page in ["## 存储\n## Квоты\n## Same\n## Same\n", "## Квоты\n## Same\n## 存储\n## Same\n"] {
        let article = Folder::site(&[("content/a.md", page)]).built().article("a/");
        for heading in ["id=\"存储\">存储", "id=\"квоты\">Квоты", "id=\"same\">Same", "id=\"same_1\">Same"]
        {
            assert_contains(&article, heading);
        }
    }
}
