//! Declaring a pass. The result is plain data: a dispatch, or attachments and draws.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, UVec3};
use wgpu::CompareFunction::{self, Always, Equal, Greater};

use super::bindings::Value;
use super::plan::Access;
use super::{Bind, Bindings, Buffer, Graph, Handle, Job, Texture};
use crate::gpu::pipelines::{PipelineKey, RasterState};
use crate::gpu::program::{Program, SlotKind};
use crate::gpu::uniform::Uniform;
use crate::{Error, Result};

pub(super) struct Pass {
    pub program: Arc<Program>,
    pub pipeline: PipelineKey,
    /// One for each of the program's slots; samplers have none.
    pub values: Vec<Option<Value>>,
    pub attachments: Attachments,
    pub geometry: Geometry,
    pub work: Work,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Attachments {
    pub colors: Vec<usize>,
    pub depth: Option<usize>,
    /// Of each of them.
    pub layer: u32,
}

impl Attachments {
    pub(super) fn holds(&self, texture: usize) -> bool {
        self.depth == Some(texture) || self.colors.contains(&texture)
    }
}

#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: Option<Stream>,
    pub instances: Option<Stream>,
    pub indices: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Buffer(usize),
    /// An offset in the frame's geometry arena.
    Arena(u64),
}

pub(super) enum Work {
    Dispatch(UVec3),
    /// A buffer that holds the numbers of workgroups.
    DispatchIndirect(usize),
    Draw(Vec<Draw>),
}

/// A range of indices, or of vertices where the pass has none, for a range of instances.
#[derive(Clone, Debug)]
pub struct Draw {
    pub elements: Range<u32>,
    pub instances: Range<u32>,
}

impl Pass {
    pub(super) fn access(&self) -> Access {
        let mut access = Access::default();
        for value in self.values.iter().flatten() {
            if let Value::Resource { index, written, .. } = *value {
                if written { &mut access.writes } else { &mut access.reads }.push(index);
            }
        }
        let Geometry { vertices, instances, indices } = self.geometry;
        for stream in vertices.into_iter().chain(instances).chain(indices.map(Stream::Buffer)) {
            if let Stream::Buffer(index) = stream {
                access.reads.push(index);
            }
        }
        if let Work::DispatchIndirect(index) = self.work {
            access.reads.push(index);
        }
        access.writes.extend(&self.attachments.colors);
        if let Some(depth) = self.attachments.depth {
            let state = self.pipeline.raster.as_ref().and_then(|raster| raster.depth.as_ref());
            let written = state.is_some_and(|state| state.depth_write_enabled == Some(true));
            if written { &mut access.writes } else { &mut access.reads }.push(depth);
        }
        access
    }
}

/// A pass being declared. It joins the graph when it is told what to dispatch or draw.
#[must_use]
pub struct PassBuilder<'graph, 'runtime> {
    graph: &'graph mut Graph<'runtime>,
    name: &'static str,
    shader: &'static str,
    /// What effects offer, of which the shader takes what it needs.
    offered: Bindings,
    /// What is bound for this pass alone. The shader must declare all of it.
    bindings: Bindings,
    attachments: Attachments,
    raster: RasterState,
    geometry: Geometry,
}

impl<'graph, 'runtime> PassBuilder<'graph, 'runtime> {
    pub(super) fn new(
        graph: &'graph mut Graph<'runtime>,
        name: &'static str,
        shader: &'static str,
    ) -> Self {
        let offered = std::mem::take(&mut graph.spare_bindings);
        let (bindings, attachments, raster, geometry) = Default::default();
        Self { graph, name, shader, offered, bindings, attachments, raster, geometry }
    }

    pub fn with(mut self, effect: &impl Bind) -> Self {
        self.offered.with(effect);
        self
    }

    /// A uniform that the shader may take or leave.
    pub fn offer(mut self, name: &'static str, value: &impl Uniform) -> Self {
        self.offered.uniform(self.graph, name, value);
        self
    }

    pub fn uniform(mut self, name: &'static str, value: &impl Uniform) -> Self {
        self.bindings.uniform(self.graph, name, value);
        self
    }

    /// A storage buffer that holds `elements` for this frame only. There is at least one.
    pub fn array(mut self, name: &'static str, elements: &[impl bytemuck::Pod]) -> Self {
        self.bindings.set(name, self.graph.store_bytes(bytemuck::cast_slice(elements)));
        self
    }

