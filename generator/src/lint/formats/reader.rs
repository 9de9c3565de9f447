//! Gathers the events of a page for the reader of its format.

use std::sync::Arc;

use clusterbook_markdown as md;

use super::line::Line;
use crate::diagnostic::Source;
use crate::examples::{Kind, Outcome, Record};
use crate::lint::events::{Event, Includes, Parsed};

/// What a block's opening says of it.
#[derive(Default)]
pub struct Opening {
    pub language: String,
    pub attributes: Vec<(String, String)>,
    pub span: md::Span,
}

impl Opening {
    pub fn at(span: md::Span, language: &str) -> Self {
        Self { language: language.to_lowercase(), attributes: Vec::new(), span }
    }

    /// Adds each `key=value` among some words.
    pub fn with_words(mut self, words: &str) -> Self {
        let words = shlex::split(&words.replace('#', "_")).unwrap_or_default();
        let pairs = words.iter().filter_map(|word| word.trim_end_matches(',').split_once('='));
        self.attributes.extend(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())));
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

pub struct Reader<'a> {
    pub parsed: Parsed,
    /// The marks of reStructuredText's headings, from the highest level down. An included file shares them.
    pub heading_styles: Vec<(char, bool)>,
    includes: Includes<'a>,
    paragraph: String,
    has_stray_directive: bool,
    /// The numbers of the files being read, the page's first.
    open: Vec<usize>,
    included_bytes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(source: &Arc<Source>, includes: Includes<'a>) -> Self {
        Self {
            parsed: Parsed { sources: vec![Arc::clone(source)], ..Parsed::default() },
            heading_styles: Vec::new(),
            includes,
            paragraph: String::new(),
            has_stray_directive: false,
            open: vec![0],
            included_bytes: 0,
        }
    }

    pub fn finish(mut self) -> Parsed {
        self.end_paragraph();
        self.parsed
    }

    pub fn push(&mut self, event: Event) {
        self.end_paragraph();
        self.parsed.events.push(event);
    }

    pub fn heading(&mut self, level: usize, markup: &str) {
        self.push(Event::Heading(u8::try_from(level).unwrap_or(u8::MAX), words_of(markup)));
    }

    pub fn prose(&mut self, line: Line) {
        // Markup that no reader here knows may have made this code, and it must not go uncounted.
        if line.text.trim_start_matches([' ', '\t', '|']).starts_with("#SBATCH -") && !self.has_stray_directive {
            self.unread(Outcome::OutsideBlock, line.span());
            self.has_stray_directive = true;
        }
        self.paragraph.extend([line.text, " "]);
    }

    pub fn end_paragraph(&mut self) {
        self.has_stray_directive = false;
        if !self.paragraph.trim().is_empty() {
            self.parsed.events.push(Event::Paragraph(std::mem::take(&mut self.paragraph)));
        }
    }

    pub fn is_in_paragraph(&self) -> bool {
        !self.paragraph.trim().is_empty()
    }

    pub fn unread(&mut self, outcome: Outcome, place: md::Span) {
        self.push(Event::Unread(Record::new(Kind::Unknown, outcome, place)));
    }

    /// Adds a code block, without the indentation that all its lines share.
    pub fn code(&mut self, Opening { language, attributes, span }: Opening, lines: &[Line]) {
        let margin = lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent()).min().unwrap_or(0);
        let mut block = md::CodeBlock { language, attributes, text: String::new(), lines: Vec::new(), span };
        for line in lines.iter().skip_while(|line| line.is_blank()).map(|line| line.dedent(margin)) {
            block.text.extend([line.text, "\n"]);
            block.lines.push(line.span());
        }
        self.push(Event::Code(block));
    }

    /// Has `read` read another file, which says whether it took all of it. False if there is no such file to read.
    pub fn include(&mut self, target: &str, read: impl FnOnce(&mut Self, &md::Text) -> bool) -> bool {
        let sources = &self.parsed.sources;
        let is_spent = self.open.len() > md::MAX_INCLUDE_DEPTH
            || sources.len() > md::MAX_INCLUDES
            || self.included_bytes > md::MAX_INCLUDED_BYTES;
        let mut from = self.open.iter().rev().filter(|_| !is_spent).map(|file| &sources[*file]);
        let found = from.find_map(|from| (self.includes)(from, target));
        let Some(source) = found.filter(|found| self.open.iter().all(|file| sources[*file].name != found.name)) else {
            return false;
        };
        let file = sources.len();
        self.included_bytes += source.text.len();
        self.parsed.sources.push(Arc::clone(&source));
        self.open.push(file);
        if read(self, &md::Text::in_file(file, &source.text, 0)) {
            self.parsed.included.push(source.name.clone());
        }
        self.open.pop();
        true
    }
}

/// A heading or a label without its anchors and the addresses of its links, which may name any cluster.
pub fn words_of(markup: &str) -> String {
    let mut words = markup.to_owned();
    for (open, close) in [("](", ')'), ("][", ']'), ("{", '}'), ("<", '>')] {
        let mut parts = words.split(open);
        let first = parts.next().unwrap_or_default();
        words = [first].into_iter().chain(parts.map(|part| part.split_once(close).map_or(part, |it| it.1))).collect();
    }
    words.replace(['`', '*', '[', ']'], "").trim().to_owned()
}
