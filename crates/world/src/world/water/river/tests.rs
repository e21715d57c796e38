//! What holds for any river on any ground.

use glam::{UVec2, Vec2, Vec3Swizzles};
use proptest::prelude::*;

use super::{River, Setting, channel};
use crate::math::ramp;
use crate::testing::seeded;
use crate::world::terrain::relief::Relief;
use crate::world::terrain::{Ground, GroundLayout};

const SIDE: u32 = 97;
/// How far past its banks the drawn ribbon reaches, as in `rivers/surface.wgsl`.
const OVERHANG: f32 = 1.3;

/// Rough ground that falls toward the south, over a cliff, and into a lake at level 0.
fn ground(cell: f32) -> impl Strategy<Value = Ground> {
    (any::<u32>(), 0.0..0.4_f32, 0.0..2.5_f32, 0.0..40.0_f32).prop_map(
        move |(seed, slope, roughness, cliff)| {
            let (size, relief) = (UVec2::splat(SIDE), Relief::new(seed));
            let layout =
                GroundLayout { size, margin: 0, cell_size: Vec2::splat(cell), growth: 0.01 };
            let height = |index: u32| {
                let at = UVec2::new(index % SIDE, index / SIDE).as_vec2();
                (80.0 - at.y) * slope * cell
                    + relief.rough(at / 20.0, 0) * roughness
                    + ramp(42.0, 39.0, at.y) * cliff
            };
            Ground { layout, heights: (0..SIDE * SIDE).map(height).collect(), range: [0.0; 2] }
        },
    )
}

/// A river that zigzags southward, with bends as sharp as chance makes them, and its ground.
fn river() -> impl Strategy<Value = (Ground, River)> {
    let cell = prop::sample::select(vec![0.5_f32, 2.0, 30.0]);
    let points = prop::collection::vec((-45.0..45.0_f32, -45.0..45.0_f32), 2..7);
    (cell.prop_flat_map(ground), points, 0.2..12.0_f32).prop_filter_map(
        "the path climbs",
        |(ground, mut points, cells_wide)| {
            let cell = ground.layout.cell_size.x;
            points.sort_by(|a, b| a.1.total_cmp(&b.1));
            let points = Vec::from_iter(points.into_iter().map(|point| Vec2::from(point) * cell));
            let water_at = |place| (ground.height_at(place) < 0.0).then_some(0.0);
            let setting = Setting { ground: &ground, water_at: &water_at };
            let river = River::lay(&setting, &points, cells_wide * cell).ok()?;
            Some((ground, river))
        },
    )
}

impl std::fmt::Debug for Ground {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.layout.fmt(formatter)
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_ribbon_never_rises_and_its_water_runs_on((_, river) in river()) {
        prop_assert!(bytemuck::cast_slice::<_, f32>(&river.sections).iter().all(|it| it.is_finite()));
        for [above, below] in river.sections.array_windows() {
            prop_assert!(below.centre.y <= above.centre.y);
            prop_assert!(below.seconds > above.seconds && below.metres > above.metres);
        }
    }

    #[test]
    fn both_edges_of_a_ribbon_advance_round_every_bend((_, river) in river()) {
        for [above, below] in river.sections.array_windows() {
            for across in [-OVERHANG, OVERHANG] {
                let [from, to] = [above, below].map(|it| it.centre.xz() + it.to_bank * across);
                prop_assert!((to - from).dot(above.downstream()) > 0.0);
                prop_assert!((to - from).dot(below.downstream()) > 0.0);
            }
        }
    }

    #[test]
    fn its_bed_lies_under_it((ground, river) in river()) {
        let setting = Setting { ground: &ground, water_at: &|_| None };
        let cut = channel::cut(&setting, std::slice::from_ref(&river));
        let is_over_ground = |place: Vec2| place.abs().cmplt(ground.layout.core_size() / 2.0).all();
        let calm = river.sections.iter().filter(|it| it.descent < 0.02 && is_over_ground(it.centre.xz()));
        for section in calm {
            // The samples around it go by the spans nearest to them, which may lie upstream.
            let place = section.centre.xz();
            let mut spans = river.sections.array_windows();
            let near = spans.find(|[from, to]| channel::nearest_between(from, to, place).0 < 3.0 * setting.cell());
            let (bed, level) = (cut.height_at(place), near.unwrap()[0].centre.y);
            prop_assert!(bed < level, "the bed at {bed} is over the water at {level}, at {section:?}");
        }
    }
}
