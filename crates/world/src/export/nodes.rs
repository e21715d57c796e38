//! Props, the camera and the sun, as nodes of a GLB.

use std::io;

use glam::{Affine3A, Mat3, Quat, Vec3};
use serde_json::{Value, json};

use super::Scenery;
use super::glb::{Glb, has_holes};
use crate::import::{Model, ModelVertex};
use crate::math::linear_from_srgb;
use crate::world::World;

/// What glTF takes a watt of light to be. With it, Blender gives the sun the strength that it has here.
const LUMENS_PER_WATT: f32 = 683.0;

impl Glb {
    /// Props of one model share its mesh.
    pub(super) fn add_props(&mut self, world: &World, scenery: &Scenery) -> io::Result<()> {
        let mut meshes = vec![None; world.models.len()];
        for ((prop, keys), pose) in
            world.props.iter().zip(&world.scene.keys.prop).zip(&scenery.poses)
        {
            let file = keys.model.rsplit(['/', '\\', ':']).next().unwrap_or_default();
            if meshes[prop.model].is_none() {
                meshes[prop.model] = Some(self.add_model(file, &world.models[prop.model])?);
            }
            let turned = Affine3A::from_rotation_y(-pose.bearing) * prop.local_from_model;
            let (scale, rotation, _) = turned.to_scale_rotation_translation();
            self.add(
                "nodes",
                json!({
                    "name": keys.name.as_deref().unwrap_or(file),
                    "mesh": meshes[prop.model],
                    "translation": pose.position.to_array(),
                    "rotation": rotation.normalize().to_array(),
                    "scale": scale.to_array(),
                }),
            );
        }
        Ok(())
    }

    fn add_model(&mut self, name: &str, model: &Model) -> io::Result<usize> {
        let attributes = self.add_vertices(model.vertices.iter().map(
            |&ModelVertex { position: [x, y, z], normal, uv: [u, v] }| {
                let n = Vec3::from(normal).normalize_or(Vec3::Y);
                [x, y, z, n.x, n.y, n.z, u, 1.0 - v]
            },
        ));
        let textures = model.images.iter().map(|picture| self.add_picture(picture, true));
        let textures = textures.collect::<io::Result<Vec<_>>>()?;
        let parts = model.parts.iter().filter(|part| !part.indices.is_empty());
        let primitives = Value::from_iter(parts.map(|part| {
            let mut material = json!({
                "doubleSided": true,
                "emissiveFactor": (part.emission / part.emission.max_element().max(1.0)).saturate().to_array(),
                "pbrMetallicRoughness": {
                    "baseColorFactor": part.color.saturate().map(linear_from_srgb).saturate().extend(1.0).to_array(),
                    "metallicFactor": 0,
                    "roughnessFactor": part.roughness.clamp(0.0, 1.0),
                },
            });
            if let Some(map) = part.color_map {
                material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": textures[map]});
                material["alphaMode"] = json!(if has_holes(&model.images[map]) { "MASK" } else { "OPAQUE" });
            }
            if let Some(map) = part.normal_map {
                material["normalTexture"] = json!({"index": textures[map]});
            }
            let indices = self.add_indices(&model.indices[part.indices.start as usize..part.indices.end as usize]);
            json!({"attributes": attributes, "indices": indices, "material": self.add("materials", material)})
        }));
        Ok(self.add("meshes", json!({"name": name, "primitives": primitives})))
    }

    /// It sees as far as `reach` from the origin.
    pub(super) fn add_camera(&mut self, Scenery { camera, aspect, .. }: &Scenery, reach: f32) {
        let far = 2.0 * (camera.position.length() as f32 + reach);
        let lens = json!({"yfov": camera.fov.to_radians(), "aspectRatio": aspect, "znear": (far * 1e-5).min(0.5), "zfar": far});
        let index = self
            .add("cameras", json!({"name": "camera", "type": "perspective", "perspective": lens}));
        let rotation =
            Quat::from_mat3(&Mat3::from_cols(camera.right(), camera.up(), -camera.forward()));
        self.add(
            "nodes",
            json!({
                "name": "camera",
                "camera": index,
                "translation": camera.position.to_array(),
                "rotation": rotation.normalize().to_array(),
            }),
        );
    }

    pub(super) fn add_sun(&mut self, Scenery { toward_sun, sunlight, .. }: &Scenery) {
        const EXTENSION: &str = "KHR_lights_punctual";
        let strength = sunlight.max_element().max(1e-6);
        let light = json!({
            "name": "sun",
            "type": "directional",
            "color": (sunlight / strength).saturate().to_array(),
            "intensity": strength * LUMENS_PER_WATT,
        });
        self.add("extensionsUsed", json!(EXTENSION));
        self.json.insert("extensions".into(), json!({EXTENSION: {"lights": [light]}}));
        let rotation = Quat::from_rotation_arc(Vec3::Z, *toward_sun).normalize().to_array();
        self.add(
            "nodes",
            json!({"name": "sun", "rotation": rotation, "extensions": {EXTENSION: {"light": 0}}}),
        );
    }
}
