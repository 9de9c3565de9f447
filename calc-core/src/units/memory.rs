use std::fmt;
use std::str::FromStr;

use super::{Exact, ParseError, digits, number_and_unit, serialize_as_text};
use crate::text::grouped;

const GIB: u64 = 1024;
const TIB: u64 = 1024 * GIB;
const EXPECTED: &str = "an amount of memory such as 64G, 1.5 GB or 4000M";

/// Memory in whole MiB. Units are always binary, as in Slurm: `64GB` is 64 GiB.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Memory(u64);

impl Memory {
    pub const fn from_mib(mib: u64) -> Self {
        Self(mib)
    }

    pub const fn mib(self) -> u64 {
        self.0
    }

    pub fn gib(self) -> Exact {
        Exact::ratio(self.0, GIB)
    }

    /// Rounded down to what a job can ask for in whole GiB: a node of 382000 MiB is shown as 373 GiB.
    #[must_use]
    pub fn whole_gib(self) -> Self {
        if self.0 < 8 * GIB { self } else { Self(self.0 - self.0 % GIB) }
    }

    /// Reads a whole number with an optional K, M, G or T, then an optional B.
    pub fn from_slurm(text: &str) -> Option<Self> {
        let (number, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let number = digits(number)?;
        match unit.to_ascii_lowercase().as_str() {
            "k" | "kb" => Some(number.div_ceil(1024)),
            "" | "m" | "mb" => Some(number),
            "g" | "gb" => number.checked_mul(GIB),
            "t" | "tb" => number.checked_mul(TIB),
            _ => None,
        }
        .map(Self)
    }

    /// As sbatch takes it: `64G` or `4000M`.
    pub fn spelled(self) -> String {
        match self.0 {
            0 => "0".into(),
            mib if mib.is_multiple_of(GIB) => format!("{}G", mib / GIB),
            mib => format!("{mib}M"),
        }
    }
}

impl FromStr for Memory {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (number, unit) = number_and_unit(text, EXPECTED)?;
        let unit = match unit.as_str() {
            "k" | "kb" | "kib" => Exact::ratio(1, 1024),
            "" | "m" | "mb" | "mib" => Exact::ONE,
            "g" | "gb" | "gib" => GIB.into(),
            "t" | "tb" | "tib" => TIB.into(),
            "p" | "pb" | "pib" => (1024 * TIB).into(),
            _ => return Err(ParseError::expected(text, EXPECTED)),
        };
        match (number * unit).ceil() {
            mib if mib >= 1 << 50 => Err(ParseError::too_large(text)),
            mib => Ok(Self(mib)),
        }
    }
}

impl fmt::Display for Memory {
    /// Never rounded: "64 GiB", "1.5 GiB" or "32,769 MiB".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= GIB && self.0.is_multiple_of(GIB / 4) {
            write!(f, "{} GiB", self.gib())
        } else {
            write!(f, "{} MiB", grouped(self.0))
        }
    }
}

serialize_as_text!(Memory, "an amount of memory in quotes, such as \"64G\"");
