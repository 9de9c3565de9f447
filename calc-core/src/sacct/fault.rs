//! What can be wrong with a row or with the whole text, and the words for it.

use std::fmt;
use std::mem::discriminant;

use super::Column;
use crate::text::{counted, listed};

/// Why the text cannot be used. Running the command that goes with the question cures it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// From 1.
    pub line: Option<usize>,
    pub message: String,
}

/// Why no row can be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Unreadable {
    NotUtf8,
    Table,
    Json,
    NoHeader,
    OnlySteps,
    Missing { line: usize, columns: Vec<Column> },
}

impl From<Unreadable> for Problem {
    fn from(cause: Unreadable) -> Self {
        let message = match cause {
            Unreadable::NotUtf8 => {
                "this is not plain UTF-8 text: it was saved as UTF-16, which PowerShell's `>` does, or as a workbook. \
                 Save it as UTF-8 text"
            }
            Unreadable::Table => "this is sacct's table, whose columns are cut short: add -P",
            Unreadable::Json => "this is sacct's JSON: use -P instead of --json",
            Unreadable::NoHeader => {
                "there is no header line such as JobID|State|AllocTRES|Elapsed, with a bar, tab, semicolon or comma \
                 as its delimiter: use -P, and leave out -n"
            }
            Unreadable::OnlySteps => {
                "every JobID has a point, so these are steps, and the rows of their jobs are missing"
            }
            Unreadable::Missing { line, columns } => {
                let names: Vec<&str> = columns.into_iter().map(Column::name).collect();
                return Self { line: Some(line), message: format!("there is no {} column", listed(&names, "or")) };
            }
        };
        Self { line: None, message: message.into() }
    }
}

/// Why one row is left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault<'a> {
    TooFewCells { found: usize, width: usize },
    TooManyCells { found: usize, width: usize },
    BareCommas,
    Cell(Column, &'a str),
    NotSeconds(&'a str),
    PriceNeeds(Column),
    NoResources,
    UnknownPartition(&'a str),
    NoTariff,
    DependsOnNodes,
    UnknownGpu(&'a str),
    UntypedGpu,
    OtherCurrency(&'a str),
}

impl Fault<'_> {
    /// True if the text is at fault, and false if the cluster's data has no price.
    pub fn is_in_text(self) -> bool {
        self.is_malformed() || matches!(self, Self::PriceNeeds(_))
    }

    fn is_malformed(self) -> bool {
        use Fault::{BareCommas, Cell, NotSeconds, TooFewCells, TooManyCells};
        matches!(self, TooFewCells { .. } | TooManyCells { .. } | BareCommas | Cell(..) | NotSeconds(_))
    }

    /// Malformed rows differ in their details, and are told of together.
    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Cell(one, _), Self::Cell(other, _)) => one == other,
            _ if self.is_malformed() => discriminant(&self) == discriminant(&other),
            _ => self == other,
        }
    }
}

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::TooFewCells { found, width } => {
                write!(f, "this row has {found} of the header's {width} columns: it was cut or wrapped in copying")
            }
            Self::TooManyCells { found, width } => {
                write!(f, "this row has {found} columns, and the header has {width}")
            }
            Self::DependsOnNodes => f.write_str("the price depends on which of the partition's nodes the job had"),
            Self::BareCommas => f.write_str(
                "the delimiter is a comma, which AllocTRES also holds, so the columns cannot be told apart: \
                 use -P without --delimiter",
            ),
            Self::Cell(column, text) => {
                let expected = match column {
                    Column::Id => "a job ID",
                    Column::Tres => "a resource and its amount, such as cpu=24",
                    Column::Elapsed => "an elapsed time such as 02:13:37 or 1-12:00:00",
                    Column::TimeLimit => "a time limit such as 1-12:00:00",
                    Column::TotalCpu => "a CPU time such as 02:13:37 or 13:37.250",
                    Column::MaxRss => "a MaxRSS such as 2048K or 1.5G",
                    _ => "a count",
                };
                write!(f, "`{}` is not {expected}", text.chars().take(60).collect::<String>())
            }
            Self::NotSeconds(text) => write!(f, "`{text}` is not a number of seconds"),
            Self::PriceNeeds(column) => write!(f, "there is no {} column, and the charge depends on it", column.name()),
            Self::NoResources => f.write_str("no resources are recorded"),
            Self::UnknownPartition(name) => write!(f, "partition `{name}` is not in the cluster's data"),
            Self::NoTariff => f.write_str("no charge is published for the partition"),
            Self::UnknownGpu(kind) => write!(f, "GPU type `{kind}` has no published rate"),
            Self::UntypedGpu => f.write_str("the type of GPU is not recorded"),
            Self::OtherCurrency(currency) => write!(f, "the charge is in {currency}"),
        }
    }
}

/// Rows that are left out, gathered by their fault.
#[derive(Default)]
pub(crate) struct Gaps<'a>(Vec<Gap<'a>>);

struct Gap<'a> {
    fault: Fault<'a>,
    /// The first few.
    lines: Vec<usize>,
    rows: u64,
}

const MOST_LINES: usize = 5;

impl<'a> Gaps<'a> {
    pub fn add(&mut self, line: usize, fault: Fault<'a>) {
        match self.0.iter_mut().find(|gap| gap.fault.is_like(fault)) {
            Some(gap) => {
                gap.rows += 1;
                gap.lines.extend((gap.lines.len() < MOST_LINES).then_some(line));
            }
            None => self.0.push(Gap { fault, lines: vec![line], rows: 1 }),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn rows(&self, wanted: impl Fn(Fault) -> bool) -> u64 {
        self.0.iter().filter(|gap| wanted(gap.fault)).map(|gap| gap.rows).sum()
    }

    /// The first fault of the text itself, to stand for an answer that has no jobs.
    pub fn problem(&self) -> Option<Problem> {
        let first = self.0.iter().filter(|gap| gap.fault.is_in_text()).min_by_key(|gap| gap.lines[0])?;
        Some(Problem { line: Some(first.lines[0]), message: first.fault.to_string() })
    }

    /// "`subject` leaves out 2 rows, first on line 7: …".
    pub fn sentences(&self, subject: &str) -> Vec<String> {
        let sentence = |Gap { fault, lines, rows }: &Gap| {
            let rows = counted(*rows, if fault.is_malformed() { "row" } else { "job" });
            let others: Vec<String> = lines[1..].iter().map(usize::to_string).collect();
            let (first, next) = match others.len() {
                0 => ("", String::new()),
                1 => ("first ", format!(" The next is on line {}.", others[0])),
                _ => ("first ", format!(" The next are on lines {}.", listed(&others, "and"))),
            };
            format!("{subject} leaves out {rows}, {first}on line {}: {fault}.{next}", lines[0])
        };
        self.0.iter().map(sentence).collect()
    }
}
