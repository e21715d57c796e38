//! From `flow.results` to a `Flow` that is played.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::cells::{Cells, NONE, Placement};
use super::datum::{Fit, misplaced_levels};
use super::water::Water;
use super::{Playback, bed};
use crate::diagnostic::{Error, Result};
use crate::geo::{Crs, metres_in};
use crate::import::{Heightmap, Mesh, Record, Results, ResultsOptions};
use crate::scene::{Date, FlowKeys, Map, Scene, Voids, VoidsWord};
use crate::world::flow::ground::Ground;
use crate::world::flow::subgrid::{Pieces, Structures};
use crate::world::flow::{Flow, FlowGrid, Heights, SeaLevel, Series, Subgrid};
use crate::world::raster::field::bilinear;
use crate::world::terrain::repair;
use crate::world::{Shared, World};

/// A grid that is finer than the terrain, for the sake of a finer model, has no more samples than this.
const MOST_FINER_SAMPLES: f64 = 2e6;

/// The part of a scene's results that is on its terrain; or, with none, in `terrain.crop`.
pub(in crate::world) fn read_results(
    scene: &Scene,
    terrain: Option<&Heightmap>,
    record: &mut Record,
) -> Result<Results> {
    let (keys, bare) = (
        scene.keys.results().map(|it| it.table()).unwrap_or_default(),
        scene.keys.terrain.as_ref().filter(|_| terrain.is_none()),
    );
    let crs = keys.crs.as_ref().or(bare.and_then(|it| it.crs.as_ref()));
    let options = ResultsOptions {
        mesh: keys.mesh.as_ref().map(|it| scene.locate(it)),
        crs: crs.and_then(|it| Crs::parse(it).0),
        unit: keys.unit.as_deref().and_then(metres_in),
        interval: keys.interval,
        terrain,
    };
    let file = scene.locate(&keys.file);
    let results = Results::open(&file, &options, record)?;
    let crop =
        bare.and_then(|it| it.crop).map(|it| [DVec2::from_slice(&it), DVec2::from_slice(&it[2..])]);
    let Some(bounds) = terrain.map(|it| bounds_on_model(it, &results)).transpose()?.or(crop) else {
        return Ok(results);
    };
    let written = |[least, most]: [DVec2; 2]| {
        format!("[{:.0}, {:.0}, {:.0}, {:.0}]", least.x, least.y, most.x, most.y)
    };
    let own = written(results.mesh.bounds());
    results.within(bounds).ok_or_else(|| {
        Error::new(format!(
            "{file}: its mesh, within {own}, is outside the terrain, which is within {} on the same \
             map; check that they are of one place, or set flow.results.crs",
            written(bounds)
        ))
    })
}

/// The box around a terrain, on a model's map.
fn bounds_on_model(terrain: &Heightmap, results: &Results) -> Result<[DVec2; 2]> {
    let own = terrain.georeference_of(&terrain.lattice());
    let other = results.header.crs.as_ref().filter(|it| !it.is_same_map(&own.crs));
    if other.is_some_and(|it| it.lacks_shift_to(&own.crs)) {
        return Err(Error::new(format!(
            "{}, or set flow.results.crs to the terrain's",
            Crs::UNKNOWN_SHIFT
        )));
    }
    let shares = (0..81).map(|it| IVec2::new(it % 9, it / 9).as_dvec2() / 8.0);
    let points = shares.map(|share| own.map(share * own.size.as_dvec2() - 0.5));
    Ok(Mesh::bounds_of(
        points.filter_map(|it| other.map_or(Some(it), |crs| own.crs.convert(it, crs))),
    ))
}

/// The ground of a scene that has no terrain.
pub(in crate::world) fn bed_survey(results: &Results) -> Result<Heightmap> {
    bed::survey(results).ok_or_else(|| {
        Error::new(
            "these results have no bed for their water to lie on; write a scene with them as \
             flow.results, and with the model's ground as terrain.heightmap",
        )
    })
}

