//! Holds Jinja to the limits of every template.

use std::error::Error as _;
use std::fmt;

use clusterbook_markdown as md;
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value};

use crate::template_limits::{self, Delimiters, Engine, HELD, MAX_OUTPUT_BYTES, Refusal};

const MAX_INSTRUCTIONS: u64 = 5_000_000;
const MAX_RECURSION: usize = 100;
/// More than a variable may hold, so that a long lazy sequence is not walked to its end.
const ITEMS_READ: usize = 1 << 20;

/// The cause of an error that a limit of ours raised.
#[derive(Debug)]
struct Exceeded(String);

impl fmt::Display for Exceeded {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Exceeded {}

fn refuse(message: String) -> Error {
    Error::from(ErrorKind::InvalidOperation).with_source(Exceeded(message))
}

pub fn enforce(environment: &mut Environment) {
    environment.set_fuel(Some(MAX_INSTRUCTIONS));
    environment.set_recursion_limit(MAX_RECURSION);
    environment.add_function(HELD, |state: &State, args: Kwargs| -> Result<bool, Error> {
        let value = state.lookup(args.get("name")?).unwrap_or_default();
        let measured = template_limits::measure(value, |value: &Value, below| {
            let items = || value.try_iter().into_iter().flatten().take(ITEMS_READ);
            match value.kind() {
                ValueKind::Seq | ValueKind::Iterable => below.extend(items()),
                ValueKind::Map => below.extend(items().flat_map(|key| [value.get_item(&key).unwrap_or_default(), key])),
                _ => {}
            }
            value.as_str().map_or(0, str::len)
        });
        measured.map(|_| true).map_err(refuse)
    });
}

/// A page with the calls that enforce the limits.
pub fn guarded(text: &md::Text, delimiters: &Delimiters) -> Result<md::Text, Refusal> {
    let (mut guarded, mut copied) = (md::Text::default(), 0);
    for (at, call) in template_limits::calls(text.as_str(), delimiters, Engine::Jinja)? {
        guarded.push_from(text, std::mem::replace(&mut copied, at)..at);
        guarded.push_generated(&call, text.span(at..at));
    }
    guarded.push_from(text, copied..text.as_str().len());
    Ok(guarded)
}

pub fn guarded_file(text: &str, delimiters: &Delimiters) -> Result<String, Error> {
    let text = guarded(&md::Text::new(text, 0), delimiters).map_err(|refusal| refuse(refusal.message))?;
    Ok(text.as_str().to_owned())
}

/// The limit that an error tells of, if it tells of one.
pub fn exceeded(error: &Error) -> Option<String> {
    if matches!(error.kind(), ErrorKind::OutOfFuel | ErrorKind::WriteFailure) {
        return Some(format!(
            "a page's macros may take {MAX_INSTRUCTIONS} steps and write {} MiB",
            MAX_OUTPUT_BYTES >> 20
        ));
    }
    let cause = error.source()?;
    cause.downcast_ref::<Exceeded>().map(ToString::to_string).or_else(|| exceeded(cause.downcast_ref()?))
}

/// Takes so many bytes, and keeps none.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(MAX_OUTPUT_BYTES)
    }
}

impl std::io::Write for Budget {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(std::io::ErrorKind::FileTooLarge)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
