//! The ground: patches that read their heights from a texture, and the maps baked from it.

mod biome;
mod cover;
mod horizon;
mod inputs;
mod lod;
mod maps;
mod occlusion;
#[cfg(test)]
mod probe_tests;
mod skirts;
mod streets;
#[cfg(test)]
mod tests;

use glam::Vec2;

pub(crate) use cover::{GroundPoint, LandCover, RisingWater};
pub(crate) use inputs::Inputs;
use maps::{GroundUniform, Heightfield, HorizonInputs, SunUniform};
use occlusion::Occlusion;
use streets::StreetMapUniform;

use crate::camera::{View, ViewKind};
use crate::graph::{Bake, Bindings, Buffer, Graph, Texture, TextureShape};
use crate::passes::land::gbuffer::{Solid, Target, front_faces};
use crate::passes::noise::Noise;
use crate::passes::{HALF, Memo, Stage, binds};
use crate::scene::Cover;
use crate::world::{Ground, Shared, Shores, Sills, Town};

/// How much more error a view other than the camera's can bear.
const LESSER_VIEW_ERROR: f32 = 1.3;

type ShoreInputs = (Shared<lod::Node>, Shared<Ground>, Vec<lod::Level>);

#[derive(Default)]
pub(crate) struct State {
    occlusion: Memo<Shared<Ground>, Occlusion>,
    tree: Memo<Shared<Ground>, lod::Node>,
    shore_errors: Memo<ShoreInputs, lod::ShoreError>,
    has_polders: Memo<Shared<Shores>, bool>,
    patch: Bake<(), Buffer>,
    heights: Bake<Shared<Ground>, Texture>,
    normals: Bake<Heightfield, Texture>,
    horizon: Bake<HorizonInputs, Texture>,
    shores: Bake<Shared<Shores>, Texture>,
    sills: Bake<Shared<Sills>, Texture>,
    drape: Bake<Shared<image::RgbaImage>, Texture>,
    streets: Bake<Shared<Town>, Texture>,
}

/// What `shaders/terrain/lib` reads. A scene with no ground has one too, of blank maps.
pub(crate) struct Terrain {
    pub(crate) cover: Option<LandCover>,
    /// Whether any land lies below sea level, out of the ocean's reach.
    pub(crate) has_polders: bool,
    /// All ground below this is under the sea.
    sea_level: Option<f32>,
    /// The levels of detail, and the indices of a patch.
    mesh: Option<(Shared<lod::Node>, Shared<lod::ShoreError>, Buffer)>,
    bindings: Bindings,
}
binds!(Terrain);

