//! Reads the output of `sacct -P`, with whatever was copied from the terminal around it, and prices its jobs.

mod command;
mod fault;
mod header;
mod price;
mod record;
mod repeats;
mod tres;

pub(crate) use command::Command;
pub use fault::Problem;
pub(crate) use fault::{Fault, Gaps, Unreadable};
use header::Header;
pub(crate) use price::{Pricer, Rate};
pub(crate) use record::{Column, Record, State};
pub(crate) use tres::{amounts, count};

use crate::units::digits;

#[derive(Default)]
pub(crate) struct Output<'a> {
    /// One for each run of a job.
    pub jobs: Vec<Record<'a>>,
    /// Each with the index of its run in `jobs`. Empty unless they were asked for.
    pub steps: Vec<(usize, Record<'a>)>,
    pub step_rows: u64,
    /// Rows that list a run again.
    pub repeats: u64,
    /// Rows that cannot be read.
    pub gaps: Gaps<'a>,
    /// The lines of those that are steps.
    pub unread_steps: Vec<usize>,
    /// True if only what was requested is given, not what was allocated.
    pub requested_only: bool,
    /// The lines that are not rows.
    around: Vec<&'a str>,
    header: Option<Header>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Steps {
    Keep,
    Count,
}

/// The lines of a text, whichever system ended them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// `needed` are the columns that every header must have.
pub(crate) fn read<'a>(text: &'a str, needed: &[Column], steps: Steps) -> Result<Output<'a>, Unreadable> {
    if text.contains('\0') {
        return Err(Unreadable::NotUtf8);
    }
    let mut output = Output::default();
    let (mut row, mut runs) = (Vec::new(), repeats::Runs::default());
    let text = text.trim_start_matches('\u{feff}');
    // Commas come last: the list after -o in a wrapped command looks like a header.
    let has_header = lines(text).any(|line| Header::read(line, header::DELIMITERS).is_some());
    let delimiters = if has_header { header::DELIMITERS } else { &[','] };
    for (line, number) in lines(text).zip(1..) {
        if let Some(found) = Header::read(line, delimiters) {
            let missing: Vec<Column> = needed.iter().copied().filter(|column| !found.has(*column)).collect();
            if !missing.is_empty() {
                return Err(Unreadable::Missing { line: number, columns: missing });
            }
            output.requested_only |= found.requested_only;
            output.header = Some(found);
            continue;
        }
        row.clear();
        row.extend(output.header.iter().flat_map(|header| header.cells(line)));
        let is_data = row.iter().filter(|cell| !cell.is_empty()).count() > 1 || digits(line.trim()).is_some();
        match output.header.as_ref().filter(|_| is_data).map(|header| header.record(line, &row, number)) {
            Some(Ok(record)) if record.is_step() => {
                output.step_rows += 1;
                if steps == Steps::Keep {
                    runs.add_step(record);
                }
            }
            Some(Ok(record)) => runs.add(record),
            Some(Err(_)) if command::is_command(line) => output.around.push(line),
            Some(Err(fault)) => {
                output.gaps.add(number, fault);
                output.unread_steps.extend(row[0].contains('.').then_some(number));
            }
            None => output.around.push(line),
        }
    }
    (output.jobs, output.steps, output.repeats) = runs.finish();
    match output.header {
        None if lines(text).any(|line| line.trim_start().starts_with("-----")) => Err(Unreadable::Table),
        None if text.trim_start().starts_with('{') => Err(Unreadable::Json),
        None => Err(Unreadable::NoHeader),
        Some(_) if output.jobs.is_empty() && output.gaps.is_empty() && output.step_rows > 0 => {
            Err(Unreadable::OnlySteps)
        }
        Some(_) => Ok(output),
    }
}

impl<'a> Output<'a> {
    /// Whether the last header has the column.
    pub fn has(&self, column: Column) -> bool {
        self.header.as_ref().is_some_and(|header| header.has(column))
    }

    /// The commands that were pasted with the rows.
    pub fn command(&self) -> Command<'a> {
        Command::among(&self.around)
    }
}

/// Whether the text's first header has all these columns.
pub(crate) fn has_columns(text: &str, columns: &[Column]) -> bool {
    let mut headers =
        lines(text.trim_start_matches('\u{feff}')).filter_map(|line| Header::read(line, header::DELIMITERS));
    headers.next().is_some_and(|header| columns.iter().all(|column| header.has(*column)))
}
