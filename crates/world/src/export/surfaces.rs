//! The world's ground and water as triangles. UVs run from 0 to 1 across the whole terrain, so an image that
//! is draped over it lines up on the water too.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Scenery, Surface, Vertex};
use crate::diagnostic::tell;
use crate::import::Heightmap;
use crate::scene::{Color, WaterLook};
use crate::world::{
    FloodSnapshot, Moment, River, TownSite, WaterMaps, WaterMesh, World, simplified,
};

const WATER_COLOR: Color = Color([0x1f, 0x5f, 0x78]);
const GROUND_COLOR: Color = Color([0x80, 0x7a, 0x62]);
/// The most cells along a side of the terrain. It makes a gigabyte, and a .glb holds only four.
const MAX_TERRAIN_CELLS: usize = 4096;

pub(super) fn water(moment: &Moment, survey: &Heightmap) -> Vec<Surface> {
    let keys = &moment.keys;
    let lakes = (moment.lakes.iter().zip(&keys.lake))
        .map(|(lake, keys)| level(&lake.name, &keys.look, lake.level, &lake.mesh, survey));
    let ocean = keys.ocean.iter().map(|ocean| {
        let mesh = WaterMesh::ocean(survey, ocean.level as f32);
        level("ocean", &ocean.look, ocean.level, &mesh, survey)
    });
    lakes.chain(ocean).chain(rivers(moment)).collect()
}

fn rivers(moment: &Moment) -> impl Iterator<Item = Surface> {
    moment.world.rivers.iter().zip(&moment.keys.river).enumerate().map(|(index, (river, keys))| {
        let name = keys.name.clone().unwrap_or_else(|| format!("river {index}"));
        ribbon(&name, &keys.look, river)
    })
}

/// A river's u runs from bank to bank and its v downstream, in widths, for patterns that flow.
fn ribbon(name: &str, look: &WaterLook, river: &River) -> Surface {
    const ACROSS: [f32; 4] = [-1.0, -0.5, 0.5, 1.0];
    let mut vertices = Vec::new();
    for section in &river.sections {
        let tilt = section.downstream() * section.descent;
        vertices.extend(ACROSS.map(|across| Vertex {
            position: section.centre + section.to_bank.extend(0.0).xzy() * across,
            normal: Vec3::new(tilt.x, (1.0 - tilt.length_squared()).max(0.0).sqrt(), tilt.y),
            uv: Vec2::new(0.5 + across / 2.0, section.metres / river.width),
            alpha: if across.abs() < 1.0 { section.presence } else { 0.0 },
        }));
    }
    let corners = (0..vertices.len() as u32 - 4).filter(|corner| corner % 4 < 3);
    let indices = corners.flat_map(|corner| [0, 1, 4, 1, 5, 4].map(|step| corner + step));
    water_mesh(name, look, vertices, indices.collect())
}

fn level(name: &str, look: &WaterLook, y: f64, mesh: &WaterMesh, survey: &Heightmap) -> Surface {
    let vertices = mesh.vertices.iter().map(|vertex| {
        let place = Vec2::from(vertex.place);
        Vertex {
            position: Vec3::new(place.x, y as f32, place.y),
            normal: Vec3::Y,
            uv: place / extent(survey) + 0.5,
            alpha: vertex.alpha,
        }
    });
    water_mesh(name, look, vertices.collect(), mesh.indices.clone())
}

fn water_mesh(name: &str, look: &WaterLook, vertices: Vec<Vertex>, indices: Vec<u32>) -> Surface {
    let color = look.color.unwrap_or(WATER_COLOR).linear();
    Surface { name: name.to_owned(), color, is_water: true, vertices, indices }
}

/// Columns and rows: the survey's own, unless it has too many.
pub(super) fn exported_size(survey: &Heightmap) -> IVec2 {
    let stride = (survey.columns.max(survey.rows) - 1).div_ceil(MAX_TERRAIN_CELLS);
    if stride > 1 {
        tell(format_args!(
            "warning: the terrain is exported at 1 sample in {stride} along each side"
        ));
    }
    [survey.columns, survey.rows].map(|count| (count - 1).div_ceil(stride) as i32 + 1).into()
}

/// The survey, with holes where it has no data, and as it is drawn if rivers have cut into it.
pub(super) fn surveyed(world: &World, survey: &Heightmap, max_error: Option<f32>) -> Surface {
    let (size, extent) = (exported_size(survey), extent(survey));
    let heights = Vec::from_iter((0..size.element_product()).map(|index| {
        let at = IVec2::new(index % size.x, index / size.x);
        let place = (at.as_dvec2() / (size - 1).as_dvec2() - 0.5) * extent.as_dvec2();
        let drawn = |height| if world.rivers.is_empty() { height } else { world.ground_at(place) };
        survey.height_near(place).map_or(f32::NAN, drawn)
    }));
    terrain(size, extent, &heights, max_error)
}

