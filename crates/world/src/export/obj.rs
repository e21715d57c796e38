//! Wavefront OBJ: an object for each surface. The format has no place for shore alpha.

use std::io::{self, Write};

use super::{GENERATOR, Surface, Vertex};

pub(super) fn write(surfaces: &[Surface], file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "# Made by {GENERATOR}. Metres; x east, y up, z south.")?;
    let mut first = 1;
    for surface in surfaces {
        writeln!(file, "o {}", plain(&surface.name))?;
        for Vertex { position, .. } in &surface.vertices {
            writeln!(file, "v {} {} {}", position.x, position.y, position.z)?;
        }
        for uv in surface.vertices.iter().map(Vertex::upward_uv) {
            writeln!(file, "vt {} {}", uv.x, uv.y)?;
        }
        for Vertex { normal, .. } in &surface.vertices {
            writeln!(file, "vn {} {} {}", normal.x, normal.y, normal.z)?;
        }
        for triangle in surface.triangles() {
            let [a, b, c] = triangle.map(|index| first + index as usize);
            writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
        }
        first += surface.vertices.len();
    }
    Ok(())
}

/// One word that neither starts a comment, nor ends the line, nor continues it.
fn plain(name: &str) -> String {
    let is_syntax = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '#' | '\\');
    if name.is_empty() { "unnamed".into() } else { name.replace(is_syntax, "_") }
}
