//! The names worth comparing with a mistyped one: those that sort near it.
//!
//! Comparing with all would make the time grow with the number of mistakes times the number of names.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};

/// How many names are taken on each side.
const REACH: usize = 64;

pub fn keys<'a, V>(map: &'a BTreeMap<String, V>, typed: &str) -> impl Iterator<Item = &'a str> + use<'a, V> {
    let mut before: Vec<_> = map.range::<str, _>((Unbounded, Excluded(typed))).rev().take(REACH).collect();
    before.reverse();
    let after = map.range::<str, _>((Included(typed), Unbounded)).take(REACH);
    before.into_iter().chain(after).map(|(name, _)| name.as_str())
}

pub fn items<'a>(sorted: &'a [String], typed: &str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    let at = sorted.partition_point(|name| name.as_str() < typed);
    sorted[at.saturating_sub(REACH)..sorted.len().min(at + REACH)].iter().map(String::as_str)
}
