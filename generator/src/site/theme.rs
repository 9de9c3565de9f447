//! The templates and static files built into the binary, under any of the site's own with the same path.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytes::Bytes;
use include_dir::{Dir, include_dir};
use tera::{Context, Kwargs, State, Tera, TeraResult};

use super::bundles;
use super::files::{Content, Files};
use super::limits::{self, Guarded, Turns};
use super::template_error::{self, Templates};
use crate::diagnostic::{Diagnostic, Source};
use crate::disk::{Disk, MAX_SOURCE_BYTES, Stamp};
use crate::paths;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static STATIC: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// Tera follows a chain of `include` or `extends` by recursion when it loads them.
const MAX_TEMPLATES: usize = 2000;

/// Adds the functions that pages can call, and gives their names.
pub type Register<'a> = &'a (dyn Fn(&mut Tera) -> Vec<&'static str> + Sync);

pub struct Theme {
    layouts: Tera,
    /// The same templates, escaping for Markdown. Made when a page first needs it.
    pages: OnceLock<Tera>,
    sources: Templates,
    assets: BTreeMap<String, Content>,
    derived: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    pub(super) function_names: Vec<&'static str>,
    /// The site's own templates and static files, as they were when loaded.
    stamps: [Vec<(String, Stamp)>; 2],
    is_preview: bool,
}

impl Theme {
    /// Gives `previous` again if none of the site's files has changed.
    pub(super) fn load(
        disk: Option<&Disk>,
        register: Register,
        is_preview: bool,
        previous: Option<&Arc<Self>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Arc<Self>> {
        let stamps = ["templates", "static"].map(|name| disk.map_or(Vec::new(), |disk| disk.files(name, diagnostics)));
        if let Some(previous) = previous.filter(|previous| previous.stamps == stamps) {
            return Some(Arc::clone(previous));
        }
        Self::read(disk, register, is_preview, stamps)
            .map(Arc::new)
            .map_err(|problems| diagnostics.extend(problems))
            .ok()
    }

    fn read(
        disk: Option<&Disk>,
        register: Register,
        is_preview: bool,
        stamps: [Vec<(String, Stamp)>; 2],
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut sources: BTreeMap<_, _> = embedded(&TEMPLATES)
            .map(|(path, text)| {
                let source = Source::new(format!("templates/{path}"), String::from_utf8_lossy(text));
                let guarded = Guarded::trusted(&source.text);
                (path, (source, guarded))
            })
            .collect();
        let mut assets: BTreeMap<_, _> =
            embedded(&STATIC).map(|(path, bytes)| (path, Content::Bytes(Bytes::from_static(bytes)))).collect();
        if stamps[0].len() > MAX_TEMPLATES {
            return Err(Diagnostic::error("limit", format!("templates/ may hold {MAX_TEMPLATES} files")).into());
        }
        if let Some(disk) = disk {
            for (path, stamp) in &stamps[0] {
                let source = disk.read_listed(&format!("templates/{path}"), stamp.size)?;
                let guarded = Guarded::new(&source.text)
                    .map_err(|refusal| Diagnostic::error("template", refusal.message).at(&source, refusal.span))?;
                sources.insert(path.clone(), (source, guarded));
            }
            for (path, stamp) in &stamps[1] {
                assets.insert(path.clone(), read_asset(disk, &format!("static/{path}"), stamp.size)?);
            }
        }
        bundles::add(&mut assets, &STATIC);

        let mut layouts = Tera::new();
        let function_names = [vec!["range", "asset"], register(&mut layouts)].concat();
        limits::register(&mut layouts);
        layouts.register_function("asset", asset_function(&assets, is_preview));
        layouts
            .add_raw_templates(sources.iter().map(|(name, (_, guarded))| (name, &guarded.text)))
            .map_err(|error| template_error::in_theme(&error, &sources))?;
        Ok(Self {
            layouts,
            pages: OnceLock::new(),
            sources,
            assets,
            derived: Mutex::default(),
            function_names,
            stamps,
            is_preview,
        })
    }

    /// Whether the two differ only in files whose content no template can see.
    pub(super) fn gives_html_of(&self, other: &Self) -> bool {
        let ([templates, files], [other_templates, other_files]) = (&self.stamps, &other.stamps);
        let are_alike = |(one, other): (&(String, Stamp), &(String, Stamp))| {
            one == other || one.0 == other.0 && !has_hash(&one.0, self.is_preview)
        };
        templates == other_templates && files.len() == other_files.len() && files.iter().zip(other_files).all(are_alike)
    }

    pub fn render(&self, template: &str, context: &Context) -> Result<String, Diagnostic> {
        limits::limited(&Turns::default(), |output| self.layouts.render_to(template, context, output))
            .map_err(|error| template_error::in_theme(&error, &self.sources).swap_remove(0))
    }

    /// A file of `static`.
    pub fn asset(&self, path: &str) -> Option<&[u8]> {
        self.assets.get(path)?.in_memory()
    }

    /// The files of a folder of `static` that have an extension, as one.
    pub fn joined(&self, folder: &str, extension: &str) -> Vec<u8> {
        bundles::joined(&self.assets, folder, extension)
    }

    /// What a feature makes of the theme's files: made once for each type, and kept until the theme changes.
    pub fn derived<T: Any + Send + Sync>(&self, make: impl FnOnce(&Self) -> T) -> Arc<T> {
        let mut derived = self.derived.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = derived.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(make(self)));
        Arc::clone(kept).downcast().expect("each value is kept under its own type")
    }

    pub(super) fn page_engine(&self) -> &Tera {
        self.pages.get_or_init(|| {
            let mut tera = self.layouts.clone();
            tera.set_escape_fn(|text, output| output.write_all(clusterbook_markdown::literal(text).as_bytes()));
            tera
        })
    }

    pub(super) fn templates(&self) -> &Templates {
        &self.sources
    }

    /// Adds the static files, but for the theme's own parts of a bundle, to which nothing links.
    pub(super) fn publish(&self, files: &mut Files) {
        let is_part = |path: &str| {
            let is_bundled =
                matches!(paths::folder(path), "css/" | "js/" | "wasm/" | "calculators/" | "search/" | "mermaid/");
            is_bundled && STATIC.contains(path) && path != bundles::SEARCH
        };
        for (path, content) in self.assets.iter().filter(|(path, _)| !is_part(path)) {
            files.insert_content(path, content.clone());
        }
    }
}

fn embedded(dir: &'static Dir) -> Box<dyn Iterator<Item = (String, &'static [u8])>> {
    let files = dir.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents()));
    Box::new(files.chain(dir.dirs().flat_map(embedded)))
}

