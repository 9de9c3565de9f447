//! What a job costs, and what sets its price.

mod fields;
mod price;

use clusterbook_core::fit::{self, Choice};
use clusterbook_core::job::{self, Answer, Request, Verdict};
use clusterbook_core::model::Qos;

use super::verdict;
use crate::parts::{self, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "su",
    title: "What will my job cost?",
    all_clusters: false,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &["rates", "partitions"],
    run,
};

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = context.cluster();
    let (request, used) = fields::read(context, form);
    let mut answer = job::judge_used(cluster, &job::complete(cluster, &request), used);

    let mut queues = fit::queues(cluster);
    // A job that fits can only be offered a cheaper queue, and a QoS with no factor does not make one.
    let has_factor = |qos: &Qos| qos.factor.is_some() || !qos.factor_by_size.is_empty();
    if answer.verdict == Verdict::Fits && !cluster.qos.values().any(has_factor) {
        let own = answer.qos.as_deref();
        let admitting: Vec<&str> = queues.iter().filter(|(_, qos)| *qos == own).map(|(name, _)| *name).collect();
        queues.retain(|(name, qos)| *qos == own || !admitting.contains(name));
    }
    let anywhere = Request { partitions: Vec::new(), qos: None, ..request.clone() };
    let best_of = |queues: &[_]| fit::best_usable(cluster, &anywhere, None, queues);
    let best = best_of(&queues);
    let best_in_chosen_qos = || {
        queues.retain(|(_, qos)| qos.is_some() && *qos == request.qos.as_deref());
        best_of(&queues)
    };
    let has_chosen_qos = |queue: &Choice| request.qos.is_none() || queue.answer.qos == request.qos;
    // With no partition chosen, a job that the default refuses is priced where it can run.
    if request.partitions.is_empty()
        && answer.verdict > Verdict::Depends
        && let Some(queue) = best.clone().filter(has_chosen_qos).or_else(best_in_chosen_qos)
    {
        answer = job::judge_used(cluster, &queue.request, used);
    }
    for (field, is_open, name) in
        [("partition", request.partitions.is_empty(), &answer.partition), ("qos", request.qos.is_none(), &answer.qos)]
    {
        if let Some(name) = name.as_ref().filter(|_| is_open) {
            form.annotate(field, format!("= {name}"));
        }
    }

    let mut view = priced(context, &answer, price::figures(&cluster.funding, &answer, used));
    view.body.push(best.map(|best| offer(&best, &answer)).unwrap_or_default());
    view.body.push(verdict::messages(Tone::Warn, &answer.warnings));
    view.body.push(verdict::small_print(cluster, &answer));
    Some(view)
}

/// A refusal comes before the price, and a job that fits leads with it.
fn priced(context: &Context, answer: &Answer, figures: Html) -> View {
    let cluster = context.cluster();
    let (tone, fits) = (verdict::tone(answer.verdict), answer.verdict == Verdict::Fits);
    let mut view = View { summary: String::new(), body: Html::default() };
    if !fits {
        view.summary = format!("{}. ", answer.headline());
        view.body.push(parts::banner(tone, answer.headline(), verdict::allocation(answer)));
        view.body.push(verdict::messages(tone, &answer.reasons));
    }
    view.body.push(figures);
    if let Some(cost) = &answer.cost {
        view.summary += &format!("The job costs {cost}.");
    } else if let Some(usage) = answer.usage.filter(|_| answer.verdict <= Verdict::Depends) {
        view.summary +=
            &format!("The job's core-hours come to {}, and its GPU-hours to {}.", usage.core_hours, usage.gpu_hours);
    }
    let tariff = answer.partition.as_ref().and_then(|name| cluster.tariff_of(cluster.partition(name)?.1));
    match (tariff, &answer.pricing) {
        (Some(tariff), Some(pricing)) => view.body.push(price::working(tariff, pricing, answer)),
        (None, _) if answer.usage.is_some() => {
            view.body.push(parts::paragraph(format!("No charge is published for this job on {}.", cluster.name)));
        }
        _ => {}
    }
    if fits {
        view.body.push(parts::notes(tone, &[format!("{}: {}", answer.headline(), verdict::allocation(answer))]));
    }
    view
}

/// Offers the best queue, if the chosen one refuses the job or charges more for it.
fn offer(best: &Choice, answer: &Answer) -> Html {
    let cheaper = best.answer.cost.as_ref().zip(answer.requested_cost.as_ref());
    let cheaper = cheaper.is_some_and(|(there, here)| there.unit == here.unit && there.max < here.min);
    if answer.verdict <= Verdict::Depends && !(cheaper && best.meant_for_job && !best.answer.preemptible) {
        return Html::default();
    }
    let cost = best.answer.cost.as_ref().map(|cost| format!(", for at most {} {}", cost.max, cost.unit));
    let changes = [
        ("partition", best.request.partitions.first().map_or("", String::as_str)),
        ("qos", best.request.qos.as_deref().unwrap_or_default()),
    ];
    html!(
        "<p class=cb-offer><span>This job fits <b>{}</b>{}.</span> {}</p>",
        best.label,
        cost.unwrap_or_default(),
        parts::set_button(format!("Use {}", best.label), &changes)
    )
}
