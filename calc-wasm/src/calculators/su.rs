//! What a job costs, and what sets its price.

use clusterbook_core::job::{self, Answer, Pricing, Request, TimeRequest, Verdict};
use clusterbook_core::model::{Funding, Tariff};
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::{Duration, Exact, Memory};
use clusterbook_core::{Cluster, fit};

use super::{job_form, verdict};
use crate::parts::{self, Bar, Figure, Tone};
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
    let (request, used) = read(context, form);
    let answer = job::judge_used(cluster, &job::complete(cluster, &request), used);

    let mut body = Html::default();
    let mut summary = String::new();
    if answer.verdict != Verdict::Fits {
        let tone = verdict::tone(answer.verdict);
        summary = format!("{}. ", answer.headline());
        body.push(parts::banner(tone, answer.headline(), verdict::allocation(&answer)));
        body.push(verdict::messages(tone, &answer.reasons));
    }
    let tariff = answer.partition.as_ref().and_then(|name| cluster.tariff_of(cluster.partition(name)?.1));
    let mut shown = figures(&answer, used);
    shown.extend(answer.cost.iter().flat_map(|cost| worth(&cluster.funding, cost)));
    body.push(parts::figures(&shown));
    match (&answer.cost, &answer.usage) {
        (Some(cost), _) => summary += &format!("The job costs {cost}."),
        (None, Some(usage)) => {
            summary += &format!("{} core-hours and {} GPU-hours.", usage.core_hours, usage.gpu_hours)
        }
        (None, None) => {}
    }
    match (tariff, &answer.pricing) {
        (Some(tariff), Some(pricing)) => body.push(working(tariff, pricing, &answer)),
        (None, _) if answer.usage.is_some() => {
            body.push(parts::paragraph(format!("No charge is published for this job on {}.", cluster.name)));
        }
        _ => {}
    }
    body.push(better_queue(cluster, &request, &answer));
    if answer.verdict == Verdict::Fits {
        body.push(parts::notes(Tone::Ok, [format!("{}: {}", answer.headline(), verdict::allocation(&answer))].iter()));
    }
    body.push(verdict::messages(Tone::Warn, &answer.warnings));
    body.push(verdict::small_print(cluster, &answer));
    Some(View { summary, body })
}

fn read(context: &Context, form: &mut Form) -> (Request, Option<Duration>) {
    let cluster = context.cluster();
    let named = cluster.partitions.iter().filter(|(_, partition)| !partition.unnamed);
    let partitions: Vec<_> = named.map(|(name, _)| (name, name)).collect();
    let partition = (!partitions.is_empty()).then(|| {
        form.field("partition", "Partition")
            .initial(cluster.implied_partition().unwrap_or_default())
            .choice(&partitions)
    });
    let levels: Vec<_> = cluster.qos.iter().filter(|(_, qos)| !qos.unnamed).map(|(name, _)| (name, name)).collect();
    let qos = job_form::choose(form, "qos", "QoS", "Default", &levels);
    let account = (!cluster.accounts.is_empty()).then(|| job_form::account(cluster, form)).flatten();
    let request = job_form::job(context.clusters, form);
    let used = form.field("used", "Time used").placeholder("all of it").optional::<Duration>();
    if matches!((used, request.time), (Some(used), Some(TimeRequest::Limited(limit))) if used > limit) {
        form.reject("used", "Slurm stops a job at its time limit");
    }
    (Request { partitions: partition.into_iter().collect(), qos, account, ..request }, used)
}

fn figures(answer: &Answer, used: Option<Duration>) -> Vec<Figure> {
    let mut figures = Vec::new();
    let limit = answer.allocation.as_ref().and_then(|allocation| allocation.time_limit_min.value());
    let span = used.or(limit.map(Duration::from_minutes)).map(|time| match answer.array_tasks {
        0 | 1 => format!("for {time}"),
        tasks => format!("for {} of {time}", counted(tasks, "job")),
    });
    let span = span.unwrap_or_default();
    let amount =
        |label, cost: &job::Cost| Figure::new(label, job::Range { min: cost.min, max: cost.max }).unit(&cost.unit);
    if let Some(cost) = &answer.cost {
        figures.push(amount("Cost", cost).note(&span));
    }
    if let Some((rate, pricing)) = answer.rate.zip(answer.pricing.as_ref()) {
        let factor = (pricing.factor != Exact::ONE).then(|| format!("times {} in this queue", pricing.factor));
        figures
            .push(Figure::new("Rate", rate).unit(format!("{}/h", pricing.currency)).note(factor.unwrap_or_default()));
    }
    if let Some(requested) = answer.requested_cost.as_ref().filter(|requested| Some(*requested) != answer.cost.as_ref())
    {
        figures.push(amount("Needed to start", requested).note("the whole time limit"));
    }
    if let Some(usage) = answer.usage.filter(|_| answer.rate.is_none()) {
        figures.push(Figure::new("CPU time", usage.core_hours).unit("core-hours").note(&span));
        figures.push(Figure::new("GPU time", usage.gpu_hours).unit("GPU-hours").note(&span));
    }
    figures
}

