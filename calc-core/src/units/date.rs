use std::fmt;
use std::str::FromStr;

use super::{ParseError, digits, serialize_as_text};

/// A calendar day, written `2025-03-31`. Use `civil` for arithmetic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date((i16, i8, i8));

impl Date {
    pub fn civil(self) -> jiff::civil::Date {
        let (year, month, day) = self.0;
        jiff::civil::Date::new(year, month, day).unwrap_or_default()
    }

    fn spelled(self) -> String {
        self.to_string()
    }
}

impl From<jiff::civil::Date> for Date {
    fn from(date: jiff::civil::Date) -> Self {
        Self((date.year(), date.month(), date.day()))
    }
}

impl FromStr for Date {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let read = || {
            let mut parts = text.trim().splitn(3, '-');
            let year = digits(parts.next().filter(|year| year.len() == 4)?)?.try_into().ok()?;
            let mut small = || digits(parts.next()?)?.try_into().ok();
            jiff::civil::Date::new(year, small()?, small()?).ok()
        };
        read().map(Self::from).ok_or_else(|| ParseError::expected(text, "a date such as 2025-03-31"))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, month, day) = self.0;
        write!(f, "{year:04}-{month:02}-{day:02}")
    }
}

serialize_as_text!(Date, "a date such as \"2025-03-31\"");
