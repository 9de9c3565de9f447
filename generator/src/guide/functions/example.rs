//! A worked example, computed by the engine and held to the results that its author expects.

use clusterbook_core::job::{self as engine, Answer, Judgement, Pricing, Range, Request, Verdict};
use clusterbook_core::sbatch::Program;
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::{Duration, Exact};
use tera::{Kwargs, TeraResult, Value};

use super::{command, fault, job, only, pick};
use crate::guide::markup::{self, text};
use crate::guide::table::{Builder, Cell, NOT_PUBLISHED};
use crate::site::{Output, Scope};

/// One result of an example, such as "4,800" and "SU".
struct Figure {
    amount: String,
    unit: String,
    exact: Option<Exact>,
}

type Reader = fn(&Answer) -> Option<Figure>;

const RESULTS: [(&str, Reader); 10] = [
    ("verdict", |answer| Some(Figure::words(answer.verdict.name()))),
    ("partition", |answer| answer.partition.as_ref().map(Figure::words)),
    ("qos", |answer| answer.qos.as_ref().map(Figure::words)),
    ("allocation", |answer| answer.allocation.as_ref().map(Figure::words)),
    ("rate", |answer| Some(Figure::range(answer.rate?, &answer.pricing.as_ref()?.currency))),
    ("cost", |answer| {
        answer.cost.as_ref().map(|cost| Figure::range(Range { min: cost.min, max: cost.max }, &cost.unit))
    }),
    ("requested_cost", |answer| {
        answer.requested_cost.as_ref().map(|cost| Figure::range(Range { min: cost.min, max: cost.max }, &cost.unit))
    }),
    ("core_hours", |answer| Some(Figure::count(answer.usage?.core_hours, "core-hour"))),
    ("gpu_hours", |answer| Some(Figure::count(answer.usage?.gpu_hours, "GPU-hour"))),
    ("at_once", |answer| Some(Figure::count(answer.at_once.as_ref()?.jobs.into(), "job"))),
];

impl Figure {
    fn words(words: impl ToString) -> Self {
        Self { amount: words.to_string(), unit: String::new(), exact: None }
    }

    fn range(range: Range, unit: &str) -> Self {
        Self { amount: range.to_string(), unit: unit.to_owned(), exact: (range.min == range.max).then_some(range.min) }
    }

    fn count(count: Exact, noun: &str) -> Self {
        Self::range(Range { min: count, max: count }, &format!("{noun}{}", if count == Exact::ONE { "" } else { "s" }))
    }

    fn shown(&self) -> String {
        format!("{} {}", self.amount, self.unit).trim_end().to_owned()
    }

    /// An author may give the exact number or the one that is shown, with or without its unit.
    fn is(&self, expected: &str) -> bool {
        let amount = expected.strip_suffix(&self.unit).unwrap_or(expected).trim();
        let is_number = |number| self.exact == Some(number) || self.amount.parse() == Ok(number);
        amount == self.amount || amount.parse().is_ok_and(is_number)
    }
}

pub fn example(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    let expectations = RESULTS.map(|(name, _)| format!("expect_{name}"));
    let known = ["options", "used", "best", "role", "show"].into_iter().chain(expectations.iter().map(String::as_str));
    only(args, &known.collect::<Vec<_>>())?;
    let cluster = page.cluster(args)?;
    let role = job::role(cluster, args)?;
    let mut request = job::read(args.must_get("options")?)?;
    if args.get("best")?.unwrap_or(false) {
        request = job::in_best_queue(cluster, &request, role, Program::Sbatch)?;
    }
    let used = args.get::<&str>("used")?.map(str::parse::<Duration>).transpose().map_err(tera::Error::message)?;
    let judgement = engine::decide(cluster, &request, role, used);
    let answer = judgement.answer();
    if args.get::<Value>("expect_verdict")?.is_none() {
        job::must_fit(cluster, &request, role, &judgement)?;
    }
    for ((name, read), key) in RESULTS.iter().zip(&expectations) {
        let Some(expected) = args.get::<Value>(key)?.map(|value| value.to_string()) else { continue };
        let figure = read(&answer);
        if !figure.as_ref().is_some_and(|figure| figure.is(&expected)) {
            let found = figure.map_or_else(|| NOT_PUBLISHED.to_owned(), |figure| figure.shown());
            let message = format!("the example expects its {name} to be {expected}, and the data gives {found}");
            return Err(fault(message, "correct the example and the prose around it, or the cluster file"));
        }
    }
    let Some(name) = args.get::<&str>("show")? else {
        return Ok(Output::Markdown(working(&request, used, &judgement)));
    };
    let figure = pick("result", name, &RESULTS)?(&answer).ok_or_else(|| {
        fault(format!("the data of {} does not give this job's {name}", cluster.id), "show another result")
    })?;
    Ok(Output::Text(figure.shown()))
}

