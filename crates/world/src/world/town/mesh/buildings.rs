//! The walls of a building, its roof, and what stands on that.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::builder::{Builder, CORNERS, Facade, at_height};
use super::roofs::RoofShape;
use super::{Detail, TownSite};
use crate::math::mix;
use crate::world::Polygon;
use crate::world::town::outline::{self, Rectangle};
use crate::world::town::palette::{self, Material, Paint};
use crate::world::town::tags::STOREY_M;
use crate::world::town::{Part, Roof, Usage, seed_at};

/// Walls go this far into the ground, which from afar is drawn only roughly.
const FOUNDATION_M: f32 = 2.5;
const LARGEST_BOX_M: f32 = 24.0;
const OVERHANG_M: f64 = 0.4;
const FASCIA_M: f32 = 0.2;
const PARAPET_M: (f64, f32) = (0.3, 0.55);
const TRIM: Paint = Material::Plain.of([196, 192, 182]);

/// Metres: about what shows of it from any side.
pub(super) fn size(part: &Part) -> f32 {
    let width = outline::area(&part.polygon).sqrt() as f32;
    (part.top * width)
        .sqrt()
        .max(0.6 * width)
        .max(0.6 * part.top)
        .min(1.6 * part.top.max(0.4 * width))
}

/// A wall, and how its neighbours stand to it.
struct Wall {
    ends: [DVec2; 2],
    /// The lowest eaves of the buildings against it, if they line all of it.
    covered_to: Option<f32>,
    is_shared: bool,
}

pub(super) fn add(mesh: &mut Builder, site: &TownSite, index: usize, detail: Detail) {
    let (town, part) = (&*site.town, &site.town.parts[index]);
    let tolerance = match detail {
        Detail::Fine => 0.08,
        Detail::Medium => 0.3,
        Detail::Coarse | Detail::Boxes => 1.6,
    };
    // Each stands out by a little of its own, since walls and roofs that overlap would flicker.
    let own = crate::world::town::random(
        seed_at(outline::middle(&part.polygon)),
        part.top.to_bits().into(),
    );
    let is_box = detail == Detail::Boxes && size(part) < LARGEST_BOX_M;
    let boxed = is_box.then(|| boxed(&part.polygon)).flatten();
    let polygon = boxed.unwrap_or_else(|| outline::simplified(&part.polygon, tolerance));
    let polygon = outline::offset(&polygon, |_| f64::from(0.01 + 0.04 * own));
    let level = outline::ground_level(&part.polygon, |place| site.height_at(place));
    let [lowest, highest] = ground_range(site, &polygon);
    // On a steep slope it still shows a storey on its upper side.
    let lift = (highest + part.eaves.min(2.2) - level - part.eaves).max(0.0) + 0.02 * own;
    let [eaves, top] = [part.eaves, part.top].map(|height| level + lift + height);
    let bottom = if part.bottom > 0.0 { level + lift + part.bottom } else { lowest - FOUNDATION_M };

    let walls = Vec::from_iter(outline::edges(&polygon).map(|ends| Wall::new(site, index, ends)));
    let has_overhang = detail == Detail::Fine
        && matches!(part.roof, Roof::Gabled(_) | Roof::Hipped | Roof::Skillion(_));
    let rim = outline::offset(&polygon, |edge| {
        OVERHANG_M * f64::from(has_overhang && !walls[edge].is_shared)
    });
    let frontage = |direction: DVec2| {
        let free =
            walls.iter().filter(|wall| !wall.is_shared).map(|wall| wall.ends[1] - wall.ends[0]);
        free.map(|run| run.dot(direction).powi(2) / run.length().max(1e-6)).sum()
    };
    let (roof, top) =
        if is_box { (Roof::Flat, eaves + 0.15 * (top - eaves)) } else { (part.roof, top) };
    let shape = RoofShape::new(roof, [&polygon, &rim], [eaves, top], frontage);
    let (wall_paint, mut roof_paint) = (palette::wall(part, town), palette::roof(part, town));
    if let Some(color) =
        site.photo.as_ref().and_then(|photo| palette::photographed(part, town, photo))
    {
        roof_paint.color = color;
    }

    mesh.begin(size(part), level);
    let height = shape.eaves() - level;
    let usual = match part.usage {
        Usage::House | Usage::Garage => 0.95 * STOREY_M,
        _ => mix(1.05, 1.25, part.random(30)) * STOREY_M,
    };
    let storeys = part
        .storeys
        .filter(|it| (2.4..6.0).contains(&(height / it)))
        .unwrap_or((height - 0.3) / usual)
        .round()
        .max(1.0);
    for wall in &walls {
        let profile = shape.profile(wall.ends);
        if wall.covered_to.is_some_and(|cover| profile.iter().all(|it| it.y < cover - 0.3)) {
            continue;
        }
        let facade = Facade {
            usage: part.usage as u8,
            is_blank: wall.covered_to.is_some_and(|cover| cover > shape.eaves() - 2.0 * STOREY_M),
            eaves: height,
            storey: ((height - 0.3) / storeys).clamp(2.2, 7.0),
            building_seed: part.seed as u16,
            wall_seed: seed_at(wall.ends[0].midpoint(wall.ends[1]) / 16.0) as u8,
        };
        let foot = wall.ends.map(|end| at_height(end, bottom));
        mesh.wall(
            &Vec::from_iter(foot.into_iter().chain(profile.into_iter().rev())),
            wall_paint,
            facade,
        );
    }
    if part.bottom > 0.0 {
        mesh.polygon(&polygon, Vec3::NEG_Y, TRIM, |_, _| bottom);
    }
    let has_parapet = detail == Detail::Fine
        && shape.is_flat()
        && height > 4.0
        && part.usage != Usage::Canopy
        && Rectangle::around(&polygon[0]).half_size.y > 2.0;
    if has_parapet {
        add_parapet(mesh, &polygon, shape.eaves(), [wall_paint, roof_paint]);
    } else {
        shape.add(mesh, &rim, roof_paint);
    }
    if has_overhang {
        add_eaves(mesh, &shape, &walls, &rim, part);
    }
    if part.usage == Usage::Canopy {
        add_posts(mesh, &polygon, [lowest - FOUNDATION_M, bottom]);
    } else if detail < Detail::Coarse && part.usage != Usage::Garage && part.usage != Usage::Church
    {
        add_chimneys(mesh, part, &shape, &polygon, wall_paint);
    }
}

