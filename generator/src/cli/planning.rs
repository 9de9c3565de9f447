//! What the storage and planning commands share: their arguments, and how they print.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use anstyle::AnsiColor;
use clusterbook_core::System;
use clusterbook_core::plan::{Lifetime, Resource, Sheet};
use clusterbook_core::text::name_hint;
use clusterbook_core::units::{Date, Duration, Exact, Memory, ParseError, Period};

use super::Failure;
use crate::diagnostic::Diagnostic;

#[derive(clap::Args)]
pub struct Target {
    /// The cluster's id: the name of its folder under content/
    cluster: String,
    /// The site's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    site: PathBuf,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
}

impl Target {
    pub fn load(&self) -> Result<Arc<System>, Failure> {
        Ok(crate::site::load_cluster(&self.site, &self.cluster)?)
    }

    pub fn print(&self, answer: &impl serde::Serialize, text: impl FnOnce() -> Text) -> Result<(), Failure> {
        match self.json {
            true => super::print_json(answer)?,
            false => super::print(text().0),
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Today {
    /// Answer as on this day, such as 2027-01-31
    #[arg(long, value_name = "DATE")]
    today: Option<Date>,
}

impl Today {
    pub fn date(&self) -> Date {
        self.today.unwrap_or_else(|| jiff::ZonedDateTime::now().date().into())
    }
}

/// The account whose balance is given.
#[derive(clap::Args)]
pub struct Allocation {
    /// The currency, on a cluster that has several
    #[arg(long, value_name = "NAME")]
    currency: Option<String>,
    /// The kind of allocation, a key of the cluster's [funding.kinds]
    #[arg(long, value_name = "NAME")]
    kind: Option<String>,
    /// The day on which it was granted, for a kind with a fixed term
    #[arg(long, value_name = "DATE")]
    granted: Option<Date>,
    /// The first day without it
    #[arg(long, value_name = "DATE")]
    ends: Option<Date>,
}

impl Allocation {
    pub fn currency<'a>(&self, cluster: &'a System) -> Result<&'a str, Failure> {
        currency(cluster, self.currency.as_deref())
    }

    pub fn lifetime(&self, cluster: &System) -> Result<Lifetime, Failure> {
        Ok(Lifetime { kind: kind(cluster, self.kind.as_deref())?, granted: self.granted, ends: self.ends })
    }
}

pub fn misuse(message: impl Into<String>, hint: impl Into<String>) -> Failure {
    Failure::Usage(vec![Diagnostic::error("usage", message).hint(hint)])
}

/// The cluster's data has nothing on the subject.
pub fn unpublished(cluster: &System, what: &str, table: &str) -> Failure {
    let missing = Diagnostic::error("not-published", format!("{} publishes no {what}", cluster.name));
    missing.hint(format!("its cluster.toml has no `{table}`")).into()
}

/// The one of `known` that is meant, in its proper spelling.
pub fn one_of<'a>(what: &str, typed: &str, known: &[&'a str]) -> Result<&'a str, Failure> {
    let found =
        known.iter().find(|name| **name == typed).or(known.iter().find(|name| name.eq_ignore_ascii_case(typed)));
    found.copied().ok_or_else(|| misuse(format!("there is no {what} named `{typed}`"), name_hint(typed, known)))
}

pub fn currency<'a>(cluster: &'a System, typed: Option<&str>) -> Result<&'a str, Failure> {
    let currencies = cluster.currencies();
    let first = currencies.first().ok_or_else(|| unpublished(cluster, "charge for jobs", "[tariffs]"))?;
    typed.map_or(Ok(first), |typed| one_of("currency", typed, &currencies))
}

pub fn kind(cluster: &System, typed: Option<&str>) -> Result<Option<String>, Failure> {
    typed.map(|typed| one_of("kind of allocation", typed, &cluster.funding.kinds.names()).map(String::from)).transpose()
}

pub fn bad_value(option: &str, error: ParseError) -> Failure {
    Failure::Usage(vec![Diagnostic::error("usage", format!("{option}: {error}"))])
}

/// The amount for one `period`, whichever period the text names.
pub fn amount_for(
    cluster: &System,
    resource: Resource,
    option: &str,
    text: &str,
    period: Period,
) -> Result<Exact, Failure> {
    resource.read_for(cluster, text, period).map_err(|error| bad_value(option, error))
}

pub fn amount(cluster: &System, resource: Resource, option: &str, text: &str) -> Result<Exact, Failure> {
    resource.read(cluster, text).map_err(|error| bad_value(option, error))
}

/// Slurm reads `10:00` as minutes and seconds and `10` as minutes, where a planner seldom means that.
pub fn warn_of_minutes(option: &str, typed: &str, time: Duration) {
    if typed.matches(':').count() < 2 && typed.bytes().all(|byte| byte.is_ascii_digit() || byte == b':') {
        warn(&format!("{option} `{typed}` means {time}. For hours, write as in 10h or 10:00:00"));
    }
}

