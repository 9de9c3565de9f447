//! The reasons that name a limit of a QoS or an association, such as `QOSMaxGRESPerUser` or `AssocGrpCpuLimit`.

use super::facts::{self, Holder};
use super::{Explanation, Job, Outlook};
use crate::cost;
use crate::model::{Caps, Limit, Limits, Scope, System};
use crate::text::{counted, grouped};
use crate::units::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LimitCode {
    holder: Holder,
    subject: Subject,
    scope: Scope,
    /// Whose running jobs count towards `Scope::RunningMinutes`.
    whose: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Cpus,
    Memory,
    Nodes,
    Gres,
    Licenses,
    Billing,
    Energy,
    BurstBuffer,
    AnyResource,
    Time,
    RunningJobs,
    SubmittedJobs,
}

/// In lower case, a longer word before its own beginning.
const SUBJECTS: [(&str, Subject); 15] = [
    ("cpu", Subject::Cpus),
    ("memory", Subject::Memory),
    ("mem", Subject::Memory),
    ("node", Subject::Nodes),
    ("gres", Subject::Gres),
    ("license", Subject::Licenses),
    ("billing", Subject::Billing),
    ("energy", Subject::Energy),
    ("bb", Subject::BurstBuffer),
    ("unknown", Subject::AnyResource),
    ("wallduration", Subject::Time),
    ("wall", Subject::Time),
    ("jobs", Subject::RunningJobs),
    ("submitjobs", Subject::SubmittedJobs),
    ("submitjob", Subject::SubmittedJobs),
];

impl LimitCode {
    pub const BALANCE: Self =
        Self { holder: Holder::Account, subject: Subject::Billing, scope: Scope::BudgetMinutes, whose: Scope::Total };

    /// A name is the holder (a QoS if it has none), `Grp`, `Max` or `Min`, the subject, and the scope.
    pub fn read(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let name = name.trim_end_matches("limit").trim_end_matches("notsatisfied");
        let (holder, rest) = match name.strip_prefix("assoc") {
            Some(rest) => (Holder::Account, rest),
            None => (Holder::Qos, name.trim_start_matches("qos")),
        };
        let (bound, rest) = rest.split_at_checked(3)?;
        let (subject, rest) = SUBJECTS.iter().find_map(|(word, subject)| Some((*subject, rest.strip_prefix(word)?)))?;
        let scope = match (bound, rest) {
            ("grp", "") if subject == Subject::Time => Scope::BudgetMinutes,
            ("grp", "") => Scope::Total,
            ("grp", "minutes") => Scope::BudgetMinutes,
            ("grp", "runminutes") | ("max", "runminsperuser" | "runminsperaccount") => Scope::RunningMinutes,
            ("min", "") => Scope::Minimum,
            ("max", "perjob") => Scope::PerJob,
            ("max", "pernode") => Scope::PerNode,
            ("max", "peruser" | "") => Scope::PerUser,
            ("max", "peraccount") => Scope::PerAccount,
            ("max", "minutesperjob") => Scope::MinutesPerJob,
            _ => return None,
        };
        let whose = match rest {
            "runminsperuser" => Scope::PerUser,
            "runminsperaccount" => Scope::PerAccount,
            _ => Scope::Total,
        };
        Some(Self { holder, subject, scope, whose })
    }

    pub fn is_budget(self) -> bool {
        self.scope == Scope::BudgetMinutes
    }

    /// The code that stands for this one's whole family.
    pub fn of_any_resource(self) -> Self {
        match self.subject {
            Subject::Time | Subject::RunningJobs | Subject::SubmittedJobs => self,
            _ => Self { subject: Subject::AnyResource, ..self },
        }
    }

