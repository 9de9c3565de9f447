//! From a folder of sources to the files of a site.
//!
//! [`Builder`] runs the steps: load the [`Project`], find its pages, render each (Tera, then Markdown),
//! arrange them, lay them out and check their links. Only `disk` reads files and only `output` writes them.

mod builder;
mod catalog;
mod clusters;
mod disk;
mod expand;
mod files;
mod front_matter;
mod functions;
mod hooks;
mod indexes;
mod layout;
mod links;
mod nav;
mod output;
mod page;
pub mod paths;
mod progress;
mod project;
mod redirects;
mod render;
mod report;
mod scope;
mod search;
mod settings;
mod settings_file;
mod sidebar;
mod template_error;
mod theme;

pub use builder::{Build, Builder};
pub(crate) use clusters::FILE_NAME as CLUSTER_FILE;
pub use disk::{Disk, Stamp};
pub use files::{Content, Files};
pub use functions::{Functions, Output};
pub use output::{check_output_folder, write};
pub use paths::encode as encode_url;
pub use project::{Project, cluster_path, load, load_cluster, open_folder};
pub use render::Rendered;
pub use scope::Scope;
pub use settings::{BaseUrl, Dialect, NavEntry, Settings};
pub use theme::Theme;
