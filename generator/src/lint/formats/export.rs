//! The XML that MediaWiki's `Special:Export` and `dumpBackup.php` write.

use std::sync::Arc;

use clusterbook_markdown as md;
use roxmltree::{Document, Node};

use super::reader::Reader;
use super::{html, line, wiki};
use crate::diagnostic::{Diagnostic, Source};
use crate::lint::events::{Includes, Parsed};

/// The newest revision of each page. Places are those in the XML, whose lines are the page's own.
pub fn read(source: &Arc<Source>, includes: Includes) -> Result<Vec<Parsed>, Diagnostic> {
    let document = Document::parse(&source.text).map_err(|error| {
        Diagnostic::error("export", format!("{} is not a whole MediaWiki export: {error}", source.name))
            .hint("export the pages again")
    })?;
    let page = |page: Node| {
        let revisions = page.children().filter(|node| node.has_tag_name("revision"));
        let newest = revisions.max_by_key(|revision| value(*revision, "timestamp"))?;
        // Talk pages have the odd namespaces. People paste what went wrong there.
        let is_talk = value(page, "ns").and_then(|number| number.parse::<u32>().ok()).is_some_and(|it| it % 2 == 1);
        if is_talk || value(newest, "model").is_some_and(|model| model != "wikitext") {
            return None;
        }
        let range = child(newest, "text")?.range();
        let element = md::Text::new(&source.text[..range.end], range.start);
        let inside = element.as_str().find('>')? + 1..element.as_str().rfind("</")?;
        let mut reader = Reader::new(source, includes);
        wiki::read(&mut reader, &line::rewritten(&element, inside, &['&'], html::entity), wiki::Engine::MediaWiki);
        let title = value(page, "title").unwrap_or_default().to_owned();
        let front_matter = vec![("title".to_owned(), title.clone())];
        Some(Parsed { wiki_title: Some(title), front_matter, ..reader.finish() })
    };
    Ok(document.root_element().children().filter(|node| node.has_tag_name("page")).filter_map(page).collect())
}

fn child<'a>(parent: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    parent.children().find(|node| node.has_tag_name(name))
}

fn value<'a>(parent: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    child(parent, name)?.text()
}
