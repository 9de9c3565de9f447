//! Reads from shell text all that bears on the loaded modules.

use super::outcome::Skip;
use crate::sbatch::shell::{Token, commands, logical_line};

/// Subcommands that load nothing. `ml` takes any other word for a module.
const QUERIES: &str = "av ava avai avail aliases apropos category clear config describe disable display help \
    is-avail is-loaded is-saved is-used isavail isloaded key keyword li lis list mcc ov overview path paths refresh \
    reload s save savelist search sh show sl spider tablelist test update wh whatis";
/// Parts of the names of files that set up a shell or an environment, and add no modules.
const HARMLESS_FILES: [&str; 6] = ["activate", "/etc/profile", "/etc/bashrc", "conda.sh", "lmod/init/", "odules/init/"];

pub enum Action {
    Load {
        word: Token,
        is_guarded: bool,
    },
    Unload(Token),
    Swap {
        old: Option<Token>,
        new: Token,
    },
    Purge {
        is_forced: bool,
    },
    Reset,
    /// From here on, nothing can be told.
    Lose(Skip),
    NewScript,
    /// From here on, a line may run twice, never or in another shell.
    Fork,
    EnterBranch,
    LeaveBranch,
}

/// `typed_from` gives the place in a line at which its command starts, or `None` for a line of output.
pub fn read(text: &str, typed_from: &mut dyn FnMut(&str) -> Option<usize>) -> Vec<Action> {
    let (mut actions, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let line = logical_line(&text[start..]);
        let end = start + line.len();
        if let Some(prompt) = typed_from(line) {
            structure(line[prompt..].trim_start_matches('\u{feff}').trim(), &mut actions);
            for words in commands(&text[..end], start + prompt) {
                command(&text[start..end], start, words, &mut actions);
            }
        }
        start = end;
    }
    actions
}

fn structure(line: &str, actions: &mut Vec<Action>) {
    if line.starts_with('#') {
        return actions.extend(line.starts_with("#!").then_some(Action::NewScript));
    }
    match line.split([' ', '\t', ';']).next().unwrap_or_default() {
        "if" | "case" => actions.extend([Action::Fork, Action::EnterBranch]),
        "for" | "while" | "until" | "function" => actions.push(Action::Fork),
        _ if line.starts_with('(') || ["()", "<<", "||", "] &&"].iter().any(|sign| line.contains(sign)) => {
            actions.push(Action::Fork);
        }
        _ => {}
    }
    if ["MODULEPATH=", "setenv MODULEPATH"].iter().any(|setting| line.contains(setting)) {
        actions.push(Action::Lose(Skip::ModulePath));
    }
}

/// `line` starts at `offset` in the text that the words' spans count in.
fn command(line: &str, offset: usize, mut words: Vec<Token>, actions: &mut Vec<Action>) {
    let before = line[..words[0].span.start - offset].trim_end();
    let after = &line[words[words.len() - 1].span.end - offset..];
    // The 2 of `2>&1`.
    words.pop_if(|word| after.starts_with('>') && matches!(word.text.as_str(), "1" | "2"));
    for word in words.iter_mut().filter(|word| word.text.ends_with('\r')) {
        word.text.pop();
        word.span.end -= 1;
    }
    words.retain(|word| !word.text.is_empty());
    let Some((program, arguments)) = words.split_first() else { return };
    let is_guarded = before.ends_with("if")
        || before.ends_with('!')
        || after.split_once("||").is_some_and(|(_, otherwise)| !otherwise.contains("exit"));
    match (program.text.as_str(), arguments) {
        ("fi" | "esac" | "endif", _) => actions.push(Action::LeaveBranch),
        ("source" | ".", [file, ..]) if !HARMLESS_FILES.iter().any(|part| file.text.contains(part)) => {
            actions.push(Action::Lose(Skip::Sourced));
        }
        ("ml", [first, ..]) if first.text == "=" => {}
        (name @ ("module" | "ml"), _) => module(name == "ml", arguments, is_guarded, actions),
        _ => {}
    }
}

