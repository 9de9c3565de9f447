//! The module system's listing, from its command or from a saved file.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::entry::is_personal;
use crate::diagnostic::{Diagnostic, Source};

pub const HOW_TO_SAVE: &str = "on a login node, save `$LMOD_DIR/spider -o spider-json $MODULEPATH > spider.json`, \
    or with Environment Modules `module -t avail > avail.txt 2>&1`";

pub struct Output {
    pub source: Arc<Source>,
    pub date: jiff::civil::Date,
    /// `None` for a saved file.
    pub(super) shell: Option<Shell>,
}

/// What the environment says of the shell in which the listing was made.
pub(super) struct Shell {
    pub trees: Vec<String>,
    pub loaded: Vec<String>,
    pub defaults: Vec<String>,
}

/// A modulefile's description may be in any encoding.
fn source(name: &str, bytes: &[u8]) -> Arc<Source> {
    Source::new(name, String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'))
}

fn list(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split(':').filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

impl Output {
    pub fn from_file(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| Diagnostic::io("read", &name, &error))?;
        if bytes.contains(&0) {
            return Err(Diagnostic::error("encoding", format!("{name} is not UTF-8 text")).hint("save it as UTF-8"));
        }
        let saved = path.metadata().and_then(|file| file.modified()).ok();
        let saved = saved.and_then(|time| jiff::ZonedDateTime::try_from(time).ok());
        let date = saved.unwrap_or_else(jiff::ZonedDateTime::now).date();
        Ok(Self { source: source(&name, &bytes), date, shell: None })
    }

    pub fn from_module_system(kept: &[String]) -> Result<Self, Diagnostic> {
        let failure = |message: String| Diagnostic::error("missing-dump", message).hint(HOW_TO_SAVE);
        let mut trees = list("MODULEPATH");
        trees.retain(|tree| !is_personal(tree, kept));
        let beside_lmod = env::var_os("LMOD_CMD").map(|lmod| Path::new(&lmod).with_file_name("spider"));
        let spider = env::var_os("LMOD_DIR").map(|folder| PathBuf::from(folder).join("spider")).or(beside_lmod);
        let is_lmod = spider.is_some();
        let program = spider.or_else(|| env::var_os("MODULES_CMD").map(PathBuf::from));
        let program = program.ok_or_else(|| failure("this shell has neither Lmod nor Environment Modules".into()))?;
        let mut command = Command::new(&program);
        match is_lmod {
            true => command.args(["-o", "spider-json", &trees.join(":")]),
            false => command.args(["sh", "-t", "avail"]).env("MODULES_COLOR", "never"),
        };
        let name = program.display().to_string();
        let output = command.output().map_err(|error| failure(format!("cannot run {name}: {error}")))?;
        if !output.status.success() {
            return Err(failure(format!("{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim())));
        }
        Ok(Self {
            source: source(&format!("the output of {name}"), if is_lmod { &output.stdout } else { &output.stderr }),
            date: jiff::ZonedDateTime::now().date(),
            shell: Some(Shell { trees, loaded: list("LOADEDMODULES"), defaults: list("LMOD_SYSTEM_DEFAULT_MODULES") }),
        })
    }
}
