//! `clusterbook import`.

use std::path::PathBuf;

use clusterbook_core::text::counted;

use super::import_file::{check_id, outside_a_site, shown, write};
use super::{Outcome, import_modules, print, report, status};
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
    /// Write or update a cluster's list of software, from Lmod or Environment Modules
    #[command(after_help = "Examples:
  clusterbook import modules --id mycluster              on a login node
  clusterbook import modules spider.json --id mycluster  from `spider -o spider-json $MODULEPATH`
  clusterbook import modules --id mycluster --check      from cron")]
    Modules(import_modules::Args),
}

#[derive(clap::Args)]
struct Slurm {
    /// A folder of saved output, such as scontrol_show_partition.txt. Without it, Slurm is asked
    dump_dir: Option<PathBuf>,
    /// The site's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    site: PathBuf,
    /// The cluster's name in the site: a new file is content/CLUSTER/cluster.toml
    #[arg(long, value_name = "CLUSTER", required_unless_present = "save_command")]
    id: Option<String>,
    /// Take this user's accounts as the typical user's. The name is not written to the file
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Write nothing: list what differs from Slurm, and exit with status 1 if anything does
    #[arg(long)]
    check: bool,
    /// Print one command that saves Slurm's output on a login node, for an import elsewhere
    #[arg(long, exclusive = true)]
    save_command: bool,
}

pub fn run(args: Args) -> Outcome {
    let args = match args.scheduler {
        Scheduler::Slurm(args) => args,
        Scheduler::Modules(args) => return import_modules::run(args),
    };
    let Some(id) = &args.id else {
        print(import::save_command());
        return Ok(status(true));
    };
    check_id(id)?;
    let path = crate::site::cluster_path(&args.site, id);
    let name = shown(&path);
    let existing = (args.check || path.exists()).then(|| Source::read(&path, &name)).transpose()?;
    let dump = match &args.dump_dir {
        Some(folder) => Dump::from_folder(folder, args.user.is_some()),
        None => Dump::from_slurm(args.user.is_some()),
    }?;
    let mut import = import::import(&dump, existing.as_ref(), id, args.user.as_deref())?;
    if args.check {
        // Cron mails whatever is printed, so the warnings that every import repeats are left out.
        report(&dump.gaps);
        return Ok(status(check(&import, &name)));
    }
    import.warnings.extend(outside_a_site(&args.site));
    report(&import.warnings);
    if existing.is_none() && args.site.join(cluster::SCHEMA_FILE).is_file() {
        import.text.insert_str(0, &format!("#:schema ../../{}\n", cluster::SCHEMA_FILE));
    }
    write(&path, &import.text).map_err(|error| Diagnostic::io("write", &name, &error))?;
    if existing.is_some() {
        import.changes.iter().for_each(print);
        import.lost_comments.iter().for_each(|comment| print(format!("removed with its table: {comment}")));
        print(format!("Updated {name}: {}", counted(import.changes.len() as u64, "change")));
    } else {
        print(format!("Wrote {name}: {}", contents(&import)));
    }
    let (_, problems) = cluster::load(&Source::new(name, import.text), id);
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
