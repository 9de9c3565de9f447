//! `clusterbook import`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clusterbook_core::text::counted;

use super::{Failure, Outcome, print, report, status};
use crate::cluster;
use crate::diagnostic::{Diagnostic, Source};
use crate::import::{self, Dump, Import};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    scheduler: Scheduler,
}

#[derive(clap::Subcommand)]
enum Scheduler {
    /// Write or update a cluster file from scontrol and sacctmgr
    #[command(after_help = "Examples:
  clusterbook import slurm --id mycluster --user alice          on a login node
  clusterbook import slurm dumps/ --id mycluster                from saved output
  clusterbook import slurm --id mycluster --user alice --check  from cron")]
    Slurm(Slurm),
}

#[derive(clap::Args)]
struct Slurm {
    /// A folder of saved output, such as scontrol_show_partition.txt. Without it, Slurm is asked
    dump_dir: Option<PathBuf>,
    /// The site's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    site: PathBuf,
    /// The cluster's name in the site: a new file is content/CLUSTER/cluster.toml
    #[arg(long, value_name = "CLUSTER")]
    id: String,
    /// Take this user's accounts as the typical user's. The name is not written to the file
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Write nothing: list what differs from Slurm, and exit with status 1 if anything does
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Outcome {
    let Scheduler::Slurm(args) = args.scheduler;
    if !args.id.starts_with(char::is_alphanumeric) || !args.id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    {
        let bad = Diagnostic::error("bad-value", format!("`{}` cannot be a cluster's id", args.id));
        return Err(Failure::Usage(bad.hint("start with a letter or digit, and use only those, `-` and `_`").into()));
    }
    let path = crate::site::cluster_path(&args.site, &args.id);
    let name = path.strip_prefix(".").unwrap_or(&path).display().to_string();
    let existing = (args.check || path.exists()).then(|| Source::read(&path, &name)).transpose()?;
    let dump = match &args.dump_dir {
        Some(folder) => Dump::from_folder(folder, args.user.is_some()),
        None => Dump::from_slurm(args.user.is_some()),
    }?;
    let mut import = import::import(&dump, existing.as_ref(), &args.id, args.user.as_deref())?;
    if args.check {
        // Cron mails whatever is printed, so the warnings that every import repeats are left out.
        report(&dump.gaps);
        return Ok(status(check(&import, &name)));
    }
    report(&import.warnings);
    if existing.is_none() && args.site.join(cluster::SCHEMA_FILE).is_file() {
        import.text.insert_str(0, &format!("#:schema ../../{}\n", cluster::SCHEMA_FILE));
    }
    write(&path, &import.text).map_err(|error| Diagnostic::io("write", &name, &error))?;
    if existing.is_some() {
        import.changes.iter().for_each(print);
        print(format!("Updated {name}: {}", counted(import.changes.len() as u64, "change")));
    } else {
        print(format!("Wrote {name}: {}", contents(&import)));
    }
    let (_, problems) = cluster::load(&Source::new(name, import.text), &args.id);
    report(&problems);
    Ok(status(!problems.iter().any(Diagnostic::is_error)))
}

fn check(import: &Import, name: &str) -> bool {
    import.changes.iter().for_each(print);
    match import.changes.len() as u64 {
        0 => print(format!("{name} agrees with Slurm")),
        count => print(format!("{name} has {} from Slurm; import again to update it", counted(count, "difference"))),
    }
    import.changes.is_empty()
}

fn contents(import: &Import) -> String {
    let cluster = &import.cluster;
    let nodes = cluster.nodes.values().filter_map(|group| group.count).map(u64::from).sum();
    let (partitions, accounts) = (cluster.partitions.len() as u64, cluster.accounts.len() as u64);
    let qos = cluster.qos.len();
    format!(
        "{}, {}, {qos} QoS, {}",
        counted(partitions, "partition"),
        counted(nodes, "node"),
        counted(accounts, "account")
    )
}

/// Replaces a file in one step, so that a full disk cannot cost the author their descriptions.
fn write(path: &Path, text: &str) -> std::io::Result<()> {
    let Ok(path) = path.canonicalize() else {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        return std::fs::write(path, text);
    };
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}
