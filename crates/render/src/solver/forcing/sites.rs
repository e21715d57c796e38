//! What does not change about each cell and face, as `shaders/flow/lib` reads it.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};
use half::f16;

use crate::solver::layout::{Grid, TILE, roughness_units};
use crate::world::{Beyond, CrossSection, Face, Flow, Heights, Terraces};

/// Cells' details in a row of their texture.
const DETAIL_ROW: usize = 2048;
const IS_INSIDE: u32 = 1;
const IS_FORCED: u32 = 2;
/// Along x, and the next bit along z.
const IS_PONDED: u32 = 4;
/// On a tile's first cell.
const IS_IN_PLAIN_TILE: u32 = 16;
const IS_ROOF: u32 = 32;
const IS_MOUTH: u32 = 64;
const FLAG_BITS: u32 = 7;
/// In place of a gate's `control`.
pub(super) const IS_WALL: u32 = 1 << 30;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(in crate::solver) struct Site {
    pub roughness: u16,
    /// Millimetres an hour.
    infiltration: f16,
    /// The index of its `Details`, above the flags.
    word: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(in crate::solver) struct Details {
    storage: [u32; 4],
    sections: [[u32; 4]; 2],
    faces: [u32; 2],
    sources: u32,
    catchment: f32,
}

/// As in `shaders/flow/lib/terraces.wgsl`.
pub(super) struct Gate {
    pub section: [u32; 4],
    pub span: [f32; 2],
    pub facing: f32,
    pub control: u32,
}

/// `Edge` in `shaders/flow/lib/edges.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(in crate::solver) struct Edge {
    beyond: u32,
    surface: i32,
    slopes: [f32; 2],
    spilled: f32,
    padding: u32,
}

pub(in crate::solver) struct Sites {
    grid: Grid,
    pub cells: Vec<Site>,
    details: Vec<Details>,
}

impl Sites {
    /// With walls wherever the data ends, but for its openings.
    pub(super) fn new(flow: &Flow, grid: &Grid) -> Self {
        let (storage, sections) =
            (packed_storage(&Terraces::FLAT), [packed(flow, &CrossSection::OPEN); 2]);
        let details = vec![Details { storage, sections, catchment: 1.0, ..Details::zeroed() }];
        let mut sites = Self { grid: *grid, cells: vec![Site::zeroed(); grid.cells()], details };
        for (index, cell) in flow.grid.cells().enumerate().filter(|(_, it)| flow.bed(*it).is_some())
        {
            let roughness = roughness_units(flow.roughness[index]);
            let infiltration = flow.soil.get(index).map_or(f16::ZERO, |&it| f16::from_f32(it));
            let word = IS_INSIDE + u32::from(flow.subgrid.is_roof(cell)) * IS_ROOF;
            sites.cells[grid.index(cell)] = Site { roughness, infiltration, word };
        }
        for (cell, detail) in flow.subgrid.details() {
            let own = sites.details_of(*cell);
            own.storage = packed_storage(&detail.storage);
            own.catchment = detail.catchment;
            own.sections = detail.sections.map(|it| packed(flow, &it));
            let [x, z] = detail.is_ponded.map(u32::from);
            sites.cells[grid.index(*cell)].word |= (x + 2 * z) * IS_PONDED;
        }
        for (opening, index) in flow.openings.iter().zip(1..) {
            let face = Face::between(opening.inside, opening.outside);
            sites.details_of(face.cell).faces[face.axis] = index;
            if opening.beyond == Beyond::Sea {
                sites.keep_awake(opening.inside);
            }
        }
        sites
    }

    /// Marks the tiles whose step reads no cell with terraces, an open edge or a list.
    pub(super) fn mark_plain_tiles(&mut self) {
        let (width, tiles) = (self.grid.size.x as usize, self.grid.tiles().as_ivec2());
        let mut is_plain = vec![true; self.grid.tile_count()];
        for (index, _) in self.cells.iter().enumerate().filter(|(_, it)| it.word >> FLAG_BITS != 0)
        {
            let texel = IVec2::new((index % width) as i32, (index / width) as i32);
            for corner in [[-1, -1], [2, -1], [-1, 2], [2, 2]] {
                let tile = ((texel + IVec2::from(corner)) / TILE as i32).min(tiles - 1);
                is_plain[(tile.y * tiles.x + tile.x) as usize] = false;
            }
        }
        for (tile, _) in is_plain.into_iter().enumerate().filter(|(_, is_plain)| *is_plain) {
            let (row, column) = (tile / tiles.x as usize, tile % tiles.x as usize);
            self.cells[(row * width + column) * TILE as usize].word |= IS_IN_PLAIN_TILE;
        }
    }

