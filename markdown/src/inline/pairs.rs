//! The first pass over a Python-Markdown paragraph: where each code span, formula and bracket ends.

use crate::syntax::{byte_set, near};

/// How many runs of backticks may lie inside a code span. A bound keeps a page of unclosed ones linear.
const MAX_TICK_RUNS: usize = 64;

const PAIRED: [bool; 256] = byte_set(b"`\\$[]()");

/// The offset of each opening, in order, with the offset after its other half; 0 if it has none.
pub struct Pairs(Vec<(usize, usize)>);

impl Pairs {
    pub fn find(text: &str, math: bool) -> Self {
        let bytes = text.as_bytes();
        let mut pairs = Vec::new();
        let (mut brackets, mut parentheses) = (Vec::new(), Vec::new());
        let mut at = 0;
        while let Some(offset) =
            bytes.get(at..).and_then(|rest| rest.iter().position(|&byte| PAIRED[usize::from(byte)]))
        {
            at += offset;
            let byte = bytes[at];
            let (length, skipped) = match byte {
                b'`' => (code_length(&bytes[at..]), ticks(&bytes[at..])),
                b'\\' if math && bytes.get(at + 1) == Some(&b'(') => {
                    (near(&text[at..]).find("\\)").map(|end| end + 2), 2)
                }
                b'\\' => (None, 2),
                b'$' if math => (dollar_length(&bytes[at..]), 1),
                b'[' | b'(' => {
                    if byte == b'[' { &mut brackets } else { &mut parentheses }.push(pairs.len());
                    pairs.push((at, 0));
                    (None, 1)
                }
                b']' | b')' => {
                    if let Some(index) = if byte == b']' { brackets.pop() } else { parentheses.pop() } {
                        pairs[index].1 = at + 1;
                    }
                    (None, 1)
                }
                _ => (None, 1),
            };
            pairs.extend(length.map(|length| (at, at + length)));
            at += length.unwrap_or(skipped);
        }
        Self(pairs)
    }

    pub fn end_of(&self, start: usize) -> Option<usize> {
        let index = self.0.binary_search_by_key(&start, |&(start, _)| start).ok()?;
        Some(self.0[index].1).filter(|&end| end > 0)
    }
}

pub fn ticks(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b'`').count()
}

/// A span ends at as many backticks as opened it, or else at the longest run if that is shorter.
pub fn code_length(bytes: &[u8]) -> Option<usize> {
    let opening = ticks(bytes);
    let (mut at, mut longest) = (opening, (0, 0));
    for _ in 0..MAX_TICK_RUNS {
        let Some(offset) = memchr::memchr(b'`', &bytes[at..]) else { break };
        let run = ticks(&bytes[at + offset..]);
        at += offset + run;
        if run == opening {
            return Some(at);
        } else if run > longest.0 {
            longest = (run, at);
        }
    }
    (1..opening).contains(&longest.0).then_some(longest.1)
}

/// `$x$`, which has no space inside either dollar, so that `$HOME and $USER` stays text.
fn dollar_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while !matches!(bytes.get(at)?, b'$' | b'`') {
        at += 1 + usize::from(bytes[at] == b'\\');
    }
    let is_tight = !bytes[1].is_ascii_whitespace() && !bytes[at - 1].is_ascii_whitespace();
    (at > 1 && bytes[at] == b'$' && is_tight).then_some(at + 1)
}
