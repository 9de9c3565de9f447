//! Hands parsed TOML to Serde. The `toml` crate's own reader keeps only the words of an error, and this one its cause.

use std::ops::Range;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::misfit::Misfit;

pub struct Reader<'de>(pub Spanned<DeValue<'de>>);

impl<'de> Reader<'de> {
    /// Reads the value, and places an error here unless something inside it has.
    fn read<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Misfit> {
        let span: Range<usize> = self.0.span();
        seed.deserialize(self).map_err(|misfit| Misfit { span: misfit.span.or(Some(span)), ..misfit })
    }

    fn refuse(&self, expected: &str) -> Misfit {
        let found = match self.0.get_ref() {
            DeValue::String(text) => Unexpected::Str(text),
            other => Unexpected::Other(other.type_str()),
        };
        Misfit::invalid_type(found, &expected)
    }
}

impl<'de> de::Deserializer<'de> for Reader<'de> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let too_large = || Misfit::custom("this number is too large");
        match self.0.into_inner() {
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Datetime(date) => visitor.visit_string(date.to_string()),
            DeValue::Boolean(flag) => visitor.visit_bool(flag),
            DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => {
                    visitor.visit_u64(u64::from_str_radix(number.as_str(), number.radix()).map_err(|_| too_large())?)
                }
            },
            DeValue::Float(number) => {
                let is_as_typed = |parsed: &f64| !parsed.is_infinite() || number.as_str().ends_with("inf");
                visitor.visit_f64(number.as_str().parse().ok().filter(is_as_typed).ok_or_else(too_large)?)
            }
            DeValue::Array(items) => visitor.visit_seq(Items(items.into_iter())),
            DeValue::Table(table) => visitor.visit_map(entries(table)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        let span = self.0.span();
        match self.0.get_ref() {
            _ if is_spanned(name) => visitor.visit_map(SpannedDeserializer::new(self, span)),
            DeValue::Table(_) | DeValue::Array(_) => self.deserialize_any(visitor),
            _ => Err(self.refuse("a table, such as { key = value }")),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match self.0.get_ref() {
            DeValue::String(text) => visitor.visit_enum(text.as_ref().into_deserializer()),
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(table.clone())))
            }
            _ => Err(self.refuse(&format!("one of \"{}\"", variants.join("\", \"")))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string seq bytes byte_buf map unit ignored_any
        unit_struct tuple_struct tuple identifier
    }
}

impl<'de> IntoDeserializer<'de, Misfit> for Reader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Items<I>(I);

impl<'de, I: Iterator<Item = Spanned<DeValue<'de>>>> de::SeqAccess<'de> for Items<I> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        self.0.next().map(|item| Reader(item).read(seed)).transpose()
    }
}

/// Each key, and then its value.
fn entries(table: DeTable<'_>) -> Items<impl Iterator<Item = Spanned<DeValue<'_>>>> {
    fn as_value(key: Spanned<DeString<'_>>) -> Spanned<DeValue<'_>> {
        Spanned::new(key.span(), DeValue::String(key.into_inner()))
    }
    Items(table.into_iter().flat_map(|(key, value)| [as_value(key), value]))
}

impl<'de, I: Iterator<Item = Spanned<DeValue<'de>>>> de::MapAccess<'de> for Items<I> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Misfit> {
        de::SeqAccess::next_element_seed(self, seed)?.ok_or_else(|| Misfit::custom("a key has no value"))
    }
}
