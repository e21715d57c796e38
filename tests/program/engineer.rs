//! From a survey, a map and a hydrograph to the figures with a wall and without, all in the window.

use crate::desktop::Desktop;
use crate::folder::{Folder, json};

const ACTIVE: [u8; 3] = [30, 108, 150];
const SCENE: &str = "[terrain]\nheightmap = 'plain.asc'\nscatter = false\n\n\
                     [camera]\nposition = [-30, 130, 14]\nlook_at = [-30, 0, 10]\n";

fn wait_for(desktop: &mut Desktop, what: &str, pixel: (u32, u32)) {
    desktop.wait_until(what, |desktop| desktop.screen()[pixel].0 == ACTIVE);
}

fn open_file(desktop: &mut Desktop, name: &str) {
    desktop.xdotool("key ctrl+o");
    desktop.wait_until("the files are listed", |it| {
        it.screen()[(450, 240)].0.iter().all(|it| *it < 45)
    });
    desktop.xdotool(&format!("type {name}"));
    desktop.xdotool("key Return");
    desktop
        .wait_until("the list closes", |it| it.screen()[(450, 240)].0.iter().any(|it| *it >= 45));
}

#[test]
fn a_flood_is_drawn_walled_and_simulated_both_ways() {
    let folder = Folder::with_scene(SCENE);
    let heights = (0..20 * 20).map(|it| format!("{} ", 1.0 - f64::from(it / 20) / 25.0));
    let header = "ncols 20\nnrows 20\nxllcorner 500000\nyllcorner 4000000\ncellsize 4\n";
    folder.write("plain.asc", &format!("{header}{}", String::from_iter(heights)));
    let ring = [[20, 10], [30, 10], [30, 20], [20, 20], [20, 10]]
        .map(|[x, y]| [500_000 + x, 4_000_000 + y]);
    folder.write("house.geojson", &format!(r#"{{"type": "Polygon", "coordinates": [{ring:?}]}}"#));
    folder.write("river.csv", "time (s),flow (m3/s)\n0,20\n90,20\n");

    let desktop = &mut Desktop::open_in(folder, "scene.toml --size 640x400 --quality low");
    desktop.picture_after("p");
    open_file(desktop, "house.geojson");
    wait_for(desktop, "the Flood tab opens", (112, 27));
    open_file(desktop, "river.csv");
    wait_for(desktop, "the source tool is in hand", (24, 78));
    desktop.xdotool("mousemove 310 82 click 1 mousemove 490 82 click 1 key Return");
    desktop.xdotool("mousemove 131 78 click 1");
    wait_for(desktop, "the wall tool is in hand", (102, 78));
    desktop.xdotool("mousemove 280 172 click 1 mousemove 520 172 click 1 key Return");

    desktop.xdotool("mousemove 176 27 click 1");
    wait_for(desktop, "the Results tab opens", (157, 27));
    desktop.xdotool("mousemove 97 94 click 1");
    wait_for(desktop, "the other case is chosen", (75, 94));
    desktop.wait_until("a line parts the two", |it| it.screen()[(320, 150)].0 == [255; 3]);
    let results = desktop.save_by("mousemove 130 213 click 1");
    desktop.save_with("ctrl+s");

    let wet = |run: &str| {
        let text = desktop.folder.text(&format!("{run}/buildings.geojson"));
        let houses: serde_json::Value = serde_json::from_str(&text).unwrap();
        houses["features"][0]["properties"]["max_depth"].as_f64().unwrap()
    };
    assert!(
        wet("scene.before") > 0.1 && wet(&results) == 0.0,
        "{}",
        desktop.folder.text("scene.toml")
    );
    assert!(desktop.folder.path("scene.results/change.tif").is_file());
    assert_eq!(json(&desktop.folder, "info scene.toml --json")["town"]["buildings"], 1);
    assert!(!desktop.log().contains("error"), "{}", desktop.log());
}
