//! glTF 2.0, as text or binary: the meshes of its scene, placed by their nodes, in their rest pose.

mod file;
mod materials;
mod primitive;

use glam::{DMat4, Mat4, Quat, Vec3};
use gltf::json::{Index, Node};

use super::check_triangles;
use crate::diagnostic::Result;
use crate::import::Model;
use crate::import::source::Source;
use file::File;
use materials::Materials;

pub(super) fn read(source: &Source, model: &mut Model, notices: &mut Vec<String>) -> Result<()> {
    let bytes = super::whole_file(source)?;
    let file = File::open(source, &bytes, &mut model.sources)?;
    let transforms = place_nodes(&file)?;
    let mut placed = Vec::new();
    let mut triangles = 0_u64;
    for (node, &transform) in file.root.nodes.iter().zip(&transforms) {
        let (Some(mesh), Some(transform)) = (node.mesh, transform) else { continue };
        let transform = rest_pose(&file, node, &transforms)?.unwrap_or(transform);
        for primitive in &file.get(mesh)?.primitives {
            triangles = triangles.saturating_add(primitive::triangle_count(&file, primitive)?);
            check_triangles(source, triangles)?;
            placed.push((primitive, transform));
        }
    }
    let mut materials = Materials::new(&file);
    for (primitive, transform) in placed {
        let material = materials.get(primitive.material, notices)?;
        primitive::add(&file, primitive, transform, &material, model)?;
    }
    model.images = materials.images;
    Ok(())
}

/// From each node's coordinates to the model's; none for a node outside the scene.
fn place_nodes(file: &File) -> Result<Vec<Option<DMat4>>> {
    let root = &file.root;
    let roots = match root.scene.or(root.scenes.first().map(|_| Index::new(0))) {
        Some(scene) => file.get(scene)?.nodes.clone(),
        None => {
            let mut orphans =
                Vec::from_iter((0..root.nodes.len() as u32).map(Index::new).map(Some));
            for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
                orphans.get_mut(child.value()).map(Option::take);
            }
            orphans.into_iter().flatten().collect()
        }
    };
    let mut transforms = vec![None; root.nodes.len()];
    let mut waiting = Vec::from_iter(roots.into_iter().map(|node| (node, DMat4::IDENTITY)));
    while let Some((index, parent)) = waiting.pop() {
        let node = file.get(index)?;
        let transform = parent * local_transform(node).as_dmat4();
        if transforms[index.value()].replace(transform).is_some() {
            return Err(file.source.damaged(format!("node {index} has two parents")));
        }
        waiting.extend(node.children.iter().flatten().map(|&child| (child, transform)));
    }
    Ok(transforms)
}

fn local_transform(node: &Node) -> Mat4 {
    node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        let turn = node.rotation.and_then(|turn| glam::Vec4::from(turn.0).try_normalize());
        Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            turn.map_or(Quat::IDENTITY, Quat::from_vec4),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        )
    })
}

/// A skinned mesh is placed by its joints, not by its node, and at rest they all agree.
fn rest_pose(file: &File, node: &Node, transforms: &[Option<DMat4>]) -> Result<Option<DMat4>> {
    let Some(skin) = node.skin else { return Ok(None) };
    let skin = file.get(skin)?;
    let unbind = match skin.inverse_bind_matrices {
        Some(matrices) => DMat4::from_cols_array(&file.accessor(matrices)?.get(0, [0.0; 16])?),
        None => DMat4::IDENTITY,
    };
    let joint = skin.joints.first().and_then(|joint| *transforms.get(joint.value())?);
    Ok(joint.map(|joint| joint * unbind))
}
