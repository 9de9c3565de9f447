//! A cluster's software, as its module system lists it: the file `modules.toml`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::units::Date;

/// The modules of one cluster. `clusterbook import modules` keeps `login`, `ignore` and `notes`, and writes the rest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Modules {
    /// The version of this format: 1.
    pub schema: u32,
    pub listing: Listing,
    /// The day on which the modules were listed.
    pub as_of: Option<Date>,
    /// Whether the import could read the modulefiles, and so knows which modules load others.
    #[serde(default)]
    pub read_modulefiles: bool,
    /// The modules that every user has after logging in, in the order of loading.
    pub login: Option<Vec<String>>,
    /// Names, with or without a version, that the checker passes over.
    #[serde(default)]
    pub ignore: Vec<String>,
    /// A remark for the software page, by the package's name.
    #[serde(default)]
    pub notes: BTreeMap<String, String>,
    /// Further names, each with the module that it stands for.
    #[serde(default)]
    pub aliases: BTreeMap<String, String>,
    #[serde(default)]
    pub packages: BTreeMap<String, Package>,
}

/// The command whose output was imported.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Listing {
    #[default]
    LmodSpider,
    LmodAvail,
    EnvironmentModulesAvail,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Package {
    pub description: Option<String>,
    /// Its home page.
    pub url: Option<String>,
    /// Newest first. A version whose modulefiles differ has an entry for each kind.
    pub versions: Vec<ModuleVersion>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModuleVersion {
    /// Empty for a module that has none.
    pub version: String,
    /// Whether the site has marked it as the default.
    pub default: bool,
    /// A hidden version loads only by its full name, and is not published.
    pub hidden: bool,
    /// Whether `module purge` leaves it loaded.
    pub sticky: bool,
    /// Loading it unloads any other module of this family.
    pub family: Option<String>,
    /// What must be loaded first, such as "gcc/13.2 openmpi/5.0". Any one entry will do.
    pub needs: Vec<String>,
    /// The modules that its modulefile may load.
    pub loads: Vec<String>,
    /// Whether it may load modules that `loads` does not name.
    pub loads_more: bool,
    /// Whether it may make modules available that this file does not list.
    pub opens_more: bool,
    /// What it holds, such as "numpy/1.26.4".
    pub extensions: Vec<String>,
}

impl Package {
    /// The versions that `module avail` shows.
    pub fn visible(&self) -> impl Iterator<Item = &ModuleVersion> {
        self.versions.iter().filter(|version| !version.hidden)
    }
}

impl ModuleVersion {
    /// `gcc/13.2`, for the package `gcc`.
    pub fn full_name(&self, package: &str) -> String {
        if self.version.is_empty() { package.into() } else { [package, "/", &self.version].concat() }
    }
}

impl Modules {
    /// Without what only the software page shows.
    pub fn for_checking(&self) -> Self {
        let mut bare = Self { notes: BTreeMap::new(), ..self.clone() };
        for package in bare.packages.values_mut() {
            (package.description, package.url) = (None, None);
            package.versions.iter_mut().for_each(|version| version.extensions.clear());
        }
        bare
    }
}
