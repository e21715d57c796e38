//! A model. Its images are PNG files beside it: `a.mesh` has `a.0.png`, `a.1.png` and so on.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MESH, png};
use crate::diagnostic::Result;
use crate::import::model::{MAX_MAGNITUDE, MAX_TRIANGLES};
use crate::import::{Location, Model, ModelPart, ModelVertex, Transparency, Wrap, picture};
use crate::pack::{ArrayReader, ArrayWriter};

#[derive(Serialize, Deserialize)]
struct Header {
    bounds: [[f32; 3]; 2],
    images: usize,
}

/// As `ModelPart`, whose own layout is no promise.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Part {
    indices: [u32; 2],
    color: [f32; 3],
    emission: [f32; 3],
    roughness: f32,
    /// Of colour and of normals; negative for none.
    maps: [i32; 2],
    wrap: [u32; 2],
    /// Alpha and transmission; negative if it is opaque.
    transparency: [f32; 2],
}

impl Part {
    fn of(part: &ModelPart) -> Self {
        Self {
            indices: [part.indices.start, part.indices.end],
            color: part.color.into(),
            emission: part.emission.into(),
            roughness: part.roughness,
            maps: [part.color_map, part.normal_map].map(|map| map.map_or(-1, |it| it as i32)),
            wrap: part.wrap.map(|wrap| wrap as u32),
            transparency: part.transparency.map_or([-1.0; 2], |it| [it.alpha, it.transmission]),
        }
    }

    fn unpacked(&self) -> ModelPart {
        let [color_map, normal_map] = self.maps.map(|map| usize::try_from(map).ok());
        let [alpha, transmission] = self.transparency;
        ModelPart {
            indices: self.indices[0]..self.indices[1],
            color: self.color.into(),
            emission: self.emission.into(),
            roughness: self.roughness,
            color_map,
            normal_map,
            wrap: self.wrap.map(|wrap| match wrap {
                1 => Wrap::Clamp,
                2 => Wrap::Mirror,
                _ => Wrap::Repeat,
            }),
            transparency: (alpha >= 0.0).then_some(Transparency { alpha, transmission }),
        }
    }

    fn is_sound(&self, images: usize) -> bool {
        let [start, end] = self.indices;
        let numbers = self.color.iter().chain(&self.emission).chain(&self.transparency);
        start <= end
            && start % 3 == 0
            && end % 3 == 0
            && numbers.chain([&self.roughness]).all(|it| it.is_finite())
            && self.maps.iter().all(|&map| map < 0 || (map as usize) < images)
    }
}

fn image_extension(index: usize) -> String {
    format!("{index}.png")
}

/// Each file's extension and bytes, the mesh first.
pub fn model(model: &Model) -> Result<Vec<(String, Vec<u8>)>> {
    let header = Header { bounds: model.bounds.map(Into::into), images: model.images.len() };
    let parts = Vec::from_iter(model.parts.iter().map(Part::of));
    let mesh =
        ArrayWriter::new(MESH, &header).with(&parts).with(&model.vertices).with(&model.indices);
    let images =
        model.images.iter().enumerate().map(|(at, it)| Ok((image_extension(at), png(it)?)));
    [mesh.finish().map(|bytes| (MESH.to_owned(), bytes))].into_iter().chain(images).collect()
}

pub(in crate::import) fn read_model(location: &Location) -> Result<Option<Model>> {
    let Some(mut file) = ArrayReader::open(location, MESH)? else { return Ok(None) };
    let Header { bounds, images } = file.header()?;
    let parts = file.array::<Part>()?;
    let (vertices, indices) = (file.array::<ModelVertex>()?, file.array::<u32>()?);

    let is_whole = (1..=MAX_TRIANGLES).contains(&(indices.len() as u64 / 3))
        && indices.len() % 3 == 0
        && indices.iter().all(|&index| (index as usize) < vertices.len());
    file.require(is_whole, "its triangles do not match its vertices")?;
    let are_sound = parts.iter().all(|part| part.is_sound(images))
        && parts.windows(2).all(|pair| pair[0].indices[1] <= pair[1].indices[0])
        && parts.last().is_some_and(|last| last.indices[1] as usize <= indices.len());
    file.require(are_sound, "its materials do not match its triangles")?;
    let positions = vertices.iter().map(|it| &it.position).chain(&bounds).flatten();
    let is_in_range = positions.into_iter().all(|it| it.abs() <= MAX_MAGNITUDE)
        && bytemuck::cast_slice::<_, f32>(&vertices).iter().all(|it| it.is_finite());
    file.require(is_in_range, "a vertex is out of range")?;

    let parts = parts.iter().map(Part::unpacked).collect();
    let (bounds, sources) = (bounds.map(Vec3::from), vec![location.clone()]);
    let mut model = Model { vertices, indices, parts, images: Vec::new(), bounds, sources };
    for index in 0..images {
        let file = location.with_path(location.path().with_extension(image_extension(index)));
        model.images.push(picture(&file)?);
        model.sources.push(file);
    }
    Ok(Some(model))
}
