//! `eyewall export`: each format is read back, and must hold the same water in the same place.

use std::fs;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::Value;

use crate::folder::Folder;

const SIDE: i32 = 101;
const CELL: f32 = 2.0;
const LEVEL: f32 = 9.0;
const SCENE: &str = "[terrain]\nheightmap = 'bowl.asc'\n[[lake]]\nname = 'Lac Léman'\nlevel = 9\n";
const FORMATS: [&str; 3] = ["glb", "ply", "obj"];

/// A bowl off the centre, whose water is 60 m in radius and reaches no edge.
fn ground(place: Vec2) -> f32 {
    place.distance_squared(Vec2::new(20.0, -10.0)) / 400.0
}

/// The bowl, with no data in its north-west sample.
fn folder(scene: &str) -> Folder {
    let folder = Folder::with_scene(scene);
    let mut grid = format!("ncols {SIDE}\nnrows {SIDE}\ncellsize {CELL}\nnodata_value -1\n-1");
    for index in 1..SIDE * SIDE {
        let sample = glam::ivec2(index % SIDE, index / SIDE) - SIDE / 2;
        grid += &format!(" {}", ground(sample.as_vec2() * CELL));
    }
    folder.write("bowl.asc", &grid);
    folder
}

/// Gives what it prints.
fn succeed(folder: &Folder, arguments: &str) -> Vec<u8> {
    let output = folder.eyewall(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    /// From the top left.
    uv: Vec2,
    alpha: Option<f32>,
}

impl Corner {
    fn new(numbers: &[f32], is_v_up: bool, alpha: Option<f32>) -> Self {
        let uv = Vec2::new(numbers[6], if is_v_up { 1.0 - numbers[7] } else { numbers[7] });
        Self {
            position: Vec3::from_slice(numbers),
            normal: Vec3::from_slice(&numbers[3..]),
            uv,
            alpha,
        }
    }
}

/// The meshes' names as the file has them, and every triangle's corners.
fn export(folder: &Folder, format: &str, options: &str) -> (Vec<String>, Vec<Corner>) {
    let name = format!("out/water.{format}");
    succeed(folder, &format!("export scene.toml -o {name} {options}"));
    let file = fs::read(folder.path(&name)).unwrap();
    match format {
        "glb" => read_glb(&file),
        "ply" => read_ply(&file),
        _ => read_obj(&file),
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

fn read_glb(file: &[u8]) -> (Vec<String>, Vec<Corner>) {
    let header: Vec<usize> = words(&file[..20]).map(|word| word as usize).collect();
    assert_eq!((&file[..4], header[1], header[2], header[3] % 4), (&b"glTF"[..], 2, file.len(), 0));
    let (json, buffer) = file[20..].split_at(header[3]);
    let json: Value = serde_json::from_slice(json).unwrap();
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let element = |accessor: &Value, index: usize, size: usize| {
        let accessor = &json["accessors"][number(accessor)];
        let view = &json["bufferViews"][number(&accessor["bufferView"])];
        let start = 8 + number(&view["byteOffset"]) + number(&accessor["byteOffset"]);
        words(&buffer[start + index * number(&view["byteStride"]).max(4)..][..size * 4])
    };
    let (mut names, mut corners) = (Vec::new(), Vec::new());
    for mesh in json["meshes"].as_array().unwrap() {
        names.push(mesh["name"].as_str().unwrap().to_owned());
        let primitive = &mesh["primitives"][0];
        let count = number(&json["accessors"][number(&primitive["indices"])]["count"]);
        for index in element(&primitive["indices"], 0, count) {
            let numbers: Vec<f32> =
                [("POSITION", 3), ("NORMAL", 3), ("TEXCOORD_0", 2), ("COLOR_0", 4)]
                    .into_iter()
                    .flat_map(|(name, size)| {
                        element(&primitive["attributes"][name], index as usize, size)
                    })
                    .map(f32::from_bits)
                    .collect();
            corners.push(Corner::new(&numbers, false, Some(numbers[11])));
        }
    }
    (names, corners)
}

fn read_ply(file: &[u8]) -> (Vec<String>, Vec<Corner>) {
    let end = file.windows(10).position(|word| word == b"end_header").unwrap();
    let header = str::from_utf8(&file[..end]).unwrap();
    assert!(header.is_ascii());
    let after = |prefix| header.lines().filter_map(move |line| line.strip_prefix(prefix));
    let count = |element| after(element).next().unwrap().parse::<usize>().unwrap();
    let (vertices, faces) = file[end + 11..].split_at(count("element vertex ") * 36);
    assert_eq!(faces.len(), count("element face ") * 13);
    let corners = faces.chunks(13).flat_map(|face| words(&face[1..])).map(|index| {
        let vertex = &vertices[index as usize * 36..][..36];
        let numbers: Vec<f32> = words(vertex).map(f32::from_bits).collect();
        Corner::new(&numbers, true, Some(f32::from(vertex[35]) / 255.0))
    });
    (after("comment faces ").map(str::to_owned).collect(), corners.collect())
}

fn read_obj(mut file: &[u8]) -> (Vec<String>, Vec<Corner>) {
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut file, &options, |_| panic!("it has no MTL")).unwrap();
    let corners = models.iter().flat_map(|tobj::Model { mesh, .. }| {
        mesh.indices.iter().map(|&index| index as usize).map(|i| {
            let parts = [
                &mesh.positions[3 * i..][..3],
                &mesh.normals[3 * i..][..3],
                &mesh.texcoords[2 * i..],
            ];
            Corner::new(&[parts[0], parts[1], &parts[2][..2]].concat(), true, None)
        })
    });
    (models.iter().map(|model| model.name.clone()).collect(), corners.collect())
}

/// As seen from above, where every triangle must show its front.
fn area(corners: &[Corner]) -> f32 {
    let upward =
        |[a, b, c]: &[Corner; 3]| (b.position - a.position).cross(c.position - a.position).y;
    corners.as_chunks().0.iter().map(upward).inspect(|&area| assert!(area > 0.0)).sum::<f32>() / 2.0
}

#[test]
fn every_format_holds_the_lake_that_info_reports() {
    let folder = folder(SCENE);
    let info = succeed(&folder, "info scene.toml --json");
    let lake = &serde_json::from_slice::<Value>(&info).unwrap()["lakes"][0];
    for format in FORMATS {
        let (_, corners) = export(&folder, format, "");
        assert_eq!(corners.len() / 3, lake["triangles"], "{format}");
        let share = area(&corners) / lake["area"].as_f64().unwrap() as f32;
        assert!((1.0..1.25).contains(&share), "{format}: {share}");
        for Corner { position, normal, uv, alpha } in corners {
            assert_eq!((position.y, normal), (LEVEL, Vec3::Y));
            assert!(uv.abs_diff_eq(position.xz() / 200.0 + 0.5, 1e-5));
            let wanted = ((LEVEL - ground(position.xz())) / 4.0).clamp(0.0, 1.0);
            assert!(alpha.is_none_or(|alpha| (alpha - wanted).abs() < 0.01), "{alpha:?} {wanted}");
        }
    }
}

#[test]
fn the_terrain_comes_too_with_a_hole_for_no_data() {
    let folder = folder(SCENE);
    for format in FORMATS {
        let water = export(&folder, format, "").1.len();
        let (names, corners) = export(&folder, format, "--terrain");
        assert!(names.len() == 2 && names[1].contains("terrain"), "{names:?}");
        assert_eq!(area(&corners[water..]), 200.0 * 200.0 - CELL * CELL / 2.0);
        for Corner { position, normal, .. } in &corners[water..] {
            assert!((position.y - ground(position.xz())).abs() < 1e-3);
            let slope = (position.xz() - Vec2::new(20.0, -10.0)) / 200.0;
            assert!(normal.abs_diff_eq(Vec3::new(-slope.x, 1.0, -slope.y).normalize(), 0.01));
        }
    }
}

#[test]
fn the_ocean_comes_in_from_the_edge() {
    // The bowl's rim is lowest, at 16 m, in the middle of its east side.
    let flooded = |level| export(&folder(&format!("{SCENE}[ocean]\nlevel = {level}")), "glb", "");
    assert_eq!(flooded(15).0, ["Lac Léman"]);
    let (names, mut corners) = flooded(17);
    assert_eq!(names, ["Lac Léman", "ocean"]);
    corners.retain(|corner| corner.position.y == 17.0);
    let share = area(&corners) / (std::f32::consts::PI * 17.0 * 400.0);
    assert!((0.98..1.15).contains(&share), "{share}");
}

#[test]
fn a_name_stays_text() {
    let name = "Léman \"#1\"\nf 1 2 3\r\nmtllib x\nend_header\nelement vertex 1\\";
    let scene = SCENE.replace("'Lac Léman'", &Value::from(name).to_string());
    let (plain, odd) = (folder(SCENE), folder(&scene));
    assert_eq!(export(&odd, "glb", "").0, [name]);
    assert_eq!(export(&plain, "obj", "").0, ["Lac_Léman"]);
    for format in ["ply", "obj"] {
        let (names, corners) = export(&odd, format, "");
        assert_eq!((names.len(), corners.len()), (1, export(&plain, format, "").1.len()));
    }
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let with_model = format!("{SCENE}[[prop]]\nmodel = 'old.obj'\nposition = [0, 0, 0]");
    let filling =
        format!("{SCENE}[[track]]\nkey = 'lake.0.level'\ntimes = [9, 20]\nvalues = [-5, 9]");
    let cases = [
        (SCENE, "old.fbx", ".glb, .ply or .obj"),
        ("[terrain]\nheightmap = 'bowl.asc'", "old.glb", "no water"),
        (&filling, "old.glb", "every lake is dry"),
        ("[ocean]", "old.ply", "no terrain"),
        (&with_model, "old.obj", "the scene reads that file"),
    ];
    for (scene, name, words) in cases {
        let (folder, old) = (folder(scene), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        folder.write(name, old);
        let output = folder.eyewall(&format!("export scene.toml -o {name}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(words), "{message}");
        assert_eq!(folder.text(name), old);
    }
}
