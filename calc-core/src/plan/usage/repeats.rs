//! Rows that describe one run of a job twice.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::sacct::{Column, Record};

/// Outputs that overlap repeat a run; a requeued job has several runs, which all count. Gives the number dropped.
pub(super) fn drop_repeats(records: &mut Vec<Record>) -> u64 {
    let mut seen: HashMap<_, usize> = HashMap::with_capacity(records.len());
    let mut kept: Vec<Record> = Vec::with_capacity(records.len());
    let all = records.len();
    for record in records.drain(..) {
        let start = record.get(Column::Start);
        let likeness = start.is_none().then(|| (record.elapsed.seconds(), record.get(Column::State)));
        match seen.entry((record.get(Column::Id), start, likeness)) {
            Entry::Occupied(earlier) if kept[*earlier.get()].elapsed <= record.elapsed => kept[*earlier.get()] = record,
            Entry::Occupied(_) => {}
            Entry::Vacant(place) => {
                place.insert(kept.len());
                kept.push(record);
            }
        }
    }
    *records = kept;
    (all - records.len()) as u64
}
