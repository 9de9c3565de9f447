//! What a release is made of, for this machine: a wheel, and an archive of the same binary with its manual,
//! completions, schema and licences.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use walkdir::WalkDir;

use crate::{notices, output, root, wheel};

const DOCUMENTS: [&str; 5] = ["CONTRIBUTING.md", "LICENSE-APACHE", "LICENSE-MIT", "README.md", "docs"];

/// What the binary prints, by the file that it goes in.
const GENERATED: [(&str, &[&str]); 4] = [
    ("cluster.schema.json", &["schema"]),
    ("completions/_clusterbook", &["completions", "zsh"]),
    ("completions/clusterbook.bash", &["completions", "bash"]),
    ("completions/clusterbook.fish", &["completions", "fish"]),
];

const NOTICES: &str = "THIRD-PARTY-NOTICES";

/// Writes the archive and the wheel to `dist/`, and prints their paths.
pub fn release() -> Result<()> {
    let host = prepare()?;
    let wheel = wheel::build(&host)?;
    write_archive(&wheel.binary, &host)?;
    let path = format!("dist/{}", wheel.path.file_name().unwrap_or_default().display());
    fs::copy(&wheel.path, root().join(&path))?;
    println!("{path}");
    Ok(())
}

/// Writes only an archive, of an unoptimised binary.
pub fn debug() -> Result<()> {
    write_archive(&compile()?, &prepare()?)
}

/// Writes the notices where `pyproject.toml` expects them, and gives this machine's target.
fn prepare() -> Result<String> {
    let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().to_owned();
    fs::create_dir_all(root().join("dist"))?;
    fs::write(root().join("dist").join(NOTICES), notices::text(&host)?)?;
    Ok(host)
}

fn write_archive(binary: &Path, host: &str) -> Result<()> {
    let name = format!("clusterbook-{}-{host}", env!("CARGO_PKG_VERSION"));
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    let mut add = |path: &Path, mode, bytes: &[u8]| {
        let mut header = tar::Header::new_gnu();
        header.set_metadata_in_mode(&fs::metadata(binary)?, tar::HeaderMode::Deterministic);
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        archive.append_data(&mut header, Path::new(&name).join(path), bytes)
    };
    add(binary.file_name().unwrap_or_default().as_ref(), 0o755, &fs::read(binary)?)?;
    for (path, arguments) in GENERATED {
        add(path.as_ref(), 0o644, output(Command::new(binary).args(arguments))?.as_bytes())?;
    }
    add(NOTICES.as_ref(), 0o644, &fs::read(root().join("dist").join(NOTICES))?)?;
    for entry in DOCUMENTS.iter().flat_map(|name| WalkDir::new(root().join(name)).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.is_file() {
            add(path.strip_prefix(root())?, 0o644, &fs::read(&path)?)?;
        }
    }

    let path = format!("dist/{name}.tar.gz");
    fs::write(root().join(&path), archive.into_inner()?.finish()?)?;
    println!("{path}");
    Ok(())
}

/// Builds the binary, and asks Cargo where it went.
fn compile() -> Result<PathBuf> {
    let options = ["--locked", "--message-format=json-render-diagnostics"];
    let messages = output(Command::new("cargo").args(["build", "--bin", "clusterbook"]).args(options))?;
    let executable = |line| Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?));
    messages.lines().rev().find_map(executable).context("cargo built no binary")
}
