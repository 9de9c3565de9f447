//! Brings an output folder up to date. It touches no source, and destroys no file that a build did not write.
//!
//! Changed files are written to a staging folder and moved into place only once all of them are whole,
//! so a full disk leaves the previous output as it was and a killed build leaves no half-written file.

mod manifest;
mod plan;
mod sources;

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use self::manifest::Manifest;
pub use self::plan::Extent;
use self::plan::{Action, Step};
pub use self::sources::{Sources, check_output_folder};
use super::files::{Content, Files};
use crate::diagnostic::Diagnostic;
use crate::paths;

const STAGING: &str = ".clusterbook-staging";
/// Holds the files that stood in the way.
const REPLACED: &str = ".clusterbook-replaced";
const PATHS_NAMED: usize = 5;

/// Gives a warning for each kind of file that stood in the way.
pub fn write(files: &Files, extent: Extent, sources: &Sources, out: &Path) -> Result<Vec<Diagnostic>, Diagnostic> {
    fs::create_dir_all(out).map_err(failed("create", out))?;
    // Two builds take turns where the file system has locks; NFS and Lustre often have none.
    let _lock = fs::File::open(out).inspect(|folder| drop(folder.lock()));
    let staging = out.join(STAGING);
    let _ = fs::remove_dir_all(&staging);
    let manifest = Manifest::read(out);
    let actions = plan::plan(files, extent, out, &manifest, sources);
    let written = carry_out(&actions, out, &staging);
    let _ = fs::remove_dir_all(&staging);
    written.map(|()| warnings(&actions, out))
}

fn carry_out(actions: &[Action], out: &Path, staging: &Path) -> Result<(), Diagnostic> {
    let staged_site = staging.join("site");
    stage(actions, out, &staged_site)?;
    // Until all is done the old files stay listed too, so that the build after a killed one knows them.
    let (mut during, mut after) = (Manifest::default(), Manifest::default());
    for action in actions {
        action.before.iter().chain(&action.after).for_each(|&checksum| during.insert(action.path, checksum));
        action.after.iter().for_each(|&checksum| after.insert(action.path, checksum));
    }
    let manifest = out.join(manifest::FILE_NAME);
    for (name, list) in [("during", during), ("after", after)] {
        fs::write(staging.join(name), list.text()).map_err(failed("write", &manifest))?;
    }

    with_step(actions, Step::Replace).try_for_each(|path| set_aside(out, path))?;
    fs::rename(staging.join("during"), &manifest).map_err(failed("write", &manifest))?;
    with_step(actions, Step::Remove).try_for_each(|path| remove(out, path))?;
    move_into(&staged_site, out)?;
    fs::rename(staging.join("after"), &manifest).map_err(failed("write", &manifest))
}

fn with_step<'a>(actions: &'a [Action], step: Step) -> impl Iterator<Item = &'a str> {
    actions.iter().filter(move |action| action.step == step).map(|action| action.path)
}

fn warnings(actions: &[Action], out: &Path) -> Vec<Diagnostic> {
    let kept_in =
        format!("the earlier files are in {}: delete them if nobody needs them", out.join(REPLACED).display());
    let kinds = [
        (
            Step::SpareSource,
            "the site is incomplete, since writing here would change its sources",
            "remove the link that joins the sources to the output folder, or give the output a folder of its own with --out",
        ),
        (
            Step::SpareMarkdown,
            "Markdown that no build wrote is left as it is, and served in place of the page's own",
            "move it out of the output folder",
        ),
        (Step::Replace, "files that no build wrote were replaced", &kept_in),
    ];
    let warning = |(step, what, hint): (Step, &str, &str)| {
        let mut names: Vec<String> =
            with_step(actions, step).map(|path| out.join(path).display().to_string()).collect();
        let more = names.drain(PATHS_NAMED.min(names.len())..).count();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        let message = format!("{what}: {}{more}", names.join(", "));
        (!names.is_empty()).then(|| Diagnostic::warning("output-folder", message).hint(hint))
    };
    kinds.into_iter().filter_map(warning).collect()
}

/// Moves a file to [`REPLACED`], under a number if an earlier one is there.
fn set_aside(out: &Path, path: &str) -> Result<(), Diagnostic> {
    let (file, kept) = (out.join(path), out.join(REPLACED));
    let mut copy = kept.join(path);
    for number in 2.. {
        if copy.symlink_metadata().is_err() {
            break;
        }
        copy = kept.join(format!("{path}.{number}"));
    }
    fs::create_dir_all(kept.join(paths::folder(path))).map_err(failed("create", &kept))?;
    fs::rename(&file, copy).map_err(failed("keep a copy of", &file))
}

fn stage(actions: &[Action], out: &Path, staged: &Path) -> Result<(), Diagnostic> {
    let changed = actions.iter().filter(|action| matches!(action.step, Step::Write | Step::Replace));
    let changed: Vec<_> = changed.filter_map(|action| Some((action.path, action.content?))).collect();
    let folders: BTreeSet<&str> = changed.iter().map(|(path, _)| paths::folder(path)).chain([""]).collect();
    folders
        .into_par_iter()
        .try_for_each(|folder| fs::create_dir_all(staged.join(folder)).map_err(failed("create", &out.join(folder))))?;
    changed.into_par_iter().try_for_each(|(path, content)| {
        let written = match content {
            Content::Bytes(bytes) => fs::write(staged.join(path), bytes),
            Content::CopyOf(source) => copy(source, &staged.join(path)),
        };
        written.map_err(|error| Diagnostic::io("write", out.join(path).display(), &error))
    })
}

/// Copies the time, by which the next build knows the file, but not the mode, which may shut a web server out.
fn copy(source: &Path, target: &Path) -> io::Result<()> {
    let (mut source, mut target) = (fs::File::open(source)?, fs::File::create(target)?);
    io::copy(&mut source, &mut target)?;
    target.set_modified(source.metadata()?.modified()?)
}

/// Removes a file, and the folders that this leaves empty.
fn remove(out: &Path, path: &str) -> Result<(), Diagnostic> {
    let file = out.join(path);
    if file.is_file() {
        fs::remove_file(&file).map_err(failed("remove", &file))?;
    }
    for folder in file.ancestors().skip(1).take_while(|folder| *folder != out) {
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}

/// Moves the contents of one folder into another, a whole subfolder at a time where that is new.
fn move_into(staged: &Path, out: &Path) -> Result<(), Diagnostic> {
    for entry in fs::read_dir(staged).map_err(failed("read", staged))? {
        let entry = entry.map_err(failed("read", staged))?;
        let (source, target) = (entry.path(), out.join(entry.file_name()));
        if target.is_dir() && source.is_dir() {
            move_into(&source, &target)?;
        } else {
            fs::rename(&source, &target).map_err(failed("write", &target))?;
        }
    }
    Ok(())
}

fn failed<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Diagnostic + 'a {
    move |error| Diagnostic::io(verb, path.display(), &error)
}
