//! Lakes and the ocean as a scene gives them: figures, bounds, shores and queries.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::{Fixture, alpha_at, bowl, height};
use crate::world::{Body, World};

/// Depth, distance, body and whether the sea may be drawn, at a sample.
fn shore(world: &World, x: f32, z: f32) -> [f32; 4] {
    let shores = world.shores.as_ref().unwrap();
    let at = world.ground.as_ref().unwrap().layout.sample(Vec2::new(x, z)).round().as_uvec2();
    shores.texels[(at.y * shores.size.x + at.x) as usize].map(f32::from)
}

#[test]
fn a_cone_holds_a_cones_volume_in_a_lean_mesh() {
    let world = Fixture::new(201, bowl).load("surround = false\n[[lake]]\nlevel = 40");
    let lake = &world.lakes()[0];
    assert!((lake.area() / (PI * 80.0 * 80.0) - 1.0).abs() < 0.002);
    assert!((lake.volume() / (PI * 80.0 * 80.0 * 40.0 / 3.0) - 1.0).abs() < 0.002);
    assert_eq!((lake.max_depth(), lake.name()), (40.0, "lake 0"));
    assert!(lake.mesh.indices.len() / 3 < 2 * lake.cells as usize / 5);
    assert!(lake.drawn.indices.len() < lake.mesh.indices.len());
}

#[test]
fn water_ends_at_a_dam_or_an_extent() {
    let site = Fixture::new(61, bowl);
    let dammed = site.load("[[lake]]\nlevel = 10\ndams = [[[-1e6, 1000005.3], [1e6, -999994.7]]]");
    let boxed = site.load("[[lake]]\nlevel = 10\nat = [1, 0]\nextent = [9, 5]");
    assert_eq!(boxed.lakes()[0].cells, 9 * 5);
    for mesh in [&dammed.lakes()[0].mesh, &dammed.lakes()[0].drawn] {
        for along in (-20..20).map(|step| Vec2::new(0.4, -0.4) * step as f32) {
            assert!(alpha_at(mesh, along + 2.6).is_some());
            assert!(alpha_at(mesh, along + 2.7).is_none());
        }
    }
    assert_eq!(boxed.lakes()[0].drawn.bounds, [Vec2::new(-3.5, -2.5), Vec2::new(5.5, 2.5)]);
}

#[test]
fn a_seed_can_be_given_in_map_coordinates() {
    let site = Fixture::new(61, |place| bowl(place.abs() - 15.0));
    let world = site.load("[[lake]]\nlevel = 3\nmap_at = [500045.5, 4000045.5]");
    assert_eq!(world.at(0.0).water_at(DVec2::new(15.0, -15.0)), Some((Body::Lake(0), 3.0)));
    assert_eq!(world.at(0.0).water_at(DVec2::new(15.0, 15.0)), None);
}

#[test]
fn a_bad_seed_is_explained() {
    let site = Fixture::new(61, |place| if place.x > 25.0 { f32::NAN } else { bowl(place) });
    for (keys, cause) in [
        ("level = 3\nat = [20, 0]", "the ground there is at 10 m"),
        ("level = 3\nat = [0, 31]", "[-30, -30] to [30, 30]"),
        ("level = 3\nmap_at = [0, 0]", "[500000.5, 4000000.5] to"),
        ("level = 3\nat = [28, 0]", "no data"),
        ("at = [0, 0]\ndams = [[[-5, 0], [5, 0]]]\nlevel = 3", "on a dam"),
        ("name = 'a'\nlevel = -1", "the lowest is at 0 m"),
    ] {
        let error = site.error(&format!("[[lake]]\n{keys}"));
        assert!(error.contains(cause) && error.contains("scene.toml:5"), "{error}");
    }
}

#[test]
fn shores_measure_to_the_contour_between_samples() {
    let world = Fixture::new(61, bowl).load("[[lake]]\nlevel = 8.15");
    for (x, z) in [(3.0, 2.0), (16.0, 0.0), (11.0, -12.0), (-7.0, 15.0), (-20.0, -21.0)] {
        let [depth, distance, body, _] = shore(&world, x, z);
        assert!((distance - (16.3 - x.hypot(z))).abs() < 0.06, "{distance} at {x}, {z}");
        assert!((depth - distance / 2.0).abs() < 0.05);
        assert_eq!(body, 1.0);
    }
}

