//! Everything that a page yields points at the bytes that its author typed.

use clusterbook_markdown::{Options, ProblemKind, Text, literal, render, shield};

use crate::{both_dialects, document, material, visible};

#[test]
fn links_code_and_headings_are_placed_through_containers_and_crlf() {
    let page = "# Größe\n\n!!! note\n    > See\n    > [a](a.md) and `-p gpu`.\n\n    ```sh\n    srun x\n    ```\n\n<img src=\"b.png\">\n";
    let page = page.replace('\n', "\r\n");
    for options in both_dialects() {
        let document = document(&page, &options);
        let links: Vec<&str> = document.links.iter().map(|link| &page[link.span.range()]).collect();
        assert_eq!(links, ["a.md", "b.png"]);
        assert_eq!(&page[document.code_spans[0].span.range()], "-p gpu");
        assert_eq!(&page[document.code_blocks[0].lines[0].range()], "srun x");
        assert_eq!(&page[document.headings[0].span.range()], "# Größe");
    }
}

#[test]
fn places_survive_a_template_and_its_values_stay_text() {
    let page = "{{ name }} then [a](a.md) and `{{ code }}`\n";
    for options in both_dialects() {
        let template = shield(&Text::new(page, 0), &options).unwrap();
        let output = template.as_str().replace("{{ name }}", &literal("<b>*x*</b> [y](z)"));
        let document = render(&template.expanded(&output), &options, &mut ());
        assert_eq!(visible(&document), "<b>*x*</b> [y](z) then a and {{ code }}");
        assert_eq!(document.links.iter().map(|link| &page[link.span.range()]).collect::<Vec<_>>(), ["a.md"]);
    }
}

#[test]
fn a_fence_that_mkdocs_would_misread_is_reported_at_its_line() {
    for (page, line) in [("a\n\n```bash run it\nls\n", "```bash run it"), ("- a\n\n    ```sh\nls\n", "```sh")] {
        let problem = &document(page, &material()).problems[0];
        assert_eq!((problem.kind, &page[problem.span.range()]), (ProblemKind::Fence, line));
    }
}

#[test]
fn syntax_that_is_not_supported_is_named_once_and_stays_readable() {
    let document = document("::: note\nOne\n:::\n\n::: tip\nTwo\n:::\n", &Options::default());
    assert_eq!(document.problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), [ProblemKind::Unsupported]);
    assert!(visible(&document).contains("Two"));
}
