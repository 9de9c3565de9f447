//! What the pasted text says of one job.

use crate::cost::Amounts;
use crate::units::Duration;

#[derive(Default)]
pub(super) struct Job<'a> {
    pub id: Option<&'a str>,
    pub partition: Option<&'a str>,
    pub qos: Option<&'a str>,
    pub account: Option<&'a str>,
    pub time: Option<Duration>,
    pub amounts: Option<Amounts>,
    pub is_exclusive: bool,
    /// True if the reason comes from sbatch, and not from the queue.
    pub is_refused: bool,
    /// The words of an error.
    pub said: Option<&'a str>,
}

impl Job<'_> {
    pub fn ids(&self) -> Vec<String> {
        Vec::from_iter(self.id.map(String::from))
    }

    /// Puts the job's number in a command.
    pub fn with_id(&self, remedy: &str) -> String {
        let number = self.id.and_then(|id| id.split('_').next()).filter(|id| crate::units::digits(id).is_some());
        remedy.replace("NUMBER", number.unwrap_or("NUMBER"))
    }
}