/// The cost in money, and as a share of the smallest allocation that covers it, where those are published.
fn worth(funding: &Funding, cost: &job::Cost) -> Vec<Figure> {
    let mut figures = Vec::new();
    if cost.max == Exact::ZERO {
        return figures;
    }
    let hundredth = Exact::ratio(1, 100);
    let range = |show: &dyn Fn(Exact) -> String| match (show(cost.min), show(cost.max)) {
        (min, max) if min == max => max,
        (min, max) => format!("{min} to {max}"),
    };
    if let Some(each) = funding.price_of(&cost.unit) {
        let price = |amount| match amount * each {
            tiny if tiny > Exact::ZERO && tiny < hundredth => format!("< {}", funding.price(hundredth)),
            price => funding.price(price),
        };
        figures.push(Figure::new("Price", range(&price)).note("on a paid allocation"));
    }
    if let Some((name, size)) = funding.tier_for(cost.max, &cost.unit) {
        let share = |amount| match amount / size * Exact::from(100) {
            tiny if tiny > Exact::ZERO && tiny < hundredth => "< 0.01%".into(),
            share => format!("{share}%"),
        };
        figures
            .push(Figure::new("Share", range(&share)).note(format!("of {} ({name})", funding.quote(size, &cost.unit))));
    }
    figures
}

/// A bar for each term of the rate, and the rules that turn them into a charge.
fn working(tariff: &Tariff, pricing: &Pricing, answer: &Answer) -> Html {
    if tariff.is_free() {
        return parts::paragraph("Jobs in this partition are free.");
    }
    let bar = |term: &job::PricedTerm| Bar {
        label: term.label.clone(),
        value: term.rate,
        text: format!(
            "{}{} {}/h",
            if term.added && pricing.terms.len() > 1 { "+ " } else { "" },
            term.rate,
            pricing.currency
        ),
        strong: term.sets_price,
    };
    let mut text = String::new();
    let largest = pricing.terms.iter().filter(|term| term.sets_price && !term.added);
    let largest: Vec<&str> = largest.map(|term| term.label.as_str()).collect();
    if !largest.is_empty() {
        let added = if pricing.terms.iter().any(|term| term.added) { ", and those marked + are added" } else { "" };
        text = format!("The price is set by {}: only the largest term is charged{added}. ", listed(&largest, "and"));
    }
    let cpus = pricing.free_cpus.filter(|cpus| *cpus > 0).map(|cpus| counted(cpus, "more CPU"));
    let mem = pricing.free_mem_mib.filter(|mib| *mib > 0).map(|mib| format!("{} more memory", Memory::from_mib(mib)));
    let free: Vec<String> = cpus.into_iter().chain(mem).collect();
    if !free.is_empty() {
        text += &format!("Up to {} would cost nothing extra. ", listed(&free, "or"));
    }
    if answer.rate.is_some_and(|rate| rate.min != rate.max) {
        text += "The rate depends on the nodes that the job is given; the bars show the most likely. ";
    }
    if tariff.truncate {
        text += "Slurm cuts the rate to a whole number. ";
    }
    if let Some(time) = tariff.minimum_time {
        text += &format!("A job is charged for at least {time}. ");
    }
    if let Some(charge) = tariff.minimum_charge {
        text += &format!("A job costs at least {charge} {}.", pricing.currency);
    }
    let bars: Vec<Bar> = pricing.terms.iter().map(bar).collect();
    html!("{}{}{}", parts::heading("What sets the price"), parts::bars(&bars), parts::paragraph(text))
}

/// Offers the best queue, if the chosen one refuses the job or charges more for it.
fn better_queue(cluster: &Cluster, request: &Request, answer: &Answer) -> Html {
    let anywhere = Request { partitions: Vec::new(), qos: None, ..request.clone() };
    let options = fit::fit(cluster, &anywhere, None).options;
    let Some(best) = options.first().filter(|best| best.usable()) else { return Html::default() };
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
