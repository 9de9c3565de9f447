//! A charge in figures, and how it comes about.

use clusterbook_core::job::{self, Answer, Pricing, Verdict};
use clusterbook_core::model::{Funding, StartRule, Tariff};
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::{Duration, Exact, Memory};

use crate::Html;
use crate::parts::{self, Bar, Figure};

pub fn figures(funding: &Funding, answer: &Answer, used: Option<Duration>) -> Html {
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
        let held = matches!(funding.start_rule, Some(StartRule::AllJobs | StartRule::NewJob));
        figures.push(amount(if held { "Needed to start" } else { "At most" }, requested).note("the whole time limit"));
    }
    if let Some(usage) = answer.usage.filter(|_| answer.rate.is_none() && answer.verdict <= Verdict::Depends) {
        figures.push(Figure::new("Core-hours", usage.core_hours).note(&span));
        figures.push(Figure::new("GPU-hours", usage.gpu_hours).note(&span));
    }
    if let Some(cost) = answer.cost.as_ref().filter(|cost| cost.max > Exact::ZERO) {
        add_worth(funding, cost, &mut figures);
    }
    parts::figures(&figures)
}

/// The cost in money, and as a share of the smallest allocation that covers it, where those are published.
fn add_worth(funding: &Funding, cost: &job::Cost, figures: &mut Vec<Figure>) {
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
        figures.push(Figure::new("Price", range(&price)).note("if bought"));
    }
    if let Some((name, size)) = funding.tier_for(cost.max, &cost.unit) {
        let share = |amount: Exact| match amount / size * Exact::from(100) {
            tiny if tiny > Exact::ZERO && tiny < hundredth => "< 0.01%".into(),
            share => share.rounded(2) + "%",
        };
        figures
            .push(Figure::new("Share", range(&share)).note(format!("of {} ({name})", funding.quote(size, &cost.unit))));
    }
}

/// A bar for each term of the rate, and the rules that turn them into a charge.
pub fn working(tariff: &Tariff, pricing: &Pricing, answer: &Answer) -> Html {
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
        text += "The bars are for the nodes that the job is most likely to get. ";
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
