//! Reads a site's folder, and nothing outside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::diagnostic::{Diagnostic, Severity, Source};

/// The largest page, template or settings file.
pub const MAX_SOURCE_BYTES: u64 = 8 << 20;
const MAX_FOLDER_DEPTH: usize = 32;

#[derive(Debug, Clone)]
pub struct Disk {
    /// As the user typed it, for messages.
    dir: PathBuf,
    canonical: PathBuf,
    /// The real path of each file that was read by name, and of what each link that was followed leads to.
    reached: Arc<Mutex<BTreeSet<PathBuf>>>,
    /// What it is when a listing meets a file that it cannot reach.
    unreachable: Severity,
    listings: Arc<Listings>,
}

/// What [`Disk::files`] has just given, with no problem, by folder.
pub type Listings = BTreeMap<String, Vec<(String, Stamp)>>;

/// What changes when a file does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub modified: Option<SystemTime>,
    /// The inode and the time of its last change, which tell of a rename over the file and of a restored mtime.
    identity: (u64, i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = (0, 0, 0);
        Self { size: metadata.len(), modified: metadata.modified().ok(), identity }
    }
}

impl Disk {
    pub fn open(dir: &Path) -> Result<Self, Diagnostic> {
        let canonical = dir.canonicalize().map_err(|error| Diagnostic::io("open the site", dir.display(), &error))?;
        if !canonical.is_dir() {
            let message = format!("{} is not a folder", dir.display());
            return Err(Diagnostic::error("no-site", message).hint("name the folder that holds the site's settings"));
        }
        Ok(Self {
            dir: dir.to_owned(),
            canonical,
            reached: Arc::default(),
            unreachable: Severity::Error,
            listings: Arc::default(),
        })
    }

    /// The same folder, which does not list these again.
    pub fn knowing(self, listings: Listings) -> Self {
        Self { listings: Arc::new(listings), ..self }
    }

    /// The same folder, whose listings only warn of a broken link, or of one that leaves the site.
    pub fn lenient(&self) -> Self {
        Self { unreachable: Severity::Warning, ..self.clone() }
    }

    /// The full path of a file of the site.
    pub fn path(&self, path: &str) -> PathBuf {
        self.canonical.join(path)
    }

