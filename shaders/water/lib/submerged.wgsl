// What water does to the light and the look of things in and beside it.

#import lib/noise
#import lib/surface
#import water/lib/settings
#import water/lib/shore

// Toward the sun, as seen from under level water.
fn sun_under_water() -> vec3f {
    return -refract(-vec3f(frame.toward_sun.x, abs(frame.toward_sun.y), frame.toward_sun.z), UP, 1.0 / WATER_INDEX);
}

// The share of daylight that reaches a depth.
fn daylight_at_depth(body: u32, depth: f32) -> vec3f {
    return exp(-bodies[body].extinction_per_m * depth / sun_under_water().y);
}

// How much the waves above gather sunlight onto a point: about 1 on average.
fn caustics(position: vec3f, shore: Shore, footprint: f32) -> vec3f {
    let depth = -shore.level_below;
    let strength = f32(water.caustics) * saturate(frame.wind_speed * bodies[shore.body].cascades.w * 3.0) * ramp(0.0, 0.5, depth);
    if strength == 0.0 || footprint > 1.0 {
        return vec3f(1.0);
    }
    let sun = sun_under_water();
    let tile = select(3.4, 8.0, shore.body == OCEAN);
    let uv = (position.xz + sun.xz * depth / sun.y) / tile;
    let lod = mostly_whole(log2(max(footprint * 1.5, depth * 0.004) * NOISE_SIDE / tile));
    // Two nets of light drift through each other, and flash where they cross.
    let first = pattern(WATER_NOISE, uv + scroll(frame.wind_toward * -0.035), lod);
    let second = pattern(WATER_NOISE, rotate(uv, vec2f(0.55, 0.62)) + scroll(vec2f(0.021, 0.017)) + first.a * 0.12, lod).b;
    let gathered = 0.45 + (first.b + second) * 0.55 + first.b * second * 2.6;
    return mix(vec3f(1.0), gathered * (1.0 + (first.b - second) * vec3f(0.25, 0.0, -0.25)), strength);
}

// Darkens and glosses what the waves have just left.
fn washed(dry: Surface, shore: Shore) -> Surface {
    if !HAS_WATER {
        return dry;
    }
    let reach = 0.05 + 0.2 * min(bodies[shore.body].wave_height, 3.0);
    let wet = ramp(reach, reach * 0.65, shore.level_below) * ramp(-40.0 - shore.cell, -20.0, shore.distance);
    var surface = dry;
    surface.albedo *= 1.0 - wet * mix(0.42, 0.12, ramp(0.0, -0.4, shore.level_below));
    // Under water there is no film to shine.
    surface.roughness = select(mix(dry.roughness, 0.3, wet), 1.0, shore.level_below < -reach * 0.5);
    return surface;
}
