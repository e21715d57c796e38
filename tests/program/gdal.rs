//! Files that are read through GDAL, where it is installed.

use std::io::Write;
use std::net::TcpListener;
use std::process::Command;

use crate::folder::{Folder, finish, json, run};

/// None without GDAL.
fn with_grid() -> Option<Folder> {
    if Command::new("gdalinfo").arg("--version").output().is_err() {
        // Written directly, since the harness hides what a passing test prints.
        writeln!(std::io::stderr(), "nothing read through GDAL: it is absent").ok();
        return None;
    }
    let folder = Folder::with_scene("");
    folder
        .write("a.asc", "ncols 2\nnrows 2\nxllcorner 5000\nyllcorner 4000\ncellsize 5\n1 2\n3 4\n");
    Some(folder)
}

fn gdal(folder: &Folder, line: &str) {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    assert!(command.arg("-q").args(words).current_dir(folder.path("")).status().unwrap().success());
}

#[test]
fn a_survey_behind_two_vrts_is_read_and_is_not_written_over() {
    let Some(folder) = with_grid() else { return };
    gdal(&folder, "gdal_translate -of ENVI a.asc depth.tif");
    gdal(&folder, "gdalbuildvrt a.vrt depth.tif");
    gdal(&folder, "gdalbuildvrt b.vrt a.vrt");
    assert_eq!(json(&folder, "info b.vrt --json")["terrain"]["max"], 4.0);
    let message = finish(&mut folder.eyewall("export b.vrt --water 3 -o depth.tif"), 1);
    assert!(message.contains("the scene reads that file"), "{message}");
    run(&folder, "export b.vrt --water 3 -o other.tif");
}

#[test]
fn no_file_causes_a_request() {
    let Some(folder) = with_grid() else { return };
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/a.tif", server.local_addr().unwrap());
    gdal(&folder, "gdalbuildvrt a.vrt a.asc");
    let remote = folder.text("a.vrt").replace("a.asc", &format!("/vsicurl/{address}"));
    folder.write("remote.vrt", &remote);
    folder.write(
        "service.grd",
        &format!("<GDAL_WMTS><GetCapabilitiesUrl>{address}</GetCapabilitiesUrl></GDAL_WMTS>"),
    );
    // GDAL opens overviews before eyewall hears of them.
    gdal(&folder, "gdal_translate -of EHdr a.asc b.bil");
    folder.write("b.bil.ovr", &remote.replace("<SourceProperties", "<Unknown"));
    for name in ["remote.vrt", "service.grd", "b.bil"] {
        finish(folder.eyewall("info").arg(name).env("GDAL_HTTP_TIMEOUT", "1"), 1);
    }
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
}
