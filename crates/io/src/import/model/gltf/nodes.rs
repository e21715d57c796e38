//! Where a glTF scene puts its meshes: the node hierarchy, skins at rest, and GPU instancing.

use std::collections::BTreeMap;

use glam::{DMat4, DQuat, DVec4};
use gltf::json::{self, Index, Node};
use serde::Deserialize;

use super::accessor::{Accessor, optional};
use super::file::File;
use crate::diagnostic::Result;

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";

#[derive(Deserialize)]
struct Instancing {
    attributes: BTreeMap<String, Index<json::Accessor>>,
}

/// The copies of a mesh that one node places.
pub(super) struct Placement<'a> {
    /// From the node's coordinates to the model's.
    transform: DMat4,
    /// Each instance's translation, rotation and scale.
    instances: [Option<Accessor<'a>>; 3],
}

impl Placement<'_> {
    pub(super) fn count(&self) -> u64 {
        self.instances.iter().flatten().map(|list| list.count).min().unwrap_or(1)
    }

    /// From each copy's coordinates to the model's.
    pub(super) fn transforms(&self) -> impl Iterator<Item = Result<DMat4>> {
        let [translations, rotations, scales] = &self.instances;
        (0..self.count() as u32).map(move |index| {
            let translation = optional(translations, index, [0.0; 3])?;
            let rotation = optional(rotations, index, [0.0; 4])?;
            Ok(self.transform * composed(translation, rotation, optional(scales, index, [1.0; 3])?))
        })
    }
}

/// By mesh.
pub(super) fn placements<'a>(file: &'a File) -> Result<BTreeMap<u32, Vec<Placement<'a>>>> {
    let transforms = node_transforms(file)?;
    let mut placements = BTreeMap::<_, Vec<_>>::new();
    for (node, &transform) in file.root.nodes.iter().zip(&transforms) {
        let (Some(mesh), Some(transform)) = (node.mesh, transform) else { continue };
        let extensions = node.extensions.as_ref().map(|it| &it.others);
        let instancing = file.extension::<Instancing>(extensions, &[INSTANCING])?;
        let list = |name| {
            let index = instancing.as_ref().and_then(|it| it.attributes.get(name));
            index.map(|&index| Accessor::new(file, index)).transpose()
        };
        placements.entry(mesh.value() as u32).or_default().push(Placement {
            transform: rest_pose(file, node, &transforms)?.unwrap_or(transform),
            instances: [list("TRANSLATION")?, list("ROTATION")?, list("SCALE")?],
        });
    }
    Ok(placements)
}

/// Those of the default scene or, if that is empty, of the first that is not. With no such scene,
/// all that have no parent.
fn root_nodes(file: &File) -> Result<Vec<Index<Node>>> {
    let root = &file.root;
    let default = root.scene.map(|scene| file.get(scene)).transpose()?;
    if let Some(scene) = default.into_iter().chain(&root.scenes).find(|it| !it.nodes.is_empty()) {
        return Ok(scene.nodes.clone());
    }
    let mut orphans = Vec::from_iter((0..root.nodes.len() as u32).map(Index::new).map(Some));
    for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        orphans.get_mut(child.value()).map(Option::take);
    }
    Ok(orphans.into_iter().flatten().collect())
}

/// From each node's coordinates to the model's; none for a node outside the scene.
fn node_transforms(file: &File) -> Result<Vec<Option<DMat4>>> {
    let mut transforms = vec![None; file.root.nodes.len()];
    let mut waiting = Vec::from_iter(root_nodes(file)?.into_iter().map(|it| (it, DMat4::IDENTITY)));
    while let Some((index, parent)) = waiting.pop() {
        let node = file.get(index)?;
        let transform = parent * local_transform(node);
        if transforms[index.value()].replace(transform).is_some() {
            return Err(file.source.damaged(format!("node {index} has two parents")));
        }
        waiting.extend(node.children.iter().flatten().map(|&child| (child, transform)));
    }
    Ok(transforms)
}

fn local_transform(node: &Node) -> DMat4 {
    match node.matrix {
        Some(matrix) => DMat4::from_cols_array(&matrix.map(f64::from)),
        None => composed(
            node.translation.unwrap_or_default().map(f64::from),
            node.rotation.unwrap_or_default().0.map(f64::from),
            node.scale.unwrap_or([1.0; 3]).map(f64::from),
        ),
    }
}

fn composed(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> DMat4 {
    let rotation = DQuat::from_vec4(DVec4::from(rotation).normalize_or(DVec4::W));
    DMat4::from_scale_rotation_translation(scale.into(), rotation, translation.into())
}

/// A skinned mesh is placed by its joints, not by its node, and at rest they all agree.
fn rest_pose(file: &File, node: &Node, transforms: &[Option<DMat4>]) -> Result<Option<DMat4>> {
    let Some(skin) = node.skin else { return Ok(None) };
    let skin = file.get(skin)?;
    let unbind = match skin.inverse_bind_matrices {
        Some(matrices) => {
            DMat4::from_cols_array(&Accessor::new(file, matrices)?.get(0, [0.0; 16])?)
        }
        None => DMat4::IDENTITY,
    };
    let joint = skin.joints.first().and_then(|joint| *transforms.get(joint.value())?);
    Ok(joint.map(|joint| joint * unbind))
}
