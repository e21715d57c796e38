//! Colour lookup tables in the `.cube` format of Adobe and Resolve: a cube, a curve for each
//! channel, or a curve and then a cube.

use glam::{UVec3, Vec3};

use super::source::{Source, quoted};
use crate::diagnostic::Result;
use crate::import::Location;

const LARGEST_CUBE: usize = 129;
const LONGEST_CURVE: usize = 65_536;
const MOST_BYTES: u64 = 128 << 20;
/// Of the cube that stands in for curves, or for a table that does not run from 0 to 1.
const RESAMPLED_SIDE: usize = 65;

/// What each colour from black to white becomes. Red runs fastest, and blue slowest.
pub struct Lut {
    pub side: u32,
    pub colors: Vec<Vec3>,
}

impl Lut {
    pub fn grade(&self, color: Vec3) -> Vec3 {
        let table = Table { side: self.side as usize, domain: [Vec3::ZERO, Vec3::ONE] };
        table.in_cube(&self.colors, color).saturate()
    }
}

/// One of a file's two tables: how many entries it has along a side, and the colours that they span.
#[derive(Clone, Copy, PartialEq)]
struct Table {
    side: usize,
    domain: [Vec3; 2],
}

impl Table {
    /// The entry before a colour on each axis, and the share of the way to the next.
    fn find(self, color: Vec3) -> (UVec3, Vec3) {
        let ([least, most], last) = (self.domain, self.side as f32 - 1.0);
        let place = ((color - least) / (most - least)).saturate() * last;
        let before = place.floor().min(Vec3::splat(last - 1.0));
        (before.as_uvec3(), place - before)
    }

    fn along_curves(self, rows: &[Vec3], color: Vec3) -> Vec3 {
        let (before, share) = self.find(color);
        let at = |axis: usize| {
            rows[before[axis] as usize].lerp(rows[before[axis] as usize + 1], share[axis])[axis]
        };
        Vec3::new(at(0), at(1), at(2))
    }

    fn in_cube(self, rows: &[Vec3], color: Vec3) -> Vec3 {
        let (before, share) = self.find(color);
        let corners = (0..8).map(|corner| UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
        let weighed = corners.map(|step| {
            let [r, g, b] = (before + step).to_array().map(|it| it as usize);
            rows[(b * self.side + g) * self.side + r]
                * (1.0 - (step.as_vec3() - share).abs()).element_product()
        });
        weighed.sum()
    }
}

pub fn lut(location: &Location) -> Result<Lut> {
    let source = Source::new(location)?;
    if source.length > MOST_BYTES {
        return Err(source.error("it is past the limit of 128 MiB for a .cube file"));
    }
    let unit = Table { side: 0, domain: [Vec3::ZERO, Vec3::ONE] };
    let (mut curves, mut cube, mut rows) = (unit, unit, Vec::new());
    let text = source.text(MOST_BYTES)?.replace("\r\n", "\n");
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let line = line.split('#').next().unwrap_or_default();
        let words =
            Vec::from_iter(line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()));
        let Some(first) = words.first().map(|word| word.to_uppercase()) else { continue };
        let numbers = |words: &[&str], count: usize| {
            let parsed = words.iter().map(|it| it.parse().ok().filter(|it: &f32| it.is_finite()));
            parsed.collect::<Option<Vec<f32>>>().filter(|it| it.len() == count).ok_or_else(|| {
                let found = quoted(line.trim());
                source.error_at(
                    number,
                    format!("expected {count} numbers, with a point for decimals, in {found}"),
                )
            })
        };
        let side =
            |most: usize| match words[1..] {
                [word]
                    if let Ok(side @ 2..) = word.parse()
                        && side <= most =>
                {
                    Ok(side)
                }
                _ => Err(source
                    .error_at(number, format!("{first} must be from 2 to the limit of {most}"))),
            };
        let range = || numbers(&words[1..], 2).map(|it| [it[0], it[1]].map(Vec3::splat));
        match &*first {
            "LUT_1D_SIZE" => curves.side = side(LONGEST_CURVE)?,
            "LUT_3D_SIZE" => cube.side = side(LARGEST_CUBE)?,
            "LUT_1D_INPUT_RANGE" => curves.domain = range()?,
            "LUT_3D_INPUT_RANGE" => cube.domain = range()?,
            "DOMAIN_MIN" | "DOMAIN_MAX" => {
                let (end, color) = (
                    usize::from(first == "DOMAIN_MAX"),
                    Vec3::from_slice(&numbers(&words[1..], 3)?),
                );
                (curves.domain[end], cube.domain[end]) = (color, color);
            }
            // A title, or a keyword of some other program's.
            _ if rows.is_empty()
                && first.starts_with(char::is_alphabetic)
                && first.parse::<f32>().is_err() => {}
            _ => rows.push(Vec3::from_slice(&numbers(&words, 3)?)),
        }
    }
    let wanted = curves.side + cube.side.pow(3);
    if wanted == 0 {
        return Err(
            source.error("it has no LUT_3D_SIZE or LUT_1D_SIZE; export the grade as a .cube file")
        );
    }
    if rows.len() != wanted {
        return Err(source
            .damaged(format!("its size calls for {wanted} colours, and it has {}", rows.len())));
    }
    if [curves, cube].iter().any(|table| table.domain[0].cmpge(table.domain[1]).any()) {
        return Err(source.error("its domain's least value is not below its greatest"));
    }
    if curves.side == 0 && cube.domain == unit.domain {
        return Ok(Lut { side: cube.side as u32, colors: rows });
    }
    let (side, (curve_rows, cube_rows)) = (RESAMPLED_SIDE, rows.split_at(curves.side));
    let colors = (0..side.pow(3)).map(|index| {
        let entry = [index % side, index / side % side, index / side / side].map(|it| it as f32);
        let color = Vec3::from(entry) / (side - 1) as f32;
        let color = if curves.side > 0 { curves.along_curves(curve_rows, color) } else { color };
        if cube.side > 0 { cube.in_cube(cube_rows, color) } else { color }
    });
    Ok(Lut { side: side as u32, colors: colors.collect() })
}

