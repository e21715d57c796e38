//! A flow's series: reading them, putting the dated ones on one clock, and evaluating them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use chrono::{FixedOffset, Offset, Utc};

use crate::diagnostic::Result;
use crate::import::{self, DateOrder, Location, Quantity, SeriesFile, TimeSeries, Timestamp};
use crate::scene::{self, ColumnName, Date, Rainfall, SeriesColumn};
use crate::world::World;
use crate::world::pack::Reading;

const METRES_A_SECOND_IN_MM_AN_HOUR: f64 = 1e-3 / 3600.0;

/// Linear between its points, and held beyond them.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Seconds and a value, in rising time; at least one.
    pub points: Vec<[f64; 2]>,
}

impl Series {
    pub fn constant(value: f64) -> Self {
        Self { points: vec![[0.0, value]] }
    }

    pub fn at(&self, time: f64) -> f64 {
        import::interpolate(&self.points, time).unwrap_or_default()
    }

    /// The same from time 0 to `duration`, with a point at each and none outside, times `factor`.
    pub fn clipped(&self, duration: f64, factor: f64) -> Self {
        let inner = self.points.iter().copied().filter(|it| it[0] > 0.0 && it[0] < duration);
        let [first, last] = [0.0, duration].map(|time| [time, self.at(time)]);
        let points = [first].into_iter().chain(inner).chain([last]);
        Self { points: points.map(|[time, value]| [time, value * factor]).collect() }
    }

    /// The least and greatest value.
    pub fn range(&self) -> [f64; 2] {
        let widen = |[low, high]: [f64; 2], it: &[f64; 2]| [low.min(it[1]), high.max(it[1])];
        self.points.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
    }

    /// The times of the points between which it is ever above zero.
    pub fn positive_span(&self) -> Option<[f64; 2]> {
        let first = self.points.iter().position(|point| point[1] > 0.0)?;
        let last = self.points.iter().rposition(|point| point[1] > 0.0)?;
        Some([first.max(1) - 1, (last + 1).min(self.points.len() - 1)].map(|it| self.points[it][0]))
    }
}

/// Every series of a flow, from time 0 to its duration.
pub(super) struct FlowSeries {
    /// The date of time 0, if the scene or a series gives one.
    pub start: Option<Date>,
    /// Metres a second.
    pub rain: Series,
    /// Metres a second; 0 if `flow.infiltration` is a raster.
    pub infiltration: Series,
    pub sea_level: Option<Series>,
    /// Cubic metres a second, for each source.
    pub discharges: Vec<Series>,
}

/// Several series may share a file, which is parsed once.
type ParsedFiles = HashMap<(Location, Option<DateOrder>), SeriesFile>;

impl World {
    pub(super) fn read_series(&mut self, keys: &scene::FlowKeys) -> Result<FlowSeries> {
        let (none, rain) = (scene::Series::Constant(0.0), self.rainfall(keys)?);
        let infiltration = keys.infiltration.as_ref().filter(|it| it.raster().is_none());
        let mut wanted = vec![
            ("flow.rain".to_owned(), rain.as_ref().unwrap_or(&none), Quantity::DepthRate),
            ("flow.infiltration".to_owned(), infiltration.unwrap_or(&none), Quantity::DepthRate),
            (
                "flow.sea.level".to_owned(),
                keys.sea.as_ref().map_or(&none, |it| &it.level),
                Quantity::Level,
            ),
        ];
        wanted.extend(keys.source.iter().enumerate().map(|(index, source)| {
            (format!("flow.source.{index}.rate"), &source.rate, Quantity::Discharge)
        }));
        let (mut files, mut all) = (ParsedFiles::new(), Vec::new());
        for (key, series, quantity) in &wanted {
            all.push(self.read_one(key, series, *quantity, &mut files)?);
        }

        let origins = || all.iter().filter_map(|series| series.origin);
        let zone = keys.start.map(|start| *start.0.offset()).or(origins().find_map(|it| it.zone));
        if let Some(zone) = zone.filter(|_| keys.start.is_none())
            && origins().any(|origin| origin.zone.is_none())
        {
            self.notices.push(format!(
                "dates with no time zone are taken as {zone} from UTC, like the other series; the \
                 offset of flow.start settles it"
            ));
        }
        let zone = zone.unwrap_or(Utc.fix());
        let earliest = origins().filter_map(|it| date_of(it, zone)).min_by_key(|date| date.0);
        let start = keys.start.or(earliest);

        let mut clipped = Vec::new();
        for ((key, _, quantity), series) in wanted.iter().zip(all) {
            let origin = series.origin.and_then(|origin| date_of(origin, zone));
            let series = self.shift(key, series, origin.zip(start), keys.duration)?;
            let is_rain = *quantity == Quantity::DepthRate;
            let factor = if is_rain { METRES_A_SECOND_IN_MM_AN_HOUR } else { 1.0 };
            clipped.push(series.clipped(keys.duration, factor));
        }
        let discharges = clipped.split_off(3);
        let sea_level = clipped.pop().filter(|_| keys.sea.is_some());
        let (infiltration, rain) = (clipped.remove(1), clipped.remove(0));
        Ok(FlowSeries { start, rain, infiltration, sea_level, discharges })
    }

