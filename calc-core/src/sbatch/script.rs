//! Which lines of a script sbatch obeys, and which it passes over without a word.

use super::directive::{self, Line, lines};
use super::stray::TYPESET_DASHES;
use super::submitted::MOST_FAULTS;
use super::{Fault, Misspelling, Place, Problem, Word};

/// The words of every directive that counts.
pub(super) fn directives(script: &str, faults: &mut Vec<Fault>) -> Vec<Word> {
    faults.extend(start_fault(script));
    faults.extend(line_break_fault(script));
    let mut words = Vec::new();
    let mut first_command: Option<Line> = None;
    let mut here_document = None;
    let mut previous: Option<Line> = None;
    for line in lines(script) {
        let continued = previous.replace(line).filter(|line| line.directive().is_some() && line.text.ends_with('\\'));
        let trimmed = line.text.trim_ascii();
        if let Some(end) = here_document {
            here_document = Some(end).filter(|end| trimmed != *end);
            continue;
        }
        let mut found = Vec::new();
        match (line.directive(), first_command) {
            (Some(rest), None) => {
                words.extend(directive::words(rest, &mut found));
                found.extend(line.after("#SLURM").map(|_| old_prefix(line)));
                let is_commented = rest.text.trim_start().starts_with("# -");
                found.extend(is_commented.then(|| Fault::warning(Problem::CommentedDirective, &line.place())));
            }
            (Some(_), Some(command)) => found.push(late(line, command)),
            (None, _) => found.extend(misspelled(line).or_else(|| continuation(continued?, line))),
        }
        if faults.len() < MOST_FAULTS || found.iter().any(Fault::is_error) {
            faults.extend(found);
        }
        if !trimmed.is_empty() && !trimmed.starts_with('#') {
            first_command.get_or_insert(line);
            here_document = here_document_end(trimmed);
        }
    }
    words
}

fn start_fault(script: &str) -> Option<Fault> {
    if script.contains('\0') {
        return Some(Fault::error(Problem::NotText, &Place::script(0..0)));
    }
    let content = script.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let before = 0..script.len() - content.len();
    let first_line = lines(script).next().map_or(Place::script(0..0), Line::place);
    let fault = if content.is_empty() {
        Fault::error(Problem::EmptyScript, &first_line)
    } else if script.starts_with("#!") {
        return None;
    } else if script.starts_with('\u{feff}') {
        Fault::error(Problem::ByteOrderMark, &first_line).edit(0..'\u{feff}'.len_utf8(), "")
    } else if content.starts_with("#!") {
        Fault::error(Problem::SpaceBeforeInterpreter, &first_line).edit(before, "")
    } else {
        // An interpreter further down is the author's choice, and bash must not replace it.
        let names_one = lines(script).any(|line| line.text.starts_with("#!/"));
        let fault = Fault::error(Problem::NoInterpreter, &first_line);
        if names_one { fault } else { fault.edit(0..0, "#!/bin/bash\n") }
    };
    Some(fault)
}

fn line_break_fault(script: &str) -> Option<Fault> {
    let mut ends = lines(script).filter(|line| script[line.end()..].starts_with('\r')).peekable();
    let place = ends.peek()?.place();
    let fault = Fault::error(Problem::DosLineBreaks, &place);
    Some(ends.fold(fault, |fault, line| fault.edit(line.end()..line.end() + 1, "")))
}

/// The word that ends a here-document begun by this command. Directives in one belong to another script.
pub(super) fn here_document_end(command: &str) -> Option<&str> {
    let (_, rest) = command.split_once("<<")?;
    let word = rest.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = word.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then_some(word)
}

fn old_prefix(line: Line) -> Fault {
    Fault::warning(Problem::OldDirective, &line.place()).edit(line.start..line.start + "#SLURM".len(), "#SBATCH")
}

fn late(line: Line, command: Line) -> Fault {
    let fault = Fault::warning(Problem::LateDirective { command: command.text.trim().into() }, &line.place());
    fault.edit(command.start..command.start, &format!("{}\n", line.text)).edit(line.start - 1..line.end(), "")
}

/// A line that looks like a directive and is none.
fn misspelled(line: Line) -> Option<Fault> {
    if line.text.starts_with("#$ -") {
        return Some(Fault::warning(Problem::GridEngineDirective, &line.place()));
    }
    let rest = line.text.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '#' | '!' | '$'));
    let marks = &line.text[..line.text.len() - rest.len()];
    let (word, options) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_capitals = word.bytes().all(|byte| byte.is_ascii_uppercase());
    // `sbatch -p x job.sh` is a command, and `# sbatch -p x job.sh` a remark.
    let is_meant = if is_capitals {
        (5..=7).contains(&word.len()) && strsim::osa_distance(word, "SBATCH") <= 1
    } else {
        marks == "#" && word.eq_ignore_ascii_case("SBATCH")
    };
    if !is_meant || !options.trim_start().starts_with(|c| c == '-' || TYPESET_DASHES.contains(&c)) {
        return None;
    }
    let misspelling = match marks {
        // `##SBATCH` is the usual way to switch a directive off.
        _ if marks.matches('#').count() > 1 => return None,
        "#" => Misspelling::Letters,
        _ if marks.trim_start() == "#" => Misspelling::Indented,
        _ if marks.trim() == "#" => Misspelling::Spaced,
        _ => Misspelling::Marks,
    };
    let fault = Fault::warning(Problem::IgnoredDirective(misspelling), &line.place());
    // `# SBATCH` and `#!SBATCH` may be switched off on purpose too.
    let may_be_meant = misspelling == Misspelling::Spaced || misspelling == Misspelling::Marks && marks.contains('#');
    Some(if may_be_meant { fault } else { fault.edit(line.start..line.end() - options.len(), "#SBATCH") })
}

fn continuation(directive: Line, line: Line) -> Option<Fault> {
    let options = Some(line.text.trim_start()).filter(|options| options.starts_with('-'))?;
    let fault = Fault::warning(Problem::IgnoredDirective(Misspelling::Continued), &line.place());
    let backslash = directive.start + directive.text.trim_end_matches(['\\', ' ']).len()..directive.end();
    let fault = fault.edit(backslash, "");
    Some(fault.edit(line.start..line.end() - options.len(), "#SBATCH "))
}