/// The text of a user's shader.
pub fn shader(location: &Location) -> Result<String> {
    const MOST_BYTES: u64 = 1 << 20;
    let source = Source::new(location)?;
    if source.length > MOST_BYTES {
        return Err(source.error("it is past the limit of 1 MiB for a shader"));
    }
    source.text(MOST_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SWAP: &str = "TITLE \"red for blue\"\nLUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";

    fn read(text: &str) -> Result<Lut> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.cube"), text).unwrap();
        lut(&Location::disk(folder.path().join("a.cube")))
    }

    #[test]
    fn a_cube_reads_alike_however_it_was_saved() {
        let clean = read(SWAP).unwrap();
        assert_eq!((clean.side, clean.colors[1]), (2, Vec3::Z));
        let commented = format!("\u{feff}# made by hand\n\n{}", SWAP.replace('\n', "  \r\n\r\n"));
        for text in
            [commented, SWAP.replace(' ', "\t"), SWAP.to_lowercase(), SWAP.replace('\n', "\r")]
        {
            assert_eq!(read(&text).unwrap().colors, clean.colors, "{text:?}");
        }
    }

    #[test]
    fn curves_and_a_domain_become_a_cube() {
        let halved = read(&SWAP.replace("SIZE 2", "SIZE 2\nDOMAIN_MAX 2 2 2")).unwrap();
        assert_eq!(halved.colors[64], Vec3::Z * 0.5);
        let curved = read("LUT_1D_SIZE 3\n0 0 1\n0.1 0 1\n1 0 0\n").unwrap();
        assert_eq!(
            [curved.colors[32], curved.colors[64]],
            [Vec3::new(0.1, 0.0, 1.0), Vec3::new(1.0, 0.0, 1.0)]
        );
    }

    #[test]
    fn a_bad_cube_is_refused_with_its_cause() {
        for (from, to, cause) in [
            ("1 1 1\n", "", "calls for 8 colours, and it has 7"),
            ("0 1 0", "0 0,5 0", "a.cube:5: expected 3 numbers"),
            ("0 1 0", "0 nan 0", "a.cube:5"),
            ("SIZE 2", "SIZE 4000000", "limit of 129"),
            ("LUT_3D_SIZE 2", "", "no LUT_3D_SIZE"),
        ] {
            let message = read(&SWAP.replace(from, to)).err().unwrap().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
