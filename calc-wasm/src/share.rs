//! The control under every calculator that gives its link, and its snippet for another site.

use clusterbook_core::embed::{self, Host};

use crate::{Calculator, Context, Form, Inputs, Screen, parts};

pub fn add_control(calculator: &Calculator, context: &Context, inputs: &Inputs, screen: &mut Screen) {
    // A form of its own, so that the host stays out of links.
    let mut form = Form::new(context.id, inputs);
    let hosts = Host::ALL.map(|host| (host.name(), host.label()));
    let host = Host::named(&form.field("_host", "Embed it in").choice(&hosts)).unwrap_or(Host::Html);
    let choice = form.finish();
    screen.values.update(&choice.values);

    let (base, folder, shared) = (context.base, calculator.folder(context.cluster()), screen.shared.pairs());
    let setup = embed::setup(host, base);
    screen.footer = html!(
        "<details class=\"cb-details cb-embed\"><summary>Embed or share</summary>{}{}{}{}{}{}</details>",
        parts::copyable("Link, with these inputs", embed::url(base, folder, calculator.name, shared)),
        choice.form,
        parts::paragraph(host.place()),
        parts::copyable("Snippet", embed::snippet(host, base, folder, calculator.name, calculator.title, shared)),
        parts::paragraph(setup.step),
        parts::copyable("Once, by an administrator", setup.code)
    );
}
