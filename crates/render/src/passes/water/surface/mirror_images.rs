//! What the mirrors' views saw. In the viewer, reflections and refractions are drawn in alternate frames
//! while the camera moves slowly, and the water reads each through the camera of its own frame.

use super::mirrors::{Mirror, MirrorSurface};
use crate::camera::View;
use crate::graph::{Graph, Texture};
use crate::passes::{Amortised, Schedule, Stage};

/// What a `Mirror`'s views saw.
pub(crate) struct MirrorImages {
    pub reflection: Option<Texture>,
    pub refraction: Option<Texture>,
}

/// The reflections, and the refractions, of the last frame that drew each.
#[derive(Default)]
pub(super) struct RecentMirrors([RecentViews; 2]);

#[derive(Default)]
struct RecentViews {
    /// The camera's view then, with its jitter and without.
    main: Option<(View, View)>,
    views: Vec<Sight>,
    images: [Amortised; 2],
}

/// How a mirror's water is seen, and its view, if it has one.
type Sight = Option<(MirrorSurface, View)>;

const SCHEDULES: [Schedule; 2] = [Schedule::REFLECTION, Schedule::REFRACTION];

impl RecentMirrors {
    /// Forgets what will not do for this frame. Gives the camera's view that each kind of image goes with.
    pub(super) fn review(
        &mut self,
        graph: &mut Graph,
        stage: &Stage,
        mirrors: &[Mirror],
    ) -> [View; 2] {
        const MOST_TURN_RAD: f32 = 0.012;
        const MOST_PARALLAX: f32 = 0.05;
        const MOST_RISE_M: f32 = 0.1;
        let main = stage.unjittered;
        let height =
            mirrors.iter().map(|it| (main.eye.y - it.level).abs()).fold(f32::MAX, f32::min);
        let is_near = |then: &View| {
            then.forward.distance(main.forward) + then.up.distance(main.up) < MOST_TURN_RAD
                && then.eye.distance(main.eye) <= MOST_PARALLAX * height
        };
        let is_alike = |pair: (&Sight, &Sight)| match pair {
            (Some((a_surface, a)), Some((b_surface, b))) => {
                a_surface == b_surface
                    && a.size == b.size
                    && (a.level - b.level).abs() < MOST_RISE_M
            }
            (a, b) => a.is_none() && b.is_none(),
        };
        [0, 1].map(|kind| {
            let recent = &mut self.0[kind];
            let views = Vec::from_iter((0..2).map(|index| {
                let mirror = mirrors.get(index)?;
                Some((mirror.surface, [mirror.reflection, mirror.refraction][kind]?.1))
            }));
            let is_reusable = recent.images.iter().all(|it| it.is_reusable(stage, SCHEDULES[kind]))
                && recent.views.iter().zip(&views).all(is_alike);
            recent
                .main
                .filter(|then| is_reusable && is_near(&then.1))
                .map(|then| then.0)
                .unwrap_or_else(|| {
                    if stage.frame_index.is_some() {
                        recent.images.iter_mut().for_each(|it| it.forget(graph));
                        (recent.main, recent.views) = (Some((stage.main, main)), views);
                    }
                    stage.main
                })
        })
    }

    /// For each mirror. `draw` is given those of its views that have to be drawn.
    pub(super) fn images(
        &mut self,
        graph: &mut Graph,
        stage: &Stage,
        mirrors: &[Mirror],
        draw: impl Fn(&mut Graph, MirrorSurface, &'static str, &View) -> Option<Texture>,
    ) -> Vec<MirrorImages> {
        let images = (0..2).map(|index| {
            let [reflection, refraction] = [0, 1].map(|kind| {
                self.0[kind].images[index].get_if(graph, stage, SCHEDULES[kind], |graph| {
                    let mirror = mirrors.get(index)?;
                    let (name, view) = [mirror.reflection, mirror.refraction][kind]?;
                    draw(graph, mirror.surface, name, &view)
                })
            });
            MirrorImages { reflection, refraction }
        });
        let mut images = Vec::from_iter(images);
        images.truncate(mirrors.len());
        images
    }
}
