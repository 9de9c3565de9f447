//! The globs and regular expressions with which a site picks files.

use regex_lite::Regex;

use super::config::Config;
use crate::diagnostic::Diagnostic;
use crate::paths;
use crate::yaml::Node;

#[derive(Debug, Clone)]
pub enum Pattern {
    /// `*` stays within a folder, and `**` does not.
    Glob(glob::Pattern),
    /// `*` takes slashes too.
    Wildcard(glob::Pattern),
    Regex(Regex),
}

impl Pattern {
    pub fn glob(text: &str) -> Self {
        Self::Glob(lenient(text))
    }

    pub fn regex(config: &mut Config, node: &Node, text: &str) -> Option<Self> {
        let refuse = |cause| Diagnostic::error("mkdocs", format!("cannot read the regular expression: {cause}"));
        Regex::new(text).map(Self::Regex).map_err(|cause| config.warn(node, refuse(cause))).ok()
    }

    pub fn matches(&self, path: &str) -> bool {
        match self {
            Self::Glob(glob) => glob.matches_with(
                path,
                glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() },
            ),
            Self::Wildcard(glob) => glob.matches(path),
            Self::Regex(regex) => regex.is_match(path),
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Glob(a), Self::Glob(b)) | (Self::Wildcard(a), Self::Wildcard(b)) => a == b,
            (Self::Regex(a), Self::Regex(b)) => a.as_str() == b.as_str(),
            _ => false,
        }
    }
}

/// Python takes `a**` for `a*`, and an unclosed `[` for itself.
fn lenient(text: &str) -> glob::Pattern {
    let attempts = [text.to_owned(), text.replace("**", "*"), glob::Pattern::escape(text)];
    attempts.iter().find_map(|text| glob::Pattern::new(text).ok()).unwrap_or_default()
}

#[derive(Debug, Clone, PartialEq)]
struct Rule {
    pattern: Pattern,
    /// Whether it picks a file, and does not spare it.
    picks: bool,
    /// Whether it stands for what a folder holds.
    is_for_folder: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules(Vec<Rule>);

impl Rules {
    pub fn gitignore(lines: &str) -> Self {
        let mut rules = Vec::new();
        for line in lines.lines().map(|line| line.split(" #").next().unwrap_or(line).trim()) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (picks, line) = line.strip_prefix('!').map_or((true, line), |rest| (false, rest));
            let name = line.trim_end_matches('/').replace('\\', "").replace("[^", "[!");
            let glob = if name.contains('/') { name.trim_start_matches('/').to_owned() } else { format!("**/{name}") };
            let rule = |glob: &str, is_for_folder| Rule { pattern: Pattern::glob(glob), picks, is_for_folder };
            rules.push(rule(&format!("{glob}/**"), true));
            rules.extend((!line.ends_with('/')).then(|| rule(&glob, false)));
        }
        Self(rules)
    }

    pub fn of_exclude_plugin(config: &mut Config, options: &Node) -> Self {
        let texts = |key| {
            options.get(key).map_or(&[][..], Node::one_or_many).iter().filter_map(|node| Some((node, node.as_str()?)))
        };
        let globs = texts("glob").map(|(_, text)| Pattern::Wildcard(lenient(text)));
        let regexes = texts("regex").filter_map(|(node, text)| Pattern::regex(config, node, &format!("^(?:{text})")));
        Self(globs.chain(regexes).map(|pattern| Rule { pattern, picks: true, is_for_folder: false }).collect())
    }

    /// The last rule that matches the file itself decides, or else the last that matches a folder above it.
    /// That is how MkDocs reads them, with pathspec's `GitIgnoreSpec`.
    pub fn matches(&self, path: &str) -> bool {
        let last = self.0.iter().filter(|rule| rule.pattern.matches(path)).max_by_key(|rule| !rule.is_for_folder);
        last.is_some_and(|rule| rule.picks)
    }
}

/// Whether text is a glob and not just a path.
pub fn is_glob(text: &str) -> bool {
    text.contains('*') && !paths::is_external(text)
}
