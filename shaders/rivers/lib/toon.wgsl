// The pattern on a cartoon river: streaks that run downstream, and a splashing white edge.

#import rivers/lib/splash

// Streaks are laid out by the water's own travel time, so they speed up and stretch on a slope.
fn streaks(point: RibbonPoint, pace: f32, shift: f32) -> f32 {
    const STREAK_TILES_PER_S = 0.3; // on a river a metre wide
    const SLOWING_EXPONENT = 0.7;
    const STREAK_TILES_TO_BANK = 0.36;
    let section = point.section;
    let tiles_per_second = STREAK_TILES_PER_S / pow(max(point.width, 0.0), SLOWING_EXPONENT);
    let along = section.seconds * tiles_per_second - cycle(tiles_per_second * pace);
    let uv = vec2f(point.across * STREAK_TILES_TO_BANK + shift, along);
    return pattern(
        TOON_PATTERNS, uv, log2(point.pixel.x / point.width * (2.0 * STREAK_TILES_TO_BANK) * NOISE_SIDE),
    ).a;
}

// A fall draws streaks out many times over, so it carries shorter ones.
fn falling_drops(point: RibbonPoint) -> f32 {
    const DROP_TILES_PER_S = 1.1;
    const DROP_TILES_TO_BANK = 0.3;
    let section = point.section;
    let tiles_per_second = DROP_TILES_PER_S / sqrt(point.width);
    let uv = vec2f(point.across * DROP_TILES_TO_BANK, section.seconds * tiles_per_second - cycle(tiles_per_second));
    return pattern(TOON_PATTERNS, uv, log2(point.pixel.x / point.width * (2.0 * DROP_TILES_TO_BANK) * NOISE_SIDE)).a;
}

// Rings of foam that spread from the foot of a fall.
fn plunge_foam(point: RibbonPoint, pixel: f32) -> f32 {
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
    let section = point.section;
    let offset = vec2f(point.across * length(section.to_bank), section.from_foot) / point.width;
    let drops = pattern(
        TOON_PATTERNS,
        offset * TILES_A_WIDTH - vec2f(0.0, cycle(DRIFT_TILES_PER_S)),
        log2(pixel / point.width * TILES_A_WIDTH * NOISE_SIDE),
    ).b;
    let out = length(offset * RING_SQUASH) + (0.5 - drops) * RAGGEDNESS;
    let ring = RING_HALF_WIDTH * (1.0 - out / RINGS_REACH)
        - abs(fract(out / RING_SPACING - cycle(RING_HZ)) - 0.5) * RING_SPACING;
    return aa_step(max(0.5 - out, ring), pixel / point.width) * ramp_over(LEVEL_SINES, section.descent)
        * step(LEAST_CHURN, section.churn);
}

// Shares of the pixel.
struct ToonRibbon {
    white: f32,
    shade: f32,
    // It breaks into tongues at its ends.
    cover: f32,
    between_banks: f32,
}

fn toon_ribbon(point: RibbonPoint) -> ToonRibbon {
    let section = point.section;
    let pixel = sqrt(point.pixel.x * point.pixel.y);
    let steep = falling(section.descent);
    let change = point.pixel.x / point.width * 14.0 + point.pixel.y * 0.2 / section.metres_per_second;

    const SHADE_PACE = 0.8;
    const SHADE_THRESHOLD = 0.56;
    const MOST_FOAM = 1.5;
    const RAPIDS_STREAKS = 0.1;
    const FALL_STREAKS = 0.16;
    const BROKEN_WIDTHS = 4.0;
    const STREAK_PACE = 1.15;
    const STREAK_THRESHOLD = 0.78;
    let shade = streaks(point, SHADE_PACE, 0.43);
    let foam = min(point.foam, MOST_FOAM);
    let broken = section.whiteness * RAPIDS_STREAKS
        + FALL_STREAKS * ramp(0.0, BROKEN_WIDTHS * point.width, section.fallen);
    let streak = mix(streaks(point, STREAK_PACE, 0.0), falling_drops(point), steep);
    var white = aa_step(streak - STREAK_THRESHOLD + broken * foam + (section.presence - 1.0) * 0.1, change);

    const EDGE_PIXELS = 1.5;
    const OUTLINE_SIZES = 0.08;
    const LEAST_FOAM = 0.01;
    const TONGUE_THRESHOLD = 0.9;
    const ONSET_PRESENCE = vec2f(0.0, 0.15);
    let size = splash_size(point.width);
    let inside = (1.0 - abs(point.across)) * length(section.to_bank);
    let splash = splash_field(
        section.seconds, point.width, max(inside, -2.0 * inside) / size, sign(point.across), point.pixel.x,
    );
    let hem = aa_step(splash + (section.presence * foam - 1.0) * 0.8, point.pixel.x / size * EDGE_PIXELS);
    white = max(
        white,
        max(hem, aa_step(size * OUTLINE_SIZES - inside, point.pixel.x) * section.presence * step(LEAST_FOAM, foam)),
    );
    // It gives way to still water in tongues, not by fading.
    let tongues = aa_step(
        section.presence * 1.3 + shade - TONGUE_THRESHOLD - (1.0 - section.presence) * square(point.across), change,
    ) * ramp_over(ONSET_PRESENCE, section.presence);
    let plunge = plunge_foam(point, pixel) * step(LEAST_FOAM, foam);
    let outline = max(aa_step(inside, point.pixel.x), hem);
    let cover = max(outline * tongues, plunge * aa_step(inside + size * 0.5, point.pixel.x));
    return ToonRibbon(max(white, plunge), aa_step(shade - SHADE_THRESHOLD, change), cover, max(cover, outline));
}
