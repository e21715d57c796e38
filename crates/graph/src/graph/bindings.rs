//! Values for a shader's resources and `override` constants, by their WGSL names.

use super::{Graph, Handle, Texture};
use crate::Result;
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

impl Value {
    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Uniform { offset: a, .. }, Self::Uniform { offset: b, .. }) => a == b,
            (
                Self::Resource { index, mip, written },
                Self::Resource { index: other_index, mip: other_mip, written: other_written },
            ) => (index, mip, written) == (other_index, other_mip, other_written),
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (a, b) => matches!((a, b), (Self::Blank, Self::Blank)),
        }
    }
}

/// What an effect offers to other passes. A pass takes, and so depends on, only those that its
/// shader uses. It is an error if that has two different values.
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

    /// Takes a name away, so that it can be given another value.
    pub fn without(&mut self, name: &str) -> &mut Self {
        self.0.retain(|(given, _)| *given != name);
        self
    }

    pub(super) fn set(&mut self, name: &'static str, value: Value) -> &mut Self {
        self.0.push((name, value));
        self
    }

    /// The one value that `name` has, which `program` uses.
    pub(super) fn find(&self, program: &str, name: &str) -> Result<(&'static str, Value)> {
        let mut named = self.0.iter().filter(|(given, _)| *given == name);
        let fault = match named.next() {
            Some(&first) if named.all(|other| other.1.is(first.1)) => return Ok(first),
            Some(_) => "binds to two different values",
            None => "does not bind",
        };
        Err(format!("{program} uses `{name}`, which its pass {fault}").into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_be_bound_twice_but_only_to_one_value() {
        let texture = |index| Value::Resource { index, mip: None, written: false };
        let uniform = |offset| Value::Uniform { offset, size: 16, members: &[] };
        let values =
            [texture(0), texture(1), uniform(0), uniform(256), Value::Blank, Value::Constant(0)];
        for (a, first) in values.into_iter().enumerate() {
            for (b, second) in values.into_iter().enumerate() {
                let mut bindings = Bindings::default();
                bindings.set("map", first).constant("OTHER", 1_u32).set("map", second);
                let error = bindings.find("shader", "map").err().map(|it| it.to_string());
                let expected = "shader uses `map`, which its pass binds to two different values";
                assert_eq!(error.as_deref(), (a != b).then_some(expected));
                assert!(bindings.find("shader", "OTHER").is_ok());
            }
        }
    }
}
