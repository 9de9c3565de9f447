//! literate-nav's `SUMMARY.md`: the sidebar as a Markdown list of links.

use std::iter::Peekable;
use std::sync::Arc;

use clusterbook_markdown as md;

use super::outline::Entry;
use crate::diagnostic::{Location, Source};
use crate::paths;

const MAX_DEPTH: usize = 32;

/// An item's indentation, its text and the offset of that.
type Item<'a> = (usize, &'a str, usize);

pub fn entries(source: &Arc<Source>, starts_with_index: bool) -> Vec<Entry> {
    let mut at = source.text.find("<!--nav-->").unwrap_or(0);
    let items = source.text[at..].split_inclusive('\n').filter_map(|line| {
        at += line.len();
        let (marker, text) = line.trim_start().split_once([' ', '\t'])?;
        let is_marker = matches!(marker, "-" | "*" | "+") || marker.strip_suffix('.')?.parse::<u32>().is_ok();
        is_marker.then(|| (line.len() - line.trim_start().len(), text.trim(), at - text.trim_start().len()))
    });
    let mut entries = level(source, &mut items.peekable(), None, 0);
    if starts_with_index {
        entries.insert(0, Entry::of_target(None, "index.md*", None));
    }
    entries
}

fn level<'a>(
    source: &Arc<Source>,
    items: &mut Peekable<impl Iterator<Item = Item<'a>>>,
    parent_indent: Option<usize>,
    depth: usize,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    while let Some((indent, text, at)) =
        items.next_if(|&(indent, ..)| Some(indent) > parent_indent && depth < MAX_DEPTH)
    {
        let location = Some(Location { source: Arc::clone(source), span: at..at + text.len() });
        let document = md::render(&md::Text::new(text, 0), &md::Options::bare(md::Dialect::Python), &mut ());
        let title = document.sections.first().map_or(text, |section| &section.text).to_owned();
        let target = document.links.first().map(|link| match paths::is_external(&link.url) {
            true => link.url.clone(),
            false => paths::decode(&link.url).into_owned(),
        });
        let mut below = level(source, items, Some(indent), depth + 1);
        entries.push(match target {
            Some(target) if below.is_empty() => Entry::of_target(Some(title), &target, location),
            None if below.is_empty() => Entry::of_target(None, &text.replace('\\', ""), location),
            _ => {
                below.splice(..0, target.map(|target| Entry::of_target(None, &target, location)));
                Entry::Section { title, entries: below }
            }
        });
    }
    entries
}
