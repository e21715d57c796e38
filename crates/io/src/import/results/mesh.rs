//! A model's cells, on its own map.

use glam::{DAffine2, DVec2, UVec2};

#[derive(Clone, Debug, PartialEq)]
pub enum Mesh {
    /// A cell with no corners is no part of the surface, such as a ghost cell or a pipe.
    Polygons {
        nodes: Vec<DVec2>,
        /// Where each cell's corners begin, and where the last one's end.
        starts: Vec<u32>,
        corners: Vec<u32>,
    },
    /// Row by row. Whole (column, row) are the cells' centres.
    Grid { size: UVec2, map_from_cell: DAffine2 },
}

impl Mesh {
    /// As many as the flow's largest grid has.
    pub const MAX_CELLS: usize = 4097 * 4097;
    const MAX_CORNERS: usize = 64;
    const MAX_LAYERS: f64 = 8.0;
    /// No place on any map is further from its origin.
    const FARTHEST: f64 = 1e9;

    /// From each cell's nodes, in order round it.
    pub(super) fn of_polygons<C: IntoIterator<Item = u32>>(
        nodes: Vec<DVec2>,
        cells: impl IntoIterator<Item = C>,
    ) -> Self {
        let (mut starts, mut corners) = (vec![0], Vec::new());
        for cell in cells {
            let start = corners.len();
            corners.extend(cell);
            if corners.len() < start + 3 {
                corners.truncate(start);
            }
            starts.push(corners.len() as u32);
        }
        Self::Polygons { nodes, starts, corners }
    }

    pub fn cell_count(&self) -> usize {
        match self {
            Self::Polygons { starts, .. } => starts.len().saturating_sub(1),
            Self::Grid { size, .. } => (size.x as usize).saturating_mul(size.y as usize),
        }
    }

    /// A grid has none: its values are its cells'.
    pub fn nodes(&self) -> &[DVec2] {
        match self {
            Self::Polygons { nodes, .. } => nodes,
            Self::Grid { .. } => &[],
        }
    }

    #[inline]
    pub fn nodes_of(&self, cell: usize) -> &[u32] {
        match self {
            Self::Polygons { starts, corners, .. } => {
                &corners[starts[cell] as usize..starts[cell + 1] as usize]
            }
            Self::Grid { .. } => &[],
        }
    }

    /// Puts a cell's corners in `outline`.
    pub fn outline(&self, cell: usize, outline: &mut Vec<DVec2>) {
        outline.clear();
        match self {
            Self::Polygons { nodes, .. } => {
                outline.extend(self.nodes_of(cell).iter().map(|&node| nodes[node as usize]));
            }
            Self::Grid { size, map_from_cell } => {
                let centre = UVec2::new(cell as u32 % size.x, cell as u32 / size.x).as_dvec2();
                let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                outline.extend(
                    corners.map(|it| map_from_cell.transform_point2(centre + DVec2::from(it))),
                );
            }
        }
    }

    /// The least and greatest of its cells' corners.
    pub fn bounds(&self) -> [DVec2; 2] {
        match self {
            Self::Polygons { nodes, corners, .. } => {
                Self::bounds_of(corners.iter().map(|&node| nodes[node as usize]))
            }
            Self::Grid { size, map_from_cell } => {
                let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
                let corners = corners.map(|it| (it * *size).as_dvec2() - 0.5);
                Self::bounds_of(corners.map(|it| map_from_cell.transform_point2(it)))
            }
        }
    }

    pub fn bounds_of(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
        let widen = |[least, most]: [DVec2; 2], it| [least.min(it), most.max(it)];
        points.into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], widen)
    }

    /// What is wrong with it, if anything. Nothing else may be asked of a mesh that has a fault.
    pub(super) fn fault(&self) -> Option<String> {
        let is_on_map =
            |point: DVec2| point.is_finite() && point.abs().max_element() < Self::FARTHEST;
        if self.cell_count() > Self::MAX_CELLS {
            return Some(format!(
                "its {} cells are past the limit of 16.7 million",
                self.cell_count()
            ));
        }
        let is_sound = match self {
            Self::Polygons { nodes, starts, corners } => {
                let is_cell = |&[start, end]: &[u32; 2]| {
                    matches!(
                        end.checked_sub(start).map(|it| it as usize),
                        Some(0 | 3..=Self::MAX_CORNERS)
                    )
                };
                starts.last() == Some(&(corners.len() as u32))
                    && starts.array_windows().all(is_cell)
                    && corners
                        .iter()
                        .all(|&it| nodes.get(it as usize).is_some_and(|&it| is_on_map(it)))
            }
            Self::Grid { size, map_from_cell } => {
                size.min_element() > 0
                    && map_from_cell.is_finite()
                    && map_from_cell.matrix2.determinant().is_normal()
            }
        };
        if !is_sound {
            return Some(
                "a cell of its mesh has a corner that is missing or is off the map".into(),
            );
        }
        let [least, most] = self.bounds();
        let has_area = is_on_map(least) && is_on_map(most) && least.cmplt(most).all();
        if !has_area {
            return Some("its mesh has no 2D cells".into());
        }
        // Each layer would have to be laid over the whole terrain.
        let is_piled = self.swept_area() > Self::MAX_LAYERS * (most - least).element_product();
        is_piled.then(|| "the cells of its mesh lie on top of one another".into())
    }

    /// Of the triangles that fan out from each polygon's first corner.
    fn swept_area(&self) -> f64 {
        let Self::Polygons { nodes, .. } = self else { return 0.0 };
        let fans = (0..self.cell_count()).map(|cell| self.nodes_of(cell)).flat_map(|corners| {
            let spoke = move |node: u32| nodes[node as usize] - nodes[corners[0] as usize];
            corners.array_windows().map(move |&[a, b]| spoke(a).perp_dot(spoke(b)).abs() / 2.0)
        });
        fans.sum()
    }
}
