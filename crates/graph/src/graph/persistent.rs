//! Resources that outlive a frame. Whoever holds one owns its memory, and frees it by dropping it.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use wgpu::TextureUsages as Use;

use super::resource::{Memory, Shape};
use super::{Buffer, Graph, Handle, Texture, TextureShape};
use crate::Error;

/// The section of the frame that holds every bake.
pub(super) const BAKES: &str = "bakes";

/// Empty until the frame that first writes the resource has run.
pub(super) type Slot = Arc<OnceLock<Arc<Memory>>>;

/// A texture or buffer that later frames can [`Graph::resume`]. Copies are equal, and share it.
pub struct Persistent<H> {
    name: &'static str,
    shape: Shape,
    slot: Slot,
    handle: PhantomData<H>,
}

impl Persistent<Texture> {
    pub fn has_shape(&self, shape: TextureShape) -> bool {
        self.shape == Shape::Texture(shape)
    }
}

impl<H> Clone for Persistent<H> {
    fn clone(&self) -> Self {
        Self { slot: self.slot.clone(), ..*self }
    }
}

impl<H> PartialEq for Persistent<H> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.slot, &other.slot)
    }
}

/// A resource that is made from some inputs, and made again only when they change.
pub struct Bake<Inputs, H>(Option<(Inputs, Persistent<H>)>);

impl<Inputs, H> Default for Bake<Inputs, H> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Inputs: PartialEq, H: Handle> Bake<Inputs, H> {
    /// `make` is a plain function and no closure, so it can depend on nothing but its inputs.
    pub fn get(
        &mut self,
        graph: &mut Graph,
        inputs: Inputs,
        make: fn(&mut Graph, &Inputs) -> H,
    ) -> H {
        let kept = self.0.as_ref().filter(|(baked_from, _)| *baked_from == inputs);
        let handle = kept.and_then(|(_, result)| graph.try_resume(result)).unwrap_or_else(|| {
            self.0.take_if(|_| !graph.is_dry);
            let section = std::mem::replace(&mut graph.section, BAKES);
            let handle = make(graph, &inputs);
            graph.section = section;
            let result = graph.persist(&handle);
            if !graph.is_dry {
                self.0 = Some((inputs, result));
            }
            handle
        });
        graph.resources[handle.index()].is_baked = true;
        handle
    }

    /// With no inputs there is no result, and the last one is freed.
    pub fn get_if(
        &mut self,
        graph: &mut Graph,
        inputs: Option<Inputs>,
        make: fn(&mut Graph, &Inputs) -> H,
    ) -> Option<H> {
        self.0.take_if(|_| inputs.is_none() && !graph.is_dry);
        Some(self.get(graph, inputs?, make))
    }
}

impl Graph<'_> {
    /// A buffer of zeros.
    pub fn persistent_buffer(&mut self, name: &'static str, bytes: usize) -> Persistent<Buffer> {
        self.zeros(name, Shape::Buffer { bytes: bytes as u64 }, Use::empty())
    }

    /// A texture of zeros, which can be used in every way that its format allows.
    pub fn persistent_texture(
        &mut self,
        name: &'static str,
        shape: TextureShape,
    ) -> Persistent<Texture> {
        let mut uses = Use::TEXTURE_BINDING | Use::STORAGE_BINDING | Use::COPY_SRC | Use::COPY_DST;
        uses.set(Use::RENDER_ATTACHMENT, shape.dimension == wgpu::TextureDimension::D2);
        let allowed = shape.format.guaranteed_format_features(self.runtime.gpu.device.features());
        self.zeros(name, Shape::Texture(shape), uses & allowed.allowed_usages)
    }

    /// Keeps what this frame leaves in a resource. Later frames can use it only as this one does,
    /// and read it.
    pub fn persist<H: Handle>(&mut self, resource: &H) -> Persistent<H> {
        let index = resource.index();
        self.keep(resource);
        let known = self.persisted.iter().find(|(known, _)| *known == index);
        let slot = known.map(|(_, slot)| slot.clone()).unwrap_or_else(|| {
            let slot = Slot::default();
            self.persisted.push((index, slot.clone()));
            slot
        });
        let resource = &self.resources[index];
        Persistent { name: resource.name, shape: resource.shape, slot, handle: PhantomData }
    }

    /// This frame's handle, with the contents that the last left. Every pass that writes it runs.
    pub fn resume<H: Handle>(&mut self, resource: &Persistent<H>) -> H {
        self.try_resume(resource).unwrap_or_else(|| {
            self.fail(Error::from(format!("the frame that made `{}` never ran", resource.name)));
            self.declare(resource.name, resource.shape, None)
        })
    }

    /// Has the first pass that draws into one layer of a resumed texture clear it.
    pub fn redraw_layer(&mut self, texture: &mut Texture, layer: u32) {
        self.resources[texture.index].redrawn_layers |= 1 << layer;
    }

    /// Gives up a texture that this frame has not resumed, for whatever replaces it to take its memory.
    pub fn recycle(&mut self, texture: Persistent<Texture>) {
        if let Some(memory) = Arc::into_inner(texture.slot).and_then(OnceLock::into_inner) {
            let runtime = &mut *self.runtime;
            runtime.persistent.retain(|held| held.as_ptr() != Arc::as_ptr(&memory));
            runtime.scratch[usize::from(self.is_aside)].pool.push((memory, 0));
        }
    }

    fn try_resume<H: Handle>(&mut self, resource: &Persistent<H>) -> Option<H> {
        let Persistent { name, shape, slot, .. } = resource;
        if let Some(&(index, _)) = self.persisted.iter().find(|(_, it)| Arc::ptr_eq(it, slot)) {
            return Some(H::new(index, *shape));
        }
        let handle: H = self.adopt(name, slot.get()?.clone());
        self.keep(&handle);
        self.resources[handle.index()].resumed = true;
        self.persisted.push((handle.index(), slot.clone()));
        Some(handle)
    }

    fn zeros<H>(&mut self, name: &'static str, shape: Shape, usage: Use) -> Persistent<H> {
        let memory = Memory::allocate(&self.runtime.gpu.device, name, shape, usage);
        self.runtime.persistent.push(Arc::downgrade(&memory));
        Persistent { name, shape, slot: Arc::new(memory.into()), handle: PhantomData }
    }

    /// After the frame has run, moves the memory of what it made from the pool to its holders.
    pub(super) fn hand_over_persisted(&mut self) {
        let runtime = &mut *self.runtime;
        runtime.persistent.retain(|memory| memory.strong_count() > 0);
        for (index, slot) in self.persisted.iter().filter(|(_, slot)| slot.get().is_none()) {
            let Some(memory) = &self.resources[*index].memory else { continue };
            runtime.scratch[usize::from(self.is_aside)]
                .pool
                .retain(|(pooled, _)| pooled.id != memory.id);
            runtime.persistent.push(Arc::downgrade(memory));
            _ = slot.set(memory.clone());
        }
    }
}