/// A rectangle of the same area, unless that would be quite another shape.
fn boxed(polygon: &Polygon) -> Option<Polygon> {
    let frame = Rectangle::around(&polygon[0]);
    let fill = outline::area(polygon) / frame.area();
    let corner = |index: usize| frame.place(CORNERS[index % 4] * frame.half_size * fill.sqrt());
    (fill > 0.55).then(|| vec![(0..=4).map(corner).collect()])
}

/// The lowest and the highest ground along the walls.
fn ground_range(site: &TownSite, polygon: &Polygon) -> [f32; 2] {
    let step = f64::from(site.ground.layout.cell_size.min_element()).max(1.0);
    let places = outline::edges(polygon).flat_map(|[a, b]| {
        let count = (a.distance(b) / step).ceil().max(1.0);
        (0..count as u32).map(move |it| a.lerp(b, f64::from(it) / count))
    });
    places
        .map(|it| site.height_at(it))
        .fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it), high.max(it)])
}

impl Wall {
    fn new(site: &TownSite, own: usize, ends @ [a, b]: [DVec2; 2]) -> Self {
        /// Surveys leave gaps of up to this between houses that touch.
        const GAP_M: f64 = 0.45;
        let (town, outward) = (&*site.town, (b - a).normalize_or_zero().perp());
        let covers = [0.04, 0.27, 0.5, 0.73, 0.96].map(|share| {
            let place = a.lerp(b, share) + outward * GAP_M;
            let others =
                town.part_index.near(place).filter(|it| *it != own).map(|it| &town.parts[it]);
            let against =
                others.filter(|it| it.bottom == 0.0 && outline::holds(&it.polygon, place));
            against
                .map(|it| {
                    it.eaves + outline::ground_level(&it.polygon, |place| site.height_at(place))
                })
                .reduce(f32::max)
        });
        let covered_to = covers.iter().try_fold(f32::MAX, |lowest, it| Some(lowest.min((*it)?)));
        Self { ends, covered_to, is_shared: covers.iter().flatten().count() >= 3 }
    }
}

