//! The ground's seams, cover and shadows.

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::Rgb32FImage;

use super::LandCover;
use super::lod::{Node, Patch, QUADS, ShoreError};
use crate::camera::{Camera, View, ViewKind};

use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing;
use crate::world::World;

const SIDE: u32 = 96;

/// `keys` begin within `[terrain]`.
fn world(keys: &str) -> World {
    World::load(&Scene::parse(&format!("[terrain]\nscatter = false\n{keys}")).unwrap()).unwrap()
}

/// Straight down on the origin through a narrow lens, so that the picture is a map `width` across.
fn map_shot(world: &World, width: f64) -> Shot {
    let (position, fov) = (DVec3::Y * width * 4.0, 2.0 * 0.125_f32.atan().to_degrees());
    let shot = Shot::new(world, None).unwrap().with_size(SIDE, SIDE).with_quality(Quality::Medium);
    Shot { camera: Camera::looking_at(position, DVec3::ZERO, fov), ..shot }
}

fn color_at(picture: &Rgb32FImage, shot: &Shot, position: Vec3) -> Vec3 {
    let spread = (shot.camera.fov.to_radians() / 2.0).tan();
    let from_middle = position.xz() / ((shot.camera.position.y as f32 - position.y) * spread);
    let pixel = ((from_middle + 1.0) / 2.0 * SIDE as f32).as_uvec2();
    picture.get_pixel(pixel.x, pixel.y).0.into()
}

#[test]
fn no_background_shows_between_patches_near_the_origin_or_80_km_out() {
    for (cell_size, east) in [(4.0, 0.0), (30.0, 80_000.0), (700.0, 80_000.0)] {
        let keys = format!("cell_size = {cell_size}\nheight_range = [0, {}]", cell_size * 60.0);
        let world = world(&format!("{keys}\n[terrain.noise]\nsamples = 257"));
        let ground = world.ground.as_ref().unwrap();
        for step in 0..12_u8 {
            let place = Vec2::new(east, 0.0) + Vec2::new(2.3, 1.7) * cell_size * f32::from(step);
            let height = ground.height_at(place) + cell_size * 1.4_f32.powi(step.into());
            let position = Vec3::new(place.x, height, place.y).as_dvec3();
            let camera = Camera { position, yaw: step.into(), pitch: -0.9, fov: 50.0 };
            let shot = Shot { camera, ..Shot::new(&world, None).unwrap() };
            let mut shot = shot.with_size(320, 180).with_quality(Quality::Low);
            shot.effects.shadows = false;

            let texels: Vec<[u32; 4]> = testing::renderer().texels(&world, &shot, "surfaces");
            let holes = texels.iter().filter(|texel| texel[0] == 0).count();
            assert_eq!(holes, 0, "from {position}, with cells of {cell_size} m");
        }
    }
}

#[test]
fn ridges_hide_patches_but_none_that_a_ray_can_reach() {
    let world = world("height_range = [0, 250]\n[terrain.noise]\nsamples = 257");
    let ground = world.ground.as_ref().unwrap();
    let tree = Node::root(ground);
    let (mut drawn, mut in_view) = (0, 0);
    for turn in 0..12_u8 {
        let place = Vec2::from_angle(f32::from(turn) * 2.4) * 300.0;
        let position = Vec3::new(place.x, ground.height_at(place) + 15.0, place.y).as_dvec3();
        let camera = Camera { position, yaw: turn.into(), pitch: 0.0, fov: 60.0 };
        let view = View::main(&camera, UVec2::new(640, 360), 16.0 / 9.0);
        let patches = tree.select((&ShoreError::default(), None), &view, 1.0);
        drawn += patches.len();
        // Ridges hide nothing from a refraction.
        let mut unhindered = view;
        unhindered.kind = ViewKind::Refraction;
        in_view += tree.select((&ShoreError::default(), None), &unhindered, 1.0).len();

        for index in 0..900_u16 {
            let point = Vec2::new((index % 30).into(), (index / 30).into()) / 15.0 - 0.97;
            let Some((hit, _)) = world.at(0.0).pick(position, view.ray(point)) else { continue };
            let sample = ground.layout.sample(hit.xz().as_vec2()).as_uvec2();
            let holds = |patch: &Patch| {
                let [origin, stride] = [patch.origin, patch.stride].map(UVec2::from);
                sample.cmpge(origin).all() && sample.cmple(origin + stride * QUADS).all()
            };
            assert!(patches.iter().any(holds), "{hit} is missing from {position}");
        }
    }
    assert!(drawn * 2 < in_view, "{drawn} of {in_view}");
}

