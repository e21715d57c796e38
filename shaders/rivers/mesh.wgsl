// Draws the rivers' ribbons: into the water's G-buffer, and then into the map of currents.

#import rivers/lib/current_map
#import rivers/lib/toon
#import rivers/lib/white_water
#import water/lib/mesh

// Strips side by side in a ribbon.
const LANES = 4u;
// The ribbon runs on under the banks, so that the ground or a ragged edge ends the water.
const OVERHANG = 1.3;

struct Vertex {
    @builtin(position) clip: vec4f,
    // From the eye, and the section's seconds.
    @location(0) relative: vec4f,
    // The rest of the section, in its own order.
    @location(1) course: vec4f,
    @location(2) state: vec4f,
    @location(3) measures: vec4f,
    @location(4) across: f32,
    @location(5) @interpolate(flat) body: u32,
}

// With `dives`, it sinks below the troughs of the water that it joins.
fn ribbon_vertex(number: u32, strip: u32, dives: bool) -> Vertex {
    const DIVE_DEPTHS = 2.0;
    let it = sections[number / 2u];
    let across = (f32(strip % LANES + number % 2u) / f32(LANES) * 2.0 - 1.0) * OVERHANG;
    let dive = f32(dives) * it.offshore * (1.0 - it.presence) * it.depth * DIVE_DEPTHS;
    let position = point_across(it, water.bodies[strip / LANES].width, across) - UP * dive;
    return Vertex(
        clip_over_ground(position, it.offshore),
        vec4f(position - view.eye, it.seconds),
        vec4f(it.to_bank, it.descent, it.metres_per_second),
        vec4f(it.whiteness, it.churn, it.presence, it.fallen),
        vec4f(it.metres, it.from_foot, it.depth, it.offshore),
        across,
        strip / LANES,
    );
}

fn point_of(it: Vertex) -> RibbonPoint {
    let section = Section(
        view.eye + it.relative.xyz, it.relative.w,
        it.course.xy, it.course.z, it.course.w,
        it.state.x, it.state.y, it.state.z, it.state.w,
        it.measures.x, it.measures.y, it.measures.z, it.measures.w,
    );
    let place = vec2f(it.across * length(section.to_bank), section.metres);
    let pixel = max(sqrt(dpdx(place) * dpdx(place) + dpdy(place) * dpdy(place)), vec2f(1e-4));
    return RibbonPoint(section, it.across, water.bodies[it.body].width, water.bodies[it.body].foam, pixel);
}

// It is slower by the banks.
fn velocity_at(point: RibbonPoint) -> vec2f {
    const BANK_DRAG = 0.35;
    let section = point.section;
    return normalize(vec2f(section.to_bank.y, -section.to_bank.x)) * section.metres_per_second
        * (1.0 - BANK_DRAG * min(square(point.across), 1.0));
}

// The depth that the river's own section has here.
fn channel_depth(point: RibbonPoint, shoals: f32) -> f32 {
    const SHOAL_WIDENING = 0.3;
    return point.section.depth * (1.0 - square(point.across / (1.0 + SHOAL_WIDENING * shoals)));
}

// A waterfall's strands, and the wet rock that reaches a little beyond them.
fn fall_alpha(point: RibbonPoint, foam_cover: f32) -> f32 {
    const WET_ACROSS = vec2f(1.3, 0.9);
    return mix(ramp_over(WET_ACROSS, abs(point.across)), 1.0, foam_cover);
}

@vertex
fn surface_vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) strip: u32) -> Vertex {
    return ribbon_vertex(number, strip, true);
}

