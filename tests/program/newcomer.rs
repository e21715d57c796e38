//! From a downloaded tile to a dammed lake, a clip, a scene for Blender and a site, all in the window.

use std::path::Path;

use image::GenericImageView;

use crate::desktop::Desktop;
use crate::engine::with_valley;
use crate::folder::{Folder, json};

const IDLE: [u8; 3] = [42, 52, 66];
const ACTIVE: [u8; 3] = [30, 108, 150];

fn wait_for(desktop: &mut Desktop, what: &str, pixel: (u32, u32), color: [u8; 3]) {
    desktop.wait_until(what, |desktop| desktop.screen()[pixel].0 == color);
}

#[test]
fn a_tile_becomes_a_dammed_lake_a_clip_and_an_export() {
    let desktop = &mut Desktop::open_in(with_valley(""), "scene.toml --size 640x400 --quality low");
    desktop.picture_after("p");
    desktop.xdotool("key ctrl+o");
    desktop.wait_until("the files are listed", |it| {
        it.screen()[(450, 240)].0.iter().all(|it| *it < 45)
    });
    desktop.xdotool("type valley.asc");
    desktop.xdotool("key Return");
    desktop.wait_until("the tile opens", |desktop| desktop.title().contains("valley"));

    desktop.xdotool("key f p F2");
    wait_for(desktop, "the panel opens", (80, 79), IDLE);
    desktop.xdotool("mousemove 101 79 click 1");
    wait_for(desktop, "the dam tool is in hand", (80, 79), ACTIVE);
    desktop.xdotool("mousemove 225 275 click 1 mousemove 365 285 click 1 key Return");
    desktop.wait_until("the dam is built", |desktop| desktop.title().ends_with("(edited)"));
    desktop.xdotool("key ctrl+z");
    desktop.wait_until("it is undone", |desktop| !desktop.title().ends_with("(edited)"));
    desktop.save_with("ctrl+y ctrl+s");
    let lake = &json(&desktop.folder, "info valley.toml --json")["lakes"][0];
    assert!(
        lake["volume"].as_f64() > Some(1e4)
            && lake["level"].as_f64() < lake["spill_level"].as_f64(),
        "{lake}"
    );

    desktop.xdotool("mousemove 46 26 click 1");
    wait_for(desktop, "the File tab opens", (22, 26), ACTIVE);
    desktop.xdotool("mousemove 112 118 mousedown 1");
    wait_for(desktop, "the clip's length is held", (81, 118), ACTIVE);
    let length = |desktop: &Desktop| desktop.screen().view(79, 111, 38, 14).to_image();
    let before = length(desktop);
    desktop.xdotool("mousemove 5 118");
    desktop.wait_until("it is dragged down to a frame", |desktop| length(desktop) != before);
    let clip = desktop.save_by("mouseup 1 mousemove 130 95 click 1");
    assert!(clip.ends_with("valley.mp4") || Path::new(&clip).join("00000.png").is_file(), "{clip}");

    wait_for(desktop, "the buttons are back", (176, 95), IDLE);
    let export = desktop.save_by("mousemove 208 95 click 1");
    let glb = gltf::Gltf::from_slice(&std::fs::read(Path::new(&export).join("scene.glb")).unwrap())
        .unwrap();
    let names = Vec::from_iter(glb.nodes().filter_map(|node| node.name()));
    assert!(
        ["terrain", "lake 0", "dam concrete", "camera", "sun"].iter().all(|it| names.contains(it)),
        "{names:?}"
    );
    assert!(desktop.folder.text("data/eyewall/recent.json").contains("valley.toml"));
}

#[test]
fn the_file_tab_makes_a_pack_and_a_site() {
    let folder = Folder::with_scene("wind.speed = 7");
    std::fs::create_dir_all(folder.path("target/web")).unwrap();
    folder.write("target/web/index.html", "<title>eyewall</title>");
    folder.write("target/web/eyewall_bg.wasm", "");
    let desktop = &mut Desktop::open_in(folder, "scene.toml --size 640x400 --quality low");
    desktop.picture_after("p F2");
    desktop.wait_until("the File tab opens", |desktop| {
        desktop.xdotool("mousemove 46 26 click 1");
        desktop.screen()[(22, 26)].0 == ACTIVE
    });

    // The first tall button under the settings of a still and a clip.
    let mut press = |x: u32| {
        desktop.xdotool("mousemove 400 200");
        wait_for(desktop, "the buttons are there", (176, 95), IDLE);
        let screen = desktop.screen();
        let top = (130..300).find(|&y| (y..y + 17).all(|y| screen[(x, y)].0 == IDLE)).unwrap();
        let made = desktop.save_by(&format!("mousemove {x} {} click 1", top + 8));
        desktop.folder.path(&made)
    };
    let (pack, site) = (press(30), press(140));
    assert!(pack.ends_with("scene.eyewall") && site.ends_with("scene.site"), "{pack:?} {site:?}");
    assert!(std::fs::read(pack).unwrap() == std::fs::read(site.join("scene.eyewall")).unwrap());
    assert!(desktop.folder.text("scene.site/index.html").contains("<title>scene</title>"));
}
