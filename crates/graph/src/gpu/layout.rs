//! A program's bind group layout, from what naga can tell about its resources.

use naga::{AddressSpace, ImageClass, ScalarKind, StorageAccess, StorageFormat};
use wgpu::{BindingType, ShaderStages};

use super::program::{Program, Slot, SlotKind};

const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);

/// `ir` is the program's module as it will be compiled, and `spacer` one more uniform's binding.
pub(super) fn create(
    device: &wgpu::Device,
    program: &Program,
    ir: &naga::Module,
    spacer: Option<u32>,
) -> wgpu::PipelineLayout {
    let all_stages = match program.vertex_entry {
        Some(_) => ShaderStages::VERTEX_FRAGMENT,
        None => ShaderStages::COMPUTE,
    };
    let slots = program.slots.iter().map(|slot| match binding_type(program, ir, slot) {
        // Every stage sees every uniform, so that all count them alike.
        UNIFORM => (slot.binding, UNIFORM, all_stages),
        other => (slot.binding, other, users(program, slot)),
    });
    let entries: Vec<_> = slots
        .chain(spacer.map(|binding| (binding, UNIFORM, all_stages)))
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

/// The stage of each of the program's entry points, and what is known of its function.
fn entry_points(
    program: &Program,
) -> impl Iterator<Item = (ShaderStages, &naga::valid::FunctionInfo)> {
    program.ir.entry_points.iter().enumerate().map(|(index, point)| {
        let stage = match point.stage {
            naga::ShaderStage::Vertex => ShaderStages::VERTEX,
            naga::ShaderStage::Fragment => ShaderStages::FRAGMENT,
            _ => ShaderStages::COMPUTE,
        };
        (stage, program.info.get_entry_point(index))
    })
}

fn users(program: &Program, slot: &Slot) -> ShaderStages {
    let using = entry_points(program).filter(|(_, info)| !info[slot.global].is_empty());
    using.map(|(stage, _)| stage).collect()
}

/// The sampler of this name gathers from any texture. A browser allows no other on depths.
fn is_filtering(program: &Program, sampler: naga::Handle<naga::GlobalVariable>) -> bool {
    program.ir.global_variables[sampler].name.as_deref() != Some("unfiltered")
}

fn is_filtered(program: &Program, slot: &Slot) -> bool {
    let mut uses = entry_points(program).flat_map(|(_, info)| &info.sampling_set);
    uses.any(|key| key.image == slot.global && is_filtering(program, key.sampler))
}

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn binding_type(program: &Program, ir: &naga::Module, slot: &Slot) -> BindingType {
    match (&slot.kind, ir.global_variables[slot.global].space) {
        (SlotKind::Buffer, AddressSpace::Storage { access }) => {
            buffer(wgpu::BufferBindingType::Storage {
                read_only: !access.contains(StorageAccess::STORE),
            })
        }
        (SlotKind::Buffer, _) => UNIFORM,
        (SlotKind::Sampler, _) => {
            BindingType::Sampler(match ir.types[ir.global_variables[slot.global].ty].inner {
                naga::TypeInner::Sampler { comparison: true } => {
                    wgpu::SamplerBindingType::Comparison
                }
                _ if !is_filtering(program, slot.global) => wgpu::SamplerBindingType::NonFiltering,
                _ => wgpu::SamplerBindingType::Filtering,
            })
        }
        (&SlotKind::Texture { dimension, class }, _) => {
            texture(dimension, class, is_filtered(program, slot))
        }
    }
}

fn texture(
    view_dimension: wgpu::TextureViewDimension,
    class: ImageClass,
    filterable: bool,
) -> BindingType {
    let sample_type = match class {
        ImageClass::Storage { format, access } => {
            let access =
                match (access.contains(StorageAccess::LOAD), access.contains(StorageAccess::STORE))
                {
                    (true, true) => wgpu::StorageTextureAccess::ReadWrite,
                    (true, false) => wgpu::StorageTextureAccess::ReadOnly,
                    (false, _) => wgpu::StorageTextureAccess::WriteOnly,
                };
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
        StorageFormat::R32Uint => wgpu::TextureFormat::R32Uint,
        StorageFormat::Rg32Float => wgpu::TextureFormat::Rg32Float,
        StorageFormat::Rg32Uint => wgpu::TextureFormat::Rg32Uint,
        StorageFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        StorageFormat::Rgba32Float => wgpu::TextureFormat::Rgba32Float,
        StorageFormat::Rgba32Uint => wgpu::TextureFormat::Rgba32Uint,
        _ => wgpu::TextureFormat::Rgba8Unorm,
    }
}
