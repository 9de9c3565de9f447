//! The limits of every template, in Tera or in Jinja.
//!
//! Neither engine bounds all that it does. So a template is read first: what would overflow the parser's stack is
//! refused, and calls are put in that count its turns and look at the values that it keeps.

mod tags;

use std::ops::Range;

pub use self::tags::Delimiters;
use self::tags::{Kind, Tag};

pub const MAX_OUTPUT_BYTES: usize = 32 << 20;
/// Of a value's lists and maps, and of templates that include templates.
pub const MAX_DEPTH: usize = 64;
/// The parsers take a frame of the stack for each `elif` that is open, and for each step of an expression.
const MAX_CHAIN: usize = 500;
const MAX_ITEMS: usize = 1_000_000;

/// Called on each turn of a loop, and each use of a component or block. Gives true.
pub const TURN: &str = "__turn";
/// Called with the `name` of a variable that has been set.
pub const HELD: &str = "__held";
/// Called with `by=1` before an include, and `by=-1` after it.
pub const NEST: &str = "__nest";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Tera,
    /// Counts its own steps and depth, so it needs only [`HELD`].
    Jinja,
}

/// Why a template is refused, and where.
pub struct Refusal {
    pub message: String,
    pub span: Range<usize>,
}

/// The calls to put into a template, each with its offset, in order.
pub fn calls(text: &str, delimiters: &Delimiters, engine: Engine) -> Result<Vec<(usize, String)>, Refusal> {
    let (open, close) = &delimiters[1];
    // Each goes inside the tag's delimiters, so that `{%-` and `-%}` still trim the text around it.
    let after = |call: &str| format!("{close}{open} if {call} {close}{open} endif ");
    let before = |call: &str| format!(" if {call} {close}{open} endif {close}{open}");
    let mut calls = Vec::new();
    let mut branches = vec![0];
    for tag in tags::scan(text, delimiters) {
        let refuse = |message| Refusal { message, span: tag.inside.start..tag.inside.start };
        if chain_length(&tag) > MAX_CHAIN {
            return Err(refuse(format!("an expression may have {MAX_CHAIN} parts in a row")));
        }
        let keyword = tag.tokens.first().filter(|_| tag.is_statement).map_or("", |token| token.text);
        match keyword {
            "if" => branches.push(branches.last().copied().unwrap_or(0)),
            "endif" => drop(branches.pop()),
            "elif" => branches.last_mut().into_iter().for_each(|open| *open += 1),
            _ => {}
        }
        if branches.last() > Some(&MAX_CHAIN) {
            return Err(refuse(format!(
                "an `if` may have {MAX_CHAIN} `elif` branches, with those of the ones around it"
            )));
        }
        if engine == Engine::Tera {
            calls.extend((keyword == "include").then(|| (tag.inside.start, before(&format!("{NEST}(by=1)")))));
            count_comprehensions(&tag, &mut calls);
        }
        match (keyword, engine) {
            ("set" | "set_global", _) => {
                let held = assigned(&tag).into_iter().map(|name| after(&format!("{HELD}(name=\"{name}\")")));
                calls.extend(held.map(|call| (tag.inside.end, call)));
            }
            ("for" | "component" | "block", Engine::Tera) => calls.push((tag.inside.end, after(&format!("{TURN}()")))),
            ("include", Engine::Tera) => calls.push((tag.inside.end, after(&format!("{NEST}(by=-1)")))),
            _ => {}
        }
    }
    Ok(calls)
}

/// The most tokens that follow each other with no comma between, counting those before each open bracket.
fn chain_length(tag: &Tag) -> usize {
    let (mut outer, mut length, mut longest) = (Vec::new(), 0, 0);
    for token in &tag.tokens {
        length += 1;
        longest = length.max(longest);
        match token.kind {
            Kind::Open => outer.push(length),
            Kind::Close => length = outer.pop().unwrap_or(length),
            Kind::Other if token.text == "," => length = outer.last().copied().unwrap_or(0),
            _ => {}
        }
    }
    longest
}

/// The variables that a `set` gives a value: `a` and `b` of `set a, b.c = …`. None if it takes the text that follows.
fn assigned<'a>(tag: &Tag<'a>) -> Vec<&'a str> {
    let end = tag.tokens.iter().position(|token| matches!(token.text, "=" | "|"));
    let targets = &tag.tokens[..end.filter(|&end| tag.tokens[end].text == "=").unwrap_or(0)];
    targets
        .windows(2)
        .filter(|pair| pair[1].kind == Kind::Word && pair[0].text != ".")
        .map(|pair| pair[1].text)
        .collect()
}

/// Makes [`TURN`] the condition of each `[… for … in …]`, or the first part of the one that it has.
fn count_comprehensions(tag: &Tag, calls: &mut Vec<(usize, String)>) {
    enum Seen {
        Nothing,
        For,
        Condition,
    }
    let mut brackets = Vec::new();
    for (index, token) in tag.tokens.iter().enumerate() {
        let is_keyword = index > 0 && tag.tokens[index - 1].text != ".";
        match (token.kind, token.text, brackets.last_mut()) {
            (Kind::Open, ..) => brackets.push(Seen::Nothing),
            (Kind::Word, "for", Some(seen)) if is_keyword => *seen = Seen::For,
            (Kind::Word, "if", Some(seen @ Seen::For)) if is_keyword => {
                *seen = Seen::Condition;
                calls.push((token.at + token.text.len(), format!(" {TURN}() and (")));
            }
            (Kind::Close, bracket, _) => match brackets.pop() {
                Some(Seen::For) if bracket == "]" => calls.push((token.at, format!(" if {TURN}()"))),
                Some(Seen::Condition) => calls.push((token.at, ")".to_owned())),
                _ => {}
            },
            _ => {}
        }
    }
}

/// Refuses a value that is too large or too deep to print or free, and otherwise counts its items.
/// `open` puts a value's items on a list, and gives the bytes of its own text.
pub fn measure<V>(value: V, open: impl Fn(&V, &mut Vec<V>) -> usize) -> Result<usize, String> {
    let (mut level, mut items, mut bytes) = (vec![value], 0, 0);
    for _ in 0..=MAX_DEPTH {
        let mut below = Vec::new();
        for value in &level {
            bytes += open(value, &mut below);
            if items + below.len() > MAX_ITEMS || bytes > MAX_OUTPUT_BYTES {
                return Err(format!("a variable may hold {MAX_ITEMS} items and {} MiB", MAX_OUTPUT_BYTES >> 20));
            }
        }
        if below.is_empty() {
            return Ok(items);
        }
        items += below.len();
        level = below;
    }
    Err(format!("a variable may hold lists and maps {MAX_DEPTH} deep"))
}
