//! What the pasted command says of the rows: their days and their account.

use crate::calendar::days_before;
use crate::units::{Date, digits};

/// The words of every line that is not a row.
pub(crate) struct Command<'a>(Vec<&'a str>);

/// A command with a pipe in it, which otherwise looks like a row that was cut.
pub(super) fn is_command(line: &str) -> bool {
    let has_prompt =
        |start: &str| !start.contains('|') && ["$ ", "> ", "# ", "% "].iter().any(|end| start.contains(end));
    line.split_whitespace().any(|word| word.ends_with("sacct"))
        || line.split_once(" | ").is_some_and(|(start, _)| has_prompt(start))
}

impl<'a> Command<'a> {
    pub(super) fn among(lines: &[&'a str]) -> Self {
        let words = lines.iter().flat_map(|line| line.split([' ', '\t', '=', '"', '\'']));
        Self(words.filter(|word| !word.is_empty()).collect())
    }

    /// The values of an option, in any of its spellings.
    fn values(&self, short: &str, long: &str) -> Vec<&'a str> {
        let value = |(at, word): (usize, &&'a str)| {
            let attached = word.strip_prefix(short).filter(|value| !value.is_empty());
            // Letters may be run together, as in -PXS.
            let letters =
                word.strip_prefix('-').filter(|letters| letters.bytes().all(|byte| byte.is_ascii_alphabetic()));
            let named = letters.is_some_and(|letters| letters.ends_with(&short[1..]) && attached.is_none())
                || word.len() > 4 && long.starts_with(word);
            attached.or(self.0.get(at + 1).copied().filter(|_| named))
        };
        self.0.iter().enumerate().filter_map(value).collect()
    }

    pub fn accounts(&self) -> Vec<&'a str> {
        self.values("-A", "--accounts").into_iter().flat_map(|list| list.split(',')).collect()
    }

    /// The earliest `-S`, if each can be read.
    pub fn start(&self, today: Date) -> Option<Date> {
        self.days("-S", "--starttime", today)?.into_iter().min()
    }

    /// The latest `-E`, if every command has one. Without it, sacct stops at the present.
    pub fn end(&self, today: Date) -> Option<Date> {
        let ends = self.days("-E", "--endtime", today)?;
        ends.iter().max().copied().filter(|_| ends.len() >= self.values("-S", "--starttime").len())
    }

    fn days(&self, short: &str, long: &str, today: Date) -> Option<Vec<Date>> {
        self.values(short, long).into_iter().map(|text| day(&text.to_ascii_lowercase(), today)).collect()
    }
}

/// The forms that sacct's manual lists under `--starttime`.
fn day(text: &str, today: Date) -> Option<Date> {
    if let Some(ago) = text.strip_prefix("now-") {
        let (count, unit) = ago.split_at(ago.bytes().take_while(u8::is_ascii_digit).count());
        let units = [("seconds", 1), ("minutes", 60), ("hours", 3600), ("days", 86_400), ("weeks", 604_800)];
        let (_, seconds) = units.into_iter().find(|(name, _)| name.starts_with(unit))?;
        return days_before(today, (digits(count)?.checked_mul(seconds)? / 86_400).min(36_500));
    }
    let is_time_of_day = text.split_once(':').is_some_and(|(hour, _)| hour.len() <= 2);
    if is_time_of_day || matches!(text, "now" | "today" | "midnight" | "noon") {
        return Some(today);
    }
    if let Ok(date) = text.split('t').next()?.parse() {
        return Some(date);
    }
    // MMDD[YY], with or without `/` or `.` between the parts, and then perhaps -HH:MM.
    let numbers = text.split('-').next()?.replace(['/', '.'], "");
    let year = match numbers.len() {
        4 => today.civil().year().to_string(),
        6 => format!("20{}", numbers.get(4..)?),
        _ => return None,
    };
    format!("{year}-{}-{}", numbers.get(..2)?, numbers.get(2..4)?).parse().ok()
}
