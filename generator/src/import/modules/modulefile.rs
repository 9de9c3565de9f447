//! What no listing tells, and the files do: which modules a module loads, and aliases. Nothing is executed.

use std::path::Path;

/// Anything longer is not a modulefile.
const MOST_BYTES: u64 = 1 << 20;
const LOADING: &str = "load add always_load always-load try_load try-load try-add load_any load-any depends_on \
    depends-on depends_on_any depends-on-any mgrload swap switch";
/// Commands that run code from elsewhere.
const INCLUDING: &str = "inherit execute require dofile loadfile source eval";

#[derive(Default)]
pub struct Effects {
    pub loads: Vec<String>,
    pub loads_more: bool,
    pub changes_path: bool,
    /// Whether the folder that it adds to `MODULEPATH` may differ among users.
    pub reads_environment: bool,
}

pub fn read(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() < MOST_BYTES)?;
    Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned())
}

/// The calls of some functions, in Lua or Tcl, each with its arguments. One that is not plain text is `None`.
fn calls<'a>(text: &'a str, functions: &str) -> Vec<Vec<Option<&'a str>>> {
    let is_tcl = text.starts_with("#%Module");
    let is_wanted = |name: &str| functions.split(' ').any(|function| function == name);
    let mut calls = Vec::new();
    if is_tcl {
        for command in text.split(['\n', ';', '{', '[']) {
            let mut words = command.split_whitespace().skip_while(|word| *word == "module");
            if words.next().is_some_and(is_wanted) {
                let words = words.map(|word| word.trim_matches(['"', '}', ']']));
                let words = words.filter(|word| !word.is_empty() && !word.starts_with('-'));
                calls.push(words.map(|word| Some(word).filter(|word| !word.contains(['$', '\\', '@']))).collect());
            }
        }
        return calls;
    }
    for (at, _) in text.match_indices(['(', '{']) {
        let before = text[..at].trim_end();
        if before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().is_some_and(is_wanted) {
            let plain = |word: &'a str| {
                let inside = word.trim().strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
                Some(inside).filter(|inside| !inside.contains(['"', '\'']))
            };
            calls.push(text[at + 1..].split([')', '}']).next().unwrap_or_default().split(',').map(plain).collect());
        }
    }
    calls
}

pub fn effects(text: &str) -> Effects {
    let loading = calls(text, LOADING);
    let uses = text.lines().any(|line| line.split_whitespace().take(2).eq(["module", "use"]));
    Effects {
        loads: loading.iter().flatten().flatten().map(|&name| name.to_owned()).collect(),
        loads_more: loading.iter().any(|arguments| arguments.is_empty() || arguments.contains(&None))
            || !calls(text, INCLUDING).is_empty(),
        changes_path: uses || text.contains("MODULEPATH"),
        reads_environment: text.contains("getenv") || text.contains("env("),
    }
}

/// The aliases in a `.modulerc` file. `package` is the one in whose folder it stands.
pub fn aliases(text: &str, package: &str) -> Vec<(String, String)> {
    let whole = |name: &str| match name.trim_start_matches('.').strip_prefix('/') {
        Some(version) => format!("{package}/{version}"),
        None => name.to_owned(),
    };
    let mut aliases = Vec::new();
    for arguments in calls(text, "module_alias module-alias") {
        if let [Some(alias), Some(target)] = arguments[..] {
            aliases.push((whole(alias), whole(target)));
        }
    }
    for arguments in calls(text, "module_version module-version") {
        let [Some(target), symbols @ ..] = &arguments[..] else { continue };
        let target = whole(target);
        let Some((name, _)) = target.rsplit_once('/') else { continue };
        let symbols = symbols.iter().flatten().filter(|symbol| **symbol != "default");
        aliases.extend(symbols.map(|symbol| (format!("{name}/{symbol}"), target.clone())));
    }
    aliases
}
