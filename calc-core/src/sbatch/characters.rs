//! Characters that come with text copied from a web page or a word processor, and cannot be told from plain ones.

use super::directive::{Line, lines};
use super::stray::TYPESET_DASHES;
use super::submitted::MOST_FAULTS;
use super::{Fault, Lookalike, Origin, Place, Problem, Severity};

fn lookalike(character: char) -> Option<Lookalike> {
    Some(match character {
        '\u{a0}' | '\u{202f}' | '\u{2007}' => Lookalike::NoBreakSpace,
        ' ' | '\t' | '\r' | '\x0c' | '\0' => return None,
        _ if character.is_whitespace() => Lookalike::TypesetSpace,
        '\u{2800}' | '\u{3164}' => Lookalike::TypesetSpace,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{feff}' => Lookalike::Invisible,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => Lookalike::Invisible,
        '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e007f}' => Lookalike::Invisible,
        _ if character.is_control() => Lookalike::Invisible,
        '“' | '”' => Lookalike::DoubleQuote,
        '‘' | '’' => Lookalike::SingleQuote,
        _ if TYPESET_DASHES.contains(&character) => Lookalike::Dash,
        _ => return None,
    })
}

fn is_unseen(kind: Lookalike) -> bool {
    matches!(kind, Lookalike::NoBreakSpace | Lookalike::TypesetSpace | Lookalike::Invisible)
}

/// Names such characters, in place of the puzzling errors that they cause on their lines.
pub(super) fn explain(script: &str, faults: &mut Vec<Fault>) {
    let suspect = |line: &Line| !line.text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t'));
    for (line, mut fault) in
        lines(script).filter(suspect).filter_map(|line| Some((line, lookalikes(line)?))).take(MOST_FAULTS)
    {
        let on_line = |fault: &Fault| {
            let within = |place: &Place| (line.start..line.end()).contains(&place.span.start);
            fault.place.as_ref().is_some_and(|place| place.origin == Origin::Script && within(place))
        };
        let Problem::Lookalike { kind, is_in_directive, .. } = fault.problem else { continue };
        let explains_it = |other: &Fault| match other.problem {
            Problem::DashedOption { .. } => kind == Lookalike::Dash,
            Problem::IgnoredDirective(_) => true,
            _ => false,
        };
        if faults.iter().any(|other| on_line(other) && explains_it(other)) {
            continue;
        }
        let follows_from_it = |other: &Fault| {
            is_in_directive && on_line(other) && other.is_error() && other.problem != Problem::DosLineBreaks
        };
        if faults.iter().any(follows_from_it) {
            fault.severity = Severity::Error;
            faults.retain(|other| !follows_from_it(other));
        } else if !is_unseen(kind) {
            // In a job's name, these may be meant.
            fault.edits.clear();
        }
        faults.push(fault);
    }
}

fn lookalikes(line: Line) -> Option<Fault> {
    let seen: String = line.text.chars().filter(|c| !lookalike(*c).is_some_and(is_unseen)).collect();
    let is_in_directive = Line { start: 0, text: &seen }.directive().is_some();
    // A comment may hold anything, and so may a command's quoted text.
    let end = match line.text.find('#') {
        Some(first) if is_in_directive => line.text[first + 1..].find('#').map(|next| first + 1 + next),
        Some(_) if line.start == 0 && seen.starts_with("#!") => None,
        _ => line.text.find(['#', '"', '\'']),
    };
    let mut fault = None;
    for (index, character) in line.text[..end.unwrap_or(line.text.len())].char_indices() {
        let Some(kind) = lookalike(character).filter(|kind| is_in_directive || is_unseen(*kind)) else { continue };
        let span = line.start + index..line.start + index + character.len_utf8();
        let problem = Problem::Lookalike { kind, character, is_in_directive };
        let first = fault.take().unwrap_or_else(|| Fault::warning(problem, &Place::script(span.clone())));
        fault = Some(first.edit(span, kind.plain()));
    }
    fault
}
