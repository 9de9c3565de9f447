//! A report as the terminal shows it.

use clusterbook_core::job::{Judgement, Verdict};
use clusterbook_core::report::{Outlook, Report};
use clusterbook_core::text::counted;

/// The verdict in its colour, which `print` drops where it is unwanted.
pub fn headline(report: &Report) -> String {
    let colour = match report.outlook {
        Outlook::Good => anstyle::AnsiColor::Green,
        Outlook::Bad => anstyle::AnsiColor::Red,
        _ => anstyle::AnsiColor::Yellow,
    };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", report.headline)
}

pub fn describe(report: &Report, judgement: &Judgement) -> String {
    let job = [
        ("Partition", judgement.partition.clone()),
        ("QoS", judgement.qos.clone()),
        ("Account", judgement.account.clone()),
        (if judgement.verdict == Verdict::Rejected { "Job" } else { "Allocation" }, report.allocation.clone()),
        ("Array", (judgement.array_tasks > 1).then(|| counted(judgement.array_tasks, "task"))),
    ];
    let job = job.iter().filter_map(|(label, text)| Some((*label, text.as_ref()?)));
    headline(report) + &rows(reasons(report).chain(job).chain(remarks(report)))
}

/// A report in a list of queues. What a job would cost in one that does not take it is left out.
pub fn item(report: &Report) -> String {
    headline(report) + &rows(reasons(report).chain(remarks(report).filter(|_| report.outlook < Outlook::Bad)))
}

fn reasons(report: &Report) -> impl Iterator<Item = (&str, &String)> {
    report.reasons.iter().map(|reason| ("Because", reason))
}

fn remarks(report: &Report) -> impl Iterator<Item = (&str, &String)> {
    let figures = report.charge.figures.iter().map(|figure| (figure.label, &figure.text));
    let lists = [
        ("Charge", report.charge.explanation.as_slice()),
        ("At once", report.at_once.as_slice()),
        ("Note", &report.warnings),
        ("Not checked", &report.unchecked),
        ("Assumed", &report.assumed),
    ];
    figures.chain(lists.into_iter().flat_map(|(label, lines)| lines.iter().map(move |line| (label, line))))
}

fn rows<'a>(rows: impl Iterator<Item = (&'a str, &'a String)>) -> String {
    rows.map(|(label, text)| format!("\n  {label:<12} {text}")).collect()
}
