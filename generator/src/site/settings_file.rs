//! Reads `clusterbook.toml`.

use std::sync::Arc;

use super::fields::Fields;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Source};

const SCHEMA: u32 = 1;

/// Overwrites each setting that the file gives.
pub fn apply(source: &Arc<Source>, settings: &mut Settings, diagnostics: &mut Vec<Diagnostic>) {
    let mut fields = match Fields::toml(source) {
        Ok(fields) => fields,
        Err(errors) => return diagnostics.extend(errors),
    };
    if !fields.has("schema") {
        let missing = Diagnostic::error("missing-key", "`schema` is missing");
        diagnostics.push(missing.at(source, 0..0).hint(format!("start the file with `schema = {SCHEMA}`")));
    }
    fields.take_with("schema", |schema: u32| match schema {
        SCHEMA => Ok(()),
        _ => Err(format!("this version of clusterbook reads schema {SCHEMA}, not {schema}")),
    });
    fields.set("title", &mut settings.title);
    fields.set("description", &mut settings.description);
    if let Some(base_url) = fields.take_with("base_url", |text: String| text.parse()) {
        settings.base_url = Some(base_url);
    }
    fields.set("language", &mut settings.language);
    fields.set("logo", &mut settings.logo);
    fields.set("favicon", &mut settings.favicon);
    fields.set("copyright", &mut settings.copyright);
    fields.set("notice", &mut settings.notice);
    fields.set("repository", &mut settings.repository);
    fields.set("edit_url", &mut settings.edit_url);
    fields.set("directory_urls", &mut settings.directory_urls);
    fields.set("templates", &mut settings.templates);
    fields.set("builtin_pages", &mut settings.builtin_pages);
    fields.set("clusters", &mut settings.clusters);
    fields.set("sections", &mut settings.sections);
    fields.set("extra_css", &mut settings.extra_css);
    fields.set("extra_js", &mut settings.extra_js);
    settings.extra.extend(fields.take::<serde_json::Map<_, _>>("extra").unwrap_or_default());
    settings.redirects.extend(fields.take::<std::collections::BTreeMap<_, _>>("redirects").unwrap_or_default());
    if let Some(mut check) = fields.table("check") {
        check.set("examples", &mut settings.check.examples);
        check.set("typed_limits", &mut settings.check.typed_limits);
        check.set("max_data_age_days", &mut settings.check.max_data_age_days);
        diagnostics.extend(check.finish());
    }
    diagnostics.extend(fields.finish());
}