#[test]
fn land_behind_a_dyke_stays_dry() {
    let dyke = |place: Vec2| 3.5 - (place.length() - 15.0).abs();
    let world = Fixture::new(61, dyke).load("[ocean]");
    assert_eq!(world.at(0.0).water_at(DVec2::ZERO), None);
    assert_eq!((shore(&world, 0.0, 0.0)[3], shore(&world, 25.0, 0.0)[3]), (0.0, 1.0));
    for x in [25.0, 40.0, 3e3, 1e7] {
        assert_eq!(world.at(0.0).water_at(DVec2::new(x, 0.0)), Some((Body::Ocean, 0.0)));
    }
}

#[test]
fn a_flat_surface_gets_a_bed_but_keeps_its_figures() {
    let site = Fixture::new(101, |place| bowl(place).max(20.0));
    for water in ["[[lake]]\nlevel = 20", "[[lake]]\nlevel = 20.05"] {
        let world = site.load(water);
        assert!(height(&world, 0.0, 0.0) < height(&world, 30.0, 0.0) - 1.0);
        assert!(height(&world, 30.0, 0.0) < 19.7 && world.lakes()[0].max_depth() < 0.06);
    }
    assert_eq!(height(&site.load("[[lake]]\nlevel = 23"), 0.0, 0.0), 20.0);
    for sea in [0.0, f32::NAN] {
        let island =
            Fixture::new(101, |place| if bowl(place) < 5.0 { 5.2 - bowl(place) } else { sea });
        assert!(height(&island.load("[ocean]"), 45.0, 0.0) < -1.0);
    }
}

#[test]
fn a_lake_at_the_edge_ends_at_a_shore_in_the_margin() {
    // Two valleys run off the edges, and only one is flooded.
    let valleys = |place: Vec2| (place.x.abs() - 20.0).abs() * 0.6 + 0.01 * place.y;
    let world = Fixture::new(81, valleys).load("[[lake]]\nlevel = 6\nat = [20, 0]");
    let (lake, ground) = (&world.lakes()[0], world.ground.as_ref().unwrap());
    let flood = lake.drawn_flood.as_ref().unwrap();
    assert!(lake.drawn.bounds[1].y > 43.0 && lake.drawn.bounds[1].y < 150.0);
    let shore = flood.wet.grown();
    for at in flood.bounds.padded(1).samples().filter(|&at| shore.has(at) && !flood.wet.has(at)) {
        assert!(ground.heights[(at.y * ground.layout.size.x as i32 + at.x) as usize] > 6.0);
    }
    assert_eq!(world.at(0.0).water_at(DVec2::new(-20.0, 39.0)), None);
}

#[test]
fn a_ray_meets_the_nearer_of_ground_and_water() {
    let world = Fixture::new(61, bowl).load("surround = false\n[[lake]]\nlevel = 5");
    let eye = DVec3::new(0.0, 12.0, 0.0);
    assert_eq!(world.at(0.0).pick(eye, Vec3::NEG_Y), Some((eye.with_y(5.0), Some(Body::Lake(0)))));
    for (origin, direction, expected) in [
        (eye, Vec3::X, DVec3::new(24.0, 12.0, 0.0)),
        (DVec3::new(20.0, 900.0, 0.0), Vec3::NEG_Y, DVec3::new(20.0, 10.0, 0.0)),
        (DVec3::new(-900.0, 12.0, 0.0), Vec3::X, DVec3::new(24.0, 12.0, 0.0)),
    ] {
        let (point, body) = world.at(0.0).pick(origin, direction).unwrap();
        assert!(point.distance(expected) < 1e-3 && body.is_none(), "{point}");
    }
    assert_eq!(world.at(0.0).pick(eye, Vec3::Y), None);
}
