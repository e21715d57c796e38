//! Pictures as data, and the textures that can be shown in a picture's place.

use glam::{DVec3, Vec2};

use super::*;
use crate::camera::Camera;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::testing::renderer;

const SIZE: [u32; 2] = [48, 36];

fn world(text: &str) -> World {
    World::load(&Scene::parse(text).unwrap()).unwrap()
}

fn shot(world: &World, position: [f64; 3], look_at: [f64; 3]) -> Shot {
    let camera = Camera::looking_at(DVec3::from(position), DVec3::from(look_at), 50.0);
    Shot { camera, ..Shot::new(world, None).unwrap() }
        .with_size(SIZE[0], SIZE[1])
        .with_quality(Quality::Medium)
}

/// Level ground at 3 m around a pond at 0 m.
const POND: &str = "[terrain]\ncell_size = 2\nscatter = false\n[terrain.noise]\nsamples = 65\nlandform = [\
    { at = [0, 0], radius = 1000, elevation = 3 }, { at = [0, 0], radius = 10, blend = 4, elevation = -3 }]\n\
    [[lake]]\nat = [0, 0]\nlevel = 0\n";

#[test]
fn z_is_the_distance_along_the_axis_at_each_pixels_centre_whatever_is_in_the_air() {
    let world = world("[ocean]\n[wind]\nspeed = 0\n[rain]\nrate = 50");
    for resolution in [1.0, 1.5, 2.0] {
        let shot = Shot { resolution, ..shot(&world, [0.0, 30.0, 0.0], [0.0, 0.0, -100.0]) };
        let Layers { z, water, .. } = renderer().render_layers(&world, &shot).unwrap();
        for (index, (z, water)) in (0..).zip(z.into_iter().zip(water)) {
            let pixel = Vec2::new((index % SIZE[0]) as f32, (index / SIZE[0]) as f32) + 0.5;
            let point = (pixel / shot.size.as_vec2() - 0.5) * Vec2::new(2.0, -2.0);
            let ray = shot.camera.ray(point, 4.0 / 3.0);
            if ray.y > 0.03 {
                assert_eq!((z, water), (f32::INFINITY, 0.0));
            } else if ray.y < -0.03 {
                let expected = 30.0 / -ray.y * ray.dot(shot.camera.forward());
                assert!(
                    (z / expected - 1.0).abs() < 2e-3,
                    "{resolution}, {pixel}: {z}, not {expected}"
                );
                assert_eq!(water, 1.0);
            }
        }
    }
}

#[test]
fn a_shore_is_partly_water_but_its_z_is_never_between_two_things() {
    let world = world(POND);
    let shot = Shot { resolution: 2.0, ..shot(&world, [0.0, 50.0, 0.0], [0.0; 3]) };
    let Layers { z, water, .. } = renderer().render_layers(&world, &shot).unwrap();
    let middle = (SIZE[1] / 2 * SIZE[0] + SIZE[0] / 2) as usize;
    assert!((z[middle] - 50.0).abs() < 0.01 && (z[0] - 47.0).abs() < 0.1, "{} {}", z[middle], z[0]);
    assert_eq!([water[middle], water[0]], [1.0, 0.0]);
    let pixel_area = (100.0 * 25_f32.to_radians().tan() / SIZE[1] as f32).powi(2);
    let area = f64::from(water.iter().sum::<f32>() * pixel_area);
    assert!((area / world.lakes[0].area - 1.0).abs() < 0.1, "{area} square metres");
    assert!(water.iter().any(|share| (0.2..0.8).contains(share)));

    let texels = Vec::from_iter((0..64).map(|index| if index % 8 < 3 { 0.05 } else { 0.0005 }));
    let (z, _) = aov::Samples { size: [8, 8].into(), texels }.resolve([4, 4].into());
    assert!(z.iter().all(|z| (z - 1.0).abs() < 1e-4 || (z - 100.0).abs() < 1e-2), "{z:?}");
}

#[test]
fn a_river_is_water() {
    let world = world(&format!("{POND}[[river]]\npath = [[-50, 0], [-12, 0]]\nwidth = 6"));
    let on_course = world.rivers[0].sections[world.rivers[0].sections.len() / 2].centre.as_dvec3();
    let shot = shot(&world, (on_course + DVec3::Y * 20.0).into(), on_course.into());
    let water = renderer().render_layers(&world, &shot).unwrap().water;
    assert_eq!([water[(SIZE[1] / 2 * SIZE[0] + SIZE[0] / 2) as usize], water[0]], [1.0, 0.0]);
}

#[test]
fn a_bare_name_shows_the_cameras_texture_and_not_a_mirrors() {
    let world = world(POND);
    let shot = shot(&world, [0.0, 50.0, 0.0], [0.0; 3]);
    let mut renderer = renderer();
    let mut corner = |name: &str| {
        let shot = Shot { show: Some(name.into()), ..shot.clone() };
        renderer.render_linear(&world, &shot).unwrap().get_pixel(0, 0)[0]
    };
    assert!((corner("depth") * 47.0 / 0.05 - 1.0).abs() < 0.01);
    assert!(corner("surfaces") > 0.0 && corner("bloom") > 0.0);
    assert_eq!(corner("refraction surfaces"), 0.0, "dry ground is not seen through the water");
    assert!(renderer.texture_names().contains(&"bloom".to_owned()));
}

#[test]
fn the_diagram_groups_its_boxes_and_gives_each_its_own_name() {
    let world = world(POND);
    let diagram = renderer().diagram(&world, &shot(&world, [0.0, 20.0, 30.0], [0.0; 3])).unwrap();
    let labels = Vec::from_iter(diagram.lines().filter_map(|line| line.split('"').nth(1)));
    assert!(labels.contains(&"terrain") && labels.contains(&"reflection terrain"), "{diagram}");
    assert_eq!(std::collections::BTreeSet::from_iter(&labels).len(), labels.len(), "{diagram}");
    assert!(
        ["[camera]", "[reflection]", "[lens]"].iter().all(|it| diagram.contains(it)),
        "{diagram}"
    );
}
