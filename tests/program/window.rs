//! The viewer, as a user at a keyboard meets it.

use image::RgbImage;

use crate::desktop::Desktop;
use crate::folder::Folder;

const LAND: &str = "# My valley\n[terrain]\nscatter = false  # bare\nsurround = false\nheight_range = [0, 30]\n\
                    noise.samples = 65\n\n[camera]\nposition = [0, 110, 60]\nlook_at = [0, 0, 0]\n";

/// Whether the screen shows this picture, in a band across it that no words cover.
fn shows(desktop: &Desktop, picture: &RgbImage) -> bool {
    let (screen, height) = (desktop.screen(), picture.height());
    let mut band =
        picture.enumerate_pixels().filter(|(_, y, _)| (height / 3..height * 2 / 3).contains(y));
    band.all(|(x, y, pixel)| {
        (0..3).all(|channel| pixel[channel].abs_diff(screen[(x, y)][channel]) <= 2)
    })
}

#[test]
fn keys_fly_and_toggle_and_the_window_survives_being_pushed_around() {
    let mut desktop = Desktop::open(LAND, "scene.toml --size 320x180 --quality low --water 15");
    let window = desktop.window.clone();
    let first = desktop.picture_after("p");
    desktop.wait_until("the picture is on screen", |desktop| shows(desktop, &first));

    for key in ["g", "1", "t"] {
        assert!(desktop.picture_after(key) != first, "{key} changes nothing");
        assert!(desktop.picture_after(key) == first, "{key} does not change it back");
    }
    assert!(desktop.picture_after("ctrl+w ctrl+d") == first, "Ctrl flies");

    // The key is never released in this window, and yet the camera must come to rest.
    desktop.xdotool("keydown s");
    assert!((0..50).any(|_| desktop.picture_after("") != first), "S does not fly");
    desktop.xdotool(&format!(
        "windowunmap --sync {window} keyup s windowmap --sync {window} windowfocus --sync {window}"
    ));
    let flown = desktop.picture_after("");
    desktop.wait_until("the camera rests", |desktop| shows(desktop, &flown));
    assert!(flown != first);

    desktop.xdotool("mousemove 160 90 mousedown 3 mousemove 190 80 mouseup 3");
    assert!(desktop.picture_after("") != flown, "dragging does not look around");
    assert!(desktop.picture_after("v") == first, "V does not go back to the scene's camera");

    desktop.xdotool(&format!("windowsize --sync {window} 1 1 windowsize --sync {window} 251 203"));
    let mut resized = desktop.picture_after("");
    while resized.dimensions() != (251, 203) {
        resized = desktop.picture_after("");
    }
    desktop.wait_until("the new size is on screen", |desktop| shows(desktop, &resized));

    desktop.xdotool("key ctrl+q");
    desktop.expect_clean_exit();
    assert_eq!(desktop.folder.text("scene.toml"), LAND);
    assert!(!desktop.log().contains("error"), "{}", desktop.log());
}

#[test]
fn a_lake_is_placed_saved_and_kept_through_edits_on_disk() {
    let mut desktop = Desktop::open(LAND, "scene.toml --size 600x300 --quality low");
    let is_edited = |desktop: &Desktop| desktop.title().ends_with("(edited)");
    let lake_tool = |desktop: &Desktop| desktop.screen()[(22, 79)].0;
    desktop.xdotool("key p F2");
    desktop.wait_until("the panel opens", |desktop| lake_tool(desktop) == [42, 52, 66]);
    desktop.xdotool("mousemove 45 79 click 1");
    desktop.wait_until("the tool is on", |desktop| lake_tool(desktop) == [30, 108, 150]);
    desktop.wait_until("a lake is placed", |desktop| {
        is_edited(desktop) || {
            desktop.xdotool("mousemove 380 160 mousedown 1 mousemove 380 120 mouseup 1");
            false
        }
    });

    // Quitting asks first, so the viewer is still there to save.
    desktop.folder.write("scene.toml", &format!("{LAND}\n[wind]\nspeed = 0  # from outside\n"));
    assert_eq!(desktop.save_with("ctrl+q Escape ctrl+s"), "scene.toml");
    let saved = desktop.folder.text("scene.toml");
    assert!(saved.starts_with(LAND) && saved.contains("# from outside"), "{saved}");
    let info = desktop.folder.eyewall("info scene.toml --json").output().unwrap();
    let info: serde_json::Value = serde_json::from_slice(&info.stdout).unwrap();
    assert!(info["lakes"][0]["volume"].as_f64() > Some(0.0), "{saved}");

    desktop.folder.write("scene.toml", &format!("{saved}\n[sun]\nelevaton = 3\n"));
    desktop.wait_until("the mistake is reported", |desktop| {
        desktop.log().contains("did you mean `elevation`?")
    });
    let by_day = desktop.picture_after("F2");
    desktop.folder.write("scene.toml", &format!("{saved}\n[sun]\nelevation = -30\n"));
    let brightness = |picture: &RgbImage| picture[(300, 110)].0.map(u32::from).iter().sum::<u32>();
    desktop.wait_until("night falls", |desktop| {
        brightness(&desktop.screen()) < brightness(&by_day) * 3 / 4
    });

    desktop.xdotool("key ctrl+z");
    desktop.wait_until("the lake is undone", is_edited);
    desktop.xdotool("key ctrl+q n");
    desktop.expect_clean_exit();
    assert!(desktop.folder.text("scene.toml").starts_with(&saved));
}

