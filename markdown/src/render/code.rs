//! Code blocks and code spans.

use std::ops::Range;

use super::Writer;
use crate::highlight::{self, Lines};
use crate::syntax::attributes::Attributes;
use crate::syntax::fence::Info;
use crate::syntax::html::escape_into;
use crate::tree::Code;
use crate::{CodeBlock, Extension, Fragment};

impl Writer<'_> {
    pub(super) fn code_block(&mut self, code: &Code) {
        let Info { language, attributes } = Info::parse(code.info);
        if self.options.diagram_fences.contains(&language) {
            if let Some(what) = undrawn(&language, &code.text) {
                let message =
                    format!("{what} are not drawn, and show their source unless a script of yours draws them");
                self.unsupported(message, code.opening.clone());
            }
            self.start_tag("pre", &Attributes::with("class", language));
            self.write(&code.text);
            return self.html.push_str("</pre>\n");
        }

        let mut wrapper = Attributes::with("class", "highlight");
        if !language.is_empty() {
            wrapper.set("class", &format!("language-{language}"));
        }
        for (name, value) in attributes.0.iter().filter(|(name, _)| name == "class" || name == "id") {
            wrapper.set(name, value);
        }
        self.start_tag("div", &wrapper);
        if let Some(title) = attributes.get("title") {
            self.html.push_str("<span class=\"filename\">");
            self.write(title);
            self.html.push_str("</span>");
            self.break_words();
        }
        self.html.push_str("<pre tabindex=\"0\"><code>");
        let first_number =
            attributes.get("linenums").map(|text| text.split(' ').next().and_then(|first| first.parse().ok()));
        let lines = Lines {
            marked: attributes.get("hl_lines").map(line_ranges).unwrap_or_default(),
            first_number: first_number.map(|first| first.unwrap_or(1)).or(self.options.line_numbers.then_some(1)),
        };
        highlight::write(&mut self.html, &language, &code.text, &lines);
        self.html.push_str("</code></pre>");
        self.plain.push_str(&code.text);

        let block = CodeBlock {
            language,
            attributes: attributes.0,
            text: code.text.clone(),
            lines: code.lines.iter().map(|line| self.text.span(line.clone())).collect(),
            span: self.text.span(code.opening.clone()),
        };
        self.html.extend(self.hooks.code_footer(&block));
        self.html.push_str("</div>\n");
        self.document.code_blocks.push(block);
    }

    pub(super) fn code_span(&mut self, text: &str, range: Range<usize>, attributes: &Attributes) {
        // `#!python code` names a language, but `#!/bin/bash -l` is itself code.
        let tagged = text.strip_prefix("#!").or(text.strip_prefix(":::")).and_then(|rest| rest.split_once(' ')).filter(
            |(language, _)| {
                self.options.has(Extension::InlineHighlighting) && language.starts_with(char::is_alphabetic)
            },
        );
        let mut attributes = attributes.clone();
        let text = tagged.map_or(text, |(_, code)| code);
        if let Some((language, _)) = tagged {
            attributes.set("class", "highlight");
            self.start_tag("code", &attributes);
            highlight::write(&mut self.html, &language.to_lowercase(), text, &Lines::default());
        } else {
            self.start_tag("code", &attributes);
            escape_into(&mut self.html, text);
        }
        self.end_tag("code");
        self.plain.push_str(text);

        let written = &self.tree.source[range.clone()];
        let typed = if written.get(1..written.len() - 1) == Some(text) { Some(1) } else { written.find(text) };
        let range = typed.map_or(range.clone(), |at| range.start + at..range.start + at + text.len());
        self.document.code_spans.push(Fragment {
            text: text.to_owned(),
            span: self.text.span(range),
            block: self.blocks,
        });
    }
}

/// The kind of a diagram that the theme's build of Mermaid cannot draw.
fn undrawn(language: &str, text: &str) -> Option<String> {
    if language != "mermaid" {
        return Some(format!("`{language}` fences"));
    }
    let kind = text.lines().map(str::trim).find(|line| ["mindmap", "architecture-beta"].contains(line))?;
    Some(format!("Mermaid's `{kind}` diagrams"))
}

/// Reads `2 4-6`.
fn line_ranges(list: &str) -> Vec<Range<usize>> {
    let range = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        Some(first.parse().ok()?..last.parse::<usize>().ok()?.saturating_add(1))
    };
    list.split([' ', ',']).filter_map(range).collect()
}
