//! Labels, the map's legend and the compass, laid over the finished picture at its own resolution.

mod card;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use card::{Card, Face, LONGEST_SCALE_BAR};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

use crate::camera::{Camera, ScaleBar, View};
use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Graph, Texture, TextureShape};
use crate::passes::post::map::Scale;
use crate::scene::Corner;
use crate::shot::Shot;
use crate::world::{Moment, bearing_of_north};

// Shares of the picture's height.
const MARGIN: f32 = 0.035;
const GAP: f32 = 0.011;
const LEGEND_LETTERS: f32 = 0.032;
/// Of the name of a case that stands beside another.
const CAPTION_LETTERS: f32 = 0.046;
/// Of the other case and of this one, as their curves are in the window.
const CAPTION_COLORS: [Vec3; 2] = [Vec3::new(1.0, 0.78, 0.42), Vec3::new(0.55, 0.85, 1.0)];
/// Smaller letters could not be read.
const LEAST_PIXELS: f32 = 7.0;

uniform! {
    struct CardUniform {
        corner: Vec2,
        picture_size: Vec2,
        target_encodes: bool,
    }
}

pub(crate) type State = BTreeMap<CardId, Bake<Card, Texture>>;

/// In the order in which they stand in a corner, from the top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CardId {
    Caption,
    Label(usize),
    Legend,
    Compass,
}

enum Spot {
    Corner(Corner),
    /// In pixels.
    Pin(Vec2),
}

pub(crate) fn draw(
    graph: &mut Graph,
    state: &mut State,
    moment: &Moment,
    shot: &Shot,
    picture: &mut Texture,
) {
    let size = shot.size.as_vec2();
    let mut cards = if shot.effects.labels { cards(moment, shot) } else { Vec::new() };
    state.retain(|known, _| cards.iter().any(|(index, ..)| index == known));
    // A lower corner fills upward, and still reads from the top. Pins lie under both.
    let is_low = |corner| matches!(corner, Corner::BottomLeft | Corner::BottomRight);
    cards.sort_by_key(|&(id, _, ref spot)| match *spot {
        Spot::Pin(_) => (0, None),
        Spot::Corner(corner) if is_low(corner) => (1, Some(Reverse(id))),
        Spot::Corner(_) => (2, None),
    });

    let (margin, mut filled) = ((MARGIN * size.y).round(), [0.0; 4]);
    for (index, card, spot) in cards {
        let inset = card.pin_inset();
        let texture = state.entry(index).or_default().get(graph, card, |graph, card| {
            let canvas = card.paint();
            let shape = TextureShape::flat(canvas.size, wgpu::TextureFormat::Rgba8Unorm);
            graph.upload_texture("label", shape, &canvas.pixels)
        });
        let extent = texture.size().as_vec2();
        let corner = match spot {
            Spot::Pin(point) => point - extent * Vec2::new(0.5, 1.0) + Vec2::Y * inset,
            Spot::Corner(corner) => {
                let near = Vec2::new(margin, margin + filled[corner as usize]);
                filled[corner as usize] += extent.y + (GAP * size.y).round();
                let is_right = matches!(corner, Corner::TopRight | Corner::BottomRight);
                Vec2::select([is_right, is_low(corner)].into(), size - extent - near, near)
            }
        };
        let settings = CardUniform {
            corner,
            picture_size: size,
            target_encodes: picture.shape.format.is_srgb(),
        };
        let pass = graph.pass("labels", "labels").uniform("placing", &settings);
        pass.read("card", &texture).over(picture).draw_quads(1);
    }
}

