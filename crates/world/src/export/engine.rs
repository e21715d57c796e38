//! The folder for an engine: the scene as a GLB, the maps that a water shader wants, and the plants.

use std::io::{self, Write};
use std::path::Path;

use glam::{DVec2, IVec2, Vec2};
use serde_json::{Value, json};

use super::glb::Glb;
use super::{GENERATOR, Scenery, Surface, surfaces};
use crate::diagnostic::{Error, Result, as_written};
use crate::import::{Heightmap, Wrap};
use crate::output::OutputFolder;
use crate::world::{Moment, WaterMaps, World};

const FILES: [&str; 6] =
    ["scene.glb", "height.png", "depth.png", "shore.png", "flow.png", "plants.csv"];
const DESCRIPTION: &str = "scene.json";
const LARGEST_VALUE: f32 = 65_535.0;

/// An export that has been checked, and whose files can be written.
pub struct EngineFolder<'a> {
    world: &'a World,
    survey: &'a Heightmap,
    path: &'a Path,
    /// Columns and rows of the maps.
    pub size: IVec2,
    /// Metres from their first sample to their last.
    pub extent: Vec2,
}

/// How a map's stored values become its own: `offset + scale * stored`.
#[derive(Clone, Copy)]
struct Coding {
    scale: f32,
    offset: f32,
}

impl Coding {
    fn spanning(values: &[f32]) -> Self {
        let [least, most] =
            values.iter().fold([f32::MAX, f32::MIN], |[a, b], &it| [a.min(it), b.max(it)]);
        Self { scale: (most - least).max(1e-3) / LARGEST_VALUE, offset: least }
    }

    /// With 0 at one half.
    fn centred(values: impl Iterator<Item = f32>) -> Self {
        let scale = values.map(f32::abs).fold(1.0, f32::max) / 32_767.0;
        Self { scale, offset: -32_768.0 * scale }
    }

    fn bytes(self, value: f32) -> [u8; 2] {
        (((value - self.offset) / self.scale).round() as u16).to_be_bytes()
    }

    fn json(self, file: &str, meaning: &str) -> Value {
        json!({"file": file, "scale": as_written(self.scale), "offset": as_written(self.offset), "holds": meaning})
    }
}

impl<'a> EngineFolder<'a> {
    /// Refuses at once what could not be written.
    pub fn begin(world: &'a World, path: &'a Path) -> Result<Self> {
        let survey = world
            .survey
            .as_deref()
            .ok_or_else(|| Error::file("export", path, super::NO_TERRAIN))?;
        output_folder(world, path)?;
        Ok(Self {
            world,
            survey,
            path,
            size: surfaces::exported_size(survey),
            extent: surfaces::extent(survey),
        })
    }

