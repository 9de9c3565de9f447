//! The YAML (`---`) or TOML (`+++`) at the top of a page.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::settings::Dialect;
use crate::toml_file::TomlFile;
use crate::{opening, yaml};

/// YAML would read `title: 1.10` as a number and `section: No` as false.
const TEXT_KEYS: [&str; 9] =
    ["title", "nav_title", "description", "section", "layout", "topic", "cluster", "clusters", "when"];
/// MkDocs takes any key, and sites use names such as `layout` and `order` for their own ends.
const MKDOCS_KEYS: [&str; 8] = ["title", "nav_title", "description", "hide", "topic", "cluster", "templates", "extra"];

/// The keys to which Material gives a meaning, and what happens here instead.
const IGNORED_KEYS: [(&str, &str); 12] = [
    ("template", "the page has the usual layout"),
    ("icon", "the sidebar shows no icons"),
    ("status", "the sidebar marks no page as new or deprecated"),
    ("subtitle", "the sidebar shows only titles"),
    ("tags", "tags are not shown"),
    ("comments", "pages have no comments"),
    ("social", "no card is made for social media"),
    ("authors", "authors are not shown"),
    ("categories", "categories are not shown"),
    ("pin", "there is no index of posts"),
    ("readtime", "no reading time is shown"),
    ("links", "related links are not shown"),
];

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrontMatter {
    /// Where the Markdown starts in the file.
    #[serde(skip)]
    pub body_start: usize,
    /// Whether it calls itself a draft in front matter that could not be read.
    #[serde(skip)]
    pub is_withheld: bool,
    pub title: Option<Spanned<String>>,
    pub nav_title: Option<Spanned<String>>,
    pub description: Option<Spanned<String>>,
    pub order: Option<i64>,
    pub section: Option<String>,
    pub layout: Option<Spanned<String>>,
    pub hide: Vec<Part>,
    pub draft: bool,
    pub topic: Option<String>,
    pub cluster: Option<Spanned<String>>,
    pub clusters: Option<Spanned<Vec<String>>>,
    pub when: Option<Spanned<String>>,
    pub templates: Option<bool>,
    pub extra: serde_json::Map<String, serde_json::Value>,
}

/// What a page can hide, under Material's names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Navigation,
    Toc,
    /// The breadcrumbs.
    Path,
    /// The links to the previous and next pages.
    Footer,
    /// The page itself, from search.
    Search,
    // The theme shows neither of these.
    Tags,
    Feedback,
}

impl FrontMatter {
    pub fn read(source: &Arc<Source>, dialect: Dialect, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut problems = Vec::new();
        let front = Self::parse(source, dialect, &mut problems).map_err(|errors| problems.extend(errors));
        diagnostics.extend(problems.into_iter().map(|problem| match dialect {
            Dialect::Native => problem,
            Dialect::MkDocs => Diagnostic { severity: Severity::Warning, ..problem },
        }));
        match front {
            Ok(front) if front.body_start == 0 => Self::missed(source, dialect, diagnostics),
            front => front.unwrap_or_default(),
        }
    }

    /// Warns of a page that opens with what was meant as front matter.
    fn missed(source: &Arc<Source>, dialect: Dialect, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (settings, is_fenced) = opening::settings(&source.text);
        let draft = settings.iter().find(|setting| setting.is("draft") && setting.is_on());
        let is_ours = |key: &&str| TEXT_KEYS.contains(key) || ["draft", "hide", "order", "templates"].contains(key);
        let first = settings.first().filter(|setting| is_fenced && is_ours(&setting.key));
        let is_withheld = draft.is_some() && dialect == Dialect::Native;
        if let Some(setting) = draft.or(first) {
            let outcome = if is_withheld { "the page is held back as a draft" } else { "it is shown as text" };
            let missed = Diagnostic::warning("front-matter", format!("this is not read as front matter, so {outcome}"));
            let hint = "start the file with a line of `---`, then lines such as `title: Storage`, then `---` again";
            diagnostics.push(missed.at(source, setting.span.clone()).hint(hint));
        }
        Self { is_withheld, ..Self::default() }
    }

    /// MkDocs takes any `Key: value` lines at the top for settings. Only those that are plainly meant so vanish here.
    fn without_delimiters(text: &str) -> Self {
        const KEYS: [&str; 8] = ["title", "description", "summary", "author", "authors", "date", "tags", "template"];
        let mut front = Self::default();
        for line in text.split_inclusive('\n') {
            let Some((key, value)) = line.split_once(':').filter(|(key, _)| KEYS.contains(&&*key.to_lowercase()))
            else {
                break;
            };
            let value = Some(Spanned::new(front.body_start..front.body_start + key.len(), value.trim().to_owned()));
            match &*key.to_lowercase() {
                "title" => front.title = value,
                "description" => front.description = value,
                _ => {}
            }
            front.body_start += line.len();
        }
        front
    }

