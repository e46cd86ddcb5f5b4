//! The JSON Schema of `roomgate.toml`, for editors.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::{CheckSettings, Rules};

/// Describes the file as users write it, where a rule need only give the fields that it changes.
pub fn json_schema() -> String {
    // Draft 7 is the newest that TOML editors read.
    let mut generator = SchemaSettings::draft07().with_transform(RecursiveTransform(as_toml)).into_generator();
    let check = generator.subschema_for::<CheckSettings>();
    let mut schema = generator.into_root_schema_for::<Rules>().to_value();
    schema["title"] = json!("roomgate.toml");
    schema["description"] = json!("A project's rules, laid over roomgate's built-in ones.");
    schema["properties"]["check"] = check.to_value();
    let definitions = schema["definitions"].as_object_mut().into_iter().flatten();
    for (_, rule) in definitions.filter(|(name, _)| name.ends_with("Rule") || *name == "Allowance") {
        rule["properties"]["enabled"] = json!({"type": "boolean", "description": "`false` switches the rule off."});
        rule.as_object_mut().map(|rule| rule.remove("required"));
    }
    schema.sort_all_objects();
    format!("{schema:#}\n")
}

/// TOML has no null, and a key that is left out takes the built-in value, not its type's default.
fn as_toml(schema: &mut schemars::Schema) {
    schema.remove("default");
    schema.remove("format");
    for (key, null) in [("type", json!("null")), ("anyOf", json!({"type": "null"}))] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| *choice != null);
        }
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only] = types.as_slice()
    {
        schema.insert("type".into(), only.clone());
    }
}
