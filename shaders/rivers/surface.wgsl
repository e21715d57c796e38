// Shades the rivers' ribbons, and pastes them into the lit view.

#import rivers/lib/realistic
#import rivers/lib/toon

override IS_TOON: bool;

// What `ribbon` drew; alpha is 0 elsewhere.
var ribbons: texture_2d<f32>;

// The ribbon runs on under the banks, so that the ground or a ragged edge ends the water.
const OVERHANG = 1.3;

struct Point {
    @builtin(position) clip: vec4f,
    // From the eye, and the section's seconds.
    @location(0) relative: vec4f,
    // The rest of the section, in its own order, and last the way across it.
    @location(1) course: vec4f,
    @location(2) state: vec4f,
    @location(3) measures: vec4f,
    @location(4) @interpolate(flat) width: f32,
    @location(5) @interpolate(flat) body: u32,
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) strip: u32) -> Point {
    let it = sections[number / 2u];
    let across = (f32(strip % LANES + number % 2u) / f32(LANES) * 2.0 - 1.0) * OVERHANG;
    let position = point_across(it, across);
    return Point(
        clip_over_ground(position),
        vec4f(position - view.eye, it.seconds),
        vec4f(it.to_bank, it.descent, it.metres_per_second),
        vec4f(it.whiteness, it.churn, it.presence, it.fallen),
        vec4f(it.metres, it.from_foot, it.depth, across),
        it.width,
        strip / LANES,
    );
}

fn section_of(point: Point) -> Section {
    let course = point.course;
    let state = point.state;
    let measures = point.measures;
    return Section(
        view.eye + point.relative.xyz, point.relative.w,
        course.xy, course.z, course.w,
        state.x, state.y, state.z, state.w,
        measures.x, measures.y, measures.z, point.width,
    );
}

@fragment
fn ribbon(point: Point) -> @location(0) vec4f {
    var reach: Reach;
    reach.body = water.bodies[point.body];
    reach.section = section_of(point);
    reach.across = point.measures.w;
    reach.distance = length(point.relative.xyz);
    reach.ray = point.relative.xyz / reach.distance;
    reach.downstream = downstream_of(reach.section);
    reach.rightward = normalize(vec3f(point.course.x, 0.0, point.course.y));
    reach.normal = cross(reach.rightward, reach.downstream);
    let place = vec2f(reach.across * length(reach.section.to_bank), reach.section.metres);
    reach.pixel = max(sqrt(dpdx(place) * dpdx(place) + dpdy(place) * dpdy(place)), vec2f(1e-4));

    const NO_LAND_M = 1e3;
    let land = textureLoad(bed, whole2(point.clip.xy), 0).a * M_PER_KM;
    reach.thickness = select(max(land - reach.distance, 0.0), NO_LAND_M, land == 0.0);
    let under = textureLoad(behind, whole2(point.clip.xy), 0);
    reach.is_over_still = under.a * M_PER_KM != land;
    let position = reach.section.centre;
    reach.sunlight = sunlight_at(position + reach.normal * 0.5, reach.normal, site_at(position.xz), false);

    const LEAST_COVER = 0.01;
    var color: vec4f;
    if IS_TOON {
        color = toon_river(reach);
    } else {
        color = realistic_river(reach);
    }
    // The sky is not drawn yet, so there is nothing to blend with.
    let is_against_sky = under.a == 0.0;
    if color.a < select(LEAST_COVER, 0.5, is_against_sky) {
        discard;
    }
    return vec4f(
        min(mix(under.rgb, color.rgb, select(color.a, 1.0, is_against_sky)), vec3f(BRIGHTEST)),
        reach.distance / M_PER_KM,
    );
}

@fragment
fn pasted(point: Point) -> @location(0) vec4f {
    let texel = textureLoad(ribbons, whole2(point.clip.xy), 0);
    if texel.a == 0.0 {
        discard;
    }
    return texel;
}
