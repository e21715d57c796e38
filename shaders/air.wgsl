// Lays the air over a view, all at once: sky or haze, then mist, cumulus and the storm.
// What cloud hides is not worked out.

#import air/lib/haze
#import air/lib/mist
#import cumulus/lib/composite
#import lib/fullscreen
#import storm/lib/composite

var lit: texture_2d<f32>;

// A transmittance through which not even the sun shows.
const HIDDEN = 1e-4;

// All cloud in front of a surface this far away: its premultiplied light, and its transmittance.
fn clouds_before(uv: vec2f, kilometres: f32) -> vec4f {
    let cumulus = cumulus_before(uv, kilometres);
    let storm = storm_before(uv, stopped_by_cumulus(uv, kilometres, 0.5));
    return vec4f(storm.rgb + storm.a * cumulus.rgb, storm.a * cumulus.a);
}

fn through_mist(light: vec3f, uv: vec2f, kilometres: f32) -> vec3f {
    let layer = mist_before(ray_at(uv), kilometres);
    return layer.rgb + (1.0 - layer.a) * light;
}

@fragment
fn over_sky(pixel: Pixel) -> @location(0) vec4f {
    let cloud = clouds_before(pixel.uv, SKY_KM);
    var light = cloud.rgb;
    if cloud.a > HIDDEN {
        light += cloud.a * through_mist(sky_at(pixel.uv), pixel.uv, SKY_KM);
    }
    return vec4f(light, stopped_by_cumulus(pixel.uv, SKY_KM, 0.5));
}

@fragment
fn over_surfaces(pixel: Pixel) -> @location(0) vec4f {
    let surface = textureLoad(lit, vec2i(pixel.position.xy), 0);
    let cloud = clouds_before(pixel.uv, surface.a);
    let light = through_mist(through_haze(surface, ray_at(pixel.uv)), pixel.uv, surface.a);
    return vec4f(cloud.rgb + cloud.a * light, stopped_by_cumulus(pixel.uv, surface.a, 0.5));
}

// It has no mist, which is lit by it.
@fragment
fn environment_map(pixel: Pixel) -> @location(0) vec4f {
    let cloud = clouds_before(pixel.uv, SKY_KM);
    return vec4f(cloud.rgb + cloud.a * sky_at(pixel.uv), SKY_KM);
}
