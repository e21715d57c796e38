//! Horizon culling: how high the land already drawn stands in each direction, so that what lies
//! behind it can be left out. Boxes must come nearest first.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::camera::{View, ViewKind};

/// Around the eye; a power of two.
const SECTORS: i32 = 1024;

pub(super) struct Horizon {
    eye: Vec3,
    /// Land hides nothing unless it is all above this elevation.
    floor: f32,
    /// For each sector, the slope below which every ray has met land.
    slopes: [f32; SECTORS as usize],
}

/// A box as the eye sees it on the map.
pub(super) struct Outline {
    /// In sectors, which wrap round.
    first: f32,
    last: f32,
    nearest: f32,
    farthest: f32,
    /// Above the eye.
    bottom: f32,
    top: f32,
}

impl Horizon {
    pub(super) fn new(view: &View) -> Self {
        // A mirror's eye is under the water, and looks through the bed.
        let floor = match view.kind {
            ViewKind::Main => f32::MIN,
            ViewKind::Reflection if view.eye.y < view.level => view.level,
            _ => f32::MAX,
        };
        Self { eye: view.eye, floor, slopes: [f32::MIN; SECTORS as usize] }
    }

    /// None for a box that is over or under the eye.
    pub(super) fn outline(&self, bounds: [Vec3; 2]) -> Option<Outline> {
        let [least, greatest] = bounds.map(|corner| corner - self.eye);
        let (near, far) = (least.xz(), greatest.xz());
        let closest = Vec2::ZERO.max(near).min(far);
        if closest == Vec2::ZERO || self.floor == f32::MAX {
            return None;
        }
        let (middle, around) = (sector_of(closest), SECTORS as f32);
        let turns = [near, far, near.with_x(far.x), far.with_x(near.x)].map(|corner| {
            let turn = sector_of(corner) - middle;
            if turn.abs() > around / 2.0 { turn - around.copysign(turn) } else { turn }
        });
        Some(Outline {
            first: around + middle + turns.into_iter().fold(0.0, f32::min),
            last: around + middle + turns.into_iter().fold(0.0, f32::max),
            nearest: closest.length(),
            farthest: near.abs().max(far.abs()).length(),
            bottom: least.y,
            top: greatest.y,
        })
    }

    pub(super) fn hides(&self, outline: &Outline) -> bool {
        let slope = (outline.top / outline.nearest).max(outline.top / outline.farthest);
        let mut sectors = (outline.first - 0.5) as i32..=(outline.last + 0.5) as i32;
        sectors.all(|at| self.slopes[wrapped(at)] > slope)
    }

    /// Takes in a box that is solid from its bottom down.
    pub(super) fn raise(&mut self, outline: &Outline) {
        if self.eye.y + outline.bottom <= self.floor {
            return;
        }
        let slope = (outline.bottom / outline.nearest).min(outline.bottom / outline.farthest);
        // Sectors go by their middles, so that neighbours leave no slit between them.
        for at in (outline.first + 0.5) as i32..(outline.last + 0.5) as i32 {
            self.slopes[wrapped(at)] = self.slopes[wrapped(at)].max(slope);
        }
    }
}

/// Rises steadily round the compass, from 0 to `SECTORS`, with no trigonometry.
fn sector_of(toward: Vec2) -> f32 {
    let lean = toward.x / toward.abs().element_sum();
    (if toward.y < 0.0 { 3.0 + lean } else { 1.0 - lean }) * SECTORS as f32 / 4.0
}

fn wrapped(sector: i32) -> usize {
    (sector & (SECTORS - 1)) as usize
}