    /// Whether each cell with data has the grid's `cover`, and is no roof.
    pub(in crate::solver) fn have_one_cover(&self) -> bool {
        self.cells.iter().filter(|it| it.word & IS_INSIDE != 0).all(|it| {
            (u32::from(it.roughness), it.infiltration, it.word & IS_ROOF)
                == (self.grid.cover, f16::ZERO, 0)
        })
    }

    fn details_of(&mut self, cell: IVec2) -> &mut Details {
        let word = &mut self.cells[self.grid.index(cell)].word;
        if *word >> FLAG_BITS == 0 {
            *word |= (self.details.len() as u32) << FLAG_BITS;
            self.details.push(self.details[0]);
        }
        &mut self.details[*word as usize >> FLAG_BITS]
    }

    /// Each takes the room of a cell's details.
    pub(super) fn add_gates(&mut self, face: Face, gates: &[Gate]) {
        self.details_of(face.cell);
        let first = 4 * self.details.len() as u32;
        self.details_of(face.cell).faces[face.axis] = first;
        for (index, Gate { section, span, facing, control }) in gates.iter().enumerate() {
            let has_next = u32::from(index + 1 < gates.len());
            let words =
                [span[0].to_bits(), span[1].to_bits(), facing.to_bits(), control | has_next << 31];
            self.details.push(bytemuck::cast([*section, words, [0; 4], [0; 4]]));
        }
    }

    pub(super) fn keep_awake(&mut self, cell: IVec2) {
        self.cells[self.grid.index(cell)].word |= IS_FORCED;
    }

    pub(super) fn mark_mouth(&mut self, cell: IVec2) {
        self.cells[self.grid.index(cell)].word |= IS_MOUTH;
    }

    /// The place of a cell's list of sources.
    pub(super) fn sources_of(&mut self, cell: IVec2) -> &mut u32 {
        self.keep_awake(cell);
        &mut self.details_of(cell).sources
    }

    /// None if the cell is outside the data.
    #[cfg(test)]
    pub(in crate::solver) fn sources_at(&self, index: usize) -> Option<usize> {
        let word = self.cells[index].word;
        (word & IS_INSIDE != 0).then(|| self.details[word as usize >> FLAG_BITS].sources as usize)
    }

    /// The size and the contents of the texture `details`.
    pub(in crate::solver) fn details(&mut self) -> (UVec2, &[Details]) {
        let width = self.details.len().min(DETAIL_ROW);
        self.details.resize(self.details.len().next_multiple_of(width), Details::zeroed());
        (UVec2::new(4 * width as u32, (self.details.len() / width) as u32), &self.details)
    }
}

pub(super) fn packed(flow: &Flow, section: &CrossSection) -> [u32; 4] {
    let [a, b, c] = section.terraces.packed();
    let top = flow.heights.elevation(Heights::CEILING);
    let sill = flow.heights.height(f64::from(section.sill).clamp(flow.heights.datum, top));
    [sill as u32, a, b, c]
}

fn packed_storage(storage: &Terraces) -> [u32; 4] {
    let [a, b, c] = storage.packed();
    [storage.total.to_bits(), a, b, c]
}

/// At time 0. The first is unused.
pub(in crate::solver) fn edges(flow: &Flow) -> Vec<Edge> {
    let is_imposed = flow.sea.as_ref().is_some_and(|sea| sea.is_imposed);
    let edges = flow.openings.iter().map(|opening| {
        let (beyond, slopes) = match opening.beyond {
            Beyond::Fall => (0, [0.0; 2]),
            Beyond::Sea => (1 + u32::from(is_imposed), [0.0; 2]),
            Beyond::Ground { local_slope, valley_slope, spreads } => {
                (3 + u32::from(spreads), [local_slope, valley_slope])
            }
        };
        let surface = flow.column(opening.inside).map_or(0, |[_, surface]| surface);
        Edge { beyond, surface, slopes, ..Edge::default() }
    });
    [Edge::default()].into_iter().chain(edges).collect()
}
