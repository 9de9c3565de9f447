//! Renders one page: Tera, then Markdown. The result needs nothing from any other page's text.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use bytes::Bytes;
use clusterbook_markdown as md;
use tera::Value;

use super::addresses::Addresses;
use super::features::Features;
use super::links::{self, Reference};
use super::page::{Origin, Page};
use super::project::Project;
use super::scope::{BLOCK_MARK, Scope};
use super::{contents, expand, mermaid, nearby, search};
use crate::diagnostic::{Diagnostic, Source, did_you_mean};
use crate::examples::{Outline, Record};
use crate::mkdocs::{Includes, Rewrite};
use crate::paths;

const DESCRIPTION_BYTES: usize = 160;

pub struct Rendered {
    pub page: Arc<Page>,
    pub title: String,
    pub(super) nav_title: Option<String>,
    pub(super) description: Option<String>,
    pub(super) html: Value,
    pub(super) toc: Value,
    pub(super) search: clusterbook_search::PageIndex,
    pub(super) search_of_list: Option<clusterbook_search::PageIndex>,
    /// The page's Markdown with its templates and snippets expanded.
    pub(super) markdown: Bytes,
    /// Its anchors, sorted. `None` if errors kept it from being rendered.
    pub(super) ids: Option<Vec<String>>,
    pub(super) references: Vec<Reference>,
    pub(super) scripts: Vec<String>,
    pub(super) stylesheets: Vec<String>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) examples: Vec<Record>,
    /// Each file that it tried to include, by its path in the site, with what was there.
    pub(super) includes: Vec<(String, Option<Arc<Source>>)>,
    pub(super) reads_all_clusters: bool,
}

impl Rendered {
    /// `Some` if the page has no such anchor, with a hint if it has one like it.
    pub(super) fn lacks_anchor(&self, fragment: &str) -> Option<Option<String>> {
        let ids = self.ids.as_ref()?;
        // Browsers know `#top` and text fragments; a calculator keeps its inputs in the fragment.
        let is_known = matches!(fragment, "" | "top") || fragment.contains('=');
        let is_there = is_known || ids.binary_search_by(|id| id.as_str().cmp(fragment)).is_ok();
        (!is_there).then(|| did_you_mean(fragment, nearby::items(ids, fragment)))
    }
}

