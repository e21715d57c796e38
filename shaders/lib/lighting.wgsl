// Lambert and GGX, under the sun, the sky and the lamps.

#import lib/environment
#import lib/lamps
#import lib/shadows
#import storm/lib/light
#import terrain/lib/ground

// Reflectance head on, of stone, paint and leaves.
const DIELECTRIC_F0 = 0.04;

// The share of a light's irradiance that is mirrored toward the eye, before Fresnel.
// `alpha` is GGX's width: perceptual roughness squared. The distribution is from Walter et al. 2007, and
// the height-correlated Smith visibility is Hammon's fit of 2017.
fn ggx_specular(normal: vec3f, toward_eye: vec3f, toward_light: vec3f, alpha: f32) -> f32 {
    let n_l = saturate(dot(normal, toward_light));
    let n_v = max(dot(normal, toward_eye), 1e-3);
    let n_h = dot(normal, half_vector(toward_eye, toward_light));
    let distribution = square(alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0 + 1e-7)) / PI;
    return distribution * n_l * 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, min(alpha, 1.0));
}

fn half_vector(a: vec3f, b: vec3f) -> vec3f {
    return (a + b) * inverseSqrt(dot(a + b, a + b) + 1e-9);
}

// Schlick 1994.
fn fresnel_schlick(head_on: f32, cosine: f32) -> f32 {
    let away = 1.0 - saturate(cosine);
    return head_on + (1.0 - head_on) * square(away * away) * away;
}

// The share of the sun that every shadow leaves to a point.
fn sun_visibility(position: vec3f, normal: vec3f, site: Site, on_ground: bool) -> f32 {
    return sun_past_terrain(position, normal, terrain_sun_visibility(site, position.y, on_ground));
}

// The same, given what the terrain leaves.
fn sun_past_terrain(position: vec3f, normal: vec3f, over_horizon: f32) -> f32 {
    if over_horizon == 0.0 {
        return 0.0;
    }
    return over_horizon * storm_sun_visibility(position) * cumulus_visibility(position)
        * shadow_map_visibility(position, normal);
}

// The sun's irradiance at a point, after every shadow.
fn sunlight_at(position: vec3f, normal: vec3f, site: Site, on_ground: bool) -> vec3f {
    return frame.sunlight * sun_visibility(position, normal, site, on_ground);
}

// The radiance toward the eye that one light gives.
fn direct_lighting(surface: Surface, toward_eye: vec3f, light: Light) -> vec3f {
    const FIRST_BAND = 0.45;
    const FIRST_BAND_COSINES = vec2f(0.03, 0.07);
    const SECOND_BAND = 0.35;
    const SECOND_BAND_COSINES = vec2f(0.42, 0.46);
    const DIFFUSE_TRANSMISSION = 0.35;
    const TRANSMISSION_WRAP = 0.4;
    const FORWARD_TRANSMISSION = 0.9;
    const FORWARD_EXPONENT = 4.0;
    const LEAST_ALPHA = 0.002;
    var facing = dot(surface.normal, light.toward);
    if TOON_WORLD {
        facing = FIRST_BAND * ramp_over(FIRST_BAND_COSINES, facing)
            + SECOND_BAND * ramp_over(SECOND_BAND_COSINES, facing);
    }
    let passing = surface.translucency
        * (
            DIFFUSE_TRANSMISSION * saturate(TRANSMISSION_WRAP - facing)
                + FORWARD_TRANSMISSION * pow(saturate(-dot(toward_eye, light.toward)), FORWARD_EXPONENT)
        );
    // A light's size widens the lobe (Karis 2013).
    let alpha = square(surface.roughness) + light.angular_radius * 0.5 + LEAST_ALPHA;
    let fresnel = fresnel_schlick(DIELECTRIC_F0, dot(toward_eye, half_vector(toward_eye, light.toward)))
        * (1.0 - square(square(surface.roughness)));
    let gloss = ggx_specular(surface.normal, toward_eye, light.toward, alpha) * fresnel * f32(!TOON_WORLD);
    return light.irradiance * (surface.albedo * (saturate(facing) + passing) / PI + gloss);
}

// The environment map has no hills in it. Where they hide the sun they hide its aureole too, which would glint.
fn without_hidden_aureole(environment: vec3f, over_horizon: f32) -> vec3f {
    const BRIGHTEST_SKYLIGHTS = 1.5;
    return mix(min(environment, frame.skylight * BRIGHTEST_SKYLIGHTS), environment, over_horizon);
}

// `over_horizon` is what the terrain alone leaves of the sun.
fn image_based_lighting(surface: Surface, toward_eye: vec3f, over_horizon: f32) -> vec3f {
    const GLOSSY_SMOOTHNESS = 0.35;
    const SPREAD_RAD_PER_ALPHA = 1.5;
    let diffuse = ambient_light(surface.normal) + surface.translucency * ambient.mean.rgb;
    let smoothness = 1.0 - surface.roughness;
    let fresnel = DIELECTRIC_F0 * smoothness
        + fresnel_schlick(0.0, dot(surface.normal, toward_eye)) * smoothness * smoothness;
    var mirrored = diffuse;
    if smoothness > GLOSSY_SMOOTHNESS {
        mirrored = environment_light(
            reflect(-toward_eye, surface.normal), square(surface.roughness) * SPREAD_RAD_PER_ALPHA,
        );
        mirrored = without_hidden_aureole(mirrored, over_horizon);
    }
    return mix(surface.albedo * diffuse, mirrored, fresnel) * surface.ao;
}

fn lamp_lighting(surface: Surface, toward_eye: vec3f) -> vec3f {
    var light = vec3f(0.0);
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, surface.position);
        if lamp.irradiance.g > 0.0 {
            light += direct_lighting(surface, toward_eye, lamp)
                * lamp_visibility(index, surface.position, surface.normal, lamp.toward);
        }
    }
    return light;
}
