//! What finished jobs used of what they reserved, and what to ask for next time.

use clusterbook_core::efficiency::{self, Gauge, Kind, Report, Run, Suggestion};
use clusterbook_core::text::counted;

use super::planning;
use crate::parts::{self, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "efficiency",
    title: "What should I ask for next time?",
    all_clusters: false,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &["rates", "partitions"],
    run,
};

/// Longer lists are slow to draw. Any other job is found by its name or ID.
const MAX_KINDS: usize = 15;
const MAX_RUNS: usize = 5;

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let field = form.field("jobs", "Output of sacct or seff").placeholder("JobID|JobName|State|AllocTRES|…");
    let text = field.hint("It stays in your browser, and is left out of links.").private().textarea();
    if text.trim().is_empty() {
        let detail = "Run the command below on the cluster, or `seff` with a job's number, and paste the output above.";
        return Some(without_jobs(context, Tone::Info, "No jobs yet", detail));
    }
    let field = form.field("job_script", "The job's script").placeholder("#!/bin/bash");
    let script = field.hint("Optional. You get it back with only its request changed.").private().textarea();
    let wanted: Option<String> = form.field("job", "Only this job").placeholder("name or ID").private().optional();
    let wanted = wanted.unwrap_or_default();
    let report = match efficiency::report(form.system(), &text, Some(&script)) {
        Ok(report) => report,
        Err(problem) => {
            let place = problem.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
            let detail = parts::full_sentence(&format!("{place}{}", problem.message));
            return Some(without_jobs(context, Tone::Bad, "This cannot be read", &detail));
        }
    };
    let kinds = report.matching(&wanted);
    let scripted = report.scripted(&kinds);
    let detail = match report.totals().is_empty() {
        true => "A smaller request starts sooner, and leaves more for others.",
        false => "A job pays for what it holds, for as long as it runs.",
    };
    let summary = report.headline();
    let mut body = parts::banner(Tone::Info, &summary, detail);
    body.push(parts::notes(Tone::Warn, report.warnings.iter().map(String::as_str).chain(scripted.err())));
    if kinds.is_empty() && !wanted.is_empty() {
        body.push(parts::notes(Tone::Warn, ["No job has that name or ID."]));
    }
    if report.kinds.len() > 1 && wanted.is_empty() {
        body.push(planning::table(report.sheet(MAX_KINDS)));
    }
    let scripted = scripted.ok().flatten();
    let others = kinds.iter().copied().filter(|kind| scripted.is_none_or(|own| !std::ptr::eq(own, *kind)));
    body.push(scripted.map(|kind| card(&report, kind, true, &wanted)).unwrap_or_default());
    body.push(others.take(MAX_KINDS).map(|kind| card(&report, kind, false, &wanted)).collect());
    if kinds.len() > MAX_KINDS {
        let all = counted(kinds.len() as u64, "kind");
        body.push(parts::paragraph(format!("There are {all} of job. To see another, enter its name or ID above.")));
    }
    body.push(parts::set_button("Clear the jobs", &[("jobs", ""), ("job", "")]));
    Some(View { summary, body })
}

fn without_jobs(context: &Context, tone: Tone, headline: &str, detail: &str) -> View {
    let mut body = parts::banner(tone, headline, detail);
    body.push(parts::copyable("The command to run", efficiency::command(context.cluster())));
    body.push(parts::paragraph("For a group, add `-a -A ACCOUNT`. For one job, add `-j NUMBER`."));
    View { summary: format!("{headline}. {detail}"), body }
}

fn card(report: &Report, kind: &Kind, is_scripted: bool, wanted: &str) -> Html {
    let user = kind.user.map(|user| format!(" by {user}")).unwrap_or_default();
    let mut body = parts::heading(format!("{}: {}{user}", kind.title(), counted(kind.runs.len() as u64, "run")));
    body.push(report.spread(kind).map(parts::paragraph).unwrap_or_default());
    let asked_for = report.runs_of(kind).filter(|run| run.id == wanted);
    let latest = &kind.runs[kind.runs.len().saturating_sub(MAX_RUNS)..];
    let shown = asked_for.chain(latest.iter().map(|at| &report.runs[*at]).filter(|run| run.id != wanted));
    let advice = report.advise(kind, is_scripted);
    body.push(shown.map(|run| picture(run, advice.as_ref().err() != run.no_advice().as_ref())).collect());
    if kind.runs.len() > MAX_RUNS {
        body.push(parts::paragraph(format!("These are the last {MAX_RUNS} runs. To see another, enter its ID above.")));
    }
    body.push(match advice {
        Ok(suggestion) => request(&suggestion),
        Err(reason) => parts::notes(Tone::Info, [format!("No advice. {reason}")]),
    });
    html!("<div class=cb-case>{}</div>", body)
}

fn picture(run: &Run, gives_reason: bool) -> Html {
    let gauge = |Gauge { label, fraction, text, .. }: Gauge| {
        let width = (fraction.unwrap_or(0.0).min(1.0) * 100.0).ceil() as u64;
        html!(
            "<li><span>{}</span> <svg aria-hidden=true class=\"{}\"><rect width=\"{}%\" height=\"100%\"/></svg> \
             <span>{}</span></li>",
            label,
            if fraction.is_some() { "" } else { "cb-unknown" },
            width,
            text
        )
    };
    let reason =
        run.no_advice().filter(|_| gives_reason).map(|reason| format!("No advice rests on this run. {reason}"));
    let sentences: Vec<String> = run.cost_sentence().into_iter().chain(reason).collect();
    html!(
        "<div class=cb-run><p><b>{}</b> {}</p><ul class=cb-gauges>{}</ul>{}</div>",
        run.id,
        run.state,
        run.gauges().into_iter().map(gauge).collect::<Html>(),
        planning::working(&sentences)
    )
}

fn request(suggestion: &Suggestion) -> Html {
    let mut body = parts::copyable("Ask for this next time, with your other options", &suggestion.lines);
    let saving = suggestion.saving.as_ref().map(|saving| saving.sentence());
    put!(body, "<p><b>{}</b> {}</p>", saving.unwrap_or_default(), suggestion.headroom);
    body.push(parts::notes(Tone::Info, &suggestion.notes));
    body.push(
        suggestion.script.as_ref().map(|script| parts::copyable("Your script, changed", script)).unwrap_or_default(),
    );
    body
}
