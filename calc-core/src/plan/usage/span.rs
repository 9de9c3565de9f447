//! The days that the records cover. Idle days count, or the pace would be that of the busiest week.

use crate::calendar::days_between;
use crate::sacct::{Column, Output};
use crate::text::counted;
use crate::units::Date;

#[derive(Clone, Copy)]
pub(super) struct Span {
    first: Date,
    last: Date,
    /// False if `first` is that of the first job.
    from_command: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Unknown<'a> {
    NoColumn,
    NothingStarted,
    Reformatted(&'a str),
}

/// From the pasted command's `-S`, or else the first job, to its `-E`, or else today.
pub(super) fn of<'a>(output: &Output<'a>, today: Date) -> Result<Span, Unknown<'a>> {
    let command = output.command();
    let last = command.end(today).map_or(today, |end| end.min(today));
    if let Some(first) = command.start(today).filter(|start| *start <= today) {
        return Ok(Span { first, last, from_command: true });
    }
    let column = [Column::Start, Column::End].into_iter().find(|it| output.has(*it)).ok_or(Unknown::NoColumn)?;
    let mut undated = output.jobs.iter().filter(|job| job.date(column).is_none()).filter_map(|job| job.get(column));
    if let Some(odd) = undated.find(|cell| cell.contains(|c: char| c.is_ascii_digit())) {
        return Err(Unknown::Reformatted(odd));
    }
    let dates = || output.jobs.iter().filter_map(|job| job.date(column));
    let first = dates().min().ok_or(Unknown::NothingStarted)?;
    Ok(Span { first, last: dates().fold(last, Date::max), from_command: false })
}

impl Span {
    pub fn days(self) -> u64 {
        days_between(self.first, self.last).max(1)
    }

    pub fn sentence(self, today: Date) -> String {
        let first = if self.from_command { "the command's start" } else { "the first job" };
        let last = if self.last == today { "today".into() } else { self.last.to_string() };
        format!(
            "The jobs are taken to cover {}, from {first} on {} to {last}.",
            counted(self.days(), "day"),
            self.first
        )
    }

    /// A warning if jobs began before the span, as they do without `-T`.
    pub fn overhang(self, output: &Output) -> Option<String> {
        let early = output.jobs.iter().filter(|job| job.date(Column::Start).is_some_and(|day| day < self.first));
        let jobs = Some(early.count() as u64).filter(|count| *count > 0).map(|count| counted(count, "job"))?;
        Some(format!("{jobs} began before {}, and all that time counts. Add -T to leave it out.", self.first))
    }
}

impl Unknown<'_> {
    pub fn remedy(self) -> String {
        let remedy = "To see when the balance runs out, give the days covered";
        match self {
            Self::NoColumn => format!("{remedy}, or add sacct's Start and End columns."),
            Self::NothingStarted => format!("No job has started. {remedy}."),
            Self::Reformatted(date) => format!(
                "Dates such as `{date}` are not in sacct's usual form: a spreadsheet or SLURM_TIME_FORMAT has changed \
                 them. {remedy}."
            ),
        }
    }
}
