// Light that comes from everywhere but the sun.

#import lib/environment_map

// The radiance of white that faces n is mean + n.x * along_x + n.y * along_y + n.z * along_z.
struct Ambient {
    mean: vec4f,
    along_x: vec4f,
    along_y: vec4f,
    along_z: vec4f,
}

var<uniform> ambient: Ambient;

// Irradiance from two bands of spherical harmonics (Ramamoorthi and Hanrahan 2001).
fn ambient_light(normal: vec3f) -> vec3f {
    const LEAST_SHARE_OF_MEAN = 0.1;
    let light = ambient.mean + normal.x * ambient.along_x + normal.y * ambient.along_y + normal.z * ambient.along_z;
    return max(light.rgb, ambient.mean.rgb * LEAST_SHARE_OF_MEAN);
}
