//! A scene's keys alone, for a pack: its comments are the user's own notes, and may hold paths.

use std::fmt;

use toml_edit::{DocumentMut, Item, Table, Value};

use super::{Source, edit};
use crate::diagnostic::Result;
use crate::pack::cannot_pack;

pub struct BareScene(DocumentMut);

impl BareScene {
    /// With the command line's overrides.
    pub fn of(source: &Source) -> Result<Self> {
        source.document().map(Self)
    }

    pub fn set(&mut self, key: &str, value: impl Into<serde_json::Value>) -> Result<()> {
        edit::set_json(&mut self.0, key, &value.into()).map_err(cannot_pack)
    }

    pub fn remove(&mut self, key: &str) {
        edit::remove(&mut self.0, key);
    }
}

/// It is built afresh from names and values, since a comment can hang on any part of a document.
impl fmt::Display for BareScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        DocumentMut::from(table(self.0.as_table())).fmt(f)
    }
}

fn table(table: &Table) -> Table {
    let mut bare = Table::new();
    for (name, item) in table {
        bare[name] = match item {
            Item::None => continue,
            Item::Value(it) => Item::Value(value(it)),
            Item::Table(it) => Item::Table(self::table(it)),
            Item::ArrayOfTables(list) => {
                Item::ArrayOfTables(list.iter().map(self::table).collect())
            }
        };
    }
    bare.set_implicit(table.is_implicit() && !table.is_empty());
    bare
}

fn value(value: &Value) -> Value {
    match value {
        Value::Array(list) => list.iter().map(self::value).collect(),
        Value::InlineTable(keys) => keys.iter().map(|(name, it)| (name, self::value(it))).collect(),
        single => {
            let mut single = single.clone();
            single.decor_mut().clear();
            single
        }
    }
}
