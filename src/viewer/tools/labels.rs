//! The figures that a label can be given with one click, and keeping labels true to a renamed gauge.

use serde_json::json;

use crate::scene::Change;
use crate::viewer::session::Session;

/// So many of the gauges are offered, the nearest to the label first.
const MOST_GAUGES: usize = 3;
/// A longer flood is told in hours.
const MOST_MINUTES: f64 = 180.0;

/// Whether a field can go by this name. Any other goes by its number.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name == name.trim()
        && !name.contains(['.', ':', '/', '{', '}'])
}

impl Session {
    /// Of the whole flood: what each is called, and the line that quotes it.
    pub(in crate::viewer) fn flood_quotes(&self) -> Vec<(String, String)> {
        let Some(flow) = &self.world.flow else { return Vec::new() };
        let time = match flow.start {
            Some(_) => "{flow.date}",
            None if flow.duration > MOST_MINUTES * 60.0 => "After {flow.time/3600:.1} hours",
            None => "After {flow.time/60:.0} minutes",
        };
        let buildings = self.world.town.as_ref().filter(|town| !town.buildings.is_empty());
        let quotes =
            [("Time", time), ("Area", "{flow.flooded_area/1e4:.1} ha flooded")].into_iter();
        let quotes = quotes
            .chain(buildings.map(|_| ("Buildings", "{flow.buildings.flooded:,} buildings wet")));
        quotes.map(|(name, line)| (name.to_owned(), line.to_owned())).collect()
    }

    /// The same for the gauges near a label.
    pub(in crate::viewer) fn gauge_quotes(&self, label: usize) -> Vec<(String, String)> {
        let Some(flow) = &self.world.flow else { return Vec::new() };
        let pin =
            self.keys().label.get(label).and_then(|keys| self.now().anchor(label, keys).ok()?);
        let pin = pin.map_or(glam::DVec2::ZERO, |it| glam::DVec2::new(it.x, it.z));
        let mut gauges = Vec::from_iter(self.world.gauges.iter().enumerate());
        gauges.sort_by_key(|(_, gauge)| flow.grid.middle(gauge.cell).distance(pin) as u64);
        let quotes = gauges.into_iter().take(MOST_GAUGES).map(|(index, gauge)| {
            let field = if is_plain(&gauge.name) { gauge.name.clone() } else { index.to_string() };
            (gauge.name.clone(), format!("{{flow.gauges.{field}.depth:.2}} m deep"))
        });
        quotes.collect()
    }

    /// The changes that rename an entry of `flow.gauge` or `flow.section`, in the labels too.
    pub(in crate::viewer) fn renamed(&self, table: &str, old: &str, new: &str) -> Vec<Change> {
        let (list, index) = table.rsplit_once('.').unwrap_or_default();
        let field = |name: &str| format!("{{{list}s.{name}.");
        let (from, to) = (field(old), field(if is_plain(new) { new } else { index }));
        let labels = self
            .keys()
            .label
            .iter()
            .enumerate()
            .filter(|(_, it)| is_plain(old) && it.text.contains(&from));
        let labels = labels
            .map(|(index, it)| (format!("label.{index}.text"), json!(it.text.replace(&from, &to))));
        labels.chain([(format!("{table}.name"), json!(new))]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::session::tests::settle;
    use crate::viewer::tools::Tool;
    use crate::viewer::tools::flood::tests::{draw, plain};

    #[test]
    fn every_quote_is_a_figure_and_follows_its_gauge_through_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let session = &mut plain(&folder);
        let ring = [[0, 0], [9, 0], [9, 9], [0, 0]].map(|[x, y]| [500_010 + x, 4_000_010 + y]);
        std::fs::write(
            folder.path().join("a.geojson"),
            json!({"type": "Polygon", "coordinates": [ring]}).to_string(),
        )
        .unwrap();
        session.add_map("a.geojson".to_owned()).unwrap();
        draw(session, Tool::Gauge, &[[-20.0, 0.0], [20.0, 0.0]]);
        draw(session, Tool::Label, &[[18.0, 0.0]]);
        let quotes = [session.flood_quotes(), session.gauge_quotes(0)].concat();
        let (names, lines): (Vec<_>, Vec<_>) = quotes.into_iter().unzip();
        assert_eq!(names, ["Time", "Area", "Buildings", "gauge 2", "gauge 1"]);
        session.edit(&[("label.0.text".to_owned(), json!(lines.join("\n")))]).unwrap();
        for (old, new) in [("gauge 2", "High Street"), ("High Street", "St. Paul")] {
            session.edit(&session.renamed("flow.gauge.1", old, new)).unwrap();
            settle(session);
            assert_eq!(session.error(), None);
        }
        assert!(session.keys().label[0].text.contains("{flow.gauges.1.depth:.2}"));
    }
}
