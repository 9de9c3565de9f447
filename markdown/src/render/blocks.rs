//! Paragraphs, lists, tables, callouts and tabs.

use pulldown_cmark::Alignment;

use super::Writer;
use crate::inline;
use crate::syntax::attributes::Attributes;
use crate::syntax::callout::{Callout, heading_in};
use crate::syntax::content::{Content, Token};
use crate::tree::{Kind, NodeId};
use crate::{Extension, Landmark};

impl Writer<'_> {
    pub(super) fn children(&mut self, parent: NodeId) {
        for &child in &self.tree[parent].children {
            self.block(child);
        }
    }

    fn block(&mut self, node: NodeId) {
        let none = Attributes::default();
        match &self.tree[node].kind {
            Kind::Group => self.children(node),
            Kind::Element { name, attributes } => self.container(name, attributes, node),
            Kind::Paragraph { content, tight } => self.paragraph(inline::parse(content, self.tree), *tight, None),
            Kind::Heading { level, content, range } => self.heading(*level, content, range.clone()),
            Kind::Code(code) => self.code_block(code),
            Kind::Html(lines) => {
                self.raw_html(&lines.iter().map(|line| line.range()).collect::<Vec<_>>());
                self.html.push('\n');
            }
            Kind::Math(lines) => {
                let tex = lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n");
                let inside = tex.trim().strip_prefix("$$").and_then(|tex| tex.strip_suffix("$$"));
                let inside = inside.or(tex.starts_with("\\begin").then_some(&tex));
                self.html.push_str("<div class=\"arithmatex\">");
                self.write(&inside.map_or_else(|| tex.clone(), |inside| format!("\\[{inside}\\]")));
                self.html.push_str("</div>\n");
            }
            Kind::Rule => self.html.push_str("<hr>\n"),
            Kind::Quote => self.container("blockquote", &none, node),
            Kind::List { start: None } => self.container("ul", &none, node),
            Kind::List { start: Some(1) } => self.container("ol", &none, node),
            Kind::List { start: Some(start) } => {
                self.container("ol", &Attributes::with("start", start.to_string()), node);
            }
            Kind::Item => self.item(node),
            Kind::Definitions => self.container("dl", &none, node),
            Kind::Term(content) => self.leaf("dt", none, content),
            Kind::Definition => self.container("dd", &none, node),
            Kind::Table => self.table(node),
            Kind::Callout(callout) => self.callout(callout, node),
            Kind::Tabs => self.tabs(node),
            // These are written by their table, and at the end of the page.
            Kind::Row | Kind::Cell { .. } | Kind::Footnote => {}
        }
        self.break_words();
    }

    fn container(&mut self, name: &str, attributes: &Attributes, node: NodeId) {
        self.start_tag(name, attributes);
        self.html.push('\n');
        self.children(node);
        self.html.extend(["</", name, ">\n"]);
    }

    fn leaf(&mut self, name: &str, mut attributes: Attributes, content: &Content) {
        let mut tokens = inline::parse(content, self.tree);
        attributes.extend(&inline::trailing_attributes(&mut tokens, false, self.tree).unwrap_or_default());
        self.start_tag(name, &attributes);
        self.inline(&tokens);
        self.end_tag(name);
        self.break_words();
    }

    fn paragraph(&mut self, mut tokens: Vec<Token>, tight: bool, task_done: Option<bool>) {
        if let [Token::Text(_), ..] = tokens[..]
            && let Some(text) = self.only_text(&tokens)
            && text == "[TOC]"
        {
            return self.contents();
        }
        let attributes = inline::trailing_attributes(&mut tokens, true, self.tree);
        let wrapped = (!tight || attributes.is_some()) && !self.holds_blocks(&tokens);
        if wrapped {
            self.start_tag("p", &attributes.unwrap_or_default());
        }
        match task_done {
            Some(true) => self.html.push_str("<input type=\"checkbox\" disabled checked aria-label=\"Done\">"),
            Some(false) => self.html.push_str("<input type=\"checkbox\" disabled aria-label=\"To do\">"),
            None => {}
        }
        let start = self.plain.len();
        self.inline(&tokens);
        self.hooks.landmark(&Landmark::Paragraph(&self.plain[start..]));
        self.html.push_str(if wrapped { "</p>\n" } else { "\n" });
    }

    /// The source of tokens that are nothing but one run of text.
    fn only_text(&self, tokens: &[Token]) -> Option<&str> {
        let mut ranges = tokens.iter().map(|token| if let Token::Text(range) = token { Some(range) } else { None });
        let first = ranges.next()??;
        let end =
            ranges.try_fold(first.end, |end, range| range.filter(|range| range.start == end).map(|range| range.end))?;
        Some(&self.tree.source[first.start..end])
    }

    fn item(&mut self, node: NodeId) {
        let tree = self.tree;
        let mut children = tree[node].children.as_slice();
        if let Some((&first, others)) = children.split_first()
            && let Kind::Paragraph { content, tight } = &tree[first].kind
        {
            let mut tokens = inline::parse(content, tree);
            let done = self.take_task_marker(&mut tokens);
            let own = tight.then(|| inline::trailing_attributes(&mut tokens, true, tree)).flatten();
            let mut attributes = own.unwrap_or_default();
            if done.is_some() {
                attributes.set("class", "task-list-item");
            }
            self.start_tag("li", &attributes);
            self.paragraph(tokens, *tight, done);
            self.break_words();
            children = others;
        } else {
            self.html.push_str("<li>");
        }
        children.iter().for_each(|&child| self.block(child));
        self.html.truncate(self.html.trim_end_matches('\n').len());
        self.html.push_str("</li>\n");
    }

    /// Removes `[x]` or `[ ]` from the start of an item, and tells which it was.
    fn take_task_marker(&self, tokens: &mut [Token]) -> Option<bool> {
        let Some(Token::Text(first)) = tokens.first().filter(|_| self.options.has(Extension::TaskLists)) else {
            return None;
        };
        let end = first.start + "[x]".len();
        let done = match self.tree.source.get(first.start..=end)? {
            "[x] " | "[X] " => true,
            "[ ] " => false,
            _ => return None,
        };
        for token in tokens.iter_mut().take(2) {
            if let Token::Text(range) = token {
                range.start = range.start.max(end).min(range.end);
            }
        }
        Some(done)
    }

    fn table(&mut self, node: NodeId) {
        let tree = self.tree;
        self.html.push_str("<div class=\"md-typeset__table\" tabindex=\"0\"><table>\n<thead>\n");
        for (index, &row) in tree[node].children.iter().enumerate() {
            self.html.push_str("<tr>");
            for &cell in &tree[row].children {
                let Kind::Cell { content, alignment } = &tree[cell].kind else { continue };
                let attributes = match alignment {
                    Alignment::None => Attributes::default(),
                    Alignment::Left => Attributes::with("class", "align-left"),
                    Alignment::Center => Attributes::with("class", "align-center"),
                    Alignment::Right => Attributes::with("class", "align-right"),
                };
                // A header with no text tells a screen reader nothing.
                self.leaf(if index == 0 && !content.is_empty() { "th" } else { "td" }, attributes, content);
            }
            self.html.push_str(if index == 0 { "</tr>\n</thead>\n<tbody>\n" } else { "</tr>\n" });
        }
        self.html.push_str("</tbody>\n</table></div>\n");
    }

    fn callout(&mut self, callout: &Callout, node: NodeId) {
        let (name, classes) = match callout {
            Callout::Admonition { classes, .. } => {
                self.start_tag("div", &Attributes::with("class", format!("admonition {classes}")));
                ("div", classes)
            }
            Callout::Details { classes, open, .. } => {
                let mut attributes = Attributes::with("class", classes);
                if *open {
                    attributes.set("open", "");
                }
                self.start_tag("details", &attributes);
                ("details", classes)
            }
            Callout::Tab { .. } => return self.container("div", &Attributes::with("class", "tabbed-block"), node),
        };
        let (start, end) =
            if name == "div" { ("<p class=\"admonition-title\">", "</p>") } else { ("<summary>", "</summary>") };
        let (title, title_start) = (callout.title(), self.plain.len());
        if name == "details" || title.map_or(!classes.is_empty(), |title| !title.is_empty()) {
            self.html.push_str(start);
            match title.filter(|title| !title.is_empty()) {
                Some(title) if let Some((level, text)) = heading_in(title).filter(|_| name == "details") => {
                    self.heading(level, &Content::line(text), text.range());
                }
                Some(title) => self.inline(&inline::parse(title, self.tree)),
                None => {
                    let mut letters = classes.split(' ').find(|word| !word.is_empty()).unwrap_or(name).chars();
                    let initial: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
                    self.write(&(initial + letters.as_str()));
                }
            }
            self.html.push_str(end);
            self.break_words();
        }
        self.html.push('\n');
        self.hooks.landmark(&Landmark::Callout { title: self.plain.get(title_start..).unwrap_or_default().trim() });
        self.children(node);
        self.hooks.landmark(&Landmark::End);
        self.html.extend(["</", name, ">\n"]);
    }

    fn tabs(&mut self, node: NodeId) {
        let tree = self.tree;
        self.tab_sets += 1;
        let (tabs, set) = (&tree[node].children, format!("__tabbed_{}", self.tab_sets));
        let is_selected = |&tab: &NodeId| matches!(tree[tab].kind, Kind::Callout(Callout::Tab { selected: true, .. }));
        let selected = 1 + tabs.iter().rposition(is_selected).unwrap_or(0);
        self.html.push_str("<div class=\"tabbed-set tabbed-alternate\">");
        let labels = tabs.iter().filter_map(|&tab| tree[tab].kind.content());
        let labels: Vec<Vec<Token>> = labels.map(|label| inline::parse(label, tree)).collect();
        let mut ids = Vec::with_capacity(labels.len());
        for (number, label) in (1..).zip(&labels) {
            ids.push(self.new_tab(label, format!("{set}_{number}")));
            self.html.push_str(if number == selected { "<input checked id=\"" } else { "<input id=\"" });
            self.tab_id(ids[number - 1]);
            self.html.extend(["\" name=\"", &set, "\" type=\"radio\">"]);
        }
        self.html.push_str("<div class=\"tabbed-labels\">");
        let mut texts = Vec::with_capacity(labels.len());
        for (id, label) in ids.into_iter().zip(&labels) {
            self.html.push_str("<label for=\"");
            self.tab_id(id);
            self.html.push_str("\">");
            let start = self.plain.len();
            self.inline(label);
            texts.push(self.plain[start..].to_owned());
            self.end_tag("label");
            self.break_words();
        }
        self.html.push_str("</div>\n<div class=\"tabbed-content\">\n");
        let set: std::sync::Arc<[String]> = texts.into();
        for (&tab, label) in tabs.iter().zip(set.iter()) {
            self.hooks.landmark(&Landmark::Tab { label, set: &set });
            self.block(tab);
            self.hooks.landmark(&Landmark::End);
        }
        self.html.push_str("</div>\n</div>\n");
    }
}
