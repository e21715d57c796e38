//! Index lists for a square grid whose shader places each vertex by its number.

/// Triangles over `quads` squares a side, anticlockwise from above. Vertex `i` is at column
/// `i % (quads + 1)` and row `i / (quads + 1)`.
pub(crate) fn triangles(quads: u32) -> Vec<u32> {
    let side = quads + 1;
    let corners = (0..quads * quads).map(|quad| quad / quads * side + quad % quads);
    corners
        .flat_map(|corner| [0, side, side + 1, 0, side + 1, 1].map(|step| corner + step))
        .collect()
}

/// The edges of a list of triangles, as a list of lines.
pub(crate) fn edges(triangles: &[u32]) -> Vec<u32> {
    triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect()
}
