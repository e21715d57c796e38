// Crisp edges, and the measures of the web that is baked and drawn with them.

#import lib/common

// Across the web's tile.
const WEB_CELLS = 9.0;
// In cells: half a line's width, and the distances that its channel spans.
const WEB_LINE = 0.015;
const WEB_RANGE = 0.6;

// The share of a pixel where a field is above 0, if it changes by `change` across the pixel.
fn aa_step(field: f32, change: f32) -> f32 {
    return saturate(0.5 + field / max(change, 1e-5));
}
