/// A table of text, which the terminal, a page and an export each lay out in their own way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    pub caption: String,
    /// A title that starts with `>` heads a column of numbers.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    pub fn new(caption: impl Into<String>, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let columns = columns.iter().map(|title| (*title).into()).collect();
        Self { caption: caption.into(), columns, rows: rows.into_iter().collect() }
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |title: &String| if title.starts_with('>') { "--:" } else { "---" }.into();
        let mut text = format!("## {}\n\n", markdown_text(&self.caption));
        text += &line(self.columns.iter().map(|title| markdown_text(title.trim_start_matches('>'))).collect());
        text += &line(self.columns.iter().map(rule).collect());
        self.rows.iter().fold(text, |text, row| text + &line(row.iter().map(|cell| markdown_text(cell)).collect()))
    }
}

/// Text that Markdown shows as it is, on one line.
pub(super) fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend("\\`*_[]<>|&~$".contains(character).then_some('\\'));
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}
