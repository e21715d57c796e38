// Rain rings, as water reads them.

// Their slope along x and z, and the slope variance of those too small for the pixel.
fn rain_ripples(position: vec3f, footprint: f32) -> vec3f {
    return vec3f(0.0);
}
