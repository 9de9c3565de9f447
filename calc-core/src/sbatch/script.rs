//! Which lines of a script sbatch obeys, and which it passes over without a word.

use super::directive::{self, Line, lines};
use super::getopt::MOST_FINDINGS;
use super::stray::TYPESET_DASHES;
use super::{Finding, Place, Word};

/// The words of every directive that counts.
pub(super) fn directives(script: &str, findings: &mut Vec<Finding>) -> Vec<Word> {
    findings.extend(start_fault(script));
    findings.extend(line_break_fault(script));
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
                found.extend(rest.text.trim_start().starts_with("# -").then(|| switched_off(line)));
            }
            (Some(_), Some(command)) => found.push(late(line, command)),
            (None, _) => found.extend(misspelled(line).or_else(|| continuation(continued?, line))),
        }
        if findings.len() < MOST_FINDINGS || found.iter().any(Finding::is_error) {
            findings.extend(found);
        }
        if !trimmed.is_empty() && !trimmed.starts_with('#') {
            first_command.get_or_insert(line);
            here_document = here_document_end(trimmed);
        }
    }
    words
}

fn start_fault(script: &str) -> Option<Finding> {
    if script.contains('\0') {
        let finding = Finding::error("not-text", "the script holds NUL characters", &Place::script(0..0));
        return Some(finding.fix("save it as plain UTF-8 text"));
    }
    let content = script.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let before = 0..script.len() - content.len();
    let first_line = lines(script).next().map_or(Place::script(0..0), Line::place);
    let finding = if content.is_empty() {
        Finding::error("empty-script", "the script is empty", &first_line)
    } else if script.starts_with("#!") {
        return None;
    } else if script.starts_with('\u{feff}') {
        let message = "the script begins with an invisible byte order mark (BOM), which hides its `#!`";
        let finding = Finding::error("byte-order-mark", message, &first_line);
        finding.fix("save it as UTF-8 without a BOM").edit(0..'\u{feff}'.len_utf8(), "")
    } else if content.starts_with("#!") {
        let finding = Finding::error("no-interpreter", "`#!` must be the very start of the script", &first_line);
        finding.fix("remove the blank space before it").edit(before, "")
    } else {
        let finding = Finding::error("no-interpreter", "the first line must name an interpreter", &first_line);
        finding.fix("begin with `#!/bin/bash`").edit(0..0, "#!/bin/bash\n")
    };
    Some(finding)
}

fn line_break_fault(script: &str) -> Option<Finding> {
    let mut ends = lines(script).filter(|line| script[line.end()..].starts_with('\r')).peekable();
    let place = ends.peek()?.place();
    let finding = Finding::error("dos-line-breaks", "the script has Windows line breaks (CRLF)", &place);
    let finding = finding.fix("save it with Unix line breaks (LF), or run `dos2unix` on it");
    Some(ends.fold(finding, |finding, line| finding.edit(line.end()..line.end() + 1, "")))
}

/// The word that ends a here-document begun by this command. Directives in one belong to another script.
fn here_document_end(command: &str) -> Option<&str> {
    let (_, rest) = command.split_once("<<")?;
    let word = rest.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = word.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then_some(word)
}

fn old_prefix(line: Line) -> Finding {
    let finding = Finding::warning("old-directive", "`#SLURM` is an old spelling of `#SBATCH`", &line.place());
    finding.fix("write `#SBATCH`").edit(line.start..line.start + "#SLURM".len(), "#SBATCH")
}

fn switched_off(line: Line) -> Finding {
    let finding = Finding::warning("commented-directive", "ignored: this directive is commented out", &line.place());
    finding.fix("if it should count, remove the extra `#`")
}

fn late(line: Line, command: Line) -> Finding {
    let message = "ignored: sbatch stops reading directives at the first command";
    let finding = Finding::warning("late-directive", message, &line.place());
    let finding = finding.fix(format!("move it above {}", super::finding::shown(command.text.trim())));
    finding.edit(command.start..command.start, &format!("{}\n", line.text)).edit(line.start - 1..line.end(), "")
}

/// A line that looks like a directive and is none.
fn misspelled(line: Line) -> Option<Finding> {
    if line.text.starts_with("#$ -") {
        let finding = Finding::warning("foreign-directive", "ignored: this is for Grid Engine", &line.place());
        return Some(finding.fix("write it as an `#SBATCH` directive"));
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
    let (code, cause) = match marks {
        _ if marks.matches('#').count() > 1 => return Some(switched_off(line)),
        "#" => ("ignored-directive", "a directive must begin with `#SBATCH`, in capitals"),
        _ if marks.trim_start() == "#" => ("ignored-directive", "a directive must not be indented"),
        _ if marks.trim() == "#" => ("spaced-directive", "a space after `#` makes this a comment"),
        _ => ("ignored-directive", "a directive must begin with `#SBATCH`"),
    };
    let finding = Finding::warning(code, format!("ignored: {cause}"), &line.place());
    Some(finding.fix("start the line with `#SBATCH`").edit(line.start..line.end() - options.len(), "#SBATCH"))
}

fn continuation(directive: Line, line: Line) -> Option<Finding> {
    let options = Some(line.text.trim_start()).filter(|options| options.starts_with('-'))?;
    let finding = Finding::warning("ignored-directive", "ignored: `\\` does not continue a directive", &line.place());
    let backslash = directive.start + directive.text.trim_end_matches(['\\', ' ']).len()..directive.end();
    let finding = finding.fix("start the line with `#SBATCH`").edit(backslash, "");
    Some(finding.edit(line.start..line.end() - options.len(), "#SBATCH "))
}
