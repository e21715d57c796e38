//! Words as pixels. Outlines are filled at the very size that they are seen, so they are always sharp.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, ScaleFont, point};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use glam::{UVec2, Vec2};
use unicode_normalization::UnicodeNormalization;

/// In heights of the letters: from one line to the next, and how much wider a stroke is made, since
/// the face is a light one.
const LEADING: f32 = 1.15;
const EMBOLDENING: f32 = 0.032;

/// Each has letters that those before it lack.
static FONTS: LazyLock<Vec<FontRef>> = LazyLock::new(|| {
    let files = [UBUNTU_LIGHT, HACK_REGULAR];
    files.into_iter().filter_map(|file| FontRef::try_from_slice(file).ok()).collect()
});

/// How much of each pixel is inked, row by row.
pub struct Lettering {
    pub size: UVec2,
    pub ink: Vec<u8>,
}

fn glyph_of(letter: char) -> Option<(&'static FontRef<'static>, GlyphId)> {
    FONTS.iter().map(|font| (font, font.glyph_id(letter))).find(|(_, id)| id.0 != 0)
}

/// With each accent joined to its letter.
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.nfc().map(|it| if it == '\t' { ' ' } else { it }).filter(|it| !it.is_control())
}

/// The letters that cannot be drawn.
pub fn missing(text: &str) -> String {
    letters(text).filter(|&letter| glyph_of(letter).is_none()).collect()
}

/// Each letter's font, glyph and pen position, in lines no wider than `width` if they can be broken.
fn lay_out(
    text: &str,
    height: f32,
    width: f32,
) -> (Vec<(&'static FontRef<'static>, GlyphId, Vec2)>, Vec2) {
    let (mut placed, mut widest, mut line) = (Vec::new(), 0.0_f32, 0.0);
    for paragraph in text.lines() {
        let mut pen = 0.0;
        for word in paragraph.split_inclusive(' ') {
            let glyphs = Vec::from_iter(letters(word).map(|letter| {
                let (font, id) = glyph_of(letter).unwrap_or((&FONTS[0], GlyphId(0)));
                (
                    font,
                    id,
                    font.as_scaled(height).h_advance(id) + height * EMBOLDENING / 2.0,
                    letter == ' ',
                )
            }));
            let length: f32 = glyphs.iter().filter(|it| !it.3).map(|it| it.2).sum();
            for (index, &(font, id, advance, is_space)) in glyphs.iter().enumerate() {
                if pen > 0.0 && !is_space && pen + if index == 0 { length } else { advance } > width
                {
                    (pen, line) = (0.0, line + 1.0);
                }
                placed.push((font, id, Vec2::new(pen, line * height * LEADING)));
                pen += advance;
                widest = if is_space { widest } else { widest.max(pen) };
            }
        }
        line += 1.0;
    }
    (placed, Vec2::new(widest, line * height * LEADING))
}

impl Lettering {
    /// `height` is of a line's letters, in pixels. What does not fit in `room` is cut off.
    pub fn of(text: &str, height: f32, room: UVec2) -> Self {
        let (placed, size) = lay_out(text, height, room.x as f32);
        // Room for what leans out of its place.
        let edge = (height * 0.08).ceil();
        let size = (size + Vec2::X * 2.0 * edge).ceil().as_uvec2().min(room).max(UVec2::ONE);
        let baseline = FONTS[0].as_scaled(height).ascent() + height * (LEADING - 1.0) / 2.0;
        let mut ink = vec![0_u8; size.element_product() as usize];
        let stroke = height * EMBOLDENING;
        let strikes = [Vec2::ZERO, Vec2::X, Vec2::Y * -0.6, Vec2::new(1.0, -0.6)];
        for (font, id, pen) in placed.into_iter().take_while(|it| it.2.y < size.y as f32) {
            let pen = Vec2::new(pen.x + edge, (pen.y + baseline).round());
            for at in strikes.map(|strike| pen + strike * stroke) {
                let Some(outline) =
                    font.outline_glyph(id.with_scale_and_position(height, point(at.x, at.y)))
                else {
                    continue;
                };
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    let (x, y) = (x as i32 + corner.x as i32, y as i32 + corner.y as i32);
                    if (0..size.x as i32).contains(&x) && (0..size.y as i32).contains(&y) {
                        let pixel = &mut ink[y as usize * size.x as usize + x as usize];
                        *pixel = (*pixel).max((cover.min(1.0).powf(0.8) * 255.0).round() as u8);
                    }
                });
            }
        }
        Self { size, ink }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: UVec2 = UVec2::splat(4000);

    #[test]
    fn an_accent_is_drawn_however_it_was_typed() {
        let [plain, joined, apart] =
            ["e", "é", "e\u{301}"].map(|text| Lettering::of(text, 30.0, ROOM).ink);
        assert!(joined == apart && joined != plain);
        assert_eq!(missing("Žďár Łódź Ølen Ελλάδα Волга m³ → 湖"), "湖");
    }

    #[test]
    fn edges_are_about_a_pixel_wide_at_any_size() {
        for height in [40.0, 800.0] {
            let Lettering { size, ink } = Lettering::of("I", height, ROOM);
            let row = &ink[(size.y / 2 * size.x) as usize..][..size.x as usize];
            assert!(
                row.contains(&255) && row.iter().filter(|it| (1..255).contains(*it)).count() <= 3
            );
        }
    }

    #[test]
    fn long_text_is_broken_to_fit() {
        let [line, broken] = [4000, 200]
            .map(|width| Lettering::of("one two three four five six", 30.0, ROOM.with_x(width)));
        let inked = |it: &Lettering| it.ink.iter().map(|&it| f64::from(it)).sum::<f64>();
        assert!(broken.size.x <= 200 && broken.size.y > line.size.y);
        assert!((inked(&broken) / inked(&line) - 1.0).abs() < 0.02);
    }
}
