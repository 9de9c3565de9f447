//! Decides what becomes of each file of the output folder.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::manifest::{Manifest, checksum_of};
use super::sources::Sources;
use crate::paths;
use crate::site::files::{Content, Files};

/// How much of a site a build has made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Widgets,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Write,
    /// No build wrote the file that is there, so it is moved aside first.
    Replace,
    /// An earlier build wrote it as it should be.
    Keep,
    /// An earlier build wrote it, and the site no longer has it.
    Remove,
    /// It is not ours, and not in the way.
    Ignore,
    SpareSource,
    SpareMarkdown,
}

pub struct Action<'a> {
    pub path: &'a str,
    pub step: Step,
    /// `None` for a file that this build has not made.
    pub content: Option<&'a Content>,
    /// The checksums of what a build wrote there, and of what is to be there.
    pub before: Option<u32>,
    pub after: Option<u32>,
}

pub fn plan<'a>(
    files: &'a Files,
    extent: Extent,
    out: &Path,
    manifest: &'a Manifest,
    sources: &Sources,
) -> Vec<Action<'a>> {
    let is_empty = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none()) && !sources.hold(out);
    // The pages of a guide stay, and so do the versions of the calculators' scripts that they name.
    let spares_guide = extent == Extent::Widgets && manifest.paths.iter().any(|path| !path.starts_with("embed/"));
    let is_guides = |path: &str| !path.starts_with("embed/v1/") || path.starts_with("embed/v1/assets/");
    let for_unmade = |path: &'a String| {
        let before = manifest.written(out, path).filter(|_| !sources.hold(&out.join(path)));
        let step = match before {
            Some(_) if spares_guide && is_guides(path) => Step::Keep,
            None if out.join(path).exists() || sources.hold(&out.join(path)) => Step::Ignore,
            _ => Step::Remove,
        };
        Action { path, step, content: None, before, after: before.filter(|_| step == Step::Keep) }
    };
    let unmade: Vec<_> = manifest.paths.iter().filter(|path| !files.contains(path)).collect();
    let unmade: Vec<Action> = unmade.into_par_iter().map(for_unmade).collect();

    // On a disk that ignores case, `logo.png` is there already as `Logo.PNG`, and would go with it.
    let removed = unmade.iter().filter(|action| action.step == Step::Remove);
    let removed: HashSet<_> = removed.filter_map(|action| identity(&out.join(action.path))).collect();
    let is_renamed = |path: &str| {
        let target = out.join(path);
        !removed.is_empty() && identity(&target).is_some_and(|file| removed.contains(&file)) && !sources.hold(&target)
    };
    let for_made = |(path, content): (&'a str, &'a Content)| {
        let (step, before) = if is_empty || is_renamed(path) {
            (Step::Write, None)
        } else {
            step(path, content, out, manifest, sources)
        };
        let after = matches!(step, Step::Write | Step::Replace | Step::Keep).then(|| checksum_of(path, content));
        Action { path, step, content: Some(content), before, after }
    };
    let made: Vec<_> = files.iter().collect();
    made.into_par_iter().map(for_made).chain(unmade).collect()
}

/// What is the same for every name of one file.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|file| (file.dev(), file.ino())).ok()
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<std::path::PathBuf> {
    path.canonicalize().ok()
}

/// The step for a file of the site, and the checksum of what an earlier build wrote in its place.
fn step(path: &str, content: &Content, out: &Path, manifest: &Manifest, sources: &Sources) -> (Step, Option<u32>) {
    let target = out.join(path);
    if is_current(&target, content) {
        return (if manifest.paths.contains(path) { Step::Keep } else { Step::Ignore }, None);
    }
    if sources.hold(&target) {
        return (Step::SpareSource, None);
    }
    let before = manifest.written(out, path);
    let step = match target.symlink_metadata() {
        Ok(there) if before.is_none() && !there.is_dir() => {
            if paths::markdown_stem(path).is_some() {
                Step::SpareMarkdown
            } else {
                Step::Replace
            }
        }
        _ => Step::Write,
    };
    (step, before)
}

fn is_current(target: &Path, content: &Content) -> bool {
    let stamp = |path: &Path| fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
    stamp(target).is_some_and(|(size, modified)| match content {
        Content::Bytes(bytes) => size == bytes.len() as u64 && fs::read(target).is_ok_and(|old| old == *bytes),
        Content::CopyOf(source) => stamp(source) == Some((size, modified)),
    })
}
