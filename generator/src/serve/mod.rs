//! The preview server: builds on each change, serves the last good site, and tells open pages what happened.

mod http;
mod watch;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use self::watch::Change;
use crate::diagnostic::{self, Diagnostic};
use crate::disk::Disk;
use crate::site::{Build, Builder, Files, SearchFiles};

const PORTS_TRIED: u16 = 100;

/// What the browser is shown.
#[derive(Clone, Default)]
struct Preview {
    /// Counts builds.
    version: u64,
    /// The build that `files` came from.
    good_version: u64,
    /// The latest build that may have changed an image or another file that a browser keeps until it reloads.
    assets_version: u64,
    /// The latest build that may have changed a stylesheet.
    styles_version: u64,
    /// `None` until a build succeeds.
    files: Option<Arc<Files>>,
    search: Arc<SearchFiles>,
    base_path: Option<String>,
    /// The address at which the site is published, if it knows its host.
    published: Option<String>,
    /// Those of the latest build, as the terminal shows them.
    errors: Vec<String>,
}

impl Preview {
    fn update(&mut self, build: Build, builder: &Builder, change: Change) {
        let errors = build.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        self.errors =
            errors.map(|error| anstream::adapter::strip_str(&diagnostic::render(error)).to_string()).collect();
        self.version += 1;
        match change {
            Change::Text => {}
            Change::Styles => self.styles_version = self.version,
            Change::Assets => self.assets_version = self.version,
        }
        if self.errors.is_empty() {
            self.good_version = self.version;
            self.files = Some(Arc::new(build.files));
            self.search = build.search;
            self.base_path = builder.settings().and_then(|settings| settings.base_path()).map(str::to_owned);
            self.published = builder.settings().and_then(|settings| settings.absolute_url(""));
        }
    }
}

/// Listens on loopback, at `port` or the next that is free.
pub fn listen(port: u16) -> io::Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let is_taken = |bound: &io::Result<_>| bound.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse);
    (port..=port.saturating_add(PORTS_TRIED)).map(bind).find(|bound| !is_taken(bound)).unwrap_or_else(|| bind(port))
}

/// Serves until the process is ended. `on_build` hears of each build; requests wait for the first.
pub fn run(
    mut builder: Builder,
    disk: Disk,
    listener: TcpListener,
    mut on_build: impl FnMut(&Build, Duration),
) -> Result<(), Diagnostic> {
    builder.is_preview = true;
    // Versions start from the clock, so that a page left open reloads when the server is started again.
    let version = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
    let (previews, receiver) = tokio::sync::watch::channel(Preview { version, ..Preview::default() });
    let mut watcher = watch::Watcher::new(disk, builder.inputs());
    let mut rebuild = |change, listings| {
        let started = Instant::now();
        builder.listings = listings;
        let build = builder.build();
        on_build(&build, started.elapsed());
        previews.send_modify(|preview| preview.update(build, &builder, change));
        builder.inputs()
    };
    watcher.follow(rebuild(Change::Assets, watcher.listings()));
    let server = std::thread::spawn(move || http::serve(listener, receiver));
    while !server.is_finished() {
        if let Some(change) = watcher.next_change() {
            watcher.follow(rebuild(change, watcher.listings()));
        }
    }
    let stopped = server.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    stopped.map_err(|error| Diagnostic::io("serve", "the site", &error))
}
