//! Running a graph: giving its resources memory, and recording the passes that the plan keeps.

use std::sync::Arc;

use wgpu::TextureUsages as Use;

use super::bindings::Value;
use super::persistent::BAKES;
use super::plan::{self, Entry, Plan};
use super::record::{Ready, Recorder};
use super::resource::{Memory, Shape};
use super::{Graph, Handle, Job, Node, Resource};
use crate::gpu::{Gpu, readback};
use crate::{Error, Result};

/// A submitted frame.
pub struct Submitted {
    gpu: Gpu,
    resources: Vec<Resource>,
    #[cfg(test)]
    pub submissions: usize,
}

impl Submitted {
    /// Waits for the GPU and fetches a resource that was kept.
    pub fn read<T: bytemuck::Pod>(&self, resource: &impl Handle) -> Result<Vec<T>> {
        let Resource { name, memory, .. } = &self.resources[resource.index()];
        let memory = memory.as_deref();
        let bytes = match (memory.and_then(Memory::texture), memory.and_then(Memory::buffer)) {
            (Some(texture), _) => readback::texture(&self.gpu, texture)?,
            (_, Some(buffer)) => readback::buffer(&self.gpu, buffer)?,
            _ => return Err(Error::from(format!("nothing wrote `{name}`"))),
        };
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }
}

impl Graph<'_> {
    /// Records and submits the frame, without waiting for it.
    pub fn run(mut self) -> Result<Submitted> {
        let (plan, usages) = self.plan()?;
        self.allocate(&plan, &usages);
        let gpu = self.runtime.gpu.clone();
        let scratch = &mut self.runtime.scratch[usize::from(self.is_aside)];
        let uniforms = fill_arena(&gpu, &mut scratch.arenas[0], &self.uniforms);
        let geometry = fill_arena(&gpu, &mut scratch.arenas[1], &self.geometry);

        let mut ready = Vec::with_capacity(plan.passes.len());
        for &number in &plan.passes {
            let node = &self.nodes[number];
            let (mut pipeline, mut bind_group) = (None, None);
            if let Some(pass) = node.pass() {
                let compiled = self.runtime.pipelines.get(&gpu, &pass.program, &pass.pipeline);
                if !pass.values.is_empty() {
                    let groups = &mut scratch.bind_groups;
                    bind_group = Some(groups.get(
                        &gpu.device,
                        pass,
                        &compiled,
                        &self.resources,
                        &uniforms,
                    )?);
                }
                pipeline = Some(compiled.pipeline);
            }
            ready.push(Ready { number, node, pipeline, bind_group });
        }
        scratch.bind_groups.end_frame(self.idle_frames);

        let recorder = Recorder {
            resources: &self.resources,
            nodes: &self.nodes,
            plan: &plan,
            geometry: &geometry,
        };
        let most_pixels = self.runtime.submission_pixels;
        let timings =
            if self.is_aside { &mut Default::default() } else { &mut self.runtime.timings };
        let _submissions = recorder.submit(&gpu, &ready, timings, most_pixels);
        gpu.check()?;

        self.fill_bake_cache()?;
        self.hand_over_persisted()?;
        Ok(Submitted {
            gpu,
            resources: self.resources,
            #[cfg(test)]
            submissions: _submissions,
        })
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
        for node in &self.nodes {
            if let Job::Copy { from, to } = node.job {
                usages[from] |= Use::COPY_SRC;
                usages[to] |= Use::COPY_DST;
            }
            let Some(pass) = node.pass() else { continue };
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
        let accesses: Vec<_> = self.nodes.iter().map(Node::access).collect();
        let plan = plan::plan(&entries.collect::<Vec<_>>(), &accesses).map_err(|read| {
            let (pass, resource) = (self.nodes[read.pass].name, self.resources[read.resource].name);
            Error::from(format!(
                "the pass `{pass}` reads `{resource}` before anything has written it"
            ))
        })?;
        for (index, &owner) in plan.owners.iter().enumerate() {
            let usage = usages[index];
            usages[owner.unwrap_or(index)] |= usage;
        }
        Ok((plan, usages))
    }

    /// Takes memory from earlier frames where it fits, and frees what has lain idle for too long.
    fn allocate(&mut self, plan: &Plan, usages: &[Use]) {
        let pool = &mut self.runtime.scratch[usize::from(self.is_aside)].pool;
        let mut spare = std::mem::take(pool);
        // In a fixed order, so that frames that are alike get the same memory, and so the same bind groups.
        spare.sort_by_key(|(memory, _)| memory.id);
        for (index, resource) in self
            .resources
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| plan.owners[*index] == Some(*index))
        {
            let memory = match spare.iter().position(|(memory, _)| {
                memory.shape == resource.shape && memory.usage.contains(usages[index])
            }) {
                Some(found) => spare.remove(found).0,
                None => {
                    // It replaces a spare that lacks some use, so that frames that differ come to share one.
                    let alike = spare.iter().position(|(memory, _)| memory.shape == resource.shape);
                    let known = alike.map_or(Use::empty(), |found| spare.remove(found).0.usage);
                    let Resource { name, shape, .. } = *resource;
                    Memory::allocate(&self.runtime.gpu.device, name, shape, usages[index] | known)
                }
            };
            // What a bake works in is not wanted again.
            pool.push((memory.clone(), if resource.section == BAKES { u32::MAX } else { 0 }));
            resource.memory = Some(memory);
        }
        spare.retain(|(_, idle)| *idle < self.idle_frames);
        pool.extend(spare.into_iter().map(|(memory, idle)| (memory, idle + 1)));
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
