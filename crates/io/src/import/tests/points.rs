//! Grids written as text: points to a line, and ESRI's under any name.

use glam::DVec2;

use super::heightmaps::ASC;
use super::{Folder, as_users_save, assert_near, assert_refused};

/// The grid of `ASC`, from the south-west, with its gap left out.
pub(super) const XYZ: &str = "1002.5 2002.5 4\n1012.5 2002.5 60\n\
                              1002.5 2007.5 1\n1007.5 2007.5 2.5\n1012.5 2007.5 3\n";
const HEIGHTS: [f64; 6] = [1.0, 2.5, 3.0, 4.0, f64::NAN, 60.0];

#[test]
fn points_read_alike_however_they_are_saved() {
    let reordered = XYZ.lines().rev().map(|line| {
        let [x, y, z] = Vec::from_iter(line.split(' '))[..] else { unreachable!() };
        format!("7,{y},{x},{z}\n")
    });
    let spellings = [
        XYZ.replace(' ', ","),
        XYZ.replace(' ', ", "),
        XYZ.replace(' ', ";").replace('.', ","),
        format!("Survey of 2024\n\nX Y Z\n{XYZ}"),
        format!("{XYZ}1007.5 2002.5 -9999\n"),
        format!("id,Northing (m),Easting (m),Elevation\n{}", String::from_iter(reordered)),
    ];
    for text in as_users_save(XYZ).into_iter().chain(spellings.map(Vec::from)) {
        for name in ["a.xyz", "a.csv"] {
            let map = Folder::new().heightmap(name, &text, "").unwrap();
            assert_near(&map.heights, &HEIGHTS);
            assert_eq!(map.cell_size, DVec2::splat(5.0));
            assert_near(&map.georeference.unwrap().bounds(), &[1000.0, 2000.0, 1015.0, 2010.0]);
        }
    }
}

#[test]
fn faulty_points_name_their_cause() {
    let refused = |text: String, words| {
        assert_refused(Folder::new().heightmap("a.xyz", text, ""), words);
    };
    refused(XYZ.replace(" 60", " 60m"), "a.xyz:2: \"60m\" is not a number");
    refused(XYZ.replace("1007.5", "1002.501"), "gdal_grid");
    refused(format!("x y z\nn/a 2002.5 1\n{XYZ}"), "a.xyz:2: \"n/a\" is not a number");
    refused("x y z\n".to_owned(), "holds no grid");
}

#[test]
fn an_esri_grid_is_known_by_its_header() {
    for name in ["a.txt", "a.grd", "a"] {
        assert_near(&Folder::new().heightmap(name, ASC, "").unwrap().heights, &HEIGHTS);
    }
}

#[test]
fn text_is_cropped_too() {
    for (name, text) in [("a.asc", ASC), ("a.xyz", XYZ)] {
        let map = Folder::new().heightmap(name, text, "crop = [1005, 0, 9999, 9999]").unwrap();
        assert_near(&map.heights, &[2.5, 3.0, f64::NAN, 60.0]);
    }
}
