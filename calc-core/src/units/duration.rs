use std::fmt;
use std::str::FromStr;

use super::{Exact, ParseError, digits, number_and_unit, serialize_as_text};
use crate::text::counted;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const EXPECTED: &str = "a time such as 90 min, 12h, 2 days or 1-12:00:00";

/// A length of time in whole seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(u64);

impl Duration {
    /// Slurm counts seconds in a signed 32-bit number; longer times wrap round there.
    pub const MAX: Self = Self(i32::MAX as u64);

    pub const fn from_seconds(seconds: u64) -> Self {
        Self(seconds)
    }

    pub const fn from_minutes(minutes: u64) -> Self {
        Self(minutes.saturating_mul(MINUTE))
    }

    pub const fn from_days(days: u64) -> Self {
        Self(days.saturating_mul(DAY))
    }

    pub const fn seconds(self) -> u64 {
        self.0
    }

    /// Whole minutes, rounded up as Slurm rounds a time limit.
    pub const fn minutes(self) -> u64 {
        self.0.div_ceil(MINUTE)
    }

    pub fn hours(self) -> Exact {
        Exact::ratio(self.0, HOUR)
    }

    pub fn days(self) -> Exact {
        Exact::ratio(self.0, DAY)
    }

    /// Reads `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`. Fields may overflow, as in `1:90:00`.
    pub fn from_slurm(text: &str) -> Option<Self> {
        let (days, clock) = match text.split_once('-') {
            Some((days, "")) => (Some(digits(days)?), "0"),
            Some((days, clock)) => (Some(digits(days)?), clock),
            None => (None, text),
        };
        let fields = clock.split(':').map(digits).collect::<Option<Vec<_>>>()?;
        let units: &[u64] = match (days, fields.len()) {
            (_, 4..) => return None,
            (None, 1 | 2) => &[MINUTE, 1],
            _ => &[HOUR, MINUTE, 1],
        };
        let start = days.unwrap_or(0).saturating_mul(DAY);
        let add = |sum: u64, (field, unit): (&u64, &u64)| sum.saturating_add(field.saturating_mul(*unit));
        Some(Self(fields.iter().zip(units).fold(start, add)))
    }

    /// As Slurm prints it: `04:00:00` or `3-00:00:00`.
    pub fn spelled(self) -> String {
        let clock = format!("{:02}:{:02}:{:02}", self.0 % DAY / HOUR, self.0 % HOUR / MINUTE, self.0 % MINUTE);
        match self.0 / DAY {
            0 => clock,
            days => format!("{days}-{clock}"),
        }
    }

    /// Reads `12h`, `1.5 days` or `1 day, 12 hours`.
    fn from_words(text: &str) -> Result<Self, ParseError> {
        let mut seconds = Exact::ZERO;
        let mut rest = text;
        loop {
            let unit_start = rest.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest.len());
            let unit_length = rest[unit_start..].bytes().take_while(u8::is_ascii_alphabetic).count();
            let (part, after) = rest.split_at(unit_start + unit_length);
            let (number, unit) = number_and_unit(part, EXPECTED)?;
            let unit = match unit.as_str() {
                "s" | "sec" | "secs" | "second" | "seconds" => 1,
                "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
                "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
                "d" | "day" | "days" => DAY,
                "w" | "week" | "weeks" => 7 * DAY,
                _ => return Err(ParseError::expected(text, EXPECTED)),
            };
            seconds = seconds + number * Exact::from(unit);
            rest = after.trim_start_matches(',').trim_start().trim_start_matches("and ");
            if rest.is_empty() {
                return Ok(Self(seconds.ceil()));
            }
        }
    }
}

impl FromStr for Duration {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim();
        let duration = Self::from_slurm(text).map_or_else(|| Self::from_words(text), Ok)?;
        if duration > Self::MAX { Err(ParseError::too_large(text)) } else { Ok(duration) }
    }
}

impl fmt::Display for Duration {
    /// "3 days", "36 hours", "90 minutes" or "2 hours 13 minutes 37 seconds".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let largest = match self.0 {
            0 => return f.write_str("0 minutes"),
            seconds if seconds.is_multiple_of(DAY) || seconds > 4 * DAY => DAY,
            seconds if seconds.is_multiple_of(HOUR) || seconds > 2 * HOUR => HOUR,
            _ => MINUTE,
        };
        let mut left = self.0;
        for (unit, noun) in [(DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")] {
            if unit <= largest && left >= unit {
                f.write_str(if left == self.0 { "" } else { " " })?;
                f.write_str(&counted(left / unit, noun))?;
                left %= unit;
            }
        }
        Ok(())
    }
}

serialize_as_text!(Duration, "a time in quotes, such as \"3-00:00:00\" or \"90 min\"");