    /// How messages name a file of the site.
    pub fn name(&self, path: impl AsRef<Path>) -> String {
        let path = self.dir.join(path);
        path.strip_prefix(".").unwrap_or(&path).display().to_string()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// Reads a text file that `files` listed.
    pub fn read_listed(&self, path: &str, size: u64) -> Result<Arc<Source>, Diagnostic> {
        if size > MAX_SOURCE_BYTES {
            let message = format!("{} is larger than {} MiB", self.name(path), MAX_SOURCE_BYTES >> 20);
            return Err(Diagnostic::error("limit", message).hint("split it, or link to it as a download"));
        }
        let source = Source::read(&self.path(path), self.name(path))?;
        // Markdown ends a line at a lone carriage return too; front matter and line numbers must agree with it.
        let has_lone_returns = !source.text.contains('\n') && source.text.contains('\r');
        Ok(if has_lone_returns { Source::new(&source.name, source.text.replace('\r', "\n")) } else { source })
    }

    /// Reads a text file that the author named.
    pub fn read(&self, path: &str) -> Result<Arc<Source>, Diagnostic> {
        let unreadable = |error| Diagnostic::io("read", self.name(path), &error);
        let real = self.path(path).canonicalize().map_err(unreadable)?;
        if !real.starts_with(&self.canonical) {
            return Err(self.leaves_site(Path::new(path)));
        }
        let metadata = real.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Diagnostic::io("read", self.name(path), &"it is not a file"));
        }
        self.reach(real);
        self.read_listed(path, metadata.len())
    }

    fn reach(&self, real: PathBuf) {
        self.reached.lock().unwrap_or_else(PoisonError::into_inner).insert(real);
    }

    /// The files and folders that have been read by name or through a link.
    pub fn reached(&self) -> BTreeSet<PathBuf> {
        self.reached.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The files under `folder`, by path from there and sorted. A missing folder is empty.
    pub fn files(&self, folder: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<(String, Stamp)> {
        self.listings.get(folder).cloned().unwrap_or_else(|| self.files_but(folder, is_ignored, diagnostics))
    }

    /// Likewise, with hidden files too, and without the files and folders that `ignores` picks by their paths.
    pub fn files_but(
        &self,
        folder: &str,
        ignores: impl Fn(&Path) -> bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<(String, Stamp)> {
        let top = self.path(folder);
        let (mut files, mut entries) = (Vec::new(), Vec::new());
        if !top.exists() {
            return files;
        }
        let mut walk = WalkDir::new(&top).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let (inner, is_folder) = (path_below(&top, &entry), entry.as_ref().is_ok_and(|it| it.file_type().is_dir()));
            if !is_folder {
                entries.extend((!ignores(inner)).then_some(entry));
            } else if ignores(inner) || self.list(&entry, folder, inner).map_err(|it| diagnostics.push(it)).is_err() {
                walk.skip_current_dir();
            }
        }
        let listed: Vec<_> =
            entries.par_iter().map(|entry| self.list(entry, folder, path_below(&top, entry))).collect();
        files.extend(listed.into_iter().filter_map(|file| file.map_err(|problem| diagnostics.push(problem)).ok()?));
        files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        files
    }

    /// The name and stamp of a file or folder; `None` for a pipe, socket or device.
    fn list(&self, entry: &Walked, folder: &str, inner: &Path) -> Result<Option<(String, Stamp)>, Diagnostic> {
        let path = || Path::new(folder).join(inner);
        let unreadable = |error: &walkdir::Error| match error.io_error() {
            Some(cause) => Diagnostic::io("read", self.name(path()), cause),
            None => Diagnostic::error("symlink", format!("{} links to a folder that holds it", self.name(path())))
                .hint("remove the symbolic link"),
        };
        let unreachable = |problem| Diagnostic { severity: self.unreachable, ..problem };
        let entry = entry.as_ref().map_err(unreadable).map_err(unreachable)?;
        if entry.path_is_symlink() && entry.path().is_symlink() {
            let real = entry.path().canonicalize().ok().filter(|real| real.starts_with(&self.canonical));
            self.reach(real.ok_or_else(|| unreachable(self.leaves_site(&path())))?);
        }
        if entry.depth() > MAX_FOLDER_DEPTH {
            let message = format!("{} is more than {MAX_FOLDER_DEPTH} folders deep", self.name(path()));
            return Err(Diagnostic::error("limit", message));
        }
        let Some(name) = inner.to_str() else {
            let message = format!("the name of {} is not UTF-8, so it is left out", self.name(path()));
            return Err(Diagnostic::warning("encoding", message).hint("rename it"));
        };
        if name.contains(['\n', '\r']) {
            let message = format!("the name of {:?} has a line break, so it is left out", self.name(path()));
            return Err(Diagnostic::warning("encoding", message).hint("rename it"));
        }
        let metadata =
            entry.path().metadata().map_err(|error| unreachable(Diagnostic::io("read", self.name(path()), &error)))?;
        let is_ordinary = metadata.is_file() || metadata.is_dir();
        Ok(is_ordinary.then(|| (name.replace(std::path::MAIN_SEPARATOR, "/"), Stamp::of(&metadata))))
    }

    fn leaves_site(&self, path: &Path) -> Diagnostic {
        Diagnostic::error("outside-site", format!("{} leads outside the site", self.name(path)))
            .hint("copy it into the site: nothing outside is published")
    }
}

type Walked = Result<walkdir::DirEntry, walkdir::Error>;

fn path_below<'a>(top: &'a Path, entry: &'a Walked) -> &'a Path {
    let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(top), walkdir::DirEntry::path);
    path.strip_prefix(top).unwrap_or(path)
}

/// The hidden names that a web server needs.
pub const FOR_SERVERS: [&str; 3] = [".htaccess", ".nojekyll", ".well-known"];

fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (name.starts_with('.') && !FOR_SERVERS.contains(&&*name)) || is_leftover(path)
}

/// Whether it is a file that an editor leaves beside the real one.
pub fn is_leftover(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(".#") || name.ends_with('~') || (name.starts_with('#') && name.ends_with('#'))
}
