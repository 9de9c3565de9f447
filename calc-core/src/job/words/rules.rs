//! What a centre's submit rules did.

use std::fmt;

use crate::cost::Resource;
use crate::job::Subject;
use crate::job::{Action, Cut, Deed, Refusal, RuleRef};
use crate::model::rules::{Quantity, Target};
use crate::text::listed;
use crate::units::Duration;

impl RuleRef {
    /// "Submit rule 3 sends the job to long, because it asks for more than 2 days."
    fn write(&self, f: &mut fmt::Formatter, does: &str) -> fmt::Result {
        let because = if self.because.is_empty() { "" } else { ", because " };
        write!(f, "Submit rule {} {does}{because}{}.", self.number, self.because)
    }
}

/// The centre's words lead, as sbatch prints them.
fn quote(f: &mut fmt::Formatter, message: &str) -> fmt::Result {
    write!(f, "{message}{} ", if message.ends_with(['.', '!', '?']) { "" } else { "." })
}

impl Refusal {
    pub(super) fn unit(&self) -> Option<&'static str> {
        let quantity = self.amounts.and(self.quantity)?;
        Some(match self.subject()? {
            _ if quantity.is_time() => "minutes",
            _ if quantity.is_memory() => "MiB",
            Subject::Nodes => "nodes",
            Subject::Cpus => "CPUs",
            Subject::Gres if quantity != Quantity::Gres => "GPUs",
            _ => "units",
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        quote(f, &self.message)?;
        self.rule.write(f, if self.is_certain { "refuses the job" } else { "may refuse the job" })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(warning) = &self.warning {
            quote(f, warning)?;
        }
        let deeds: Vec<String> = self.deeds.iter().map(Deed::to_string).collect();
        self.rule.write(f, &if deeds.is_empty() { "warns of this".into() } else { listed(&deeds, "and") })
    }
}

impl Cut {
    pub(super) fn resource(&self) -> Option<Resource<'static>> {
        Some(Resource(match self.quantity {
            Quantity::Nodes => "nodes",
            Quantity::Gpus => "gpus",
            Quantity::Cpus => "cpus",
            Quantity::Mem => "mem",
            _ => return None,
        }))
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [asked, given] = [self.asked, self.given].map(|amount| match self.resource() {
            Some(resource) => resource.amount(amount),
            None if amount == u64::MAX => "no time limit".into(),
            None => Duration::from_minutes(amount).to_string(),
        });
        write!(f, "The job asks for {asked}, and submit rule {} leaves it {given}.", self.rule)
    }
}

impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = match (self.target, self.value.as_deref()) {
            (Target::GpuType, None) => ["drops the GPU type", "", "", ""],
            (_, None) => ["drops --", &self.option, "", ""],
            (Target::Partition, Some(name)) => ["sends the job to ", name, "", ""],
            (Target::Qos, Some(name)) => ["gives the job QoS ", name, "", ""],
            (Target::GpuType, Some(name)) => ["gives the job GPUs of type ", name, "", ""],
            (_, Some(value)) => ["sets --", &self.option, if value.is_empty() { "" } else { "=" }, value],
        };
        f.write_str(&parts.concat())
    }
}
