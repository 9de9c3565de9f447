//! PyMdown's blocks, which open with `/// note | Title` and close with `///`.

use std::collections::HashMap;

use super::{Fence, Fenced, Parser, State, html};
use crate::syntax::Line;
use crate::syntax::attributes::Attributes;
use crate::syntax::callout::{Callout, heading_in};
use crate::syntax::content::{Content, Token};
use crate::syntax::html::is_among;
use crate::tree::{Code, Kind, NodeId};

pub struct Block<'a> {
    name: &'a str,
    argument: Option<Line<'a>>,
    /// Its indented options, then its Markdown.
    lines: Vec<Line<'a>>,
}

/// The lines with only the opening line of each block, which is added to `fences`.
pub fn extract<'a>(lines: Vec<Line<'a>>, fences: &mut HashMap<usize, Fence<'a>>) -> Vec<Line<'a>> {
    let mut kept = Vec::with_capacity(lines.len());
    // Each open block, with its slashes and the place of its first line in `kept`.
    let mut open: Vec<(Block, usize, usize)> = Vec::new();
    for line in lines {
        let text = line.tail(line.text.trim_start_matches([' ', '\t']));
        let slashes = text.text.bytes().take_while(|&byte| byte == b'/').count();
        let rest = text.skip(slashes).trim();
        if let Some((block, _, first)) = open.pop_if(|(_, count, _)| *count == slashes && rest.text.is_empty()) {
            let opening: Line = kept[first];
            let lines = kept.drain(first + 1..).map(|line: Line| line.dedent(opening.indent())).collect();
            fences.insert(opening.end(), Fence { inside: Fenced::Block(Block { lines, ..block }), closing: line });
            continue;
        }
        open.extend((slashes >= 3).then(|| header(rest)).flatten().map(|block| (block, slashes, kept.len())));
        kept.push(line);
    }
    kept
}

