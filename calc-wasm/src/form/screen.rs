use super::rows;
use crate::{Html, Inputs};

/// What a calculator shows for one set of inputs.
#[derive(Debug, Default)]
pub struct Screen {
    pub form: Html,
    pub result: Html,
    /// The control that embeds or shares it.
    pub footer: Html,
    pub summary: String,
    /// The name of each field at fault, with its message.
    pub errors: Vec<(String, String)>,
    /// What each control shows. A cell of a row is `name:row:column`.
    pub values: Inputs,
    /// The inputs that a link may carry: those that were given, have a field, and are not private.
    pub shared: Inputs,
}

impl Screen {
    pub fn html(&self) -> Html {
        html!("<div class=cb-form>{}</div><div class=cb-result>{}</div>{}", self.form, self.result, self.footer)
    }

    /// What to lay over the inputs when the reader has changed one control.
    pub fn change(&self, control: &str, value: &str) -> Inputs {
        let mut change = Inputs::default();
        match rows::with_cell(&self.values, control, value) {
            Some((name, rows)) => change.set(name, &rows),
            None => change.set(control, value),
        }
        change
    }
}