impl Terrain {
    /// Beyond `tree_reach` metres the forest is painted on the ground, in place of its trees.
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Option<Inputs>,
        state: &mut State,
        noise: &Noise,
        tree_reach: f32,
    ) -> Self {
        let cover = inputs.as_ref().map(|inputs| LandCover::of(inputs, &mut state.occlusion));
        let drape = cover.as_ref().and_then(|cover| cover.drape.clone());
        let town = cover.as_ref().and_then(|it| it.town.clone()).filter(|_| drape.is_none());
        let mut bindings = Bindings::default();
        bindings
            .uniform(
                graph,
                "street_map",
                &StreetMapUniform::new(town.as_deref(), stage.shot.effects.town),
            )
            .constant("HAS_STREETS", town.is_some())
            .with(noise)
            .constant("HAS_GROUND", inputs.is_some())
            .constant("HAS_SILLS", inputs.as_ref().is_some_and(|it| it.sills.is_some()))
            .constant("DRAPED", drape.is_some());
        let Some((inputs, cover)) = inputs.zip(cover) else {
            *state = State::default();
            bindings.uniform(graph, "ground", &GroundUniform::default());
            for name in ["heights", "terrain_normals", "horizon_map", "shores", "sills", "drape"] {
                bindings.read_or_blank(name, None);
            }
            return Self { cover: None, has_polders: false, sea_level: None, mesh: None, bindings };
        };

        let ground = &cover.ground;
        let heights = state.heights.get(graph, ground.clone(), maps::upload_heights);
        let field = Heightfield {
            ground: ground.clone(),
            heights: graph.persist(&heights),
            occlusion: cover.occlusion.clone(),
        };
        let stride = ground.layout.size.max_element().div_ceil(stage.quality.land.horizon_map_side);
        let settings = GroundUniform {
            shores_stride: inputs.shores.as_ref().map_or(1.0, |shores| shores.stride as f32),
            tree_line: cover.climate.tree_line,
            snow_line: cover.climate.snow_line,
            lush: cover.biome.lush,
            dry: cover.biome.dry,
            rock_tint: cover.biome.rock_tint,
            leaf_tint: cover.biome.leaf_tint,
            exaggeration: stage.exaggeration,
            is_clay: cover.climate.cover == Cover::Clay,
            first_sill: inputs.sills.as_ref().map_or(Vec2::ZERO, |sills| sills.first.as_vec2()),
            forest: cover.forest,
            broad_tile: cover.broad_tile,
            tree_reach,
            highest_water: inputs.highest_water,
            casts_shadows: stage.shot.effects.shadows,
            ..field.uniform(stride)
        };
        let normals = state.normals.get(graph, field.clone(), maps::bake_normals);
        let sun = SunUniform { toward: stage.daylight.toward_sun, floor: stage.floor };
        // It is kept while shadows are off, so that the hotkey costs nothing.
        let horizon = stage.shot.effects.shadows.then(|| {
            state.horizon.get(graph, HorizonInputs { field, stride, sun }, maps::bake_horizon)
        });
        let shores = state.shores.get_if(graph, inputs.shores.clone(), |graph, shores| {
            graph.upload_texture("shores", TextureShape::flat(shores.size, HALF), &shores.texels)
        });
        let sills = state.sills.get_if(graph, inputs.sills.clone(), |graph, sills| {
            graph.upload_texture(
                "sills",
                TextureShape::flat(sills.size, wgpu::TextureFormat::Rg32Float),
                &sills.cells,
            )
        });
        let drape = state.drape.get_if(graph, drape, maps::upload_drape);
        let drape = drape.or(state.streets.get_if(graph, town, streets::upload));
        bindings
            .uniform(graph, "ground", &settings)
            .read("heights", &heights)
            .read("terrain_normals", &normals)
            .read_or_blank("horizon_map", horizon.as_ref())
            .read_or_blank("shores", shores.as_ref())
            .read_or_blank("sills", sills.as_ref())
            .read_or_blank("drape", drape.as_ref());

        let tree = state.tree.get(ground.clone(), |ground| lod::Node::root(ground));
        let shore_errors = state
            .shore_errors
            .get((tree.clone(), ground.clone(), inputs.levels), |(tree, ground, levels)| {
                tree.shore_error(ground, levels)
            });
        let patch = state
            .patch
            .get(graph, (), |graph, ()| graph.upload_buffer("terrain patch", &skirts::triangles()));
        let has_polders = inputs.shores.is_some_and(|shores| {
            *(state.has_polders).get(shores, |it| it.texels.iter().any(|it| f32::from(it[3]) < 0.5))
        });
        let sea_level = inputs.steady_sea.filter(|_| !has_polders);
        let mesh = Some((tree, shore_errors, patch));
        Self { cover: Some(cover), has_polders, sea_level, mesh, bindings }
    }
}

impl Solid for Terrain {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        let (Some(cover), Some((tree, shores, indices))) = (&self.cover, &self.mesh) else {
            return;
        };
        let leeway = if view.kind == ViewKind::Main { 1.0 } else { LESSER_VIEW_ERROR };
        let is_camera = view.kind == ViewKind::Main && view.eye == stage.main.eye;
        let sea_level = self.sea_level.filter(|&level| is_camera && view.eye.y > level);
        let tolerance = stage.quality.land.terrain_error_pixels * leeway;
        let mut patches = tree.select((shores, sea_level), view, tolerance);
        let draws = skirts::draws(view, &cover.ground.layout, &mut patches);
        target
            .pass(graph, stage, view, "terrain", ["terrain/patches", "terrain/patches::depth"])
            .with(self)
            .primitive(front_faces(view))
            .indices(indices)
            .instances(&patches)
            .draw_all(draws);
    }
}
