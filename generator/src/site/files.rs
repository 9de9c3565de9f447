//! The built site, before it reaches a disk or a browser.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::PathBuf;

use bytes::Bytes;

/// Site paths in order, each with its content.
#[derive(Debug, Clone, Default)]
pub struct Files(BTreeMap<String, Content>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Bytes(Bytes),
    /// An image or download, which need not pass through memory.
    CopyOf(PathBuf),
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

    /// The names of the files directly in `folder`, which is empty or ends with a slash.
    pub fn names_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let from_folder = self.0.range::<str, _>((Bound::Included(folder), Bound::Unbounded));
        from_folder.map_while(move |(path, _)| path.strip_prefix(folder)).filter(|name| !name.contains('/'))
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Content)> {
        self.0.iter().map(|(path, content)| (path.as_str(), content))
    }
}
