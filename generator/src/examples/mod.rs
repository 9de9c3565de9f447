//! Holds the Slurm commands and scripts in pages to the clusters' data.
//!
//! A false alarm makes people switch a checker off, so whatever an example leaves open is taken in its favour.

mod badge;
pub mod extract;
mod inline;
pub mod judge;
mod placeholders;
mod shell;
mod typed_limits;

use std::ops::Range;
use std::sync::Arc;

use clusterbook_core::Cluster;
use clusterbook_core::sbatch::Finding;
use clusterbook_core::text::name_hint;
use clusterbook_markdown as md;

use crate::diagnostic::Diagnostic;
use crate::site::Scope;

/// Checks the examples in a code block, and gives their badges.
pub fn code_footer(page: &Scope, block: &md::CodeBlock) -> Option<String> {
    if !page.settings().check.examples {
        return None;
    }
    let must_fail = match block.attribute("check") {
        None => false,
        Some("fails") => true,
        Some("skip") => return None,
        Some(other) => {
            let unknown = Diagnostic::error("bad-value", format!("`check={other}` is not a way to check a block"));
            page.report(unknown.hint("write `check=fails` or `check=skip`"), block.span);
            return None;
        }
    };
    let mentions_slurm = ["SBATCH", "sbatch", "srun", "salloc"].iter().any(|word| block.text.contains(word));
    if !(mentions_slurm || must_fail) || !has_clusters(page) {
        return None;
    }
    let named = match block.attribute("cluster") {
        Some(id) => Some(named_cluster(page, block, id)?),
        None => None,
    };
    let mut jobs = Vec::new();
    let mut has_failed = false;
    for example in &extract::examples(block) {
        let cluster = named.or_else(|| implied_cluster(page, example)).map(Arc::as_ref);
        let mut judged = judge::example(cluster, example);
        judged.findings.retain(|finding| !is_excused(page, &block.text, example.start, finding));
        has_failed |= !judged.findings.is_empty();
        for finding in judged.findings.iter().filter(|_| !must_fail) {
            let span = finding.place.as_ref().map_or(example.headline.clone(), |place| {
                example.start + place.span.start..example.start + place.span.end
            });
            page.report(diagnostic(finding), span_in(block, span));
        }
        jobs.extend(cluster.zip(judged.job).map(|(cluster, job)| (cluster, job, example.headline.start)));
    }
    if must_fail && !has_failed {
        let passes = Diagnostic::error("example-passes", "this example is marked as failing, and nothing in it fails");
        page.report(passes.hint("update the example, or remove `check=fails`"), block.span);
    }
    let line = |start: usize| (jobs.len() > 1).then(|| block.text[..start].matches('\n').count() + 1);
    let badges: String =
        jobs.iter().map(|(cluster, job, start)| badge::html(page, cluster, job, line(*start))).collect();
    (!badges.is_empty()).then(|| format!("<p class=\"example-checks\">{badges}</p>"))
}

/// Checks a page's prose and inline code.
pub fn inspect(page: &Scope, document: &md::Document) {
    let checks = &page.settings().check;
    if checks.examples {
        inline::check(page, document);
    }
    if let Some(cluster) = page.own_cluster().filter(|_| checks.typed_limits) {
        typed_limits::check(page, cluster, document);
    }
}

/// A site that describes no cluster may not be about Slurm at all.
fn has_clusters(page: &Scope) -> bool {
    page.own_cluster().is_some() || !page.clusters().is_empty()
}

fn named_cluster<'a>(page: &'a Scope, block: &md::CodeBlock, id: &str) -> Option<&'a Arc<Cluster>> {
    let found = page.clusters().iter().find(|cluster| cluster.id == id);
    if found.is_none() {
        let ids: Vec<&str> = page.clusters().iter().map(|cluster| cluster.id.as_str()).collect();
        let unknown = Diagnostic::error("unknown-name", format!("there is no cluster named `{id}`"));
        page.report(unknown.hint(name_hint(id, &ids)), block.span);
    }
    found
}

/// The cluster that the example sends its job to, or else the page's, or the site's only one.
fn implied_cluster<'a>(page: &'a Scope, example: &extract::Example) -> Option<&'a Arc<Cluster>> {
    let found = match (page.clusters(), example.reading.request.cluster.as_deref()) {
        (all, Some(name)) => all.iter().find(|one| one.scheduler.cluster_name.as_deref().unwrap_or(&one.id) == name),
        ([only], None) => Some(only),
        _ => None,
    };
    found.or(page.own_cluster())
}

fn is_excused(page: &Scope, text: &str, start: usize, finding: &Finding) -> bool {
    let typed = finding.place.as_ref().and_then(|place| text.get(start + place.span.start..start + place.span.end));
    finding.reason.code == "unknown-option" && typed.is_some_and(|typed| is_excused_option(page, typed))
}

/// Whether an unknown option is one that the site's plugins add, or stands for any option.
fn is_excused_option(page: &Scope, typed: &str) -> bool {
    let name = typed.split('=').next().unwrap_or(typed).trim_start_matches('-');
    placeholders::stands_for_an_option(name)
        || page.settings().check.extra_options.iter().any(|extra| extra.trim_start_matches('-') == name)
}

fn diagnostic(finding: &Finding) -> Diagnostic {
    let new = if finding.is_error() { Diagnostic::error } else { Diagnostic::warning };
    let mut diagnostic = new(finding.reason.code, finding.reason.message.trim_end_matches('.').to_owned());
    diagnostic.hint.clone_from(&finding.fix);
    if finding.reason.code == "unknown-option" {
        let plugin = "an option that a plugin adds goes in `check.extra_options` of clusterbook.toml";
        diagnostic.hint =
            Some(diagnostic.hint.take().map_or(plugin.into(), |fix| format!("{fix} Otherwise, {plugin}")));
    }
    diagnostic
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
