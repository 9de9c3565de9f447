//! The workflows that `init` writes. A service looks for them only at the root of a repository.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;

pub struct Workflow {
    pub path: PathBuf,
    /// Where it goes if the repository has another file at `path`.
    pub aside: PathBuf,
    pub text: String,
}

/// The workflows for the site in `dir`, which exists. Outside any repository, `dir` is taken to become one.
pub fn for_site(dir: &Path) -> Result<[Workflow; 2], Diagnostic> {
    let real = dir.canonicalize().map_err(|error| Diagnostic::io("open", dir.display(), &error))?;
    // In a worktree or a submodule, `.git` is a file.
    let root = real.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&real);
    let inside = real.strip_prefix(root).unwrap_or(&real);
    let site = inside.iter().fold(".".to_owned(), |site, name| format!("{site}/{}", name.to_string_lossy()));
    let root = if root == real { dir } else { root };

    // A string of JSON is one of YAML too.
    let workflow = |path: &str, aside: &str, text: &str, site: String| Workflow {
        path: root.join(path),
        aside: dir.join(aside),
        text: text.replace("%SITE%", &serde_json::Value::String(site).to_string()),
    };
    let (github, gitlab) = (include_str!("../../starter/github.yml"), include_str!("../../starter/gitlab.yml"));
    Ok([
        workflow(".github/workflows/pages.yml", "github-pages.yml", github, site.replace("${{", "${{ '${{' }}")),
        workflow(".gitlab-ci.yml", "gitlab-pages.yml", gitlab, site.replace('$', "$$")),
    ])
}
