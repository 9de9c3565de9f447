//! The words of one directive. sbatch knows quotes, backslashes and comments, and expands nothing.

use super::{Fault, Place, Problem, Word};

/// One line of a script, without its line break.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn place(self) -> Place {
        Place::script(self.start..self.end())
    }

    /// The rest of the line, if it begins with `prefix`.
    pub fn after(self, prefix: &str) -> Option<Line<'a>> {
        self.text.strip_prefix(prefix).map(|text| Line { start: self.start + prefix.len(), text })
    }

    /// The rest of the line, if it is a directive for Slurm.
    pub fn directive(self) -> Option<Line<'a>> {
        self.after("#SBATCH").or_else(|| self.after("#SLURM"))
    }
}

pub(super) fn lines(script: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next = 0;
    script.split_inclusive('\n').map(move |whole| {
        let start = next;
        next += whole.len();
        let line = Line { start, text: whole.trim_end_matches(['\n', '\r']) };
        line.after("\u{feff}").filter(|_| start == 0).unwrap_or(line)
    })
}

/// Splits what follows `#SBATCH`.
pub(super) fn words(line: Line, faults: &mut Vec<Fault>) -> Vec<Word> {
    let mut words = Vec::new();
    let mut rest = line.text.trim_ascii_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let start = line.end() - rest.len();
        if let Some(after) = rest.strip_prefix(':') {
            faults.push(Fault::error(Problem::Colon, &Place::script(start..start + 1)).edit(start..start + 1, ""));
            rest = after.trim_ascii_start();
            continue;
        }
        let (text, length, open_quote) = first_word(rest);
        let place = Place::script(start..start + length);
        if let Some(quote) = open_quote {
            faults.push(Fault::error(Problem::UnmatchedQuote(quote), &place));
            break;
        }
        if rest[length..].strip_prefix('#').is_some_and(|comment| comment.starts_with(|c: char| c.is_ascii_graphic())) {
            faults.push(Fault::warning(Problem::CutByComment, &place));
        }
        if !text.is_empty() {
            let typed = &rest[..length];
            let has_escaped_space = typed.contains("\\ ") && !typed.contains(['"', '\'']);
            words.push(Word { text, place, line: line.start, has_escaped_space });
        }
        rest = rest[length..].trim_ascii_start();
    }
    words
}

/// The word, the bytes that it takes up, and any quote that it leaves open.
fn first_word(text: &str) -> (String, usize, Option<char>) {
    let (mut word, mut quote, mut escaped) = (String::new(), None, false);
    for (index, character) in text.char_indices() {
        match character {
            ' ' | '\t' | '\r' | '\x0c' if quote.is_none() && !(escaped && character == ' ') => {
                return (word, index, None);
            }
            _ if std::mem::take(&mut escaped) => word.push(character),
            '\\' => escaped = true,
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(character),
            '#' if quote.is_none() => return (word, index, None),
            _ => word.push(character),
        }
    }
    (word, text.len(), quote)
}
