//! A line on the terminal that counts pages, once a build has taken long enough to wonder about.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const FIRST_SHOWN_AFTER: Duration = Duration::from_millis(400);
const REDRAWN_AFTER: Duration = Duration::from_millis(100);

pub struct Progress {
    total: usize,
    /// `None` when standard error is no terminal.
    state: Option<Mutex<State>>,
}

struct State {
    done: usize,
    due: Instant,
    width_shown: usize,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let state = State { done: 0, due: Instant::now() + FIRST_SHOWN_AFTER, width_shown: 0 };
        Self { total, state: std::io::stderr().is_terminal().then(|| Mutex::new(state)) }
    }

    pub fn advance(&self) {
        let Some(Ok(mut state)) = self.state.as_ref().map(Mutex::lock) else { return };
        state.done += 1;
        if Instant::now() >= state.due {
            let line = format!("Rendering page {} of {}", state.done, self.total);
            let _ = write!(std::io::stderr(), "\r{line}");
            (state.due, state.width_shown) = (Instant::now() + REDRAWN_AFTER, line.len());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ok(State { width_shown: width @ 1.., .. })) = self.state.take().map(Mutex::into_inner) {
            let _ = write!(std::io::stderr(), "\r{:width$}\r", "");
        }
    }
}
