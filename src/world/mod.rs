//! A scene with its files loaded and its water generated. Nothing here needs a GPU.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine3A, DVec2, DVec3, UVec2, Vec2, Vec3};

use crate::camera::Camera;
use crate::diagnostic::{Error, Result};
use crate::import::{Heightmap, Model};
use crate::scene::{Location, Scene, Sun};

/// A value with a number that no other has, so that what is derived from it can be cached.
#[derive(Debug)]
pub(crate) struct Shared<T> {
    pub id: u64,
    value: Arc<T>,
}

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), value: Arc::new(value) }
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { id: self.id, value: self.value.clone() }
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A scene, loaded and flooded.
#[derive(Clone)]
pub struct World {
    pub(crate) scene: Scene,
    /// The elevations as the file or the noise gives them: the source of every reported figure.
    pub(crate) survey: Option<Shared<Heightmap>>,
    pub(crate) ground: Option<Shared<Ground>>,
    /// Present when there is both ground and water.
    pub(crate) shores: Option<Shared<Shores>>,
    /// In the order of the scene's.
    pub(crate) lakes: Shared<Vec<Lake>>,
    pub(crate) models: Shared<Vec<Shared<Model>>>,
    /// In the order of the scene's.
    pub(crate) props: Shared<Vec<Prop>>,
    pub(crate) drape: Option<Shared<image::RgbaImage>>,
    pub(crate) panorama: Option<Shared<image::Rgb32FImage>>,
    /// What the user should know about how the files were read.
    pub(crate) notices: Vec<String>,
}

/// A lake or the ocean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Ocean,
    Lake(usize),
}

impl Body {
    /// Its number in `Shores` and in shaders.
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Ocean => 0,
            Self::Lake(index) => index as u32 + 1,
        }
    }
}

impl World {
    /// Reads the scene's files and generates its water.
    pub fn load(scene: &Scene) -> Result<Self> {
        Self::reload(scene, None, &|_| ())
    }

    /// Like `load`, but shares with `previous` whatever neither the keys nor the files have changed.
    /// `stage` hears of each long step as it begins.
    pub(crate) fn reload(
        _: &Scene,
        _previous: Option<&World>,
        _stage: &(dyn Fn(&str) + Sync),
    ) -> Result<Self> {
        Err(Error::new("unwritten"))
    }

    /// The scene's lakes, in order.
    pub fn lakes(&self) -> &[Lake] {
        &self.lakes
    }

    /// Every file that it was made from, but for the scene itself.
    pub(crate) fn sources(&self) -> Vec<Location> {
        Vec::new()
    }

    /// The camera and sun of a named view, or else the scene's own.
    pub(crate) fn view(&self, _name: Option<&str>) -> Result<(Camera, Sun)> {
        Err(Error::new("unwritten"))
    }

    /// The water over this place, and its level.
    pub(crate) fn water_at(&self, _: DVec2) -> Option<(Body, f64)> {
        None
    }

    /// Where a ray first meets ground or water, and the water if it is that.
    pub(crate) fn pick(&self, _origin: DVec3, _direction: Vec3) -> Option<(DVec3, Option<Body>)> {
        None
    }
}

/// The ground as it is drawn: the survey without gaps or terraces, inside a margin of generated
/// land whose cells grow outward, so that one grid reaches the horizon.
pub(crate) struct Ground {
    pub layout: GroundLayout,
    /// Row by row, margins included; all finite.
    pub heights: Vec<f32>,
    /// Lowest and highest elevation inside the margin.
    pub range: [f32; 2],
}

/// Along each axis, sample `i` of the core stands at `(i - (size - 1) / 2) * cell_size`. The sample
/// `m` places past the core's last stands `(exp(growth * m) - 1) / growth` cells beyond it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroundLayout {
    /// Columns and rows, margins included; at most 8192.
    pub size: UVec2,
    /// Samples of margin on each of the four sides; 0 with `surround` off.
    pub margin: u32,
    pub cell_size: Vec2,
    /// Always above 0.
    pub growth: f32,
}

