//! Fills the flow's fields from another model's results, in place of the solver.

use std::sync::Arc;

use bytemuck::Pod;
use glam::{IVec2, Vec2};
use half::f16;
use wgpu::TextureFormat::{self, R32Float, Rg32Float, Rgba16Float};

use super::{Drift, Drifter, FlowFields};
use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Persistent, Runtime, Texture, TextureShape};
use crate::math::GRAVITY;
use crate::scene::Roughness;
use crate::world::{Flow, Interval, Player, Shared, Shown};

uniform! {
    struct Moment {
        size: IVec2,
        cell_size: Vec2,
        span: Vec2,
        share: f32,
        wet_depth: f32,
        drag: f32,
        is_new: bool,
    }
}

pub(super) struct Played {
    pub flow: Shared<Flow>,
    pub fields: FlowFields,
    player: Player,
    ground: Persistent<Texture>,
    sources: Persistent<Texture>,
    /// What the fields show; with its interval's depths and velocities, and its records.
    drawn: Option<(Shown, [Persistent<Texture>; 2], Persistent<Texture>)>,
}

impl Played {
    /// None for a flow that is solved.
    pub(super) fn new(
        runtime: &mut Runtime,
        flow: &Shared<Flow>,
        drifters: &[Drifter],
    ) -> Result<Option<Self>> {
        let Some((playback, player)) = flow.playback.as_ref().zip(Player::new(flow, drifters))
        else {
            return Ok(None);
        };
        let mut graph = runtime.side_graph();
        let fields = FlowFields::blank(
            &mut graph,
            flow.grid.size,
            size_of::<Drift>() * drifters.len().max(1),
        );
        let ground = upload(&mut graph, "flow ground", (flow, R32Float), &playback.ground);
        let sources = graph
            .persistent_texture("flow sources", TextureShape::flat(flow.grid.size, Rgba16Float));
        graph.submit()?;
        Ok(Some(Self { flow: flow.clone(), fields, player, ground, sources, drawn: None }))
    }

    /// The simulated seconds that the fields show.
    pub(super) fn time(&self) -> f64 {
        self.drawn.as_ref().map_or(0.0, |(shown, ..)| shown.time)
    }

    /// As `Player::seek`. Says whether the fields show that very time.
    pub(super) fn seek(&mut self, runtime: &mut Runtime, time: f64, waits: bool) -> Result<bool> {
        let shown = self.player.seek(time, waits)?;
        let (flow, is_exact) = (&*self.flow, shown.is_exact);
        let history = |it: &Shown| it.history.as_ref().map(Arc::as_ptr);
        let old = self.drawn.as_ref();
        let interval =
            old.filter(|it| Arc::ptr_eq(&it.0.interval, &shown.interval)).map(|it| it.1.clone());
        let records = old.filter(|it| history(&it.0) == history(&shown)).map(|it| it.2.clone());
        let is_new = interval.is_none() || records.is_none();
        if !is_new && self.time() == shown.time {
            return Ok(is_exact);
        }

        let mut graph = runtime.side_graph();
        let Interval { depths, velocities, span, .. } = &*shown.interval;
        let interval = interval.unwrap_or_else(|| {
            let depths = upload(&mut graph, "flow depths", (flow, Rg32Float), depths);
            [depths, upload(&mut graph, "flow velocities", (flow, Rgba16Float), velocities)]
        });
        let records = records.unwrap_or_else(|| match &shown.history {
            Some(history) => {
                upload(&mut graph, "flow records", (flow, Rgba16Float), &history.records)
            }
            None => {
                let (shape, none) =
                    (TextureShape::flat(glam::UVec2::ONE, Rgba16Float), [0.0, 0.0, -1.0, 0.0]);
                let texture = graph.upload_texture("flow records", shape, &none.map(f16::from_f32));
                graph.persist(&texture)
            }
        });
        let moment = Moment {
            size: flow.grid.size.as_ivec2(),
            cell_size: flow.grid.cell_size.as_vec2(),
            span: Vec2::new(span[0] as f32, (span[1] - span[0]) as f32) / flow.duration as f32,
            share: shown.interval.share(shown.time),
            wet_depth: flow.wet_depth as f32,
            drag: GRAVITY * Roughness::USUAL.powi(2) as f32,
            is_new,
        };
        self.fields.version = FlowFields::new_version();
        self.draw(&mut graph, &moment, [&interval[0], &interval[1], &records], &shown.drifts);
        graph.submit()?;
        self.drawn = Some((shown, interval, records));
        Ok(is_exact)
    }

