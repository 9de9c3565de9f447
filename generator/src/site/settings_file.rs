//! Reads `clusterbook.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Location, Source};
use crate::examples::Checks;
use crate::settings::{BaseUrl, Redirect, Settings};
use crate::toml_file::TomlFile;

const SCHEMA: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SettingsFile {
    schema: Option<u32>,
    title: Option<String>,
    description: Option<String>,
    base_url: Option<BaseUrl>,
    language: Option<String>,
    logo: Option<String>,
    favicon: Option<String>,
    copyright: Option<String>,
    notice: Option<String>,
    repository: Option<String>,
    edit_url: Option<String>,
    directory_urls: Option<bool>,
    templates: Option<bool>,
    builtin_pages: Option<bool>,
    clusters: Vec<String>,
    sections: Vec<String>,
    extra_css: Option<Vec<String>>,
    extra_js: Option<Vec<String>>,
    extra: serde_json::Map<String, serde_json::Value>,
    redirects: BTreeMap<String, Spanned<String>>,
    check: Checks,
}

/// Lays the file's settings over `base`, which holds the defaults or what `mkdocs.yml` says.
pub fn read(source: &Arc<Source>, base: Settings, diagnostics: &mut Vec<Diagnostic>) -> Settings {
    let Ok(toml) = TomlFile::parse(source).map_err(|errors| diagnostics.extend(errors)) else { return base };
    let file: SettingsFile = toml.deserialize(diagnostics).unwrap_or_default();
    if toml.get(&["schema"]).is_none() {
        let missing = Diagnostic::error("schema", "the file does not say which version of the format it has");
        diagnostics.push(missing.at(source, 0..0).hint(format!("start it with `schema = {SCHEMA}`")));
    }
    if let Some(other) = file.schema.filter(|schema| *schema != SCHEMA) {
        let message = format!("this file has schema {other}, and this release reads schema {SCHEMA}");
        diagnostics.push(toml.place(Diagnostic::error("schema", message), &["schema"]));
    }
    let redirects = file.redirects.into_iter().map(|(old, new)| {
        let location = Some(Location { source: Arc::clone(source), span: new.span() });
        Redirect { old, new: new.into_inner(), location }
    });
    Settings {
        title: file.title.filter(|title| !title.trim().is_empty()).unwrap_or(base.title),
        description: file.description.or(base.description),
        base_url: file.base_url.or(base.base_url),
        language: file.language.unwrap_or(base.language),
        logo: file.logo.or(base.logo),
        favicon: file.favicon.or(base.favicon),
        copyright: file.copyright.or(base.copyright),
        notice: file.notice.or(base.notice),
        repository: file.repository.or(base.repository),
        edit_url: file.edit_url.or(base.edit_url),
        directory_urls: file.directory_urls.unwrap_or(base.directory_urls),
        templates: file.templates.unwrap_or(base.templates),
        builtin_pages: file.builtin_pages,
        clusters: file.clusters,
        sections: file.sections,
        extra_css: file.extra_css.unwrap_or(base.extra_css),
        extra_js: file.extra_js.unwrap_or(base.extra_js),
        extra: base.extra.into_iter().chain(file.extra).collect(),
        redirects: base.redirects.into_iter().chain(redirects).collect(),
        check: file.check,
        ..base
    }
}
