//! The verdict and cost under a checked example, as a link to the calculator.

use clusterbook_core::job::Verdict;
use clusterbook_core::{Cluster, embed, sbatch};
use clusterbook_markdown::escape;

use super::judge::Job;
use crate::site::Scope;

/// `line` tells the examples of one block apart.
pub fn html(page: &Scope, cluster: &Cluster, job: &Job, line: Option<usize>) -> String {
    let answer = &job.answer;
    let tone = match answer.verdict {
        Verdict::Fits => "ok",
        Verdict::Depends => "warn",
        Verdict::NeverStarts | Verdict::Rejected => "bad",
    };
    let mut text = line.map(|line| format!("Line {line}: ")).unwrap_or_default() + answer.headline();
    if page.own_cluster().is_none_or(|own| own.id != cluster.id) {
        text.extend([" on ", &cluster.name]);
    }
    text.extend(answer.cost.as_ref().filter(|_| answer.verdict == Verdict::Fits).map(|cost| format!(" · {cost}")));
    let text = escape(&text);
    // Options that sbatch cannot read make no request to fill the calculator with.
    if answer.verdict == Verdict::Rejected && answer.reasons.is_empty() {
        return format!("<span class=\"badge {tone}\">{text}</span>");
    }
    let inputs = [("share".into(), "1".into()), ("script".into(), sbatch::write::script(&job.request, ""))];
    let url = embed::url(&format!("{}embed/v1/", page.root()), &cluster.id, "script", &inputs);
    format!("<a class=\"badge {tone}\" href=\"{}\" title=\"Open this job in the calculator\">{text}</a>", escape(&url))
}
