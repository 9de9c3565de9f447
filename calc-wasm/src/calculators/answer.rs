//! A report as HTML: in full, or as one item of a list of queues.

use clusterbook_core::fit::Candidate;
use clusterbook_core::report::{Outlook, Report};

use crate::parts::{self, Figure, Tone};
use crate::{Html, View};

pub fn tone(outlook: Outlook) -> Tone {
    match outlook {
        Outlook::Good => Tone::Ok,
        Outlook::Bad => Tone::Bad,
        _ => Tone::Warn,
    }
}

/// All of a report, with the calculator's own `working` after the figures. `advice` goes before the verdict.
pub fn whole(report: &Report, advice: Option<&str>, working: Html) -> View {
    let place = report.queue.as_ref().filter(|_| advice.is_none()).map(|queue| format!(" in {queue}"));
    let job = report.allocation.as_ref().map(|allocation| format!("{allocation}{}.", place.unwrap_or_default()));
    let (headline, detail) = match (advice, job) {
        (Some(advice), Some(job)) => (advice, format!("{}: {job}", report.headline)),
        (Some(advice), None) => (advice, format!("{}.", report.headline)),
        (None, job) => (report.headline.as_str(), parts::sentence(&job.unwrap_or_default())),
    };
    let figures = report.charge.figures.iter();
    let figures: Vec<_> =
        figures.map(|each| Figure::new(each.label, &each.value).unit(&each.unit).note(&each.note)).collect();
    let mut body = parts::banner(tone(report.outlook), headline, &detail);
    body.push(parts::notes(tone(report.outlook), &report.reasons));
    body.push(if figures.is_empty() { Html::default() } else { parts::figures(&figures) });
    body.push(parts::notes(Tone::Info, &report.charge.explanation));
    body.push(parts::notes(Tone::Warn, &report.warnings));
    body.push(working);
    body.push(parts::notes(Tone::Info, report.at_once.iter().cloned().chain(unchecked(report, None))));
    if !report.assumed.is_empty() {
        let title = format!("Assumed ({})", report.assumed.len());
        body.push(parts::details(title, parts::notes(Tone::Info, &report.assumed)));
    }
    View { summary: format!("{headline}. {detail}").trim_end().into(), body }
}

/// What a report did not check, less what the one above it has said.
fn unchecked(report: &Report, above: Option<&Report>) -> Option<String> {
    let is_new = |gap: &&String| above.is_none_or(|above| !above.unchecked.contains(gap));
    let gaps: Vec<&str> = report.unchecked.iter().filter(is_new).map(String::as_str).collect();
    (!gaps.is_empty()).then(|| format!("Not checked: {}.", gaps.join("; ")))
}

/// One item of a list of queues.
pub struct Item<'a> {
    /// Lets it keep its open details when the order changes.
    pub id: String,
    pub title: Html,
    pub candidate: &'a Candidate,
    pub report: &'a Report,
    /// The report that stands in full above the list, and that an item does not repeat.
    pub above: Option<&'a Report>,
    pub more: Html,
}

impl Item<'_> {
    pub fn html(self) -> Html {
        let Self { candidate, report, above, .. } = self;
        let (tone, badge) = match candidate.open || report.outlook == Outlook::Bad {
            true => (tone(report.outlook), report.badge),
            false => (Tone::Warn, "Not open to you"),
        };
        let mut head = html!("<b>{}</b> {}", self.title, parts::badge(tone, badge));
        if let Some(holders) = &candidate.restricted_to {
            put!(head, " {}", parts::badge(Tone::Info, format!("{holders} only")));
        }
        if candidate.judgement.exposure.is_preemptible() {
            put!(head, " {}", parts::badge(Tone::Warn, "Preemptible"));
        }
        let mut body = parts::notes(tone, &report.reasons);
        if report.outlook < Outlook::Bad {
            if !candidate.meant_for_job {
                put!(head, " {}", parts::badge(Tone::Info, "Meant for other jobs"));
            }
            if let Some(cost) = &report.charge.cost {
                put!(head, " <span class=cb-cost>{}</span>", cost);
            }
            body.push(parts::notes(Tone::Warn, &report.warnings));
            let (charge, mut lines) = (&report.charge, Vec::new());
            if charge.explanation.is_some() && above.is_none_or(|above| above.charge != *charge) {
                lines.extend(charge.explanation.iter().chain(&charge.summary).cloned());
            }
            body.push(parts::notes(
                Tone::Info,
                lines.into_iter().chain(report.at_once.clone()).chain(unchecked(report, above)),
            ));
        }
        let body = if above == Some(report) { Html::default() } else { body };
        html!(
            "<li id=\"{}\" class=\"{}\"><p>{}</p>{}{}</li>",
            self.id.replace(' ', ""),
            tone.class(),
            head,
            body,
            self.more
        )
    }
}
