//! Values for a shader's resources and `override` constants, by their WGSL names.

use super::{Graph, Handle, Texture};
use crate::gpu::uniform::{Member, Uniform};

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    /// A place in the frame's uniform arena.
    Uniform {
        offset: u64,
        size: u64,
        members: &'static [Member],
    },
    /// All of a resource, or one mip.
    Resource {
        index: usize,
        mip: Option<u32>,
        written: bool,
    },
    /// A texture of zeros.
    Blank,
    Constant(u32),
}

/// What an effect offers to other passes. A pass takes, and so depends on, only those that its
/// shader uses. Of two with one name, the later holds.
#[derive(Clone, Debug, Default)]
pub struct Bindings(pub(super) Vec<(&'static str, Value)>);

/// An effect's result, which knows under what names shaders read it.
pub trait Bind {
    fn bind(&self, bindings: &mut Bindings);
}

impl Bind for Bindings {
    fn bind(&self, bindings: &mut Bindings) {
        bindings.0.extend_from_slice(&self.0);
    }
}

impl Bindings {
    pub fn uniform(
        &mut self,
        graph: &mut Graph,
        name: &'static str,
        value: &impl Uniform,
    ) -> &mut Self {
        self.set(name, graph.store_uniform(value))
    }

    pub fn read(&mut self, name: &'static str, resource: &impl Handle) -> &mut Self {
        self.set(name, Value::Resource { index: resource.index(), mip: None, written: false })
    }

    /// Binds the texture or, where there is none, one of zeros.
    pub fn read_or_blank(&mut self, name: &'static str, texture: Option<&Texture>) -> &mut Self {
        match texture {
            Some(texture) => self.read(name, texture),
            None => self.set(name, Value::Blank),
        }
    }

    /// Sets an `override`. Each value is a pipeline of its own, so this is for what a scene has
    /// or lacks; what a hotkey changes belongs in a uniform.
    pub fn constant(&mut self, name: &'static str, value: impl Into<u32>) -> &mut Self {
        self.set(name, Value::Constant(value.into()))
    }

    pub fn with(&mut self, other: &impl Bind) -> &mut Self {
        other.bind(self);
        self
    }

    pub(super) fn set(&mut self, name: &'static str, value: Value) -> &mut Self {
        self.0.push((name, value));
        self
    }

    pub(super) fn find(&self, name: &str) -> Option<(&'static str, Value)> {
        self.0.iter().rev().find(|(given, _)| *given == name).copied()
    }
}
