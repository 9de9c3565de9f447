//! Checks the examples in a tree of sources that some other tool builds.
//!
//! A reader for each format turns a file into events: headings, tabs and code blocks. The example checker gets those
//! just as it gets them from a page that clusterbook renders.

mod events;
pub mod formats;
mod plugins;
mod tree;

use std::collections::HashSet;
use std::sync::Arc;

use clusterbook_markdown as md;
use rayon::prelude::*;
pub use tree::Tree;

use self::events::{Event, Includes, Parsed};
use self::formats::Format;
use self::plugins::Evidence;
use crate::diagnostic::{Diagnostic, Location, Source};
use crate::examples::{self, Context, Coverage, Kind, Outcome, Outline, Page, Record};

pub struct Linted {
    pub file_count: usize,
    pub diagnostics: Vec<Diagnostic>,
    pub coverage: Coverage,
}

/// What one file gives, with those that it includes.
#[derive(Default)]
pub struct CheckedFile {
    name: String,
    is_read: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub records: Vec<Record>,
    plugins: Evidence,
    /// The names of the files that it includes whole.
    includes: Vec<String>,
}

pub fn run(context: &Context, tree: &Tree) -> Linted {
    let (paths, mut diagnostics) = tree.files();
    let check = |file: &tree::File| match tree::read(file) {
        Ok(Some((format, source))) => {
            Some(check_file(context, format, &source, &tree.path_of(&source.name), &tree::included))
        }
        Ok(None) => tree::with_unread_directives(file).map(|source| count_unread(&source)),
        Err(problem) => Some(CheckedFile { diagnostics: vec![problem.tolerable()], ..CheckedFile::default() }),
    };
    let mut files: Vec<CheckedFile> = paths.par_iter().filter_map(check).collect();
    let file_count = files.iter().filter(|file| file.is_read).count();
    if file_count == 0 {
        let nothing = Diagnostic::error("no-files", "there is no page and no job script to check");
        diagnostics.push(nothing.hint("name the folder that holds the sources of the docs"));
    }

    // A file that a page includes is checked there, where more is known of it.
    let included: HashSet<&String> = files.iter().flat_map(|file| &file.includes).collect();
    let outermost = files.iter().filter(|file| !included.contains(&file.name));
    let covered: HashSet<String> = outermost.flat_map(|file| file.includes.clone()).collect();
    files.retain(|file| !covered.contains(&file.name));

    let (mut records, mut plugins) = (Vec::new(), Evidence::default());
    for file in files {
        records.extend(file.records);
        diagnostics.extend(file.diagnostics);
        plugins.add(file.plugins);
    }
    plugins.fold_findings(&mut diagnostics);
    let coverage = examples::conclude(records, &mut diagnostics, context.checks);
    let order = |diagnostic: &Diagnostic| {
        let place = diagnostic.location.as_ref().map(|place| (place.source.name.clone(), place.span.start));
        (diagnostic.severity, place, diagnostic.message.clone())
    };
    diagnostics.sort_by_cached_key(order);
    diagnostics.dedup_by_key(|diagnostic| order(diagnostic));
    Linted { file_count, diagnostics, coverage }
}

/// Counts each run of lines with directives as one skipped example.
fn count_unread(source: &Arc<Source>) -> CheckedFile {
    let (mut records, mut start, mut is_in_run) = (Vec::new(), 0, false);
    for line in source.text.split_inclusive('\n') {
        let has_directive = line.contains("#SBATCH -");
        if has_directive && !is_in_run {
            records.push(Record::new(Kind::Unknown, Outcome::UnknownFormat, Location::new(source, start..start)));
        }
        (start, is_in_run) = (start + line.len(), has_directive);
    }
    CheckedFile { name: source.name.clone(), records, ..CheckedFile::default() }
}

/// `path` is the file's from the top of the docs.
pub fn check_file(
    context: &Context,
    format: Format,
    source: &Arc<Source>,
    path: &str,
    includes: Includes,
) -> CheckedFile {
    let mut checked = CheckedFile { name: source.name.clone(), is_read: true, ..CheckedFile::default() };
    match formats::read(format, source, includes) {
        Ok(pages) => pages.into_iter().for_each(|page| check_page(context, page, path, &mut checked)),
        Err(problem) => checked.diagnostics.push(problem),
    }
    checked
}

fn check_page(context: &Context, parsed: Parsed, path: &str, file: &mut CheckedFile) {
    let Parsed { wiki_title, front_matter, events, sources, included } = parsed;
    let page = Page { path: wiki_title.clone().unwrap_or_else(|| path.to_owned()), front_matter, own: None };
    let locate = |span: md::Span| Location::new(&sources[span.file], span.range());
    let mut outline = Outline::default();
    let sets = events::tab_sets(&events);
    let mut sets = sets.iter();
    for event in events {
        match event {
            Event::Heading(level, text) => outline.pass(&md::Landmark::Heading { level, text: &text }),
            Event::Tab(label) => {
                sets.next().into_iter().for_each(|set| outline.pass(&md::Landmark::Tab { label: &label, set }))
            }
            Event::Callout(title) => outline.pass(&md::Landmark::Callout { title: &title }),
            Event::End => outline.pass(&md::Landmark::End),
            Event::Paragraph(text) => {
                file.plugins.read(&text);
                outline.pass(&md::Landmark::Paragraph(&text));
            }
            Event::Comment(text) => outline.pass(&md::Landmark::Comment(&text)),
            Event::Unread(record) => {
                file.records.push(record.placed(locate));
                outline.pass_code();
            }
            Event::Code(block) => {
                if examples::may_hold_examples(context.checks, &outline, &block)
                    || examples::has_module_data(context.clusters) && examples::mentions_modules(&block)
                {
                    let checked = examples::check_block(context, &page, &mut outline, &block);
                    file.records.extend(checked.records.into_iter().map(|record| record.placed(locate)));
                    file.plugins
                        .uses
                        .extend(checked.foreign_options.into_iter().map(|(name, span)| (name, locate(span))));
                    for (mut diagnostic, span) in checked.problems {
                        diagnostic.message.extend(wiki_title.iter().map(|title| format!(", in the page \"{title}\"")));
                        file.diagnostics.push(Diagnostic { location: Some(locate(span)), ..diagnostic });
                    }
                }
                outline.pass_code();
            }
        }
    }
    file.includes.extend(included);
}
