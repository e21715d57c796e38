//! Series as users have them, against what they mean.

use proptest::prelude::*;

use super::Quantity::{DepthRate, Discharge, Level};
use super::*;

const CFS: f64 = 0.028_316_846_592;

const USGS: &str = "# retrieved: 2021-03-20 17:19:26 EDT\n# Data provided for site 01646500\n\
    #    TS   parameter     Description\n#    69928       00060     Discharge, cubic feet per second\n\
    #    69929       00065     Gage height, feet\n#\n\
    agency_cd\tsite_no\tdatetime\ttz_cd\t69928_00060\t69928_00060_cd\t69929_00065\t69929_00065_cd\n\
    5s\t15s\t20d\t6s\t14n\t10s\t14n\t10s\n\
    USGS\t01646500\t2021-03-14 01:45\tEST\t100\tA\t10\tA\n\
    USGS\t01646500\t2021-03-14 03:00\tEDT\tIce\tA\t15\tA\n\
    USGS\t01646500\t2021-03-14 03:15\tEDT\t300\tA:e\t20\tA\n";

fn read_with(
    text: &str,
    quantity: Quantity,
    column: Option<&str>,
    unit: Option<&str>,
) -> Result<(TimeSeries, String)> {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut notices) = (folder.path().join("series.csv"), Vec::new());
    std::fs::write(&path, text).unwrap();
    let file = SeriesFile::read(&Location::disk(path), None, &mut notices)?;
    Ok((file.series(quantity, column, unit, &mut notices)?, notices.join("\n")))
}

#[track_caller]
fn read(text: &str, quantity: Quantity) -> TimeSeries {
    read_with(text, quantity, None, None).unwrap_or_else(|error| panic!("{text:?}: {error}")).0
}

#[track_caller]
fn assert_points(series: &TimeSeries, wanted: &[[f64; 2]], text: &str) {
    let pairs = series.points.as_flattened().iter().zip(wanted.as_flattened());
    let is_near = pairs.into_iter().all(|(a, b)| (a - b).abs() <= 1e-6 * b.abs().max(1e-3));
    assert!(series.points.len() == wanted.len() && is_near, "{text:?}: {:?}", series.points);
}

/// Millimetres, between two times.
fn depth(series: &TimeSeries, from: f64, to: f64) -> f64 {
    let inner = series.points.iter().map(|it| it[0]).filter(|&time| time > from && time < to);
    let times = Vec::from_iter([from].into_iter().chain(inner).chain([to]));
    let rate = |time| interpolate(&series.points, time).unwrap();
    times.windows(2).map(|it| (rate(it[0]) + rate(it[1])) / 2.0 * (it[1] - it[0]) / 3600.0).sum()
}

#[test]
fn a_series_reads_alike_however_it_was_saved() {
    for text in [
        "0,1.5\n1800,-2",
        "\u{feff}time,level\r\n0,1.5\r\n\r\n1800,-2\r\n,\r\n",
        "sep=;\nZeit;Pegel\n0;1,5\n1800;-2",
        "Flood of 1959,,\nStation,1234,\n\n\"time, s\",\"level, m\",\n\"0\",\"1.5\",\n1800, −2,",
        "# a note\n  0   1.5\r1.8e3   -2\r",
        "0\t1,5\n1800\t-2",
        "0,0 1,5\n1800,0 -2,0",
        "0;1,5\n1.800,0;-2",
        "\"0,000.0\",1.5\n\"1,800\",-2",
        "site,time,level\nA,0,1.5\nA,1800,-2\nTotal,,-0.5",
        "Time (hours),level\n0,1.5\n0.5,-2",
        "time (min) level (m)\n0 1.5\n30 -2",
        "hours,level,quality\n0,1.5,checked\n0.5,-2,",
        "hours,level,quality\n0,1.5,3\n0.5,-2,1",
        "level_m,time_min\n1.5,0\n-2,30",
        "TimeHours,LevelCm\n0,150\n0.5,-200",
        "% hours, level\n0,1.5\n0.5,-2",
        "#time(h) level(m)\n0 1.5\n0.5 -2",
        "Time(hr) Level(m)\n0,1.5\n0.5,-2",
        "hours level\n0,1.5\n0.5,-2",
        "# Time in minutes, and levels in centimetres\nt,z\n0,150\n30,-200",
        "# 24 hours at a gauge 12 ft above the bed\n0,1.5\n1800,-2",
        "T SL(1)\nmin cm\n0 150\n30 -200",
        "time,level\n0:00,1.5\n0:30,-2",
        ",time,level\n0,0,1.5\n1,1800,-2",
        "time,1646500\n0,1.5\n1800,-2\nMean,-0.25\nEnd of data",
        "time,level,remark\n0,1.5,\"6 in. pipe\n1800,-2,fine",
        "time,level,remark\n0,1.5,\"two\nlines\"\n1800,-2,fine",
        "time,level\n0,1.5\ntime,level\n0,1.5\n1800,-2\n\u{1a}",
    ] {
        let series = read(text, Level);
        assert_points(&series, &[[0.0, 1.5], [1800.0, -2.0]], text);
        assert_eq!(series.origin, None, "{text:?}");
    }
}

