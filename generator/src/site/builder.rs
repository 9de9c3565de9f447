//! Runs the steps of a build, keeping what the next build of the same site can use again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;

use super::clusters;
use super::features::Features;
use super::files::Files;
use super::functions::Functions;
use super::output::Sources;
use super::project::{Overrides, Project, SETTINGS_FILE, unless_errors};
use super::search_files::SearchFiles;
use super::stages::Stages;
use crate::diagnostic::Diagnostic;
use crate::disk::Listings;
use crate::examples::{self, Coverage};
use crate::mkdocs;
use crate::settings::{BaseUrl, Settings};

pub struct Builder {
    dir: PathBuf,
    features: &'static dyn Features,
    /// The settings of an MkDocs project by their path in the site, if they are not in `mkdocs.yml`.
    pub config_file: Option<String>,
    /// Overrides the settings' own.
    pub base_url: Option<BaseUrl>,
    /// The date against which the data's age is judged; the clock's if `None`.
    pub today: Option<Date>,
    /// For `serve`: the search index is left out of the files, and the addresses of stylesheets never change.
    pub is_preview: bool,
    /// For `serve`, which lists the site's folders before each build.
    pub listings: Listings,
    project: Option<Arc<Project>>,
    last: Option<Stages>,
}

#[derive(Default)]
pub struct Build {
    /// Fit to publish only if there are no errors.
    pub files: Files,
    pub search: Arc<SearchFiles>,
    pub page_count: usize,
    pub diagnostics: Vec<Diagnostic>,
    pub coverage: Coverage,
}

impl Build {
    pub fn error_count(&self) -> usize {
        crate::diagnostic::error_count(&self.diagnostics)
    }
}

impl Builder {
    pub fn new(dir: &Path, features: &'static dyn Features) -> Self {
        Self {
            dir: dir.to_owned(),
            features,
            config_file: None,
            base_url: None,
            today: None,
            is_preview: false,
            listings: Listings::new(),
            project: None,
            last: None,
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The settings of the last build that got as far as its pages.
    pub fn settings(&self) -> Option<&Settings> {
        self.project.as_ref().map(|project| &project.settings)
    }

    /// The files and folders of the site that a build reads, or would if they existed.
    pub fn inputs(&self) -> Vec<String> {
        let fixed =
            [SETTINGS_FILE, clusters::FILE_NAME, crate::cluster::modules::FILE_NAME, "content", "templates", "static"]
                .into_iter()
                .chain(mkdocs::FILE_NAMES);
        let content = self.settings().map(|settings| settings.content_dir.as_str());
        let pages = self.last.iter().flat_map(|last| &last.pages);
        let included = pages.flat_map(|page| &page.includes).map(|(path, _)| path.as_str());
        let of_mkdocs = self.project.iter().flat_map(|project| &project.mkdocs.inputs).map(String::as_str);
        let named = fixed.chain(content).chain(self.config_file.as_deref());
        let inputs: std::collections::BTreeSet<&str> = named.chain(included).chain(of_mkdocs).collect();
        inputs.into_iter().map(str::to_owned).collect()
    }

    /// All that the last build read.
    pub fn sources(&self) -> Sources {
        let Some(project) = &self.project else { return Sources::default() };
        let folders = [&project.settings.content_dir, "templates", "static"].map(str::to_owned);
        let of_theme = project.mkdocs.theme_files(&project.disk).into_iter().map(|(_, file)| file);
        let named = folders.into_iter().chain(of_theme).map(|path| project.disk.path(&path));
        Sources::new(named.chain(project.disk.reached()))
    }

    /// Where the site goes unless the user says otherwise. A second config file may name a folder, so that its site
    /// does not replace the first.
    pub fn default_output(&self) -> PathBuf {
        self.dir.join(self.project.as_ref().and_then(|project| project.mkdocs.site_dir.as_deref()).unwrap_or("public"))
    }

    pub fn build(&mut self) -> Build {
        let mut diagnostics = Vec::new();
        let Some(project) = self.load(&mut diagnostics) else { return Build { diagnostics, ..Build::default() } };
        let stages = Stages::run(Arc::clone(&project), self.features, self.last.as_ref(), &mut diagnostics);
        let files = stages.files(&mut diagnostics);
        let mut diagnostics = stages.report(&files, diagnostics);
        let records = stages.pages.iter().flat_map(|page| page.examples.iter().cloned()).collect();
        let coverage = examples::conclude(records, &mut diagnostics, &project.settings.check);
        let search = Arc::clone(&stages.search);
        let build = Build { diagnostics, page_count: stages.pages.len(), files, search, coverage };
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
        self.features.files(&project, &mut build.files, &mut build.diagnostics);
        build.files.retain(|path| path.starts_with("embed/"));
        build.page_count = build.files.iter().filter(|(path, _)| path.ends_with(".html")).count();
        build
    }

    /// Loads the site without reading its pages.
    pub fn project(&self) -> Result<Project, Vec<Diagnostic>> {
        let mut diagnostics = Vec::new();
        unless_errors(self.read(&mut diagnostics), diagnostics)
    }

    fn read(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Project> {
        let register = |tera: &mut tera::Tera| Functions::register(tera, |functions| self.features.register(functions));
        let overrides = Overrides {
            config_file: self.config_file.as_deref(),
            base_url: self.base_url.as_ref(),
            is_preview: self.is_preview,
            listings: self.listings.clone(),
        };
        Project::load(&self.dir, overrides, &register, self.project.as_deref(), diagnostics)
    }

    fn load(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Option<Arc<Project>> {
        let project = self.read(diagnostics)?;
        if let Some(max_days) = project.settings.check.max_data_age_days {
            let today = self.today.unwrap_or_else(|| jiff::ZonedDateTime::now().date());
            let files = project.cluster_files.iter();
            diagnostics.extend(files.filter_map(|file| clusters::check_age(file, max_days, today)));
        }
        Some(Arc::clone(self.project.insert(Arc::new(project))))
    }
}
