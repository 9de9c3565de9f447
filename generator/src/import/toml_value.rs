//! A JSON value as a cluster file writes it.

use serde_json::Value as Json;
use toml_edit::{Array, InlineTable, Value};

/// A value as a cluster file spells it. With `spread`, a list of tables has one on each line.
pub fn inline(value: &Json, spread: bool) -> Value {
    match value {
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Value::from),
        Json::Array(items) => {
            let mut array: Array = items.iter().map(|item| inline(item, false)).collect();
            if spread && items.len() > 1 && items[0].is_object() {
                array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
                array.set_trailing_comma(true);
                array.set_trailing("\n");
            }
            array.into()
        }
        Json::Object(entries) => {
            let stated = entries.iter().filter(|(_, value)| !value.is_null() && **value != false);
            stated.map(|(key, value)| (key, inline(value, false))).collect::<InlineTable>().into()
        }
        text => text.as_str().unwrap_or_default().into(),
    }
}
