//! Rivers. A `course` is steered through the scene's points, a `profile` gives it a level that
//! never rises, `hydraulics` says how the water runs there, and the `channel` is cut to hold it.

mod channel;
mod course;
mod hydraulics;
mod profile;
#[cfg(test)]
mod tests;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::diagnostic::Result;
use crate::scene::{self, Scene};
use crate::world::terrain::Ground;
use crate::world::{Shared, World};
use course::Course;
use profile::{Climb, Profile};

/// What `Shores` and shaders call the first river: the number after the last possible lake's.
pub const FIRST_RIVER: u32 = 257;

/// A ribbon of water, from its source down.
#[derive(Clone, Debug, Default)]
pub struct River {
    /// At least two.
    pub sections: Vec<Section>,
    /// The least and greatest corner of a box around the water.
    pub bounds: [Vec3; 2],
    /// As the scene gives it.
    pub width: f32,
}

/// A level line across a river, as `rivers/lib/ribbon.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Section {
    pub centre: Vec3,
    /// That the water has taken to get here. Patterns laid out by this move at its own speed.
    pub seconds: f32,
    /// x and z from the centre to the right bank.
    pub to_bank: Vec2,
    /// The sine of the angle at which it descends.
    pub descent: f32,
    pub metres_per_second: f32,
    /// How much air is beaten into it, from 0 to 1.
    pub whiteness: f32,
    /// 1 where a fall lands, dying away downstream.
    pub churn: f32,
    /// Falls to 0 where it gives way to the water that it joins.
    pub presence: f32,
    /// Metres down from the lip, in a fall and at its foot; 0 anywhere else.
    pub fallen: f32,
    /// Along the water from the source.
    pub metres: f32,
    /// Metres to the foot of the nearest fall.
    pub from_foot: f32,
    /// In the middle.
    pub depth: f32,
    /// 1 where it lies on a lake, the sea or a wider river, and 0 on its own bed.
    pub offshore: f32,
}

impl Section {
    /// x and z of the way that the water runs.
    pub fn downstream(&self) -> Vec2 {
        -self.to_bank.perp().normalize_or_zero()
    }

    pub fn half_width(&self) -> f32 {
        self.to_bank.length()
    }

    /// Whether a fall lands here.
    pub fn is_foot(&self) -> bool {
        self.from_foot == 0.0
    }

    fn lerp(&self, next: &Self, share: f32) -> Self {
        let [from, to]: [[f32; 16]; 2] = bytemuck::cast([*self, *next]);
        bytemuck::cast(std::array::from_fn::<f32, 16, _>(|i| from[i] + (to[i] - from[i]) * share))
    }
}

/// The least and greatest corner of a box around some sections.
pub fn bounds_of(sections: &[Section]) -> [Vec3; 2] {
    sections.iter().fold([Vec3::MAX, Vec3::MIN], |[least, greatest], section| {
        let reach = Vec3::new(1.0, 0.0, 1.0) * section.half_width();
        [least.min(section.centre - reach), greatest.max(section.centre + reach)]
    })
}

/// What a river is laid over.
struct Setting<'a> {
    ground: &'a Ground,
    /// The level of the lake, sea or wider river at an x and z.
    water_at: &'a (dyn Fn(Vec2) -> Option<f32> + Sync),
}

impl Setting<'_> {
    fn cell(&self) -> f32 {
        self.ground.layout.cell_size.max_element()
    }

    /// The top of the water or the ground.
    fn surface_at(&self, place: Vec2) -> f32 {
        (self.water_at)(place).unwrap_or_else(|| self.ground.height_at(place))
    }
}

impl River {
    fn lay(setting: &Setting, points: &[Vec2], width: f32) -> Result<Self, Climb> {
        let course = Course::steer(setting, points, width);
        let profile = Profile::descend(setting, &course)?;
        let sections = hydraulics::sections(&course, &profile, setting.cell());
        Ok(Self { bounds: bounds_of(&sections), sections, width })
    }

