//! What the imports share: the cluster's id, and writing its file.

use std::io::Write;
use std::path::Path;

use super::Failure;
use crate::diagnostic::Diagnostic;

pub fn check_id(id: &str) -> Result<(), Failure> {
    if !id.starts_with(char::is_alphanumeric) || !id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
        let bad = Diagnostic::error("bad-value", format!("`{id}` cannot be a cluster's id"));
        return Err(Failure::Usage(bad.hint("start with a letter or digit, and use only those, `-` and `_`").into()));
    }
    Ok(())
}

pub fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

pub fn outside_a_site(dir: &Path) -> Option<Diagnostic> {
    let refusal = crate::site::open_folder(dir, None).err()?;
    let hint = "the import starts a new site here; to add to one that you have, name its folder with `--site`";
    Some(Diagnostic::warning("no-site", format!("this is not a site: {}", refusal.message)).hint(hint))
}

/// Replaces a file in one step, so that a full disk cannot cost the author their descriptions.
pub fn write(path: &Path, text: &str) -> std::io::Result<()> {
    let Ok(path) = path.canonicalize() else {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        return std::fs::write(path, text);
    };
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}
