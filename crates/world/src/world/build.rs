//! The steps from a scene to a world, in order. Each takes over the previous world's result when
//! nothing that it depends on has changed.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use super::files::Files;
use super::places::ResolvedPlaces;
use super::props::Prop;
use super::raster::grid::Grid;
use super::terrain::surround::Surround;
use super::terrain::{Ground, GroundLayout};
use super::water::bay::Bay;
use super::water::bed::FlatWater;
use super::water::dig;
use super::water::shores::{Water, flood_sea};
use super::water::site::LakeSite;
use super::water::{DamWall, Lake, Shores, Sills};
use super::{Moment, Shared, World, figures, in_order, labels, sun};
use crate::diagnostic::Result;
use crate::import::Heightmap;
use crate::scene::{self, Scene, WaterLook};

/// The ground before lakes and rivers reshape it, and what it was made from besides the survey.
#[derive(Clone)]
pub(super) struct NaturalGround {
    ground: Shared<Ground>,
    flat_water: Arc<FlatWater>,
    sea_level: Option<f32>,
    has_gaps: bool,
}

impl World {
    /// Like `load`, but shares with `previous` whatever neither the keys nor the files have changed.
    /// `stage` hears of each long step as it begins.
    pub fn reload(
        scene: &Scene,
        previous: Option<&World>,
        stage: &(dyn Fn(&str) + Sync),
    ) -> Result<Self> {
        let mut world = Self::read(scene, previous, stage)?;
        let scene = &world.scene.clone();
        let alike = previous.filter(|old| id(&old.survey) == id(&world.survey));
        let unchanged = alike.filter(|old| old.has_same_water(&world));
        if let Some(old) = unchanged {
            world.take_ground_and_water(old);
        } else {
            world.fill_lakes(alike, stage)?;
            world.shape_ground(alike, stage);
            world.lay_rivers()?;
            world.raise_dams();
        }
        world.note_downsampling();
        match unchanged {
            Some(old)
                if old.models.id == world.models.id
                    && old.scene.keys.prop == scene.keys.prop
                    && old.sites.prop_paths == world.sites.prop_paths =>
            {
                world.props = old.props.clone();
            }
            _ => world.place_props()?,
        }
        world.prepare_flow(previous)?;
        world.finish(previous)?;
        world.load_compared(previous, stage)?;
        Ok(world)
    }

    /// The files, and the lakes' figures and meshes, but no ground to draw unless rivers need it.
    pub fn survey_only(scene: &Scene) -> Result<Self> {
        if !scene.keys.river.is_empty() {
            return Self::load(scene);
        }
        let mut world = Self::read(scene, None, &|_| ())?;
        world.fill_lakes(None, &|_| ())?;
        world.place_props()?;
        world.prepare_flow(None)?;
        world.finish(None)?;
        Ok(world)
    }

    /// Finds the rest, and checks all that a frame will look up, since a frame cannot report an error.
    fn finish(&mut self, previous: Option<&World>) -> Result<()> {
        sun::check_places(&self.scene, self.survey.as_deref())?;
        self.gauges = figures::place_gauges(self)?;
        self.sections = self.place_sections()?;
        self.place_building_gauges(previous);
        self.prepare_map(previous)?;
        let is_played = self.scene.keys.results().is_some();
        let outside = self.gauges.iter().filter(|it| is_played && it.in_model.is_none());
        self.notices.extend(outside.map(|it| {
            format!("the gauge {:?} is outside the model's mesh, and always reads dry", it.name)
        }));
        let start = self.at(0.0);
        start.lights().try_for_each(|light| light.map(drop))?;
        let adrift = start.props_adrift();
        let (templates, notices) = labels::templates(start)?;
        (self.adrift, self.labels) = (adrift, templates.into());
        self.notices.extend(notices);
        let overridden =
            self.scene.timeline.keys().filter(|key| self.scene.source.is_overridden(key));
        let notices = Vec::from_iter(
            overridden
                .map(|key| format!("`{key}` is on a track, which takes the place of its --set")),
        );
        self.notices.extend(notices);
        Ok(())
    }

