//! The built site, before it reaches a disk or a browser.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bytes::Bytes;

use super::nearby;
use crate::paths;

/// Site paths in order, each with its content.
#[derive(Debug, Clone, Default)]
pub struct Files(BTreeMap<String, Content>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Bytes(Bytes),
    /// An image or download, which need not pass through memory.
    CopyOf(PathBuf),
}

impl Content {
    pub fn in_memory(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::CopyOf(_) => None,
        }
    }
}

impl Files {
    pub fn insert(&mut self, path: impl Into<String>, bytes: impl Into<Bytes>) {
        self.insert_content(path, Content::Bytes(bytes.into()));
    }

    pub fn insert_content(&mut self, path: impl Into<String>, content: Content) {
        self.0.insert(path.into(), content);
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|path, _| keeps(path));
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn get(&self, path: &str) -> Option<&Content> {
        self.0.get(path)
    }

    /// The names of the files that are in the same folder as `path`, and sort near it.
    pub fn names_near<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let folder = paths::folder(path);
        let inside = nearby::keys(&self.0, path).filter_map(move |other| other.strip_prefix(folder));
        inside.filter(|name| paths::folder(name).is_empty())
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Content)> {
        self.0.iter().map(|(path, content)| (path.as_str(), content))
    }
}
