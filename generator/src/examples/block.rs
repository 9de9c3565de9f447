//! Checks the examples of one code block.

use clusterbook_core::System;
use clusterbook_core::modules::Skip;
use clusterbook_core::sbatch::{Fault, Problem, Program};
use clusterbook_core::text::{listed, name_hint};
use clusterbook_markdown as md;

use super::badge::Shown;
use super::choice::{Choice, Place};
use super::clue::Clue;
use super::coverage::{Outcome, Record};
use super::established::is_established;
use super::extract::{self, Example, Extent};
use super::marks::{Check, Marks};
use super::names::Names;
use super::outline::Outline;
use super::settings::Checks;
use super::spelling::Spelling;
use super::{Context, Own, Page, Placed, is_excused_option, minutes, modules, placeholders, span_in, trial, words};
use crate::diagnostic::{Diagnostic, Severity};

#[derive(Default)]
pub struct Checked<'a> {
    pub problems: Vec<Placed>,
    pub records: Vec<Record<md::Span>>,
    pub jobs: Vec<Shown<'a>>,
    /// The unknown options among the problems that resemble none of Slurm's, by name.
    pub foreign_options: Vec<(String, md::Span)>,
}

/// False for a block in which [`check_block`] would find nothing, whatever the clusters.
pub fn may_hold_examples(checks: &Checks, outline: &Outline, block: &md::CodeBlock) -> bool {
    let words = ["SBATCH", "sbatch", "srun", "salloc", "#PBS", "#BSUB", "#$ "];
    block.attribute("check").is_some()
        || outline.is_in_allocation()
        || words.into_iter().chain(checks.wrappers.keys().map(String::as_str)).any(|word| block.text.contains(word))
}

/// `outline` has passed all that comes before the block in its page.
pub fn check_block<'a>(
    context: &Context<'a>,
    page: &Page<'a>,
    outline: &mut Outline,
    block: &md::CodeBlock,
) -> Checked<'a> {
    let found = extract::examples(block, &context.checks.wrappers, outline.is_in_allocation());
    if let Some(is_held) = found.allocation {
        outline.set_allocation(is_held);
    }
    let names = Names::new(context.clusters, context.checks);
    let marks = Marks::of(block, outline, context.is_strict);
    let has_modules = modules::has_module_data(context.clusters) && modules::mentions_modules(block);
    let marks = if found.examples.is_empty() && !has_modules {
        marks
    } else {
        marks.and_then(|it| with_known_cluster(it, context, &names))
    };
    let passed_over = match &marks {
        _ if !context.checks.examples => Some(Outcome::SwitchedOff),
        Err(_) => Some(Outcome::BadMark),
        Ok(Marks { check: Check::Skip, .. }) => Some(Outcome::Marked),
        Ok(Marks { check: Check::Computed, .. }) => Some(Outcome::Computed),
        // A site that describes no cluster may not be about Slurm at all.
        Ok(_) if context.clusters.is_empty() && !context.is_strict => Some(Outcome::NotAskedFor),
        Ok(_) => None,
    };
    let mut checked = Checked::default();
    checked.records.extend(found.unread.into_iter().map(|record| record.placed(|bytes| span_in(block, bytes))));
    match (marks, passed_over) {
        (Ok(marks), None) => {
            let (mark, caption) = (marks.cluster.as_deref(), block.attribute("title"));
            let place = Place { context, names, page, outline, mark, caption };
            let mut checker = Checker { place: &place, block, check: marks.check, checked, has_new_reading: false };
            let lost_modules = has_modules.then(|| checker.modules(found.examples.first())).flatten();
            found.examples.into_iter().for_each(|example| checker.example(example));
            let checked = checker.finish();
            outline.lost_modules = lost_modules.or(outline.lost_modules.take());
            checked
        }
        (marks, outcome) => {
            let outcome = outcome.unwrap_or(Outcome::BadMark);
            checked.records.extend(found.examples.iter().filter_map(|it| record(block, it, outcome.clone())));
            if has_modules {
                checked.records.extend(modules::passed_over(context.clusters, block, &outcome));
            }
            checked.problems.extend(marks.err().filter(|_| context.checks.examples).map(|wrong| (wrong, block.span)));
            checked
        }
    }
}

fn with_known_cluster(marks: Marks, context: &Context, names: &Names) -> Result<Marks, Diagnostic> {
    match &marks.cluster {
        Some(id) if marks.check != Check::Skip && !context.clusters.is_empty() && names.exactly(id).is_empty() => {
            let ids: Vec<&str> = context.clusters.iter().map(|cluster| cluster.id.as_str()).collect();
            Err(Diagnostic::error("unknown-name", format!("there is no cluster named `{id}`"))
                .hint(name_hint(id, &ids)))
        }
        _ => Ok(marks),
    }
}

/// A step in a script is part of that script, and is not counted beside it.
fn record(block: &md::CodeBlock, example: &Example, outcome: Outcome) -> Option<Record<md::Span>> {
    Some(Record::new(example.kind?, outcome, span_in(block, example.headline.clone())))
}

