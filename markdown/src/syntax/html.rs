//! Just enough HTML to escape text, and to find the tags, ids and URLs in an author's own markup.

use std::borrow::Cow;
use std::ops::Range;

/// Makes text safe as the content of an element or of an attribute in double quotes.
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(['&', '<', '>', '"']) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 16);
    escape_into(&mut escaped, text);
    Cow::Owned(escaped)
}

pub fn escape_into(html: &mut String, text: &str) {
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(html, text);
}

/// Replaces character references such as `&amp;`.
pub fn unescape(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('&') else { return Cow::Borrowed(text) };
    let mut plain = first.to_owned();
    for part in rest.split('&') {
        let name = part.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
        let length = if part[name..].starts_with(';') { name + 1 } else { 0 };
        // The table of names is private to pulldown-cmark, so it is given the reference as a document.
        for event in pulldown_cmark::Parser::new(&format!("&{}", &part[..length])) {
            if let pulldown_cmark::Event::Text(text) = event {
                plain.push_str(&text);
            }
        }
        plain.push_str(&part[length..]);
    }
    Cow::Owned(plain)
}

/// What a reader sees of a short piece of HTML, such as a title.
pub fn plain_text(html: &str) -> String {
    let closed = ClosedElements::new(html);
    let (mut text, mut copied) = (String::new(), 0);
    for at in memchr::memchr_iter(b'<', html.as_bytes()) {
        if let Some(tag) = Tag::parse(&html[at..]).filter(|tag| at >= copied && !closed.is_placeholder(tag)) {
            text.push_str(&html[copied..at]);
            copied = at + tag.text.len();
        }
    }
    unescape(&(text + &html[copied..])).trim().to_owned()
}

/// Whether an element cannot stand in a paragraph. The list is Python-Markdown's.
pub fn is_block(name: &str) -> bool {
    const BLOCKS: &str = "address article aside blockquote body canvas center colgroup dd details div dl dt fieldset \
        figcaption figure footer form group h1 h2 h3 h4 h5 h6 header hgroup hr html iframe legend li main map math \
        menu nav noscript object ol option output p pre progress script section style summary table tbody td \
        textarea tfoot th thead tr ul video";
    is_among(name, BLOCKS)
}

pub fn is_among(name: &str, names: &str) -> bool {
    names.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(name.as_bytes()))
}

#[non_exhaustive]
pub struct Tag<'a> {
    /// The whole tag, with its angle brackets.
    pub text: &'a str,
    pub name: &'a str,
    pub closing: bool,
}

#[non_exhaustive]
pub struct Attribute<'a> {
    pub name: &'a str,
    /// Without quotes, and with character references as they were typed.
    pub value: &'a str,
    /// The range of the name and value in the tag.
    pub range: Range<usize>,
    pub value_start: usize,
}

impl<'a> Tag<'a> {
    /// Reads the tag at the start of `text`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let bytes = text.as_bytes();
        let closing = text.starts_with("</");
        let start = 1 + usize::from(closing);
        if bytes.first() != Some(&b'<') || !bytes.get(start)?.is_ascii_alphabetic() {
            return None;
        }
        let end =
            start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'-').count();
        if !matches!(bytes.get(end)?, b' ' | b'\t' | b'\n' | b'/' | b'>') {
            return None;
        }
        let mut at = end;
        loop {
            match *bytes.get(at)? {
                b'>' => return Some(Self { text: &text[..=at], name: &text[start..end], closing }),
                b'<' => return None,
                quote @ (b'"' | b'\'') if bytes[..at].trim_ascii_end().ends_with(b"=") => {
                    at += memchr::memchr(quote, &bytes[at + 1..])? + 1;
                    // A stray quote must not carry the search across the next tag.
                    if !matches!(bytes.get(at + 1)?, b' ' | b'\t' | b'\n' | b'/' | b'>' | b',' | b';' | b'a'..=b'z') {
                        return None;
                    }
                }
                _ => {}
            }
            at += 1;
        }
    }

    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'a>> + use<'a> {
        let text = &self.text[..self.text.len() - 1];
        let mut rest = &text[1 + usize::from(self.closing) + self.name.len()..];
        std::iter::from_fn(move || {
            let offset = |rest: &str| text.len() - rest.len();
            rest = rest.trim_start_matches([' ', '\t', '\n', '/', '=', ',', ';']);
            let start = offset(rest);
            let (name, after) = rest.split_at(rest.find([' ', '\t', '\n', '/', '=']).unwrap_or(rest.len()));
            let (mut value, mut value_start) = ("", offset(after));
            rest = after;
            if let Some(after) = after.trim_start().strip_prefix('=').map(str::trim_start) {
                let quoted = ['"', '\''].into_iter().find_map(|quote| after.strip_prefix(quote)?.split_once(quote));
                value_start = offset(after) + usize::from(quoted.is_some());
                (value, rest) =
                    quoted.unwrap_or_else(|| after.split_at(after.find([' ', '\t', '\n']).unwrap_or(after.len())));
            }
            (!name.is_empty()).then(|| Attribute { name, value, range: start..offset(rest), value_start })
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes().find(|attribute| attribute.name.eq_ignore_ascii_case(name)).map(|found| found.value)
    }

    /// Whether it is a whole element, which no closing tag will follow.
    pub fn is_void(&self) -> bool {
        self.text.ends_with("/>") || is_among(self.name, "br hr img wbr")
    }
}

/// The names in a page's closing tags, which tell markup from a placeholder such as `<username>`.
pub struct ClosedElements(std::collections::HashSet<String>);

impl ClosedElements {
    pub fn new(source: &str) -> Self {
        let tags = memchr::memmem::find_iter(source.as_bytes(), "</").filter_map(|at| Tag::parse(&source[at..]));
        Self(tags.map(|tag| tag.name.to_ascii_lowercase()).collect())
    }

    pub fn is_placeholder(&self, tag: &Tag) -> bool {
        /// Authors leave these open, by right or by mistake, and they make poor names for a value.
        const LEFT_OPEN: &str = "a b big center col dd div dt em font i li ol p small span strong td th tr tt u ul";
        let is_markup = tag.closing || tag.is_void() || tag.text.contains('=') || is_among(tag.name, LEFT_OPEN);
        !is_markup && !self.0.contains(&tag.name.to_ascii_lowercase())
    }
}