    /// Its level at an x and z between its banks.
    fn level_at(&self, place: Vec2) -> Option<f32> {
        let [least, greatest] = self.bounds.map(|corner| corner.xz());
        if place != place.clamp(least, greatest) {
            return None;
        }
        self.sections.array_windows().find_map(|[from, to]| {
            let (distance, share) = channel::nearest_between(from, to, place);
            (distance < from.half_width()).then(|| from.lerp(to, share).centre.y)
        })
    }
}

impl World {
    /// Lays the scene's rivers on the finished ground, and cuts their channels into it.
    pub(in crate::world) fn lay_rivers(&mut self) -> Result<()> {
        let keys = &self.scene.keys.river;
        if keys.is_empty() {
            return Ok(());
        }
        let Some(uncut) = self.ground.clone() else {
            return Err(self.scene.error_at("river.0", "a river needs ground; add a [terrain]"));
        };
        // The widest go first, so that a tributary finds the river that it joins.
        let mut order = Vec::from_iter(0..keys.len());
        order.sort_by(|&a, &b| keys[b].width.total_cmp(&keys[a].width));
        let mut rivers = vec![River::default(); keys.len()];
        // A river runs on down to water at its lowest, which drowns it as it rises.
        let low_water = crate::world::Moment::at_low_water(self);
        let standing =
            |place: Vec2| low_water.water_at(place.as_dvec2()).map(|(_, level)| level as f32);
        for index in order {
            let water_at = |place| {
                standing(place).or_else(|| rivers.iter().find_map(|river| river.level_at(place)))
            };
            let setting = Setting { ground: &uncut, water_at: &water_at };
            rivers[index] =
                lay_or_explain(&self.scene, index, &self.sites.rivers[index], &setting)?;
        }

        let ground = channel::cut(&Setting { ground: &uncut, water_at: &standing }, &rivers);
        let shores = channel::marked(self.shores.as_deref(), &uncut, &ground, &rivers);
        let mut lakes = self.lakes.to_vec();
        // A lake's mesh runs on under its banks, which the channel may have taken away.
        lakes.iter_mut().for_each(|lake| lake.mesh_over(&ground));
        self.lakes = Shared::new(lakes);
        self.shores = Some(Shared::new(shores));
        self.ground = Some(Shared::new(ground));
        self.rivers = Shared::new(rivers);
        Ok(())
    }
}

fn lay_or_explain(scene: &Scene, index: usize, path: &[DVec2], setting: &Setting) -> Result<River> {
    let scene::River { width, .. } = &scene.keys.river[index];
    let at_point = |point: usize, problem: String| {
        let [x, z] = path[point].as_vec2().to_array();
        let message = format!("point {} of the river, [{x}, {z}], {problem}", point + 1);
        scene.error_at(&format!("river.{index}.path.{point}"), message)
    };
    let mut points: Vec<Vec2> = path.iter().map(|point| point.as_vec2()).collect();
    if points.iter().all(|point| point.distance(points[0]) < course::SAME_POINT_M) {
        let message = "a river's `path` needs at least two different points, from the source down";
        return Err(scene.error_at(&format!("river.{index}.path"), message));
    }
    let reach = setting.ground.layout.core_size() / 2.0;
    if let Some(point) = points.iter().position(|point| point.abs().cmpgt(reach * 1.00001).any()) {
        let span = format!("[-{0}, -{1}] to [{0}, {1}]", reach.x, reach.y);
        return Err(at_point(point, format!("is outside the terrain; keep it within {span}")));
    }
    River::lay(setting, &points, *width).map_err(|Climb { place, metres }| {
        let away = |point: &usize| points[*point].distance(place);
        let point = (0..points.len()).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(0);
        points.reverse();
        let remedy = match River::lay(setting, &points, *width) {
            Ok(_) => "the path runs uphill, so reverse it: it goes from the source down",
            Err(_) => "lead the path around the high ground, or end it sooner",
        };
        let problem = format!(
            "is nearest to where it would have to cut {metres:.0} m deep, at [{}, {}]; {remedy}",
            place.x.round() as i64,
            place.y.round() as i64
        );
        at_point(point, problem)
    })
}
