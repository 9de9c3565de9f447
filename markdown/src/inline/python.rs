//! Inline content as Python-Markdown reads it: links take spaces in their address, and few characters can be escaped.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use super::emphasis::Run;
use super::pairs::{Pairs, code_length, ticks};
use super::titled;
use crate::Extension;
use crate::syntax::attributes::Attributes;
use crate::syntax::content::Token;
use crate::syntax::html::{Tag, unescape};
use crate::syntax::{Line, byte_set, near};
use crate::tree::Tree;

const MAX_LABEL_BYTES: usize = 500;

const STARTS_SYNTAX: [bool; 256] = byte_set(b"\n\\`$*_[<&{");

pub fn parse(lines: &[Line], tree: &Tree) -> Vec<Token> {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return Vec::new() };
    let whole = Line::of(tree.source, first.at..last.end());
    let text = without_quote_marks(whole, lines);
    let range = text.len() - text.trim_ascii_start().len()..text.trim_ascii_end().len();
    let mut scanner = Scanner {
        tree,
        text: &text,
        base: whole.at,
        pairs: OnceCell::new(),
        last_comment_end: OnceCell::new(),
        tokens: Vec::new(),
        kept: 0,
    };
    scanner.scan(range.start.min(range.end)..range.end, Within::Block);
    // Marks that found no partner are text again.
    scanner.tokens.dedup_by(|next, last| match (last, next) {
        (_, Token::Text(next)) if next.start == next.end => true,
        (Token::Text(last), Token::Text(next)) if last.end == next.start => {
            last.end = next.end;
            true
        }
        _ => false,
    });
    scanner.tokens
}

/// The stretch of the page that holds the lines, with spaces over whatever stands between them.
fn without_quote_marks<'a>(whole: Line<'a>, lines: &[Line]) -> Cow<'a, str> {
    let mut text = Cow::Borrowed(whole.text);
    for pair in lines.windows(2) {
        let gap = pair[0].end() - whole.at..pair[1].at - whole.at;
        if !whole.text[gap.clone()].trim_ascii_start().is_empty() {
            text.to_mut().replace_range(gap.clone(), &("\n".to_owned() + &" ".repeat(gap.len() - 1)));
        }
    }
    text
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Within {
    Block,
    Edit,
    Link,
}

/// Offsets are into `text`, which starts at `base` in the page.
struct Scanner<'a> {
    tree: &'a Tree<'a>,
    text: &'a str,
    base: usize,
    pairs: OnceCell<Pairs>,
    last_comment_end: OnceCell<Option<usize>>,
    tokens: Vec<Token>,
    /// How much of the text the tokens cover.
    kept: usize,
}

