//! A scene and its pack give the same world, and the pack has nothing more in it.

use std::io::Read;
use std::path::Path;

use image::{Rgb, Rgb32FImage, Rgba, RgbaImage};
use serde_json::json;

use super::{Fixture, bowl};
use crate::diagnostic::Result;
use crate::inputs::{Inputs, Memory};
use crate::pack::PackWriter;
use crate::scene::{Document, Scene, Source};
use crate::world::World;

const KEYS: &str = r#"
crop = [500005, 4000005, 500036, 4000036] # secret: from /home/ann
drape = "photo.png"
[sky]
hdr = "sky.exr"
[picture]
lut = "grade.cube"
post = "post.wgsl"
[[lake]]
level = 3
dams = ["dam.geojson", [[-9, 0], # secret
  [-9, 1]]]
[[river]]
path = "river.geojson"
[[prop]]
model = "FOLDER/secret.obj"
textures = "FOLDER"
at = [8, 8]
[[prop]]
model = "builtin:rock_a.obj"
at = [-8, 8]
[[prop]]
model = "FOLDER/secret.obj"
textures = "FOLDER"
at = [8, -8]
[flow]
duration = 60
roughness = "rough.asc"
infiltration = "rough.asc"
rain = "rain.csv"
[[flow.source]]
line = "dam.geojson"
[flow.source.rate] # secret
file = "gauge.csv"
column = "Flow"
"#;

/// A scene that names every kind of file, each with a word in it that must not be passed on.
fn everything() -> (Fixture, World) {
    let site = Fixture::new(41, bowl);
    let path = |name| site.0.path().join(name);
    let photo =
        RgbaImage::from_fn(5, 4, |x, y| Rgba([x as u8 * 50, y as u8 * 60, 9, x as u8 * 60]));
    photo.save(path("photo.png")).unwrap();
    Rgb32FImage::from_fn(4, 2, |x, _| Rgb([0.1 * x as f32, 70.3, 1e-3]))
        .save(path("sky.exr"))
        .unwrap();
    let line =
        |points| format!(r#"{{"type": "LineString", "note": "secret", "coordinates": {points}}}"#);
    let rough =
        "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 21\n.02 .03 .04 .05";
    for (name, text) in [
        ("grade.cube", "# secret\nLUT_1D_SIZE 2\n0.1 0 0\n1 0.7 1\n"),
        (
            "post.wgsl",
            "// secret\nfn post(uv: vec2f) -> vec3f { /* secret */ return picture(uv); }",
        ),
        ("dam.geojson", &line("[[500022.3, 4000010], [500022.1, 4000030]]")),
        ("river.geojson", &line("[[500090, 4000020], [500034, 4000020], [500026, 4000021]]")),
        (
            "secret.obj",
            "# secret\nmtllib a.mtl\nusemtl secret\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\nf 1/1 2/1 3/1",
        ),
        ("a.mtl", "newmtl secret\nKd 0.3 0.2 0.1\nd 0.4\nmap_Kd C:\\secret\\photo.png"),
        ("rough.asc", rough),
        ("rain.csv", "time,rain (mm)\n10,1\n70,2.2"),
        (
            "gauge.csv",
            "date,secret,Flow (cfs)\n2024-09-14T06:00+02:00,7,1\n2024-09-14T06:07+02:00,7,3",
        ),
    ] {
        site.write(name, text);
    }
    let folder = site.0.path().to_string_lossy().replace('\\', "/");
    let world = site.load(&KEYS.replace("FOLDER", &folder));
    (site, world)
}

fn unpack(bytes: &[u8]) -> Result<World> {
    let name = Path::new("sent.eyewall");
    let source = Source::open_in(Inputs::new(Memory::from_iter([(name, bytes)])), name)?;
    World::load(&Scene::from_source(source)?)
}

#[test]
fn a_pack_gives_the_same_world_from_memory() {
    let (site, before) = everything();
    let bytes = before.pack().unwrap();
    drop(site);
    let after = unpack(&bytes).unwrap();
    let (old, new) = (before.survey.as_ref().unwrap(), after.survey.as_ref().unwrap());
    assert_eq!((new.columns, &new.heights), (31, &old.heights));
    assert!(**before.ground.as_ref().unwrap() == **after.ground.as_ref().unwrap());
    let [old, new] = [&before, &after].map(|world| world.flow.as_deref().unwrap());
    assert_eq!(
        (&old.columns, &old.roughness, &old.soil),
        (&new.columns, &new.roughness, &new.soil)
    );
    assert_eq!((old.start, &old.rain, &old.sources), (new.start, &new.rain, &new.sources));
    assert!(new.start.is_some() && new.dams.len() == 1 && old.dams == new.dams);
    assert_eq!(before.sites.rivers, after.sites.rivers);
    assert_eq!(before.drape.as_deref(), after.drape.as_deref());
    assert_eq!(before.panorama.as_deref(), after.panorama.as_deref());
    assert_eq!(before.lut.as_ref().unwrap().colors, after.lut.as_ref().unwrap().colors);
    assert_eq!(after.models.len(), 2);
    for (old, new) in before.models.iter().zip(after.models.iter()) {
        assert_eq!((&old.vertices, &old.indices), (&new.vertices, &new.indices));
        assert_eq!((&old.images, old.bounds), (&new.images, new.bounds));
        assert_eq!(format!("{:?}", old.parts), format!("{:?}", new.parts));
    }
    assert_eq!(after.models[0].images.len(), 1);
    assert_eq!(after.pack().unwrap(), bytes, "a pack of a pack is the same pack");
}

#[test]
fn a_pack_holds_no_path_comment_or_other_column() {
    let (site, world) = everything();
    let pack = unpack(&world.pack().unwrap()).unwrap().scene.locate("");
    let folder = site.0.path().file_name().unwrap().to_string_lossy();
    let names = pack.list().unwrap();
    assert_eq!(names.len(), 14, "{names:?}");
    for name in names {
        let mut bytes = name.as_encoded_bytes().to_vec();
        pack.join(&name).open().unwrap().read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("secret") && !text.contains(&*folder), "{name:?}: {text}");
    }
}

