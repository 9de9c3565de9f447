//! Syntax highlighting by small lexers that read each byte once. Classes are those of Pygments.
//!
//! A lexer only marks ranges and the writer copies the text, so no lexer can change the code.

mod data;
mod languages;
mod program;
mod shell;

use std::ops::Range;

use crate::syntax::html::escape_into;
use crate::syntax::lines;

const COMMENT: &str = "c";
const DIRECTIVE: &str = "cp";
const KEYWORD: &str = "k";
const TYPE: &str = "kt";
const CONSTANT: &str = "kc";
const STRING: &str = "s";
const NUMBER: &str = "m";
const VARIABLE: &str = "nv";
const BUILTIN: &str = "nb";
const FUNCTION: &str = "nf";
const KEY: &str = "nt";
const OPTION: &str = "na";
const PROMPT: &str = "gp";
const OUTPUT: &str = "go";

/// The HTML for the inside of a `<code>`. An unknown language is only escaped.
pub fn highlight(language: &str, code: &str) -> String {
    let mut html = String::with_capacity(code.len() * 2);
    write(&mut html, &language.to_lowercase(), code, &Lines::default());
    html
}

#[derive(Default)]
pub struct Lines {
    /// The lines to stand out, counted from 1.
    pub marked: Vec<Range<usize>>,
    pub first_number: Option<u32>,
}

pub fn write(html: &mut String, language: &str, code: &str, options: &Lines) {
    let mut marks = Marks(Vec::new());
    mark(language, code, &mut marks);
    let mut marks = marks.0.as_slice();
    if options.marked.is_empty() && options.first_number.is_none() {
        return write_range(html, code, 0..code.len(), &mut marks);
    }
    for (index, line) in lines(code).enumerate() {
        if let Some(first) = options.first_number {
            html.push_str(&format!("<span class=\"linenos\" data-linenos=\"{}\"></span>", first as usize + index));
        }
        let is_marked = options.marked.iter().any(|range| range.contains(&(index + 1)));
        html.push_str(if is_marked { "<span class=\"hll\">" } else { "" });
        write_range(html, code, line.at..code.len().min(line.end() + 1), &mut marks);
        html.push_str(if is_marked { "</span>" } else { "" });
    }
}

fn mark(language: &str, code: &str, marks: &mut Marks) {
    match language {
        "bash" | "sh" | "shell" | "zsh" | "ksh" | "csh" | "tcsh" | "fish" | "slurm" | "sbatch" | "pbs" | "lsf" => {
            shell::script(code, marks);
        }
        "" if code.starts_with("#SBATCH") || code.starts_with("#!/bin/") => shell::script(code, marks),
        "" if shell::starts_with_prompt(code) => shell::session(code, marks),
        "" | "text" => {}
        "console" | "shell-session" | "sh-session" | "shellsession" | "terminal" => shell::session(code, marks),
        "dockerfile" | "docker" | "containerfile" => shell::dockerfile(code, marks),
        "apptainer" | "singularity" | "def" => shell::apptainer(code, marks),
        "make" | "makefile" | "mf" => shell::makefile(code, marks),
        "yaml" | "yml" => data::yaml(code, marks),
        "toml" | "ini" | "cfg" | "conf" | "dosini" | "properties" => data::ini(code, marks),
        "diff" | "patch" | "udiff" => data::diff(code, marks),
        "xml" | "html" | "svg" | "xhtml" => data::xml(code, marks),
        _ => {
            if let Some(language) = languages::find(language) {
                program::mark(language, code, 0, marks);
            }
        }
    }
}

/// Writes part of the code, and drops the marks that end in it.
fn write_range(html: &mut String, code: &str, range: Range<usize>, marks: &mut &[(Range<usize>, &str)]) {
    let mut at = range.start;
    while let Some(((mark, class), later)) = marks.split_first().filter(|((mark, _), _)| mark.start < range.end) {
        let (start, end) = (mark.start.max(at), mark.end.min(range.end));
        escape_into(html, &code[at..start]);
        html.extend(["<span class=\"", class, "\">"]);
        escape_into(html, &code[start..end]);
        html.push_str("</span>");
        at = end;
        if mark.end > range.end {
            break;
        }
        *marks = later;
    }
    escape_into(html, &code[at..range.end]);
}

/// Classed ranges, in order and apart.
struct Marks(Vec<(Range<usize>, &'static str)>);

impl Marks {
    fn add(&mut self, range: Range<usize>, class: &'static str) {
        if !range.is_empty() && self.0.last().is_none_or(|(last, _)| last.end <= range.start) {
            self.0.push((range, class));
        }
    }
}

fn line_length(text: &str) -> usize {
    memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| is_word_byte(byte)).count()
}

/// The length of a string that starts with its quote, if it is closed. A backslash skips a byte if it `escapes`.
fn string_length(text: &str, escapes: bool, multiline: bool) -> Option<usize> {
    let bytes = crate::syntax::near(text).as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\\' if escapes => at += 1,
            b'\n' if !multiline => return None,
            byte if byte == bytes[0] => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}