    pub fn explain(self, name: &str, cluster: &System, job: &Job) -> Explanation {
        let (mut here, mut fits_alone) = (Vec::new(), None);
        let mut add = |owner: &str, bounds: Vec<String>, caps: &Caps| {
            here.extend(bounds.into_iter().map(|bound| format!("{owner}: {bound}.")));
            // The first that sets the limit overrides the others.
            fits_alone = fits_alone.or(self.fits_alone(caps, job).filter(|_| self.holder.is_known(cluster, job)));
        };
        if self.whose == Scope::Total {
            for (owner, limits) in self.holder.limits(cluster, job) {
                add(&owner, self.bounds(&limits), limits.caps(self.scope));
            }
        } else {
            for (owner, caps) in facts::running_minutes(cluster, job, self.whose) {
                add(&owner, self.amounts(caps), caps);
            }
        }
        // A job that takes whole nodes is given more than it asks for.
        let partition = job.partition.and_then(|name| cluster.partition(name));
        let gets_more = job.is_exclusive || partition.is_some_and(|(_, it)| it.exclusive);
        let fits_alone = fits_alone.filter(|fits| !fits || !gets_more);
        if self.is_budget() {
            here.extend(facts::balance(cluster));
        }
        if here.is_empty() {
            here.push(self.holder.nothing_known(cluster));
        }
        here.extend(self.asked(job));
        let (outlook, remedy) = match (self.scope, self.subject) {
            (_, Subject::SubmittedJobs) => (
                Outlook::ClearsUnlessTooLarge,
                "Submit more when some have ended. Each task of an array counts as a job, so split a long array.",
            ),
            (_, Subject::RunningJobs) if job.is_refused => (Outlook::Refused, "Use another QoS or account."),
            (_, Subject::RunningJobs) => {
                (Outlook::Clears, "Wait for another job to end. If none is running, ask the administrators.")
            }
            (Scope::BudgetMinutes, _) => (
                Outlook::NeedsAllocation,
                "Ask for less time, name another account with `--account`, or have this one topped up.",
            ),
            (Scope::Minimum, _) => (Outlook::NeedsChange, "Submit it again with more, or in a queue for smaller jobs."),
            (_, Subject::Time) => {
                (Outlook::NeedsChange, "Submit it again with a lower `--time`, or in a longer queue.")
            }
            (Scope::PerJob | Scope::PerNode | Scope::MinutesPerJob, _) => (Outlook::NeedsChange, SMALLER),
            _ if job.is_refused || fits_alone == Some(false) => (Outlook::NeedsChange, SMALLER),
            _ if fits_alone == Some(true) => (
                Outlook::Clears,
                "Wait for running jobs to end. If it stays when none is left, Slurm gives it more than it asks for: \
                 submit a smaller one.",
            ),
            _ => (
                Outlook::ClearsUnlessTooLarge,
                "Compare the job with the limit. If it is over it alone, submit a smaller one; if not, wait.",
            ),
        };
        let alone = if fits_alone == Some(false) { " This job is over the limit all by itself." } else { "" };
        Explanation {
            title: name.into(),
            jobs: job.ids(),
            outlook: if job.is_refused && self.subject != Subject::SubmittedJobs { Outlook::Refused } else { outlook },
            meaning: self.meaning() + alone,
            here,
            remedy: remedy.into(),
        }
    }

    fn meaning(self) -> String {
        let holder = if self.holder == Holder::Qos { "its QoS" } else { "its account" };
        let whose = match (if self.whose == Scope::Total { self.scope } else { self.whose }, self.holder) {
            (Scope::PerUser, _) => "your jobs",
            (Scope::PerAccount, _) | (_, Holder::Account) => "the account's jobs",
            _ => "everyone's jobs",
        };
        let what = match self.subject {
            Subject::Cpus => "CPUs",
            Subject::Memory => "memory",
            Subject::Nodes => "nodes",
            Subject::Gres => "GPUs or other generic resources",
            Subject::Licenses => "licences",
            Subject::Billing => "billing units",
            Subject::Energy => "energy",
            Subject::BurstBuffer => "burst buffer space",
            Subject::AnyResource => "resources",
            Subject::Time if self.is_budget() => {
                return format!("Jobs have used up the run time that {holder} has in all.");
            }
            Subject::Time => return format!("The job's time limit is longer than {holder} allows."),
            Subject::RunningJobs => return format!("As many of {whose} are running as {holder} allows."),
            Subject::SubmittedJobs => return format!("As many of {whose} are running or waiting as {holder} allows."),
        };
        match self.scope {
            Scope::PerJob => format!("The job needs more {what} than {holder} allows one job."),
            Scope::PerNode => format!("The job needs more {what} on a node than {holder} allows."),
            Scope::Minimum => format!("The job asks for less than the minimum of {what} that {holder} sets."),
            Scope::MinutesPerJob => {
                format!("The job's {what} times its time limit is more than {holder} allows one job.")
            }
            Scope::BudgetMinutes => {
                format!("What is left of the budget of {holder}, in {what} times minutes, is too little.")
            }
            Scope::RunningMinutes => {
                format!(
                    "With this job, the {what} of {whose} times their minutes left would be over the limit of {holder}."
                )
            }
            _ => format!("With this job, {whose} together would hold more {what} than {holder} allows."),
        }
    }

