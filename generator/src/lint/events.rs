//! What a reader finds in a page, in the order in which it stands there.

use std::sync::Arc;

use clusterbook_markdown as md;

use crate::diagnostic::Source;
use crate::examples::Record;

/// Gives the file that a path names in another file, if it can be read.
pub type Includes<'a> = &'a dyn Fn(&Source, &str) -> Option<Arc<Source>>;

pub enum Event {
    Heading(u8, String),
    Tab(String),
    Callout(String),
    /// Of the last tab or callout.
    End,
    Paragraph(String),
    Comment(String),
    Code(md::CodeBlock),
    Unread(Record<md::Span>),
}

#[derive(Default)]
pub struct Parsed {
    /// The page's name, if its file holds many.
    pub wiki_title: Option<String>,
    pub front_matter: Vec<(String, String)>,
    pub events: Vec<Event>,
    /// The page's file, then each that it includes: what `md::Span::file` counts.
    pub sources: Vec<Arc<Source>>,
    /// The names of the files that it includes whole.
    pub included: Vec<String>,
}

/// For each tab, the labels of its set: the tabs that follow each other with nothing between them.
pub fn tab_sets(events: &[Event]) -> Vec<Arc<[String]>> {
    let mut sets: Vec<Vec<String>> = Vec::new();
    let (mut set_of_tab, mut open, mut just_closed) = (Vec::new(), Vec::new(), None);
    for event in events {
        match event {
            Event::Tab(label) => {
                let set = just_closed.take().unwrap_or(sets.len());
                sets.resize(sets.len().max(set + 1), Vec::new());
                sets[set].push(label.clone());
                set_of_tab.push(set);
                open.push(Some(set));
            }
            Event::Callout(_) => {
                just_closed = None;
                open.push(None);
            }
            Event::End => just_closed = open.pop().flatten(),
            Event::Comment(_) => {}
            _ => just_closed = None,
        }
    }
    let sets: Vec<Arc<[String]>> = sets.into_iter().map(Arc::from).collect();
    set_of_tab.into_iter().map(|set| Arc::clone(&sets[set])).collect()
}
