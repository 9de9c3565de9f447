//! From words to options, as GNU `getopt_long` does it. After a fault it goes on, so that one run finds them all.

use super::finding::shown;
use super::table::{Spec, Takes};
use super::{Finding, Origin, Place, Program, Reading, placeholder, stray, write};
use crate::text::listed;

/// Text with this many faults is no job script, and more would not help.
pub(super) const MOST_FINDINGS: usize = 100;

/// One argument, with its quotes removed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub(super) text: String,
    pub(super) place: Place,
    /// Equal for the words of one directive.
    pub(super) line: usize,
}

/// An option that a job gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Given {
    /// The long name in full, without dashes.
    pub name: &'static str,
    pub value: Option<String>,
    /// The name and the value.
    pub place: Place,
    /// True if the value stands for something that the reader must fill in: `<project>`.
    pub is_placeholder: bool,
    /// What was typed before the value: `--time=` or `-t `.
    pub(super) lead: String,
}

impl Given {
    pub(super) fn text(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }

    /// The option as it was typed, with another value.
    pub(super) fn with_value(&self, value: &str) -> String {
        let quote = if self.place.origin == Origin::Script { write::quoted_in_directive } else { write::quoted };
        format!("{}{}", self.lead, quote(value))
    }
}

/// What a word that is no option means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operands {
    /// It is the script or the command, and ends the options.
    End,
    Stray,
}

struct Parser<'a> {
    program: Program,
    specs: &'static [Spec],
    rest: &'a [Word],
    reading: &'a mut Reading,
}

