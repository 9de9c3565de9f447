//! Days, and the periods into which a centre divides the year. Nothing here reads the clock.

use crate::model::Funding;
use crate::units::{Date, Period};

/// `None` past the year 9999.
pub fn days_after(date: Date, days: u64) -> Option<Date> {
    // Stepping keeps jiff's span arithmetic out of the wasm.
    (0..days).try_fold(date.civil(), |day, _| day.tomorrow().ok()).map(Date::from)
}

/// `None` before the calendar begins.
pub(crate) fn days_before(date: Date, days: u64) -> Option<Date> {
    (0..days).try_fold(date.civil(), |day, _| day.yesterday().ok()).map(Date::from)
}

/// Zero unless `to` is the later.
pub fn days_between(from: Date, to: Date) -> u64 {
    u64::try_from(from.civil().duration_until(to.civil()).as_hours() / 24).unwrap_or(0)
}

/// Periods of one length, numbered in order.
#[derive(Debug, Clone, Copy)]
pub struct Periods {
    months: u64,
    /// Shifts a month's number so that each period starts at a multiple of `months`.
    shift: u64,
}

impl Periods {
    pub fn new(funding: &Funding, period: Period) -> Self {
        Self { months: period.months(), shift: 13 - u64::from(funding.first_month.unwrap_or(1).clamp(1, 12)) }
    }

    pub fn number(self, date: Date) -> u64 {
        let date = date.civil();
        (date.year() as u64 * 12 + date.month() as u64 - 1 + self.shift) / self.months
    }

    pub fn first_day(self, number: u64) -> Option<Date> {
        let month = (number * self.months).checked_sub(self.shift)?;
        jiff::civil::Date::new((month / 12).try_into().ok()?, (month % 12) as i8 + 1, 1).ok().map(Date::from)
    }

    /// The first day of the period after the one that holds `date`.
    pub fn next(self, date: Date) -> Option<Date> {
        self.first_day(self.number(date) + 1)
    }

    /// The months of one of the year's periods, counted from 0: "Jan–Mar".
    pub fn label(self, index: u64) -> String {
        const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
        let name = |month: u64| MONTHS[((index * self.months + month + 12 - self.shift) % 12) as usize];
        if self.months == 1 { name(0).into() } else { format!("{}–{}", name(0), name(self.months - 1)) }
    }
}
