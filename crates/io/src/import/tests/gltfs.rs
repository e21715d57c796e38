//! glTF, as text and as binary.

use base64::Engine;
use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use super::{Folder, as_users_save, assert_near, assert_refused, encoded};
use crate::diagnostic::Result;
use crate::import::{Model, Transparency, Wrap, model};

/// A unit square that faces +z, with an image of two texels: the corners, then their normals,
/// texture coordinates, colours and indices, and then the PNG.
fn buffer() -> Vec<u8> {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0_f32]];
    let uvs = [[0, 65535], [65535, 65535], [0, 0], [65535, 0_u16]];
    let colors = [[255, 0, 0, 255], [255, 0, 0, 255], [255, 0, 0, 255], [0, 0, 255, 255_u8]];
    let image = RgbaImage::from_raw(2, 1, vec![0, 0, 0, 20, 255, 255, 255, 90]).unwrap();
    let parts: [&[u8]; 6] = [
        bytemuck::cast_slice(&corners),
        bytemuck::cast_slice(&[[0.0, 0.6, 0.8_f32]; 4]),
        bytemuck::cast_slice(&uvs),
        bytemuck::cast_slice(&colors),
        &[0, 1, 2, 2, 1, 3, 0, 0],
        &encoded(image, ImageFormat::Png),
    ];
    parts.concat()
}

/// The square, with each of `changes` set at its JSON pointer.
fn document(changes: &[(&str, Value)]) -> Value {
    let length = buffer().len();
    let list = |offset, component, shape| {
        json!({"bufferView": 0, "byteOffset": offset, "componentType": component, "type": shape,
               "count": 4, "normalized": component != 5126})
    };
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 4, "material": 0},
        ]}],
        "materials": [{"pbrMetallicRoughness": {
            "baseColorFactor": [0.2140, 1, 0, 1], "roughnessFactor": 0.25, "baseColorTexture": {"index": 0},
        }}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 1, "mimeType": "image/png"}],
        "accessors": [
            list(0, 5126, "VEC3"), list(48, 5126, "VEC3"), list(96, 5123, "VEC2"), list(112, 5121, "VEC4"),
            {"bufferView": 0, "byteOffset": 128, "componentType": 5121, "type": "SCALAR", "count": 6},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 136}, {"buffer": 0, "byteOffset": 136, "byteLength": length - 136},
        ],
        "buffers": [{"byteLength": length}],
    });
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    document
}

