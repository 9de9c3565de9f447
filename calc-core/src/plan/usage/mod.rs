//! Where an allocation went, from `sacct`'s records.

mod example;
mod forecast;
mod sheets;
mod span;

use std::collections::HashMap;

use serde::Serialize;

pub use example::{example, example_until};
pub use forecast::Forecast;

use super::Lifetime;
use crate::calendar::Periods;
use crate::model::{Cluster, Extras, Funding, System};
pub use crate::sacct::Problem;
use crate::sacct::{self, Column, Fault, Output, Pricer, Record, State, Steps};
use crate::text::counted;
use crate::units::{Date, Exact, Period, with_unit};

#[derive(Debug, Clone, Default)]
pub struct Question<'a> {
    pub currency: &'a str,
    pub balance: Option<Exact>,
    pub lifetime: Lifetime,
    /// The days that the records cover, if the text does not show that.
    pub days: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Group<'a> {
    pub name: &'a str,
    pub jobs: u64,
    pub cost: Exact,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Job<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    pub user: Option<&'a str>,
    pub account: Option<&'a str>,
    /// Without the "by 123" of a cancelled job.
    pub state: Option<&'a str>,
    pub elapsed: crate::units::Duration,
    pub cost: Exact,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Usage<'a> {
    pub total: Exact,
    pub unit: &'a str,
    pub headline: String,
    /// Jobs that failed, timed out or ran out of memory. `None` without a State column.
    pub failed: Option<Group<'a>>,
    /// The days that the records cover, if that is known.
    pub days: Option<u64>,
    pub forecast: Option<Forecast>,
    /// Each grouping is dearest first, and empty without its column.
    pub by_user: Vec<Group<'a>>,
    pub by_state: Vec<Group<'a>>,
    pub by_account: Vec<Group<'a>>,
    /// Jobs that the total leaves out because their rows cannot be read, or the cluster's data gives them no price.
    pub unpriced: u64,
    pub working: Vec<String>,
    pub warnings: Vec<String>,
    /// Dearest first.
    pub jobs: Vec<Job<'a>>,
}

/// The command whose output has all that is needed, from the start of the present period.
pub fn command(cluster: &Cluster, today: Date) -> String {
    let refill = cluster.funding.kinds.values().find_map(|kind| kind.refill);
    let periods = Periods::new(&cluster.funding, refill.unwrap_or(Period::Month));
    let start = periods.first_day(periods.number(today)).unwrap_or(today);
    // Without -D, sacct shows only the last run of a requeued job.
    format!(
        "sacct{} -P -X -D -T -a -A YOUR_ACCOUNT -S {start} \
         -o JobID,Account,User,Partition,QOS,State,AllocTRES,Elapsed,Start,End",
        crate::job::clusters_option(cluster)
    )
}

pub fn report<'a>(
    cluster: &'a Cluster,
    text: &'a str,
    question: &Question<'a>,
    today: Date,
) -> Result<Usage<'a>, Problem> {
    static NONE: std::sync::LazyLock<Extras> = std::sync::LazyLock::new(Extras::default);
    report_with(cluster, &NONE, text, question, today)
}

/// As [`report`], with all that the cluster's file says.
pub fn report_on<'a>(
    cluster: &'a System,
    text: &'a str,
    question: &Question<'a>,
    today: Date,
) -> Result<Usage<'a>, Problem> {
    report_with(cluster, &cluster.extras, text, question, today)
}

fn report_with<'a>(
    cluster: &'a Cluster,
    extras: &'a Extras,
    text: &'a str,
    question: &Question<'a>,
    today: Date,
) -> Result<Usage<'a>, Problem> {
    let mut output = sacct::read(text, &[Column::Id, Column::Tres, Column::Elapsed], Steps::Count)?;
    let mut jobs = price(Pricer::new(cluster, extras), &mut output, question.currency)?;
    jobs.sort_by_key(|job| std::cmp::Reverse(job.cost));
    let by_state = group(&jobs, |job| job.state);
    let failed = by_state.iter().filter(|state| State::named(state.name).is_failure());
    let failed =
        failed.fold(Group { name: "failed", ..Group::default() }, |all, state| all.with(state.jobs, state.cost));
    let (total, unit) = (jobs.iter().map(|job| job.cost).sum(), question.currency);
    let span = span::of(&output, today);
    let mut usage = Usage {
        total,
        unit,
        headline: format!("{} cost {}", counted(jobs.len() as u64, "job"), with_unit(total, unit)),
        failed: (!by_state.is_empty()).then_some(failed),
        days: question.days.or(span.ok().map(span::Span::days)),
        forecast: None,
        by_user: group(&jobs, |job| job.user),
        by_state,
        by_account: group(&jobs, |job| job.account),
        unpriced: output.gaps.rows(|fault| !matches!(fault, Fault::OtherCurrency(_))),
        working: working(&output),
        warnings: output.gaps.sentences("The total"),
        jobs,
    };
    if output.requested_only {
        usage.warnings.push("There is no AllocTRES column, so ReqTRES is priced. A job can be given more.".into());
    }
    match span {
        Ok(span) if question.days.is_none() => {
            usage.working.push(span.sentence(today));
            usage.warnings.extend(span.overhang(&output).filter(|_| question.balance.is_some()));
        }
        Err(cause) if question.days.is_none() && question.balance.is_some() => usage.warnings.push(cause.remedy()),
        _ => {}
    }
    if let Some((balance, days)) = question.balance.zip(usage.days) {
        let named = usage.by_account.iter().map(|account| account.name).filter(|name| !name.is_empty());
        let accounts = Some(named.collect::<Vec<_>>()).filter(|names| !names.is_empty());
        let accounts = accounts.unwrap_or_else(|| output.command().accounts());
        if accounts.iter().any(|account| *account != accounts[0]) {
            usage.warnings.push("The forecast sets the jobs of several accounts against one balance.".into());
        }
        let (lifetime, assumption) = lifetime(&cluster.funding, &question.lifetime, &accounts);
        let mut forecast =
            forecast::forecast(total, days, unit, balance, lifetime.dates(&cluster.funding, today), today);
        forecast.working.extend(assumption);
        usage.forecast = Some(forecast);
    }
    Ok(usage)
}

