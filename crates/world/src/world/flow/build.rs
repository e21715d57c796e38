//! From the keys of `[flow]` to a `Flow`, with every check that can be made before it runs.

use glam::DVec2;

use super::{Breach, Dam, Flow, FlowGrid, Heights, SeaLevel, Series, edges, initial};
use crate::diagnostic::{Result, suggest};
use crate::geo::Resampling;
use crate::import::Heightmap;
use crate::math::GRAVITY;
use crate::scene::{self, IndexOrName, Place, Roughness};
use crate::world::raster::mask::Mask;
use crate::world::{Shared, World};

/// What a level may be.
const ELEVATION: [f64; 2] = [-1e5, 1e5];
/// A run that would take more steps than this is refused.
const MAX_STEPS: f64 = 5e7;
/// So is one of more steps times wet cells.
const MAX_CELL_UPDATES: f64 = 1e13;
/// For that estimate: the metres a second of a modest flood's waves, and the cells crossed a step.
const MODEST_WAVE: f64 = 3.0;
const COURANT: f64 = 0.45;

impl World {
    /// Keeps the flow of `previous` if it comes out the same, so that its run goes on.
    pub(in crate::world) fn prepare_flow(&mut self, previous: Option<&World>) -> Result<()> {
        let Some(keys) = self.scene.keys.flow.clone() else { return Ok(()) };
        let Some(survey) = self.survey.clone() else {
            return Err(self
                .scene
                .error_at("flow", "water needs ground to flow on; add a [terrain]"));
        };
        let flow = self.make_flow(&keys, &survey)?;
        self.check_length(&flow)?;
        let same = previous.and_then(|old| old.flow.clone()).filter(|old| **old == flow);
        self.flow = Some(same.unwrap_or_else(|| Shared::new(flow)));
        Ok(())
    }

    fn make_flow(&mut self, keys: &scene::Flow, survey: &Heightmap) -> Result<Flow> {
        let series = self.read_series(keys)?;
        let grid = self.flow_grid(keys, survey)?;
        let mut bed = grid.bed(survey);
        let ocean_level = self.scene.keys.ocean.as_ref().map(|ocean| ocean.level);
        let ocean = ocean_level.map(|level| initial::ocean(level, &grid, &bed));
        let openings =
            edges::openings((&grid, &bed), keys.edges, keys.sea.as_ref(), ocean.as_ref());
        let sea =
            self.sea_level_over_time(keys, series.sea_level, openings.iter().any(|it| it.is_sea))?;
        let mut levels = self.given_levels(keys, &grid)?;
        let mut flood = |wet: &Mask, cells: &mut dyn Iterator<Item = _>, level: f64| {
            for index in cells.filter(|&cell| wet.has(cell)).filter_map(|cell| grid.index(cell)) {
                levels[index] = levels[index].max(level);
            }
        };
        if let Some((wet, level)) = ocean.as_ref().zip(ocean_level) {
            flood(wet, &mut grid.cells(), level);
        }
        let (mut dams, mut lake_middles) = (Vec::new(), Vec::new());
        for (index, lake) in self.lakes.iter().enumerate() {
            let cover = initial::lake(lake, survey, &grid, &bed);
            flood(&cover.wet, &mut cover.bounds.samples(), lake.level);
            lake_middles.push(initial::middle(&cover, lake.level, &grid, &bed));
            let name = &lake.name;
            if initial::is_stored_flat(lake, survey) {
                self.notices.push(format!(
                    "the terrain stores {name} as a flat surface, so it holds only {:.0} cubic \
                     metres for the flow; give it a `depth`",
                    lake.volume
                ));
            }
            if openings.iter().any(|it| !it.is_sea && cover.wet.has(it.inside)) {
                self.notices.push(format!(
                    "{name} reaches an open edge of the data, and will drain there; close that \
                     edge in flow.edges to hold it"
                ));
            }
            let crest = self.scene.keys.lake[index].crest;
            let dam = Dam::new((&grid, &bed), index, initial::walls(lake), lake.level, crest);
            dams.extend((!dam.faces.is_empty()).then_some(dam));
        }
        self.add_obstacles(&grid, &mut bed)?;

        let beds = || bed.iter().chain(openings.iter().map(|it| &it.bed)).map(|&it| f64::from(it));
        let lowest = beds().fold(f64::INFINITY, f64::min);
        if lowest.is_infinite() {
            let message = "no cell of this size is mostly on surveyed ground; make them smaller";
            return Err(self.scene.error_at("flow.cell_size", message));
        }
        let [ebb, flood] = sea.as_ref().map_or([lowest; 2], |sea| sea.level.range());
        let highest = beds().chain(levels.iter().copied()).fold(flood, f64::max);
        let heights = Heights::spanning(lowest.min(ebb), highest);
        let column = |(&bed, &level): (&f32, &f64)| {
            let bed = Some(f64::from(bed)).filter(|bed| !bed.is_nan())?;
            Some([bed, bed.max(level)].map(|elevation| heights.height(elevation)))
        };
        let breaches = (0..keys.breach.len()).map(|index| self.breach(keys, index, &dams, &grid));
        let mut flow = Flow {
            grid,
            heights,
            duration: keys.duration,
            start: series.start,
            wet_depth: keys.wet_depth,
            columns: bed.iter().zip(&levels).map(column).collect(),
            breaches: breaches.collect::<Result<_>>()?,
            roughness: self.roughness(keys, &grid, &bed)?,
            openings,
            rain: series.rain,
            infiltration: series.infiltration,
            sea,
            sources: Vec::new(),
            lake_middles,
            dams,
            gauges: Vec::new(),
        };
        self.add_sources(keys, &series.discharges, &mut flow)?;
        self.add_gauges(keys, &mut flow)?;
        Ok(flow)
    }

