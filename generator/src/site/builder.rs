//! Runs the steps of a build, keeping what the next build of the same site can use again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use jiff::civil::Date;
use rayon::prelude::*;

use super::catalog::{Addresses, Catalog};
use super::files::{Content, Files};
use super::layout::Layouts;
use super::nav::Outline;
use super::page::Page;
use super::progress::Progress;
use super::project::{MKDOCS_FILES, Project, SETTINGS_FILE, at_setting};
use super::render::{self, Rendered};
use super::report::Report;
use super::settings::{BaseUrl, Settings};
use super::{clusters, hooks, indexes, links, paths, redirects, search};
use crate::diagnostic::Diagnostic;

pub struct Builder {
    dir: PathBuf,
    /// Overrides the settings' own.
    pub base_url: Option<BaseUrl>,
    /// The date against which the data's age is judged; the clock's if `None`.
    pub today: Option<Date>,
    project: Option<Arc<Project>>,
    last: Option<Stages>,
}

#[derive(Default)]
pub struct Build {
    /// Fit to publish only if there are no errors.
    pub files: Files,
    pub page_count: usize,
    pub diagnostics: Vec<Diagnostic>,
}

impl Build {
    pub fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }
}

/// What each step of a build gave.
struct Stages {
    project: Arc<Project>,
    addresses: Arc<Addresses>,
    pages: Vec<Arc<Rendered>>,
    outline: Outline,
    html: Vec<Result<Bytes, Diagnostic>>,
    search: Files,
    widgets: (Files, Vec<Diagnostic>),
}

impl Builder {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), base_url: None, today: None, project: None, last: None }
    }

    /// The settings of the last build that got as far as its pages.
    pub fn settings(&self) -> Option<&Settings> {
        self.project.as_ref().map(|project| &project.settings)
    }

    /// The files and folders of the site that a build reads, or would if they existed.
    pub fn inputs(&self) -> Vec<String> {
        let fixed =
            [SETTINGS_FILE, clusters::FILE_NAME, "content", "templates", "static"].into_iter().chain(MKDOCS_FILES);
        let content = self.settings().map(|settings| settings.content_dir.as_str());
        let pages = self.last.iter().flat_map(|last| &last.pages);
        let included = pages.flat_map(|page| &page.includes).map(|(path, _)| path.as_str());
        let of_mkdocs = self.settings().into_iter().flat_map(|settings| &settings.mkdocs.inputs).map(String::as_str);
        let inputs: std::collections::BTreeSet<&str> = fixed.chain(content).chain(included).chain(of_mkdocs).collect();
        inputs.into_iter().map(str::to_owned).collect()
    }

    pub fn build(&mut self) -> Build {
        let mut diagnostics = Vec::new();
        let Some(project) = self.load(&mut diagnostics) else { return Build { diagnostics, ..Build::default() } };
        let stages = Stages::run(project, self.last.as_ref(), &mut diagnostics);
        let files = stages.files(&mut diagnostics);
        let build = Build { diagnostics: stages.report(&files, diagnostics), page_count: stages.pages.len(), files };
        self.last = Some(stages);
        build
    }

    /// Builds only what a wiki embeds. No page is read.
    pub fn build_widgets(&mut self) -> Build {
        let mut build = Build::default();
        let Some(project) = self.load(&mut build.diagnostics) else { return build };
        if project.cluster_files.is_empty() {
            let none = Diagnostic::error("no-cluster", "the site has no cluster file, and so no calculators");
            build.diagnostics.push(none.hint("write one with `clusterbook import slurm --id NAME`"));
        }
        project.theme.publish(&mut build.files);
        hooks::files(&project, &mut build.files, &mut build.diagnostics);
        build.files.retain(|path| path.starts_with("embed/"));
        build.page_count = build.files.iter().filter(|(path, _)| path.ends_with(".html")).count();
        build
    }

    fn load(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Option<Arc<Project>> {
        let project = Project::load(&self.dir, self.base_url.as_ref(), self.project.as_deref(), diagnostics)?;
        if let Some(max_days) = project.settings.check.max_data_age_days {
            let today = self.today.unwrap_or_else(|| jiff::ZonedDateTime::now().date());
            let files = project.cluster_files.iter();
            diagnostics.extend(files.filter_map(|file| clusters::check_age(file, max_days, today)));
        }
        Some(Arc::clone(self.project.insert(Arc::new(project))))
    }
}

