//! Calculators in pages, and the folder `embed/v1/`.

use crate::support::{Folder, assert_contains, assert_lacks, between, root};

fn zaratan(pages: &[(&str, &str)]) -> Folder {
    let site = Folder::site(pages);
    site.write("content/zaratan/cluster.toml", std::fs::read(root().join("content/zaratan/cluster.toml")).unwrap());
    site
}

#[test]
fn a_calculator_brings_its_script_once_and_a_table_for_readers_without_it() {
    let page = "{{ calculator(name=\"su\", gpus=2) }}\n\n{{ calculator(name=\"qos\") }}\n";
    let site = zaratan(&[("content/zaratan/index.md", page), ("content/zaratan/plain.md", "Text.\n")]).built();
    let html = site.read("public/zaratan/index.html");
    assert_eq!(html.matches("embed/v1/assets/core.").count(), 1);
    assert_lacks(&html, "assets/extra.");
    assert_contains(&html, "data-presets=\"gpus=2\"");
    assert_contains(between(&html, "class=\"cb-static\"", "</table>"), "144");
    assert_lacks(&site.read("public/zaratan/plain/index.html"), "embed/v1/assets");
}

#[test]
fn a_wrong_name_or_input_is_an_error_at_its_line() {
    let calls = ["name=\"sus\"", "name=\"su\", cpu=2", "name=\"su\", partition=\"gpuu\"", "name=\"su\", mem=\"lots\""];
    let page = calls.map(|call| format!("{{{{ calculator({call}) }}}}\n")).concat();
    let run = zaratan(&[("content/zaratan/index.md", &page)]).run(&["check"]).expect_status(1);
    for part in
        ["index.md:1:", "`su`?", "index.md:2:", "`cpus`?", "index.md:3:", "`gpu`?", "index.md:4:", "`lots` is not"]
    {
        assert_contains(&run.stderr, part);
    }
}

#[test]
fn a_page_can_ask_whether_the_data_serves_a_calculator() {
    let page = "{{ has_calculator(name=\"su\") }} {{ has_calculator(name=\"su\", cluster=\"bare\") }}\n";
    let bare = [("content/bare/cluster.toml", "schema = 1\n"), ("content/bare/index.md", "Text.\n")];
    let site = zaratan(&[("content/zaratan/index.md", page), bare[0], bare[1]]).built();
    assert_contains(&site.article("zaratan/"), "true false");
}

#[test]
fn one_cluster_file_gives_a_folder_that_needs_nothing_outside_it() {
    let site = zaratan(&[]);
    site.run(&["build", "--widgets-only"]).expect_status(0);
    let files = site.files_in("public/embed/v1");
    for name in ["su.html", "qos.html", "script.html", "rates-table.html", "partitions-table.html", "cluster.json"] {
        assert!(files.contains_key(&format!("zaratan/{name}")), "{name} is missing");
    }
    for (name, bytes) in files.iter().filter(|(name, _)| name.ends_with(".html")) {
        for rest in std::str::from_utf8(bytes).unwrap().split("=\"../").skip(1) {
            let path = rest.split('"').next().unwrap();
            assert!(files.contains_key(path), "{name} needs {path}");
        }
    }
}

#[test]
fn a_page_of_its_own_shows_the_datas_date_and_keeps_the_data_as_text() {
    let cluster =
        "schema = 1\nname = \"</script><i>\"\n[source]\nas_of = \"2025-03-31\"\n[partitions.main]\nmax_time = \"1h\"\n";
    let site = Folder::site(&[("content/c/cluster.toml", cluster)]);
    site.run(&["build", "--widgets-only"]).expect_status(0);
    for page in ["c/su", "c/partitions-table", "all/clusters"] {
        let html = site.read(&format!("public/embed/v1/{page}.html"));
        assert_contains(&html, "2025-03-31");
        assert_lacks(&html, "<i>");
    }
}
