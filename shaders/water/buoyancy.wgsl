// Finds each floating prop's buoyancy pose, its lift and its slope, and writes that to the prop's own texel.

#import water/lib/current
#import water/lib/shape

const SIDE = 128u;

struct Floater {
    @location(0) place: vec2f,
    // From the middle of its hull to the two ends, and to the two sides.
    @location(1) to_end: vec2f,
    @location(2) to_side: vec2f,
    @location(3) body: u32,
}

struct Texel {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) place: vec2f,
    @location(1) @interpolate(flat) hull: vec4f,
    @location(2) @interpolate(flat) body: u32,
}

fn pose_on_ocean(floater: Floater) -> vec3f {
    const PROBED_SHARE = 0.6; // of the way to the hull's edge
    // A hull rides over waves much shorter than its beam.
    let spacing = min(length(floater.to_side), length(floater.to_end)) * 0.5;
    var lift = 0.0;
    var slope = vec2f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let offset = select(floater.to_end, floater.to_side, i > 1u)
            * select(PROBED_SHARE, -PROBED_SHARE, i % 2u == 1u);
        let height = ocean_height(floater.place + offset, spacing);
        lift += height * 0.25;
        slope += height * offset * 0.5 / dot(offset, offset);
    }
    return vec3f(lift, slope / max(length(slope) * 2.0, 1.0));
}

// A lake's mesh stays level, so its boats only rock.
fn pose_on_lake(floater: Floater) -> vec3f {
    const PITCH_HZ = 0.31;
    const ROLL_HZ = 0.23;
    const PHASE_RAD_PER_M = 0.2;
    const SWELL_ROCKING = 0.2;
    let body = water.bodies[floater.body];
    let rocking = sin(TAU * vec2f(cycle(PITCH_HZ), cycle(ROLL_HZ)) + floater.place * PHASE_RAD_PER_M);
    return vec3f(
        0.0,
        rocking * min(body.wave_height + body.swell_strength * SWELL_ROCKING, 0.5) * 0.5
            / (1.0 + length(floater.to_end)),
    );
}

// It lies on the flow's slope, and is tossed by its boils.
fn pose_on_flow(floater: Floater) -> vec3f {
    const TOSSING = 0.3;
    let index = flood_index(floater.place);
    let current = flood_linear(flow_current, index);
    let boil = boils(advection_at(floater.place, current.xy * flood.speed, length(floater.to_side)));
    let height = boil_height(current.xy, current.z, current.w);
    let slope = flood_linear(flood_shape, index).xy + boil.xy * height * TOSSING;
    return vec3f(boil.z * height, slope / max(length(slope) * 2.0, 1.0));
}

@vertex
fn vertex(instance: Floater, @builtin(instance_index) number: u32, @builtin(vertex_index) corner: u32) -> Texel {
    let uv = vec2f(vec2u(number % SIDE + (corner & 1u), number / SIDE + (corner >> 1u))) / f32(SIDE);
    let clip = vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
    return Texel(clip, instance.place, vec4f(instance.to_end, instance.to_side), instance.body);
}

@fragment
fn main(texel: Texel) -> @location(0) vec4f {
    let floater = Floater(texel.place, texel.hull.xy, texel.hull.zw, texel.body);
    if floater.body == OCEAN {
        return vec4f(pose_on_ocean(floater), 0.0);
    }
    if HAS_FLOW {
        return vec4f(pose_on_lake(floater) + pose_on_flow(floater), 0.0);
    }
    return vec4f(pose_on_lake(floater), 0.0);
}
