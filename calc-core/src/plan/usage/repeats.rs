//! Rows that describe one run of a job twice.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::sacct::{Column, Record};

/// Outputs that overlap repeat a run; a requeued job has several runs, which all count. Gives the number dropped.
pub(super) fn drop_repeats(records: &mut Vec<Record>) -> u64 {
    let mut seen: HashMap<_, usize> = HashMap::with_capacity(records.len());
    let mut kept: Vec<Record> = Vec::with_capacity(records.len());
    let all = records.len();
    // With no Start to match on: the run in progress is a job's last, so a row after it is a later look at it.
    let mut running: HashMap<_, usize> = HashMap::new();
    for record in records.drain(..) {
        let (id, start) = (record.get(Column::Id), record.get(Column::Start));
        if let Some(&earlier) = running.get(&id).filter(|earlier| kept[**earlier].elapsed <= record.elapsed) {
            kept[earlier] = record;
            continue;
        }
        let is_running = start.is_none() && record.get(Column::State) == Some("RUNNING");
        let likeness = start.is_none().then(|| (record.elapsed.seconds(), record.get(Column::State)));
        match seen.entry((id, start, likeness)) {
            Entry::Occupied(earlier) if kept[*earlier.get()].elapsed <= record.elapsed => kept[*earlier.get()] = record,
            Entry::Occupied(_) => {}
            Entry::Vacant(place) => {
                place.insert(kept.len());
                running.extend(is_running.then_some((id, kept.len())));
                kept.push(record);
            }
        }
    }
    *records = kept;
    (all - records.len()) as u64
}
