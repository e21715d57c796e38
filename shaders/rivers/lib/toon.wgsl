// A cartoon river: flat colour, streaks that run downstream, and a splashing white edge.

#import rivers/lib/splash

// Streaks are laid out by the water's own travel time, so they speed up and stretch on a slope.
fn streaks(reach: Reach, pace: f32, shift: f32) -> f32 {
    let section = reach.section;
    let tiles_per_second = 0.42 / pow(section.width, 0.7);
    let along = section.seconds * tiles_per_second - cycle(tiles_per_second * pace);
    let uv = vec2f(reach.across * 0.36 + shift, along);
    return pattern(TOON_PATTERNS, uv, log2(reach.pixel.x / section.width * 0.72 * NOISE_SIDE)).a;
}

// Rings of foam that spread from the foot of a fall.
fn plunge_foam(reach: Reach, pixel: f32) -> f32 {
    let section = reach.section;
    let offset = vec2f(reach.across * length(section.to_bank), section.from_foot) / section.width;
    let drops = pattern(TOON_PATTERNS, offset * 0.6 - vec2f(0.0, cycle(0.12)), log2(pixel / section.width * 0.6 * NOISE_SIDE)).b;
    let out = length(offset * vec2f(0.6, 1.0)) + (0.5 - drops) * 0.16;
    let ring = 0.075 * (1.0 - out / 1.7) - abs(fract(out / 0.36 - cycle(0.55)) - 0.5) * 0.36;
    return inked(max(0.5 - out, ring), pixel / section.width) * ramp(0.4, 0.2, section.descent) * step(0.1, section.churn);
}

// Colour, and the share of the pixel that it covers.
fn toon_river(reach: Reach) -> vec4f {
    let section = reach.section;
    let pixel = sqrt(reach.pixel.x * reach.pixel.y);
    let steep = falling(section);
    let deep = reach.body.scatter;
    let pale = toon_shallows(deep);
    let change = reach.pixel.x / section.width * 10.0 + reach.pixel.y * 0.2 / section.metres_per_second;

    var color = mix(mix(deep, pale, 0.5), pale + vec3f(0.1, 0.15, 0.3), steep * 0.8);
    color = mix(color, mix(color * vec3f(0.6, 0.72, 0.88), mix(deep, pale, 0.35), steep), inked(streaks(reach, 0.8, 0.43) - 0.56, change));
    let foam = min(reach.body.foam, 1.5);
    let broken = section.whiteness * 0.1 + 0.14 * ramp(0.0, 3.0 * section.width, section.fallen);
    var white = inked(streaks(reach, 1.15, 0.0) - 0.76 + broken * foam + (section.presence - 1.0) * 0.3, change);

    let size = splash_size(section.width);
    let inside = (1.0 - abs(reach.across)) * length(section.to_bank);
    let splash = splash_field(section.seconds, section.width, abs(inside) / size, sign(reach.across), reach.pixel.x);
    let hem = inked(splash + (section.presence * foam - 1.0) * 0.8, reach.pixel.x / size * 1.5);
    white = max(white, hem);
    let plunge = plunge_foam(reach, pixel) * step(0.01, foam);
    let cover = max(max(inked(inside, reach.pixel.x), hem) * section.presence, plunge * inked(inside + size * 0.5, reach.pixel.x));
    return vec4f(whitened(color, max(white, plunge)) * flat_light(reach.sunlight), cover);
}
