//! A scene's text and the flags that override it: what an error points at.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml_edit::{Document, DocumentMut, InlineTable, Item, Value};

use super::edit;
use crate::diagnostic::{Error, Result};
use crate::inputs::Inputs;

/// Where a scene came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Text,
    File(PathBuf),
    Builtin(String),
    Heightmap(PathBuf),
    Pack(PathBuf),
}

impl Origin {
    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::Text => "scene".to_owned(),
            Self::File(path) | Self::Heightmap(path) | Self::Pack(path) => {
                path.display().to_string()
            }
            Self::Builtin(name) => name.clone(),
        }
    }

    /// What its paths are relative to.
    pub fn folder(&self) -> PathBuf {
        match self {
            Self::File(path) | Self::Heightmap(path) => {
                path.parent().map(Path::to_owned).unwrap_or_default()
            }
            Self::Pack(path) => path.clone(),
            Self::Text | Self::Builtin(_) => PathBuf::new(),
        }
    }
}

/// A key that the command line gives.
#[derive(Clone, Debug)]
pub struct Override {
    /// As the user typed it.
    flag: String,
    key: String,
    value: Value,
}

/// A scene before it is checked.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub origin: Origin,
    pub text: String,
    pub overrides: Vec<Override>,
    pub inputs: Inputs,
}

impl Source {
    /// `--set KEY=VALUE`. A value that is not TOML is a string, since shells eat quotes.
    pub fn set(&mut self, key: &str, value: &str) {
        self.overrides.push(Override {
            flag: format!("--set {key}={value}"),
            key: key.trim().to_owned(),
            value: value.trim().parse().unwrap_or_else(|_| value.into()),
        });
    }

    /// `--water LEVEL`: one more lake, seeded at the lowest point.
    pub fn flood(&mut self, level: f64) -> Result<()> {
        let lakes = self.document()?.get("lake").map_or(0, |lakes| edit::elements(lakes).len());
        self.overrides.push(Override {
            flag: format!("--water {level}"),
            key: format!("lake.{lakes}"),
            value: InlineTable::from_iter([("level", level)]).into(),
        });
        Ok(())
    }

    /// `--compare SCENE` and `--compare-without KEY`, which take the place of any `[compare]`. That
    /// scene is named from the current folder, and not from this one's.
    pub fn compare(&mut self, scene: Option<&Path>, without: &[String]) {
        let (mut table, mut flags) = (InlineTable::new(), Vec::new());
        if let Some(path) = scene {
            let [file, folder] = [path, &self.origin.folder().join(".")]
                .map(|it| std::path::absolute(it).unwrap_or(it.to_owned()));
            table.insert(
                "scene",
                (&*file.strip_prefix(folder).unwrap_or(&file).to_string_lossy()).into(),
            );
            flags.push(format!("--compare {}", path.display()));
        }
        if !without.is_empty() {
            table.insert("without", Value::from_iter(without));
            flags.extend(without.iter().map(|key| format!("--compare-without {key}")));
        }
        if !table.is_empty() {
            let (flag, key) = (flags.join(" "), "compare".to_owned());
            self.overrides.push(Override { flag, key, value: table.into() });
        }
    }

    /// Whether the command line gives this very key.
    pub fn is_overridden(&self, key: &str) -> bool {
        self.overrides.iter().any(|given| given.key == key)
    }

    /// The text's keys with the overrides applied.
    pub fn document(&self) -> Result<DocumentMut> {
        let mut document = self.text.parse().map_err(|error: toml_edit::TomlError| {
            let at = self.text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let (before, after) = self.text.split_at(at);
            let line = [before.rsplit('\n').next(), after.lines().next()];
            let hint = backslash_hint(&line.map(Option::unwrap_or_default).concat());
            let message = format!("this is not valid TOML: {}{hint}", error.message());
            self.error_in(error.span(), &message)
        })?;
        for Override { flag, key, value } in &self.overrides {
            edit::set(&mut document, key, value.clone())
                .map_err(|cause| Error::new(format!("{flag}: {cause}")))?;
        }
        Ok(document)
    }

    pub(super) fn overridden_text(&self) -> Result<String> {
        if self.overrides.is_empty() {
            return Ok(self.text.clone());
        }
        Ok(edit::print(self.document()?, &self.text))
    }

    /// The keys as written, without defaults.
    pub(super) fn json(&self) -> Result<serde_json::Value> {
        let mut document = self.document()?;
        super::date::quote_all(&mut document);
        toml_edit::de::from_document(document).map_err(|error| self.error_at("", error.message()))
    }

    /// An error that names the flag that gave `key`, or else shows its line.
    pub fn error_at(&self, key: &str, message: &str) -> Error {
        let within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let (span, is_in_text) = self.span_of(key);
        let flag = self
            .overrides
            .iter()
            .rev()
            .find(|given| within(key, &given.key) || (!is_in_text && within(&given.key, key)));
        match flag {
            Some(Override { flag, .. }) => {
                Error::new(format!("{flag}: {message}{}", backslash_hint(flag)))
            }
            None => {
                let written = span.clone().and_then(|span| self.text.get(span));
                let hint = backslash_hint(written.unwrap_or_default());
                self.error_in(span, &format!("{message}{hint}"))
            }
        }
    }

    fn error_in(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let name = self.origin.name();
        match (span, &self.origin) {
            // The user never saw the text that stands in for a bare heightmap.
            (_, Origin::Heightmap(_)) if message.contains(&name) => Error::new(message),
            (None, _) | (_, Origin::Heightmap(_)) => Error::new(format!("{name}: {message}")),
            (Some(span), _) => Error::in_text(&name, &self.text, span, message),
        }
    }

    /// The place of `key`, or of its nearest parent that the text has; and whether it is the key's own.
    fn span_of(&self, key: &str) -> (Option<Range<usize>>, bool) {
        let Ok(document) = Document::parse(self.text.as_str()) else { return (None, false) };
        let mut item = document.as_item();
        let mut span = None;
        for part in key.split('.') {
            let named = item.as_table_like().and_then(|table| table.get_key_value(part));
            let numbered = || item.get(part.parse::<usize>().ok()?);
            let (name_span, next): (_, &Item) = match (named, numbered()) {
                (Some((name, next)), _) => (name.span(), next),
                (None, Some(next)) => (None, next),
                (None, None) => return (span, false),
            };
            span = match (name_span, next.span()) {
                (Some(name), Some(value)) if next.is_value() => Some(name.start..value.end),
                (name, value) => name.or(value).or(span),
            };
            item = next;
        }
        (span, true)
    }
}

/// What to add to an error in `written` if it has a Windows path in double quotes. Such a path is
/// not TOML, or else is another path: `"C:\new"` holds a line break.
fn backslash_hint(written: &str) -> &'static str {
    let plain = written.replace(r"\\", "");
    if plain.split('"').skip(1).step_by(2).any(|quoted| quoted.contains('\\')) {
        "; in double quotes a backslash begins an escape, so write a path in single quotes, \
         as 'C:\\maps\\a.tif', or with /"
    } else {
        ""
    }
}
