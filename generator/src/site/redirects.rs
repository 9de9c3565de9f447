//! Small pages that keep old addresses working.

use std::collections::{HashMap, HashSet};

use clusterbook_markdown as md;

use super::addresses::Addresses;
use super::files::Files;
use crate::diagnostic::Diagnostic;
use crate::paths;
use crate::settings::{Dialect, Fault, Redirect, Settings};

/// A chain of more redirects is taken for a circle.
const MAX_HOPS: usize = 20;
const SCRIPT: &str = "theme/redirect.js";

pub fn publish(settings: &Settings, addresses: &Addresses, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) {
    for redirect @ Redirect { old, new, location } in &settings.redirects {
        let mut refuse = |fault, why: &str, hint| {
            let fault = settings.fault(fault, "redirect", format!("cannot redirect `{old}` to `{new}`: {why}"));
            diagnostics.push(Diagnostic { hint, location: location.clone(), ..fault });
        };
        let Some(url) = old_url(settings, old) else {
            refuse(Fault::Page, "it is outside the site", None);
            continue;
        };
        match href(redirect, &url, addresses) {
            None => refuse(Fault::Page, "there is no such page", addresses.did_you_mean(paths::split_suffix(new).0)),
            Some(_) if files.contains(&paths::file_at(&url)) => {
                refuse(Fault::Unnoticed, "the site still has a page there", None);
            }
            Some(href) => add(files, &url, &href),
        }
    }
}

/// The files of the pages whose place a redirect takes, as it does in MkDocs. One that leads back to its own address,
/// at once or through others, takes none.
pub fn replaced_files(settings: &Settings, addresses: &Addresses) -> HashSet<String> {
    let redirects = settings.redirects.iter().filter(|_| settings.dialect == Dialect::MkDocs);
    let moves = redirects.filter_map(|redirect| {
        let url = old_url(settings, &redirect.old)?;
        href(redirect, &url, addresses)?;
        Some((
            paths::file_at(&url).into_owned(),
            new_url(redirect, addresses).map(|url| paths::file_at(url).into_owned()),
        ))
    });
    let moves: HashMap<String, Option<String>> = moves.collect();
    let ends =
        |file: &&String| std::iter::successors(Some(*file), |file| moves.get(*file)?.as_ref()).nth(MAX_HOPS).is_none();
    moves.keys().filter(ends).cloned().collect()
}

pub fn old_url(settings: &Settings, old: &str) -> Option<String> {
    let path = paths::resolve("", old)?;
    let is_url = paths::file_name(&path).is_empty() || path.ends_with(".html");
    Some(if is_url { path } else { paths::page_url(&path, settings.directory_urls) })
}

fn new_url<'a>(redirect: &Redirect, addresses: &'a Addresses) -> Option<&'a String> {
    addresses.pages.get(&paths::resolve("", paths::split_suffix(&redirect.new).0)?)
}

fn href(redirect: &Redirect, from: &str, addresses: &Addresses) -> Option<String> {
    let new = &redirect.new;
    match new_url(redirect, addresses) {
        Some(url) => Some(paths::relative(from, url) + paths::split_suffix(new).1),
        None => (new.starts_with("https://") || new.starts_with("http://")).then(|| new.clone()),
    }
}

/// Makes `url` lead to `href`.
pub fn add(files: &mut Files, url: &str, href: &str) {
    let (href, script) = (md::escape(href), paths::relative(url, SCRIPT));
    let html = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>Moved</title>\n\
         <meta name=\"robots\" content=\"noindex\">\n<link rel=\"canonical\" href=\"{href}\">\n\
         <meta http-equiv=\"refresh\" content=\"0; url={href}\">\n</head>\n<body>\n\
         <p>This page has moved to <a href=\"{href}\">{href}</a>.</p>\n<script src=\"{script}\"></script>\n</body>\n</html>\n"
    );
    files.insert(paths::file_at(url), html);
    files.insert(SCRIPT, include_str!("redirect.js"));
}
