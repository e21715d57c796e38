//! What users call a frame's passes and textures. Each view repeats them, so a name alone means the
//! last, which is the camera's; the others take the name of their section as well.

use std::collections::BTreeSet;

use super::resource::Shape;
use super::{Graph, Texture};

/// Each texture's name and section, in order. Naming them all is left until someone asks.
#[derive(Default)]
pub struct TextureList(Vec<(&'static str, &'static str)>);

impl TextureList {
    pub fn names(&self) -> BTreeSet<String> {
        self.in_order().collect()
    }

    fn in_order(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, section)| distinct(name, section, self.0.iter().copied()))
    }
}

impl Graph<'_> {
    /// Begins a part of the frame, such as a view.
    pub fn section(&mut self, name: &'static str) {
        self.section = name;
    }

    pub fn rename(&mut self, texture: &Texture, name: &'static str) {
        self.resources[texture.index].name = name;
    }

    /// Of the textures declared so far.
    pub fn texture_list(&self) -> TextureList {
        let resources = self.textures().map(|texture| &self.resources[texture.index]);
        TextureList(resources.map(|resource| (resource.name, resource.section)).collect())
    }

    /// The last texture declared with this name.
    pub fn find_texture(&self, name: &str) -> Option<Texture> {
        let list = self.texture_list();
        let named = list.in_order().zip(self.textures()).filter(|(found, _)| found == name);
        named.last().map(|(_, texture)| texture)
    }

    fn textures(&self) -> impl Iterator<Item = Texture> {
        self.resources.iter().enumerate().filter_map(|(index, resource)| match resource.shape {
            Shape::Texture(shape) => Some(Texture { index, shape }),
            Shape::Buffer { .. } => None,
        })
    }
}

/// `all` holds every name with its section, in order.
pub(super) fn distinct<'a>(
    name: &str,
    section: &str,
    mut all: impl DoubleEndedIterator<Item = (&'a str, &'a str)>,
) -> String {
    match all.rfind(|(other, _)| *other == name) {
        Some((_, last)) if last != section => format!("{section} {name}"),
        _ => name.to_owned(),
    }
}
