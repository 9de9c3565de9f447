//! The text of MediaWiki and of DokuWiki.

use std::ops::Range;

use clusterbook_markdown as md;

use super::html;
use super::line::{self, Line};
use super::reader::{Opening, Reader, words_of};
use crate::lint::events::Event;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    MediaWiki,
    DokuWiki,
}

/// A tag of a wiki, whose arguments need not be HTML's attributes: `<code bash job.sh [check="skip"]>`.
struct Tag<'a> {
    /// In lower case.
    name: String,
    closing: bool,
    words: &'a str,
    length: usize,
}

impl<'a> Tag<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix('<')?;
        let inside = &rest[..rest.find(['<', '>']).filter(|end| rest[*end..].starts_with('>'))?];
        let named = Some(inside.trim_start_matches('/')).filter(|named| named.starts_with(char::is_alphabetic))?;
        let (name, words) = named.split_once(char::is_whitespace).unwrap_or((named, ""));
        Some(Self {
            name: name.to_lowercase(),
            closing: named != inside,
            words: words.trim(),
            length: inside.len() + 2,
        })
    }
}

struct Wiki<'a, 'r> {
    reader: &'a mut Reader<'r>,
    text: &'a md::Text,
    source: &'a str,
    engine: Engine,
    is_in_tabber: bool,
    is_in_tab: bool,
}

pub fn read(reader: &mut Reader, text: &md::Text, engine: Engine) {
    let mut wiki = Wiki { reader, text, source: text.as_str(), engine, is_in_tabber: false, is_in_tab: false };
    let mut at = 0;
    while at < wiki.source.len() {
        let line = wiki.line_at(at);
        let starts_line = at == 0 || wiki.source[..at].ends_with('\n');
        at = starts_line.then(|| wiki.whole_line(line)).flatten().unwrap_or_else(|| wiki.inline(line));
    }
}

