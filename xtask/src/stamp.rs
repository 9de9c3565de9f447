//! A fingerprint of what the wasm is built from, so that a test can tell when the committed bundles are stale.

use std::fs;

use anyhow::Result;
use walkdir::WalkDir;

use crate::root;

const SOURCES: [&str; 6] = [
    "Cargo.lock",
    "calc-core/Cargo.toml",
    "calc-core/src",
    "calc-wasm/Cargo.toml",
    "calc-wasm/src",
    "xtask/src/wasm.rs",
];

/// The first line of a bundle that is up to date.
pub fn line() -> Result<String> {
    let mut checksum = flate2::Crc::new();
    for source in SOURCES {
        for entry in WalkDir::new(root().join(source)).sort_by_file_name() {
            let path = entry?.into_path();
            if path
                .extension()
                .is_some_and(|extension| ["rs", "js", "toml", "lock"].iter().any(|kind| extension == *kind))
            {
                // Git may check files out with either line ending.
                checksum.update(fs::read_to_string(path)?.replace('\r', "").as_bytes());
            }
        }
    }
    Ok(format!("// Built by `cargo xtask wasm` from sources {:08x}.", checksum.sum()))
}

#[cfg(test)]
mod tests {
    use crate::wasm::{BUNDLES, path};

    #[test]
    fn the_committed_bundles_are_built_from_these_sources() {
        for bundle in BUNDLES {
            let text = std::fs::read_to_string(path(bundle)).unwrap();
            assert_eq!(text.lines().next(), Some(&*super::line().unwrap()), "run `cargo xtask wasm`");
        }
    }
}
