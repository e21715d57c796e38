//! The heightmap formats other than GeoTIFF.

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage, f16};
use glam::DVec2;
use image::{GrayImage, ImageBuffer, ImageFormat, Luma, RgbImage};

use super::{Folder, as_users_save, assert_near, assert_refused, encoded};
use crate::import::RasterOptions;

const NAN: f64 = f64::NAN;

pub(super) const ASC: &str = "ncols 3\nnrows 2\nxllcorner 1000\nyllcorner 2000\ncellsize 5\n\
                              NODATA_value -1\n1 2.5 3\n4 -1 6e1\n";

/// Two samples a side, in half floats.
pub(super) fn exr(channels: &[(&str, [f32; 4])]) -> Vec<u8> {
    let channels = channels.iter().map(|(name, values)| {
        AnyChannel::new(*name, FlatSamples::F16(values.map(f16::from_f32).into()))
    });
    let mut file = std::io::Cursor::new(Vec::new());
    let image = Image::from_channels((2, 2), AnyChannels::sort(channels.collect()));
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    file.into_inner()
}

pub(super) fn png_16(values: [u16; 4]) -> Vec<u8> {
    encoded(ImageBuffer::<Luma<u16>, _>::from_vec(2, 2, values.into()).unwrap(), ImageFormat::Png)
}

#[test]
fn an_ascii_grid_reads_alike_however_it_is_saved() {
    let spellings = [
        ASC.to_uppercase(),
        ASC.replace("2.5", "2,5"),
        ASC.replace("3\n4", "3 4"),
        ASC.replace("corner 1000", "center 1002.5").replace("corner 2000", "center 2002.5"),
    ];
    for text in as_users_save(ASC).into_iter().chain(spellings.map(Vec::from)) {
        let map = Folder::new().heightmap("vallée 1.2.ASC", text, "").unwrap();
        assert_near(&map.heights, &[1.0, 2.5, 3.0, 4.0, NAN, 60.0]);
        assert_eq!((map.columns, map.cell_size), (3, DVec2::splat(5.0)));
        let sample = map.georeference.unwrap().sample(DVec2::new(1012.5, 2002.5));
        assert_near(&sample.to_array(), &[2.0, 1.0]);
    }
}

#[test]
fn an_ascii_grid_takes_its_units_from_a_prj_or_its_numbers() {
    let mut folder = Folder::new();
    let fine = "ncols 2 nrows 2 xllcorner 10 yllcorner 59.999 dx 0.002 dy 0.001 1 2 3 4";
    let map = folder.heightmap("a.asc", fine, "").unwrap();
    assert_near(&map.cell_size.to_array(), &[111.600, 111.412]);
    folder.assert_noticed("terrain.cell_size");

    let feet = r#"PROJCS["x",GEOGCS["y",UNIT["Degree",0.01745]],UNIT["Foot_US",0.3048006]]"#;
    folder.put("a.prj", feet);
    let map = folder.heightmap("a.asc", ASC, "").unwrap();
    assert_near(&[map.cell_size.x, map.heights[0].into()], &[1.524, 0.3048]);
}

#[test]
fn a_faulty_ascii_grid_names_its_line() {
    let refused = |from, to, words| {
        assert_refused(Folder::new().heightmap("a.asc", ASC.replace(from, to), ""), words);
    };
    refused("2.5", "2.5m", "a.asc:7: \"2.5m\" is not a number");
    refused(" 6e1", "", "3 x 2 samples, but there are 5");
    refused("6e1", "6 7", "there are more");
    refused("nrows 2\n", "", "`nrows`");
    refused("ncols 3", "ncols 16386", "limit of 16,385");
}

#[test]
fn an_srtm_tile_is_placed_by_its_name() {
    let tile = [1, -2, 3, 4, i16::MIN, 6, 7, 8, 900].map(i16::to_be_bytes);
    let mut folder = Folder::new();
    let map = folder.heightmap("s34w071.SRTMGL1.hgt", tile.as_flattened(), "").unwrap();
    assert_near(&map.heights, &[1.0, -2.0, 3.0, 4.0, NAN, 6.0, 7.0, 8.0, 900.0]);
    let corner = map.georeference.unwrap().sample(DVec2::new(-71.0, -34.0));
    assert_near(&corner.to_array(), &[0.0, 2.0]);
    folder.heightmap("renamed.hgt", tile.as_flattened(), "").unwrap();
    folder.assert_noticed("terrain.cell_size");
    assert_refused(folder.heightmap("N01E001.hgt", [0; 17], ""), "not a square tile");
}

