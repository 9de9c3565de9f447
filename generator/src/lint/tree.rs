//! Finds and reads the files to check.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::formats::Format;
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::disk::MAX_SOURCE_BYTES;
use crate::examples::PathPattern;

/// An export holds a whole wiki.
const MAX_EXPORT_BYTES: u64 = 512 << 20;
/// As much of a file as tells its format, where its name does not.
const HEAD_BYTES: u64 = 2048;

/// Folders that hold a generator's output or other people's code.
const GENERATED: [&str; 3] = ["_build", "_site", "node_modules"];
/// The files by which the others are known.
const SIGNS_OF_OUTPUT: [&[&str]; 5] = [
    &[".buildinfo"],
    &[".clusterbook-files"],
    &["pyvenv.cfg"],
    &["CACHEDIR.TAG"],
    &["sitemap.xml", "index.html", "404.html"],
];

pub struct Tree {
    tops: Vec<PathBuf>,
    /// The folders from which a file's path may be counted, the best first.
    bases: Vec<PathBuf>,
    excluded: Vec<PathPattern>,
}

pub struct File {
    path: PathBuf,
    /// Whether the user named it, and so expects to hear of it.
    is_named: bool,
}

impl Tree {
    pub fn new(tops: &[PathBuf], site: &Path, excluded: Vec<PathPattern>) -> Result<Self, Diagnostic> {
        for top in tops {
            top.metadata().map_err(|error| Diagnostic::io("read", top.display(), &error))?;
        }
        let parents = tops.iter().filter_map(|top| Some(absolute(top).parent()?.to_owned()));
        let bases = [absolute(site), absolute(Path::new("."))].into_iter().chain(parents).collect();
        Ok(Self { tops: tops.to_vec(), bases, excluded })
    }

    /// A file's path from the top of the docs. The folders above that say nothing of its cluster.
    pub fn path_of(&self, name: &str) -> String {
        let path = absolute(Path::new(name));
        let inner = self.bases.iter().find_map(|base| path.strip_prefix(base).ok());
        inner.unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Each file once, however many links and arguments lead to it.
    pub fn files(&self) -> (Vec<File>, Vec<Diagnostic>) {
        let (mut files, mut problems, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for top in &self.tops {
            let walk = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter();
            // A folder that a link leads to again is not entered again.
            let is_new = |entry: &DirEntry| self.is_wanted(entry) && seen.insert(entry.path().canonicalize().ok());
            for entry in walk.filter_entry(is_new) {
                match entry {
                    Ok(entry) if entry.file_type().is_file() => {
                        files.push(File { path: tidy(entry.path()), is_named: entry.depth() == 0 });
                    }
                    Err(ref error) if let Some(cause) = error.io_error() => {
                        let unread = Diagnostic::io("read", tidy(error.path().unwrap_or(top)).display(), cause);
                        problems.push(Diagnostic { severity: Severity::Warning, ..unread });
                    }
                    _ => {}
                }
            }
        }
        (files, problems)
    }

    fn is_wanted(&self, entry: &DirEntry) -> bool {
        let name = entry.file_name().to_string_lossy();
        let has_all = |signs: &&[&str]| signs.iter().all(|sign| entry.path().join(sign).exists());
        let is_generated = || GENERATED.contains(&&*name) || SIGNS_OF_OUTPUT.iter().any(has_all);
        let is_left_out =
            || name.starts_with('.') || name.ends_with('~') || entry.file_type().is_dir() && is_generated();
        let is_excluded = |pattern: &PathPattern| pattern.matches(&self.path_of(&entry.path().to_string_lossy()));
        !(entry.depth() > 0 && is_left_out() || self.excluded.iter().any(is_excluded))
    }
}

/// A file with its format, or `None` if it is neither a page nor a script.
pub fn read(File { path, is_named }: &File) -> Result<Option<(Format, Arc<Source>)>, Diagnostic> {
    let name = path.display().to_string();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let head = || text(path, HEAD_BYTES).map_err(|error| Diagnostic::io("read", &name, &error));
    let format = match Format::of_extension(&extension) {
        Some(format) => format,
        None if let Some(format) = Format::of_head(&extension, &head()?) => format,
        None if *is_named => {
            let unknown =
                Diagnostic::warning("unknown-format", format!("{name} is not checked: its format is not known"));
            return Err(unknown.hint("give it an ending such as .md, .rst, .wiki, .txt, .html or .sh"));
        }
        None => return Ok(None),
    };
    let limit = if format == Format::MediaWikiExport { MAX_EXPORT_BYTES } else { MAX_SOURCE_BYTES };
    let source = source(path, limit, format == Format::Script);
    match source {
        // Any text file is tried, and it may be data.
        Err(_) if format == Format::Text && !is_named && !head()?.starts_with('\u{fffd}') => Ok(None),
        source => Ok(Some((format, source?))),
    }
}

/// A file in no format that is read, if it has directives all the same.
pub fn with_unread_directives(File { path, .. }: &File) -> Option<Arc<Source>> {
    let is_text = !text(path, HEAD_BYTES).ok()?.contains('\0');
    is_text.then(|| source(path, MAX_SOURCE_BYTES, false).ok())?.filter(|source| source.text.contains("#SBATCH -"))
}

/// The file that `target` names in `from`. Generators count from a page's folder or from one above it.
pub fn included(from: &Source, target: &str) -> Option<Arc<Source>> {
    let from = Path::new(&from.name);
    let above = (1..absolute(from).components().count() - 1).map(|depth| from.join("../".repeat(depth)));
    let mut paths = above.map(|folder| tidy(&folder.join(target.trim_start_matches('/'))));
    source(&paths.find(|path| path.is_file())?, MAX_SOURCE_BYTES, false).ok()
}

/// sbatch refuses a script that has a byte order mark, so there it `keeps_mark`.
fn source(path: &Path, limit: u64, keeps_mark: bool) -> Result<Arc<Source>, Diagnostic> {
    let name = path.display().to_string();
    let unreadable = |error| Diagnostic::io("read", &name, &error);
    if path.metadata().map_err(unreadable)?.len() > limit {
        let large = Diagnostic::error("limit", format!("{name} is larger than {} MiB", limit >> 20));
        return Err(large.hint("split it, or leave it out with `--exclude`"));
    }
    let text = text(path, limit).map_err(unreadable)?;
    if text.contains('\0') {
        return Err(Diagnostic::error("encoding", format!("{name} is not UTF-8 text")).hint("save it as UTF-8"));
    }
    let text = if keeps_mark { &text } else { text.trim_start_matches('\u{feff}') };
    Ok(Source::new(&name, if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") }))
}

/// Options are ASCII, so a stray byte in the prose does no harm.
fn text(path: &Path, limit: u64) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// The path without `.`, and without any `..` that a folder before it cancels.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}
