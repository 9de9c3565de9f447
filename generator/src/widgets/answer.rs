//! A calculator's answer as a sentence in the page.

use clusterbook_wasm::{Inputs, calculators};
use tera::{Kwargs, TeraResult};

use super::first_answer::on_two_days;
use super::inputs::check_inputs;
use crate::guide::{fault, pick};
use crate::site::{Output, Scope};

pub fn answer(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    let cluster = page.cluster(args)?;
    let serving = calculators::all().filter(|calculator| !calculator.all_clusters && (calculator.applies)(cluster));
    let serving: Vec<_> = serving.map(|calculator| (calculator.name, calculator)).collect();
    let calculator = pick("calculator for this cluster named", args.must_get("calculator")?, &serving)?;
    let mut inputs = Inputs::default();
    for (name, value) in args.iter().map(|(name, value)| (name.to_string(), value)) {
        if !["calculator", "cluster", "expect"].contains(&name.as_str()) {
            inputs.set(&name, &value.to_string());
        }
    }
    let clusters = std::slice::from_ref(&**cluster);
    check_inputs(calculator, clusters, &inputs)?;
    let [summary, later] = on_two_days(calculator, clusters, calculator.name, &inputs).map(|screen| screen.summary);
    if summary != later {
        return Err(fault("this answer changes with the date", "give the dates as inputs, or use `calculator`"));
    }
    if let Some(expected) = args.get::<tera::Value>("expect")?.map(|value| value.to_string())
        && !says(&summary, &expected)
    {
        let message = format!("the example expects \"{expected}\", and the data gives \"{summary}\"");
        return Err(fault(message, "correct the example and the prose around it, or the cluster file"));
    }
    Ok(Output::Text(if summary.ends_with(['.', '?']) { summary } else { summary + "." }))
}

/// Whether `phrase` stands in `text` whole: "550 SU" is not in "5,550 SU".
fn says(text: &str, phrase: &str) -> bool {
    fn goes_on(mut beyond: impl Iterator<Item = char>) -> bool {
        match beyond.next() {
            Some(',' | '.') => beyond.next().is_some_and(|character| character.is_ascii_digit()),
            next => next.is_some_and(char::is_alphanumeric),
        }
    }
    text.match_indices(phrase)
        .any(|(at, _)| !goes_on(text[..at].chars().rev()) && !goes_on(text[at + phrase.len()..].chars()))
}

#[cfg(test)]
mod tests {
    use super::says;

    #[test]
    fn part_of_a_number_is_not_the_number() {
        assert!(says("Waits. 5,550 SU needed.", "5,550 SU") && says("It gets 90.", "90"));
        for part in ["550 SU", "5", "5,55", "SU need"] {
            assert!(!says("Waits. 5,550 SU needed.", part), "{part}");
        }
        assert!(!says("0.9 TB over", "9 TB"));
    }
}
