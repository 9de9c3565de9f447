//! `clusterbook serve`

use std::path::PathBuf;
use std::process::ExitCode;

use super::Outcome;
use super::check::{count, tally};
use crate::diagnostic::Diagnostic;
use crate::{serve, site};

/// Preview the site on this machine, reloading it on every change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook serve --open\n\n\
    On a remote machine, reach it through a tunnel:\n  ssh -L 8000:127.0.0.1:8000 HOST")]
pub struct Args {
    /// The folder with clusterbook.toml or mkdocs.yml
    #[arg(default_value = ".")]
    site: PathBuf,
    /// The port to listen on; if it is taken, the next free one
    #[arg(long, short, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
}

pub fn run(args: Args) -> Outcome {
    let disk = site::open_folder(&args.site)?;
    let cannot_listen = |error| Diagnostic::io("listen on port", args.port, &error);
    let listener = serve::listen(args.port).map_err(cannot_listen)?;
    let mut unannounced = Some(listener.local_addr().map_err(cannot_listen)?);
    let mut last_diagnostics = Vec::new();
    serve::run(disk, listener, |build, time| {
        // A site with many warnings would otherwise bury each new one.
        let is_old = |warning: &Diagnostic| last_diagnostics.contains(&warning.message) && !warning.is_error();
        super::report(&build.diagnostics.iter().filter(|diagnostic| !is_old(diagnostic)).cloned().collect::<Vec<_>>());
        last_diagnostics = build.diagnostics.iter().map(|diagnostic| diagnostic.message.clone()).collect();

        let verb = if unannounced.is_some() { "Built" } else { "Rebuilt" };
        let built = format!("{verb} {} in {} ms", count(build.page_count, "page"), time.as_millis());
        super::print(match (build.error_count(), build.diagnostics.len()) {
            (0, 0) => format!("{built}."),
            (0, warnings) => format!("{built}, with {}.", count(warnings, "warning")),
            _ => format!("Not built: {}.", tally(build)),
        });
        if let Some(address) = unannounced.take() {
            announce(&args, address);
        }
    })?;
    Ok(ExitCode::SUCCESS)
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
