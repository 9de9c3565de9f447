//! Usage as tables.

use super::super::{Sheet, percent};
use super::{Group, Job, Usage};
use crate::text::grouped;

impl Usage<'_> {
    /// The groupings that the columns allow, each under its title. One account is no grouping.
    pub fn groupings(&self) -> impl Iterator<Item = (&'static str, &[Group<'_>])> {
        let accounts = if self.by_account.len() > 1 { &self.by_account[..] } else { &[] };
        let all = [("User", &self.by_user[..]), ("State", &self.by_state[..]), ("Account", accounts)];
        all.into_iter().filter(|(_, groups)| !groups.is_empty())
    }

    pub fn group_sheet(&self, title: &str, groups: &[Group]) -> Sheet {
        let row = |group: &Group| {
            vec![group.name.into(), grouped(group.jobs), group.cost.fixed(2), percent(group.cost, self.total)]
        };
        let columns = [title, ">Jobs", &format!(">{}", self.unit), ">Share"];
        Sheet::new(format!("By {}", title.to_ascii_lowercase()), &columns, groups.iter().map(row))
    }

    /// The `most` dearest jobs.
    pub fn job_sheet(&self, most: usize) -> Sheet {
        let optional = |job: &Job| [job.name, job.user, job.state].map(|cell| cell.map(String::from));
        let shown = [0, 1, 2].map(|at| self.jobs.iter().take(most).any(|job| optional(job)[at].is_some()));
        let row = |job: &Job| {
            let cells = optional(job).into_iter().zip(shown).filter(|(_, shown)| *shown);
            let cells = cells.map(|(cell, _)| cell.unwrap_or_default());
            [job.id.into(), job.cost.fixed(2), job.elapsed.spelled()].into_iter().chain(cells).collect()
        };
        let titles =
            ["Name", "User", "State"].into_iter().zip(shown).filter_map(|(title, shown)| shown.then_some(title));
        let unit = format!(">{}", self.unit);
        let columns: Vec<&str> = ["Job", &unit, ">Elapsed"].into_iter().chain(titles).collect();
        let caption = if self.jobs.len() > most { format!("The {most} dearest jobs") } else { "By job".into() };
        Sheet::new(caption, &columns, self.jobs.iter().take(most).map(row))
    }
}
