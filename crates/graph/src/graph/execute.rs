//! Running a graph: planning it, giving its resources memory, and handing it to the runtime.

use std::sync::Arc;

use wgpu::TextureUsages as Use;

use super::bindings::Value;
use super::persistent::BAKES;
use super::plan::{self, Entry, Plan};
use super::resource::Memory;
use super::{Graph, GraphTime, Handle, Job, Node, Resource};
use crate::gpu::Gpu;
use crate::gpu::pipelines::LazyPipeline;
use crate::gpu::readback::{self, Destination};
use crate::{Error, Result};

/// A graph with its memory, which needs only its pipelines to be recorded.
pub(super) struct Planned {
    pub resources: Vec<Resource>,
    pub nodes: Vec<Node>,
    pub plan: Plan,
    /// For each of the plan's passes.
    pub pipelines: Vec<Option<Arc<LazyPipeline>>>,
    pub uniforms: Vec<u8>,
    pub geometry: Vec<u8>,
    pub readbacks: Vec<(usize, Destination)>,
    pub time: Option<GraphTime>,
    pub is_aside: bool,
    pub idle_frames: u32,
}

impl Planned {
    pub(super) fn is_compiled(&self) -> bool {
        self.pipelines.iter().flatten().all(|pipeline| pipeline.is_compiled())
    }
}

/// A graph that has been run.
pub struct Submitted {
    gpu: Gpu,
    resources: Vec<(&'static str, Option<Arc<Memory>>)>,
    #[cfg(test)]
    pub submissions: usize,
}

impl Submitted {
    /// Waits for the GPU and fetches a resource that was kept.
    pub fn read<T: bytemuck::Pod>(&self, resource: &impl Handle) -> Result<Vec<T>> {
        let (name, memory) = &self.resources[resource.index()];
        let memory = memory.as_ref().ok_or_else(|| unwritten(name))?;
        readback::request(&self.gpu, memory.source()).wait(&self.gpu)
    }
}

fn unwritten(name: &str) -> Error {
    Error::from(format!("nothing wrote `{name}`"))
}

impl Graph<'_> {
    /// Submits the graph, after waiting for its pipelines. It does not wait for the GPU, unless
    /// there are bakes to keep on disk.
    pub fn run(mut self) -> Result<Submitted> {
        let graph = self.prepare()?;
        let resources = graph.resources.iter().map(|it| (it.name, it.memory.clone())).collect();
        self.runtime.submit_queued()?;
        let _submissions = self.runtime.execute(graph)?;
        self.hand_over_persisted();
        if self.runtime.bake_cache.as_ref().is_some_and(|cache| cache.is_waiting()) {
            self.runtime.wait()?;
        }
        Ok(Submitted {
            gpu: self.runtime.gpu.clone(),
            resources,
            #[cfg(test)]
            submissions: _submissions,
        })
    }

    /// As `run`, but where the runtime compiles in the background it waits for nothing: a graph
    /// whose pipelines are missing is queued until they are there, and so are all after it.
    pub fn submit(mut self) -> Result<()> {
        if !self.runtime.compiles_in_background {
            return self.run().map(drop);
        }
        let graph = self.prepare()?;
        if graph.is_compiled() && self.runtime.queued.is_empty() {
            self.runtime.execute(graph)?;
        } else {
            self.runtime.queued.push_back(graph);
        }
        self.hand_over_persisted();
        Ok(())
    }

    /// Runs nothing, but has its pipelines compiled in the background, after those that are needed now.
    pub fn compile(mut self) -> Result<()> {
        let (plan, _) = self.plan()?;
        let pipelines = self.find_pipelines(&plan);
        self.runtime.pipelines.enqueue(&pipelines, false);
        Ok(())
    }

    fn find_pipelines(&mut self, plan: &Plan) -> Vec<Option<Arc<LazyPipeline>>> {
        let runtime = &mut *self.runtime;
        let passes = plan.passes.iter().map(|&number| self.nodes[number].pass());
        let found = passes.map(|pass| {
            pass.map(|it| runtime.pipelines.find(&runtime.gpu, &it.program, &it.pipeline))
        });
        found.collect()
    }

    fn prepare(&mut self) -> Result<Planned> {
        let (plan, usages) = self.plan()?;
        self.allocate(&plan, &usages);
        let persisted = self.persisted.iter().map(|(index, _)| index);
        let wanted = self.readbacks.iter().map(|(index, _)| index).chain(persisted);
        if let Some(it) = wanted.map(|&index| &self.resources[index]).find(|it| it.memory.is_none())
        {
            return Err(unwritten(it.name));
        }
        let pipelines = self.find_pipelines(&plan);
        self.runtime.pipelines.enqueue(&pipelines, true);
        let graph = Planned {
            resources: self.resources.clone(),
            nodes: std::mem::take(&mut self.nodes),
            plan,
            pipelines,
            uniforms: std::mem::take(&mut self.uniforms),
            geometry: std::mem::take(&mut self.geometry),
            readbacks: std::mem::take(&mut self.readbacks),
            time: self.time.take(),
            is_aside: self.is_aside,
            idle_frames: self.idle_frames,
        };
        self.runtime.budget.iter_mut().for_each(|budget| budget.add(&graph));
        Ok(graph)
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
