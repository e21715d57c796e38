//! Drapes, textures and skies.

use image::{GrayImage, ImageFormat, Rgb32FImage, RgbImage};

use super::tiff_writer::{Field, Tiff};
use super::{Folder, assert_near, assert_refused, encoded};
use crate::import::{panorama, picture};

#[test]
fn a_picture_is_known_by_its_contents() {
    let formats = [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tiff];
    for format in formats {
        let file = encoded(RgbImage::from_pixel(3, 2, [10, 20, 30].into()), format);
        let image = picture(&Folder::new().put("misnamed.JPG", file)).unwrap();
        assert_eq!((image.dimensions(), image[(2, 1)].0), ((3, 2), [10, 20, 30, 255]));
    }
}

/// Orange, as luma and chroma.
pub(super) fn aerial_photo() -> Vec<u8> {
    let bands = [124.0, 86.0, 182.0].map(|value| vec![value; 4]).into();
    let tiff = Tiff { bands, sample: (1, 8), ..Tiff::new([2, 2], &[]) };
    tiff.with(262, Field::Shorts(vec![6])).with(530, Field::Shorts(vec![1, 1])).bytes()
}

#[test]
fn a_tiff_of_luma_and_chroma_becomes_colour() {
    let image = picture(&Folder::new().put("a.tif", aerial_photo())).unwrap();
    assert_eq!(image[(1, 1)].0, [200, 100, 50, 255]);
}

#[test]
fn a_sky_is_linear_and_finite() {
    let sky = |name, color: [f32; 3], format| {
        let file = encoded(Rgb32FImage::from_pixel(4, 2, color.into()), format);
        panorama(&Folder::new().put(name, file)).unwrap()[(0, 0)].0
    };
    assert_eq!(sky("a.hdr", [8.0, 4.0, 0.5], ImageFormat::Hdr), [8.0, 4.0, 0.5]);
    let wild = [f32::INFINITY, f32::NAN, -1.0];
    assert_eq!(sky("a.exr", wild, ImageFormat::OpenExr), [65_504.0, 0.0, 0.0]);
    let photo = encoded(RgbImage::from_pixel(4, 2, [255, 128, 0].into()), ImageFormat::Png);
    assert_near(
        &panorama(&Folder::new().put("a.png", photo)).unwrap()[(0, 0)].0,
        &[1.0, 0.21586, 0.0],
    );
}

#[test]
fn a_header_past_the_limit_is_refused() {
    let folder = Folder::new();
    let wide = encoded(GrayImage::new(16_386, 1), ImageFormat::Png);
    assert_refused(picture(&folder.put("a.png", wide)), "limit of 16,385");
    let header = |size| format!("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y {size} +X {size}\n");
    assert_refused(panorama(&folder.put("a.hdr", header(99_999))), "limit of 16,385");
    assert_refused(panorama(&folder.put("a.hdr", header(16_000))), "too short");
}
