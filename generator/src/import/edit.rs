//! Applies changes to the text of a cluster file, leaving its comments and layout alone.

use std::sync::Arc;

use serde_json::Value as Json;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

use super::Change;
use super::toml_value::inline;
use crate::diagnostic::{Diagnostic, Source};

/// The tables that hold one table for each name.
const COLLECTIONS: [&str; 8] = ["roles", "gpus", "nodes", "partitions", "qos", "accounts", "tariffs", "not_checked"];

pub fn apply(source: &Arc<Source>, changes: &[Change], date: jiff::civil::Date) -> Result<String, Diagnostic> {
    let mut document: DocumentMut = source.text.parse().map_err(|error: toml_edit::TomlError| {
        Diagnostic::error("toml-syntax", error.message()).at(source, error.span().unwrap_or_default())
    })?;
    if !document.contains_key("schema") {
        set(document.as_table_mut(), &["schema"], 0, &clusterbook_core::model::SCHEMA.into());
    }
    if !document.contains_key("source") {
        set(document.as_table_mut(), &["source", "title"], 0, &"Slurm's own settings".into());
    }
    set(document.as_table_mut(), &["source", "as_of"], 0, &date.to_string().into());
    for change in changes {
        let path: Vec<&str> = change.path.iter().map(String::as_str).collect();
        if !(change.implied && remove(document.as_table_mut(), &path, change.new.is_null())) {
            set(document.as_table_mut(), &path, 0, &change.new);
        }
    }
    let text = document.to_string();
    Ok(if source.text.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text })
}

/// The comments of `before` that `after` lacks: those on and above a table that Slurm no longer has.
pub fn lost_comments<'a>(before: &'a str, after: &str) -> Vec<&'a str> {
    let comment = |line: &'a str| {
        let is_start = |at: &usize| line[..*at].matches('"').count().is_multiple_of(2);
        line.match_indices('#').map(|(at, _)| at).find(is_start).map(|at| line[at..].trim_end())
    };
    before.lines().filter_map(comment).filter(|comment| !after.contains(comment)).collect()
}

/// Sets the key at `path[depth..]` within `table`.
fn set(table: &mut dyn TableLike, path: &[&str], depth: usize, value: &Json) {
    let (key, here) = (path[depth], &path[..=depth]);
    let is_last = here.len() == path.len();
    if is_last && !value.is_object() {
        let mut new = inline(value, true);
        match table.get_mut(key) {
            Some(Item::Value(old)) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            _ => drop(table.insert(key, Item::Value(new))),
        }
        return;
    }
    let item = table.entry(key).or_insert_with(|| empty_table(here));
    match (item.as_table_like_mut(), value.as_object().filter(|_| is_last)) {
        (Some(inner), Some(entries)) => {
            entries.iter().for_each(|(key, value)| set(inner, &[path, &[key]].concat(), depth + 1, value));
        }
        (Some(inner), None) => set(inner, path, depth + 1, value),
        (None, _) => {}
    }
    if let Some(inline) = item.as_inline_table_mut().filter(|inline| !inline.to_string().contains('#')) {
        inline.fmt();
    }
}

fn empty_table(path: &[&str]) -> Item {
    let mut table = Table::new();
    match path {
        [name] => table.set_implicit(COLLECTIONS.contains(name)),
        ["accounts", _, "partitions"] => table.set_implicit(true),
        [name, _] if COLLECTIONS.contains(name) => {}
        ["accounts", _, "partitions", _] => {}
        _ => return Item::Value(InlineTable::new().into()),
    }
    Item::Table(table)
}

/// Gives false if the key was kept for the sake of a comment on it, which only a key that `must_go` loses.
fn remove(table: &mut dyn TableLike, path: &[&str], must_go: bool) -> bool {
    let [key, rest @ ..] = path else { return true };
    let Some((name, item)) = table.get_key_value_mut(key) else { return true };
    let has_comment = |text: Option<&toml_edit::RawString>| {
        text.and_then(|text| text.as_str()).is_some_and(|text| text.contains('#'))
    };
    let commented = has_comment(name.leaf_decor().prefix())
        || has_comment(item.as_value().and_then(|value| value.decor().suffix()));
    if rest.is_empty() {
        return (must_go || !commented) && table.remove(key).is_some();
    }
    let removed = item.as_table_like_mut().is_none_or(|inner| remove(inner, rest, must_go));
    if !commented && item.as_inline_table().is_some_and(InlineTable::is_empty) {
        table.remove(key);
    }
    removed
}
