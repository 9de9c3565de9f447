//! What a build has read, which it must never write over.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::settings::Settings;

/// Files and folders by their real paths.
#[derive(Default)]
pub struct Sources(BTreeSet<PathBuf>);

impl Sources {
    pub fn new(paths: impl Iterator<Item = PathBuf>) -> Self {
        Self(paths.map(|path| real_path(&path)).collect())
    }

    /// Whether a path leads to a source or into a folder of them, through whatever links.
    pub fn hold(&self, path: &Path) -> bool {
        real_path(path).ancestors().any(|real| self.0.contains(real))
    }
}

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
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |mut real, component| {
        match component {
            Component::ParentDir => drop(real.pop()),
            name => real.push(name),
        }
        real.canonicalize().unwrap_or(real)
    })
}