#[test]
fn the_ground_is_green_just_where_plants_find_soil() {
    let world = world(
        "cell_size = 3\nheight_range = [0, 110]\ntree_line = 300\nsnow_line = 190\n\
         [terrain.noise]\nsamples = 129\n[sun]\nelevation = 80",
    );
    let shot = map_shot(&world, 360.0);
    let picture = testing::renderer().render_linear(&world, &shot).unwrap();
    let moment = world.at(0.0);
    let land = LandCover::of(&super::Inputs::of(&moment).unwrap(), &mut Default::default());

    // Of bare ground and of soil: how many places there are, and how many of them look it.
    let mut counts = [[0; 2]; 2];
    for index in 0..3600_u16 {
        let point =
            land.point_at(Vec2::new((index % 60).into(), (index / 60).into()) * 5.0 - 150.0);
        let color = color_at(&picture, &shot, point.position);
        let bareness = point.rock.max(point.snow);
        if bareness == 0.0 || bareness == 1.0 {
            let is_green = color.y > 1.04 * color.x.midpoint(color.z) + 0.01;
            let count = &mut counts[usize::from(bareness == 0.0)];
            *count = [count[0] + 1, count[1] + u32::from(is_green == (bareness == 0.0))];
        }
    }
    assert!(counts.iter().all(|[all, right]| *all > 200 && right * 10 > all * 9), "{counts:?}");
}

#[test]
fn hills_and_props_cast_shadows_away_from_the_sun_unless_shadows_are_off() {
    let folder = tempfile::tempdir().unwrap();
    let roof = folder.path().join("roof.obj");
    std::fs::write(&roof, "v -8 0 -8\nv -8 0 8\nv 8 0 8\nv 8 0 -8\nf 1 2 3 4\n").unwrap();
    let world = world(&format!(
        "cell_size = 2\n[terrain.noise]\nsamples = 129\nlandform = [\
         {{ at = [0, 0], radius = 1000, elevation = 0 }},\
         {{ at = [0, -40], radius = 12, blend = 4, elevation = 30 }}]\n\
         [sun]\nazimuth = 90\nelevation = 35\n\
         [[prop]]\nmodel = '{}'\nposition = [0, 21, 40]",
        roof.display()
    ));
    let with = map_shot(&world, 160.0);
    let mut without = with.clone();
    without.effects.shadows = false;
    let mut renderer = testing::renderer();
    let pictures = [&with, &without].map(|shot| renderer.render_linear(&world, shot).unwrap());
    for z in [-40.0, 40.0] {
        let [west, east] = [-30.0, 30.0].map(|x| {
            let color = |picture| color_at(picture, &with, Vec3::new(x, 0.0, z));
            color(&pictures[0]).y / color(&pictures[1]).y
        });
        assert!(west < 0.7 && east > 0.97, "at z = {z}: {west} to the west, {east} to the east");
    }
    // The mask is always there, as its pass also classifies the pixels.
    let mut has_shadows = |shot| {
        renderer.diagram(&world, shot).unwrap().replace("shadow mask", "").contains("shadow")
    };
    assert!(has_shadows(&with) && !has_shadows(&without));
}