fn module(is_ml: bool, arguments: &[Token], is_guarded: bool, actions: &mut Vec<Action>) {
    let is_option = |word: &&Token| {
        let is_short = word.text.len() == 2 && !(is_ml && word.text == "-R");
        word.text.starts_with("--") || word.text.starts_with('-') && is_short
    };
    let has = |option: &str| arguments.iter().any(|word| word.text == option);
    let words: Vec<&Token> = arguments.iter().filter(|word| !is_option(word)).collect();
    let Some((first, rest)) = words.split_first() else { return };
    // Lmod does the unloading of `ml a -b` first.
    let load = |words: &[&Token], is_guarded| {
        let unloaded = words
            .iter()
            .filter_map(|word| Some(Action::Unload(Token::new(word.text.strip_prefix('-')?, word.span.clone()))));
        let loaded = words.iter().filter(|word| !word.text.starts_with('-'));
        unloaded.chain(loaded.map(|&word| Action::Load { word: word.clone(), is_guarded })).collect::<Vec<_>>()
    };
    if has("--latest") {
        actions.push(Action::Lose(Skip::Unread("--latest".into())));
    }
    match (first.text.as_str(), rest) {
        ("load" | "add" | "lo" | "loa", _) => actions.extend(load(rest, is_guarded)),
        ("try-load" | "try-add" | "load-any", _) => actions.extend(load(rest, true)),
        ("unload" | "unlo" | "rm" | "remove" | "del" | "delete" | "erase", _) => {
            actions.extend(rest.iter().map(|&word| Action::Unload(word.clone())));
        }
        ("swap" | "switch" | "sw", [new]) => actions.push(Action::Swap { old: None, new: (*new).clone() }),
        ("swap" | "switch" | "sw", [old, new]) => {
            actions.push(Action::Swap { old: Some((*old).clone()), new: (*new).clone() });
        }
        ("swap" | "switch" | "sw", _) => actions.push(Action::Lose(Skip::Unread(first.text.clone()))),
        ("purge", _) => actions.push(Action::Purge { is_forced: has("--force") || has("-f") }),
        ("reset", _) => actions.push(Action::Reset),
        ("restore" | "r", [name]) if name.text == "system" => actions.push(Action::Reset),
        ("restore" | "r", _) => actions.push(Action::Lose(Skip::Collection)),
        ("use" | "unuse", _) => actions.push(Action::Lose(Skip::ModulePath)),
        ("source", _) => actions.push(Action::Lose(Skip::Sourced)),
        (word, _) if is_ml && !QUERIES.split(' ').any(|query| query == word) => {
            actions.extend(load(&words, is_guarded));
        }
        (word, _) if word.contains('$') => actions.push(Action::Lose(Skip::Unread(word.into()))),
        _ => {}
    }
}

/// Whether a word that names no module is a variable, a placeholder, a path, or a range of versions or a variant.
pub fn stands_for_another(word: &str) -> bool {
    const PARTS: &str = "name modulename modulefile packagename softwarename appname version ver your my some";
    const WHOLES: &str = "module mod mymodule package pkg software app application program compiler";
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let lower = word.to_ascii_lowercase();
    let is_unknown_number = |part: &str| !part.is_empty() && part.chars().all(|c| "xyz".contains(c));
    let version = lower.split_once('/').map_or("", |(_, version)| version);
    !word.chars().all(|c| c.is_ascii_alphanumeric() || "._-+/".contains(c))
        || word.starts_with(['/', '+'])
        || word.starts_with("./")
        || word.contains("..")
        || lower.split(['-', '_', '/']).any(|part| is_in(PARTS, part))
        || is_in(WHOLES, lower.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_'))
        || version.split(['.', '-']).any(is_unknown_number)
}
