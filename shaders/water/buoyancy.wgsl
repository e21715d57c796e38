// Finds how each floating prop lies on the waves, and writes that to the prop's own texel.

#import water/lib/shape

const SIDE = 128u;

struct Floater {
    @location(0) place: vec2f,
    // From the middle of its hull to the two ends, and to the two sides.
    @location(1) to_end: vec2f,
    @location(2) to_side: vec2f,
    @location(3) body: u32,
}

struct Lie {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) lift_and_slope: vec3f,
}

fn lie_on_ocean(floater: Floater) -> vec3f {
    // A hull rides over waves much shorter than its beam.
    let spacing = min(length(floater.to_side), length(floater.to_end)) * 0.5;
    var lift = 0.0;
    var slope = vec2f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let offset = select(floater.to_end, floater.to_side, i > 1u) * select(0.6, -0.6, i % 2u == 1u);
        let height = ocean_height(floater.place + offset, spacing);
        lift += height * 0.25;
        slope += height * offset * 0.5 / dot(offset, offset);
    }
    return vec3f(lift, slope / max(length(slope) * 2.0, 1.0));
}

// A lake's mesh stays level, so its boats only rock.
fn lie_on_lake(floater: Floater) -> vec3f {
    let body = bodies[floater.body];
    let rocking = sin(TAU * vec2f(cycle(0.31), cycle(0.23)) + floater.place * 0.2);
    return vec3f(0.0, rocking * min(body.wave_height + body.swell_strength * 0.2, 0.5) * 0.5 / (1.0 + length(floater.to_end)));
}

@vertex
fn vertex(instance: Floater, @builtin(instance_index) number: u32) -> Lie {
    let uv = (vec2f(vec2u(number % SIDE, number / SIDE)) + 0.5) / f32(SIDE);
    let clip = vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
    if instance.body == OCEAN {
        return Lie(clip, lie_on_ocean(instance));
    }
    return Lie(clip, lie_on_lake(instance));
}

@fragment
fn main(lie: Lie) -> @location(0) vec4f {
    return vec4f(lie.lift_and_slope, 0.0);
}
