//! Rewrites links between source files into links between pages, and checks that each leads somewhere.

use std::collections::HashMap;
use std::sync::Arc;

use clusterbook_core::text::nearest;
use clusterbook_markdown as md;

use super::catalog::Addresses;
use super::files::Files;
use super::paths;
use super::render::Rendered;
use super::scope::Scope;
use super::settings::{Dialect, Settings};
use crate::diagnostic::{Diagnostic, Location, did_you_mean};

/// A link whose target can only be checked once the whole site is built.
pub struct Reference {
    typed: String,
    /// The URL that it leads to, from the site's root.
    target: String,
    fragment: String,
    kind: &'static str,
    location: Location,
}

/// The URL to write for a link, if that is not the one typed.
pub fn rewrite(scope: &Scope, link: &md::Link, references: &mut Vec<Reference>) -> Option<String> {
    let (page, addresses, settings) = (&scope.page, &scope.addresses, scope.settings());
    if link.url.is_empty() || paths::is_external(&link.url) {
        return None;
    }
    let (path, suffix) = link.url.split_at(link.url.find(['?', '#']).unwrap_or(link.url.len()));
    let path = paths::decode(path);
    let path = match (path.starts_with('/'), settings.base_path(), settings.dialect) {
        (true, ..) if !link.raw_html && addresses.pages.contains_key(&path[1..]) => &path,
        (true, Some(base), _) if path.starts_with(base) => &path[base.len() - 1..],
        // To MkDocs this is a place on the same host, which need not be in the site.
        (true, _, Dialect::MkDocs) if !settings.mkdocs.absolute_links => return None,
        _ => &path,
    };
    let kind = if link.kind == md::LinkKind::Image { "image" } else { "link" };
    let broken = |why: &str| settings.fault("broken-link", format!("the {kind} `{}` {why}", link.url));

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
    references.push(Reference { typed: link.url.clone(), target, fragment, kind, location });
    rewritten
}

/// A page of a like name in the folder that `missing` names, or else the nearest of the same name elsewhere.
fn meant_page<'a>(missing: &str, addresses: &'a Addresses) -> Option<&'a str> {
    let (folder, name) = (paths::folder(missing), paths::file_name(missing));
    let pages = || addresses.pages.keys().map(String::as_str);
    let siblings = || pages().filter(|path| path.strip_prefix(folder).is_some_and(|rest| !rest.contains('/')));
    let stem = |path| paths::markdown_stem(paths::file_name(path));
    let like = nearest(paths::markdown_stem(name)?, &siblings().filter_map(stem).collect::<Vec<_>>());
    like.and_then(|like| siblings().find(|path| stem(path) == Some(like))).or_else(|| {
        let namesakes = pages().filter(|path| path.ends_with(name) && paths::file_name(path) == name);
        let in_common = |path: &&str| path.bytes().zip(missing.bytes()).take_while(|(a, b)| a == b).count();
        namesakes.filter(|_| !paths::is_index(name)).rev().max_by_key(in_common)
    })
}

pub struct Checker<'a> {
    settings: &'a Settings,
    files: &'a Files,
    /// By the path of the HTML file.
    pages: HashMap<String, &'a Rendered>,
}

impl<'a> Checker<'a> {
    pub fn new(settings: &'a Settings, files: &'a Files, pages: &'a [Arc<Rendered>]) -> Self {
        let pages = pages.iter().map(|rendered| (paths::file_at(&rendered.page.url).into_owned(), &**rendered));
        Self { settings, files, pages: pages.collect() }
    }

    pub fn check(&self, from: &Rendered, reference: &Reference) -> Option<Diagnostic> {
        let Reference { typed, target, fragment, kind, location } = reference;
        let broken = |code, why: String, hint| {
            let fault = self.settings.fault(code, format!("the {kind} `{typed}` {why}"));
            Some(Diagnostic { hint, ..fault.at(&location.source, location.span.clone()) })
        };
        let mut file = paths::file_at(target);
        if !self.files.contains(&file) {
            // Web servers add the slash to a folder's name.
            file = format!("{target}/index.html").into();
        }
        if !self.files.contains(&file) {
            return broken("broken-link", "leads to no file".to_owned(), self.nearest_source(from, typed));
        }
        let ids = self.pages.get(&*file)?.ids.as_ref()?;
        // Browsers know `#top` and text fragments; a calculator keeps its inputs in the fragment.
        if matches!(fragment.as_str(), "" | "top") || fragment.contains('=') || ids.binary_search(fragment).is_ok() {
            return None;
        }
        let hint = did_you_mean(fragment, ids.iter().map(String::as_str));
        broken("broken-anchor", format!("leads to a page with no anchor `{fragment}`"), hint)
    }

    /// Suggests a file in the folder that the link names.
    fn nearest_source(&self, from: &Rendered, typed: &str) -> Option<String> {
        let typed = typed.split(['#', '?']).next()?.trim_end_matches('/');
        let wanted = paths::resolve(&from.page.path, typed)?;
        if self.files.contains(&format!("{wanted}.md")) {
            return Some(format!("did you mean `{typed}.md`?"));
        }
        did_you_mean(paths::file_name(typed), self.files.names_in(paths::folder(&wanted)))
    }
}
