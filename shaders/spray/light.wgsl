// Lights every particle of spray, and fades it by its age, its nearness and the haze.

#import lib/lighting
#import lib/sky
#import spray/lib/emitter
#import toon/lib/paint

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const FAINTEST = 0.04;
    const BIRTH_AGES = vec2f(0.0, 0.1);
    const SKY_GAIN = 1.15;
    const SUN_SCATTERED = 0.2;
    const FORWARD_GAIN = 1.6;
    if id.x >= particle_range.count || particles[id.x].opacity == 0.0 {
        return;
    }
    let it = particles[id.x];
    let away = distance(it.centre, view.eye);
    let fade = ramp_over(it.fade_radii, away / it.radius) * ramp_over(BIRTH_AGES, it.age) * (1.0 - square(it.age));
    let opacity = it.opacity * select(fade, 1.0, it.style >= TOON_BALL);
    if !(opacity > FAINTEST) {
        particles[id.x].opacity = 0.0;
        return;
    }
    let ray = (it.centre - view.eye) / away;
    let forward = 1.0 + FORWARD_GAIN * square(square(saturate(dot(ray, frame.toward_sun))));
    let sunlight = sunlight_at(it.centre + UP * it.radius, UP, site_at(it.centre.xz), false);
    // Some particles are in the shade of others.
    let unshaded = 0.15 + 0.95 * fract(it.seed * 17.0);
    var light = ambient_light(UP) * SKY_GAIN + sunlight * SUN_SCATTERED * forward * unshaded;
    for (var index = 0u; index < lamp_count(); index++) {
        light += lamp_at(index, it.centre).irradiance * SUN_SCATTERED;
    }
    particles[id.x].color = it.color * select(light, flat_light(sunlight), it.style == TOON_BALL);
    particles[id.x].opacity = (opacity - FAINTEST * ramp(2.0 * FAINTEST, FAINTEST, opacity))
        * air_transmittance(view.eye, ray, away).g;
}