fn read_asset(disk: &Disk, path: &str, size: u64) -> Result<Content, Diagnostic> {
    if size > MAX_SOURCE_BYTES {
        return Ok(Content::CopyOf(disk.path(path)));
    }
    let bytes = std::fs::read(disk.path(path)).map_err(|error| Diagnostic::io("read", disk.name(path), &error))?;
    Ok(Content::Bytes(bytes.into()))
}

/// The preview renews stylesheets in place, so saving one need not change any page.
fn has_hash(path: &str, is_preview: bool) -> bool {
    !(is_preview && paths::is_stylesheet(path))
}

/// `asset(path=...)`: the URL of a static file, which changes with its content so that no cache holds an old one.
fn asset_function(
    assets: &BTreeMap<String, Content>,
    is_preview: bool,
) -> impl Fn(Kwargs, &State) -> TeraResult<String> + use<> {
    let urls: HashMap<String, (Content, OnceLock<String>)> =
        assets.iter().map(|(path, content)| (path.clone(), (content.clone(), OnceLock::new()))).collect();
    move |args, _| {
        let path: &str = args.must_get("path")?;
        let (content, url) = urls.get(path).ok_or_else(|| tera::Error::message(format!("static/{path} is missing")))?;
        if !has_hash(path, is_preview) {
            return Ok(paths::encode(path).into_owned());
        }
        let hash = || BuildHasherDefault::<DefaultHasher>::new().hash_one(content.in_memory()) >> 32;
        Ok(url.get_or_init(|| format!("{}?v={:08x}", paths::encode(path), hash())).clone())
    }
}
