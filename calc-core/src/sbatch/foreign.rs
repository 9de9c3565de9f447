//! Directives for PBS and LSF, which sbatch obeys wherever they stand, and over its own.

use super::directive::{self, lines};
use super::submitted::MOST_FAULTS;
use super::{Fault, Given, Problem, Submitted};
use crate::units::digits;

type Translation = Vec<(&'static str, String)>;

pub(super) fn read(script: &str, submitted: &mut Submitted) {
    let foreign = lines(script)
        .filter_map(|line| ["#PBS", "#BSUB"].into_iter().find_map(|prefix| Some((line, prefix, line.after(prefix)?))));
    for (line, prefix, rest) in foreign.take(MOST_FAULTS) {
        let words = directive::words(rest, &mut submitted.faults);
        let mut words = words.iter().map(|word| word.text.as_str());
        let mut translations = Vec::new();
        while let Some(option) = words.next() {
            translations.push(translate(prefix, option, &mut words));
        }
        let is_read = translations.iter().all(Option::is_some);
        let is_understood =
            !translations.is_empty() && translations.iter().flatten().all(|options| !options.is_empty());
        let mut fault = Fault::warning(Problem::ForeignDirective { prefix, is_read }, &line.place());
        let mut directive = String::from("#SBATCH");
        for (name, value) in translations.into_iter().flatten().flatten() {
            let lead = format!("--{name}=");
            let given = Given {
                program: super::Program::Sbatch,
                has_escaped_space: false,
                name,
                value: Some(value),
                place: line.place(),
                is_placeholder: false,
                lead,
            };
            directive.extend([" ", &given.with_value(given.text())]);
            submitted.options.push(given);
        }
        if !is_read {
            submitted.request.unmodelled.push(super::finding::cut(line.text, 80));
        } else if is_understood {
            fault = fault.rewrite(&directive);
        }
        submitted.faults.push(fault);
    }
}

/// Empty for an option that asks for no resource.
fn translate<'a>(prefix: &str, word: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Option<Translation> {
    if (prefix, word) == ("#PBS", "-V") {
        return Some(Vec::new());
    }
    let (option, joined) = word.split_at_checked(2)?;
    let value = if joined.is_empty() { rest.next()? } else { joined };
    let name = match (prefix, option) {
        ("#PBS", "-j" | "-k" | "-m" | "-r" | "-S" | "-v") => return Some(Vec::new()),
        ("#PBS", "-l") => {
            return value.split(',').try_fold(Vec::new(), |all, item| Some([all, resource(item)?].concat()));
        }
        ("#BSUB", "-W") => {
            let time = if value.contains(':') { format!("{value}:00") } else { value.into() };
            return Some(vec![("time", time)]);
        }
        ("#PBS", "-N") | ("#BSUB", "-J") => "job-name",
        ("#PBS", "-A") => "account",
        ("#PBS", "-J" | "-t") => "array",
        ("#PBS", "-M") => "mail-user",
        (_, "-q") => "partition",
        (_, "-o") => "output",
        (_, "-e") => "error",
        _ => return None,
    };
    Some(vec![(name, value.into())])
}

fn resource(item: &str) -> Option<Translation> {
    match item.split_once('=')? {
        ("walltime", time) => Some(vec![("time", time.into())]),
        ("mem", amount) => Some(vec![("mem", amount.into())]),
        ("nodes", shape) => {
            let (nodes, each) = shape.split_once(":ppn=").unwrap_or((shape, "1"));
            let tasks = digits(nodes)?.checked_mul(digits(each)?)?;
            Some(vec![("nodes", nodes.into()), ("ntasks", tasks.to_string())])
        }
        _ => None,
    }
}
