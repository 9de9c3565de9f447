//! Finds calls of sbatch, srun and salloc in shell text as pages show it: with prompts, output and placeholders.

use std::collections::BTreeMap;
use std::ops::Range;

use clusterbook_core::sbatch::Program;
use clusterbook_core::sbatch::shell::{Token, commands, logical_line, program};

use super::settings::Wrapper;

#[derive(Clone, Copy)]
pub enum Command<'a> {
    Slurm(Program),
    Wrapper(&'a Wrapper),
}

pub struct Call<'a> {
    pub command: Command<'a>,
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

/// The host in a line's prompt: `alpha1` in `[me@alpha1 ~]$ ls` or in `alpha1$ ls`.
pub fn host(line: &str) -> Option<&str> {
    let prompt = line[..prompt_length(line)].trim();
    // A name in round brackets is an environment's.
    let rest = prompt.rsplit_once('@').map(|(_, host)| host).or_else(|| prompt.rsplit(')').next())?;
    let mut names = rest.trim_start_matches(['[', ' ']).split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
    names.next().filter(|name| !name.is_empty())
}

/// Whether a line of a session gives an allocation up, or reports that it is.
pub fn ends_allocation(line: &str) -> bool {
    let typed = line[prompt_length(line)..].trim();
    typed == "exit" || typed.starts_with("scancel ") || typed.starts_with("salloc: Relinquishing")
}

fn is_program(word: &str) -> bool {
    program(word).is_some()
}

/// Every call in `text[within]`, which starts at the start of a line.
pub fn calls<'a>(text: &str, within: Range<usize>, wrappers: &'a BTreeMap<String, Wrapper>) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    let mut start = within.start;
    while start < within.end {
        let line = logical_line(&text[start..within.end]);
        if Program::ALL.iter().any(|program| line.contains(program.name()))
            || wrappers.keys().any(|name| line.contains(name))
        {
            let commands = commands(&text[..start + line.len()], start + prompt_length(line));
            calls.extend(commands.into_iter().filter_map(|words| call(words, wrappers)));
        }
        start += line.len();
    }
    calls
}

fn call(mut words: Vec<Token>, wrappers: &BTreeMap<String, Wrapper>) -> Option<Call<'_>> {
    let arguments = words.split_off(1);
    let name = words.pop()?;
    let command = program(&name.text).map(Command::Slurm).or_else(|| wrappers.get(&name.text).map(Command::Wrapper))?;
    Some(Call { command, name: name.span, arguments })
}
