//! The commands, as scripts use them.

use std::fs;

use crate::folder::{Folder, TINY, finish, json, names, run};

const LAND: &str =
    "[terrain]\nscatter = false\nheight_range = [0, 100]\n[terrain.noise]\nsamples = 33\n";

#[test]
fn a_wrong_command_line_exits_with_2() {
    let folder = Folder::with_scene("");
    for (arguments, hint) in [
        ("render scene.toml", "--output"),
        ("render scene.toml -o a.gif", ".png or .exr"),
        ("render scene.toml -o a.mp4", "--frames"),
        ("render scene.toml -o a/ --frames 5..5", "above"),
        ("render scene.toml -o a/ --frames 0..2 --fps 0", "give a number"),
        ("render scene.toml -o a.mp4 --frames 0..2 --resume", "folder"),
        ("render scene.toml -o a.png --size 9000x10", "8,192"),
        ("render scene.toml -o a.png --time nan", "give a number"),
        ("render scene.toml -o a.png --off waves,fom", "foam"),
        ("info scene.toml --set rain", "rain.rate=50"),
        ("bench scene.toml --frames 0", "--frames"),
        ("bench scene.toml --all", "--all"),
        ("bench", "<SCENE>"),
        ("--quality best", "reference"),
    ] {
        let message = finish(&mut folder.eyewall(arguments), 2);
        assert!(message.contains(hint), "{arguments}: {message}");
    }
    assert_eq!(names(&folder, ""), ["scene.toml"]);
}

#[test]
fn bad_input_exits_with_1_and_names_the_cause() {
    let folder = Folder::with_scene(LAND);
    folder.write("typo.toml", "[rain]\n\nrat = 5\n");
    for (arguments, cause) in [
        ("info absent.toml", "absent.toml"),
        ("info absent.tif", "absent.tif"),
        ("info strom", "did you mean `storm`?"),
        ("info typo.toml", "typo.toml:3"),
        ("typo.toml", "did you mean `rate`?"),
        ("info scene.toml --set wind.speed=inf", "--set wind.speed=inf"),
        ("info scene.toml --water -50", "--water -50"),
        ("render scene.toml -o a.png --view jetty", "jetty"),
        ("render scene.toml -o a/ --frames 0..2 --fly", "[[view]]"),
        ("render scene.toml -o a.png --shaders nowhere", "nowhere"),
        ("scene.toml", "eyewall render"),
    ] {
        if arguments == "scene.toml" && !cfg!(target_os = "linux") {
            continue;
        }
        let message = finish(&mut folder.eyewall(arguments), 1);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(names(&folder, ""), ["scene.toml", "typo.toml"]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_an_adapter_only_drawing_fails_and_says_what_to_install() {
    let folder = Folder::with_scene(LAND);
    let without_adapter =
        |arguments, status| finish(folder.eyewall(arguments).env("WGPU_BACKEND", "metal"), status);
    assert!(without_adapter("render scene.toml -o a.png", 1).contains("mesa-vulkan-drivers"));
    assert!(without_adapter("info scene.toml --water 50", 0).contains("level 50 m"));
    without_adapter("export scene.toml --water 50 -o lake.glb", 0);
    assert!(fs::read(folder.path("lake.glb")).unwrap().starts_with(b"glTF"));
}

#[test]
fn overrides_apply_in_order_and_leave_the_file_alone() {
    let folder = Folder::with_scene(LAND);
    let info = json(
        &folder,
        "info scene.toml --json --water 30 --set lake.0.level=1e3 --set lake.0.level=200 --set lake.0.name=Léman --set terrain.cell_size=[2,3]",
    );
    let lake = &info["lakes"][0];
    assert_eq!((lake["name"].as_str(), lake["level"].as_f64()), (Some("Léman"), Some(200.0)));
    assert_eq!(lake["area"].as_f64(), Some(33.0 * 33.0 * 6.0));
    assert_eq!(folder.text("scene.toml"), LAND);
}

#[test]
fn the_schema_describes_the_keys() {
    let schema = json(&Folder::with_scene(""), "schema");
    let lake = &schema["properties"]["lake"]["items"];
    assert_eq!(lake["required"][0], "level");
    assert_eq!(lake["additionalProperties"], false);
}

#[test]
fn an_exr_holds_linear_light() {
    let folder = Folder::with_scene("");
    let mean = |stops: i32| {
        run(
            &folder,
            &format!("render scene.toml {TINY} --set picture.exposure={stops} -o sky.exr"),
        );
        image::open(folder.path("sky.exr")).unwrap().into_rgb32f().iter().sum::<f32>()
    };
    let ratio = mean(3) / mean(0);
    assert!((ratio - 8.0).abs() < 0.05, "{ratio}");
}

#[test]
fn bench_and_graph_list_the_passes_that_run() {
    let folder = Folder::with_scene("");
    let report = json(&folder, "bench scene.toml --size 48x27 --frames 2 --fly --json");
    assert_eq!((report["quality"].as_str(), report["frames"].as_u64()), (Some("medium"), Some(2)));
    assert!(report["frame_ms"]["p95"].as_f64() >= report["cpu_ms"]["median"].as_f64());
    assert!(report["gpu_bytes"].as_u64() > Some(0));
    let counts = ["waits", "passes", "draws", "triangles", "traffic_bytes"];
    assert_eq!(counts.map(|it| report["budget"][it].as_u64().unwrap().min(1)), [0, 1, 1, 1, 1]);
    assert!(report["passes"].as_array().unwrap().iter().any(|pass| pass["name"] == "bloom"));

    assert!(run(&folder, "graph scene.toml").contains("bloom"));
    assert!(!run(&folder, "graph scene.toml --off bloom").contains("bloom"));
}
