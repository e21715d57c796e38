//! Each kind of file, cut short and corrupted. It is either refused by name, or read into something
//! that keeps its type's promises.

use glam::Vec3;
use image::{DynamicImage, ImageFormat, RgbImage};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::geotiffs::any_layout;
use super::heightmaps::{ASC, exr, png_16};
use super::models::{MTL, OBJ};
use super::pictures::aerial_photo;
use super::points::XYZ;
use super::tiles::zipped;
use super::{Folder, encoded};
use crate::diagnostic::Result;
use crate::import::{Heightmap, Model, panorama, picture};

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub(super) fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone, Debug)]
pub(super) enum Harm {
    Cut,
    Overwrite(Vec<u8>),
    Insert(&'static str),
}

pub(super) fn harms() -> impl Strategy<Value = Vec<(Index, Harm)>> {
    let extremes = vec![vec![0; 4], vec![0xff; 8], vec![0xff, 0x3f], vec![0x7f; 4], vec![0x80]];
    let words =
        vec!["-", "/", "\\\n", "\n", " 0 ", "e38", "e-40", "nan", "9999999999", " 1 2", "é"];
    let harm = prop_oneof![
        1 => Just(Harm::Cut),
        5 => any::<u8>().prop_map(|byte| Harm::Overwrite(vec![byte])),
        2 => select(extremes).prop_map(Harm::Overwrite),
        2 => select(words).prop_map(Harm::Insert),
    ];
    prop::collection::vec((any::<Index>(), harm), 1..4)
}

pub(super) fn harmed(file: impl Into<Vec<u8>>, harms: &[(Index, Harm)]) -> Vec<u8> {
    let mut file = file.into();
    for (place, harm) in harms {
        let at = place.index(file.len() + 1);
        match harm {
            Harm::Cut => file.truncate(at),
            Harm::Overwrite(new) => {
                file[at..].iter_mut().zip(new).for_each(|(old, new)| *old = *new)
            }
            Harm::Insert(word) => drop(file.splice(at..at, word.bytes())),
        }
    }
    file
}

fn check<T>(read: Result<T>, name: &str, is_sound: impl Fn(&T) -> bool) {
    match read {
        Ok(value) => assert!(is_sound(&value)),
        Err(error) => assert!(error.to_string().contains(name), "{error}"),
    }
}

fn is_sound_heightmap(map: &Heightmap) -> bool {
    map.heights.len() == map.columns * map.rows
        && map.columns.min(map.rows) >= 2
        && map.heights.iter().any(|height| height.is_finite())
        && !map.heights.iter().any(|height| height.is_infinite())
        && map.cell_size.is_finite()
        && map.cell_size.min_element() > 0.0
        && map.height_step.is_finite()
}

fn is_sound_model(model: &Model) -> bool {
    bytemuck::cast_slice::<_, f32>(&model.vertices).iter().all(|number| number.is_finite())
        && model.vertices.iter().all(|vertex| Vec3::from(vertex.normal).is_normalized())
        && model.indices.iter().all(|&index| (index as usize) < model.vertices.len())
        && model.parts.iter().all(|part| (part.color + part.emission + part.roughness).is_finite())
}

fn colors() -> DynamicImage {
    RgbImage::from_fn(12, 6, |x, y| [1, x as u8 * 20, y as u8 * 40].into()).into()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn geotiffs(tiff in any_layout(), harms in harms()) {
        let file = harmed(tiff.bytes(), &harms);
        check(Folder::new().heightmap("a.tif", file, ""), "a.tif", is_sound_heightmap);
    }

    #[test]
    fn other_heightmaps(harms in harms()) {
        let mut folder = Folder::new();
        folder.put("a.prj", harmed(r#"PROJCS["x",UNIT["Foot",0.3]],VERTCS["z",UNIT["m",1]]"#, &harms));
        folder.put("a.pgw", harmed("2\n0\n0\n-2\n10\n20\n", &harms));
        let floats = [0.5_f32; 16].map(f32::to_le_bytes).concat();
        let files = [
            ("a.asc", ASC.into()),
            ("a.xyz", XYZ.into()),
            ("a.zip", zipped(&[("a.asc", ASC.as_bytes())])),
            ("a.png", png_16([1, 2, 3, 4])),
            ("b.png", encoded(colors(), ImageFormat::Png)),
            ("a.exr", exr(&[("R", [1.0; 4]), ("G", [2.0; 4])])),
            ("N10E010.hgt", vec![1; 32]),
            ("a.r16", vec![1; 32]),
            ("a.raw", floats.clone()),
            ("a.r32", floats),
        ];
        for (name, file) in files {
            check(folder.heightmap(name, harmed(file, &harms), ""), name, is_sound_heightmap);
        }
    }

    #[test]
    fn models(harms in harms()) {
        let mut folder = Folder::new();
        folder.put("model.mtl", harmed(MTL, &harms));
        assert!(is_sound_model(&folder.model(OBJ).unwrap()));
        check(folder.model(harmed(OBJ, &harms)), "model.obj", is_sound_model);
        for file in super::gltfs::PACKED_SADDLES.into_iter().chain([&*super::gltfs::glb(&[])]) {
            let glb = folder.put("a.glb", harmed(file, &harms));
            check(crate::import::model(&glb, &mut Vec::new()), "a.glb", is_sound_model);
        }
    }

    #[test]
    fn tangled_polygons(corners in prop::collection::vec([0..4, 0..4, 0..2], 3..120)) {
        let vertices: String = corners.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
        let face: String = (1..=corners.len()).map(|index| format!(" {index}")).collect();
        check(Folder::new().model(format!("{vertices}f{face}")), "no faces", is_sound_model);
    }

    #[test]
    fn pictures(harms in harms()) {
        let folder = Folder::new();
        let put = |name, image: DynamicImage| {
            folder.put(name, harmed(encoded(image, ImageFormat::from_path(name).unwrap()), &harms))
        };
        for name in ["a.jpg", "a.tga", "a.bmp", "a.tif"] {
            check(picture(&put(name, colors())), name, |image| !image.is_empty());
        }
        let photo = picture(&folder.put("b.tif", harmed(aerial_photo(), &harms)));
        check(photo, "b.tif", |image| !image.is_empty());
        for name in ["a.hdr", "a.exr"] {
            let sky = panorama(&put(name, colors().into_rgb32f().into()));
            check(sky, name, |sky| sky.iter().all(|light| light.is_finite()));
        }
    }
}
