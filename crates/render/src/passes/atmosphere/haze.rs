//! Aerial perspective: the air and the rain between the eye and what it sees.

use crate::camera::View;
use crate::graph::{Graph, Texture};
use crate::passes::Stage;
use crate::passes::lighting::illumination::Lighting;

/// Draws `lit` into `light` through the haze, wherever `depth` has something.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    lighting: &Lighting,
    (lit, depth): (&Texture, &Texture),
    light: &mut Texture,
) {
    let pass = stage.pass(graph, view, "sky and haze", "sky::aerial_perspective").with(lighting);
    pass.read("lit", lit).target(light).depth_drawn(depth).draw_fullscreen();
}