    fn flow_grid(&mut self, keys: &scene::Flow, survey: &Heightmap) -> Result<FlowGrid> {
        let Some(size) = keys.cell_size else {
            let stride = (survey.columns.max(survey.rows) as u32).div_ceil(FlowGrid::MAX_SIDE);
            let grid = FlowGrid::over(survey, survey.cell_size * f64::from(stride));
            if stride > 1 {
                self.notices.push(format!(
                    "the flow runs on {} x {} cells of {stride} x {stride} samples each, as its \
                     limit is 4,097 a side; crop the terrain to keep every sample",
                    grid.size.x, grid.size.y
                ));
            }
            return Ok(grid);
        };
        let is_the_surveys = survey.cell_size.abs_diff_eq(DVec2::splat(size), size * 1e-9);
        let size = if is_the_surveys { survey.cell_size } else { DVec2::splat(size) };
        let grid = FlowGrid::over(survey, size);
        let width = -2.0 * grid.corner.min_element();
        if size.x > width {
            let message = format!("a cell cannot be wider than the terrain, which is {width:.1} m");
            return Err(self.scene.error_at("flow.cell_size", message));
        }
        if grid.size.max_element() > FlowGrid::MAX_SIDE {
            let least = width / f64::from(FlowGrid::MAX_SIDE);
            let message = format!(
                "that makes {} x {} cells, past the limit of 4,097 a side; use at least {} m, or \
                 crop the terrain",
                grid.size.x,
                grid.size.y,
                (least * 1e3).ceil() / 1e3
            );
            return Err(self.scene.error_at("flow.cell_size", message));
        }
        Ok(grid)
    }

    /// The surface that `initial_level` gives each cell; NaN where it gives none.
    fn given_levels(&mut self, keys: &scene::Flow, grid: &FlowGrid) -> Result<Vec<f64>> {
        let Some(path) = &keys.initial_level else {
            return Ok(vec![f64::NAN; grid.size.element_product() as usize]);
        };
        let key = "flow.initial_level";
        let levels = self.raster(key, path, &grid.lattice(), Resampling::Nearest)?;
        match levels.iter().find(|&&level| f64::from(level) > ELEVATION[1]) {
            Some(level) => Err(self.scene.error_at(
                key,
                format!("it holds {level:e}, which is no elevation; mark dry ground as no data"),
            )),
            None => Ok(levels.into_iter().map(f64::from).collect()),
        }
    }

