//! A table in another tool's markup, for wikis that can embed nothing.

use super::markup::{code_in_table, portable_text, with_references};
use super::table::{Cell, Table};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "lower")]
pub enum Format {
    Markdown,
    #[value(alias = "wikitext")]
    MediaWiki,
    DokuWiki,
    Html,
}

impl Table {
    pub fn export(&self, format: Format) -> String {
        let (grid, escape): (String, Escape) = match format {
            Format::Markdown => {
                (self.grid(portable_text, |cell| marked_up(cell, portable_text, code_in_table)), portable_text)
            }
            Format::MediaWiki => (self.mediawiki(), mediawiki),
            Format::DokuWiki => (self.dokuwiki(), dokuwiki),
            Format::Html => return self.html() + "\n",
        };
        self.notes.iter().fold(grid, |text, note| format!("{text}\n{}\n", escape(note)))
    }

    fn mediawiki(&self) -> String {
        let mut lines = vec!["{| class=\"wikitable\"".to_owned(), format!("|+ {}", mediawiki(&self.caption))];
        lines.extend(self.columns.iter().map(|column| format!("! {}", mediawiki(&column.heading))));
        for row in &self.rows {
            lines.push("|-".to_owned());
            let code = |name: &str| format!("<code>{}</code>", mediawiki(name));
            lines.extend(row.iter().map(|cell| format!("| {}", marked_up(cell, mediawiki, code))));
        }
        lines.join("\n") + "\n|}\n"
    }

    fn dokuwiki(&self) -> String {
        let headings: Vec<String> = self.columns.iter().map(|column| dokuwiki(&column.heading)).collect();
        let code = |name: &str| format!("''{}''", dokuwiki(name));
        self.rows.iter().fold(format!("^ {} ^\n", headings.join(" ^ ")), |text, row| {
            let cells: Vec<String> = row.iter().map(|cell| marked_up(cell, dokuwiki, code)).collect();
            format!("{text}| {} |\n", cells.join(" | "))
        })
    }
}

type Escape = fn(&str) -> String;

fn marked_up(cell: &Cell, text: Escape, code: Escape) -> String {
    let mut out = cell.value(text, code);
    if !cell.tags.is_empty() {
        out += &format!(" ({})", text(&cell.tags.join(", ")));
    }
    out.extend(cell.sign.as_deref());
    out
}

fn mediawiki(text: &str) -> String {
    with_references(text, "[]<>&|{}~'!*#=").replace("__", "&#95;&#95;")
}

/// DokuWiki has no character references, and `<nowiki>` ends only at its own closing tag.
fn dokuwiki(text: &str) -> String {
    let text = text.replace(['\r', '\n'], " ");
    let is_plain = |character: char| character.is_alphanumeric() || " .,$†‡§¶×".contains(character);
    if text.chars().all(is_plain) {
        return text;
    }
    format!("<nowiki>{}</nowiki>", text.replace("</nowiki>", "</</nowiki><nowiki>nowiki>"))
}
