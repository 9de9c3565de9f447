//! Slurm's output, from its commands or from a folder of saved files.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::records::{self, Record};
use crate::diagnostic::{Diagnostic, Source};

/// The default columns, and the parent, whose group limits bind its sub-accounts.
const ASSOCIATION_COLUMNS: &str = "format=Cluster,Account,User,Partition,ParentName,GrpJobs,GrpTRES,GrpSubmit,GrpWall,\
    GrpTRESMins,GrpTRESRunMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS";

/// The default columns leave out LimitFactor.
const QOS_COLUMNS: &str = "format=Name,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageFactor,LimitFactor,\
    GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,\
    MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Partitions,
    Nodes,
    Config,
    Qos,
    Associations,
    Users,
}

impl Part {
    const ALL: [Self; 6] = [Self::Partitions, Self::Nodes, Self::Config, Self::Qos, Self::Associations, Self::Users];

    pub fn command(self) -> &'static str {
        match self {
            Self::Partitions => "scontrol show partition",
            Self::Nodes => "scontrol show node",
            Self::Config => "scontrol show config",
            Self::Qos => "sacctmgr show qos -P",
            Self::Associations => "sacctmgr show assoc -P",
            Self::Users => "sacctmgr show user -P",
        }
    }

    fn file_name(self) -> String {
        format!("{}.txt", self.command().replace(" -", "_").replace(' ', "_"))
    }

    /// The usual name first, then those of the other forms of the output.
    fn file_names(self) -> [String; 2] {
        let usual = self.file_name();
        let other = if usual.ends_with("_P.txt") { usual.replace("_P", "") } else { usual.replace(".txt", "_o.txt") };
        [usual, other]
    }

    /// The command line that saves this part.
    pub fn how_to_save(self) -> String {
        format!("save it with `{} > {}`", self.command(), self.file_name())
    }

    fn holds(self) -> &'static str {
        match self {
            Self::Partitions => "partitions",
            Self::Nodes => "node sizes, GPUs and features",
            Self::Config => "default memory, what is enforced, and whether billing weights add up (assumed so)",
            Self::Qos => "QoS limits",
            Self::Associations => "account limits, and the QoS that a user may ask for",
            Self::Users => "the user's default account",
        }
    }
}

pub struct Dump {
    parts: Vec<(Part, Arc<Source>)>,
    /// A warning for each part that could not be had.
    pub gaps: Vec<Diagnostic>,
    /// The day on which Slurm said this.
    pub date: jiff::civil::Date,
}

/// Why a part is missing, and what to do about it.
type Gap = (String, String);

impl Dump {
    pub fn from_folder(folder: &Path, for_user: bool) -> Result<Self, Diagnostic> {
        if !folder.is_dir() {
            let hint = "name the folder that holds the saved output, or none to ask Slurm itself";
            return Err(Diagnostic::error("io", format!("{} is not a folder", folder.display())).hint(hint));
        }
        let find = |part: Part| part.file_names().into_iter().map(|name| folder.join(name)).find(|path| path.exists());
        let saved = find(Part::Partitions).and_then(|path| path.metadata().ok()?.modified().ok());
        let date = saved
            .and_then(|time| jiff::ZonedDateTime::try_from(time).ok())
            .unwrap_or_else(jiff::ZonedDateTime::now)
            .date();
        Self::gather(date, for_user, |part| {
            let Some(path) = find(part) else {
                return Ok(Err((format!("{} has no {}", folder.display(), part.file_name()), part.how_to_save())));
            };
            let source = Source::read(&path, path.display().to_string())?;
            let empty = source.text.trim().is_empty();
            Ok(if empty { Err((format!("{} is empty", source.name), part.how_to_save())) } else { Ok(source) })
        })
    }

    pub fn from_slurm(for_user: bool) -> Result<Self, Diagnostic> {
        Self::gather(jiff::ZonedDateTime::now().date(), for_user, |part| {
            let hint = "run the import on a login node, or name a folder of saved output";
            Ok(ask(part).map_err(|cause| (format!("`{}` failed: {cause}", part.command()), hint.into())))
        })
    }

    fn gather(
        date: jiff::civil::Date,
        for_user: bool,
        get: impl Fn(Part) -> Result<Result<Arc<Source>, Gap>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut dump = Self { parts: Vec::new(), gaps: Vec::new(), date };
        for part in Part::ALL.into_iter().filter(|part| for_user || *part != Part::Users) {
            match get(part)? {
                Ok(source) => dump.parts.push((part, source)),
                Err((cause, hint)) if part == Part::Partitions => {
                    return Err(Diagnostic::error("missing-dump", cause).hint(hint));
                }
                Err((cause, hint)) => {
                    let message = format!("{cause}; not imported: {}", part.holds());
                    dump.gaps.push(Diagnostic::warning("missing-dump", message).hint(hint));
                }
            }
        }
        Ok(dump)
    }

    fn source(&self, part: Part) -> Option<&Arc<Source>> {
        self.parts.iter().find(|(held, _)| *held == part).map(|(_, source)| source)
    }

    pub(super) fn config(&self) -> Result<Option<Record<'_>>, Diagnostic> {
        self.source(Part::Config).map(records::config).transpose()
    }

    pub(super) fn records(&self, part: Part, first_key: &str) -> Result<Option<Vec<Record<'_>>>, Diagnostic> {
        self.source(part).map(|source| records::entities(source, part, first_key)).transpose()
    }

    pub(super) fn table(&self, part: Part, needed: &[&str]) -> Result<Option<Vec<Record<'_>>>, Diagnostic> {
        self.source(part).map(|source| records::table(source, part, needed)).transpose()
    }
}

/// Asks for the extra columns, and for the default ones from a version that lacks any of them.
fn ask(part: Part) -> Result<Arc<Source>, String> {
    let columns = match part {
        Part::Qos => QOS_COLUMNS,
        Part::Associations => ASSOCIATION_COLUMNS,
        _ => return run(part, None),
    };
    run(part, Some(columns)).or_else(|_| run(part, None))
}

fn run(part: Part, columns: Option<&str>) -> Result<Arc<Source>, String> {
    let mut words = part.command().split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).args(columns);
    // Otherwise scontrol leaves out the partitions that are closed to whoever runs the import.
    let output = command.env("SCONTROL_ALL", "1").output().map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&output.stdout);
    if output.status.success() && !text.trim().is_empty() {
        return Ok(Source::new(part.command(), text));
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(complaint.lines().chain(text.lines()).next().unwrap_or("it printed nothing").to_owned())
}
