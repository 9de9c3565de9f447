use clusterbook_core::text::{counted, name_hint};

use super::{Form, Item, Quantity};
use crate::Html;
use crate::parts::prose;

/// Far above any real value, and low enough that a message can quote it.
const MAX_TEXT_BYTES: usize = 500;

/// A browser takes seconds to lay out a textarea of megabytes.
const MAX_SHOWN_BYTES: usize = 200_000;

/// A field being described. The method that reads its value also puts it in the form.
#[must_use]
pub struct Field<'f, 'a> {
    pub(super) form: &'f mut Form<'a>,
    pub(super) state: State,
}

#[derive(Default)]
pub(super) struct State {
    pub name: String,
    /// The name of the control: the field's own, but for a cell of a row.
    pub control: String,
    pub value: String,
    pub note: String,
    pub error: Option<String>,
    pub private: bool,
    pub kind: Kind,
    label: String,
    placeholder: String,
    given: bool,
    needed: bool,
    wide: bool,
}

#[derive(Default)]
pub(super) enum Kind {
    /// An input that other controls draw, as rows do.
    #[default]
    Hidden,
    Text(&'static str),
    Choice(Html),
    Checkbox,
    Textarea,
}

impl Field<'_, '_> {
    /// The value until the reader gives one.
    pub fn initial(mut self, value: &str) -> Self {
        if !self.state.given {
            self.state.value = value.into();
        }
        self
    }

    pub fn placeholder(mut self, text: &str) -> Self {
        self.state.placeholder = text.into();
        self
    }

    /// A line under the field, which gives way to a reading or a message.
    pub fn hint(mut self, text: &str) -> Self {
        self.state.note = text.into();
        self
    }

    pub fn wide(mut self) -> Self {
        self.state.wide = true;
        self
    }

    /// Makes an empty field an error.
    pub fn needed(mut self) -> Self {
        self.state.needed = true;
        self
    }

    /// Keeps the value out of the URL.
    pub fn private(mut self) -> Self {
        self.state.private = true;
        self
    }

    pub fn required<T: Quantity>(self) -> Option<T> {
        self.needed().optional()
    }

    pub fn optional<T: Quantity>(mut self) -> Option<T> {
        let value = self.state.read(T::read);
        if let Some(value) = &value {
            self.state.show_reading(&value.reading());
        }
        self.place(Kind::Text(T::KEYBOARD));
        value
    }

    pub fn parse<T>(mut self, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let value = self.state.read(parse);
        self.place(Kind::Text("text"));
        value
    }

    /// Takes pairs of value and label. With no value given, the first is chosen.
    pub fn choice<V: AsRef<str>, L: AsRef<str>>(self, options: &[(V, L)]) -> String {
        let options: Vec<_> = options.iter().map(|(value, label)| (value.as_ref(), label.as_ref())).collect();
        self.choose(&options)
    }

    fn choose(mut self, options: &[(&str, &str)]) -> String {
        let option = |value: &str, label: &str| html!("<option value=\"{}\">{}</option>", value, label);
        let mut list: Html = options.iter().map(|(value, label)| option(value, label)).collect();
        let values: Vec<&str> = options.iter().map(|(value, _)| *value).filter(|value| !value.is_empty()).collect();
        let typed = self.state.read(String::read).unwrap_or_default();
        let exact = values.iter().find(|value| **value == typed);
        self.state.value = match exact.or_else(|| values.iter().find(|value| value.eq_ignore_ascii_case(&typed))) {
            Some(value) => (*value).into(),
            None if typed.is_empty() => options.first().map_or("", |(value, _)| value).into(),
            None => {
                self.state.error = Some(format!("There is no `{typed}`: {}", name_hint(&typed, &values)));
                list.push(option(&typed, &typed));
                typed
            }
        };
        let value = self.state.value.clone();
        self.place(Kind::Choice(list));
        value
    }

    pub fn checkbox(mut self) -> bool {
        let checked = is_on(&self.state.value);
        self.state.value = if checked { "1" } else { "" }.into();
        self.place(Kind::Checkbox);
        checked
    }

    /// Several lines, typed, pasted or opened from a file.
    pub fn textarea(mut self) -> String {
        let text = std::mem::take(&mut self.state.value);
        if text.len() > MAX_SHOWN_BYTES {
            let lines = counted(text.lines().count() as u64, "line");
            self.state.placeholder = format!("{lines} read, too many to show.\nWhat you enter now replaces them.");
        } else {
            self.state.value.clone_from(&text);
        }
        self.wide().place(Kind::Textarea);
        text
    }

    pub(super) fn place(mut self, kind: Kind) {
        self.state.kind = kind;
        if let Some(row) = &mut self.form.row {
            row.shown.push(self.state.value.clone());
        }
        self.form.items.push(Item::Field(self.state));
    }
}

pub(super) fn is_on(value: &str) -> bool {
    !matches!(value, "" | "0" | "false" | "no")
}

impl State {
    pub fn new(name: &str, control: String, label: &str, given: Option<String>) -> Self {
        let (given, value) = (given.is_some(), given.unwrap_or_default());
        Self { name: name.into(), control, label: label.into(), given, value, ..Self::default() }
    }

    fn read<T>(&mut self, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let result = match self.value.trim() {
            "" if self.needed => Err("Enter a value".into()),
            "" => return None,
            text if text.len() > MAX_TEXT_BYTES => Err("This is too long".into()),
            text => parse(text),
        };
        result.map_err(|message| self.error = Some(message)).ok()
    }

    fn show_reading(&mut self, reading: &str) {
        if reading != self.value.trim() && reading.replace(',', "") != self.value.trim() {
            self.note = format!("= {reading}");
        }
    }

    /// Values are left out: the page sets them on the live controls, which keeps the caret where it is.
    pub fn draw(&self, form_id: &str) -> Html {
        let id = format!("{form_id}-{}", self.control);
        let invalid = self.error.is_some();
        let common =
            html!("id=\"{0}\" name=\"{1}\" aria-describedby=\"{0}-note\" aria-invalid={2}", id, self.control, invalid);
        let typing = html!("placeholder=\"{}\" autocomplete=off autocapitalize=off spellcheck=false", self.placeholder);
        let label = html!("<label for=\"{}\">{}</label>", id, self.label);
        let (class, control) = match &self.kind {
            Kind::Hidden if invalid => (" cb-wide", Html::default()),
            Kind::Hidden => return Html::default(),
            Kind::Text("date") => ("", html!("{}<input type=date {}>", label, common)),
            Kind::Text(keyboard) => {
                ("", html!("{}<input type=text inputmode={} {} {}>", label, keyboard, common, typing))
            }
            Kind::Choice(options) => ("", html!("{}<select {}>{}</select>", label, common, options)),
            Kind::Checkbox => (" cb-check", html!("<input type=checkbox {}>{}", common, label)),
            Kind::Textarea => (
                " cb-lines",
                html!(
                    "{}<label class=cb-open>Open a file<input type=file data-for=\"{}\"></label>\
                     <textarea rows=10 {} {}></textarea>",
                    label,
                    self.control,
                    common,
                    typing
                ),
            ),
        };
        html!(
            "<div class=\"cb-field{}{}\" id=\"{2}-field\">{3}<p id=\"{2}-note\" class={4}>{5}</p></div>",
            class,
            if self.wide { " cb-wide" } else { "" },
            id,
            control,
            if invalid { "cb-error" } else { "cb-hint" },
            prose(self.error.as_ref().unwrap_or(&self.note))
        )
    }
}
