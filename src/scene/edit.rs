//! Changing one key of a TOML document while its comments and order stay as they are.
//!
//! Keys are written as for `--set`: names and indices joined by dots.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

/// Deeper than any key of a scene.
const MAX_DEPTH: usize = 16;

/// Sets `key`, making the tables on the way to it. An index one past a list's end adds to the list.
pub(crate) fn set(document: &mut DocumentMut, key: &str, value: Value) -> Result<(), String> {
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
        item = child(item, part, blank).map_err(|cause| format!("`{parent}` {cause}"))?;
    }
    replace(item, value);
    Ok(())
}

/// The elements of a list, whether it is written `[[like.this]]` or `like = [{ this }]`.
pub(crate) fn elements(list: &Item) -> Vec<&Item> {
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
        (Item::Value(old), mut new) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (_, new) => *item = Item::Value(new),
    }
}
