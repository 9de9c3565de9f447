//! Finds Slurm's reasons and errors in pasted text, with what the text says of each job.

use super::{Cause, Job, Outlook, codes, errors, states};
use crate::model::Cluster;
use crate::sacct;
use crate::units::Duration;

/// More rows than anyone reads, and few enough to explain at each keystroke.
const MOST_LINES: usize = 20_000;

type Found<'a> = (Cause<'a>, Job<'a>);

pub(super) fn causes<'a>(cluster: &'a Cluster, text: &'a str) -> Vec<Found<'a>> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains("Reason=") {
        // `ArrayJobId=` and `HetJobId=` do not begin a job.
        let starts =
            text.match_indices("JobId=").map(|(at, _)| at).filter(|at| !text[..*at].ends_with(char::is_alphabetic));
        let cuts: Vec<usize> = std::iter::once(0).chain(starts).chain([text.len()]).collect();
        let blocks = cuts.windows(2).map(|pair| &text[pair[0]..pair[1]]);
        return blocks.take(MOST_LINES).filter_map(|block| shown_job(cluster, block)).collect();
    }
    let (mut found, mut titles) = (Vec::new(), Vec::new());
    for line in sacct::lines(text).map(str::trim).filter(|line| !line.is_empty()).take(MOST_LINES) {
        let words: Vec<&str> = match line.contains('|') {
            true => line.split('|').map(str::trim).map(|cell| cell.split(" by ").next().unwrap_or(cell)).collect(),
            false => line.split_whitespace().collect(),
        };
        if words.iter().any(|word| word.eq_ignore_ascii_case("JOBID")) {
            titles = words;
        } else if let Some(message) = errors::message(line) {
            found.extend(error(cluster, message));
        } else {
            found.extend(row(cluster, line, &words, &titles));
        }
    }
    // sbatch follows the particular cause with a general one.
    let is_general = |(cause, _): &Found| matches!(cause, Cause::Refusal(refusal) if refusal.is_general);
    if found.iter().any(|each| each.1.is_refused && !is_general(each)) {
        found.retain(|each| !is_general(each));
    }
    found
}

/// One job of `scontrol show job`.
fn shown_job<'a>(cluster: &Cluster, block: &'a str) -> Option<Found<'a>> {
    let value = |key: &str| block.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
    let job = Job {
        id: value("JobId"),
        partition: value("Partition"),
        qos: value("QOS"),
        account: value("Account"),
        time: value("TimeLimit").and_then(Duration::from_slurm),
        amounts: value("ReqTRES").or(value("TRES")).and_then(|tres| sacct::amounts(tres).ok()),
        // Before 26.05, scontrol has no `Exclusive=`.
        is_exclusive: value("Exclusive").map_or(value("OverSubscribe") == Some("NO"), |how| how == "NODE"),
        ..Job::default()
    };
    let said = value("Reason")?;
    let cause = reason(cluster, said).unwrap_or(Cause::OtherReason(said));
    Some((unless_started(Some(cause), value("JobState").filter(|state| !is_pending(state)))?, job))
}

/// A job that has started or was cancelled may keep the reason for which it last waited.
fn unless_started<'a>(cause: Option<Cause<'a>>, started: Option<&'a str>) -> Option<Cause<'a>> {
    let tells_the_end = matches!(cause, Some(Cause::State(state)) if state.entry.outlook == Outlook::NotWaiting);
    started.filter(|_| !tells_the_end).map(Cause::NotPending).or(cause)
}

fn error<'a>(cluster: &Cluster, message: &'a str) -> Option<Found<'a>> {
    let limit = codes::named(cluster, message).filter(|cause| matches!(cause, Cause::Limit(..)));
    let cause = limit.or_else(|| errors::find(message).map(Cause::Refusal));
    let cause = cause.or_else(|| states::worded(message).map(Cause::State));
    let cause = cause.or((!errors::is_filler(message)).then_some(Cause::OtherError(message)))?;
    Some((cause, Job { is_refused: true, said: Some(message), ..Job::default() }))
}

