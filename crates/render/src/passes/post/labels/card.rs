//! A label, a legend or a compass as a small picture: words on a dark plate, painted at the size that they are seen.

use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::camera::ScaleBar;
use crate::import::Lut;
use crate::lettering::Lettering;
use crate::passes::post::map::{MARKS, Scale};
use crate::world::Shared;

/// Premultiplied sRGB.
const PLATE: Vec4 = Vec4::new(0.02, 0.03, 0.045, 0.68);

// In heights of the letters.
const PADDING: Vec2 = Vec2::new(0.36, 0.14);
const ROUNDING: f32 = 0.22;
const STEM: f32 = 1.5;
const PIN_RADIUS: f32 = 0.15;
const BAR: Vec2 = Vec2::new(13.0, 0.7);
const COMPASS_SIDE: f32 = 3.7;
pub(super) const LONGEST_SCALE_BAR: f32 = 8.0;

/// All that a card is painted from.
#[derive(PartialEq)]
pub(crate) struct Card {
    pub(super) face: Face,
    /// Of the letters, in pixels.
    pub height: f32,
    /// Its words are broken to fit this, and cut off beyond it.
    pub room: UVec2,
}

#[derive(PartialEq)]
pub(super) enum Face {
    Words {
        text: String,
        color: Vec3,
        is_pinned: bool,
    },
    /// Its colours are graded as the water's are.
    Legend(Scale, Option<Shared<Lut>>),
    Compass {
        /// A unit vector on the picture, with y down.
        north: Vec2,
        /// With where in the picture it is true.
        scale: Option<(ScaleBar, &'static str)>,
    },
}

pub(super) struct Canvas {
    pub size: UVec2,
    /// Premultiplied sRGB.
    pub pixels: Vec<[u8; 4]>,
}

impl Canvas {
    fn new(size: Vec2, room: UVec2) -> Self {
        let size = size.ceil().as_uvec2().min(room).max(UVec2::ONE);
        Self { size, pixels: vec![[0; 4]; size.element_product() as usize] }
    }

    /// Lays a premultiplied colour, given for each pixel's centre, over a box.
    fn paint(&mut self, [least, greatest]: [Vec2; 2], color: impl Fn(Vec2) -> Vec4) {
        let (first, end) = (least.as_uvec2(), greatest.ceil().as_uvec2().min(self.size));
        for at in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
            let (pixel, over) =
                (&mut self.pixels[(at.y * self.size.x + at.x) as usize], color(at.as_vec2() + 0.5));
            let mixed = over * 255.0 + Vec4::from(pixel.map(f32::from)) * (1.0 - over.w);
            *pixel = mixed.to_array().map(|it| (it + 0.5) as u8);
        }
    }

    fn rounded_box(&mut self, [least, greatest]: [Vec2; 2], radius: f32, color: Vec4) {
        let (middle, half) = (least.midpoint(greatest), (greatest - least) / 2.0);
        self.paint([least, greatest], |at| {
            let beyond = (at - middle).abs() - half + radius;
            let outside = beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - radius;
            color * (0.5 - outside).clamp(0.0, 1.0)
        });
    }

    fn triangle(&mut self, [a, b, c]: [Vec2; 3], color: Vec4) {
        let turn = (b - a).perp_dot(c - a).signum();
        self.paint([a.min(b).min(c) - 1.0, a.max(b).max(c) + 1.0], |at| {
            let inside = |from: Vec2, to: Vec2| (to - from).normalize().perp_dot(at - from) * turn;
            color * (0.5 + inside(a, b).min(inside(b, c)).min(inside(c, a))).clamp(0.0, 1.0)
        });
    }

    fn write(&mut self, words: &Lettering, corner: Vec2, color: Vec3) {
        let corner = corner.round().max(Vec2::ZERO);
        self.paint([corner, corner + words.size.as_vec2()], |at| {
            let at = (at - corner).as_uvec2();
            color.extend(1.0) * f32::from(words.ink[(at.y * words.size.x + at.x) as usize]) / 255.0
        });
    }
}

impl Card {
    /// Pixels from a pinned card's lower edge up to the point of its pin.
    pub(super) fn pin_inset(&self) -> f32 {
        self.height * PIN_RADIUS * 1.6 + 1.0
    }

    pub(super) fn paint(&self) -> Canvas {
        match &self.face {
            Face::Words { text, color, is_pinned } => self.words(text, *color, *is_pinned),
            Face::Legend(scale, lut) => self.legend(scale, lut.as_deref()),
            Face::Compass { north, scale } => self.compass(*north, scale.as_ref()),
        }
    }

