//! Bind groups, kept for as long as frames ask for the same ones.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::UVec2;

use super::bindings::Value;
use super::pass::Pass;
use super::resource::{Memory, Shape};
use super::{Resource, TextureShape};
use crate::gpu::pipelines::Compiled;
use crate::gpu::program::{Program, Slot, SlotKind};
use crate::gpu::uniform::first_difference;
use crate::hashing::{self, HashMap};
use crate::{Error, Result};

/// As `lib/footprint.wgsl` has it.
const MOST_ANISOTROPY: u16 = 8;

pub(super) struct BindGroups {
    /// A shader gets one of these by declaring a sampler with its name.
    samplers: [(&'static str, wgpu::Sampler); 6],
    /// With how many frames have ended since each was used.
    groups: HashMap<u64, (wgpu::BindGroup, u32)>,
}

/// What a slot is bound to, while its bind group is made.
enum Bound<'a> {
    Borrowed(wgpu::BindingResource<'a>),
    View(wgpu::TextureView),
}

impl BindGroups {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let sampler = |name, address, compare, anisotropy_clamp| {
            let descriptor = wgpu::SamplerDescriptor {
                label: Some(name),
                address_mode_u: address,
                address_mode_v: address,
                address_mode_w: address,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                compare,
                anisotropy_clamp,
                ..Default::default()
            };
            (name, device.create_sampler(&descriptor))
        };
        let samplers = [
            sampler("clamped", wgpu::AddressMode::ClampToEdge, None, 1),
            sampler("tiled", wgpu::AddressMode::Repeat, None, 1),
            sampler("clamped_anisotropic", wgpu::AddressMode::ClampToEdge, None, MOST_ANISOTROPY),
            sampler("tiled_anisotropic", wgpu::AddressMode::Repeat, None, MOST_ANISOTROPY),
            sampler(
                "shadow_sampler",
                wgpu::AddressMode::ClampToEdge,
                Some(wgpu::CompareFunction::GreaterEqual),
                1,
            ),
            ("unfiltered", device.create_sampler(&Default::default())),
        ];
        Self { samplers, groups: HashMap::default() }
    }

    /// Lets go of those that have lain idle for longer than this, and so of their textures.
    pub(super) fn end_frame(&mut self, idle_frames: u32) {
        self.groups.retain(|_, (_, age)| std::mem::replace(age, *age + 1) <= idle_frames);
    }

    pub(super) fn get(
        &mut self,
        device: &wgpu::Device,
        pass: &Pass,
        compiled: &Compiled,
        resources: &[Resource],
        uniforms: &Memory,
    ) -> Result<wgpu::BindGroup> {
        let mut hasher = hashing::hasher();
        (compiled.number, uniforms.id).hash(&mut hasher);
        for value in pass.values.iter().flatten() {
            match *value {
                Value::Uniform { offset, size, members } => {
                    (offset, size, members.as_ptr()).hash(&mut hasher)
                }
                Value::Resource { index, mip, .. } => {
                    (resources[index].memory.as_ref().map(|memory| memory.id), mip)
                        .hash(&mut hasher)
                }
                Value::Blank | Value::Constant(_) => hasher.write_u8(0),
            }
        }
        let key = hasher.finish();
        if let Some((group, age)) = self.groups.get_mut(&key) {
            *age = 0;
            return Ok(group.clone());
        }
        let group = self.create(device, pass, compiled, resources, uniforms)?;
        self.groups.insert(key, (group.clone(), 0));
        Ok(group)
    }

    fn create(
        &self,
        device: &wgpu::Device,
        pass: &Pass,
        compiled: &Compiled,
        resources: &[Resource],
        uniforms: &Memory,
    ) -> Result<wgpu::BindGroup> {
        let slots = &pass.program.slots;
        let bound = slots.iter().zip(&pass.values).map(|(slot, value)| {
            check_layout(&pass.program, slot, *value, resources)?;
            self.bind(device, slot, *value, resources, uniforms).ok_or_else(|| {
                Error::from(format!(
                    "{} declares `{}` unlike what is bound to it: {value:?}",
                    pass.program.name, slot.name
                ))
            })
        });
        let bound = bound.collect::<Result<Vec<_>>>()?;
        let entries = slots.iter().zip(&bound).map(|(slot, bound)| wgpu::BindGroupEntry {
            binding: slot.binding,
            resource: match bound {
                Bound::Borrowed(resource) => resource.clone(),
                Bound::View(view) => wgpu::BindingResource::TextureView(view),
            },
        });
        let spacer = compiled.spacer.zip(uniforms.buffer()).map(|(binding, buffer)| {
            let range = wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(16) };
            wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(range) }
        });
        Ok(device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(pass.program.name),
            layout: &compiled.pipeline.layout(),
            entries: &entries.chain(spacer).collect::<Vec<_>>(),
        }))
    }

    /// None if the value does not suit the slot.
    fn bind<'a>(
        &'a self,
        device: &wgpu::Device,
        slot: &Slot,
        value: Option<Value>,
        resources: &'a [Resource],
        uniforms: &'a Memory,
    ) -> Option<Bound<'a>> {
        let view = |memory: &Memory, dimension, mip: Option<u32>| {
            Some(Bound::View(memory.texture()?.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_mip_level: mip.unwrap_or(0),
                mip_level_count: mip.map(|_| 1),
                ..Default::default()
            })))
        };
        match (&slot.kind, value) {
            (SlotKind::Sampler, _) => {
                let (_, sampler) = self.samplers.iter().find(|(name, _)| *name == slot.name)?;
                Some(Bound::Borrowed(wgpu::BindingResource::Sampler(sampler)))
            }
            (SlotKind::Buffer, Some(Value::Uniform { offset, size, .. })) => {
                let range = wgpu::BufferBinding {
                    buffer: uniforms.buffer()?,
                    offset,
                    size: size.try_into().ok(),
                };
                Some(Bound::Borrowed(wgpu::BindingResource::Buffer(range)))
            }
            (SlotKind::Buffer, Some(Value::Resource { index, .. })) => Some(Bound::Borrowed(
                resources[index].memory.as_ref()?.buffer()?.as_entire_binding(),
            )),
            (SlotKind::Texture { dimension, .. }, Some(Value::Resource { index, mip, .. })) => {
                view(resources[index].memory.as_ref()?, *dimension, mip)
            }
            (SlotKind::Texture { dimension, class }, Some(Value::Blank)) => {
                view(&blank(device, *dimension, *class), *dimension, None)
            }
            _ => None,
        }
    }
}