impl Scanner<'_> {
    fn has(&self, extension: Extension) -> bool {
        self.tree.options.has(extension)
    }

    fn scan(&mut self, range: Range<usize>, within: Within) {
        let (text, mut at, mut runs) = (&self.text[..range.end], range.start, Vec::new());
        self.kept = at;
        while let Some(offset) = text.as_bytes()[at..].iter().position(|&byte| STARTS_SYNTAX[usize::from(byte)]) {
            at += offset;
            let end = match text.as_bytes()[at] {
                b'\n' => Some(self.line_end(text, at)),
                b'\\' => self.formula(text, at).or_else(|| self.escape(text, at)),
                b'$' => self.formula(text, at),
                b'`' => self.code(text, at).or(Some(at + ticks(&text.as_bytes()[at..]))),
                b'[' => self.link(text, at, within),
                b'<' => self.autolink(text, at).or_else(|| self.html(text, at)),
                b'&' => self.entity(text, at),
                b'{' => self.edit(text, at, within),
                _ => Some(self.marks(range.start, text, at, &mut runs)),
            };
            at = end.unwrap_or(at + 1);
        }
        self.replace(range.end..range.end, []);
    }

    /// Puts tokens in place of a range, after the text that comes before it. Gives the range's end.
    fn replace(&mut self, range: Range<usize>, tokens: impl IntoIterator<Item = Token>) -> usize {
        if self.kept < range.start {
            self.tokens.push(Token::Text(self.in_page(self.kept..range.start)));
        }
        self.tokens.extend(tokens);
        self.kept = range.end;
        range.end
    }

    fn in_page(&self, range: Range<usize>) -> Range<usize> {
        self.base + range.start..self.base + range.end
    }

    fn end_of(&self, text: &str, start: usize) -> Option<usize> {
        let pairs = self.pairs.get_or_init(|| Pairs::find(self.text, self.has(Extension::Math)));
        pairs.end_of(start).filter(|&end| end <= text.len())
    }

    fn line_end(&mut self, text: &str, at: usize) -> usize {
        if text[..at].ends_with("  ") || self.has(Extension::HardBreaks) {
            self.replace(at..at, [Token::open("br", Attributes::default())]);
        }
        let next = text.len() - text[at..].trim_ascii_start().len();
        if next > at + 1 { self.replace(at + 1..next, []) } else { next }
    }

    fn escape(&mut self, text: &str, at: usize) -> Option<usize> {
        let character = text[at + 1..].chars().next().filter(|&c| self.tree.options.can_escape(c))?;
        Some(self.replace(at..at + 2, [Token::Literal(character.to_string())]))
    }

    fn formula(&mut self, text: &str, at: usize) -> Option<usize> {
        let end = self.has(Extension::Math).then(|| self.end_of(text, at))??;
        let margin = if text.as_bytes()[at] == b'$' { 1 } else { 2 };
        let tex = Token::Literal(format!("\\({}\\)", &text[at + margin..end - margin]));
        let span = Token::open("span", Attributes::with("class", "arithmatex"));
        Some(self.replace(at..end, [span, tex, Token::Close("span")]))
    }

    fn code(&mut self, text: &str, at: usize) -> Option<usize> {
        let end = at + code_length(&text.as_bytes()[at..])?;
        let margin = end - text[..end].trim_end_matches('`').len();
        let code = on_one_line(text[at + margin..end - margin].trim()).into_owned();
        let token = Token::Code { text: code, range: self.in_page(at..end), attributes: Attributes::default() };
        Some(self.replace(at..end, [token]))
    }

    fn marks(&mut self, start: usize, text: &str, at: usize, waiting: &mut Vec<Run>) -> usize {
        let run = Run::new(&text[start..], at - start, self.tokens.len() + usize::from(self.kept < at));
        let range = at..at + run.length();
        if !run.is_text() {
            self.replace(range.clone(), self.in_page(range.clone()).map(|at| Token::Text(at..at + 1)));
            run.pair(waiting, &mut self.tokens);
        }
        range.end
    }

    fn link(&mut self, text: &str, at: usize, within: Within) -> Option<usize> {
        let is_image = at > self.kept && text[..at].ends_with('!');
        let after = self.end_of(text, at).filter(|_| is_image || within < Within::Link)?;
        let label = &text[at + 1..after - 1];
        let is_footnote = |name: &str| name.len() < MAX_LABEL_BYTES && self.tree.footnote_numbers.contains_key(name);
        if label.strip_prefix('^').is_some_and(is_footnote) {
            return Some(after);
        }
        let (url, title, end) = (self.reference(text, label, after))
            .or_else(|| self.address(text, after))
            .or_else(|| self.defined(label).map(|(url, title)| (url, title, after)))?;
        let range = self.in_page(at..end);
        if is_image {
            let mut attributes = titled("src", url, &title);
            attributes.set("alt", &self.plain(label));
            return Some(self.replace(at - 1..end, [Token::Open { name: "img", attributes, range }]));
        }
        self.replace(at..at + 1, [Token::Open { name: "a", attributes: titled("href", url, &title), range }]);
        self.scan(at + 1..after - 1, Within::Link);
        Some(self.replace(after - 1..end, [Token::Close("a")]))
    }

    /// The URL, title and end of the `[label]` or `[]` after a link's text.
    fn reference(&self, text: &str, own_text: &str, after: usize) -> Option<(String, String, usize)> {
        let start = after + usize::from(text[after..].starts_with([' ', '\n']));
        let end = text[start..].starts_with('[').then(|| self.end_of(text, start))??;
        let label = if end == start + 2 { own_text.trim_matches('`') } else { &text[start + 1..end - 1] };
        let elsewhere = || Some((self.tree.options.site_anchors.get(near(label))?.clone(), String::new()));
        self.defined(label).or_else(elsewhere).map(|(url, title)| (url, title, end))
    }

    fn defined(&self, label: &str) -> Option<(String, String)> {
        let references = Some(&self.tree.references).filter(|all| !all.is_empty() && label.len() < MAX_LABEL_BYTES)?;
        let (url, title) = references.get(&on_one_line(label).to_lowercase())?;
        self.tree.may_copy(url.len() + title.len()).then(|| (unescape(url).into_owned(), title.clone()))
    }

    /// The same of `(url "title")`.
    fn address(&self, text: &str, start: usize) -> Option<(String, String, usize)> {
        let end = text[start..].starts_with('(').then(|| self.end_of(text, start))??;
        let inside = text[start + 1..end - 1].trim();
        let with_title = ['"', '\''].into_iter().find_map(|quote| inside.strip_suffix(quote)?.split_once(quote));
        let (url, title) = with_title.map_or((inside, ""), |(url, title)| (url.trim(), title));
        let url = url.strip_prefix('<').and_then(|url| url.strip_suffix('>')).unwrap_or(url);
        Some((self.plain(url.trim()), self.plain(title), end))
    }

    /// Text for an attribute, without its escapes.
    fn plain(&self, text: &str) -> String {
        let text = on_one_line(text);
        let mut plain = String::with_capacity(text.len());
        let mut rest = &*text;
        while let Some((before, after)) = rest.split_once('\\') {
            let escaped = usize::from(after.starts_with(|c| self.tree.options.can_escape(c)));
            plain.extend([before, if escaped == 1 { &after[..1] } else { "\\" }]);
            rest = &after[escaped..];
        }
        plain.push_str(rest);
        if plain.contains('&') { unescape(&plain).into_owned() } else { plain }
    }

    /// `<https://example.org>` or `<help@example.org>`.
    fn autolink(&mut self, text: &str, at: usize) -> Option<usize> {
        let end = at + 1 + memchr::memchr2(b'<', b'>', &text.as_bytes()[at + 1..])?;
        let inside = text[end..].starts_with('>').then(|| &text[at + 1..end])?;
        let is_scheme = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
        let (scheme, shown) = if inside.split_once("://").is_some_and(|(name, _)| is_scheme(name)) {
            ("", inside)
        } else {
            let (user, host) = inside.rsplit_once('@').filter(|_| !inside.contains([' ', '!', '\n']))?;
            (!user.is_empty() && !host.is_empty()).then(|| ("mailto:", inside.trim_start_matches("mailto:")))?
        };
        let shown = self.plain(shown);
        let attributes = Attributes::with("href", format!("{scheme}{shown}"));
        let open = Token::Open { name: "a", attributes, range: self.in_page(at..end) };
        Some(self.replace(at..end + 1, [open, Token::Literal(shown), Token::Close("a")]))
    }

    fn html(&mut self, text: &str, at: usize) -> Option<usize> {
        let rest = &text[at..];
        let length = if rest.starts_with("<!--") {
            self.last_comment_end.get_or_init(|| self.text.rfind("-->")).filter(|&last| last > at + 1)?;
            // In a link's text, which is short, the comment need not end.
            if text.len() < self.text.trim_ascii_end().len() { near(rest) } else { rest }.find("-->")? + 3
        } else {
            // `<name\>` is how authors keep a placeholder from being a tag.
            Tag::parse(rest).filter(|tag| !tag.text.ends_with("\\>"))?.text.len()
        };
        let lines = Line { text: &rest[..length], at: self.base + at }.split_lines();
        Some(self.replace(at..at + length, [Token::Html(lines.map(|line| line.trim_start().range()).collect())]))
    }

    fn entity(&mut self, text: &str, at: usize) -> Option<usize> {
        let name = text[at + 1..].bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
        let end = text[at + 1 + name..].starts_with(';').then_some(at + name + 2)?;
        Some(self.replace(at..end, [Token::Literal(unescape(&text[at..end]).into_owned())]))
    }

    /// CriticMarkup: `{++added++}`, `{--removed--}`, `{~~old~>new~~}`, `{==marked==}` and `{>>comment<<}`.
    fn edit(&mut self, text: &str, at: usize, within: Within) -> Option<usize> {
        let (closer, name) =
            match text.get(at..at + 3).filter(|_| self.has(Extension::Critic) && within < Within::Edit)? {
                "{++" => ("++}", "ins"),
                "{--" => ("--}", "del"),
                "{~~" => ("~~}", "del"),
                "{==" => ("==}", "mark"),
                "{>>" => ("<<}", "small"),
                _ => return None,
            };
        let inside = at + 3..at + 3 + near(&text[at + 3..]).find(closer)?;
        let arrow = text[inside.clone()].find("~>").filter(|_| closer == "~~}").map(|offset| inside.start + offset);
        let old = (name, inside.start..arrow.unwrap_or(inside.end));
        self.replace(at..at, []);
        for (name, part) in std::iter::once(old).chain(arrow.map(|arrow| ("ins", arrow + 2..inside.end))) {
            self.tokens.push(Token::open(name, Attributes::with("class", "critic")));
            self.scan(part, Within::Edit);
            self.tokens.push(Token::Close(name));
        }
        Some(self.replace(inside.end..inside.end + 3, []))
    }
}

fn on_one_line(text: &str) -> Cow<'_, str> {
    if text.contains('\n') { text.lines().map(str::trim).collect::<Vec<_>>().join(" ").into() } else { text.into() }
}
