//! A cluster's rules as data. These types are the cluster file, the published JSON and what the wasm loads.
//!
//! The wasm's form is positional, so no field may be flattened, untagged or skipped.

/// Declares a table of the cluster file: every key optional, unknown keys refused.
macro_rules! table {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* pub $field:ident: $type:ty),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        pub struct $name { $($(#[$field_meta])* pub $field: $type),* }

        impl $crate::model::Unpack for $name {}
    };
}

/// Declares the words that a key of the cluster file may take.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident $variants:tt) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        $(#[$meta])*
        pub enum $name $variants

        impl $crate::model::Unpack for $name {}
    };
}

mod cluster;
mod extras;
mod funding;
mod hardware;
#[doc(hidden)]
pub mod hostlist;
mod limit;
#[macro_use]
mod limits;
mod modules;
mod named;
mod partition;
mod qos;
mod release;
pub mod rules;
mod scheduler;
mod storage;
mod system;
mod tariff;
mod unpack;

pub use cluster::*;
pub use extras::*;
pub use funding::*;
pub use hardware::*;
pub use limit::Limit;
pub use limits::*;
pub use modules::{Listing, ModuleVersion, Modules, Package};
pub use named::Named;
pub use partition::*;
pub use qos::*;
pub use release::{Change, Release};
pub use scheduler::*;
pub use storage::*;
pub use system::System;
pub use tariff::*;
pub use unpack::Unpack;