fn header(line: Line<'_>) -> Option<Block<'_>> {
    let (name, argument) = match line.text.split_once('|') {
        Some((name, argument)) => (name.trim_end(), Some(line.tail(argument).trim())),
        None => (line.text, None),
    };
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    is_name.then(|| Block { name, argument, lines: Vec::new() })
}

impl<'a> Parser<'a, '_> {
    pub(super) fn slashed(&mut self, parent: NodeId, block: &Block<'a>) {
        let settings = block.lines.iter().take_while(|line| line.indent() >= 4 && line.text.contains(':')).count();
        let (settings, body) = block.lines.split_at(settings);
        let setting = |key: &str| {
            let value = settings.iter().find_map(|line| line.trim().text.strip_prefix(key)?.strip_prefix(':'))?;
            Some(value.trim().trim_matches(['"', '\'']))
        };
        let is_on = |key| setting(key).is_some_and(|value| is_among(value, "true yes on"));
        let name = block.name.to_lowercase();
        let title = block.argument.map(Content::line);
        let classes =
            setting("type").unwrap_or(if is_among(&name, "admonition details") { "" } else { &name }).to_owned();
        let mut heading = None;
        let callout = match name.as_str() {
            "html" => return self.element(parent, block.argument.unwrap_or_default().text, setting("markdown"), body),
            "define" => return self.define(parent, body),
            _ if name.ends_with("caption") => return self.caption(parent, &name, block.argument, body),
            "tab" => {
                let label = title.unwrap_or(Content::Lines(Vec::new()));
                Callout::Tab { label, selected: is_on("select"), new_set: is_on("new") }
            }
            _ if name == "details" || self.tree.options.details_blocks.contains(&name) => {
                Callout::Details { classes, title, open: is_on("open") }
            }
            _ => {
                heading = title.as_ref().and_then(heading_in);
                let title = if heading.is_some() { Some(Content::Lines(Vec::new())) } else { title };
                Callout::Admonition { classes, title }
            }
        };
        let node = self.tree.append_callout(parent, callout);
        if let Some((level, text)) = heading {
            self.tree.append(node, Kind::Heading { level, content: Content::line(text), range: text.range() });
        }
        self.body(node, body);
    }

    fn body(&mut self, node: NodeId, lines: &[Line<'a>]) {
        let outer = std::mem::replace(&mut self.state, State::Top);
        html::parse(self, node, lines);
        self.state = outer;
    }

    /// `/// html | div.grid.cards`
    fn element(&mut self, parent: NodeId, selector: &str, mode: Option<&str>, body: &[Line<'a>]) {
        let (simple, bracketed) = selector.split_once('[').unwrap_or((selector, ""));
        let (name, rest) = simple.split_at(simple.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(simple.len()));
        let list = rest.replace('.', " .").replace('#', " #") + " " + &bracketed.replace(['[', ']'], " ");
        let name = if name.is_empty() { "div".to_owned() } else { name.to_lowercase() };
        let modes =
            [("script style", "html"), ("pre code", "raw"), (html::INLINE_CONTENT, "inline"), ("span", "inline")];
        let by_name = modes.into_iter().find(|(names, _)| is_among(&name, names)).map_or("block", |(_, mode)| mode);
        let mode = mode.filter(|&mode| mode != "auto").unwrap_or(by_name);
        let name = if mode == "raw" { "div".to_owned() } else { name };
        let node = self.tree.append(parent, Kind::Element { name, attributes: Attributes::parse(&list) });
        match mode {
            "html" => drop(self.tree.append(node, Kind::Html(body.to_vec()))),
            "raw" => {
                let mut code = Code::default();
                body.iter().for_each(|&line| code.push(line));
                self.tree.append(node, Kind::Code(code));
            }
            "inline" => self.paragraph(node, body, true),
            _ => self.body(node, body),
        }
    }

    /// Paragraphs are terms, and the items of lists are their meanings.
    fn define(&mut self, parent: NodeId, body: &[Line<'a>]) {
        let list = self.tree.append(parent, Kind::Definitions);
        self.body(list, body);
        for child in std::mem::take(&mut self.tree[list].children) {
            let mut entries = vec![child];
            self.tree[child].kind = match std::mem::replace(&mut self.tree[child].kind, Kind::Group) {
                Kind::Paragraph { content, .. } => Kind::Term(content),
                Kind::List { .. } => {
                    entries = std::mem::take(&mut self.tree[child].children);
                    entries.iter().for_each(|&item| self.tree[item].kind = Kind::Definition);
                    Kind::Group
                }
                other => other,
            };
            self.tree[list].children.extend(entries);
        }
    }

    /// Puts the block before the caption into a figure with it. Captions of figures and tables are numbered.
    fn caption(&mut self, parent: NodeId, name: &str, argument: Option<Line>, body: &[Line<'a>]) {
        let element = |name: &str, attributes| Kind::Element { name: name.to_owned(), attributes };
        let argument = argument.unwrap_or_default().text;
        let mut attributes = Attributes::parse(argument.find(['#', '.']).map_or("", |at| &argument[at..]));
        let counted = ["figure-caption", "table-caption"].into_iter().position(|known| known == name);
        let prefix = counted.map(|kind| {
            self.captions[kind] += 1;
            if !attributes.has("id") {
                attributes.set("id", &format!("__{name}_{}", self.captions[kind]));
            }
            format!("{} {}.", ["Figure", "Table"][kind], self.captions[kind])
        });
        let is_figure = |kind: &Kind| matches!(kind, Kind::Element { name, .. } if name == "figure");
        let subject = self.tree.last_child_if(parent, |kind| !is_figure(kind));
        self.tree[parent].children.pop_if(|_| subject.is_some());
        let figure = self.tree.append(parent, element("figure", attributes));
        let caption = self.tree.append(figure, element("figcaption", Attributes::default()));
        if let Some(subject) = subject {
            self.tree[figure].children.insert(usize::from(argument.starts_with('<')), subject);
        }
        if let Some(prefix) = prefix {
            let span = Token::open("span", Attributes::with("class", "caption-prefix"));
            let content = Content::Tokens(vec![span, Token::Literal(prefix), Token::Close("span")]);
            self.tree.append(caption, Kind::Paragraph { content, tight: true });
        }
        self.body(caption, body);
        // The number and the text share a line.
        if let [_, first, ..] = self.tree[caption].children[..]
            && let Kind::Paragraph { tight, .. } = &mut self.tree[first].kind
        {
            *tight |= counted.is_some();
        }
    }
}
