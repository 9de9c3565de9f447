//! Where an allocation went, from `sacct`'s records.

mod example;
mod forecast;
mod repeats;
mod sacct;
mod sheets;
mod tariff;

use std::collections::HashMap;

use serde::Serialize;

pub use example::example;
pub use forecast::Forecast;
use sacct::{Column, Output, Record};

use super::Lifetime;
use crate::calendar::{Periods, days_between};
use crate::model::{AllocationKind, Cluster};
use crate::text::{counted, listed};
use crate::units::{Date, Exact, Period};

/// States in which a job ended without finishing its work, and without anyone asking it to.
const FAILED: [&str; 6] = ["FAILED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL", "DEADLINE"];

#[derive(Debug, Clone, Default)]
pub struct Question<'a> {
    pub currency: &'a str,
    pub balance: Option<Exact>,
    pub lifetime: Lifetime,
    /// The days that the records cover, if the text does not show that.
    pub days: Option<u64>,
}

/// Why the text cannot be priced. Running [`command`] cures it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// From 1.
    pub line: Option<usize>,
    pub message: String,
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
    /// Jobs that the total leaves out because the cluster's data gives them no price.
    pub unpriced: u64,
    pub working: Vec<String>,
    pub warnings: Vec<String>,
    /// Dearest first.
    pub jobs: Vec<Job<'a>>,
}

/// The first kind of allocation that is refilled.
fn usual_kind(cluster: &Cluster) -> Option<(&str, &AllocationKind)> {
    cluster.funding.kinds.iter().find(|(_, kind)| kind.refill.is_some())
}

/// The command whose output has all that is needed, from the start of the present period.
pub fn command(cluster: &Cluster, today: Date) -> String {
    let refill = usual_kind(cluster).and_then(|(_, kind)| kind.refill);
    let periods = Periods::new(&cluster.funding, refill.unwrap_or(Period::Month));
    let start = periods.first_day(periods.number(today)).unwrap_or(today);
    format!(
        "sacct -P -X -T -a -A YOUR_ACCOUNT -S {start} -o JobID,User,Partition,QOS,State,AllocTRES,Elapsed,Start,End"
    )
}

pub fn report<'a>(
    cluster: &'a Cluster,
    text: &'a str,
    question: &Question<'a>,
    today: Date,
) -> Result<Usage<'a>, Problem> {
    let mut output = sacct::read(text)?;
    let repeats = repeats::drop_repeats(&mut output.records);
    let (mut jobs, left_out) = price(cluster, &output.records, question.currency)?;
    jobs.sort_by_key(|job| std::cmp::Reverse(job.cost));
    let by_state = group(&jobs, |job| job.state);
    let failed = by_state.iter().filter(|state| FAILED.contains(&state.name));
    let failed =
        failed.fold(Group { name: "failed", ..Group::default() }, |all, state| all.with(state.jobs, state.cost));
    let (total, unit) = (jobs.iter().map(|job| job.cost).sum(), question.currency);
    let mut usage = Usage {
        total,
        unit,
        headline: format!("{} cost {total} {unit}", counted(jobs.len() as u64, "job")),
        failed: (!by_state.is_empty()).then_some(failed),
        days: question.days.or_else(|| days_covered(&output, today)),
        forecast: None,
        by_user: group(&jobs, |job| job.user),
        by_state,
        by_account: group(&jobs, |job| job.account),
        unpriced: left_out.iter().filter(|left| !left.priced).map(|left| left.jobs).sum(),
        working: working(&output, repeats),
        warnings: left_out.iter().map(LeftOut::sentence).collect(),
        jobs,
    };
    if output.requested_only {
        usage.warnings.push("There is no AllocTRES column, so ReqTRES is priced. A job can be given more.".into());
    }
    if let Some(balance) = question.balance {
        usage.look_ahead(cluster, balance, &question.lifetime, today);
    }
    Ok(usage)
}

/// Jobs that are missing from the total for one reason.
struct LeftOut {
    cause: String,
    first_line: usize,
    jobs: u64,
    /// True if they have a price, in another currency.
    priced: bool,
}

impl LeftOut {
    fn sentence(&self) -> String {
        format!(
            "The total leaves out {}, first on line {}: {}.",
            counted(self.jobs, "job"),
            self.first_line,
            self.cause
        )
    }
}

