//! Reads `module -t avail`, from Lmod or from Environment Modules.

use std::collections::BTreeMap;
use std::sync::Arc;

use clusterbook_core::model::Listing;

use super::entry::{Entry, Listed};
use super::output::HOW_TO_SAVE;
use crate::diagnostic::{Diagnostic, Source};

pub fn read(source: &Arc<Source>) -> Result<Listed, Diagnostic> {
    let mut listed =
        Listed { listing: Listing::EnvironmentModulesAvail, entries: Vec::new(), aliases: BTreeMap::new() };
    let (mut tree, mut package, mut end) = ("", "", 0);
    for whole in source.text.split_inclusive('\n') {
        let (line, start) = (whole.trim(), end);
        end += whole.len();
        if let Some(folder) = line.strip_suffix(':') {
            (tree, package) = (folder.trim_end_matches('/'), "");
            continue;
        }
        // As in `gcc/13.2(default:new) <L>`.
        let (full_name, marks) = line.split_at(line.find(['(', '{', '<']).unwrap_or(line.len()));
        let full_name = full_name.trim_end();
        if line.is_empty() || line.starts_with('#') {
            continue;
        } else if full_name.is_empty() || full_name.contains(char::is_whitespace) || full_name.starts_with(['-', '/']) {
            let wrong = Diagnostic::error("bad-dump", "this is not a line of `module -t avail`").hint(HOW_TO_SAVE);
            return Err(wrong.at(source, start..start + whole.trim_end().len()));
        }
        // Only Lmod gives each package a line of its own.
        if let Some(name) = full_name.strip_suffix('/') {
            (listed.listing, package) = (Listing::LmodAvail, name);
            continue;
        }
        let symbols = marks.strip_prefix('(').and_then(|marks| marks.split(')').next()).unwrap_or_default();
        if let Some(target) = symbols.strip_prefix('@').filter(|target| !target.is_empty() && !target.starts_with(':'))
        {
            listed.aliases.insert(full_name.to_owned(), target.to_owned());
            continue;
        }
        let in_package = full_name.strip_prefix(package).and_then(|rest| Some((package, rest.strip_prefix('/')?)));
        let (name, version) = in_package.or_else(|| full_name.rsplit_once('/')).unwrap_or((full_name, ""));
        let mut entry = Entry { name: name.to_owned(), tree: tree.to_owned(), ..Entry::default() };
        entry.version.version = version.to_owned();
        entry.version.sticky = marks.contains("<S>") || marks.contains("<sS>");
        for symbol in symbols.split(':').filter(|symbol| !symbol.is_empty()) {
            match symbol {
                "default" | "D" => entry.version.default = true,
                // Environment Modules does not say what an alias stands for.
                "@" => (entry.version.hidden, entry.version.loads_more) = (true, true),
                _ => drop(listed.aliases.insert(format!("{name}/{symbol}"), full_name.to_owned())),
            }
        }
        listed.entries.push(entry);
    }
    Ok(listed)
}
