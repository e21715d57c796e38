// How the storm shades and lights what is under it.

#import lib/surface

override STORM_LAMPS: u32 = 0;

fn storm_sun_visibility(position: vec3f) -> f32 {
    return 1.0;
}

fn storm_lamp(index: u32, position: vec3f) -> Lamp {
    return Lamp(UP, vec3f(0.0), 0.0);
}
