//! The `[check]` table of `clusterbook.toml`.

use std::collections::BTreeMap;

use clusterbook_core::sbatch::{self, Program, Word};
use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Checks {
    /// Judge the Slurm commands and scripts in code blocks.
    pub examples: bool,
    /// Make errors of the findings that are warnings only so that an older site still builds.
    pub strict: bool,
    /// Warn of a limit typed in prose where the data should supply it.
    pub typed_limits: bool,
    /// Options that the site's plugins add to sbatch, srun or salloc.
    pub extra_options: Vec<String>,
    pub max_data_age_days: Option<u32>,
    /// The least share of the examples that must be judged.
    pub min_coverage: Option<Percent>,
    /// Clusters that the pages speak of and no cluster file describes.
    pub other_clusters: Vec<String>,
    /// More names for each cluster, by its id.
    pub aliases: BTreeMap<String, Vec<String>>,
    /// The cluster of the pages under each path.
    pub paths: BTreeMap<PathPattern, String>,
    /// The centre's own commands that start a job, by name.
    pub wrappers: BTreeMap<String, Wrapper>,
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            examples: true,
            strict: false,
            typed_limits: false,
            extra_options: Vec::new(),
            max_data_age_days: None,
            min_coverage: None,
            other_clusters: Vec::new(),
            aliases: BTreeMap::new(),
            paths: BTreeMap::new(),
            wrappers: BTreeMap::new(),
        }
    }
}

impl Checks {
    /// The names in the settings that should be a cluster's and are not.
    pub fn unknown_clusters<'a>(&'a self, ids: &'a [&str]) -> impl Iterator<Item = &'a String> {
        let in_paths = self.paths.values().filter(|name| !self.other_clusters.contains(name));
        self.aliases.keys().chain(in_paths).filter(|name| !ids.contains(&name.as_str()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Percent(pub u8);

impl TryFrom<f64> for Percent {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = (0..=100).find(|whole| f64::from(*whole) == number);
        whole.map(Self).ok_or_else(|| format!("`{number}`, expected a whole percentage from 0 to 100, such as 90"))
    }
}

/// A folder, a file or a glob. It need not start at the top of the site.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct PathPattern(glob::Pattern);

impl TryFrom<String> for PathPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map_err(|cause| format!("`{text}`, expected a path or a glob: {cause}"))
    }
}

impl std::str::FromStr for PathPattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        glob::Pattern::new(text.trim_start_matches("./").trim_matches('/')).map(Self).map_err(|error| error.msg)
    }
}

impl PathPattern {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Whether it matches some run of the path's folders and name.
    pub fn matches(&self, path: &str) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let slashes = || path.match_indices('/').map(|(at, _)| at);
        [0].into_iter().chain(slashes().map(|at| at + 1)).any(|start| {
            let mut ends = slashes().chain([path.len()]).filter(|end| *end > start);
            ends.any(|end| self.0.matches_with(&path[start..end], options))
        })
    }
}

/// A command that hands its options to srun.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wrapper {
    /// What it asks for unless its user says otherwise.
    pub implies: Vec<Implied>,
    /// Its own options, each with the option of srun that it stands for, or with "" if there is none.
    pub options: BTreeMap<String, String>,
}

/// One option with its value: `--partition=interactive`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Implied {
    pub name: String,
    pub value: Option<String>,
}

impl TryFrom<String> for Implied {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let words = shlex::split(&text).unwrap_or_default();
        let words: Vec<Word> = words.iter().map(|word| Word::on_command_line(word, 0..0)).collect();
        let submitted = sbatch::parse_command(Program::Srun, &words);
        match &submitted.options[..] {
            [given] if !submitted.is_refused() => Ok(Self { name: given.name.to_owned(), value: given.value.clone() }),
            _ => Err(format!("`{text}`, expected one option of srun, such as `--partition=interactive`")),
        }
    }
}
