//! Binary glTF 2.0, built up a node at a time over one buffer.

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::Vec3;
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Stride, Target, View};
use gltf::json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{Info, Sampler, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Buffer, Image, Index, Material, Mesh, Node, Root, Scene, Texture};
use image::RgbaImage;

use super::{GENERATOR, Surface, Vertex};
use crate::import::Wrap;

/// In the order written.
const ATTRIBUTES: [(Semantic, Type); 4] = [
    (Semantic::Positions, Type::Vec3),
    (Semantic::Normals, Type::Vec3),
    (Semantic::TexCoords(0), Type::Vec2),
    (Semantic::Colors(0), Type::Vec4),
];
/// The file's header, those of its two chunks, and the most that they are padded by.
const OVERHEAD_BYTES: usize = 12 + 8 + 8 + 6;

type Attributes = BTreeMap<Checked<Semantic>, Index<Accessor>>;

#[derive(Default)]
pub(super) struct Glb {
    pub root: Root,
    buffer: Vec<u8>,
}

/// A node, a mesh and a material for each surface.
pub(super) fn write(surfaces: &[Surface], file: &mut dyn Write) -> io::Result<()> {
    let mut glb = Glb::default();
    surfaces.iter().for_each(|surface| glb.add_surface(surface, None));
    glb.write(file)
}

/// Of no metal. The colour is linear.
pub(super) fn dielectric(color: [f32; 4], roughness: f32, map: Option<Index<Texture>>) -> Material {
    let info = |index| Info { index, tex_coord: 0, extensions: None, extras: Default::default() };
    let pbr_metallic_roughness = PbrMetallicRoughness {
        base_color_factor: PbrBaseColorFactor(color),
        base_color_texture: map.map(info),
        metallic_factor: StrengthFactor(0.0),
        roughness_factor: StrengthFactor(roughness),
        ..Default::default()
    };
    Material { pbr_metallic_roughness, ..Default::default() }
}

impl Glb {
    /// Vertex colours are white, with shore alpha. A `texture` takes the place of the surface's colour.
    pub(super) fn add_surface(&mut self, surface: &Surface, texture: Option<Index<Texture>>) {
        let color = texture.map_or(surface.color, |_| Vec3::ONE).extend(1.0).into();
        let (mode, roughness) =
            if surface.is_water { (AlphaMode::Blend, 0.1) } else { (AlphaMode::Opaque, 1.0) };
        let name = || Some(surface.name.clone());
        let material = Material {
            name: name(),
            alpha_mode: Valid(mode),
            ..dielectric(color, roughness, texture)
        };
        let attributes = self.add_vertices(surface.vertices.iter().map(
            |&Vertex { position: p, normal: n, uv, alpha }| {
                [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, 1.0, 1.0, 1.0, alpha]
            },
        ));
        let primitive = self.add_primitive(attributes, &surface.indices, material);
        let mesh = Some(self.add_mesh(&surface.name, vec![primitive]));
        self.root.push(Node { name: name(), mesh, ..Default::default() });
    }

    /// Each has as many of `ATTRIBUTES` as fit it.
    pub(super) fn add_vertices<const FLOATS: usize>(
        &mut self,
        vertices: impl Iterator<Item = [f32; FLOATS]>,
    ) -> Attributes {
        let (start, mut count, mut bounds) = (self.buffer.len(), 0, [Vec3::MAX, Vec3::MIN]);
        for vertex in vertices {
            let position = Vec3::from_slice(&vertex);
            (count, bounds) = (count + 1, [bounds[0].min(position), bounds[1].max(position)]);
            self.buffer.extend_from_slice(vertex.map(f32::to_le_bytes).as_flattened());
        }
        let view = self.add_view(start, Some(Target::ArrayBuffer), Some(Stride(4 * FLOATS)));
        let (mut attributes, mut offset) = (Attributes::new(), 0);
        for (semantic, shape) in ATTRIBUTES {
            let mut accessor = accessor(view, ComponentType::F32, shape, count);
            accessor.byte_offset = Some((4 * offset).into());
            if semantic == Semantic::Positions {
                [accessor.min, accessor.max] = bounds.map(|it| Some(it.to_array().to_vec().into()));
            }
            offset += shape.multiplicity();
            if offset <= FLOATS {
                attributes.insert(Valid(semantic), self.root.push(accessor));
            }
        }
        attributes
    }

