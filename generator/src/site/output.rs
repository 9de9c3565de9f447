//! Brings an output folder up to date, removing no file that clusterbook did not write.
//!
//! Changed files are written to a staging folder and moved into place only once all of them are whole,
//! so a full disk leaves the previous output as it was and a killed build leaves no half-written file.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::files::{Content, Files};
use super::paths;
use super::settings::Settings;
use crate::diagnostic::Diagnostic;

/// Lists what earlier builds wrote, which is all that a later one may remove.
const MANIFEST: &str = ".clusterbook-files";
const STAGING: &str = ".clusterbook-staging";

/// Refuses an output folder that holds the sources, or that lies among them.
pub fn check_output_folder(out: &Path, site: &Path, settings: &Settings) -> Result<(), Diagnostic> {
    let (real_out, real_site) = (real_path(out), real_path(site));
    let overlaps = |folder| {
        let sources = real_path(&site.join(folder));
        real_out.starts_with(&sources) || sources.starts_with(&real_out)
    };
    if real_site.starts_with(&real_out) || [&settings.content_dir, "templates", "static"].into_iter().any(overlaps) {
        let message = format!("the output folder {} overlaps the site's sources", out.display());
        return Err(Diagnostic::error("output-folder", message).hint("give the output a folder of its own with --out"));
    }
    Ok(())
}

/// Resolves links and `..` in a path whose end need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |mut real, component| {
        match component {
            Component::ParentDir => drop(real.pop()),
            name => real.push(name),
        }
        real.canonicalize().unwrap_or(real)
    })
}

pub fn write(files: &Files, out: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(out).map_err(failed("create", out))?;
    // Two builds take turns where the file system has locks; NFS and Lustre often have none.
    let _lock = fs::File::open(out).inspect(|folder| drop(folder.lock()));
    let staging = out.join(STAGING);
    let _ = fs::remove_dir_all(&staging);
    let written = sync(files, out, &staging);
    let _ = fs::remove_dir_all(&staging);
    written
}

fn sync(files: &Files, out: &Path, staging: &Path) -> Result<(), Diagnostic> {
    let manifest = out.join(MANIFEST);
    let listed = fs::read_to_string(&manifest).unwrap_or_default();
    let stays_inside = |path: &&str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let stale: Vec<&str> = listed.lines().filter(stays_inside).filter(|path| !files.contains(path)).collect();
    let current: String = files.iter().flat_map(|(path, _)| [path, "\n"]).collect();

    let staged_site = staging.join("site");
    stage(files, out, &staged_site)?;
    // Until the stale files are gone they stay listed, so that the build after a killed one removes them.
    let (during, after) = (staging.join("during"), staging.join("after"));
    fs::write(&during, format!("{current}{}", stale.join("\n"))).map_err(failed("write", &manifest))?;
    fs::write(&after, current).map_err(failed("write", &manifest))?;

    fs::rename(during, &manifest).map_err(failed("write", &manifest))?;
    for path in stale {
        remove(out, path)?;
    }
    move_into(&staged_site, out)?;
    fs::rename(after, &manifest).map_err(failed("write", &manifest))
}

/// Writes the files that differ from those in `out`.
fn stage(files: &Files, out: &Path, staged: &Path) -> Result<(), Diagnostic> {
    let is_first_build = fs::read_dir(out).map_err(failed("read", out))?.next().is_none();
    let all: Vec<_> = files.iter().collect();
    let changed: Vec<_> =
        all.into_par_iter().filter(|(path, content)| is_first_build || !is_current(&out.join(path), content)).collect();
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

fn is_current(target: &Path, content: &Content) -> bool {
    let stamp = |path: &Path| fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
    stamp(target).is_some_and(|(size, modified)| match content {
        Content::Bytes(bytes) => size == bytes.len() as u64 && fs::read(target).is_ok_and(|old| old == *bytes),
        Content::CopyOf(source) => stamp(source) == Some((size, modified)),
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