    fn parse(source: &Arc<Source>, dialect: Dialect, problems: &mut Vec<Diagnostic>) -> Result<Self, Vec<Diagnostic>> {
        let Some(Block { is_toml, inside, end }) = find(source, dialect)? else {
            return Ok(if dialect == Dialect::MkDocs {
                Self::without_delimiters(&source.text)
            } else {
                Self::default()
            });
        };
        let toml_source;
        let mut file = if is_toml {
            // With its opening line as a comment, the TOML keeps its places.
            toml_source = Source::new(&source.name, source.text[..inside.end].replacen("+++", "###", 1));
            TomlFile::parse(&toml_source)?
        } else {
            let node = yaml::parse(source, inside)?;
            if node.as_str().is_some() {
                let keyless = Diagnostic::error("front-matter", "the front matter has no keys").at(source, node.span);
                return Err(keyless.hint("put an ordinary space after each colon, as in `title: Storage`").into());
            }
            TomlFile::from_table(source, table_of(&node, &source.text, &TEXT_KEYS))
        };
        let others = file.split_off(|key| dialect == Dialect::MkDocs && !MKDOCS_KEYS.contains(&key));
        let mut front: Self = file.deserialize(problems).unwrap_or_default();
        problems.extend(IGNORED_KEYS.iter().filter(|(key, _)| others.get(&[key]).is_some()).map(
            |(key, consequence)| {
                let ignored =
                    Diagnostic::unsupported("unsupported-setting", format!("`{key}` in front matter is not supported"));
                others.place(ignored.hint(*consequence), &[key])
            },
        ));
        front.extra.append(&mut others.deserialize(problems).unwrap_or_default());
        let is_unsearched = front.extra.get("search").is_some_and(|search| search["exclude"] == true);
        front.hide.extend((dialect == Dialect::MkDocs && is_unsearched).then_some(Part::Search));
        Ok(Self { body_start: end, ..front })
    }
}

/// A YAML map as a TOML table, so that one reader reports the mistakes of both. An empty value counts as absent.
fn table_of<'a>(map: &yaml::Node, text: &'a str, text_keys: &[&str]) -> DeTable<'a> {
    let entries = map.entries().iter().filter_map(|(key, node)| {
        let start = text[..node.span.start].rfind(key).unwrap_or(node.span.start);
        let value = value_of(node, text, text_keys.contains(&key.as_str()))?;
        Some((Spanned::new(start..start + key.len(), key.clone().into()), value))
    });
    entries.collect()
}

fn value_of<'a>(node: &yaml::Node, text: &'a str, is_text: bool) -> Option<Spanned<DeValue<'a>>> {
    let value = match &node.value {
        yaml::Value::Null => return None,
        yaml::Value::Scalar(scalar, is_plain) => {
            let number = || DeValue::parse(&text[node.span.clone()]).ok().map(Spanned::into_inner);
            let typed =
                || node.as_bool().map(DeValue::Boolean).or_else(|| number().filter(|value| !value.is_datetime()));
            (*is_plain && !is_text).then(typed).flatten().unwrap_or_else(|| DeValue::String(scalar.clone().into()))
        }
        yaml::Value::List(items) => {
            DeValue::Array(items.iter().filter_map(|item| value_of(item, text, is_text)).collect())
        }
        yaml::Value::Map(_) => DeValue::Table(table_of(node, text, &[])),
    };
    Some(Spanned::new(node.span.clone(), value))
}

struct Block {
    is_toml: bool,
    /// What stands between the delimiters.
    inside: Range<usize>,
    end: usize,
}

fn find(source: &Arc<Source>, dialect: Dialect) -> Result<Option<Block>, Diagnostic> {
    let text = &source.text;
    let start = text.len() - text.trim_start_matches(['\r', '\n']).len();
    let opening = text[start..].split_inclusive('\n').next().unwrap_or_default();
    let delimiter = opening.trim_end();
    if !matches!(delimiter, "---" | "+++") {
        return Ok(None);
    }
    let (inside, is_toml) = (start + opening.len(), delimiter == "+++");
    // A page may also open with a rule, and the text after it must not vanish.
    let is_meant = is_toml || starts_with_key(&text[inside..], dialect);
    match closing_line(text, inside, delimiter) {
        Some(closing) if is_meant || text[inside..closing.start].trim().is_empty() => {
            Ok(Some(Block { is_toml, inside: inside..closing.start, end: closing.end }))
        }
        None if is_meant => Err(Diagnostic::error("front-matter", "the front matter is never closed")
            .at(source, start..start + delimiter.len())
            .hint(format!("end it with a line of `{delimiter}`"))),
        _ => Ok(None),
    }
}

fn starts_with_key(text: &str, dialect: Dialect) -> bool {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let key = line.and_then(|line| line.split_once(':')).map(|(key, _)| key.trim_end().trim_matches(['"', '\'']));
    key.is_some_and(|key| {
        key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c) || (c == ' ' && dialect == Dialect::MkDocs))
    })
}

fn closing_line(text: &str, mut start: usize, delimiter: &str) -> Option<Range<usize>> {
    for line in text[start..].split_inclusive('\n') {
        if line.trim_end() == delimiter || (delimiter == "---" && line.trim_end() == "...") {
            return Some(start..start + line.len());
        }
        start += line.len();
    }
    None
}
