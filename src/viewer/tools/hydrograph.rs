//! A table of discharges that is opened or dropped: telling it from a terrain, and finding its source.

use std::io::Read;

use serde_json::json;

use super::Tool;
use crate::diagnostic::Result;
use crate::import::{Location, Quantity, SeriesFile};
use crate::viewer::session::Session;

const SAMPLE_BYTES: u64 = 16 << 10;
/// The columns in which a table's values are looked for, to time it.
const MOST_COLUMNS: usize = 12;

/// Whether a text table is of values over time. Each row of a terrain is three numbers or more.
pub(in crate::viewer) fn is_series(file: &Location) -> bool {
    let mut sample = Vec::new();
    if file.open().and_then(|it| it.take(SAMPLE_BYTES).read_to_end(&mut sample)).is_err() {
        return false;
    }
    let text = String::from_utf8_lossy(&sample).to_lowercase().replace('\0', "");
    let is_row_of_grid = |line: &&str| {
        let marks: &[char] =
            if line.contains([';', '\t']) { &[';', '\t', ' '] } else { &[',', ' '] };
        let cells = line.split(marks).filter(|cell| !cell.is_empty());
        cells
            .take_while(|cell| cell.trim_matches('"').replace(',', ".").parse::<f64>().is_ok())
            .count()
            >= 3
    };
    let lines = || text.lines().filter(|line| line.contains(|it: char| it.is_ascii_digit()));
    let names_time = |line: &str| {
        let mut words = line.split(|it: char| !it.is_alphabetic());
        !line.starts_with('#')
            && words.any(|word| {
                ["t", "time", "date", "year", "hour", "minute", "second"]
                    .contains(&word.trim_end_matches('s'))
            })
    };
    2 * lines().filter(is_row_of_grid).count() < lines().count() && !text.contains("ncols")
        || text.lines().any(names_time)
}

/// From time 0 to its last row, if it can be read and has more than one.
pub(super) fn seconds(file: &Location) -> Option<f64> {
    let table = SeriesFile::read(file, None, &mut Vec::new()).ok()?;
    let series = (1..=MOST_COLUMNS).find_map(|column| {
        table
            .series(Quantity::Discharge, Some(&column.to_string()), Some("m3/s"), &mut Vec::new())
            .ok()
    })?;
    Some(series.span[1]).filter(|seconds| *seconds > 0.0)
}

impl Session {
    /// Gives it to the selected source, or to the only one if that has no file yet. Otherwise it
    /// waits for the next that is drawn, and this takes up that tool.
    pub(in crate::viewer) fn add_hydrograph(&mut self, file: String) -> Result<()> {
        let sources = self.keys().flow.as_ref().map_or(&[][..], |flow| &flow.source);
        let mut tables = (0..sources.len()).map(|index| format!("flow.source.{index}"));
        let is_only = matches!(sources, [only] if only.rate.file().is_none());
        match tables.find(|table| is_only || *table == self.tools.selected) {
            Some(table) => self.add(table, vec![("rate", json!(file))]),
            None => {
                self.tools.hydrograph = Some(file);
                self.tools.take_up(Some(Tool::Source));
                Ok(())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::files::key_for;
    use crate::viewer::session::tests::settle;
    use crate::viewer::tools::flood::tests::{draw, plain};

    #[test]
    fn a_hydrograph_is_told_from_a_terrain() {
        let folder = tempfile::tempdir().unwrap();
        for (text, expected) in [
            ("0,1\n60,5\n", true),
            ("0;1,5\r\n60;5,5\r\n", true),
            ("Time (h),Q1,Q2\n0,1,2\n1,5,6\n", true),
            ("2024-09-14 06:00,1,2\n2024-09-14 07:00,5,6\n", true),
            ("x,y,z\n0,0,1\n1,0,2\n0,1,2\n1,1,3\n", false),
            ("# date: 2020\n0;0;1,5\n1;0;2,5\n0;1;2\n1;1;3\n", false),
            ("ncols 3\nnrows 1\ncellsize 1\n1 2 3\n", false),
        ] {
            std::fs::write(folder.path().join("a.csv"), text).unwrap();
            assert_eq!(key_for(&folder.path().join("a.csv")).is_some(), expected, "{text}");
        }
    }

    #[test]
    fn a_hydrograph_feeds_a_source_and_times_the_flood_whichever_comes_first() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("river.csv");
        std::fs::write(&path, "time (h),flow (m3/s)\n0,0\n1,8\n2,0\n").unwrap();
        for is_source_first in [true, false] {
            let session = &mut plain(&folder);
            let source =
                |session: &mut Session| draw(session, Tool::Source, &[[-9.0, -30.0], [9.0, -30.0]]);
            is_source_first.then(|| source(session));
            session.add_file(key_for(&path).unwrap(), &path).unwrap();
            (!is_source_first).then(|| source(session));
            settle(session);
            let flow = session.world.flow.as_ref().unwrap();
            let peak = flow.sources[0].rate.at(3600.0) * flow.sources[0].cells.len() as f64 * 4.0;
            assert!((peak - 8.0).abs() < 1e-9 && flow.sources.len() == 1, "{peak}");
            assert_eq!((flow.duration, session.end()), (7200.0, Some(30.0)));
        }
    }
}
