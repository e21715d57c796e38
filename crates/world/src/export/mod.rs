//! The water, for other programs. For engines it is meshes, with the terrain if asked: each becomes
//! a `Sheet` in world coordinates, and each format writes a list of sheets. For a GIS it is the
//! lakes' depths or their outlines. `engine` writes the whole scene, with its maps.

mod engine;
mod geojson;
mod geotiff;
mod glb;
mod nodes;
mod obj;
mod ply;
mod scenery;
mod sheets;

use std::io::{self, Write};
use std::path::Path;

use glam::{Vec2, Vec3};

pub use engine::EngineFolder;
pub use geotiff::geotiff;
pub use scenery::{Plant, Scenery};

use crate::diagnostic::{Error, Result};
use crate::import::Heightmap;
use crate::output::write_whole;
use crate::world::World;

const GENERATOR: &str = concat!("eyewall ", env!("CARGO_PKG_VERSION"));

const NO_TERRAIN: &str = "the scene has no terrain, and so no shores; add a [terrain]";

type WriteSheets = fn(&[Sheet], &mut dyn Write) -> io::Result<()>;

/// Triangles that wind anticlockwise seen from above.
struct Sheet {
    /// As the user wrote it, so each format must keep it from being read as syntax.
    name: String,
    /// Linear.
    color: Vec3,
    is_water: bool,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Sheet {
    fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }
}

#[derive(Clone, Copy, Debug)]
struct Vertex {
    position: Vec3,
    /// Of length 1.
    normal: Vec3,
    /// From the top left of an image, as in glTF.
    uv: Vec2,
    /// 0 at the shore.
    alpha: f32,
}

impl Vertex {
    /// From the bottom left of an image, as in OBJ and PLY.
    fn upward_uv(&self) -> Vec2 {
        Vec2::new(self.uv.x, 1.0 - self.uv.y)
    }
}

/// Writes the world's water in the format that the path's extension names.
pub fn write(world: &World, path: &Path, with_terrain: bool, max_error: Option<f32>) -> Result<()> {
    let refuse = |cause| Err(Error::file("export", path, cause));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format: Option<WriteSheets> = match extension.as_str() {
        "glb" => Some(glb::write),
        "ply" => Some(ply::write),
        "obj" => Some(obj::write),
        "tif" | "tiff" | "geojson" => None,
        _ => {
            return refuse(
                "its format is not known; end its name with .glb, .ply or .obj, or .tif or .geojson, or with / for a folder",
            );
        }
    };
    let Some(survey) = world.survey.as_deref() else {
        return refuse(NO_TERRAIN);
    };
    let Some(format) = format else {
        return match extension.as_str() {
            _ if with_terrain => refuse("--terrain is for meshes; leave it out"),
            _ if world.lakes().is_empty() => {
                refuse("there is no lake; add a [[lake]], or pass --water LEVEL")
            }
            "geojson" => write_outlines(world, survey, path),
            _ => write_depths(world, survey, path),
        };
    };
    let mut sheets = sheets::water(world, survey);
    sheets.extend(with_terrain.then(|| sheets::surveyed(world, survey, max_error)));
    sheets.retain(|sheet| !sheet.indices.is_empty());
    if sheets.is_empty() {
        return refuse(if world.lakes().is_empty() {
            "there is no water on the terrain; add a [[lake]], or pass --water LEVEL or --terrain"
        } else {
            "every lake is dry; raise a level, or pass a --time at which one holds water"
        });
    }
    write_whole(path, |file| format(&sheets, file))
}

fn write_depths(world: &World, survey: &Heightmap, path: &Path) -> Result<()> {
    let mut depths = vec![f32::NAN; survey.heights.len()];
    world.lakes().iter().for_each(|lake| lake.add_depths(survey, &mut depths));
    write_whole(path, |file| geotiff(file, survey, &survey.lattice(), &depths))
}

fn write_outlines(world: &World, survey: &Heightmap, path: &Path) -> Result<()> {
    let outlines = geojson::outlines(world.lakes(), survey).ok_or_else(|| {
        let cause = "GeoJSON is in longitude and latitude, and the terrain's are not known; give it \
                     a world file if it has no map coordinates, and set terrain.crs";
        Error::file("export", path, cause)
    })?;
    write_whole(path, |file| writeln!(file, "{outlines}"))
}

fn write_floats<const N: usize>(file: &mut dyn Write, values: [f32; N]) -> io::Result<()> {
    file.write_all(values.map(f32::to_le_bytes).as_flattened())
}
