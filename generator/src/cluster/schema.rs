//! The cluster file's JSON Schema, for editors.

use clusterbook_core::Cluster;
use clusterbook_core::model::{Extras, SCHEMA};
use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

/// Where a site keeps the schema.
pub const SCHEMA_FILE: &str = "cluster.schema.json";

/// Describes the file as authors write it, which differs from the JSON that a site publishes.
pub fn schema() -> String {
    // Draft 7 is the newest that the TOML language servers all read.
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(drop_empty_default));
    let mut schema = settings.clone().into_generator().into_root_schema_for::<Cluster>().to_value();
    super::extras::add_to_schema(
        &mut schema,
        settings.into_generator().into_root_schema_for::<Extras>().to_value(),
        "definitions",
    );
    schema["properties"][super::rules::KEY] = super::rules::schema();
    schema["properties"]["schema"]["default"] = SCHEMA.into();
    schema["properties"]["overrides"] = json!({
        "description": "Values that win over the rest of the file, and that a new import keeps.",
        "type": "object",
        "properties": keys_of_root(&schema),
        "additionalProperties": false,
    });
    schema["required"] = json!(["schema"]);
    format!("{schema:#}")
}

fn keys_of_root(schema: &Value) -> Value {
    let keys = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    keys.map(|key| (key.clone(), json!({ "$ref": format!("#/properties/{key}") }))).collect()
}

/// Editors insert a key's default, and TOML has no null to write an empty one with.
fn drop_empty_default(schema: &mut Schema) {
    if schema.get("default").is_some_and(|default| default.is_null() || default.is_object()) {
        schema.remove("default");
    }
}

/// The JSON Schema of the published `cluster.json`.
pub fn published_schema() -> serde_json::Value {
    let mut schema = schemars::schema_for!(Cluster).to_value();
    super::extras::add_to_schema(&mut schema, schemars::schema_for!(Extras).to_value(), "$defs");
    let mut inlined = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
    schema["properties"][super::rules::KEY] = inlined.subschema_for::<Vec<super::rules::words::Described>>().to_value();
    schema
}