struct Checker<'a, 'p> {
    place: &'p Place<'a, 'p>,
    block: &'p md::CodeBlock,
    check: Check,
    checked: Checked<'a>,
    /// Whether some example is judged in a way that only a strict site fails on.
    has_new_reading: bool,
}

impl<'a> Checker<'a, '_> {
    fn example(&mut self, mut example: Example) {
        let fault_count = example.submitted.faults.len();
        let (start, text, checks) = (example.start, &self.block.text, self.place.context.checks);
        example.submitted.faults.retain(|fault| {
            unknown_option(&text[start..], fault).is_none_or(|typed| !is_excused_option(checks, typed))
        });
        let has_plugin_option = example.submitted.faults.len() < fault_count;
        let faults = std::mem::take(&mut example.submitted.faults).into_iter();
        let is_meant = |fault: &Fault| {
            self.check != Check::Fails && minutes::are_meant(self.place.context, &example, &text[start..], fault)
        };
        example.submitted.faults = faults.filter(|fault| !is_meant(fault)).collect();

        let spelling = Spelling::of(&example);
        for fault in &spelling.faults {
            let span = self.report(&example, fault, words::diagnostic(fault), example.is_lenient);
            let foreign = foreign_option(fault).map(|name| (name.to_owned(), span));
            self.checked.foreign_options.extend(foreign);
        }
        let spelled = self.checked.problems.len();
        let outcome = match example.extent {
            Extent::Step => Outcome::Step,
            _ if example.is_later_step => {
                // It may outlast any limit, since it ends with its job. But what no queue could give, no job has.
                example.submitted.request.time = None;
                self.against_clusters(&example, &spelling, has_plugin_option);
                Outcome::Step
            }
            _ if self.place.context.clusters.is_empty() => Outcome::NoClusterFile,
            _ => self.against_clusters(&example, &spelling, has_plugin_option),
        };
        self.has_new_reading |= example.is_lenient || outcome == Outcome::Step;
        let is_guess = matches!(&outcome, Outcome::Judged { clue, .. } if clue.is_default());
        let is_doubtful = is_guess && has_foreign_partition(self.place.context, &example);
        let faults = self.checked.problems[spelled..].iter().filter(|_| is_doubtful);
        let doubtful = faults.map(|(_, span)| *span).collect();
        let is_partial = example.has_later_parts && matches!(outcome, Outcome::Judged { .. });
        let outcome = if is_partial { Outcome::Heterogeneous } else { outcome };
        self.checked.records.extend(record(self.block, &example, outcome).map(|record| Record { doubtful, ..record }));
    }

    /// Follows the block's `module` commands, and says why those of later blocks cannot be followed.
    fn modules(&mut self, job: Option<&Example>) -> Option<Skip> {
        let followed = modules::follow(self.place, self.block, job).map_err(|outcome| {
            self.checked.records.extend(modules::passed_over(self.place.context.clusters, self.block, &outcome));
        });
        let followed = followed.ok()?;
        for (fault, span) in &followed.faults {
            let mut found = modules::diagnostic(fault);
            found.message += &format!(" ({})", why(&followed.candidates, followed.nearest, &followed.clue));
            self.checked.problems.push((self.softened(found, true), *span));
        }
        self.has_new_reading |= job.is_none();
        self.checked.records.extend(followed.records);
        followed.lost
    }

    fn against_clusters(&mut self, example: &Example, spelling: &Spelling, has_plugin_option: bool) -> Outcome {
        let Choice { clusters, other, clue } = self.place.choose(example);
        let is_stated = self.stated_cluster(example).is_some_and(|stated| clusters.iter().any(|it| it.id == stated.id));
        self.has_new_reading |= !is_stated || clusters.len() > 1;
        let Some(trial) = trial::best(&clusters, example, spelling) else {
            let cluster = other.unwrap_or_default();
            self.warn_of_stray_job(example, &cluster, &clue);
            return Outcome::Elsewhere { cluster, clue };
        };
        if trial.cluster.partitions.is_empty() {
            return Outcome::NoPartitions(trial.cluster.name.clone());
        }
        let is_lenient = example.is_lenient || has_plugin_option || !is_stated;
        let faults = trial.faults.iter().map(|fault| (fault, is_lenient));
        for (fault, is_lenient) in faults.chain(trial.faults_of_parts.iter().map(|fault| (fault, true))) {
            let mut found = words::diagnostic(fault);
            found.message += &format!(" ({})", why(&clusters, trial.cluster, &clue));
            if clue.is_default() && words::is_unknown_partition(fault) {
                found
                    .hint
                    .get_or_insert("if it is for a cluster with no file, list that in `check.other_clusters`".into());
            }
            self.report(example, fault, found, is_lenient);
        }
        // A guess at the cluster is no ground to tell readers that an example is wrong.
        let is_shown = clusters.len() == 1 && (!is_lenient || trial.fault_count() == 0);
        let line = self.block.text[..example.headline.start].matches('\n').count() + 1;
        self.checked.jobs.extend(trial.job.filter(|_| is_shown).map(|job| Shown { cluster: trial.cluster, job, line }));
        Outcome::Judged { clusters: clusters.iter().map(|cluster| cluster.id.clone()).collect(), clue }
    }

    /// The cluster that takes no inference: the block's, the job's, the page's, or the site's only one.
    fn stated_cluster(&self, example: &Example) -> Option<&'a System> {
        let mut all = self.place.context.clusters.iter().map(AsRef::as_ref);
        let named = match (self.place.mark, &example.submitted.request.cluster) {
            (Some(id), _) => all.find(|one: &&System| one.id == id),
            (None, Some(name)) => all.find(|one| one.scheduler.cluster_name.as_ref().unwrap_or(&one.id) == name),
            (None, None) => all.next().filter(|_| all.next().is_none()),
        };
        let is_sent_away = example.submitted.request.cluster.as_ref().is_some_and(|name| name == "all")
            || placeholders::real_cluster(&example.submitted, &[]).is_some();
        named.or(self.place.page.own.map(Own::cluster).filter(|_| !is_sent_away))
    }

    /// In a cluster's own guide, a job for a cluster that nobody has declared may be a slip.
    fn warn_of_stray_job(&mut self, example: &Example, name: &str, clue: &Clue) {
        let own = self.place.page.own.filter(|_| *clue == Clue::ClustersOption);
        if let Some(own) = own.filter(|_| self.place.names.exactly(name).is_empty()) {
            let message =
                format!("this job is sent to the cluster `{name}`, and the page is about {}", own.cluster().name);
            let hint = "describe that cluster too, or list it in `check.other_clusters` of clusterbook.toml";
            let place = span_in(self.block, example.headline.clone());
            self.checked.problems.push((Diagnostic::warning("other-cluster", message).hint(hint), place));
        }
    }

    fn report(&mut self, example: &Example, fault: &Fault, diagnostic: Diagnostic, is_lenient: bool) -> md::Span {
        let span = fault
            .place
            .as_ref()
            .map_or(example.headline.clone(), |place| example.start + place.span.start..example.start + place.span.end);
        let diagnostic = words::with_unseen_character(diagnostic, fault, self.block.text.get(span.clone()));
        let span = span_in(self.block, span);
        let is_lenient = is_lenient || !is_established(fault, &example.submitted);
        self.checked.problems.push((self.softened(diagnostic, is_lenient), span));
        span
    }

    fn softened(&self, diagnostic: Diagnostic, is_lenient: bool) -> Diagnostic {
        match is_lenient && !self.place.context.is_strict {
            true => Diagnostic { severity: Severity::Warning, ..diagnostic },
            false => diagnostic,
        }
    }

    fn finish(mut self) -> Checked<'a> {
        // Without its cluster, nobody can tell whether an example fails.
        let is_unknown = self.checked.records.iter().any(|record| {
            matches!(record.outcome, Outcome::NoClusterFile | Outcome::Elsewhere { .. } | Outcome::ShowsFailure)
        });
        if self.check == Check::Fails && std::mem::take(&mut self.checked.problems).is_empty() && !is_unknown {
            let message = "this example is marked as failing, and nothing in it fails";
            let passes =
                Diagnostic::error("example-passes", message).hint("update the example, or remove `check=fails`");
            self.checked.problems.push((self.softened(passes.tolerable(), self.has_new_reading), self.block.span));
        }
        self.checked
    }
}

