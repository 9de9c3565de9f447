//! Holds Tera to the limits of every template.

use std::cell::Cell;
use std::io;
use std::ops::Range;

use tera::{Kwargs, State, Tera, TeraResult, Value};

use super::hint;
use crate::template_limits::{self, Engine, HELD, MAX_DEPTH, MAX_OUTPUT_BYTES, NEST, Refusal, TURN};

/// How many numbers all calls of `range` may give in one page.
const MAX_RANGE_ITEMS: usize = 100_000;
/// What a turn of a loop counts for, whether or not it writes anything.
const TURN_BYTES: usize = 20;
/// Looking at this many items of a variable counts as a turn.
const ITEMS_IN_A_TURN: usize = 32;

/// How many turns are left to the templates of one page.
pub struct Turns(Cell<usize>);

impl Default for Turns {
    fn default() -> Self {
        Self(Cell::new(MAX_OUTPUT_BYTES / TURN_BYTES))
    }
}

impl Turns {
    pub fn are_spent(&self) -> bool {
        self.0.get() == 0
    }
}

thread_local! {
    /// Used again for each template, so that its output is allocated once and at its true size.
    static OUTPUT: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    static RANGE_ITEMS_LEFT: Cell<usize> = const { Cell::new(0) };
    static TURNS_LEFT: Cell<usize> = const { Cell::new(0) };
    static INCLUDE_DEPTH: Cell<i64> = const { Cell::new(0) };
}

/// A template with the calls that enforce the limits.
pub struct Guarded {
    pub text: String,
    /// Where each call is in `text`.
    calls: Vec<Range<usize>>,
}

impl Guarded {
    pub fn new(template: &str) -> Result<Self, Refusal> {
        let delimiters = [("{{", "}}"), ("{%", "%}"), ("{#", "#}")].map(|(open, close)| (open.into(), close.into()));
        let (mut text, mut calls, mut copied) = (String::with_capacity(template.len()), Vec::new(), 0);
        for (at, call) in template_limits::calls(template, &delimiters, Engine::Tera)? {
            text.extend([&template[std::mem::replace(&mut copied, at)..at], &call]);
            calls.push(text.len() - call.len()..text.len());
        }
        Ok(Self { text: text + &template[copied..], calls })
    }

    /// One of the theme's own templates, which do no more than the site's size asks.
    pub fn trusted(template: &str) -> Self {
        Self { text: template.to_owned(), calls: Vec::new() }
    }

    /// Where a range of `text` is in the template as it was written.
    pub fn written(&self, range: Range<usize>) -> Range<usize> {
        let place = |at: usize| at - self.calls.iter().map(|call| call.end.min(at) - call.start.min(at)).sum::<usize>();
        place(range.start)..place(range.end)
    }
}

pub fn register(tera: &mut Tera) {
    tera.register_function("range", range);
    tera.register_function(TURN, |_: Kwargs, _: &State| spend(1));
    tera.register_function(NEST, |args: Kwargs, _: &State| {
        INCLUDE_DEPTH.set(INCLUDE_DEPTH.get() + args.must_get::<i64>("by")?);
        if INCLUDE_DEPTH.get() > MAX_DEPTH as i64 {
            return Err(tera::Error::message(format!("templates may include each other {MAX_DEPTH} deep")));
        }
        spend(1)
    });
    tera.register_function(HELD, |args: Kwargs, state: &State| {
        let value = state.get::<Value>(args.must_get("name")?)?.unwrap_or_else(Value::none);
        let items = template_limits::measure(&value, |value, below| {
            below.extend(value.as_array().into_iter().flatten());
            below.extend(value.as_map().into_iter().flat_map(|map| map.values()));
            value.as_str().map_or(0, str::len)
        });
        spend(items.map_err(tera::Error::message)? / ITEMS_IN_A_TURN)
    });
}

fn spend(turns: usize) -> TeraResult<bool> {
    let left = TURNS_LEFT.get().checked_sub(turns);
    TURNS_LEFT.set(left.unwrap_or(0));
    hint::keep(left.map(|_| true).ok_or_else(too_long))
}

fn too_long() -> tera::Error {
    let limit = MAX_OUTPUT_BYTES >> 20;
    let message =
        format!("the template writes more than {limit} MiB, counting {TURN_BYTES} bytes for each turn of a loop");
    hint::fault(message, "look for loops inside loops")
}

/// Collects a template's output, and stops one that loops too long.
pub fn limited(turns: &Turns, render: impl FnOnce(&mut LimitedOutput) -> TeraResult<()>) -> TeraResult<String> {
    RANGE_ITEMS_LEFT.set(MAX_RANGE_ITEMS);
    TURNS_LEFT.set(turns.0.get());
    INCLUDE_DEPTH.set(0);
    let mut output = LimitedOutput(OUTPUT.take());
    output.0.clear();
    let rendered = render(&mut output);
    turns.0.set(TURNS_LEFT.get());
    match rendered {
        Ok(()) => {
            let text = str::from_utf8(&output.0).map(str::to_owned);
            OUTPUT.set(output.0);
            text.map_err(tera::Error::message)
        }
        Err(error) if matches!(error.kind(), tera::ErrorKind::Io(_)) => hint::keep(Err(too_long())),
        Err(error) => Err(error),
    }
}

pub struct LimitedOutput(Vec<u8>);

impl io::Write for LimitedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() + bytes.len() > MAX_OUTPUT_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Tera's own `range` limits each call, which does not stop one loop inside another.
fn range(args: Kwargs, _: &State) -> TeraResult<Vec<i64>> {
    let start: i64 = args.get("start")?.unwrap_or(0);
    let end: i64 = args.must_get("end")?;
    let step: i64 = args.get("step_by")?.unwrap_or(1);
    if step == 0 {
        return Err(tera::Error::message("`step_by` cannot be 0"));
    }
    let left = RANGE_ITEMS_LEFT.get();
    let numbers: Vec<i64> = std::iter::successors(Some(start), |number| number.checked_add(step))
        .take_while(|&number| if step > 0 { number < end } else { number > end })
        .take(left + 1)
        .collect();
    let too_many = || tera::Error::message(format!("`range` may give {MAX_RANGE_ITEMS} numbers in a page, in all"));
    RANGE_ITEMS_LEFT.set(left.checked_sub(numbers.len()).ok_or_else(too_many)?);
    Ok(numbers)
}
