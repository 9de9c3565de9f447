//! From words to options, as GNU `getopt_long` does it. After a fault it goes on, so that one run finds them all.

use super::submitted::MOST_FAULTS;
use super::table::{Spec, Takes};
use super::{Fault, Given, Problem, Program, Remedy, Severity, Submitted, Word, guess, placeholder, stray};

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
    operands: Operands,
    rest: &'a [Word],
    submitted: &'a mut Submitted,
}

pub(super) fn read(program: Program, words: &[Word], operands: Operands, submitted: &mut Submitted) {
    let mut later = read_part(program, words, operands, submitted);
    submitted.request.unmodelled.extend(later.map(|_| crate::job::layout::LATER_PARTS.into()));
    // The later parts of a heterogeneous job are not judged, and only the names of their options are read.
    while let Some(words) = later.filter(|_| submitted.faults.len() <= MOST_FAULTS) {
        let mut part = Submitted::default();
        later = read_part(program, words, operands, &mut part);
        let unknown = part.faults.into_iter().filter(|fault| matches!(fault.problem, Problem::UnknownOption { .. }));
        submitted.faults.extend(unknown.map(|fault| Fault { severity: Severity::Warning, ..fault }));
    }
}

/// Gives the words after `hetjob`, if the job has another part.
fn read_part<'a>(
    program: Program,
    words: &'a [Word],
    operands: Operands,
    submitted: &mut Submitted,
) -> Option<&'a [Word]> {
    let mut parser = Parser { program, specs: program.specs(), operands, rest: words, submitted };
    while let Some(word) = parser.next() {
        if parser.submitted.faults.len() > MOST_FAULTS && parser.submitted.is_refused() {
            break;
        }
        let text = word.text.as_str();
        if matches!(text, "hetjob" | "packjob" | ":") {
            return Some(&words[words.len() - parser.rest.len()..]);
        } else if let Some(fault) = stray::typeset_dash(word) {
            parser.report(fault);
            parser.skip_values(word);
        } else if let Some(long) = text.strip_prefix("--").filter(|long| !long.is_empty()) {
            parser.long(word, long);
        } else if let Some(letters) = text.strip_prefix('-').filter(|letters| !matches!(*letters, "" | "-")) {
            parser.short(word, letters);
        } else if operands == Operands::End {
            break;
        } else if text != "--" || !parser.rest.is_empty() {
            let others = parser.skip_values(word);
            let fault = stray::explain(word, others, parser.submitted);
            parser.report(fault);
        }
    }
    None
}

fn is_command(word: &str) -> bool {
    word.starts_with("./") || word.starts_with("python") || matches!(word.rsplit('/').next(), Some("bash" | "sh"))
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a Word> {
        self.rest.split_off_first()
    }

    fn report(&mut self, fault: Fault) {
        self.submitted.faults.push(fault);
    }

    /// Passes over what follows a faulty word on its line, up to the next option.
    fn skip_values(&mut self, word: &Word) -> &'a [Word] {
        let mut count =
            self.rest.iter().take_while(|next| next.line == word.line && !next.text.starts_with('-')).count();
        if self.operands == Operands::End {
            // What follows one value is the command, and its options are not Slurm's.
            let may_be_value = |next: &Word| !word.text.contains('=') && !is_command(&next.text);
            count = count.min(self.rest.first().is_some_and(may_be_value).into());
        }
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
            [] if name.starts_with("container-") => self.submitted.request.unmodelled.push(word.text.clone()),
            _ => self.report(self.unknown(word, name, value, &matches)),
        }
        self.skip_values(word);
    }

    fn unknown(&self, word: &Word, name: &str, value: Option<&str>, matches: &[Spec]) -> Fault {
        let typed = format!("--{name}");
        let problem = match matches {
            [] => Problem::UnknownOption { program: self.program, typed },
            _ => Problem::AmbiguousOption { typed, matches: matches.iter().map(|spec| spec.name).collect() },
        };
        let fault = Fault::error(problem, &word.place);
        if let Some(owner) = Program::ALL.into_iter().find(|other| other.options().any(|spec| spec.name == name)) {
            return fault.remedy(Remedy::OptionOf(owner));
        }
        let next = self.rest.first().filter(|next| next.line == word.line).map(|next| next.text.as_str());
        let guess = guess::option(self.program, name, value.or(next));
        let Some(first) = guess.options.first() else { return fault };
        let fault = fault.remedy(Remedy::OneOf(guess.options.iter().map(|option| format!("--{option}")).collect()));
        let std::ops::Range { start, end } = word.place.span;
        // Quotes in the word would shift the name.
        let is_plain = end - start == word.text.len();
        if guess.is_certain && is_plain { fault.edit(start + 2..start + 2 + name.len(), first) } else { fault }
    }

    fn short(&mut self, word: &Word, letters: &str) {
        let name = letters.split('=').next().unwrap_or(letters);
        if name.len() > 2 && self.specs.iter().any(|spec| spec.name == name) {
            // `-output=log` is taken, as a file named `utput=log`.
            let is_taken = letters.starts_with(['o', 'e', 'i']);
            let found = if is_taken { Fault::warning } else { Fault::error };
            let start = word.place.span.start;
            self.report(found(Problem::SingleDash { option: name.into() }, &word.place).edit(start..start, "-"));
            if !is_taken {
                return self.long(word, letters);
            }
        }
        for (index, letter) in letters.char_indices() {
            let Some(spec) = self.specs.iter().copied().find(|spec| spec.letter == Some(letter)) else {
                let problem = Problem::UnknownOption { program: self.program, typed: format!("-{letter}") };
                self.report(Fault::error(problem, &word.place));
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
            program: self.program,
            has_escaped_space: word.has_escaped_space,
        };
        if spec.takes == Takes::Nothing && value.is_some() {
            let fault = Fault::error(Problem::UnexpectedValue { option: spec.name }, &word.place);
            // `--hold=no` does not mean `--hold`.
            let means_yes = ["", "1", "yes", "true", "on"].iter().any(|yes| given.text().eq_ignore_ascii_case(yes));
            return self.report(if means_yes { fault.rewrite(typed) } else { fault });
        }
        if spec.takes == Takes::Value && value.is_none() {
            let missing = |takes_next_line| Problem::MissingValue { typed: typed.into(), takes_next_line };
            let Some(next) = self.next() else { return self.report(Fault::error(missing(false), &word.place)) };
            if next.line != word.line && next.text.starts_with('-') {
                let found = if stray::is_free_text(spec.name) { Fault::warning } else { Fault::error };
                return self.report(found(missing(true), &word.place));
            }
            given.value = Some(next.text.clone());
            given.place = word.place.through(&next.place);
            (given.lead, given.has_escaped_space) = (format!("{typed} "), next.has_escaped_space);
        }
        let on_line = self.rest.iter().take(8).take_while(|next| next.line == word.line).count();
        let following = &self.rest[..on_line];
        let (used, fault) = placeholder::check(&mut given, following)
            .or_else(|| stray::misplaced_equals(&mut given, following))
            .unzip();
        self.rest = &self.rest[used.unwrap_or(0)..];
        self.submitted.faults.extend(fault);
        self.submitted.options.push(given);
    }
}
