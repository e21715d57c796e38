//! The second case of a comparison, and where the two go in a picture.

use std::sync::Arc;

use glam::{DVec2, UVec2};

use super::World;
use crate::diagnostic::Result;

/// The line between two panes, as a share of the picture's shorter side.
const DIVIDER: f32 = 0.005;

pub struct Compared {
    pub world: World,
    /// What a place of the first world adds to be the same place of this one, whose terrain may
    /// have another centre.
    pub offset: DVec2,
}

/// The part of a picture that shows one case, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pane {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Pane {
    /// The other case's and this one's, of one size: left and right, or above and below in an
    /// upright picture.
    pub fn pair(picture: UVec2) -> [Self; 2] {
        let axis = usize::from(picture.y > picture.x);
        let divider = (DIVIDER * picture.min_element() as f32).ceil() as u32;
        let mut size = picture;
        size[axis] = (picture[axis].saturating_sub(divider) / 2).max(1).min(picture[axis]);
        [UVec2::ZERO, picture - size].map(|corner| Self { corner, size })
    }
}

impl World {
    /// Loads the case that `[compare]` names, if there is one.
    pub(super) fn load_compared(
        &mut self,
        previous: Option<&World>,
        stage: &(dyn Fn(&str) + Sync),
    ) -> Result<()> {
        let Some((scene, [its_name, own_name])) = self.scene.compared()? else { return Ok(()) };
        let file = self.scene.keys.compare.as_ref().and_then(|it| it.scene.as_ref());
        // Its last load has the run to keep, unless the terrain that the two share was replaced.
        let last = previous.and_then(|old| old.compared.as_ref()).map(|it| &it.world);
        let last = last.filter(|old| file.is_some() || old.survey == self.survey);
        let mut world = Self::reload(&scene, Some(last.unwrap_or(self)), stage)
            .map_err(|error| self.scene.compare_error(&error))?;
        // The renderer holds one user's pass at a time.
        world.post.clone_from(&self.post);
        world.scene.keys.picture.post.clone_from(&self.scene.keys.picture.post);

        self.files.others.extend(file.map(|it| self.scene.locate(it)));
        self.files.others.extend(world.sources());
        let notices = world.notices.iter().filter(|it| !self.notices.contains(it));
        let notices = Vec::from_iter(notices.map(|it| format!("in {its_name:?}: {it}")));
        self.notices.extend(notices);
        (world.caption, self.caption) = (Some(its_name), Some(own_name));
        let offset = self.centre_in(&world).unwrap_or_default();
        self.compared = Some(Arc::new(Compared { world, offset }));
        Ok(())
    }

    /// None if the two are not on one map.
    fn centre_in(&self, other: &World) -> Option<DVec2> {
        let (ours, theirs) = (self.survey.as_ref()?, other.survey.as_ref()?);
        if ours == theirs {
            return None;
        }
        let on_globe = || theirs.place_from_lon_lat(ours.lon_lat(DVec2::ZERO)?);
        let place = on_globe().or_else(|| theirs.place_from_map(ours.map(DVec2::ZERO)?))?;
        // Terrains that do not overlap are each seen about their own centre.
        place.abs().cmple(-ours.lattice().first - theirs.lattice().first).all().then_some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panes_are_alike_and_within_the_picture() {
        let corners = |x, y| Pane::pair(UVec2::new(x, y)).map(|it| it.corner.to_array());
        assert_eq!(corners(1280, 720), [[0, 0], [642, 0]]);
        assert_eq!(corners(400, 801), [[0, 0], [0, 402]]);
        for picture in [[1, 1], [2, 1], [1, 9], [33, 20]].map(UVec2::from) {
            let [first, second] = Pane::pair(picture);
            assert!(first.size == second.size && first.size.min_element() > 0);
            assert_eq!(second.corner + second.size, picture);
        }
    }
}
