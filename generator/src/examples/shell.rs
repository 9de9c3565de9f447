//! Finds calls of sbatch, srun and salloc in shell text as pages show it: with prompts, output and placeholders.

use std::ops::Range;

use clusterbook_core::sbatch::Program;

/// Words that may come before the name of a command.
const PREFIXES: [&str; 12] = ["time", "exec", "nohup", "env", "command", "if", "then", "else", "do", "!", "{", "sudo"];

pub struct Token {
    /// With quotes removed.
    pub text: String,
    pub span: Range<usize>,
}

pub struct Call {
    pub program: Program,
    pub name: Range<usize>,
    pub arguments: Vec<Token>,
}

/// The length of the prompt that a line starts with: `$ `, `user@host:~> `, `(env) [user@host ~]$ `.
pub fn prompt_length(line: &str) -> usize {
    if line.starts_with('#') {
        return 0;
    }
    let mut end = 0;
    for word in line.split_inclusive(' ').take(4) {
        // `[me@login ~]$sbatch`, with no space.
        if let Some((before, _)) = word.trim_end().rsplit_once('$').filter(|(_, command)| is_program(command))
            && (end == 0 && before.is_empty() || before.ends_with([']', '~']))
        {
            return end + before.len() + 1;
        }
        end += word.len();
        let word = word.trim_end();
        if !word.ends_with(['$', '%', '❯', '>', '#']) {
            continue;
        }
        let prompt = line[..end].trim();
        let names_host = prompt.contains(['@', '~']) || prompt.starts_with(['[', '(']);
        let is_prompt = match word.chars().next_back() {
            _ if prompt.starts_with('#') || prompt.contains('=') || prompt.split(' ').any(is_program) => return 0,
            Some('$' | '%' | '❯') => names_host || prompt == word,
            Some('>') => names_host || prompt == word && !word.starts_with('<'),
            Some('#') => names_host,
            _ => false,
        };
        if is_prompt {
            return end;
        }
    }
    0
}

fn is_program(word: &str) -> bool {
    program(word).is_some()
}

fn program(word: &str) -> Option<Program> {
    let name = word.rsplit_once("/bin/").map_or(word, |(_, name)| name);
    Program::ALL.into_iter().find(|program| program.name() == name)
}

/// Every call in `text[within]`, which starts at the start of a line.
pub fn calls(text: &str, within: Range<usize>) -> Vec<Call> {
    let mut calls = Vec::new();
    let mut start = within.start;
    while start < within.end {
        let line = logical_line(&text[start..within.end]);
        if Program::ALL.iter().any(|program| line.contains(program.name())) {
            let mut lexer = Lexer { text: &text[..start + line.len()], at: start + prompt_length(line) };
            while lexer.peek().is_some() {
                calls.extend(call(lexer.command()));
            }
        }
        start += line.len();
    }
    calls
}

/// A line with those that continue it.
fn logical_line(text: &str) -> &str {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        if !line.trim_end().ends_with('\\') {
            break;
        }
    }
    &text[..end]
}

fn call(tokens: Vec<Token>) -> Option<Call> {
    let is_prefix = |token: &Token| PREFIXES.contains(&token.text.as_str()) || is_assignment(&token.text);
    let mut tokens = tokens.into_iter().skip_while(is_prefix);
    let name = tokens.next()?;
    Some(Call { program: program(&name.text)?, name: name.span, arguments: tokens.collect() })
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl Lexer<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    /// The words up to the next operator, redirection or comment.
    fn command(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        while let Some(character) = self.peek() {
            match character {
                ' ' | '\t' => self.at += 1,
                '\\' if self.skip_continuation() => {}
                '#' => self.at = self.text.len(),
                _ if self.skip_operator() => break,
                _ => tokens.push(self.word()),
            }
        }
        tokens
    }

    /// Passes a backslash that ends its line, and the prompt of the next line.
    fn skip_continuation(&mut self) -> bool {
        let Some(next) = self.rest()[1..].trim_start_matches([' ', '\t']).strip_prefix('\n') else { return false };
        self.at = self.text.len() - next.strip_prefix("> ").unwrap_or(next).len();
        true
    }

    fn skip_operator(&mut self) -> bool {
        let length = self.operator_length();
        self.at += length;
        length > 0
    }

    fn operator_length(&self) -> usize {
        let rest = self.rest();
        // A call inside a substitution is a command of its own.
        let opener = ["$(", "\"$(", "`"].into_iter().find(|opener| {
            rest.strip_prefix(opener).is_some_and(|inside| inside.split_whitespace().next().is_some_and(is_program))
        });
        match self.peek() {
            Some('\n' | ';' | '|' | '&' | '(' | ')' | '>') => 1,
            Some('<') if self.bracketed('>').is_none() => 1,
            _ => opener.map_or(0, str::len),
        }
    }

    /// The length of a placeholder or a substitution that starts here and closes on this line.
    fn bracketed(&self, close: char) -> Option<usize> {
        let line = self.rest().lines().next()?;
        let open = line.chars().next()?;
        let mut depth = 0;
        let end = line.find(|character| {
            depth += i32::from(character == open) - i32::from(character == close);
            depth == 0
        });
        end.filter(|_| open != '<' || !line[1..].starts_with(' ')).map(|end| end + 1)
    }

    fn word(&mut self) -> Token {
        let start = self.at;
        let mut text = String::new();
        while let Some(character) = self.peek() {
            let whole = match character {
                '<' => self.bracketed('>'),
                '[' => self.bracketed(']'),
                '{' => self.bracketed('}'),
                '(' if text.ends_with('$') => self.bracketed(')'),
                _ => None,
            };
            if let Some(length) = whole {
                text.push_str(&self.rest()[..length]);
                self.at += length;
            } else if matches!(character, ' ' | '\t') || self.operator_length() > 0 {
                break;
            } else if character != '\\' || !self.skip_continuation() {
                self.next();
                match character {
                    '\\' => text.extend(self.next()),
                    '"' | '\'' => text.extend(std::iter::from_fn(|| self.next().filter(|next| *next != character))),
                    _ => text.push(character),
                }
            }
        }
        Token { text, span: start..self.at }
    }
}