/// The job, Slurm's verdict, and how the charge comes about.
fn working(request: &Request, used: Option<Duration>, judgement: &Judgement) -> String {
    let answer = &judgement.answer();
    let mut verdict = format!("**{}.**", answer.headline());
    if let Some(allocation) = answer.allocation.as_ref().filter(|_| answer.verdict == Verdict::Fits) {
        verdict += &text(&format!(" The job gets {allocation}."));
    }
    verdict.extend(answer.reasons.iter().map(|reason| text(&format!(" {}", reason.message.replace('`', "")))));
    verdict.extend(judgement.actions().map(|action| text(&format!(" {}", action.to_string().replace('`', "")))));
    if let Some(at_once) = answer.at_once.as_ref().filter(|_| answer.verdict == Verdict::Fits) {
        verdict +=
            &text(&format!(" You can run {} like it at once: {}.", counted(at_once.jobs, "job"), at_once.because));
    }
    // The verdict is given here, so the check of examples has nothing to add.
    let command = markup::fence("{ .bash check=computed }", &command::line("sbatch", request, "job.sh"));
    let mut blocks = vec![command, verdict];
    if let Some(pricing) = answer.pricing.as_ref().filter(|_| answer.verdict <= Verdict::Depends) {
        blocks.extend((pricing.terms.len() > 1).then(|| terms(pricing)));
        blocks.extend(charge(pricing, used, answer));
    }
    blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn terms(pricing: &Pricing) -> String {
    let competes = pricing.terms.iter().filter(|term| !term.added).count() > 1;
    Builder::new(String::new(), &pricing.terms)
        .text("Resource", |term| {
            Cell::plain(&term.label).tagged((competes && term.sets_price && !term.added).then_some("largest"))
        })
        .number(&format!("{} an hour", pricing.currency), |term| Cell::plain(term.rate))
        .finish()
        .page_markdown()
}

fn charge(pricing: &Pricing, used: Option<Duration>, answer: &Answer) -> Option<String> {
    let setters: Vec<&str> =
        pricing.terms.iter().filter(|term| term.sets_price).map(|term| term.label.as_str()).collect();
    let set_by = if setters.is_empty() { String::new() } else { format!(", set by {}", listed(&setters, "and")) };
    let mut words = format!(
        "The rate is **{}**{}.",
        text(&format!("{} {} an hour", answer.rate?, pricing.currency)),
        text(&set_by)
    );
    if pricing.factor != Exact::ONE {
        words += &format!(" This queue multiplies the charge by {}.", pricing.factor);
    }
    let subject = if answer.array_tasks > 1 {
        format!("the array of {}", counted(answer.array_tasks, "job"))
    } else {
        "the job".into()
    };
    let Some(cost) = answer.cost.as_ref().map(|cost| text(&cost.to_string())) else { return Some(words) };
    words += &match used.zip(answer.requested_cost.as_ref()) {
        Some((used, whole)) => {
            let whole = text(&whole.to_string());
            format!(" Ending after {used}, {subject} costs **{cost}**; its whole time limit would have cost {whole}.")
        }
        None if used.is_some() => format!(" For the time used, {subject} costs **{cost}**."),
        None => format!(" If it runs to its time limit, {subject} costs **{cost}**."),
    };
    Some(words)
}