pub fn render(
    project: &Arc<Project>,
    features: &dyn Features,
    addresses: &Arc<Addresses>,
    page: &Arc<Page>,
) -> Rendered {
    let scope = Rc::new(Scope::new(project, addresses, page));
    let options = if page.origin == Origin::BuiltIn { &md::Options::default() } else { &project.settings.markdown };
    // The errors in a cluster's file would only be repeated by each expression that reads it.
    let has_data = page.cluster.as_ref().is_none_or(|id| project.loaded(id).is_some());
    let (text, includes) = after_plugins(&scope, md::Text::new(&page.source.text, page.front.body_start));
    let text = if has_data || md::shield(&text, options).is_none() {
        expand::markdown(&scope, text, 0, options)
    } else {
        None
    };

    let mut hooks = MarkdownHooks {
        scope: &scope,
        features,
        options,
        outline: Outline::default(),
        references: Vec::new(),
        includes,
    };
    let document = md::render(text.as_ref().unwrap_or(&md::Text::new("", 0)), options, &mut hooks);
    let MarkdownHooks { references, includes, .. } = hooks;
    for problem in &document.problems {
        let new = match problem.kind {
            md::ProblemKind::Unsupported => Diagnostic::unsupported,
            kind if kind.is_error() => Diagnostic::error,
            _ => Diagnostic::warning,
        };
        scope.report(new(problem.kind.code(), problem.message.clone()), problem.span);
    }
    features.inspect(&scope, &document);

    let [title, nav_title, description] = [&page.front.title, &page.front.nav_title, &page.front.description]
        .map(|text| text.as_ref().filter(|_| has_data).map(|text| expand::text(&scope, text)));
    let heading = document.headings.iter().find(|heading| heading.level == 1);
    let title = title.or_else(|| Some(heading?.text.clone())).unwrap_or_else(|| untitled(&scope));
    let added_heading = heading.is_none().then_some(title.as_str());

    if mermaid::is_used_in(&document.html) {
        scope.add_script(mermaid::SCRIPT);
    }
    let collected = scope.collected.take();
    let mut html = with_blocks(&document.html, &collected.blocks, str::to_owned);
    let expanded = document.with_snippets.as_deref().or(text.as_ref().map(md::Text::as_str)).unwrap_or_default();
    let expanded = md::without_opt_ins(expanded.trim_start_matches(['\r', '\n']), options);
    let mut markdown = with_blocks(&expanded, &collected.blocks, |_| String::new());
    if let Some(title) = added_heading {
        html.to_mut().insert_str(0, &format!("<h1>{}</h1>\n", md::escape(title)));
        markdown.to_mut().insert_str(0, &format!("# {title}\n\n"));
    }
    let (html, markdown) = (Value::safe_string(&html), shared_with(&page.source, markdown));
    let description = description.or_else(|| first_paragraph(&document));
    let toc = contents::toc(&document.headings, &scope.settings().markdown);
    let search = search::index(&scope, &title, &document);
    let search_of_list = search::index_of_list(&scope, &title, &collected.listed);
    let mut ids = document.ids;
    ids.extend(collected.blocks.iter().flat_map(|block| ids_in(block)));
    ids.sort_unstable();
    Rendered {
        page: Arc::clone(page),
        title,
        nav_title,
        description,
        html,
        toc,
        search,
        search_of_list,
        markdown,
        ids: text.map(|_| ids),
        references,
        scripts: collected.scripts,
        stylesheets: collected.stylesheets,
        diagnostics: collected.diagnostics,
        examples: collected.examples,
        includes,
        reads_all_clusters: scope.reads_all_clusters.get(),
    }
}

/// The page as MkDocs plugins would rewrite it, and the files that they read.
fn after_plugins(scope: &Scope, text: md::Text) -> (md::Text, Includes) {
    let (project, page) = (&scope.project, &scope.page);
    if page.origin == Origin::BuiltIn {
        return (text, Vec::new());
    }
    let mut rewrite = Rewrite::new(&project.disk, &project.settings, &page.source);
    let text = project.mkdocs.rewrite(&mut rewrite, text, &page.path, || {
        let own = [("title", &page.front.title), ("description", &page.front.description)];
        let own =
            own.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text.as_ref()?.get_ref().as_str().into())));
        page.front.extra.clone().into_iter().chain(own).collect()
    });
    // A tag that Jinja leaves may be meant for Tera, which reports it if not.
    if !page.uses_templates(&project.settings) {
        rewrite.diagnostics.append(&mut rewrite.left_as_typed);
    }
    let mut collected = scope.collected.borrow_mut();
    collected.sources = rewrite.sources;
    collected.diagnostics.append(&mut rewrite.diagnostics);
    (text, rewrite.includes)
}

fn untitled(scope: &Scope) -> String {
    let page = &scope.page;
    let listed = scope.project.listed_titles.get(&page.path);
    let cluster = scope.own_cluster().filter(|_| page.topic() == Some("index"));
    listed.cloned().or_else(|| Some(cluster?.name.clone())).unwrap_or_else(|| page.title_from_path())
}

/// Swaps each block's mark for what `show` makes of its HTML.
fn with_blocks<'a>(text: &'a str, blocks: &[String], show: impl Fn(&str) -> String) -> Cow<'a, str> {
    if blocks.is_empty() {
        return text.into();
    }
    let mut parts = text.split(BLOCK_MARK);
    let mut whole = parts.next().unwrap_or_default().to_owned();
    for (number, after) in parts.map(|part| part.split_once("-->").unwrap_or(("", part))) {
        whole.extend(number.parse().ok().and_then(|number: usize| blocks.get(number)).map(|block| show(block)));
        whole.push_str(after);
    }
    whole.into()
}

