use clusterbook_core::{Cluster, System};

use crate::form::{Form, Screen};
use crate::parts::{self, Tone};
use crate::{Context, Html, Inputs, share};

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
        self.render_on(&context.clusters.iter().map(System::from).collect::<Vec<_>>(), context, inputs)
    }

    /// As [`Self::render`], with all that the files say of the context's clusters.
    pub fn render_on(&self, systems: &[System], context: &Context, inputs: &Inputs) -> Screen {
        self.render_after(systems, context, inputs, &Inputs::default())
    }

    /// `shared` is what the link held so far. It keeps each input whose field another view has taken off the screen.
    pub fn render_after(&self, systems: &[System], context: &Context, inputs: &Inputs, shared: &Inputs) -> Screen {
        let mut form = Form::new(context.id, systems, inputs);
        let view = (self.run)(context, &mut form);
        let mut screen = form.finish();
        for (name, _) in shared.iter().filter(|(name, _)| !name.starts_with('_') && screen.values.get(name).is_none()) {
            screen.shared.set(name, inputs.get(name).unwrap_or_default());
        }
        let page = share::Page { folder: self.folder(context.cluster()), name: self.name, title: self.title };
        share::add_control(&page, context, inputs, &mut screen);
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

pub struct View {
    /// The answer in a sentence, which screen readers announce.
    pub summary: String,
    pub body: Html,
}