/// The board along a roof's edge, and the underside behind it.
fn add_eaves(mesh: &mut Builder, shape: &RoofShape, walls: &[Wall], rim: &Polygon, part: &Part) {
    let board = if part.random(31) < 0.5 { TRIM } else { Material::Plain.of([92, 78, 66]) };
    for (_, edge @ [a, b]) in
        walls.iter().zip(outline::edges(rim)).filter(|(wall, _)| !wall.is_shared)
    {
        let inward = at_height(-(b - a).normalize_or_zero().perp() * (OVERHANG_M + 0.05), 0.0);
        for &[from, to] in shape.profile(edge).array_windows() {
            let [low_from, low_to] = [from, to].map(|it| it - Vec3::Y * FASCIA_M);
            mesh.face(&[low_from, low_to, to, from], board);
            mesh.face(&[low_to, low_from, low_from + inward, low_to + inward], board);
        }
    }
}

/// A flat roof that lies a little below the top of its walls.
fn add_parapet(mesh: &mut Builder, polygon: &Polygon, top: f32, [wall, roof]: [Paint; 2]) {
    let (inner, deck) = (outline::offset(polygon, |_| -PARAPET_M.0), top - PARAPET_M.1);
    for ([a, b], [c, d]) in outline::edges(polygon).zip(outline::edges(&inner)) {
        mesh.face(&[a, b, d, c].map(|it| at_height(it, top)), TRIM.shaded(0.85));
        let face =
            [(d, deck), (c, deck), (c, top), (d, top)].map(|(it, height)| at_height(it, height));
        mesh.face(&face, Material::Plain.of(wall.color).shaded(0.8));
    }
    mesh.polygon(polygon, Vec3::Y, roof, |_, _| deck);
}

fn add_posts(mesh: &mut Builder, polygon: &Polygon, heights: [f32; 2]) {
    let inner = outline::offset(&outline::simplified(polygon, 1.5), |_| -0.6);
    for [a, b] in outline::edges(&inner) {
        mesh.cuboid((a, (b - a).normalize_or(DVec2::X), DVec2::splat(0.14)), heights, [TRIM; 2]);
    }
}

/// Chimneys on a pitched roof, and plant rooms on a flat one.
fn add_chimneys(
    mesh: &mut Builder,
    part: &Part,
    shape: &RoofShape,
    polygon: &Polygon,
    wall: Paint,
) {
    const SOOT: Paint = Material::Plain.of([70, 60, 56]);
    const BRICK: Paint = Material::Brick.of([148, 98, 78]);
    let (sites, axis) = shape.chimney_sites(polygon);
    let (chance, width) = if part.usage == Usage::House { (0.4, 0.36) } else { (0.7, 0.85) };
    for (number, site) in (40..).zip(sites).filter(|(number, _)| part.random(*number) < chance) {
        let sides = if part.random(32) < 0.5 {
            BRICK
        } else {
            Material::Plaster.of(wall.color).shaded(0.9)
        };
        mesh.begin(1.5, site.y - 0.8);
        let top = site.y + mix(1.1, 1.7, part.random(number + 500));
        mesh.cuboid(
            (site.xz().as_dvec2(), axis, DVec2::new(0.28, width)),
            [site.y - 1.0, top],
            [sides, SOOT],
        );
    }
    if shape.is_flat() && part.eaves > 5.0 {
        let side = (outline::area(polygon).sqrt() / 7.0).min(5.0) as u32;
        for (number, place) in (60..).step_by(4).zip(outline::points_within(polygon, side)) {
            let roll = |by: u64| part.random(number + by);
            let half = DVec2::new(mix(0.7, 2.4, roll(1)).into(), mix(0.6, 1.6, roll(2)).into());
            if roll(0) < 0.5 && outline::distance_to_outline(polygon, place) > half.length() + 0.8 {
                let paint = Material::Plain.of([170, 172, 170]).shaded(mix(0.65, 1.1, roll(3)));
                mesh.begin(2.2, shape.eaves() - 0.6);
                mesh.cuboid(
                    (place, axis, half),
                    [shape.eaves() - 0.6, shape.eaves() + 0.6 * half.y as f32],
                    [paint; 2],
                );
            }
        }
    }
}
