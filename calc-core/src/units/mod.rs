//! Quantities: whole numbers with a unit, and exact fractions for rates and money.
//!
//! `FromStr` takes what people type. `from_slurm` takes only what sbatch takes.

mod date;
mod duration;
mod exact;
mod memory;
mod period;
mod size;

use std::fmt;

pub use date::Date;
pub use duration::Duration;
pub use exact::Exact;
pub use memory::Memory;
pub use period::{Period, SizeTime};
pub use size::Size;

/// Why a text is not a quantity, with an example of one that is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError(pub String);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

impl ParseError {
    fn expected(text: &str, what: &str) -> Self {
        Self(format!("`{text}` is not {what}"))
    }

    fn too_large(text: &str) -> Self {
        Self(format!("`{text}` is too large"))
    }
}

/// Reads a whole number as people type it: `1000`, `1,000` or `1 000`.
pub fn parse_count(text: &str) -> Result<u32, ParseError> {
    let number: Exact = text.parse().map_err(|_| ParseError::expected(text, "a whole number"))?;
    if !number.is_whole() {
        return Err(ParseError::expected(text, "a whole number"));
    }
    u32::try_from(number.floor()).map_err(|_| ParseError::too_large(text))
}

/// Reads whole days, with or without their unit: `180`, `180days`, `6 weeks` or `1 year`.
pub fn parse_days(text: &str) -> Result<u64, ParseError> {
    const EXPECTED: &str = "a whole number of days, such as 90, 90 days or 6 weeks";
    let (number, unit) = number_and_unit(text, EXPECTED)?;
    let days: u64 = match unit.strip_suffix('s').filter(|unit| !unit.is_empty()).unwrap_or(&unit) {
        "" | "d" | "day" => 1,
        "w" | "wk" | "week" => 7,
        "y" | "yr" | "year" => 365,
        unit @ ("month" | "quarter") => return Err(ParseError(format!("{unit}s differ in length: give days"))),
        _ => return Err(ParseError::expected(text, EXPECTED)),
    };
    match number * days.into() {
        days if !days.is_whole() => Err(ParseError::expected(text, EXPECTED)),
        days if days.floor() > u32::MAX.into() => Err(ParseError::too_large(text)),
        days => Ok(days.floor()),
    }
}

/// A unit as it reads after `number`: "1 CPU-hour", "2 CPU-hours". A cluster file names its units in the plural.
pub fn unit_after<'a>(number: &str, unit: &'a str) -> &'a str {
    unit.strip_suffix('s').filter(|one| number == "1" && one.len() > 1 && !one.ends_with('s')).unwrap_or(unit)
}

/// "96 SU", "1 CPU-hour".
pub fn with_unit(number: impl fmt::Display, unit: &str) -> String {
    let number = number.to_string();
    format!("{number} {}", unit_after(&number, unit))
}

/// Reads nothing but ASCII digits, which `str::parse` does not promise.
pub fn digits(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok()).flatten()
}

/// Splits `1.5 GB` into the number and its unit in lower case.
pub fn number_and_unit(text: &str, what: &str) -> Result<(Exact, String), ParseError> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    match number.parse() {
        Ok(number) => Ok((number, unit.to_ascii_lowercase())),
        Err(error) if number.contains(',') => Err(error),
        Err(_) => Err(ParseError::expected(text, what)),
    }
}

/// A quantity is text in a cluster file or JSON, and a bare number in the form that the wasm loads.
macro_rules! serialize_as_text {
    ($type:ident, $example:literal) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.serialize_str(&self.spelled())
                } else {
                    self.0.serialize(serializer)
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    deserializer.deserialize_str($crate::units::TextVisitor::new($example))
                } else {
                    serde::Deserialize::deserialize(deserializer).map(Self)
                }
            }
        }

        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "description": $example })
            }
        }
    };
}
use serialize_as_text;

struct TextVisitor<T>(&'static str, std::marker::PhantomData<T>);

impl<T> TextVisitor<T> {
    fn new(expected: &'static str) -> Self {
        Self(expected, std::marker::PhantomData)
    }
}

impl<T: std::str::FromStr<Err = ParseError>> serde::de::Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}
