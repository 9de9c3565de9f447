//! Reads the output of `sacct -P`, with whatever was copied from the terminal around it.

use super::Problem;
use crate::units::{Date, Duration, digits};

/// The columns that are read. Others are passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Id,
    Tres,
    Elapsed,
    State,
    User,
    Account,
    Partition,
    Qos,
    Name,
    Start,
    End,
}

/// In the order of `Column`, each with its names in sacct, the better first.
const NAMES: [&[&str]; 11] = [
    &["JobID", "JobIDRaw"],
    &["AllocTRES", "ReqTRES"],
    &["Elapsed", "ElapsedRaw"],
    &["State"],
    &["User"],
    &["Account"],
    &["Partition"],
    &["QOS"],
    &["JobName"],
    &["Start"],
    &["End"],
];

/// Columns that may hold the delimiter, which sacct does not escape.
const FREE_TEXT: [&str; 5] = ["JobName", "Constraints", "Comment", "SubmitLine", "WorkDir"];

/// One run of a job.
pub(super) struct Record<'a> {
    pub line: usize,
    pub elapsed: Duration,
    cells: [Option<&'a str>; NAMES.len()],
}

impl<'a> Record<'a> {
    /// `None` if the output has no such column.
    pub fn get(&self, column: Column) -> Option<&'a str> {
        self.cells[column as usize]
    }

    pub fn date(&self, column: Column) -> Option<Date> {
        self.get(column)?.get(..10)?.parse().ok()
    }
}

#[derive(Default)]
pub(super) struct Output<'a> {
    pub records: Vec<Record<'a>>,
    pub steps: u64,
    /// True if only what was requested is given, not what was allocated.
    pub requested_only: bool,
    /// The earliest start and the latest end that the pasted commands name. With no end, sacct stops at the present.
    pub window: Option<(Date, Option<Date>)>,
}

struct Header {
    delimiter: char,
    width: usize,
    places: [Option<usize>; NAMES.len()],
    free_text: Option<usize>,
    in_seconds: bool,
    requested_only: bool,
}

const DELIMITERS: &[char] = &['|', '\t', ';'];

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
    fn read(line: &str, delimiters: &[char]) -> Option<Self> {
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

    fn missing(&self) -> Vec<&'static str> {
        let needed = [Column::Id, Column::Tres, Column::Elapsed].map(|column| column as usize);
        needed.into_iter().filter(|at| self.places[*at].is_none()).map(|at| NAMES[at][0]).collect()
    }

    fn record<'a>(&self, cells: &[&'a str], line: usize) -> Result<Record<'a>, Problem> {
        if self.delimiter == ',' && cells.len() > self.width {
            let message = "the delimiter is a comma, which AllocTRES also holds, so the columns cannot be told apart: \
                           use -P without --delimiter";
            return Err(Problem::at(line, message.into()));
        }
        let extra = cells.len().checked_sub(self.width).filter(|extra| *extra == 0 || self.free_text.is_some());
        let Some(extra) = extra else {
            let (found, width) = (cells.len(), self.width);
            let message =
                format!("this row has {found} of the header's {width} columns: it was cut or wrapped in copying");
            let surplus = format!("this row has {found} columns, and the header has {width}");
            return Err(Problem::at(line, if found < width { message } else { surplus }));
        };
        let shifted = |at: usize| if self.free_text.is_some_and(|free| at > free) { at + extra } else { at };
        let cells = self.places.map(|place| Some(cells[shifted(place?)]));
        let id = cells[Column::Id as usize].unwrap_or_default();
        // A spreadsheet turns an ID into 8.1E+06, which would pass for a step.
        if !id.starts_with(|c: char| c.is_ascii_digit()) || id.contains("E+") {
            return Err(Problem::at(line, format!("`{id}` is not a job ID")));
        }
        let text = cells[Column::Elapsed as usize].unwrap_or_default();
        let (elapsed, example) = match self.in_seconds {
            true => (digits(text).map(Duration::from_seconds), "a number of seconds"),
            false => (clock(text), "an elapsed time such as 02:13:37 or 1-12:00:00"),
        };
        let elapsed = elapsed.ok_or_else(|| Problem::at(line, format!("`{text}` is not {example}")))?;
        Ok(Record { line, elapsed, cells })
    }
}

