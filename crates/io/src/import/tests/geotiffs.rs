//! GeoTIFF: every layout of the samples, and what the tags say of place, units and gaps.

use glam::DVec2;
use proptest::prelude::*;
use proptest::sample::select;

use super::damage::seeded;
use super::tiff_writer::{Field, Tiff};
use super::{Folder, assert_near, assert_refused};
use crate::import::{Heightmap, picture};

const NAN: f64 = f64::NAN;
pub(super) const UTM: [[u16; 2]; 2] = [[1024, 1], [3072, 32_610]];
const NO_DATA: u16 = 42_113;

/// A grid of 2 m cells whose values every type of sample holds exactly, laid out in any way.
pub(super) fn any_layout() -> impl Strategy<Value = Tiff> {
    let samples =
        vec![(1, 8), (2, 8), (1, 16), (2, 16), (3, 16), (1, 32), (2, 32), (3, 32), (3, 64)];
    let shape = ([2..40_usize, 2..40], 1..4_usize, select(vec![None, Some(16), Some(32)]));
    let coding = (select(samples), select(vec![1, 5, 8, 32_773, 50_000]), 1..4_u16);
    (shape, coding, any::<[bool; 3]>()).prop_map(
        |(shape, coding, [planar, big_endian, bigtiff])| {
            let ((size, bands, tile), (sample, compression, predictor)) = (shape, coding);
            let most_predictor =
                if matches!(compression, 5 | 8 | 50_000) { sample.0.max(2) } else { 1 };
            let lowest = if sample.0 == 1 { 0.0 } else { -60.0 };
            let value = |index: usize| lowest + (index * 7 % 127) as f64;
            let band = |band| (0..size[0] * size[1]).map(|index| value(index + band)).collect();
            Tiff {
                bands: (0..bands).map(band).collect(),
                predictor: predictor.min(most_predictor),
                sample,
                tile,
                planar,
                compression,
                big_endian,
                bigtiff,
                ..Tiff::new(size, &[])
            }
            .placed([500_000.0, 4_000_000.0], [2.0, 2.0], &UTM)
            .with(NO_DATA, Field::Text("-9999"))
        },
    )
}

fn square() -> Tiff {
    Tiff::new([2, 2], &[100.0, 200.0, 300.0, 400.0])
}

fn read(tiff: Tiff) -> Heightmap {
    Folder::new().heightmap("Höhe.TIF", tiff.bytes(), "").unwrap()
}

fn sample_at(map: &Heightmap, x: f64, y: f64) -> [f64; 2] {
    map.georeference.as_ref().unwrap().sample(DVec2::new(x, y)).into()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_layout_gives_the_first_band(tiff in any_layout()) {
        let map = read(tiff.clone());
        assert_eq!([map.columns, map.rows], tiff.size);
        assert_near(&map.heights, &tiff.bands[0]);
    }

    /// Its strips or tiles no longer add up, so nothing but the size can have been read.
    #[test]
    fn a_size_past_the_limit_is_refused_first(tiff in any_layout()) {
        let (mut folder, file) = (Folder::new(), tiff.with(257, Field::Longs(vec![70_000])).bytes());
        assert_refused(folder.heightmap("a.tif", &file, ""), "x 70000 samples is past the limit");
        assert_refused(picture(&folder.put("a.tif", file)), "x 70000 samples is past the limit");
    }
}

#[test]
fn map_coordinates_lead_to_samples() {
    let map = read(square().placed([1000.0, 5000.0], [10.0, 20.0], &UTM));
    assert_eq!(map.cell_size, DVec2::new(10.0, 20.0));
    assert_near(&sample_at(&map, 1015.0, 4990.0), &[1.0, 0.0]);
    let points = read(square().placed([1000.0, 5000.0], [10.0, 20.0], &[[1024, 1], [1025, 2]]));
    assert_near(&sample_at(&points, 1010.0, 4980.0), &[1.0, 1.0]);
}

#[test]
fn degrees_become_metres_at_the_centre_latitude() {
    let map = read(square().placed([10.0, 60.001], [0.001, 0.001], &[[1024, 2], [2048, 4326]]));
    assert_near(&map.cell_size.to_array(), &[55.800, 111.412]);
}

#[test]
fn web_mercator_shrinks_toward_the_poles() {
    let sixty_north = 8_399_737.9;
    let map = read(square().placed([0.0, sixty_north], [10.0, 10.0], &[[1024, 1], [3072, 3857]]));
    assert_near(&map.cell_size.to_array(), &[5.0126, 5.0042]);
}

/// The sizes are PROJ's geodesics across a cell of 100 m at 60 degrees north.
#[test]
fn any_projection_gives_metres_on_the_ground() {
    for (code, north, size) in [
        (3395, 8_362_698.5, [50.126, 50.126]),
        (4087, 6_679_169.4, [50.126, 100.083]),
        (6933, 6_351_420.0, [57.832, 172.914]),
        // Within 1% of true.
        (32_610, 6_651_411.0, [100.0, 100.0]),
    ] {
        let map =
            read(square().placed([0.0, north + 100.0], [100.0; 2], &[[1024, 1], [3072, code]]));
        assert_near(&map.cell_size.to_array(), &size);
    }
}