/// Adds to the output's gaps the jobs that have no price in `currency`.
fn price<'a>(mut pricer: Pricer<'a>, output: &mut Output<'a>, currency: &str) -> Result<Vec<Job<'a>>, Problem> {
    let (mut jobs, mut any_priced) = (Vec::with_capacity(output.jobs.len()), false);
    for record in &output.jobs {
        let ran = record.elapsed.seconds() > 0
            || record.date(Column::Start).is_some() && record.get(Column::Tres) != Some("");
        match ran.then(|| pricer.rate(record)) {
            None => jobs.push(Job::of(record, Exact::ZERO)),
            Some(Err(fault)) => output.gaps.add(record.line, fault),
            Some(Ok(rate)) if rate.tariff.currency != currency => {
                output.gaps.add(record.line, Fault::OtherCurrency(&rate.tariff.currency));
            }
            Some(Ok(rate)) => {
                any_priced = true;
                jobs.push(Job::of(record, rate.charge(record.elapsed)));
            }
        }
    }
    output.gaps.problem().filter(|_| !any_priced).map_or(Ok(jobs), Err)
}

/// The account's kind, with a sentence if it was not given. No refill is promised to an account of unknown kind.
fn lifetime(funding: &Funding, given: &Lifetime, accounts: &[&str]) -> (Lifetime, Option<String>) {
    if given.kind.is_some() || funding.kinds.is_empty() {
        return (given.clone(), None);
    }
    if let [only] = funding.kinds.names()[..] {
        return (Lifetime { kind: Some(only.into()), ..given.clone() }, None);
    }
    let inferred: Vec<Lifetime> = accounts.iter().map(|name| given.clone().for_account(funding, name)).collect();
    let shared = inferred.first().filter(|first| inferred.iter().all(|other| other.kind == first.kind));
    match shared.and_then(|lifetime| Some((lifetime, lifetime.kind_name(funding)?))) {
        Some((lifetime, kind)) => {
            let refilled = lifetime.kind(funding).and_then(|kind| kind.refill);
            let refilled = refilled.map_or("not refilled".into(), |period| format!("refilled each {}", period.name()));
            let sentence = format!("From its name, {} is taken to be {kind}, which is {refilled}.", accounts[0]);
            (lifetime.clone(), Some(sentence))
        }
        None => (given.clone(), Some("Give the account's kind to set this against its refill or its end.".into())),
    }
}

fn group<'a>(jobs: &[Job<'a>], key: fn(&Job<'a>) -> Option<&'a str>) -> Vec<Group<'a>> {
    let mut groups: HashMap<&str, Group> = HashMap::new();
    for (name, job) in jobs.iter().filter_map(|job| Some((key(job)?, job))) {
        let group = groups.entry(name).or_insert(Group { name, ..Group::default() });
        *group = group.with(1, job.cost);
    }
    let mut groups: Vec<Group> = groups.into_values().collect();
    groups.sort_unstable_by_key(|group| (std::cmp::Reverse(group.cost), group.name));
    groups
}

fn working(output: &Output) -> Vec<String> {
    let mut sentences = vec!["Each job costs its hourly rate times the time that it ran.".into()];
    if output.step_rows > 0 {
        let rows = counted(output.step_rows, "row");
        sentences.push(format!("Steps are part of their jobs: {rows} not counted again."));
    }
    if output.repeats > 0 {
        sentences.push(format!("Some jobs are listed twice: {} not counted again.", counted(output.repeats, "row")));
    }
    let running = output.jobs.iter().filter(|job| job.state() == State::Running).count() as u64;
    if running > 0 {
        sentences.push(format!("{} had not ended, and will cost more than is counted here.", counted(running, "job")));
    }
    sentences
}

impl Group<'_> {
    fn with(&self, jobs: u64, cost: Exact) -> Self {
        Self { name: self.name, jobs: self.jobs + jobs, cost: self.cost + cost }
    }
}

impl<'a> Job<'a> {
    fn of(record: &Record<'a>, cost: Exact) -> Self {
        Self {
            id: record.id(),
            name: record.get(Column::Name),
            user: record.get(Column::User),
            account: record.get(Column::Account),
            state: record.state_name(),
            elapsed: record.elapsed,
            cost,
        }
    }
}
