//! Joins the theme's styles and scripts, so that a page makes few requests.

use std::collections::BTreeMap;

use include_dir::Dir;

use super::files::Content;
use crate::paths;

pub const SEARCH: &str = "search/dialog.js";

/// Each of these files joins all those in a folder of `static`, so that a page makes two requests for its theme.
/// The script is one block, so that the preview can run it again without declaring its constants twice.
const BUNDLES: [(&str, &str, &str, [&str; 2]); 2] =
    [("theme/theme.css", "css/", ".css", ["", ""]), ("theme/theme.js", "js/", ".js", ["{\n", "\n}\n"])];

pub fn add(assets: &mut BTreeMap<String, Content>, built_in: &Dir) {
    for (bundle, folder, extension, [start, end]) in BUNDLES {
        let joined = [start.as_bytes(), &joined(assets, folder, extension), end.as_bytes()].concat();
        assets.entry(bundle.to_owned()).or_insert(Content::Bytes(joined.into()));
    }
    let modules = assets.iter().filter(|(path, _)| paths::folder(path) == "search/" && built_in.contains(path));
    let search = as_one_script(modules.filter_map(|(_, module)| module.in_memory()));
    assets.insert(SEARCH.to_owned(), Content::Bytes(search.into()));
}

/// The modules of search as a classic script that offers `attach`. A module that once failed to load cannot be tried
/// again, and none loads from `file://`. Their imports take one line each, and their names differ.
fn as_one_script<'a>(modules: impl Iterator<Item = &'a [u8]>) -> String {
    let mut script = String::from("(() => {\n\"use strict\";\n");
    for module in modules.map(String::from_utf8_lossy) {
        let code = module.lines().filter(|line| !line.starts_with("import "));
        script.extend(code.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]));
    }
    script + "Object.assign(document.currentScript, { attach });\n})();\n"
}

pub fn joined(assets: &BTreeMap<String, Content>, folder: &str, extension: &str) -> Vec<u8> {
    let parts = assets.iter().filter(|(path, _)| paths::folder(path) == folder && path.ends_with(extension));
    parts.filter_map(|(_, part)| part.in_memory()).collect::<Vec<_>>().join(&b'\n')
}
