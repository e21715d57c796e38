// Every light but the sun and the sky.

#import storm/lib/light

fn lamp_count() -> u32 {
    return STORM_LAMPS;
}

fn lamp_at(index: u32, position: vec3f) -> Lamp {
    return storm_lamp(index, position);
}
