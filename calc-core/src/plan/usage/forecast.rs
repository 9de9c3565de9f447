//! When the balance runs out at the present pace.

use serde::Serialize;

use super::super::Dates;
use crate::calendar::{days_after, days_between};
use crate::text::counted;
use crate::units::{Date, Exact, with_unit};

/// A later date would be noise.
const HORIZON_DAYS: u64 = 100 * 365;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Forecast {
    pub balance: Exact,
    pub per_day: Exact,
    /// The first day that the balance does not cover. `None` if that is over a century away.
    pub runs_out: Option<Date>,
    #[serde(flatten)]
    pub dates: Dates,
    /// Whether the balance reaches the next refill or the end, if either is known.
    pub lasts: Option<bool>,
    pub headline: String,
    pub working: Vec<String>,
}

pub(super) fn forecast(total: Exact, days: u64, unit: &str, balance: Exact, dates: Dates, today: Date) -> Forecast {
    let show = |amount| with_unit(amount, unit);
    let per_day = total / days.into();
    let covered = (per_day > Exact::ZERO).then(|| (balance / per_day).floor()).filter(|days| *days < HORIZON_DAYS);
    let runs_out = covered.and_then(|days| days_after(today, days));
    let mut headline = match runs_out {
        Some(date) => format!("The balance runs out on {date}"),
        None => "At this pace the balance does not run out".into(),
    };
    let lasting = covered.map(|days| format!(", so {} lasts {}", show(balance), counted(days, "day")));
    let pace = format!("{} in {} is {} a day", show(total), counted(days, "day"), show(per_day));
    let mut working = vec![format!("{pace}{}.", lasting.unwrap_or_default())];
    let goal = dates.refills.map(|date| (date, "the refill")).or(dates.ends.map(|date| (date, "the allocation's end")));
    let lasts = goal.map(|(date, event)| {
        let wait = days_between(today, date);
        let early = runs_out.filter(|runs_out| *runs_out < date);
        if wait == 0 {
            headline = format!("The allocation ended on {date}");
        } else if let Some(runs_out) = early {
            headline += &format!(", {} before {event} on {date}", counted(days_between(runs_out, date), "day"));
            working.push(format!("To last until then, spend at most {} a day.", show(balance / wait.into())));
        } else {
            headline = format!("The balance lasts until {event} on {date}");
            let fate = if dates.vanishes == Some(date) { "vanish unused" } else { "be left" };
            let left = (balance - per_day * wait.into()).rounded(0);
            working.push(format!("About {} would {fate}.", with_unit(left, unit)));
        }
        wait > 0 && early.is_none()
    });
    Forecast { balance, per_day, runs_out, dates, lasts, headline, working }
}
