// What the parts of the storm's shape are made of.

#import storm/lib/model
#import volumetrics/lib/eddies

struct Form {
    distance: f32,
    // How billowy, tattered and fibrous it is.
    kind: vec3f,
}

const BOILING = vec3f(1.0, 0.14, 0.0);
const SCUD = vec3f(0.1, 1.0, 0.1);
const TORN = vec3f(0.25, 0.8, 0.3);
const COMBED = vec3f(0.1, 0.46, 0.75);
const CIRRUS = vec3f(0.05, 0.2, 0.9);

fn seed_shift() -> vec3f {
    return hash3(vec3u(storm.seed, 11u, 5u));
}

fn eddy(place: vec3f) -> vec3f {
    return eddy_at(place + seed_shift());
}

fn billow(place: vec3f) -> f32 {
    return billow_at(place + seed_shift());
}
