//! Dependencies point one way: among the modules of a crate, and among the files and folders of each module.
//!
//! What a module's own file defines is shared by all its parts. A name that it only passes on counts for the part
//! that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::{Folder, root};

/// The folder of each crate's `lib.rs`.
const CRATES: &[&str] = &["calc-core/src", "calc-wasm/src", "generator/src", "markdown/src", "search/src"];

#[test]
fn no_modules_import_each_other() {
    let found: Vec<String> = CRATES.iter().flat_map(|source| cycles(&root().join(source))).collect();
    assert!(found.is_empty(), "these modules depend on each other:\n{}", found.join("\n"));
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let with = |two: &str| {
        let folder = Folder::with(&[
            ("lib.rs", "mod a; mod b; pub use b::one::*;"),
            ("a.rs", "pub fn a() { crate::b::Two::new(); }"),
            ("b/mod.rs", "pub mod one; mod two; pub use self::{one::One as First, two::Two}; struct Shared;"),
            ("b/one.rs", "use super::{Shared, two::{self, Two}}; pub struct One;"),
            ("b/two.rs", two),
        ]);
        cycles(folder.path())
    };
    for harmless in ["use super::Shared;", "// use super::one;", "#[cfg(test)] mod tests { use crate::a; }"] {
        assert_eq!(with(harmless), [""; 0], "{harmless}");
    }
    for two in [
        "use super::one::One;",
        "use super::First;",
        "use crate::One;",
        "use super::*; fn f(_: First) {}",
        "use crate::b; fn f() { println!(\"{}\", b::one::f()); }",
        "mod inner { use super::super::one; }",
    ] {
        assert_eq!(with(two), ["b::one -> b::two -> b::one"], "{two}");
    }
    assert_eq!(with("fn f() { crate::a::a() }"), ["a -> b -> a"]);
}

/// The segments of a path, from the crate's root once it is resolved.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    /// The items that it defines.
    items: BTreeSet<String>,
    /// What `use` brings in, by the name that it has here.
    imports: BTreeMap<String, Name>,
    globs: Vec<Name>,
    /// Every path in its text.
    mentions: Vec<Name>,
}

#[derive(Default)]
struct Crate(BTreeMap<Name, Module>);

impl Crate {
    fn read_file(&mut self, folder: &Path, name: &[String]) {
        let stem = folder.join(name.join("/"));
        let files = [stem.with_extension("rs"), stem.join("mod.rs"), stem.join("lib.rs")];
        let text = files.iter().find_map(|file| std::fs::read_to_string(file).ok());
        self.0.entry(name.to_vec()).or_default();
        self.read(folder, name, text.unwrap_or_else(|| panic!("no file for {}", stem.display())).parse().unwrap());
    }

    fn read(&mut self, folder: &Path, name: &[String], tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let word = |at: usize| tokens.get(at).map(ToString::to_string).unwrap_or_default();
        let is_word = |at: usize| matches!(tokens.get(at), Some(TokenTree::Ident(_)));
        let (mut at, mut is_test) = (0, false);
        while at < tokens.len() {
            let module = self.0.entry(name.to_vec()).or_default();
            match &tokens[at] {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket && at > 0 && word(at - 1) == "#" => {
                    is_test |= group.stream().to_string().replace(' ', "") == "cfg(test)";
                }
                TokenTree::Group(group) => {
                    is_test &= group.delimiter() != Delimiter::Brace;
                    self.read(folder, name, group.stream());
                }
                TokenTree::Ident(keyword) if keyword == "mod" => {
                    let child = [name, &[word(at + 1)]].concat();
                    match &tokens[at + 2] {
                        _ if std::mem::take(&mut is_test) => {}
                        TokenTree::Group(body) => self.read(folder, &child, body.stream()),
                        _ => self.read_file(folder, &child),
                    }
                    at += 2;
                }
                TokenTree::Ident(keyword) if keyword == "use" && word(at + 1) != "<" => {
                    let end = (at..tokens.len()).find(|&end| word(end) == ";").unwrap();
                    module.import(Vec::new(), &tokens[at + 1..end]);
                    (at, is_test) = (end, false);
                }
                TokenTree::Ident(first) => {
                    if ["const", "enum", "fn", "static", "struct", "trait", "type"].iter().any(|kind| first == kind) {
                        module.items.insert(word(at + 1));
                    }
                    let mut path = vec![first.to_string()];
                    while word(at + 1) == ":" && word(at + 2) == ":" && is_word(at + 3) {
                        at += 3;
                        path.push(word(at));
                    }
                    // A lone word in lower case may be a variable or a field.
                    if path.len() > 1 || path[0].starts_with(char::is_uppercase) {
                        module.mentions.push(path);
                    }
                }
                _ => {}
            }
            at += 1;
        }
    }

