// Lambert and GGX, under the sun, the sky and the lamps.

// This order makes `ambient` the fourth uniform; src/gpu/layout.rs says why that matters.
#import storm/lib/light
#import lib/environment
#import lib/lamps
#import lib/shadows
#import terrain/lib/ground

// The share of a light's irradiance that is mirrored toward the eye, before Fresnel.
// `alpha` is GGX's width: perceptual roughness squared.
fn ggx(normal: vec3f, toward_eye: vec3f, toward_light: vec3f, alpha: f32) -> f32 {
    let n_l = saturate(dot(normal, toward_light));
    let n_v = max(dot(normal, toward_eye), 1e-3);
    let n_h = dot(normal, halfway(toward_eye, toward_light));
    let distribution = square(alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0 + 1e-7)) / PI;
    return distribution * n_l * 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, min(alpha, 1.0));
}

fn halfway(a: vec3f, b: vec3f) -> vec3f {
    return (a + b) * inverseSqrt(dot(a + b, a + b) + 1e-9);
}

fn schlick(head_on: f32, cosine: f32) -> f32 {
    let away = 1.0 - saturate(cosine);
    return head_on + (1.0 - head_on) * square(away * away) * away;
}

// The sun's irradiance at a point, after every shadow.
fn sunlight_at(position: vec3f, normal: vec3f, site: Site, on_ground: bool) -> vec3f {
    var visible = terrain_sun_visibility(site, position.y, on_ground);
    if visible > 0.0 {
        visible *= storm_sun_visibility(position) * caster_sun_visibility(position, normal);
    }
    return frame.sunlight * visible;
}

// The radiance toward the eye that one light gives.
fn lit_by(surface: Surface, toward_eye: vec3f, light: Lamp) -> vec3f {
    var facing = dot(surface.normal, light.toward);
    if TOON_WORLD {
        facing = 0.45 * ramp(0.03, 0.07, facing) + 0.35 * ramp(0.42, 0.46, facing);
    }
    let passing = surface.translucency * (0.35 * saturate(0.4 - facing) + 0.9 * pow(saturate(-dot(toward_eye, light.toward)), 4.0));
    let alpha = square(surface.roughness) + light.angular_radius * 0.5 + 0.002;
    let fresnel = schlick(0.04, dot(toward_eye, halfway(toward_eye, light.toward))) * (1.0 - square(square(surface.roughness)));
    let gloss = ggx(surface.normal, toward_eye, light.toward, alpha) * fresnel * f32(!TOON_WORLD);
    return light.irradiance * (surface.albedo * (saturate(facing) + passing) / PI + gloss);
}

fn lit_by_sky(surface: Surface, toward_eye: vec3f) -> vec3f {
    let diffuse = ambient_light(surface.normal) + surface.translucency * ambient.mean.rgb;
    let smoothness = 1.0 - surface.roughness;
    let fresnel = 0.04 * smoothness + schlick(0.0, dot(surface.normal, toward_eye)) * smoothness * smoothness;
    var mirrored = diffuse;
    if smoothness > 0.35 {
        mirrored = environment_light(reflect(-toward_eye, surface.normal), square(surface.roughness) * 1.5);
    }
    return mix(surface.albedo * diffuse, mirrored, fresnel) * surface.openness;
}

fn lit_by_lamps(surface: Surface, toward_eye: vec3f) -> vec3f {
    var light = vec3f(0.0);
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, surface.position);
        if lamp.irradiance.g > 0.0 {
            light += lit_by(surface, toward_eye, lamp);
        }
    }
    return light;
}
