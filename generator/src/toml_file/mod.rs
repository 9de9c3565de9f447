//! Reads a TOML file into a type, reporting every wrong key and value in one run.

mod misfit;
mod reader;

use std::ops::Range;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::misfit::{Cause, Misfit};
use self::reader::Reader;
use crate::diagnostic::{Diagnostic, Location, Source};

/// Past this many, the file is something else and more errors would not help.
const MAX_ERRORS: usize = 100;

#[derive(Clone)]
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

    /// Moves entries at any depth to a file of their own. `moves` is given the path of a table and one of its keys.
    pub fn split_off_within(&mut self, moves: &dyn Fn(&[&str], &str) -> bool) -> Self {
        Self { source: self.source, root: take_from(&mut self.root, &[], moves) }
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
            let Misfit { cause, span } = match T::deserialize(Reader(Spanned::new(0..0, DeValue::Table(root.clone()))))
            {
                Ok(value) => return Some(value),
                Err(misfit) => misfit,
            };
            let span = span.unwrap_or_default();
            if !matches!(cause, Cause::MissingKey(name) if left_out.iter().any(|key| key == name)) {
                diagnostics.push(cause.diagnostic().at(self.source, span.clone()));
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
    let (number, column) = diagnostic.location.as_ref().map_or((1, 1), Location::position);
    let line = source.text.lines().nth(number - 1).unwrap_or_default();
    let is_in_value = line.chars().take(column - 1).any(|c| c == '=');
    if line.contains(['“', '”', '‘', '’']) {
        diagnostic.hint("replace the curly quotes with straight ones: \"")
    } else if line.contains('\u{a0}') {
        diagnostic.hint("this line has a no-break space: replace it with an ordinary one")
    } else if is_in_value && !line.contains(['"', '\'']) {
        diagnostic.hint("text, times and sizes go in quotes, as in mem = \"64G\"")
    } else {
        diagnostic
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

fn take_from<'a>(table: &mut DeTable<'a>, path: &[&str], moves: &dyn Fn(&[&str], &str) -> bool) -> DeTable<'a> {
    let (mut moved, kept): (DeTable, _) =
        std::mem::take(table).into_iter().partition(|(key, _)| moves(path, key.get_ref()));
    *table = kept;
    for (key, value) in table.iter_mut() {
        let span = value.span();
        if let DeValue::Table(inner) = value.get_mut() {
            let inner = take_from(inner, &[path, &[key.get_ref()]].concat(), moves);
            moved.extend((!inner.is_empty()).then(|| (key.clone(), Spanned::new(span, DeValue::Table(inner)))));
        }
    }
    moved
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