/// A struct that is bound as a uniform must be the one that Rust declares, field for field.
fn check_layout(
    program: &Program,
    slot: &Slot,
    value: Option<Value>,
    resources: &[Resource],
) -> Result<()> {
    let global = &program.ir.global_variables[slot.global];
    let members = match value {
        Some(Value::Uniform { members, .. }) => members,
        Some(Value::Resource { index, .. }) if global.space == naga::AddressSpace::Uniform => {
            resources[index].members
        }
        _ => return Ok(()),
    };
    if members.is_empty() && program.ir.types[global.ty].name.is_none() {
        return Ok(());
    }
    first_difference(members, &program.ir, global.ty).map_or(Ok(()), |field| {
        Err(Error::from(format!(
            "{} declares `{}.{field}` unlike what is bound to it",
            program.name, slot.name
        )))
    })
}

fn blank(
    device: &wgpu::Device,
    dimension: wgpu::TextureViewDimension,
    class: naga::ImageClass,
) -> Arc<Memory> {
    let format = match class {
        naga::ImageClass::Depth { .. } => wgpu::TextureFormat::Depth32Float,
        naga::ImageClass::Sampled { kind: naga::ScalarKind::Uint, .. } => {
            wgpu::TextureFormat::Rgba32Uint
        }
        _ => wgpu::TextureFormat::Rgba8Unorm,
    };
    let shape = TextureShape {
        dimension: dimension.compatible_texture_dimension(),
        ..TextureShape::flat(UVec2::ONE, format)
    };
    Memory::allocate(device, "blank", Shape::Texture(shape), wgpu::TextureUsages::TEXTURE_BINDING)
}
