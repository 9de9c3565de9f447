//! Small pages that keep old addresses working.

use clusterbook_markdown as md;

use super::catalog::Addresses;
use super::files::Files;
use super::paths;
use super::project::{Project, at_setting};
use crate::diagnostic::{Diagnostic, did_you_mean};

const SCRIPT: &str = "theme/redirect.js";

pub fn publish(project: &Project, addresses: &Addresses, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) {
    let settings = &project.settings;
    for (old, new) in &settings.redirects {
        let mut refuse = |value: &str, why: &str, hint| {
            let fault = settings.fault("redirect", format!("cannot redirect `{old}` to `{new}`: {why}"));
            diagnostics.push(at_setting(&project.disk, value, Diagnostic { hint, ..fault }));
        };
        let Some(path) = paths::resolve("", old) else {
            refuse(old, "it is outside the site", None);
            continue;
        };
        let is_url = paths::file_name(&path).is_empty() || path.ends_with(".html");
        let url = if is_url { path } else { paths::page_url(&path, settings.directory_urls) };
        let (target, fragment) = new.split_at(new.find('#').unwrap_or(new.len()));
        let href = match paths::resolve("", target).and_then(|target| addresses.pages.get(&target)) {
            Some(target) => paths::relative(&url, target) + fragment,
            None if new.starts_with("https://") || new.starts_with("http://") => new.clone(),
            None => {
                refuse(new, "there is no such page", did_you_mean(target, addresses.pages.keys().map(String::as_str)));
                continue;
            }
        };
        if files.contains(&paths::file_at(&url)) {
            refuse(old, "the site still has a page there", None);
        } else {
            add(files, &url, &href);
        }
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