/// The Markdown of a page without templates is the end of its source, and needs no memory of its own.
fn shared_with(source: &Arc<Source>, markdown: Cow<str>) -> Bytes {
    struct Text(Arc<Source>);
    impl AsRef<[u8]> for Text {
        fn as_ref(&self) -> &[u8] {
            self.0.text.as_bytes()
        }
    }
    match source.text.strip_suffix(&*markdown) {
        Some(front) => Bytes::from_owner(Text(Arc::clone(source))).slice(front.len()..),
        None => markdown.into_owned().into(),
    }
}

fn ids_in(html: &str) -> impl Iterator<Item = String> {
    html.split(" id=\"").skip(1).filter_map(|rest| Some(rest.split_once('"')?.0.to_owned()))
}

/// The opening words of the page, to describe one that does not describe itself.
fn first_paragraph(document: &md::Document) -> Option<String> {
    let text = document.sections.iter().map(|section| section.text.trim()).find(|text| !text.is_empty())?;
    let opening = &text[..text.floor_char_boundary(DESCRIPTION_BYTES)];
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(match (opening.len() == text.len(), opening.rfind(". "), opening.rfind(char::is_whitespace)) {
        (true, ..) => words(opening),
        (_, Some(stop), _) => words(&opening[..=stop]),
        (_, _, space) => words(&opening[..space.unwrap_or(opening.len())]) + "…",
    })
}

struct MarkdownHooks<'a> {
    scope: &'a Rc<Scope>,
    features: &'a dyn Features,
    options: &'a md::Options,
    outline: Outline,
    references: Vec<Reference>,
    includes: Vec<(String, Option<Arc<Source>>)>,
}

impl md::Hooks for MarkdownHooks<'_> {
    fn url(&mut self, link: &md::Link) -> Option<String> {
        links::rewrite(self.scope, link, &mut self.references)
    }

    fn include(&mut self, path: &str) -> Result<md::Included, String> {
        let project = &self.scope.project;
        let content = format!("{}/", project.settings.content_dir);
        let own = || format!("{content}{}", paths::folder(&self.scope.page.path));
        let folders: Vec<String> = match &project.mkdocs.snippet_folders[..] {
            [] => vec![content.clone(), String::new()],
            listed => listed.iter().map(|folder| folder.clone().unwrap_or_else(own)).collect(),
        };
        let candidates: Vec<String> = folders.iter().filter_map(|folder| paths::resolve(folder, path)).collect();
        if candidates.is_empty() || path.starts_with('/') {
            return Err(format!("{path} is outside the site"));
        }
        for candidate in candidates {
            let read = project.disk.has(&candidate).then(|| project.disk.read(&candidate));
            self.includes.push((candidate, read.clone().and_then(Result::ok)));
            if let Some(read) = read {
                return Ok(self.expand_included(path, read.map_err(|problem| problem.message)?));
            }
        }
        Err(match folders[0].as_str() {
            first if first == content && folders.len() > 1 => format!("there is no {path} in {content} or beside it"),
            first => format!("there is no {first}{path}"),
        })
    }

    fn landmark(&mut self, landmark: &md::Landmark) {
        self.outline.pass(landmark);
    }

    fn code_footer(&mut self, block: &md::CodeBlock) -> Option<String> {
        let footer = self.features.code_footer(self.scope, &mut self.outline, block);
        self.outline.pass_code();
        footer
    }
}

impl MarkdownHooks<'_> {
    fn expand_included(&self, path: &str, source: Arc<Source>) -> md::Included {
        let sources = || std::cell::RefMut::map(self.scope.collected.borrow_mut(), |collected| &mut collected.sources);
        let file = sources().len();
        sources().push(Arc::clone(&source));
        if paths::markdown_stem(path).is_none() {
            return md::Included { file, text: source.text.clone() };
        }
        let expanded = expand::markdown(self.scope, md::Text::new(&source.text, 0), file, self.options);
        let text = expanded.as_ref().map_or("", md::Text::as_str).to_owned();
        // From here on, places are counted in the expanded text.
        sources()[file] = Source::new(&source.name, &text);
        md::Included { file, text }
    }
}
