//! The verdict and cost under a checked example, as a link to the calculator.

use clusterbook_core::job::Verdict;
use clusterbook_core::{System, embed, sbatch};
use clusterbook_markdown::escape;

use super::judge::Job;

/// An example that is enough of a job to have a verdict.
pub struct Shown<'a> {
    pub cluster: &'a System,
    pub job: Job,
    /// Its line in the block, from 1.
    pub line: usize,
}

/// The badges of a block, in a page about `own`. `calculator` gives the address of a cluster's `script` calculator.
pub fn badges(jobs: &[Shown], own: Option<&System>, calculator: impl Fn(&str) -> String) -> Option<String> {
    let badge = |shown: &Shown| badge(shown, jobs.len() > 1, own, &calculator(&shown.cluster.id));
    let badges: String = jobs.iter().map(badge).collect();
    (!badges.is_empty()).then(|| format!("<p class=\"example-checks\">{badges}</p>"))
}

fn badge(Shown { cluster, job, line }: &Shown, names_line: bool, own: Option<&System>, calculator: &str) -> String {
    let answer = job.judgement.answer();
    let tone = match answer.verdict {
        Verdict::Fits => "ok",
        Verdict::Depends => "warn",
        Verdict::NeverStarts | Verdict::Rejected => "bad",
    };
    let mut text = if names_line { format!("Line {line}: ") } else { String::new() } + answer.headline();
    if own.is_none_or(|own| own.id != cluster.id) {
        text.extend([" on ", &cluster.name]);
    }
    text.extend(answer.cost.as_ref().filter(|_| answer.verdict == Verdict::Fits).map(|cost| format!(" · {cost}")));
    let text = escape(&text);
    // Options that sbatch cannot read make no request to fill the calculator with.
    if answer.verdict == Verdict::Rejected && answer.reasons.is_empty() {
        return format!("<span class=\"badge {tone}\">{text}</span>");
    }
    let inputs = [("share".into(), "1".into()), ("script".into(), sbatch::write::script(&job.request, ""))];
    let embedded = embed::url("", &cluster.id, "script", &inputs);
    let url = format!("{calculator}#{}", embedded.split_once('#').map_or("", |(_, inputs)| inputs));
    format!("<a class=\"badge {tone}\" href=\"{}\" title=\"Open this job in the calculator\">{text}</a>", escape(&url))
}
