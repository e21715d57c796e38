//! The fields of one stored time, and how those of any file come to mean the same.

/// Values are rounded to a power of two, so that a pack's copy is both small and exact.
const STEPS_A_METRE: f32 = 4096.0;
const STEPS_A_METRE_A_SECOND: f32 = 1024.0;
/// Metres. Beyond these, a value is a mark for no data that the file does not declare.
const LEVELS: std::ops::Range<f32> = -998.0..1e5;
const BEDS: std::ops::Range<f32> = -12e3..1e5;
const BED_MARKS: [f32; 2] = [-999.0, -9999.0];
/// Metres a second.
const FASTEST: f32 = 200.0;
/// Metres. Momentum over a thinner film says nothing of its speed.
const LEAST_MOVING_DEPTH: f32 = 1e-3;

/// A list that the model does not give is empty.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// For each site; NaN where it is dry, or has only a depth.
    pub levels: Vec<f32>,
    /// For each site; 0 where it is dry, and NaN where it has only a level.
    pub depths: Vec<f32>,
    /// For each site, along the map's two axes.
    pub velocities: [Vec<f32>; 2],
    /// For each cell: 0 if it is dry whatever its nodes say.
    pub active: Vec<f32>,
    /// For each cell of a sub-grid model.
    pub volumes: Vec<f32>,
    pub wet_areas: Vec<f32>,
    /// Only from an adapter: a bed that changes, and whether `velocities` are times the depth.
    pub(super) beds: Vec<f32>,
    pub(super) has_momenta: bool,
}

impl Frame {
    /// The lists for each site, and those for each cell.
    pub(super) fn lists(&mut self) -> ([&mut Vec<f32>; 4], [&mut Vec<f32>; 3]) {
        let [east, north] = &mut self.velocities;
        (
            [&mut self.levels, &mut self.depths, east, north],
            [&mut self.active, &mut self.volumes, &mut self.wet_areas],
        )
    }

    /// From a file's own values, in a unit of so many metres, over `beds` in metres. A frame that is
    /// complete already is left as it is. None if it does not fit the mesh.
    pub(super) fn completed(mut self, unit: f32, beds: &[f32], cells: usize) -> Option<Self> {
        let sites = beds.len();
        let fits = |list: &Vec<f32>, count| list.is_empty() || list.len() == count;
        let (at_sites, at_cells) = self.lists();
        if !at_sites.iter().all(|it| fits(it, sites))
            || !at_cells.iter().all(|it| fits(it, cells))
            || !fits(&self.beds, sites)
            || self.velocities[0].len() != self.velocities[1].len()
        {
            return None;
        }
        let own_beds = beds_in_metres(std::mem::take(&mut self.beds), unit);
        let beds = if own_beds.is_empty() { beds } else { &own_beds };
        let (has_levels, has_depths) = (!self.levels.is_empty(), !self.depths.is_empty());
        self.levels.resize(sites, f32::NAN);
        self.depths.resize(sites, f32::NAN);
        for ((level, depth), bed) in self.levels.iter_mut().zip(&mut self.depths).zip(beds) {
            let surface = if LEVELS.contains(level) { *level * unit } else { f32::NAN };
            let is_wet = match has_depths {
                true => *depth > 0.0 && *depth < LEVELS.end,
                false => !surface.is_nan() && (bed.is_nan() || surface - bed > 1.0 / STEPS_A_METRE),
            };
            (*level, *depth) = match (has_levels && !surface.is_nan(), has_depths) {
                _ if !is_wet => (f32::NAN, 0.0),
                (true, true) => (rounded(surface), rounded(*depth * unit)),
                (true, false) => (rounded(surface), rounded(rounded(surface) - bed)),
                (false, _) => (rounded(bed + rounded(*depth * unit)), rounded(*depth * unit)),
            };
            if *depth <= 0.0 {
                (*level, *depth) = (f32::NAN, 0.0);
            }
        }
        let has_momenta = std::mem::take(&mut self.has_momenta);
        for component in &mut self.velocities {
            for (value, &depth) in component.iter_mut().zip(&self.depths) {
                let speed = match has_momenta {
                    true if depth >= LEAST_MOVING_DEPTH => *value * unit * unit / depth,
                    false if depth != 0.0 => *value * unit,
                    _ => 0.0,
                };
                let steps =
                    if speed.abs() < FASTEST { speed * STEPS_A_METRE_A_SECOND } else { 0.0 };
                *value = steps.round_ties_even() / STEPS_A_METRE_A_SECOND + 0.0;
            }
        }
        for (list, power) in
            [(&mut self.active, 0), (&mut self.volumes, 3), (&mut self.wet_areas, 2)]
        {
            let sane =
                |it: f32| if (0.0..1e15).contains(&it) { it * unit.powi(power) } else { 0.0 };
            list.iter_mut().for_each(|it| *it = sane(*it));
        }
        Some(self)
    }
}

#[inline]
fn rounded(metres: f32) -> f32 {
    if metres.is_nan() {
        f32::NAN
    } else {
        (metres * STEPS_A_METRE).round_ties_even() / STEPS_A_METRE
    }
}

pub(super) fn beds_in_metres(mut beds: Vec<f32>, unit: f32) -> Vec<f32> {
    for bed in &mut beds {
        *bed = if BEDS.contains(bed) && !BED_MARKS.contains(bed) { *bed * unit } else { f32::NAN };
    }
    beds
}
