//! The line of titles, and how it cuts the rows below it into cells.

use super::record::NAMES;
use super::{Column, Fault, Record};
use crate::units::{Duration, digits};

pub(super) const DELIMITERS: &[char] = &['|', '\t', ';'];

/// Columns that may hold the delimiter, which sacct does not escape.
const FREE_TEXT: [&str; 5] = ["JobName", "Constraints", "Comment", "SubmitLine", "WorkDir"];

pub(super) struct Header {
    delimiter: char,
    width: usize,
    places: [Option<usize>; NAMES.len()],
    free_text: Option<usize>,
    in_seconds: bool,
    pub requested_only: bool,
}

/// A spreadsheet quotes a cell that holds commas. sacct quotes nothing, so elsewhere a quote is part of a name.
fn cells(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let ends_cell = move |c: char| {
        quoted ^= c == '"' && delimiter == ',';
        c == delimiter && !quoted
    };
    line.split(ends_cell).map(|cell| cell.trim().trim_matches('"'))
}

impl Header {
    pub fn read(line: &str, delimiters: &[char]) -> Option<Self> {
        let delimiter = line.chars().find(|c| delimiters.contains(c))?;
        let is_title =
            |cell: &str| !cell.starts_with(|c: char| c.is_ascii_digit()) && cell.chars().all(char::is_alphanumeric);
        if !cells(line, delimiter).all(is_title) {
            return None;
        }
        let place = |name: &&str| cells(line, delimiter).position(|cell| cell.eq_ignore_ascii_case(name));
        let places = NAMES.map(|names| names.iter().find_map(place));
        places.iter().any(Option::is_some).then(|| Self {
            delimiter,
            width: cells(line, delimiter).count(),
            places,
            free_text: FREE_TEXT.iter().find_map(place),
            in_seconds: place(&"Elapsed").is_none(),
            requested_only: place(&"AllocTRES").is_none(),
        })
    }

    pub fn has(&self, column: Column) -> bool {
        self.places[column as usize].is_some()
    }

    pub fn cells<'a>(&self, line: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        cells(line, self.delimiter)
    }

    pub fn record<'a>(&self, text: &'a str, row: &[&'a str], line: usize) -> Result<Record<'a>, Fault<'a>> {
        let (found, width) = (row.len(), self.width);
        let extra = match found.checked_sub(width) {
            None => return Err(Fault::TooFewCells { found, width }),
            Some(1..) if self.delimiter == ',' => return Err(Fault::BareCommas),
            Some(1..) if self.free_text.is_none() => return Err(Fault::TooManyCells { found, width }),
            Some(extra) => extra,
        };
        let cell = |at: usize| match self.free_text.filter(|_| extra > 0) {
            Some(free) if at == free => self.joined(text, at, extra),
            Some(free) if at > free => row[at + extra],
            _ => row[at],
        };
        let cells = self.places.map(|place| place.map(cell));
        let id = cells[Column::Id as usize].unwrap_or_default();
        // A spreadsheet turns an ID into 8.1E+06, which would pass for a step.
        if !id.starts_with(|c: char| c.is_ascii_digit()) || id.contains("E+") {
            return Err(Fault::Cell(Column::Id, id));
        }
        let time = cells[Column::Elapsed as usize].unwrap_or_default();
        let elapsed = if self.in_seconds { digits(time).map(Duration::from_seconds) } else { clock(time) };
        let fault = if self.in_seconds { Fault::NotSeconds(time) } else { Fault::Cell(Column::Elapsed, time) };
        Ok(Record { line, elapsed: elapsed.ok_or(fault)?, cells })
    }

    /// The cell at `first`, which holds `extra` delimiters.
    fn joined<'a>(&self, text: &'a str, first: usize, extra: usize) -> &'a str {
        let rest = text.splitn(first + 1, self.delimiter).last().unwrap_or_default();
        let end = rest.match_indices(self.delimiter).nth(extra).map_or(rest.len(), |(at, _)| at);
        rest[..end].trim()
    }
}

/// sacct prints hours, minutes and seconds, so anything shorter was cut off.
fn clock(text: &str) -> Option<Duration> {
    Duration::from_slurm(text).filter(|_| text.split(':').skip(1).map(str::len).eq([2, 2]))
}
