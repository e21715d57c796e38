//! OBJ and MTL as exporters write them, and the built-in models.

use glam::Vec3;
use image::{GrayImage, ImageFormat, RgbImage};

use super::{Folder, as_users_save, assert_refused, encoded};
use crate::import::Location;
use crate::import::{Model, ModelVertex, Wrap, model};

pub(super) const OBJ: &str = "# Café\nmtllib model.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
    v 0.5 0.2 0\nvt 0.25 0.75\nvn 0 0 2\nusemtl chêne\nf 1/1/1 2/1/1 3/1/1\n\
    usemtl lamp\nf -5 -1 -4 -3 -2\n";
pub(super) const MTL: &str = "newmtl chêne\nKd 0.1 0.2 0.3\nNs 30\nnewmtl lamp\nKd 0.5\nKe 2 1 0\n\
    map_Kd -s 2 2 -clamp on wood.png\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1 1\nusemtl a\nf 1/1 2/1 3/1\n";

fn plain_png(color: [u8; 3]) -> Vec<u8> {
    encoded(RgbImage::from_pixel(2, 2, color.into()), ImageFormat::Png)
}

fn corners(model: &Model) -> Vec<ModelVertex> {
    model.indices.iter().map(|&index| model.vertices[index as usize]).collect()
}

/// Each triangle's normal, as long as its area.
fn areas(model: &Model) -> Vec<Vec3> {
    let positions: Vec<Vec3> = corners(model).iter().map(|corner| corner.position.into()).collect();
    positions.as_chunks().0.iter().map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

#[test]
fn a_model_reads_alike_however_it_is_saved() {
    let mut folder = Folder::new();
    folder.put("wood.png", plain_png([9, 8, 7]));
    for (obj, mtl) in as_users_save(OBJ).into_iter().zip(as_users_save(MTL)) {
        folder.put("model.mtl", mtl);
        let model = folder.model(obj).unwrap();
        assert_eq!(folder.notices, [""; 0]);
        assert_eq!(model.bounds, [Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0)]);
        let [oak, lamp] = &model.parts[..] else { panic!("{:?}", model.parts) };
        assert_eq!(
            (&oak.indices, oak.color, oak.roughness),
            (&(0..3), Vec3::new(0.1, 0.2, 0.3), 0.5)
        );
        assert_eq!((&lamp.indices, lamp.color, lamp.emission.x), (&(3..12), Vec3::splat(0.5), 2.0));
        assert_eq!(model.images[lamp.color_map.unwrap()][(0, 0)].0, [9, 8, 7, 255]);
        assert_eq!((oak.wrap, lamp.wrap), ([Wrap::Repeat; 2], [Wrap::Clamp; 2]));
    }
}

#[test]
fn comments_may_be_in_any_encoding() {
    let model = Folder::new().model([b"# caf\xe9 \x93\xfa\n", TRIANGLE.as_bytes()].concat());
    assert_eq!(model.unwrap().indices.len(), 3);
}

#[test]
fn corners_without_normals_or_uvs_do_not_disturb_the_rest() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nvn 1 0 0\nf 1 2 3\nf 1//1 2/1 \\\n3/1/1\n";
    let corners = corners(&Folder::new().model(obj).unwrap());
    let (made, given, none, uv) = ([0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0; 2], [0.5, 0.25]);
    let found: Vec<_> = corners.iter().map(|corner| (corner.normal, corner.uv)).collect();
    assert_eq!(found[2..], [(made, none), (given, none), (made, uv), (given, uv)]);
}

#[test]
fn a_concave_polygon_is_filled_from_any_corner_and_either_side() {
    let mut ring = ["0 0", "3 0", "3 2", "2 2", "2 1", "1 1", "1 2", "0 2"];
    for turn in 0..16 {
        let facing = if turn % 2 == 0 { -1.0 } else { 1.0 };
        ring.reverse();
        ring.rotate_left(if turn % 2 == 0 { 0 } else { 1 });
        let vertices: String = ring.iter().map(|corner| format!("v 7 {corner}\n")).collect();
        let areas = areas(&Folder::new().model(vertices + "f 1 2 3 4 5 6 7 8").unwrap());
        assert!(areas.iter().all(|area| area.x * facing > 0.0), "{areas:?}");
        assert_eq!(areas.iter().sum::<Vec3>().x, 5.0 * facing);
    }
}

