//! Changing a TOML list by as few of its entries as will do, so that comments within it stay.
//!
//! A comment after an entry is held by the next one, as what comes before it.

use toml_edit::{Array, Value};

fn is_same(a: &Value, b: &Value) -> bool {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|it| it as f64));
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::InlineTable(a), Value::InlineTable(b)) => {
            a.len() == b.len()
                && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| is_same(a, b)))
        }
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Datetime(a), Value::Datetime(b)) => a.value() == b.value(),
        _ => number(a).is_some() && number(a) == number(b),
    }
}

/// What stands before an entry, or before the closing bracket.
fn lead(list: &Array, index: usize) -> String {
    let raw = list.get(index).map_or(Some(list.trailing()), |entry| entry.decor().prefix());
    raw.and_then(|it| it.as_str()).unwrap_or(if index == 0 { "" } else { " " }).to_owned()
}

fn set_lead(list: &mut Array, index: usize, text: String) {
    match list.get_mut(index) {
        Some(entry) => entry.decor_mut().set_prefix(text),
        None => list.set_trailing(text),
    }
}

/// Its comments and line ends, and the indentation after the last of those.
fn split(lead: &str) -> (&str, &str) {
    lead.rfind('\n').map_or(("", lead), |at| lead.split_at(at + 1))
}

fn insert(list: &mut Array, index: usize, entry: Value) {
    let (before, usual) = (lead(list, index), lead(list, index.min(list.len().saturating_sub(1))));
    let ((lines, indent), is_last) = (split(&before), index == list.len());
    let (own, next) = match (lines, is_last) {
        ("", true) => (if index == 0 { "" } else { " " }.to_owned(), before.clone()),
        ("", false) => (before.clone(), " ".to_owned()),
        _ => (format!("{lines}{}", split(&usual).1), format!("\n{indent}")),
    };
    list.insert_formatted(index, entry.decorated(own, ""));
    set_lead(list, index + 1, next);
}

fn remove(list: &mut Array, index: usize) {
    let (own, next) = (lead(list, index), lead(list, index + 1));
    list.remove(index);
    let ((own_lines, _), (lines, indent)) = (split(&own), split(&next));
    let joined = match (own_lines, lines.trim()) {
        ("", "") if index < list.len() && lines.is_empty() => own.clone(),
        ("", _) => next.clone(),
        (_, "") => format!("{own_lines}{}", if lines.is_empty() { split(&own).1 } else { indent }),
        _ => format!("{own}{}", next.trim_start_matches(' ')),
    };
    set_lead(list, index, joined);
}

pub(super) fn splice(old: &mut Array, new: Array) {
    let new = Vec::from_iter(new);
    let first = old.iter().zip(&new).take_while(|(a, b)| is_same(a, b)).count();
    let tails =
        Vec::from_iter(old.iter().skip(first)).into_iter().rev().zip(new[first..].iter().rev());
    let kept = tails.take_while(|(a, b)| is_same(a, b)).count();
    let (old_end, new_end) = (old.len() - kept, new.len() - kept);
    (new_end..old_end).rev().for_each(|index| remove(old, index));
    for (index, entry) in new.into_iter().enumerate().take(new_end).skip(first) {
        if index >= old_end {
            insert(old, index, entry);
        } else if old.get(index).is_some_and(|known| !is_same(known, &entry)) {
            old.replace(index, entry);
        }
    }
}