    /// The module that a path, as written in `from`, names or finds its item in. `None` if it is not in this crate.
    fn resolve(&self, from: &[String], path: &[String], depth: usize) -> Option<Name> {
        let Some((first, rest)) = path.split_first() else { return Some(from.to_vec()) };
        let (module, depth) = (self.0.get(from)?, depth.checked_sub(1)?);
        let child = [from, std::slice::from_ref(first)].concat();
        match first.as_str() {
            "crate" => self.resolve(&[], rest, depth),
            "self" => self.resolve(from, rest, depth),
            "super" => self.resolve(from.split_last()?.1, rest, depth),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest, depth).or(Some(child)),
            _ if module.items.contains(first) => Some(from.to_vec()),
            _ => match module.imports.get(first) {
                Some(import) if import[0] == *first => None,
                Some(import) => self.resolve(from, &[import, rest].concat(), depth),
                None => module
                    .globs
                    .iter()
                    .filter(|glob| glob[0] != *first)
                    .find_map(|glob| self.resolve(&self.resolve(from, glob, depth)?, path, depth.min(4))),
            },
        }
    }
}

impl Module {
    /// Reads what follows `use`, or one part of a list in braces.
    fn import(&mut self, mut path: Name, tokens: &[TokenTree]) {
        let mut alias = None;
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(list) => {
                    let list: Vec<TokenTree> = list.stream().into_iter().collect();
                    let parts = list.split(|token| token.to_string() == ",").filter(|part| !part.is_empty());
                    return parts.for_each(|part| self.import(path.clone(), part));
                }
                TokenTree::Punct(star) if star.as_char() == '*' => {
                    self.mentions.push(path.clone());
                    return self.globs.push(path);
                }
                TokenTree::Ident(word) if word == "as" => {
                    alias = Some(tokens[at + 1].to_string());
                    break;
                }
                TokenTree::Ident(word) if word != "self" || path.is_empty() => path.push(word.to_string()),
                _ => {}
            }
        }
        self.imports.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path.clone());
        self.mentions.push(path);
    }
}

/// Each ring of sibling modules, as `a -> b -> a`.
fn cycles(folder: &Path) -> Vec<String> {
    const MAX_STEPS: usize = 16;
    let mut modules = Crate::default();
    modules.read_file(folder, &[]);
    let mut uses = BTreeMap::<String, BTreeSet<String>>::new();
    for (from, module) in &modules.0 {
        for to in module.mentions.iter().filter_map(|path| modules.resolve(from, path, MAX_STEPS)) {
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                uses.entry(from[..=fork].join("::")).or_default().insert(to[..=fork].join("::"));
            }
        }
    }
    assert!(!uses.is_empty(), "no imports were read in {}", folder.display());
    uses.keys().filter_map(|start| shortest_ring(&uses, start)).collect()
}

/// The shortest way back to `start` through modules that sort after it, so that each ring is named once.
fn shortest_ring(uses: &BTreeMap<String, BTreeSet<String>>, start: &str) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut ways = std::collections::VecDeque::from([(start, start.to_owned())]);
    while let Some((last, way)) = ways.pop_front() {
        for next in uses.get(last).into_iter().flatten().filter(|next| next.as_str() >= start && seen.insert(*next)) {
            let way = format!("{way} -> {next}");
            if next == start {
                return Some(way);
            }
            ways.push_back((next, way));
        }
    }
    None
}