    fn read(scene: &Scene, previous: Option<&World>, stage: &dyn Fn(&str)) -> Result<Self> {
        let files =
            Files::read(scene, previous.map_or(&Files::default(), |old| &old.files), stage)?;
        let models: Vec<_> = files.models.iter().map(|model| model.value.clone()).collect();
        let is_same =
            |old: &&World| old.models.iter().map(|it| it.id).eq(models.iter().map(|it| it.id));
        let mut world = Self {
            scene: files.completed(scene.with_water_at(|[_, highest]| highest)),
            survey: files.bare_ground().cloned(),
            town: files.town.as_ref().and_then(|files| files.value.town.clone()),
            ground: None,
            shores: None,
            sills: None,
            lakes: Shared::new(Vec::new()),
            rivers: Shared::new(Vec::new()),
            flow: None,
            gauges: Vec::new(),
            sections: Vec::new(),
            building_gauges: None,
            against: None,
            adrift: Vec::new(),
            dams: Shared::new(Vec::new()),
            models: previous
                .filter(is_same)
                .map_or_else(|| Shared::new(models.clone()), |old| old.models.clone()),
            props: Shared::new(Vec::new()),
            drape: files.drape.as_ref().map(|drape| drape.value.clone()),
            panorama: files.panorama.as_ref().map(|panorama| panorama.value.clone()),
            lut: files.lut.as_ref().map(|lut| lut.value.clone()),
            post: files.post.as_ref().map(|post| post.value.clone()),
            compared: None,
            caption: None,
            labels: Arc::new([]),
            framing: Shared::new(Default::default()),
            notices: files.notices(),
            files,
            sites: ResolvedPlaces::default(),
            land: None,
            sea: None,
        };
        world.find_sites()?;
        world.dig_basins(previous)?;
        Ok(world)
    }

    /// Each lake's keys but for those that only colour it, and where it is.
    fn lake_shapes(&self) -> impl Iterator<Item = (scene::Lake, &LakeSite)> {
        let shape = |lake: &scene::Lake| scene::Lake { look: WaterLook::default(), ..lake.clone() };
        self.scene.keys.lake.iter().map(shape).zip(&self.sites.lakes)
    }

    fn dig_basins(&mut self, previous: Option<&World>) -> Result<()> {
        let is_dug = |(lake, _): &(scene::Lake, &LakeSite)| lake.is_dug();
        let Some(survey) =
            self.survey.as_ref().filter(|_| self.lake_shapes().any(|it| is_dug(&it)))
        else {
            return Ok(());
        };
        let is_same = |old: &&World| {
            old.files.bare_ground() == Some(survey)
                && old.lake_shapes().filter(is_dug).eq(self.lake_shapes().filter(is_dug))
        };
        self.survey = match previous.filter(is_same) {
            Some(old) => old.survey.clone(),
            None => Some(Shared::new(dig::dug(&self.scene, &self.sites.lakes, survey)?)),
        };
        Ok(())
    }

    /// Whether `other` gives the same survey the same ground and water, however they look.
    fn has_same_water(&self, other: &World) -> bool {
        let scene = &other.scene;
        let widths = |scene: &Scene| Vec::from_iter(scene.keys.river.iter().map(|it| it.width));
        self.ground.is_some() == self.survey.is_some()
            && has_surround(&self.scene) == has_surround(scene)
            && self.scene.sea_levels() == scene.sea_levels()
            && !(self.has_sea_wall() || other.has_sea_wall())
            && (&self.sites.rivers, widths(&self.scene)) == (&other.sites.rivers, widths(scene))
            && self.lake_shapes().eq(other.lake_shapes())
    }

    fn take_ground_and_water(&mut self, old: &World) {
        self.lakes = old.lakes.clone();
        self.rivers = old.rivers.clone();
        self.dams = old.dams.clone();
        self.land = old.land.clone();
        self.ground = old.ground.clone();
        self.sea = old.sea.clone();
        self.shores = old.shores.clone();
        self.sills = old.sills.clone();
    }

    /// `previous` has the same survey.
    fn fill_lakes(&mut self, previous: Option<&World>, stage: &dyn Fn(&str)) -> Result<()> {
        let (scene, keys) = (&self.scene, &self.scene.keys.lake);
        if keys.is_empty() {
            return Ok(());
        }
        let Some(survey) = &self.survey else {
            let message =
                "a lake needs ground to fill; add a [terrain], or use [ocean] for open water";
            return Err(scene.error_at("lake.0", message));
        };
        stage("filling the lakes");
        let lakes = self.sites.lakes.par_iter().enumerate().map(|(index, site)| {
            let is_same =
                |old: &&World| old.lake_shapes().nth(index) == self.lake_shapes().nth(index);
            match previous.filter(is_same) {
                Some(old) => Ok(old.lakes[index].clone()),
                None => Lake::fill(scene, index, site, survey),
            }
        });
        self.lakes = Shared::new(in_order(lakes)?);
        Ok(())
    }

