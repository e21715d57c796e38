//! Temporal reprojection of cloud (Schneider and Vos 2015): a frame of the viewer marches one texel
//! in four, and finds the others in the last frame.

use glam::{Mat4, Vec2};

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::{DrawnAt, PingPong, Stage};

/// The storm's detail turns faster than its shape, and the eye follows both.
const TURN_GAIN: f32 = 1.12;

/// How a cloud moves.
#[derive(Clone, Copy)]
pub(crate) struct Drift {
    /// x and z of what it turns about, and the cosine and sine of how far it has.
    pub axis: Vec2,
    pub turn: Vec2,
    pub velocity: Vec2,
}

uniform! {
    /// As `lib/reprojection.wgsl` reads it.
    #[derive(Default)]
    pub(crate) struct Reprojection {
        previous_from_relative: Mat4,
        cloud_axis: Vec2,
        cloud_turn: Vec2,
        cloud_shift: Vec2,
        eye_travel: f32,
    }
}

impl Drift {
    pub(crate) fn with_wind(velocity: Vec2) -> Self {
        Self { axis: Vec2::ZERO, turn: Vec2::X, velocity }
    }

    /// From a view of this cloud into one of it as it was so many seconds ago.
    pub(crate) fn back_to(
        self,
        view: &View,
        (last_view, last): (&View, Self),
        seconds: f32,
    ) -> Reprojection {
        Reprojection {
            previous_from_relative: last_view.clip_from(view.eye),
            cloud_axis: self.axis,
            cloud_turn: Vec2::from_angle(last.turn.angle_to(self.turn) * TURN_GAIN),
            cloud_shift: self.velocity * -seconds,
            eye_travel: view.eye.distance(last_view.eye),
        }
    }
}

/// What the camera last saw of one cloud.
#[derive(Default)]
pub(crate) struct CloudHistory {
    last: Option<(DrawnAt, View, Drift)>,
    /// Its light and its depth.
    textures: [PingPong; 2],
}

impl CloudHistory {
    /// Gives a march its history, or blanks, and says which. If the next frame is to have one, it also
    /// gives the textures to march into.
    pub(super) fn bind(
        history: Option<(&mut Self, Drift)>,
        graph: &mut Graph,
        stage: &Stage,
        (names, shape): ([&'static str; 2], TextureShape),
        bindings: &mut Bindings,
    ) -> (bool, Option<[Texture; 2]>) {
        let (mut reprojection, mut last_textures, mut textures) = (None, [None, None], None);
        if let Some(((history, drift), now)) = history.zip(DrawnAt::of(stage)) {
            let last = history.last.replace((now, stage.unjittered, drift));
            reprojection = last.filter(|it| it.0.is_recent(stage)).map(|(then, view, last)| {
                drift.back_to(&stage.unjittered, (&view, last), (now.time - then.time) as f32)
            });
            textures = Some([0, 1].map(|index| {
                let (last, own) = history.textures[index].swap(graph, names[index], shape);
                last_textures[index] = last;
                own
            }));
        }
        let has_history = reprojection.is_some();
        bindings
            .uniform(graph, "reprojection", &reprojection.unwrap_or_default())
            .read_or_blank("last_cloud", last_textures[0].as_ref())
            .read_or_blank("last_cloud_depth", last_textures[1].as_ref());
        (has_history, textures)
    }
}
