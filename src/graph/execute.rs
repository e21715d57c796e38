//! Running a graph: giving its resources memory, and recording the passes that the plan keeps.

use std::sync::Arc;

use wgpu::TextureUsages as Use;

use super::bindings::Value;
use super::pass::{Pass, Stream, Work};
use super::plan::{self, Entry, Plan};
use super::resource::{Memory, Shape};
use super::{Baked, Graph, Handle, Resource};
use crate::diagnostic::{Error, Result};
use crate::gpu::pipelines::Pipeline;
use crate::gpu::{Gpu, readback};

/// A submitted frame.
pub(crate) struct Submitted {
    gpu: Gpu,
    resources: Vec<Resource>,
}

impl Submitted {
    /// Waits for the GPU and fetches a resource that was kept.
    pub(crate) fn read<T: bytemuck::Pod>(&self, resource: &impl Handle) -> Result<Vec<T>> {
        let Resource { name, memory, .. } = &self.resources[resource.index()];
        let memory = memory.as_deref();
        let bytes = match (memory.and_then(Memory::texture), memory.and_then(Memory::buffer)) {
            (Some(texture), _) => readback::texture(&self.gpu, texture)?,
            (_, Some(buffer)) => readback::buffer(&self.gpu, buffer)?,
            _ => return Err(Error::new(format!("nothing wrote `{name}`"))),
        };
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }
}

/// A pass with all that it needs to be recorded.
struct Ready<'a> {
    number: usize,
    pass: &'a Pass,
    pipeline: Pipeline,
    bind_group: Option<wgpu::BindGroup>,
}

impl Graph<'_> {
    /// Records and submits the frame, without waiting for it.
    pub(crate) fn run(mut self) -> Result<Submitted> {
        let (plan, usages) = self.plan()?;
        self.allocate(&plan, &usages);
        let gpu = self.runtime.gpu.clone();
        let uniforms = fill_arena(&gpu, &mut self.runtime.arenas[0], &self.uniforms);
        let geometry = fill_arena(&gpu, &mut self.runtime.arenas[1], &self.geometry);

        let mut ready = Vec::with_capacity(plan.passes.len());
        for &number in &plan.passes {
            let pass = &self.passes[number];
            let pipeline = self.runtime.pipelines.get(&gpu.device, &pass.program, &pass.pipeline);
            let bind_group = (!pass.values.is_empty())
                .then(|| {
                    self.runtime.bind_groups.get(
                        &gpu.device,
                        pass,
                        &pipeline,
                        &self.resources,
                        &uniforms,
                    )
                })
                .transpose()?;
            ready.push(Ready { number, pass, pipeline: pipeline.1, bind_group });
        }
        self.runtime.bind_groups.end_frame();

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let recorder = Recorder { resources: &self.resources, plan: &plan, geometry: &geometry };
        self.runtime.timings.begin_frame();
        for group in ready
            .chunk_by(|a, b| a.pass.name == b.pass.name && a.pass.attachments == b.pass.attachments)
        {
            let timestamps = self.runtime.timings.begin_pass(group[0].pass.name);
            match group[0].pass.work {
                Work::Dispatch(_) => dispatch(&mut encoder, group, timestamps),
                Work::Draw(_) => recorder.draw(&mut encoder, group, timestamps),
            }
        }
        self.runtime.timings.end_frame(&mut encoder);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;

        for (name, Baked { key, results }) in self.baked {
            let results: Option<Vec<_>> =
                results.iter().map(|&index| self.resources[index].memory.clone()).collect();
            let results =
                results.ok_or_else(|| Error::new(format!("nothing wrote the baked `{name}`")))?;
            self.runtime.pool.retain(|memory| !results.iter().any(|baked| baked.id == memory.id));
            self.runtime.baked.insert(name, Baked { key, results });
        }
        Ok(Submitted { gpu, resources: self.resources })
    }

    /// The plan, and how each texture is used, by all that share its memory.
    pub(super) fn plan(&mut self) -> Result<(Plan, Vec<Use>)> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        let usage = |resource: &Resource| {
            if resource.kept { Use::TEXTURE_BINDING | Use::COPY_SRC } else { Use::TEXTURE_BINDING }
        };
        let mut usages: Vec<_> = self.resources.iter().map(usage).collect();
        for pass in &self.passes {
            for &index in pass.attachments.colors.iter().chain(&pass.attachments.depth) {
                usages[index] |= Use::RENDER_ATTACHMENT;
            }
            for value in pass.values.iter().flatten() {
                if let Value::Resource { index, written: true, .. } = *value {
                    usages[index] |= Use::STORAGE_BINDING;
                }
            }
        }
        let entries = self.resources.iter().map(|resource| Entry {
            shape: resource.shape,
            imported: resource.memory.is_some(),
            kept: resource.kept,
        });
        let accesses: Vec<_> = self.passes.iter().map(Pass::access).collect();
        let plan = plan::plan(&entries.collect::<Vec<_>>(), &accesses).map_err(|read| {
            let (pass, resource) =
                (self.passes[read.pass].name, self.resources[read.resource].name);
            Error::new(format!(
                "the pass `{pass}` reads `{resource}` before anything has written it"
            ))
        })?;
        for (index, &owner) in plan.owners.iter().enumerate() {
            let usage = usages[index];
            usages[owner.unwrap_or(index)] |= usage;
        }
        Ok((plan, usages))
    }

    /// Takes memory from the last frame where it fits, and frees the rest of that frame's.
    fn allocate(&mut self, plan: &Plan, usages: &[Use]) {
        let mut spare = std::mem::take(&mut self.runtime.pool);
        for (index, resource) in self
            .resources
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| plan.owners[*index] == Some(*index))
        {
            let memory = match spare
                .iter()
                .position(|memory| memory.shape == resource.shape && memory.usage == usages[index])
            {
                Some(found) => spare.remove(found),
                None => Memory::allocate(
                    &self.runtime.gpu.device,
                    resource.name,
                    resource.shape,
                    usages[index],
                ),
            };
            self.runtime.pool.push(memory.clone());
            resource.memory = Some(memory);
        }
        for (index, owner) in plan.owners.iter().enumerate() {
            if let Some(owner) = *owner {
                self.resources[index].memory = self.resources[owner].memory.clone();
            }
        }
    }
}

