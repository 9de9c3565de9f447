//! An answer as the terminal shows it.

use clusterbook_core::job::{Answer, Verdict};
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::{Duration, Exact};

/// The verdict in its colour, which `print` drops where it is unwanted.
pub fn headline(answer: &Answer) -> String {
    let colour = match answer.verdict {
        Verdict::Fits => anstyle::AnsiColor::Green,
        Verdict::Depends => anstyle::AnsiColor::Yellow,
        Verdict::NeverStarts | Verdict::Rejected => anstyle::AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", answer.headline())
}

pub fn describe(answer: &Answer, used: Option<Duration>) -> String {
    let mut lines = vec![headline(answer)];
    let mut row = |label: &str, text: Option<String>| lines.extend(text.map(|text| format!("  {label:<12} {text}")));
    answer.reasons.iter().for_each(|reason| row("Because", Some(reason.message.clone())));
    row("Partition", answer.partition.clone());
    row("QoS", answer.qos.clone());
    row("Account", answer.account.clone());
    row(
        if answer.verdict == Verdict::Rejected { "Job" } else { "Allocation" },
        answer.allocation.as_ref().map(ToString::to_string),
    );
    row("Array", (answer.array_tasks > 1).then(|| counted(answer.array_tasks, "task")));
    row("Rate", rate(answer));
    row("Cost", answer.cost.as_ref().map(|cost| used.map_or(cost.to_string(), |used| format!("{cost} for {used}"))));
    row(
        "To start",
        answer.requested_cost.as_ref().filter(|_| used.is_some()).map(|cost| format!("{cost} for the time limit")),
    );
    row(
        "Uses",
        answer.usage.filter(|_| answer.rate.is_none()).map(|usage| match usage.gpu_hours {
            none if none == Exact::ZERO => format!("{} core-hours", usage.core_hours),
            gpu_hours => format!("{} core-hours and {gpu_hours} GPU-hours", usage.core_hours),
        }),
    );
    row(
        "At once",
        answer.at_once.as_ref().map(|at_once| format!("{}: {}", counted(at_once.jobs, "job"), at_once.because)),
    );
    answer.warnings.iter().for_each(|warning| row("Note", Some(warning.message.clone())));
    answer.unchecked.iter().for_each(|what| row("Not checked", Some(what.clone())));
    lines.join("\n")
}

/// "96 SU an hour, set by 2 a100 GPUs".
fn rate(answer: &Answer) -> Option<String> {
    let (rate, pricing) = answer.rate.zip(answer.pricing.as_ref())?;
    let mut text = format!("{rate} {} an hour", pricing.currency);
    let setters: Vec<&str> =
        pricing.terms.iter().filter(|term| term.sets_price).map(|term| term.label.as_str()).collect();
    if rate.min == rate.max && !setters.is_empty() {
        text += &format!(", set by {}", listed(&setters, "and"));
    }
    if pricing.factor != Exact::ONE {
        text += &format!("; charged {} times", pricing.factor);
    }
    Some(text)
}
