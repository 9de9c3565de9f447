use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Exact, ParseError, Size, serialize_as_text};

/// A part of the year by which a centre sells or refills allocations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    Month,
    Quarter,
    HalfYear,
    Year,
}

impl Period {
    pub fn name(self) -> &'static str {
        match self {
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::HalfYear => "half-year",
            Self::Year => "year",
        }
    }

    pub fn months(self) -> u64 {
        match self {
            Self::Month => 1,
            Self::Quarter => 3,
            Self::HalfYear => 6,
            Self::Year => 12,
        }
    }

    pub fn in_a_year(self) -> u64 {
        12 / self.months()
    }
}

const EXPECTED: &str = "a size and a time joined by a hyphen, such as 270 TB-days or TiB-hour";

/// In hours. A month and a quarter are equal shares of 365 days.
const TIMES: [(&str, u64); 6] =
    [("hour", 1), ("day", 24), ("week", 168), ("month", 730), ("quarter", 2190), ("year", 8760)];

const MAX_DECIMALS: u32 = 9;

/// Storage held for a time: "270 TB-days", or the bare unit "TiB-hour".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SizeTime((Exact, Size, u8));

impl SizeTime {
    /// The 270 of "270 TB-days".
    pub fn count(self) -> Exact {
        self.0.0
    }

    /// The TB of "270 TB-days".
    pub fn size_unit(self) -> Size {
        self.0.1
    }

    fn time_unit(self) -> (&'static str, u64) {
        TIMES[usize::from(self.0.2) % TIMES.len()]
    }

    /// So many days in this unit of time.
    pub fn times_in(self, days: u64) -> Exact {
        Exact::from(days) * Exact::ratio(24, self.time_unit().1)
    }

    /// How many of the unit it takes to hold `size` for `days`.
    pub fn units_in(self, size: Size, days: u64) -> Exact {
        size.per(self.size_unit()) * self.times_in(days)
    }

    /// The unit in the singular: "TB-day".
    pub fn unit(self) -> String {
        format!("{}-{}", self.size_unit().to_string().trim_start_matches("1 "), self.time_unit().0)
    }

    /// So many of the unit, in words: "90 TB-days".
    pub fn show(self, count: Exact) -> String {
        format!("{count} {}{}", self.unit(), if count == Exact::ONE { "" } else { "s" })
    }

    /// As it reads after "per": "TB-day" or "100 GB-months".
    pub fn as_divisor(self) -> String {
        if self.count() == Exact::ONE { self.unit() } else { self.to_string() }
    }

    /// Unlike what readers see, this keeps the count's decimals.
    fn spelled(self) -> String {
        let plural = if self.count() == Exact::ONE { "" } else { "s" };
        format!("{} {}{plural}", self.count().rounded(MAX_DECIMALS), self.unit())
    }
}

impl FromStr for SizeTime {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let read = || {
            let (size, time) = text.trim().rsplit_once(['-', ' '])?;
            let time = time.strip_suffix('s').unwrap_or(time);
            let time = TIMES.iter().position(|(name, _)| name.eq_ignore_ascii_case(time))?;
            let (count, unit) = size.split_at(size.find(|c: char| c.is_ascii_alphabetic())?);
            let count = if count.is_empty() { Exact::ONE } else { count.parse().ok()? };
            let can_be_spelled = count.rounded(MAX_DECIMALS).parse() == Ok(count);
            (count > Exact::ZERO && can_be_spelled).then_some(Self((
                count,
                ["1", unit].concat().parse().ok()?,
                time as u8,
            )))
        };
        read().ok_or_else(|| ParseError::expected(text, EXPECTED))
    }
}

impl fmt::Display for SizeTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.show(self.count()))
    }
}

serialize_as_text!(SizeTime, "a size and a time in quotes, such as \"270 TB-days\" or \"TiB-hour\"");
