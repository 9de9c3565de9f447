//! Carries a hint from a template function to its diagnostic, past Tera, which keeps only an error's words.

use std::cell::Cell;
use std::error::Error;
use std::fmt::{self, Display};

use tera::TeraResult;

use crate::diagnostic::Diagnostic;

thread_local! {
    static KEPT: Cell<Option<String>> = const { Cell::new(None) };
}

#[derive(Debug)]
struct Hint(String);

impl Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for Hint {}

/// The error of a template function, with what the author can do about it.
pub fn fault(message: impl Display, hint: impl Display) -> tera::Error {
    tera::Error::chain(message, Hint(hint.to_string()))
}

impl From<Diagnostic> for tera::Error {
    fn from(problem: Diagnostic) -> Self {
        match problem.hint {
            Some(hint) => fault(problem.message, hint),
            None => Self::message(problem.message),
        }
    }
}

/// Keeps the hint of an error that is on its way to Tera.
pub fn keep<T>(result: TeraResult<T>) -> TeraResult<T> {
    result
        .inspect_err(|error| KEPT.set(error.source().and_then(|source| Some(source.downcast_ref::<Hint>()?.0.clone()))))
}

/// The hint of the error that has just stopped a template on this thread.
pub fn take() -> Option<String> {
    KEPT.take()
}
