//! `clusterbook import modules`

use std::path::PathBuf;

use clusterbook_core::text::counted;

use super::import_file::{check_id, outside_a_site, shown, write};
use super::{Outcome, print, report, status};
use crate::cluster::modules::{self as file, FILE_NAME, SCHEMA_FILE};
use crate::diagnostic::{Diagnostic, Source};
use crate::import::modules::{Output, import};

#[derive(clap::Args)]
pub struct Args {
    /// Saved output of `spider -o spider-json` or `module -t avail`. Without it, the module system is asked
    file: Option<PathBuf>,
    /// The site's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    site: PathBuf,
    /// The cluster's name in the site: the data goes to modules.toml beside its cluster file
    #[arg(long, value_name = "CLUSTER")]
    id: String,
    /// Import the modules under this folder, although it looks like somebody's home
    #[arg(long, value_name = "DIR")]
    keep: Vec<String>,
    /// Write nothing: list what differs from the module system, and exit with status 1 if anything does
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Outcome {
    check_id(&args.id)?;
    let cluster_path = crate::site::cluster_path(&args.site, &args.id);
    let path = cluster_path.with_file_name(FILE_NAME);
    let name = shown(&path);
    let existing = (args.check || path.exists()).then(|| Source::read(&path, &name)).transpose()?;
    let output = args.file.as_deref().map_or_else(|| Output::from_module_system(&args.keep), Output::from_file)?;
    let mut import = import(&output, existing.as_ref(), &args.keep)?;
    import.changes.iter().for_each(print);
    let changes = import.changes.len() as u64;
    if args.check {
        print(match changes {
            0 => format!("{name} agrees with the module system"),
            _ => format!(
                "{name} has {} from the module system; import again to update it",
                counted(changes, "difference")
            ),
        });
        return Ok(status(changes == 0));
    }
    import.warnings.extend(outside_a_site(&args.site));
    report(&import.warnings);

    let save =
        |path: &std::path::Path, text: &str| write(path, text).map_err(|it| Diagnostic::io("write", shown(path), &it));
    if !cluster_path.exists() {
        save(&cluster_path, &format!("schema = 1\nname = \"{}\"\n", args.id))?;
        print(format!("Wrote {}, which `clusterbook import slurm` can fill in", shown(&cluster_path)));
    }
    if existing.is_none() && args.site.join(SCHEMA_FILE).is_file() {
        import.text.insert_str(0, &format!("#:schema ../../{SCHEMA_FILE}\n"));
    }
    save(&path, &import.text)?;
    if let Some(existing) = existing {
        let comments = existing.text.lines().map(str::trim).filter(|line| line.starts_with('#'));
        comments.filter(|it| !import.text.contains(it)).for_each(|it| print(format!("removed with its table: {it}")));
        print(format!("Updated {name}: {}", counted(changes, "change")));
    } else {
        let packages = &import.modules.packages;
        let versions = packages.values().map(|it| it.versions.chunk_by(|a, b| a.version == b.version).count() as u64);
        let (packages, versions) = (counted(packages.len() as u64, "package"), counted(versions.sum(), "version"));
        print(format!("Wrote {name}: {packages} in {versions}"));
        print("The built-in guide now lists them. In a page of your own, write {{ software() }}");
        return Ok(status(true));
    }
    // A note or a login module may have lost its package.
    let mut problems = Vec::new();
    file::load(&Source::new(name, import.text), &mut problems);
    report(&problems);
    Ok(status(!problems.iter().any(Diagnostic::is_error)))
}
