//! The control under every calculator that gives its link, and its snippet for another site.

use clusterbook_core::embed::{self, Host};

use crate::{Context, Form, Inputs, Screen, parts};

/// A calculator's own page under `embed/v1/`.
pub struct Page<'a> {
    pub folder: &'a str,
    pub name: &'a str,
    pub title: &'a str,
}

pub fn add_control(page: &Page, context: &Context, inputs: &Inputs, screen: &mut Screen) {
    // A form of its own, so that the host stays out of links.
    let mut form = Form::new(context.id, &[], inputs);
    let hosts = Host::ALL.map(|host| (host.name(), host.label()));
    let host = Host::named(&form.field("_host", "Embed it in").choice(&hosts)).unwrap_or(Host::Html);
    let choice = form.finish();
    screen.values.update(&choice.values);

    let (base, folder, shared) = (context.base, page.folder, screen.shared.pairs());
    let setup = embed::setup(host, base);
    screen.footer = html!(
        "<details class=\"cb-details cb-embed\"><summary>Embed or share</summary>{}{}{}{}{}{}</details>",
        parts::copyable("Link, with these inputs", embed::url(base, folder, page.name, shared)),
        choice.form,
        parts::paragraph(host.place()),
        parts::copyable("Snippet", embed::snippet(host, base, folder, page.name, page.title, shared)),
        parts::paragraph(setup.step),
        parts::copyable("Once, by an administrator", setup.code)
    );
}
