//! From the keys of `[flow]` to a `Flow`, with every check that can be made before it runs.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};

use super::edges::Lows;
use super::start::Start;
use super::{Beyond, Breach, Dam, Flow, FlowGrid, Heights, SeaLevel, Series, edges, initial};
use crate::diagnostic::{Result, suggest};
use crate::import::Heightmap;
use crate::math::GRAVITY;
use crate::scene::{self, IndexOrName};
use crate::world::raster::mask::Mask;
use crate::world::{Shared, World};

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
        let old = previous.and_then(|old| old.flow.as_deref());
        let flow = match self.files.results.as_ref().map(|it| it.value.clone()) {
            Some(results) => self.played_flow(&keys, (&survey, &results), old)?,
            None => self
                .make_flow(&keys, &survey, old)
                .and_then(|it| self.check_length(&it).map(|()| it))?,
        };
        let same = previous.and_then(|old| old.flow.clone()).filter(|old| **old == flow);
        self.flow = Some(same.unwrap_or_else(|| Shared::new(flow)));
        Ok(())
    }

    fn make_flow(
        &mut self,
        keys: &scene::FlowKeys,
        survey: &Heightmap,
        previous: Option<&Flow>,
    ) -> Result<Flow> {
        let series = self.read_series(keys)?;
        let grid = self.flow_grid(keys, survey)?;
        let ocean_level = self.first_ocean_level(series.sea_level.as_ref())?;
        let Start { subgrid, inputs, ground, ocean, depths, dams, walls, lake_middles, lakes } =
            self.flow_start(keys, (survey, &grid), ocean_level, previous)?;
        let samples = ground.grid;
        let lowest = f64::from(subgrid.lowest.iter().copied().fold(f32::INFINITY, f32::min));
        if lowest.is_infinite() {
            let message = "no cell of this size is mostly on surveyed ground; make them smaller";
            return Err(self.scene.error_at("flow.cell_size", message));
        }

        let covers = |wet: &Mask, cell, level: f64| {
            let is_up = |it: usize| {
                subgrid.beds[it].is_nan() || subgrid.levels[it] >= f64::from(level as f32)
            };
            grid.index(cell).is_some_and(is_up) && wet.has_any(grid.finer_within(cell, &samples))
        };
        let ocean = ocean.zip(ocean_level);
        let is_ocean = |cell| ocean.as_ref().is_some_and(|(wet, level)| covers(wet, cell, *level));
        let lows = Lows(&grid, &subgrid.lowest);
        let openings = edges::openings(lows, keys.edges, keys.sea.as_ref(), is_ocean);
        let is_met = openings.iter().any(|it| it.beyond == Beyond::Sea);
        let sea = self.sea_level_over_time(keys, series.sea_level, ocean_level, is_met)?;

        let level = |(index, cell): (usize, IVec2)| {
            let given = depths.get(index).filter(|&&depth| depth > 0.0 && !subgrid.is_roof(cell));
            let given = given.map_or(0.0, |&mean| subgrid.storage(cell).depth_holding(mean.into()));
            (f64::from(subgrid.beds[index]) + given).max(subgrid.levels[index])
        };
        let levels = || grid.cells().enumerate().map(level);
        let [ebb, flood] = sea.as_ref().map_or([lowest; 2], |sea| sea.level.range());
        let lowest = subgrid.beds.iter().fold(lowest.min(ebb), |least, &bed| least.min(bed.into()));
        let heights = Heights::spanning(lowest, levels().fold(flood, f64::max));
        let column = |(&bed, level): (&f32, f64)| {
            (!bed.is_nan()).then(|| [bed.into(), level].map(|elevation| heights.height(elevation)))
        };
        let breaches = (0..keys.breach.len()).map(|index| self.breach(keys, index, &dams, &grid));
        let mut flow = Flow {
            grid,
            heights,
            start: series.start,
            duration: keys.duration,
            wet_depth: keys.wet_depth,
            columns: subgrid.beds.iter().zip(levels()).map(column).collect(),
            breaches: breaches.collect::<Result<_>>()?,
            subgrid: subgrid.clone(),
            subgrid_inputs: inputs,
            roughness: self.roughness(keys, &grid, &ground)?,
            openings,
            rain: series.rain,
            infiltration: series.infiltration,
            soil: self.soil(keys, &grid, &ground)?,
            sea,
            sources: Vec::new(),
            lake_middles,
            dams,
            walls,
            culverts: Vec::new(),
            playback: None,
        };
        flow.culverts = self.culverts(keys, &flow)?;
        self.add_sources(keys, &series.discharges, (&mut flow, &samples))?;
        edges::close_inlets(&mut flow.openings, lows, &flow.sources);

        for (lake, wet) in self.lakes.iter().zip(&lakes) {
            let name = &lake.name;
            if initial::is_stored_flat(lake, survey) {
                self.notices.push(format!(
                    "the terrain stores {name} as a flat surface, so it holds only {:.0} cubic \
                     metres for the flow; give it a `depth`",
                    lake.volume
                ));
            }
            if flow
                .openings
                .iter()
                .any(|it| it.beyond.drains() && covers(wet, it.inside, lake.level))
            {
                self.notices.push(format!(
                    "{name} reaches an open edge where the ground falls away, and will drain \
                     there; close that edge in flow.edges to hold it"
                ));
            }
        }
        Ok(flow)
    }

    pub(super) fn flow_grid(
        &mut self,
        keys: &scene::FlowKeys,
        survey: &Heightmap,
    ) -> Result<FlowGrid> {
        let Some(size) = keys.cell_size else {
            let stride = (survey.columns.max(survey.rows) as u32).div_ceil(FlowGrid::MAX_SIDE);
            let grid = FlowGrid::over(survey, survey.cell_size * f64::from(stride));
            if stride > 1 {
                self.notices.push(format!(
                    "the flow runs on {} x {} cells of {stride} x {stride} samples each, as its \
                     limit is 4,097 a side; crests and channels are kept, but for maps at every \
                     sample, crop the terrain",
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

    /// An ocean with no `level` of its own begins where its tide does, so that no false bore runs in.
    fn first_ocean_level(&self, sea: Option<&Series>) -> Result<Option<f64>> {
        let Some(ocean) = &self.scene.keys.ocean else { return Ok(None) };
        let Some(tide) = sea.filter(|it| it.range()[0] < it.range()[1]) else {
            return Ok(Some(ocean.level));
        };
        let is_given =
            self.scene.source.document()?.get("ocean").is_some_and(|it| it.get("level").is_some());
        Ok(Some(if is_given { ocean.level } else { tide.at(0.0) }))
    }

    fn sea_level_over_time(
        &mut self,
        keys: &scene::FlowKeys,
        level: Option<Series>,
        ocean: Option<f64>,
        is_met: bool,
    ) -> Result<Option<SeaLevel>> {
        let Some((sea, level)) = keys.sea.as_ref().zip(level) else {
            // Rounded as the water on the ground is, so that the two are level.
            let calm =
                |level| Series::constant(f64::from(level as f32)).clipped(keys.duration, 1.0);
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
        keys: &scene::FlowKeys,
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

    fn add_sources(
        &mut self,
        keys: &scene::FlowKeys,
        rates: &[Series],
        (flow, samples): (&mut Flow, &FlowGrid),
    ) -> Result<()> {
        for (index, (source, rate)) in keys.source.iter().zip(rates).enumerate() {
            let name = if source.at.is_some() { "at" } else { "line" };
            let key = format!("flow.source.{index}.{name}");
            let cells = match (source.at, &source.line) {
                (Some(at), _) => flow.circle(self.place(&key, at)?, source.radius.unwrap_or(0.0)),
                (_, Some(line)) => {
                    let crossed = samples.along(&self.lines(&key, line)?).into_iter();
                    let cells = crossed.filter_map(|it| flow.subgrid.cell_at(samples.middle(it)));
                    BTreeSet::from_iter(cells.map(|it| it.to_array()))
                        .into_iter()
                        .map(IVec2::from)
                        .collect()
                }
                _ => Vec::new(),
            };
            let message = "the source is outside the terrain, or where it has no data; move it";
            let inflow = flow.inflow(cells, rate);
            flow.sources.push(inflow.ok_or_else(|| self.scene.error_at(&key, message))?);
        }
        Ok(())
    }

    /// Refuses a run that could never end. A step lasts while the fastest wave crosses part of a cell.
    fn check_length(&self, flow: &Flow) -> Result<()> {
        let (gravity, spacing) = (f64::from(GRAVITY), flow.grid.cell_size.min_element());
        let highest_sea =
            flow.sea.as_ref().map_or(0, |it| flow.heights.height(it.level.range()[1]));
        let at_sea = flow
            .openings
            .iter()
            .filter(|it| it.beyond == Beyond::Sea)
            .filter_map(|it| flow.bed(it.inside));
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