pub(super) fn glb(changes: &[(&str, Value)]) -> Vec<u8> {
    let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let body =
        [chunk(b"JSON", document(changes).to_string().into()), chunk(b"BIN\0", buffer())].concat();
    [&b"glTF\x02\0\0\0"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

fn read(changes: &[(&str, Value)]) -> Result<Model> {
    model(&Folder::new().put("a.GLB", glb(changes)), &mut Vec::new())
}

/// Each triangle's normal by its winding, as long as its area.
fn areas(model: &Model) -> Vec<Vec3> {
    let place = |index: u32| Vec3::from(model.vertices[index as usize].position);
    let triangles =
        model.indices.as_chunks().0.iter().map(|triangle: &[u32; 3]| triangle.map(place));
    triangles.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

#[test]
fn binary_embedded_and_separate_files_read_alike() {
    let folder = Folder::new();
    let beside = [folder.put("a b.bin", buffer()), folder.put("Maps/é.png", &buffer()[136..])];
    let data = format!(
        "data:application/octet-stream;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(buffer())
    );
    let embedded = document(&[("/buffers/0/uri", data.into())]);
    let separate = document(&[
        ("/buffers/0/uri", "a%20b.bin".into()),
        ("/images", json!([{"uri": "maps/%C3%A9.png"}])),
    ]);
    let texts =
        as_users_save(&format!("{separate:#}")).into_iter().chain([embedded.to_string().into()]);
    for (number, file) in texts.chain([glb(&[])]).enumerate() {
        let mut notices = Vec::new();
        let model = model(&folder.put("a.gltf", file), &mut notices).unwrap();
        assert_eq!(notices, [""; 0]);
        assert_eq!(model.sources[1..], beside[..if number < 6 { 2 } else { 0 }]);
        assert_eq!(areas(&model), [Vec3::Z / 2.0; 2]);
        assert!(model.vertices.iter().all(|vertex| vertex.uv == vertex.position[..2]));
        let [part] = &model.parts[..] else { panic!("{:?}", model.parts) };
        assert!(part.color.abs_diff_eq(Vec3::new(0.5, 1.0, 0.0), 1e-3) && part.roughness == 0.25);
        assert_eq!(*model.images[part.color_map.unwrap()], [0, 0, 0, 255, 255, 255, 255, 255]);
    }
}

#[test]
fn nodes_place_turn_and_mirror_their_meshes() {
    let half = 0.5_f32.sqrt();
    let nodes = json!([
        {"translation": [10, 0, 0], "rotation": [0, half, 0, half], "children": [1]},
        {"matrix": [-2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1], "mesh": 0},
        {"mesh": 0, "name": "in no scene"},
    ]);
    let model = read(&[("/nodes", nodes)]).unwrap();
    assert_near(bytemuck::cast_slice::<_, f32>(&model.bounds), &[10.0, 5.0, 0.0, 10.0, 8.0, 2.0]);
    assert!(areas(&model).iter().all(|area| area.abs_diff_eq(Vec3::X * 3.0, 1e-5)));
    let normal = Vec3::new(0.8, 0.2, 0.0).normalize();
    assert!(Vec3::from(model.vertices[0].normal).abs_diff_eq(normal, 1e-5));
}

#[test]
fn strips_fans_and_sparse_lists_are_read() {
    let unindexed = |mode| json!([{"attributes": {"POSITION": 0}, "mode": mode}]);
    let strip = read(&[("/meshes/0/primitives", unindexed(5))]).unwrap();
    assert_eq!(
        (areas(&strip), strip.vertices[0].normal),
        (vec![Vec3::Z / 2.0; 2], [0.0, 0.0, 1.0])
    );
    assert_eq!(areas(&read(&[("/meshes/0/primitives", unindexed(6))]).unwrap())[1].z, -0.5);
    assert_refused(read(&[("/meshes/0/primitives", unindexed(1))]), "no faces");

    let sparse = json!({"count": 1, "values": {"bufferView": 0, "byteOffset": 48},
                        "indices": {"bufferView": 0, "byteOffset": 133, "componentType": 5121}});
    assert_eq!(
        read(&[("/accessors/0/sparse", sparse)]).unwrap().vertices[3].position,
        [0.0, 0.6, 0.8]
    );
}

#[test]
fn masks_glow_vertex_colours_and_moved_textures_are_kept() {
    let masked = read(&[
        ("/materials/0/alphaMode", "MASK".into()),
        ("/materials/0/alphaCutoff", 0.2.into()),
    ]);
    let image = &masked.unwrap().images[0];
    assert!(image[(0, 0)][3] < 128 && image[(1, 0)][3] >= 128);

    let glowing = json!([{"emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 0},
                          "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}]);
    let colored = ("/meshes/0/primitives/0/attributes/COLOR_0", 3.into());
    let parts = read(&[("/materials", glowing), colored]).unwrap().parts;
    let [mixed, red] = &parts[..] else { panic!("{parts:?}") };
    assert!(red.color.abs_diff_eq(Vec3::X, 1e-5) && red.emission == Vec3::ZERO);
    assert!(mixed.color.abs_diff_eq(Vec3::new(0.836, 0.0, 0.612), 0.01));
    assert!(mixed.emission.abs_diff_eq(Vec3::new(4.0, 2.0, 0.0), 1e-5));

    let moved = json!({"KHR_texture_transform": {"offset": [0, 1], "scale": [2, 2], "rotation": std::f64::consts::FRAC_PI_2}});
    let model = read(&[("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", moved)]);
    assert_near(&model.unwrap().vertices[1].uv, &[2.0, 2.0]);
}

/// y = xz over the unit square in 32 triangles, with normals, UVs and an orange vertex colour. They
/// were packed by glTF Transform with Draco, and by gltfpack.
pub(super) const PACKED_SADDLES: [&[u8]; 3] = [
    include_bytes!("data/saddle-draco.glb"),
    include_bytes!("data/saddle-ext-meshopt.glb"),
    include_bytes!("data/saddle-khr-meshopt.glb"),
];

#[test]
fn draco_and_meshopt_give_the_mesh_that_was_packed() {
    for file in PACKED_SADDLES {
        let model = model(&Folder::new().put("a.glb", file), &mut Vec::new()).unwrap();
        let areas = areas(&model);
        assert!(areas.len() == 32 && areas.iter().all(|area| (area.y * 32.0 - 1.0).abs() < 0.01));
        for vertex in &model.vertices {
            let [x, y, z] = vertex.position;
            assert!((y - x * z).abs() < 1e-3, "{vertex:?}");
            assert!(Vec3::new(-z, 1.0, -x).normalize().abs_diff_eq(vertex.normal.into(), 0.02));
            assert!(glam::vec2(x, z).abs_diff_eq(vertex.uv.into(), 2e-3), "{vertex:?}");
        }
        let [part] = &model.parts[..] else { panic!("{:?}", model.parts) };
        assert!(part.color.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 0.06), "{}", part.color);
    }
}

#[test]
fn each_instance_is_placed_within_its_node() {
    let instanced = |attributes| {
        let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
        ("/nodes", json!([{"mesh": 0, "scale": [2, 2, 2], "extensions": extensions}]))
    };
    // The square's own corners serve as translations.
    let model = read(&[instanced(json!({"TRANSLATION": 0}))]).unwrap();
    assert_eq!(areas(&model), [Vec3::Z * 2.0; 8]);
    assert_eq!(model.bounds, [Vec3::ZERO, Vec3::new(4.0, 4.0, 0.0)]);
    let many = ("/accessors/3/count", json!(u64::MAX));
    assert_refused(read(&[instanced(json!({"SCALE": 3})), many]), "12 million");
}

#[test]
fn empty_scenes_and_channels_with_no_node_are_valid() {
    let channel = json!({"sampler": 0, "target": {"path": "pointer"}});
    let animations = json!([{"channels": [channel], "samplers": [{"input": 4, "output": 0}]}]);
    for scenes in [json!([{"nodes": [0]}, {"name": "Empty"}]), json!([{}, {"nodes": [0]}])] {
        let model = read(&[("/scenes", scenes), ("/animations", animations.clone())]);
        assert_eq!(model.unwrap().indices.len(), 6);
    }
}

#[test]
fn a_webp_texture_and_its_wrap_modes_are_read() {
    let folder = Folder::new();
    folder.put(
        "a.webp",
        encoded(RgbaImage::from_pixel(1, 1, [9, 8, 7, 255].into()), ImageFormat::WebP),
    );
    let file = glb(&[
        ("/textures", json!([{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}])),
        ("/samplers", json!([{"wrapS": 33071, "wrapT": 33648}])),
        ("/images", json!([{"uri": "a.webp"}])),
    ]);
    let Model { images, parts, .. } = model(&folder.put("a.glb", file), &mut Vec::new()).unwrap();
    assert_eq!(*images[parts[0].color_map.unwrap()], [9, 8, 7, 255]);
    assert_eq!(parts[0].wrap, [Wrap::Clamp, Wrap::Mirror]);
}

#[test]
fn alpha_and_transmission_make_a_part_transparent_or_invisible() {
    let transparency = |mode: &str, alpha: f32, extensions| {
        let surface = json!({"baseColorFactor": [1, 1, 1, alpha], "metallicFactor": 0});
        let material =
            json!({"alphaMode": mode, "pbrMetallicRoughness": surface, "extensions": extensions});
        read(&[("/materials", json!([material]))]).map(|model| model.parts[0].transparency)
    };
    let of = |alpha, transmission| Some(Transparency { alpha, transmission });
    let glass = json!({"KHR_materials_transmission": {"transmissionFactor": 0.9}});
    assert_eq!(transparency("OPAQUE", 0.2, glass).unwrap(), of(1.0, 0.9));
    assert_eq!(transparency("BLEND", 0.2, json!({})).unwrap(), of(0.2, 0.0));
    for (mode, alpha) in [("OPAQUE", 0.0), ("BLEND", 1.0), ("MASK", 0.6)] {
        assert_eq!(transparency(mode, alpha, json!({})).unwrap(), None, "{mode}");
    }
    assert_refused(transparency("BLEND", 0.0, json!({})), "no faces");
    assert_refused(transparency("MASK", 0.4, json!({})), "no faces");
}

#[test]
fn a_blended_texture_is_glass_where_it_is_soft_and_a_cut_out_where_it_is_not() {
    for (alphas, is_glass) in [([20, 90], true), ([0, 255], false)] {
        let folder = Folder::new();
        let image = RgbaImage::from_fn(2, 1, |x, _| [9, 9, 9, alphas[x as usize]].into());
        folder.put("a.png", encoded(image, ImageFormat::Png));
        let file = glb(&[
            ("/materials/0/alphaMode", "BLEND".into()),
            ("/images", json!([{"uri": "a.png"}])),
        ]);
        let model = model(&folder.put("a.glb", file), &mut Vec::new()).unwrap();
        assert!(model.parts.iter().all(|part| part.transparency.is_some() == is_glass));
        assert_eq!([0, 1].map(|x| model.images[0][(x, 0)][3]), alphas);
    }
}

#[test]
fn a_faulty_file_names_the_cause() {
    for (pointer, value, words) in [
        ("/extensionsRequired", json!(["KHR_gaussian_splatting"]), "KHR_gaussian_splatting"),
        ("/nodes/0/children", json!([0]), "two parents"),
        ("/nodes/0/mesh", json!(7), "no mesh 7"),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "a vertex is at"),
        ("/accessors/0/count", json!(3), "element 3"),
        ("/accessors/4/count", json!(36_000_003), "12 million"),
        ("/bufferViews/0/byteLength", json!(9999), "outside its buffer"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
    ] {
        assert_refused(read(&[(pointer, value)]), words);
    }
    let (folder, mut notices) = (Folder::new(), Vec::new());
    let file = folder.put("a.glb", glb(&[("/images", json!([{"uri": "gone.png"}]))]));
    assert_eq!(model(&file, &mut notices).unwrap().sources.len(), 2);
    assert!(notices[0].contains("gone.png"), "{notices:?}");
}
