//! Rivers and their falls. The ribbons are shaded as they are drawn, over the lit land and still
//! water, and their spray is laid over the finished view.

#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::Vec3;

use crate::camera::{View, ViewKind};
use crate::graph::{Bake, Bindings, Buffer, Draw, Graph, Texture};
use crate::passes::land::gbuffer::GBuffer;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::water::surface::Water;
use crate::passes::{Memo, Stage};
use crate::scene::{self, Style};
use crate::world::{FIRST_RIVER, River, Shared, bounds_of};

/// Spans between sections that are culled together.
const SPANS_PER_STRETCH: usize = 24;
/// Strips side by side in a ribbon, as in `rivers/lib/ribbon.wgsl`.
const LANES: u32 = 4;
const BANKS: u32 = 2;
const PUFFS_PER_FALL: u32 = 28;
/// Only the nearest falls have mist.
const MOST_MISTS: usize = 48;

/// Part of one river.
struct Stretch {
    body: u32,
    /// Among those of all the rivers.
    sections: Range<u32>,
    /// With room for its spray.
    bounds: [Vec3; 2],
    /// The sections at which falls land, and where those are.
    feet: Vec<(u32, Vec3)>,
}

/// As `rivers/spray.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Puff {
    section: u32,
    body: u32,
    number: u32,
}

#[derive(Default)]
pub(crate) struct State {
    sections: Bake<Shared<Vec<River>>, Buffer>,
    stretches: Memo<Shared<Vec<River>>, Vec<Stretch>>,
}

pub(crate) struct Rivers {
    stretches: Shared<Vec<Stretch>>,
    bindings: Bindings,
}

impl Rivers {
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        water: &Water,
    ) -> Self {
        let rivers = &stage.world.rivers;
        let sections = state.sections.get(graph, rivers.clone(), |graph, rivers| {
            let all =
                Vec::from_iter(rivers.iter().flat_map(|river| river.sections.iter().copied()));
            graph.upload_buffer("river sections", &all)
        });
        let mut bindings = Bindings::default();
        bindings.with(water).read("sections", &sections);
        Self { stretches: state.stretches.get(rivers.clone(), |rivers| divided(rivers)), bindings }
    }

    /// The view's lit surfaces with the rivers among them, and the rivers alone. `bed` is the lit land,
    /// and `still` the same under its lakes and sea.
    pub(crate) fn draw(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        lighting: &Lighting,
        land: &mut GBuffer,
        [bed, still]: [Option<Texture>; 2],
    ) -> (Option<Texture>, Option<Texture>) {
        let has_rivers = !self.stretches.is_empty() && view.kind != ViewKind::Refraction;
        let Some(lit_land) = bed.as_ref().filter(|_| has_rivers) else {
            return (still.or(bed), None);
        };
        let behind = still.as_ref().unwrap_or(lit_land);
        let in_view = strips_in_view(&self.stretches, view, LANES);

        // They read what lies behind them, so they are drawn apart and then pasted over it.
        let mut ribbons = graph.texture("rivers", behind.shape);
        let is_toon =
            |river: &scene::River| stage.shot.effects.toon || river.look.style == Style::Toon;
        let river_of =
            |draw: &Draw| &stage.keys.river[(draw.instances.start / LANES - FIRST_RIVER) as usize];
        for toon in [false, true] {
            if stage.keys.river.iter().any(|river| is_toon(river) == toon) {
                let draws = in_view.iter().filter(|draw| is_toon(river_of(draw)) == toon);
                stage
                    .pass(graph, view, "rivers", "rivers/surface::ribbon")
                    .constant("IS_TOON", toon)
                    .with(lighting)
                    .with(&self.bindings)
                    .read("behind", behind)
                    .read("bed", lit_land)
                    .primitive(strips())
                    .target(&mut ribbons)
                    .depth(&mut land.depth)
                    .draw_all(draws.cloned().collect());
            }
        }
        let Some(mut lit) = still.or(bed) else { return (None, None) };
        stage
            .pass(graph, view, "rivers", "rivers/surface::pasted")
            .with(lighting)
            .with(&self.bindings)
            .read("ribbons", &ribbons)
            .primitive(strips())
            .target(&mut lit)
            .draw_all(in_view);
        (Some(lit), Some(ribbons))
    }

    /// The splashes that stand along the banks, and the mist under the falls.
    pub(crate) fn draw_spray(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        lighting: &Lighting,
        depth: &Texture,
        lit: Option<&Texture>,
        light: &mut Texture,
    ) {
        if self.stretches.is_empty() || !stage.shot.effects.foam {
            return;
        }
        let (view, stretches) = (&stage.main, &self.stretches);
        stage
            .pass(graph, view, "river spray", "rivers/spray::banks")
            .with(lighting)
            .with(&self.bindings)
            .primitive(strips())
            .over(light)
            .depth_test(depth)
            .draw_all(strips_in_view(stretches, view, BANKS));
        let puffs = puffs_in_view(stretches, view);
        stage
            .pass(graph, view, "river spray", "rivers/spray::mist")
            .with(lighting)
            .with(&self.bindings)
            .read_or_blank("lit", lit)
            .instances(&puffs)
            .over(light)
            .depth_test(depth)
            .draw_quads(puffs.len() as u32);
    }
}

fn strips() -> wgpu::PrimitiveState {
    wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() }
}

fn divided(rivers: &[River]) -> Vec<Stretch> {
    let (mut stretches, mut source) = (Vec::new(), 0);
    for (river, body) in rivers.iter().zip(FIRST_RIVER..) {
        for start in (0..river.sections.len() - 1).step_by(SPANS_PER_STRETCH) {
            let end = (start + SPANS_PER_STRETCH + 1).min(river.sections.len());
            let (sections, first) = (&river.sections[start..end], source + start as u32);
            let feet = (first..).zip(sections).skip(1).filter(|(_, section)| section.is_foot());
            let room = sections.iter().map(|it| 2.0 * it.width + it.fallen).fold(0.0, f32::max);
            let [least, greatest] = bounds_of(sections);
            stretches.push(Stretch {
                body,
                sections: first..source + end as u32,
                bounds: [least - room, greatest + room],
                feet: feet.map(|(index, section)| (index, section.centre)).collect(),
            });
        }
        source += river.sections.len() as u32;
    }
    stretches
}

/// Each section gives a strip two vertices, and each river has `count` strips, one an instance.
fn strips_in_view(stretches: &[Stretch], view: &View, count: u32) -> Vec<Draw> {
    let mut draws: Vec<Draw> = Vec::new();
    for Stretch { body, sections, .. } in stretches.iter().filter(|it| view.sees(it.bounds)) {
        let elements = 2 * sections.start..2 * sections.end;
        match draws.last_mut() {
            Some(last) if last.elements.end > elements.start => last.elements.end = elements.end,
            _ => draws.push(Draw { elements, instances: body * count..(body + 1) * count }),
        }
    }
    draws
}

/// Those of the farthest fall first.
fn puffs_in_view(stretches: &[Stretch], view: &View) -> Vec<Puff> {
    let mut feet = Vec::new();
    for stretch in stretches.iter().filter(|it| view.sees(it.bounds)) {
        feet.extend(
            stretch.feet.iter().map(|&(at, foot)| (view.eye.distance(foot), at, stretch.body)),
        );
    }
    feet.sort_by(|a, b| a.0.total_cmp(&b.0));
    let nearest = feet.into_iter().take(MOST_MISTS).rev();
    nearest
        .flat_map(|(_, section, body)| {
            (0..PUFFS_PER_FALL).map(move |number| Puff { section, body, number })
        })
        .collect()
}
