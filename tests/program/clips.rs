//! Folders of frames: splitting a clip, and resuming one.

use std::fs;

use crate::folder::{Folder, TINY, finish, json, names, run};

const SEA: &str = "ocean = {}\nrain = {}\ncamera = { position = [0, 3, 0], look_at = [0, 0, -20] }\n\
                   view = [{ name = 'high', position = [5, 30, 0], look_at = [40, 0, 0] }]\n";

#[test]
fn any_range_of_frames_gives_the_same_bytes_and_a_run_resumes() {
    let folder = Folder::with_scene(SEA);
    let render = |rest: &str| {
        run(&folder, &format!("render scene.toml {TINY} --time 3 --fps 4 --fly --leg 1 {rest}"))
    };
    let frame = |name: &str, number: usize| folder.path(&format!("{name}/{number:05}.png"));
    let bytes = |name: &str, number: usize| fs::read(frame(name, number)).unwrap();
    render("--frames 0..8 -o whole/");
    render("--frames 3..4 -o part/");
    assert_eq!(names(&folder, "part"), ["00003.png"]);
    assert_ne!(bytes("whole", 3), bytes("whole", 2));

    // A frame that is kept can be told by being the wrong one.
    let good = bytes("whole", 0);
    let flipped = |at: usize| [&good[..at], &[!good[at]], &good[at + 1..]].concat();
    let (middle, recipe) = (good.len() / 2, 60);
    let damaged =
        [&[], &good[..middle], &good[..good.len() - 1], &flipped(middle), &flipped(recipe)];
    fs::write(frame("part", 1), &good).unwrap();
    for (number, contents) in [2, 4, 5, 6, 7].into_iter().zip(damaged) {
        fs::write(frame("part", number), contents).unwrap();
    }
    folder.write("scene.toml", &format!("# A comment changes nothing.\n{SEA}"));
    render("--frames 0..8 -o part/ --resume");
    for (part, whole) in [0, 0, 2, 3, 4, 5, 6, 7].into_iter().enumerate() {
        assert!(bytes("part", part) == bytes("whole", whole), "{part}");
    }

    run(&folder, &format!("render scene.toml {TINY} --time 4 --fps 4 --view high -o still.PNG"));
    assert!(folder.picture("still.PNG") == folder.picture("whole/00004.png"));
}

#[test]
fn a_clip_runs_to_the_end_of_its_tracks_and_info_and_export_take_a_time() {
    let lake =
        "terrain = { scatter = false, height_range = [10, 50], noise.samples = 33 }\n[[lake]]\n";
    let folder = Folder::with_scene(&format!(
        "{lake}[[track]]\nkey = 'lake.0.level'\ntimes = [0, 2]\nvalues = [0, 40]\n"
    ));
    folder.write("still.toml", &format!("{lake}level = 20\n"));
    run(
        &folder,
        &format!("render scene.toml {TINY} --fps 2 --time 0.5 --samples 2 --shutter 0.5 -o out/"),
    );
    assert_eq!(names(&folder, "out"), ["00000.png", "00001.png", "00002.png", "00003.png"]);
    assert!(finish(&mut folder.eyewall("render still.toml -o out/"), 2).contains("--frames"));

    assert_eq!(json(&folder, "info scene.toml --json")["lakes"][0]["volume"], 0.0);
    assert_eq!(
        json(&folder, "info scene.toml --json --time 1"),
        json(&folder, "info still.toml --json")
    );
    run(&folder, "export scene.toml --time 1 -o moved.obj");
    run(&folder, "export still.toml -o still.obj");
    assert_eq!(folder.text("moved.obj"), folder.text("still.obj"));
}

#[test]
fn the_frames_of_another_clip_are_not_resumed() {
    let folder = Folder::with_scene("sky.hdr = 'sky.png'");
    let paint_sky = |grey| {
        image::GrayImage::from_pixel(8, 4, [grey].into()).save(folder.path("sky.png")).unwrap();
    };
    let command = |rest| folder.eyewall(&format!("render scene.toml {TINY} -o out/ {rest}"));
    let refusal = |rest: &str| {
        let rest = format!("--frames 1..3 --resume {rest}");
        let message = finish(&mut command(rest), 1);
        assert_eq!(names(&folder, "out"), ["00000.png"]);
        message
    };
    paint_sky(90);
    finish(&mut command("--frames 0..1".to_owned()), 0);
    assert!(refusal("--set sun.elevation=3").contains("another scene"));
    for option in ["--fps 24", "--time 1", "--off bloom"] {
        assert!(refusal(option).contains("other options"), "{option}");
    }
    paint_sky(91);
    assert!(refusal("").contains("other input files"));
    fs::copy(folder.path("sky.png"), folder.path("out/00000.png")).unwrap();
    assert!(refusal("").contains("another program"));
}
