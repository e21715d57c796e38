// The strip of splashes that stands against each bank of a cartoon river.

#import lib/lighting
#import lib/sky
#import rivers/lib/splash

struct Splash {
    @builtin(position) clip: vec4f,
    // The section's seconds, and the way up the strip.
    @location(0) place: vec2f,
    // Radiance, and the share of it that the haze lets through.
    @location(1) light: vec4f,
    @location(2) vigour: f32,
    // The river's width, and which bank this is.
    @location(3) @interpolate(flat) bank: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) strip: u32) -> Splash {
    const OUTWARD_LEAN = 0.3;
    const ROOT_ACROSS = 0.97;
    const STANDING_SHARE = 0.8;
    const VIGOUR = vec2f(0.75, 1.0); // in calm water, and in white
    let section = sections[number / 2u];
    let body = water.bodies[strip / 2u];
    let side = f32(strip % 2u) * 2.0 - 1.0;
    let up = f32(number % 2u);
    let rightward = normalize(vec3f(section.to_bank.x, 0.0, section.to_bank.y));
    let leaning = cross(rightward, downstream_of(section)) + rightward * side * OUTWARD_LEAN;
    let position = point_across(section, body.width, side * ROOT_ACROSS)
        + leaning * up * splash_size(body.width) * STANDING_SHARE;
    let light = flat_light(sunlight_at(position, UP, site_at(position.xz), false));
    let through_haze = air_transmittance(view.eye, normalize(position - view.eye), distance(position, view.eye)).g;
    return Splash(
        clip_over_ground(position, 0.0),
        vec2f(section.seconds, up),
        vec4f(light, through_haze),
        mix_over(VIGOUR, section.whiteness) * section.presence * min(body.foam, 1.0),
        vec2f(body.width, side),
    );
}

@fragment
fn main(splash: Splash) -> @location(0) vec4f {
    const ONSET_VIGOUR = vec2f(0.0, 0.3);
    const EDGE_PIXELS = 1.5;
    const SHADE = vec3f(0.16, 0.36, 0.62);
    const RIM = 0.25;
    const FADED_CHANGE = vec2f(1.0, 0.4);
    let change = fwidth(splash.place.y);
    let field = splash_field(
        splash.place.x, splash.bank.x, splash.place.y, splash.bank.y + 0.5, change * splash_size(splash.bank.x),
    ) + (splash.vigour - 1.0) * 0.9;
    let cover = aa_step(field, change * EDGE_PIXELS) * ramp_over(ONSET_VIGOUR, splash.vigour);
    let color = mix(TOON_WHITE, TOON_WHITE * SHADE, aa_step(field - RIM, change * EDGE_PIXELS));
    return vec4f(color * splash.light.rgb, 1.0) * cover * splash.light.a * ramp_over(FADED_CHANGE, change);
}
