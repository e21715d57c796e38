// A cartoon river: flat colour, streaks that run downstream, and a splashing white edge.

#import rivers/lib/splash

// Streaks are laid out by the water's own travel time, so they speed up and stretch on a slope.
fn streaks(reach: Reach, pace: f32, shift: f32) -> f32 {
    let section = reach.section;
    let tiles_per_second = 0.3 / pow(section.width, 0.7);
    let along = section.seconds * tiles_per_second - cycle(tiles_per_second * pace);
    let uv = vec2f(reach.across * 0.36 + shift, along);
    return pattern(TOON_PATTERNS, uv, log2(reach.pixel.x / section.width * 0.72 * NOISE_SIDE)).a;
}

// A fall draws streaks out many times over, so it carries shorter ones.
fn falling_drops(reach: Reach) -> f32 {
    let section = reach.section;
    let tiles_per_second = 1.1 / pow(section.width, 0.5);
    let uv = vec2f(reach.across * 0.3, section.seconds * tiles_per_second - cycle(tiles_per_second));
    return pattern(TOON_PATTERNS, uv, log2(reach.pixel.x / section.width * 0.6 * NOISE_SIDE)).a;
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
    let change = reach.pixel.x / section.width * 14.0 + reach.pixel.y * 0.2 / section.metres_per_second;

    let shade = streaks(reach, 0.8, 0.43);
    var color = mix(mix(deep, pale, 0.42), pale + vec3f(0.1, 0.15, 0.3), steep * 0.8);
    color = mix(color, mix(color * vec3f(0.6, 0.72, 0.88), mix(deep, pale, 0.35), steep), inked(shade - 0.56, change));
    let foam = min(reach.body.foam, 1.5);
    let broken = section.whiteness * 0.1 + 0.16 * ramp(0.0, 4.0 * section.width, section.fallen);
    let streak = mix(streaks(reach, 1.15, 0.0), falling_drops(reach), steep);
    var white = inked(streak - 0.78 + broken * foam + (section.presence - 1.0) * 0.1, change);

    let size = splash_size(section.width);
    let inside = (1.0 - abs(reach.across)) * length(section.to_bank);
    let splash = splash_field(section.seconds, section.width, max(inside, -2.0 * inside) / size, sign(reach.across), reach.pixel.x);
    let hem = inked(splash + (section.presence * foam - 1.0) * 0.8, reach.pixel.x / size * 1.5);
    white = max(white, max(hem, inked(size * 0.08 - inside, reach.pixel.x) * section.presence * step(0.01, foam)));
    // It gives way to still water in tongues, not by fading.
    let tongues = inked(section.presence * 1.3 + shade - 0.9 - (1.0 - section.presence) * square(reach.across), change) * ramp(0.0, 0.15, section.presence);
    let plunge = plunge_foam(reach, pixel) * step(0.01, foam);
    let cover = max(max(inked(inside, reach.pixel.x), hem) * tongues, plunge * inked(inside + size * 0.5, reach.pixel.x));
    return vec4f(whitened(color, max(white, plunge)) * flat_light(reach.sunlight), cover);
}
