//! The list as HTML. A short one holds every package whole. A long one holds their names, which link to parts.

use clusterbook_core::System;
use clusterbook_core::text::counted;
use clusterbook_markdown::escape;

use super::package::{Entry, entries};

/// The most HTML that goes into one page.
const PAGE_BYTES: usize = 300_000;
const PACKAGES_IN_A_PART: usize = 100;

pub struct List<'a> {
    /// The folder of `embed/v1/` that holds its files.
    pub folder: &'a str,
    pub subject: &'a str,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> List<'a> {
    pub fn of(cluster: &'a System, all: &[&'a System]) -> Self {
        Self { folder: &cluster.id, subject: &cluster.name, entries: entries(&[cluster], all) }
    }

    pub fn of_all(all: &[&'a System]) -> Self {
        let shown: Vec<&System> = all.iter().copied().filter(|cluster| cluster.modules.is_some()).collect();
        Self { folder: "all", subject: "all clusters", entries: entries(&shown, &[]) }
    }

    /// Every package with its versions, if they fit in a page.
    fn whole(&self) -> Option<String> {
        let add = |html: String, entry: &Entry| Some(html + &entry.html("")).filter(|html| html.len() <= PAGE_BYTES);
        self.entries.iter().try_fold(String::new(), add)
    }

    /// `base` leads from the page to `embed/v1/`.
    pub fn html(&self, base: &str) -> String {
        let folder = escape(&format!("{base}{}/", crate::paths::encode(self.folder))).into_owned();
        let names = |(part, entries): (usize, &[Entry])| {
            let link = |(at, entry): (usize, &Entry)| {
                format!("<li><a href=\"{folder}{}#p{at}\">{}</a></li>", part_name(part), escape(entry.name))
            };
            format!("<ul class=\"cb-names\">{}</ul>", entries.iter().enumerate().map(link).collect::<String>())
        };
        let all =
            self.whole().unwrap_or_else(|| self.entries.chunks(PACKAGES_IN_A_PART).enumerate().map(names).collect());
        format!(
            "<div class=\"cb-software not-prose\" data-packages=\"{folder}software.js\">\
             <label hidden>Find software on {subject} <input type=\"search\" placeholder=\"Name, subject or extension\" \
             autocomplete=\"off\" spellcheck=\"false\"></label><p role=\"status\">{count}</p>\
             <div class=\"cb-found\"></div><div class=\"cb-all\">{all}</div></div>",
            subject = escape(self.subject),
            count = counted(self.entries.len() as u64, "package"),
        )
    }

    /// The file name and HTML of each page that a long list links to.
    pub fn parts(&self) -> Vec<(String, String)> {
        let part = |(number, entries): (usize, &[Entry])| {
            let packages = entries.iter().enumerate().map(|(at, entry)| entry.html(&format!(" id=\"p{at}\"")));
            (part_name(number), format!("<div class=\"cb-software\">{}</div>", packages.collect::<String>()))
        };
        let parts = self.entries.chunks(PACKAGES_IN_A_PART).enumerate();
        if self.whole().is_some() { Vec::new() } else { parts.map(part).collect() }
    }

    /// What `filter.js` loads when the reader starts to use it. A script loads where a fetch cannot.
    pub fn script(&self) -> String {
        let row = |entry: &Entry| {
            format!(
                "{},\n",
                serde_json::json!([entry.name, entry.extensions(), entry.words(), entry.summary(), entry.body()])
            )
        };
        format!("document.currentScript.packages = [\n{}];\n", self.entries.iter().map(row).collect::<String>())
    }
}

fn part_name(number: usize) -> String {
    format!("software-{}.html", number + 1)
}
