//! CommonMark's blocks, read by pulldown-cmark.
//!
//! A callout's body is indented just as a list item's is. So pulldown-cmark reads a copy of the page in which each
//! callout's first line is overwritten with a list marker. Offsets stay the same, and all text is taken from the
//! original, so a line that turns out to be code loses nothing.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options as Flags, Parser, Tag, TagEnd};

use crate::inline::Collector;
use crate::syntax::callout::Callout;
use crate::syntax::content::Content;
use crate::syntax::html;
use crate::syntax::{Line, abbreviation, container_prefix, fence::split_fence, lines};
use crate::tree::{Code, Kind, NodeId, ROOT, Tree};
use crate::{Extension, ProblemKind};

/// An item that holds a heading, so that the next line starts a block of its own.
const CALLOUT_MASK: &str = "1)  #";
/// A heading, because an HTML block would swallow the Markdown that follows it.
const TAG_MASK: &str = "#";

type Events<'a> = std::iter::Peekable<pulldown_cmark::OffsetIter<'a>>;

pub fn parse(tree: &mut Tree) {
    let (masked, masks) = mask(tree);
    let mut flags = Flags::ENABLE_TABLES;
    flags.set(Flags::ENABLE_GFM, tree.options.has(Extension::Alerts));
    flags.set(Flags::ENABLE_FOOTNOTES, tree.options.has(Extension::Footnotes));
    flags.set(Flags::ENABLE_DEFINITION_LIST, tree.options.has(Extension::DefinitionLists));
    let events = Parser::new_ext(&masked, flags).into_offset_iter().peekable();
    Builder { tree, masked: &masked, masks, events, open: Vec::new(), lists: Vec::new(), alignments: Vec::new() }.run();
}

/// The copy for pulldown-cmark, and the line that each mask hides, by the offset of the mask's `#`.
fn mask<'a>(tree: &Tree<'a>) -> (String, HashMap<usize, Line<'a>>) {
    let mut masked = tree.source.to_owned();
    let mut masks = HashMap::new();
    for line in lines(tree.source) {
        let line = line.skip(container_prefix(line.text).len());
        let opens_markdown = || {
            html::Tag::parse(line.text)
                .is_some_and(|tag| tag.text == line.text.trim_end() && tag.attribute("markdown").is_some())
        };
        let mask = if line.text.len() >= CALLOUT_MASK.len() && Callout::parse(line, tree.options).is_some() {
            CALLOUT_MASK
        } else if tree.options.has(Extension::MarkdownInHtml) && opens_markdown() {
            TAG_MASK
        } else {
            continue;
        };
        // Words fill the line, so that none of it is lost if it turns out to continue a paragraph.
        let typed = line.trim();
        let filler = match typed.text.len().saturating_sub(mask.len()) {
            length @ (0 | 1) => "#".repeat(length),
            length => format!(" {}", "x".repeat(length - 1)),
        };
        masked.replace_range(typed.at..typed.at + mask.len() + filler.len(), &(mask.to_owned() + &filler));
        masks.insert(line.at + mask.len() - 1, line);
    }
    (masked, masks)
}

struct Builder<'a, 't, 'm> {
    tree: &'t mut Tree<'a>,
    masked: &'m str,
    masks: HashMap<usize, Line<'a>>,
    events: Events<'m>,
    open: Vec<NodeId>,
    /// The first number of each open list, and its node. That is made for the first item that is not a callout.
    lists: Vec<(Option<u64>, Option<NodeId>)>,
    alignments: Vec<Alignment>,
}

impl<'a> Builder<'a, '_, '_> {
    fn run(&mut self) {
        loop {
            let parent = self.open.last().copied().unwrap_or(ROOT);
            if self.events.peek().is_some_and(|(event, _)| Collector::takes(event)) {
                let (content, tight) = (self.inline(), self.tree[parent].kind.is_item());
                self.tree.append(parent, Kind::Paragraph { content, tight });
            }
            match self.events.next() {
                Some((Event::Start(tag), range)) => self.start(parent, tag, range),
                Some((Event::End(TagEnd::List(_)), _)) => drop(self.lists.pop()),
                Some((Event::End(_), _)) => drop(self.open.pop()),
                Some((Event::Rule, _)) => drop(self.tree.append(parent, Kind::Rule)),
                Some(_) => {}
                None => return,
            }
        }
    }

