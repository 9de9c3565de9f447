//! Splits shell text into commands and words, as far as is needed to find the calls of Slurm's programs.

use std::ops::Range;

use super::table::Program;

/// Words that may come before the name of a command.
const PREFIXES: [&str; 12] = ["time", "exec", "nohup", "env", "command", "if", "then", "else", "do", "!", "{", "sudo"];

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// With quotes removed.
    pub text: String,
    pub span: Range<usize>,
}

impl Token {
    pub(crate) fn new(text: &str, span: Range<usize>) -> Self {
        Self { text: text.into(), span }
    }
}

/// The program that a word calls, by its name or by its path.
pub fn program(word: &str) -> Option<Program> {
    let name = word.rsplit_once("/bin/").map_or(word, |(_, name)| name);
    Program::ALL.into_iter().find(|program| program.name() == name)
}

/// The commands of `text` from `start` on, each from its name. `text` ends with a [`logical_line`].
pub fn commands(text: &str, start: usize) -> Vec<Vec<Token>> {
    let is_prefix = |token: &Token| PREFIXES.contains(&token.text.as_str()) || is_assignment(&token.text);
    let (mut lexer, mut commands) = (Lexer { text, at: start }, Vec::new());
    while lexer.peek().is_some() {
        let words: Vec<Token> = lexer.command().into_iter().skip_while(is_prefix).collect();
        commands.extend((!words.is_empty()).then_some(words));
    }
    commands
}

/// The first line, with those that continue it.
pub fn logical_line(text: &str) -> &str {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        if !line.trim_end().ends_with('\\') {
            break;
        }
    }
    &text[..end]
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
        let opens_call = |opener: &&str| {
            rest.strip_prefix(opener).is_some_and(|inside| inside.split_whitespace().next().and_then(program).is_some())
        };
        match self.peek() {
            Some('\n' | ';' | '|' | '&' | '(' | ')' | '>') => 1,
            Some('<') if self.bracketed('>').is_none() => 1,
            Some('$' | '"' | '`') => ["$(", "\"$(", "`"].into_iter().find(opens_call).map_or(0, str::len),
            _ => 0,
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
