//! Recording a planned graph, in submissions short enough for any driver's watchdog.

use std::ops::Range;

use glam::UVec2;

use super::execute::Planned;
use super::merge::share_a_pass;
use super::pass::{Attachments, Pass, Stream, Work};
use super::resource::{Memory, Shape};
use super::timings::Timer;
use super::{Job, Node, Resource};
use crate::gpu::Gpu;
use crate::gpu::pipelines::Pipeline;

/// A node with all that it needs to be recorded.
pub(super) struct Ready<'a> {
    pub number: usize,
    pub node: &'a Node,
    pub pipeline: Option<&'a Pipeline>,
    pub bind_group: Option<wgpu::BindGroup>,
}

/// A query set, and the first of two queries in it.
type Timestamps<'a> = Option<(&'a wgpu::QuerySet, u32)>;

pub(super) struct Recorder<'a> {
    pub graph: &'a Planned,
    pub geometry: &'a Memory,
}

impl Recorder<'_> {
    /// Submits where the graph was cut, and before `most_pixels` are passed. Returns how often.
    pub(super) fn submit(
        &self,
        gpu: &Gpu,
        ready: &[Ready],
        mut timer: Option<&mut Timer>,
        most_pixels: u64,
    ) -> usize {
        let (mut encoder, mut submissions) = (gpu.encoder(), 1);
        let (mut pixels, mut submission) = (0, ready.first().map_or(0, |it| it.node.submission));
        let by_name = timer.as_ref().is_some_and(|timer| timer.is_by_name);
        let is_apart = |a: &Node, b: &Node| by_name && a.name != b.name;
        for group in
            ready.chunk_by(|a, b| share_a_pass(a.node, b.node) && !is_apart(a.node, b.node))
        {
            let node = group[0].node;
            let size = self.target_size(node);
            // Each effect may cover the whole target.
            let layers = group.chunk_by(|a, b| a.node.name == b.node.name).count() as u64;
            // A pass that would fill a submission, or one effect a quarter of it, is drawn a band of
            // rows at a time. Each band draws all of its geometry again.
            let band_rows =
                (most_pixels / layers.max(4) / u64::from(size.x)).clamp(1, size.y.into()) as u32;
            for top in (0..size.y).step_by(band_rows as usize) {
                let rows = top..size.y.min(top + band_rows);
                let cost = u64::from(size.x) * rows.len() as u64 * layers + invocations(group);
                if node.submission != submission || (pixels > 0 && pixels + cost > most_pixels) {
                    gpu.submit(std::mem::replace(&mut encoder, gpu.encoder()), &[]);
                    (pixels, submission, submissions) = (0, node.submission, submissions + 1);
                }
                pixels += cost;
                let Some(pass) = node.pass() else {
                    self.transfer(&mut encoder, &node.job);
                    continue;
                };
                let timestamps = timer.as_mut().and_then(|timer| timer.begin_pass(node.name));
                match pass.work {
                    Work::Draw(_) => self.draw(&mut encoder, group, rows, timestamps),
                    _ => self.dispatch(&mut encoder, group, timestamps),
                }
            }
        }
        let readbacks = self.graph.readbacks.iter().filter_map(|(index, destination)| {
            Some((self.graph.resources[*index].memory.as_ref()?.source(), destination.clone()))
        });
        gpu.submit(encoder, &Vec::from_iter(readbacks));
        submissions
    }

    /// One pixel for what is not a draw.
    fn target_size(&self, node: &Node) -> UVec2 {
        let first = node
            .pass()
            .and_then(|it| it.attachments.colors.first().copied().or(it.attachments.depth));
        match first.map(|index| self.graph.resources[index].shape) {
            Some(Shape::Texture(shape)) => shape.size.truncate().max(UVec2::ONE),
            _ => UVec2::ONE,
        }
    }

    fn transfer(&self, encoder: &mut wgpu::CommandEncoder, job: &Job) {
        let texture = |index: usize| self.graph.resources[index].memory.as_ref()?.texture();
        match *job {
            Job::Copy { from, to } => {
                if let (Some(from), Some(to)) = (texture(from), texture(to)) {
                    encoder.copy_texture_to_texture(
                        from.as_image_copy(),
                        to.as_image_copy(),
                        from.size(),
                    );
                } else if let (Some(from), Some(to)) = (self.buffer(from), self.buffer(to)) {
                    encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
                }
            }
            Job::Clear(index) => {
                if let Some(buffer) = self.buffer(index) {
                    encoder.clear_buffer(buffer, 0, None);
                }
            }
            Job::Pass(_) => {}
        }
    }

    fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        group: &[Ready],
        timestamps: Timestamps,
    ) {
        let mut recording = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(group[0].node.name),
            timestamp_writes: timestamps.map(|(query_set, first)| {
                wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                }
            }),
        });
        for Ready { node, pipeline, bind_group, .. } in group {
            let (Some(Pipeline::Compute(pipeline)), Some(pass)) = (pipeline, node.pass()) else {
                continue;
            };
            recording.set_pipeline(pipeline);
            recording.set_bind_group(0, bind_group.as_ref(), &[]);
            match pass.work {
                Work::Dispatch(invocations) => {
                    let [x, y, z] = std::array::from_fn(|axis| {
                        invocations[axis].div_ceil(pass.program.workgroup_size[axis])
                    });
                    recording.dispatch_workgroups(x, y, z);
                }
                Work::DispatchIndirect(index) => {
                    if let Some(counts) = self.buffer(index) {
                        recording.dispatch_workgroups_indirect(counts, 0);
                    }
                }
                Work::Draw(_) => {}
            }
        }
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        group: &[Ready],
        rows: Range<u32>,
        timestamps: Timestamps,
    ) {
        let Some(Pass { attachments, .. }) = group[0].node.pass() else { return };
        let Attachments { colors, depth, layer } = attachments;
        let size = self.target_size(group[0].node);
        let ends = [rows.start == 0, rows.end == size.y];
        let view = |index: usize| self.graph.resources[index].memory.as_ref()?.attachment(*layer);
        let colors = colors.iter().map(|&index| {
            Some(wgpu::RenderPassColorAttachment {
                view: view(index)?,
                depth_slice: None,
                resolve_target: None,
                ops: self.operations(index, group, ends),
            })
        });
        let depth = depth.and_then(|index| {
            Some(wgpu::RenderPassDepthStencilAttachment {
                view: view(index)?,
                depth_ops: Some(self.operations(index, group, ends)),
                stencil_ops: None,
            })
        });
        let mut recording = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(group[0].node.name),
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
        if ends != [true; 2] {
            recording.set_scissor_rect(0, rows.start, size.x, rows.end - rows.start);
        }
        for Ready { node, pipeline, bind_group, .. } in group {
            if let (Some(Pipeline::Render(pipeline)), Some(pass)) = (pipeline, node.pass()) {
                recording.set_pipeline(pipeline);
                recording.set_bind_group(0, bind_group.as_ref(), &[]);
                self.draw_geometry(&mut recording, pass);
            }
        }
    }

    fn draw_geometry(&self, recording: &mut wgpu::RenderPass, pass: &Pass) {
        let Work::Draw(draws) = &pass.work else { return };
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
        for draw in draws.iter().filter(|it| !it.elements.is_empty() && !it.instances.is_empty()) {
            match indices {
                Some(_) => recording.draw_indexed(draw.elements.clone(), 0, draw.instances.clone()),
                None => recording.draw(draw.elements.clone(), draw.instances.clone()),
            }
        }
    }

    fn buffer(&self, index: usize) -> Option<&wgpu::Buffer> {
        self.graph.resources[index].memory.as_ref()?.buffer()
    }

    fn slice(&self, stream: Stream) -> Option<wgpu::BufferSlice<'_>> {
        match stream {
            Stream::Buffer(index) => Some(self.buffer(index)?.slice(..)),
            Stream::Arena(offset) => Some(self.geometry.buffer()?.slice(offset..)),
        }
    }

    /// An attachment is cleared by its first pass unless it is resumed, and thrown away by its last
    /// unless it is kept. `is_top` and `is_bottom` say whether this is the first or last band.
    fn operations<V: Default>(
        &self,
        index: usize,
        group: &[Ready],
        [is_top, is_bottom]: [bool; 2],
    ) -> wgpu::Operations<V> {
        let Resource { kept, resumed, redrawn_layers, .. } = self.graph.resources[index];
        let (first, last) = self.graph.plan.lifetimes[index].unwrap_or_default();
        let layer = group[0].node.pass().map_or(0, |pass| pass.attachments.layer);
        let has_contents = resumed && redrawn_layers & (1 << layer.min(31)) == 0;
        // An array's layers are drawn in order, and each is cleared in its turn.
        let is_first = match layer {
            0 if !resumed => first == group[0].number,
            _ => !self.graph.nodes[first..group[0].number]
                .iter()
                .any(|it| it.draws_into(index, layer)),
        };
        let is_last = is_bottom && group.iter().any(|ready| ready.number == last);
        wgpu::Operations {
            load: match is_first && is_top && !has_contents {
                true => wgpu::LoadOp::Clear(V::default()),
                false => wgpu::LoadOp::Load,
            },
            store: if kept || !is_last { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
        }
    }
}

fn invocations(group: &[Ready]) -> u64 {
    let counts = group.iter().map(|ready| match ready.node.pass().map(|pass| &pass.work) {
        Some(Work::Dispatch(invocations)) => invocations.to_array().map(u64::from).iter().product(),
        _ => 0,
    });
    counts.sum()
}