/// Heights row by row, of which NaN is a hole. With no `max_error`, every sample is a vertex.
pub(super) fn terrain(
    size: IVec2,
    extent: Vec2,
    heights: &[f32],
    max_error: Option<f32>,
) -> Surface {
    let index = |at: IVec2| (at.y * size.x + at.x) as usize;
    let position = |at: IVec2| {
        let at = at.clamp(IVec2::ZERO, size - 1);
        let place = ((at.as_dvec2() / (size - 1).as_dvec2() - 0.5) * extent.as_dvec2()).as_vec2();
        Some(Vec3::new(place.x, heights[index(at)], place.y)).filter(|it| it.is_finite())
    };
    let (mut vertices, mut indices, mut numbers) =
        (Vec::new(), Vec::new(), vec![u32::MAX; heights.len()]);
    let mut add = |triangle: [IVec2; 3]| {
        let [Some(a), Some(b), Some(c)] = triangle.map(position) else { return };
        for (at, here) in triangle.into_iter().zip([a, b, c]) {
            if numbers[index(at)] == u32::MAX {
                let across = |step| {
                    position(at + step).unwrap_or(here) - position(at - step).unwrap_or(here)
                };
                let normal = across(IVec2::Y).cross(across(IVec2::X)).normalize_or(Vec3::Y);
                numbers[index(at)] = vertices.len() as u32;
                vertices.push(Vertex {
                    position: here,
                    normal,
                    uv: here.xz() / extent + 0.5,
                    alpha: 1.0,
                });
            }
            indices.push(numbers[index(at)]);
        }
    };
    match max_error {
        Some(max_error) => simplified(size, heights, max_error).into_iter().for_each(add),
        None => {
            for at in (0..size.y - 1).flat_map(|y| (0..size.x - 1).map(move |x| IVec2::new(x, y))) {
                add([at, at + IVec2::Y, at + IVec2::X]);
                add([at + IVec2::X, at + IVec2::Y, at + 1]);
            }
        }
    }
    Surface {
        name: "terrain".into(),
        color: GROUND_COLOR.linear(),
        is_water: false,
        vertices,
        indices,
    }
}

/// All the water of a flow as one surface, on the flow's own cells; and the rivers.
pub(super) fn flood(moment: &Moment, survey: &Heightmap, flood: &FloodSnapshot) -> Vec<Surface> {
    /// Thinner water is drawn as wet ground, and has no surface.
    const LEAST_DEPTH_M: f32 = 0.02;
    const MAX_ERROR_M: f32 = 0.01;
    let lattice = flood.grid.lattice();
    let span = (lattice.size - 1).as_dvec2() * lattice.step;
    let maps = WaterMaps {
        size: lattice.size.as_ivec2(),
        extent: span.as_vec2(),
        heights: flood
            .levels
            .iter()
            .zip(&flood.depths)
            .map(|(level, depth)| level - depth)
            .collect(),
        depths: flood.depths.iter().map(|&it| if it < LEAST_DEPTH_M { 0.0 } else { it }).collect(),
        velocities: Vec::new(),
    };
    let mut surface =
        water_surface(moment, &maps, (maps.size.min_element() > 1).then_some(MAX_ERROR_M));
    // Cells of another size than the survey's need not be centred on it.
    let centre = (lattice.first + span / 2.0).as_vec2();
    for vertex in &mut surface.vertices {
        vertex.position += centre.extend(0.0).xzy();
        vertex.uv = vertex.position.xz() / extent(survey) + 0.5;
    }
    [surface].into_iter().chain(rivers(moment)).collect()
}

/// The same, as it lies on the drawn ground.
pub(super) fn floodwater(moment: &Moment, maps: &WaterMaps, max_error: f32) -> Vec<Surface> {
    [water_surface(moment, maps, Some(max_error / 4.0))].into_iter().chain(rivers(moment)).collect()
}

/// It runs on for one sample under its shores.
fn water_surface(moment: &Moment, maps: &WaterMaps, max_error: Option<f32>) -> Surface {
    const FADE_DEPTH_M: f32 = 1.0;
    let size = maps.size;
    let index =
        |at: IVec2| (at.y.clamp(0, size.y - 1) * size.x + at.x.clamp(0, size.x - 1)) as usize;
    let level = |at: IVec2| {
        Some(index(at))
            .filter(|&it| maps.depths[it] > 0.0)
            .map(|it| maps.heights[it] + maps.depths[it])
    };
    let levels = Vec::from_iter(
        (0..size.element_product()).map(|it| IVec2::new(it % size.x, it / size.x)).map(|at| {
            let around = (0..9).filter_map(|it| level(at + IVec2::new(it % 3, it / 3) - 1));
            level(at).or(around.reduce(f32::min)).unwrap_or(f32::NAN)
        }),
    );
    let Surface { mut vertices, indices, .. } = terrain(size, maps.extent, &levels, max_error);
    for vertex in &mut vertices {
        let at = (vertex.uv * (size - 1).as_vec2()).round().as_ivec2();
        vertex.alpha = (maps.depths[index(at)] / FADE_DEPTH_M).min(1.0);
    }
    let look = moment.keys.lake.first().map(|lake| lake.look.clone()).unwrap_or_default();
    water_mesh("water", &look, vertices, indices)
}

pub(super) fn dams(scenery: &Scenery) -> impl Iterator<Item = Surface> {
    scenery.dams.iter().map(|(name, color, corners)| solid(format!("dam {name}"), *color, corners))
}

/// Its buildings and bridges, a surface for each material.
pub(super) fn town(world: &World) -> impl Iterator<Item = Surface> {
    let materials = TownSite::for_export(world).into_iter().flat_map(|site| site.by_material());
    materials.map(|(name, color, corners)| solid(name, color, &corners))
}

/// From the position and the normal of each triangle's corners.
fn solid(name: String, color: Vec3, corners: &[[Vec3; 2]]) -> Surface {
    let vertex = |&[position, normal]: &[Vec3; 2]| Vertex {
        position,
        normal,
        uv: position.xz(),
        alpha: 1.0,
    };
    let (vertices, indices) =
        (corners.iter().map(vertex).collect(), (0..corners.len() as u32).collect());
    Surface { name, color, is_water: false, vertices, indices }
}

/// Metres from the first sample to the last.
pub(super) fn extent(survey: &Heightmap) -> Vec2 {
    ((survey.size() - 1).as_dvec2() * survey.cell_size).as_vec2()
}
