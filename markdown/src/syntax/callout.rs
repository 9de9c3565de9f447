//! The lines that open an indented container: `!!! note`, `??? note` and `=== "Tab"`.

use super::Line;
use super::content::Content;
use crate::{Extension, Options};

pub enum Callout<'a> {
    /// With no title of its own, it is titled by its first class.
    Admonition {
        classes: String,
        title: Option<Content<'a>>,
    },
    Details {
        classes: String,
        title: Option<Content<'a>>,
        open: bool,
    },
    Tab {
        label: Content<'a>,
        selected: bool,
        new_set: bool,
    },
}

impl<'a> Callout<'a> {
    pub fn parse(line: Line<'a>, options: &Options) -> Option<Self> {
        match line.text.as_bytes().first_chunk()? {
            b"!!!" if options.has(Extension::Admonitions) => {
                let (classes, title) = classes_and_title(line.skip(3))?;
                (!classes.is_empty()).then_some(Self::Admonition { classes, title })
            }
            b"???" if options.has(Extension::Details) => {
                let open = line.text[3..].starts_with('+');
                let (classes, title) = classes_and_title(line.skip(3 + usize::from(open)))?;
                (!classes.is_empty() || title.is_some()).then_some(Self::Details { classes, title, open })
            }
            b"===" if options.has(Extension::Tabs) => {
                let (flags, _) = line.text[3..].split_once([' ', '\t'])?;
                let label = quoted(line.skip(3 + flags.len()).trim())?;
                let (selected, new_set) = (flags.contains('+'), flags.contains('!'));
                matches!(flags, "" | "+" | "!" | "+!" | "!+").then_some(Self::Tab { label, selected, new_set })
            }
            _ => None,
        }
    }

    /// The callout for `> [!NOTE]`.
    pub fn alert(kind: &str) -> Self {
        Self::Admonition { classes: kind.to_ascii_lowercase(), title: None }
    }

    pub fn title(&self) -> Option<&Content<'a>> {
        match self {
            Self::Admonition { title, .. } | Self::Details { title, .. } => title.as_ref(),
            Self::Tab { label, .. } => Some(label),
        }
    }
}

/// The level and text of a title that is written as a heading: `??? note "## Title"`.
pub fn heading_in<'a>(title: &Content<'a>) -> Option<(u8, Line<'a>)> {
    let Content::Lines(lines) = title else { return None };
    let line = lines.first()?;
    let level = line.text.bytes().take(6).take_while(|&byte| byte == b'#').count();
    (level > 0 && line.text[level..].starts_with(' ')).then(|| (level as u8, line.skip(level)))
}

fn classes_and_title(rest: Line<'_>) -> Option<(String, Option<Content<'_>>)> {
    let (words, title) = match rest.text.find('"') {
        Some(at) if rest.text[..at].ends_with([' ', '\t']) => (&rest.text[..at], Some(quoted(rest.skip(at).trim())?)),
        Some(_) => return None,
        None => (rest.text, None),
    };
    let is_class = |word: &&str| word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    let classes: Vec<&str> = words.split_ascii_whitespace().collect();
    classes.iter().all(is_class).then(|| (classes.join(" ").to_lowercase(), title))
}

fn quoted(line: Line<'_>) -> Option<Content<'_>> {
    let inside = line.text.strip_prefix('"')?.strip_suffix('"')?;
    Some(Content::line(line.slice(1..1 + inside.len())))
}