    pub fn constant(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        self.bindings.constant(name, value);
        self
    }

    pub fn read(mut self, name: &'static str, resource: &impl Handle) -> Self {
        self.bindings.read(name, resource);
        self
    }

    pub fn read_or_blank(mut self, name: &'static str, texture: Option<&Texture>) -> Self {
        self.bindings.read_or_blank(name, texture);
        self
    }

    /// Binds a storage buffer, or a texture's largest mip for storage. What the pass leaves
    /// unwritten is undefined, unless an earlier pass wrote it.
    pub fn write(self, name: &'static str, resource: &mut impl Handle) -> Self {
        self.mip(name, resource.index(), 0, true)
    }

    pub(super) fn mip(mut self, name: &'static str, index: usize, mip: u32, written: bool) -> Self {
        self.bindings.set(name, Value::Resource { index, mip: Some(mip), written });
        self
    }

    /// Draws into a texture. The first pass to do so finds it cleared to zero, unless it has
    /// been resumed from an earlier frame.
    pub fn target(self, texture: &mut Texture) -> Self {
        self.attach(texture, None)
    }

    pub fn add_to(self, texture: &mut Texture) -> Self {
        let one = wgpu::BlendFactor::One;
        let add = wgpu::BlendComponent {
            src_factor: one,
            dst_factor: one,
            operation: wgpu::BlendOperation::Add,
        };
        self.blend(texture, wgpu::BlendState { color: add, alpha: add })
    }

