//! No input panics, loses its words or makes output out of proportion. `benches/scaling.rs` measures the time.

use clusterbook_markdown::{Dialect, Extension, Options, ProblemKind, Text, highlight, plain_text, render, shield};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{both_dialects, document};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n\n", "\n    ", "\n\n    ", "\r\n", " ", "  ", "\t", "a", "é", "存", "\0", "\u{a0}", "\u{fdd1}", "- ", "1. ", "> ",
    "# ", "```", "```sh\n", "~~~", "`", "*", "**", "_", "==", "~", "^", "++", "\\", "$", "$$", "\\(", "\\)", "[", "]", "(",
    ")", "![", "](", "[^a]", "[^a]: ", "[a]: b", "*[a]: b", "[TOC]", "[x] ", "|", "\n|-|\n", "---", ": ", "!!! a", "??? a",
    "=== \"a\"", "\"", "'", "/// note", "/// caption", "/// define", "/// html | p", "\n///\n", "<", ">", "<div>", "</div>",
    "<div markdown>", "<p markdown>", "<a href=", "<!--", "-->", "<script>", "&", "&amp;", "{", "}", "{#a}", "{ .a }", "{{", "}}",
    "{%", "-%}", "{++", "++}", "{~~", "~>", "~~}", ":", ":x:", ":material-a:", "@", "a.b", "www.", "https://", "--8<-- \"a\"",
];

/// What can start a line, and whole lines whose words must all be shown.
const MARGINS: &[&str] = &["", "", "", "  ", "    ", "    ", "        ", "> ", "- ", "1. ", ": ", "\t"];
const LINES: &[&str] = &[
    "",
    "",
    "WORD",
    "WORD",
    "```",
    "```",
    "# WORD",
    "!!! note",
    "??? tip \"WORD\"",
    "=== \"WORD\"",
    "---",
    "$$",
    "/// note",
    "///",
    "<div>",
    "<div markdown>",
    "</div>",
    "**WORD",
    "`WORD",
    "[WORD](a)",
];

fn every_option() -> Vec<Options> {
    let mut all = Options::bare(Dialect::Python);
    all.enable(Extension::ALL);
    both_dialects().into_iter().chain([all, Options::bare(Dialect::Python)]).collect()
}

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_page_renders_with_places_inside_it(page in soup()) {
        for options in every_option() {
            let text = Text::new(&page, 0);
            let document = render(&text, &options, &mut ());
            let spans = (document.links.iter().map(|link| link.span))
                .chain(document.headings.iter().map(|heading| heading.span))
                .chain(document.code_spans.iter().chain(&document.prose).map(|fragment| fragment.span))
                .chain(document.code_blocks.iter().flat_map(|block| block.lines.iter().copied()));
            for span in spans {
                prop_assert!(page.get(span.range()).is_some(), "{span:?}");
            }
            if let Some(template) = shield(&text, &options) {
                render(&template.expanded(template.as_str()), &options, &mut ());
            }
        }
    }

    #[test]
    fn no_word_is_lost_or_repeated(lines in prop::collection::vec((select(MARGINS), select(LINES)), 0..14)) {
        let page: String = lines.iter().flat_map(|(margin, line)| [margin, line, "\n"]).collect();
        for options in every_option() {
            let html = document(&page, &options).html;
            prop_assert_eq!(html.matches("WORD").count(), page.matches("WORD").count(), "{}\n{}", page, html);
        }
    }

    #[test]
    fn highlighting_never_changes_code(code in soup()) {
        for language in ["bash", "console", "python", "c", "fortran", "yaml", "ini", "diff", "xml", "make", "dockerfile", "def"] {
            prop_assert_eq!(plain_text(&format!("|{}|", highlight(language, &code))), format!("|{code}|"));
        }
    }
}

#[test]
fn nesting_past_the_limit_is_an_error_and_real_nesting_is_not() {
    let ladder =
        |opening: &str, depth| (0..depth).map(|n| format!("{}{opening}\n\n", "    ".repeat(n))).collect::<String>();
    for options in both_dialects() {
        let is_refused =
            |page: &str| document(page, &options).problems.iter().any(|problem| problem.kind == ProblemKind::Limit);
        for page in ["> ".repeat(20_000) + "a", "- ".repeat(20_000) + "a", ladder("!!! note", 100), ladder("- a", 100)]
        {
            assert!(is_refused(&page), "{}", &page[..20]);
        }
        assert!(!is_refused(&ladder("!!! note", 20)) && !is_refused(&ladder("- a", 20)));
    }
}

#[test]
fn output_stays_in_proportion_to_input() {
    let long = "x".repeat(20_000);
    let pages = [
        format!("[a]: {long}\n\n{}", "[a] ".repeat(5000)),
        format!("*[a]: {long}\n\n{}", "a ".repeat(10_000)),
        format!("{}\n{}\n{}", "|a".repeat(5000), "|-".repeat(5000), "|\n".repeat(5000)),
        "# a\n\n[TOC]\n\n".repeat(2000),
    ];
    for options in every_option() {
        for page in &pages {
            let length = document(page, &options).html.len();
            assert!(length < (40 << 20) + page.len() * 50, "{length} bytes from {}", &page[..20]);
        }
    }
}
