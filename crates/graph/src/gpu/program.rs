//! What naga can tell about a shader: its entry points, resources and vertex streams.

use std::sync::Arc;

use naga::compact::{KeepUnused, compact};
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};

use crate::{Error, Result};

/// A file and its imports, parsed and found valid.
pub struct Module {
    pub name: String,
    pub ir: naga::Module,
    /// The names of the structs that it binds as uniforms.
    pub uniform_structs: Vec<String>,
}

/// The entry points that a pass runs, and all that they need.
pub struct Program {
    pub name: &'static str,
    /// The whole file that it is part of.
    pub module: Arc<Module>,
    /// That file without what these entry points do not use.
    pub ir: naga::Module,
    pub info: ModuleInfo,
    /// The compute or fragment entry point; a pass that only writes depth has none.
    pub entry: Option<String>,
    pub vertex_entry: Option<String>,
    pub workgroup_size: [u32; 3],
    pub slots: Vec<Slot>,
    pub vertex_streams: Vec<VertexStream>,
}

/// A resource that a program uses.
pub struct Slot {
    pub name: String,
    pub binding: u32,
    pub global: naga::Handle<naga::GlobalVariable>,
    pub kind: SlotKind,
}

pub enum SlotKind {
    Buffer,
    Texture { dimension: wgpu::TextureViewDimension, class: naga::ImageClass },
    Sampler,
}

/// A vertex entry point's `vertex` or `instance` parameter: a struct, tightly packed in its buffer.
pub struct VertexStream {
    pub step: wgpu::VertexStepMode,
    pub stride: u64,
    pub attributes: Vec<wgpu::VertexAttribute>,
}

pub fn validate(ir: &naga::Module) -> Result<ModuleInfo, Box<naga::WithSpan<ValidationError>>> {
    // A shader that uses subgroups is for where `Gpu::software_lanes` allows it.
    let baseline =
        Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32 | Capabilities::SUBGROUP;
    Validator::new(ValidationFlags::all(), baseline).validate(ir).map_err(Into::into)
}

impl Module {
    pub(super) fn new(name: &str, ir: naga::Module) -> Self {
        let globals = ir.global_variables.iter().map(|(_, global)| global);
        let uniforms = globals.filter(|global| global.space == naga::AddressSpace::Uniform);
        let mut uniform_structs =
            Vec::from_iter(uniforms.filter_map(|it| ir.types[it.ty].name.clone()));
        uniform_structs.sort();
        uniform_structs.dedup();
        Self { name: name.to_owned(), ir, uniform_structs }
    }

    /// Whether it has a resource or an `override` of this name, used or not.
    pub fn declares(&self, name: &str) -> bool {
        let resources = self.ir.global_variables.iter().map(|(_, global)| &global.name);
        let overrides = self.ir.overrides.iter().map(|(_, constant)| &constant.name);
        resources.chain(overrides).any(|declared| declared.as_deref() == Some(name))
    }
}

impl Program {
    /// Its vertex stage is `<entry>_vertex` or, failing that, `vertex`.
    pub(super) fn new(name: &'static str, module: Arc<Module>, entry: &str) -> Result<Self> {
        let find = |name: &str| module.ir.entry_points.iter().find(|point| point.name == name);
        let (main, own_vertex) = (find(entry), find(&format!("{entry}_vertex")));
        if main.or(own_vertex).is_none() {
            return Err(Error::from(format!("{}.wgsl has no entry point `{entry}`", module.name)));
        }
        let computes = main.is_some_and(|main| main.stage == naga::ShaderStage::Compute);
        let vertex = own_vertex.or_else(|| find("vertex")).filter(|_| !computes);
        let names = [main, vertex].map(|point| point.map(|point| point.name.clone()));

        let mut ir = module.ir.clone();
        ir.entry_points.retain(|point| names.iter().flatten().any(|name| *name == point.name));
        compact(&mut ir, KeepUnused::No);
        let info = validate(&ir).map_err(|cause| Error::from(format!("{name}: {cause}")))?;

        let slots = ir.global_variables.iter().filter_map(|(handle, global)| {
            Some(Slot {
                name: global.name.clone()?,
                binding: global.binding?.binding,
                global: handle,
                kind: slot_kind(&ir.types[global.ty].inner),
            })
        });
        let parameters = vertex.iter().flat_map(|point| &point.function.arguments);
        let [entry, vertex_entry] = names;
        Ok(Self {
            name,
            entry,
            vertex_entry,
            workgroup_size: main.map_or([1; 3], |point| point.workgroup_size),
            slots: slots.collect(),
            vertex_streams: parameters.filter_map(|it| vertex_stream(&module.ir, it)).collect(),
            module: module.clone(),
            ir,
            info,
        })
    }

    /// The `override` constants that it uses.
    pub fn overrides(&self) -> impl Iterator<Item = &str> {
        self.ir.overrides.iter().filter_map(|(_, constant)| constant.name.as_deref())
    }
}

fn slot_kind(inner: &naga::TypeInner) -> SlotKind {
    use wgpu::TextureViewDimension as View;
    match inner {
        naga::TypeInner::Sampler { .. } => SlotKind::Sampler,
        naga::TypeInner::Image { dim, arrayed, class } => {
            let dimension = match (dim, arrayed) {
                (naga::ImageDimension::D3, _) => View::D3,
                (_, true) => View::D2Array,
                _ => View::D2,
            };
            SlotKind::Texture { dimension, class: *class }
        }
        _ => SlotKind::Buffer,
    }
}

fn vertex_stream(ir: &naga::Module, parameter: &naga::FunctionArgument) -> Option<VertexStream> {
    use wgpu::VertexFormat::*;
    let naga::TypeInner::Struct { members, .. } = &ir.types[parameter.ty].inner else {
        return None;
    };
    let step = match parameter.name.as_deref()? {
        "instance" => wgpu::VertexStepMode::Instance,
        _ => wgpu::VertexStepMode::Vertex,
    };
    let mut stream = VertexStream { step, stride: 0, attributes: Vec::new() };
    for member in members {
        let Some(naga::Binding::Location { location, .. }) = member.binding else { continue };
        let (size, scalar) = ir.types[member.ty].inner.vector_size_and_scalar()?;
        let formats = match scalar.kind {
            naga::ScalarKind::Uint => [Uint32, Uint32x2, Uint32x3, Uint32x4],
            naga::ScalarKind::Sint => [Sint32, Sint32x2, Sint32x3, Sint32x4],
            _ => [Float32, Float32x2, Float32x3, Float32x4],
        };
        let format = formats[size.map_or(0, |size| size as usize - 1)];
        stream.attributes.push(wgpu::VertexAttribute {
            format,
            offset: stream.stride,
            shader_location: location,
        });
        stream.stride += format.size();
    }
    Some(stream)
}