impl Stages {
    fn run(project: Arc<Project>, last: Option<&Self>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Catalog { pages, addresses } = Catalog::find(&project, diagnostics);
        let last = last.filter(|last| {
            Arc::ptr_eq(&last.project.theme, &project.theme)
                && last.addresses == addresses
                && last.project.settings == project.settings
        });

        let progress = Progress::new(pages.len());
        let render = |(index, page): (usize, &Arc<Page>)| {
            let kept = last.and_then(|last| last.still_good(index, page, &project));
            let rendered = kept.unwrap_or_else(|| Arc::new(render::render(&project, &addresses, page)));
            progress.advance();
            rendered
        };
        let widgets = || match last.filter(|last| last.project.has_clusters_of(&project)) {
            Some(last) => last.widgets.clone(),
            None => {
                let (mut files, mut problems) = Default::default();
                hooks::files(&project, &mut files, &mut problems);
                (files, problems)
            }
        };
        let (widgets, pages) = rayon::join(widgets, || pages.par_iter().enumerate().map(render).collect::<Vec<_>>());

        let outline = Outline::new(&project, &pages, diagnostics);
        let names = |project: &Project| project.clusters.iter().map(|cluster| cluster.name.clone()).collect::<Vec<_>>();
        let last = last.filter(|last| last.outline == outline && names(&last.project) == names(&project));
        let layouts = Layouts::new(&project, &addresses, &pages, &outline);
        let lay_out = |index: usize| match last.filter(|last| Arc::ptr_eq(&last.pages[index], &pages[index])) {
            Some(last) => last.html[index].clone(),
            None => layouts.page(index).map(Bytes::from),
        };
        let mut search = Files::default();
        let ((), html) = rayon::join(
            || search::publish(&project.settings, &pages, &mut search),
            || (0..pages.len()).into_par_iter().map(lay_out).collect(),
        );
        drop(layouts);
        Self { project, addresses, pages, outline, html, search, widgets }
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
        (has_same_data && has_same_text).then(|| Arc::clone(old))
    }

    fn files(&self, diagnostics: &mut Vec<Diagnostic>) -> Files {
        let Self { project, addresses, pages, outline, html, search, widgets } = self;
        let settings = &project.settings;
        let mut files = Files::default();
        project.theme.publish(&mut files);
        files.append(widgets.0.clone());
        diagnostics.extend_from_slice(&widgets.1);
        match Layouts::new(project, addresses, pages, outline).not_found() {
            Ok(html) => files.insert("404.html", html),
            Err(problem) => diagnostics.push(problem),
        }
        for (path, file) in &addresses.assets {
            files.insert_content(path, Content::CopyOf(project.disk.path(file)));
        }
        for (rendered, html) in pages.iter().zip(html) {
            let html = html.clone().map_err(|problem| diagnostics.push(problem));
            files.insert(paths::file_at(&rendered.page.url), html.unwrap_or_default());
        }
        indexes::publish(settings, pages, outline, &mut files);
        files.append(search.clone());
        redirects::publish(project, addresses, &mut files, diagnostics);
        if let Some(first) = outline.sidebars[0].first_page().filter(|_| !files.contains("index.html")) {
            redirects::add(&mut files, "", &paths::encode(&pages[first].page.url));
        }
        for path in settings.logo.iter().chain(&settings.favicon).chain(&settings.extra_css).chain(&settings.extra_js) {
            let file =
                path.split('?').next().and_then(|path| paths::resolve("", &paths::decode(path))).unwrap_or_default();
            if !paths::is_external(path) && !files.contains(&file) {
                let missing = settings.fault("broken-link", format!("the site has no file `{path}`"));
                diagnostics.push(at_setting(&project.disk, path, missing));
            }
        }
        files
    }

    /// Checks the links, and joins all that the build found wrong.
    fn report(&self, files: &Files, site_wide: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let checker = links::Checker::new(&self.project.settings, files, &self.pages);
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
