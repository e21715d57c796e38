//! Finds the boxes that a place may lie in, through a sparse grid.

use foldhash::HashMap;
use glam::{DVec2, IVec2};

use crate::world::raster::mask::Window;

const CELL_M: f64 = 32.0;

#[derive(Default)]
pub(super) struct Index {
    cells: HashMap<IVec2, Vec<u32>>,
    boxes: Vec<[DVec2; 2]>,
}

fn cell(place: DVec2) -> IVec2 {
    (place / CELL_M).floor().as_ivec2()
}

impl Index {
    pub(super) fn new(boxes: impl Iterator<Item = [DVec2; 2]>) -> Self {
        let mut index = Self { boxes: boxes.collect(), ..Self::default() };
        for (number, [least, most]) in (0..).zip(&index.boxes) {
            for at in (Window { min: cell(*least), max: cell(*most) }).samples() {
                index.cells.entry(at).or_default().push(number);
            }
        }
        index
    }

    /// The numbers of the boxes that hold a place, in order.
    pub(super) fn near(&self, place: DVec2) -> impl Iterator<Item = usize> {
        let listed = self.cells.get(&cell(place)).into_iter().flatten().map(|&it| it as usize);
        listed.filter(move |&it| {
            self.boxes[it][0].cmple(place).all() && self.boxes[it][1].cmpge(place).all()
        })
    }
}
