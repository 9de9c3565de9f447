//! How Rust functions become template functions, and the limits that every template runs under.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

use tera::{Kwargs, State, Tera, TeraResult, Value};

use super::scope::Scope;

const MAX_OUTPUT_BYTES: usize = 32 << 20;
/// How many numbers all calls of `range` may give in one page.
const MAX_RANGE_ITEMS: usize = 100_000;

thread_local! {
    // Tera hands a function no state of ours, and inside a component not even the page's variables.
    static PAGE: RefCell<Option<Rc<Scope>>> = const { RefCell::new(None) };
    /// Used again for each template, so that its output is allocated once and at its true size.
    static OUTPUT: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    static RANGE_ITEMS_LEFT: Cell<usize> = const { Cell::new(0) };
}

/// What a template function puts into the page.
pub enum Output {
    /// Stays text, whatever characters it holds.
    Text(String),
    Markdown(String),
    /// A block that Markdown, search and `llms.txt` never see.
    Html(String),
    /// For `if`, `for` and `set`.
    Value(Value),
}

pub struct Functions<'a> {
    tera: &'a mut Tera,
    names: Vec<&'static str>,
}

impl<'a> Functions<'a> {
    pub(super) fn new(tera: &'a mut Tera) -> Self {
        tera.register_function("range", range);
        Self { tera, names: vec!["range", "asset"] }
    }

    /// In an error's message, a last line that starts with `hint: ` becomes the diagnostic's hint.
    pub fn add(
        &mut self,
        name: &'static str,
        function: impl Fn(&Kwargs, &Scope) -> TeraResult<Output> + Send + Sync + 'static,
    ) {
        self.names.push(name);
        self.tera.register_function(name, move |args: Kwargs, _: &State| -> TeraResult<Value> {
            let page = PAGE.with_borrow(Clone::clone);
            let page = page.ok_or_else(|| tera::Error::message(format!("`{name}` works in pages, not in layouts")))?;
            Ok(match function(&args, &page)? {
                Output::Text(text) => Value::from(text),
                Output::Markdown(markdown) => Value::safe_string(&markdown),
                Output::Html(html) => Value::safe_string(&page.hold_block(html)),
                Output::Value(value) => value,
            })
        });
    }

    pub(super) fn into_names(self) -> Vec<&'static str> {
        self.names
    }
}

/// Runs `render` with `page` as the page that functions see.
pub fn on_page<T>(page: &Rc<Scope>, render: impl FnOnce() -> T) -> T {
    let outer = PAGE.replace(Some(Rc::clone(page)));
    let result = render();
    PAGE.set(outer);
    result
}

/// Collects a template's output, and stops one that loops too long.
pub fn limited(render: impl FnOnce(&mut LimitedOutput) -> TeraResult<()>) -> TeraResult<String> {
    RANGE_ITEMS_LEFT.set(MAX_RANGE_ITEMS);
    let mut output = LimitedOutput(OUTPUT.take());
    output.0.clear();
    match render(&mut output) {
        Ok(()) => {
            let text = str::from_utf8(&output.0).map(str::to_owned);
            OUTPUT.set(output.0);
            text.map_err(tera::Error::message)
        }
        Err(error) if matches!(error.kind(), tera::ErrorKind::Io(_)) => Err(tera::Error::message(format!(
            "the template writes more than {} MiB\nhint: look for loops inside loops",
            MAX_OUTPUT_BYTES >> 20
        ))),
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
