use std::fmt;
use std::str::FromStr;

use super::{Exact, ParseError, number_and_unit, serialize_as_text};

const EXPECTED: &str = "a size with its unit, such as 3 TB, 500 GB or 1 TiB";

/// From the largest down, decimal first.
const UNITS: [(&str, u64); 11] = [
    ("PB", 1_000_000_000_000_000),
    ("TB", 1_000_000_000_000),
    ("GB", 1_000_000_000),
    ("MB", 1_000_000),
    ("kB", 1_000),
    ("B", 1),
    ("PiB", 1 << 50),
    ("TiB", 1 << 40),
    ("GiB", 1 << 30),
    ("MiB", 1 << 20),
    ("KiB", 1 << 10),
];

/// Storage in bytes. Units are decimal unless written `TiB`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(u64);

impl Size {
    pub const TB: Self = Self(UNITS[1].1);

    pub const fn from_bytes(bytes: u64) -> Self {
        Self(bytes)
    }

    pub const fn bytes(self) -> u64 {
        self.0
    }

    /// How many `unit`s this is.
    pub fn per(self, unit: Self) -> Exact {
        Exact::ratio(self.0, unit.0)
    }

    /// Binary only for a size that is round in binary units and not in decimal ones.
    fn unit(self) -> (&'static str, u64) {
        let binary = self.0.is_multiple_of(1 << 20) && !self.0.is_multiple_of(1_000_000);
        let units = if binary { &UNITS[6..] } else { &UNITS[..6] };
        units.iter().copied().find(|(_, bytes)| self.0 >= *bytes).unwrap_or(UNITS[2])
    }

    /// Text that reads back as exactly this size.
    pub fn spelled(self) -> String {
        let shown = self.to_string();
        if shown.parse() == Ok(self) { shown } else { format!("{} B", self.0) }
    }
}

impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (number, mut unit) = number_and_unit(text, EXPECTED)?;
        if unit.is_empty() && number == Exact::ZERO {
            return Ok(Self(0));
        }
        if !unit.is_empty() && !unit.ends_with('b') {
            unit.push('b');
        }
        let unit = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&unit));
        let (_, bytes) = unit.ok_or_else(|| ParseError::expected(text, EXPECTED))?;
        match (number * Exact::from(*bytes)).ceil() {
            u64::MAX => Err(ParseError::too_large(text)),
            bytes => Ok(Self(bytes)),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, bytes) = self.unit();
        write!(f, "{} {name}", Exact::ratio(self.0, bytes).rounded(3))
    }
}

serialize_as_text!(Size, "a size in quotes, such as \"200 GB\"");
