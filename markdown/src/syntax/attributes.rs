//! Attribute lists: `{ .class #id key="value" }`.

use super::find_near;
use super::html::escape_into;

#[derive(Debug, Clone, Default)]
pub struct Attributes(pub Vec<(String, String)>);

impl Attributes {
    pub fn with(name: &str, value: impl Into<String>) -> Self {
        Self(vec![(name.to_owned(), value.into())])
    }

    /// Reads what stands between the braces.
    pub fn parse(list: &str) -> Self {
        let mut attributes = Self::default();
        let mut rest = super::near(list).trim_start();
        while !rest.is_empty() {
            let (word, after) = rest.split_at(rest.find([' ', '\t', '=']).unwrap_or(rest.len()));
            let (value, after) = after.strip_prefix('=').map_or(("", after), split_value);
            match (word.strip_prefix('.'), word.strip_prefix('#')) {
                (Some(class), _) => attributes.set("class", class),
                (_, Some(id)) => attributes.set("id", id),
                _ if word.is_empty() => {}
                _ => attributes.set(word, value),
            }
            rest = after.trim_start();
        }
        attributes
    }

    /// Reads a list in braces at the start of `text`, and gives its length.
    ///
    /// Python-Markdown takes any words in braces. When `strict`, `{a,b}` and `{name}` stay text.
    pub fn parse_braced(text: &str, strict: bool) -> Option<(Self, usize)> {
        let inside = text.strip_prefix('{')?;
        let list = &inside[..find_near(inside, b'}')?];
        let explicit = list.starts_with(':');
        let attributes = Self::parse(list.strip_prefix(':').unwrap_or(list));
        let is_clear = |(name, value): &(String, String)| !value.is_empty() && name.chars().all(is_name_char);
        let accepted = !strict || explicit || attributes.0.iter().any(is_clear);
        (accepted && !attributes.0.is_empty() && !list.contains('\n')).then_some((attributes, list.len() + 2))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(index).1)
    }

    /// Sets an attribute. Classes add up.
    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|(key, _)| key == name) {
            Some((_, classes)) if name == "class" => classes.extend([" ", value]),
            Some((_, old)) => value.clone_into(old),
            None => self.0.push((name.to_owned(), value.to_owned())),
        }
    }

    pub fn extend(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            self.set(name, value);
        }
    }

    /// Writes ` name="value"` for each attribute whose name HTML allows.
    pub fn write(&self, html: &mut String) {
        for (name, value) in self.0.iter().filter(|(name, _)| name.chars().all(is_name_char)) {
            html.extend([" ", name, "=\""]);
            escape_into(html, value);
            html.push('"');
        }
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':')
}

/// Splits a value, quoted or not, from what follows it.
fn split_value(text: &str) -> (&str, &str) {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.split_once(quote))
        .unwrap_or_else(|| text.split_once([' ', '\t']).unwrap_or((text, "")))
}