    fn words(&self, text: &str, color: Vec3, is_pinned: bool) -> Canvas {
        let (height, padding) = (self.height, (PADDING * self.height).round());
        let words =
            Lettering::of(text, height, self.room.saturating_sub((padding * 2.0).as_uvec2()));
        let plate = words.size.as_vec2() + padding * 2.0;
        let below = if is_pinned { STEM * height + self.pin_inset() } else { 0.0 };
        let mut canvas = Canvas::new(plate + Vec2::Y * below, self.room);
        if is_pinned {
            let point = canvas.size.as_vec2() * Vec2::new(0.5, 1.0) - Vec2::Y * self.pin_inset();
            let (dot, stem) = (height * PIN_RADIUS, (height * 0.035).max(0.5));
            for (edge, color) in [(dot * 0.35, PLATE), (0.0, color.extend(1.0))] {
                let foot = point + Vec2::X * (stem + edge);
                canvas.rounded_box([Vec2::new(point.x - stem - edge, plate.y), foot], 0.0, color);
                canvas.rounded_box([point - dot - edge, point + dot + edge], dot + edge, color);
            }
        }
        canvas.rounded_box([Vec2::ZERO, plate], ROUNDING * height, PLATE);
        canvas.write(&words, padding, color);
        canvas
    }

    fn compass(&self, north: Vec2, scale: Option<&(ScaleBar, &str)>) -> Canvas {
        let (height, side) = (self.height, (COMPASS_SIDE * self.height).round());
        let beside = scale.map_or(0.0, |_| (LONGEST_SCALE_BAR + 0.8) * height);
        let size = Vec2::new(side + beside, side).ceil();
        let mut canvas = Canvas::new(size, self.room);
        canvas.rounded_box([Vec2::ZERO, size], ROUNDING * height * 1.3, PLATE);
        let mut centred = |text: &str, share: f32, middle: Vec2| {
            let words = Lettering::of(text, share * height, self.room);
            canvas.write(&words, middle - words.size.as_vec2() / 2.0, Vec3::ONE);
        };
        let along =
            |ahead: f32, right: f32| side / 2.0 + (north * ahead + north.perp() * right) * height;
        centred("N", 0.95, along(1.15, 0.0));
        if let Some((bar, place)) = scale {
            let middle = Vec2::new(side + LONGEST_SCALE_BAR * height / 2.0, 0.56 * side).round();
            centred(&bar.caption, 1.0, middle - Vec2::Y * 0.95 * height);
            centred(place, 0.75, middle + Vec2::Y * 0.8 * height);
            let (half, stroke) = (Vec2::X * bar.length / 2.0, (0.09 * height).round().max(1.0));
            let ([left, right], tick) =
                ([middle - half, middle + half], Vec2::new(stroke, -0.4 * height));
            for [a, b] in [
                [left, right + Vec2::Y * stroke],
                [left, left + tick],
                [right, right + tick * Vec2::new(-1.0, 1.0)],
            ] {
                canvas.rounded_box([a.min(b), a.max(b)], 0.0, Vec4::ONE);
            }
        }
        for (right, color) in [(-0.5, Vec4::ONE), (0.5, Vec4::splat(0.55))] {
            canvas.triangle([along(0.65, 0.0), along(-1.3, right), along(-0.85, 0.0)], color);
        }
        canvas
    }

    fn legend(&self, scale: &Scale, lut: Option<&Lut>) -> Canvas {
        let height = self.height.min(self.room.x as f32 / (BAR.x + 2.4));
        let title = Lettering::of(&scale.title, height, self.room);
        let start = Vec2::new(1.1 * height, 0.4 * height + title.size.y as f32).round();
        let end = start + (BAR * height).round();
        let size = Vec2::new(end.x + start.x, end.y + 1.55 * height);
        let mut canvas = Canvas::new(size, self.room);
        canvas.rounded_box([Vec2::ZERO, size.ceil()], ROUNDING * height * 1.3, PLATE);
        canvas.write(&title, Vec2::new(start.x - 0.15 * height, 0.25 * height), Vec3::ONE);
        // The darkest colour would be lost against the plate.
        canvas.rounded_box([start - 1.0, end + 1.0], 0.0, Vec4::splat(0.6));
        canvas.paint([start, end], |at| {
            let color = scale.color_at((at.x - start.x) / (end.x - start.x));
            lut.map_or(color, |lut| lut.grade(color)).extend(1.0)
        });
        for (index, mark) in scale.marks.iter().enumerate() {
            let x = (start.x + (end.x - start.x - 1.0) * index as f32 / (MARKS - 1) as f32).round();
            let tick = Vec2::new(x, end.y);
            canvas.rounded_box(
                [tick, tick + Vec2::new(0.05 * height, 0.25 * height).ceil()],
                0.0,
                Vec4::ONE,
            );
            let text = format!("{mark:.3}");
            let number = Lettering::of(
                text.trim_end_matches('0').trim_end_matches('.'),
                0.9 * height,
                self.room,
            );
            canvas.write(
                &number,
                tick + Vec2::new(number.size.x as f32 / -2.0 + 0.5, 0.28 * height),
                Vec3::ONE,
            );
        }
        canvas
    }
}
