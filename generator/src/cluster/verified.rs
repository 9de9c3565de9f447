//! The result of `clusterbook verify` that a cluster file keeps, and that holds only until its data changes.

use clusterbook_core::model::Verified;
use toml_edit::{DocumentMut, Item, Table, value};

use crate::diagnostic::Diagnostic;

const KEY: &str = "verified";

/// Keys that bear on no answer from Slurm, at the top of the file.
const ASIDE: [&str; 12] = [
    KEY, "source", "name", "centre", "summary", "login", "email", "facts", "assumed", "storage", "funding", "software",
];

/// A checksum of what the file says, whatever its comments, its descriptions and the order of its keys.
pub fn checksum(text: &str) -> String {
    fn add(value: &toml::Value, sum: &mut flate2::Crc) {
        match value {
            toml::Value::Table(table) => {
                let mut entries: Vec<_> = table.iter().filter(|(key, _)| *key != "description").collect();
                entries.sort_by_key(|(key, _)| *key);
                for (key, inner) in entries {
                    sum.update(format!("{key:?}=").as_bytes());
                    add(inner, sum);
                }
            }
            toml::Value::Array(items) => items.iter().for_each(|item| add(item, sum)),
            single => sum.update(serde_json::json!(single).to_string().as_bytes()),
        }
        sum.update(b";");
    }
    let mut file: toml::Table = text.replace("\r\n", "\n").parse().unwrap_or_default();
    file.retain(|key, _| !ASIDE.contains(&key));
    let mut sum = flate2::Crc::new();
    add(&file.into(), &mut sum);
    format!("{:08x}", sum.sum())
}

/// The file's text with this result in place of any earlier one.
pub fn record(text: &str, result: &Verified) -> Result<String, Diagnostic> {
    let mut document: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| Diagnostic::error("toml-syntax", error.message()))?;
    let table = document.entry(KEY).or_insert_with(|| {
        let mut table = Table::new();
        table
            .decor_mut()
            .set_prefix("\n# Written by `clusterbook verify --record`. Pages show it until the data changes.\n");
        Item::Table(table)
    });
    table["date"] = value(result.date.map(|date| date.to_string()).unwrap_or_default());
    table["agree"] = value(i64::from(result.agree));
    table["jobs"] = value(i64::from(result.jobs));
    table["checksum"] = value(checksum(text));
    let new = document.to_string();
    Ok(if text.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new })
}
