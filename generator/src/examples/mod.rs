//! Holds the Slurm commands and scripts in pages to the clusters' data.
//!
//! A false alarm makes people switch a checker off, so whatever an example leaves open is taken in its favour.

mod badge;
mod block;
mod choice;
mod clue;
mod coverage;
mod established;
mod extract;
mod inline;
mod judge;
mod lines;
mod marks;
mod minutes;
mod modules;
mod names;
mod neighbours;
mod options;
mod outline;
mod outside;
mod placeholders;
mod settings;
mod shell;
mod spelling;
mod steps;
mod trial;
mod typed_limits;
mod words;

use std::ops::Range;
use std::sync::Arc;

pub use badge::badges;
pub use block::{check_block, may_hold_examples};
use clusterbook_core::System;
use clusterbook_markdown as md;
pub use coverage::{Coverage, Kind, Outcome, Record};
pub use inline::check as check_inline_code;
pub use modules::{diagnostic as module_diagnostic, has_module_data, mentions_modules};
pub use outline::Outline;
pub use outside::{raw_blocks, untemplated_calls};
pub use settings::{Checks, PathPattern};
pub use typed_limits::check as check_typed_limits;

use crate::diagnostic::Diagnostic;

/// A diagnostic with the place that it is to point at.
pub type Placed = (Diagnostic, md::Span);

/// All that a site's examples are held to.
pub struct Context<'a> {
    pub checks: &'a Checks,
    pub clusters: &'a [Arc<System>],
    /// Whether a finding that rests on an inference is an error too.
    pub is_strict: bool,
    /// Whether `--time=10:00` and `20:00` are taken to be meant as minutes.
    pub trusts_round_minutes: bool,
}

/// What a page says of itself.
#[derive(Default)]
pub struct Page<'a> {
    /// From the top of the site, with slashes.
    pub path: String,
    /// Each text of its front matter with its key. A list has several.
    pub front_matter: Vec<(String, String)>,
    pub own: Option<Own<'a>>,
}

/// The cluster that a page of a site belongs to.
#[derive(Clone, Copy)]
pub enum Own<'a> {
    FrontMatter(&'a System),
    Folder(&'a System),
    /// Its file stands in no folder, and so governs every page that has no other.
    SiteWide(&'a System),
}

impl<'a> Own<'a> {
    pub fn cluster(self) -> &'a System {
        let (Self::FrontMatter(cluster) | Self::Folder(cluster) | Self::SiteWide(cluster)) = self;
        cluster
    }
}

/// Sums up a run, once all its pages have given their records and diagnostics.
pub fn conclude(mut records: Vec<Record>, diagnostics: &mut Vec<Diagnostic>, checks: &Checks) -> Coverage {
    neighbours::excuse(&mut records, diagnostics, checks);
    let coverage: Coverage = records.into_iter().collect();
    diagnostics.extend(checks.min_coverage.and_then(|least| coverage.shortfall(least)));
    coverage
}

/// The texts of a page's front matter, as [`Page`] holds them.
pub fn front_matter_texts(keys: &serde_json::Map<String, serde_json::Value>) -> Vec<(String, String)> {
    let values = keys.iter().flat_map(|(key, value)| {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(move |value| (key, value))
    });
    values.filter_map(|(key, value)| Some((key.to_lowercase(), value.as_str()?.to_owned()))).collect()
}

/// Whether an unknown option is one that the site's plugins add, or stands for any option.
fn is_excused_option(checks: &Checks, typed: &str) -> bool {
    let name = typed.split('=').next().unwrap_or(typed).trim_start_matches('-');
    placeholders::stands_for_an_option(name)
        || checks.extra_options.iter().any(|extra| extra.trim_start_matches('-') == name)
}

/// Where some bytes of a block's text are in the author's file, as far as the end of their first line.
fn span_in(block: &md::CodeBlock, bytes: Range<usize>) -> md::Span {
    let before = &block.text[..block.text.floor_char_boundary(bytes.start)];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = block.text[line_start..].lines().next().unwrap_or_default();
    let whole = block.lines.get(before.matches('\n').count()).copied().unwrap_or(block.span);
    narrowed(whole, line, bytes.start - line_start..bytes.end - line_start)
}

/// Part of a text's span, or all of it if a template or an escape makes the two differ.
fn narrowed(whole: md::Span, text: &str, part: Range<usize>) -> md::Span {
    if whole.range().len() != text.len() {
        return whole;
    }
    md::Span { start: whole.start + part.start.min(text.len()), end: whole.start + part.end.min(text.len()), ..whole }
}
