//! A table as a plain value, which pages, calculators and wiki exports each format in their own way.

use clusterbook_core::text::listed;
use clusterbook_markdown as md;

use super::markup;

pub const NOT_PUBLISHED: &str = "not published";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Table {
    pub caption: String,
    pub columns: Vec<Column>,
    /// The first cell of a row says what the row is about.
    pub rows: Vec<Vec<Cell>>,
    /// Plain sentences that go under the table.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    pub heading: String,
    pub numeric: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    pub style: Style,
    /// Marks such as "default" or "contributors only".
    pub tags: Vec<String>,
    /// Why the value is assumed, if it is.
    pub assumed: Option<String>,
    /// The sign that leads to the note with that reason.
    pub sign: Option<String>,
    /// The address that the cell links to in a page.
    pub link: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    /// Names to type, with ", " between them.
    Code,
    /// Stands for the lack of a value: "not published", "unlimited", "none".
    Muted,
}

impl Cell {
    pub fn plain(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub fn code(text: impl ToString) -> Self {
        Self { style: Style::Code, ..Self::plain(text) }
    }

    pub fn muted(text: &str) -> Self {
        Self { style: Style::Muted, ..Self::plain(text) }
    }

    pub fn not_published() -> Self {
        Self::muted(NOT_PUBLISHED)
    }

    pub fn published(value: Option<impl ToString>) -> Self {
        value.map_or_else(Self::not_published, Self::plain)
    }

    pub fn tagged(mut self, tag: Option<impl ToString>) -> Self {
        self.tags.extend(tag.map(|tag| tag.to_string()));
        self
    }

    pub fn assuming(self, reason: Option<&str>) -> Self {
        Self { assumed: self.assumed.or(reason.map(str::to_owned)), ..self }
    }

    fn has_value(&self) -> bool {
        self.style != Style::Muted && !self.text.is_empty()
    }

    fn html(&self) -> String {
        self.marked_up(|text| md::escape(text).into_owned(), |name| format!("<code>{}</code>", md::escape(name)))
    }

    fn page_markdown(&self) -> String {
        let markdown = self.marked_up(markup::text, markup::code_in_table);
        self.link.as_ref().map_or_else(|| markdown.clone(), |link| markup::link(&markdown, link))
    }

    /// The cell's text without its marks.
    pub(super) fn value(&self, text: fn(&str) -> String, code: fn(&str) -> String) -> String {
        match self.style {
            _ if self.text.is_empty() => String::new(),
            Style::Code => self.text.split(", ").map(code).collect::<Vec<_>>().join(", "),
            Style::Plain | Style::Muted => text(&self.text),
        }
    }

    fn marked_up(&self, text: fn(&str) -> String, code: fn(&str) -> String) -> String {
        let mut out = self.value(text, code);
        if self.style == Style::Muted {
            out = format!("<span class=\"muted\">{out}</span>");
        }
        for tag in &self.tags {
            out += &format!(" <span class=\"badge\">{}</span>", text(tag));
        }
        out.extend(
            self.sign
                .as_ref()
                .zip(self.assumed.as_ref())
                .map(|(sign, reason)| markup::assumed_sign(sign, reason, text)),
        );
        out
    }
}

impl Table {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// One block of HTML, with no blank line.
    pub fn html(&self) -> String {
        let class = |column: &Column| if column.numeric { " class=\"num\"" } else { "" };
        let mut html =
            format!("<div class=\"table-wrap\"><table><caption>{}</caption><thead><tr>", md::escape(&self.caption));
        for column in &self.columns {
            html += &format!("<th scope=\"col\"{}>{}</th>", class(column), md::escape(&column.heading));
        }
        html += "</tr></thead><tbody>";
        for row in &self.rows {
            html += "<tr>";
            for (index, (cell, column)) in row.iter().zip(&self.columns).enumerate() {
                html += &match index {
                    0 => format!("<th scope=\"row\">{}</th>", cell.html()),
                    _ => format!("<td{}>{}</td>", class(column), cell.html()),
                };
            }
            html += "</tr>";
        }
        html + "</tbody></table></div>" + &self.notes_html()
    }

