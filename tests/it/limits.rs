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

/// A site that runs `template` in each place where Tera runs, with the file that a finding must name.
fn in_every_place(template: &str) -> Vec<(Folder, &'static str)> {
    let titled = |key| format!("+++\n{key} = '''{template}'''\n+++\n");
    vec![
        (Folder::site(&[("content/a.md", template)]), "content/a.md"),
        (Folder::site(&[("content/a.md", &titled("title"))]), "content/a.md"),
        (Folder::site(&[("content/a.md", &titled("description"))]), "content/a.md"),
        (Folder::site(&[("content/a.md", "--8<-- \"_b.md\"\n"), ("content/_b.md", template)]), "content/_b.md"),
        (Folder::site(&[("content/index.md", "A"), ("templates/404.html", template)]), "templates/404.html"),
        (Folder::site(&[("content/index.md", "A"), ("templates/page.html", template)]), "templates/page.html"),
    ]
}

#[test]
fn every_place_that_runs_a_template_has_the_same_limits() {
    let list = "{% set all = range(end=30000) %}";
    let again = |step: &str| {
        format!("{list}{{% set a = 'a' %}}{{% for i in all %}}{{% set_global a = {step} %}}{{% endfor %}}")
    };
    for (template, message) in [
        (
            format!("{list}{{%- for a in all -%}}{{%- for b in all -%}}{{%- endfor -%}}{{%- endfor -%}}"),
            "more than 32 MiB",
        ),
        (again("[a]"), "lists and maps 64 deep"),
        (again("a ~ a"), "a variable may hold 1000000 items and 32 MiB"),
        (format!("{{% if false %}}{}{{% endif %}}", "{% elif false %}".repeat(20_000)), "500 `elif` branches"),
        (format!("{{{{ 1{} }}}}", " + 1".repeat(20_000)), "500 parts in a row"),
    ] {
        for (site, file) in in_every_place(&template) {
            site.assert_findings(&[&format!("error {file}: … {message}")]);
        }
    }
}

#[test]
fn no_way_of_repeating_escapes_the_limits() {
    let shared = "---\nwhen: '[[1 for b in range(end=2000) if false] for a in range(end=2000)]'\n---\n";
    let nested = "{% set all = range(end=30000) %}{{ [[b for b in all if false] for a in all] | length }}";
    let forks = "{% component fork(n) %}{% if n %}{% set a = <fork n={n - 1} /> %}{% set b = <fork n={n - 1} /> %}\
                 {% set c = <fork n={n - 1} /> %}{% endif %}{% endcomponent fork %}{{ <fork n={18} /> }}";
    let cluster = crate::support::cluster_file("Oak");
    Folder::site(&[
        ("content/_shared/a.md", shared),
        ("content/b.md", nested),
        ("content/c.md", forks),
        ("content/oak/cluster.toml", &cluster),
    ])
    .assert_findings(&[
        "_shared/a.md:2 … 100000 numbers",
        "b.md:1 … more than 32 MiB",
        "c.md:1 … more than 32 MiB",
    ]);

    let site = Folder::site(&[("content/a.md", "{% include \"p0.html\" %}"), ("templates/p1900.html", "")]);
    (0..1900).for_each(|n| site.write(&format!("templates/p{n}.html"), format!("{{% include \"p{}.html\" %}}", n + 1)));
    site.assert_findings(&["error templates/p63.html:1 … may include each other 64 deep"]);
}

#[test]
fn a_template_within_the_limits_runs_as_it_is_written() {
    let branches = format!("{{% if false %}}{}{{% else %}}z{{% endif %}}", "{% elif false %}".repeat(500));
    let page = format!(
        "a {{%- for n in [n * 2 for n in [1, 2, 3] if n != 2 or false] -%}} {{{{ n }}}} {{%- endfor -%}} b{branches}\
         {{% set m = {{\"k\": {{\"%}}\": [n for n in [7]]}}}} -%}} {{{{ m.k[\"%}}\"][0] }}}}{{% raw %}}{{% for %}}{{% endraw %}}\n"
    );
    assert_contains(&Folder::site(&[("content/index.md", &page)]).built().article(""), "<p>a26bz7{% for %}</p>");
    let late = "{% for n in [1] %}{% set a = n %}{% endfor %}\n{% for n in [1] %}{{ missing }}{% endfor %}";
    let report =
        Folder::site(&[("templates/404.html", late), ("content/index.md", "")]).run(&["check", "--json"]).json();
    assert_eq!([&report["diagnostics"][0]["line"], &report["diagnostics"][0]["column"]], [2, 22]);
}

#[test]
fn no_macro_overflows_the_stack() {
    let check = |page: &str| crate::mkdocs::project("plugins: [macros]\n", &[("docs/a.md", page)]).findings();
    let branches = |count| format!("{{% if 0 %}}{}{{% endif %}}", "{% elif 0 %}".repeat(count));
    for page in [
        branches(20_000),
        format!("{{{{ 1{} }}}}", " + 1".repeat(100_000)),
        format!("{{{{ 1{} }}}}", "|abs".repeat(100_000)),
        format!("{{{{ {}1 }}}}", "not ".repeat(100_000)),
        "{% set n = namespace(a=1) %}{% for i in range(99999) %}{% set n.a = [n.a] %}{% endfor %}{{ n.a }}".to_owned(),
        "{% set n = namespace(a=1) %}{% set n.a = n %}{{ n }}".to_owned(),
    ] {
        assert_contains(&check(&page).concat(), "error docs/a.md:1 limit");
    }
    assert_eq!(check(&format!("{}{{{{ {}1 }}}}", branches(500), "not ".repeat(499))), [""; 0]);
}

#[test]
fn a_finding_in_a_very_long_line_keeps_its_place() {
    let page = format!("# A\n\n{} [a](gone.md)\n", "é".repeat(10_000));
    assert_contains(&Folder::site(&[("content/a.md", &page)]).run(&["check"]).stderr, "content/a.md:3:10006");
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
