//! Reads the form in which a page hands a cluster to the wasm: postcard, written by the same release.

use serde::de::DeserializeOwned;

use super::{Limit, Named, Product, QosFlag, StorageCharge, Term};
use crate::units::{Date, Duration, Exact, Memory, Period, Size, SizeTime};

/// A door to `postcard::take_from_bytes`, for callers of release 0.1. New types need not have it.
pub trait Unpack: DeserializeOwned {
    /// Takes a value off the front of `bytes`.
    ///
    /// # Panics
    /// If another release wrote them.
    fn unpack(bytes: &mut &[u8]) -> Self {
        let Ok((value, rest)) = postcard::take_from_bytes(bytes) else { panic!("the data is from another release") };
        *bytes = rest;
        value
    }
}

impl<T: Unpack> Unpack for Option<T> {}
impl<T: Unpack> Unpack for Vec<T> {}
impl<T: Unpack> Unpack for (String, T) {}
impl<T: Unpack> Unpack for Named<T> {}
impl<T: DeserializeOwned> Unpack for Limit<T> {}

macro_rules! left_to_postcard {
    ($($type:ty),*) => { $(impl Unpack for $type {})* };
}

left_to_postcard!(bool, u8, u32, u64, String, Date, Duration, Exact, Memory, Period, Size, SizeTime);
left_to_postcard!(Product, QosFlag, StorageCharge, Term);