    fn roughness(&mut self, keys: &scene::Flow, grid: &FlowGrid, bed: &[f32]) -> Result<Vec<f32>> {
        let (key, usual) = ("flow.roughness", Roughness::USUAL as f32);
        let values = match &keys.roughness {
            Roughness::Uniform(value) => return Ok(vec![*value as f32; bed.len()]),
            Roughness::Raster(path) => {
                self.raster(key, path, &grid.lattice(), Resampling::Nearest)?
            }
        };
        let used = || values.iter().zip(bed).filter(|(_, bed)| !bed.is_nan()).map(|it| *it.0);
        if let Some(value) = used().find(|&value| !value.is_nan() && !(0.0..=1.0).contains(&value))
        {
            let message = format!(
                "it holds {value}, but Manning's n is from 0 to 1; turn classes of land cover \
                 into n first"
            );
            return Err(self.scene.error_at(key, message));
        }
        match used().filter(|value| value.is_nan()).count() {
            0 => {}
            missing => self.notices.push(format!(
                "flow.roughness has no value for {missing} cells, which take {usual}"
            )),
        }
        Ok(values.into_iter().map(|value| if value.is_nan() { usual } else { value }).collect())
    }

    fn sea_level_over_time(
        &mut self,
        keys: &scene::Flow,
        level: Option<Series>,
        is_met: bool,
    ) -> Result<Option<SeaLevel>> {
        let ocean = self.scene.keys.ocean.as_ref().map(|ocean| ocean.level);
        let Some((sea, level)) = keys.sea.as_ref().zip(level) else {
            let calm = |level| Series::constant(level).clipped(keys.duration, 1.0);
            return Ok(ocean.map(|level| SeaLevel { level: calm(level), is_imposed: false }));
        };
        if !is_met {
            let message = match sea.edge {
                Some(_) => "no ground meets that edge; name another, such as \"nodata\"",
                None => "no ocean meets the data's edge; add an [ocean], or name the `edge`",
            };
            return Err(self.scene.error_at("flow.sea", message));
        }
        if let Some(ocean) = ocean.filter(|ocean| (ocean - level.at(0.0)).abs() > 0.05) {
            self.notices.push(format!(
                "flow.sea.level begins at {} m and the ocean at {ocean} m, so a wave will run in \
                 from the edge; set ocean.level to match",
                level.at(0.0)
            ));
        }
        Ok(Some(SeaLevel { level, is_imposed: true }))
    }

    fn breach(
        &self,
        keys: &scene::Flow,
        index: usize,
        dams: &[Dam],
        grid: &FlowGrid,
    ) -> Result<Breach> {
        let (key, breach) = (format!("flow.breach.{index}"), &keys.breach[index]);
        let fail =
            |name: &str, message: String| self.scene.error_at(&format!("{key}.{name}"), message);
        let names = || self.lakes.iter().map(|lake| lake.name.as_str());
        let lake = match &breach.lake {
            _ if self.lakes.is_empty() => Err("the scene has no [[lake]] to breach".to_owned()),
            IndexOrName::Index(lake) if *lake as usize >= self.lakes.len() => Err(format!(
                "there is no lake {lake}; they count from 0 to {}",
                self.lakes.len() - 1
            )),
            IndexOrName::Index(lake) => Ok(*lake as usize),
            IndexOrName::Name(name) => names()
                .position(|it| it == name)
                .ok_or_else(|| format!("there is no lake `{name}`; {}", suggest(name, names()))),
        }
        .map_err(|message| fail("lake", message))?;
        let Some(dam) = dams.iter().find(|dam| dam.lake == lake) else {
            let name = &self.lakes[lake].name;
            return Err(fail("lake", format!("{name} has no dam on the terrain; give it `dams`")));
        };
        let at = breach.at.map(|at| self.place(&format!("{key}.at"), at)).transpose()?;
        let stretch = at.zip(breach.width);
        if let Some((at, width)) = stretch {
            let distance = dam.nearest(at).distance(at);
            if distance > width + 4.0 * grid.cell_size.max_element() {
                return Err(fail(
                    "at",
                    format!("it is {distance:.0} m from the dam; move it there"),
                ));
            }
        }
        Ok(dam.breach(stretch, breach.start, breach.duration))
    }

