//! Props, the camera and the sun, as nodes of a GLB.

use std::io;

use glam::{Affine3A, Mat3, Quat, Vec3};
use gltf::json::camera::{self, Perspective};
use gltf::json::extensions::material::{
    EmissiveStrength, EmissiveStrengthFactor, Transmission, TransmissionFactor,
};
use gltf::json::extensions::scene::khr_lights_punctual::{self as lights, Light};
use gltf::json::material::{AlphaMode, EmissiveFactor, NormalTexture};
use gltf::json::scene::UnitQuaternion;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Camera, Image, Index, Material, Mesh, Node, extensions};

use super::Scenery;
use super::glb::{Glb, dielectric};
use crate::import::{Model, ModelPart, ModelVertex, Transparency};
use crate::math::linear_from_srgb;
use crate::world::World;

/// What glTF takes a watt of light to be. With it, Blender gives the sun the strength that it has here.
const LUMENS_PER_WATT: f32 = 683.0;

fn node(name: &str, translation: Vec3, rotation: Quat) -> Node {
    Node {
        name: Some(name.to_owned()),
        translation: Some(translation.into()),
        rotation: Some(UnitQuaternion(rotation.normalize().into())),
        ..Default::default()
    }
}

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
            let node =
                node(keys.name.as_deref().unwrap_or(file), pose.position.as_vec3(), rotation);
            self.root.push(Node { mesh: meshes[prop.model], scale: Some(scale.into()), ..node });
        }
        Ok(())
    }

    fn add_model(&mut self, name: &str, model: &Model) -> io::Result<Index<Mesh>> {
        let attributes = self.add_vertices(model.vertices.iter().map(
            |&ModelVertex { position: [x, y, z], normal, uv: [u, v] }| {
                let n = Vec3::from(normal).normalize_or(Vec3::Y);
                [x, y, z, n.x, n.y, n.z, u, 1.0 - v]
            },
        ));
        let images = model.images.iter().map(|picture| self.add_image(picture));
        let images = images.collect::<io::Result<Vec<_>>>()?;
        let has_holes =
            Vec::from_iter(model.images.iter().map(|it| it.pixels().any(|it| it[3] < 128)));
        let primitives = Vec::from_iter(model.parts.iter().map(|part| {
            let is_cut_out = part.color_map.is_some_and(|map| has_holes[map]);
            let material = self.material(part, is_cut_out, &images);
            self.add_primitive(attributes.clone(), model.indices_of(part), material)
        }));
        Ok(self.add_mesh(name, primitives))
    }

    fn material(
        &mut self,
        part: &ModelPart,
        is_cut_out: bool,
        images: &[Index<Image>],
    ) -> Material {
        let Transparency { alpha, transmission } =
            part.transparency.unwrap_or(Transparency::OPAQUE);
        let [color_map, normal_map] = [part.color_map, part.normal_map]
            .map(|map| Some(self.add_texture(images[map?], part.wrap)));
        let color = part.color.saturate().map(linear_from_srgb).saturate().extend(alpha);
        let strength = part.emission.max_element().max(1.0);
        let mut more = extensions::material::Material::default();
        if strength > 1.0 {
            self.declare_extension("KHR_materials_emissive_strength");
            let emissive_strength = EmissiveStrengthFactor(strength);
            more.emissive_strength = Some(EmissiveStrength { emissive_strength });
        }
        if transmission > 0.0 {
            self.declare_extension("KHR_materials_transmission");
            let transmission_factor = TransmissionFactor(transmission);
            more.transmission = Some(Transmission { transmission_factor, ..Default::default() });
        }
        // Transmission is no matter of coverage, and needs no blending.
        let is_blended = part.transparency.is_some() && (alpha < 1.0 || transmission == 0.0);
        Material {
            double_sided: true,
            alpha_mode: Valid(match (is_blended, is_cut_out) {
                (true, _) => AlphaMode::Blend,
                (false, true) => AlphaMode::Mask,
                (false, false) => AlphaMode::Opaque,
            }),
            emissive_factor: EmissiveFactor((part.emission / strength).saturate().into()),
            normal_texture: normal_map.map(|index| NormalTexture {
                index,
                scale: 1.0,
                tex_coord: 0,
                extensions: None,
                extras: Default::default(),
            }),
            extensions: (strength > 1.0 || transmission > 0.0).then_some(more),
            ..dielectric(color.into(), part.roughness.clamp(0.0, 1.0), color_map)
        }
    }

    /// It sees as far as `reach` from the origin.
    pub(super) fn add_camera(&mut self, Scenery { camera, aspect, .. }: &Scenery, reach: f32) {
        let far = 2.0 * (camera.position.length() as f32 + reach);
        let lens = Perspective {
            yfov: camera.fov.to_radians(),
            aspect_ratio: Some(*aspect),
            znear: (far * 1e-5).min(0.5),
            zfar: Some(far),
            extensions: None,
            extras: Default::default(),
        };
        let index = self.root.push(Camera {
            name: Some("camera".to_owned()),
            type_: Valid(camera::Type::Perspective),
            perspective: Some(lens),
            orthographic: None,
            extensions: None,
            extras: Default::default(),
        });
        let rotation =
            Quat::from_mat3(&Mat3::from_cols(camera.right(), camera.up(), -camera.forward()));
        let node = node("camera", camera.position.as_vec3(), rotation);
        self.root.push(Node { camera: Some(index), ..node });
    }

    pub(super) fn add_sun(&mut self, Scenery { toward_sun, sunlight, .. }: &Scenery) {
        let strength = sunlight.max_element().max(1e-6);
        self.declare_extension("KHR_lights_punctual");
        let light = self.root.push(Light {
            name: Some("sun".to_owned()),
            type_: Valid(lights::Type::Directional),
            color: (sunlight / strength).saturate().into(),
            intensity: strength * LUMENS_PER_WATT,
            range: None,
            spot: None,
            extensions: None,
            extras: Default::default(),
        });
        let mut node = node("sun", Vec3::ZERO, Quat::from_rotation_arc(Vec3::Z, *toward_sun));
        node.extensions.get_or_insert_default().khr_lights_punctual =
            Some(lights::KhrLightsPunctual { light });
        self.root.push(node);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::{Location, Wrap, model};

    #[test]
    fn glass_wrap_modes_and_strong_emission_read_back_as_they_were() {
        let corner = |position| ModelVertex { position, normal: [0.0, 0.0, 1.0], uv: [0.0; 2] };
        let part = |alpha, transmission| ModelPart {
            indices: 0..3,
            color: Vec3::ONE,
            emission: Vec3::new(4.0, 2.0, 0.0),
            roughness: 0.1,
            color_map: Some(0),
            normal_map: None,
            wrap: [Wrap::Mirror, Wrap::Clamp],
            transparency: Some(Transparency { alpha, transmission }),
        };
        let written = Model {
            vertices: [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(corner).into(),
            indices: vec![0, 1, 2],
            parts: vec![part(0.25, 0.0), part(1.0, 0.5)],
            images: vec![image::RgbaImage::from_pixel(1, 1, [255; 4].into())],
            ..Model::default()
        };
        let mut glb = Glb::default();
        let mesh = Some(glb.add_model("pane", &written).unwrap());
        glb.root.push(Node { mesh, ..Default::default() });
        let mut file = tempfile::NamedTempFile::with_suffix(".glb").unwrap();
        glb.write(&mut file).unwrap();

        let read = model(&Location::disk(file.path()), &mut Vec::new()).unwrap();
        let [found, expected] = [read, written].map(|model| {
            Vec::from_iter(
                model.parts.iter().map(|it| (it.transparency, it.wrap, it.emission.round())),
            )
        });
        assert_eq!(found, expected);
    }
}