#[test]
fn grey_spans_the_height_range() {
    let mut folder = Folder::new();
    let keys = "height_range = [-10, 500]\ncell_size = [2, 3]";
    let narrow = encoded(GrayImage::from_vec(2, 2, vec![0, 1, 51, 255]).unwrap(), ImageFormat::Png);
    let map = folder.heightmap("a.png", &narrow, keys).unwrap();
    assert_near(&map.heights, &[-10.0, -8.0, 92.0, 500.0]);
    assert_eq!((map.cell_size, map.height_step), (DVec2::new(2.0, 3.0), 2.0));
    let map = folder.heightmap("a.png", png_16([0, 1, 13_107, 65_535]), keys).unwrap();
    assert_near(&map.heights, &[-10.0, -9.9922, 92.0, 500.0]);
    assert!(folder.notices.is_empty());

    folder.heightmap("a.png", narrow, "").unwrap();
    folder.assert_noticed("terrain.height_range");
    folder.assert_noticed("terrain.cell_size");
}

#[test]
fn heights_are_unpacked_from_colour() {
    let cases = [("terrain-rgb", [1, 150, 8], 394.4), ("terrarium", [137, 219, 68], 2523.266)];
    for (encoding, color, metres) in cases {
        let tile = encoded(RgbImage::from_pixel(2, 2, color.into()), ImageFormat::Png);
        let mut folder = Folder::new();
        for keys in [&format!("encoding = '{encoding}'"), ""] {
            assert_near(&folder.heightmap("a.png", &tile, keys).unwrap().heights, &[metres; 4]);
        }
        folder.assert_noticed(encoding);
    }
    let grey = Folder::new().heightmap("a.png", png_16([1; 4]), "encoding = 'terrarium'");
    assert_refused(grey, "remove terrain.encoding");
}

#[test]
fn an_exr_gives_red_or_its_only_channel() {
    let (ramp, other) = ([0.0, 0.25, 0.5, 1.0], [0.75; 4]);
    for file in [exr(&[("B", other), ("R", ramp)]), exr(&[("A", other), ("height", ramp)])] {
        let map = Folder::new().heightmap("a.exr", file, "height_range = [0, 8]").unwrap();
        assert_eq!(map.heights, [0.0, 2.0, 4.0, 8.0]);
    }
    let metres = Folder::new().heightmap("a.exr", exr(&[("Y", [5.0, 6.0, 7.0, 800.0])]), "");
    assert_eq!(metres.unwrap().heights, [5.0, 6.0, 7.0, 800.0]);
}

#[test]
fn a_headerless_file_is_sized_by_its_length_or_the_scene() {
    let heights = |name, bytes: &[u8], keys: &str| {
        let keys = format!("height_range = [0, 5]\n{keys}");
        Folder::new().heightmap(name, bytes, &keys).map(|map| map.heights)
    };
    let shorts = [0, 13_107, 26_214, 65_535, 1, 256];
    let (little, big) =
        (shorts.map(u16::to_le_bytes).concat(), shorts.map(u16::to_be_bytes).concat());
    let floats = [0.0, 0.2, 0.4, 1.0].map(f32::to_le_bytes).concat();
    let squares = [
        ("a.raw", &little[..8]),
        ("a.R16", &little[..8]),
        ("a.raw", &[0, 51, 102, 255]),
        ("a.raw", &floats),
        ("a.r32", &floats),
    ];
    for (name, bytes) in squares {
        assert_near(&heights(name, bytes, "").unwrap(), &[0.0, 1.0, 2.0, 5.0]);
    }
    let oblong = heights("a.r16", &big, "raw_size = [3, 2]\nbyte_order = 'big'");
    assert_near(&oblong.unwrap(), &[0.0, 1.0, 2.0, 5.0, 0.0, 0.0195]);
    assert_refused(heights("a.r16", &little, ""), "set terrain.raw_size");
    let two_to_one: Vec<u8> =
        (0..32 * 16).flat_map(|step: u16| (step * 97).to_le_bytes()).collect();
    assert_refused(heights("a.raw", &two_to_one, ""), "set terrain.raw_size");
}

#[test]
fn a_file_past_the_limit_is_refused_by_its_length() {
    let folder = Folder::new();
    for (name, bytes) in [("a.r16", 2), ("a.raw", 2), ("a.r32", 4), ("N00E000.hgt", 2)] {
        let file = folder.put_sparse(name, 16_386 * 16_386 * bytes);
        let read =
            crate::import::heightmap(&[file], &RasterOptions::default(), &mut Default::default());
        assert_refused(read, "limit of 16,385");
    }
}
