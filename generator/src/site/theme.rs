//! The templates and static files built into the binary, under any of the site's own with the same path.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use include_dir::{Dir, include_dir};
use tera::{Context, Kwargs, State, Tera, TeraResult};

use super::disk::{Disk, MAX_SOURCE_BYTES, Stamp};
use super::files::{Content, Files};
use super::functions::{self, Functions};
use super::{hooks, paths, template_error};
use crate::diagnostic::{Diagnostic, Source};
use crate::widgets;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static STATIC: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// Each of these files joins all those in a folder of `static`, so that a page makes two requests for its theme.
/// The script is one block, so that the preview can run it again without declaring its constants twice.
const BUNDLES: [(&str, &str, &str, [&str; 2]); 2] =
    [("theme/theme.css", "css/", ".css", ["", ""]), ("theme/theme.js", "js/", ".js", ["{\n", "\n}\n"])];

pub struct Theme {
    layouts: Tera,
    /// The same templates, escaping for Markdown. Made when a page first needs it.
    pages: OnceLock<Tera>,
    sources: BTreeMap<String, Arc<Source>>,
    assets: BTreeMap<String, Content>,
    calculators: OnceLock<widgets::Assets>,
    pub(super) function_names: Vec<&'static str>,
    /// The site's own templates and static files, as they were when loaded.
    stamps: [Vec<(String, Stamp)>; 2],
}

impl Theme {
    /// Gives `previous` again if none of the site's files has changed.
    pub(super) fn load(
        disk: Option<&Disk>,
        previous: Option<&Arc<Self>>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Arc<Self>> {
        let stamps = ["templates", "static"].map(|name| disk.map_or(Vec::new(), |disk| disk.files(name, diagnostics)));
        if let Some(previous) = previous.filter(|previous| previous.stamps == stamps) {
            return Some(Arc::clone(previous));
        }
        Self::read(disk, stamps).map(Arc::new).map_err(|problems| diagnostics.extend(problems)).ok()
    }

    fn read(disk: Option<&Disk>, stamps: [Vec<(String, Stamp)>; 2]) -> Result<Self, Vec<Diagnostic>> {
        let mut sources: BTreeMap<_, _> = embedded(&TEMPLATES)
            .map(|(path, text)| (path.clone(), Source::new(format!("templates/{path}"), String::from_utf8_lossy(text))))
            .collect();
        let mut assets: BTreeMap<_, _> =
            embedded(&STATIC).map(|(path, bytes)| (path, Content::Bytes(Bytes::from_static(bytes)))).collect();
        if let Some(disk) = disk {
            for (path, stamp) in &stamps[0] {
                sources.insert(path.clone(), disk.read_listed(&format!("templates/{path}"), stamp.size)?);
            }
            for (path, stamp) in &stamps[1] {
                assets.insert(path.clone(), read_asset(disk, &format!("static/{path}"), stamp.size)?);
            }
        }
        for (bundle, folder, extension, [start, end]) in BUNDLES {
            let joined = [start.as_bytes(), &joined(&assets, folder, extension), end.as_bytes()].concat();
            assets.entry(bundle.to_owned()).or_insert(Content::Bytes(joined.into()));
        }

        let mut layouts = Tera::new();
        let mut functions = Functions::new(&mut layouts);
        hooks::register(&mut functions);
        let function_names = functions.into_names();
        layouts.register_function("asset", asset_function(&assets));
        layouts
            .add_raw_templates(sources.iter().map(|(name, source)| (name, &source.text)))
            .map_err(|error| template_error::in_theme(&error, &sources))?;
        Ok(Self {
            layouts,
            pages: OnceLock::new(),
            sources,
            assets,
            calculators: OnceLock::new(),
            function_names,
            stamps,
        })
    }

    pub fn render(&self, template: &str, context: &Context) -> Result<String, Diagnostic> {
        functions::limited(|output| self.layouts.render_to(template, context, output))
            .map_err(|error| template_error::in_theme(&error, &self.sources).swap_remove(0))
    }

    /// A file of `static`.
    pub fn asset(&self, path: &str) -> Option<&[u8]> {
        in_memory(self.assets.get(path)?)
    }

    /// The files of a folder of `static` that have an extension, as one.
    pub fn joined(&self, folder: &str, extension: &str) -> Vec<u8> {
        joined(&self.assets, folder, extension)
    }

    pub fn calculators(&self) -> &widgets::Assets {
        self.calculators.get_or_init(|| widgets::Assets::new(self))
    }

    pub(super) fn page_engine(&self) -> &Tera {
        self.pages.get_or_init(|| {
            let mut tera = self.layouts.clone();
            tera.set_escape_fn(|text, output| output.write_all(clusterbook_markdown::literal(text).as_bytes()));
            tera
        })
    }

    pub(super) fn templates(&self) -> &BTreeMap<String, Arc<Source>> {
        &self.sources
    }

    /// Adds the static files, but for the theme's own parts of a bundle, to which nothing links.
    pub(super) fn publish(&self, files: &mut Files) {
        let is_part = |path: &str| {
            let is_bundled = matches!(paths::folder(path), "css/" | "js/" | "wasm/" | "calculators/");
            is_bundled && STATIC.contains(path)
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

fn joined(assets: &BTreeMap<String, Content>, folder: &str, extension: &str) -> Vec<u8> {
    let parts = assets.iter().filter(|(path, _)| paths::folder(path) == folder && path.ends_with(extension));
    parts.filter_map(|(_, part)| in_memory(part)).collect::<Vec<_>>().join(&b'\n')
}

fn read_asset(disk: &Disk, path: &str, size: u64) -> Result<Content, Diagnostic> {
    if size > MAX_SOURCE_BYTES {
        return Ok(Content::CopyOf(disk.path(path)));
    }
    let bytes = std::fs::read(disk.path(path)).map_err(|error| Diagnostic::io("read", disk.name(path), &error))?;
    Ok(Content::Bytes(bytes.into()))
}

fn in_memory(content: &Content) -> Option<&[u8]> {
    match content {
        Content::Bytes(bytes) => Some(bytes),
        Content::CopyOf(_) => None,
    }
}

/// `asset(path=...)`: the URL of a static file, which changes with its content so that no cache holds an old one.
fn asset_function(assets: &BTreeMap<String, Content>) -> impl Fn(Kwargs, &State) -> TeraResult<String> + use<> {
    let urls: HashMap<String, (Content, OnceLock<String>)> =
        assets.iter().map(|(path, content)| (path.clone(), (content.clone(), OnceLock::new()))).collect();
    move |args, _| {
        let path: &str = args.must_get("path")?;
        let (content, url) = urls.get(path).ok_or_else(|| tera::Error::message(format!("static/{path} is missing")))?;
        let hash = || BuildHasherDefault::<DefaultHasher>::new().hash_one(in_memory(content)) >> 32;
        Ok(url.get_or_init(|| format!("{}?v={:08x}", paths::encode(path), hash())).clone())
    }
}