    fn start(&mut self, parent: NodeId, tag: Tag, range: Range<usize>) {
        let container = match tag {
            Tag::List(start) => return self.lists.push((start, None)),
            Tag::Item | Tag::BlockQuote(_) | Tag::DefinitionList | Tag::DefinitionListDefinition
                if self.tree.is_full(parent, range.start) =>
            {
                parent
            }
            Tag::Item => self.item(parent),
            Tag::BlockQuote(None) => self.tree.append(parent, Kind::Quote),
            Tag::BlockQuote(Some(kind)) => self.tree.append_callout(parent, Callout::alert(&format!("{kind:?}"))),
            Tag::FootnoteDefinition(label) => self.tree.append_footnote(parent, &label),
            Tag::DefinitionList => self.tree.append(parent, Kind::Definitions),
            Tag::DefinitionListDefinition => self.tree.append(parent, Kind::Definition),
            Tag::Table(alignments) => {
                self.alignments = alignments;
                self.tree.append(parent, Kind::Table)
            }
            Tag::TableHead | Tag::TableRow => self.tree.append(parent, Kind::Row),
            leaf => {
                if let Some(kind) = self.leaf(parent, leaf, range) {
                    self.tree.append(parent, kind);
                }
                self.events.next();
                return;
            }
        };
        self.open.push(container);
    }

    fn item(&mut self, parent: NodeId) -> NodeId {
        let heading = self.events.peek().filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })));
        let hidden = heading.and_then(|(_, range)| self.masks.get(&range.start));
        let callout = hidden.and_then(|&line| Callout::parse(line, self.tree.options));
        let Some((start, list)) = self.lists.last_mut() else { return parent };
        if let Some(callout) = callout {
            *list = None;
            self.events.find(|(event, _)| matches!(event, Event::End(_)));
            return self.tree.append_callout(parent, callout);
        }
        let list = *list.get_or_insert_with(|| self.tree.append(parent, Kind::List { start: *start }));
        self.tree.append(list, Kind::Item)
    }

    /// Reads a block that holds no other, up to its end event.
    fn leaf(&mut self, parent: NodeId, tag: Tag, range: Range<usize>) -> Option<Kind<'a>> {
        Some(match tag {
            Tag::CodeBlock(kind) => Kind::Code(self.code(&kind, range)),
            Tag::HtmlBlock => self.html(),
            Tag::Heading { .. } if let Some(&line) = self.masks.get(&range.start) => {
                self.inline();
                Kind::Html(vec![line])
            }
            Tag::Heading { level, .. } => {
                let range = Line::of(self.tree.source, range).trim().range();
                Kind::Heading { level: level as u8, content: self.inline(), range }
            }
            Tag::DefinitionListTitle => Kind::Term(self.inline()),
            Tag::TableCell => {
                let alignment = self.alignments.get(self.tree[parent].children.len());
                Kind::Cell { alignment: alignment.copied().unwrap_or(Alignment::None), content: self.inline() }
            }
            _ => {
                let content = self.inline();
                let terms = self.tree.source[range].lines().map(|line| abbreviation(line.trim_start()));
                match terms.collect::<Option<Vec<_>>>().filter(|_| self.tree.options.has(Extension::Abbreviations)) {
                    Some(terms) => {
                        self.tree.abbreviations.extend(terms);
                        return None;
                    }
                    None => Kind::Paragraph { content, tight: false },
                }
            }
        })
    }

    fn inline(&mut self) -> Content<'a> {
        let mut collector = Collector::new(self.tree.source, self.masked, self.tree.options);
        while let Some((event, range)) = self.events.next_if(|(event, _)| Collector::takes(event)) {
            collector.push(event, range);
        }
        Content::Tokens(collector.finish())
    }

    /// The lines of the text events that come next.
    fn raw_lines(&mut self) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        while let Some((_, range)) = self.events.next_if(|(event, _)| !matches!(event, Event::End(_))) {
            lines.extend(Line::of(self.tree.source, range).split_lines());
        }
        lines
    }

    fn code(&mut self, kind: &CodeBlockKind, range: Range<usize>) -> Code<'a> {
        let block = Line::of(self.tree.source, range);
        let opening = block.split_lines().next().unwrap_or(block).trim();
        let mut code = Code { opening: opening.range(), ..Code::default() };
        self.raw_lines().into_iter().for_each(|line| code.push(line));
        if let Some((fence, info)) = split_fence(opening.text).filter(|_| kind.is_fenced()) {
            code.info = info;
            let after = code.lines.last().unwrap_or(&code.opening).end;
            if !self.tree.source.get(after..block.end()).is_some_and(|closing| closing.contains(fence)) {
                self.tree.problems.push((ProblemKind::Fence, "this fence is never closed".to_owned(), opening.range()));
            }
        }
        code
    }

    fn html(&mut self) -> Kind<'a> {
        let lines = self.raw_lines();
        let tag = lines.first().and_then(|line| html::Tag::parse(line.trim().text));
        let holds_markdown = |tag: &html::Tag| {
            self.tree.options.has(Extension::MarkdownInHtml) && tag.attribute("markdown").is_some_and(|on| on != "0")
        };
        if tag.is_some_and(|tag| self.tree.is_placeholder(&tag) || holds_markdown(&tag)) {
            Kind::Paragraph { content: Content::Lines(lines), tight: false }
        } else {
            Kind::Html(lines)
        }
    }
}
