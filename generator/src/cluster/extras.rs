//! Parts and joins the two halves of a [`System`], which a cluster file has side by side.

use std::sync::LazyLock;

use clusterbook_core::model::{Extras, NodeExtras, NodeGroup, Partition, PartitionExtras, Qos, QosExtras};
use clusterbook_core::model::{Scheduler, SchedulerExtras};
use clusterbook_core::text::nearest;
use clusterbook_core::{Cluster, System};
use serde_json::{Value, json};

use crate::diagnostic::Diagnostic;
use crate::toml_file::TomlFile;

/// The keys of one kind of table: the released ones, and the extras.
struct Keys([Vec<String>; 2]);

impl Keys {
    fn of(released: Value, extra: Value) -> Self {
        Self(
            [released, extra]
                .map(|table| table.as_object().into_iter().flat_map(|table| table.keys().cloned()).collect()),
        )
    }

    /// A mistyped key goes with the one that it is nearest to, so that the hint can name that.
    fn is_extra(&self, key: &str) -> bool {
        let [released, extra] = &self.0;
        let all = || released.iter().chain(extra).map(String::as_str).collect::<Vec<_>>();
        let holds = |keys: &[String], key: &str| keys.iter().any(|known| known == key);
        !holds(released, key) && (holds(extra, key) || nearest(key, &all()).is_some_and(|meant| holds(extra, meant)))
    }
}

/// Each table that has extras, with `*` for any name.
type Tables = [(&'static [&'static str], Keys); 5];

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    [
        (&[], Keys::of(json!(Cluster::default()), json!(Extras::default()))),
        (&["scheduler"], Keys::of(json!(Scheduler::default()), json!(SchedulerExtras::default()))),
        (&["nodes", "*"], Keys::of(json!(NodeGroup::default()), json!(NodeExtras::default()))),
        (&["partitions", "*"], Keys::of(json!(Partition::default()), json!(PartitionExtras::default()))),
        (&["qos", "*"], Keys::of(json!(Qos::default()), json!(QosExtras::default()))),
    ]
});

fn is_extra(path: &[&str], key: &str) -> bool {
    let is_at = |pattern: &[&str]| {
        pattern.len() == path.len() && pattern.iter().zip(path).all(|(want, step)| *want == "*" || want == step)
    };
    TABLES.iter().any(|(pattern, keys)| is_at(pattern) && keys.is_extra(key))
}

/// Reads both halves, and reports every wrong key and value.
pub fn read(file: &TomlFile, diagnostics: &mut Vec<Diagnostic>) -> Option<System> {
    let mut released = file.clone();
    let mut extras = released.split_off_within(&is_extra);
    // An import leaves the rules alone, and `load` reads them.
    extras.split_off(|key| key == super::rules::KEY);
    let (cluster, extras) = (released.deserialize(diagnostics), extras.deserialize(diagnostics));
    Some(System::new(cluster?, extras.unwrap_or_default()))
}

/// The cluster with its extras in their places, and a default for each that it lacks.
pub fn to_json(system: &System) -> Value {
    let mut json = json!(system.cluster);
    let blanks = [
        ("nodes", json!(NodeExtras::default())),
        ("partitions", json!(PartitionExtras::default())),
        ("qos", json!(QosExtras::default())),
    ];
    let mut extras = json!(system.extras);
    for (table, blank) in blanks {
        for (name, entry) in json[table].as_object_mut().into_iter().flatten() {
            join(entry, extras[table].get(name).unwrap_or(&blank).clone());
        }
    }
    join(&mut json["scheduler"], extras["scheduler"].take());
    json[super::rules::KEY] = json!(super::rules::words::described(system));
    json["verified"] = extras["verified"].take();
    json["not_checked"] = extras["not_checked"].take();
    json
}

/// Reads what [`to_json`] writes, or any part of it.
pub fn from_json(mut json: Value) -> Option<System> {
    fn split(table: &mut Value, path: &[&str]) -> Value {
        let mut moved = serde_json::Map::new();
        let Value::Object(table) = table else { return moved.into() };
        for (key, mut value) in std::mem::take(table) {
            if is_extra(path, &key) {
                moved.insert(key, value);
                continue;
            }
            let inner = split(&mut value, &[path, &[&key]].concat());
            moved.extend((inner != json!({})).then(|| (key.clone(), inner)));
            table.insert(key, value);
        }
        moved.into()
    }
    let extras = split(&mut json, &[]);
    Some(System::new(serde_json::from_value(json).ok()?, serde_json::from_value(extras).ok()?))
}

fn join(table: &mut Value, more: Value) {
    if let (Value::Object(table), Value::Object(more)) = (table, more) {
        table.extend(more);
    }
}

/// Adds the extras to the JSON Schema of the released half. `types` is the key under which both define their types.
pub fn add_to_schema(schema: &mut Value, mut extras: Value, types: &str) {
    for (released, extra) in [
        ("Scheduler", "SchedulerExtras"),
        ("NodeGroup", "NodeExtras"),
        ("Partition", "PartitionExtras"),
        ("Qos", "QosExtras"),
    ] {
        let own = extras[types].as_object_mut().and_then(|all| all.shift_remove(extra));
        join(&mut schema[types][released]["properties"], own.unwrap_or_default()["properties"].take());
    }
    join(&mut schema[types], extras[types].take());
    schema["properties"]["verified"] = extras["properties"]["verified"].take();
    schema["properties"]["not_checked"] = extras["properties"]["not_checked"].take();
}
