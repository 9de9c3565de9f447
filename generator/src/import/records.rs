//! The three shapes of Slurm's output: `Key=value` entities, `Key = value` settings, and tables.

use std::collections::HashSet;
use std::sync::Arc;

use clusterbook_core::units::{Duration, Exact, Memory, digits};

use super::Part;
use crate::diagnostic::{Diagnostic, Source};

/// The ways in which Slurm says that a setting has no value.
const UNSET: [&str; 6] = ["", "(null)", "N/A", "NONE", "UNLIMITED", "INFINITE"];

/// Fields of free text, which may hold anything that looks like another field. They come last in an entity.
const FREE_TEXT: [&str; 3] = ["Reason", "Comment", "Extra"];

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a str,
    /// A slice of the source's text, which is how a diagnostic finds its place.
    pub text: &'a str,
    source: &'a Arc<Source>,
}

impl<'a> Field<'a> {
    pub fn place(self, diagnostic: Diagnostic) -> Diagnostic {
        let start = self.text.as_ptr().addr() - self.source.text.as_ptr().addr();
        diagnostic.at(self.source, start..start + self.text.len())
    }

    pub fn unreadable(self, expected: &str) -> Diagnostic {
        self.place(Diagnostic::error("bad-dump", format!("`{}` in `{}` is not {expected}", self.text, self.key)))
    }

    /// The same field, narrowed to a slice of its text.
    pub fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    pub fn items(self) -> impl Iterator<Item = &'a str> {
        self.text.split(',').map(str::trim).filter(|item| !item.is_empty())
    }

    /// The parts of `cpu=8,mem=16G`.
    pub fn pairs(self) -> Result<Vec<(&'a str, Self)>, Diagnostic> {
        let pair = |item: &'a str| match item.split_once('=') {
            Some((name, value)) => Ok((name, self.part(value))),
            None => Err(self.part(item).unreadable("a name and a value, such as cpu=8")),
        };
        self.items().map(pair).collect()
    }

    /// A whole number. Slurm shortens large ones with binary suffixes: 2048 is `2K`.
    pub fn count<T: TryFrom<u64>>(self) -> Result<T, Diagnostic> {
        let count = digits(self.text).or_else(|| {
            let (number, power) = split_suffix(self.text)?;
            (power > 0).then(|| (number * Exact::from(1024u64.pow(power))).floor())
        });
        count.and_then(|count| count.try_into().ok()).ok_or_else(|| self.unreadable("a whole number"))
    }

    pub fn number(self) -> Result<Exact, Diagnostic> {
        self.text.parse().map_err(|_| self.unreadable("a number"))
    }

    pub fn time(self) -> Result<Duration, Diagnostic> {
        Duration::from_slurm(self.text).ok_or_else(|| self.unreadable("a time such as 1-12:00:00"))
    }

    pub fn memory(self) -> Result<Memory, Diagnostic> {
        self.text.parse().map_err(|_| self.unreadable("an amount of memory"))
    }
}

/// Splits `0.25G` into the number and the power of 1024 that its suffix stands for.
fn split_suffix(text: &str) -> Option<(Exact, u32)> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let power =
        ["", "K", "M", "G", "T", "P"].iter().position(|unit| unit.eq_ignore_ascii_case(&text[number.len()..]))?;
    Some((number.parse().ok()?, power as u32))
}

/// A partition, a node, the configuration, or a row of a table.
#[derive(Clone)]
pub struct Record<'a>(Vec<Field<'a>>);

