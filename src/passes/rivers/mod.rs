//! Rivers and their falls. The ribbons are shaded as they are drawn, over the lit land and still
//! water, and their spray is laid over the finished view.

#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::Vec3;

use super::Stage;
use super::surfaces::Surfaces;
use crate::camera::{View, ViewKind};
use crate::graph::{Buffer, Draw, Graph, Texture};
use crate::scene::{self, Style};
use crate::world::{FIRST_RIVER, River, bounds_of};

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

/// The view's lit surfaces with the rivers among them. `bed` is the land alone, and `still` the
/// land under its lakes and sea.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    land: &mut Surfaces,
    bed: Option<Texture>,
    still: Option<Texture>,
) -> Option<Texture> {
    let has_rivers = !stage.world.rivers.is_empty() && view.kind != ViewKind::Refraction;
    let Some(lit_land) = bed.as_ref().filter(|_| has_rivers) else { return still.or(bed) };
    let behind = still.as_ref().unwrap_or(lit_land);
    let (sections, stretches) = (sections(graph, stage), stretches(graph, stage));
    let in_view = strips_in_view(&stretches, view, LANES);

    // They read what lies behind them, so they are drawn apart and then pasted over it.
    let mut ribbons = graph.texture("rivers", behind.shape);
    let is_toon = |river: &scene::River| stage.shot.effects.toon || river.look.style == Style::Toon;
    let river_of =
        |draw: &Draw| &stage.keys.river[(draw.instances.start / LANES - FIRST_RIVER) as usize];
    for toon in [false, true] {
        if stage.keys.river.iter().any(|river| is_toon(river) == toon) {
            let draws = in_view.iter().filter(|draw| is_toon(river_of(draw)) == toon);
            stage
                .pass(graph, view, "rivers", "rivers/surface::ribbon")
                .constant("IS_TOON", toon)
                .read("sections", &sections)
                .read("behind", behind)
                .read("bed", lit_land)
                .primitive(strips())
                .target(&mut ribbons)
                .depth(&mut land.depth)
                .draw_all(draws.cloned().collect());
        }
    }
    let mut lit = still.or(bed)?;
    stage
        .pass(graph, view, "rivers", "rivers/surface::pasted")
        .read("sections", &sections)
        .read("ribbons", &ribbons)
        .primitive(strips())
        .target(&mut lit)
        .draw_all(in_view);
    Some(lit)
}

/// The splashes that stand along the banks, and the mist under the falls.
pub(crate) fn draw_spray(
    graph: &mut Graph,
    stage: &Stage,
    depth: &Texture,
    lit: Option<&Texture>,
    light: &mut Texture,
) {
    if stage.world.rivers.is_empty() || !stage.shot.effects.foam {
        return;
    }
    let (view, sections, stretches) =
        (&stage.main, sections(graph, stage), stretches(graph, stage));
    stage
        .pass(graph, view, "river spray", "rivers/spray::banks")
        .read("sections", &sections)
        .primitive(strips())
        .over(light)
        .depth_test(depth)
        .draw_all(strips_in_view(&stretches, view, BANKS));
    let puffs = puffs_in_view(&stretches, view);
    stage
        .pass(graph, view, "river spray", "rivers/spray::mist")
        .read("sections", &sections)
        .read_or_blank("lit", lit)
        .instances(&puffs)
        .over(light)
        .depth_test(depth)
        .draw_quads(puffs.len() as u32);
}

fn strips() -> wgpu::PrimitiveState {
    wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() }
}

fn sections(graph: &mut Graph, stage: &Stage) -> Buffer {
    let rivers = &stage.world.rivers;
    graph.baked("river sections", rivers.id, |graph| {
        let all = Vec::from_iter(rivers.iter().flat_map(|river| river.sections.iter().copied()));
        graph.upload_buffer("river sections", &all)
    })
}

fn stretches(graph: &mut Graph, stage: &Stage) -> std::sync::Arc<Vec<Stretch>> {
    graph.memo("river stretches", stage.world.rivers.id, || divided(&stage.world.rivers))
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
