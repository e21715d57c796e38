//! Where in the window each case is shown.

use glam::{Vec2, Vec3, vec2};

use super::session::Session;
use crate::renderer::Case;
use crate::world::Pane;

impl Session {
    /// This scene's is the last. `window` is in pixels, or in egui's points.
    pub(super) fn panes(&self, window: Vec2) -> Vec<(Case, Pane)> {
        let size = window.as_uvec2();
        match self.world.compared {
            Some(_) => [Case::Other, Case::This].into_iter().zip(Pane::pair(size)).collect(),
            None => vec![(Case::This, Pane { corner: glam::UVec2::ZERO, size })],
        }
    }

    /// The size of each.
    pub(super) fn pane_size(&self, window: Vec2) -> Vec2 {
        self.panes(window)[0].1.size.as_vec2()
    }

    /// The case that a point of the window shows, and where that point is within its pane.
    pub(super) fn pane_at(&self, window: Vec2, point: Vec2) -> (Case, Vec2) {
        let panes = self.panes(window);
        let (case, pane) = panes
            .iter()
            .rfind(|(_, it)| point.cmpge(it.corner.as_vec2()).all())
            .unwrap_or(&panes[0]);
        (*case, point - pane.corner.as_vec2())
    }

    /// The camera's ray through a point of the window.
    pub(super) fn ray_at(&self, window: Vec2, point: Vec2) -> Vec3 {
        let (size, (_, point)) = (self.pane_size(window), self.pane_at(window, point));
        self.view(size).ray((point / size * 2.0 - 1.0) * vec2(1.0, -1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::open;

    #[test]
    fn the_middle_of_either_pane_is_straight_ahead() {
        let session = open(Scene::parse("ocean = {}\ncompare.without = 'ocean'").unwrap());
        let window = vec2(1280.0, 720.0);
        for (x, case) in [(319.0, Case::Other), (961.0, Case::This)] {
            let point = vec2(x, 360.0);
            assert_eq!(session.pane_at(window, point).0, case);
            assert!(session.ray_at(window, point).abs_diff_eq(session.shot.camera.forward(), 1e-5));
        }
    }
}
