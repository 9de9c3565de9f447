//! Writes `modules.toml`: the author's part as it was, and then a line for each version.

use std::sync::Arc;

use clusterbook_core::model::{ModuleVersion, Modules};
use toml_edit::{Array, DocumentMut, InlineTable, Key, Value, value};

use crate::diagnostic::{Diagnostic, Source};

const START: &str = r#"# Written by `clusterbook import modules`, which keeps `login`, `ignore`, [notes] and the comments among them.
schema = 1
listing = ""
as_of = ""
read_modulefiles = false

# login = ["gcc"]         # what every user has loaded after logging in
# ignore = ["our-group"]  # modules that the checker passes over

[notes]
# gcc = "Use this one unless your code needs another."
"#;
const DIVIDER: &str = "# The next import rewrites everything below this line.";

pub fn file(modules: &Modules, existing: Option<&Arc<Source>>) -> Result<String, Diagnostic> {
    let old = existing.map_or(START, |source| source.text.as_str());
    // Comments belong to the table after them, so those above the divider are kept as text.
    let (above, below) = old.split_once(DIVIDER).unwrap_or((old, ""));
    let parse = |text: &str| {
        let mut document: DocumentMut = text.parse().map_err(|error| Diagnostic::io("read", "modules.toml", &error))?;
        document.retain(|key, _| key != "packages" && key != "aliases");
        Ok::<_, Diagnostic>(document)
    };
    let mut head = parse(above)?;
    let mut set = |key: &str, new: Value| {
        let decor = head.get(key).and_then(|old| old.as_value()).map(|old| old.decor().clone());
        head[key] = value(new);
        if let Some((new, decor)) = head[key].as_value_mut().zip(decor) {
            *new.decor_mut() = decor;
        }
    };
    set("listing", serde_json::json!(modules.listing).as_str().unwrap_or_default().into());
    set("as_of", modules.as_of.map(|date| date.to_string()).unwrap_or_default().into());
    set("read_modulefiles", modules.read_modulefiles.into());
    if let Some(login) = modules.login.as_ref().filter(|_| existing.is_none()) {
        head["login"] = value(Array::from_iter(login));
    }
    let misplaced = if below.contains("notes") { parse(below)?.to_string() } else { String::new() };

    let mut text =
        format!("{}\n\n{DIVIDER}\n", (head.to_string() + misplaced.trim_end()).replace("\r\n", "\n").trim_end());
    if !modules.aliases.is_empty() {
        text += "\n[aliases]\n";
        text.extend(modules.aliases.iter().map(|(name, target)| pair(name, target)));
    }
    for (name, package) in &modules.packages {
        text += &format!("\n[packages.{}]\n", Key::new(name.as_str()));
        text.extend(package.description.iter().map(|description| pair("description", description)));
        text.extend(package.url.iter().map(|url| pair("url", url)));
        text += "versions = [\n";
        text.extend(package.versions.iter().map(|version| format!("  {},\n", line(version))));
        text += "]\n";
    }
    Ok(text)
}

fn pair(key: &str, text: &str) -> String {
    format!("{} = {}\n", Key::new(key), Value::from(text))
}

fn line(entry: &ModuleVersion) -> InlineTable {
    let mut table = InlineTable::new();
    table.insert("version", entry.version.as_str().into());
    let flags = [
        ("default", entry.default),
        ("hidden", entry.hidden),
        ("sticky", entry.sticky),
        ("loads_more", entry.loads_more),
        ("opens_more", entry.opens_more),
    ];
    table.extend(flags.into_iter().filter(|(_, is_set)| *is_set));
    table.extend(entry.family.as_deref().map(|family| ("family", family)));
    let lists = [("needs", &entry.needs), ("loads", &entry.loads), ("extensions", &entry.extensions)];
    table.extend(
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key, Array::from_iter(list))),
    );
    table
}