#[test]
fn a_pack_reads_nothing_outside_itself_and_opens_no_archive() {
    let site = Fixture::new(5, bowl);
    let outside = site.0.path().join("ground.asc");
    let vrt = r#"<VRTDataset rasterXSize="5" rasterYSize="5"></VRTDataset>"#;
    for (named, words) in [
        (&*outside.to_string_lossy(), "only the files that it holds"),
        ("../ground.asc", "only the files that it holds"),
        ("a.vrt", "not a grid of heights"),
        ("a.zip", "may not hold another archive"),
    ] {
        let mut pack = PackWriter::new().unwrap();
        pack.add("a.vrt", vrt.as_bytes()).unwrap();
        pack.add("a.zip", &PackWriter::new().unwrap().finish("").unwrap()).unwrap();
        let path = site.0.path().join("sent.eyewall");
        std::fs::write(&path, pack.finish(&format!("terrain.heightmap = '{named}'")).unwrap())
            .unwrap();
        let message = World::load(&Scene::open(path).unwrap()).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_town_keeps_its_places_and_its_properties_to_the_last_bit() {
    let site = Fixture::new(41, bowl);
    let house = |index: i32| {
        let [x, z] = [500_001.0 + f64::from(index) * 0.37, 4_000_002.0 + f64::from(index) * 0.31];
        let ring = [[x, z], [x + 0.3, z], [x, z + 0.3], [x, z]];
        let geometry = json!({"type": "Polygon", "coordinates": [ring]});
        json!({"type": "Feature", "properties": {"worth": x / 7.0}, "geometry": geometry})
    };
    let features = Vec::from_iter((0..100).map(house));
    site.write(
        "town.geojson",
        &json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    let before = site.load("[town]\nfeatures = 'town.geojson'");
    let after = unpack(&before.pack().unwrap()).unwrap();
    let [old, new] = [&before, &after].map(|world| &world.town.as_ref().unwrap().buildings);
    assert_eq!(new.len(), 100);
    for ((old, new), feature) in old.iter().zip(new).zip(&features) {
        assert_eq!(old.polygons, new.polygons);
        assert_eq!(new.properties()["worth"], feature["properties"]["worth"]);
    }
}

#[test]
fn a_pack_carries_the_case_that_it_is_compared_with() {
    let site = Fixture::new(9, bowl);
    let lakes = "lake = [{ level = 1 }, { level = 1.5 }, { level = 2 }]";
    site.write("before.toml", &format!("terrain.heightmap = 'ground.asc' # secret\n{lakes}"));
    let world = site.load("[compare]\nscene = 'before.toml'\nwithout = 'lake.0'");
    let world = unpack(&world.pack().unwrap()).unwrap();
    let other = &world.compared.as_ref().unwrap().world;
    assert_eq!(Vec::from_iter(other.lakes.iter().map(|lake| lake.level())), [1.5, 2.0]);
    assert!(
        other.caption.as_deref() == Some("before") && !other.scene.source.text.contains("secret")
    );
    assert_eq!(world.scene.locate("").list().unwrap().len(), 4, "the terrain is there once");

    let mut outer = PackWriter::new().unwrap();
    outer.add("inner.eyewall", &world.pack().unwrap()).unwrap();
    let message = unpack(&outer.finish("compare.scene = 'inner.eyewall'").unwrap()).err().unwrap();
    assert!(message.to_string().contains("may not hold another"), "{message}");
}

#[test]
fn an_edited_pack_is_saved_as_another_pack() {
    let site = Fixture::new(9, bowl);
    let (path, sent) = (site.0.path().join("sent.eyewall"), site.load("").pack().unwrap());
    std::fs::write(&path, &sent).unwrap();
    let mut document = Document::new(Scene::open(&path).unwrap()).unwrap();
    for level in [1.0, 1.5] {
        let saved = document.save(&[("lake.0.level".to_owned(), level.into())]).unwrap();
        assert_eq!(saved, path.with_file_name("sent-2.eyewall"));
        assert_eq!(World::load(&Scene::open(saved).unwrap()).unwrap().lakes[0].level(), level);
    }
    assert_eq!(std::fs::read(path).unwrap(), sent);
}

#[test]
fn an_archive_in_memory_is_read_with_no_disk() {
    let site = Fixture::new(9, bowl);
    let mut zip = PackWriter::new().unwrap();
    zip.add("tiles/a.asc", &std::fs::read(site.0.path().join("ground.asc")).unwrap()).unwrap();
    let dropped = Inputs::new(Memory::from_iter([("a.zip", zip.finish("").unwrap())]));
    let scene = Scene::from_source(Source::open_in(dropped, Path::new("a.zip")).unwrap()).unwrap();
    let world = World::survey_only(&scene).unwrap();
    assert_eq!(world.survey.as_ref().unwrap().heights, site.load("").survey.unwrap().heights);
    assert!(world.sources().iter().all(|file| !file.is_on_disk()));
}
