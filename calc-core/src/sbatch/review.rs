//! A job script gone through line by line, and corrected where what was meant is clear.

use super::directive::lines;
use super::{Edit, Finding, Origin, Reading, assess, meaning, read};
use crate::fit::{self, Choice, Suggestion};
use crate::job::{Answer, Verdict};
use crate::model::Cluster;

/// One fault can hide another: an en dash, then the mistyped name after it, then an unknown partition.
const MOST_ROUNDS: usize = 6;

#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    /// False for text with neither an interpreter nor a directive.
    pub is_script: bool,
    /// For the script as it is.
    pub answer: Answer,
    /// In the script's order, and then those that have no place in it.
    pub findings: Vec<Finding>,
    /// The directives, and any other line with a finding.
    pub lines: Vec<Line>,
    pub corrected: Option<Corrected>,
    /// The queues that would take the job, best first, if it does not fit even when corrected.
    pub alternatives: Vec<Choice>,
    /// The smallest changes that make the job fit, if no queue takes it.
    pub suggestions: Vec<Suggestion>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// What Slurm takes the line to ask for.
    pub meaning: Option<String>,
    /// Indices into the review's findings.
    pub findings: Vec<usize>,
}

/// The script with every clear fault mended. What it asks for is never cut down to fit.
#[derive(Debug, Clone, PartialEq)]
pub struct Corrected {
    pub script: String,
    pub answer: Answer,
}

/// Reviews a script submitted with `args`. `role` is a key of the cluster's roles.
pub fn review(cluster: &Cluster, script: &str, args: &[impl AsRef<str>], role: Option<&str>) -> Review {
    let examine = |script: &str| {
        let reading = read(Some(script), args);
        let (answer, mut findings) = assess(cluster, &reading, None);
        assess::add_directives(cluster, script, &reading, &mut findings);
        (reading, answer, findings)
    };
    let (mut reading, answer, findings) = examine(script);
    let findings = in_order(findings);
    let is_script = script.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').starts_with("#!")
        || script.contains("#SBATCH")
        || script.contains("#PBS ");
    let lines = annotate(script, &reading, &findings);

    let mut corrected: Option<Corrected> = None;
    let mut next = mend(script, &findings).filter(|_| is_script);
    for _ in 0..MOST_ROUNDS {
        let Some(script) = next else { break };
        let (new_reading, answer, findings) = examine(&script);
        (reading, next) = (new_reading, mend(&script, &findings));
        corrected = Some(Corrected { script, answer });
    }

    let mut review =
        Review { is_script, answer, findings, lines, corrected, alternatives: Vec::new(), suggestions: Vec::new() };
    let verdict = review.corrected.as_ref().map_or(&review.answer, |corrected| &corrected.answer).verdict;
    if verdict != Verdict::Fits && !reading.is_refused() {
        let fit = fit::fit(cluster, &reading.request, role);
        review.alternatives = fit.options.into_iter().filter(Choice::usable).collect();
        review.suggestions = fit.suggestions;
    }
    review
}

fn start_in_script(finding: &Finding) -> Option<usize> {
    finding.place.as_ref().filter(|place| place.origin == Origin::Script).map(|place| place.span.start)
}

/// Sorts by insertion: findings are few, and the library's stable sort is large in the wasm.
fn in_order(findings: Vec<Finding>) -> Vec<Finding> {
    let key = |finding: &Finding| start_in_script(finding).unwrap_or(usize::MAX);
    let mut sorted: Vec<Finding> = Vec::new();
    for finding in findings {
        sorted.insert(sorted.partition_point(|other| key(other) <= key(&finding)), finding);
    }
    sorted
}

fn annotate(script: &str, reading: &Reading, findings: &[Finding]) -> Vec<Line> {
    let mut starts = findings.iter().filter_map(start_in_script).enumerate().peekable();
    let mut options = reading.options.iter().filter(|given| given.place.origin == Origin::Script).peekable();
    let mut annotated = Vec::new();
    for (index, line) in lines(script).enumerate() {
        let here = std::iter::from_fn(|| starts.next_if(|(_, start)| *start <= line.end())).map(|(index, _)| index);
        let here: Vec<usize> = here.collect();
        let given = std::iter::from_fn(|| options.next_if(|given| given.place.span.start <= line.end()));
        let meanings: Vec<String> = given.filter_map(|given| meaning::of(given, reading)).collect();
        if line.directive().is_some() || !here.is_empty() {
            let meaning = (!meanings.is_empty()).then(|| meanings.join("; "));
            annotated.push(Line {
                number: index + 1,
                text: super::finding::cut(line.text, 400),
                meaning,
                findings: here,
            });
        }
    }
    annotated
}

/// Makes the edits of each finding, unless they touch those of an earlier one.
fn mend(script: &str, findings: &[Finding]) -> Option<String> {
    // Line breaks come first and alone, because any other edit may border on one.
    if findings.iter().any(|finding| finding.reason.code == "dos-line-breaks") {
        return Some(lines(script).flat_map(|line| [line.text, "\n"]).collect());
    }
    let mut edits: Vec<&Edit> = Vec::new();
    let in_script = |finding: &&Finding| finding.place.is_none() || start_in_script(finding).is_some();
    for finding in findings.iter().filter(in_script) {
        let position = |edits: &[&Edit], edit: &Edit| edits.partition_point(|other| other.span.end <= edit.span.start);
        let is_clear =
            |edit: &Edit| edits.get(position(&edits, edit)).is_none_or(|next| edit.span.end <= next.span.start);
        if finding.edits.iter().all(is_clear) {
            finding.edits.iter().for_each(|edit| edits.insert(position(&edits, edit), edit));
        }
    }
    let (mut mended, mut done) = (String::new(), 0);
    for edit in edits {
        mended.extend([script.get(done..edit.span.start)?, &edit.text]);
        done = edit.span.end;
    }
    mended.push_str(script.get(done..)?);
    // Taking out an option may leave a directive with none.
    (mended != script).then(|| mended.split_inclusive('\n').filter(|line| line.trim_end() != "#SBATCH").collect())
}
