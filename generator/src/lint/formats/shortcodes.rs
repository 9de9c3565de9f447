//! The tags that generators add to Markdown: MDX's `<TabItem>`, Hugo's `{{< tab >}}` and Jekyll's `{% tab %}`.

use super::reader::{Opening, words_of};

pub struct Shortcode<'a> {
    /// In lower case, without the `/` or `end` of a closing tag.
    pub name: String,
    pub is_closing: bool,
    pub arguments: &'a str,
}

impl<'a> Shortcode<'a> {
    /// The tag that starts a line.
    pub fn parse(line: &'a str) -> Option<Self> {
        let delimiters = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}"), ("<", ">")];
        let (open, close) = delimiters.into_iter().find(|(open, _)| line.starts_with(open))?;
        let inside = line[open.len()..].split(close).next()?.trim_matches([' ', '-']);
        let closed = inside.strip_prefix('/').or_else(|| inside.strip_prefix("end").filter(|_| open == "{%"));
        let inside = closed.unwrap_or(inside).trim_start();
        let (name, arguments) = inside.split_once(' ').unwrap_or((inside, ""));
        let is_name =
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        is_name.then(|| Self { name: name.to_lowercase(), is_closing: closed.is_some(), arguments })
    }

    pub fn is_tab(&self) -> bool {
        matches!(self.name.as_str(), "tab" | "tabitem" | "tab-item")
    }

    /// Whether it may enclose code, or name a file of code.
    pub fn is_code(&self) -> bool {
        self.name == "highlight"
            || self.name.contains("code") && self.name != "code"
            || self.name == "code" && !self.arguments.is_empty()
    }

    /// The value of the first of `keys` that it has, or else its arguments without a name.
    pub fn value(&self, keys: &[&str]) -> String {
        let named = Opening::default().with_words(self.arguments);
        let unnamed = || {
            let words = shlex::split(self.arguments).unwrap_or_default();
            words.into_iter().filter(|word| !word.contains('=')).collect::<Vec<_>>().join(" ")
        };
        keys.iter().find_map(|key| named.get(key)).map_or_else(unnamed, str::to_owned)
    }

    pub fn label(&self) -> String {
        words_of(&self.value(&["label", "header", "title", "name", "tabName", "value"]))
    }
}
