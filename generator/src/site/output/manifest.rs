//! The list of what earlier builds wrote, which is all that a later one may replace or remove.
//!
//! It has a path on each line, and then one line of checksums, which tell a file as it was written from one that
//! somebody has changed or put in its place since.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use crate::site::files::Content;

pub const FILE_NAME: &str = ".clusterbook-files";
/// No path of a site starts with a slash, so a release that knows no checksums passes over this line.
const CHECKSUMS: &str = "/checksums";

#[derive(Clone, Default)]
pub struct Manifest {
    pub paths: BTreeSet<String>,
    /// `None` in the list of a release that kept none.
    checksums: Option<BTreeSet<u32>>,
}

impl Manifest {
    pub fn read(out: &Path) -> Self {
        let text = fs::read_to_string(out.join(FILE_NAME)).unwrap_or_default();
        let stays_inside = |path: &&str| {
            !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
        };
        let checksums = text.lines().find_map(|line| line.strip_prefix(CHECKSUMS));
        Self {
            paths: text.lines().filter(stays_inside).map(str::to_owned).collect(),
            checksums: checksums.map(|line| line.split(' ').flat_map(|sum| u32::from_str_radix(sum, 16)).collect()),
        }
    }

    pub fn insert(&mut self, path: &str, checksum: u32) {
        self.paths.insert(path.to_owned());
        self.checksums.get_or_insert_default().insert(checksum);
    }

    /// The checksum of the file at `path` in `out`, if it is as a build wrote it.
    pub fn written(&self, out: &Path, path: &str) -> Option<u32> {
        let file = out.join(path);
        let size = self.paths.contains(path).then(|| fs::metadata(&file).ok())??.len();
        let is_known = |sum: &u32| self.checksums.as_ref().is_none_or(|known| known.contains(sum));
        let by_content = || fs::read(&file).ok().map(|bytes| checksum(path, &bytes));
        Some(checksum(path, &size.to_le_bytes())).filter(is_known).or_else(|| by_content().filter(is_known))
    }

    pub fn text(&self) -> String {
        let mut text: String = self.paths.iter().flat_map(|path| [path, "\n"]).collect();
        text.push_str(CHECKSUMS);
        text.extend(self.checksums.iter().flatten().map(|sum| format!(" {sum:x}")));
        text + "\n"
    }
}

/// A download is known by its size, so that a build need not read it.
pub fn checksum_of(path: &str, content: &Content) -> u32 {
    match content {
        Content::Bytes(bytes) => checksum(path, bytes),
        Content::CopyOf(source) => checksum(path, &fs::metadata(source).map_or(0, |file| file.len()).to_le_bytes()),
    }
}

fn checksum(path: &str, bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(path.as_bytes());
    crc.update(bytes);
    crc.sum()
}