    /// Markdown for our own pages, where search and `llms.txt` can read it. The page's heading stands for the caption.
    pub fn page_markdown(&self) -> String {
        format!("{}\n{}\n", self.grid(markup::text, Cell::page_markdown), self.notes_html())
    }

    pub(super) fn grid(&self, heading: fn(&str) -> String, format: fn(&Cell) -> String) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let headings = self.columns.iter().map(|column| heading(&column.heading)).collect();
        let rules = self.columns.iter().map(|column| if column.numeric { "--:" } else { "---" }.to_owned()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(format).collect());
        [headings, rules].into_iter().chain(rows).map(line).collect()
    }

    fn notes_html(&self) -> String {
        let lines: Vec<_> = self.notes.iter().map(|note| md::escape(note).replace('\n', " ")).collect();
        if lines.is_empty() { String::new() } else { format!("<p class=\"table-notes\">{}</p>", lines.join("<br>")) }
    }
}

/// Makes a table of one row for each item, a column at a time. A column with no value in it is left out.
pub struct Builder<'a, T> {
    items: &'a [T],
    table: Table,
    unpublished: Vec<String>,
}

impl<'a, T> Builder<'a, T> {
    pub fn new(caption: String, items: &'a [T]) -> Self {
        let table = Table { caption, rows: vec![Vec::new(); items.len()], ..Table::default() };
        Self { items, table, unpublished: Vec::new() }
    }

    pub fn text(self, heading: &str, cell: impl Fn(&T) -> Cell) -> Self {
        self.column(heading, false, cell)
    }

    pub fn number(self, heading: &str, cell: impl Fn(&T) -> Cell) -> Self {
        self.column(heading, true, cell)
    }

    /// Names `what` as not published, under the table, if the column with this heading was left out.
    pub fn or_note(mut self, heading: &str, what: Option<&str>) -> Self {
        if self.table.columns.iter().all(|column| column.heading != heading) {
            self.unpublished.extend(what.map(str::to_owned));
        }
        self
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.table.notes.extend(notes);
        self
    }

    pub fn finish(mut self) -> Table {
        if !self.unpublished.is_empty() {
            self.table.notes.push(format!("Not published: {}.", listed(&self.unpublished, "and")));
        }
        for (first, rest) in self.table.rows.iter_mut().filter_map(|row| row.split_first_mut()) {
            // What is assumed of a whole row is marked once.
            let is_said = |reason: &mut String| first.assumed.as_ref().is_some_and(|said| said.contains(&**reason));
            rest.iter_mut().for_each(|cell| drop(cell.assumed.take_if(is_said)));
        }
        let mut reasons: Vec<&String> = Vec::new();
        for Cell { assumed, sign, .. } in self.table.rows.iter_mut().flatten() {
            let Some(reason) = &*assumed else { continue };
            let number = reasons.iter().position(|known| *known == reason).unwrap_or_else(|| {
                self.table.notes.push(format!("{} Assumed. {reason}", sign_for(reasons.len())));
                reasons.push(reason);
                reasons.len() - 1
            });
            *sign = Some(sign_for(number));
        }
        self.table
    }

    fn column(mut self, heading: &str, numeric: bool, cell: impl Fn(&T) -> Cell) -> Self {
        let cells: Vec<Cell> = self.items.iter().map(cell).collect();
        if self.table.columns.is_empty() || cells.iter().any(Cell::has_value) {
            self.table.columns.push(Column { heading: heading.to_owned(), numeric });
            self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
        self
    }
}

/// †, ‡, § and ¶, and then each of them doubled.
fn sign_for(number: usize) -> String {
    const SIGNS: [&str; 4] = ["†", "‡", "§", "¶"];
    SIGNS[number % SIGNS.len()].repeat(number / SIGNS.len() + 1)
}