/// sacct prints hours, minutes and seconds, so anything shorter was cut off.
fn clock(text: &str) -> Option<Duration> {
    Duration::from_slurm(text).filter(|_| text.split(':').skip(1).map(str::len).eq([2, 2]))
}

pub(super) fn read(text: &str) -> Result<Output<'_>, Problem> {
    let mut output = Output::default();
    let mut header: Option<Header> = None;
    let (mut row, mut around) = (Vec::new(), Vec::new());
    let text = text.trim_start_matches('\u{feff}');
    // Commas come last: the list after -o in a wrapped command looks like a header.
    let delimiters =
        if text.lines().any(|line| Header::read(line, DELIMITERS).is_some()) { DELIMITERS } else { &[','] };
    for (line, number) in text.lines().zip(1..) {
        if let Some(found) = Header::read(line, delimiters) {
            if let missing @ [_, ..] = &found.missing()[..] {
                return Err(Problem { line: Some(number), ..Problem::missing(missing, "no job can be priced") });
            }
            output.requested_only |= found.requested_only;
            header = Some(found);
            continue;
        }
        row.clear();
        row.extend(header.iter().flat_map(|header| cells(line, header.delimiter)));
        let is_data = row.iter().filter(|cell| !cell.is_empty()).count() > 1 || digits(line.trim()).is_some();
        match header.as_ref().filter(|_| is_data).map(|header| header.record(&row, number)) {
            Some(Ok(record)) if record.get(Column::Id).is_some_and(|id| id.contains('.')) => output.steps += 1,
            Some(Ok(record)) => output.records.push(record),
            Some(Err(_)) if is_command(line) => around.push(line),
            Some(Err(problem)) => return Err(problem),
            None => around.push(line),
        }
    }
    if header.is_none() {
        return Err(Problem::new(match text.lines().any(|line| line.trim_start().starts_with("-----")) {
            true => "this is sacct's table, whose columns are cut short: add -P",
            false => {
                "there is no header line such as JobID|State|AllocTRES|Elapsed, with a bar, tab, semicolon or comma \
                 as its delimiter: use -P, and leave out -n"
            }
        }));
    }
    if output.records.is_empty() && output.steps > 0 {
        return Err(Problem::new("every JobID has a point, so these are steps, and only jobs are charged: use -X"));
    }
    output.window = window(&around);
    Ok(output)
}

/// A command with a pipe in it, which otherwise looks like a row that was cut.
fn is_command(line: &str) -> bool {
    let has_prompt =
        |start: &str| !start.contains('|') && ["$ ", "> ", "# ", "% "].iter().any(|end| start.contains(end));
    line.split_whitespace().any(|word| word.ends_with("sacct"))
        || line.split_once(" | ").is_some_and(|(start, _)| has_prompt(start))
}

/// The dates of `-S` and `-E`, in any of their spellings.
fn window(lines: &[&str]) -> Option<(Date, Option<Date>)> {
    let words: Vec<&str> = lines.iter().flat_map(|line| line.split([' ', '\t', '=', '"', '\''])).collect();
    let words: Vec<&str> = words.into_iter().filter(|word| !word.is_empty()).collect();
    let values = |short: &'static str, long: &'static str| {
        let value = |(at, word): (usize, &&str)| {
            let attached = word.strip_prefix(short).filter(|value| !value.is_empty());
            let named = *word == short || word.len() > 4 && long.starts_with(word);
            let value = attached.or(words.get(at + 1).copied().filter(|_| named))?;
            Some(value.get(..10).and_then(|date| date.parse::<Date>().ok()))
        };
        words.iter().enumerate().filter_map(value).collect::<Option<Vec<Date>>>()
    };
    let (starts, ends) = (values("-S", "--starttime")?, values("-E", "--endtime")?);
    Some((*starts.iter().min()?, ends.iter().max().copied().filter(|_| ends.len() == starts.len())))
}