#[test]
fn a_camera_is_keyed_along_the_timeline_and_a_post_pass_reloads() {
    let track = "[[track]] # rising\nkey = 'wind.speed'\ntimes = [0, 4]\nvalues = [1, 9]\n";
    let folder = Folder::with_scene(&format!("{LAND}{track}[picture]\npost = 'mine.wgsl'\n"));
    let paint = |color| format!("fn post(uv: vec2f) -> vec3f {{\n    return vec3f({color});\n}}");
    folder.write("mine.wgsl", &paint("9.0, 0.0, 0.0"));
    let mut desktop = Desktop::open_in(folder, "scene.toml --size 400x240 --quality low");
    let is_mostly = |desktop: &Desktop, channel: usize| desktop.screen()[(200, 100)][channel] > 240;
    desktop.wait_until("the picture is red", |desktop| is_mostly(desktop, 0));
    desktop.folder.write("mine.wgsl", &paint("oops"));
    desktop.wait_until("its line is named", |desktop| desktop.log().contains("mine.wgsl:2:"));
    assert!(is_mostly(&desktop, 0));
    desktop.folder.write("mine.wgsl", &paint("0.0, 9.0, 0.0"));
    desktop.wait_until("the picture is green", |desktop| is_mostly(desktop, 1));

    desktop.picture_after("p");
    for x in [71, 379] {
        let turn = "mousemove 200 60 mousedown 3 mousemove 230 60 mouseup 3";
        desktop.xdotool_between_frames(&format!("mousemove {x} 195 click 1 {turn} key i"));
    }
    desktop.save_with("ctrl+s");
    let saved = desktop.folder.text("scene.toml");
    assert!(saved.starts_with(LAND) && saved.contains(track), "{saved}");
    assert!(saved.contains("key = \"camera.look_at\"\ntimes = [0.0, 4.0]"), "{saved}");
}

#[test]
fn shaders_reload_under_a_live_window_and_edits_outlive_it() {
    let folder = Folder::with_scene(LAND);
    folder.copy_shaders();
    let arguments = "scene.toml --size 320x180 --quality low --water 15 --shaders shaders";
    let mut desktop = Desktop::open_in(folder, arguments);
    let first = desktop.picture_after("p");
    desktop.wait_until("the picture is on screen", |desktop| shows(desktop, &first));

    let wired = desktop.picture_after("g");
    desktop.wait_until("G changes the picture", |desktop| wired != first && shows(desktop, &wired));

    let common = desktop.folder.path("shaders/lib/common.wgsl");
    let text = std::fs::read_to_string(&common).unwrap();
    std::fs::write(&common, format!("{text}\nfn typo(")).unwrap();
    desktop.wait_until("the typo is reported", |desktop| desktop.log().contains(".wgsl:"));
    assert!(desktop.picture_after("") == wired);
    std::fs::write(&common, text).unwrap();
    desktop.wait_until("they are reloaded", |desktop| desktop.log().contains("reloaded"));
    desktop.xdotool("key g");
    desktop.wait_until("the new renderer draws", |desktop| shows(desktop, &first));

    desktop.xdotool("mousemove 160 90 mousedown 3 mousemove 190 80 mouseup 3");
    desktop.save_with("ctrl+shift+s");
    let saved = desktop.folder.text("scene.toml");
    desktop.xdotool("key ctrl+z");
    desktop.wait_until("it is undone", |desktop| desktop.title().ends_with("(edited)"));
    desktop.terminate();
    assert!(!saved.starts_with(LAND) && desktop.folder.text("scene.toml") == saved);
    assert!(desktop.folder.text("scene.unsaved.toml").starts_with(LAND));
}
