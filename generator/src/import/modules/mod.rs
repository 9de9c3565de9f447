//! Makes `modules.toml` from what Lmod or Environment Modules lists.

mod avail;
mod changes;
mod entry;
mod gather;
mod modulefile;
mod output;
mod spider;
mod write;

use std::sync::Arc;

use clusterbook_core::model::{Listing, Modules};
use clusterbook_core::text::counted;
pub use output::Output;

use crate::cluster;
use crate::diagnostic::{Diagnostic, Source};

pub struct Import {
    pub modules: Modules,
    pub text: String,
    /// How the listing differs from the existing file, a line for each.
    pub changes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// `kept` are folders whose modules are the site's, although they look like one user's.
pub fn import(output: &Output, existing: Option<&Arc<Source>>, kept: &[String]) -> Result<Import, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let old = existing.and_then(|source| cluster::modules::load(source, &mut errors));
    errors.retain(Diagnostic::is_error);
    if !errors.is_empty() {
        return Err(errors);
    }
    let is_json = output.source.text.trim_start().starts_with(['{', '[']);
    let mut listed = if is_json { spider::read(&output.source) } else { avail::read(&output.source) }?;
    let personal = listed.drop_personal(kept);
    let mut warnings: Vec<Diagnostic> = personal.iter().map(|(tree, count)| left_out(tree, *count)).collect();
    if listed.entries.is_empty() {
        let none = Diagnostic::error("no-modules", format!("{} lists no modules of the site", output.source.name));
        warnings.push(none.hint(output::HOW_TO_SAVE));
        return Err(warnings);
    }
    let modules = gather::modules(listed, output);
    warnings.extend(gaps(&modules));
    let text = write::file(&modules, existing)?;
    let changes = old.map(|old| changes::between(&old, &modules)).unwrap_or_default();
    Ok(Import { modules, text, changes, warnings })
}

fn left_out(tree: &str, count: u64) -> Diagnostic {
    let message = format!("left out as personal: {} in {tree}", counted(count, "module"));
    Diagnostic::warning("personal-modules", message).hint("if they are the site's, name their folder with `--keep`")
}

/// What the listing cannot tell.
fn gaps(modules: &Modules) -> impl Iterator<Item = Diagnostic> {
    let lacks = |what: &str| Diagnostic::warning("partial-listing", format!("`module avail` lacks {what}"));
    let all = "descriptions, home pages, extensions, hidden versions, and modules that need another to be loaded first";
    let of_listing = match modules.listing {
        Listing::LmodSpider => None,
        Listing::LmodAvail => Some(lacks(&format!("defaults, {all}")).hint(output::HOW_TO_SAVE)),
        _ => Some(lacks(all)),
    };
    let unread = "the modulefiles cannot be read here, so it is not known which modules load others, or have aliases";
    let unread = Diagnostic::warning("partial-listing", unread).hint("for the fullest check, import on a login node");
    of_listing.into_iter().chain((!modules.read_modulefiles).then_some(unread))
}