    /// Lays premultiplied colour over a texture, whose own alpha stays.
    pub fn over(self, texture: &mut Texture) -> Self {
        let keep = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Zero,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Add,
        };
        self.blend(texture, wgpu::BlendState { color: wgpu::BlendComponent::OVER, alpha: keep })
    }

    pub fn blend(self, texture: &mut Texture, blend: wgpu::BlendState) -> Self {
        self.attach(texture, Some(blend))
    }

    fn attach(mut self, texture: &mut Texture, blend: Option<wgpu::BlendState>) -> Self {
        self.attachments.colors.push(texture.index);
        self.raster
            .targets
            .push(Some(wgpu::ColorTargetState { blend, ..texture.shape.format.into() }));
        self
    }

    /// Tests and writes reversed depth: greater is nearer, and it starts at zero.
    pub fn depth(self, texture: &mut Texture) -> Self {
        self.attach_depth(texture, true, Greater)
    }

    /// Draws only what is nearer than `texture`, and leaves that as it is.
    pub fn depth_test(self, texture: &Texture) -> Self {
        self.attach_depth(texture, false, Greater)
    }

    /// Draws only where `texture` holds the very depth that is drawn. Unlike a branch in the
    /// shader, this spares the other pixels on every driver.
    pub fn depth_equal(self, texture: &Texture) -> Self {
        self.attach_depth(texture, false, Equal)
    }

    /// Draws a full-screen triangle only where something has been drawn into `texture`.
    pub fn depth_drawn(self, texture: &Texture) -> Self {
        self.attach_depth(texture, false, CompareFunction::Less)
    }

    /// Attaches `texture`, if there is one, and tests nothing: the pass can then merge with those that do.
    pub fn depth_ignored(self, texture: Option<&Texture>) -> Self {
        texture.into_iter().fold(self, |it, depth| it.attach_depth(depth, false, Always))
    }

    fn attach_depth(mut self, texture: &Texture, written: bool, test: CompareFunction) -> Self {
        self.attachments.depth = Some(texture.index);
        self.raster.depth = Some(wgpu::DepthStencilState {
            format: texture.shape.format,
            depth_write_enabled: Some(written),
            depth_compare: Some(test),
            stencil: Default::default(),
            bias: Default::default(),
        });
        self
    }

    /// Draws into this layer of its attachments.
    pub fn layer(mut self, layer: u32) -> Self {
        self.attachments.layer = layer;
        self
    }

    /// Topology, winding and culling. The default is a list of triangles with both sides drawn.
    pub fn primitive(mut self, primitive: wgpu::PrimitiveState) -> Self {
        self.raster.primitive = primitive;
        self
    }

    /// Leaves out the triangles that show this side.
    pub fn cull(mut self, face: wgpu::Face) -> Self {
        self.raster.primitive.cull_mode = Some(face);
        self
    }

    /// The shader's `vertex` parameter.
    pub fn vertices(mut self, buffer: &Buffer) -> Self {
        self.geometry.vertices = Some(Stream::Buffer(buffer.index));
        self
    }

    /// 32-bit indices.
    pub fn indices(mut self, buffer: &Buffer) -> Self {
        self.geometry.indices = Some(buffer.index);
        self
    }

    /// The shader's `instance` parameter.
    pub fn instance_buffer(mut self, buffer: &Buffer) -> Self {
        self.geometry.instances = Some(Stream::Buffer(buffer.index));
        self
    }

    /// The shader's `instance` parameter, for this frame only.
    pub fn instances(mut self, instances: &[impl bytemuck::Pod]) -> Self {
        self.geometry.instances = Some(Stream::Arena(self.graph.geometry.len() as u64));
        self.graph.geometry.extend_from_slice(bytemuck::cast_slice(instances));
        self
    }

    /// Runs at least this many invocations, in whole workgroups.
    pub fn dispatch(self, invocations: UVec3) {
        self.finish(Work::Dispatch(invocations));
    }

    pub fn dispatch_2d(self, invocations: UVec2) {
        self.dispatch(invocations.extend(1));
    }

    /// Runs as many workgroups as the first three words of `counts` say.
    pub fn dispatch_indirect(self, counts: &Buffer) {
        self.finish(Work::DispatchIndirect(counts.index));
    }

    pub fn draw(self, elements: Range<u32>, instances: Range<u32>) {
        self.draw_all(vec![Draw { elements, instances }]);
    }

    /// With no draws, the pass still clears its attachments and compiles its pipeline.
    pub fn draw_all(self, draws: Vec<Draw>) {
        self.finish(Work::Draw(draws));
    }

    /// For shaders that import `lib/fullscreen`.
    pub fn draw_fullscreen(self) {
        self.draw(0..3, 0..1);
    }

    /// A full-screen triangle over the pixels to which `classes` gives the depth of `class`. With
    /// no class it draws nothing, but its pipeline is compiled.
    pub fn draw_class(self, classes: &Texture, class: Option<u32>) {
        self.depth_equal(classes).draw(0..3, class.map_or(0..0, |class| class + 1..class + 2));
    }

    /// Instances of four vertices, as a strip.
    pub fn draw_quads(mut self, count: u32) {
        self.raster.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
        self.draw(0..4, 0..count);
    }

    fn finish(self, work: Work) {
        let Self { graph, name, shader, mut offered, bindings, attachments, raster, geometry } =
            self;
        offered.with(&bindings);
        let pass = graph.runtime.library.program(shader).and_then(|program| {
            if let Some((stray, _)) =
                bindings.0.iter().find(|(name, _)| !program.module.declares(name))
            {
                return Err(Error::from(format!(
                    "{shader} has no `{stray}`, which its pass binds"
                )));
            }
            let raster = matches!(work, Work::Draw(_)).then_some(raster);
            let pipeline =
                PipelineKey { program: shader, constants: constants(&program, &offered)?, raster };
            let values = resources(&program, &offered)?;
            Ok(Pass { values, program, pipeline, attachments, geometry, work })
        });
        offered.0.clear();
        graph.spare_bindings = offered;
        match pass {
            Ok(pass) => graph.add(name, Job::Pass(Box::new(pass))),
            Err(error) => graph.fail(error),
        }
    }
}

/// Finds a value for each `override` that the program uses.
fn constants(program: &Program, bindings: &Bindings) -> Result<Vec<(&'static str, u32)>> {
    let values = program.overrides().map(|name| match bindings.find(program.name, name)? {
        (name, Value::Constant(value)) => Ok((name, value)),
        _ => Err(format!("{} needs a constant for `{name}`", program.name).into()),
    });
    values.collect()
}

/// Finds a value for each resource that the program uses.
fn resources(program: &Program, bindings: &Bindings) -> Result<Vec<Option<Value>>> {
    let values = program.slots.iter().map(|slot| match slot.kind {
        SlotKind::Sampler => Ok(None),
        _ => Ok(Some(bindings.find(program.name, &slot.name)?.1)),
    });
    values.collect()
}
