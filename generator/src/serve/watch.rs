//! Notices changes to a site's sources.
//!
//! An event from the system is only a reason to look: what counts is that a scan differs from the last one.
//! So no editor's way of saving needs a rule of its own, and NFS and Lustre, which send no events, work too.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::diagnostic::Diagnostic;
use crate::disk::{Disk, Listings, Stamp};
use crate::paths;
use crate::site::CLUSTER_FILE;

const SCAN_EVERY: Duration = Duration::from_secs(1);
/// Editors save in several steps; this much quiet means that they have finished.
const QUIET: Duration = Duration::from_millis(8);
/// The events of one write come closer together than this.
const BURST: Duration = Duration::from_millis(1);
const LONGEST_WAIT_FOR_QUIET: Duration = Duration::from_millis(500);

type Scan = (Vec<(String, Stamp)>, Vec<Diagnostic>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Only pages and cluster files.
    Text,
    /// Those, and stylesheets.
    Styles,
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

    /// The latest scans, which spare the next build its own.
    pub fn listings(&self) -> Listings {
        let whole = self.scans.iter().filter(|(_, (_, problems))| problems.is_empty());
        whole.map(|(input, (files, _))| (input.clone(), files.clone())).collect()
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
        let _ = self.wakes.recv_timeout(SCAN_EVERY);
        let scans = self.scan_when_quiet();
        let changed = self.scans.values().zip(&scans).filter(|(last, now)| last != now);
        let change = changed.map(|(last, now)| Change::between(last, now)).max();
        self.scans.values_mut().zip(scans).for_each(|(last, now)| *last = now);
        change
    }

    /// Scans while it waits for quiet, and again if an event breaks it.
    fn scan_when_quiet(&mut self) -> Vec<Scan> {
        let first = Instant::now();
        let has_event_within = |time| first.elapsed() < LONGEST_WAIT_FOR_QUIET && self.wakes.recv_timeout(time).is_ok();
        loop {
            while has_event_within(BURST) {}
            self.scanned_at = SystemTime::now();
            let started = Instant::now();
            let scans = self.scans.keys().map(|input| scan(&self.disk, input)).collect();
            if !has_event_within(QUIET.saturating_sub(BURST + started.elapsed())) {
                return scans;
            }
        }
    }
}

impl Change {
    fn of(path: &str) -> Self {
        match path {
            _ if paths::markdown_stem(path).is_some() || paths::file_name(path) == CLUSTER_FILE => Self::Text,
            _ if paths::is_stylesheet(path) => Self::Styles,
            _ => Self::Assets,
        }
    }

    fn between((last, _): &Scan, (now, _): &Scan) -> Self {
        let differ_in = |kind: &Self| {
            let is_of_kind = |(path, _): &&(String, Stamp)| Self::of(path) == *kind;
            !last.iter().filter(is_of_kind).eq(now.iter().filter(is_of_kind))
        };
        [Self::Assets, Self::Styles].into_iter().find(differ_in).unwrap_or(Self::Text)
    }
}

fn scan(disk: &Disk, input: &str) -> Scan {
    let mut problems = Vec::new();
    (disk.files(input, &mut problems), problems)
}
