//! Development tasks: `cargo xtask wasm` and `cargo xtask dist`.

mod dist;
mod notices;
mod stamp;
mod wasm;
mod wheel;

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["wasm"] => wasm::BUNDLES.into_iter().try_for_each(wasm::build),
        ["wasm", bundle] if wasm::BUNDLES.contains(&bundle) => wasm::build(bundle),
        ["dist"] => dist::release(),
        ["dist", "--debug"] => dist::debug(),
        _ => bail!("usage: cargo xtask dist [--debug]\n       cargo xtask wasm [core|script|extra]"),
    }
}

/// The root of the workspace.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.current_dir(root()).status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed");
    Ok(())
}

/// Runs a command and gives what it prints.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.current_dir(root()).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8(output.stdout)?)
}
