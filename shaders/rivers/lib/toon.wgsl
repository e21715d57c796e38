// A cartoon river: flat colour, streaks that run downstream, and a splashing white edge.

#import rivers/lib/splash

// Streaks are laid out by the water's own travel time, so they speed up and stretch on a slope.
fn streaks(reach: Reach, pace: f32, shift: f32) -> f32 {
    const STREAK_TILES_PER_S = 0.3; // on a river a metre wide
    const SLOWING_EXPONENT = 0.7;
    const STREAK_TILES_TO_BANK = 0.36;
    let section = reach.section;
    let tiles_per_second = STREAK_TILES_PER_S / pow(section.width, SLOWING_EXPONENT);
    let along = section.seconds * tiles_per_second - cycle(tiles_per_second * pace);
    let uv = vec2f(reach.across * STREAK_TILES_TO_BANK + shift, along);
    return pattern(
        TOON_PATTERNS, uv, log2(reach.pixel.x / section.width * (2.0 * STREAK_TILES_TO_BANK) * NOISE_SIDE),
    ).a;
}

// A fall draws streaks out many times over, so it carries shorter ones.
fn falling_drops(reach: Reach) -> f32 {
    const DROP_TILES_PER_S = 1.1;
    const DROP_TILES_TO_BANK = 0.3;
    let section = reach.section;
    let tiles_per_second = DROP_TILES_PER_S / pow(section.width, 0.5);
    let uv = vec2f(reach.across * DROP_TILES_TO_BANK, section.seconds * tiles_per_second - cycle(tiles_per_second));
    return pattern(TOON_PATTERNS, uv, log2(reach.pixel.x / section.width * (2.0 * DROP_TILES_TO_BANK) * NOISE_SIDE)).a;
}

// Rings of foam that spread from the foot of a fall.
fn plunge_foam(reach: Reach, pixel: f32) -> f32 {
    const TILES_A_WIDTH = 0.6;
    const DRIFT_TILES_PER_S = 0.12;
    const RING_SQUASH = vec2f(0.6, 1.0);
    const RAGGEDNESS = 0.16;
    const RING_HALF_WIDTH = 0.075;
    const RINGS_REACH = 1.7;
    const RING_SPACING = 0.36; // these three in river widths
    const RING_HZ = 0.55;
    const LEVEL_SINES = vec2f(0.4, 0.2);
    const LEAST_CHURN = 0.1;
    let section = reach.section;
    let offset = vec2f(reach.across * length(section.to_bank), section.from_foot) / section.width;
    let drops = pattern(
        TOON_PATTERNS,
        offset * TILES_A_WIDTH - vec2f(0.0, cycle(DRIFT_TILES_PER_S)),
        log2(pixel / section.width * TILES_A_WIDTH * NOISE_SIDE),
    ).b;
    let out = length(offset * RING_SQUASH) + (0.5 - drops) * RAGGEDNESS;
    let ring = RING_HALF_WIDTH * (1.0 - out / RINGS_REACH)
        - abs(fract(out / RING_SPACING - cycle(RING_HZ)) - 0.5) * RING_SPACING;
    return aa_step(max(0.5 - out, ring), pixel / section.width) * ramp_over(LEVEL_SINES, section.descent)
        * step(LEAST_CHURN, section.churn);
}

// Colour, and the share of the pixel that it covers.
fn toon_river(reach: Reach) -> vec4f {
    let section = reach.section;
    let pixel = sqrt(reach.pixel.x * reach.pixel.y);
    let steep = falling(section);
    let deep = reach.body.scatter;
    let pale = toon_shallows(deep);
    let change = reach.pixel.x / section.width * 14.0 + reach.pixel.y * 0.2 / section.metres_per_second;

    const SHADE_PACE = 0.8;
    const PALENESS = 0.42;
    const FALL_TINT = vec3f(0.1, 0.15, 0.3);
    const SHADE_TINT = vec3f(0.6, 0.72, 0.88);
    const FALL_SHADE_PALENESS = 0.35;
    const SHADE_THRESHOLD = 0.56;
    const MOST_FOAM = 1.5;
    const RAPIDS_STREAKS = 0.1;
    const FALL_STREAKS = 0.16;
    const BROKEN_WIDTHS = 4.0;
    const STREAK_PACE = 1.15;
    const STREAK_THRESHOLD = 0.78;
    let shade = streaks(reach, SHADE_PACE, 0.43);
    var color = mix(mix(deep, pale, PALENESS), pale + FALL_TINT, steep * 0.8);
    color = mix(
        color,
        mix(color * SHADE_TINT, mix(deep, pale, FALL_SHADE_PALENESS), steep),
        aa_step(shade - SHADE_THRESHOLD, change),
    );
    let foam = min(reach.body.foam, MOST_FOAM);
    let broken = section.whiteness * RAPIDS_STREAKS
        + FALL_STREAKS * ramp(0.0, BROKEN_WIDTHS * section.width, section.fallen);
    let streak = mix(streaks(reach, STREAK_PACE, 0.0), falling_drops(reach), steep);
    var white = aa_step(streak - STREAK_THRESHOLD + broken * foam + (section.presence - 1.0) * 0.1, change);

    const EDGE_PIXELS = 1.5;
    const OUTLINE_SIZES = 0.08;
    const LEAST_FOAM = 0.01;
    const TONGUE_THRESHOLD = 0.9;
    const ONSET_PRESENCE = vec2f(0.0, 0.15);
    let size = splash_size(section.width);
    let inside = (1.0 - abs(reach.across)) * length(section.to_bank);
    let splash = splash_field(
        section.seconds, section.width, max(inside, -2.0 * inside) / size, sign(reach.across), reach.pixel.x,
    );
    let hem = aa_step(splash + (section.presence * foam - 1.0) * 0.8, reach.pixel.x / size * EDGE_PIXELS);
    white = max(
        white,
        max(hem, aa_step(size * OUTLINE_SIZES - inside, reach.pixel.x) * section.presence * step(LEAST_FOAM, foam)),
    );
    // It gives way to still water in tongues, not by fading.
    let tongues = aa_step(
        section.presence * 1.3 + shade - TONGUE_THRESHOLD - (1.0 - section.presence) * square(reach.across), change,
    ) * ramp_over(ONSET_PRESENCE, section.presence);
    let plunge = plunge_foam(reach, pixel) * step(LEAST_FOAM, foam);
    let cover = max(
        max(aa_step(inside, reach.pixel.x), hem) * tongues, plunge * aa_step(inside + size * 0.5, reach.pixel.x),
    );
    return vec4f(whitened(color, max(white, plunge)) * flat_light(reach.sunlight), cover);
}
