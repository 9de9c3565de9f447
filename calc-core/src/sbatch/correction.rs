//! Mends a script one fault at a time, and never so that it asks for something else.

use super::directive::lines;
use super::fault::{Fault, Problem};
use super::finding::{Origin, Place};
use super::reading;
use super::submitted::{Submitted, rivals};

/// The script with one fault mended. `None` if it has no edits, or they would override an option that is right.
pub(super) fn mend(script: &str, args: &[impl AsRef<str>], before: &Submitted, fault: &Fault) -> Option<String> {
    if fault.edits.is_empty() || fault.place.as_ref().is_some_and(|place| place.origin != Origin::Script) {
        return None;
    }
    if fault.problem == Problem::DosLineBreaks {
        return Some(lines(script).flat_map(|line| [line.text, "\n"]).collect());
    }
    // A fault's edits are in order.
    let (mut mended, mut done) = (String::new(), 0);
    for edit in &fault.edits {
        mended.extend([script.get(done..edit.span.start)?, &edit.text]);
        done = edit.span.end;
    }
    mended.push_str(script.get(done..)?);
    (mended != script && keeps_requests(before, &reading::parse(Some(&mended), args), fault)).then_some(mended)
}

fn keeps_requests(before: &Submitted, after: &Submitted, mended: &Fault) -> bool {
    let touches = |fault: &Fault, place: &Place| {
        let overlaps = |own: &Place| own.span.start <= place.span.end && place.span.start <= own.span.end;
        fault.place.as_ref().is_some_and(|own| own.origin == place.origin && overlaps(own))
    };
    let is_read = |name: &str| before.given(name).is_some();
    before.options.iter().filter(|given| before.given(given.name) == Some(given)).all(|given| {
        // An `#SBATCH` line in place of a `#PBS` line must still win.
        let is_at_fault = touches(mended, &given.place) && !matches!(mended.problem, Problem::ForeignDirective { .. });
        let has_new_rival = rivals(given.name).iter().any(|name| !is_read(name) && after.given(name).is_some());
        is_at_fault || after.given(given.name).is_some_and(|kept| kept.value == given.value) && !has_new_rival
    })
}