    /// Whether a cap on this resource, by its name in the cluster file, is of the code's subject.
    fn is_about(self, resource: &str) -> bool {
        self.subject
            == match resource {
                "cpus" => Subject::Cpus,
                "mem" => Subject::Memory,
                "nodes" => Subject::Nodes,
                "billing" => Subject::Billing,
                "energy" => Subject::Energy,
                _ if resource.starts_with("license:") => Subject::Licenses,
                _ => Subject::Gres,
            }
    }

    fn caps(self, caps: &Caps) -> impl Iterator<Item = (&str, u64)> {
        caps.values().into_iter().filter(move |(resource, _)| self.is_about(resource))
    }

    fn amounts(self, caps: &Caps) -> Vec<String> {
        let label = if self.whose == Scope::Total { self.scope.label() } else { self.whose.label() };
        let words = |(resource, count)| {
            let resource = cost::Resource(resource);
            match self.scope {
                Scope::Minimum => format!("at least {}", resource.amount(count)),
                scope if scope.counts_minutes() => {
                    format!("{} × minutes of {} {label}", resource.unit(), grouped(count))
                }
                _ => format!("{} {label}", resource.amount(count)),
            }
        };
        self.caps(caps).map(words).collect()
    }

    /// "36 GPUs per user".
    fn bounds(self, limits: &Limits) -> Vec<String> {
        let jobs = |noun, [user, account, total]: [Limit<u64>; 3]| {
            let limit = match self.scope {
                Scope::PerUser => user,
                Scope::PerAccount => account,
                _ => total,
            };
            Vec::from_iter(limit.value().map(|count| format!("{} {}", counted(count, noun), self.scope.label())))
        };
        match self.subject {
            Subject::Time if self.is_budget() => {
                Vec::from_iter(limits.budget_time.value().map(|it| format!("{it} in all")))
            }
            Subject::Time => facts::time_bounds(limits),
            Subject::RunningJobs => {
                jobs("running job", [limits.max_jobs, limits.max_jobs_per_account, limits.max_jobs_total])
            }
            Subject::SubmittedJobs => jobs(
                "submitted job",
                [limits.max_submitted, limits.max_submitted_per_account, limits.max_submitted_total],
            ),
            _ => self.amounts(limits.caps(self.scope)),
        }
    }

    /// For a limit that jobs share: whether this job is within it with nothing else running. `None` if not known.
    fn fits_alone(self, caps: &Caps, job: &Job) -> Option<bool> {
        let minutes = match self.scope {
            Scope::PerUser | Scope::PerAccount | Scope::Total => 1,
            Scope::RunningMinutes => job.time.map(Duration::minutes)?,
            _ => return None,
        };
        let asked = job.amounts.as_ref()?;
        self.caps(caps).map(|(resource, cap)| asked.get(resource).saturating_mul(minutes) <= cap).min()
    }

    fn asked(self, job: &Job) -> Option<String> {
        if self.subject == Subject::Time {
            return facts::asked_time(job);
        }
        let resource = ["cpus", "mem", "nodes", "billing", "gpus"].into_iter().find(|name| self.is_about(name))?;
        let amount = job.amounts.as_ref()?.known(resource)?;
        Some(format!("The job asks for {}.", cost::Resource(resource).amount(amount)))
    }
}

const SMALLER: &str = "Submit it again with less, or in a queue that allows more. `--mem` and `--gres` count on every \
                       node, and `--exclusive` takes all of a node.";
