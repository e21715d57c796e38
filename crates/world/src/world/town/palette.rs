//! What buildings are made of, where no map or photo says. Colours are sRGB.

use glam::{DVec2, Vec3};
use image::RgbaImage;

use super::{Part, Roof, Town, Usage, outline};
use crate::math::{mix, ramp};

/// Numbered as in `town/lib/materials.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Material {
    Plaster,
    Brick,
    Stone,
    Cladding,
    Tiles,
    Slates,
    SheetMetal,
    Felt,
    Plain,
    Gloss,
    Glass,
    Lamp,
    Asphalt,
    Marking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Paint {
    pub material: Material,
    pub color: [u8; 3],
}

#[rustfmt::skip]
const PLASTERS: [[u8; 3]; 12] = [
    [214, 203, 180], [222, 216, 202], [206, 186, 150], [206, 182, 140], [192, 164, 142], [190, 184, 172],
    [220, 206, 170], [204, 170, 150], [178, 184, 176], [226, 222, 214], [196, 176, 146], [186, 140, 108],
];
const BRICKS: [[u8; 3]; 4] = [[146, 90, 70], [128, 82, 68], [160, 112, 84], [170, 146, 112]];
const STONES: [[u8; 3]; 3] = [[192, 180, 156], [166, 162, 154], [182, 166, 140]];
const CLADDINGS: [[u8; 3]; 4] =
    [[190, 192, 190], [150, 158, 164], [198, 190, 170], [126, 138, 132]];
#[rustfmt::skip]
const TILES: [[u8; 3]; 6] = [
    [140, 90, 70], [126, 82, 66], [150, 104, 82], [110, 80, 68], [134, 100, 84], [146, 88, 64],
];
const SLATES: [[u8; 3]; 4] = [[84, 86, 92], [98, 98, 100], [72, 72, 76], [106, 98, 92]];
const FELTS: [[u8; 3]; 4] = [[138, 136, 130], [104, 104, 104], [164, 162, 156], [122, 116, 108]];
const METALS: [[u8; 3]; 3] = [[128, 134, 138], [100, 106, 110], [142, 142, 138]];
const COPPER: [u8; 3] = [104, 134, 122];

impl Material {
    pub(super) const fn of(self, color: [u8; 3]) -> Paint {
        Paint { material: self, color }
    }
}

impl Paint {
    pub(super) fn shaded(self, factor: f32) -> Self {
        Self { color: self.color.map(|it| (f32::from(it) * factor) as u8), ..self }
    }
}

/// One of some colours, a little lighter or darker than the next of its kind.
fn pick(part: &Part, purpose: u64, material: Material, colors: &[[u8; 3]]) -> Paint {
    let color = colors[(part.random(purpose) * colors.len() as f32) as usize];
    material.of(color).shaded(mix(0.84, 0.99, part.random(purpose + 1)))
}

/// 0 where plaster and clay tiles are the rule, and 1 where brick, slate and shingles are.
fn northerliness(town: &Town) -> f32 {
    const AMERICAS: std::ops::Range<f64> = -170.0..-50.0;
    town.lon_lat.map_or(0.3, |it| match AMERICAS.contains(&it.x) && it.y > 28.0 {
        true => 1.0,
        false => ramp(44.0, 56.0, it.y.abs() as f32),
    })
}

pub(super) fn wall(part: &Part, town: &Town) -> Paint {
    let roll = part.random(10);
    let paint = match part.usage {
        Usage::Warehouse if roll < 0.6 => pick(part, 11, Material::Cladding, &CLADDINGS),
        Usage::Church => pick(part, 11, Material::Stone, &STONES),
        _ if roll > mix(0.97, 0.65, northerliness(town)) => {
            pick(part, 11, Material::Brick, &BRICKS)
        }
        Usage::Apartments | Usage::Offices if roll < 0.2 => {
            pick(part, 11, Material::Stone, &STONES)
        }
        _ => pick(part, 11, Material::Plaster, &PLASTERS),
    };
    Paint { color: part.wall_color.unwrap_or(paint.color), ..paint }
}

pub(super) fn roof(part: &Part, town: &Town) -> Paint {
    let paint = match (part.roof, part.usage) {
        (Roof::Flat, _) => pick(part, 21, Material::Felt, &FELTS),
        (Roof::Dome, _) => pick(part, 21, Material::SheetMetal, &[COPPER, METALS[1]]),
        (_, Usage::Warehouse) => pick(part, 21, Material::SheetMetal, &METALS),
        _ if part.random(20) < mix(0.06, 0.88, northerliness(town)) => {
            pick(part, 21, Material::Slates, &SLATES)
        }
        _ => pick(part, 21, Material::Tiles, &TILES),
    };
    Paint { color: part.roof_color.unwrap_or(paint.color), ..paint }
}

/// The colour of most of a roof in a photo that spans the terrain, if that shows it.
pub(super) fn photographed(part: &Part, town: &Town, photo: &RgbaImage) -> Option<[u8; 3]> {
    /// The ground's shader gives a photo this much of its brightness too, in sRGB.
    const PHOTO_ALBEDO: f32 = 0.9;
    let size = DVec2::new(photo.width().into(), photo.height().into());
    let pixels = outline::points_within(&part.polygon, 7).filter_map(|place| {
        let at = ((place / town.half_size + 1.0) / 2.0 * size).floor().as_ivec2().as_uvec2();
        photo.get_pixel_checked(at.x, at.y).filter(|pixel| pixel[3] > 127)
    });
    let mut colors =
        Vec::from_iter(pixels.map(|it| Vec3::new(it[0].into(), it[1].into(), it[2].into())));
    // The slope in shade and the brightest glints say little of the material.
    colors.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
    let middle = &colors[colors.len() * 4 / 10..(colors.len() * 8).div_ceil(10)];
    let mean = middle.iter().sum::<Vec3>() / middle.len() as f32;
    (!middle.is_empty()).then(|| (mean * PHOTO_ALBEDO).to_array().map(|it| it as u8))
}
