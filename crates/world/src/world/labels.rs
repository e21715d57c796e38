//! What labels say: their text, with the figures of the moment in place of its braces.

use std::cell::LazyCell;
use std::sync::Arc;

use glam::DVec3;
use serde_json::Value;

use super::{Body, FloodSnapshot, Moment};
use crate::diagnostic::{Result, suggest};
use crate::lettering;
use crate::scene::{Anchor, Label};

const MOST_DECIMALS: usize = 12;

/// A label's text, taken apart once. A figure's own text is never looked through for braces.
#[derive(Clone, Debug)]
pub(super) struct Template(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Words(String),
    /// A field that may change, what it was when the world was loaded, and how it is written.
    Field(String, Value, Format),
}

#[derive(Clone, Copy, Debug, Default)]
struct Format {
    decimals: Option<usize>,
    has_commas: bool,
    divisor: Option<f64>,
}

impl Template {
    /// `find` gives a field's value, or why there is none.
    fn parse(
        text: &str,
        mut find: impl FnMut(&str) -> Result<Value, String>,
    ) -> Result<Self, String> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some(at) = rest.find(['{', '}']) {
            pieces.push(Piece::Words(rest[..at].to_owned()));
            let (brace, after) = rest[at..].split_at(1);
            if let Some(after) = after.strip_prefix(brace) {
                pieces.push(Piece::Words(brace.to_owned()));
                rest = after;
                continue;
            }
            let closed = after.split_once('}').filter(|_| brace == "{");
            let inside;
            (inside, rest) = closed.ok_or(format!(
                "this `{brace}` has no partner; write {brace}{brace} to show one"
            ))?;
            let (field, format) = Format::split(inside)?;
            pieces.push(Piece::Field(field.to_owned(), find(field)?, format));
        }
        pieces.push(Piece::Words(rest.to_owned()));
        Ok(Self(pieces))
    }

    fn quotes_flood(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Field(field, ..) if is_of_flood(field)))
    }

    fn text(&self, live: impl Fn(&str) -> Option<Value>) -> String {
        String::from_iter(self.0.iter().map(|piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Field(field, first, format) => {
                format.write(live(field).as_ref().unwrap_or(first))
            }
        }))
    }
}

/// Whether only running the flow can give a figure.
fn is_of_flood(field: &str) -> bool {
    match Vec::from_iter(field.split('.'))[..] {
        ["flow", name, ..] => !matches!(name, "time" | "date"),
        ["lakes", _, name] => matches!(name, "level" | "cells" | "area" | "volume" | "max_depth"),
        _ => false,
    }
}

impl Format {
    /// Parts `lakes.0.volume/1e6:,.1` into the field and its format.
    fn split(inside: &str) -> Result<(&str, Self), String> {
        let wrong = || {
            format!(
                "{{{inside}}} is not understood; write it like {{lakes.0.level:.1}}, {{lakes.0.area:,.0}} or {{lakes.0.volume/1e6:.2}}"
            )
        };
        let (field, style) = inside.split_once(':').unwrap_or((inside, ""));
        let (field, divisor) = field.split_once('/').map_or((field, None), |(a, b)| (a, Some(b)));
        let divisor = divisor
            .map(|it| it.trim().parse().ok().filter(|it: &f64| it.is_normal()).ok_or_else(wrong));
        let style = style.trim().trim_end_matches('f');
        let decimals = Some(style.trim_start_matches(',')).filter(|it| !it.is_empty()).map(|it| {
            it.strip_prefix('.')
                .and_then(|it| it.parse().ok())
                .filter(|it| *it <= MOST_DECIMALS)
                .ok_or_else(wrong)
        });
        let (decimals, divisor) = (decimals.transpose()?, divisor.transpose()?);
        Ok((field.trim(), Self { decimals, has_commas: style.starts_with(','), divisor }))
    }

    fn write(self, value: &Value) -> String {
        let number = match value {
            Value::Number(number) => number.as_f64().unwrap_or(0.0) / self.divisor.unwrap_or(1.0),
            Value::String(text) => return text.clone(),
            _ => return "–".to_owned(),
        };
        let is_whole = !value.is_f64() && self.divisor.is_none();
        let decimals = self.decimals.unwrap_or(usize::from(!is_whole));
        let mut text = format!("{:.decimals$}", number.abs());
        let digits = text.find('.').unwrap_or(text.len());
        for at in (1..digits).rev().filter(|at| self.has_commas && (digits - at) % 3 == 0) {
            text.insert(at, ',');
        }
        let is_negative = number < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit));
        if is_negative { format!("-{text}") } else { text }
    }
}

fn field_of(figures: &Value, field: &str) -> Result<Value, String> {
    let found = field.split('.').try_fold(figures, |value, part| {
        let named = || value.as_array()?.iter().find(|it| it["name"] == part);
        let inner = part.parse::<usize>().map_or(value.get(part), |index| value.get(index));
        let inner = inner.or_else(named);
        inner.ok_or_else(|| match value {
            Value::Object(table) => suggest(part, table.keys().map(String::as_str)),
            Value::Array(list) => format!("that list has {}, numbered from 0", list.len()),
            _ => "`eyewall info --json` shows those that there are".to_owned(),
        })
    });
    match found {
        Ok(Value::Object(_) | Value::Array(_)) => {
            Err(format!("`{field}` holds several figures; name one of them"))
        }
        Ok(value) => Ok(value.clone()),
        Err(hint) => Err(format!("there is no figure `{field}`; {hint}")),
    }
}

