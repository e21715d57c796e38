//! A flow's series, on one clock and in its own units.

use super::*;
use crate::world::Series;

const SOURCE: &str = "[[flow.source]]\nat = [0, 0]\nrate =";

fn integral(series: &Series) -> f64 {
    series.points.windows(2).map(|it| (it[0][1] + it[1][1]) / 2.0 * (it[1][0] - it[0][0])).sum()
}

#[test]
fn a_hydrograph_in_cfs_and_rain_in_depths_bring_their_true_volumes() {
    let site = Fixture::new(11, bowl);
    site.write("flow.csv", "Time (hr),Flow (cfs)\n0,0\n0.25,100\n0.5,0");
    site.write("rain.csv", "Time (min),Rainfall (mm)\n0,0\n5,2\n10,6\n15,10\n20,5\n25,2\n30,0");
    let world =
        site.load(&format!("[flow]\nduration = 1800\nrain = 'rain.csv'\n{SOURCE} 'flow.csv'"));
    let flow = world.flow.unwrap();
    assert!((integral(&flow.sources[0].rate) - 2548.516).abs() < 1e-2);
    assert!((integral(&flow.rain) - 0.025).abs() < 1e-6);
    assert_eq!(flow.start, None);
}

#[test]
fn dated_series_share_one_clock() {
    let site = Fixture::new(11, bowl);
    site.write("a.csv", "time,A,B\n2021-03-04T12:00:00Z,0,9\n2021-03-04T13:00:00Z,6,9");
    site.write("b.csv", "04/03/2021 13:30,0\n04/03/2021 14:30,6");
    let sources = format!(
        "{SOURCE} {{ file = 'a.csv', column = 'A' }}\n\
         {SOURCE} {{ file = 'b.csv', unit = 'l/s', date_order = 'dmy' }}"
    );
    let load = |start: &str| site.load(&format!("[flow]\nduration = 7200\n{start}\n{sources}"));
    let figures = |world: &World| {
        let flow = world.flow.as_ref().unwrap();
        let rates =
            [(0, 1.0), (1, 1e3)].map(|(it, by)| (flow.sources[it].rate.at(1200.0) * by).round());
        (String::from(flow.start.unwrap()), rates)
    };
    let unset = load("");
    assert_eq!(figures(&unset), ("2021-03-04T12:00:00Z".to_owned(), [2.0, 0.0]));
    assert!(unset.notices.iter().any(|it| it.contains("no time zone")));
    let start = "2021-03-04T13:30:00+01:00";
    assert_eq!(figures(&load(&format!("start = {start}"))), (start.to_owned(), [5.0, 2.0]));
    let late =
        site.error(&format!("[flow]\nduration = 9\nstart = 2022-01-01T00:00:00Z\n{sources}"));
    assert!(late.contains("ends at 2021-03-04T13:00:00Z"), "{late}");
}