fn price<'a>(
    cluster: &'a Cluster,
    records: &[Record<'a>],
    currency: &str,
) -> Result<(Vec<Job<'a>>, Vec<LeftOut>), Problem> {
    let mut pricer = tariff::Pricer::new(cluster);
    let (mut jobs, mut left_out) = (Vec::with_capacity(records.len()), Vec::<LeftOut>::new());
    for record in records {
        let ran = record.elapsed.seconds() > 0
            || record.date(Column::Start).is_some() && record.get(Column::Tres) != Some("");
        let rate = match record.get(Column::Tres) {
            _ if !ran => None,
            Some("") => Some(Err("no resources are recorded".into())),
            _ => Some(pricer.rate(record)?),
        };
        let (cause, priced) = match rate.transpose() {
            Err(cause) => (cause, false),
            Ok(Some(rate)) if rate.currency != currency => (format!("the charge is in {}", rate.currency), true),
            Ok(rate) => {
                jobs.push(Job::of(record, rate.map_or(Exact::ZERO, |rate| rate.charge(record.elapsed))));
                continue;
            }
        };
        match left_out.iter_mut().find(|left| left.cause == cause) {
            Some(left) => left.jobs += 1,
            None => left_out.push(LeftOut { cause, first_line: record.line, jobs: 1, priced }),
        }
    }
    Ok((jobs, left_out))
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

/// The window of the pasted command, or else from the first start to the last end.
fn days_covered(output: &Output, today: Date) -> Option<u64> {
    if let Some((start, end)) = output.window.filter(|(start, _)| *start <= today) {
        return Some(days_between(start, end.unwrap_or(today).min(today)).max(1));
    }
    let dates =
        output.records.iter().flat_map(|record| [record.date(Column::Start), record.date(Column::End)]).flatten();
    let (first, last) = dates
        .fold(None, |span, date| Some(span.map_or((date, date), |(a, z): (Date, Date)| (a.min(date), z.max(date)))))?;
    Some(days_between(first, last) + 1)
}

fn working(output: &Output, repeats: u64) -> Vec<String> {
    let mut sentences = vec!["Each job costs its hourly rate times the time that it ran.".into()];
    if output.steps > 0 {
        sentences.push(format!("Steps are part of their jobs: {} not counted again.", counted(output.steps, "row")));
    }
    if repeats > 0 {
        sentences.push(format!("Some jobs are listed twice: {} not counted again.", counted(repeats, "row")));
    }
    sentences
}

impl Problem {
    fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    fn at(line: usize, message: String) -> Self {
        Self { line: Some(line), message }
    }

    fn missing(columns: &[&str], consequence: &str) -> Self {
        Self::new(format!("there is no {} column, and {consequence}", listed(columns, "or")))
    }
}

impl Group<'_> {
    fn with(&self, jobs: u64, cost: Exact) -> Self {
        Self { name: self.name, jobs: self.jobs + jobs, cost: self.cost + cost }
    }
}

impl<'a> Job<'a> {
    fn of(record: &Record<'a>, cost: Exact) -> Self {
        Self {
            id: record.get(Column::Id).unwrap_or_default(),
            name: record.get(Column::Name),
            user: record.get(Column::User),
            account: record.get(Column::Account),
            state: record.get(Column::State).and_then(|state| state.split([' ', '+']).next()),
            elapsed: record.elapsed,
            cost,
        }
    }
}

impl Usage<'_> {
    fn look_ahead(&mut self, cluster: &Cluster, balance: Exact, lifetime: &Lifetime, today: Date) {
        let funding = &cluster.funding;
        let Some(days) = self.days else {
            let remedy =
                "To see when the balance runs out, give the days covered, or add sacct's Start and End columns.";
            return self.warnings.push(remedy.into());
        };
        let mut lifetime = match &self.by_account[..] {
            [only] => lifetime.clone().for_account(funding, only.name),
            [] => lifetime.clone(),
            _ => {
                self.warnings.push("The forecast sets the jobs of several accounts against one balance.".into());
                lifetime.clone()
            }
        };
        let mut assumption = None;
        if let Some((key, kind)) = usual_kind(cluster).filter(|_| lifetime.kind.is_none()) {
            lifetime.kind = Some(key.into());
            let refilled =
                |refill: Period| format!("With no kind given, it is taken to be refilled each {}.", refill.name());
            assumption = kind.refill.map(refilled);
        }
        let dates = lifetime.dates(funding, today);
        let forecast = self.forecast.insert(forecast::forecast(self.total, days, self.unit, balance, dates, today));
        forecast.working.extend(assumption);
    }
}
