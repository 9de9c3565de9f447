//! Our own dialect: CommonMark, in which Material's syntax gives what Python-Markdown gives.

use std::path::Path;

use clusterbook_markdown::Options;

use crate::document;
use crate::python_markdown::{cases, essence};

/// Recorded cases that rest on nothing in which the dialects are meant to differ.
const SHARED: [(&str, &[&str]); 6] = [
    ("callouts", &["titles", "nested", "code inside", "tabs", "a table inside", "words are classes"]),
    ("code", &["options", "longer fences", "syntax inside", "an empty block"]),
    ("headings", &["underlined", "the contents marker", "in other blocks"]),
    ("html", &["markdown attribute", "details"]),
    ("inline", &["abbreviations", "attributes", "emoji", "keys", "highlighted code"]),
    ("lists", &["tasks", "a table in an item", "tabs in items"]),
];

#[test]
fn material_syntax_gives_the_same_in_our_own_sites() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut differences = Vec::new();
    for (file, titles) in SHARED {
        let [inputs, recorded] = ["txt", "expected"].map(|kind| cases(&folder.join(file).with_extension(kind)));
        for title in titles {
            let index = inputs.iter().position(|(name, _)| name == title).unwrap();
            let (ours, theirs) =
                (essence(&document(&inputs[index].1, &Options::default()).html), essence(&recorded[index].1));
            differences
                .extend((ours != theirs).then(|| format!("{file}: {title}\n  theirs: {theirs}\n  ours:   {ours}")));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn html(page: &str) -> String {
    essence(&document(page, &Options::default()).html)
}

#[test]
fn lists_follow_commonmark() {
    assert_eq!(html("Text:\n- a\n  - b\n"), "<p>Text:</p><ul><li>a<ul><li>b</li></ul></li></ul>");
}

#[test]
fn a_directive_outside_code_is_no_heading() {
    assert_eq!(html("#SBATCH --time=1\n"), "<p>#SBATCH --time=1</p>");
}

#[test]
fn an_alert_is_an_admonition() {
    assert_eq!(html("> [!WARNING]\n> Purged.\n"), html("!!! warning\n    Purged.\n"));
}

#[test]
fn footnotes_and_definitions_are_linked_and_listed() {
    let page = html("Term\n: meaning[^a]\n\n[^a]: Note.\n");
    assert!(page.starts_with("<dl><dt>Term</dt><dd>meaning<sup id=|fnref:a|>"), "{page}");
    assert!(page.contains("<li id=|fn:a|><p>Note.</p>"), "{page}");
}

#[test]
fn marked_lines_and_directives_stand_out() {
    let html = document("```bash hl_lines=\"2\"\n#SBATCH -N 1\nsrun a # b\n```\n", &Options::default()).html;
    assert!(html.contains("<span class=\"cp\">#SBATCH"), "{html}");
    assert!(
        html.contains("<span class=\"hll\"><span class=\"nb\">srun</span> a <span class=\"c\"># b</span>\n</span>"),
        "{html}"
    );
}