    /// Makes the drawn ground and lays the water on it. `previous` has the same survey.
    fn shape_ground(&mut self, previous: Option<&World>, stage: &dyn Fn(&str)) {
        let Some(survey) = self.survey.clone() else { return };
        stage("shaping the ground");
        let land = self.land(&survey, previous.and_then(|old| old.land.as_ref()));
        let mut ground = Cow::Borrowed(&*land.ground);
        let mut lakes = self.lakes.to_vec();

        let bays: Vec<_> = lakes.par_iter().map(|lake| land.bay(lake, &survey)).collect();
        bays.iter().flatten().for_each(|bay| bay.raise_rim(ground.to_mut()));
        lakes
            .par_iter_mut()
            .zip(&bays)
            .for_each(|(lake, bay)| lake.lay(&survey, &ground, bay.as_ref()));
        self.lakes = Shared::new(lakes);

        let sea_levels = self.scene.sea_levels();
        self.sea = sea_levels.map(|[_, highest]| {
            Arc::new(self.walled(flood_sea(&ground, highest as f32), highest, &ground))
        });
        let tide = self.sea.as_deref().filter(|_| sea_levels.is_some_and(|[low, high]| low < high));
        self.sills = Sills::new(&survey, &ground, tide, &self.lakes).map(Shared::new);
        let highest = Moment::at_high_water(self);
        let waters: Vec<Water> = highest.waters().collect();
        let shores = (!waters.is_empty()).then(|| Shared::new(Shores::new(&ground, &waters)));
        self.shores = shores;
        self.ground = Some(match (ground, previous.and_then(|old| old.ground.as_ref())) {
            (Cow::Borrowed(_), _) => land.ground.clone(),
            (Cow::Owned(new), Some(old)) if new == **old => old.clone(),
            (Cow::Owned(new), _) => Shared::new(new),
        });
        self.land = Some(land);
    }

    fn land(&self, survey: &Heightmap, previous: Option<&NaturalGround>) -> NaturalGround {
        let layout = GroundLayout::new(survey, has_surround(&self.scene));
        // The land is shaped for the lowest sea, and a rising one covers it.
        let sea_level = self.scene.sea_levels().map(|[lowest, _]| lowest as f32);
        let flat_water = FlatWater::find(survey, &layout, &self.lakes, sea_level);
        let is_surveyed = self.scene.keys.terrain.as_ref().is_some_and(|it| it.noise.is_none());
        let is_same = |old: &&NaturalGround| {
            old.ground.layout == layout
                && old.sea_level == sea_level
                && *old.flat_water == flat_water
        };
        previous.filter(is_same).cloned().unwrap_or_else(|| NaturalGround {
            ground: Shared::new(Ground::new(
                survey,
                layout,
                |core| flat_water.dig(core, &layout, survey),
                Surround { sea_level, is_surveyed },
            )),
            flat_water: Arc::new(flat_water),
            sea_level,
            has_gaps: survey.heights.par_iter().any(|height| height.is_nan()),
        })
    }

    fn raise_dams(&mut self) {
        let Some(ground) = &self.ground else { return };
        let lakes = self.lakes.iter().zip(&self.scene.keys.lake).enumerate();
        let flooded = self.survey.as_deref().filter(|_| self.scene.keys.flow.is_some());
        let walls = lakes.flat_map(|(index, (lake, keys))| {
            DamWall::of_lake(index, lake, keys, (ground, flooded))
        });
        self.dams = Shared::new(walls.collect());
    }

    fn note_downsampling(&mut self) {
        let (Some(survey), Some(ground)) = (&self.survey, &self.ground) else { return };
        let drawn = ground.layout.core().size().as_uvec2();
        if (drawn.x as usize, drawn.y as usize) != (survey.columns, survey.rows) {
            self.notices.push(format!(
                "the terrain's {} x {} samples are drawn downsampled to {} x {}; figures and \
                 exported water meshes use them all",
                survey.columns, survey.rows, drawn.x, drawn.y
            ));
        }
    }

    fn place_props(&mut self) -> Result<()> {
        let (placed, highest) =
            (self.files.model_of_prop.par_iter().enumerate(), &Moment::at_high_water(self));
        let props = in_order(placed.map(|(index, &model)| Prop::new(index, model, highest)))?;
        self.props = Shared::new(props);
        Ok(())
    }
}

impl NaturalGround {
    /// Where a lake carries on past the data's edge, unless the sea is there already.
    fn bay(&self, lake: &Lake, survey: &Heightmap) -> Option<Bay> {
        let level = lake.basin.level;
        let inland = Grid::of_survey(survey).window().padded(-2);
        let is_inland = lake.flood.bounds.within(inland) == lake.flood.bounds && !self.has_gaps;
        let is_at_sea = self.sea_level.is_some_and(|sea| sea >= level);
        if lake.cells == 0 || is_inland || is_at_sea || self.ground.layout.margin == 0 {
            return None;
        }
        Bay::new(&self.ground, &lake.spread(survey, &self.ground, None), level)
    }
}

fn id<T>(value: &Option<Shared<T>>) -> Option<u64> {
    value.as_ref().map(|value| value.id)
}

fn has_surround(scene: &Scene) -> bool {
    scene.keys.terrain.as_ref().is_some_and(|terrain| terrain.surround)
}
