//! Gathers what an engine needs of a world: the ground's colour, its plants, dams, sun and floodwater.

use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;

use super::Renderer;
use super::aim::Aimed;
use crate::diagnostic::{Error, Result};
use crate::export::Scenery;
use crate::gpu::uniform::uniform;
use crate::graph::TextureShape;
use crate::passes::Stage;
use crate::passes::land::dams;
use crate::passes::land::scatter;
use crate::passes::land::terrain::{self, Terrain};
use crate::passes::noise::Noise;
use crate::passes::water::floodwater::Floodwater;
use crate::passes::water::surface::Water;
use crate::shot::Shot;
use crate::world::World;

/// Along the longer side of the ground's texture, which has four for each sample or all of a photo's.
const ALBEDO_TEXELS: [f32; 2] = [512.0, 4096.0];

uniform! {
    struct PlanUniform {
        extent: Vec2,
        texel: f32,
    }
}

impl Renderer {
    /// For a grid of so many samples, `extent` metres from the first to the last.
    pub fn scenery(
        &mut self,
        world: &World,
        shot: &Shot,
        size: IVec2,
        extent: Vec2,
    ) -> Result<Scenery> {
        let Aimed { moment, shot, readback } = self.aim(world, shot)?;
        let (mut owned, state) = (self.runtime.side_graph(), &mut self.state);
        let graph = &mut owned;
        let stage = &Stage::new(graph, &mut state.daylight, &moment, &shot);
        let noise = &Noise::bake(graph, &mut state.noise);
        // With no reach for the trees, all of the forest is painted on the ground.
        let terrain = &Terrain::prepare(
            graph,
            stage,
            terrain::Inputs::of(&moment),
            &mut state.terrain,
            noise,
            0.0,
        );
        let floodwater = &Floodwater::drape(
            graph,
            stage,
            moment.world.into(),
            &mut state.floodwater,
            terrain,
            readback,
        );
        let water =
            &Water::prepare(graph, stage, (&moment).into(), &mut state.water, terrain, floodwater);

        let photo = world.drape.as_ref().map_or(0, |drape| drape.width().max(drape.height()));
        let longest = (4.0 * size.max_element() as f32)
            .max(photo as f32)
            .clamp(ALBEDO_TEXELS[0], ALBEDO_TEXELS[1]);
        let texel = extent.max_element() / longest;
        let texels = (extent / texel).round().as_uvec2().max(UVec2::ONE);
        let mut draw = |shader, size, format, extent| {
            let mut map = graph.texture("plan", TextureShape::flat(size, format));
            let pass = stage.pass(graph, &stage.main, "plan", shader);
            let pass = pass.with(water).with(floodwater).with(terrain);
            pass.uniform("plan", &PlanUniform { extent, texel }).target(&mut map).draw_fullscreen();
            graph.keep(&map);
            map
        };
        let albedo =
            draw("terrain/plan::albedo", texels, wgpu::TextureFormat::Rgba8UnormSrgb, extent);
        let flow = world.flow.as_ref().map(|_| {
            let to_edges = extent * size.as_vec2() / (size - 1).as_vec2();
            draw(
                "terrain/plan::floodwater",
                size.as_uvec2(),
                wgpu::TextureFormat::Rgba32Float,
                to_edges,
            )
        });
        let frame = owned.run()?;
        let flow = flow.map(|map| frame.read::<[f32; 4]>(&map)).transpose()?;
        let albedo = RgbaImage::from_raw(texels.x, texels.y, frame.read(&albedo)?);
        Ok(Scenery {
            albedo: albedo.ok_or_else(|| Error::new("the GPU returned part of a picture"))?,
            plants: scatter::inventory(scatter::Inputs::of(&moment), terrain, extent),
            dams: dams::by_material(dams::Inputs::of(&moment, &shot)),
            poses: moment.poses.clone(),
            camera: shot.camera,
            aspect: shot.size.x as f32 / shot.size.y as f32,
            toward_sun: stage.daylight.toward_sun,
            sunlight: stage.daylight.sunlight,
            floodwater: flow
                .map(|it| it.iter().map(|&[x, z, depth, _]| (depth, Vec2::new(x, z))).collect()),
        })
    }
}