/// Which cluster a finding is about, and why that one.
fn why(candidates: &[&System], nearest: &System, clue: &Clue) -> String {
    let names: Vec<&str> = candidates.iter().map(|cluster| cluster.name.as_str()).collect();
    match names[..] {
        [only] => format!("judged on {only}, because {clue}"),
        _ => format!("on {}; judged on {}, and none takes it: {clue}", nearest.name, listed(&names, "and")),
    }
}

/// The option as it is typed in `text`, without its value, if the fault is that there is no such option.
fn unknown_option<'t>(text: &'t str, fault: &Fault) -> Option<&'t str> {
    let typed = text.get(fault.place.as_ref()?.span.clone())?;
    typed.split('=').next().filter(|_| matches!(fault.problem, Problem::UnknownOption { .. }))
}

/// The name of an unknown option that resembles none of Slurm's.
fn foreign_option(fault: &Fault) -> Option<&str> {
    let Problem::UnknownOption { typed, .. } = &fault.problem else { return None };
    let is_foreign = |name: &&str| Program::ALL.iter().all(|it| !it.knows(name) && it.nearest_option(name).is_none());
    typed.strip_prefix("--").filter(is_foreign)
}

/// Whether the example names a partition that is like none of the described clusters'.
fn has_foreign_partition(context: &Context, example: &Example) -> bool {
    let known = || context.clusters.iter().flat_map(|cluster| cluster.partitions.names());
    let is_foreign =
        |name: &String| known().all(|known| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) > 1);
    example.submitted.request.partitions.iter().any(is_foreign)
}
