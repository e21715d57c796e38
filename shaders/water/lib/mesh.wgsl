// What the meshes of the ocean, lakes, floods and rivers share, as they are drawn into the water's G-buffer.

#import water/lib/gbuffer
#import water/lib/shore

const HORIZON = 2e6; // metres

var gbuffer: texture_2d<u32>;

fn land_texel(pixel: vec2f) -> vec4u {
    return textureLoad(gbuffer, texel_within(pixel, textureDimensions(gbuffer)), 0);
}

// Both are distances from the eye. The land's is 0 where there is none.
fn thickness_to(land: f32, distance: f32) -> f32 {
    return select(max(land - distance, 0.0), HORIZON, land == 0.0);
}

fn is_in_sight(body: Body, thickness: f32) -> bool {
    const OPAQUE_OPTICAL_DEPTH = 6.0;
    return thickness * min(body.extinction_per_m.g, body.extinction_per_m.b) < OPAQUE_OPTICAL_DEPTH;
}

// Lines are drawn a little nearer than the faces that they edge.
const LINE_BIAS = vec4f(1.0, 1.0, 1.03, 1.0);

fn wire() -> vec4f {
    const WIRE_COLOR = vec3f(1.6, 0.9, 0.1);
    return vec4f(WIRE_COLOR / frame.exposure, 1.0);
}
