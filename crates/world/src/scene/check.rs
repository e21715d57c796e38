//! Checks each key of a document by walking it beside the schema, so that a new key needs no code here.

use serde_json::Value as Schema;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::edit::{elements, join};
use super::schema::{SCHEMA, describe, forms, number, words};
use crate::diagnostic::suggest;

/// What is wrong with a key.
pub(super) struct Fault {
    pub key: String,
    pub message: String,
}

pub(super) fn document(document: &DocumentMut) -> Result<(), Fault> {
    table(document.as_table(), &SCHEMA, "")
}

fn table(table: &dyn TableLike, schema: &Schema, parent: &str) -> Result<(), Fault> {
    let known = &schema["properties"];
    for (name, value) in table.iter() {
        let key = join(parent, name);
        let Some(schema) = known.get(name) else {
            let names = known.as_object().into_iter().flat_map(|known| known.keys());
            let hint = suggest(name, names.map(String::as_str));
            return Err(Fault { message: format!("unknown key `{key}`; {hint}"), key });
        };
        item(value, schema, &key)?;
    }
    let required = schema["required"].as_array().into_iter().flatten();
    match required.filter_map(Schema::as_str).find(|name| !table.contains_key(name)) {
        Some(name) => Err(Fault {
            key: parent.to_owned(),
            message: format!("`{parent}` needs the key `{name}`: {}", describe(&known[name])),
        }),
        None => Ok(()),
    }
}

pub(super) fn item(item: &Item, schema: &Schema, key: &str) -> Result<(), Fault> {
    // A track's, which is checked against the key that it is for.
    if schema["title"] == "value" {
        return Ok(());
    }
    let fault = |message| Fault { key: key.to_owned(), message };
    let wrong = |found: &str| fault(format!("`{key}` must be {}, not {found}", describe(schema)));
    // Of several kinds of table, the first that has most of its keys; of lists, one of its length.
    let misfits = |form: &&Schema| {
        let length = item.as_array().map_or(0, |list| list.len()) as f64;
        let names = item.as_table_like().into_iter().flat_map(|table| table.iter());
        names.filter(|(name, _)| form["properties"].get(name).is_none()).count()
            + usize::from(!is_within(length, &form["minItems"], &form["maxItems"]))
    };
    let fitting = forms(schema).into_iter().filter(|form| has_type(item, form));
    let Some(form) = fitting.min_by_key(misfits) else {
        return Err(match item {
            Item::Table(_) if schema["type"] == "array" && schema["items"]["type"] == "object" => {
                fault(format!("there can be several of `{key}`, so write it as [[{key}]]"))
            }
            Item::ArrayOfTables(_) if schema["type"] == "object" => {
                fault(format!("there is only one `{key}`, so write it as [{key}]"))
            }
            Item::Value(value)
                if takes_text(schema) && !value.is_array() && !item.is_table_like() =>
            {
                let text = value.clone().decorated("", "");
                let remedy = format!("put it in quotes: \"{text}\", or in a shell '\"{text}\"'");
                wrong(&format!("{}; {remedy}", found(item)))
            }
            _ => wrong(&found(item)),
        });
    };
    if let Some(keys) = item.as_table_like() {
        return table(keys, form, key);
    }
    if form["type"] == "array" {
        let elements = elements(item);
        if !is_within(elements.len() as f64, &form["minItems"], &form["maxItems"]) {
            return Err(wrong(&format!("a list of {}", elements.len())));
        }
        let mut numbered = elements.into_iter().enumerate();
        return numbered.try_for_each(|(i, one)| self::item(one, &form["items"], &join(key, i)));
    }
    if let Some(value) = item.as_float().or(item.as_integer().map(|whole| whole as f64))
        && !((value as f32).is_finite() && is_within(value, &form["minimum"], &form["maximum"]))
    {
        return Err(wrong(&found(item)));
    }
    if let Some(text) = item.as_str() {
        let words = words(schema);
        if !words.is_empty() && !words.contains(&text) {
            return Err(wrong(&found(item)));
        }
        // Colours are the only strings with a pattern.
        if form.get("pattern").is_some() {
            super::Color::try_from(text.to_owned()).map_err(fault)?;
        }
        if form["title"] == "date" {
            super::Date::try_from(text.to_owned()).map_err(fault)?;
        }
    }
    Ok(())
}

fn has_type(item: &Item, schema: &Schema) -> bool {
    match schema["type"].as_str().unwrap_or_default() {
        "boolean" => item.is_bool(),
        "integer" => item.is_integer(),
        "number" => item.is_integer() || item.is_float(),
        "string" => item.is_str(),
        "array" => item.is_array() || item.is_array_of_tables(),
        _ => item.is_table_like(),
    }
}

/// Whether any string would do.
fn takes_text(schema: &Schema) -> bool {
    let is_free = |form: &&Schema| {
        form["type"] == "string" && form.get("pattern").is_none() && form.get("title").is_none()
    };
    words(schema).is_empty() && forms(schema).iter().any(is_free)
}

fn is_within(value: f64, least: &Schema, most: &Schema) -> bool {
    least.as_f64().is_none_or(|least| value >= least)
        && most.as_f64().is_none_or(|most| value <= most)
}

/// What the user wrote, in words.
fn found(item: &Item) -> String {
    match item.as_value() {
        Some(Value::String(text)) => format!("the string {:?}", text.value()),
        Some(Value::Integer(whole)) => whole.value().to_string(),
        Some(Value::Float(value)) if !value.value().is_finite() => {
            format!("{}, which is not finite", number(*value.value()).to_lowercase())
        }
        Some(Value::Float(value)) => format!("{:?}", value.value()),
        Some(Value::Boolean(value)) => value.value().to_string(),
        _ if item.is_table_like() => "a table".to_owned(),
        _ => "a list".to_owned(),
    }
}
