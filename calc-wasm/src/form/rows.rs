//! Repeatable rows. They are one input: `5x50x3h,1x96x2h`, in which `~` escapes the next character.

use clusterbook_core::units::digits;

use super::field::Kind;
use super::{Form, Item};
use crate::Inputs;

const MAX_ROWS: usize = 50;
const MAX_UNDONE: usize = 10;

pub(super) struct Row {
    /// `name:row:`.
    prefix: String,
    given: Vec<String>,
    /// The cells declared so far, initial values included.
    pub shown: Vec<String>,
}

impl Row {
    /// The next cell's control and the value given for it.
    pub fn next_cell(&self) -> (String, Option<String>) {
        let column = self.shown.len();
        // A new row is one empty cell, and starts from the initial values.
        let given = self.given.get(column).filter(|_| self.given.len() > 1 || !self.given[0].is_empty());
        (format!("{}{column}", self.prefix), given.cloned())
    }
}

impl Form<'_> {
    /// Rows that the reader adds and removes. `read` declares one row's fields, always the same ones, and
    /// `noun` names a row on the buttons. A row that gives `None` is left out.
    pub fn rows<T>(
        &mut self,
        name: &str,
        title: &str,
        noun: &str,
        initial: &str,
        mut read: impl FnMut(&mut Self) -> Option<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        self.declare_rows(name, title, noun, initial, &mut |form| values.extend(read(form)));
        values
    }

    /// For a row of an older link that lacks the next field: if only one cell is left, it is for the field after.
    pub(crate) fn insert_cell_before_last(&mut self) {
        if let Some(row) = self.row.as_mut().filter(|row| row.given.len() == row.shown.len() + 1) {
            row.given.insert(row.shown.len(), String::new());
        }
    }

    fn declare_rows(&mut self, name: &str, title: &str, noun: &str, initial: &str, read: &mut dyn FnMut(&mut Self)) {
        let given = decode(self.inputs.get(name).unwrap_or(initial));
        let id = format!("{}-{name}", self.id);
        self.items.push(Item::Markup(html!("<fieldset class=cb-rows id=\"{}\"><legend>{}</legend>", id, title)));
        // Each removed row is its place and then its cells, the latest last.
        let bin = format!("_removed_{name}");
        let removed = decode(self.inputs.get(&bin).unwrap_or_default());
        let change = |rows: &[Vec<String>], removed: &[Vec<String>]| {
            Inputs::of([(name, encode(rows).as_str()), (&bin, &encode(removed))])
        };
        let mut shown = Vec::new();
        for (index, cells) in given.iter().take(MAX_ROWS).enumerate() {
            self.items.push(Item::Markup(html!("<div class=cb-row role=group aria-label=\"{} {}\">", noun, index + 1)));
            self.row = Some(Row { prefix: format!("{name}:{index}:"), given: cells.clone(), shown: Vec::new() });
            read(self);
            shown.extend(self.row.take().map(|row| row.shown));
            let mut others = given.clone();
            let binned = [vec![index.to_string()], others.remove(index)].concat();
            let recent = &removed[removed.len().saturating_sub(MAX_UNDONE - 1)..];
            self.items.push(Item::Markup(html!(
                "<button type=button class=cb-remove aria-label=\"Remove {} {}\" data-set=\"{}\" \
                 data-focus=\"{}-undo\">×</button></div>",
                noun,
                index + 1,
                change(&others, &[recent, &[binned]].concat()),
                id
            )));
        }
        let mut whole = self.field(name, title);
        whole.state.value = encode(&shown);
        whole.state.error = (given.len() > MAX_ROWS).then(|| format!("There is room for {MAX_ROWS} rows"));
        whole.place(Kind::Hidden);
        let count = shown.len();
        let undo = removed.split_last().and_then(|(latest, earlier)| {
            let (place, cells) = latest.split_first()?;
            let (mut rows, place) = (shown.clone(), count.min(digits(place)? as usize));
            rows.insert(place, cells.to_vec());
            Some(html!(
                "<button type=button class=cb-button id=\"{0}-undo\" data-set=\"{1}\" data-focus=\"{0}:{2}:0\">\
                 Undo: restore {3} {4}</button>",
                id,
                change(&rows, earlier),
                place,
                noun,
                place + 1
            ))
        });
        shown.push(Vec::new());
        self.items.push(Item::Markup(html!(
            "<button type=button class=cb-button id=\"{0}-add\" data-set=\"{1}\" data-focus=\"{0}:{2}:0\" {3}>\
             Add {4}</button>{5}</fieldset>",
            id,
            Inputs::of([(name, encode(&shown).as_str())]),
            count,
            if count < MAX_ROWS { "" } else { "disabled" },
            noun,
            undo.unwrap_or_default()
        )));
    }
}

