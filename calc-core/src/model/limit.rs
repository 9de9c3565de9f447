use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value, "unlimited" or "not-published". What a centre does not state is never shown as unlimited.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit<T> {
    Value(T),
    Unlimited,
    #[default]
    NotPublished,
}

impl<T> Limit<T> {
    pub fn value(self) -> Option<T> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_published(&self) -> bool {
        !matches!(self, Self::NotPublished)
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Limit<U> {
        match self {
            Self::Value(value) => Limit::Value(convert(value)),
            Self::Unlimited => Limit::Unlimited,
            Self::NotPublished => Limit::NotPublished,
        }
    }

    pub(super) fn lift_if_omitted(&mut self) {
        if !self.is_published() {
            *self = Self::Unlimited;
        }
    }
}

impl<T: fmt::Display> fmt::Display for Limit<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => value.fmt(f),
            Self::Unlimited => f.write_str("unlimited"),
            Self::NotPublished => f.write_str("not published"),
        }
    }
}

/// The form that the wasm loads, which has no room for words beside numbers.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Limit")]
enum Tagged<T> {
    Value(T),
    Unlimited,
    NotPublished,
}

impl<T: Serialize> Serialize for Limit<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => Tagged::serialize(self, serializer),
            Self::Value(value) => value.serialize(serializer),
            Self::Unlimited => serializer.serialize_str("unlimited"),
            Self::NotPublished => serializer.serialize_str("not-published"),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Limit<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(LimitVisitor(PhantomData))
        } else {
            Tagged::deserialize(deserializer)
        }
    }
}

struct LimitVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for LimitVisitor<T> {
    type Value = Limit<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, \"unlimited\" or \"not-published\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Limit<T>, E> {
        match text.to_ascii_lowercase().as_str() {
            "unlimited" | "infinite" => Ok(Limit::Unlimited),
            "not-published" | "not published" => Ok(Limit::NotPublished),
            _ => T::deserialize(text.into_deserializer()).map(Limit::Value),
        }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Limit<T>, E> {
        T::deserialize(number.into_deserializer()).map(Limit::Value)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Limit<T>, E> {
        T::deserialize(number.into_deserializer()).map(Limit::Value)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Limit<T>, E> {
        T::deserialize(number.into_deserializer()).map(Limit::Value)
    }
}

#[cfg(feature = "schema")]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Limit<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Limit_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "anyOf": [generator.subschema_for::<T>(), { "enum": ["unlimited", "not-published"] }]
        })
    }
}
