//! Two cases side by side, under one camera and one clock.
//!
//! The other case has a renderer of its own for its flow, bakes and history. That borrows this
//! one's runtime, so the two share pipelines and transient memory, and their graphs stay in order.

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgb32FImage, RgbaImage};

use super::{Layers, Renderer};
use crate::camera::Camera;
use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::Runtime;
use crate::shot::{Aim, Shot};
use crate::solver::LateSnapshot;
use crate::world::{Compared, FlowEvent, Pane, World};

uniform! {
    struct PanesUniform {
        second_corner: Vec2,
        divider: Vec3,
    }
}

/// In the order in which they stand in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Other,
    This,
}

impl Case {
    /// Its world and its shot, given those of the scene. None for the other if there is only one.
    pub fn of<'a>(self, world: &'a World, shot: &Shot) -> Option<(&'a World, Shot)> {
        match self {
            Self::This => Some((world, shot.clone())),
            Self::Other => world.compared.as_ref().map(|it| (&it.world, steered(it, shot))),
        }
    }
}

#[derive(Default)]
pub(super) struct State {
    other: Option<Box<Renderer>>,
    spare: Option<Box<Renderer>>,
    /// While one case is being worked on.
    is_single: bool,
    /// What each is drawn into. They keep their pictures, as `refine` needs.
    panes: Option<[wgpu::Texture; 2]>,
    /// The time that `seek` last gave, and that which each flow had reached.
    clock: Option<(f64, [f64; 2])>,
    is_waiting: bool,
}

impl State {
    /// Whether the other case, if there is one, is known to be at the time that was sought.
    pub(super) fn has_reached_goal(&self) -> bool {
        self.is_single
            || (!self.is_waiting && self.other.as_ref().is_none_or(|it| it.has_reached_goal()))
    }

    /// What each flow shows when the clock is at a time.
    fn times(&self, time: f64) -> [f64; 2] {
        self.clock.filter(|(clock, _)| *clock == time).map_or([time; 2], |(_, reached)| reached)
    }

    /// How many pictures make a frame.
    pub(super) fn cases(&self) -> f64 {
        if self.other.is_some() { 2.0 } else { 1.0 }
    }
}

/// The other case's shot, from this one's. No view has its name, so it keeps the sun and the lens too.
fn steered(other: &Compared, shot: &Shot) -> Shot {
    let mut shot = Shot { view: Some(String::new()), aim: Aim::Steered, ..shot.clone() };
    let offset = other.offset.extend(0.0).xzy();
    shot.camera.position += offset;
    shot.splashes.iter_mut().for_each(|splash| splash.position += offset);
    shot.flow_events.iter_mut().for_each(|FlowEvent { place, .. }| *place += other.offset);
    shot
}

impl Renderer {
    /// Runs `work` on the renderer of one case, which then draws and solves that case alone.
    pub fn for_case<T>(&mut self, case: Case, work: impl FnOnce(&mut Self) -> T) -> T {
        if case == Case::This {
            let was_single = std::mem::replace(&mut self.comparison.is_single, true);
            let outcome = work(self);
            self.comparison.is_single = was_single;
            return outcome;
        }
        lend(&mut self.runtime, &mut self.comparison.other, work)
    }