/// If `control` is a cell, the name of its rows and their text with `value` in that cell.
pub(crate) fn with_cell<'a>(values: &Inputs, control: &'a str, value: &str) -> Option<(&'a str, String)> {
    let (name, place) = control.split_once(':')?;
    let (row, column) = place.split_once(':')?;
    let mut rows = decode(values.get(name)?);
    *rows.get_mut(digits(row)? as usize)?.get_mut(digits(column)? as usize)? = value.into();
    Some((name, encode(&rows)))
}

fn encode(rows: &[Vec<String>]) -> String {
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        text.extend((index > 0).then_some(','));
        for (column, cell) in row.iter().enumerate() {
            text.extend((column > 0).then_some('x'));
            for character in cell.chars() {
                text.extend(matches!(character, 'x' | ',' | '~').then_some('~'));
                text.push(character);
            }
        }
    }
    // Empty text is no rows, so one empty row is a lone escape.
    if text.is_empty() && !rows.is_empty() { "~".into() } else { text }
}

fn decode(text: &str) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), String::new());
    let mut characters = text.chars();
    while !text.is_empty() {
        match characters.next() {
            Some('~') => cell.extend(characters.next()),
            Some('x') => row.push(std::mem::take(&mut cell)),
            end @ (Some(',') | None) => {
                row.push(std::mem::take(&mut cell));
                rows.push(std::mem::take(&mut row));
                if end.is_none() {
                    break;
                }
            }
            Some(character) => cell.push(character),
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use crate::{Form, Inputs, Screen};

    fn jobs(inputs: &Inputs) -> (Vec<(u32, String)>, Screen) {
        let mut form = Form::new("test", &[], inputs);
        let rows = form.rows("jobs", "Jobs", "job", "5xfirst", |row| {
            let count = row.field("count", "Count").initial("1").required();
            let label = row.field("label", "Label").optional().unwrap_or_default();
            Some((count?, label))
        });
        (rows, form.finish())
    }

    #[test]
    fn a_cell_may_hold_the_separators() {
        let (_, screen) = jobs(&Inputs::default());
        let (rows, _) = jobs(&screen.change("jobs:0:1", "x,~ 2x"));
        assert_eq!(rows, [(5, "x,~ 2x".into())]);
    }

    #[test]
    fn a_new_row_starts_from_the_initial_values() {
        assert_eq!(jobs(&Inputs::parse("jobs=2xa,")).0, [(2, "a".into()), (1, String::new())]);
        assert_eq!(jobs(&Inputs::parse("jobs=~")).0, [(1, String::new())]);
        assert_eq!(jobs(&Inputs::parse("jobs=")).0, []);
    }

    #[test]
    fn rows_past_the_limit_are_an_error_and_not_dropped_silently() {
        let (_, screen) = jobs(&Inputs::parse(&format!("jobs={}", ["1xa"; 51].join(","))));
        assert_eq!(screen.errors, [("jobs".into(), "There is room for 50 rows".into())]);
    }
}