pub fn warn_of_megabytes(option: &str, typed: &str, amount: Memory) {
    if amount.mib() > 0 && typed.bytes().all(|byte| byte.is_ascii_digit()) {
        warn(&format!("{option} `{typed}` means {amount}. For gigabytes, write {typed}G"));
    }
}

/// On standard error, so that it is seen with JSON and exports too.
fn warn(message: &str) {
    super::note(format!("warning: {message}"));
}

/// Reads a count of one or more.
pub fn positive(text: &str) -> Result<u64, String> {
    match clusterbook_core::units::parse_count(text) {
        Ok(0) => Err("give 1 or more".into()),
        count => count.map(u64::from).map_err(|error| error.0),
    }
}

/// Reads one day or more, with or without a unit.
pub fn days(text: &str) -> Result<u64, String> {
    match clusterbook_core::units::parse_days(text) {
        Ok(0) => Err("give 1 or more".into()),
        days => days.map_err(|error| error.0),
    }
}

/// An option's value of the form `name=A,limit=75,000`. A comma separates only where a key follows it.
pub struct Pairs<'a> {
    option: &'a str,
    pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> Pairs<'a> {
    pub fn read(option: &'a str, text: &'a str, keys: &[&str]) -> Result<Self, Failure> {
        let mut pairs = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let form = || misuse(format!("{option}: `{text}` is not a list of key=value"), name_hint("", keys));
            let (key, after) = rest.split_once('=').ok_or_else(form)?;
            let starts_pair = |at: &usize| after[at + 1..].split(',').next().is_some_and(|next| next.contains('='));
            let end = after.match_indices(',').map(|(at, _)| at).find(starts_pair).unwrap_or(after.len());
            let key = key.trim();
            one_of(&format!("key of {option}"), key, keys)?;
            if pairs.iter().any(|(earlier, _): &(&str, _)| earlier.eq_ignore_ascii_case(key)) {
                return Err(misuse(format!("{option} gives `{key}` twice"), format!("repeat {option} for another")));
            }
            pairs.push((key, after[..end].trim()));
            rest = after.get(end + 1..).unwrap_or_default();
        }
        Ok(Self { option, pairs })
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.pairs.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| *value)
    }

    pub fn with<T>(&self, key: &str, read: impl Fn(&str) -> Result<T, ParseError>) -> Result<Option<T>, Failure> {
        self.text(key).map(read).transpose().map_err(|error| bad_value(&format!("{} {key}", self.option), error))
    }

    pub fn get<T: FromStr<Err = ParseError>>(&self, key: &str) -> Result<Option<T>, Failure> {
        self.with(key, str::parse)
    }

    pub fn needs<T>(&self, key: &str, value: Option<T>) -> Result<T, Failure> {
        value.ok_or_else(|| misuse(format!("{} has no `{key}`", self.option), format!("add {key}=... to it")))
    }
}

/// An answer for the terminal.
pub struct Text(String);

impl Text {
    pub fn new(yes: bool, headline: &str) -> Self {
        let style = if yes { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
        Self(format!("{style}{}{style:#}", printable(headline)))
    }

    pub fn lines(mut self, label: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.0.extend(lines.into_iter().map(|line| format!("\n  {label}{}", printable(line.as_ref()))));
        self
    }

    /// Lines under a title, or nothing if there are none.
    pub fn section(mut self, title: &str, lines: &[impl AsRef<str>]) -> Self {
        if !lines.is_empty() {
            self.0 += &format!("\n\n{}", printable(title));
        }
        self.lines("", lines)
    }

    /// A script under a title, unindented so that it can be copied.
    pub fn script(mut self, title: &str, script: Option<&str>) -> Self {
        if let Some(script) = script {
            let text = script.trim_end().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " ");
            self.0 += &format!("\n\n{title}\n\n{text}");
        }
        self
    }

    pub fn sheets(self, sheets: impl IntoIterator<Item = Sheet>) -> Self {
        sheets.into_iter().fold(self, |text, sheet| text.section(&sheet.caption, &aligned(&sheet)))
    }
}

/// Job names come from other users, and must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn aligned(sheet: &Sheet) -> Vec<String> {
    let titles: Vec<String> = sheet.columns.iter().map(|title| title.trim_start_matches('>').into()).collect();
    let rows = || std::iter::once(&titles).chain(&sheet.rows);
    let widths: Vec<_> =
        (0..titles.len()).map(|at| rows().map(|row| row[at].chars().count()).max().unwrap_or(0)).collect();
    let cell = |(at, text): (usize, &String)| {
        let padding = " ".repeat(widths[at] - text.chars().count());
        if sheet.columns[at].starts_with('>') { padding + text } else { format!("{text}{padding}") }
    };
    rows().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().into()).collect()
}
