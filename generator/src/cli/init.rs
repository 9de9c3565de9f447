//! `clusterbook init`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Outcome;
use super::workflows::{self, Workflow};
use crate::diagnostic::Diagnostic;

const INSTALLER: &str = "install-clusterbook.sh";
const FILES: [(&str, &str); 6] = [
    ("content/index.md", include_str!("../../starter/index.md")),
    ("content/example/cluster.toml", include_str!("../../starter/cluster.toml")),
    ("content/example/modules.toml", include_str!("../../starter/modules.toml")),
    ("content/example/writing.md", include_str!("../../starter/writing.md")),
    (INSTALLER, include_str!("../../starter/install.sh")),
    (".gitignore", "/public\n"),
];

/// Start a site, with a commented cluster file and workflows for GitHub and GitLab Pages
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook init docs && clusterbook serve docs --open")]
pub struct Args {
    /// The folder to start it in; no file is overwritten. In a git repository, the workflows go to its root
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Outcome {
    if let Some(name) = ["clusterbook.toml", "mkdocs.yml", "mkdocs.yaml"].iter().find(|name| dir.join(name).exists()) {
        let refusal = Diagnostic::error("site-exists", format!("{} exists already", dir.join(name).display()));
        return Err(refusal.hint("preview that site with `clusterbook serve`, or name another folder").into());
    }
    let schema = crate::cluster::schema() + "\n";
    for (name, text) in [(crate::cluster::SCHEMA_FILE, schema.as_str())].into_iter().chain(FILES) {
        add(&dir.join(name), text)?;
    }
    add(&dir.join(crate::cluster::modules::SCHEMA_FILE), &(crate::cluster::modules::schema() + "\n"))?;
    for Workflow { path, aside, text } in workflows::for_site(&dir)? {
        add(&path, &text)?;
        if fs::read(&path).is_ok_and(|there| there != text.as_bytes()) {
            add(&aside, &text)?;
            super::print(format!("      To publish the site, copy its jobs into {}", path.display()));
        }
    }
    // This file marks the folder as a site. It comes last, so that an interrupted run can be repeated.
    add(&dir.join("clusterbook.toml"), include_str!("../../starter/clusterbook.toml"))?;
    super::print(format!(
        "\nNext, in {}:\n  clusterbook serve --open               see the site as you edit it\n  \
         clusterbook import slurm --id NAME     describe a real cluster, from a login node\n\
         \x20 clusterbook import modules --id NAME   list its software\n\
         Remove content/example when you no longer need it.\n\
         Before the workflows can run, say in {INSTALLER} where clusterbook comes from.",
        dir.display()
    ));
    Ok(ExitCode::SUCCESS)
}

fn add(path: &Path, text: &str) -> Result<(), Diagnostic> {
    match create(path, text) {
        Ok(()) => super::print(format!("Wrote {}", path.display())),
        Err(_) if path.is_file() => super::print(format!("Kept  {}, which was there", path.display())),
        Err(error) => return Err(Diagnostic::io("write", path.display(), &error)),
    }
    Ok(())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
