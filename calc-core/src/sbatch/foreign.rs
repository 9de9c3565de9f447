//! Directives for PBS and LSF, which sbatch obeys wherever they stand, and over its own.

use super::directive::{self, lines};
use super::getopt::MOST_FINDINGS;
use super::{Finding, Given, Reading};
use crate::units::digits;

type Translation = Vec<(&'static str, String)>;

pub(super) fn read(script: &str, reading: &mut Reading) {
    let foreign = lines(script).filter_map(|line| Some((line, line.after("#PBS").or_else(|| line.after("#BSUB"))?)));
    for (line, rest) in foreign.take(MOST_FINDINGS) {
        let prefix = &line.text[..rest.start - line.start];
        let words = directive::words(rest, &mut reading.findings);
        let translations = words.chunks(2).map(|pair| translate(prefix, &pair[0].text, &pair.get(1)?.text));
        let translations: Vec<_> = translations.collect();
        let message = format!("sbatch obeys `{prefix}` lines too, over any `#SBATCH` line");
        let mut finding = Finding::warning("foreign-directive", message, &line.place());
        let is_understood = !words.is_empty() && translations.iter().all(Option::is_some);
        let mut directive = String::from("#SBATCH");
        for (name, value) in translations.into_iter().flatten().flatten() {
            let lead = format!("--{name}=");
            let given = Given { name, value: Some(value), place: line.place(), is_placeholder: false, lead };
            directive.extend([" ", &given.with_value(given.text())]);
            reading.options.push(given);
        }
        if is_understood {
            finding = finding.rewrite(&directive);
        } else {
            finding = finding.fix("write it as an `#SBATCH` directive, or add `#SBATCH --ignore-pbs`");
            reading.request.unmodelled.push(super::finding::cut(line.text, 80));
        }
        reading.findings.push(finding);
    }
}

fn translate(prefix: &str, option: &str, value: &str) -> Option<Translation> {
    let name = match (prefix, option) {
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
