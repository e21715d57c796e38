//! Where props stand, float and travel.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3};

use super::{Fixture, bowl};
use crate::world::props::path::Path;
use crate::world::{Body, World};

/// A bowl with a lake 10 m in radius, and an octahedron that reaches 1 m across and 2 m along z.
fn with_prop(keys: &str) -> World {
    let site = Fixture::new(61, bowl);
    let corners = "v 1 0 0\nv 0 0 2\nv -1 0 0\nv 0 0 -2\nv 0 1 0\nv 0 -1 0\n";
    let faces = (1..=4).map(|a| format!("f {a} 5 {b}\nf {a} {b} 6\n", b = a % 4 + 1));
    site.write("buoy.obj", &(corners.to_owned() + &faces.collect::<String>()));
    site.load(&format!(
        "surround = false\n[[lake]]\nlevel = 5\n[[prop]]\nmodel = 'buoy.obj'\n{keys}"
    ))
}

#[test]
fn a_prop_stands_floats_or_stays_put() {
    for (keys, height, afloat, cuts_water) in [
        ("at = [20, 0]", 11.0, None, false),
        ("at = [20, 0]\nup = 'z'\nscale = [1, 2, 1]", 14.0, None, false),
        ("at = [2, 0]", 5.0, Some(Body::Lake(0)), true),
        ("position = [2, 5.5, 0]", 5.5, None, true),
        ("position = [2, 9, 0]", 9.0, None, false),
    ] {
        let world = with_prop(keys);
        let pose = world.at(0.0).pose(0, 3.0);
        assert!((pose.position.y - height).abs() < 1e-4 && pose.afloat == afloat, "{keys}");
        assert_eq!(!world.props[0].waterline.is_empty(), cuts_water, "{keys}");
    }
}

#[test]
fn heading_turns_the_model_and_its_waterline() {
    let world = with_prop("position = [0, 5.5, 0]\nheading = 90");
    let prop = &world.props[0];
    assert!(prop.local_from_model.transform_point3(Vec3::NEG_Z).abs_diff_eq(Vec3::X, 1e-6));
    assert!(prop.waterline.len() > 20);
    assert!(prop.waterline.iter().all(|at| (at.x.abs() / 2.0 + at.y.abs() - 0.5).abs() < 1e-5));
}

#[test]
fn a_prop_on_a_path_faces_the_way_that_it_goes() {
    let pose =
        with_prop("path = [[0, -6], [6, 0], [0, 6], [-6, 0]]\nspeed = 3").at(0.0).pose(0, 0.0);
    assert_eq!((pose.position, pose.speed), (DVec3::new(0.0, 5.0, -6.0), 3.0));
    assert!((pose.bearing - FRAC_PI_2).abs() < 1e-4);
}

#[test]
fn a_path_is_smooth_and_steady_weeks_on() {
    let points = [[0.0, 0.0], [30.0, 10.0], [30.0, 10.0], [25.0, 16.0], [0.0, 25.0], [0.0, 0.0]];
    let path = Path::new(&points.map(DVec2::from)).unwrap();
    for start in [-50.0, 4e6] {
        for metres in (0..2000).map(|step| start + 0.05 * f64::from(step)) {
            let [(here, heading), (next, next_heading)] =
                [metres, metres + 0.05].map(|it| path.after(it));
            assert!((here.distance(next) / 0.05 - 1.0).abs() < 0.01);
            assert!(heading.dot(next_heading) > 0.998 && heading.dot(next - here) > 0.049);
        }
    }
    assert!(Path::new(&[DVec2::ONE; 3]).is_none());
    let shuttle = Path::new(&[DVec2::ZERO, DVec2::X * 10.0]).unwrap();
    assert!((shuttle.after(13.0).0.x - 7.0).abs() < 1e-9 && shuttle.after(13.0).1.x == -1.0);
}
