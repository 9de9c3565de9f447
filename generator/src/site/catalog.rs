//! Finds the pages and other files of the content folder, and gives each its address.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;

use super::addresses::Addresses;
use super::features::Features;
use super::front_matter::FrontMatter;
use super::page::{Origin, Page};
use super::project::Project;
use super::scope::Scope;
use super::texts::Texts;
use super::{clusters, expand, misnamed, redirects};
use crate::diagnostic::{Diagnostic, Source};
use crate::disk::Stamp;
use crate::paths;
use crate::settings::{Dialect, Fault};

const SHARED: &str = "_shared/";

pub struct Catalog {
    /// Sorted by path.
    pub pages: Vec<Arc<Page>>,
    pub addresses: Arc<Addresses>,
    pub texts: Texts,
}

impl Catalog {
    pub fn find(
        project: &Arc<Project>,
        features: &dyn Features,
        known: Option<&Texts>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (settings, mut texts) = (&project.settings, Texts::new());
        // A file that a link cannot reach is left out, which need not stop a site that MkDocs builds.
        let disk = if settings.dialect == Dialect::MkDocs { &project.disk.lenient() } else { &project.disk };
        let mut files = project.mkdocs.files(disk, &settings.content_dir, diagnostics);
        let mut addresses = Addresses { withheld: project.mkdocs.withheld.clone(), ..Addresses::default() };
        diagnostics.extend(misnamed::beside_settings(project));
        let file_of = |path: &str| format!("{}/{path}", settings.content_dir);
        files.retain(|(path, _)| {
            let is_private = is_private(path, project);
            let file = file_of(path);
            let misnamed =
                (!is_private).then(|| misnamed::check(project, &file).or_else(|| misnamed::draft(project, &file)));
            let is_misnamed = misnamed.flatten().map(|warning| diagnostics.push(warning)).is_some();
            addresses.withheld.extend(is_misnamed.then(|| path.clone()));
            !is_private
                && !is_misnamed
                && paths::file_name(path) != clusters::FILE_NAME
                && !is_module_data(path, project)
        });
        let (markdown, assets): (Vec<_>, Vec<_>) =
            files.iter().partition(|(path, _)| paths::markdown_stem(path).is_some());
        let read = |(path, stamp): &&(String, Stamp)| {
            let file = file_of(path);
            let kept = known.and_then(|known| known.get(&file, *stamp));
            let source = kept.map_or_else(|| project.disk.read_listed(&file, stamp.size), Ok);
            (source.is_ok().then_some(*stamp), own_page(project, path, &file, source), file)
        };
        let read: Vec<_> = markdown.par_iter().map(read).collect();

        let redirected = settings.redirects.iter().filter_map(|redirect| redirects::old_url(settings, &redirect.old));
        let redirected = redirected.map(|url| paths::file_at(&url).into_owned());
        let taken = redirected.chain(assets.iter().map(|(path, _)| path.clone())).collect();
        let mut pages = Pages { project, by_file: BTreeMap::new(), taken, diagnostics };
        let mut shared = Vec::new();
        for (stamp, (page, problems), file) in read {
            if let Some(stamp) = stamp {
                texts.keep(file, stamp, Arc::clone(&page.source));
            }
            pages.diagnostics.extend(problems);
            if is_shared(&page.path, project) { shared.push(page) } else { pages.add_own(page) }
        }
        pages.add_shared(&shared);
        pages.add_built_in(features.builtin_pages(), !shared.is_empty());
        let mut pages: Vec<_> = pages.by_file.into_values().filter(|page| !page.front.draft).collect();
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        addresses.withheld.extend(pages.extract_if(.., |page| page.front.is_withheld).map(|page| page.path.clone()));
        addresses.pages.extend(pages.iter().map(|page| (page.path.clone(), page.url.clone())));
        let replaced = redirects::replaced_files(settings, &addresses);
        let retired = pages.extract_if(.., |page| replaced.contains(&*paths::file_at(&page.url)));
        addresses.retired.extend(retired.map(|page| page.path.clone()));
        for page in &pages {
            addresses.namesakes.entry(paths::file_name(&page.path).to_owned()).or_default().push(page.path.clone());
            let Some(id) = &page.cluster else { continue };
            let topics = addresses.topics.entry(id.clone()).or_default();
            topics.extend(page.topic().map(|topic| (topic.to_owned(), page.url.clone())));
            if let Some(role) = features.role(&page.source.text).filter(|_| page.uses_templates(settings)) {
                topics.entry(role.to_owned()).or_insert_with(|| page.url.clone());
            }
        }
        addresses.assets.extend(project.mkdocs.theme_files(&project.disk));
        for (path, _) in assets {
            let file = file_of(path);
            if !is_shared(path, project) {
                addresses.assets.insert(path.clone(), file);
                continue;
            }
            for cluster in &project.cluster_files {
                let published = format!("{}/{}", cluster.id, &path[SHARED.len()..]);
                addresses.assets.entry(published).or_insert_with(|| file.clone());
            }
        }
        diagnostics.extend(pages.iter().filter_map(|page| displace_asset(project, page, &mut addresses)));
        Self { pages, addresses: Arc::new(addresses), texts }
    }
}

