//! Rewrites links between source files into links between pages.

use std::sync::Arc;

use clusterbook_core::text::nearest;
use clusterbook_markdown as md;

use super::addresses::Addresses;
use super::nearby;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Location};
use crate::paths;
use crate::settings::{Dialect, Fault};

/// A link whose target can only be checked once the whole site is built.
pub struct Reference {
    pub typed: String,
    /// The URL that it leads to, from the site's root.
    pub target: String,
    pub fragment: String,
    pub kind: &'static str,
    /// What it is if the target is missing.
    pub fault: Fault,
    pub location: Location,
}

/// The URL to write for a link, if that is not the one typed.
pub fn rewrite(scope: &Scope, link: &md::Link, references: &mut Vec<Reference>) -> Option<String> {
    let (page, addresses, settings) = (&scope.page, &scope.addresses, scope.settings());
    if link.url.is_empty() || paths::is_external(&link.url) {
        return None;
    }
    let (path, suffix) = paths::split_suffix(&link.url);
    let path = paths::decode(path);
    let path = match (path.starts_with('/'), settings.base_path(), settings.dialect) {
        (true, ..) if !link.raw_html && addresses.pages.contains_key(&path[1..]) => &path,
        (true, Some(base), _) if path.starts_with(base) => &path[base.len() - 1..],
        // To MkDocs this is a place on the same host, which need not be in the site.
        (true, _, Dialect::MkDocs) if !scope.project.mkdocs.absolute_links => return None,
        _ => &path,
    };
    let kind = if link.kind == md::LinkKind::Image { "image" } else { "link" };
    let fault = match paths::file_name(path).contains('.') {
        _ if link.raw_html => Fault::Unnoticed,
        true if !path.starts_with('/') || scope.project.mkdocs.absolute_links => Fault::Link,
        _ => Fault::Address,
    };
    let broken = |why: &str| settings.fault(fault, "broken-link", format!("the {kind} `{}` {why}", link.url));

    // Authors link to source files. MkDocs leaves raw HTML alone, and template functions write URLs.
    let from_source =
        paths::resolve(&page.path, path).filter(|_| !link.raw_html || settings.dialect == Dialect::Native);
    let known_source = from_source.as_ref().and_then(|source| {
        // MkDocs overlooks the slash in `a.md/#b`.
        let page = addresses.pages.get(source.trim_end_matches('/'));
        page.or_else(|| addresses.assets.contains_key(source).then_some(source))
    });
    let target = match (known_source, &from_source, paths::resolve(&page.url, path)) {
        _ if path.is_empty() => page.url.clone(),
        (Some(url), ..) => url.clone(),
        (None, Some(source), _) if addresses.withheld.contains(source) => {
            let message = format!("the {kind} `{}` leads to a file that is not published", link.url);
            scope.report(Diagnostic::warning("broken-link", message), link.span);
            return None;
        }
        (None, Some(source), _) if paths::markdown_stem(source).is_some() => {
            let meant = meant_page(source, addresses);
            let hint = meant.map(|meant| format!("did you mean `{}`?", paths::relative(&page.path, meant)));
            scope.report(Diagnostic { hint, ..broken("leads to no page") }, link.span);
            return None;
        }
        (None, _, Some(url)) => url,
        (None, _, None) => {
            scope.report(broken("leads outside the site"), link.span);
            return None;
        }
    };
    let is_as_typed = path.is_empty() || (known_source.is_none() && !path.starts_with('/'));
    let rewritten = (!is_as_typed).then(|| paths::relative(&page.url, &target) + suffix);
    let fragment = suffix.split_once('#').map(|(_, fragment)| paths::decode(fragment).into_owned()).unwrap_or_default();
    let source = Arc::clone(&scope.collected.borrow().sources[link.span.file]);
    let location = Location { source, span: link.span.range() };
    references.push(Reference { typed: link.url.clone(), target, fragment, kind, fault, location });
    rewritten
}

/// A page of a like name in the folder that `missing` names, or else the nearest of the same name elsewhere.
fn meant_page<'a>(missing: &str, addresses: &'a Addresses) -> Option<&'a str> {
    let (folder, name) = (paths::folder(missing), paths::file_name(missing));
    let siblings = || {
        nearby::keys(&addresses.pages, missing)
            .filter(|path| path.strip_prefix(folder).is_some_and(|rest| !rest.contains('/')))
    };
    let stem = |path| paths::markdown_stem(paths::file_name(path));
    let like = nearest(paths::markdown_stem(name)?, &siblings().filter_map(stem).collect::<Vec<_>>());
    like.and_then(|like| siblings().find(|path| stem(path) == Some(like))).or_else(|| {
        let namesakes = nearby::items(addresses.namesakes.get(name)?, missing);
        let in_common = |path: &&str| path.bytes().zip(missing.bytes()).take_while(|(a, b)| a == b).count();
        namesakes.filter(|_| !paths::is_index(name)).rev().max_by_key(in_common)
    })
}