@fragment
fn surface(vertex: Vertex) -> @location(0) vec4u {
    const COARSE_CELLS = vec2f(25.0, 60.0);
    const LEAST_SINE = 0.08;
    const EDGE_DEPTH_M = 0.04;
    const LEAST_ALPHA = 0.01;
    const NEAR_LAND_WIDTHS = 3.0;
    const JOINED_PRESENCE = 0.5;
    let point = point_of(vertex);
    let section = point.section;
    var sample: WaterSample;
    sample.distance = length(vertex.relative.xyz);
    sample.body = vertex.body;
    sample.is_river = true;
    sample.velocity = velocity_at(point);
    sample.descent = section.descent;

    let ray = vertex.relative.xyz / sample.distance;
    let to_land = thickness_to(bitcast<f32>(land_texel(vertex.clip.xy).x), sample.distance);
    let measured = to_land * max(abs(dot(ray, mesh_normal(sample))), LEAST_SINE);
    let is_toon = water.bodies[vertex.body].toon == 1u;
    var depth = section.depth;
    if is_toon {
        let paint = toon_ribbon(point);
        sample.alpha = select(paint.cover, paint.between_banks, section.offshore > 0.0);
    } else {
        // The channel's own shape stands in for the ground where that is too coarse or too far to trust.
        let channel = channel_depth(point, shoals_at(point));
        depth = mix(min(measured, channel), channel, ramp_over(COARSE_CELLS, sample.distance / ground.cell_size.x));
        sample.alpha = ramp(0.0, EDGE_DEPTH_M + section.depth * 2.0 * point.pixel.x / point.width, depth);
        let airborne = falling(section.descent) * ramp(0.0, 2.0, section.fallen);
        if airborne > 0.0 {
            sample.alpha = mix(sample.alpha, fall_alpha(point, falling_foam(point).x), airborne);
        }
        sample.alpha *= select(section.presence, 1.0, section.offshore > 0.0);
    }
    // Only land can be blended with, and far behind there may be sky or other water.
    let is_unbacked = measured > NEAR_LAND_WIDTHS * point.width;
    let has_joined = section.offshore > 0.5 && section.presence < JOINED_PRESENCE;
    if sample.alpha < select(LEAST_ALPHA, 0.5, is_unbacked) || has_joined {
        discard;
    }
    sample.alpha = select(sample.alpha, 1.0, is_unbacked);
    sample.shows_land = !is_toon || sample.alpha < 1.0;
    sample.thickness = max(depth, 0.0) / max(abs(ray.y), LEAST_SINE);
    return pack_water_sample(sample);
}

@vertex
fn current_vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) strip: u32) -> Vertex {
    return ribbon_vertex(number, strip, false);
}

// How much the water that the pixel shows is at this point of the ribbon.
fn overlap(vertex: Vertex, point: RibbonPoint, sample: WaterSample) -> f32 {
    const SAME_SHARE = 1e-3;
    const SAME_SINE = 0.1;
    const NEAR_SHARE = 0.2;
    const LEVEL_M = vec2f(0.6, 0.2);
    let distance = length(vertex.relative.xyz);
    let gap = abs(sample.distance - distance);
    if sample.is_river {
        // Where the ribbon dives, its surface was drawn a little way off.
        let slack = SAME_SHARE * distance + point.section.offshore * (1.0 - point.section.presence) * point.width;
        let is_alike = sample.body == vertex.body && abs(sample.descent - point.section.descent) < SAME_SINE;
        return f32(is_alike && gap < slack);
    }
    let body = water.bodies[sample.body];
    let rise = gap * abs(vertex.relative.y) / distance - body.wave_height - body.swell_strength;
    let is_near = sample.distance > 0.0 && gap < NEAR_SHARE * distance + point.width;
    return ramp_over(LEVEL_M, rise) * f32(is_near && body.toon == water.bodies[vertex.body].toon);
}

@fragment
fn current(vertex: Vertex) -> @location(0) vec2u {
    const JET_ACROSS = vec2f(1.3, 0.5);
    const JET_PRESENCE = vec2f(0.06, 1.0);
    const LEAST_SHARE = 0.004;
    let point = point_of(vertex);
    let section = point.section;
    let sample = water_sample_at(vertex.clip.xy);
    var it = RiverCurrent(vertex.body, velocity_at(point), overlap(vertex, point, sample), 0.0, 0.0, 0.0);
    var cover = 1.0;
    if it.share > 0.0 && water.bodies[vertex.body].toon == 1u {
        let paint = toon_ribbon(point);
        it.white = paint.white;
        it.tone = paint.shade;
        cover = paint.cover;
    } else if it.share > 0.0 {
        let shoals = shoals_at(point);
        let depth = select(section.depth, sample.thickness * abs(normalize(vertex.relative.xyz).y), sample.is_river);
        it.foam = foam_amount(point, shoals, depth);
        if falling(section.descent) > 0.0 {
            let fall = falling_foam(point);
            it.white = fall.x / max(fall_alpha(point, fall.x), 1e-3);
            it.tone = fall.y / BRIGHTEST_FALL;
        }
        cover = ramp_over(JET_PRESENCE, max(section.presence, section.churn))
            * ramp_over(JET_ACROSS, abs(point.across));
    }
    it.share *= select(cover, 1.0, sample.is_river);
    if it.share < LEAST_SHARE {
        discard;
    }
    return pack_river_current(it);
}
