//! The six guides in this repository.

use crate::support::{Folder, assert_contains, root, run_in};

#[test]
fn the_example_site_passes_with_warnings_denied() {
    run_in(root(), &["check", "--deny", "warnings"]).expect_status(0);
}

/// Each figure is changed in a copy of the data, and must then be gone from the guide's text.
#[test]
fn no_guide_keeps_a_figure_that_its_data_has_lost() {
    let changes = [
        ("cml", "gpus = 36", "gpus = 37", "36 GPUs"),
        ("cml", "max_days = 120", "max_days = 121", "120 days"),
        ("nexus", "270 TB-days", "271 TB-days", "270 TB-days"),
        ("nexus", "max_size = \"400 GB\"", "max_size = \"401 GB\"", "400 GB"),
        ("ada", "after = \"3 days\"", "after = \"4 days\"", "3 days"),
        ("ada", "500 MB", "501 MB", "500 MB"),
        ("chip-cpu", "90 min", "91 min", "90 minutes"),
        ("chip-gpu", "600 s", "660 s", "10 minutes"),
        ("zaratan", "550_000", "551_000", "550 kSU"),
        ("zaratan", "term_days = 365", "term_days = 366", "365 days"),
    ];
    let site = Folder::with(&[]);
    site.write("clusterbook.toml", std::fs::read(root().join("clusterbook.toml")).unwrap());
    for entry in walkdir::WalkDir::new(root().join("content")).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root()).unwrap().to_str().unwrap();
            site.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    let says = |site: &Folder, id: &str, figure: &str| {
        let mut pages = site.files_in(&format!("public/{id}")).into_iter().filter(|(name, _)| name.ends_with(".md"));
        pages.any(|(_, markdown)| String::from_utf8(markdown).unwrap().contains(figure))
    };
    let site = site.built();
    for (id, old, new, figure) in changes {
        assert!(says(&site, id, figure), "{id} should say {figure}");
        let file = format!("content/{id}/cluster.toml");
        site.write(&file, site.read(&file).replace(old, new));
    }
    let site = site.built();
    for (id, _, _, figure) in changes {
        assert!(!says(&site, id, figure), "{id} still says {figure}");
    }
}

#[test]
fn the_published_markdown_has_no_opt_in_or_snippet_line_left() {
    let out = Folder::with(&[]);
    run_in(root(), &["build", "--out", out.path().join("public").to_str().unwrap()]).expect_status(0);
    assert_contains(&out.read("public/chip-cpu/access.md"), "| Any user | `general`, `develop` |");
    assert_contains(&out.read("public/ada/index.md"), "every option that ada requires");
    for (name, markdown) in out.files_in("public").into_iter().filter(|(name, _)| name.ends_with(".md")) {
        let markdown = String::from_utf8(markdown).unwrap();
        assert!(!["{template}", " template\n", "--8<--"].iter().any(|mark| markdown.contains(mark)), "{name}");
    }
}
