//! Holds the `module` commands of a code block to the clusters' module data.

use std::sync::Arc;

use clusterbook_core::System;
use clusterbook_core::modules::{self, Fault, Load, Review, Skip, Start};
use clusterbook_markdown as md;

use super::choice::{Choice, Place};
use super::clue::Clue;
use super::coverage::{Kind, Outcome, Record};
use super::extract::{self, Example};
use super::lines::Line;
use super::{shell, span_in};
use crate::diagnostic::Diagnostic;

/// With these, a session shows a failure on purpose.
const SHOWN_FAILURES: [&str; 3] = ["Lmod has detected", "Unable to locate a modulefile", "module(s) are unknown"];

pub struct Followed<'a> {
    /// On `nearest`, the candidate that has the fewest.
    pub faults: Vec<(Fault, md::Span)>,
    pub records: Vec<Record<md::Span>>,
    pub candidates: Vec<&'a System>,
    pub nearest: &'a System,
    pub clue: Clue,
    /// Why later blocks of the page cannot be judged.
    pub lost: Option<Skip>,
}

pub fn mentions_modules(block: &md::CodeBlock) -> bool {
    let has_ml = || block.text.split_whitespace().any(|word| word == "ml");
    block.text.contains("module ") || block.text.contains("MODULEPATH") || block.text.contains("source ") || has_ml()
}

pub fn has_module_data(clusters: &[Arc<System>]) -> bool {
    clusters.iter().any(|cluster| cluster.modules.is_some())
}

fn review(cluster: &System, block: &md::CodeBlock, start: Start) -> Option<Review> {
    // Where commands have prompts, the other lines are their output, unless they are a script's.
    let is_session = block.text.lines().any(|line| shell::prompt_length(line) > 0);
    let mut is_in_script = false;
    let mut typed_from = |text: &str| {
        let (line, prompt) = (Line { start: 0, text }, shell::prompt_length(text));
        is_in_script = prompt == 0 && (is_in_script || line.is_interpreter() || line.is_directive());
        (prompt > 0 || is_in_script || !is_session).then_some(prompt)
    };
    Some(modules::follow(cluster.modules.as_ref()?, &block.text, start, &mut typed_from))
}

/// The block's loads as records with one outcome, for a block that is not to be judged.
pub fn passed_over(clusters: &[Arc<System>], block: &md::CodeBlock, outcome: &Outcome) -> Vec<Record<md::Span>> {
    let start = Start::Lost(Skip::ModulePath);
    let mut readers = clusters.iter().filter(|_| extract::is_shell_text(block));
    let loads = readers.find_map(|cluster| review(cluster, block, start.clone())).unwrap_or_default().loads;
    loads.into_iter().map(|load| Record::new(Kind::ModuleLoad, outcome.clone(), span_in(block, load.span))).collect()
}

/// `job` is the block's first Slurm example, which may tell the cluster. `Err` holds the reason to pass the block over.
pub fn follow<'a>(
    place: &Place<'a, '_>,
    block: &md::CodeBlock,
    job: Option<&Example>,
) -> Result<Followed<'a>, Outcome> {
    if !extract::is_shell_text(block) {
        return Err(Outcome::OtherLanguage(block.language.clone()));
    }
    if SHOWN_FAILURES.iter().any(|message| block.text.contains(message)) {
        return Err(Outcome::ShowsFailure);
    }
    let Choice { clusters, other, clue } = place.choose(job.unwrap_or(&extract::without_options(block)));
    let start = place.outline.lost_modules.clone().map_or(Start::Fragment, Start::Lost);
    let reviews = clusters.iter().filter_map(|cluster| Some((*cluster, review(cluster, block, start.clone())?)));
    let best = reviews.min_by_key(|(_, review)| review.faults().count());
    let is_clean = best.as_ref().is_some_and(|(_, review)| review.faults().next().is_none());
    if let Some(cluster) = other.filter(|_| !is_clean) {
        return Err(Outcome::Elsewhere { cluster, clue });
    }
    let without_data = clusters.iter().find(|cluster| cluster.modules.is_none());
    let Some((nearest, review)) = best.filter(|_| is_clean || without_data.is_none()) else {
        return Err(Outcome::NoModuleData(without_data.map(|cluster| cluster.name.clone()).unwrap_or_default()));
    };
    let judged = Outcome::Judged { clusters: clusters.iter().map(|it| it.id.clone()).collect(), clue: clue.clone() };
    let record = |load: &Load| {
        let outcome = load.skip().map_or_else(|| judged.clone(), |skip| Outcome::ModuleUnknown(skip.clone()));
        Record::new(Kind::ModuleLoad, outcome, span_in(block, load.span.clone()))
    };
    Ok(Followed {
        faults: review.faults().map(|(load, fault)| (fault.clone(), span_in(block, load.span.clone()))).collect(),
        records: review.loads.iter().map(record).collect(),
        lost: review.lost.filter(Skip::changes_path),
        candidates: clusters,
        nearest,
        clue,
    })
}

pub fn diagnostic(fault: &Fault) -> Diagnostic {
    let new = if fault.doubt.is_some() { Diagnostic::warning } else { Diagnostic::error };
    Diagnostic { hint: fault.fix(), ..new(fault.code(), fault.to_string()) }.tolerable()
}
