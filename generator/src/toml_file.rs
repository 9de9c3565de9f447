//! Reads a TOML file into a type, reporting every wrong key and value in one run.

use std::ops::Range;
use std::sync::Arc;

use clusterbook_core::text::name_hint;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::diagnostic::{Diagnostic, Source};

/// Past this many, the file is something else and more errors would not help.
const MAX_ERRORS: usize = 100;

pub struct TomlFile<'a> {
    source: &'a Arc<Source>,
    root: DeTable<'a>,
}

impl<'a> TomlFile<'a> {
    pub fn parse(source: &'a Arc<Source>) -> Result<Self, Vec<Diagnostic>> {
        let (root, errors) = DeTable::parse_recoverable(&source.text);
        if errors.is_empty() {
            let mut root = root.into_inner();
            root.iter_mut().for_each(|(_, value)| spell_dates(value.get_mut()));
            return Ok(Self { source, root });
        }
        let mut diagnostics: Vec<_> = errors.iter().take(MAX_ERRORS).map(|error| syntax_error(source, error)).collect();
        // One slip tends to raise several errors on its line.
        let line = |diagnostic: &Diagnostic| diagnostic.location.as_ref().map(|location| location.position().0);
        diagnostics.sort_by_key(line);
        diagnostics.dedup_by_key(|diagnostic| line(diagnostic));
        Err(diagnostics)
    }

    /// For another format's entries, with their spans in `source`.
    pub fn from_table(source: &'a Arc<Source>, root: DeTable<'a>) -> Self {
        Self { source, root }
    }

    /// Moves the top-level entries with these keys to a file of their own.
    pub fn split_off(&mut self, moves: impl Fn(&str) -> bool) -> Self {
        let (moved, kept) = std::mem::take(&mut self.root).into_iter().partition(|(key, _)| moves(key.get_ref()));
        self.root = kept;
        Self { source: self.source, root: moved }
    }

    /// Takes the table `key` out of the file and lays it over the rest, value by value.
    pub fn overlay(&mut self, key: &str) {
        if self.root.get(key).is_some_and(|value| value.get_ref().is_table())
            && let Some(DeValue::Table(top)) = self.root.remove(key).map(Spanned::into_inner)
        {
            merge(&mut self.root, top);
        }
    }

    /// Serde stops at the first error, so each faulty entry is reported, left out, and the rest read again.
    pub fn deserialize<T: DeserializeOwned>(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
        let mut root = self.root.clone();
        let mut left_out: Vec<String> = Vec::new();
        for _ in 0..MAX_ERRORS {
            let error = match T::deserialize(Deserializer::from(Spanned::new(0..0, root.clone()))) {
                Ok(value) => return Some(value),
                Err(error) => error,
            };
            let span = error.span().unwrap_or_default();
            let missing = error.message().strip_prefix("missing field ").map(|name| name.trim_matches('`'));
            if !missing.is_some_and(|name| left_out.iter().any(|key| key == name)) {
                diagnostics.push(data_error(error.message()).at(self.source, span.clone()));
            }
            left_out.push(remove_from_table(&mut root, &span)?);
        }
        None
    }

    /// The value at a path of keys and array indices.
    pub fn get(&self, path: &[&str]) -> Option<&Spanned<DeValue<'a>>> {
        let (first, rest) = path.split_first()?;
        rest.iter().try_fold(self.root.get(*first)?, |value, step| match value.get_ref() {
            DeValue::Array(items) => items.get(step.parse::<usize>().ok()?),
            other => other.get(*step),
        })
    }

    /// Points a diagnostic at a path, or at as much of the path as the file has.
    pub fn place(&self, diagnostic: Diagnostic, path: &[&str]) -> Diagnostic {
        let found = (1..=path.len()).rev().find_map(|length| self.get(&path[..length]));
        diagnostic.at(self.source, found.map(Spanned::span).unwrap_or_default())
    }
}

