//! Where the samples of the drawn ground stand.

use glam::{IVec2, UVec2, Vec2};

use crate::import::Heightmap;
use crate::world::raster::mask::Window;

/// The largest texture that every adapter holds.
const MAX_SIDE: u32 = 8192;
/// The drawn ground is held several times over, on the CPU and the GPU.
const MAX_CORE_SAMPLES: u32 = 4400 * 4400;
const MARGIN: u32 = 192;
/// The margin reaches this many metres, or this many widths of the terrain if that is more.
const REACH: (f32, f32) = (60_000.0, 12.0);

/// Along each axis, sample `i` of the core stands at `(i - (size - 1) / 2) * cell_size`. The sample
/// `m` places past the core's last stands `(exp(growth * m) - 1) / growth` cells beyond it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundLayout {
    /// Columns and rows, margins included; at most 8192.
    pub size: UVec2,
    /// Samples of margin on each of the four sides; 0 with `surround` off.
    pub margin: u32,
    pub cell_size: Vec2,
    /// Always above 0.
    pub growth: f32,
}

impl GroundLayout {
    /// Spans the survey exactly, with every sample of it if they fit.
    pub(in crate::world) fn new(survey: &Heightmap, surround: bool) -> Self {
        let cells = UVec2::new(survey.columns as u32, survey.rows as u32) - 1;
        let margin = if surround { MARGIN } else { 0 };
        let fits = |core: &UVec2| {
            core.max_element() + 2 * margin <= MAX_SIDE
                && core.element_product() <= MAX_CORE_SAMPLES
        };
        let mut cores = (1..).map(|stride| cells.map(|cells| cells.div_ceil(stride)) + 1);
        let core = cores.find(fits).unwrap_or(UVec2::splat(2));
        let width = survey.cell_size * cells.as_dvec2();
        let cell_size = (width / (core - 1).as_dvec2()).as_vec2();
        let reach = REACH.0.max(REACH.1 * width.max_element() as f32);
        // Repeating this converges on the growth at which the margin is `reach` wide.
        let improve = |growth: f32, _| {
            ((reach / cell_size.min_element() * growth).ln_1p() / MARGIN as f32).max(0.01)
        };
        Self { size: core + 2 * margin, margin, cell_size, growth: (0..16).fold(1.0, improve) }
    }

    /// The samples inside the margin.
    pub(in crate::world) fn core(&self) -> Window {
        Window::of_size(self.size.as_ivec2()).padded(-(self.margin as i32))
    }

    /// Metres across the core.
    pub fn core_size(&self) -> Vec2 {
        self.core_half() * 2.0 * self.cell_size
    }

    fn core_half(&self) -> Vec2 {
        self.middle() - self.margin as f32
    }

    fn middle(&self) -> Vec2 {
        (self.size - 1).as_vec2() / 2.0
    }

    /// x and z of a (column, row).
    pub fn place(&self, sample: Vec2) -> Vec2 {
        let offset = sample - self.middle();
        let inside = offset.abs().min(self.core_half());
        let outside = ((offset.abs() - inside) * self.growth).map(f32::exp_m1) / self.growth;
        (inside + outside) * offset.signum() * self.cell_size
    }

    /// (column, row) of an x and z.
    pub fn sample(&self, place: Vec2) -> Vec2 {
        let cells = place.abs() / self.cell_size;
        let inside = cells.min(self.core_half());
        let outside = ((cells - inside) * self.growth).map(f32::ln_1p) / self.growth;
        (inside + outside) * place.signum() + self.middle()
    }

    /// Metres across the cells at an x and z.
    pub fn cell_size_at(&self, place: Vec2) -> Vec2 {
        self.cell_size + (place.abs() - self.core_size() / 2.0).max(Vec2::ZERO) * self.growth
    }

    pub(in crate::world) fn survey_samples<'a>(&self, survey: &'a Heightmap) -> SurveySamples<'a> {
        let core = self.core();
        let last = IVec2::new(survey.columns as i32, survey.rows as i32) - 1;
        SurveySamples { survey, core, scale: last.as_vec2() / (core.max - core.min).as_vec2() }
    }
}

/// Finds the survey's samples from those of the drawn ground's core, which may be fewer.
pub(in crate::world) struct SurveySamples<'a> {
    survey: &'a Heightmap,
    core: Window,
    scale: Vec2,
}

impl SurveySamples<'_> {
    #[inline]
    pub(in crate::world) fn nearest(&self, at: IVec2) -> IVec2 {
        ((at - self.core.min).as_vec2() * self.scale + 0.5).as_ivec2()
    }

    #[inline]
    pub(in crate::world) fn height(&self, at: IVec2) -> f32 {
        let at = self.nearest(at);
        self.survey.heights[at.y as usize * self.survey.columns + at.x as usize]
    }

    /// The samples of the core that cover a window of the survey.
    pub(in crate::world) fn covering(&self, window: Window) -> Window {
        let drawn = |at: IVec2| (at.as_vec2() / self.scale).as_ivec2() + self.core.min;
        Window { min: drawn(window.min), max: drawn(window.max) + 1 }.within(self.core)
    }
}