    /// The same on a third renderer, whose flow can run ahead of the pictures.
    pub fn with_spare<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        lend(&mut self.runtime, &mut self.comparison.spare, |it| it.for_case(Case::This, work))
    }

    pub fn free_spare(&mut self) {
        self.comparison.spare = None;
    }

    /// Asks for a case's water as `seek` left it. `world` is that case's, and `time` what `seek` gave.
    pub fn request_snapshot(
        &mut self,
        case: Case,
        world: &World,
        time: f64,
    ) -> Result<Option<LateSnapshot>> {
        let time = self.comparison.times(time)[case as usize];
        self.for_case(case, |it| it.simulation.request_snapshot(&mut it.runtime, world, time))
    }

    /// The second case, if both are to be drawn.
    pub(super) fn compared(&mut self, world: &World) -> Option<Arc<Compared>> {
        if self.comparison.is_single {
            return None;
        }
        if world.compared.is_none() {
            self.comparison = State { spare: self.comparison.spare.take(), ..State::default() };
        }
        world.compared.clone()
    }

    /// The clock is that of the flow that is behind. The other waits for it, and goes back only
    /// when the clock does, since going back means solving again from a checkpoint.
    pub(super) fn seek_both(
        &mut self,
        (world, other): (&World, &Compared),
        shot: &Shot,
        budget: Duration,
    ) -> Result<f64> {
        let advancing = self.comparison.clock.filter(|(clock, _)| shot.time > *clock);
        let before = advancing.map_or([f64::MIN; 2], |(_, reached)| reached);
        let mut cases =
            [(Case::Other, &other.world, steered(other, shot)), (Case::This, world, shot.clone())];
        if self.comparison.clock.is_some_and(|(_, [other, this])| this < other) {
            cases.reverse();
        }
        let (mut clock, mut reached) = (shot.time, [0.0; 2]);
        for (case, world, shot) in cases {
            let goal = shot.at_time(clock.max(before[case as usize]));
            reached[case as usize] = self.for_case(case, |it| it.seek(world, &goal, budget / 2))?;
            clock = clock.min(reached[case as usize]);
        }
        self.comparison.clock = Some((clock, reached));
        self.comparison.is_waiting = reached != [shot.time; 2];
        Ok(clock)
    }

    pub(super) fn draw_both(
        &mut self,
        (world, other): (&World, &Compared),
        shot: &Shot,
        target: &wgpu::Texture,
    ) -> Result<Option<Camera>> {
        let [first, second] = self.panes(target);
        let [its_time, time] = self.comparison.times(shot.time);
        let shot = in_pane(shot).at_time(time);
        let Some(camera) = self.for_case(Case::This, |it| it.draw(world, &shot, &second))? else {
            return Ok(None);
        };
        let shot =
            Shot { camera, time: its_time, ..self.aim_over_flood(world, &shot, false)?.0.shot };
        self.for_case(Case::Other, |it| it.draw(&other.world, &steered(other, &shot), &first))?;
        self.join([&first, &second], target).map(|()| Some(camera))
    }

    pub(super) fn refine_both(
        &mut self,
        (world, other): (&World, &Compared),
        shot: &Shot,
        target: &wgpu::Texture,
    ) -> Result<bool> {
        let ([first, second], shot) = (self.panes(target), in_pane(shot));
        let is_unfinished = self.for_case(Case::This, |it| it.refine(world, &shot, &second))?;
        // Only a drawn frame says how high a floating camera is.
        let (aimed, floating) = self.aim_over_flood(world, &shot, true)?;
        let camera = if floating.is_some() { shot.camera } else { aimed.shot.camera };
        let shot = steered(other, &Shot { camera, ..aimed.shot });
        let is_other_unfinished =
            self.for_case(Case::Other, |it| it.refine(&other.world, &shot, &first))?;
        self.join([&first, &second], target).map(|()| is_unfinished || is_other_unfinished)
    }

    pub(super) fn render_both(
        &mut self,
        cases: (&World, &Compared),
        shot: &Shot,
    ) -> Result<RgbaImage> {
        let pictures = self.each_case(cases, shot, Self::render)?;
        let pixels = joined(shot.size, pictures.each_ref().map(|it| it.as_chunks().0), [255; 4]);
        Ok(RgbaImage::from_fn(shot.size.x, shot.size.y, |x, y| {
            pixels[(y * shot.size.x + x) as usize].into()
        }))
    }

    pub(super) fn render_layers_of_both(
        &mut self,
        cases: (&World, &Compared),
        shot: &Shot,
    ) -> Result<Layers> {
        let (layers, size) = (self.each_case(cases, shot, Self::render_layers)?, shot.size);
        let layers = layers.each_ref();
        let light = joined(size, layers.map(|it| it.light.as_chunks().0), [1.0; 3]);
        Ok(Layers {
            light: Rgb32FImage::from_fn(size.x, size.y, |x, y| {
                light[(y * size.x + x) as usize].into()
            }),
            z: joined(size, layers.map(|it| &*it.z), f32::INFINITY),
            water: joined(size, layers.map(|it| &*it.water), 0.0),
        })
    }

    fn each_case<T>(
        &mut self,
        (world, other): (&World, &Compared),
        shot: &Shot,
        render: fn(&mut Self, &World, &Shot) -> Result<T>,
    ) -> Result<[T; 2]> {
        super::check_size_and_time(shot)?;
        let shot = in_pane(shot);
        let this = self.for_case(Case::This, |it| render(it, world, &shot))?;
        // Under an open shutter the camera has to move, which it does alike by the same keys.
        let [ours, theirs] = [world, &other.world]
            .map(|it| (&it.survey, &it.scene.keys.camera, &it.scene.keys.view));
        let shot = match shot.shutter > 0.0 && ours == theirs {
            true => shot,
            false => steered(other, &self.aim(world, &shot)?.shot),
        };
        Ok([self.for_case(Case::Other, |it| render(it, &other.world, &shot))?, this])
    }

    fn panes(&mut self, target: &wgpu::Texture) -> [wgpu::Texture; 2] {
        let size = Pane::pair(UVec2::new(target.width(), target.height()))[0].size;
        let pane = wgpu::TextureDescriptor {
            label: Some("pane"),
            size: wgpu::Extent3d { width: size.x, height: size.y, ..target.size() },
            mip_level_count: 1,
            sample_count: 1,
            dimension: target.dimension(),
            format: target.format(),
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let (gpu, panes) = (&self.runtime.gpu, &mut self.comparison.panes);
        panes.take_if(|[it, _]| (it.size(), it.format()) != (pane.size, pane.format));
        panes.get_or_insert_with(|| [(); 2].map(|()| gpu.device.create_texture(&pane))).clone()
    }

    fn join(&mut self, [first, second]: [&wgpu::Texture; 2], target: &wgpu::Texture) -> Result<()> {
        let second_corner =
            Pane::pair(UVec2::new(target.width(), target.height()))[1].corner.as_vec2();
        let mut graph = self.runtime.side_graph();
        let (first, second) =
            (graph.import("other case", first), graph.import("this case", second));
        let mut picture = graph.import("picture", target);
        (graph.pass("compare", "compare"))
            .uniform("panes", &PanesUniform { second_corner, divider: Vec3::ONE })
            .read("first", &first)
            .read("second", &second)
            .target(&mut picture)
            .draw_fullscreen();
        graph.keep(&picture);
        graph.submit()?;
        Ok(())
    }
}

