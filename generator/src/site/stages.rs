//! The steps of a build, each of which takes from the last build what has not changed.

use std::sync::Arc;

use bytes::Bytes;
use rayon::prelude::*;

use super::addresses::Addresses;
use super::catalog::Catalog;
use super::features::Features;
use super::files::{Content, Files};
use super::layout::Layouts;
use super::nav::Outline;
use super::page::Page;
use super::progress::Progress;
use super::project::{Project, at_setting};
use super::render::{self, Rendered};
use super::report::Report;
use super::search_files::SearchFiles;
use super::texts::Texts;
use super::{indexes, link_check, mermaid, redirects};
use crate::diagnostic::Diagnostic;
use crate::paths;
use crate::settings::Fault;

/// What each step of a build gave.
pub struct Stages {
    project: Arc<Project>,
    pub addresses: Arc<Addresses>,
    pub pages: Vec<Arc<Rendered>>,
    outline: Outline,
    html: Vec<Result<Bytes, Diagnostic>>,
    pub search: Arc<SearchFiles>,
    texts: Texts,
    widgets: (Files, Vec<Diagnostic>),
}

impl Stages {
    pub fn run(
        project: Arc<Project>,
        features: &dyn Features,
        last: Option<&Self>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let Catalog { pages, addresses, texts } =
            Catalog::find(&project, features, last.map(|last| &last.texts), diagnostics);
        let last = last.filter(|last| {
            last.project.theme.gives_html_of(&project.theme)
                && last.addresses == addresses
                && last.project.settings == project.settings
                && last.project.mkdocs == project.mkdocs
        });

        let progress = Progress::new(pages.len());
        let render = |(index, page): (usize, &Arc<Page>)| {
            let kept = last.and_then(|last| last.still_good(index, page, &project));
            let rendered = kept.unwrap_or_else(|| Arc::new(render::render(&project, features, &addresses, page)));
            progress.advance();
            rendered
        };
        let widgets = || match last
            .filter(|last| last.project.has_theme_of(&project) && last.project.has_clusters_of(&project))
        {
            Some(last) => last.widgets.clone(),
            None => {
                let (mut files, mut problems) = Default::default();
                features.files(&project, &mut files, &mut problems);
                (files, problems)
            }
        };
        let (widgets, pages) = rayon::join(widgets, || pages.par_iter().enumerate().map(render).collect::<Vec<_>>());

        let outline = Outline::new(&project, &addresses, &pages, diagnostics);
        let names = |project: &Project| project.clusters.iter().map(|cluster| cluster.name.clone()).collect::<Vec<_>>();
        let last = last.filter(|last| last.outline == outline && names(&last.project) == names(&project));
        let layouts = Layouts::new(&project, &addresses, &pages, &outline);
        let lay_out = |index: usize| match last.filter(|last| Arc::ptr_eq(&last.pages[index], &pages[index])) {
            Some(last) => last.html[index].clone(),
            None => layouts.page(index).map(Bytes::from),
        };
        let search = Arc::new(SearchFiles::of(&project, &pages));
        let (_, html) = rayon::join(
            || (!project.is_preview).then(|| search.all()),
            || (0..pages.len()).into_par_iter().map(lay_out).collect(),
        );
        drop(layouts);
        Self { project, addresses, pages, outline, html, search, texts, widgets }
    }

    /// A page as it was last rendered, if nothing that it read has changed.
    fn still_good(&self, index: usize, page: &Page, project: &Project) -> Option<Arc<Rendered>> {
        let old = &self.pages[index];
        let (before, now) = (&self.project, project);
        let has_same_data = if old.reads_all_clusters {
            before.has_clusters_of(now)
        } else {
            let own = |project: &Project| Some(Arc::as_ptr(&project.loaded(page.cluster.as_ref()?)?.cluster));
            own(before) == own(now)
        };
        let has_same_text = old.page.source == page.source
            && old.page.cluster == page.cluster
            && old.includes.iter().all(|(path, source)| project.disk.read(path).ok() == *source);
        // The addresses of a page's own scripts and styles change with their content.
        let has_same_links = before.has_theme_of(now) || old.scripts.is_empty() && old.stylesheets.is_empty();
        (has_same_data && has_same_text && has_same_links).then(|| Arc::clone(old))
    }

    pub fn files(&self, diagnostics: &mut Vec<Diagnostic>) -> Files {
        let Self { project, addresses, pages, outline, html, search, widgets, .. } = self;
        let settings = &project.settings;
        let mut files = Files::default();
        project.theme.publish(&mut files);
        files.append(widgets.0.clone());
        diagnostics.extend_from_slice(&widgets.1);
        if pages.iter().any(|page| page.scripts.iter().any(|script| script == mermaid::SCRIPT)) {
            mermaid::publish(&project.theme, &mut files);
        }
        let layouts = Layouts::new(project, addresses, pages, outline);
        for (path, html) in [("404.html".to_owned(), layouts.not_found())].into_iter().chain(layouts.listings()) {
            match html {
                Ok(html) => files.insert(path, html),
                Err(problem) => diagnostics.push(problem),
            }
        }
        for (path, file) in &addresses.assets {
            files.insert_content(path, Content::CopyOf(project.disk.path(file)));
        }
        for (rendered, html) in pages.iter().zip(html) {
            let html = html.clone().map_err(|problem| diagnostics.push(problem));
            files.insert(paths::file_at(&rendered.page.url), html.unwrap_or_default());
        }
        indexes::publish(settings, pages, outline, &mut files);
        if !project.is_preview {
            files.append(search.all().clone());
        }
        redirects::publish(settings, addresses, &mut files, diagnostics);
        if let Some(first) = outline.sidebars[0].first_page().filter(|_| !files.contains("index.html")) {
            redirects::add(&mut files, "", &paths::encode(&pages[first].page.url));
        }
        for path in settings.logo.iter().chain(&settings.favicon).chain(&settings.extra_css).chain(&settings.extra_js) {
            let file =
                path.split('?').next().and_then(|path| paths::resolve("", &paths::decode(path))).unwrap_or_default();
            if !paths::is_external(path) && !files.contains(&file) {
                let missing = settings.fault(Fault::Unnoticed, "broken-link", format!("the site has no file `{path}`"));
                diagnostics.push(at_setting(&project.disk, &project.mkdocs, path, missing));
            }
        }
        files
    }

    /// Checks the links, and joins all that the build found wrong.
    pub fn report(&self, files: &Files, site_wide: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let checker = link_check::Checker::new(&self.project.settings, files, &self.search, &self.pages);
        let check =
            |page: &Arc<Rendered>| page.references.iter().filter_map(|link| checker.check(page, link)).collect();
        let broken: Vec<Vec<Diagnostic>> = self.pages.par_iter().map(check).collect();
        let mut report = Report::default();
        for diagnostic in site_wide {
            report.add(diagnostic, None);
        }
        for (rendered, broken) in self.pages.iter().zip(broken) {
            for diagnostic in rendered.diagnostics.iter().cloned().chain(broken) {
                report.add(diagnostic, Some(&rendered.page));
            }
        }
        report.finish()
    }
}