#[test]
fn dates_are_read_as_gauges_and_models_write_them() {
    for (text, hours_ahead) in [
        ("time,h\n2021-03-14T23:45:00Z,1\n2021-03-15T00:15:00Z,2", Some(0)),
        ("2021-03-14T23:45:00.000+02:00,1\n2021-03-14T22:15:00Z,2", Some(2)),
        ("date,level\n2021-03-15 00:15,2\n2021-03-14 23:45,1", None),
        ("date time level\n2021/03/14 23:45 1\n2021/03/15 00:15 2", None),
        ("datetime level(cm)\n2021-03-14 23:45:00 100\n2021-03-15 00:15:00 200", None),
        ("Datum;Uhrzeit;W [cm]\n14.03.2021;23:45;100,0\n15.03.2021;00:15;200,0", None),
        ("14/03/2021 23:45,1\n15/03/2021 00:15,2", None),
        ("3/14/2021 11:45 PM,1\n3/15/2021 12:15 AM,2", None),
        ("# Time zone: CET\n202103142345,1\n202103150015,2", Some(1)),
        ("timestamp,h\n1615765500,1\n1615767300,2", Some(0)),
        ("Date,h\n44269.98958333,1\n44270.01041667,2", None),
        ("minutes since 2021-03-14 00:00,h\n1425,1\n1455,2", None),
        ("#YYYY MM DD hh mm level\n2021 03 14 23 45 1\n2021 03 15 00 15 2", None),
        // NOAA's tides.
        (
            "Date Time, Water Level, Sigma, O or I (for verified), F, R, L, Quality \n\
             2021-03-14 23:45,1.000,0.003,0,0,0,0,v\n2021-03-15 00:15,2.000,0.004,1,0,0,0,v",
            None,
        ),
        (
            "\"Date\",\"Time (GMT)\",\"Preliminary (m)\",\"Verified (m)\"\n\
             \"2021/03/14\",\"23:45\",\"-\",\"1\"\n\"2021/03/15\",\"00:15\",\"-\",\"2\"",
            Some(0),
        ),
        // HEC-RAS, and HEC-DSSVue.
        ("Date,Time,Stage (M)\n14Mar2021,2345,1\n14Mar2021,2400,\n15Mar2021,0015,2", None),
        (
            "Ordinate\tDate / Time\tSTAGE\nUnits\t\tCM\nType\t\tINST-VAL\n\
             1\t14 Mar 2021, 23:45\t100\n2\t15 Mar 2021, 00:15\t200",
            None,
        ),
        // Onset's and Campbell's loggers.
        (
            "\"Plot Title: 10679014\"\n\"#\",\"Date Time, GMT-05:00\",\"Water Level, meters (LGR S/N: 1)\"\n\
             1,03/14/21 11:45:00 PM,1\n2,03/15/21 12:15:00 AM,2\n3,03/15/21 12:15:00 AM,",
            Some(-5),
        ),
        (
            "\"TOA5\",\"Weir\",\"CR1000\",\"6162\"\n\"TIMESTAMP\",\"RECORD\",\"Lvl\"\n\"TS\",\"RN\",\"mm\"\n\
             \"\",\"\",\"Avg\"\n\"2021-03-14 23:45:00\",7,1000\n\"2021-03-15 00:15:00\",8,2000",
            None,
        ),
    ] {
        let series = read(text, Level);
        assert_points(&series, &[[0.0, 1.0], [1800.0, 2.0]], text);
        let origin = series.origin.expect(text);
        assert_eq!(origin.local.to_string(), "2021-03-14 23:45:00", "{text:?}");
        assert_eq!(origin.zone.map(|it| it.local_minus_utc() / 3600), hours_ahead, "{text:?}");
    }
}