#[test]
fn a_huge_concave_face_is_filled_up_to_the_limit() {
    const TEETH: usize = 7000;
    let tooth = |y| format!("v 1 {y} 0\nv 900 {y} 0\nv 900 {y}.5 0\nv 1 {y}.5 0\n");
    let comb = (0..TEETH).map(tooth).collect::<String>() + &format!("v 0 {TEETH} 0\nv 0 0 0\n");
    let face: String = (1..=4 * TEETH + 2).map(|corner| format!(" {corner}")).collect();
    let areas = areas(&Folder::new().model(format!("{comb}f{face}")).unwrap());
    let total: f64 = areas.iter().map(|area| f64::from(area.z.abs())).sum();
    assert!((total - (TEETH as f64 * 450.5 - 0.25)).abs() < 0.1, "{total}");
    assert_refused(Folder::new().model(format!("{comb}f{face}{face}")), "limit of 30,000");
}

#[test]
fn dissolve_makes_a_part_transparent_or_leaves_it_out() {
    let mut folder = Folder::new();
    let mut alphas = |first: &str, second: &str| {
        folder.put("model.mtl", format!("newmtl a\n{first}\nnewmtl b\n{second}"));
        let parts = folder.model(format!("{TRIANGLE}usemtl b\nf 3 2 1")).unwrap().parts;
        Vec::from_iter(parts.iter().map(|part| part.transparency.map(|it| it.alpha)))
    };
    assert_eq!(alphas("d 0.25", "Tr 0.25"), [Some(0.25), Some(0.75)]);
    assert_eq!(alphas("d 1\nTr 1", "d 0"), [None]);
    assert_eq!(alphas("Tr 1", "Tr 1"), [None, None]);
}

#[test]
fn vertices_may_follow_their_faces_and_hold_more_than_is_used() {
    let obj = "g a\nf 1/1/1 2/2/1 3/0/1 # a face\ng b\nv 0 0 0 1 0 0\nv 1 0 0 0\nv 0 1 0 # y\n\
               vt 0.5\nvt -nan(ind) 1\nvn nan nan nan";
    let corners = corners(&Folder::new().model(obj).unwrap());
    assert_eq!(Vec::from_iter(corners.iter().map(|it| it.uv)), [[0.5, 0.0], [0.0, 1.0], [0.0; 2]]);
    assert_eq!((corners[1].position, corners[1].normal), ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0]));
}

#[test]
fn blenders_colours_are_linear_and_its_exponent_is_a_roughness() {
    let mut folder = Folder::new();
    folder.put("wood.png", plain_png([9, 8, 7]));
    for header in ["# Blender 4.2.1 LTS MTL File: 'None'", "\u{feff}# Blender MTL File: 'a.blend'"]
    {
        let mut part = |more| {
            folder.put("model.mtl", format!("{header}\r\nnewmtl a\nNs 250\nKd 0.214 0 1\n{more}"));
            folder.model(TRIANGLE).unwrap().parts.remove(0)
        };
        assert!(part("").color.abs_diff_eq(Vec3::new(0.5, 0.0, 1.0), 1e-3));
        assert_eq!((part("").roughness, part("map_Kd wood.png").color), (0.5, Vec3::ONE));
    }
}

#[test]
fn made_normals_are_smooth_but_for_creases() {
    let roof = |height: f32| {
        let obj = format!("v -1 0 0\nv 0 {height} 1\nv 0 {height} -1\nv 1 0 0\nf 1 2 3\nf 4 3 2");
        corners(&Folder::new().model(obj).unwrap())[1].normal
    };
    assert!(Vec3::from(roof(0.1)).abs_diff_eq(Vec3::Y, 1e-5));
    assert!(Vec3::from(roof(1.0)).abs_diff_eq(Vec3::new(-1.0, 1.0, 0.0).normalize(), 1e-5));
}

#[test]
fn textures_are_found_from_another_machines_paths() {
    let mut folder = Folder::new();
    folder.put("Textures/Old Öak.PNG", plain_png([1, 2, 3]));
    for path in [r"textures\old öak.png", r"C:\Users\Zoë\Old Öak.PNG"] {
        folder.put("model.mtl", format!("newmtl a\nmap_Kd -o 0.5 0 -mm 0 1 -s 2 3 1 {path}"));
        let model = folder.model(TRIANGLE).unwrap();
        assert_eq!((model.images.len(), model.vertices[0].uv), (1, [2.5, 3.0]));
    }
}

