//! Links between pages, and their checks.

use crate::support::{Folder, assert_contains};

#[test]
fn links_to_source_files_become_relative_links_to_pages() {
    let page = "[a](b.md#part) [b](../index.md) [c](/guide/b.md) [d](<my notes.md>) [e](my%20notes.md?x=1) \
        [f](https://example.org/b.md) [g](#top) [h](../b/) <a href=\"b.md\">i</a> ![j](img/ü.png)\n";
    let site = Folder::site(&[
        ("content/index.md", "# Home\n"),
        ("content/guide/a.md", page),
        ("content/guide/b.md", "## Part\n"),
        ("content/guide/my notes.md", "Notes\n"),
        ("content/guide/img/ü.png", "png"),
    ])
    .built();
    let article = site.article("guide/a/");
    for link in [
        "\"../b/#part\">a<",
        "\"../../\">b<",
        "\"../b/\">c<",
        "\"../my%20notes/\">d<",
        "\"../my%20notes/?x=1\">e<",
        "\"https://example.org/b.md\">f<",
        "\"#top\">g<",
        "\"../b/\">h<",
        "\"../b/\">i<",
        "src=\"../img/%C3%BC.png\"",
    ] {
        assert_contains(&article, link);
    }
}

#[test]
fn each_broken_link_anchor_and_image_is_reported_with_the_nearest_name() {
    let page = "[a](storag.md)\n[b](storage.md#qouta)\n[c](#nowhere)\n![d](map.pgn)\n[e](../../secret.txt)\n[f](storage)\n\
        [fine](storage.md#存储) [fine](storage.md#%E5%AD%98%E5%82%A8)\n";
    Folder::site(&[("content/a.md", page), ("content/storage.md", "## Quota\n## 存储\n"), ("content/map.png", "png")])
        .assert_findings(&[
            "error content/a.md:1 broken-link … did you mean `storage.md`?",
            "error content/a.md:2 broken-anchor … did you mean `quota`?",
            "error content/a.md:3 broken-anchor",
            "error content/a.md:4 broken-link: the image … did you mean `map.png`?",
            "error content/a.md:5 … outside the site",
            "error content/a.md:6 … did you mean `storage.md`?",
        ]);
}

#[test]
fn pages_can_be_files_for_hosts_without_index_pages() {
    let site = Folder::with(&[
        ("clusterbook.toml", "schema = 1\ndirectory_urls = false\n"),
        ("content/index.md", "[a](guide/a.md)\n"),
        ("content/guide/a.md", "[home](../index.md)\n"),
    ])
    .built();
    assert_contains(&site.article(""), "href=\"guide/a.html\"");
    assert_contains(&site.read("public/guide/a.html"), "href=\"../index.html\">home");
}

#[test]
fn an_old_address_redirects_to_the_new_page() {
    let settings = "schema = 1\n[redirects]\n\"old/name.md\" = \"new.md#part\"\n";
    let site = Folder::with(&[("clusterbook.toml", settings), ("content/new.md", "## Part\n")]).built();
    assert_contains(&site.read("public/old/name/index.html"), "content=\"0; url=../../new/#part\"");
    site.write("clusterbook.toml", format!("{settings}\"a.md\" = \"nwe.md\"\n\"new.md\" = \"index.md\"\n"));
    site.assert_findings(&[
        "clusterbook.toml:4 redirect … did you mean `new.md`?",
        "clusterbook.toml:5 … still has a page",
    ]);
}

#[test]
fn two_pages_cannot_share_an_address() {
    Folder::site(&[("content/a.md", "A"), ("content/a/index.md", "B")])
        .assert_findings(&["error … content/a.md and content/a/index.md"]);
    for file in ["content/a", "content/a/index.html"] {
        Folder::site(&[("content/a.md", "A"), (file, "B")])
            .assert_findings(&[&format!("error … {file} and content/a.md")]);
    }
}

#[test]
fn a_link_to_a_page_that_has_moved_names_its_new_place() {
    Folder::site(&[("content/b/a.md", "[a](quota.md)"), ("content/a/quota.md", ""), ("content/b/disks/quota.md", "")])
        .assert_findings(&["error content/b/a.md:1 … did you mean `disks/quota.md`?"]);
}
