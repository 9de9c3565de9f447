//! Notices changes to a site's sources.
//!
//! An event from the system is only a reason to look: what counts is that a scan differs from the last one.
//! So no editor's way of saving needs a rule of its own, and NFS and Lustre, which send no events, work too.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::diagnostic::Diagnostic;
use crate::disk::{Disk, Stamp};
use crate::paths;
use crate::site::CLUSTER_FILE;

const SCAN_EVERY: Duration = Duration::from_secs(1);
/// Editors save in several steps; this much quiet means that they have finished.
const QUIET: Duration = Duration::from_millis(8);
const LONGEST_WAIT_FOR_QUIET: Duration = Duration::from_millis(500);

type Scan = (Vec<(String, Stamp)>, Vec<Diagnostic>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Only pages and cluster files.
    Text,
    Assets,
}

pub struct Watcher {
    disk: Disk,
    /// By file or folder of the site.
    scans: BTreeMap<String, Scan>,
    scanned_at: SystemTime,
    wake: Sender<()>,
    wakes: Receiver<()>,
    /// The system's watcher, with the inputs that it was given.
    events: Option<(RecommendedWatcher, Vec<String>)>,
}

impl Watcher {
    pub fn new(disk: Disk, inputs: Vec<String>) -> Self {
        let (wake, wakes) = mpsc::channel();
        let scanned_at = SystemTime::now();
        let scans = inputs.into_iter().map(|input| (input.clone(), scan(&disk, &input))).collect();
        Self { disk, scans, scanned_at, wake, wakes, events: None }
    }

    /// Watches the inputs of the build that has just ended.
    pub fn follow(&mut self, inputs: Vec<String>) {
        let mut known = std::mem::take(&mut self.scans);
        for input in inputs {
            let scan = known.remove(&input).unwrap_or_else(|| {
                // A file saved since the build began may have been read too early: leave it to be found again.
                let (mut files, problems) = scan(&self.disk, &input);
                let during_build = self.scanned_at..SystemTime::now();
                files.retain(|(_, stamp)| !stamp.modified.is_some_and(|time| during_build.contains(&time)));
                (files, problems)
            });
            self.scans.insert(input, scan);
        }
        let existing: Vec<String> = self.scans.keys().filter(|input| self.disk.has(input)).cloned().collect();
        if self.events.as_ref().is_none_or(|(_, watched)| *watched != existing) {
            self.events = self.subscribe(&existing).map(|watcher| (watcher, existing));
        }
    }

    /// Where this fails, as when a login node has run out of watches, the timed scans remain.
    fn subscribe(&self, inputs: &[String]) -> Option<RecommendedWatcher> {
        let wake = self.wake.clone();
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(move |_| wake.send(()).unwrap_or_default(), config).ok()?;
        let (folders, files): (Vec<_>, Vec<_>) =
            inputs.iter().map(|input| self.disk.path(input)).partition(|path| path.is_dir());
        // A file is watched through its folder, since saving may replace it.
        for parent in files.iter().filter_map(|file| file.parent()).chain([&*self.disk.path("")]) {
            if !folders.iter().any(|folder| parent.starts_with(folder)) {
                let _ = watcher.watch(parent, RecursiveMode::NonRecursive);
            }
        }
        for folder in &folders {
            let _ = watcher.watch(folder, RecursiveMode::Recursive);
        }
        Some(watcher)
    }

    /// Waits for an event or the next timed scan, and says what has changed, if anything has.
    pub fn next_change(&mut self) -> Option<Change> {
        if self.wakes.recv_timeout(SCAN_EVERY).is_ok() {
            let first = Instant::now();
            while self.wakes.recv_timeout(QUIET).is_ok() && first.elapsed() < LONGEST_WAIT_FOR_QUIET {}
        }
        self.scanned_at = SystemTime::now();
        let mut change = None;
        for (input, last) in &mut self.scans {
            let now = scan(&self.disk, input);
            if now != *last {
                change = change.max(Some(if assets(&now).eq(assets(last)) { Change::Text } else { Change::Assets }));
            }
            *last = now;
        }
        change
    }
}

fn assets((files, _): &Scan) -> impl Iterator<Item = &(String, Stamp)> {
    files.iter().filter(|(path, _)| paths::markdown_stem(path).is_none() && paths::file_name(path) != CLUSTER_FILE)
}

fn scan(disk: &Disk, input: &str) -> Scan {
    let mut problems = Vec::new();
    (disk.files(input, &mut problems), problems)
}
