//! The author's own HTML. It is copied, but its ids, URLs and text are noted, and `<username>` is made visible.

use std::ops::Range;

use super::Writer;
use crate::syntax::html::{Tag, escape_into, is_among, is_block, unescape};
use crate::{Landmark, Link, LinkKind};

/// Lines of HTML joined into one string, since a tag may span them.
struct Joined<'a> {
    text: String,
    parts: &'a [Range<usize>],
    starts: Vec<usize>,
}

impl<'a> Joined<'a> {
    fn new(source: &str, parts: &'a [Range<usize>]) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::with_capacity(parts.len()));
        for part in parts {
            text.push_str(if starts.is_empty() { "" } else { "\n" });
            starts.push(text.len());
            text.push_str(&source[part.clone()]);
        }
        Self { text, parts, starts }
    }

    fn place(&self, offset: usize) -> usize {
        let index = self.starts.partition_point(|&start| start <= offset) - 1;
        self.parts[index].start + offset - self.starts[index]
    }
}

impl Writer<'_> {
    pub(super) fn raw_html(&mut self, parts: &[Range<usize>]) {
        let joined = Joined::new(self.tree.source, parts);
        let mut at = 0;
        while at < joined.text.len() {
            let rest = &joined.text[at..];
            at += if rest.starts_with("<!--") {
                let length = rest.find("-->").map_or(rest.len(), |end| end + 3);
                self.html.push_str(&rest[..length]);
                self.hooks
                    .landmark(&Landmark::Comment(rest[..length].trim_start_matches("<!--").trim_end_matches("-->")));
                length
            } else if let Some(tag) = Tag::parse(rest) {
                self.raw_tag(&tag, &joined, at)
            } else {
                let length = 1 + memchr::memchr(b'<', &rest.as_bytes()[1..]).unwrap_or(rest.len() - 1);
                self.html.push_str(&rest[..length]);
                self.plain.push_str(&unescape(&rest[..length]));
                length
            };
        }
    }

    /// Writes the tag at `at`, and gives the length of what it wrote.
    fn raw_tag(&mut self, tag: &Tag, joined: &Joined, at: usize) -> usize {
        if self.tree.is_placeholder(tag) {
            self.write(tag.text);
            return tag.text.len();
        }
        if is_block(tag.name) || tag.name == "br" {
            self.break_words();
        }
        if tag.closing && tag.name == "br" {
            self.html.push_str("<br>");
            return tag.text.len();
        }
        if tag.name.eq_ignore_ascii_case("div") {
            let Some(open) = self.open_divs.checked_add_signed(if tag.closing { -1 } else { 1 }) else {
                return tag.text.len();
            };
            self.open_divs = open;
        }
        let mut copied = 0;
        for attribute in tag.attributes() {
            let value = unescape(attribute.value).into_owned();
            let kind = match attribute.name.to_ascii_lowercase().as_str() {
                "href" => LinkKind::Link,
                "src" | "poster" => LinkKind::Image,
                "markdown" => {
                    self.html.push_str(tag.text[copied..attribute.range.start].trim_end());
                    copied = attribute.range.end;
                    continue;
                }
                name => {
                    self.name_if_ignored(name, &value);
                    let is_anchor = name == "id" || (name == "name" && tag.name.eq_ignore_ascii_case("a"));
                    self.anchors.raw_ids.extend(is_anchor.then_some(value));
                    continue;
                }
            };
            let start = at + attribute.value_start;
            let span = self.text.span(joined.place(start)..joined.place(start + attribute.value.len()));
            let link = Link { url: value, kind, raw_html: true, span };
            if let Some(url) = self.hooks.url(&link) {
                self.html.extend([&tag.text[copied..attribute.range.start], attribute.name, "=\""]);
                escape_into(&mut self.html, &url);
                self.html.push('"');
                copied = attribute.range.end;
            }
            self.document.links.push(link);
        }
        self.html.push_str(&tag.text[copied..]);

        // What a script or style sheet holds is neither markup nor text.
        let rest = &joined.text[at + tag.text.len()..];
        let is_code = !tag.closing && is_among(tag.name, "script style");
        let length = if is_code { rest.find(&format!("</{}", tag.name)).unwrap_or(rest.len()) } else { 0 };
        self.html.push_str(&rest[..length]);
        tag.text.len() + length
    }
}
