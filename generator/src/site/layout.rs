//! Puts each rendered page into its layout. This module defines what layouts can read.

use std::sync::Arc;

use clusterbook_core::text::name_hint;
use clusterbook_markdown as md;
use tera::value::Key;
use tera::{Context, Map, Value};

use super::catalog::Addresses;
use super::front_matter::Part;
use super::nav::{Outline, Place};
use super::paths;
use super::project::Project;
use super::render::Rendered;
use super::sidebar::Sidebars;
use crate::diagnostic::Diagnostic;

/// How deep a missing page can be and still find the stylesheet, in a site that does not know where it is hosted.
const FALLBACK_DEPTH: usize = 6;

static NOWHERE: Place = Place { sidebar: 0, trail: Vec::new(), previous: None, next: None };

pub fn object<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    fields.into_iter().map(|(key, value)| (Key::Str(key), value)).collect::<Map>().into()
}

/// The headings down to the fourth level, nested. The page's title is not among them.
pub fn toc(headings: &[md::Heading], options: &md::Options) -> Value {
    let title = headings.iter().position(|heading| heading.level == 1);
    let listed = headings.iter().enumerate().filter(|&(at, heading)| {
        heading.level <= 4 && options.contents_levels.contains(&heading.level) && Some(at) != title
    });
    nested(&listed.map(|(_, heading)| heading).collect::<Vec<_>>())
}

fn nested(mut headings: &[&md::Heading]) -> Value {
    let mut entries = Vec::new();
    while let [heading, rest @ ..] = headings {
        let (children, after) = rest.split_at(rest.iter().take_while(|next| next.level > heading.level).count());
        entries.push(object([
            ("id", heading.id.as_str().into()),
            ("title", heading.text.as_str().into()),
            ("children", nested(children)),
        ]));
        headings = after;
    }
    entries.into()
}

pub struct Layouts<'a> {
    project: &'a Project,
    addresses: &'a Addresses,
    pages: &'a [Arc<Rendered>],
    outline: &'a Outline,
    sidebars: Sidebars<'a>,
    home: Option<usize>,
    site: Value,
}

impl<'a> Layouts<'a> {
    pub fn new(
        project: &'a Project,
        addresses: &'a Addresses,
        pages: &'a [Arc<Rendered>],
        outline: &'a Outline,
    ) -> Self {
        let settings = &project.settings;
        let image =
            |path: &Option<String>| path.as_deref().map(|path| paths::encode(path.trim_start_matches('/'))).into();
        let site = object([
            ("title", settings.title.as_str().into()),
            ("description", settings.description.as_deref().into()),
            ("language", settings.language.as_str().into()),
            ("base_url", settings.absolute_url("").into()),
            ("logo", image(&settings.logo)),
            ("favicon", image(&settings.favicon)),
            ("copyright", settings.copyright.as_deref().map(Value::safe_string).into()),
            ("notice", settings.notice.as_deref().into()),
            ("repository", settings.repository.as_deref().into()),
            ("extra", Value::from_serializable(&settings.extra)),
        ]);
        let home = pages.iter().position(|rendered| rendered.page.is_home());
        Self { project, addresses, pages, outline, sidebars: Sidebars::new(&project.theme, pages, outline), home, site }
    }

    pub fn page(&self, index: usize) -> Result<String, Diagnostic> {
        let (rendered, place, settings) = (&self.pages[index], &self.outline.places[index], &self.project.settings);
        let page = &rendered.page;
        let root = paths::root_from(&page.url);
        let url = paths::encode(&page.url);
        let edit_href = settings.edit_url.as_ref().zip(page.file());
        let edit_href =
            edit_href.map(|(prefix, file)| format!("{}/{}", prefix.trim_end_matches('/'), paths::encode(file)));
        let has_footer = !page.front.hide.contains(&Part::Footer);
        let neighbour = |other: Option<usize>| other.filter(|_| has_footer).map(|other| self.neighbour(other)).into();
        let fields = object([
            ("title", rendered.title.as_str().into()),
            ("description", rendered.description.as_deref().into()),
            ("canonical", settings.absolute_url(&url).into()),
            ("url", url.into()),
            ("content", rendered.html.clone()),
            ("toc", rendered.toc.clone()),
            ("edit_href", edit_href.into()),
            ("markdown_url", paths::encode(&page.path).into()),
            ("is_home", page.is_home().into()),
            ("hide_nav", page.front.hide.contains(&Part::Navigation).into()),
            ("hide_toc", page.front.hide.contains(&Part::Toc).into()),
            ("extra", Value::from_serializable(&page.front.extra)),
            ("breadcrumbs", self.breadcrumbs(index).into()),
            ("previous", neighbour(place.previous)),
            ("next", neighbour(place.next)),
            ("scripts", hrefs(&root, &rendered.scripts, &settings.extra_js)),
            ("stylesheets", hrefs(&root, &rendered.stylesheets, &settings.extra_css)),
        ]);
        self.project.theme.render(&self.template(rendered)?, &self.context(&root, fields, place, Some(rendered))?)
    }