fn syntax_error(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    let diagnostic = Diagnostic::error("toml-syntax", error.message()).at(source, error.span().unwrap_or_default());
    let number = diagnostic.location.as_ref().map_or(1, |location| location.position().0);
    let line = source.text.lines().nth(number - 1).unwrap_or_default();
    if line.contains(['“', '”', '‘', '’']) {
        diagnostic.hint("replace the curly quotes with straight ones: \"")
    } else if line.contains('\u{a0}') {
        diagnostic.hint("this line has a no-break space: replace it with an ordinary one")
    } else if line.contains('=') && !line.contains(['"', '\'']) && !error.message().contains("duplicate") {
        diagnostic.hint("text, times and sizes go in quotes, as in mem = \"64G\"")
    } else {
        diagnostic
    }
}

/// Rewords serde's message for an author.
fn data_error(message: &str) -> Diagnostic {
    // The wrong name comes first, then the right ones, each in backticks.
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match names.split_first() {
        Some((typed, known)) if message.starts_with("unknown field") => {
            Diagnostic::error("unknown-key", format!("unknown key `{typed}`")).hint(name_hint(typed, known))
        }
        Some((typed, known)) if message.starts_with("unknown variant") => {
            Diagnostic::error("bad-value", format!("unknown value `{typed}`")).hint(name_hint(typed, known))
        }
        Some((key, _)) if message.starts_with("missing field") => {
            Diagnostic::error("missing-key", format!("the key `{key}` is missing")).hint(format!("add `{key} = …`"))
        }
        _ => {
            let (found, expected) = message
                .split_once(", expected ")
                .or_else(|| message.split_once(" is not "))
                .map_or((message, None), |(found, expected)| (found, Some(in_plain_words(expected))));
            match (found.split_once(": ").filter(|_| found.starts_with("invalid ")), expected) {
                (Some((_, found)), Some(expected)) => {
                    Diagnostic::error("bad-value", format!("unexpected {found}")).hint(format!("write {expected}"))
                }
                (None, Some(expected)) => {
                    Diagnostic::error("bad-value", format!("cannot read {found}")).hint(format!("write {expected}"))
                }
                (_, None) => Diagnostic::error("bad-value", message),
            }
        }
    }
}

fn in_plain_words(expected: &str) -> &str {
    match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more, without quotes",
        "i64" => "a whole number, without quotes",
        "a sequence" => "a list in square brackets, such as [\"a\", \"b\"]",
        "a string" => "text in quotes",
        "a boolean" => "true or false, without quotes",
        _ if expected.starts_with("struct ") => "a table, such as { key = value }",
        _ => expected,
    }
}

/// A date may be written with or without quotes.
fn spell_dates(value: &mut DeValue<'_>) {
    match value {
        DeValue::Datetime(date) => *value = DeValue::String(date.to_string().into()),
        DeValue::Array(items) => items.iter_mut().for_each(|item| spell_dates(item.get_mut())),
        DeValue::Table(table) => table.iter_mut().for_each(|(_, item)| spell_dates(item.get_mut())),
        _ => {}
    }
}

fn merge<'a>(base: &mut DeTable<'a>, top: DeTable<'a>) {
    for (key, value) in top {
        let span = value.span();
        match (base.get_mut(&key).map(Spanned::get_mut), value.into_inner()) {
            (Some(DeValue::Table(under)), DeValue::Table(over)) => merge(under, over),
            (_, value) => drop(base.insert(key, Spanned::new(span, value))),
        }
    }
}

/// Removes the innermost entry whose key or value is at `span`, and gives its key.
fn remove_from_table(table: &mut DeTable<'_>, span: &Range<usize>) -> Option<String> {
    if let Some(key) = table.iter_mut().find_map(|(_, value)| remove_within(value.get_mut(), span)) {
        return Some(key);
    }
    let (key, _) = table.iter().find(|(key, value)| key.span() == *span || value.span() == *span)?;
    let key = key.get_ref().to_string();
    table.remove(key.as_str());
    Some(key)
}

fn remove_within(value: &mut DeValue<'_>, span: &Range<usize>) -> Option<String> {
    match value {
        DeValue::Table(table) => remove_from_table(table, span),
        DeValue::Array(items) => items.iter_mut().find_map(|item| remove_within(item.get_mut(), span)).or_else(|| {
            let before = items.len();
            *items = items.iter().filter(|item| item.span() != *span).cloned().collect();
            (items.len() < before).then(String::new)
        }),
        _ => None,
    }
}
