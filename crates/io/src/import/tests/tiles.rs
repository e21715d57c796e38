//! Tiles in lists, folders and archives, and crops of them.

use std::io::{Cursor, Write};

use super::geotiffs::UTM;
use super::tiff_writer::{Field, Tiff};
use super::{Folder, assert_near, assert_refused};
use crate::geo::Resampling;
use crate::import::{Heightmap, Record, overlay};

const WEST: f64 = 500_000.0;
const NORTH: f64 = 4_000_000.0;

/// A slope, which resampling keeps, at so many metres east and south of the corner.
fn slope(east: f64, south: f64) -> f64 {
    200.0 + east + 0.25 * south
}

/// A part of the slope, whose own corner is so many metres from that one.
fn tile([east, south]: [f64; 2], size: [usize; 2], cell: f64) -> Tiff {
    let centre = |index: usize| (index as f64 + 0.5) * cell;
    let height = |index| slope(east + centre(index % size[0]), south + centre(index / size[0]));
    Tiff::new(size, &Vec::from_iter((0..size[0] * size[1]).map(height))).placed(
        [WEST + east, NORTH - south],
        [cell; 2],
        &UTM,
    )
}

#[track_caller]
fn assert_is(map: &Heightmap, corner: [f64; 2], size: [usize; 2]) {
    assert_eq!([map.columns, map.rows], size);
    assert_near(&map.heights, &tile(corner, size, 10.0).bands[0]);
    assert_eq!(map.georeference.as_ref().unwrap().bounds()[0], WEST + corner[0]);
}

pub(super) fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn tiles_that_overlap_join_in_any_order_and_a_missing_one_is_a_gap() {
    let mut folder = Folder::new();
    let names = ["in/a.tif", "in/b.TIF", "in/deeper/c.tiff", "in/d.tif"];
    for (name, corner) in names.iter().zip([[30.0, 20.0], [0.0, 0.0], [0.0, 20.0], [30.0, 0.0]]) {
        folder.put(name, tile(corner, [4, 3], 10.0).bytes());
    }
    folder.put("in/readme.txt", "Tiles of 2024");
    folder.put("in/._a.tif", "macOS");
    for list in [&["in"][..], &names] {
        assert_is(&folder.survey(list, "").unwrap(), [0.0; 2], [7, 5]);
    }
    let holed = folder.survey(&names[1..], "").unwrap();
    assert_eq!(holed.heights.iter().filter(|height| height.is_nan()).count(), 3 * 2);
}

#[test]
fn a_coarse_tile_is_resampled_and_lies_under_a_fine_one() {
    let mut folder = Folder::new();
    let mut fine = tile([20.0, 20.0], [2, 2], 10.0);
    fine.bands[0][0] = 999.0;
    folder.put("fine.tif", fine.bytes());
    folder.put("coarse.tif", tile([0.0; 2], [4, 4], 20.0).bytes());
    let map = folder.survey(&["fine.tif", "coarse.tif"], "").unwrap();
    assert_eq!((map.columns, map.cell_size.x), (8, 10.0));
    assert_near(&[map.heights[2 * 8 + 2], map.heights[5 * 8 + 4]], &[999.0, slope(45.0, 55.0)]);
}

#[test]
fn two_layers_of_one_ground_are_not_mixed() {
    let (mut folder, mut roofs) = (Folder::new(), tile([0.0; 2], [2, 2], 10.0));
    folder.put("in/dtm.tif", roofs.bytes());
    roofs.bands[0].iter_mut().for_each(|height| *height += 8.0);
    folder.put("in/dsm.tif", roofs.bytes());
    assert_refused(folder.survey(&["in"], ""), "other heights for the same ground");
}

#[test]
fn archives_are_read_as_folders() {
    let mut folder = Folder::new();
    let [west, east] = [0.0, 20.0].map(|east| tile([east, 0.0], [2, 2], 10.0).bytes());
    let inner = zipped(&[("east.tif", &east)]);
    let outer = zipped(&[("../west.tif", &west), ("more/inner.zip", &inner)]);
    assert_is(&folder.heightmap("a.zip", outer, "").unwrap(), [0.0; 2], [4, 2]);

    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&west).unwrap();
    assert_is(
        &folder.heightmap("a.tif.gz", packed.finish().unwrap(), "").unwrap(),
        [0.0; 2],
        [2, 2],
    );
    assert_refused(folder.heightmap("b.zip", zipped(&[("a.tif", b"no")]), ""), "b.zip");
}

#[test]
fn a_crop_keeps_the_centres_inside_it_and_decodes_nothing_else() {
    let whole = Tiff { tile: Some(16), compression: 8, ..tile([0.0; 2], [40, 40], 10.0) };
    let (mut folder, mut file) = (Folder::new(), whole.bytes());
    // The first tile follows the header.
    file[8..40].fill(0xff);
    assert_refused(folder.heightmap("a.tif", &file, ""), "damaged");
    let crop = |[west, south, east, north]: [f64; 4]| {
        format!("crop = {:?}", [WEST + west, NORTH - south, WEST + east, NORTH - north])
    };
    let map = folder.survey(&["a.tif"], &crop([304.0, 346.0, 999.0, 286.0])).unwrap();
    assert_is(&map, [300.0, 290.0], [10, 6]);
    let outside = folder.survey(&["a.tif"], &crop([500.0, 50.0, 600.0, 0.0]));
    assert_refused(outside, "within [500000, 3999600, 500400, 4000000]");
}

#[test]
fn tiles_past_the_limit_are_refused_with_a_crop_that_opens() {
    let mut folder = Folder::new();
    folder.put("in/a.tif", tile([0.0; 2], [4, 4], 10.0).bytes());
    folder.put("in/b.tif", tile([200_000.0, 0.0], [4, 4], 10.0).bytes());
    let message = folder.survey(&["in"], "").unwrap_err().to_string();
    let (cause, crop) = message.split_once("terrain.").unwrap();
    assert!(cause.contains("20004 x 4 samples is past the limit"), "{message}");
    assert_eq!(folder.survey(&["in"], crop).unwrap().rows, 4);
}

#[test]
fn another_grid_is_laid_over_the_terrain_by_its_own_place() {
    let mut folder = Folder::new();
    let survey = folder.heightmap("a.tif", tile([0.0; 2], [4, 2], 10.0).bytes(), "").unwrap();
    let other = tile([-20.0, -20.0], [10, 10], 5.0).with(42_113, Field::Text("-1"));
    let other = folder.put("b.tif", other.bytes());
    let grids = (&survey, &survey.lattice());
    let values =
        overlay(&other, grids, Resampling::Bilinear, None, &mut Record::default()).unwrap();
    assert_near(&values[..4], &[slope(5.0, 5.0), slope(15.0, 5.0), slope(25.0, 5.0), f64::NAN]);
}

#[test]
fn a_packed_grid_needs_no_extension() {
    let grid = b"ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2\n1 2 3 4";
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, grid).unwrap();
    let (packed, mut folder) = (packed.finish().unwrap(), Folder::new());
    let zip = zipped(&[("README", b"1 2 3"), ("DEM", grid)]);
    for (name, bytes) in [("DEM.gz", &packed), ("DEM.v2.GZ", &packed), ("a.zip", &zip)] {
        assert_eq!(folder.heightmap(name, bytes, "").unwrap().heights, [1.0, 2.0, 3.0, 4.0]);
    }
}