    fn rainfall(&self, keys: &scene::FlowKeys) -> Result<Option<scene::Series>> {
        match (&keys.rain, self.scene.keys.rain) {
            (Some(Rainfall::Series(series)), _) => Ok(Some(series.clone())),
            (Some(Rainfall::AsDrawn(true)), Some(rain)) => {
                let track = self.scene.timeline.polyline("rain.rate");
                Ok(Some(track.map_or(scene::Series::Constant(rain.rate.into()), |points| {
                    scene::Series::Points(
                        points.iter().map(|it| [it[0] * keys.speed, it[1]]).collect(),
                    )
                })))
            }
            (Some(Rainfall::AsDrawn(true)), None) => {
                let message = "the scene has no rain; add a [rain], or give mm/h here";
                Err(self.scene.error_at("flow.rain", message))
            }
            (Some(Rainfall::AsDrawn(false)) | None, _) => Ok(None),
        }
    }

    fn read_one(
        &mut self,
        key: &str,
        keys: &scene::Series,
        quantity: Quantity,
        files: &mut ParsedFiles,
    ) -> Result<TimeSeries> {
        let undated = |points: Vec<[f64; 2]>| {
            let span = [0, points.len() - 1].map(|index| points[index][0]);
            Ok(TimeSeries { points, span, origin: None })
        };
        let series = match keys {
            scene::Series::Constant(value) => undated(vec![[0.0, *value]]),
            scene::Series::Points(points) => {
                if let Some((index, message)) = import::out_of_order(points.iter().map(|it| it[0]))
                {
                    return Err(self.scene.error_at(&format!("{key}.{index}"), message));
                }
                undated(points.clone())
            }
            scene::Series::File(file) => {
                let keys = SeriesColumn { file: file.clone(), ..SeriesColumn::default() };
                self.read_column(&keys, quantity, files)
            }
            scene::Series::Column(keys) => self.read_column(keys, quantity, files),
        };
        let series = series.map_err(|error| self.scene.error_at(key, error))?;
        if keys.file().is_some() {
            self.files.readings.insert(key.to_owned(), Reading::Series(series.clone().into()));
        }
        let (least, most) = match quantity {
            Quantity::DepthRate => (0.0, 1e6),
            Quantity::Discharge => (-1e9, 1e9),
            Quantity::Level => (-1e5, 1e5),
        };
        match series.points.iter().find(|point| !(least..=most).contains(&point[1])) {
            Some([time, value]) => Err(self.scene.error_at(
                key,
                format!("`{key}` must stay from {least} to {most}, but is {value} at {time} s"),
            )),
            None => Ok(series),
        }
    }

    fn read_column(
        &mut self,
        keys: &SeriesColumn,
        quantity: Quantity,
        files: &mut ParsedFiles,
    ) -> Result<TimeSeries> {
        let (location, mut notices) = (self.scene.locate(&keys.file), Vec::new());
        if let Some(series) = import::packed::read_series(&location)? {
            self.files.others.push(location);
            return Ok(series);
        }
        let file = match files.entry((location.clone(), keys.date_order)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                self.files.others.push(location.clone());
                new.insert(SeriesFile::read(&location, keys.date_order, &mut notices)?)
            }
        };
        let column = keys.column.as_ref().map(|column| match column {
            ColumnName::Number(number) => number.to_string(),
            ColumnName::Name(name) => name.clone(),
        });
        let series = file.series(quantity, column.as_deref(), keys.unit.as_deref(), &mut notices);
        notices.retain(|notice| !self.notices.contains(notice));
        self.notices.append(&mut notices);
        series
    }

    /// Counts its times from the flow's start. `dates` are those of its own time 0 and of the flow's.
    fn shift(
        &mut self,
        key: &str,
        series: TimeSeries,
        dates: Option<(Date, Date)>,
        duration: f64,
    ) -> Result<Series> {
        let delay = dates.map_or(0.0, |(origin, start)| origin.seconds() - start.seconds());
        let [first, last] = series.span.map(|time| time + delay);
        let when = |time: f64| match dates {
            Some((_, start)) => start.with_seconds(start.seconds() + time).into(),
            None => format!("{time} s"),
        };
        if first < last && last <= 0.0 && dates.is_some() {
            let (last, start) = (when(last), when(0.0));
            let message = format!(
                "this series ends at {last}, and the flow starts at {start}; set flow.start to a \
                 date that it covers"
            );
            return Err(self.scene.error_at(key, message));
        }
        if first < last && first >= duration {
            let remedy = match dates {
                Some(_) => "set flow.start, or lengthen flow.duration",
                None => "times count from the flow's start",
            };
            self.notices.push(format!(
                "{key} begins at {}, after the flow ends at {}; {remedy}",
                when(first),
                when(duration)
            ));
        }
        Ok(Series { points: series.points.iter().map(|it| [it[0] + delay, it[1]]).collect() })
    }
}

/// `zone` is that of a date that gives none.
fn date_of(stamp: Timestamp, zone: FixedOffset) -> Option<Date> {
    stamp.local.and_local_timezone(stamp.zone.unwrap_or(zone)).single().map(Date)
}