    /// Old files stay until all of the new ones are whole. `go_on` is asked between the long steps.
    pub fn write(
        &self,
        scenery: &Scenery,
        time: f64,
        max_error: Option<f32>,
        mut go_on: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let moment = &self.world.at(time);
        let mut maps = WaterMaps::new(moment, self.size, self.extent);
        if let Some(floodwater) = &scenery.floodwater {
            (maps.depths, maps.velocities) = floodwater.iter().copied().unzip();
        }
        let [height, depth] = [&maps.heights, &maps.depths].map(|values| Coding::spanning(values));
        let (cell, relief) =
            (self.extent / (self.size - 1).as_vec2(), height.scale * LARGEST_VALUE);
        let max_error = max_error.unwrap_or((cell.min_element() / 10.0).min(relief / 500.0));
        let shores = maps.shore_distances();
        let shore = Coding::centred(shores.iter().copied());
        let flow = Coding::centred(maps.velocities.iter().flat_map(|it| it.to_array()));
        go_on()?;

        let ground = surfaces::terrain(self.size, self.extent, &maps.heights, Some(max_error));
        let mut description = json!({
            "generator": GENERATOR,
            "time": time,
            "columns": self.size.x,
            "rows": self.size.y,
            "size": self.extent.to_array().map(as_written),
            "cell_size": cell.to_array().map(as_written),
            "crs": self.survey.crs_code(),
            "origin": self.survey.map(DVec2::ZERO).map(|it| it.to_array()),
            "max_error": as_written(max_error),
            "triangles": ground.triangles().len(),
            "formula": "offset + scale * stored, where stored runs from 0 to 65535",
            "maps": {
                "height": height.json(FILES[1], "the ground's elevation, in metres"),
                "depth": depth.json(FILES[2], "metres of water"),
                "shore": shore.json(FILES[3], "metres to the shore, positive in the water"),
                "flow": flow.json(FILES[4], "metres a second: east in red, and south in green"),
            },
        });
        let grey = |values: &[f32], coding: Coding| {
            Vec::from_iter(values.iter().flat_map(|&it| coding.bytes(it)))
        };
        let colors =
            maps.velocities.iter().flat_map(|it| [flow.bytes(it.x), flow.bytes(it.y), [0; 2]]);
        let mut folder = output_folder(self.world, self.path)?;
        for name in FILES {
            go_on()?;
            folder.add(name, |file| match name {
                "scene.glb" => self.glb(moment, &ground, &maps, scenery, max_error)?.write(file),
                "height.png" => self.png(file, &grey(&maps.heights, height)),
                "depth.png" => self.png(file, &grey(&maps.depths, depth)),
                "shore.png" => self.png(file, &grey(&shores, shore)),
                "flow.png" => self.png(file, &Vec::from_iter(colors.clone().flatten())),
                _ => plants(file, scenery),
            })?;
        }
        folder.finish(|file, checksums| {
            description["checksums"] = checksums.into();
            writeln!(file, "{description:#}")
        })?;
        super::tell_sources(self.world);
        Ok(())
    }

    fn glb(
        &self,
        moment: &Moment,
        ground: &Surface,
        maps: &WaterMaps,
        scenery: &Scenery,
        max_error: f32,
    ) -> io::Result<Glb> {
        let mut glb = Glb::default();
        let image = glb.add_image(&scenery.albedo)?;
        let texture = glb.add_texture(image, [Wrap::Clamp; 2]);
        glb.add_surface(ground, Some(texture));
        let water = match scenery.floodwater {
            Some(_) => surfaces::floodwater(moment, maps, max_error),
            None => surfaces::water(moment, self.survey),
        };
        let others =
            water.into_iter().chain(surfaces::dams(scenery)).chain(surfaces::town(self.world));
        others
            .filter(|surface| !surface.indices.is_empty())
            .for_each(|surface| glb.add_surface(&surface, None));
        glb.add_props(self.world, scenery)?;
        glb.add_camera(scenery, self.extent.length());
        glb.add_sun(scenery);
        Ok(glb)
    }

    /// Of 16 bits: grey, or in colour if there are three times the bytes.
    fn png(&self, file: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
        let mut encoder = png::Encoder::new(file, self.size.x as u32, self.size.y as u32);
        let is_grey = bytes.len() == 2 * self.size.element_product() as usize;
        encoder.set_color(if is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb });
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytes)?;
        Ok(writer.finish()?)
    }
}

fn output_folder<'a>(world: &'a World, path: &'a Path) -> Result<OutputFolder<'a>> {
    OutputFolder::begin(
        path,
        world.scene.inputs(),
        FILES.into_iter().chain([DESCRIPTION]),
        DESCRIPTION,
    )
}

fn plants(file: &mut dyn Write, scenery: &Scenery) -> io::Result<()> {
    writeln!(file, "kind,x,y,z,width,height,turn")?;
    scenery.plants.iter().try_for_each(|plant| {
        let ([x, y, z], [width, height]) = (plant.position.to_array(), plant.size.to_array());
        writeln!(
            file,
            "{},{x:.2},{y:.2},{z:.2},{width:.2},{height:.2},{:.0}",
            plant.kind, plant.turn
        )
    })
}
