use glam::{DAffine2, IVec2};
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::geo::{Crs, Georeference, Resampling};
use crate::import::{self, Heightmap, Lattice, RasterOptions, Record};
use crate::inputs::{Inputs, Memory};
use crate::testing::seeded;

fn file(name: &str, bytes: impl Into<Vec<u8>>) -> Location {
    Inputs::new(Memory::from_iter([(name, bytes.into())])).locate(name)
}

fn ground(crs: &str) -> Heightmap {
    let georeference = Georeference {
        size: IVec2::new(3, 2),
        map_from_sample: DAffine2::from_cols_array(&[0.1, 0.0, 0.0, -0.3, 600_000.7, 200_000.1]),
        crs: Crs::parse(crs).0.unwrap(),
    };
    Heightmap {
        columns: 3,
        rows: 2,
        cell_size: DVec2::new(0.1, 1.0 / 3.0),
        heights: vec![1.1, 2.0, f32::NAN, -4.0, 5.0, 6.0],
        height_step: 0.1,
        height_unit: 0.3048,
        georeference: Some(georeference),
    }
}

fn read_ground(bytes: Vec<u8>) -> Result<Heightmap> {
    import::heightmap(&[file("a.grid", bytes)], &RasterOptions::default(), &mut Record::default())
}

#[test]
fn a_survey_keeps_its_samples_and_its_place_on_the_earth() {
    let custom = "+proj=tmerc +lon_0=9.5 +ellps=bessel +towgs84=598,73,418 +units=ft";
    for crs in ["EPSG:21781", "EPSG:26714", "EPSG:7405", "EPSG:2277", "EPSG:65000", custom] {
        let (before, code) = (ground(crs), |code| Crs::from_code(code));
        let after = read_ground(survey(&before).unwrap()).unwrap();
        let facts = |it: &Heightmap| {
            let Georeference { map_from_sample, crs, .. } = it.georeference.clone().unwrap();
            let elsewhere =
                [4326, 4267, 4149].map(|to| crs.convert(it.map(DVec2::ONE)?, &code(to)));
            let scales = (it.cell_size, it.height_step, it.height_unit, crs.unit);
            format!("{:?}", (&it.heights, scales, map_from_sample, crs.code, crs.wkt, elsewhere))
        };
        assert_eq!(facts(&after), facts(&before), "{crs}");
    }
}

#[test]
fn a_coordinate_system_loses_the_paths_in_its_definition() {
    let before = ground("+proj=utm +zone=32 +ellps=GRS80 +geoidgrids=/home/ann/geoid.gtx");
    let bytes = survey(&before).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("ann"));
    let place = read_ground(bytes).unwrap().lon_lat(DVec2::ZERO);
    assert!(place.is_some() && place == before.lon_lat(DVec2::ZERO));
}

#[test]
fn a_raster_is_resampled_only_for_other_cells() {
    let survey = ground("EPSG:2056");
    let own = survey.lattice();
    let packed = file("a.grid", overlay(&own, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap());
    let read = |lattice: Lattice| {
        let record = &mut Record::default();
        import::overlay(&packed, (&survey, &lattice), Resampling::Nearest, Some(9.0), record)
    };
    assert_eq!(read(own).unwrap(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let coarser = Lattice { size: [2, 2].into(), step: own.step * DVec2::new(2.0, 1.0), ..own };
    assert_eq!(read(coarser).unwrap(), [1.0, 3.0, 4.0, 6.0]);
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_damaged_file_is_refused_or_keeps_its_promises(at: Index, byte: u8) {
        let harmed = |mut bytes: Vec<u8>| {
            *at.get_mut(&mut bytes) = byte;
            bytes
        };
        let whole = ground("+proj=utm +zone=32 +ellps=GRS80");
        if let Ok(ground) = read_ground(harmed(survey(&whole).unwrap())) {
            prop_assert_eq!(ground.heights.len(), ground.columns * ground.rows);
            prop_assert!(ground.cell_size.min_element() > 0.0 && ground.extremes().0.is_finite());
        }
        let obj = file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\nf 2 4 3");
        let mesh = model(&import::model(&obj, &mut Vec::new()).unwrap()).unwrap().remove(0).1;
        if let Ok(model) = import::model(&file("a.mesh", harmed(mesh)), &mut Vec::new()) {
            for &index in model.parts.iter().flat_map(|part| model.indices_of(part)) {
                prop_assert!(model.vertices[index as usize].position.iter().all(|it| it.is_finite()));
            }
        }
        let two = lines(&[vec![DVec2::ZERO, DVec2::X], vec![DVec2::ONE; 3]]).unwrap();
        for line in read_lines(&file("a.lines", harmed(two))).into_iter().flatten().flatten() {
            prop_assert!(line.len() >= 2 && line.iter().all(|point| point.is_finite()));
        }
    }
}