#[test]
fn lerc_keeps_its_mask() {
    let heights = [1.5, NAN, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    let tiff = Tiff { compression: 34_887, ..Tiff::new([2, 4], &heights) };
    assert_near(&read(tiff.placed([0.0; 2], [1.0; 2], &UTM)).heights, &heights);
}

#[test]
fn heights_take_their_unit_and_their_sign_from_the_file() {
    let placed =
        |vertical| square().placed([0.0; 2], [1.0; 2], &[UTM[0], UTM[1], [4096, vertical]]);
    assert_near(&read(placed(5715)).heights[..1], &[-100.0]);
    assert_near(&read(placed(6360)).heights[..1], &[30.48]);
    let unit = r#"<GDALMetadata><Item sample="0" role="unittype">cm</Item></GDALMetadata>"#;
    assert_near(&read(placed(0).with(42_112, Field::Text(unit))).heights[..1], &[1.0]);
    let keys = "height_scale = 0.5\nheight_offset = 7\nnodata = 200";
    let map = Folder::new().heightmap("a.tif", placed(5715).bytes(), keys).unwrap();
    assert_near(&map.heights, &[57.0, NAN, 157.0, 207.0]);
}

#[test]
fn files_beside_it_give_its_scale_and_its_mask() {
    let mut folder = Folder::new();
    folder.put(
        "a.tif.aux.xml",
        "\u{feff}<PAMDataset><PAMRasterBand band='1'><Offset>10</Offset><Scale>2</Scale>\r\n\
         <UnitType>ft</UnitType><NoDataValue>4.0E+02</NoDataValue></PAMRasterBand></PAMDataset>",
    );
    folder.put("a.tif.msk", in_bits(1, [0b1000_0000, 0b1100_0000]).bytes());
    let map = folder.heightmap("a.tif", square().bytes(), "").unwrap();
    assert_near(&map.heights, &[64.008, NAN, 185.928, NAN]);
}

#[test]
fn zeros_around_high_ground_are_a_collar_but_by_a_coast_are_the_sea() {
    let read = |lowest| {
        read(Tiff::new([2, 2], &[0.0, lowest, 700.0, 800.0]).placed([0.0; 2], [1.0; 2], &UTM))
    };
    assert!(read(600.0).heights[0].is_nan());
    assert_eq!(read(2.0).heights[0], 0.0);
}

#[test]
fn feet_are_known_by_their_unit_or_by_their_system() {
    for key in [[3076, 9002], [3072, 2227], [3072, 6420]] {
        let map = read(square().placed([0.0, 0.0], [10.0, 10.0], &[[1024, 1], key]));
        assert_near(&[map.cell_size.x, map.heights[0].into()], &[3.048, 30.48]);
    }
    let twin = read(square().placed([0.0, 0.0], [10.0, 10.0], &[[1024, 1], [3072, 6419]]));
    assert_eq!((twin.cell_size.x, twin.heights[0]), (10.0, 100.0));
    let mixed = read(square().placed([0.0, 0.0], [10.0, 10.0], &[[3072, 2227], [4099, 9001]]));
    assert_near(&[mixed.cell_size.x, mixed.heights[0].into()], &[3.048, 100.0]);
}

#[test]
fn gdal_scale_and_offset_apply() {
    let metadata = r#"<GDALMetadata><Item name="OFFSET" sample="0" role="offset">-5</Item>
        <Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>"#;
    let map = read(Tiff { sample: (1, 16), ..square() }.with(42_112, Field::Text(metadata)));
    assert_near(&map.heights, &[5.0, 15.0, 25.0, 35.0]);
}

#[test]
fn a_grid_stored_from_the_south_is_turned_north_up() {
    let mut matrix = vec![0.0; 16];
    (matrix[0], matrix[3], matrix[5], matrix[7]) = (10.0, 1000.0, 10.0, 5000.0);
    let map = read(square().with(34_264, Field::Doubles(matrix)));
    assert_near(&map.heights, &[300.0, 400.0, 100.0, 200.0]);
    assert_near(&sample_at(&map, 1005.0, 5005.0), &[0.0, 1.0]);
}

#[test]
fn gaps_are_found_however_they_are_marked() {
    let marks = [(0.0, "0"), (-3.402_823e38, "-3.40282e+38"), (NAN, "nan"), (-9999.0, "")];
    for (value, declared) in marks {
        let tiff = Tiff::new([2, 2], &[value, 5.0, 6.0, 7.0]).with(NO_DATA, Field::Text(declared));
        assert_near(&read(tiff).heights, &[NAN, 5.0, 6.0, 7.0]);
    }
    let mut masked = square().with(338, Field::Shorts(vec![2]));
    masked.bands.push(vec![255.0, 0.0, 255.0, 255.0]);
    assert_near(&read(masked).heights, &[100.0, NAN, 300.0, 400.0]);
}

#[test]
fn heights_are_unpacked_from_colour_bands() {
    for planar in [false, true] {
        let bands = [1.0, 150.0, 8.0].map(|byte| vec![byte; 4]).into();
        let file = Tiff { bands, planar, sample: (1, 8), ..square() }.bytes();
        let map = Folder::new().heightmap("a.tif", file, "encoding = 'terrain-rgb'").unwrap();
        assert_near(&map.heights, &[394.4; 4]);
    }
}

/// One byte to a row, tagged as two values of `bits` each.
fn in_bits(bits: u16, rows: [u8; 2]) -> Tiff {
    Tiff { sample: (1, 8), ..Tiff::new([1, 2], &rows.map(f64::from)) }
        .with(256, Field::Shorts(vec![2]))
        .with(258, Field::Shorts(vec![bits]))
}

#[test]
fn samples_need_not_be_whole_bytes() {
    let tiff = in_bits(3, [1 << 5 | 7 << 2, 4 << 5]).placed([0.0; 2], [1.0; 2], &UTM);
    assert_eq!(read(tiff).heights, [1.0, 7.0, 4.0, 0.0]);
}

#[test]
fn an_overview_is_passed_over_and_a_mask_applied() {
    let mask = in_bits(1, [0b1000_0000, 0b1100_0000]).with(254, Field::Longs(vec![4]));
    let overview = Tiff { next: Some(mask.into()), ..Tiff::new([1, 1], &[250.0]) };
    let tiff = Tiff { next: Some(overview.with(254, Field::Longs(vec![1])).into()), ..square() };
    assert_near(&read(tiff).heights, &[100.0, NAN, 300.0, 400.0]);
}

#[test]
fn how_it_is_displayed_does_not_change_heights() {
    for interpretation in [0, 3] {
        let tiff =
            Tiff { sample: (2, 16), ..square() }.with(262, Field::Shorts(vec![interpretation]));
        assert_eq!(read(tiff).heights, [100.0, 200.0, 300.0, 400.0]);
    }
}

#[test]
fn a_world_file_places_a_plain_image() {
    let mut folder = Folder::new();
    folder.put("a.TFW", "5.0\r\n0\r\n0\r\n-4.0\r\n1000\r\n2000\r\n");
    let map = folder.heightmap("a.tif", square().bytes(), "").unwrap();
    assert_eq!(map.cell_size, DVec2::new(5.0, 4.0));
    assert_near(&sample_at(&map, 1005.0, 1996.0), &[1.0, 1.0]);
}

#[test]
fn refusals_name_the_cause() {
    let refused = |tiff: Tiff, words| {
        assert_refused(Folder::new().heightmap("a.tif", tiff.bytes(), ""), words);
    };
    refused(square().with(256, Field::Longs(vec![16_386])), "limit of 16,385");
    refused(square().with(256, Field::Longs(vec![16_385])), "incomplete");
    refused(square().with(259, Field::Shorts(vec![50_000])), "damaged");
    refused(Tiff { compression: 40_000, ..square() }, "gdal_translate");
    refused(Tiff::new([2, 2], &[NAN; 4]), "every sample");
    refused(Tiff::new([2, 1], &[1.0; 2]), "at least 2 x 2");
}

#[test]
fn a_negative_row_spacing_still_runs_south() {
    let map = read(square().placed([500_000.0, 4_000_000.0], [2.0, -2.0], &UTM));
    assert_near(&map.heights, &[100.0, 200.0, 300.0, 400.0]);
    assert_near(&sample_at(&map, 500_001.0, 3_999_997.0), &[0.0, 1.0]);
}

#[test]
fn coordinates_that_cannot_be_those_of_their_system_are_refused() {
    let mut folder = Folder::new();
    let grid = |corner: &str, cell| format!("ncols 2\nnrows 2\n{corner}\ncellsize {cell}\n1 2 3 4");
    let projected = grid("xllcorner 500000\nyllcorner 4000000", 2.0);
    assert_refused(folder.heightmap("a.asc", projected, "crs = 'EPSG:4326'"), "are a map's");
    let degrees = grid("xllcorner 9\nyllcorner 46", 0.01);
    assert_refused(folder.heightmap("a.asc", degrees, "crs = 'EPSG:32632'"), "are longitude and");
    let mislabelled = square().placed([5e5, 4e6], [2.0; 2], &[[1024, 2], [2048, 4326]]).bytes();
    assert_refused(folder.heightmap("a.tif", &mislabelled, ""), "set terrain.crs");
    let corrected = folder.heightmap("a.tif", mislabelled, "crs = 'EPSG:32610'").unwrap();
    assert_eq!(corrected.cell_size, DVec2::splat(2.0));
}