fn cards(moment: &Moment, shot: &Shot) -> Vec<(CardId, Card, Spot)> {
    let (world, size) = (moment.world, shot.size.as_vec2());
    let view = View::main(&shot.camera, shot.size, size.x / size.y)
        .exaggerated(moment.keys.exaggeration());
    let room = (size - 2.0 * MARGIN * size.y).max(Vec2::ONE).as_uvec2();
    let card = |face, share: f32| Card { face, height: (share * size.y).max(LEAST_PIXELS), room };
    let labels = moment
        .labels(shot.view.as_deref())
        .into_iter()
        .filter(|(.., text)| !text.trim().is_empty());
    let labels = labels.filter_map(|(index, keys, text)| {
        let spot = match moment.anchor(index, keys).ok()? {
            Some(point) => {
                let clip =
                    view.clip_from_relative * (point - shot.camera.position).as_vec3().extend(1.0);
                let seen = (clip.w > 0.0).then(|| clip.xyz() / clip.w)?.xy();
                Spot::Pin(
                    (seen.abs().max_element() < 3.0)
                        .then_some(seen * Vec2::new(0.5, -0.5) + 0.5)?
                        * size,
                )
            }
            None => Spot::Corner(keys.corner.unwrap_or(Corner::TopLeft)),
        };
        let color =
            keys.color.map_or(Vec3::ONE, |color| Vec3::from(color.0.map(f32::from)) / 255.0);
        Some((
            CardId::Label(index),
            card(Face::Words { text, color, is_pinned: keys.at.is_some() }, keys.size),
            spot,
        ))
    });
    let legend = moment.keys.picture.map.filter(|_| world.survey.is_some()).map(|map| {
        let face = Face::Legend(Scale::of(moment, map), world.lut.clone());
        (CardId::Legend, card(face, LEGEND_LETTERS), Spot::Corner(Corner::BottomRight))
    });
    let compass = moment.keys.picture.compass.then(|| {
        let longest = LONGEST_SCALE_BAR * (LEGEND_LETTERS * size.y).max(LEAST_PIXELS);
        let face = compass(moment, &shot.camera, &view, longest);
        (CardId::Compass, card(face, LEGEND_LETTERS), Spot::Corner(Corner::BottomLeft))
    });
    let caption = world.caption.clone().filter(|text| !text.is_empty()).map(|text| {
        let face = Face::Words {
            text,
            color: CAPTION_COLORS[usize::from(world.compared.is_some())],
            is_pinned: false,
        };
        (CardId::Caption, card(face, CAPTION_LETTERS), Spot::Corner(Corner::TopLeft))
    });
    caption.into_iter().chain(labels).chain(legend).chain(compass).collect()
}

/// In perspective a scale is true at one distance only: that of the ground or the water in the
/// middle of the picture or, if that is sky, near its foot.
fn compass(moment: &Moment, camera: &Camera, view: &View, longest: f32) -> Face {
    let turn = camera.yaw - bearing_of_north(moment.world.survey.as_deref()).to_radians();
    let scale =
        [(0.0, "at the centre"), (-0.8, "in the foreground")].into_iter().find_map(|(y, place)| {
            let point = moment.pick(camera.position, view.ray(Vec2::Y * y))?.0.as_vec3();
            let across =
                Vec3::new(camera.yaw.cos(), 0.0, camera.yaw.sin()) * 0.1 * point.distance(view.eye);
            let pixels = view.pixel_of(point)?.distance(view.pixel_of(point + across)?);
            (pixels > 0.0).then(|| (ScaleBar::fitting(across.length() / pixels, longest), place))
        });
    Face::Compass { north: -Vec2::new(turn.sin(), turn.cos()), scale }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::world::World;

    #[test]
    fn the_compass_points_north_and_its_bar_is_as_long_as_it_says() {
        // Facing east, with 200 m across the picture where its middle meets the sea.
        let camera = "camera = { position = [-60, 80, 0], look_at = [0, 0, 0], fov = 90 }";
        let text = format!("ocean = {{}}\npicture.compass = true\n{camera}");
        let world = World::load(&Scene::parse(&text).unwrap()).unwrap();
        let shot = Shot::new(&world, None).unwrap().with_size(1000, 1000);
        let Face::Compass { north, scale } = cards(&world.at(0.0), &shot).remove(0).1.face else {
            panic!("no compass");
        };
        let (bar, place) = scale.unwrap();
        assert!(north.abs_diff_eq(Vec2::NEG_X, 1e-5), "{north}");
        assert_eq!((&*bar.caption, bar.length.round(), place), ("50 m", 250.0, "at the centre"));
    }
}
