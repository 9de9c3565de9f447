//! Runs the binary on sites written to temporary folders.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The checkout, which is also the example site.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("not JSON: {error}\n{self:#?}"))
    }

    #[track_caller]
    pub fn expect_status(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

pub fn clusterbook(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_clusterbook"));
    command.current_dir(folder).env("NO_COLOR", "1");
    command
}

pub fn run_in(folder: &Path, args: &[&str]) -> Run {
    let output = clusterbook(folder).args(args).output().unwrap();
    Run {
        status: output.status.code().expect("killed by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A folder that is removed when the test ends.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn run(&self, args: &[&str]) -> Run {
        run_in(self.path(), args)
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Settings with nothing but what is required.
pub const SETTINGS: (&str, &str) = ("clusterbook.toml", "schema = 1\ntitle = \"Test site\"\n");

/// A valid cluster file with one partition.
pub fn cluster_file(name: &str) -> String {
    format!(
        "schema = 1\nname = \"{name}\"\n\n[source]\nas_of = 2026-01-10\n\n[partitions.main]\nmax_time = \"1-00:00:00\"\n"
    )
}

impl Folder {
    /// A site with these files and minimal settings.
    pub fn site(files: &[(&str, &str)]) -> Self {
        Self::with(&[&[SETTINGS], files].concat())
    }

    #[track_caller]
    pub fn built(self) -> Self {
        self.run(&["build"]).expect_status(0);
        self
    }

    /// The HTML that the author's text became, in the built page at `url`.
    #[track_caller]
    pub fn article(&self, url: &str) -> String {
        between(&self.read(&format!("public/{url}index.html")), "<article", "</article>").to_owned()
    }

    /// Each finding of `check` as `severity file:line code: message (hint)`.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let report = self.run(&["check", "--json"]).json();
        let findings = report["diagnostics"].as_array().unwrap().iter().map(|finding| {
            let [severity, file, code, message, hint] =
                ["severity", "file", "code", "message", "hint"].map(|key| finding[key].as_str().unwrap_or_default());
            format!("{severity} {file}:{} {code}: {message} ({hint})", finding["line"].as_u64().unwrap_or(0))
        });
        findings.collect()
    }

    /// Asserts that `check` finds just these, in order: each holds all the parts that ` … ` separates.
    #[track_caller]
    pub fn assert_findings(&self, expected: &[&str]) {
        let findings = self.findings();
        assert_eq!(findings.len(), expected.len(), "{findings:#?}");
        for (finding, parts) in findings.iter().zip(expected) {
            for part in parts.split(" … ") {
                assert_contains(finding, part);
            }
        }
    }

    /// Every file under a subfolder, by its path from there.
    pub fn files_in(&self, name: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let top = self.join(name);
        let entries = walkdir::WalkDir::new(&top).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
        files
            .map(|path| (path.strip_prefix(&top).unwrap().display().to_string(), std::fs::read(path).unwrap()))
            .collect()
    }
}

#[track_caller]
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let inside = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    inside.unwrap_or_else(|| panic!("expected {start:?} and then {end:?} in:\n{text}")).0
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}

/// The ARCHER2 site. Without it, the calling test says that it was skipped, or fails in CI.
pub fn archer2_corpus() -> Option<PathBuf> {
    const VARIABLE: &str = "CLUSTERBOOK_MKDOCS_CORPUS";
    let corpus = std::env::var_os(VARIABLE).map(PathBuf::from).filter(|folder| folder.is_dir());
    if corpus.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{VARIABLE} must name the ARCHER2 site in CI");
        let test = std::thread::current();
        let note = format!("skipped {}: {VARIABLE} does not name the ARCHER2 site\n", test.name().unwrap_or_default());
        // Written past the test harness, which hides what a passing test prints.
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    corpus
}