    fn draw(
        &self,
        graph: &mut Graph,
        moment: &Moment,
        inputs: [&Persistent<Texture>; 3],
        drifts: &[Drift],
    ) {
        let [depths, velocities, records] = inputs.map(|it| graph.resume(it));
        let (ground, mut sources) = (graph.resume(&self.ground), graph.resume(&self.sources));
        let mut fields = self.fields.resume(graph);
        (graph.pass("flow fields", "flow/played::stir").uniform("moment", moment))
            .read("depths", &depths)
            .read("velocities", &velocities)
            .write("new_sources", &mut sources)
            .dispatch_2d(self.flow.grid.size);
        (graph.pass("flow fields", "flow/played").uniform("moment", moment))
            .read("ground", &ground)
            .read("depths", &depths)
            .read("velocities", &velocities)
            .read("records", &records)
            .read("sources", &sources)
            .write("level", &mut fields.level)
            .write("current", &mut fields.current)
            .write("history", &mut fields.history)
            .dispatch_2d(self.flow.grid.size);
        if !drifts.is_empty() {
            let drifts = graph.upload_buffer("flow drifts", drifts);
            graph.copy("flow fields", &drifts, &mut fields.drifters);
        }
    }
}

fn upload(
    graph: &mut Graph,
    name: &'static str,
    (flow, format): (&Flow, TextureFormat),
    texels: &[impl Pod],
) -> Persistent<Texture> {
    let texture = graph.upload_texture(name, TextureShape::flat(flow.grid.size, format), texels);
    graph.persist(&texture)
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::scene::Scene;
    use crate::solver::{FlowMoment, Simulation};
    use crate::testing::runtime;
    use crate::world::World;

    #[test]
    fn the_fields_hold_the_laid_water_with_its_foam_mud_and_marks() {
        // Rapids that run east into a pool, and then ebb.
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, value: &dyn Fn(f32) -> f32| {
            let row = String::from_iter((0..32).map(|it| format!("{} ", value(it as f32))));
            let header = "ncols 32\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 2\n";
            std::fs::write(folder.path().join(name), header.to_owned() + &row.repeat(4)).unwrap();
        };
        let ground = |x: f32| 0.4 * (12.0 - x).max(0.0);
        write("ground.asc", &ground);
        for (name, depth) in [("0.asc", 0.0), ("100.asc", 1.0), ("200.asc", 0.5)] {
            write(name, &|_| depth);
        }
        let text = "terrain.heightmap = 'ground.asc'\nflow.results = '.'";
        std::fs::write(folder.path().join("scene.toml"), text).unwrap();
        let world = World::load(&Scene::open(folder.path().join("scene.toml")).unwrap()).unwrap();
        let flow = world.flow.as_ref().unwrap();
        let (runtime, mut simulation) = (&mut runtime(), Simulation::default());

        simulation
            .seek(runtime, &world, FlowMoment { time: 150.0, ..FlowMoment::default() }, None)
            .unwrap();
        let drawn = simulation.snapshot(runtime, &world, 150.0).unwrap().unwrap();
        assert!(drawn.depths.iter().all(|it| (it - 0.75).abs() < 1e-3));
        let mut graph = runtime.side_graph();
        let fields = simulation.fields().unwrap().resume(&mut graph);
        let results = graph.run().unwrap();
        let at = |texture: &Texture, x: f64| {
            let index = flow.grid.index(flow.grid.cell_at(DVec2::new(x, 0.0)).unwrap()).unwrap();
            results.read::<[f16; 4]>(texture).unwrap()[index].map(f32::from)
        };
        let [rapids, foot, pool] =
            [-21.0, -7.0, 25.0].map(|x| (at(&fields.current, x), at(&fields.history, x)));
        assert!(rapids.0[0] > 2.0 && pool.0[0] == 0.0, "{rapids:?} {pool:?}");
        assert!(foot.0[3] > 0.3 && pool.0[3] == 0.0, "{foot:?} {pool:?}");
        assert!(rapids.1[3] > 0.9 && (pool.1[3] - 0.62).abs() < 0.01, "{rapids:?} {pool:?}");
        assert!(pool.1[0] == 1.0 && (pool.1[2] * 200.0 - 10.0).abs() < 0.1, "{pool:?}");
    }
}