impl<'a> Wiki<'a, '_> {
    fn line_at(&self, at: usize) -> Line<'a> {
        Line { text: self.source[at..].split('\n').next().unwrap_or_default(), at, whole: self.text }
    }

    /// Reads what only the start of a line can begin, and gives where it ends.
    fn whole_line(&mut self, line: Line) -> Option<usize> {
        let text = line.text.trim();
        let signs = text.len() - text.trim_start_matches('=').len();
        let tab =
            text.strip_prefix("|-|").unwrap_or(text).strip_suffix('=').filter(|_| self.is_in_tabber && signs == 0);
        if text.is_empty() || self.is_in_tabber && text == "|-|" {
            self.reader.end_paragraph();
        } else if let Some(label) = tab.filter(|_| text.starts_with("|-|") || !self.reader.is_in_paragraph()) {
            self.tab(Some(label));
        } else if signs > 0 && text.ends_with('=') {
            let level = if self.engine == Engine::MediaWiki { signs } else { 7 - signs.min(6) };
            self.reader.heading(level, text.trim_matches('='));
        } else if self.is_preformatted(line) {
            return Some(self.preformatted(line));
        } else {
            return None;
        }
        Some(line.end() + 1)
    }

    fn is_preformatted(&self, line: Line) -> bool {
        let starts_block = || Tag::parse(line.text.trim_start()).is_some_and(|tag| self.is_code(&tag));
        let is_indented = match self.engine {
            Engine::MediaWiki => line.text.starts_with(' '),
            Engine::DokuWiki => {
                line.indent() >= 2 && !["* ", "- "].iter().any(|item| line.text.trim_start().starts_with(item))
            }
        };
        is_indented && !starts_block()
    }

    fn is_code(&self, tag: &Tag) -> bool {
        let names: &[&str] = match self.engine {
            Engine::MediaWiki => &["pre", "syntaxhighlight", "source"],
            Engine::DokuWiki => &["code", "file", "sxh", "cli"],
        };
        !tag.closing && !tag.words.ends_with('/') && names.contains(&tag.name.as_str())
    }

    fn preformatted(&mut self, first: Line) -> usize {
        let mut end = first.at;
        while end < self.source.len() && self.is_preformatted(self.line_at(end)) {
            let line = self.line_at(end);
            // The lines in `<nowiki>` need no space of their own.
            let opened = line.text.rfind("<nowiki>").filter(|at| !line.text[*at..].contains("</nowiki>"));
            let last = opened.map_or(line, |at| self.line_at(html::content(self.source, line.at + at, "nowiki").1));
            end = (last.end() + 1).min(self.source.len());
        }
        self.code(Opening::at(first.span(), ""), first.at..end, wikitext);
        end
    }

    /// Reads a line as far as the first thing that matters, and gives where that ends.
    fn inline(&mut self, line: Line) -> usize {
        for (offset, _) in line.text.match_indices(['<', '{']) {
            let (at, rest) = (line.at + offset, &self.source[line.at + offset..]);
            let is_media_wiki = self.engine == Engine::MediaWiki;
            let tag = Tag::parse(rest);
            let is_quoted = ["%%", "<nowiki>"].iter().any(|quote| line.text[..offset].ends_with(quote));
            let holds_lines =
                |tag: &Tag| !tag.closing && tag.name == "code" && !line.text[offset..].contains("</code>");
            let template = is_media_wiki.then(|| template(rest)).flatten();
            let matters = |tag: &Tag| {
                self.is_code(tag) || holds_lines(tag) || ["tab", "tabber", "tabbox"].contains(&tag.name.as_str())
            };
            if is_quoted
                || !(tag.as_ref().is_some_and(matters)
                    || template.is_some()
                    || is_media_wiki && rest.starts_with("<!--"))
            {
                continue;
            }
            self.reader.prose(Line { text: &line.text[..offset], ..line });
            return match (tag, template) {
                (Some(tag), _) => self.element(&tag, at),
                (_, Some(code)) => {
                    self.code(Opening::at(line.span(), ""), at + code.start..at + code.end, wikitext);
                    at + code.end
                }
                _ => html::comment(self.reader, self.source, at),
            };
        }
        self.reader.prose(line);
        line.end() + 1
    }

    fn element(&mut self, tag: &Tag, at: usize) -> usize {
        let (name, words, after) = (tag.name.as_str(), tag.words, at + tag.length);
        let named = Opening::default().with_words(words);
        if name.starts_with("tab") {
            self.is_in_tabber = name == "tabber" && !tag.closing;
            let label = named.get("name").unwrap_or(words);
            self.tab(Some(label).filter(|_| !tag.closing && name != "tabber"));
            return after;
        }
        let (inside, end) = html::content(self.source, after, name);
        let span = self.text.span(at..after);
        let opening = match self.engine {
            Engine::MediaWiki => Opening::at(span, named.get("lang").unwrap_or_default()).with_words(words),
            // `<code bash job.sh [key="value"]>`
            Engine::DokuWiki => {
                let (named, options) = words.split_once('[').unwrap_or((words, ""));
                let language = named.split([' ', ';']).next().filter(|first| first.chars().all(char::is_alphanumeric));
                Opening::at(span, language.unwrap_or_default()).with_words(options.trim_end_matches(']'))
            }
        };
        match name {
            "pre" => self.code(opening, inside, |rest| {
                html::markup(rest).filter(|_| rest.contains("nowiki>")).or_else(|| html::entity(rest))
            }),
            "code" => self.code(opening, inside, wikitext),
            _ => self.code(opening, inside, |_| None),
        }
        end
    }

    fn tab(&mut self, label: Option<&str>) {
        if std::mem::replace(&mut self.is_in_tab, label.is_some()) {
            self.reader.push(Event::End);
        }
        label.into_iter().for_each(|label| self.reader.push(Event::Tab(words_of(label))));
    }

    /// `replace` undoes MediaWiki's markup. DokuWiki has none in code.
    fn code(&mut self, opening: Opening, range: Range<usize>, replace: fn(&str) -> Option<(usize, String)>) {
        let signs: &[char] = if self.engine == Engine::MediaWiki { &['<', '&', '\'', '{'] } else { &[] };
        self.reader.code(opening, &line::all(&line::rewritten(self.text, range, signs, replace)));
    }
}

/// The length of the markup that starts a piece of preformatted text, and what a reader sees of it.
fn wikitext(rest: &str) -> Option<(usize, String)> {
    let known =
        [("'''", ""), ("''", ""), ("{{=}}", "="), ("{{!}}", "|")].into_iter().find(|(it, _)| rest.starts_with(it));
    known
        .map(|(typed, shown)| (typed.len(), shown.to_owned()))
        .or_else(|| html::markup(rest))
        .or_else(|| html::entity(rest))
}

/// Where the code is in a call such as `{{File|name=job.sh|contents=…}}` or `{{Command|salloc …}}`.
fn template(text: &str) -> Option<Range<usize>> {
    let name = text.strip_prefix("{{")?.split(['|', '}', '{']).next()?;
    let name_is = |known: &str| name.trim().eq_ignore_ascii_case(known);
    let mut depth = 0;
    let end = Some(text).filter(|_| name_is("file") || name_is("command"))?.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    let call = text[..end].strip_suffix('}')?;
    if name_is("file") {
        let key = call.find("contents")?;
        return Some(key + call[key..].find('=')? + 1..call.len());
    }
    let start = call.find('|')? + 1;
    Some(start..call[start..].find('|').map_or(call.len(), |length| start + length))
}
