//! How Rust functions become template functions.

use std::cell::RefCell;
use std::rc::Rc;

use tera::{Kwargs, State, Tera, TeraResult, Value};

use super::hint;
use super::scope::Scope;

thread_local! {
    // Tera hands a function no state of ours, and inside a component not even the page's variables.
    static PAGE: RefCell<Option<Rc<Scope>>> = const { RefCell::new(None) };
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
    /// Has `add` put functions into `tera`, and gives their names.
    pub(super) fn register(tera: &'a mut Tera, add: impl FnOnce(&mut Self)) -> Vec<&'static str> {
        let mut functions = Self { tera, names: Vec::new() };
        add(&mut functions);
        functions.names
    }

    /// An error that [`hint::fault`] made gives its diagnostic a hint.
    pub fn add(
        &mut self,
        name: &'static str,
        function: impl Fn(&Kwargs, &Scope) -> TeraResult<Output> + Send + Sync + 'static,
    ) {
        self.names.push(name);
        self.tera.register_function(name, move |args: Kwargs, _: &State| -> TeraResult<Value> {
            let page = PAGE.with_borrow(Clone::clone);
            let page = page.ok_or_else(|| tera::Error::message(format!("`{name}` works in pages, not in layouts")))?;
            Ok(match hint::keep(function(&args, &page))? {
                Output::Text(text) => Value::from(text),
                Output::Markdown(markdown) => Value::safe_string(&markdown),
                Output::Html(html) => Value::safe_string(&page.hold_block(html)),
                Output::Value(value) => value,
            })
        });
    }
}

/// Runs `render` with `page` as the page that functions see.
pub fn on_page<T>(page: &Rc<Scope>, render: impl FnOnce() -> T) -> T {
    let outer = PAGE.replace(Some(Rc::clone(page)));
    let result = render();
    PAGE.set(outer);
    result
}
