use clusterbook_core::Cluster;
use clusterbook_core::units::Date;

use crate::form::{Form, rows};
use crate::parts::{self, Tone};
use crate::{Html, Inputs, share};

#[derive(Clone, Copy)]
pub struct Calculator {
    /// As in `embed/v1/CLUSTER/NAME.html`.
    pub name: &'static str,
    pub title: &'static str,
    /// True if it is given every cluster of the site, not one.
    pub all_clusters: bool,
    /// Whether a cluster has the data that it needs.
    pub applies: fn(&Cluster) -> bool,
    /// Until the wasm runs, or if it cannot, readers see the first of these tables of the guide that has rows.
    pub tables: &'static [&'static str],
    /// Declares the fields, then answers. `None` means that a field holds the reason why there is no answer.
    pub run: fn(&Context, &mut Form) -> Option<View>,
}

impl Calculator {
    /// The folder of `embed/v1/` that holds its page.
    pub fn folder<'a>(&self, cluster: &'a Cluster) -> &'a str {
        if self.all_clusters { "all" } else { &cluster.id }
    }

    pub fn render(&self, context: &Context, inputs: &Inputs) -> Screen {
        let mut form = Form::new(context.id, inputs);
        let view = (self.run)(context, &mut form);
        let mut screen = form.finish();
        share::add_control(self, context, inputs, &mut screen);
        match view.filter(|_| screen.errors.is_empty()) {
            Some(view) => (screen.summary, screen.result) = (view.summary, view.body),
            None => {
                screen.result = parts::banner(Tone::Info, "No answer yet", "Correct the marked field above.");
                screen.summary = screen.errors.first().map(|(_, message)| message.clone()).unwrap_or_default();
            }
        }
        screen
    }
}

/// All that a calculator knows besides its inputs.
pub struct Context<'a> {
    /// Never empty.
    pub clusters: &'a [Cluster],
    pub today: Date,
    /// Starts each element's id, so that several calculators can share a page.
    pub id: &'a str,
    /// The address of `embed/v1/`, for links to other calculators.
    pub base: &'a str,
}

impl<'a> Context<'a> {
    pub fn new(clusters: &'a [Cluster], today: Date) -> Self {
        Self { clusters, today, id: "calculator", base: "" }
    }

    pub fn cluster(&self) -> &'a Cluster {
        &self.clusters[0]
    }
}

pub struct View {
    /// The answer in a sentence, which screen readers announce.
    pub summary: String,
    pub body: Html,
}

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
