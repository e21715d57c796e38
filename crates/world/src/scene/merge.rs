//! A three-way merge of scenes by key, for when a file changes on disk under unsaved edits.
//!
//! Scenes are compared as JSON, where `null` is an absent key. Where both sides changed one key,
//! the file wins: its edit is the later one.

use serde_json::Value;

use super::edit::{Change, join};

/// The changes that do to `theirs` what `ours` did to `base`.
pub(super) fn changes(base: &Value, ours: &Value, theirs: &Value) -> Vec<Change> {
    key("", [base, ours, theirs])
}

fn key(path: &str, sides @ [base, ours, theirs]: [&Value; 3]) -> Vec<Change> {
    let is_new = base.is_null() && theirs.is_null();
    if ours == base || ours == theirs {
        Vec::new()
    } else if ours.is_object() && (theirs.is_object() || is_new && names(ours).count() > 0) {
        let removed = names(base).filter(|name| ours[name].is_null());
        let within = |name: &String| key(&join(path, name), sides.map(|side| &side[name]));
        names(ours).chain(removed).flat_map(within).collect()
    } else if let [Some(base), Some(ours), Some(theirs)] = sides.map(tables) {
        list(path, base, ours, theirs)
    } else if theirs == base {
        vec![(path.to_owned(), ours.clone())]
    } else {
        Vec::new()
    }
}

fn names(table: &Value) -> impl Iterator<Item = &String> {
    table.as_object().into_iter().flat_map(|table| table.keys())
}

/// The entries of a list such as `[[lake]]`.
fn tables(value: &Value) -> Option<&[Value]> {
    match value {
        Value::Null => Some(&[]),
        Value::Array(entries) if entries.iter().all(Value::is_object) => Some(entries),
        _ => None,
    }
}

fn list(path: &str, base: &[Value], ours: &[Value], theirs: &[Value]) -> Vec<Change> {
    let (in_ours, in_theirs) = (align(base, ours), align(base, theirs));
    let (mut changes, mut removed) = (Vec::new(), Vec::new());
    for (entry, places) in base.iter().zip(in_ours.iter().zip(in_theirs)) {
        match places {
            (&Some(our), Some(their)) => {
                changes.extend(key(&join(path, their), [entry, &ours[our], &theirs[their]]));
            }
            (None, Some(their)) if theirs[their] == *entry => removed.push(their),
            _ => {}
        }
    }
    let added = (0..ours.len()).filter(|&our| !in_ours.contains(&Some(our)));
    for (their, our) in (theirs.len()..).zip(added) {
        changes.extend(key(&join(path, their), [&Value::Null, &ours[our], &Value::Null]));
    }
    // From the last, since a removal renumbers what follows it.
    removed.sort_unstable();
    changes.extend(removed.into_iter().rev().map(|their| (join(path, their), Value::Null)));
    changes
}

/// Where each entry of `before` is in `after`: at its twin, or else at the next that has none.
fn align(before: &[Value], after: &[Value]) -> Vec<Option<usize>> {
    let mut free: Vec<usize> = (0..after.len()).collect();
    let twin =
        |entry: &Value| free.iter().position(|&at| after[at] == *entry).map(|i| free.remove(i));
    let twins: Vec<_> = before.iter().map(twin).collect();
    let mut free = free.into_iter();
    twins.into_iter().map(|twin| twin.or_else(|| free.next())).collect()
}