#[test]
fn a_usgs_file_gives_each_parameter_across_a_change_of_the_clocks() {
    for column in ["00060", "69928_00060", "discharge", "5"] {
        let (flow, notices) = read_with(USGS, Discharge, Some(column), None).unwrap();
        assert_points(&flow, &[[0.0, 100.0 * CFS], [1800.0, 300.0 * CFS]], column);
        assert!(notices.contains("line 10 has no value"), "{notices}");
    }
    let bare = &USGS[USGS.find("agency_cd").unwrap()..];
    let stage = read_with(bare, Level, Some("00065"), None).unwrap().0;
    assert_points(&stage, &[[0.0, 3.048], [900.0, 4.572], [1800.0, 6.096]], bare);
    let refusal = |column| read_with(USGS, Discharge, column, None).unwrap_err().to_string();
    assert!(refusal(None).contains("\"69929_00065\" for \"Gage height, feet\""));
    assert!(refusal(Some("Gage height")).contains("not in a unit of discharge"));
}

#[test]
fn a_unit_is_believed_wherever_it_is_named() {
    for (heading, quantity, size) in [
        ("t,Flow (cfs)", Discharge, CFS),
        ("t,Q [ft³/s]", Discharge, CFS),
        ("t,discharge_ft3_s", Discharge, CFS),
        ("t,Flow in cubic feet per second", Discharge, CFS),
        ("# Units: CFS\nt,Q", Discharge, CFS),
        ("Discharge in cfs at the weir\nt,Q", Discharge, CFS),
        ("t,Q (m^3 s^-1)", Discharge, 1.0),
        ("t,discharge_m3s", Discharge, 1.0),
        ("t,Flow in", Discharge, 1.0),
        ("t,Flow at Ft Smith (observed)", Discharge, 1.0),
        ("# converted from cfs\nt,Q (cumecs)", Discharge, 1.0),
        ("t,Q (l/s)", Discharge, 1e-3),
        ("t,Q (ML/d)", Discharge, 1e3 / 86_400.0),
        ("t,Q m3/h", Discharge, 1.0 / 3600.0),
        ("t,Stage (ft NAVD88)", Level, 0.3048),
        ("t,Level (mAOD)", Level, 1.0),
        ("t,Ft Smith", Level, 1.0),
        ("t,Rain (in/hr)", DepthRate, 25.4),
        ("t,rain_mm_h", DepthRate, 1.0),
        ("t,Rain (mm/15min)", DepthRate, 4.0),
        ("t,Rain (mm/day)", DepthRate, 1.0 / 24.0),
        ("t,Rain", DepthRate, 1.0),
    ] {
        let series = read(&format!("{heading}\n0,2\n60,4"), quantity);
        assert_points(&series, &[[0.0, 2.0 * size], [60.0, 4.0 * size]], heading);
    }
    let overridden = read_with("t,A (furlongs),B\n0,2,3", Discharge, Some("a"), Some("cfs"));
    assert_points(&overridden.unwrap().0, &[[0.0, 2.0 * CFS]], "unit");
}

#[test]
fn depths_of_rain_fall_in_their_own_intervals() {
    for text in [
        "Time (min),Rainfall (mm)\n0,0\n5,2\n10,6\n20,17",
        "Time (min),Rainfall (mm)\n5,2\n10,6\n20,17",
        "Time (min),Cumulative rainfall (mm)\n5,2\n10,8\n15,\n20,25",
        "# accumulated\nminutes,P (cm)\n0,10\n5,10.2\n10,10.8\n20,1.7",
        "Date / Time,PRECIP\nUnits,MM\nType,PER-CUM\n01Jan2000 0000,0\n01Jan2000 0005,2\n\
         01Jan2000 0010,6\n01Jan2000 0020,17",
    ] {
        let series = read(text, DepthRate);
        for (from, to, wanted) in [(0.0, 300.0, 2.0), (300.0, 600.0, 6.0), (0.0, 1e5, 25.0)] {
            assert!((depth(&series, from, to) - wanted).abs() < 1e-3, "{text:?}: {series:?}");
        }
    }
    let gapped = read("min,Rain (in)\n0,T\n5,1\n10,-9999\n15,3", DepthRate);
    assert!((depth(&gapped, 0.0, 1e5) - 6.0 * 25.4).abs() < 1e-2);
    let given = read_with("0,0\n60,1\n120,3", DepthRate, None, Some("cumulative mm")).unwrap().0;
    assert!((depth(&given, 0.0, 1e5) - 3.0).abs() < 1e-3);
}

