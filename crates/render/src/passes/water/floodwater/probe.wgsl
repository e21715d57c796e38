// Along x, a metre apart: the standing waves of a torrent and of a slow river, and how far a 10 m tree's top is moved.

#import scatter/lib/plant
#import water/lib/current

var<storage, read_write> found: array<vec4f>;
// The bow waves of a torrent against dry ground, of one that runs free, and of a slow river against dry ground.
var<storage, read_write> climbs: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2f(f32(id.x) + 0.5, 0.5);
    let tree = Item(vec3f(place.x, 0.0, place.y) - view.eye, vec3f(4.0, 10.0, 4.0), 0u, 0.0, 0.5, 1.0, UP, 0.0, 0.0);
    found[id.x] = vec4f(
        standing_waves(place, vec2f(8.0, 0.0), 3.0, 0.1).z,
        standing_waves(place, vec2f(1.0, 0.0), 3.0, 0.1).z,
        swept(tree).xy,
    );
    if id.x < 3u {
        climbs[id.x] = run_up(vec2f(1.0, 0.0), vec4f(vec3f(-8.0, 8.0, -0.9)[id.x], 0.0, 3.0, 0.0));
    }
}
