//! Small pieces of Markdown in which data stays text.

use clusterbook_markdown as md;

pub fn text(text: &str) -> String {
    md::literal(&text.replace(['\r', '\n'], " ")).to_string()
}

pub fn code(text: &str) -> String {
    let text = text.replace(['\r', '\n'], " ");
    let ticks = backticks(&text, 1);
    let padding = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// `label` is Markdown.
pub fn link(label: &str, address: &str) -> String {
    format!("[{label}](<{}>)", text(address))
}

/// `info` is what follows the opening fence.
pub fn fence(info: &str, code: &str) -> String {
    let ticks = backticks(code, 3);
    format!("{ticks}{info}\n{}\n{ticks}\n", code.trim_end())
}

/// More backticks than any run of them in `code`.
fn backticks(code: &str, at_least: usize) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

/// The mark on an assumed value in prose.
pub fn assumed_badge(reason: &str) -> String {
    format!(" <span class=\"badge warn assumed\" title=\"{}\">assumed</span>", text(reason))
}

/// The mark on an assumed value in a table, whose notes explain it.
pub fn assumed_sign(sign: &str, reason: &str, escape: fn(&str) -> String) -> String {
    format!("<abbr class=\"assumed\" title=\"Assumed. {}\">{sign}</abbr>", escape(reason))
}

/// Writes each of the `special` characters as a character reference, on one line.
pub fn with_references(text: &str, special: &str) -> String {
    let write = |character: char| match character {
        '\r' | '\n' => " ".to_owned(),
        _ if special.contains(character) => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    text.chars().map(write).collect()
}

/// Text that stays text in any dialect of Markdown.
pub fn portable_text(text: &str) -> String {
    with_references(text, "\\`*_[]<>&|{}~#")
}

pub fn code_in_table(name: &str) -> String {
    // Dialects differ on how to escape a bar in a table's code span.
    if name.contains('|') { format!("<code>{}</code>", portable_text(name)) } else { code(name) }
}
