//! The globs and regular expressions with which a site picks files.

use regex_lite::Regex;

use super::config::Config;
use crate::diagnostic::Diagnostic;
use crate::site::paths;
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

/// Patterns, each with whether it picks a file or spares it. The last to match decides.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules(Vec<(Pattern, bool)>);

impl Rules {
    pub fn gitignore(lines: &str) -> Self {
        let mut rules = Vec::new();
        for line in lines.lines().map(|line| line.split(" #").next().unwrap_or(line).trim()) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let (picks, line) = line.strip_prefix('!').map_or((true, line), |rest| (false, rest));
            let name = line.trim_end_matches('/');
            let glob = if name.contains('/') { name.trim_start_matches('/').to_owned() } else { format!("**/{name}") };
            rules.push((Pattern::glob(&format!("{glob}/**")), picks));
            rules.extend((!line.ends_with('/')).then(|| (Pattern::glob(&glob), picks)));
        }
        Self(rules)
    }

    pub fn of_exclude_plugin(config: &mut Config, options: &Node) -> Self {
        let texts = |key| {
            options.get(key).map_or(&[][..], Node::one_or_many).iter().filter_map(|node| Some((node, node.as_str()?)))
        };
        let globs = texts("glob").map(|(_, text)| Pattern::Wildcard(lenient(text)));
        let regexes = texts("regex").filter_map(|(node, text)| Pattern::regex(config, node, &format!("^(?:{text})")));
        Self(globs.chain(regexes).map(|pattern| (pattern, true)).collect())
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.iter().rev().find(|(pattern, _)| pattern.matches(path)).is_some_and(|&(_, picks)| picks)
    }
}

/// Whether text is a glob and not just a path.
pub fn is_glob(text: &str) -> bool {
    text.contains('*') && !paths::is_external(text)
}
