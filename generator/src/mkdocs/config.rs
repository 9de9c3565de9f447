//! `mkdocs.yml` as one tree: with the files that it inherits, and with `!ENV` looked up.

use clusterbook_core::text::nearest;

use crate::diagnostic::Diagnostic;
use crate::disk::Disk;
use crate::paths;
use crate::yaml::{self, Node, Value};

const MAX_INHERITED: usize = 16;
const KEYS: &str = "site_name site_url site_description site_author site_dir docs_dir nav exclude_docs draft_docs \
    not_in_nav theme copyright google_analytics dev_addr use_directory_urls repo_url repo_name edit_uri \
    edit_uri_template extra_css extra_javascript extra_templates markdown_extensions mdx_configs strict remote_branch \
    remote_name extra plugins hooks watch validation";

pub struct Config<'a> {
    pub disk: &'a Disk,
    pub root: Node,
    /// The folder of the file in the site, with its slash.
    pub folder: &'a str,
    pub is_strict: bool,
    /// Each other file that has been looked for.
    pub inputs: Vec<String>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Config<'a> {
    pub fn read(disk: &'a Disk, name: &'a str, diagnostics: &'a mut Vec<Diagnostic>) -> Option<Self> {
        let mut config = Self {
            disk,
            root: Node::default(),
            folder: paths::folder(name),
            is_strict: false,
            inputs: Vec::new(),
            diagnostics,
        };
        let root = config.with_inherited(name, 0).map_err(|problem| config.diagnostics.push(problem)).ok()?;
        config.is_strict = config.flag(&root, "strict").unwrap_or(false);
        for (key, node) in root.entries().iter().filter(|(key, _)| KEYS.split(' ').all(|known| known != key)) {
            // Other keys are for a theme or hold anchors, so only a likely slip is reported.
            if let Some(meant) = nearest(key, &KEYS.split(' ').collect::<Vec<_>>()) {
                let new = if config.is_strict { Diagnostic::error } else { Diagnostic::warning };
                let unknown = new("unknown-key", format!("MkDocs has no setting `{key}`"));
                config.warn(node, unknown.hint(format!("did you mean `{meant}`?")));
            }
        }
        Some(Self { root, ..config })
    }

    fn with_inherited(&mut self, path: &str, depth: usize) -> Result<Node, Diagnostic> {
        let mut own = self.yaml(path)?;
        if !matches!(own.value, Value::Map(_)) {
            let problem = Diagnostic::error("mkdocs", format!("{} holds no settings", self.disk.name(path)));
            return Err(own.blame(problem.hint("start it with `site_name: …`")));
        }
        look_up_environment(&mut own);
        let Some(node) = own.get("INHERIT") else { return Ok(own) };
        let parent =
            node.as_str().filter(|parent| !parent.starts_with('/')).and_then(|parent| paths::resolve(path, parent));
        let parent = parent
            .ok_or_else(|| node.blame(Diagnostic::error("outside-site", "`INHERIT` must name a file in the site")))?;
        if depth >= MAX_INHERITED {
            let message = format!("`INHERIT` goes in a circle, or more than {MAX_INHERITED} files deep");
            return Err(node.blame(Diagnostic::error("limit", message)));
        }
        let placed = |problem: Diagnostic| if problem.location.is_some() { problem } else { node.blame(problem) };
        Ok(merged(self.with_inherited(&parent, depth + 1).map_err(placed)?, own))
    }

    pub fn yaml(&mut self, path: &str) -> Result<Node, Diagnostic> {
        self.inputs.push(path.to_owned());
        let source = self.disk.read(path)?;
        let is_name = |line: &str| line.trim_start().bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let is_key = |at: usize| source.text[..at].rsplit('\n').next().is_some_and(is_name);
        if let Some(at) = source.text.find(":\u{a0}").filter(|&at| is_key(at)) {
            let problem = Diagnostic::error("yaml", "a no-break space follows this key").at(&source, at + 1..at + 3);
            return Err(problem.hint("type an ordinary space"));
        }
        yaml::parse(&source, 0..source.text.len())
    }

    /// The path in the site of a folder that the file names, unless it leads elsewhere.
    pub fn beside_file(&self, typed: &str) -> Option<String> {
        inside_site(&format!("{}{typed}", self.folder)).filter(|_| !typed.starts_with('/'))
    }

    pub fn warn(&mut self, node: &Node, diagnostic: Diagnostic) {
        self.diagnostics.push(node.blame(diagnostic));
    }

    /// Names something that MkDocs would do and we do not.
    pub fn lacks(&mut self, node: &Node, what: &str, consequence: &str) {
        self.warn(
            node,
            Diagnostic::unsupported("unsupported-setting", format!("{what} is not supported")).hint(consequence),
        );
    }

    /// The text of a key, unless it is absent or empty.
    pub fn text(&mut self, map: &Node, key: &str) -> Option<String> {
        let text = self.typed(map, key, "text", |node| node.as_str().map(str::to_owned))?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn flag(&mut self, map: &Node, key: &str) -> Option<bool> {
        self.typed(map, key, "true or false", Node::as_bool)
    }

    fn typed<T>(&mut self, map: &Node, key: &str, expected: &str, read: impl Fn(&Node) -> Option<T>) -> Option<T> {
        let node = map.get(key).filter(|node| !matches!(node.value, Value::Null))?;
        read(node).or_else(|| {
            self.warn(node, Diagnostic::error("mkdocs", format!("`{key}` must be {expected}")));
            None
        })
    }
}

/// Maps are joined key by key. Anything else is replaced.
fn merged(parent: Node, mut own: Node) -> Node {
    if let (Value::Map(mut entries), Value::Map(own_entries)) = (parent.value, &mut own.value) {
        for (key, value) in own_entries.drain(..) {
            match entries.iter_mut().find(|(other, _)| *other == key) {
                Some((_, old)) => *old = merged(std::mem::take(old), value),
                None => entries.push((key, value)),
            }
        }
        *own_entries = entries;
    }
    own
}

/// `!ENV NAME`, or `!ENV [NAME, OTHER, default]`.
fn look_up_environment(node: &mut Node) {
    if node.tag.as_deref() == Some("ENV") {
        let (names, default) = match node.one_or_many() {
            [names @ .., default] if !names.is_empty() => (names, default.value.clone()),
            names => (names, Value::Null),
        };
        let found = names.iter().find_map(|name| std::env::var(name.as_str()?).ok());
        node.value = found.map_or(default, |text| Value::Scalar(text, true));
    }
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(look_up_environment),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| look_up_environment(value)),
        _ => {}
    }
}

/// Plugins or extensions with their options, from a map or from a list of names and maps.
pub fn named(list: Option<&Node>) -> Vec<(&str, &Node)> {
    let entries = list.map_or(&[][..], Node::one_or_many).iter().flat_map(|item| {
        let with_options = item.entries().iter().map(|(name, options)| (name.as_str(), options));
        item.as_str().map(|name| (name, item)).into_iter().chain(with_options)
    });
    entries.collect()
}

pub fn variables(map: &Node) -> serde_json::Map<String, serde_json::Value> {
    map.entries().iter().map(|(key, value)| (key.clone(), value.to_json())).collect()
}

/// A path from the site's folder, with no slash at its end, unless it leads elsewhere.
pub fn inside_site(typed: &str) -> Option<String> {
    let path = paths::resolve("", typed).filter(|_| !typed.starts_with('/'))?;
    Some(if path.is_empty() { "." } else { path.trim_end_matches('/') }.to_owned())
}
