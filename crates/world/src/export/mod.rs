//! The water, for other programs. For engines it is meshes, with the terrain if asked: each becomes
//! a `Surface` in world coordinates, and each format writes a list of surfaces. For a GIS it is the
//! water's depths or its outlines. `engine` writes the whole scene, with its maps.

mod engine;
mod geojson;
mod geotiff;
mod glb;
mod nodes;
mod obj;
mod ply;
mod scenery;
mod surfaces;

use std::io::{self, Write};
use std::path::Path;

use glam::{DVec2, Vec2, Vec3};

pub use engine::EngineFolder;
pub use geojson::geojson;
pub use geotiff::{geotiff, labelled_geotiff};
pub use scenery::{Plant, Scenery};

use crate::diagnostic::{Error, Result, tell};
use crate::import::{Heightmap, Location};
use crate::output::{self, GENERATOR, write_whole};
use crate::world::{FloodSnapshot, Lake, Moment, Outline, World};

const NO_TERRAIN: &str = "the scene has no terrain, and so no shores; add a [terrain]";

type WriteSurfaces = fn(&[Surface], &mut dyn Write) -> io::Result<()>;

/// Triangles that wind anticlockwise seen from above.
struct Surface {
    /// As the user wrote it, so each format must keep it from being read as syntax.
    name: String,
    /// Linear.
    color: Vec3,
    is_water: bool,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Surface {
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

/// Writes a moment's water in the format that the path's extension names. `run_flow` gives the
/// water of a flow, and is called once nothing else can be refused.
pub fn write(
    moment: &Moment,
    run_flow: impl FnOnce() -> Result<Option<FloodSnapshot>>,
    path: &Path,
    with_terrain: bool,
    max_error: Option<f32>,
) -> Result<()> {
    let world = moment.world;
    let refuse = |cause| Err(Error::file("export", path, cause));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format: Option<WriteSurfaces> = match extension.as_str() {
        "glb" => Some(glb::write),
        "ply" => Some(ply::write),
        "obj" => Some(obj::write),
        "tif" | "tiff" | "geojson" => None,
        _ => {
            return refuse(
                "its format is not known; end its name with .glb, .ply or .obj, or .tif or .geojson, or .eyewall, or with / for a folder",
            );
        }
    };
    let Some(survey) = world.survey.as_deref() else {
        return refuse(NO_TERRAIN);
    };
    if format.is_none() && with_terrain {
        return refuse("--terrain is for meshes; leave it out");
    }
    if extension == "geojson" && survey.lon_lat(DVec2::ZERO).is_none() {
        return refuse(
            "GeoJSON is in longitude and latitude, and the terrain's are not known; give it a \
             world file if it has no map coordinates, and set terrain.crs",
        );
    }
    let inputs = world.scene.inputs();
    output::check(path, inputs)?;
    let flood = run_flow()?.filter(|flood| !flood.is_still_water(world));
    let Some(format) = format else {
        let written = match (extension.as_str(), &flood) {
            (_, None) if moment.lakes.is_empty() && world.flow.is_none() => {
                refuse("there is no lake; add a [[lake]], or pass --water LEVEL")
            }
            ("geojson", _) => {
                let outlines = flood.map_or_else(
                    || lake_outlines(&moment.lakes, survey),
                    |flood| flood.outlines(world),
                );
                write_whole(path, inputs, |file| writeln!(file, "{}", geojson(outlines, survey)))
            }
            (_, Some(flood)) => {
                write_whole(path, inputs, |file| write_flood_depths(file, flood, survey))
            }
            (_, None) => {
                write_whole(path, inputs, |file| write_lake_depths(file, &moment.lakes, survey))
            }
        };
        return written.inspect(|()| tell_sources(world));
    };
    let mut surfaces = match &flood {
        Some(flood) => surfaces::flood(moment, survey, flood),
        None => surfaces::water(moment, survey),
    };
    surfaces.extend(with_terrain.then(|| surfaces::surveyed(world, survey, max_error)));
    surfaces.extend(with_terrain.then(|| surfaces::town(world)).into_iter().flatten());
    surfaces.retain(|surface| !surface.indices.is_empty());
    if surfaces.is_empty() {
        return refuse(if world.flow.is_some() {
            "the flood has no water at this time; pass a --time at which it has some"
        } else if moment.lakes.is_empty() {
            "there is no water on the terrain; add a [[lake]], or pass --water LEVEL or --terrain"
        } else {
            "every lake is dry; raise a level, or pass a --time at which one holds water"
        });
    }
    write_whole(path, inputs, |file| format(&surfaces, file)).inspect(|()| tell_sources(world))
}

/// Writes the scene and all that it reads as one file.
pub fn write_pack(world: &World, path: &Path) -> Result<()> {
    let inputs = world.scene.inputs();
    output::check(path, inputs)?;
    let pack = world.pack()?;
    write_whole(path, inputs, |file| file.write_all(&pack)).inspect(|()| tell_sources(world))
}

/// Names the files that went into an export, so that none is passed on unawares. Of those in the
/// scene's own folder, only the first few are named.
pub fn tell_sources(world: &World) {
    const MAX_NAMED: usize = 12;
    let mut files = world.sources();
    files.retain(|file| file.is_file() && !file.is_builtin());
    files.sort_by(|a, b| a.path().cmp(b.path()));
    files.dedup();
    let folder = world.scene.locate("").real_path();
    let is_inside = |file: &Location| {
        file.real_path().zip(folder.as_ref()).is_none_or(|(file, folder)| file.starts_with(folder))
    };
    let (inside, outside): (Vec<_>, Vec<_>) = files.into_iter().partition(is_inside);
    let mut names = Vec::from_iter(inside.iter().take(MAX_NAMED).map(Location::to_string));
    names.extend(
        (inside.len() > MAX_NAMED)
            .then(|| format!("{} more beside the scene", inside.len() - MAX_NAMED)),
    );
    names.extend(outside.iter().map(Location::to_string));
    if !names.is_empty() {
        tell(format_args!("took in {}", names.join(", ")));
    }
}

fn write_lake_depths(file: &mut dyn Write, lakes: &[Lake], survey: &Heightmap) -> io::Result<()> {
    let mut depths = vec![f32::NAN; survey.heights.len()];
    lakes.iter().for_each(|lake| lake.add_depths(survey, &mut depths));
    geotiff(file, survey, &survey.lattice(), &depths)
}

fn write_flood_depths(
    file: &mut dyn Write,
    flood: &FloodSnapshot,
    survey: &Heightmap,
) -> io::Result<()> {
    let depths = flood.depths.iter().map(|&depth| if depth > 0.0 { depth } else { f32::NAN });
    geotiff(file, survey, &flood.grid.lattice(), &Vec::from_iter(depths))
}

fn lake_outlines(lakes: &[Lake], survey: &Heightmap) -> Vec<Outline> {
    let outline = |lake: &Lake| Outline {
        properties: lake.figures(survey),
        polygons: lake.shoreline(survey),
    };
    lakes.iter().map(outline).collect()
}

fn write_floats<const N: usize>(file: &mut dyn Write, values: [f32; N]) -> io::Result<()> {
    file.write_all(values.map(f32::to_le_bytes).as_flattened())
}
