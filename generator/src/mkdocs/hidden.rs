//! The pages that MkDocs would not publish as they are: a blog's drafts, and those that `encryptcontent` guards.
//!
//! Where it is unclear whether a page is one of them, it is taken to be.

use std::collections::{BTreeSet, HashMap};

use super::blog;
use super::config::{Config, inside_site};
use crate::diagnostic::Diagnostic;
use crate::opening;
use crate::yaml::{self, Node, Value};

/// The keys with which a page asks `encryptcontent` for a password.
const PASSWORD_KEYS: [&str; 3] = ["password", "level", "use_secret"];

/// What a page or a `.meta.yml` says of the keys that can hide it.
#[derive(Clone, Default)]
struct Said {
    draft: Option<bool>,
    /// `Some(false)` for an empty password, which opens one page of a guarded site.
    guarded: Option<bool>,
    created: Option<jiff::civil::Date>,
}

impl Said {
    /// `node` is the text as YAML, if it is that.
    fn read(text: &str, node: Option<&Node>) -> Self {
        let lines = opening::settings(text).0;
        let line = |key: &str| lines.iter().find(|line| line.is(key));
        let value = |key: &str| node?.get(key);
        let is_open = value("password").is_some_and(|password| password.as_str() == Some(""));
        let asks = |key: &&str| (value(key).is_some() || line(key).is_some()) && !(is_open && *key == "password");
        let date = value("date").and_then(|date| date.get("created").unwrap_or(date).as_str());
        Self {
            draft: match value("draft") {
                Some(draft) => Some(draft.as_bool() != Some(false)),
                None => line("draft").map(|line| !line.value.eq_ignore_ascii_case("false")),
            },
            guarded: if PASSWORD_KEYS.iter().any(asks) { Some(true) } else { is_open.then_some(false) },
            created: date.and_then(|date| date.get(..10)?.parse().ok()),
        }
    }

    fn or(self, other: &Self) -> Self {
        Self { draft: self.draft.or(other.draft), guarded: self.guarded.or(other.guarded), ..self }
    }
}

/// The paths of those pages, from `docs`.
pub fn find(
    config: &mut Config,
    docs: &str,
    plugins: &[(&str, &Node)],
    pages: impl FnOnce() -> Vec<String>,
) -> BTreeSet<String> {
    let options = |wanted| plugins.iter().filter(move |(name, _)| *name == wanted).map(|(_, options)| *options);
    let is_on = |options: &Node, key| options.get(key).and_then(Node::as_bool) == Some(true);
    let blogs: Vec<_> = options("blog").filter(|blog| !is_on(blog, "draft")).collect();
    let guard = options("encryptcontent").next();
    if blogs.is_empty() && guard.is_none() {
        return BTreeSet::new();
    }
    let guards_all = guard.is_some_and(|options| has_global_password(config, options));
    let meta_file =
        options("meta").next().map(|meta| meta.get("meta_file").and_then(Node::as_str).unwrap_or(".meta.yml"));
    let today = jiff::ZonedDateTime::now().date();

    let (mut folders, mut hidden) = (HashMap::new(), BTreeSet::new());
    for path in pages() {
        let Ok(source) = config.disk.read(&format!("{docs}/{path}")) else { continue };
        let start = source.text.len() - source.text.trim_start().len();
        let end = source.text[start..].strip_prefix("---").and_then(|rest| rest.find("\n---").or(rest.find("\n...")));
        let front = end.and_then(|end| yaml::parse(&source, start..start + "---".len() + end).ok());
        let mut said = Said::read(&source.text, front.as_ref());
        let ends = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        for file in ends.filter_map(|end| Some(format!("{docs}/{}{}", &path[..end], meta_file?))) {
            said = said.or(folders.entry(file).or_insert_with_key(|file| defaults(config, file)));
        }

        let is_draft = |blog: &&Node| {
            let is_early = is_on(blog, "draft_if_future_date") && said.created.is_some_and(|date| date > today);
            path.starts_with(&blog::folder_of_posts(blog)) && said.draft.unwrap_or(is_early)
        };
        if blogs.iter().any(is_draft) {
            hidden.insert(path);
        } else if guard.is_some() && said.guarded.unwrap_or(guards_all) {
            let warning = Diagnostic::warning("encrypted-page", "this page needs a password, so it is left out");
            let hint = "clusterbook cannot encrypt it: publish it where the web server asks for a password";
            config.diagnostics.push(warning.at(&source, 0..0).hint(hint));
            hidden.insert(path);
        }
    }
    hidden
}

/// What the `meta` plugin gives the pages of a folder.
fn defaults(config: &mut Config, file: &str) -> Said {
    config.inputs.push(file.to_owned());
    let Ok(source) = config.disk.read(file) else { return Said::default() };
    Said::read(&format!("---\n{}", source.text), yaml::parse(&source, 0..source.text.len()).ok().as_ref())
}

fn has_global_password(config: &mut Config, options: &Node) -> bool {
    // A password from `!ENV` is meant even where the variable is not set.
    let is_set = |node: &Node| node.tag.is_some() || !(matches!(node.value, Value::Null) || node.as_str() == Some(""));
    let in_file = |name: &Node| {
        let file = name.as_str().and_then(inside_site);
        file.and_then(|file| config.yaml(&file).ok()).is_none_or(|inventory| inventory.get("_global").is_some())
    };
    ["global_password", "use_secret"].iter().any(|key| options.get(key).is_some_and(is_set))
        || options.get("password_inventory").is_some_and(|inventory| inventory.get("_global").is_some())
        || options.get("password_file").is_some_and(in_file)
}
