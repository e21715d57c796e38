//! No command writes over anything that it read.

use std::fs;

use crate::folder::{Folder, TINY, finish, json, names};

const SCENE: &str = "[terrain]\nheightmap = 'land.png'\ndrape = 'out/00002.png'\nscatter = false\n\
                     surround = false\n[sky]\nhdr = 'sky.png'\n[[prop]]\nmodel = 'a.obj'\n";

#[test]
fn every_input_is_refused_as_an_output() {
    let folder = Folder::with_scene(SCENE);
    fs::create_dir(folder.path("out")).unwrap();
    let picture = image::GrayImage::from_fn(4, 4, |x, y| [(x * 40 + y) as u8].into());
    for name in ["land.png", "out/00002.png", "sky.png", "wood.png"] {
        picture.save(folder.path(name)).unwrap();
    }
    folder.write("land.pgw", "5\n0\n0\n-5\n9000\n9000\n");
    folder.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("a.mtl", "newmtl wood\nmap_Kd wood.png\n");
    let refused = |arguments: &str, input: &str| {
        let before = fs::read(folder.path(input)).unwrap();
        let message = finish(&mut folder.eyewall(arguments), 1);
        assert!(message.contains("the scene reads that file"), "{arguments}: {message}");
        assert!(fs::read(folder.path(input)).unwrap() == before, "{arguments}");
    };

    refused(&format!("render land.png {TINY} -o ./land.png"), "land.png");
    refused(&format!("render scene.toml {TINY} --frames 0..3 -o out/"), "out/00002.png");
    assert_eq!(names(&folder, "out"), ["00002.png"]);
    fs::hard_link(folder.path("sky.png"), folder.path("clip.mp4")).unwrap();
    refused(&format!("render scene.toml {TINY} --frames 0..3 -o clip.mp4"), "sky.png");
    folder.copy_shaders();
    std::os::unix::fs::symlink("shaders/lib/common.wgsl", folder.path("shader.png")).unwrap();
    refused(&format!("render scene.toml {TINY} --shaders shaders -o shader.png"), "shader.png");
    for input in ["scene.toml", "land.pgw", "a.mtl", "wood.png"] {
        std::os::unix::fs::symlink(input, folder.path(&format!("{input}.ply"))).unwrap();
        refused(&format!("export scene.toml --terrain -o {input}.ply"), input);
    }
}

#[test]
fn a_file_of_the_user_s_in_an_output_folder_is_not_replaced() {
    let folder = Folder::with_scene(
        "terrain = { noise.samples = 9, scatter = false, surround = false }\nflow.duration = 1",
    );
    fs::create_dir(folder.path("out")).unwrap();
    let frames = format!("render scene.toml {TINY} --frames 0..1 -o out/");
    for (arguments, name) in [
        ("simulate scene.toml -o out", "out/gauges.csv"),
        ("export scene.toml -o out/", "out/height.png"),
        ("export scene.toml -o out/", "out/scene.glb"),
        (&frames, "out/00000.png"),
    ] {
        let mine = image::GrayImage::new(2, 2);
        mine.save_with_format(folder.path(name), image::ImageFormat::Png).unwrap();
        let message = finish(&mut folder.eyewall(arguments), 1);
        assert!(message.contains("cannot replace") && message.contains(name), "{message}");
        assert_eq!(names(&folder, "out").len(), 1);
        fs::remove_file(folder.path(name)).unwrap();
    }
    for _ in 0..2 {
        finish(&mut folder.eyewall("simulate scene.toml -o out"), 0);
    }
}

#[test]
fn a_name_cannot_command_the_terminal_and_an_export_lists_its_inputs() {
    let name = r"a\u001b[2J\u009b.asc";
    let folder = Folder::with_scene(&format!(
        "terrain.heightmap = \"{name}\"\n[[lake]]\nlevel = 3\nname = \"{name}\""
    ));
    folder.write(
        "a\u{1b}[2J\u{9b}.asc",
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\n1 2 3 4",
    );
    for arguments in ["info scene.toml", "info scene.toml --json", "export scene.toml -o a.ply"] {
        let output = folder.eyewall(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains(name) && !text.contains(['\u{1b}', '\u{9b}']), "{text}");
        assert_eq!(text.contains(&format!("took in {name}")), arguments.starts_with("export"));
    }
}

#[test]
fn a_depth_map_on_a_map_in_feet_reads_back_as_metres() {
    let folder = Folder::with_scene("terrain = { heightmap = 'a.asc', crs = 'EPSG:2227' }");
    folder.write("a.asc", "ncols 2\nnrows 2\nxllcorner 6e6\nyllcorner 2e6\ncellsize 30\n0 1 1 1");
    finish(&mut folder.eyewall("export scene.toml --water 2 -o depth.tif"), 0);
    assert_eq!(json(&folder, "info depth.tif --json")["terrain"]["max"], 2.0);
}
