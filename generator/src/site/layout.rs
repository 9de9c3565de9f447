//! Puts each rendered page into its layout. This module defines what layouts can read.

use std::sync::Arc;

use clusterbook_core::text::name_hint;
use clusterbook_markdown as md;
use tera::{Context, Value};

use super::addresses::Addresses;
use super::front_matter::Part;
use super::nav::{Item, Outline, Place};
use super::project::Project;
use super::render::Rendered;
use super::sidebar::{self, Sidebars};
use super::values::{href, object};
use crate::diagnostic::Diagnostic;
use crate::paths;

/// How deep a missing page can be and still find the stylesheet, in a site that does not know where it is hosted.
const FALLBACK_DEPTH: usize = 6;

static NOWHERE: Place = Place { sidebar: 0, trail: Vec::new(), previous: None, next: None };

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
        let link =
            |(name, href): &(String, String)| object([("name", name.as_str().into()), ("href", href.as_str().into())]);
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
            ("home", if project.mkdocs.is_offline { "index.html" } else { "" }.into()),
            ("social", settings.social.iter().map(link).collect::<Vec<_>>().into()),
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
            ("modules", self.modules(&root)),
            ("stylesheets", hrefs(&root, &rendered.stylesheets, &settings.extra_css)),
        ]);
        self.project.theme.render(&self.template(rendered)?, &self.context(&root, fields, place, Some(rendered))?)
    }

    /// The page that a server gives for any address, so its links cannot be relative.
    pub fn not_found(&self) -> Result<String, Diagnostic> {
        let settings = &self.project.settings;
        let root = settings.base_path().unwrap_or("/");
        let mut context = self.context(root, self.made_page(root, "Page not found", "404.html", ""), &NOWHERE, None)?;
        let depths = 0..if settings.base_url.is_some() { 0 } else { FALLBACK_DEPTH };
        context.insert("fallback_roots", &depths.map(|depth| paths::root_from(&"/".repeat(depth))).collect::<Vec<_>>());
        self.project.theme.render("404.html", &context)
    }

    /// The path and HTML of a page for each branch of the sidebar that needs one to list its entries.
    pub fn listings(&self) -> impl Iterator<Item = (String, Result<String, Diagnostic>)> {
        self.outline.listings.iter().enumerate().filter_map(|(number, place)| {
            let (path, branch) = (sidebar::listing_path(number), self.outline.along(place).last()?);
            let root = paths::root_from(&path);
            let entry = |item: &Item| {
                let title = md::escape(&item.title);
                Some(format!(
                    "<li><a href=\"{}\">{title}</a></li>\n",
                    md::escape(&self.sidebars.href(&root, item, false)?)
                ))
            };
            let entries: String = branch.children.iter().filter_map(entry).collect();
            let content = format!("<h1>{}</h1>\n<ul>\n{entries}</ul>\n", md::escape(&branch.title));
            let context = self.context(&root, self.made_page(&root, &branch.title, &path, &content), place, None);
            Some((path, context.and_then(|context| self.project.theme.render("page.html", &context))))
        })
    }

    /// The fields of a page that has no source.
    fn made_page(&self, root: &str, title: &str, url: &str, content: &str) -> Value {
        let settings = &self.project.settings;
        let nothing = || Value::from(Vec::<Value>::new());
        object([
            ("title", title.into()),
            ("description", Value::none()),
            ("canonical", Value::none()),
            ("url", url.into()),
            ("content", Value::safe_string(content)),
            ("toc", nothing()),
            ("edit_href", Value::none()),
            ("markdown_url", Value::none()),
            ("is_home", false.into()),
            ("hide_nav", false.into()),
            ("hide_toc", true.into()),
            ("extra", object([])),
            ("breadcrumbs", nothing()),
            ("previous", Value::none()),
            ("next", Value::none()),
            ("scripts", hrefs(root, &[], &settings.extra_js)),
            ("modules", self.modules(root)),
            ("stylesheets", hrefs(root, &[], &settings.extra_css)),
        ])
    }

    fn modules(&self, root: &str) -> Value {
        let settings = &self.project.settings;
        let is_module = |url: &&String| settings.modules.contains(url) || paths::split_suffix(url).0.ends_with(".mjs");
        settings.extra_js.iter().filter(is_module).map(|url| href(root, url)).collect::<Vec<_>>().into()
    }

    /// The top entries of the sidebar, if the site shows them as tabs.
    fn tabs(&self, root: &str, place: &Place) -> Vec<Value> {
        let items = self.outline.sidebars[place.sidebar].children.iter().filter(|_| self.project.settings.tabs);
        let tab = |(index, item): (usize, &Item)| {
            object([
                ("title", item.title.as_str().into()),
                ("href", self.sidebars.href(root, item, false).into()),
                ("current", (place.trail.first() == Some(&index)).into()),
            ])
        };
        items.enumerate().map(tab).collect()
    }

    /// Whether the tabs lead to all that the page's sidebar does.
    fn tabs_suffice(&self, place: &Place) -> bool {
        let has_one_page = |tab: &Item| match &tab.children[..] {
            [only] => tab.page.is_none() && only.children.is_empty(),
            children => children.is_empty(),
        };
        self.project.settings.tabs && self.outline.along(place).nth(1).is_none_or(has_one_page)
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
        context.insert_value("tabs", self.tabs(root, place).into());
        context.insert_value("tabs_suffice", self.tabs_suffice(place).into());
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
            if item.is_run {
                continue;
            }
            let index_page = || item.children[0].page.filter(|&page| paths::is_index(&self.pages[page].page.path));
            crumbs.push(crumb(&item.title, item.page.or_else(index_page).filter(|_| !item.is_group)));
        }
        crumbs
    }

    fn neighbour(&self, index: usize) -> Value {
        let title = self.outline.along(&self.outline.places[index]).last().map(|item| item.title.as_str());
        object([("title", title.into()), ("url", self.url(index).into())])
    }

    fn url(&self, index: usize) -> std::borrow::Cow<'_, str> {
        paths::encode(&self.pages[index].page.url)
    }
}

fn hrefs(root: &str, own: &[String], site_wide: &[String]) -> Value {
    own.iter().chain(site_wide).map(|url| href(root, url)).collect::<Vec<_>>().into()
}
