//! Damaged result files. What sound ones hold is tested with the worlds that are made from them.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;

use super::Folder;
use super::damage::{harmed, harms, seeded};
use crate::import::{Record, Results, ResultsOptions};

#[rustfmt::skip]
const NAMES: [&str; 11] = [
    "feet.p01.hdf", "depths.xmdf", "depths.2dm", "french.slf", "unshared.sww", "mixed_map.nc",
    "groundwater.nc", "bearings.nc", "quadtree.nc", "turned.nc", "nodes.nc",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damaged_results_give_an_error_or_a_sound_run(name in select(&NAMES[..]), harms in harms()) {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/results");
        let (folder, read) = (Folder::new(), |name: &str| std::fs::read(samples.join(name)).unwrap());
        for other in ["depths.xmdf", "depths.2dm"] {
            folder.put(other, read(other));
        }
        let file = folder.put(name, harmed(read(name), &harms));
        if let Ok(results) = Results::open(&file, &ResultsOptions::default(), &mut Record::default()) {
            for frame in (0..results.header.seconds.len()).flat_map(|index| results.frame(index)) {
                assert!(frame.levels.len() == results.beds.len() && !frame.depths.iter().any(|it| it.is_infinite()));
            }
        }
    }
}
