//! What a job costs in figures, or why there are none.

use crate::job::{Cost, Judgement, Range, Unpriced, Verdict};
use crate::model::{Funding, StartRule};
use crate::text::{counted, listed};
use crate::units::Exact;

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Charge {
    /// The cost comes first, where there is one.
    pub figures: Vec<Figure>,
    /// The cost alone: "At least 4,800 SU".
    pub cost: Option<String>,
    /// Why there is no cost, or only a least one.
    pub explanation: Option<String>,
    /// The main figure in a sentence.
    pub summary: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    pub label: &'static str,
    pub value: String,
    pub unit: String,
    pub note: String,
    /// Value, unit and note as running text.
    pub text: String,
}

impl Figure {
    fn new(label: &'static str, value: String, unit: &str, note: &str) -> Self {
        let words: Vec<&str> = [&value, unit, note].into_iter().filter(|word| !word.is_empty()).collect();
        Self { label, text: words.join(" "), value, unit: unit.into(), note: note.into() }
    }
}

impl Charge {
    pub(super) fn of(funding: &Funding, judgement: &Judgement) -> Self {
        let span = judgement.used.or(judgement.time_limit().value()).map(|time| match judgement.array_tasks {
            0 | 1 => format!("for {time}"),
            tasks => format!("for {} of {time}", counted(tasks, "job")),
        });
        let span = span.unwrap_or_default();
        let range = |cost: &Cost| Range { min: cost.min, max: cost.max }.to_string();
        let mut charge = Self { explanation: explanation(judgement), ..Self::default() };
        if let Some(cost) = &judgement.cost {
            charge.figures.push(Figure::new("Cost", range(cost), &cost.unit, &span));
            (charge.cost, charge.summary) = (Some(cost.to_string()), Some(format!("The job costs {cost}.")));
        } else if let Some(cost) = &judgement.least_cost {
            charge.figures.push(Figure::new("Cost", format!("At least {}", cost.min), &cost.unit, &span));
            charge.cost = Some(format!("At least {cost}"));
            charge.summary = Some(format!("The job costs at least {cost}."));
        }
        charge.figures.extend(rate(judgement));
        if let Some(whole) = judgement.requested_cost.as_ref().filter(|whole| Some(*whole) != judgement.cost.as_ref()) {
            let is_held = matches!(funding.start_rule, Some(StartRule::AllJobs | StartRule::NewJob));
            let label = if is_held { "Needed to start" } else { "At most" };
            charge.figures.push(Figure::new(label, range(whole), &whole.unit, "for the whole time limit"));
        }
        if let Some(usage) =
            judgement.usage.filter(|_| judgement.rate.is_none() && judgement.verdict <= Verdict::Depends)
        {
            let (title, words) = if judgement.gets_more { ("At least ", "at least ") } else { ("", "") };
            let (cores, gpus) = (usage.core_hours, usage.gpu_hours);
            charge.figures.push(Figure::new("Core-hours", format!("{title}{cores}"), "", &span));
            if gpus > Exact::ZERO {
                charge.figures.push(Figure::new("GPU-hours", format!("{title}{gpus}"), "", &span));
            }
            let summary = format!("The job's core-hours come to {words}{cores}, and its GPU-hours to {words}{gpus}.");
            charge.summary.get_or_insert(summary);
        }
        if let Some(cost) = judgement.cost.as_ref().filter(|cost| cost.max > Exact::ZERO) {
            charge.figures.extend(worth(funding, cost));
        }
        charge
    }
}

fn explanation(judgement: &Judgement) -> Option<String> {
    Some(match judgement.unpriced? {
        Unpriced::NoTariff => "No charge is published for this partition.".into(),
        why if judgement.least_cost.is_some() => format!("The cost may be higher, because {why}."),
        why => format!("No cost can be given, because {why}."),
    })
}

fn rate(judgement: &Judgement) -> Option<Figure> {
    let (rate, pricing) = judgement.rate.zip(judgement.pricing.as_ref())?;
    let mut text = format!("{rate} {} an hour", pricing.currency);
    let setters = pricing.terms.iter().filter(|term| term.sets_price && rate.min == rate.max);
    let setters: Vec<&str> = setters.map(|term| term.label.as_str()).collect();
    if !setters.is_empty() {
        text += &format!(", set by {}", listed(&setters, "and"));
    }
    let mut note = String::new();
    if pricing.factor != Exact::ONE {
        note = format!("times {} in this queue", pricing.factor);
        text += &format!("; charged {} times", pricing.factor);
    }
    Some(Figure { text, ..Figure::new("Rate", rate.to_string(), &format!("{}/h", pricing.currency), &note) })
}

/// The cost in money, and as a share of the smallest allocation that covers it, where those are published.
fn worth(funding: &Funding, cost: &Cost) -> impl Iterator<Item = Figure> {
    let hundredth = Exact::ratio(1, 100);
    let range = |scale: Exact, show: &dyn Fn(Exact) -> String| {
        let [min, max] = [cost.min, cost.max].map(|amount| match amount * scale {
            tiny if tiny > Exact::ZERO && tiny < hundredth => format!("< {}", show(hundredth)),
            amount => show(amount),
        });
        if min == max { max } else { format!("{min} to {max}") }
    };
    let price = funding
        .price_of(&cost.unit)
        .map(|each| Figure::new("Price", range(each, &|amount| funding.price(amount)), "", "if bought"));
    let share = funding.tier_for(cost.max, &cost.unit).map(|(name, size)| {
        let percent = range(Exact::from(100) / size, &|share| share.rounded(2) + "%");
        Figure::new("Share", percent, "", &format!("of {} ({name})", funding.quote(size, &cost.unit)))
    });
    price.into_iter().chain(share)
}
