//! Changing one key of a TOML document while its comments and order stay as they are.
//!
//! Keys are written as for `--set`: names and indices joined by dots.

use serde::Serialize;
use toml_edit::ser::ValueSerializer;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use crate::diagnostic::{Error, Result};

/// A key and its new value; `null` removes it.
pub type Change = (String, serde_json::Value);

/// Deeper than any key of a scene.
const MAX_DEPTH: usize = 16;

pub(super) fn join(parent: &str, name: impl std::fmt::Display) -> String {
    if parent.is_empty() { name.to_string() } else { format!("{parent}.{name}") }
}

/// `text`, which is TOML, with the changes made.
pub(super) fn apply(text: &str, changes: &[Change]) -> Result<String> {
    if changes.is_empty() {
        return Ok(text.to_owned());
    }
    let mut document = text.parse().map_err(|cause| Error::new(format!("{cause}")))?;
    for (key, value) in changes {
        if value.is_null() {
            remove(&mut document, key);
            continue;
        }
        serialized(value)
            .and_then(|mut value| {
                if key.ends_with(".at") || key.contains(".values") {
                    super::date::unquote(&mut value);
                }
                set(&mut document, key, value)
            })
            .map_err(|cause| Error::new(format!("cannot set `{key}`: {cause}")))?;
    }
    Ok(print(document, text))
}

fn serialized(value: &serde_json::Value) -> Result<Value, String> {
    value.serialize(ValueSerializer::new()).map_err(|cause| cause.to_string())
}

pub(super) fn set_json(
    document: &mut DocumentMut,
    key: &str,
    value: &serde_json::Value,
) -> Result<(), String> {
    set(document, key, serialized(value)?)
}

/// The text of a document that was made from `original`, with the same line ends.
pub(super) fn print(mut document: DocumentMut, original: &str) -> String {
    let plain = original.replace("\r\n", "\n");
    let closing = document.trailing().as_str().unwrap_or_default().replace("\r\n", "\n");
    document.set_trailing("");
    let mut text = document.to_string().replace("\r\n", "\n");

    // Comments at the end of the file stay with what they followed, above any new last tables.
    let old = plain.parse::<DocumentMut>().unwrap_or_default();
    let is_new = |(name, _): &(&str, &Item)| !old.contains_key(name);
    let added: Vec<String> = document.iter().filter(is_new).map(|(name, _)| name.into()).collect();
    document.retain(|name, _| !added.iter().any(|added| added == name));
    let kept = document.to_string().replace("\r\n", "\n");
    let at = if text.starts_with(&kept) { kept.len() } else { text.len() };
    if at < text.len() && !closing.is_empty() && !closing.ends_with('\n') {
        text.insert(at, '\n');
    }
    text.insert_str(at, &closing);
    if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

pub(super) fn remove(document: &mut DocumentMut, key: &str) {
    let (parents, name) = key.rsplit_once('.').unwrap_or(("", key));
    let parent = parents.split_terminator('.').try_fold(document.as_item_mut(), |item, part| {
        match part.parse::<usize>() {
            Ok(index) => item.get_mut(index),
            Err(_) => item.as_table_like_mut()?.get_mut(part),
        }
    });
    match (parent, name.parse::<usize>()) {
        (Some(Item::ArrayOfTables(list)), Ok(index)) if index < list.len() => {
            drop(list.remove(index))
        }
        (Some(Item::Value(Value::Array(list))), Ok(index)) if index < list.len() => {
            drop(list.remove(index))
        }
        (Some(table), _) => drop(table.as_table_like_mut().and_then(|table| table.remove(name))),
        (None, _) => {}
    }
}

/// Keys whose text is short for a table with that as its `file`.
const FILE_OR_TABLE: [&str; 3] = ["results", "rate", "level"];

/// Sets `key`, making the tables on the way to it. An index one past a list's end adds to the list.
pub fn set(document: &mut DocumentMut, key: &str, value: Value) -> Result<(), String> {
    let parts: Vec<&str> = key.split('.').collect();
    if parts.contains(&"") || parts.len() > MAX_DEPTH {
        return Err("write the key as names and numbers joined by dots, like lake.0.level".into());
    }
    let mut item = document.as_item_mut();
    for (depth, part) in parts.iter().enumerate() {
        let parent = parts[..depth].join(".");
        let blank = match parts.get(depth + 1) {
            Some(next) if next.parse::<usize>().is_ok() => ArrayOfTables::new().into(),
            Some(_) => Table::new().into(),
            None => Item::Value(InlineTable::new().into()),
        };
        let names_a_file = depth > 0 && FILE_OR_TABLE.contains(&parts[depth - 1]);
        if let Some(file) = item.as_str().filter(|_| names_a_file) {
            replace(item, InlineTable::from_iter([("file", file)]).into());
        }
        item = child(item, part, blank).map_err(|cause| format!("`{parent}` {cause}"))?;
    }
    replace(item, value);
    Ok(())
}

/// The elements of a list, whether it is written `[[like.this]]` or `like = [{ this }]`.
pub fn elements(list: &Item) -> Vec<&Item> {
    (0..).map_while(|index: usize| list.get(index)).collect()
}

/// The item called `part` within `parent`, which is made from `blank` if it is missing.
fn child<'a>(parent: &'a mut Item, part: &str, blank: Item) -> Result<&'a mut Item, String> {
    if !parent.is_array() && !parent.is_array_of_tables() {
        let table = parent.as_table_like_mut().ok_or("is a single value, with no keys in it")?;
        if !table.contains_key(part) {
            table.insert(part, blank);
        }
        return table.get_mut(part).ok_or_else(|| format!("cannot hold `{part}`"));
    }
    let index: usize = part.parse().map_err(|_| "is a list: follow it with a number, from 0")?;
    let length = elements(parent).len();
    match parent {
        Item::ArrayOfTables(tables) if index == length => tables.push(Table::new()),
        Item::Value(Value::Array(values)) if index == length => values.push(InlineTable::new()),
        _ => {}
    }
    parent.get_mut(index).ok_or_else(|| format!("has {length} entries, numbered from 0"))
}

/// Overwrites an item, keeping the comments around it and its form as a table.
fn replace(item: &mut Item, value: Value) {
    match (&mut *item, value) {
        (Item::Table(old), Value::InlineTable(new)) => {
            old.clear();
            old.extend(new.into_table());
        }
        (Item::Value(Value::Array(old)), Value::Array(new)) => super::splice::splice(old, new),
        (Item::Value(old), mut new) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (_, new) => *item = Item::Value(new),
    }
}