impl<'a> Record<'a> {
    /// The field that opens the record.
    pub fn head(&self) -> Field<'a> {
        self.0[0]
    }

    /// A field as printed. `keys` holds its names in different versions of Slurm, between `|`.
    pub fn raw(&self, keys: &str) -> Option<Field<'a>> {
        keys.split('|').find_map(|key| self.0.iter().find(|field| field.key.eq_ignore_ascii_case(key))).copied()
    }

    /// A field that has a value.
    pub fn get(&self, keys: &str) -> Option<Field<'a>> {
        self.raw(keys).filter(|field| !UNSET.contains(&field.text))
    }

    pub fn text(&self, keys: &str) -> &'a str {
        self.raw(keys).map_or("", |field| field.text)
    }

    pub fn list(&self, keys: &str) -> Vec<&'a str> {
        self.get(keys).into_iter().flat_map(Field::items).collect()
    }

    pub fn lists(&self, keys: &str, word: &str) -> bool {
        self.list(keys).iter().any(|item| item.eq_ignore_ascii_case(word))
    }

    pub fn pairs(&self, keys: &str) -> Result<Vec<(&'a str, Field<'a>)>, Diagnostic> {
        self.get(keys).map_or(Ok(Vec::new()), Field::pairs)
    }

    pub fn count<T: TryFrom<u64>>(&self, keys: &str) -> Result<Option<T>, Diagnostic> {
        self.get(keys).map(Field::count).transpose()
    }

    pub fn time(&self, keys: &str) -> Result<Option<Duration>, Diagnostic> {
        self.get(keys).map(Field::time).transpose()
    }

    pub fn memory(&self, keys: &str) -> Result<Option<Memory>, Diagnostic> {
        self.get(keys).map(Field::memory).transpose()
    }

    /// Refuses an entity that was cut off, which would otherwise seem to have no limits.
    pub fn require(&self, keys: &[&str], part: Part) -> Result<(), Diagnostic> {
        let Some(key) = keys.iter().find(|key| self.raw(key).is_none()) else { return Ok(()) };
        let message = format!("`{}` has no `{key}`: the output is cut short", self.head().text);
        Err(self.head().place(Diagnostic::error("bad-dump", message).hint(part.how_to_save())))
    }
}

fn not_the_output(source: &Arc<Source>, part: Part, lack: &str) -> Diagnostic {
    let message = format!("this is not the output of `{}`: it has no {lack}", part.command());
    Diagnostic::error("bad-dump", message).at(source, 0..0).hint(part.how_to_save())
}

/// A copy from a terminal has the command above the output, and the next prompt below it.
fn is_prompt(line: &str) -> bool {
    !line.contains('|') && line.trim_end().ends_with(['$', '#', '%', '>'])
}

/// Refuses output that a terminal has wrapped, where a value may be cut in two. A break lies after a line as long
/// as any, and before one that Slurm would not start so.
fn refuse_wrapped(source: &Arc<Source>, part: Part, can_start: impl Fn(&str) -> bool) -> Result<(), Diagnostic> {
    let lines = source.text.lines();
    let width = lines.clone().map(|line| line.chars().count()).max().unwrap_or(0);
    let is_rest = |line: &str| {
        let is_command = line.contains("$ ") || line.contains("# ");
        line.starts_with(|c: char| !c.is_whitespace()) && !can_start(line) && !is_prompt(line) && !is_command
    };
    let Some((_, rest)) =
        lines.clone().zip(lines.skip(1)).find(|(line, next)| is_rest(next) && line.chars().count() == width)
    else {
        return Ok(());
    };
    let wrapped = Diagnostic::error("bad-dump", format!("this output is wrapped at {width} columns, as by a terminal"));
    Err(Field { key: "", text: rest, source }.place(wrapped.hint(part.how_to_save())))
}

/// The `Key=value` fields of a line. A value runs up to the next key, because a partition's name may hold spaces.
fn fields(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let offset = move |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    let mut starts = line.split_whitespace().filter(|word| word.contains('=')).map(offset).peekable();
    std::iter::from_fn(move || line[starts.next()?..*starts.peek().unwrap_or(&line.len())].trim_end().split_once('='))
}

