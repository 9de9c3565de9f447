//! Shell scripts and sessions, and the formats whose bodies are shell.

use super::{
    BUILTIN, COMMENT, DIRECTIVE, FUNCTION, KEY, KEYWORD, Marks, OPTION, OUTPUT, PROMPT, STRING, VARIABLE, line_length,
    string_length, word_length,
};
use crate::syntax::{Line, find_near, lines};

/// Comments that a scheduler reads.
const DIRECTIVES: [&str; 7] = ["#SBATCH", "#PBS", "#BSUB", "#$ ", "#DW ", "#BB ", "#HQ "];

/// A script, unless it starts with a prompt: authors often call a session `bash`.
pub fn script(code: &str, marks: &mut Marks) {
    if starts_with_prompt(code) { session(code, marks) } else { commands(Line { text: code, at: 0 }, marks) }
}

/// Whether the first line has a prompt that ends in `$`. In a script, `#` and `>` mean other things.
pub fn starts_with_prompt(code: &str) -> bool {
    let first = code.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    prompt_length(first).is_some_and(|length| first[..length].trim_end().ends_with('$') && length < first.len())
}

fn commands(code: Line, marks: &mut Marks) {
    let bytes = code.text.as_bytes();
    let (mut at, mut starts_command) = (0, true);
    while let Some(&byte) = bytes.get(at) {
        let rest = code.skip(at);
        let starts_word = at == 0 || bytes[at - 1].is_ascii_whitespace();
        let was_command = std::mem::replace(&mut starts_command, false);
        let (length, class) = match byte {
            b' ' | b'\t' => {
                starts_command = was_command;
                (1, None)
            }
            b'\n' | b';' | b'|' | b'&' | b'(' | b'`' => {
                starts_command = true;
                (1, None)
            }
            b'\\' => (rest.text.ceil_char_boundary(2), None),
            b'#' if starts_word => {
                let is_directive = DIRECTIVES.iter().any(|directive| rest.text.starts_with(directive));
                let line = &rest.text[..line_length(rest.text)];
                if is_directive {
                    (line.find(" #").unwrap_or(line.len()), Some(DIRECTIVE))
                } else {
                    (line.len(), Some(COMMENT))
                }
            }
            // An apostrophe in a word is more often prose in some output than a quote.
            b'\'' if at > 0 && bytes[at - 1].is_ascii_alphabetic() => (1, None),
            b'\'' => string_length(rest.text, false, true).map_or((1, None), |length| (length, Some(STRING))),
            b'"' => (
                string_length(rest.text, true, true).map_or(1, |length| expanding_string(rest.slice(0..length), marks)),
                None,
            ),
            b'$' => variable_length(rest.text).map_or((1, None), |length| (length, Some(VARIABLE))),
            _ => {
                let ends = |byte: &u8| b" \t\n;|&()`\\'\"$=<>".contains(byte);
                let length = bytes[at..].iter().position(ends).unwrap_or(rest.text.len()).max(1);
                let word = &rest.text[..length];
                let assigns = bytes.get(at + length) == Some(&b'=') && word_length(word) == length;
                let class = match word {
                    _ if assigns && (starts_word || was_command) => Some(VARIABLE),
                    _ if was_command => command_class(word),
                    _ if starts_word && length > 1 && byte == b'-' => Some(OPTION),
                    _ => None,
                };
                starts_command = class == Some(KEYWORD) && !matches!(word, "for" | "case" | "function");
                (length, class)
            }
        };
        if let Some(class) = class {
            marks.add(rest.at..rest.at + length, class);
        }
        at += length;
    }
}

fn command_class(word: &str) -> Option<&'static str> {
    match word {
        "if" | "then" | "else" | "elif" | "fi" | "for" | "while" | "until" | "do" | "done" | "case" | "esac"
        | "function" | "return" | "break" | "continue" | "foreach" | "endif" => Some(KEYWORD),
        "alias" | "cd" | "declare" | "echo" | "eval" | "exec" | "exit" | "export" | "local" | "printf" | "pwd"
        | "read" | "set" | "setenv" | "shift" | "source" | "test" | "time" | "trap" | "ulimit" | "umask" | "unset"
        | "wait" | "module" | "ml" | "sbatch" | "srun" | "salloc" | "squeue" | "scancel" | "sacct" | "sacctmgr"
        | "sinfo" | "scontrol" | "sstat" | "sshare" | "sprio" | "seff" | "mpirun" | "mpiexec" => Some(BUILTIN),
        _ => None,
    }
}

fn variable_length(text: &str) -> Option<usize> {
    match text.as_bytes().get(1)? {
        b'{' => find_near(text, b'}').filter(|&end| !text[..end].contains('\n')).map(|end| end + 1),
        b'?' | b'#' | b'@' | b'*' | b'!' | b'$' => Some(2),
        _ => Some(1 + word_length(&text[1..])).filter(|&length| length > 1),
    }
}

