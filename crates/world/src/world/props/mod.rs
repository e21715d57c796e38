//! Props: standing them upright, where they are at any time, and where they cut the water.

pub(super) mod path;

use std::collections::HashSet;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::diagnostic::Result;
use crate::import::Model;
use crate::scene::{Scale, UpAxis};
use crate::world::{Body, Moment};
use path::Path;

/// A model that reaches below its origin by less than this share of its height has a footing,
/// which stays buried when it stands on the ground.
const FOOTING: f32 = 0.34;
/// The waterline's points are no closer than this many metres, or this share of the prop's length.
const FINEST_SPACING: (f32, f32) = (0.15, 1.0 / 40.0);
const MAX_WATERLINE_POINTS: usize = 160;

/// A model placed in the world.
#[derive(Clone)]
pub struct Prop {
    /// Index into `World::models`.
    pub model: usize,
    /// Stands the model upright, scales it and turns it by `heading`, about the pose's origin.
    pub local_from_model: Affine3A,
    /// Least and greatest corner after `local_from_model`.
    pub bounds: [Vec3; 2],
    /// Local x, z points, about `waterline_spacing` apart, at which it cuts the surface of water.
    pub waterline: Vec<Vec2>,
    pub waterline_spacing: f32,
    /// Where its origin is, if the scene says exactly.
    position: Option<DVec3>,
    /// Its x and z, unless it travels.
    place: DVec2,
    path: Option<Arc<Path>>,
}

/// Where a prop is at one time, before waves move it.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: DVec3,
    /// Compass bearing of travel, in radians; 0 without a path.
    pub bearing: f32,
    /// Metres a second; 0 without a path.
    pub speed: f32,
    /// The water that it floats on, if it does.
    pub afloat: Option<Body>,
}

impl Moment<'_> {
    /// Where prop `index` is at `time`, which may be negative or weeks away.
    pub fn pose(&self, index: usize, time: f64) -> Pose {
        let speed = self.keys.prop[index].speed;
        let metres = match self.props[index].path {
            Some(_) if !self.world.scene.timeline.is_empty() => {
                self.world.scene.timeline.total(&format!("prop.{index}.speed"), speed.into(), time)
            }
            _ => time * f64::from(speed),
        };
        self.props[index].pose(self, metres, speed)
    }

    /// The props as the keys and the water now place them.
    pub(in crate::world) fn moved_props(&self) -> Vec<Prop> {
        let moved = self.props.iter().enumerate().map(|(index, old)| {
            let Ok(mut prop) = Prop::placed(index, old.model, old.path.clone(), self) else {
                return old.clone();
            };
            // Tracing it again would take too long, and a hull's outline turns with the hull.
            let change = prop.local_from_model * old.local_from_model.inverse();
            let moved = |point: &Vec2| change.transform_point3(point.extend(0.0).xzy()).xz();
            prop.waterline = old.waterline.iter().map(moved).collect();
            prop.waterline_spacing = prop.waterline_spacing.max(old.waterline_spacing);
            prop
        });
        moved.collect()
    }

    /// Each prop that a flow would carry away from here, and its pose.
    pub(in crate::world) fn props_adrift(&self) -> Vec<(usize, Pose)> {
        let is_adrift = |&(index, pose): &(usize, Pose)| {
            let keys = &self.keys.prop[index];
            let is_free = self.props[index].path.is_none()
                && !keys.obstacle
                && !self.world.is_prop_tracked(index);
            self.world.flow.is_some() && is_free && keys.drifts.unwrap_or(pose.afloat.is_some())
        };
        self.poses.iter().copied().enumerate().filter(is_adrift).collect()
    }
}

impl Prop {
    /// The world has its ground, water and models.
    pub(in crate::world) fn new(index: usize, model: usize, moment: &Moment) -> Result<Self> {
        let path = Path::new(&moment.world.sites.prop_paths[index]).map(Arc::new);
        let mut prop = Self::placed(index, model, path, moment)?;
        if let Some(height) = prop.water_height(moment) {
            prop.trace_waterline(&moment.world.models[model], height);
        }
        Ok(prop)
    }

    /// With no waterline yet.
    fn placed(
        index: usize,
        model: usize,
        path: Option<Arc<Path>>,
        moment: &Moment,
    ) -> Result<Self> {
        let (keys, start) =
            (&moment.keys.prop[index], moment.world.sites.prop_paths[index].first());
        let key = |name: &str| format!("prop.{index}.{name}");
        let position = keys.position.map(|it| moment.position(&key("position"), it)).transpose()?;
        let at = keys.at.map(|at| moment.world.place(&key("at"), at)).transpose()?;
        let upright =
            Affine3A::from_rotation_x(if keys.up == UpAxis::Z { -FRAC_PI_2 } else { 0.0 });
        let scale = Affine3A::from_scale(match keys.scale {
            Scale::Uniform(factor) => Vec3::splat(factor),
            Scale::PerAxis(factors) => factors.into(),
        });
        let local_from_model =
            Affine3A::from_rotation_y(-keys.heading.to_radians()) * scale * upright;
        let [least, greatest] = moment.world.models[model].bounds;
        let centre = local_from_model.transform_point3((least + greatest) / 2.0);
        let half = local_from_model.matrix3.abs() * ((greatest - least) / 2.0);
        Ok(Self {
            model,
            local_from_model,
            bounds: [centre - half, centre + half],
            waterline: Vec::new(),
            waterline_spacing: FINEST_SPACING
                .0
                .max(2.0 * half.xz().max_element() * FINEST_SPACING.1),
            position,
            place: position.map(DVec3::xz).or(at).or(start.copied()).unwrap_or_default(),
            path,
        })
    }

