//! The world's surfaces as sheets. UVs run from 0 to 1 across the whole terrain, so an image that
//! is draped over it lines up on the water too.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Sheet, Vertex};
use crate::diagnostic::tell;
use crate::import::Heightmap;
use crate::scene::{Color, WaterLook};
use crate::world::{River, WaterMesh, World};

const WATER_COLOR: Color = Color([0x1f, 0x5f, 0x78]);
const GROUND_COLOR: Color = Color([0x80, 0x7a, 0x62]);
/// The most cells along a side of the terrain. It makes a gigabyte, and a .glb holds only four.
const MAX_TERRAIN_CELLS: usize = 4096;

pub(super) fn water(world: &World, survey: &Heightmap) -> Vec<Sheet> {
    let keys = &world.scene.keys;
    let lakes = (world.lakes().iter().zip(&keys.lake))
        .map(|(lake, keys)| level(&lake.name, &keys.look, lake.level, &lake.mesh, survey));
    let ocean = keys.ocean.iter().map(|ocean| {
        let mesh = WaterMesh::ocean(survey, ocean.level as f32);
        level("ocean", &ocean.look, ocean.level, &mesh, survey)
    });
    let rivers = world.rivers.iter().zip(&keys.river).enumerate().map(|(index, (river, keys))| {
        let name = keys.name.clone().unwrap_or_else(|| format!("river {index}"));
        ribbon(&name, &keys.look, river)
    });
    lakes.chain(ocean).chain(rivers).collect()
}

/// A river's u runs from bank to bank and its v downstream, in widths, for patterns that flow.
fn ribbon(name: &str, look: &WaterLook, river: &River) -> Sheet {
    const ACROSS: [f32; 4] = [-1.0, -0.5, 0.5, 1.0];
    let mut vertices = Vec::new();
    for section in &river.sections {
        let tilt = section.downstream() * section.descent;
        vertices.extend(ACROSS.map(|across| Vertex {
            position: section.centre + section.to_bank.extend(0.0).xzy() * across,
            normal: Vec3::new(tilt.x, (1.0 - tilt.length_squared()).max(0.0).sqrt(), tilt.y),
            uv: Vec2::new(0.5 + across / 2.0, section.metres / section.width),
            alpha: if across.abs() < 1.0 { section.presence } else { 0.0 },
        }));
    }
    let corners = (0..vertices.len() as u32 - 4).filter(|corner| corner % 4 < 3);
    let indices = corners.flat_map(|corner| [0, 1, 4, 1, 5, 4].map(|step| corner + step));
    water_sheet(name, look, vertices, indices.collect())
}

fn level(name: &str, look: &WaterLook, y: f64, mesh: &WaterMesh, survey: &Heightmap) -> Sheet {
    let vertices = mesh.vertices.iter().map(|vertex| {
        let place = Vec2::from(vertex.place);
        Vertex {
            position: Vec3::new(place.x, y as f32, place.y),
            normal: Vec3::Y,
            uv: uv(survey, place),
            alpha: vertex.alpha,
        }
    });
    water_sheet(name, look, vertices.collect(), mesh.indices.clone())
}

fn water_sheet(name: &str, look: &WaterLook, vertices: Vec<Vertex>, indices: Vec<u32>) -> Sheet {
    let color = look.color.unwrap_or(WATER_COLOR).linear();
    Sheet { name: name.to_owned(), color, is_water: true, vertices, indices }
}

/// The survey itself, with holes where it has no data.
pub(super) fn terrain(survey: &Heightmap) -> Sheet {
    let stride = (survey.columns.max(survey.rows) - 1).div_ceil(MAX_TERRAIN_CELLS);
    if stride > 1 {
        tell(format_args!(
            "warning: the terrain is exported at 1 sample in {stride} along each side"
        ));
    }
    let kept = |count: usize| (0..count - 1).step_by(stride).chain([count - 1]).collect::<Vec<_>>();
    let (columns, rows) = (kept(survey.columns), kept(survey.rows));
    let half = extent(survey) / 2.0;
    // `None` off the grid, and where there is no data.
    let position = |i: usize, j: usize| {
        let (column, row) = (*columns.get(i)?, *rows.get(j)?);
        let place = (DVec2::new(column as f64, row as f64) * survey.cell_size - half).as_vec2();
        let height = survey.heights[row * survey.columns + column];
        height.is_finite().then_some(Vec3::new(place.x, height, place.y))
    };

    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    let mut northern: Vec<Option<u32>> = Vec::new();
    for j in 0..rows.len() {
        let add_vertex = |i: usize| {
            let here = position(i, j)?;
            let near = |i, j| position(i, j).unwrap_or(here);
            let eastward = near(i + 1, j) - near(i.wrapping_sub(1), j);
            let southward = near(i, j + 1) - near(i, j.wrapping_sub(1));
            let normal = southward.cross(eastward).normalize_or(Vec3::Y);
            vertices.push(Vertex { position: here, normal, uv: uv(survey, here.xz()), alpha: 1.0 });
            Some(vertices.len() as u32 - 1)
        };
        let southern: Vec<_> = (0..columns.len()).map(add_vertex).collect();
        for (north, south) in northern.windows(2).zip(southern.windows(2)) {
            for triangle in [[north[0], south[0], north[1]], [north[1], south[0], south[1]]] {
                if let [Some(a), Some(b), Some(c)] = triangle {
                    indices.extend([a, b, c]);
                }
            }
        }
        northern = southern;
    }
    let color = GROUND_COLOR.linear();
    Sheet { name: "terrain".into(), color, is_water: false, vertices, indices }
}

/// Metres from the first sample to the last.
fn extent(survey: &Heightmap) -> DVec2 {
    DVec2::new(survey.columns as f64 - 1.0, survey.rows as f64 - 1.0) * survey.cell_size
}

fn uv(survey: &Heightmap, place: Vec2) -> Vec2 {
    place / extent(survey).as_vec2() + 0.5
}