fn is_pending(state: &str) -> bool {
    ["PD", "PENDING", "RH", "REQUEUE_HOLD", "RD", "RESV_DEL_HOLD", "SE", "SPECIAL_EXIT"].contains(&state)
}

/// A row of squeue or sacct in any format, or a reason or an error by itself.
fn row<'a>(cluster: &'a Cluster, line: &'a str, words: &[&'a str], titles: &[&str]) -> Option<Found<'a>> {
    let Some(id) = words.first().filter(|word| word.starts_with(|c: char| c.is_ascii_digit())) else {
        // `Resources` and `Priority` are ordinary words too.
        let is_code = |word: &&&str| word.chars().filter(char::is_ascii_uppercase).count() > 1 || word.len() > 14;
        let in_prose = || words.iter().filter(is_code).find_map(|word| reason(cluster, word));
        let last = || words.last().filter(|word| word.starts_with('(')).and_then(|word| reason(cluster, word));
        return match reason(cluster, line).or_else(in_prose).or_else(last) {
            Some(cause) => Some((cause, Job::default())),
            None => errors::find(line).and_then(|_| error(cluster, line)),
        };
    };
    let column = |title: &str| titles.iter().position(|it| it.eq_ignore_ascii_case(title)).and_then(|at| words.get(at));
    let partition = if titles.is_empty() { words.get(1) } else { column("PARTITION") };
    let state = words.iter().position(|word| is_pending(word));
    let job = Job {
        id: Some(id),
        partition: partition.and_then(|name| partition_named(cluster, name)),
        // In the command that a guide gives, the QoS stands just before the state.
        qos: column("QOS")
            .or(words.get(2).filter(|_| state == Some(3)))
            .copied()
            .filter(|it| cluster.qos.get(it).is_some()),
        ..Job::default()
    };
    let started = words.iter().rev().find_map(|word| started(word)).filter(|_| state.is_none());
    // A job's name comes before its state, and may look like a reason.
    let after = &words[state.map_or(1, |at| at + 1)..];
    let bracketed = after.iter().find(|word| word.starts_with('(') && **word != "(null)");
    let bracketed = bracketed.and_then(|word| line.rfind(word).map(|at| &line[at..]));
    let cause = states::worded(&after.join(" ")).map(Cause::State);
    let cause = cause.or_else(|| after.iter().rev().find_map(|word| reason(cluster, word)));
    Some((unless_started(cause.or(bracketed.map(Cause::OtherReason)), started)?, job))
}

/// squeue cuts a partition's name short, to nine letters by default.
fn partition_named<'a>(cluster: &'a Cluster, shown: &'a str) -> Option<&'a str> {
    let mut longer = cluster.partitions.names().into_iter().filter(|name| shown.len() >= 9 && name.starts_with(shown));
    cluster.partition(shown).map(|_| shown).or_else(|| longer.next().filter(|_| longer.next().is_none()))
}

/// The long name of a state in which a job no longer waits.
fn started(word: &str) -> Option<&'static str> {
    const STATES: [(&str, &str); 11] = [
        ("R", "RUNNING"),
        ("CF", "CONFIGURING"),
        ("S", "SUSPENDED"),
        ("CG", "COMPLETING"),
        ("CD", "COMPLETED"),
        ("CA", "CANCELLED"),
        ("F", "FAILED"),
        ("TO", "TIMEOUT"),
        ("NF", "NODE_FAIL"),
        ("PR", "PREEMPTED"),
        ("OOM", "OUT_OF_MEMORY"),
    ];
    STATES.iter().find(|(short, long)| [*short, *long].contains(&word.trim_end_matches('+'))).map(|(_, long)| *long)
}

/// A code, with what squeue and scontrol put around it: `(Priority)`, `ReqNodeNotAvail,_Reserved_for_maintenance`.
fn reason(cluster: &Cluster, text: &str) -> Option<Cause<'static>> {
    let bare = text.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let code = bare.split([',', ':']).next().unwrap_or(bare);
    states::worded(bare)
        .map(Cause::State)
        .or_else(|| codes::named(cluster, code))
        .or_else(|| codes::beginning(cluster, code))
}
