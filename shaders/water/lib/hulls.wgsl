// The floating props nearest the camera.

#import water/lib/buoyancy

struct Hull {
    // From an offset from its origin, as it lies on level water, to the unit cube about its model.
    map_from_offset: mat4x4f,
    origin: vec3f,
    // Its number among those that float.
    floater: i32,
    ahead: vec2f,
    // Half its beam, and half its length.
    half_size: vec2f,
    radius: f32,
    layer: u32,
    speed: f32,
    body: u32,
}

struct Hulls {
    all: array<Hull, 4>,
    count: u32,
}

override HAS_HULLS: bool;

var<uniform> hulls: Hulls;
// In that cube: the height of a hull's bottom, and of its gunwale.
var hull_maps: texture_2d_array<f32>;

fn is_inside_a_hull(position: vec3f) -> bool {
    var is_inside = false;
    for (var index = 0u; HAS_HULLS && index < hulls.count; index++) {
        let offset = position - hulls.all[index].origin;
        if length(offset.xz) < hulls.all[index].radius {
            let hull = hulls.all[index];
            let pose = buoyancy_pose(buoyancy, hull.floater);
            let p = (hull.map_from_offset * vec4f(tilted(offset - UP * pose.x, -pose.yz), 1.0)).xyz;
            let span = textureSampleLevel(hull_maps, clamped, p.xz, hull.layer, 0.0);
            is_inside = is_inside || all(p.xz == saturate(p.xz)) && p.y > span.x && p.y < span.y;
        }
    }
    return is_inside;
}