fn fill_arena(gpu: &Gpu, arena: &mut Option<Arc<Memory>>, bytes: &[u8]) -> Arc<Memory> {
    // Always longer than its contents, so that an empty stream at the end can still be bound.
    let needed = bytes.len() as u64 + 1;
    arena.take_if(|memory| memory.bytes() < needed);
    let shape = Shape::Buffer { bytes: needed.next_power_of_two().max(1 << 16) };
    let memory =
        arena.get_or_insert_with(|| Memory::allocate(&gpu.device, "arena", shape, Use::empty()));
    if let Some(buffer) = memory.buffer() {
        gpu.queue.write_buffer(buffer, 0, bytes);
    }
    memory.clone()
}

/// A query set, and the first of two queries in it.
type Timestamps<'a> = Option<(&'a wgpu::QuerySet, u32)>;

fn dispatch(encoder: &mut wgpu::CommandEncoder, group: &[Ready], timestamps: Timestamps) {
    let mut recording = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(group[0].pass.name),
        timestamp_writes: timestamps.map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        }),
    });
    for Ready { pass, pipeline, bind_group, .. } in group {
        let (Pipeline::Compute(pipeline), Work::Dispatch(invocations)) = (pipeline, &pass.work)
        else {
            continue;
        };
        let [x, y, z] = std::array::from_fn(|axis| {
            invocations[axis].div_ceil(pass.program.workgroup_size[axis])
        });
        recording.set_pipeline(pipeline);
        recording.set_bind_group(0, bind_group.as_ref(), &[]);
        recording.dispatch_workgroups(x, y, z);
    }
}

struct Recorder<'a> {
    resources: &'a [Resource],
    plan: &'a Plan,
    geometry: &'a Memory,
}

impl Recorder<'_> {
    fn draw(&self, encoder: &mut wgpu::CommandEncoder, group: &[Ready], timestamps: Timestamps) {
        let attachments = &group[0].pass.attachments;
        let view = |index: usize| self.resources[index].memory.as_ref()?.attachment();
        let colors = attachments.colors.iter().map(|&index| {
            let ops = self.operations(index, group);
            Some(wgpu::RenderPassColorAttachment {
                view: view(index)?,
                depth_slice: None,
                resolve_target: None,
                ops,
            })
        });
        let depth = attachments.depth.and_then(|index| {
            let depth_ops = Some(self.operations(index, group));
            Some(wgpu::RenderPassDepthStencilAttachment {
                view: view(index)?,
                depth_ops,
                stencil_ops: None,
            })
        });
        let mut recording = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(group[0].pass.name),
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            timestamp_writes: timestamps.map(|(query_set, first)| {
                wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                }
            }),
            ..Default::default()
        });
        for Ready { pass, pipeline, bind_group, .. } in group {
            let (Pipeline::Render(pipeline), Work::Draw(draws)) = (pipeline, &pass.work) else {
                continue;
            };
            recording.set_pipeline(pipeline);
            recording.set_bind_group(0, bind_group.as_ref(), &[]);
            for (slot, stream) in (0..).zip(&pass.program.vertex_streams) {
                let source = match stream.step {
                    wgpu::VertexStepMode::Vertex => pass.geometry.vertices,
                    wgpu::VertexStepMode::Instance => pass.geometry.instances,
                };
                if let Some(slice) = source.and_then(|source| self.slice(source)) {
                    recording.set_vertex_buffer(slot, slice);
                }
            }
            let indices = pass.geometry.indices.and_then(|index| self.slice(Stream::Buffer(index)));
            if let Some(indices) = indices {
                recording.set_index_buffer(indices, wgpu::IndexFormat::Uint32);
            }
            for draw in
                draws.iter().filter(|draw| !draw.elements.is_empty() && !draw.instances.is_empty())
            {
                match indices {
                    Some(_) => {
                        recording.draw_indexed(draw.elements.clone(), 0, draw.instances.clone())
                    }
                    None => recording.draw(draw.elements.clone(), draw.instances.clone()),
                }
            }
        }
    }

    fn slice(&self, stream: Stream) -> Option<wgpu::BufferSlice<'_>> {
        match stream {
            Stream::Buffer(index) => {
                Some(self.resources[index].memory.as_ref()?.buffer()?.slice(..))
            }
            Stream::Arena(offset) => Some(self.geometry.buffer()?.slice(offset..)),
        }
    }

    /// An attachment is cleared by its first pass, and thrown away by its last unless it is kept.
    fn operations<V: Default>(&self, index: usize, group: &[Ready]) -> wgpu::Operations<V> {
        let (first, last) = self.plan.lifetimes[index].unwrap_or_default();
        let wanted = self.resources[index].kept || group.iter().all(|ready| ready.number != last);
        wgpu::Operations {
            load: if first == group[0].number {
                wgpu::LoadOp::Clear(V::default())
            } else {
                wgpu::LoadOp::Load
            },
            store: if wanted { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
        }
    }
}
