//! `clusterbook serve`

use std::collections::HashMap;
use std::process::ExitCode;

use super::Outcome;
use super::findings::{count, tally};
use super::site_arguments::Site;
use crate::diagnostic::Diagnostic;
use crate::{serve, site};

/// Preview the site on this machine, reloading it on every change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook serve --open\n\n\
    On a remote machine, reach it through a tunnel:\n  ssh -L 8000:127.0.0.1:8000 HOST")]
pub struct Args {
    #[command(flatten)]
    site: Site,
    /// The port to listen on; if it is taken, the next free one
    #[arg(long, short, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
}

pub fn run(args: Args) -> Outcome {
    let builder = args.site.builder()?;
    let disk = site::open_folder(builder.dir(), builder.config_file.as_deref())?;
    let cannot_listen = |error| Diagnostic::io("listen on port", args.port, &error);
    let listener = serve::listen(args.port).map_err(cannot_listen)?;
    let mut unannounced = Some(listener.local_addr().map_err(cannot_listen)?);
    let mut shown = Shown::default();
    serve::run(builder, disk, listener, |build, time| {
        super::report(&shown.news(&build.diagnostics));

        let verb = if unannounced.is_some() { "Built" } else { "Rebuilt" };
        let built = format!("{verb} {} in {} ms", count(build.page_count, "page"), time.as_millis());
        super::print(match (build.error_count(), build.diagnostics.len()) {
            (0, 0) => format!("{built}."),
            (0, warnings) => format!("{built}, with {}.", count(warnings, "warning")),
            _ => format!("Not built: {}.", tally(&build.diagnostics)),
        });
        if let Some(address) = unannounced.take() {
            announce(&args, address);
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

/// How often the last build gave each warning, by its words, its file and the text that it points at.
/// Lines move as an author types, so their numbers do not count.
#[derive(Default)]
struct Shown(HashMap<(String, Option<(String, String)>), usize>);

impl Shown {
    /// The errors, and the warnings that are new. A site with many would otherwise bury each new one.
    fn news(&mut self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let identity = |diagnostic: &Diagnostic| {
            let place = diagnostic.location.as_ref().map(|place| {
                (place.source.name.clone(), place.source.text.get(place.span.clone()).unwrap_or_default().to_owned())
            });
            (diagnostic.message.clone(), place)
        };
        let before = std::mem::take(&mut self.0);
        for diagnostic in diagnostics {
            *self.0.entry(identity(diagnostic)).or_default() += 1;
        }
        // Of several that are alike, any may be the new one.
        let is_new = |diagnostic: &Diagnostic| self.0.get(&identity(diagnostic)) > before.get(&identity(diagnostic));
        diagnostics.iter().filter(|diagnostic| diagnostic.is_error() || is_new(diagnostic)).cloned().collect()
    }
}

fn announce(args: &Args, address: std::net::SocketAddr) {
    if ![0, address.port()].contains(&args.port) {
        super::print(format!("Port {} is taken.", args.port));
    }
    let url = format!("http://{address}/");
    super::print(format!("Serving at {url} (Ctrl+C stops it)"));
    if args.open && open::that_detached(&url).is_err() {
        super::note("No browser could be opened.");
    }
}
