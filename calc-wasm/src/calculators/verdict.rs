//! How the job calculators show the engine's answers.

use clusterbook_core::Cluster;
use clusterbook_core::fit::Choice;
use clusterbook_core::job::{Answer, Reason, Verdict};
use clusterbook_core::text::counted;

use crate::Html;
use crate::parts::{self, Tone};

pub fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Fits => Tone::Ok,
        Verdict::Depends => Tone::Warn,
        Verdict::NeverStarts | Verdict::Rejected => Tone::Bad,
    }
}

pub fn messages(tone: Tone, reasons: &[Reason]) -> Html {
    parts::notes(tone, reasons.iter().map(|reason| &reason.message))
}

/// What the job is given, or would be.
pub fn allocation(answer: &Answer) -> String {
    answer.allocation.as_ref().map(|allocation| format!("{allocation}.")).unwrap_or_default()
}

pub fn at_once(answer: &Answer) -> Option<String> {
    let at_once = answer.at_once.as_ref().filter(|_| answer.verdict == Verdict::Fits)?;
    Some(format!("You can run {} at once: {}.", counted(at_once.jobs, "such job"), at_once.because))
}

/// What the answer leaves open, and what the data assumes about the queue.
pub fn small_print(cluster: &Cluster, answer: &Answer) -> Html {
    let under = |key: &str, table: &str, name: &Option<String>| {
        let rest = name.as_ref().and_then(|name| key.strip_prefix(table)?.strip_prefix(name.as_str()));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let mut lines = answer.unchecked.clone();
    for (key, reason) in cluster.assumed.iter() {
        if key.starts_with("default_")
            || under(key, "partitions.", &answer.partition)
            || under(key, "qos.", &answer.qos)
        {
            lines.push(format!("`{key}` is assumed. {reason}"));
        }
    }
    if lines.is_empty() {
        return Html::default();
    }
    parts::details(format!("Not checked, or assumed ({})", lines.len()), parts::notes(Tone::Info, &lines))
}

/// One item of a list of queues. `id` lets it keep its open details when the order changes.
pub fn queue(id: &str, title: &Html, choice: &Choice, more: &Html) -> Html {
    let answer = &choice.answer;
    let (tone, word) = match answer.verdict {
        Verdict::Fits if !choice.open => (Tone::Warn, "Not open to you"),
        Verdict::Fits => (Tone::Ok, "Fits"),
        Verdict::Depends => (Tone::Warn, "Depends"),
        Verdict::NeverStarts => (Tone::Bad, "Never starts"),
        Verdict::Rejected => (Tone::Bad, "Rejected"),
    };
    let mut head = html!("<b>{}</b> {}", title, parts::badge(tone, word));
    if let Some(holders) = &choice.restricted_to {
        put!(head, " {}", parts::badge(Tone::Info, format!("{holders} only")));
    }
    if answer.preemptible {
        put!(head, " {}", parts::badge(Tone::Warn, "Preemptible"));
    }
    let mut body = messages(tone, &answer.reasons);
    if answer.verdict <= Verdict::Depends {
        if !choice.meant_for_job {
            put!(head, " {}", parts::badge(Tone::Info, "Meant for other jobs"));
        }
        if let Some(cost) = &answer.cost {
            put!(head, " <span class=cb-cost>{}</span>", cost);
        }
        body.push(messages(Tone::Warn, &answer.warnings));
        body.push(parts::notes(Tone::Info, at_once(answer).as_slice()));
    }
    let id = id.replace(' ', "");
    html!("<li id=\"{}\" class=\"{}\"><p>{}</p>{}{}</li>", id, tone.class(), head, body, more)
}
