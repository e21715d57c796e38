//! The air in the mirror of a rough sea, which marches no cloud.

use crate::camera::View;
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::lighting::illumination::Lighting;
use crate::passes::{HALF, Stage};

/// `lit` is the light and the depth of the view's surfaces, if it has any.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    (name, view): (&'static str, &View),
    lighting: &Lighting,
    lit: Option<(&Texture, &Texture)>,
) -> Texture {
    let mut light = graph.texture(name, TextureShape::flat(view.size, HALF));
    let pass = stage.pass(graph, view, "air", "air/rough_mirror::over_sky").with(lighting);
    let mut pass = pass.target(&mut light);
    if let Some((lit, depth)) = lit {
        pass.depth_equal(depth).draw_fullscreen();
        pass = stage.pass(graph, view, "air", "air/rough_mirror::over_surfaces").with(lighting);
        pass = pass.read("lit", lit).target(&mut light).depth_drawn(depth);
    }
    pass.draw_fullscreen();
    light
}