pub(super) fn read(program: Program, words: &[Word], operands: Operands, reading: &mut Reading) {
    let mut parser = Parser { program, specs: program.specs(), rest: words, reading };
    while let Some(word) = parser.next() {
        if parser.reading.findings.len() > MOST_FINDINGS && parser.reading.is_refused() {
            return;
        }
        let text = word.text.as_str();
        if matches!(text, "hetjob" | "packjob" | ":") {
            return parser.reading.request.unmodelled.push("the later parts of a heterogeneous job".into());
        } else if let Some(finding) = stray::typeset_dash(word) {
            parser.report(finding);
            parser.skip_values(word);
        } else if let Some(long) = text.strip_prefix("--").filter(|long| !long.is_empty()) {
            parser.long(word, long);
        } else if let Some(letters) = text.strip_prefix('-').filter(|letters| !matches!(*letters, "" | "-")) {
            parser.short(word, letters);
        } else if operands == Operands::End {
            return;
        } else if text != "--" || !parser.rest.is_empty() {
            let others = parser.skip_values(word);
            let finding = stray::explain(word, others, parser.reading);
            parser.report(finding);
        }
    }
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a Word> {
        self.rest.split_off_first()
    }

    fn report(&mut self, finding: Finding) {
        self.reading.findings.push(finding);
    }

    /// Passes over what follows a faulty word on its line, up to the next option.
    fn skip_values(&mut self, word: &Word) -> &'a [Word] {
        let count = self.rest.iter().take_while(|next| next.line == word.line && !next.text.starts_with('-')).count();
        self.rest.split_off(..count).unwrap_or_default()
    }

    fn long(&mut self, word: &Word, text: &str) {
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        let exact = self.specs.iter().find(|spec| spec.name == name).map(|spec| vec![*spec]);
        let matches =
            exact.unwrap_or_else(|| self.specs.iter().copied().filter(|spec| spec.name.starts_with(name)).collect());
        match matches[..] {
            [spec] => return self.option(spec, word, &format!("--{name}"), "=", value),
            // The Pyxis plugin adds these to sbatch at many sites.
            [] if name.starts_with("container-") => self.reading.request.unmodelled.push(word.text.clone()),
            _ => self.report(self.unknown(word, name, &matches)),
        }
        self.skip_values(word);
    }

    fn unknown(&self, word: &Word, name: &str, matches: &[Spec]) -> Finding {
        let (program, typed) = (self.program.name(), shown(&format!("--{name}")));
        let finding = if matches.is_empty() {
            Finding::error("unknown-option", format!("{program} has no option {typed}"), &word.place)
        } else {
            let names: Vec<_> = matches.iter().take(6).map(|spec| format!("`--{}`", spec.name)).collect();
            Finding::error("ambiguous-option", format!("{typed} could be {}", listed(&names, "or")), &word.place)
        };
        if let Some(owner) = Program::ALL.iter().find(|other| other.options().any(|spec| spec.name == name)) {
            return finding.fix(format!("it is an option of {}", owner.name()));
        }
        let Some(nearest) = self.program.nearest_option(name) else { return finding };
        let finding = finding.fix(format!("did you mean `--{nearest}`?"));
        let std::ops::Range { start, end } = word.place.span;
        // Quotes in the word would shift the name.
        if end - start == word.text.len() { finding.edit(start + 2..start + 2 + name.len(), nearest) } else { finding }
    }

    fn short(&mut self, word: &Word, letters: &str) {
        let name = letters.split('=').next().unwrap_or(letters);
        if name.len() > 2 && self.specs.iter().any(|spec| spec.name == name) {
            // `-output=log` is taken, as a file named `utput=log`.
            let is_taken = letters.starts_with(['o', 'e', 'i']);
            let found = if is_taken { Finding::warning } else { Finding::error };
            let message = format!("with one dash, `-{name}` is read as `-{} {}`", &name[..1], &name[1..]);
            let start = word.place.span.start;
            let finding = found("single-dash", message, &word.place).fix(format!("write `--{name}`"));
            self.report(finding.edit(start..start, "-"));
            if !is_taken {
                return self.long(word, letters);
            }
        }
        for (index, letter) in letters.char_indices() {
            let Some(spec) = self.specs.iter().copied().find(|spec| spec.letter == Some(letter)) else {
                let message = format!("{} has no option `-{letter}`", self.program.name());
                self.report(Finding::error("unknown-option", message, &word.place));
                self.skip_values(word);
                return;
            };
            let (typed, value) = word.text.split_at(index + 2);
            if spec.takes != Takes::Nothing {
                return self.option(spec, word, typed, "", Some(value).filter(|value| !value.is_empty()));
            }
            self.option(spec, word, typed, "", None);
        }
    }

    /// `joint` is what stands between the option as `typed` and a value in the same word.
    fn option(&mut self, spec: Spec, word: &Word, typed: &str, joint: &str, value: Option<&str>) {
        let mut given = Given {
            name: spec.name,
            value: value.map(String::from),
            place: word.place.clone(),
            is_placeholder: false,
            lead: format!("{typed}{joint}"),
        };
        if spec.takes == Takes::Nothing && value.is_some() {
            let finding = Finding::error("unexpected-value", format!("`--{}` takes no value", spec.name), &word.place);
            return self.report(finding.rewrite(typed));
        }
        if spec.takes == Takes::Value && value.is_none() {
            let Some(next) = self.next() else {
                return self.report(Finding::error("missing-value", format!("`{typed}` needs a value"), &word.place));
            };
            if next.line != word.line && next.text.starts_with('-') {
                let message = format!("`{typed}` has no value, so it takes the next directive as one");
                let found = if stray::is_free_text(spec.name) { Finding::warning } else { Finding::error };
                return self.report(found("missing-value", message, &word.place).fix("add the value"));
            }
            given.value = Some(next.text.clone());
            given.place = word.place.through(&next.place);
            given.lead = format!("{typed} ");
        }
        let on_line = self.rest.iter().take(8).take_while(|next| next.line == word.line).count();
        let following = &self.rest[..on_line];
        let (used, finding) = placeholder::check(&mut given, following)
            .or_else(|| stray::misplaced_equals(&mut given, following))
            .unzip();
        self.rest = &self.rest[used.unwrap_or(0)..];
        self.reading.findings.extend(finding);
        self.reading.options.push(given);
    }
}