/// Leaves out a file that stands where a page, or the folder that holds it, is published.
fn displace_asset(project: &Project, page: &Page, addresses: &mut Addresses) -> Option<Diagnostic> {
    let file = paths::file_at(&page.url);
    let (path, asset) =
        [&file, page.url.trim_end_matches('/')].into_iter().find_map(|path| addresses.assets.remove_entry(path))?;
    let message = format!("{} and {} would both be published as {path}", project.disk.name(asset), page.source.name);
    Some(project.settings.fault(Fault::Unnoticed, "duplicate-page", message).hint("rename one of them"))
}

fn is_module_data(path: &str, project: &Project) -> bool {
    let name = || project.disk.name(format!("{}/{path}", project.settings.content_dir));
    let mut sources = project.cluster_files.iter().filter_map(|file| file.modules.as_ref());
    paths::file_name(path) == crate::cluster::modules::FILE_NAME && sources.any(|source| source.name == name())
}

fn is_shared(path: &str, project: &Project) -> bool {
    path.starts_with(SHARED) && (project.settings.dialect == Dialect::Native || !project.cluster_files.is_empty())
}

fn is_private(path: &str, project: &Project) -> bool {
    match project.settings.dialect {
        Dialect::Native => path.strip_prefix(SHARED).unwrap_or(path).split('/').any(|name| name.starts_with('_')),
        Dialect::MkDocs => project.mkdocs.excludes(path),
    }
}

fn own_page(
    project: &Project,
    path: &str,
    file: &str,
    source: Result<Arc<Source>, Diagnostic>,
) -> (Page, Vec<Diagnostic>) {
    let mut problems = Vec::new();
    // A page that cannot be read keeps its place, so that the links to it are not reported too.
    let source = source.unwrap_or_else(|problem| {
        problems.push(problem);
        Source::new(project.disk.name(file), "")
    });
    let dialect = if is_shared(path, project) { Dialect::Native } else { project.settings.dialect };
    (new_page(project, source, path, dialect, &mut problems), problems)
}

fn new_page(
    project: &Project,
    source: Arc<Source>,
    path: &str,
    dialect: Dialect,
    problems: &mut Vec<Diagnostic>,
) -> Page {
    let front = FrontMatter::read(&source, dialect, problems);
    if dialect == Dialect::MkDocs && front.extra.get("draft").is_some_and(|draft| *draft == true) {
        let at = source.text.find("draft").unwrap_or(0);
        let message = "this page is published, as it is by MkDocs: `draft` holds back only posts of the `blog` plugin";
        let published = Diagnostic::warning("front-matter", message).hint("list it under `draft_docs` in mkdocs.yml");
        problems.push(published.at(&source, at..at + "draft".len()));
    }
    let url = paths::page_url(path, project.settings.directory_urls);
    Page { source, front, origin: Origin::Own, path: path.to_owned(), url, cluster: None }
}