/// Marks a string in double quotes and the variables in it, and gives its length.
fn expanding_string(string: Line, marks: &mut Marks) -> usize {
    let mut from = 0;
    for (at, _) in string.text.match_indices('$') {
        if let Some(length) =
            variable_length(&string.text[at..]).filter(|_| at >= from && !string.text[..at].ends_with('\\'))
        {
            marks.add(string.slice(from..at).range(), STRING);
            marks.add(string.slice(at..at + length).range(), VARIABLE);
            from = at + length;
        }
    }
    marks.add(string.skip(from).range(), STRING);
    string.text.len()
}

/// Prompts, commands and their output. With no prompt at all it is a script, or nothing could be copied.
pub fn session(code: &str, marks: &mut Marks) {
    if !lines(code).any(|line| prompt_length(line.text).is_some_and(|length| length > 2 || !line.text.starts_with('#')))
    {
        return commands(Line { text: code, at: 0 }, marks);
    }
    let mut lines = lines(code);
    while let Some(line) = lines.next() {
        let Some(prompt) = prompt_length(line.text) else {
            marks.add(line.at..code.len().min(line.end() + 1), OUTPUT);
            continue;
        };
        let mut last = line;
        while last.text.ends_with('\\')
            && let Some(next) = lines.next()
        {
            last = next;
        }
        marks.add(line.at..line.at + prompt, PROMPT);
        commands(Line::of(code, line.at + prompt..last.end()), marks);
    }
}

/// `$ `, `user@host:~> `, `[user@host dir]$ `, `host ~ $ ` or `(env) $ `.
fn prompt_length(line: &str) -> Option<usize> {
    let rest =
        line.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(line, |(_, rest)| rest);
    let sign = rest
        .match_indices(['$', '#', '%', '>'])
        .map(|(at, _)| at)
        .find(|&at| rest[at + 1..].starts_with(' ') || at + 1 == rest.len())?;
    let before = rest[..sign].trim();
    let is_bracketed = before.starts_with('[') && before.ends_with(']');
    let is_host = before.split(' ').next().is_some_and(|first| first.contains('@')) && before.matches(' ').count() < 2;
    let is_name = rest[sign..].starts_with('$') && (!rest[..sign].contains(' ') || is_place(before, &rest[sign + 1..]));
    let is_name = is_name && !before.contains(['=', '"', '\'', '#']);
    (before.is_empty() || is_bracketed || is_host || is_name)
        .then(|| line.len().min(line.len() - rest.len() + sign + 2))
}

/// Whether the words before a lone `$` name a host or folder. They may also be a price or a command's arguments.
fn is_place(before: &str, command: &str) -> bool {
    let mut words = before.split_whitespace();
    let first = words.next().unwrap_or_default();
    let is_host = first.starts_with(|c: char| c.is_alphabetic() || "~/[(".contains(c))
        && !first.ends_with(':')
        && !["echo", "printf", "grep", "sed"].contains(&first);
    is_host
        && words.all(|word| word.starts_with(['~', '/', '(', '[']))
        && !command.trim_start().starts_with(|c: char| c.is_ascii_digit())
}

pub fn dockerfile(code: &str, marks: &mut Marks) {
    with_headers(code, marks, |line| {
        let length = line.bytes().take_while(u8::is_ascii_uppercase).count();
        (length > 2 && line[length..].starts_with(' ')).then_some((length, KEYWORD))
    });
}

pub fn apptainer(code: &str, marks: &mut Marks) {
    with_headers(code, marks, |line| match line.strip_prefix('%') {
        Some(section) => Some((1 + word_length(section), KEYWORD)),
        None => line[word_length(line)..].starts_with(": ").then(|| (word_length(line), KEY)),
    });
}

pub fn makefile(code: &str, marks: &mut Marks) {
    with_headers(code, marks, |line| {
        let name = line.find([':', '=', '#', '?', '+']).filter(|_| !line.starts_with(['\t', ' ']))?;
        match line.as_bytes()[name..] {
            [b'=', ..] | [b':' | b'?' | b'+', b'=', ..] => Some((name, VARIABLE)),
            [b':', ..] => Some((name, FUNCTION)),
            _ => None,
        }
    });
}

/// Shell, in which `header` may class the start of a line.
fn with_headers(code: &str, marks: &mut Marks, header: impl Fn(&str) -> Option<(usize, &'static str)>) {
    for line in lines(code) {
        let (length, class) = header(line.text).unwrap_or((0, KEYWORD));
        marks.add(line.at..line.at + length, class);
        commands(line.skip(length), marks);
    }
}
