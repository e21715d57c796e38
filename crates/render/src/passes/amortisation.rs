//! Temporal amortisation: in the viewer, what changes slowly is drawn in some frames and reused by the
//! others. `render` draws everything in every frame, and keeps none of it.

use crate::graph::{Graph, Persistent, Texture};
use crate::passes::Stage;

/// Nothing is reused across more scene time than this, so a slow adapter shows no more lag.
const LONGEST_SECONDS: f64 = 0.25;

/// One frame in so many, and which of them.
#[derive(Clone, Copy)]
pub(super) struct Schedule(u32, u32);

/// They are spread so that all frames take about as long.
impl Schedule {
    pub(super) const ALWAYS: Self = Self(1, 0);
    pub(super) const REFLECTION: Self = Self(2, 0);
    pub(super) const REFRACTION: Self = Self(2, 1);
    pub(super) const ENVIRONMENT: Self = Self(4, 0);
    pub(super) const STORM_SHADOW: Self = Self(4, 1);
    pub(super) const FAR_SHADOWS: Self = Self(4, 2);
    pub(super) const PAST_WAVES: Self = Self(4, 2);
    pub(super) const RAIN_COVER: Self = Self(4, 3);

    pub(super) fn of_lamp(slot: u32) -> Self {
        Self(4, (slot + 3) % 4)
    }
}

/// When something was drawn.
#[derive(Clone, Copy)]
pub(super) struct DrawnAt {
    sequence: u64,
    pub time: f64,
}

impl DrawnAt {
    /// None for a frame that is not to be reused.
    pub(super) fn of(stage: &Stage) -> Option<Self> {
        Some(Self { sequence: stage.frame_index?.sequence, time: stage.shot.time })
    }

    /// Whether it is of this sequence, and not too old.
    pub(super) fn is_recent(self, stage: &Stage) -> bool {
        stage.frame_index.is_some_and(|now| now.sequence == self.sequence)
            && (stage.shot.time - self.time).abs() < LONGEST_SECONDS
    }

    /// Whether this frame may reuse it.
    pub(super) fn is_reusable(self, stage: &Stage, Schedule(period, own): Schedule) -> bool {
        self.is_recent(stage) && stage.frame_index.is_some_and(|now| now.frame % period != own)
    }
}

/// A texture that is drawn on a schedule. There may have been nothing to draw.
#[derive(Default)]
pub(crate) struct Amortised(Option<(DrawnAt, Option<Persistent<Texture>>)>);

impl Amortised {
    pub(super) fn is_reusable(&self, stage: &Stage, schedule: Schedule) -> bool {
        self.0.as_ref().is_some_and(|(drawn, _)| drawn.is_reusable(stage, schedule))
    }

    /// The next frame that asks for it draws it.
    pub(super) fn forget(&mut self, graph: &mut Graph) {
        if let Some((_, Some(texture))) = self.0.take() {
            graph.recycle(texture);
        }
    }

    pub(super) fn get_if(
        &mut self,
        graph: &mut Graph,
        stage: &Stage,
        schedule: Schedule,
        draw: impl FnOnce(&mut Graph) -> Option<Texture>,
    ) -> Option<Texture> {
        let Some(now) = DrawnAt::of(stage) else { return draw(graph) };
        if let Some((_, kept)) = self.0.as_ref().filter(|_| self.is_reusable(stage, schedule)) {
            return kept.as_ref().map(|texture| graph.resume(texture));
        }
        self.forget(graph);
        let texture = draw(graph);
        self.0 = Some((now, texture.as_ref().map(|texture| graph.persist(texture))));
        texture
    }

    pub(super) fn get(
        &mut self,
        graph: &mut Graph,
        stage: &Stage,
        schedule: Schedule,
        draw: impl FnOnce(&mut Graph) -> Texture,
    ) -> Texture {
        self.get_if(graph, stage, schedule, |graph| Some(draw(graph))).expect("it always draws one")
    }
}
