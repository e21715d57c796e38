//! Two cases side by side, from the command line.

use image::GenericImageView;

use crate::folder::{Folder, run};

const LAND: &str = "camera = { position = [0, 110, 60], look_at = [0, 0, 0] }\n\
                    terrain = { scatter = false, height_range = [0, 30], noise.samples = 17 }\n";

#[test]
fn each_half_is_its_own_scenes_picture_by_either_flag() {
    let folder = Folder::with_scene(LAND);
    std::fs::create_dir(folder.path("plans")).unwrap();
    folder.write("plans/lake.toml", &format!("{LAND}lake = [{{ level = 20 }}]"));
    let picture = |arguments: &str| {
        run(&folder, &format!("render {arguments} --quality low --off labels -o a.png"));
        folder.picture("a.png")
    };
    let both = picture("plans/lake.toml --compare scene.toml --size 65x24");
    assert!(both == picture("plans/lake.toml --compare-without lake --size 65x24"));
    let halves = [0, 33].map(|x| both.view(x, 0, 32, 24).to_image());
    assert!(halves[0] == picture("scene.toml --size 32x24") && halves[0] != halves[1]);
}
