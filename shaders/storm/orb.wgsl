// The orb: a ball of churning plasma in a corona, on a quad that faces the eye.

#import storm/lib/cloud
#import storm/lib/glow
#import storm/lib/light

// Its alpha is the transmittance as far as the orb.
var cloud_depth: texture_2d<f32>;

// In the orb's radii.
const CORONA_REACH = 7.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    const QUAD_MARGIN = 1.2;
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let orb = storm_light.lamps[0];
    let offset = orb.xyz - view.eye;
    if length(offset) < orb.w * CORONA_REACH * 2.0 {
        return vec4f(corner, 0.5, 1.0);
    }
    let side = normalize(cross(offset, UP) + vec3f(1e-3, 0.0, 0.0));
    let above = normalize(cross(side, offset));
    return glow_clip(orb.xyz + (side * corner.x + above * corner.y) * orb.w * CORONA_REACH * QUAD_MARGIN);
}

// From 0 to 1, with thin bright veins.
fn plasma(place: vec3f) -> f32 {
    const RISE_TILES_PER_S = 0.02;
    const CHURN_TILES_PER_S = 0.013;
    const BEND_TILES = 0.2;
    const VEIN_SHARPNESS = 22.0;
    let rising = place - UP * cycle(RISE_TILES_PER_S);
    let bend = textureSampleLevel(cloud_detail, tiled, rising.zxy + cycle(CHURN_TILES_PER_S), 0.0).a;
    let off_vein = abs(textureSampleLevel(cloud_detail, tiled, rising + bend * BEND_TILES, 0.0).g - 0.5);
    return 1.0 / (1.0 + square(off_vein * VEIN_SHARPNESS));
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    const LEAST_EDGE_RADII = 0.03;
    let uv = pixel.xy / view.size;
    let ray = ray_at(uv);
    let orb = storm_light.lamps[0];
    let offset = (orb.xyz - view.eye) / orb.w;
    let along = max(dot(offset, ray), 0.0);
    let miss = ray * along - offset;
    let off_centre = length(miss);
    if off_centre > CORONA_REACH {
        return vec4f(0.0);
    }
    let depth = sqrt(max(1.0 - off_centre * off_centre, 0.0));
    let edge = max(view.pixel_angle * along, LEAST_EDGE_RADII);

    const TILES_PER_RADIUS = 0.11;
    const STREAMER_STRETCH = 0.018;
    const BODY_GLOW = 0.22;
    const VEIN_GLOW = 0.9;
    const CORE_GLOW = 9.0;
    const CORE_EXPONENT = 16.0;
    const STREAMER_FALLOFF = vec2f(4.5, 1.5); // per radius, between veins and on them
    const HALO_GLOW = 0.3;
    const HALO_FALLOFF = 0.7;
    let outward = model_direction(miss - ray * depth) / storm.scale / max(off_centre, 1.0);
    let height = max(off_centre - 1.0, 0.0);
    // Beyond the ball its veins are drawn out into streamers.
    let veins = plasma(outward * (TILES_PER_RADIUS + STREAMER_STRETCH * height));
    let ball = ramp(1.0 + edge, 1.0 - edge, off_centre)
        * (BODY_GLOW + VEIN_GLOW * veins + CORE_GLOW * pow(depth, CORE_EXPONENT) + 0.5 * square(1.0 - depth));
    let corona = (
        0.5 * exp(-height * mix_over(STREAMER_FALLOFF, veins)) + HALO_GLOW / square(1.0 + HALO_FALLOFF * height)
    ) * square(ramp(CORONA_REACH, 1.0, off_centre));

    const ENTERING_RADII = vec2f(0.5, 2.5);
    const EXPOSED_BRIGHTNESS = 1.9;
    let color = storm_light.intensities[0].rgb;
    let hue = color / max(max(color.r, max(color.g, color.b)), 1e-9);
    let clear = textureSampleLevel(cloud_depth, clamped, uv, 0.0).a
        * f32(is_in_sight(pixel.xy, (along - depth) * orb.w));
    // It thins out as the eye enters it, so that flying through is no white-out.
    return vec4f(
        (hue * ball + hue * hue * corona) * clear * ramp_over(ENTERING_RADII, length(offset)) * EXPOSED_BRIGHTNESS
            / frame.exposure,
        0.0,
    );
}
