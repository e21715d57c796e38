// The orb: a ball of churning plasma in a corona, on a quad that faces the eye.

#import storm/lib/cloud
#import storm/lib/glow
#import storm/lib/light

var between: texture_2d<f32>;

// In the orb's radii.
const CORONA_REACH = 7.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let orb = storm_light.lamps[0];
    let offset = orb.xyz - view.eye;
    if length(offset) < orb.w * CORONA_REACH * 2.0 {
        return vec4f(corner, 0.5, 1.0);
    }
    let side = normalize(cross(offset, UP) + vec3f(1e-3, 0.0, 0.0));
    let above = normalize(cross(side, offset));
    return glow_clip(orb.xyz + (side * corner.x + above * corner.y) * orb.w * CORONA_REACH * 1.2);
}

// From 0 to 1, with thin bright veins.
fn plasma(direction: vec3f, scale: f32) -> f32 {
    let place = direction * scale + vec3f(0.0, -cycle(0.02), 0.0);
    let bend = textureSampleLevel(storm_detail, tiled, place.zxy * 0.7 + cycle(0.013), 0.0).a;
    return square(saturate(1.0 - abs(textureSampleLevel(storm_detail, tiled, place + bend * 0.25, 0.0).g - 0.5) * 5.0));
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let uv = pixel.xy / view.size;
    let ray = ray_at(uv);
    let orb = storm_light.lamps[0];
    let offset = (orb.xyz - view.eye) / orb.w;
    let along = max(dot(offset, ray), 0.0);
    let miss = ray * along - offset;
    let off_centre = length(miss);
    let depth = sqrt(max(1.0 - off_centre * off_centre, 0.0));
    let edge = max(view.pixel_angle * along, 0.03);

    let veins = plasma(model_direction(miss - ray * depth) / storm.scale / max(off_centre, 1.0), 0.13);
    let ball = ramp(1.0 + edge, 1.0 - edge, off_centre) * (0.32 + 1.1 * veins + 7.0 * pow(depth, 12.0) + 1.0 * square(square(1.0 - depth)));
    let height = max(off_centre - 1.0, 0.0);
    let corona = (0.3 * exp(-height * mix(5.0, 2.6, veins)) + 0.2 / square(1.0 + height)) * square(ramp(CORONA_REACH, 1.0, off_centre));

    let color = storm_light.intensities[0].rgb;
    let hue = color / max(max(color.r, max(color.g, color.b)), 1e-9);
    let clear = textureSampleLevel(between, clamped, uv, 0.0).a * f32(is_in_sight(pixel.xy, (along - depth) * orb.w));
    // It thins out as the eye enters it, so that flying through is no white-out.
    return vec4f(hue * (ball + corona) * clear * ramp(0.5, 2.5, length(offset)) * 2.2 / frame.exposure, 0.0);
}