/// Takes each label's text apart, at time 0. Also gives what the user should know of them.
pub(super) fn templates(mut start: Moment) -> Result<(Vec<Template>, Vec<String>)> {
    let world = start.world;
    if start.keys.label.iter().any(|label| label.text.contains('{')) {
        let snapshot = world.flow.as_deref().map(FloodSnapshot::initial);
        start.flood = snapshot.and_then(|it| it.figures(world)).map(Arc::new);
    }
    // Some of the others take a flood of the whole terrain to find.
    let (changing, mut all) = (start.changing_figures(&start.keys.sun), None);
    let (mut templates, mut notices) = (Vec::new(), Vec::new());
    for (index, label) in start.keys.label.iter().enumerate() {
        let find = |field: &str| {
            field_of(&changing, field).or_else(|_| {
                let all = all.get_or_insert_with(|| start.figures());
                all["time"] = start.time.into();
                field_of(all, field)
            })
        };
        let template = Template::parse(&label.text, find)
            .map_err(|cause| world.scene.error_at(&format!("label.{index}.text"), cause))?;
        let missing = lettering::missing(&template.text(|_| None));
        if !missing.is_empty() {
            notices.push(format!(
                "label {index}: the font has no {missing:?}, and shows boxes for them"
            ));
        }
        start.anchor(index, label)?;
        templates.push(template);
    }
    Ok((templates, notices))
}

impl Moment<'_> {
    /// The labels that show now, seen from a named view: each one's index, keys and words.
    pub fn labels(&self, view: Option<&str>) -> Vec<(usize, &Label, String)> {
        let sun = self.keys.view.iter().find(|it| Some(&*it.name) == view).and_then(|it| it.sun);
        let figures = LazyCell::new(|| self.changing_figures(&sun.unwrap_or(self.keys.sun)));
        let is_unread = self.world.flow.is_some() && self.flood.is_none();
        let live = |field: &str| match is_unread && is_of_flood(field) {
            true => Some(Value::Null),
            false => field_of(&figures, field).ok(),
        };
        self.shown_labels().map(|(index, label, text)| (index, label, text.text(live))).collect()
    }

    /// Whether the labels that show now need `flood` filled in.
    pub fn labels_need_flood(&self) -> bool {
        let is_on_a_lake = |label: &Label| {
            let Some(Anchor::Place(place)) = label.at else { return false };
            let water = self.world.place("", place).ok().and_then(|at| self.water_at(at));
            matches!(water, Some((Body::Lake(_), _)))
        };
        self.world.flow.is_some()
            && self
                .shown_labels()
                .any(|(_, label, text)| text.quotes_flood() || is_on_a_lake(label))
    }

    fn shown_labels(&self) -> impl Iterator<Item = (usize, &Label, &Template)> {
        let all = self.keys.label.iter().zip(self.world.labels.iter()).enumerate();
        let is_shown = |[first, last]: [f64; 2]| (first..=last).contains(&self.time);
        all.filter(move |(_, (label, _))| label.times.is_none_or(is_shown))
            .map(|(index, (label, template))| (index, label, template))
    }

    /// What label `index` is pinned to, if anything.
    pub fn anchor(&self, index: usize, label: &Label) -> Result<Option<DVec3>> {
        let key = format!("label.{index}.at");
        let found = label.at.map(|anchor| match anchor {
            Anchor::Position(position) => self.position(&key, position),
            Anchor::Place(place) => self.world.place(&key, place).map(|at| {
                let water = self.water_at(at).and_then(|(body, _)| match body {
                    Body::Lake(lake) => Some(self.lakes_in_flood()[lake].level),
                    _ => self.sea_level(),
                });
                let ground = self.world.ground.as_ref().map(|_| self.world.ground_at(at).into());
                let top = water.into_iter().chain(ground).reduce(f64::max);
                DVec3::new(at.x, top.unwrap_or(0.0), at.y)
            }),
        });
        found.transpose()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn said(text: &str) -> Result<String, String> {
        let figures = json!({"a": [1234567.891, -0.004, -1234], "name": "{a.0} é", "none": null});
        Ok(Template::parse(text, |field| field_of(&figures, field))?.text(|_| None))
    }

    #[test]
    fn figures_are_written_as_asked_and_text_stays_text() {
        for (text, expected) in [
            ("{a.0} {a.0:.2} {a.0:,.0} m³", "1234567.9 1234567.89 1,234,568 m³"),
            ("{a.0/1e6:.2f} {a.1:.1} {a.2} {a.2:,}", "1.23 0.0 -1234 -1,234"),
            ("{{{name}}} {none}", "{{a.0} é} –"),
        ] {
            assert_eq!(said(text).unwrap(), expected);
        }
        for (text, cause) in [
            ("{nmae}", "did you mean `name`?"),
            ("{a.3}", "has 3"),
            ("{a}", "several"),
            ("{a.0", "no partner"),
            ("a}", "no partner"),
            ("{a.0:.99}", "not understood"),
            ("{a.0/0}", "not understood"),
        ] {
            assert!(said(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
