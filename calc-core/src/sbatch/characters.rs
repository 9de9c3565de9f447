//! Characters that come with text copied from a web page or a word processor, and look like those that sbatch wants.

use super::directive::{Line, lines};
use super::getopt::MOST_FINDINGS;
use super::stray::TYPESET_DASHES;
use super::{Finding, Origin, Place, Severity};

/// The code and the name of such a character, and what belongs in its place.
fn lookalike(character: char) -> Option<(&'static str, &'static str, &'static str)> {
    Some(match character {
        '\u{a0}' | '\u{202f}' | '\u{2007}' => ("no-break-space", "a no-break space", " "),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("no-break-space", "a typeset space", " "),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            ("invisible-character", "an invisible character", "")
        }
        '“' | '”' => ("typeset-quote", "a curly quote", "\""),
        '‘' | '’' => ("typeset-quote", "a curly quote", "'"),
        _ if TYPESET_DASHES.contains(&character) => ("typeset-dash", "a typeset dash, such as an en dash", "-"),
        _ => return None,
    })
}

/// Names such characters in directives, in place of the puzzling errors that they cause on their lines.
pub(super) fn explain(script: &str, findings: &mut Vec<Finding>) {
    let suspect = |line: &Line| !line.text.is_ascii();
    for line in lines(script).filter_map(Line::directive).filter(suspect).take(MOST_FINDINGS) {
        let on_line = |finding: &Finding| {
            let within = |place: &Place| (line.start..line.end()).contains(&place.span.start);
            finding.place.as_ref().is_some_and(|place| place.origin == Origin::Script && within(place))
        };
        let Some(mut finding) = lookalikes(line) else { continue };
        let is_dash = |finding: &Finding| finding.reason.code == "typeset-dash";
        if is_dash(&finding) && findings.iter().any(|other| on_line(other) && is_dash(other)) {
            continue;
        }
        if findings.iter().any(|other| on_line(other) && other.is_error()) {
            finding.severity = Severity::Error;
            findings.retain(|other| !(on_line(other) && other.is_error()));
        } else if matches!(finding.reason.code, "typeset-dash" | "typeset-quote") {
            // In a job's name, these may be meant.
            finding.edits.clear();
        }
        findings.push(finding);
    }
}

fn lookalikes(line: Line) -> Option<Finding> {
    let options = line.text.split('#').next().unwrap_or_default();
    let mut finding = None;
    for (index, character) in options.char_indices() {
        let Some((code, name, plain)) = lookalike(character) else { continue };
        let span = line.start + index..line.start + index + character.len_utf8();
        let first = finding.take().unwrap_or_else(|| {
            let message = format!("this directive holds {name} (U+{:04X})", u32::from(character));
            Finding::warning(code, message, &Place::script(span.clone())).fix(match plain {
                "" => "remove it".into(),
                " " => "type an ordinary space".into(),
                _ => format!("type `{plain}` instead"),
            })
        });
        finding = Some(first.edit(span, plain));
    }
    finding
}
