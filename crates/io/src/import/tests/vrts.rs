//! What a VRT may refer to. GDAL is absent here, so one that passes ends by asking for it.

use super::tiff_writer::Tiff;
use super::{Folder, assert_refused};

const PASSED: &str = "GDAL, which is not on the PATH";

fn simple(name: &str) -> String {
    let source = format!(r#"<SourceFilename relativeToVRT="1">{name}</SourceFilename>"#);
    format!(
        "<VRTDataset><VRTRasterBand><SimpleSource>{source}</SimpleSource></VRTRasterBand></VRTDataset>"
    )
}

fn raw(name: &str) -> String {
    let band = r#"VRTRasterBand subClass="VRTRawRasterBand""#;
    format!(
        "<VRTDataset><{band}><SourceFilename>{name}</SourceFilename></VRTRasterBand></VRTDataset>"
    )
}

#[test]
fn raw_samples_come_only_from_its_own_folder() {
    let mut folder = Folder::new();
    let private = folder.put("private/key", "secret").path().display().to_string();
    folder.put("download/data/ground.bin", "1234");
    folder.put("download/inner.tif", raw("../private/key"));
    folder.put("download/tile.tif", Tiff::new([2, 2], &[0.0; 4]).bytes());
    folder.put("download/tile.tif.ovr", raw(&private));
    let as_attribute =
        format!(r#"<VRTDataset><vrtrasterband sourcefilename="{private}"/></VRTDataset>"#);
    for text in [
        raw(&private),
        raw("../private/key"),
        simple("inner.tif"),
        simple("tile.tif"),
        as_attribute,
    ] {
        assert_refused(folder.heightmap("download/a.vrt", text, ""), "outside its folder");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&private, folder.root.path().join("download/link")).unwrap();
        assert_refused(folder.heightmap("download/a.vrt", raw("link"), ""), "outside its folder");
    }
    assert_refused(folder.heightmap("download/a.vrt", raw("data/ground.bin"), ""), PASSED);
}

#[test]
fn tiles_may_lie_anywhere_on_this_machine() {
    let mut folder = Folder::new();
    let tile = folder.put("tiles/a.tif", Tiff::new([2, 2], &[0.0; 4]).bytes());
    for name in ["../tiles/a.tif", &tile.path().display().to_string(), "a.vrt"] {
        assert_refused(folder.heightmap("work/a.vrt", simple(name), ""), PASSED);
    }
    folder.put("work/inner.vrt", simple("/vsicurl/http://example.invalid/a.tif"));
    assert_refused(folder.heightmap("work/a.vrt", simple("inner.vrt"), ""), "makes no requests");
}
