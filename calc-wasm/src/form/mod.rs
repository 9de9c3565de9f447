//! A form that is declared anew at every keystroke: declaring a field draws it and reads it.

mod field;
mod quantity;
pub(crate) mod rows;
mod screen;

pub use field::Field;
use field::State;
pub use quantity::Quantity;

pub use screen::Screen;

use clusterbook_core::System;

use crate::{Html, Inputs};

pub struct Form<'a> {
    id: &'a str,
    systems: &'a [System],
    inputs: &'a Inputs,
    items: Vec<Item>,
    /// The row whose cells are being declared.
    row: Option<rows::Row>,
}

enum Item {
    Markup(Html),
    Field(State),
}

impl<'a> Form<'a> {
    pub(crate) fn new(id: &'a str, systems: &'a [System], inputs: &'a Inputs) -> Self {
        Self { id, systems, inputs, items: Vec::new(), row: None }
    }

    /// The context's clusters with all that their files say, as the engine needs them to judge a job.
    pub fn systems(&self) -> &'a [System] {
        self.systems
    }

    pub fn system(&self) -> &'a System {
        &self.systems[0]
    }

    pub fn field<'f>(&'f mut self, name: &str, label: &str) -> Field<'f, 'a> {
        let (control, given) = match &mut self.row {
            Some(row) => row.next_cell(),
            None => (name.into(), self.inputs.get(name).map(String::from)),
        };
        let state = State::new(name, control, label, given);
        Field { form: self, state }
    }

    pub fn heading(&mut self, text: &str) {
        self.items.push(Item::Markup(html!("<p class=cb-group>{}</p>", text)));
    }

    /// An input as it was given, whether or not it has a field.
    pub fn given(&self, name: &str) -> Option<&'a str> {
        self.inputs.get(name)
    }

    /// The state of a checkbox that is declared further down.
    pub fn is_checked(&self, name: &str) -> bool {
        self.given(name).is_some_and(field::is_on)
    }

    /// Puts a message at the latest field of this name.
    pub fn reject(&mut self, name: &str, message: impl Into<String>) {
        if let Some(field) = self.latest(name) {
            field.error = Some(message.into());
        }
    }

    /// Replaces the line under the latest field of this name.
    pub fn annotate(&mut self, name: &str, note: impl Into<String>) {
        if let Some(field) = self.latest(name) {
            field.note = note.into();
        }
    }

    fn latest(&mut self, name: &str) -> Option<&mut State> {
        self.items.iter_mut().rev().find_map(|item| match item {
            Item::Field(field) if field.name == name => Some(field),
            _ => None,
        })
    }

    pub(crate) fn finish(self) -> Screen {
        let mut screen = Screen::default();
        for item in self.items {
            match item {
                Item::Markup(markup) => screen.form.push(markup),
                Item::Field(field) => {
                    screen.form.push(field.draw(self.id));
                    screen.values.set(&field.control, &field.value);
                    if !field.private && self.inputs.get(&field.control).is_some() {
                        screen.shared.set(&field.control, &field.value);
                    }
                    screen.errors.extend(field.error.map(|message| (field.name, message)));
                }
            }
        }
        screen
    }
}
