// The transparent parts of props, unsorted. Each layer filters the light behind it, and the layers' own light is
// averaged: weighted blended order-independent transparency (McGuire and Bavoil 2013).

#import lib/fullscreen
#import lib/lighting
#import lib/sky
#import props/lib/model

var weighted_light: texture_2d<f32>;
var coverage: texture_2d<f32>;

struct Layer {
    @location(0) transmittance: vec4f,
    // Exposed light and opacity, each times the layer's weight.
    @location(1) weighted: vec4f,
    @location(2) opacity: vec4f,
}

@vertex
fn layer_vertex(vertex: Vertex, instance: Instance) -> Point {
    return placed(vertex, instance, buoyancy);
}

// Of a thin pane, whose two faces both reflect. As on an opaque surface, roughness dulls it.
fn pane_reflectance(surface: Surface, toward_eye: vec3f) -> f32 {
    let smoothness = 1.0 - surface.roughness;
    let one_face = DIELECTRIC_F0 * smoothness
        + (1.0 - DIELECTRIC_F0) * fresnel_schlick(0.0, dot(surface.normal, toward_eye)) * smoothness * smoothness;
    return 2.0 * one_face / (1.0 + one_face);
}

// The environment map holds no ground, which an upright pane seen from above mirrors.
fn mirrored_light(ray: vec3f, roughness: f32, sun_visibility: f32) -> vec3f {
    const SPREAD_RAD_PER_ALPHA = 1.5;
    const HORIZON_SINES = vec2f(0.0, -0.08);
    let above = environment_light(ray, square(roughness) * SPREAD_RAD_PER_ALPHA);
    return mix(without_hidden_aureole(above, sun_visibility), ambient_light(-UP), ramp_over(HORIZON_SINES, ray.y));
}

@fragment
fn layer(point: Point) -> Layer {
    // Glass is often given a low alpha and still mirrors in full; only a hole does not.
    const HOLE_ALPHAS = vec2f(0.0, 0.1);
    // These keep the sums within the range of a half float.
    const BRIGHTEST_EXPOSED = 200.0;
    const LEAST_OPACITY = 0.01;
    const WEIGHTS = vec2f(0.03, 30.0);
    const UNIT_WEIGHT_M = 30.0;
    const SUN_RADIUS_RAD = 0.005;
    let texel = color_texel(point);
    var surface = prop_surface(point, texel.rgb);
    let options = unpack4x8unorm(point.options);
    let alpha = options.x * texel.a;
    let transmission = options.y;
    let distance = length(point.relative);
    let ray = point.relative / distance;
    let start = ray_start(ray);
    let visibility = air_transmittance(view.eye + ray * start, ray, max(distance - start, 0.0))
        * ramp_over(HOLE_ALPHAS, alpha);

    let reflectance = pane_reflectance(surface, -ray);
    let passed = (1.0 - reflectance) * (1.0 - alpha + alpha * transmission * surface.albedo);
    surface.albedo *= alpha * (1.0 - transmission) * (1.0 - reflectance);
    let site = site_at(surface.position.xz);
    let sun = Light(frame.toward_sun, sunlight_at(surface.position, surface.normal, site, false), SUN_RADIUS_RAD);
    let sun_visibility = terrain_sun_visibility(site, surface.position.y, false);
    let light = direct_lighting(surface, -ray, sun) + lamp_lighting(surface, -ray)
        + surface.albedo * ambient_light(surface.normal) * surface.ao + surface.emission * alpha
        + mirrored_light(reflect(ray, surface.normal), surface.roughness, sun_visibility) * reflectance;

    let transmittance = mix(vec3f(1.0), passed, visibility);
    let opacity = max(1.0 - luminance(transmittance), LEAST_OPACITY);
    let exposed = min(light * visibility * frame.exposure, vec3f(BRIGHTEST_EXPOSED));
    let weight = clamp(square(UNIT_WEIGHT_M / distance), WEIGHTS.x, WEIGHTS.y);
    return Layer(vec4f(transmittance, 1.0), vec4f(exposed, opacity) * weight, vec4f(opacity));
}

// What the layers add to the light that they have filtered.
@fragment
fn composite(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2u(pixel.position.xy);
    let sum = textureLoad(weighted_light, at, 0);
    let light = sum.rgb / max(sum.a, 1e-5) * textureLoad(coverage, at, 0).x / frame.exposure;
    return vec4f(min(light, vec3f(BRIGHTEST)), 0.0);
}
