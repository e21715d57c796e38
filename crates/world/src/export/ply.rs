//! Binary PLY. The format holds one mesh, so the surfaces are joined, and comments say which faces
//! are whose. Vertex colours are white, with shore alpha.

use std::io::{self, Write};

use super::{GENERATOR, Surface, Vertex, write_floats};

/// Readers keep a header's line in a small fixed buffer.
const MAX_NAME_BYTES: usize = 160;

pub(super) fn write(surfaces: &[Surface], file: &mut dyn Write) -> io::Result<()> {
    write_header(surfaces, file)?;
    for vertex in surfaces.iter().flat_map(|surface| &surface.vertices) {
        let (&Vertex { position: p, normal: n, alpha, .. }, uv) = (vertex, vertex.upward_uv());
        write_floats(file, [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y])?;
        file.write_all(&[255, 255, 255, (alpha * 255.0).round() as u8])?;
    }
    let mut first = 0;
    for surface in surfaces {
        for triangle in surface.triangles() {
            file.write_all(&[3])?;
            file.write_all(triangle.map(|index| (first + index).to_le_bytes()).as_flattened())?;
        }
        first += surface.vertices.len() as u32;
    }
    Ok(())
}

fn write_header(surfaces: &[Surface], file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "ply\nformat binary_little_endian 1.0\ncomment made by {GENERATOR}")?;
    let (mut vertices, mut faces) = (0, 0);
    for surface in surfaces {
        let first = faces;
        vertices += surface.vertices.len();
        faces += surface.triangles().len();
        writeln!(file, "comment faces {first} to {}: \"{}\"", faces - 1, plain(&surface.name))?;
    }
    writeln!(file, "element vertex {vertices}")?;
    for name in ["x", "y", "z", "nx", "ny", "nz", "s", "t"] {
        writeln!(file, "property float {name}")?;
    }
    for name in ["red", "green", "blue", "alpha"] {
        writeln!(file, "property uchar {name}")?;
    }
    writeln!(file, "element face {faces}\nproperty list uchar uint vertex_indices\nend_header")
}

/// One line of ASCII, without the words that some readers look for anywhere in the header.
fn plain(name: &str) -> String {
    let mut text: String = name.escape_default().take(MAX_NAME_BYTES).collect();
    for (keyword, break_at) in [("end_header", 3), ("texturefile", 7)] {
        while let Some(start) = text.to_ascii_lowercase().find(keyword) {
            text.insert(start + break_at, ' ');
        }
    }
    text
}