    /// After so many metres along its path, if it has one.
    fn pose(&self, moment: &Moment, metres: f64, speed: f32) -> Pose {
        let (place, bearing, speed) = match &self.path {
            Some(path) => {
                let (place, direction) = path.after(metres);
                (place, direction.x.atan2(-direction.y) as f32, speed)
            }
            None => (self.place, 0.0, 0.0),
        };
        let (height, afloat) = match self.position {
            Some(position) => (position.y, None),
            None => match moment.water_at(place) {
                Some((body, level)) => (level, Some(body)),
                None => (self.standing_height(moment, place), None),
            },
        };
        Pose { position: DVec3::new(place.x, height, place.y), bearing, speed, afloat }
    }

    fn standing_height(&self, moment: &Moment, place: DVec2) -> f64 {
        let ground =
            moment.world.ground.as_ref().map_or(0.0, |ground| ground.height_at(place.as_vec2()));
        self.standing_on(ground)
    }

    fn standing_on(&self, ground: f32) -> f64 {
        let [bottom, top] = self.bounds.map(|corner| corner.y);
        let has_footing = bottom < 0.0 && -bottom < FOOTING * (top - bottom);
        f64::from(if has_footing { ground } else { ground - bottom })
    }

    /// Where its origin is if it stands on some ground. None if it travels.
    pub(in crate::world) fn footing(&self, ground: impl Fn(DVec2) -> f32) -> Option<DVec3> {
        let standing = || self.place.extend(self.standing_on(ground(self.place))).xzy();
        self.path.is_none().then(|| self.position.unwrap_or_else(standing))
    }

    /// The corners of its model's triangles, about its origin.
    pub(in crate::world) fn triangles(&self, model: &Model) -> impl Iterator<Item = [Vec3; 3]> {
        let local = |index: u32| {
            self.local_from_model.transform_point3(model.vertices[index as usize].position.into())
        };
        model.indices.as_chunks().0.iter().map(move |corners| corners.map(local))
    }

    /// The local height of the water around it.
    fn water_height(&self, moment: &Moment) -> Option<f32> {
        if self.path.is_some() && self.position.is_none() {
            return moment.world.has_water().then_some(0.0);
        }
        let position = self.pose(moment, 0.0, 0.0).position;
        let [least, greatest] = self.bounds.map(|corner| corner.xz().as_dvec2());
        let shares = [0.5, 0.0, 1.0];
        let mut probes = shares.iter().flat_map(|&x| shares.map(|z| DVec2::new(x, z)));
        let (_, level) = probes.find_map(|share| {
            moment.water_at(position.xz() + least + (greatest - least) * share)
        })?;
        Some((level - position.y) as f32)
    }

    fn trace_waterline(&mut self, model: &Model, height: f32) {
        let [bottom, top] = self.bounds.map(|corner| corner.y);
        // A hull whose keel is at the surface still touches it.
        let graze = 0.02 * (top - bottom);
        if height < bottom - graze || height > top {
            return;
        }
        let cuts = self.cuts(model, height.max(bottom + graze));
        loop {
            let spacing = self.waterline_spacing;
            let points = cuts.iter().flat_map(|&[a, b]| {
                let steps = (a.distance(b) / spacing * 2.0).ceil().max(1.0);
                (0..=steps as u32).map(move |step| a.lerp(b, step as f32 / steps))
            });
            let mut taken = HashSet::new();
            self.waterline = points
                .filter(|&point| taken.insert((point / spacing).floor().as_ivec2()))
                .collect();
            if self.waterline.len() <= MAX_WATERLINE_POINTS {
                return;
            }
            self.waterline_spacing *= 1.5;
        }
    }

    /// The segments in which the model's triangles cross a local height.
    fn cuts(&self, model: &Model, height: f32) -> Vec<[Vec2; 2]> {
        let cut = |[a, b, c]: [Vec3; 3]| {
            let mut crossings = [(a, b), (b, c), (c, a)]
                .into_iter()
                .filter(|(from, to)| (from.y < height) != (to.y < height))
                .map(|(from, to)| from.lerp(to, (height - from.y) / (to.y - from.y)).xz())
                .filter(|point| point.length_squared().is_finite());
            Some([crossings.next()?, crossings.next()?])
        };
        self.triangles(model).filter_map(cut).collect()
    }
}
