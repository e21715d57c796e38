// Lights a puff of spray, for the compute pass that has placed it.

#import lib/lighting
#import lib/puff
#import lib/sky

var<storage, read_write> lit_puffs: array<LitPuff>;

struct Puff {
    centre: vec3f,
    radius: f32,
    streak: vec3f,
    opacity: f32,
    age: f32,
    seed: f32,
}

// It thins out as the eye comes within `entering_radii` of it.
fn store_puff(number: u32, puff: Puff, tint: vec3f, entering_radii: vec2f) {
    const FAINTEST = 0.03;
    const BIRTH_AGES = vec2f(0.0, 0.1);
    const SKY_GAIN = 1.15;
    const SUN_SCATTERED = 0.2;
    const FORWARD_GAIN = 1.6;
    let away = distance(puff.centre, view.eye);
    let opacity = puff.opacity * ramp_over(entering_radii, away / puff.radius)
        * ramp_over(BIRTH_AGES, puff.age) * (1.0 - square(puff.age));
    if !(opacity > FAINTEST) {
        lit_puffs[number].opacity = 0.0;
        return;
    }
    let ray = (puff.centre - view.eye) / away;
    let forward = 1.0 + FORWARD_GAIN * square(square(saturate(dot(ray, frame.toward_sun))));
    let sunlight = sunlight_at(puff.centre + UP * puff.radius, UP, site_at(puff.centre.xz), false);
    // Some puffs are in the shade of others.
    let unshaded = 0.15 + 0.95 * fract(puff.seed * 17.0);
    var light = ambient_light(UP) * SKY_GAIN + sunlight * SUN_SCATTERED * forward * unshaded;
    for (var index = 0u; index < lamp_count(); index++) {
        light += lamp_at(index, puff.centre).irradiance * SUN_SCATTERED;
    }
    let seen = (opacity - FAINTEST * ramp(2.0 * FAINTEST, FAINTEST, opacity))
        * air_transmittance(view.eye, ray, away).g;
    lit_puffs[number] = LitPuff(puff.centre, puff.radius, puff.streak, puff.age, light * tint, seen, puff.seed);
}