fn lend<T>(
    runtime: &mut Runtime,
    to: &mut Option<Box<Renderer>>,
    work: impl FnOnce(&mut Renderer) -> T,
) -> T {
    let borrower = to.get_or_insert_with(|| Renderer::on(runtime.gpu.clone()).into());
    std::mem::swap(runtime, &mut borrower.runtime);
    let outcome = work(borrower);
    std::mem::swap(runtime, &mut borrower.runtime);
    outcome
}

fn in_pane(shot: &Shot) -> Shot {
    Shot { size: Pane::pair(shot.size)[0].size, ..shot.clone() }
}

/// A picture's pixels, row by row, from those of its panes.
fn joined<T: Copy>(size: UVec2, pictures: [&[T]; 2], divider: T) -> Vec<T> {
    let mut pixels = vec![divider; size.element_product() as usize];
    for (Pane { corner, size: inner }, picture) in Pane::pair(size).into_iter().zip(pictures) {
        for (y, row) in (corner.y..).zip(picture.chunks(inner.x as usize)) {
            pixels[(y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
        }
    }
    pixels
}

#[cfg(test)]
mod tests {
    use image::GenericImageView;

    use super::*;
    use crate::gpu::readback;
    use crate::quality::Quality;
    use crate::renderer::BYTES;
    use crate::scene::Scene;
    use crate::testing::{DAMMED_TROUGH, renderer};

    const BREACH: &str = "[[flow.breach]]\nstart = 0\n";

    fn open(more: &str) -> (World, Shot) {
        let world =
            World::load(&Scene::parse(&format!("{DAMMED_TROUGH}\n{more}")).unwrap()).unwrap();
        let mut shot = Shot::new(&world, None).unwrap().with_quality(Quality::Low).at_time(3.0);
        shot.effects.labels = false;
        (world, shot.with_size(97, 40))
    }

    #[test]
    fn each_pane_is_the_picture_of_its_case_in_a_render_and_in_the_window() {
        let renderer = &mut renderer();
        let (world, shot) = open(&format!("{BREACH}[compare]\nwithout = 'flow.breach'"));
        let both = renderer.render(&world, &shot.settled()).unwrap();

        let target = renderer.gpu().target(shot.size, BYTES);
        let mut now = shot.clone().at_time(0.0);
        while now.time < shot.time || !renderer.has_reached_goal() {
            now.time = renderer.seek(&world, &shot, Duration::from_millis(20)).unwrap();
            renderer.draw(&world, &now, &target).unwrap();
            renderer.runtime.wait().unwrap();
        }
        while renderer.refine(&world, &shot.settled(), &target).unwrap() {
            renderer.runtime.wait().unwrap();
        }
        let shown = readback::texture(renderer.gpu(), &target).unwrap();
        assert!(shown.iter().zip(both.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));

        let alone = ["", BREACH].map(|more| {
            let (world, shot) = open(more);
            renderer.render(&world, &in_pane(&shot).settled()).unwrap()
        });
        assert!(alone[0] != alone[1]);
        for (Pane { corner, size }, alone) in Pane::pair(shot.size).into_iter().zip(alone) {
            assert!(both.view(corner.x, corner.y, size.x, size.y).to_image() == alone);
        }
    }
}
