//! `clusterbook init`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Outcome;
use crate::diagnostic::Diagnostic;

/// The settings come last: their file is what marks the folder as a site, so an interrupted run can be repeated.
const FILES: [(&str, &str); 7] = [
    ("content/index.md", include_str!("../../starter/index.md")),
    ("content/example/cluster.toml", include_str!("../../starter/cluster.toml")),
    ("content/example/writing.md", include_str!("../../starter/writing.md")),
    (".github/workflows/pages.yml", include_str!("../../starter/github.yml")),
    (".gitlab-ci.yml", include_str!("../../starter/gitlab.yml")),
    (".gitignore", "/public\n"),
    ("clusterbook.toml", include_str!("../../starter/clusterbook.toml")),
];

/// Start a site, with a commented cluster file and workflows for GitHub and GitLab Pages
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook init docs && clusterbook serve docs --open")]
pub struct Args {
    /// The folder to start it in; no file there is overwritten
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Outcome {
    if let Some(name) = ["clusterbook.toml", "mkdocs.yml", "mkdocs.yaml"].iter().find(|name| dir.join(name).exists()) {
        let refusal = Diagnostic::error("site-exists", format!("{} exists already", dir.join(name).display()));
        return Err(refusal.hint("preview that site with `clusterbook serve`, or name another folder").into());
    }
    let schema = crate::cluster::schema() + "\n";
    for (name, text) in [(crate::cluster::SCHEMA_FILE, schema.as_str())].into_iter().chain(FILES) {
        let path = dir.join(name);
        match create(&path, &text.replace("%VERSION%", env!("CARGO_PKG_VERSION"))) {
            Ok(()) => super::print(format!("Wrote {}", path.display())),
            Err(_) if path.is_file() => super::print(format!("Kept  {}, which was there", path.display())),
            Err(error) => return Err(Diagnostic::io("write", path.display(), &error).into()),
        }
    }
    super::print(format!(
        "\nNext, in {}:\n  clusterbook serve --open               see the site as you edit it\n  \
         clusterbook import slurm --id NAME     describe a real cluster, from a login node\n\
         Remove content/example when you no longer need it.",
        dir.display()
    ));
    Ok(ExitCode::SUCCESS)
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
