//! The rivers' ribbons, culled for each view. They are drawn into the water's G-buffer and shaded
//! with all other water.

#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::{UVec2, Vec3};

use crate::camera::View;
use crate::graph::{Bake, Bindings, Buffer, Draw, Graph};
use crate::passes::{Memo, binds};

use crate::world::{FIRST_RIVER, River, Shared, bounds_of};

/// Spans between sections that are culled together.
const SPANS_PER_STRETCH: usize = 24;
/// Strips side by side in a ribbon, as in `rivers/mesh.wgsl`.
const LANES: u32 = 4;
const BANKS: u32 = 2;
/// Calmer water does not splash, as in `spray/rivers.wgsl`.
const SPLASHING_WHITENESS: f32 = 0.5;
/// From farther than this many of the river's widths, splashes are too small to see.
const SPLASH_REACH_WIDTHS: f32 = 25.0;

pub(super) fn topology() -> wgpu::PrimitiveState {
    wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() }
}

/// Part of one river.
struct Stretch {
    body: u32,
    width: f32,
    /// Among those of all the rivers.
    sections: Range<u32>,
    /// With room for its spray.
    bounds: [Vec3; 2],
    /// The sections that end a span of rapids, and those at which falls land, and where each is.
    spraying: [Vec<(u32, Vec3)>; 2],
}

#[derive(Default)]
pub(super) struct State {
    sections: Bake<Shared<Vec<River>>, Buffer>,
    stretches: Memo<Shared<Vec<River>>, Vec<Stretch>>,
}

/// What `rivers/lib/ribbon.wgsl` reads.
pub(super) struct Rivers {
    stretches: Shared<Vec<Stretch>>,
    bindings: Bindings,
}
binds!(Rivers);

impl Rivers {
    /// None if the scene has none.
    pub(super) fn prepare(
        graph: &mut Graph,
        rivers: &Shared<Vec<River>>,
        state: &mut State,
    ) -> Option<Self> {
        let rivers = Some(rivers.clone()).filter(|rivers| !rivers.is_empty());
        let sections = state.sections.get_if(graph, rivers.clone(), |graph, rivers| {
            let all = rivers.iter().flat_map(|river| river.sections.iter().copied());
            graph.upload_buffer("river sections", &Vec::from_iter(all))
        })?;
        let mut bindings = Bindings::default();
        bindings.read("sections", &sections);
        Some(Self { stretches: state.stretches.get(rivers?, |rivers| divided(rivers)), bindings })
    }

    /// For `rivers/mesh.wgsl`.
    pub(super) fn ribbons(&self, view: &View) -> Vec<Draw> {
        strips(self.in_view(view), LANES)
    }

    /// For `spray/toon_banks.wgsl`. None if no river is a cartoon.
    pub(super) fn toon_banks(
        &self,
        view: &View,
        is_toon: impl Fn(u32) -> bool,
    ) -> Option<Vec<Draw>> {
        let is_toon = |it: &Stretch| is_toon(it.body);
        let in_view = self.in_view(view).filter(|it| is_toon(it));
        self.stretches.iter().any(is_toon).then(|| strips(in_view, BANKS))
    }

    /// The rapids in view, and the feet of falls: for each its distance, its section and its body.
    pub(super) fn spray_sources(&self, view: &View) -> [Vec<(f32, UVec2)>; 2] {
        [(0, SPLASH_REACH_WIDTHS), (1, f32::INFINITY)].map(|(kind, reach)| {
            let sources = self.in_view(view).flat_map(|it| {
                it.spraying[kind].iter().filter_map(move |&(section, place)| {
                    let distance = view.eye.distance(place);
                    (distance < reach * it.width)
                        .then_some((distance, UVec2::new(section, it.body)))
                })
            });
            sources.collect()
        })
    }

    fn in_view(&self, view: &View) -> impl Iterator<Item = &Stretch> {
        self.stretches.iter().filter(|it| view.sees(it.bounds))
    }
}

fn divided(rivers: &[River]) -> Vec<Stretch> {
    let (mut stretches, mut source) = (Vec::new(), 0);
    for (river, body) in rivers.iter().zip(FIRST_RIVER..) {
        for start in (0..river.sections.len() - 1).step_by(SPANS_PER_STRETCH) {
            let end = (start + SPANS_PER_STRETCH + 1).min(river.sections.len());
            let (sections, first) = (&river.sections[start..end], source + start as u32);
            let mut spraying = [Vec::new(), Vec::new()];
            for (index, it) in (first..).zip(sections).skip(1) {
                if it.is_foot() || it.whiteness > SPLASHING_WHITENESS && it.fallen == 0.0 {
                    spraying[usize::from(it.is_foot())].push((index, it.centre));
                }
            }
            let room = 2.0 * river.width + sections.iter().map(|it| it.fallen).fold(0.0, f32::max);
            let [least, greatest] = bounds_of(sections);
            stretches.push(Stretch {
                body,
                width: river.width,
                sections: first..source + end as u32,
                bounds: [least - room, greatest + room],
                spraying,
            });
        }
        source += river.sections.len() as u32;
    }
    stretches
}

/// Each section gives a strip two vertices, and each river has `count` strips, one an instance.
fn strips<'a>(stretches: impl Iterator<Item = &'a Stretch>, count: u32) -> Vec<Draw> {
    let mut draws: Vec<Draw> = Vec::new();
    for Stretch { body, sections, .. } in stretches {
        let elements = 2 * sections.start..2 * sections.end;
        match draws.last_mut() {
            Some(last) if last.elements.end > elements.start => last.elements.end = elements.end,
            _ => draws.push(Draw { elements, instances: body * count..(body + 1) * count }),
        }
    }
    draws
}
