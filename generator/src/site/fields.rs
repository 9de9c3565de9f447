//! The keys of a TOML or YAML table, read one by one so that every mistake is reported at its place.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use clusterbook_core::text::{name_hint, nearest};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_json::Value;
use toml::de::DeTable;

use crate::diagnostic::{Diagnostic, Location, Source};
use crate::toml_file::TomlFile;
use crate::yaml;

pub struct Fields {
    source: Arc<Source>,
    unread: Vec<Field>,
    known: Vec<&'static str>,
    problems: Vec<Diagnostic>,
}

struct Field {
    key: String,
    key_span: Range<usize>,
    value: Value,
    span: Range<usize>,
    children: Option<Vec<Field>>,
}

impl Fields {
    fn new(source: &Arc<Source>, unread: Vec<Field>) -> Self {
        Self { source: Arc::clone(source), unread, known: Vec::new(), problems: Vec::new() }
    }

    pub fn toml(source: &Arc<Source>) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self::new(source, toml_fields(TomlFile::parse(source)?.root())))
    }

    /// `None` if the node is not a mapping.
    pub fn yaml(source: &Arc<Source>, node: &yaml::Node) -> Option<Self> {
        let Value::Object(map) = node.to_json() else { return None };
        let fields = map.into_iter().map(|(key, value)| {
            let span = node.get(&key).map_or(node.span.clone(), |value| value.span.clone());
            let key_span = source.text[..span.start].rfind(&key).map_or(span.clone(), |start| start..start + key.len());
            Field { key, key_span, value, span, children: None }
        });
        Some(Self::new(source, fields.collect()))
    }

    pub fn has(&self, key: &str) -> bool {
        self.unread.iter().any(|field| field.key == key)
    }

    /// Where the value of a key not yet taken stands.
    pub fn location(&self, key: &str) -> Option<Location> {
        let field = self.unread.iter().find(|field| field.key == key)?;
        Some(Location { source: Arc::clone(&self.source), span: field.span.clone() })
    }

    fn remove(&mut self, key: &'static str) -> Option<Field> {
        self.known.push(key);
        let index = self.unread.iter().position(|field| field.key == key)?;
        Some(self.unread.remove(index)).filter(|field| !field.value.is_null())
    }

    fn refuse(&mut self, key: &str, span: Range<usize>, why: impl Display) {
        let message = format!("wrong value for `{key}`: {why}");
        self.problems.push(Diagnostic::error("bad-value", message).at(&self.source, span));
    }

    pub fn take_with<T: DeserializeOwned, U, E: Display>(
        &mut self,
        key: &'static str,
        convert: impl FnOnce(T) -> Result<U, E>,
    ) -> Option<U> {
        let field = self.remove(key)?;
        T::deserialize(field.value)
            .map_err(|error| in_plain_words(&error))
            .and_then(|value| convert(value).map_err(|error| error.to_string()))
            .map_err(|why| self.refuse(key, field.span, why))
            .ok()
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        self.take_with(key, Ok::<T, String>)
    }

    /// Text that YAML may have read as a number, as in `title: 2024`.
    pub fn text(&mut self, key: &'static str) -> Option<String> {
        self.take_with(key, |value| match value {
            Value::String(text) => Ok(text),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err("expected text; put it in quotes if it starts with a bracket or a brace"),
        })
    }

    pub fn set<T: DeserializeOwned>(&mut self, key: &'static str, target: &mut T) {
        if let Some(value) = self.take(key) {
            *target = value;
        }
    }

    pub fn table(&mut self, key: &'static str) -> Option<Self> {
        let field = self.remove(key)?;
        if field.children.is_none() {
            self.refuse(key, field.span, "expected a table");
        }
        Some(Self::new(&self.source, field.children?))
    }

    /// Takes the keys that nobody asked for.
    pub fn rest(&mut self) -> impl Iterator<Item = (String, Value)> {
        self.unread.drain(..).map(|field| (field.key, field.value))
    }

    /// The wrong values, and an error for each key that nobody asked for.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        for field in self.unread {
            let unknown = Diagnostic::error("unknown-key", format!("unknown key `{}`", field.key));
            self.problems.push(unknown.at(&self.source, field.key_span).hint(name_hint(&field.key, &self.known)));
        }
        self.problems.sort_by_key(|problem| problem.location.as_ref().map(|location| location.span.start));
        self.problems
    }
}

pub fn did_you_mean<'a>(name: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, &names.into_iter().collect::<Vec<_>>()).map(|name| format!("did you mean `{name}`?"))
}

fn in_plain_words(error: &serde_json::Error) -> String {
    let words = [
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("expected a sequence", "expected a list"),
        ("expected a map", "expected a table"),
        ("expected a boolean", "expected true or false"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected i64", "expected a whole number"),
    ];
    words.iter().fold(error.to_string(), |message, (serde, plain)| message.replace(serde, plain))
}

fn toml_fields(table: &DeTable) -> Vec<Field> {
    let fields = table.iter().map(|(key, value)| Field {
        key: key.get_ref().to_string(),
        key_span: key.span(),
        value: Value::deserialize(value.clone().into_deserializer()).unwrap_or_default(),
        span: value.span(),
        children: value.get_ref().as_table().map(toml_fields),
    });
    fields.collect()
}
