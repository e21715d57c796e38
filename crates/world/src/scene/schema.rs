//! The JSON Schema of a scene, generated from the types of its keys.

use std::sync::LazyLock;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use super::Keys;
use crate::diagnostic::{as_written, suggest};

/// Free of references and of `null`, which TOML does not have, so that it is simple to walk.
pub static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let settings = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(fit_to_toml));
    let mut schema = settings.into_generator().into_root_schema_for::<Keys>();
    schema.insert("title".into(), "eyewall scene".into());
    schema.to_value()
});

fn fit_to_toml(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    for field in ["type", "enum", "anyOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(field) {
            choices.retain(|c| !c.is_null() && c != "null" && c["type"] != "null");
        }
    }
    if let Some([only]) = schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice) {
        let only = only.as_object().cloned().unwrap_or_default();
        schema.shift_remove("anyOf");
        for (field, value) in only {
            schema.entry(field).or_insert(value);
        }
    }
    if let Some([only]) = schema.get("type").and_then(Value::as_array).map(Vec::as_slice) {
        schema.insert("type".into(), only.clone());
    }
    if schema.contains_key("properties") {
        schema.insert("additionalProperties".into(), false.into());
    }
    let format = schema.shift_remove("format").unwrap_or_default();
    if format == "uint32" {
        schema.entry("maximum").or_insert(u32::MAX.into());
    }
    match schema.get_mut("default") {
        Some(Value::Null | Value::Object(_)) => drop(schema.shift_remove("default")),
        Some(default) if format == "float" => {
            *default = default.as_f64().map(|wide| as_written(wide as f32)).into();
        }
        _ => {}
    }
}

/// The schema of a key that is written as for `--set`.
pub fn of_key(key: &str) -> &'static Value {
    find(key).unwrap_or(&Value::Null)
}

/// The same, or why there is no such key.
pub(super) fn find(key: &str) -> Result<&'static Value, String> {
    key.split('.').try_fold(&*SCHEMA, |schema, part| {
        let inner = |form: &'static Value| match part.parse::<usize>() {
            Ok(_) => form.get("items"),
            Err(_) => form["properties"].get(part),
        };
        forms(schema).into_iter().find_map(inner).ok_or_else(|| {
            let hint = match schema["properties"].as_object() {
                Some(known) => suggest(part, known.keys().map(String::as_str)),
                None => "write it as for --set, like lake.0.level".to_owned(),
            };
            format!("unknown key `{key}`; {hint}")
        })
    })
}

/// The schemas that a value may match: one for most keys, several for the likes of `scale`.
pub fn forms(schema: &Value) -> Vec<&Value> {
    match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        Some(choices) => choices.iter().flat_map(forms).collect(),
        None => vec![schema],
    }
}

/// The only words that a string may be, or none if it may be any.
pub fn words(schema: &Value) -> Vec<&str> {
    let listed = forms(schema)
        .into_iter()
        .flat_map(|form| form["enum"].as_array().into_iter().flatten().chain(form.get("const")));
    listed.filter_map(Value::as_str).collect()
}

/// What a key takes, in words: "a number from 0 to 1".
pub fn describe(schema: &Value) -> String {
    let (words, mut forms) = (words(schema), forms(schema));
    forms.retain(|form| words.is_empty() || form["type"] != "string");
    let forms = forms.into_iter().map(|form| describe_form(form, false));
    let words = (!words.is_empty()).then(|| format!("\"{}\"", words.join("\" or \"")));
    forms.chain(words).collect::<Vec<_>>().join(", or ")
}

fn describe_form(schema: &Value, plural: bool) -> String {
    let noun = |name: &str| if plural { format!("{name}s") } else { format!("a {name}") };
    let range = match (schema["minimum"].as_f64(), schema["maximum"].as_f64()) {
        (Some(least), Some(most)) => format!(" from {} to {}", number(least), number(most)),
        (Some(least), None) => format!(" from {} up", number(least)),
        (None, Some(most)) => format!(" up to {}", number(most)),
        (None, None) => String::new(),
    };
    if let Some(title) = schema["title"].as_str() {
        return noun(title);
    }
    match schema["type"].as_str().unwrap_or_default() {
        "boolean" => "true or false".to_owned(),
        "integer" => noun("whole number") + &range,
        "number" => noun("number") + &range,
        "string" => noun("string"),
        "array" => {
            let count = match (schema["minItems"].as_u64(), schema["maxItems"].as_u64()) {
                (Some(least), Some(most)) if least == most => format!("{most} "),
                (Some(least), Some(most)) => format!("{least} to {most} "),
                (Some(least), None) => format!("at least {least} "),
                (None, Some(most)) => format!("at most {most} "),
                (None, None) => String::new(),
            };
            format!("{} of {count}{}", noun("list"), describe_form(&schema["items"], true))
        }
        _ => {
            let names = schema["required"].as_array().into_iter().flatten();
            match Vec::from_iter(names.filter_map(Value::as_str)).join("` and `") {
                names if names.is_empty() || plural => noun("table"),
                names => format!("a table with `{names}`"),
            }
        }
    }
}

/// As short as it can be written in TOML.
pub fn number(value: f64) -> String {
    let (plain, scientific) = (value.to_string(), format!("{value:e}"));
    if plain.len() > scientific.len() + 2 { scientific } else { plain }
}