/// The pages found so far. The first to claim an output file keeps it.
struct Pages<'a> {
    project: &'a Arc<Project>,
    by_file: BTreeMap<String, Arc<Page>>,
    /// The output files of the site's redirects and downloads, which no built-in page may displace.
    taken: HashSet<String>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Pages<'_> {
    fn add_own(&mut self, mut page: Page) {
        let only_for_shared = Diagnostic::error("front-matter", "`clusters` and `when` are for pages in _shared/");
        self.diagnostics.extend(page.front.clusters.as_ref().map(|key| page.blame(key, only_for_shared.clone())));
        self.diagnostics.extend(page.front.when.as_ref().map(|key| page.blame(key, only_for_shared)));
        page.cluster = self.cluster_of(&page);
        let file = paths::file_at(&page.url).into_owned();
        let page = Arc::new(page);
        // Paths come sorted, so `index.md` displaces `README.md`, as it does in MkDocs.
        if let Some(other) = self.by_file.insert(file.clone(), Arc::clone(&page)) {
            let message = format!("{} and {} would both be published as {file}", other.source.name, page.source.name);
            self.diagnostics
                .push(self.project.settings.fault(Fault::Page, "duplicate-page", message).hint("rename one of them"));
        }
    }

    fn cluster_of(&mut self, page: &Page) -> Option<String> {
        let files = &self.project.cluster_files;
        if let Some(id) = &page.front.cluster {
            if self.project.cluster_file(id.get_ref()).is_some() {
                return Some(id.get_ref().clone());
            }
            if self.project.settings.dialect == Dialect::Native || !files.is_empty() {
                self.diagnostics.push(page.blame(id, clusters::unknown(id.get_ref(), files)));
            }
        }
        let by_folder = page.path.split_once('/').and_then(|(folder, _)| self.project.cluster_file(folder));
        let site_wide = match files.iter().filter(|file| !file.has_folder).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        };
        by_folder.or(site_wide).map(|file| file.id.clone())
    }

    fn add_shared(&mut self, shared: &[Page]) {
        for page in shared {
            if let Some(ids) = &page.front.clusters {
                let unknown = ids.get_ref().iter().filter(|id| self.project.cluster_file(id).is_none());
                self.diagnostics
                    .extend(unknown.map(|id| page.blame(ids, clusters::unknown(id, &self.project.cluster_files))));
            }
            for cluster in &self.project.cluster_files {
                self.add_for(&cluster.id, page, &page.path[SHARED.len()..], Origin::Shared(page.path.clone()));
            }
        }
    }

    fn add_built_in(&mut self, texts: &[(&str, &str)], has_shared_pages: bool) {
        let project = self.project;
        let mut built_in = |name: &str, text: &str| {
            let source = Source::new(format!("built-in page {name}"), text);
            Page { origin: Origin::BuiltIn, ..new_page(project, source, name, Dialect::Native, self.diagnostics) }
        };
        let has_guide = |id: &str| {
            let is_own = |page: &Page| page.cluster.as_deref() == Some(id) && page.path_in_cluster().is_some();
            has_shared_pages || self.by_file.values().any(|page| is_own(page) && page.topic() != Some("index"))
        };
        let ids = project.cluster_files.iter().map(|file| file.id.as_str());
        let ids: Vec<&str> =
            ids.filter(|id| project.settings.builtin_pages.unwrap_or_else(|| !has_guide(id))).collect();
        let texts = if ids.is_empty() { &[] } else { texts };
        let guide: Vec<Page> = texts.iter().map(|(name, text)| built_in(name, text)).collect();
        let home = built_in("index.md", include_str!("home.md"));
        for (id, page) in ids.iter().flat_map(|id| guide.iter().map(move |page| (id, page))) {
            self.add_for(id, page, &page.path, Origin::BuiltIn);
        }
        if project.settings.dialect == Dialect::Native && !self.is_taken("") {
            self.by_file.entry("index.html".to_owned()).or_insert_with(|| Arc::new(home));
        }
    }

    fn is_taken(&self, url: &str) -> bool {
        let is_file = |path: &str| self.taken.contains(path) || self.project.theme.asset(path).is_some();
        is_file(&paths::file_at(url)) || is_file(url.trim_end_matches('/'))
    }

    /// Adds a copy of `page` to a cluster's guide, if it applies there and the guide lacks one of that name.
    fn add_for(&mut self, id: &str, page: &Page, name: &str, origin: Origin) {
        let path = format!("{id}/{name}");
        let url_of = |path: &str| paths::page_url(path, self.project.settings.directory_urls);
        let mut url = url_of(&path);
        if origin == Origin::BuiltIn && self.is_taken(&url) {
            url = url_of(&format!("{id}/guide/{name}"));
        }
        let file = paths::file_at(&url).into_owned();
        let is_listed = page.front.clusters.as_ref().is_none_or(|ids| ids.get_ref().iter().any(|listed| listed == id));
        if !is_listed || self.by_file.contains_key(&file) {
            return;
        }
        let page = Arc::new(Page { origin, path, url, cluster: Some(id.to_owned()), ..page.clone() });
        if let Some(when) = page.front.when.as_ref().filter(|_| self.project.loaded(id).is_some()) {
            let scope = Rc::new(Scope::new(self.project, &Arc::default(), &page));
            let applies = expand::condition(&scope, when);
            self.diagnostics.append(&mut scope.collected.borrow_mut().diagnostics);
            if !applies {
                return;
            }
        }
        self.by_file.insert(file, page);
    }
}
