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
    let lake_tool = |desktop: &Desktop| desktop.screen()[(40, 78)].0;
    desktop.xdotool("key p F2");
    desktop.wait_until("the panel opens", |desktop| lake_tool(desktop) == [42, 52, 66]);
    desktop.xdotool("mousemove 170 78 click 1");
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
fn shaders_reload_under_a_live_window_and_edits_outlive_it() {
    let folder = Folder::with_scene(LAND);
    folder.copy_shaders();
    let arguments = "scene.toml --size 320x180 --quality low --water 15 --shaders shaders";
    let mut desktop = Desktop::open_in(folder, arguments);
    let first = desktop.picture_after("p");
    desktop.wait_until("the picture is on screen", |desktop| shows(desktop, &first));

    // Paused, the screen goes from one sharp picture to the other.
    desktop.xdotool("key g");
    desktop.wait_until("G changes the picture", |desktop| !shows(desktop, &first));
    std::thread::sleep(std::time::Duration::from_millis(50));
    let at_once = desktop.screen();
    let wired = desktop.picture_after("");
    let is_same = |y| (0..320).all(|x| at_once[(x, y)][1].abs_diff(wired[(x, y)][1]) <= 2);
    assert!((60..120).all(is_same), "it was drawn at a lower resolution first");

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
