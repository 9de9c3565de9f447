//! How `build`, `check` and `serve` are told which site is meant.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::features;
use crate::site::Builder;

#[derive(clap::Args)]
pub struct Site {
    /// The folder with clusterbook.toml or mkdocs.yml [default: .]
    site: Option<PathBuf>,
    /// MkDocs settings to read in place of mkdocs.yml, such as mkdocs_fi.yml
    #[arg(long, short = 'f', value_name = "FILE")]
    config_file: Option<PathBuf>,
}

impl Site {
    /// The site's folder, and the path in it of the config file if one is named.
    fn locate(&self) -> Result<(PathBuf, Option<String>), Diagnostic> {
        let is_yaml =
            |path: &&Path| path.is_file() && path.extension().is_some_and(|end| end == "yml" || end == "yaml");
        let (site, file) = match (self.site.as_deref(), self.config_file.as_deref()) {
            (site, Some(file)) => (site, file),
            (Some(file), None) if is_yaml(&file) => (None, file),
            (site, None) => return Ok((site.unwrap_or(Path::new(".")).to_owned(), None)),
        };
        let file =
            site.map(|site| site.join(file)).filter(|inside| inside.is_file()).unwrap_or_else(|| file.to_owned());
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let real = |path: &Path| path.canonicalize().map_err(|error| Diagnostic::io("open", path.display(), &error));
        let real_file = real(folder)?.join(file.file_name().unwrap_or_default());
        // MkDocs is run from the project's folder, which may be above that of the file.
        let is_below_here =
            self.config_file.is_some() && file.is_relative() && real_file.starts_with(real(Path::new("."))?);
        let site = site.unwrap_or(if is_below_here { Path::new(".") } else { folder });
        let inside = real_file.strip_prefix(real(site)?).map_err(|_| {
            Diagnostic::error("outside-site", format!("{} is not inside {}", file.display(), site.display()))
        })?;
        Ok((site.to_owned(), Some(inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))))
    }

    pub fn builder(&self) -> Result<Builder, Diagnostic> {
        let (folder, config_file) = self.locate()?;
        let mut builder = features::builder(&folder);
        builder.config_file = config_file;
        Ok(builder)
    }
}
