//! The lines of a code block, and where its scripts begin and end.

use std::ops::Range;

use super::{placeholders, shell};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    /// With its line feed.
    pub text: &'a str,
}

impl Line<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_interpreter(self) -> bool {
        let path = self.text.trim_start_matches('\u{feff}').trim_start().strip_prefix("#!");
        path.is_some_and(|path| path.trim_start().starts_with('/'))
    }

    /// Also true of a directive that is misspelt in a way that Slurm ignores.
    pub fn is_directive(self) -> bool {
        let rest = self.text.trim_start().strip_prefix('#');
        rest.is_some_and(|rest| rest.trim_start().starts_with("SBATCH") || rest.starts_with("sbatch -"))
    }

    /// `...`, `[more options]`, `<your commands>` or `#SBATCH option value`.
    pub fn is_elision(self) -> bool {
        let text = self.text.trim().trim_start_matches("#SBATCH").trim_start_matches(['#', ' ']);
        let is_bracketed = text.starts_with(['[', '<']) && text.ends_with([']', '>']) && !text.starts_with("[ ");
        let is_syntax = self.text.trim_start().starts_with("#SBATCH ") && placeholders::stands_for_a_directive(text);
        is_bracketed || is_syntax || text.trim_start_matches('(').starts_with("...") || text.starts_with(['…', '⋮'])
    }

    /// `#SBATCH hetjob`, or its older spelling.
    pub fn starts_later_part(self) -> bool {
        self.is_directive() && matches!(self.text.split_whitespace().nth(1), Some("hetjob" | "packjob"))
    }

    /// `{% if gpu %}`, which is gone before sbatch sees the script.
    pub fn is_template_tag(self) -> bool {
        self.text.trim().starts_with("{%") && self.text.trim().ends_with("%}")
    }

    /// The scheduler that it is a directive for, if that is not Slurm.
    pub fn other_scheduler(self) -> Option<&'static str> {
        let (mark, rest) = self.text.trim_start().split_once([' ', '\t'])?;
        let known = [("#PBS", "PBS"), ("#BSUB", "LSF"), ("#$", "Grid Engine")].into_iter().find(|(it, _)| *it == mark);
        known.map(|(_, name)| name).filter(|_| rest.trim_start().starts_with('-'))
    }

    /// Where the `(1)` at the end of a directive is, which Material for MkDocs turns into a note.
    pub fn annotation(self) -> Option<Range<usize>> {
        let text = self.text.trim_end();
        let (before, number) = text.trim_end_matches('!').strip_suffix(')')?.rsplit_once('(')?;
        let is_note = self.is_directive() && before.ends_with(' ') && number.parse::<u8>().is_ok();
        is_note.then_some(before.len()..text.len())
    }

    /// Where the `or` is in `#SBATCH -o FILE or --output=FILE`, or in a line between two such directives.
    pub fn choice(self) -> Option<Range<usize>> {
        let at = match self.is_directive() {
            true => self.text.find(" or -")? + 1,
            false => self.text.find(['o', 'O']).filter(|_| self.text.trim().eq_ignore_ascii_case("or"))?,
        };
        Some(at..at + "or".len())
    }

    /// Whether it starts a here-document in which the shell expands variables.
    pub fn opens_template(self) -> bool {
        let is_quoted =
            |word: &str| ['\'', '"', '\\'].iter().any(|quote| self.text.contains(&format!("{quote}{word}")));
        here_document(self.text).is_some_and(|word| !is_quoted(word))
    }

    pub fn is_command(self) -> bool {
        !self.text.trim().is_empty()
            && !self.text.trim_start().starts_with('#')
            && !self.is_elision()
            && !self.is_template_tag()
    }
}

pub fn of(text: &str) -> Vec<Line<'_>> {
    let mut next = 0;
    let line = |text| {
        let line = Line { start: next, text };
        next = line.end();
        line
    };
    text.split_inclusive('\n').map(line).collect()
}

/// Cuts a block wherever a script begins or ends: a session may show several, with commands between.
pub fn parts<'a>(lines: &'a [Line<'a>]) -> Vec<&'a [Line<'a>]> {
    let mut parts = Vec::new();
    let (mut start, mut terminator) = (0, None);
    for (index, line) in lines.iter().enumerate().skip(1) {
        let opener =
            (line.is_interpreter() || line.is_directive()).then(|| here_document(lines[index - 1].text)).flatten();
        let after_prompt = line.is_directive() && shell::prompt_length(lines[index - 1].text) > 0;
        let in_script = lines[start].is_interpreter() || lines[start].is_directive();
        let ends_script = terminator == Some(line.text.trim().trim_start_matches('!'))
            || in_script && shell::prompt_length(line.text) > 0;
        if line.is_interpreter() || opener.is_some() || after_prompt || ends_script {
            parts.push(&lines[start..index]);
            (start, terminator) = (index, opener);
        }
    }
    parts.push(&lines[start..]);
    parts
}

fn here_document(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("<<").filter(|(_, after)| !after.contains(">>") || after.contains(" >>"))?;
    let word = Some(after).filter(|_| !before.contains('#'))?.trim_start_matches(['-', '!', ' ', '\'', '"', '\\']);
    word.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().filter(|word| !word.is_empty())
}