    fn add_sources(&mut self, keys: &scene::Flow, rates: &[Series], flow: &mut Flow) -> Result<()> {
        for (index, (source, rate)) in keys.source.iter().zip(rates).enumerate() {
            let name = if source.at.is_some() { "at" } else { "line" };
            let key = format!("flow.source.{index}.{name}");
            let cells = match (source.at, &source.line) {
                (Some(at), _) => {
                    flow.grid.circle(self.place(&key, at)?, source.radius.unwrap_or(0.0))
                }
                (_, Some(line)) => flow.grid.along(&self.lines(&key, line)?),
                _ => Vec::new(),
            };
            let message = "the source is outside the terrain, or where it has no data; move it";
            let inflow = flow.inflow(cells, rate);
            flow.sources.push(inflow.ok_or_else(|| self.scene.error_at(&key, message))?);
        }
        Ok(())
    }

    fn add_gauges(&self, keys: &scene::Flow, flow: &mut Flow) -> Result<()> {
        for (index, scene::Gauge { name, at }) in keys.gauge.iter().enumerate() {
            let key = format!("flow.gauge.{index}.at");
            let cell = self.cell_with_data(&key, *at, flow, &format!("the gauge {name:?}"))?;
            flow.gauges.push((name.clone(), cell));
        }
        Ok(())
    }

    fn cell_with_data(&self, key: &str, at: Place, flow: &Flow, what: &str) -> Result<glam::IVec2> {
        let (grid, place) = (&flow.grid, self.place(key, at)?);
        let message = match grid.cell_at(place) {
            Some(cell) if flow.bed(cell).is_some() => return Ok(cell),
            Some(_) => format!("the terrain has no data at {what}; move it to surveyed ground"),
            None => {
                let distance = place.clamp(grid.corner, -grid.corner).distance(place);
                format!("{what} is {distance:.1} m outside the terrain; move it onto the map")
            }
        };
        Err(self.scene.error_at(key, message))
    }

    /// Refuses a run that could never end. A step lasts while the fastest wave crosses part of a cell.
    fn check_length(&self, flow: &Flow) -> Result<()> {
        let (gravity, spacing) = (f64::from(GRAVITY), flow.grid.cell_size.min_element());
        let highest_sea =
            flow.sea.as_ref().map_or(0, |it| flow.heights.height(it.level.range()[1]));
        let at_sea =
            flow.openings.iter().filter(|it| it.is_sea).filter_map(|it| flow.bed(it.inside));
        let depths = flow.columns.iter().flatten().map(|[bed, surface]| surface - bed);
        let deepest = depths.chain(at_sea.map(|bed| highest_sea - bed)).max().unwrap_or(0);
        let wave = (gravity * f64::from(deepest) * flow.heights.quantum).sqrt();
        // Water that wells up at w metres a second leaves its cell as a wave of (g w dx)^(1/3).
        let inflow = flow.sources.iter().map(|it| it.rate.range()[1]).fold(0.0, f64::max);
        let step =
            COURANT * spacing / wave.max((gravity * inflow * spacing).cbrt()).max(MODEST_WAVE);
        let steps = flow.duration / step;
        let is_rainy = flow.rain.positive_span().is_some();
        let wet = flow.columns.iter().flatten().filter(|it| is_rainy || it[1] > it[0]).count();
        if steps > MAX_STEPS || steps * wet as f64 > MAX_CELL_UPDATES {
            let message = format!(
                "the run would take about {steps:.0e} steps of {step:.1e} s on {wet} wet cells, \
                 past the limit of {MAX_STEPS:e} steps or {MAX_CELL_UPDATES:e} steps times \
                 cells; shorten flow.duration or set a larger flow.cell_size"
            );
            return Err(self.scene.error_at("flow.duration", message));
        }
        Ok(())
    }
}
