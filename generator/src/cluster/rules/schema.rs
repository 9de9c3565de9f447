//! The JSON Schema of `[[rules]]` as authors write them.

use serde_json::{Map, Value, json};

use super::vocabulary::{AMOUNTS, LABELS};

pub fn schema() -> Value {
    let described = |keys: &[&str], what: &str| -> Vec<(String, Value)> {
        keys.iter().map(|key| ((*key).to_owned(), json!({ "description": what }))).collect()
    };
    let keys: Map<String, Value> = [
        described(&LABELS.map(|(key, _)| key), "A name, or a list of which one must match. `*` stands for any text."),
        described(&AMOUNTS.map(|(key, _)| key), "A comparison with what the job asks for, such as \"> 16\"."),
        described(&["given", "not_given"], "Options of which the job gives at least one, or none."),
    ]
    .concat()
    .into_iter()
    .collect();
    let table = json!({ "type": "object", "properties": keys });
    let conditions = |what: &str| json!({ "description": what, "anyOf": [table, { "type": "array", "items": table }] });
    let typed = |kind: &str, what: &str| json!({ "type": kind, "description": what });
    json!({
        "description": "The centre's own submit rules, applied in order before Slurm's checks.",
        "type": "array",
        "items": {
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "when": conditions("Conditions that must all hold. In a list, one table is enough."),
                "unless": conditions("Jobs that the rule does not apply to."),
                "otherwise": typed("boolean", "True if the rule is an `elseif` to the one before it."),
                "because": typed("string", "What answers say after \"because\", in place of the conditions."),
                "set": typed("object", "Options to replace: { --partition = \"long\" }."),
                "default": typed("object", "Options to fill in where the job does not give them."),
                "add": typed("object", "Partitions, features, generic resources or licences to add."),
                "remove": { "type": ["string", "array"], "description": "Options to drop." },
                "warn": typed("string", "A message for a job that is let through."),
                "refuse": typed("string", "The message with which the job is refused."),
                "stop": typed("boolean", "True if no later rule is tried."),
            },
        },
    })
}
