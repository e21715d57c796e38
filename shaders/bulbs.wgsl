// The glowing bulb of each of the scene's own lights. One smaller than a pixel is drawn larger and fainter.

#import lib/lamps
#import lib/sky

struct Bulb {
    @builtin(position) clip: vec4f,
    // From its middle, in its radii.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) radiance: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) lamp: u32) -> Bulb {
    const LEAST_PIXELS = 1.3;
    // What is seen of it from outside its beam.
    const STRAY_SHARE = 0.01;
    const BRIGHTEST_EXPOSED = 40.0;
    let place = lamps.places[lamp];
    let distance = distance(place.xyz, view.eye) + 1e-3;
    let toward = (place.xyz - view.eye) / distance;
    let radius = max(place.w, distance * whole_pixel_angle() * LEAST_PIXELS) * f32(place.w > 0.0);
    let right = normalize(cross(toward, UP) + vec3f(1e-4, 0.0, 0.0));
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let position = place.xyz + (right * offset.x + cross(right, toward) * offset.y) * radius - toward * place.w;
    let radiance = prop_lamp_intensity(lamp) * max(beam_share(lamp, -toward), STRAY_SHARE)
        * air_transmittance(view.eye, toward, distance) / (0.5 * PI * radius * radius + 1e-9);
    let excess = max(luminance(radiance) * frame.exposure / BRIGHTEST_EXPOSED, 1.0);
    return Bulb(clip_of(position), offset, radiance / excess);
}

@fragment
fn main(bulb: Bulb) -> @location(0) vec4f {
    return vec4f(min(bulb.radiance * saturate(1.0 - dot(bulb.offset, bulb.offset)), vec3f(BRIGHTEST)), 0.0);
}