    /// The page that a server gives for any address, so its links cannot be relative.
    pub fn not_found(&self) -> Result<String, Diagnostic> {
        let settings = &self.project.settings;
        let root = settings.base_path().unwrap_or("/");
        let nothing = || Value::from(Vec::<Value>::new());
        let fields = object([
            ("title", "Page not found".into()),
            ("url", "404.html".into()),
            ("content", "".into()),
            ("toc", nothing()),
            ("breadcrumbs", nothing()),
            ("is_home", false.into()),
            ("hide_nav", false.into()),
            ("hide_toc", true.into()),
            ("extra", object([])),
            ("scripts", hrefs(root, &[], &settings.extra_js)),
            ("stylesheets", hrefs(root, &[], &settings.extra_css)),
        ]);
        let mut context = self.context(root, fields, &NOWHERE, None)?;
        let depths = 0..if settings.base_url.is_some() { 0 } else { FALLBACK_DEPTH };
        context.insert("fallback_roots", &depths.map(|depth| paths::root_from(&"/".repeat(depth))).collect::<Vec<_>>());
        self.project.theme.render("404.html", &context)
    }

    fn template(&self, rendered: &Rendered) -> Result<String, Diagnostic> {
        let Some(layout) = &rendered.page.front.layout else { return Ok("page.html".to_owned()) };
        let name = layout.get_ref().trim_end_matches(".html");
        let files = self.project.theme.templates().keys();
        let names: Vec<&str> = files.filter_map(|file| file.strip_suffix(".html")).collect();
        if names.contains(&name) {
            return Ok(format!("{name}.html"));
        }
        let unknown = Diagnostic::error("template", format!("there is no layout templates/{name}.html"));
        Err(rendered.page.blame(layout, unknown).hint(name_hint(name, &names)))
    }

    fn context(
        &self,
        root: &str,
        page: Value,
        place: &'a Place,
        rendered: Option<&Rendered>,
    ) -> Result<Context, Diagnostic> {
        let cluster_id = rendered.and_then(|rendered| rendered.page.cluster.as_deref());
        let topic = rendered.and_then(|rendered| rendered.page.topic());
        let switcher = self.project.clusters.iter().filter_map(|cluster| {
            let home = &self.pages[*self.outline.cluster_homes.get(&cluster.id)?].page.url;
            let url = topic.and_then(|topic| self.addresses.topic(&cluster.id, topic)).unwrap_or(home);
            Some(object([
                ("id", cluster.id.as_str().into()),
                ("name", cluster.name.as_str().into()),
                ("url", paths::encode(url).into()),
                ("current", (cluster_id == Some(&cluster.id)).into()),
            ]))
        });
        let cluster = cluster_id.and_then(|id| self.project.loaded(id)).map(|loaded| loaded.value.clone());
        let mut context = Context::new();
        context.insert_value("root", root.into());
        context.insert_value("site", self.site.clone());
        context.insert_value("page", page);
        context.insert_value("nav", Value::safe_string(&self.sidebars.html(root, place)?));
        context.insert_value("cluster", cluster.into());
        context.insert_value("switcher", switcher.collect::<Vec<_>>().into());
        Ok(context)
    }

    fn breadcrumbs(&self, index: usize) -> Vec<Value> {
        let crumb = |title: &str, page: Option<usize>| {
            object([("title", title.into()), ("url", page.map(|page| self.url(page)).into())])
        };
        if self.home == Some(index) || self.pages[index].page.front.hide.contains(&Part::Path) {
            return Vec::new();
        }
        let place = &self.outline.places[index];
        let mut item = &self.outline.sidebars[place.sidebar];
        let mut crumbs: Vec<Value> = self.home.map(|home| crumb("Home", Some(home))).into_iter().collect();
        if place.sidebar > 0 {
            if item.first_page() == Some(index) {
                return crumbs;
            }
            crumbs.push(crumb(&item.title, item.first_page()));
        }
        for &step in place.trail.split_last().map_or(&[][..], |(_, ancestors)| ancestors) {
            item = &item.children[step];
            let index_page = || item.children[0].page.filter(|&page| paths::is_index(&self.pages[page].page.path));
            crumbs.push(crumb(&item.title, item.page.or_else(index_page).filter(|_| !item.is_group)));
        }
        crumbs
    }

    fn neighbour(&self, index: usize) -> Value {
        let place = &self.outline.places[index];
        let item = place.trail.iter().fold(&self.outline.sidebars[place.sidebar], |item, &step| &item.children[step]);
        object([("title", item.title.as_str().into()), ("url", self.url(index).into())])
    }

    fn url(&self, index: usize) -> std::borrow::Cow<'_, str> {
        paths::encode(&self.pages[index].page.url)
    }
}

pub fn href(root: &str, url: &str) -> String {
    if paths::is_external(url) || url.starts_with('/') { url.to_owned() } else { format!("{root}{url}") }
}

fn hrefs(root: &str, own: &[String], site_wide: &[String]) -> Value {
    own.iter().chain(site_wide).map(|url| href(root, url)).collect::<Vec<_>>().into()
}
