//! Why a TOML value does not fit its type, and how to tell an author.

use std::fmt::{self, Display};
use std::ops::Range;

use clusterbook_core::text::name_hint;
use serde::de::{self, Expected, Unexpected};

use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct Misfit {
    pub cause: Cause,
    /// The innermost key or value that was being read.
    pub span: Option<Range<usize>>,
}

#[derive(Debug)]
pub enum Cause {
    UnknownKey {
        typed: String,
        known: &'static [&'static str],
    },
    UnknownValue {
        typed: String,
        known: &'static [&'static str],
    },
    MissingKey(&'static str),
    Unexpected {
        found: String,
        expected: String,
    },
    /// A type's own words, such as those of a size or a date.
    Refused(String),
}

impl Cause {
    pub fn diagnostic(&self) -> Diagnostic {
        match self {
            Self::UnknownKey { typed, known } => {
                Diagnostic::error("unknown-key", format!("unknown key `{typed}`")).hint(name_hint(typed, known))
            }
            Self::UnknownValue { typed, known } => {
                Diagnostic::error("bad-value", format!("unknown value `{typed}`")).hint(name_hint(typed, known))
            }
            Self::MissingKey(key) => {
                Diagnostic::error("missing-key", format!("the key `{key}` is missing")).hint(format!("add `{key} = …`"))
            }
            Self::Unexpected { found, expected } => {
                Diagnostic::error("bad-value", format!("unexpected {found}")).hint(format!("write {expected}"))
            }
            Self::Refused(message) => Diagnostic::error("bad-value", message),
        }
    }
}

/// Serde names the standard types as a programmer would.
fn in_plain_words(type_name: &str) -> &str {
    match type_name {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more, without quotes",
        "i64" => "a whole number, without quotes",
        "a sequence" => "a list in square brackets, such as [\"a\", \"b\"]",
        "a string" => "text in quotes",
        "a boolean" => "true or false, without quotes",
        other => other,
    }
}

impl From<Cause> for Misfit {
    fn from(cause: Cause) -> Self {
        Self { cause, span: None }
    }
}

impl de::Error for Misfit {
    fn custom<T: Display>(message: T) -> Self {
        Cause::Refused(message.to_string()).into()
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let expected = in_plain_words(&expected.to_string()).to_owned();
        Cause::Unexpected { found: found.to_string(), expected }.into()
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Cause::UnknownValue { typed: typed.to_owned(), known }.into()
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Cause::UnknownKey { typed: typed.to_owned(), known }.into()
    }

    fn missing_field(key: &'static str) -> Self {
        Cause::MissingKey(key).into()
    }
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause.diagnostic().message)
    }
}

impl std::error::Error for Misfit {}
