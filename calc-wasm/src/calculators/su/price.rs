//! How a charge comes about.

use clusterbook_core::job::{self, Judgement, Pricing};
use clusterbook_core::model::Tariff;
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::Memory;

use crate::Html;
use crate::parts::{self, Bar};

/// A bar for each term of the rate, and the rules that turn them into a charge.
pub fn working(tariff: &Tariff, pricing: &Pricing, judgement: &Judgement) -> Html {
    if tariff.is_free() && judgement.rate.is_none_or(|rate| rate.max == Default::default()) {
        return parts::paragraph("Jobs in this queue are free.");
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
    if judgement.rate.is_some_and(|rate| rate.min != rate.max) {
        text += "The bars are for the nodes that the job is most likely to get. ";
    }
    if tariff.truncate {
        text += "Slurm cuts the rate to a whole number. ";
    }
    if let Some(time) = judgement.minimum_time {
        text += &format!("A job is charged for at least {time}. ");
    }
    if let Some(charge) = tariff.minimum_charge {
        text += &format!("A job costs at least {charge} {}.", pricing.currency);
    }
    let bars: Vec<Bar> = pricing.terms.iter().map(bar).collect();
    html!("{}{}{}", parts::heading("What sets the price"), parts::bars(&bars), parts::paragraph(text))
}
