use std::str::FromStr;
use std::{fmt, iter, ops};

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::ParseError;
use crate::text::grouped;

const EXPECTED: &str = "a number such as 2, 0.25 or 48/382";

/// An exact fraction, never negative: subtraction stops at zero, and so does division by zero.
///
/// Arithmetic never panics. A result that needs more than 128 bits is approximated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exact(Ratio<u128>);

impl Exact {
    pub const ZERO: Self = Self(Ratio::new_raw(0, 1));
    pub const ONE: Self = Self(Ratio::new_raw(1, 1));

    pub fn ratio(numerator: u64, denominator: u64) -> Self {
        if denominator == 0 {
            return Self::ZERO;
        }
        let (mut divisor, mut rest) = (denominator, numerator % denominator);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self(Ratio::new_raw((numerator / divisor).into(), (denominator / divisor).into()))
    }

    pub fn is_whole(self) -> bool {
        *self.0.denom() == 1
    }

    pub fn floor(self) -> u64 {
        self.0.to_integer().try_into().unwrap_or(u64::MAX)
    }

    pub fn ceil(self) -> u64 {
        self.floor().saturating_add(u64::from(!self.is_whole()))
    }

    pub fn to_f64(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }

    /// Rounded half up to exactly `places` decimals, as for money: "1,234.50".
    pub fn fixed(self, places: u32) -> String {
        let scale = 10u64.pow(places.min(18));
        let scaled = (self * Self::from(scale) + Self::ratio(1, 2)).0.to_integer();
        let whole = grouped(scaled / u128::from(scale));
        match places as usize {
            0 => whole,
            width => format!("{whole}.{:0width$}", scaled % u128::from(scale)),
        }
    }

    /// Rounded to at most `places` decimals: "1,234.5".
    pub fn rounded(self, places: u32) -> String {
        let fixed = self.fixed(places);
        if places == 0 { fixed } else { fixed.trim_end_matches('0').trim_end_matches('.').into() }
    }

    fn approximate(value: f64) -> Self {
        let scale: u32 = if value < 1e28 { 1_000_000_000 } else { 1 };
        Self(Ratio::new((value * f64::from(scale)) as u128, scale.into()))
    }

    /// Reads `1234.5`, also with commas or spaces between thousands.
    fn from_decimal(text: &str) -> Result<Self, ParseError> {
        let text = text.trim();
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let groups: Vec<&str> = whole.split([',', ' ', '\u{a0}', '\u{202f}']).collect();
        let digits = groups.concat() + decimals;
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(ParseError::expected(text, EXPECTED));
        }
        let leads = (1..=3).contains(&groups[0].len()) && !whole.starts_with('0');
        if groups.len() > 1 && !(leads && groups[1..].iter().all(|group| group.len() == 3)) {
            return Err(ParseError(format!("`{text}` is ambiguous: write decimals with a point, as in 1.5")));
        }
        match digits.parse() {
            Ok(numerator) if digits.len() <= 30 => Ok(Self(Ratio::new(numerator, 10u128.pow(decimals.len() as u32)))),
            _ => Err(ParseError(format!("`{text}` has too many digits"))),
        }
    }
}

impl From<u64> for Exact {
    fn from(whole: u64) -> Self {
        Self(Ratio::new_raw(whole.into(), 1))
    }
}

impl ops::Add for Exact {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.0.checked_add(&other.0).map_or_else(|| Self::approximate(self.to_f64() + other.to_f64()), Self)
    }
}

impl ops::Sub for Exact {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.0.checked_sub(&other.0).map_or_else(|| Self::approximate(self.to_f64() - other.to_f64()), Self)
    }
}

impl ops::Mul for Exact {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        // Nearly every product is small, and wasm has no instructions for 128 bits.
        let product = |a: u128, b: u128| u64::try_from(a).ok()?.checked_mul(b.try_into().ok()?);
        let numerator = product(*self.0.numer(), *other.0.numer());
        if let Some((numerator, denominator)) = numerator.zip(product(*self.0.denom(), *other.0.denom())) {
            return Self::ratio(numerator, denominator);
        }
        self.0.checked_mul(&other.0).map_or_else(|| Self::approximate(self.to_f64() * other.to_f64()), Self)
    }
}

impl ops::Div for Exact {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if other == Self::ZERO {
            return Self::ZERO;
        }
        self.0.checked_div(&other.0).map_or_else(|| Self::approximate(self.to_f64() / other.to_f64()), Self)
    }
}

impl iter::Sum for Exact {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, ops::Add::add)
    }
}

impl FromStr for Exact {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let Some((numerator, denominator)) = text.split_once('/') else { return Self::from_decimal(text) };
        match Self::from_decimal(denominator)? {
            zero if zero == Self::ZERO => Err(ParseError(format!("`{text}` divides by zero"))),
            denominator => Ok(Self::from_decimal(numerator)? / denominator),
        }
    }
}

impl fmt::Display for Exact {
    /// Two decimals, or four below 1 so that a rate of 0.0625 is shown whole.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rounded(if *self < Self::ONE { 4 } else { 2 }))
    }
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            (self.0.numer(), self.0.denom()).serialize(serializer)
        } else if self.is_whole() && self.floor() < u64::MAX {
            serializer.serialize_u64(self.floor())
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Exact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return deserializer.deserialize_any(NumberVisitor);
        }
        let (numerator, denominator): (u128, u128) = Deserialize::deserialize(deserializer)?;
        Ok(Self(Ratio::new(numerator, denominator.max(1))))
    }
}

struct NumberVisitor;

impl de::Visitor<'_> for NumberVisitor {
    type Value = Exact;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(EXPECTED)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Exact, E> {
        Ok(number.into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Exact, E> {
        self.visit_str(&number.to_string())
    }

    // The shortest text that gives this double is what the author wrote: 0.1 is one tenth.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Exact, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Exact, E> {
        text.parse().map_err(E::custom)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Exact {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Exact".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["number", "string"], "minimum": 0, "description": EXPECTED })
    }
}
