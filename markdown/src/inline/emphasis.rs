//! Python-Markdown's `*` and `_`. Unlike CommonMark's they ignore punctuation, so `**Note:**text` is bold.

use crate::syntax::attributes::Attributes;
use crate::syntax::content::Token;

/// How many waiting runs a closing one looks through.
const LOOK_BACK: usize = 32;

/// A run of one mark, with a token for each of its characters.
#[derive(Clone, Copy)]
pub struct Run {
    mark: u8,
    first_token: usize,
    length: usize,
    unused: usize,
    opens: bool,
    closes: bool,
}

impl Run {
    /// The run at `at`, whose tokens will start at `first_token`.
    pub fn new(text: &str, at: usize, first_token: usize) -> Self {
        let mark = text.as_bytes()[at];
        let length = text.as_bytes()[at..].iter().take_while(|&&byte| byte == mark).count();
        let (before, after) = (text[..at].chars().next_back(), text[at + length..].chars().next());
        let touches = |side: Option<char>| side.is_some_and(|c| !c.is_whitespace());
        let in_word = |side: Option<char>| mark == b'_' && side.is_some_and(char::is_alphanumeric);
        let (opens, closes) = (touches(after) && !in_word(before), touches(before) && !in_word(after));
        Self { mark, first_token, length, unused: length, opens, closes }
    }

    pub fn length(self) -> usize {
        self.length
    }

    pub fn is_text(self) -> bool {
        !self.opens && !self.closes
    }

    /// Closes what it can of the runs that wait, and then waits itself.
    pub fn pair(mut self, waiting: &mut Vec<Self>, tokens: &mut [Token]) {
        while self.closes
            && self.unused > 0
            && let Some(back) = waiting.iter().rev().take(LOOK_BACK).position(|opener| self.fits(opener))
        {
            let index = waiting.len() - 1 - back;
            let opener = &mut waiting[index];
            // `***a***` is emphasis inside bold.
            let is_single = opener.unused.min(self.unused) == 1 || (opener.unused == 3 && self.unused >= 3);
            let (size, name) = if is_single { (1, "em") } else { (2, "strong") };
            opener.unused -= size;
            let (start, end) = (opener.first_token + opener.unused, self.first_token + self.length - self.unused);
            tokens[start + size - 1] = Token::Text(0..0);
            tokens[end + size - 1] = Token::Text(0..0);
            tokens[start] = Token::open(name, Attributes::default());
            tokens[end] = Token::Close(name);
            self.unused -= size;
            let is_spent = opener.unused == 0;
            waiting.truncate(index + usize::from(!is_spent));
        }
        if self.opens && self.unused > 0 {
            waiting.push(Self { first_token: self.first_token + self.length - self.unused, ..self });
        }
    }

    /// A run inside a word closes only one of its own length, so that `*a**b**c*` nests.
    fn fits(self, opener: &Self) -> bool {
        let is_odd_pair = self.length + opener.length == 3;
        opener.mark == self.mark && !(is_odd_pair && (self.opens || opener.closes))
    }
}
