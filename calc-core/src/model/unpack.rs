//! Reads the form in which a page hands a cluster to the wasm: postcard, written by the same release.
//!
//! Serde's derived code can do the same, but it cleans up after an error at every field, which made it a seventh
//! of the wasm. This leaves single values to postcard and has no error paths.

use serde::de::DeserializeOwned;

use super::{Limit, Named, Product, QosFlag, StorageCharge, Term};
use crate::units::{Date, Duration, Exact, Memory, Period, Size, SizeTime};

/// `table!` and `choice!` implement this. Any other type of the model goes in the list at the end of this file.
pub trait Unpack: DeserializeOwned {
    /// Takes a value off the front of `bytes`.
    ///
    /// # Panics
    /// If another release wrote them.
    #[inline(never)]
    fn unpack(bytes: &mut &[u8]) -> Self {
        let Ok((value, rest)) = postcard::take_from_bytes(bytes) else { panic!("the data is from another release") };
        *bytes = rest;
        value
    }
}

impl<T: Unpack> Unpack for Option<T> {
    #[inline(never)]
    fn unpack(bytes: &mut &[u8]) -> Self {
        bool::unpack(bytes).then(|| T::unpack(bytes))
    }
}

impl<T: Unpack> Unpack for Vec<T> {
    #[inline(never)]
    fn unpack(bytes: &mut &[u8]) -> Self {
        let mut items = Self::new();
        for _ in 0..u32::unpack(bytes) {
            items.push(T::unpack(bytes));
        }
        items
    }
}

impl<T: Unpack> Unpack for (String, T) {
    fn unpack(bytes: &mut &[u8]) -> Self {
        (String::unpack(bytes), T::unpack(bytes))
    }
}

impl<T: Unpack> Unpack for Named<T> {
    fn unpack(bytes: &mut &[u8]) -> Self {
        Self(Vec::unpack(bytes))
    }
}

impl<T: DeserializeOwned> Unpack for Limit<T> {}

macro_rules! left_to_postcard {
    ($($type:ty),*) => { $(impl Unpack for $type {})* };
}

left_to_postcard!(bool, u8, u32, u64, String, Date, Duration, Exact, Memory, Period, Size, SizeTime);
left_to_postcard!(Product, QosFlag, StorageCharge, Term);
