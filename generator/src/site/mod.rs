//! From a folder of sources to the files of a site.
//!
//! [`Builder`] runs the steps: load the [`Project`], find its pages, render each (Tera, then Markdown),
//! arrange them, lay them out and check their links. Only `output` writes files.

mod addresses;
mod builder;
mod bundles;
mod catalog;
mod clusters;
mod contents;
mod expand;
mod features;
mod files;
mod front_matter;
mod functions;
mod hint;
mod indexes;
mod layout;
mod limits;
mod link_check;
mod links;
mod mermaid;
mod misnamed;
mod nav;
mod nearby;
mod output;
mod page;
mod progress;
mod project;
mod redirects;
mod render;
mod report;
mod scope;
mod search;
mod search_files;
mod settings_file;
mod sidebar;
mod stages;
mod template_error;
mod texts;
mod theme;
mod values;

pub use builder::{Build, Builder};
pub(crate) use clusters::FILE_NAME as CLUSTER_FILE;
pub use features::Features;
pub use files::{Content, Files};
pub use functions::{Functions, Output};
pub use hint::fault;
pub use output::{Extent, check_output_folder, write};
pub use project::{NoCluster, Project, cluster_path, has_own_files, load_checks, load_cluster, open_folder};
pub use scope::{Listed, Scope};
pub use search_files::SearchFiles;
pub use theme::Theme;
