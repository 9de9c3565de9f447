//! The commands whose output makes up a dump.

/// The default columns, and the parent, whose group limits bind its sub-accounts.
const ASSOCIATION_COLUMNS: &str = "Cluster,Account,User,Partition,ParentName,GrpJobs,GrpTRES,GrpSubmit,GrpWall,\
    GrpTRESMins,GrpTRESRunMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS";

/// The default columns leave out LimitFactor.
const QOS_COLUMNS: &str = "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageFactor,LimitFactor,\
    GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,\
    MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES";

/// Columns that the sacctmgr of an older release refuses.
const NEWER_QOS_COLUMNS: &str = "MaxTRESRunMinsPU,MaxTRESRunMinsPA";

/// Without this variable, scontrol leaves out the partitions that are closed to whoever asks.
pub const SHOW_ALL: &str = "SCONTROL_ALL";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Partitions,
    Nodes,
    Config,
    Qos,
    Associations,
    Users,
    Licenses,
}

impl Part {
    pub const ALL: [Self; 7] =
        [Self::Partitions, Self::Nodes, Self::Config, Self::Licenses, Self::Qos, Self::Associations, Self::Users];

    pub fn command(self) -> &'static str {
        match self {
            Self::Partitions => "scontrol show partition",
            Self::Nodes => "scontrol show node",
            Self::Config => "scontrol show config",
            Self::Qos => "sacctmgr show qos -P",
            Self::Associations => "sacctmgr show assoc -P",
            Self::Users => "sacctmgr show user -P",
            Self::Licenses => "scontrol show licenses",
        }
    }

    /// The command lines to try, the fullest first.
    pub fn attempts(self) -> Vec<String> {
        let with = |columns: &[&str]| format!("{} format={}", self.command(), columns.join(","));
        match self {
            Self::Qos => vec![with(&[QOS_COLUMNS, NEWER_QOS_COLUMNS]), with(&[QOS_COLUMNS])],
            Self::Associations => vec![with(&[ASSOCIATION_COLUMNS])],
            _ => vec![self.command().into()],
        }
    }

    fn saving(self) -> String {
        self.attempts().iter().map(|line| format!("{line} > {}", self.file_name())).collect::<Vec<_>>().join(" ||\n  ")
    }

    pub fn file_name(self) -> String {
        format!("{}.txt", self.command().replace(" -", "_").replace(' ', "_"))
    }

    /// The usual name first, then those of the other forms of the output.
    pub fn file_names(self) -> [String; 2] {
        let usual = self.file_name();
        let other = if usual.ends_with("_P.txt") { usual.replace("_P", "") } else { usual.replace(".txt", "_o.txt") };
        [usual, other]
    }

    pub fn how_to_save(self) -> String {
        let all = "save everything with the command that `clusterbook import slurm --save-command` prints";
        format!("{all}, or this part with `{} > {}`", self.command(), self.file_name())
    }

    pub fn holds(self) -> &'static str {
        match self {
            Self::Partitions => "partitions",
            Self::Nodes => "node sizes, GPUs and features",
            Self::Config => "default memory, what is enforced, and whether billing weights add up (assumed so)",
            Self::Qos => "QoS limits",
            Self::Associations => "account limits, and the QoS that a user may ask for",
            Self::Users => "the user's default account",
            Self::Licenses => "licences that the database holds",
        }
    }
}

/// One command for a POSIX shell, which saves all that a live import asks for.
pub fn save_command() -> String {
    format!(
        "mkdir -p slurm-dump && (cd slurm-dump && export {SHOW_ALL}=1\n{}\n)",
        Part::ALL.map(Part::saving).join("\n")
    )
}
