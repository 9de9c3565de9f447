//! The release archive: the binary for this machine, with its manual, completions, schema and licences.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use walkdir::WalkDir;

use crate::{notices, output, root};

const DOCUMENTS: [&str; 5] = ["CONTRIBUTING.md", "LICENSE-APACHE", "LICENSE-MIT", "README.md", "docs"];

/// What the binary prints, by the file that it goes in.
const GENERATED: [(&str, &[&str]); 4] = [
    ("cluster.schema.json", &["schema"]),
    ("completions/_clusterbook", &["completions", "zsh"]),
    ("completions/clusterbook.bash", &["completions", "bash"]),
    ("completions/clusterbook.fish", &["completions", "fish"]),
];

/// Writes the archive to `dist/` and prints its path.
pub fn build(profile: &str) -> Result<()> {
    let binary = compile(profile)?;
    let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let name = format!("clusterbook-{}-{}", env!("CARGO_PKG_VERSION"), host.trim());

    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    let mut add = |path: &Path, mode, bytes: &[u8]| {
        let mut header = tar::Header::new_gnu();
        header.set_metadata_in_mode(&fs::metadata(&binary)?, tar::HeaderMode::Deterministic);
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        archive.append_data(&mut header, Path::new(&name).join(path), bytes)
    };
    add(binary.file_name().unwrap_or_default().as_ref(), 0o755, &fs::read(&binary)?)?;
    for (path, arguments) in GENERATED {
        add(path.as_ref(), 0o644, output(Command::new(&binary).args(arguments))?.as_bytes())?;
    }
    add("THIRD-PARTY-NOTICES".as_ref(), 0o644, notices::text(host.trim())?.as_bytes())?;
    for entry in DOCUMENTS.iter().flat_map(|name| WalkDir::new(root().join(name)).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.is_file() {
            add(path.strip_prefix(root())?, 0o644, &fs::read(&path)?)?;
        }
    }

    let path = format!("dist/{name}.tar.gz");
    fs::create_dir_all(root().join("dist"))?;
    fs::write(root().join(&path), archive.into_inner()?.finish()?)?;
    println!("{path}");
    Ok(())
}

/// Builds the binary, and asks Cargo where it went.
fn compile(profile: &str) -> Result<PathBuf> {
    let options = ["--locked", "--profile", profile, "--message-format=json-render-diagnostics"];
    let messages = output(Command::new("cargo").args(["build", "--bin", "clusterbook"]).args(options))?;
    let executable = |line| Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?));
    messages.lines().rev().find_map(executable).context("cargo built no binary")
}