impl GroundLayout {
    fn core_half(&self) -> Vec2 {
        self.middle() - self.margin as f32
    }

    fn middle(&self) -> Vec2 {
        (self.size - 1).as_vec2() / 2.0
    }

    /// x and z of a (column, row).
    pub(crate) fn place(&self, sample: Vec2) -> Vec2 {
        let offset = sample - self.middle();
        let inside = offset.abs().min(self.core_half());
        let outside = ((offset.abs() - inside) * self.growth).map(f32::exp_m1) / self.growth;
        (inside + outside) * offset.signum() * self.cell_size
    }

    /// (column, row) of an x and z.
    pub(crate) fn sample(&self, place: Vec2) -> Vec2 {
        let cells = place.abs() / self.cell_size;
        let inside = cells.min(self.core_half());
        let outside = ((cells - inside) * self.growth).map(f32::ln_1p) / self.growth;
        (inside + outside) * place.signum() + self.middle()
    }
}

impl Ground {
    /// The bilinear elevation at an x and z, which is clamped to the grid.
    pub(crate) fn height_at(&self, _place: Vec2) -> f32 {
        0.0
    }
}

/// How each place on the ground stands to the nearest water. Texel (i, j) describes the ground's
/// sample (i, j) * `stride`.
pub(crate) struct Shores {
    /// At most 2048 a side.
    pub size: UVec2,
    pub stride: u32,
    /// Row by row: the nearest water's level less the ground's elevation; metres to its shore,
    /// positive in the water; its `Body::number`; and 1 where the ocean may be drawn, but 0 on land
    /// below sea level that it does not reach. All finite.
    pub texels: Vec<[half::f16; 4]>,
}

/// A filled lake and its figures, which come from the full-resolution elevations.
pub struct Lake {
    pub(crate) name: String,
    pub(crate) level: f64,
    pub(crate) cells: u64,
    pub(crate) area: f64,
    pub(crate) volume: f64,
    pub(crate) max_depth: f64,
    /// On the survey: what `info` counts and `export` writes.
    pub(crate) mesh: Shared<WaterMesh>,
    /// On the drawn ground, carrying on into its margin.
    pub(crate) drawn: Shared<WaterMesh>,
}

/// A level sheet of triangles that wind anticlockwise seen from above.
#[derive(Clone, Debug, Default)]
pub(crate) struct WaterMesh {
    pub vertices: Vec<WaterVertex>,
    pub indices: Vec<u32>,
    /// Least and greatest x, z.
    pub bounds: [Vec2; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct WaterVertex {
    /// x and z.
    pub place: [f32; 2],
    /// clamp(depth / fade_depth).
    pub alpha: f32,
}

/// A model placed in the world.
pub(crate) struct Prop {
    /// Index into `World::models`.
    pub model: usize,
    /// Stands the model upright, scales it and turns it by `heading`, about the pose's origin.
    pub local_from_model: Affine3A,
    /// Least and greatest corner after `local_from_model`.
    pub bounds: [Vec3; 2],
    /// Local x, z points, about `waterline_spacing` apart, at which it cuts the surface of water.
    pub waterline: Vec<Vec2>,
    pub waterline_spacing: f32,
}

/// Where a prop is at one time, before waves move it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub position: DVec3,
    /// Compass bearing of travel, in radians; 0 without a path.
    pub bearing: f32,
    /// Metres a second; 0 without a path.
    pub speed: f32,
    /// The water that it floats on, if it does.
    pub afloat: Option<Body>,
}

impl World {
    /// Where prop `index` is at `time`, which may be negative or weeks away.
    pub(crate) fn pose(&self, _index: usize, _time: f64) -> Pose {
        Pose { position: DVec3::ZERO, bearing: 0.0, speed: 0.0, afloat: None }
    }
}