#[test]
fn a_mask_cuts_out_and_a_height_map_becomes_normals() {
    let mut folder = Folder::new();
    let ramp = GrayImage::from_fn(4, 2, |x, _| [x as u8 * 85].into());
    folder.put("ramp.png", encoded(ramp, ImageFormat::Png));
    folder.put("leaf.png", plain_png([0, 99, 0]));
    folder.put("model.mtl", "newmtl a\nmap_Kd leaf.png\nmap_d ramp.png\nbump -bm 50 ramp.png");
    let Model { images, parts, .. } = folder.model(TRIANGLE).unwrap();
    assert_eq!(images[parts[0].color_map.unwrap()][(1, 0)].0, [0, 99, 0, 85]);
    let [red, green, blue, _] = images[parts[0].normal_map.unwrap()][(1, 0)].0;
    assert!(red < 100 && green == 128 && blue > 200, "{red} {green} {blue}");
}

#[test]
fn what_is_missing_is_a_notice_and_is_watched_for() {
    let mut folder = Folder::new();
    assert_eq!(folder.model(OBJ).unwrap().sources.len(), 2);
    folder.assert_noticed("model.mtl");
    folder.put("model.mtl", MTL.replace("Ns 30", "Ns high"));
    let model = folder.model(OBJ).unwrap();
    folder.assert_noticed("wood.png");
    folder.assert_noticed("model.mtl:3");
    assert_eq!((model.parts[1].color_map, model.sources.len()), (None, 3));
}

#[test]
fn a_faulty_model_names_its_line() {
    let refused =
        |from, to, words| assert_refused(Folder::new().model(TRIANGLE.replace(from, to)), words);
    refused("v 1 0 0", "v 1 nan 0", "model.obj:2: \"nan\"");
    refused("v 1 0 0", "v 1 0", "model.obj:2: a vertex needs");
    refused("3/1", "9/1", "model.obj:6: a face uses vertex 9 of 3");
    refused("3/1", "-4/1", "model.obj:6: \"-4/1\"");
    refused("f ", "l ", "no faces");
    let folder = Folder::new();
    assert_refused(model(&folder.put_sparse("a.obj", (1 << 30) + 1), &mut Vec::new()), "1 GiB");
    assert_refused(Folder::new().model(format!("f{}", " 1".repeat(12_000_003))), "12 million");
}

#[test]
fn every_built_in_model_loads_without_remark() {
    let assets = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets")).unwrap();
    let names = assets.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut notices = Vec::new();
    for name in names.filter(|name| name.ends_with(".obj")) {
        let model = model(&Location::builtin(&name), &mut notices).unwrap();
        assert!(notices.is_empty() && !model.parts.is_empty(), "{name}: {notices:?}");
    }
    assert_refused(model(&Location::builtin("bot.obj"), &mut notices), "boat.obj");
}

#[test]
fn a_texture_far_from_its_model_needs_its_folder_to_be_trusted() {
    let folder = Folder::new();
    let png = encoded(RgbImage::new(1, 1), ImageFormat::Png);
    let [private, ..] = ["private/a.png", "pack/Textures/b.png", "pack/c.png", "shared/d.png"]
        .map(|name| folder.put(name, &png).path().to_owned());
    let mut location = folder.put(
        "pack/obj/a.obj",
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1",
    );
    let is_taken = |location: &Location, texture: &str| {
        folder.put("pack/obj/a.mtl", format!("newmtl m\nmap_Kd {texture}"));
        let mut notices = Vec::new();
        let is_taken = model(location, &mut notices).unwrap().images.len() == 1;
        assert_eq!(notices.concat().contains("prop's `textures`"), !is_taken, "{notices:?}");
        is_taken
    };
    for near in ["../textures/b.png", "C:\\art\\b.png", "../c.png", "../../shared/d.png"] {
        assert!(is_taken(&location, near), "{near}");
    }
    let mut far = vec![private.display().to_string(), "../Textures/../../private/a.png".into()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&private, location.path().with_file_name("link.png")).unwrap();
        far.push("link.png".into());
    }
    assert!(!far.iter().any(|texture| is_taken(&location, texture)));
    location.trusted_folder = private.parent().map(Into::into);
    assert!(far.iter().all(|texture| is_taken(&location, texture)));
}
