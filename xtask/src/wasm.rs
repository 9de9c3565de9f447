//! Builds each bundle: one classic script that holds the glue and the wasm, so that it loads from anywhere.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use base64::prelude::*;
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

use crate::{root, run, stamp};

pub const BUNDLES: [&str; 3] = ["core", "script", "extra"];
const TARGET: &str = "wasm32-unknown-unknown";
/// Small functions compress better than the large ones that inlining makes.
const WASM_OPT: &str = "--zero-filled-memory --low-memory-unused --one-caller-inline-max-function-size 20 -Oz \
                        --strip-debug --strip-producers --strip-target-features";

pub fn path(bundle: &str) -> PathBuf {
    root().join(format!("static/wasm/{bundle}.js"))
}

pub fn build(bundle: &str) -> Result<()> {
    let stamp = stamp::line()?;
    // A folder of its own, because the wasm may be built by another toolchain than the rest.
    let work = root().join("target/wasm");
    let compiled = compile(bundle, &work)?;

    let mut bound = Bindgen::new().input_path(compiled).no_modules(true)?.typescript(false).generate_output()?;
    let glue = without_comments(bound.js());
    let (named, small) = (work.join(format!("{bundle}.named.wasm")), work.join(format!("{bundle}.wasm")));
    fs::write(&named, bound.wasm_mut().emit_wasm())?;
    run(Command::new("wasm-opt").arg(&named).args(WASM_OPT.split(' ')).arg("-o").arg(&small))
        .context("wasm-opt comes with binaryen")?;

    // Base64 of compressed bytes shrinks back to their size in transit; base64 of plain wasm does not.
    let packed = BASE64_STANDARD.encode(gzip(&fs::read(&small)?)?);
    let boot = without_comments(&fs::read_to_string(root().join("calc-wasm/src/boot.js"))?);
    let script = format!("{stamp}\n(() => {{\n{glue}{boot}boot(\"{bundle}\", wasm_bindgen, \"{packed}\");\n}})();\n");
    fs::create_dir_all(root().join("static/wasm"))?;
    fs::write(path(bundle), &script)?;
    println!("static/wasm/{bundle}.js: {} bytes gzipped", gzip(script.as_bytes())?.len());
    Ok(())
}

fn compile(bundle: &str, work: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    cargo.args(["rustc", "--package", "clusterbook-wasm", "--crate-type", "cdylib", "--profile", "wasm"]);
    cargo.args(["--target", TARGET]).arg("--target-dir").arg(work);
    if bundle != BUNDLES[0] {
        cargo.args(["--features", bundle]);
    }
    // Panic messages name source files, and the builder's folders have no place in a published file.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=", registry()?.display()));
    run(&mut cargo).with_context(|| format!("the build needs Rust's {TARGET} target"))?;
    Ok(work.join(TARGET).join("wasm/clusterbook_wasm.wasm"))
}

/// Drops indentation and whole-line comments, which is all the minifying that so little script needs.
fn without_comments(script: &str) -> String {
    let is_code = |line: &&str| !line.is_empty() && !["//", "/*", "*"].iter().any(|start| line.starts_with(start));
    script.lines().map(str::trim).filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// The folder that holds the sources of dependencies.
fn registry() -> Result<PathBuf> {
    let output = Command::new("cargo")
        .args(["metadata", "--format-version=1", "--filter-platform", TARGET])
        .current_dir(root())
        .output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).context("cargo metadata failed")?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == "wasm-bindgen")
        .and_then(|package| package["manifest_path"].as_str());
    manifest
        .and_then(|path| Path::new(path).ancestors().nth(2))
        .map(PathBuf::from)
        .context("wasm-bindgen is no dependency")
}
