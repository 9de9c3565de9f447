//! What a job costs, and what sets its price.

mod fields;
mod price;

use clusterbook_core::fit::{self, Candidate};
use clusterbook_core::job::Verdict;
use clusterbook_core::report::Report;

use super::{answer, job_form};
use crate::{Calculator, Context, Form, Html, View, parts};

pub const CALCULATOR: Calculator = Calculator {
    name: "su",
    title: "What will my job cost?",
    all_clusters: false,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &["rates", "partitions"],
    run,
};

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = form.system();
    let job = fields::read(context, form);
    let role = job_form::role(context.clusters, form);
    let (request, used) = job?;
    let quote = fit::quote(cluster, &request, role.as_deref(), used);
    let judgement = &quote.judgement;
    for (field, is_open, name) in [
        ("partition", request.partitions.is_empty(), &judgement.partition),
        ("qos", request.qos.is_none(), &judgement.qos),
    ] {
        if let Some(name) = name.as_ref().filter(|_| is_open) {
            form.annotate(field, format!("= {name}"));
        }
    }

    let mut working = quote.better.as_ref().map(offer).unwrap_or_default();
    let tariff = judgement.tariff.as_ref().and_then(|key| cluster.tariffs.get(key));
    if let Some((tariff, pricing)) = tariff.zip(judgement.pricing.as_ref()) {
        working.push(price::working(tariff, pricing, judgement));
    }
    let report = Report::of(cluster, judgement);
    let verdict = (judgement.verdict != Verdict::Fits).then(|| format!("{}.", report.headline));
    let charge = report.charge.summary.as_ref().or(report.charge.explanation.as_ref());
    let summary = verdict.iter().chain(charge).map(String::as_str).collect::<Vec<_>>().join(" ");
    Some(View { summary, ..answer::whole(&report, None, working) })
}

fn offer(best: &Candidate) -> Html {
    let cost = best.judgement.cost.as_ref().map(|cost| format!(", for at most {} {}", cost.max, cost.unit));
    let changes = [
        ("partition", best.request.partitions.first().map_or("", String::as_str)),
        ("qos", best.request.qos.as_deref().unwrap_or_default()),
    ];
    html!(
        "<p class=cb-offer><span>This job fits <b>{}</b>{}.{}</span> {}</p>",
        best.label,
        cost.unwrap_or_default(),
        if best.judgement.exposure.is_preemptible() { " It may be preempted there." } else { "" },
        parts::set_button(format!("Use {}", best.label), &changes)
    )
}
