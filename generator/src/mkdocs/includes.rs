//! Text from other files: `{% include-markdown "a.md" %}` and `{% include "a.sh" %}`, or `{!a.md!}`.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use clusterbook_markdown as md;
use regex_lite::Regex;

use super::Rewrite;
use super::patterns::{Pattern, is_glob};
use crate::diagnostic::Diagnostic;
use crate::paths;
use crate::yaml::Node;

/// A file's name or `key=value`.
static ARGUMENT: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?:([\w-]+)=)?(?:"((?:\\"|[^"])*)"|'((?:\\'|[^'])*)'|(\S+))"#).ok());

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Syntaxes {
    pub tagged: Option<Tags>,
    /// The folder from which `{!file!}` is read.
    pub exclaimed: Option<String>,
    /// Whether the macros plugin runs afterwards, with an `include` of its own.
    pub precedes_jinja: bool,
}

/// The options of the include-markdown plugin.
#[derive(Debug, Clone, PartialEq)]
pub struct Tags {
    opening: String,
    closing: String,
    defaults: Vec<(String, String)>,
}

impl Tags {
    pub fn new(options: &Node) -> Self {
        let text = |key, default: &str| options.get(key).and_then(Node::as_str).unwrap_or(default).to_owned();
        let defaults = options
            .entries()
            .iter()
            .filter_map(|(key, value)| Some((key.replace('_', "-"), value.as_str()?.to_owned())));
        Self { opening: text("opening_tag", "{%"), closing: text("closing_tag", "%}"), defaults: defaults.collect() }
    }

    /// The first directive that starts at `from` or later.
    fn find(&self, text: &str, from: usize) -> Option<Directive> {
        let (start, is_markdown, inside) = text[from..].match_indices(&self.opening).find_map(|(at, opening)| {
            let rest = text[from + at + opening.len()..].trim_start().strip_prefix("include")?;
            let inside = rest.trim_start_matches("-markdown");
            inside.starts_with(char::is_whitespace).then_some((from + at, inside.len() < rest.len(), inside))
        })?;
        let length = inside.find(&self.closing)?;
        let written = ARGUMENT.iter().flat_map(|regex| regex.captures_iter(&inside[..length])).filter_map(|found| {
            let value = (2..=4).find_map(|group| found.get(group))?.as_str();
            let value = value.replace("\\\"", "\"").replace("\\'", "'").replace("\\n", "\n");
            Some((found.get(1).map_or("", |key| key.as_str()).to_owned(), value))
        });
        let arguments = written.chain(self.defaults.iter().cloned()).collect();
        Some(Directive {
            range: start..text.len() - inside.len() + length + self.closing.len(),
            is_markdown,
            may_be_jinja: false,
            arguments,
        })
    }
}

struct Directive {
    range: Range<usize>,
    is_markdown: bool,
    /// Whether it is left to Jinja if its file is missing: Jinja's own `include` looks in another folder.
    may_be_jinja: bool,
    /// The file's name has an empty key.
    arguments: Vec<(String, String)>,
}

impl Directive {
    /// The first `{!file!}` that starts at `from` or later.
    fn exclaimed(text: &str, from: usize, folder: &str) -> Option<Self> {
        text[from..].match_indices("{!").find_map(|(at, _)| {
            let rest = &text[from + at + 2..];
            let length = rest.find(['!', '{', '\n']).filter(|&length| rest[length..].starts_with("!}"))?;
            let arguments =
                vec![(String::new(), rest[..length].trim().to_owned()), ("folder".to_owned(), folder.to_owned())];
            Some(Self { range: from + at..from + at + length + 4, is_markdown: false, may_be_jinja: false, arguments })
        })
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.arguments.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    fn is_on(&self, key: &str, default: bool) -> bool {
        self.get(key).map_or(default, |value| value.eq_ignore_ascii_case("true"))
    }
}

/// What one page has included so far.
#[derive(Default)]
struct Spent {
    files: usize,
    bytes: usize,
}

impl Rewrite<'_> {
    /// `path` is that of the text's file in the site.
    pub(super) fn include_files(&mut self, syntaxes: &Syntaxes, mut text: md::Text, path: &str) -> md::Text {
        let finish = |directive: Directive| Directive {
            may_be_jinja: syntaxes.precedes_jinja && !directive.is_markdown,
            ..directive
        };
        if let Some(tags) = &syntaxes.tagged {
            let find = |text: &str, from| tags.find(text, from).map(finish);
            text = self.replace_all(&text, path, &find, 0, &mut Spent::default());
        }
        if let Some(folder) = &syntaxes.exclaimed {
            let find = |text: &str, from| Directive::exclaimed(text, from, folder).map(finish);
            text = self.replace_all(&text, path, &find, 0, &mut Spent::default());
        }
        text
    }

    fn replace_all(
        &mut self,
        text: &md::Text,
        path: &str,
        find: &dyn Fn(&str, usize) -> Option<Directive>,
        depth: usize,
        spent: &mut Spent,
    ) -> md::Text {
        let (source, mut whole, mut copied, mut searched) = (text.as_str(), md::Text::default(), 0, 0);
        while let Some(directive) = find(source, searched).filter(|_| spent.files <= md::MAX_INCLUDES) {
            searched = directive.range.end;
            spent.files += 1;
            let origin = text.span(directive.range.clone());
            let files = match self.files_named(&directive, path) {
                Ok(files) => files,
                Err(_) if directive.may_be_jinja => continue,
                Err(cause) => {
                    let message = format!("cannot include `{}`: {cause}", directive.get("").unwrap_or_default());
                    self.report(Diagnostic::warning("snippet", message), origin);
                    Vec::new()
                }
            };
            whole.push_from(text, copied..directive.range.start);
            copied = directive.range.end;
            let before = source[..directive.range.start].rsplit('\n').next().unwrap_or_default();
            let keeps_indent = directive.is_on("preserve-includer-indent", true);
            let indent = " ".repeat(if keeps_indent && before.len() < 80 { before.len() } else { 0 });
            for (file_path, file) in files {
                let included = md::Text::in_file(file, &self.sources[file].text, 0);
                spent.bytes += included.as_str().len() + included.as_str().matches('\n').count() * indent.len();
                if depth >= md::MAX_INCLUDE_DEPTH
                    || spent.files > md::MAX_INCLUDES
                    || spent.bytes > md::MAX_INCLUDED_BYTES
                {
                    self.report(Diagnostic::error("limit", md::include_limits()), origin);
                    spent.files = usize::MAX / 2;
                    break;
                }
                let mut included = between_markers(&included, &directive);
                if directive.is_on("recursive", true) {
                    included = self.replace_all(&included, &file_path, find, depth + 1, spent);
                }
                if directive.is_markdown {
                    included = self.moved(&included, &directive, &file_path, path);
                }
                append_indented(&mut whole, &included, &directive, &indent);
            }
        }
        whole.push_from(text, copied..source.len());
        whole
    }

    /// The path and number of each file that a directive names.
    fn files_named(&mut self, directive: &Directive, includer: &str) -> Result<Vec<(String, usize)>, String> {
        let name = directive.get("").ok_or("it names no file")?;
        if paths::is_external(name) {
            return Err("a build fetches nothing, so keep a copy in the site".to_owned());
        }
        let is_relative = name.starts_with("./") || name.starts_with("../");
        let from = match directive.get("folder") {
            None if is_relative => includer.to_owned(),
            folder => format!("{}/", folder.unwrap_or(&self.settings.content_dir)),
        };
        let path = paths::resolve(&from, name).filter(|_| !name.starts_with('/')).ok_or("it is outside the site")?;
        let mut paths = vec![path.clone()];
        if is_glob(&path) {
            let (folder, pattern) = (paths::folder(path.split('*').next().unwrap_or_default()), Pattern::glob(&path));
            let files = self.disk.files(folder, &mut Vec::new()).into_iter().map(|(path, _)| format!("{folder}{path}"));
            paths = files.filter(|path| pattern.matches(path) && path != includer).collect();
        }
        let read = paths.into_iter().map(|path| {
            let source = self.disk.read(&path);
            self.includes.push((path.clone(), source.as_ref().ok().map(Arc::clone)));
            self.sources.push(source.map_err(|problem| problem.message)?);
            Ok((path, self.sources.len() - 1))
        });
        read.collect()
    }

    /// Markdown with its links and headings changed to suit the file that includes it.
    fn moved(&self, text: &md::Text, directive: &Directive, from: &str, to: &str) -> md::Text {
        let source = text.as_str();
        let document = md::render(&md::Text::new(source, 0), &self.settings.markdown, &mut ());
        let addresses = source.match_indices("]: ").map(|(at, mark)| at + mark.len());
        let defined: HashMap<&str, usize> =
            addresses.filter_map(|at| Some((source[at..].split([' ', '\n']).next()?, at))).collect();
        let links =
            document.links.iter().filter(|_| directive.is_on("rewrite-relative-urls", true)).filter_map(|link| {
                // A link by label has its address elsewhere.
                let start = match source.get(link.span.range()) == Some(&link.url) {
                    true => link.span.start,
                    false => *defined.get(link.url.as_str())?,
                };
                let path =
                    link.url.split(['#', '?']).next().filter(|path| !path.is_empty() && !path.starts_with('/'))?;
                let target = paths::resolve(from, &paths::decode(path)).filter(|_| !paths::is_external(path))?;
                Some((start..start + path.len(), paths::relative(to, &target)))
            });
        let offset: isize = directive.get("heading-offset").and_then(|offset| offset.parse().ok()).unwrap_or(0);
        let headings = document.headings.iter().filter_map(|heading| {
            let hashes = source.get(heading.span.range())?.bytes().take_while(|&byte| byte == b'#').count();
            let level = hashes.saturating_add_signed(offset).clamp(1, 6);
            (hashes > 0).then(|| (heading.span.start..heading.span.start + hashes, "#".repeat(level)))
        });
        let mut changes: Vec<(Range<usize>, String)> = links.chain(headings).collect();
        changes.sort_by_key(|(range, _)| range.start);
        let (mut moved, mut copied) = (md::Text::default(), 0);
        for (range, new) in changes {
            if range.start >= copied {
                moved.push_from(text, copied..range.start);
                moved.push_generated(&new, text.span(range.clone()));
                copied = range.end;
            }
        }
        moved.push_from(text, copied..source.len());
        moved
    }
}

/// Each part from a `start` marker to an `end` marker.
fn between_markers(text: &md::Text, directive: &Directive) -> md::Text {
    let [start, end] = ["start", "end"].map(|key| directive.get(key).filter(|marker| !marker.is_empty()));
    let (source, mut parts) = (text.as_str(), md::Text::default());
    let after_start = |from: usize| Some(from + source[from..].find(start?)? + start?.len());
    let mut next = if start.is_some() { after_start(0) } else { Some(0) };
    while let Some(from) = next {
        let to = end.and_then(|end| source[from..].find(end)).map_or(source.len(), |length| from + length);
        parts.push_from(text, from..to);
        next = after_start(to);
    }
    parts
}

fn append_indented(whole: &mut md::Text, text: &md::Text, directive: &Directive, indent: &str) {
    let source =
        if directive.is_on("trailing-newlines", true) { text.as_str() } else { text.as_str().trim_end_matches('\n') };
    let spaces = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = source.lines().filter(|line| !line.trim().is_empty()).map(spaces).min();
    let margin = margin.filter(|_| directive.is_on("dedent", false)).unwrap_or(0);
    let mut at = 0;
    for line in source.split_inclusive('\n') {
        whole.push_generated(if at > 0 { indent } else { "" }, text.span(at..at));
        whole.push_from(text, at + margin.min(spaces(line))..at + line.len());
        at += line.len();
    }
}