impl World {
    pub(in crate::world::flow) fn played_flow(
        &mut self,
        keys: &FlowKeys,
        (survey, results): (&Shared<Heightmap>, &Shared<Results>),
        previous: Option<&Flow>,
    ) -> Result<Flow> {
        let placement = Placement::new(results, survey).ok_or_else(|| {
            let message =
                "the model's mesh cannot be put on the terrain's map; set flow.results.crs";
            self.scene.error_at("flow.results", message)
        })?;
        let has_terrain = !self.scene.keys.is_on_model_bed();
        let mut grid = self.flow_grid(keys, survey)?;
        let most = (MOST_FINER_SAMPLES / f64::from(grid.size.element_product())).sqrt();
        let most = most.min(f64::from(FlowGrid::MAX_SIDE / grid.size.max_element()));
        let finer = (grid.cell_size.min_element() / placement.typical_side(&results.mesh) + 1e-3)
            .min(most)
            .floor();
        if keys.cell_size.is_none() && has_terrain && finer > 1.0 {
            grid = FlowGrid::over(survey, grid.cell_size / finer);
        }
        let known = previous.and_then(|it| it.playback.clone());
        let known =
            known.filter(|it| (&it.results, it.survey, it.grid) == (results, survey.id, grid));
        let playback = match known {
            Some(playback) => playback,
            None => Shared::new(
                Playback::new(results, (survey, has_terrain), placement, grid)
                    .map_err(|it| self.scene.error_at("flow.results", it))?,
            ),
        };
        self.notices.extend(playback.disagreement.clone());
        if let Some(map) = self
            .scene
            .keys
            .picture
            .map
            .filter(|it| matches!(it, Map::Speed | Map::Hazard) && !playback.has_velocity())
        {
            let message = format!(
                "these results have no velocity, so there is no map of {map:?}; map their \"depth\""
            );
            return Err(self.scene.error_at("picture.map", message.to_lowercase()));
        }

        let (ground, depths) = (&playback.ground, &playback.first.1.depths);
        let levels = || {
            ground
                .iter()
                .zip(depths)
                .map(|(&ground, &depth)| [f64::from(ground), f64::from(ground) + f64::from(depth)])
        };
        let [lowest, highest] =
            levels().fold([f64::MAX, f64::MIN], |all, it| [all[0].min(it[0]), all[1].max(it[1])]);
        let heights = Heights::spanning(lowest, highest);
        let has_data = |(at, &cell): (IVec2, &u32)| {
            cell != NONE || survey.height_near(grid.middle(at)).is_some()
        };
        let columns = grid.cells().zip(&playback.cells.owners).map(has_data).zip(levels());
        let columns =
            columns.map(|(has_data, levels)| has_data.then(|| levels.map(|it| heights.height(it))));
        let epoch = Date(chrono::DateTime::UNIX_EPOCH.fixed_offset());
        let calm = |level: f64| SeaLevel {
            level: Series::constant(level).clipped(keys.duration, 1.0),
            is_imposed: false,
        };
        let is_same = |old: &&Flow| old.playback.as_ref() == Some(&playback);
        Ok(Flow {
            grid,
            heights,
            duration: keys.duration,
            start: keys.start.or(results.header.start.map(|it| epoch.with_seconds(it))),
            wet_depth: keys.wet_depth,
            columns: columns.collect(),
            subgrid: previous
                .filter(is_same)
                .map_or_else(|| Shared::new(no_subgrid(&playback)), |old| old.subgrid.clone()),
            subgrid_inputs: 0,
            roughness: Vec::new(),
            openings: Vec::new(),
            rain: Series::constant(0.0),
            infiltration: Series::constant(0.0),
            soil: Vec::new(),
            sea: self.scene.keys.ocean.as_ref().map(|ocean| calm(ocean.level)),
            sources: Vec::new(),
            lake_middles: Vec::new(),
            dams: Vec::new(),
            breaches: Vec::new(),
            walls: Vec::new(),
            culverts: Vec::new(),
            playback: Some(playback.clone()),
        })
    }
}

/// The model has its own, and the samples are plain.
fn no_subgrid(playback: &Playback) -> Subgrid {
    let (grid, heights) = (playback.grid, playback.ground.clone());
    let ground =
        Ground { grid, levels: vec![f32::NAN; heights.len()], heights, has_filled_gaps: false };
    Subgrid::new(&ground, &grid, Pieces::new(&grid, &grid, &[]), &Structures::default())
}

impl Playback {
    fn new(
        results: &Shared<Results>,
        (survey, has_terrain): (&Shared<Heightmap>, bool),
        placement: Placement,
        grid: FlowGrid,
    ) -> Result<Self> {
        let cells = Cells::new(results, placement, &grid);
        let on_grid = |survey: &Heightmap| match grid.cell_size == survey.cell_size {
            true => survey.heights.clone(),
            false => Vec::from_iter(grid.cells().map(|at| {
                bilinear(&survey.heights, survey.size(), survey.sample(grid.middle(at)).as_vec2())
            })),
        };
        let (fit, disagreement) = match has_terrain {
            true => Fit::find(&cells, &on_grid(survey), results.header.is_subgrid),
            false => (Fit::NONE, None),
        };
        // The model has water where the survey may have a gap, and there the drawn ground is filled too.
        let mut filled = Heightmap::clone(survey);
        repair::fill_voids(&mut filled, Voids::Word(VoidsWord::Fill));
        let mut playback = Self {
            results: results.clone(),
            grid,
            ground: on_grid(&filled),
            survey: survey.id,
            has_terrain,
            cells,
            fit,
            disagreement,
            subject: Vec::new(),
            first: Default::default(),
            held: Default::default(),
        };
        let water = Water::new(&playback, results.frame(0)?);
        let surface = playback.lay_water(&water);
        playback.first = (Arc::new(water), Arc::new(surface));
        playback.subject = playback.find_subject();
        if has_terrain && results.beds.iter().all(|it| it.is_nan()) && !results.header.is_at_nodes {
            let levels = results.frame(playback.seconds().len() / 2)?.levels;
            playback.disagreement = misplaced_levels(&playback.cells, &levels, &playback.ground);
        }
        Ok(playback)
    }
}
