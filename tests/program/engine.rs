//! `eyewall export -o DIR/`: its files are read back, and must agree with the scene and each other.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use serde_json::Value;

use crate::folder::{Folder, names, run};

const SCENE: &str = "camera = { position = [0, 60, 200], look_at = [0, 60, 0], fov = 40 }\n\
    sun = { azimuth = 90, elevation = 30 }\nterrain = { heightmap = 'valley.asc', forest = 1 }\n\
    lake = [{ name = 'pond', at = [0, 40], level = 3, dams = [[[-40, 60], [40, 60]]] }]\n\
    river = [{ path = [[0, -190], [0, -20]], width = 10 }]\n\
    prop = [{ name = 'dinghy', model = 'builtin:boat.obj', at = [0, 45] }]\n";

/// It falls 1 in 10 toward the south, between sides that curve up.
fn valley(place: Vec2) -> f32 {
    place.x * place.x / 150.0 - place.y / 10.0
}

/// With that valley in it, 101 samples a side and 4 m apart.
pub fn with_valley(scene: &str) -> Folder {
    let folder = Folder::with_scene(scene);
    let places = (0..101 * 101).map(|it| (glam::ivec2(it % 101, it / 101) - 50).as_vec2() * 4.0);
    let heights = String::from_iter(places.map(|place| format!("{} ", valley(place))));
    folder.write(
        "valley.asc",
        &format!(
            "ncols 101\nnrows 101\nxllcorner 500000\nyllcorner 4000000\ncellsize 4\n{heights}"
        ),
    );
    folder
}

/// A map's first two channels at an x and z.
fn map(folder: &Folder, name: &str) -> impl Fn(Vec2) -> Vec2 + use<> {
    let about = serde_json::from_str::<Value>(&folder.text("out/scene.json")).unwrap()["maps"]
        [name]
        .clone();
    let picture = image::open(folder.path(&format!("out/{name}.png"))).unwrap();
    assert_eq!(picture.color().bits_per_pixel() / u16::from(picture.color().channel_count()), 16);
    let (picture, [scale, offset]) =
        (picture.into_rgb16(), ["scale", "offset"].map(|it| about[it].as_f64().unwrap() as f32));
    move |place| {
        let at = (place / 4.0 + 50.0).round().as_uvec2();
        Vec2::from_slice(&picture[(at.x, at.y)].0.map(f32::from)) * scale + offset
    }
}

fn triangles(glb: &gltf::Gltf, node: &gltf::Node) -> Vec<[Vec3; 3]> {
    let primitive = node.mesh().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| glb.blob.as_deref());
    let points = Vec::from_iter(reader.read_positions().unwrap().map(Vec3::from));
    Vec::from_iter(reader.read_indices().unwrap().into_u32().map(|it| points[it as usize]))
        .as_chunks()
        .0
        .to_vec()
}

#[test]
fn the_folder_holds_the_scene_as_it_is_drawn() {
    let folder = with_valley(SCENE);
    run(&folder, "export scene.toml -o out/ --max-error 0.25");
    assert_eq!(
        names(&folder, "out"),
        [
            "depth.png",
            "flow.png",
            "height.png",
            "plants.csv",
            "scene.glb",
            "scene.json",
            "shore.png"
        ]
    );
    let about: Value = serde_json::from_str(&folder.text("out/scene.json")).unwrap();
    assert_eq!(
        (&about["size"], &about["origin"]),
        (&serde_json::json!([400.0, 400.0]), &serde_json::json!([500202.0, 4000202.0]))
    );

    let [height, depth, shore, flow] =
        ["height", "depth", "shore", "flow"].map(|name| map(&folder, name));
    let [hill, pond, river] =
        [Vec2::new(120.0, -80.0), Vec2::new(0.0, 32.0), Vec2::new(0.0, -120.0)];
    assert!((height(hill).x - valley(hill)).abs() < 0.02 && height(river).x < valley(river) - 0.2);
    assert!(depth(hill).x == 0.0 && (depth(pond).x - 6.2).abs() < 0.05 && depth(river).x > 0.2);
    assert!((shore(pond).x - 28.0).abs() < 3.0 && shore(hill).x < -100.0, "{}", shore(pond));
    assert!(flow(pond).length() < 1e-3 && flow(river).y > 0.5 && flow(river).x.abs() < 0.2);

    let glb =
        gltf::Gltf::from_slice(&std::fs::read(folder.path("out/scene.glb")).unwrap()).unwrap();
    let node = |name: &str| glb.nodes().find(|node| node.name() == Some(name)).expect(name);
    let ground = triangles(&glb, &node("terrain"));
    assert!(ground.len() < 20_000 / 3 && glb.images().len() > 1, "{}", ground.len());
    for place in
        (0..101 * 101).step_by(7).map(|it| (glam::ivec2(it % 101, it / 101) - 50).as_vec2() * 4.0)
    {
        let drawn = ground.iter().find_map(|corners| {
            let [a, b, c] = corners.map(|it| it.xz() - place);
            let areas = Vec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
            (areas.min_element() >= -1e-3)
                .then(|| areas.dot(corners.map(|it| it.y).into()) / areas.element_sum())
        });
        assert!((drawn.unwrap() - height(place).x).abs() < 0.26, "{place}");
    }
    assert!(
        ["pond", "river 0", "dam concrete"]
            .iter()
            .all(|name| !triangles(&glb, &node(name)).is_empty())
    );
    let placed = |name| glam::Mat4::from_cols_array_2d(&node(name).transform().matrix());
    assert_eq!(placed("dinghy").w_axis.xyz(), Vec3::new(0.0, 3.0, 45.0));
    assert!(
        placed("camera")
            .abs_diff_eq(glam::Mat4::from_translation(Vec3::new(0.0, 60.0, 200.0)), 1e-5)
    );
    assert!(placed("sun").z_axis.xyz().abs_diff_eq(Vec3::new(0.866, 0.5, 0.0), 1e-3));

    let plants = folder.text("out/plants.csv");
    assert!(plants.starts_with("kind,x,y,z,width,height,turn\n") && plants.lines().count() > 50);
    for line in plants.lines().skip(1) {
        let position = Vec3::from_slice(&Vec::from_iter(
            line.split(',').skip(1).map(|it| it.parse().unwrap()),
        ));
        assert!(
            position.xz().abs().max_element() <= 200.0
                && (position.y - valley(position.xz())).abs() < 2.0,
            "{line}"
        );
    }
}

#[test]
fn a_flood_is_exported_as_it_is_at_that_time() {
    let folder = with_valley(
        "terrain.heightmap = 'valley.asc'\nflow = { duration = 60, source = [{ at = [0, -100], radius = 8, rate = 40 }] }",
    );
    run(&folder, "export scene.toml -o out/ --time 30");
    let ([depth, flow], [above, below]) = (
        ["depth", "flow"].map(|name| map(&folder, name)),
        [-160.0, -60.0].map(|z| Vec2::new(0.0, z)),
    );
    assert!(
        depth(above).x == 0.0 && depth(below).x > 0.2 && flow(below).y > 2.0,
        "{} {}",
        depth(below),
        flow(below)
    );
}
