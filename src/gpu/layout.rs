//! A program's bind group layout, from what naga can tell about its resources.
//!
//! wgpu could derive one, but not with the spacer in it. Mesa 22.3's lavapipe writes past an array,
//! and later crashes, when a branch depends on a shader's fourth uniform buffer, or on one after
//! its tenth (its seventh, in compute). So the fourth is a spacer that no shader reads. A shader
//! with too many uniforms for that must itself put ones that decide no branch in those places.
//!
//! The same driver folds the first word of a uniform that decides a branch into the shader. If the
//! shader reads that word, it is compiled afresh at every draw, and never freed. So each uniform
//! that decides a branch begins with a field `unread`.

use naga::{AddressSpace, ImageClass, ScalarKind, StorageAccess, StorageFormat};
use wgpu::{BindingType, ShaderStages};

use super::shaders::{Program, Slot, SlotKind};

const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);

/// The spacer's binding number, if the program needs one. Shaders leave the even numbers free.
pub(crate) fn spacer(program: &Program) -> Option<u32> {
    let is_uniform = |slot: &&Slot| space(program, slot) == AddressSpace::Uniform;
    let uniforms = program.slots.iter().filter(is_uniform);
    let room = if program.vertex_entry.is_some() { 10 } else { 7 };
    uniforms.clone().nth(3).filter(|_| uniforms.count() < room).map(|fourth| fourth.binding - 1)
}

pub(super) fn create(device: &wgpu::Device, program: &Program) -> wgpu::PipelineLayout {
    let all_stages = match program.vertex_entry {
        Some(_) => ShaderStages::VERTEX_FRAGMENT,
        None => ShaderStages::COMPUTE,
    };
    let slots = program.slots.iter().map(|slot| match binding_type(program, slot) {
        // Every stage sees every uniform, so that all count them alike.
        UNIFORM => (slot.binding, UNIFORM, all_stages),
        other => (slot.binding, other, users(program, slot)),
    });
    let entries: Vec<_> = slots
        .chain(spacer(program).map(|binding| (binding, UNIFORM, all_stages)))
        .map(|(binding, ty, visibility)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        })
        .collect();
    let label = Some(program.name);
    let group = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let groups = [Some(&group)];
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: if entries.is_empty() { &[] } else { &groups },
        immediate_size: 0,
    })
}

fn space(program: &Program, slot: &Slot) -> AddressSpace {
    program.module.ir.global_variables[slot.global].space
}

/// The stage of each of the program's entry points, and what is known of its function.
fn entry_points(
    program: &Program,
) -> impl Iterator<Item = (ShaderStages, &naga::valid::FunctionInfo)> {
    let points = program.module.ir.entry_points.iter().enumerate();
    let names = [&program.entry, &program.vertex_entry];
    let own = points
        .filter(move |(_, point)| names.iter().any(|name| name.as_ref() == Some(&point.name)));
    own.map(|(index, point)| {
        let stage = match point.stage {
            naga::ShaderStage::Vertex => ShaderStages::VERTEX,
            naga::ShaderStage::Fragment => ShaderStages::FRAGMENT,
            _ => ShaderStages::COMPUTE,
        };
        (stage, program.module.info.get_entry_point(index))
    })
}

fn users(program: &Program, slot: &Slot) -> ShaderStages {
    let using = entry_points(program).filter(|(_, info)| !info[slot.global].is_empty());
    using.map(|(stage, _)| stage).collect()
}

fn is_sampled(program: &Program, slot: &Slot) -> bool {
    entry_points(program)
        .any(|(_, info)| info.sampling_set.iter().any(|key| key.image == slot.global))
}

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn binding_type(program: &Program, slot: &Slot) -> BindingType {
    let ir = &program.module.ir;
    match (&slot.kind, space(program, slot)) {
        (SlotKind::Buffer { .. }, AddressSpace::Storage { access }) => {
            buffer(wgpu::BufferBindingType::Storage {
                read_only: !access.contains(StorageAccess::STORE),
            })
        }
        (SlotKind::Buffer { .. }, _) => UNIFORM,
        (SlotKind::Sampler, _) => {
            BindingType::Sampler(match ir.types[ir.global_variables[slot.global].ty].inner {
                naga::TypeInner::Sampler { comparison: true } => {
                    wgpu::SamplerBindingType::Comparison
                }
                _ => wgpu::SamplerBindingType::Filtering,
            })
        }
        (&SlotKind::Texture { dimension, class }, _) => {
            texture(dimension, class, is_sampled(program, slot))
        }
    }
}

fn texture(
    view_dimension: wgpu::TextureViewDimension,
    class: ImageClass,
    filterable: bool,
) -> BindingType {
    let sample_type = match class {
        ImageClass::Storage { format, .. } => {
            let access = wgpu::StorageTextureAccess::WriteOnly;
            return BindingType::StorageTexture {
                access,
                format: storage_format(format),
                view_dimension,
            };
        }
        ImageClass::Depth { .. } => wgpu::TextureSampleType::Depth,
        ImageClass::Sampled { kind: ScalarKind::Uint, .. } => wgpu::TextureSampleType::Uint,
        _ => wgpu::TextureSampleType::Float { filterable },
    };
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// wgpu refuses the pipeline, by name, if its shader writes a format that is not among these.
fn storage_format(format: StorageFormat) -> wgpu::TextureFormat {
    match format {
        StorageFormat::R32Float => wgpu::TextureFormat::R32Float,
        StorageFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        StorageFormat::Rgba32Float => wgpu::TextureFormat::Rgba32Float,
        StorageFormat::Rgba32Uint => wgpu::TextureFormat::Rgba32Uint,
        _ => wgpu::TextureFormat::Rgba8Unorm,
    }
}