#[test]
fn a_gap_is_bridged_with_a_notice() {
    for gap in ["", "NaN", "-9999", "-9999.0", "#N/A", "---", "-901", "-3.4028235e38", ",99"] {
        let text = format!("time,rate\n0,10\n30,{gap}\n60,10");
        let (series, notices) = read_with(&text, Discharge, None, None).unwrap();
        assert_points(&series, &[[0.0, 10.0], [60.0, 10.0]], &text);
        assert!(notices.contains("line 3 has no value"), "{text:?}: {notices}");
    }
}

#[test]
fn a_doubtful_series_is_refused_with_its_cause() {
    for (text, words) in [
        ("time,rate\n", "no rows"),
        ("time,rate\n0,x\n60,2", ":2: \"x\" is not a number"),
        ("0,1\n#N/A,10\n120,1", ":2: \"#N/A\" is not a time"),
        ("#N/A,10\n120,1", ":1: \"#N/A\" is not a time"),
        ("time,rate\nabout 0,10\n120,1", ":2: \"about 0\" is not a time"),
        ("time,rate\n,10\n120,1", ":2: \"\" is not a time"),
        ("0,1\n\nsoon,10\n120,1", ":3: \"soon\" is not a time"),
        ("0,1,5\n60,2,5", "several columns of values (2, 3)"),
        ("time,flow\n0,1,5\n60,2,5", "several columns"),
        ("time,Weir,Mill\n0,1,\n60,,5", "several columns of values (\"Weir\", \"Mill\")"),
        ("0,1\n60,2\n30,3", ":3: times must rise"),
        ("0;1\n3,600;2", ":2: \"3,600\" may have decimals or thousands"),
        ("0;1,5\n3.600;2", ":2: \"3.600\" may have decimals or thousands"),
        ("03/04/2021 10:00,1\n03/04/2021 11:00,2", ":1: the day and month"),
        ("2021-02-28,1\n2021-02-30,2", ":2: \"2021-02-30\" is not a date"),
        ("t,Q (furlongs)\n0,1", "\"furlongs\" is not a known unit of discharge"),
        ("t,Q (1000 cfs)\n0,1", "\"1000 cfs\" is not a known unit"),
        ("t,Q (l/s/ha)\n0,1", "\"l/s/ha\" is not a known unit"),
        ("# unit: buckets\nt,Q\n0,1", "buckets"),
        ("# from cfs to m3/s\n0,1", "several units"),
        ("t (fortnights),Q\n0,1", "\"fortnights\" is not a known unit of time"),
        ("t,Stage (m)\n0,1", "not in a unit of discharge"),
        ("t,Q\n0,-9999\n5,-9999", "every value"),
        ("station,date,Q\n7,2021-01-01,1\n8,2021-01-02,1", ":3: `station` changes"),
    ] {
        let message = read_with(text, Discharge, None, None).expect_err(text).to_string();
        assert!(message.contains(words), "{text:?}: {message}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn a_damaged_file_gives_rising_finite_points_or_an_error(
        edits in prop::collection::vec((0..USGS.len(), "[\t\n ,;:#\"(é0-9a-z-]{0,3}"), 1..12),
    ) {
        let mut text = USGS.to_owned();
        for (at, new) in edits {
            let at = text.floor_char_boundary(at);
            text.replace_range(at..text.ceil_char_boundary((at + 2).min(text.len())), &new);
        }
        if let Ok((series, _)) = read_with(&text, DepthRate, Some("7"), Some("mm")) {
            prop_assert!(series.points.as_flattened().iter().all(|it| it.is_finite()));
            prop_assert!(series.points.is_sorted_by(|a, b| a[0] < b[0]));
        }
    }
}