    pub(super) fn add_primitive(
        &mut self,
        attributes: Attributes,
        indices: &[u32],
        material: Material,
    ) -> Primitive {
        let start = self.buffer.len();
        self.buffer.extend(indices.iter().flat_map(|index| index.to_le_bytes()));
        let view = self.add_view(start, Some(Target::ElementArrayBuffer), None);
        let indices = accessor(view, ComponentType::U32, Type::Scalar, indices.len());
        Primitive {
            attributes,
            indices: Some(self.root.push(indices)),
            material: Some(self.root.push(material)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    pub(super) fn add_mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<Mesh> {
        let (name, extras) = (Some(name.to_owned()), Default::default());
        self.root.push(Mesh { name, primitives, weights: None, extensions: None, extras })
    }

    /// An opaque picture becomes a JPEG.
    pub(super) fn add_image(&mut self, picture: &RgbaImage) -> io::Result<Index<Image>> {
        use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
        let start = self.buffer.len();
        let (kind, encoded) = match picture.pixels().any(|pixel| pixel[3] < u8::MAX) {
            true => ("image/png", picture.write_with_encoder(PngEncoder::new(&mut self.buffer))),
            false => {
                let mut encoder = JpegEncoder::new_with_quality(&mut self.buffer, 94);
                ("image/jpeg", encoder.encode_image(picture))
            }
        };
        encoded.map_err(io::Error::other)?;
        let image = Image {
            buffer_view: Some(self.add_view(start, None, None)),
            mime_type: Some(gltf::json::image::MimeType(kind.to_owned())),
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        };
        Ok(self.root.push(image))
    }

    pub(super) fn add_texture(&mut self, source: Index<Image>, wrap: [Wrap; 2]) -> Index<Texture> {
        let [wrap_s, wrap_t] = wrap.map(|mode| match mode {
            Wrap::Repeat => Valid(WrappingMode::Repeat),
            Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
            Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
        });
        let sampler = Some(self.root.push(Sampler { wrap_s, wrap_t, ..Default::default() }));
        let extras = Default::default();
        self.root.push(Texture { source, sampler, name: None, extensions: None, extras })
    }

    pub(super) fn declare_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.to_owned());
        }
    }

    /// Of all that the buffer has gained since `start`.
    fn add_view(
        &mut self,
        start: usize,
        target: Option<Target>,
        stride: Option<Stride>,
    ) -> Index<View> {
        let view = View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: (self.buffer.len() - start).into(),
            byte_stride: stride,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.root.push(view)
    }

    pub(super) fn write(self, file: &mut dyn Write) -> io::Result<()> {
        let Self { mut root, buffer } = self;
        let nodes = (0..root.nodes.len() as u32).map(Index::new).collect();
        let scene = Scene { nodes, name: None, extensions: None, extras: Default::default() };
        root.scene = Some(root.push(scene));
        let (byte_length, extras) = (buffer.len().into(), Default::default());
        root.push(Buffer { byte_length, name: None, uri: None, extensions: None, extras });
        root.asset.generator = Some(GENERATOR.to_owned());
        let json = root.to_vec()?;
        let length = u32::try_from(OVERHEAD_BYTES + json.len() + buffer.len()).map_err(|_| {
            io::Error::other("a .glb holds at most 4 GiB, so use .ply or --max-error")
        })?;
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
        let glb = gltf::Glb { header, json: json.into(), bin: Some(buffer.into()) };
        glb.to_writer(file).map_err(|cause| match cause {
            gltf::Error::Io(cause) => cause,
            cause => io::Error::other(cause),
        })
    }
}

fn accessor(view: Index<View>, component: ComponentType, shape: Type, count: usize) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        normalized: false,
        min: None,
        max: None,
        sparse: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    }
}
