//! The calculators. Each is a pure function from a cluster and the reader's inputs to a form and a view, so the
//! generator and the tests run them natively. Only `dom` touches the browser.

#[macro_use]
mod html;

mod calculator;
pub mod calculators;
mod context;
#[cfg(target_arch = "wasm32")]
mod dom;
mod form;
mod inputs;
pub mod parts;
mod share;

pub use calculator::{Calculator, View};
pub use context::Context;
pub use form::{Field, Form, Quantity, Screen};
pub use html::{Escaped, Html, Markup};
pub use inputs::Inputs;
