// The glow of each lamp in the rain: its light scattered once along the ray, in closed form (Sun et al. 2005).

#import lib/lamps
#import rain/lib/settings

const HALO_RADIUS_M = 3.5;
// Drops scatter forward, so a halo is no wider than this many radians.
const WIDEST = 0.28;
const SCATTERED = 0.7;

// Its alpha is the kilometres to what the camera sees, or 0 for the sky.
var lit: texture_2d<f32>;

struct Halo {
    @builtin(position) clip: vec4f,
    // From the lamp, in halo radii.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) intensity: vec3f,
    // Metres from the eye, the halo's radius and the lamp's own.
    @location(2) @interpolate(flat) sizes: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) lamp: u32) -> Halo {
    const LAMP_RADII = 16.0;
    let place = lamps.places[lamp];
    let distance = distance(place.xyz, view.eye) + 1e-3;
    let toward = (place.xyz - view.eye) / distance;
    let radius = min(max(HALO_RADIUS_M, place.w * LAMP_RADII), distance * WIDEST);
    let right = normalize(cross(toward, UP) + vec3f(1e-4, 0.0, 0.0));
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let position = place.xyz + (right * offset.x + cross(right, toward) * offset.y) * radius;
    let intensity = prop_lamp_intensity(lamp) * frame.rain.extinction_per_m * SCATTERED
        * exp(-frame.rain.extinction_per_m * distance) * prop_lamp_visibility(lamp, view.eye - place.xyz);
    return Halo(clip_of(position), offset, intensity, vec3f(distance, radius, place.w));
}

fn seen_at(pixel: vec2f) -> f32 {
    let kilometres = textureLoad(lit, texel_within(pixel, textureDimensions(lit)), 0).a;
    return select(kilometres, SKY_KM, kilometres == 0.0) * M_PER_KM;
}

@fragment
fn main(halo: Halo) -> @location(0) vec4f {
    let miss = length(vec2f(length(halo.offset) * halo.sizes.y, halo.sizes.z)) + 1e-4;
    // The inverse square, summed along a ray that passes the lamp, is an angle over the miss.
    let past_lamp = seen_at(halo.clip.xy) - halo.sizes.x;
    let angle = PI * 0.5 * (1.0 + past_lamp / (abs(past_lamp) + miss));
    let light = halo.intensity * angle / miss * square(saturate(1.0 - length(halo.offset)));
    return vec4f(min(light, vec3f(BRIGHTEST)), 0.0);
}
