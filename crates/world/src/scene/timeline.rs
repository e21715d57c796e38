//! A scene's tracks together: its keys at any time, and what they add up to over time.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::Mul;

use serde::de::IntoDeserializer;
use serde_json::Value;
use toml_edit::DocumentMut;

use super::check::{self, Fault};
use super::curve::Curve;
use super::schema::{self, SCHEMA};
use super::timing::Timing;
use super::{Keys, Track, edit};

/// Gauss-Legendre quadrature, from -1 to 1: each place and its weight.
const QUADRATURE: [(f64, f64); 5] = [
    (-0.906_179_845_938_664, 0.236_926_885_056_189),
    (-0.538_469_310_105_683, 0.478_628_670_499_366_6),
    (0.0, 0.568_888_888_888_888_8),
    (0.538_469_310_105_683, 0.478_628_670_499_366_6),
    (0.906_179_845_938_664, 0.236_926_885_056_189),
];

/// By the key that each moves, written as for `--set`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline(BTreeMap<String, Curve>);

impl Timeline {
    /// Checks a document's tracks, and gives their keys the values of time 0, as `--set` would.
    pub(super) fn take_from(document: &mut DocumentMut) -> Result<Self, Fault> {
        let Some(written) = document.get("track").cloned() else { return Ok(Self::default()) };
        check::item(&written, &SCHEMA["properties"]["track"], "track")?;
        let mut timeline = Self::default();
        for (index, table) in edit::elements(&written).into_iter().enumerate() {
            let fault = |name: &str, message: String| Fault {
                key: format!("track.{index}.{name}"),
                message,
            };
            let key = table["key"].as_str().unwrap_or_default().trim();
            let schema = timeline.admit(key, document).map_err(|message| fault("key", message))?;
            for (number, value) in edit::elements(&table["values"]).into_iter().enumerate() {
                check::item(value, schema, key)
                    .map_err(|it| fault(&format!("values.{number}"), it.message))?;
            }
            let value = table.clone().into_value().unwrap_or(0.into());
            let track: Track = serde::Deserialize::deserialize(value.into_deserializer()).map_err(
                |cause: toml_edit::de::Error| fault("values", cause.message().to_owned()),
            )?;
            let (times, values) = (track.times.len(), track.values.len());
            if times != values {
                return Err(fault(
                    "values",
                    format!(
                        "there are {times} times and {values} values; give one value for each time"
                    ),
                ));
            }
            if let Some(before) = track.times.array_windows().position(|[a, b]| b - a < 1e-9) {
                let message =
                    "each time must be later than the one before; for a jump, use ease = \"step\"";
                return Err(fault(&format!("times.{}", before + 1), message.to_owned()));
            }
            let curve =
                Curve::new(&track, schema["type"] == "integer").map_err(|(number, cause)| {
                    fault(
                        &format!("values.{number}"),
                        format!("`{key}` cannot follow this track: {cause}"),
                    )
                })?;
            edit::set_json(document, key, &curve.value(0.0))
                .map_err(|cause| fault("key", cause))?;
            timeline.0.insert(key.to_owned(), curve);
        }
        Ok(timeline)
    }

