//! Photos: where they land, and their colours.

use glam::DVec2;
use image::{ImageFormat, RgbImage, RgbaImage};

use super::geotiffs::UTM;
use super::tiff_writer::{Field, Tiff};
use super::{Folder, encoded};
use crate::import::{Record, drape};

const ORANGE: [u8; 3] = [200, 100, 50];
const TEAL: [u8; 3] = [20, 160, 180];
/// The terrain's north-west corner, which is at 123° W, 36.144718° N. It is 400 m a side.
const CORNER: [f64; 2] = [500_000.0, 4_000_000.0];

/// Of 32 pixels a side: orange in its western half and teal in its eastern.
fn halves(sample: (u16, u16), white: f64) -> Tiff {
    let value = |band: usize, index: usize| f64::from([ORANGE, TEAL][index % 32 / 16][band]);
    let band = |band| (0..32 * 32).map(|index| value(band, index) / 255.0 * white).collect();
    Tiff { bands: (0..3).map(band).collect(), sample, tile: Some(16), ..Tiff::new([32, 32], &[]) }
        .with(262, Field::Shorts(vec![2]))
        .placed(CORNER, [12.5; 2], &UTM)
}

fn bytes() -> Tiff {
    halves((1, 8), 255.0)
}

fn lay(folder: &mut Folder, names: &[&str]) -> RgbaImage {
    let ground = Tiff::new([40, 40], &[5.0; 1600]).placed(CORNER, [10.0; 2], &UTM);
    let (survey, mut record) =
        (folder.heightmap("in/ground.tif", ground.bytes(), ""), Record::default());
    let image = drape(&folder.locate(names), &survey.unwrap(), &mut record).unwrap();
    folder.notices = record.notices;
    image
}

fn laid(photo: &Tiff) -> RgbaImage {
    let mut folder = Folder::new();
    folder.put("photo.tif", photo.bytes());
    lay(&mut folder, &["photo.tif"])
}

/// The colour, or none, at so many metres east and south of the corner.
#[track_caller]
fn assert_shows(drape: &RgbaImage, at: [f64; 2], wanted: Option<[u8; 3]>) {
    let size = DVec2::new(drape.width().into(), drape.height().into());
    let pixel = ((DVec2::from(at) - 5.0) / 390.0 * size).as_uvec2();
    let found = drape[(pixel.x, pixel.y)].0;
    let is_near = |wanted: [u8; 3]| (0..3).all(|band| found[band].abs_diff(wanted[band]) <= 3);
    assert!(
        wanted.map_or(found[3] == 0, |it| found[3] == 255 && is_near(it)),
        "{found:?} at {at:?}"
    );
}

#[track_caller]
fn assert_halves_meet(drape: &RgbaImage, east: f64) {
    assert_shows(drape, [east - 25.0, 150.0], Some(ORANGE));
    assert_shows(drape, [east + 25.0, 150.0], Some(TEAL));
}

#[test]
fn a_photo_lands_where_it_says_on_any_map() {
    let shifted = laid(&bytes().placed([CORNER[0] + 100.0, CORNER[1] - 100.0], [12.5; 2], &UTM));
    assert_halves_meet(&shifted, 300.0);
    assert_shows(&shifted, [80.0, 200.0], None);
    assert_shows(&shifted, [200.0, 80.0], None);

    // A thousandth of a degree of longitude is 90 m here.
    let degrees =
        laid(&bytes().placed([-123.0, 36.144_718], [1e-4; 2], &[[1024, 2], [2048, 4326]]));
    assert_halves_meet(&degrees, 144.0);
    assert_shows(&degrees, [310.0, 150.0], None);
    assert_shows(&degrees, [100.0, 370.0], None);
}

#[test]
fn its_colours_are_the_same_however_they_are_stored() {
    let jpeg = Tiff { compression: 7, ..bytes() }.with(262, Field::Shorts(vec![6]));
    let packed = [50_000, 50_001].map(|compression| Tiff { compression, ..bytes() });
    let deep = [
        ((1, 16), 65_535.0),
        ((1, 16), 4095.0),
        ((1, 16), 10_000.0),
        ((3, 32), 1.0),
        ((3, 32), 255.0),
    ];
    for photo in
        deep.map(|(sample, white)| halves(sample, white)).into_iter().chain(packed).chain([jpeg])
    {
        assert_halves_meet(&laid(&photo), 200.0);
    }
}

#[test]
fn a_fourth_band_cuts_out_only_if_it_is_truly_alpha() {
    let with = |kind, value: fn(usize) -> usize| {
        let mut photo = bytes().with(338, Field::Shorts(vec![kind]));
        photo.bands.push((0..32 * 32).map(|index| value(index) as f64).collect());
        laid(&photo)
    };
    for kind in [0, 2] {
        assert_halves_meet(&with(kind, |index| index * 37 % 256), 200.0);
    }
    let cut = with(2, |index| if index < 32 * 16 { 255 } else { 0 });
    assert_halves_meet(&cut, 200.0);
    assert_shows(&cut, [100.0, 300.0], None);
}

#[test]
fn photos_are_found_among_the_heights_and_joined() {
    let mut folder = Folder::new();
    let photo =
        |color: [u8; 3]| encoded(RgbImage::from_pixel(20, 40, color.into()), ImageFormat::Png);
    for (name, color, east) in [("a", ORANGE, 500_005), ("b", TEAL, 500_205)] {
        folder.put(&format!("in/{name}.png"), photo(color));
        folder.put(&format!("in/{name}.pgw"), format!("10\n0\n0\n-10\n{east}\n3999995\n"));
    }
    folder.put("in/c.tif", bytes().placed([600_000.0, CORNER[1]], [1.0; 2], &UTM).bytes());
    assert_halves_meet(&lay(&mut folder, &["in"]), 200.0);
    assert_eq!(folder.survey(&["in"], "").unwrap().columns, 40);
}

#[test]
fn a_photo_with_no_place_is_stretched_and_one_far_away_is_not_drawn() {
    let mut folder = Folder::new();
    let halves = RgbImage::from_fn(32, 2, |x, _| [ORANGE, TEAL][x as usize / 16].into());
    folder.put("a.png", encoded(halves, ImageFormat::Png));
    assert_halves_meet(&lay(&mut folder, &["a.png"]), 200.0);
    folder.put("far.tif", bytes().placed([600_000.0, CORNER[1]], [1.0; 2], &UTM).bytes());
    assert_shows(&lay(&mut folder, &["far.tif"]), [200.0; 2], None);
    folder.assert_noticed("outside the terrain");
}
