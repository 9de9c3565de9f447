//! The functions that pages call. docs/template-functions.md is their reference.

mod blocks;
mod command;
mod example;
mod fact;
mod job;
mod reasons;

use clusterbook_core::text::name_hint;
use tera::{Kwargs, TeraResult};

use crate::site::Functions;
pub use crate::site::fault;

pub fn register(functions: &mut Functions) {
    functions.add("fact", fact::fact);
    functions.add("table", blocks::table);
    functions.add("has_table", blocks::has_table);
    functions.add("diagram", blocks::diagram);
    functions.add("comparison", blocks::comparison);
    functions.add("reasons", reasons::reasons);
    functions.add("command", command::command);
    functions.add("small_job", command::small_job);
    functions.add("example", example::example);
}

/// Refuses an argument that the function would otherwise ignore. Every function takes `cluster`.
pub fn only(args: &Kwargs, known: &[&str]) -> TeraResult<()> {
    let known = [known, &["cluster"]].concat();
    match args.iter().filter_map(|(name, _)| name.as_str()).find(|name| !known.contains(name)) {
        Some(name) => Err(fault(format!("there is no argument `{name}`"), name_hint(name, &known))),
        None => Ok(()),
    }
}

/// The entry that `typed` names, among every `kind` of thing.
pub fn pick<T: Copy>(kind: &str, typed: &str, entries: &[(&str, T)]) -> TeraResult<T> {
    entries.iter().find(|(name, _)| *name == typed).map(|(_, entry)| *entry).ok_or_else(|| {
        let names: Vec<&str> = entries.iter().map(|(name, _)| *name).collect();
        fault(format!("there is no {kind} `{typed}`"), name_hint(typed, &names))
    })
}