    /// The schema of a key, if it can have a track.
    fn admit(&self, key: &str, document: &DocumentMut) -> Result<&'static Value, String> {
        let schema = schema::find(key)?;
        if schema.get("properties").is_some() || schema["items"].get("properties").is_some() {
            return Err(format!("`{key}` is a table; put one of its keys on the track"));
        }
        if Timing::of(key) == Timing::Fixed {
            return Err(format!(
                "`{key}` cannot be on a track, since the scene is built from it; docs/time.md lists the keys that can"
            ));
        }
        let mut item = Some(document.as_item());
        for part in key.split('.') {
            let index = part.parse::<usize>().ok();
            item =
                item.and_then(|item| index.map_or_else(|| item.get(part), |index| item.get(index)));
            if index.is_some_and(|index| item.is_none() || index.to_string() != part) {
                return Err(format!("the scene has no `{key}`; lists are numbered from 0"));
            }
        }
        let mut parents = key.match_indices('.').map(|(at, _)| &key[..at]);
        if self.moves(key) || parents.any(|parent| self.0.contains_key(parent)) {
            return Err(format!("`{key}` is on another track already; keep one"));
        }
        Ok(schema)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Of every track's values, rising and each once.
    pub fn times(&self) -> Vec<f64> {
        let mut times = Vec::from_iter(self.0.values().flat_map(|it| it.times.iter().copied()));
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// Whether a key, or any within it, is on a track.
    pub fn moves(&self, key: &str) -> bool {
        self.0.contains_key(key)
            || self.0.range(format!("{key}.")..format!("{key}/")).next().is_some()
    }

    /// A number's value, if it is on a track.
    pub fn number(&self, key: &str, time: f64) -> Option<f64> {
        Some(self.0.get(key)?.number(0, time))
    }

    /// The least and greatest that a number on a track ever is.
    pub fn span(&self, key: &str) -> Option<[f64; 2]> {
        let curve = self.0.get(key)?;
        Some([curve.firsts().reduce(f64::min)?, curve.firsts().reduce(f64::max)?])
    }

    /// A number on a track as points that straight lines can join.
    pub fn polyline(&self, key: &str) -> Option<Vec<[f64; 2]>> {
        const SHARES: [f64; 10] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.9999];
        let curve = self.0.get(key)?;
        let inner =
            curve.times.array_windows().flat_map(|[a, b]| SHARES.map(|it| a + (b - a) * it));
        let times = inner.chain(curve.times.last().copied());
        let mut points = Vec::from_iter(times.map(|time| [time, curve.number(0, time)]));
        points.dedup_by(|a, b| a[0] <= b[0]);
        Some(points)
    }

    /// What a rate, which is `usual` unless it is on a track, adds up to from time 0.
    pub fn total(&self, key: &str, usual: f64, time: f64) -> f64 {
        self.integral([(key, usual)], time, |[rate]| rate)
    }

    /// The integral from time 0 of a function of some numbers, each with its value when on no track.
    pub fn integral<T: Sum + Mul<f64, Output = T>, const N: usize>(
        &self,
        numbers: [(&str, f64); N],
        time: f64,
        rate: impl Fn([f64; N]) -> T,
    ) -> T {
        let curves = numbers.map(|(key, usual)| (self.0.get(key), usual));
        let rate_at =
            |time| rate(curves.map(|(it, usual)| it.map_or(usual, |it| it.number(0, time))));
        if curves.iter().all(|(curve, _)| curve.is_none()) {
            return rate_at(0.0) * time;
        }
        let ends = [time.min(0.0), time.max(0.0)];
        let knots =
            curves.iter().flat_map(|(curve, _)| *curve).flat_map(|it| it.times.iter().copied());
        let mut knots =
            Vec::from_iter(knots.filter(|it| (ends[0]..ends[1]).contains(it)).chain(ends));
        knots.sort_by(f64::total_cmp);
        let parts = knots.array_windows().flat_map(|[from, to]| {
            let half = (to - from) / 2.0;
            QUADRATURE.map(|(place, weight)| rate_at(from + half * (1.0 + place)) * (weight * half))
        });
        parts.sum::<T>() * time.signum()
    }

    /// Tracks that stay as these are at `time`.
    pub(super) fn held(&self, time: f64) -> Self {
        Self(self.0.iter().map(|(key, curve)| (key.clone(), curve.held(time))).collect())
    }

    /// Refuses a track that cannot reach its key among these.
    pub(super) fn check(&self, keys: &Keys) -> Result<(), Fault> {
        let mut moved = keys.clone();
        for (index, track) in keys.track.iter().enumerate() {
            if let Some(Err(key)) = self.0.get(track.key.trim()).map(|it| it.apply(&mut moved, 0.0))
            {
                let message = format!("the scene has no `{key}` for this track to move");
                return Err(Fault { key: format!("track.{index}.key"), message });
            }
        }
        Ok(())
    }

    /// Gives every key that is on a track its value at `time`. `keys` are those that were checked.
    pub fn apply(&self, keys: &mut Keys, time: f64) {
        for curve in self.0.values() {
            curve.apply(keys, time).expect("each track was checked against these keys");
        }
    }
}
