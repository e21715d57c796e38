//! Where a dam stands, what a breach takes from it, and how it is lit.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::triangles;
use crate::camera::Camera;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing;
use crate::world::DamGap;
use crate::world::World;

/// A round basin 20 m deep, dammed across its middle and flooded to the north.
fn reservoir(line: &str, keys: &str) -> World {
    let text = format!(
        "sun = {{ azimuth = 180, elevation = 40 }}\n\
         [terrain]\ncell_size = 8\nscatter = false\nsurround = false\n[terrain.noise]\nsamples = 41\n\
         landform = [{{ at = [0, 0], radius = 900, elevation = 40 }}, \
         {{ at = [0, 0], radius = 70, blend = 50, elevation = 0 }}]\n\
         [[lake]]\nat = [0, -30]\nlevel = 20\ndams = [{line}]\n{keys}"
    );
    World::load(&Scene::parse(&text).unwrap()).unwrap()
}

const EASTWARD: &str = "[[-150, 3], [150, 3]]";

/// The nearest face that looks toward a ray.
fn hit(world: &World, gaps: &[DamGap], origin: Vec3, ray: Vec3) -> Option<Vec3> {
    let mesh = triangles(&super::Inputs {
        walls: world.dams.clone(),
        ground: world.ground.clone().unwrap(),
        gaps: gaps.to_vec(),
        flow: world.flow.clone(),
    });
    let distances = mesh.as_chunks::<3>().0.iter().filter_map(|corners| {
        let [a, b, c] = corners.map(|it| it.position - origin);
        let is_within = [a.cross(b), b.cross(c), c.cross(a)].iter().all(|it| it.dot(ray) <= 0.0);
        is_within.then(|| a.dot(corners[0].normal) / ray.dot(corners[0].normal))
    });
    distances.filter(|it| *it > 0.0).reduce(f32::min).map(|distance| origin + ray * distance)
}

#[test]
fn a_dam_spans_the_valley_and_leans_away_from_its_lake_however_the_line_runs() {
    for line in [EASTWARD, "[[150, 3], [0, 3], [0, 3], [-150, 3]]", "[[-1e5, 3], [1e5, 3]]"] {
        let world = reservoir(line, "crest = 23");
        let [wall] = &world.dams[..] else { panic!("{line} gives {} dams", world.dams.len()) };
        for end in [wall.stations[0], wall.stations[wall.stations.len() - 1]] {
            assert!(end.foot >= 23.0 && end.place.x.abs() < 125.0, "{line}: {end:?}");
        }
        let top = hit(&world, &[], Vec3::new(30.3, 99.0, 3.1), Vec3::NEG_Y).unwrap();
        let [heel, toe] = [-1.0, 1.0].map(|side| {
            hit(&world, &[], Vec3::new(30.3, 1.0, 99.0 * side), Vec3::NEG_Z * side).unwrap().z
        });
        assert!(
            (top.y - 23.0).abs() < 0.01 && (-2.0..1.0).contains(&heel) && toe > 15.0,
            "{top}, {heel}, {toe}"
        );
    }
    assert!(reservoir(EASTWARD, "dam_style = 'none'").dams.is_empty());
    let earth = reservoir(EASTWARD, "dam_style = 'earth'");
    let toe = hit(&earth, &[], Vec3::new(30.3, 1.0, 99.0), Vec3::NEG_Z).unwrap();
    assert!(earth.dams[0].crest > 20.5 && toe.z > 40.0, "{toe}");
}

#[test]
fn a_gap_is_open_down_to_its_sill_and_leaves_the_rest_standing() {
    for style in ["concrete", "earth"] {
        let world = reservoir(EASTWARD, &format!("dam_style = '{style}'"));
        let stretch = Some((DVec2::new(10.0, 3.0), 40.0));
        let gap = [DamGap { lake: 0, stretch, sill: 6.0, progress: 1.0 }];
        let top = |x: f32| hit(&world, &gap, Vec3::new(x, 99.0, 3.1), Vec3::NEG_Y).unwrap().y;
        assert!([0.3, 10.3, 20.3].map(top).iter().all(|top| (2.0..=6.0).contains(top)), "{style}");
        assert!([-13.3, 33.3].map(top).iter().all(|top| *top > 20.0), "{style}");
        let side = hit(&world, &gap, Vec3::new(10.0, 15.0, 3.1), Vec3::X).unwrap();
        assert!(side.xz().distance(glam::vec2(27.0, 3.1)) < 4.0, "{style}: {side}");
    }
}

#[test]
fn a_dams_face_is_sunlit_concrete_and_not_deep_water() {
    let world = reservoir(EASTWARD, "clarity = 1");
    let mut shot = Shot::new(&world, None).unwrap().with_size(16, 16).with_quality(Quality::Low);
    shot.camera = Camera::looking_at(DVec3::new(0.0, 12.0, 60.0), DVec3::new(0.0, 12.0, 0.0), 12.0);
    let picture = testing::renderer().render_linear(&world, &shot).unwrap();
    let mean = picture.pixels().map(|it| Vec3::from(it.0)).sum::<Vec3>() / 256.0;
    assert!(mean.x > 0.1 && mean.x > 0.9 * mean.z, "{mean}");
}

#[test]
fn a_flood_wall_stands_to_its_crest_and_a_culvert_opens_away_from_its_barrel() {
    for (style, half_width) in [("concrete", 0.2..0.4), ("earth", 2.5..4.0)] {
        let world = reservoir(
            EASTWARD,
            &format!(
                "[flow]\nduration = 1\n[[flow.wall]]\nline = [[-20, 50], [20, 50]]\nheight = 2\n\
                 style = '{style}'\n[[flow.culvert]]\nfrom = [0, 41]\nto = [0, 59]\ndiameter = 1"
            ),
        );
        let floor = world.ground_at(DVec2::new(0.0, 50.0));
        let top = hit(&world, &[], Vec3::new(2.3, 99.0, 50.05), Vec3::NEG_Y).unwrap();
        assert!((top.y - floor - 2.0).abs() < 0.1, "{style}: {top}");
        for side in [-1.0, 1.0] {
            let toward = |x: f32, y: f32| {
                let origin = Vec3::new(x, floor + y, 50.0 + 12.0 * side);
                (hit(&world, &[], origin, Vec3::NEG_Z * side).unwrap().z - 50.0) * side
            };
            assert!(half_width.contains(&toward(7.3, 1.0)), "{style}: {}", toward(7.3, 1.0));
            let (bore, headwall) = (toward(0.1, 0.55), toward(0.1, 1.2));
            assert!((headwall - 9.0).abs() < 0.05 && bore < 8.8, "{bore}, {headwall}");
        }
    }
}