/// Reads `scontrol show` output, with an entity on one line or on many.
pub fn entities<'a>(source: &'a Arc<Source>, part: Part, first_key: &str) -> Result<Vec<Record<'a>>, Diagnostic> {
    refuse_wrapped(source, part, |line| line.starts_with(first_key))?;
    let mut records: Vec<Record> = Vec::new();
    for line in source.text.lines() {
        for (key, text) in fields(line).take_while(|(key, _)| !FREE_TEXT.contains(key)) {
            let field = Field { key, text, source };
            match records.last_mut() {
                _ if key == first_key => records.push(Record(vec![field])),
                Some(record) => record.0.push(field),
                None => {}
            }
        }
    }
    let mut names = HashSet::new();
    if let Some(again) = records.iter().map(Record::head).find(|head| !names.insert(head.text)) {
        let message = format!("`{}` is described twice: the file may hold the output of two runs", again.text);
        return Err(again.place(Diagnostic::error("bad-dump", message).hint(part.how_to_save())));
    }
    if records.is_empty() { Err(not_the_output(source, part, &format!("`{first_key}=`"))) } else { Ok(records) }
}

pub fn config(source: &Arc<Source>) -> Result<Record<'_>, Diagnostic> {
    let is_setting = |line: &str| line.split_once(" =").is_some_and(|(key, _)| !key.trim_end().contains([' ', '=']));
    refuse_wrapped(source, Part::Config, is_setting)?;
    let settings = source.text.lines().filter_map(|line| line.split_once('='));
    let record = Record(settings.map(|(key, text)| Field { key: key.trim(), text: text.trim(), source }).collect());
    match ["ClusterName", "SelectType"].into_iter().find(|key| record.raw(key).is_none()) {
        Some(key) => Err(not_the_output(source, Part::Config, &format!("`{key}`"))),
        None => Ok(record),
    }
}

/// Reads `sacctmgr show` output: between bars, or in columns if none of them is cut short.
pub fn table<'a>(source: &'a Arc<Source>, part: Part, needed: &[&str]) -> Result<Vec<Record<'a>>, Diagnostic> {
    let is_ruler = |line: &&str| line.starts_with('-') && line.trim_matches(['-', ' ']).is_empty();
    let ruler = source.text.lines().find(is_ruler);
    let cells = |line: &'a str| match ruler {
        Some(ruler) => columns(line, ruler),
        None => line.split('|').map(str::trim).collect(),
    };
    let names_all =
        |line: &&'a str| needed.iter().all(|name| cells(line).iter().any(|cell| cell.eq_ignore_ascii_case(name)));
    let is_blank = |line: &str| line.trim_matches([' ', '\t', '|']).is_empty();
    let mut lines = source.text.lines().filter(|line| !is_blank(line) && !is_ruler(line) && !is_prompt(line));
    let Some(heading) = lines.find(names_all).map(cells) else {
        return Err(not_the_output(source, part, &format!("heading with `{}`", needed.join("` and `"))));
    };
    let row = |line: &'a str| {
        let cells = cells(line);
        if cells.len() != heading.len() {
            let message = format!(
                "the heading has {} columns, and this row has {}: the table is cut short or wrapped",
                heading.len(),
                cells.len()
            );
            let uneven = Diagnostic::error("bad-dump", message).hint(part.how_to_save());
            return Err(Field { key: "", text: line, source }.place(uneven));
        }
        let fields: Vec<Field> = heading.iter().zip(cells).map(|(key, text)| Field { key, text, source }).collect();
        match fields.iter().find(|field| field.text.ends_with('+')) {
            Some(cut) => {
                let message = format!("the column `{}` is cut short: `{}`", cut.key, cut.text);
                Err(cut.place(Diagnostic::error("truncated-column", message).hint(part.how_to_save())))
            }
            None => Ok(Record(fields)),
        }
    };
    let rows = lines.map(row).collect::<Result<Vec<_>, _>>()?;
    // Slurm always has the QoS `normal` and the user `root`. An empty table would wipe out what the file has.
    if rows.is_empty() { Err(not_the_output(source, part, "rows")) } else { Ok(rows) }
}

/// Cuts a line where the ruler under the heading has gaps.
fn columns<'a>(line: &'a str, ruler: &str) -> Vec<&'a str> {
    let mut rest = line;
    let cut = |dashes: &str| {
        let (cell, after) = rest.split_at(rest.floor_char_boundary(dashes.len() + 1));
        rest = after;
        cell.trim()
    };
    ruler.split_whitespace().map(cut).collect()
}
